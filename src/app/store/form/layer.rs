//! A softmax or a norm in the sentence: "Softmax of … over dim −1".

use super::dims::{DimPicker, Takes};
use super::field::Fields;
use super::{Clauses, FieldOption, FormPart, FormPhrase, FormTopic, words};
use crate::core::index::OperationIndex;
use crate::core::scenario::{Dim, Layer, LayerKind, OperationMut, Rules, Workload};
use crate::core::words::capitalised;

fn layer_mut(workload: &mut Workload, index: OperationIndex) -> Option<&mut Layer> {
    let OperationMut::Layer(layer) = workload.operation_mut(index) else { return None };
    Some(layer)
}

pub fn clauses(workload: &Workload, index: OperationIndex, layer: &Layer) -> Clauses {
    let own = Fields::new(layer.key(), move |workload| layer_mut(workload, index));
    let kinds = LayerKind::ALL.iter().map(|kind| FieldOption::new(kind, capitalised(kind.title())));
    let mut fields = vec![
        Fields::new("layer", move |workload| layer_mut(workload, index))
            .field("kind", "Layer", &layer.kind, set_kind)
            .choices(kinds)
            .hint("PopLibs carries out each of these as a few reductions and element-wise steps."),
    ];
    let mut manner = Vec::new();
    if layer.kind.is_norm() {
        fields.extend([
            own.field("stable", "Stable", &layer.stable, |it, on| it.stable = on)
                .hint("Subtract the mean before squaring, which loses less accuracy."),
            own.field("eps", "Epsilon", &layer.eps, |it, eps| it.eps = eps)
                .placeholder("0.00001")
                .hint("It is added to the variance, so that nothing is divided by zero."),
        ]);
    } else {
        if layer.kind == LayerKind::Softmax || !layer.stable {
            fields.push(
                own.flag_on("stable", "Stable", layer.stable, |it, on| it.stable = on)
                    .hint("Subtract each row's maximum first, so that no exponential overflows."),
            );
        }
        let in_place =
            own.field("in_place", "In place", &layer.in_place, |it, on| it.in_place = on);
        fields.push(in_place.hint("The result overwrites the input."));

        let shape = workload[layer.input].shape.clone();
        let written = vec![layer.dim.unwrap_or(Dim::LAST)];
        let picker = DimPicker { shape, written, takes: Takes::One };
        let dim = own
            .field("dim", "Over dim", &layer.dim, |it, dim| it.dim = dim)
            .hint("The dimension along which the results add up to 1.");
        let dim_fields = picker.fields(&own, dim, |it, dims| it.dim = dims.first().copied());
        manner = picker.phrases("over", dim_fields);
    }
    if layer.in_place {
        manner.push(words("in place"));
    }
    let form = match (layer.kind.is_norm(), layer.stable) {
        (true, true) => "stable ",
        (false, false) => "unstable ",
        _ => "",
    };
    let verb = capitalised(&format!("{form}{} of", layer.kind.title()));
    Clauses {
        verb: vec![FormPhrase::Part(FormPart::new(FormTopic::Operation, verb, fields))],
        manner,
        shape_hint: match layer.kind {
            LayerKind::BatchNorm => "The size of each dimension. The second is the channels.",
            _ => "The size of each dimension, such as 4 × 768. The last dimension holds each row.",
        },
    }
}

/// A softmax and a norm have no setting in common.
fn set_kind(layer: &mut Layer, kind: LayerKind) {
    if kind.is_norm() != layer.kind.is_norm() {
        *layer = Layer { result: layer.result, ..Layer::usual(kind, layer.input) };
    }
    layer.kind = kind;
    layer.stable |= kind == LayerKind::LogSoftmax;
}
