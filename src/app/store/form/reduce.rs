//! A reduction in the sentence: "Sum … over dims 0, 2".

use super::dims::{DimPicker, Takes};
use super::field::Fields;
use super::mapping::{ONE_VARIABLE, mapping_fields, usual_mapping};
use super::tensor::{FLOATING_TYPES, SHAPE_HINT};
use super::{Clauses, Field, FieldOption, FormPart, FormPhrase, FormTopic, RESULT};
use crate::core::index::OperationIndex;
use crate::core::ipu::{ElementType, Op};
use crate::core::scenario::{MappingKind, MappingSpec, Reduce, ReduceOp, Workload};

const PLANNERS: &str = "the planner's";

pub fn clauses(workload: &Workload, index: OperationIndex, reduce: &Reduce) -> Clauses {
    let own = Fields::new("reduce", move |workload| workload.reduce_mut(index));
    let ops = ReduceOp::all().map(|op| match op {
        ReduceOp::Plain(_) => FieldOption::new(op, format!("{} ({op})", op.title())),
        _ => FieldOption::new(op, op.title()),
    });
    let usual = vec![
        own.field("op", "Op", &Some(reduce.op), |it, op| it.op = op.unwrap_or_default())
            .choices(ops)
            .hint("How the values that go into each result are combined."),
        own.field("scale", "Scale", &reduce.scale, |it, scale| it.scale = scale)
            .placeholder("none")
            .hint("Each result is multiplied by this."),
    ];
    let part = FormPart::new(FormTopic::Operation, verb(reduce.op), usual)
        .section(RESULT, output(workload, index, reduce))
        .section("Types of partial results", accum_types(workload, index));

    let shape = workload[reduce.input].shape.clone();
    let written = reduce.dims(shape.len());
    let picker = DimPicker { shape, written: written.clone(), takes: Takes::Any };
    let dims = own
        .field("dims", "Over dims", &written, |it, dims| it.dims = Some(dims))
        .hint("The dimensions to reduce. Each button shows a dimension's number and its size.");
    let mut dim_fields = picker.fields(&own, dims, |it, dims| it.dims = Some(dims));
    dim_fields.push(
        own.field("keepdims", "Keep dims", &reduce.keepdims, |it, on| it.keepdims = on)
            .hint("The reduced dimensions stay in the result with size 1, so that it broadcasts."),
    );
    if !workload.call_of(index).is_many() || reduce.segments.is_some() {
        dim_fields.push(
            own.field("segments", "Segments", &reduce.segments, |it, count| it.segments = count)
                .placeholder("none")
                .hint("Cut the lowest reduced dimension into equal segments, and reduce each."),
        );
    }
    Clauses {
        verb: vec![FormPhrase::Part(part)],
        manner: picker.phrases("over", dim_fields),
        shape_hint: SHAPE_HINT,
    }
}

fn output(workload: &Workload, index: OperationIndex, reduce: &Reduce) -> Vec<Field> {
    let own = Fields::new("reduce", move |workload| workload.reduce_mut(index));
    let whole = Fields::of_workload("reduce");
    let shape = reduce.output_shape(&workload[reduce.input].shape);
    let set_kind = move |workload: &mut Workload, kind: Option<MappingKind>| {
        let mapping = kind.map(|kind| usual_mapping(kind, &shape, workload.target().tiles));
        workload.set_output_mapping(index, mapping);
    };
    let set_update = move |workload: &mut Workload, update: bool| {
        if update && workload.operation(index).output_mapping().is_none() {
            workload.set_output_mapping(index, Some(MappingSpec::of(MappingKind::Linear)));
        }
        if let Some(reduce) = workload.reduce_mut(index) {
            reduce.update = update;
            reduce.initial.take_if(|_| !update);
        }
    };
    let kind = reduce.output_mapping.as_ref().map(|mapping| mapping.kind);
    let mut fields = vec![
        own.field("output_type", "Output type", &reduce.output_type, |it, to| it.output_type = to)
            .placeholder("the input's")
            .names(ElementType::ALL)
            .hint("The type of the result."),
        whole
            .field("output_mapping.kind", "Output mapping", &kind, set_kind)
            .placeholder(PLANNERS)
            .names(ONE_VARIABLE.into_iter().chain([MappingKind::Spread]))
            .hint("Which tile holds each result. Giving one makes the call reduceWithOutput."),
    ];
    if let Some(mapping) = &reduce.output_mapping {
        let keys = own.within("output_mapping", |it| it.output_mapping.as_mut());
        fields.extend(mapping_fields(&keys, mapping, Some("Output")));
    }
    let update = whole.field("update", "Update", &reduce.update, set_update);
    fields.push(update.hint("Add the results to an output that already exists."));
    if reduce.update {
        let old = own.field("initial", "Old output", &reduce.initial, |it, old| it.initial = old);
        fields.push(old.placeholder("seeded").hint("The values that the results are added to."));
    }
    fields
}

fn accum_types(workload: &Workload, index: OperationIndex) -> Vec<Field> {
    let own = Fields::new("reduce", move |workload| workload.call_of_mut(index).accum_mut());
    let accum = workload.call_of(index).accum();
    let fields = [
        own.field("in_vertex_type", "inVertex", &accum.in_vertex, |it, to| it.in_vertex = to)
            .hint("The call's option accumType.inVertex: the type of partial results on a tile."),
        own.field("inter_tile_type", "interTile", &accum.inter_tile, |it, to| it.inter_tile = to)
            .hint("The call's option accumType.interTile: the type of those sent between tiles."),
    ];
    fields.map(|field| field.placeholder(PLANNERS).names(FLOATING_TYPES)).into()
}

fn verb(op: ReduceOp) -> String {
    match op {
        ReduceOp::Plain(Op::Add) => "Sum".into(),
        op => format!("{} of", op.title()),
    }
}
