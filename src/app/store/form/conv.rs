//! A convolution's sum in the sentence: "Sum the partials in …".

use super::field::Fields;
use super::tensor::FLOATING_TYPES;
use super::{Clauses, FormPart, FormPhrase, FormTopic, words};
use crate::core::index::OperationIndex;
use crate::core::scenario::{ConvReduce, Workload};

pub fn clauses(_workload: &Workload, index: OperationIndex, conv: &ConvReduce) -> Clauses {
    let own = Fields::new("conv_reduce", move |workload| workload.conv_mut(index));
    let set_start = |it: &mut ConvReduce, tile: Option<usize>| it.start_tile = tile.unwrap_or(0);
    let usual = vec![
        own.flag_on("multi_stage", "Multi-stage", conv.multi_stage, |it, on| it.multi_stage = on)
            .hint("Use several stages when each result has many partial sums (enableMultiStageReduce)."),
        own.field("fast_reduce", "Fast reduce", &conv.fast_reduce, |it, on| it.fast_reduce = on)
            .hint("Prefer PopLibs' fast vertex where it applies (enableFastReduce)."),
        own.field("output_type", "Output type", &conv.output_type, |it, to| it.output_type = to)
            .placeholder("the input's")
            .names(FLOATING_TYPES)
            .hint("The type of the result."),
    ];
    let order = vec![
        own.field("start_tile", "Start tile", &Some(conv.start_tile), set_start)
            .placeholder("0")
            .hint("The first tile that the convolution uses."),
        own.field("descending", "Tiles descend", &conv.descending, |it, on| it.descending = on)
            .hint("The convolution's tiles count down from the start tile."),
    ];
    let part = FormPart::new(FormTopic::Operation, "Sum the partials", usual)
        .section("Order of tiles", order);
    Clauses {
        verb: vec![FormPhrase::Part(part), words("in")],
        manner: Vec::new(),
        shape_hint: "The first size is the depth: how many partial sums each result has. The last \
                     is the channels per group.",
    }
}
