//! A top-k in the sentence: "Find the largest 3 in …".

use super::dims::{DimPicker, Takes};
use super::field::Fields;
use super::{Clauses, FormPart, FormPhrase, FormTopic, words};
use crate::core::index::OperationIndex;
use crate::core::ipu::ElementType;
use crate::core::scenario::{Carry, Order, Rules, TopK, Workload};

pub fn clauses(workload: &Workload, index: OperationIndex, top_k: &TopK) -> Clauses {
    let own = Fields::new("top_k", move |workload| workload.top_k_mut(index));
    let usual = vec![
        own.flag_on("largest", "Largest", top_k.largest, |it, on| it.largest = on)
            .hint("Keep the largest keys, or else the smallest."),
        own.field("order", "Order", &Some(top_k.order), |it, to| it.order = to.unwrap_or_default())
            .names(Order::ALL)
            .hint("The order of the keys that are kept."),
        own.field("stable", "Stable", &top_k.stable, |it, on| it.stable = on)
            .hint("Equal keys keep the order that they had."),
    ];
    let mut carried = vec![
        own.field("carry", "Carry", &Some(top_k.carry), set_carry)
            .names(Carry::ALL)
            .hint("What moves with each key: its index in the row, or a value of your own."),
    ];
    if top_k.carry == Carry::Values {
        let types = ElementType::ALL.iter().filter(|&&element| top_k.accepts(element));
        let value_type = top_k.carried_type();
        carried.extend([
            own.field("value_type", "Carried type", &value_type, |it, to| it.value_type = to)
                .names(types)
                .hint("The type of the carried values."),
            own.field("values", "Carried values", &top_k.values, |it, all| it.values = all)
                .placeholder("the indices")
                .hint("One value for each key, row by row."),
        ]);
    }
    let shape = workload[top_k.keys].shape.clone();
    let picker = DimPicker { shape, written: Vec::from_iter(top_k.dim), takes: Takes::One };
    let dim = own
        .field("dim", "Along dim", &top_k.dim, |it, dim| it.dim = dim)
        .hint("The dimension to rank. Each button shows a dimension's number and its size.");
    let dim_fields = picker.fields(&own, dim, |it, dims| it.dim = dims.first().copied());

    let (verb, preposition) = match (top_k.k, top_k.largest) {
        (None, _) => ("Sort", "of"),
        (Some(_), true) => ("Find the largest", "in"),
        (Some(_), false) => ("Find the smallest", "in"),
    };
    let part = FormPart::new(FormTopic::Operation, verb, usual)
        .section("With each key", carried)
        .section("Dimension", dim_fields);
    let k = own
        .field("k", "k", &top_k.k, |it, k| it.k = k)
        .placeholder("all")
        .hint("How many keys each row keeps. Leave it empty to sort them all.");
    let along = top_k.dim.filter(|_| top_k.is_shuffled(&picker.shape));
    Clauses {
        verb: vec![FormPhrase::Part(part), FormPhrase::Field(k), words(preposition)],
        manner: Vec::from_iter(along.map(|dim| words(format!("along dim {dim}")))),
        shape_hint: "The size of each dimension, such as 4 × 1000. The last is ranked unless you \
                     choose another, and the rest are the batch.",
    }
}

fn set_carry(top_k: &mut TopK, carry: Option<Carry>) {
    top_k.carry = carry.unwrap_or_default();
    if top_k.carry != Carry::Values {
        top_k.values = None;
        top_k.value_type = None;
    }
    top_k.carried_result.take_if(|_| top_k.carry == Carry::Nothing);
}
