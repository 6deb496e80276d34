//! The table of outputs, a page at a time.

use crate::core::index::{OperationIndex, SeenIndex};
use crate::core::layout::shape::position;
use crate::core::scenario::{Carry, Operation, Values};
use crate::core::study::{GroupStudy, Selection, Study};
use crate::core::words::{self, count};
use crate::present::explain::{Jump, JumpLink, Section, SectionBlock};

pub const LISTED_OUTPUTS: usize = 64;
const DIGITS: usize = 7;

/// The page of an operation's outputs that starts at `wanted`, or else the first page, with links to
/// the pages beside it. `wanted` counts through the outputs of the operation's group.
pub fn outputs(whole: &Study, operation: OperationIndex, wanted: SeenIndex) -> Section {
    let mut section = Section::new("Outputs");
    let study = whole.part(operation);
    let own = &whole.member(operation).output;
    let all = own.range();
    let name = |index: usize| position(&own.alone.shape, index - all.start);
    let Some(simulation) = &study.simulation else { return section };
    if all.is_empty() {
        return section;
    }
    let first = if all.contains(&wanted.0) { wanted.0 } else { all.start };
    let page = first..(first + LISTED_OUTPUTS).min(all.end);
    let select = |index| Jump::select(Selection::Output(SeenIndex(index)));
    let label = |index: usize| whole.result_label(operation, SeenIndex(index - all.start));
    let row = |index: usize| {
        let value = words::value(simulation.outputs[0].at(index), DIGITS);
        let mut cells = vec![name(index)];
        cells.extend(label(index).map(words::quoted));
        cells.push(value);
        cells.extend(beside(study, &simulation.outputs, index));
        (cells, Some(select(index)))
    };
    let mut head = head(study).to_vec();
    if label(first).is_some() {
        head.insert(1, "label");
    }
    section.table(&head, page.clone().map(row));
    if page.len() < all.len() {
        section.note(format!("{} of {}.", count(page.len()), count(all.len())));
        let link =
            |index| JumpLink { label: format!("Go to {}", name(index)), jump: select(index) };
        let mut links = Vec::new();
        if page.start > all.start {
            links.push(link(page.start - 1));
        }
        if page.end < all.end {
            links.push(link(page.end));
        }
        section.blocks.push(SectionBlock::Pages(links));
    }
    section
}

fn head(study: &GroupStudy) -> &'static [&'static str] {
    match study.operation() {
        Operation::TopK(top_k) => match top_k.carry {
            Carry::Nothing => &["place", "key"],
            Carry::Values => &["place", "key", "value"],
            Carry::Indices => &["place", "key", "index"],
        },
        _ => &["output", "simulated", "reference"],
    }
}

/// The last column: what a key carries, or a fold's reference.
fn beside(study: &GroupStudy, outputs: &[Values], index: usize) -> Option<String> {
    match study.operation() {
        Operation::TopK(top_k) => {
            let carried = outputs.get(1)?.at(index);
            let is_index = top_k.carry == Carry::Indices;
            Some(if is_index { carried.to_string() } else { words::value(carried, DIGITS) })
        }
        _ => Some(words::value(study.reference(index)?.at(index), DIGITS)),
    }
}
