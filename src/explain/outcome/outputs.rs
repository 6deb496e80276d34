//! The table of outputs, a page at a time.

use crate::explain::{Block, Jump, JumpLink, Section};
use crate::index::SeenIndex;
use crate::layout::shape::position;
use crate::scenario::{Carry, Operation, Values};
use crate::sim::REFERENCE_BLOCK;
use crate::study::{Selection, Study};
use crate::words::{self, count};

pub const LISTED_OUTPUTS: usize = 64;
const DIGITS: usize = 7;

/// The page that starts at output `first`, with links to the pages beside it.
pub fn outputs(study: &Study, first: usize) -> Section {
    let mut section = Section::new("Outputs");
    let port = &study.program.outputs[0];
    let all = port.elements();
    let Some(simulation) = &study.simulation else { return section };
    if all == 0 {
        return section;
    }
    let first = if first < all { first } else { 0 };
    let page = first..(first + LISTED_OUTPUTS).min(all);
    let select = |index| Jump::select(Selection::Output(SeenIndex(index)));
    let row = |index: usize| {
        let value = words::value(simulation.outputs[0].at(index), DIGITS);
        let mut cells = vec![position(&port.shape, index), value];
        cells.extend(beside(study, &simulation.outputs, index));
        (cells, Some(select(index)))
    };
    section.table(head(study), page.clone().map(row));
    if page.len() < all {
        section.note(format!("{} of {}.", count(page.len()), count(all)));
        let link = |index| JumpLink {
            label: format!("Go to {}", position(&port.shape, index)),
            jump: select(index),
        };
        let mut links = Vec::new();
        if page.start > 0 {
            links.push(link(page.start - 1));
        }
        if page.end < all {
            links.push(link(page.end));
        }
        section.blocks.push(Block::Links(links));
    }
    section
}

fn head(study: &Study) -> &'static [&'static str] {
    match study.scenario.operation() {
        Operation::TopK(top_k) => match top_k.carry {
            Carry::Nothing => &["place", "key"],
            Carry::Values => &["place", "key", "value"],
            Carry::Indices => &["place", "key", "index"],
        },
        Operation::Reduce(_) | Operation::Conv(_) => &["output", "simulated", "reference"],
    }
}

/// The last column: what a key carries, or a fold's reference.
fn beside(study: &Study, outputs: &[Values], index: usize) -> Option<String> {
    match study.scenario.operation() {
        Operation::TopK(top_k) => {
            let carried = outputs.get(1)?.at(index);
            let is_index = top_k.carry == Carry::Indices;
            Some(if is_index { carried.to_string() } else { words::value(carried, DIGITS) })
        }
        Operation::Reduce(_) | Operation::Conv(_) => {
            Some(words::value(study.reference(index)?[0][index % REFERENCE_BLOCK], DIGITS))
        }
    }
}
