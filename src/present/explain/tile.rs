//! One tile at one step: its time, its messages or workers, and its buffers.

use super::{Jump, JumpLink, MOST_LINKS, Section, variable_name, workers, worklists};
use crate::core::cost::StepCost;
use crate::core::index::{ShardOffset, StepNumber};
use crate::core::ipu::{Bytes, Tile};
use crate::core::program::{Action, Cell, Program, Role, Routine, Step, StepReason, Variable};
use crate::core::study::{GroupStudy, Selection, Study};
use crate::core::words::{self, count, plural};
use std::collections::BTreeMap;

/// The most values that are shown of one buffer. The page folds all but the first few away.
const LISTED_VALUES: usize = 4096;
/// Enough to tell any two values of half apart, and as many as Result gives.
const DIGITS: usize = 7;

/// Its time and memory are those of the whole study. Its buffers are those of one part.
pub fn describe(study: &Study, part: &GroupStudy, tile: Tile, number: StepNumber) -> Section {
    let target = study.program.target;
    let mut title = format!("Tile {}", tile.index());
    if target.has_several_ipus() {
        title += &format!(" on {}", target.ipu_of(tile));
    }
    let mut section = Section::new(title);
    super::outcome::tile_shortage(&mut section, study, tile);
    if let Some(cost) = study.cost.step(number) {
        section.text(time(cost, tile));
        if cost.traffic.crossing.uses_links(tile) {
            section.note("It exchanges with another IPU, so it is taken to be busy for as long as its IPU's links are.");
        }
        let work = study.program.work_in(number);
        match &work[0].action {
            Action::Exchange(_) => messages(&mut section, &study.program, number, tile),
            Action::Compute(_) => {
                let vertices = work.iter().flat_map(|step| step.action.vertex_stats_on(tile));
                workers::describe(&mut section, &vertices.copied().collect::<Vec<_>>())
            }
            Action::Swap(swap) => worklists::describe(&mut section, &swap.round, tile),
        }
    }
    if study.only_group().is_none() {
        section.heading(format!("Of that, {}", super::group_labels(study, part.index)[0]));
    }
    if let Some(Step { reason: StepReason::Run(set), action, .. }) = part.routine.step(number) {
        workers::describe_splits(&mut section, action.worker_splits_on(tile), *set);
    }
    buffers(&mut section, part, tile, number);
    super::outcome::tile_memory(&mut section, study, tile, number);
    section
}

/// The sync, the tile's work and its wait add up to the step.
fn time(cost: &StepCost, tile: Tile) -> String {
    let works = cost.busy(tile);
    let waits = cost.busy(cost.slowest).beyond(works);
    if works.0 == 0 {
        return "It has no work in this step.".into();
    }
    let it = match cost.sync.0 {
        0 => "It".into(),
        _ => format!("After a sync of ≈{}, it", cost.sync),
    };
    if waits.0 == 0 {
        format!("{it} works for ≈{works}, and no tile takes longer.")
    } else {
        format!("{it} works for ≈{works}, then waits ≈{} for {}.", count(waits.0), cost.slowest)
    }
}

fn messages(section: &mut Section, program: &Program, number: StepNumber, tile: Tile) {
    let mut sent = BTreeMap::<Tile, Bytes>::new();
    let mut received = BTreeMap::<Tile, Bytes>::new();
    program.for_each_transfer_stats(number.alone(), |stats| {
        if stats.from == tile && stats.to != tile {
            *sent.entry(stats.to).or_default() += stats.bytes;
        } else if stats.to == tile && stats.from != tile {
            *received.entry(stats.from).or_default() += stats.bytes;
        }
    });
    list_partners(section, "Sends", "to", &sent);
    list_partners(section, "Receives", "from", &received);
}

fn list_partners(section: &mut Section, verb: &str, way: &str, partners: &BTreeMap<Tile, Bytes>) {
    if partners.is_empty() {
        return;
    }
    let total: Bytes = partners.values().copied().sum();
    section.heading(format!("{verb} {total} {way} {}", plural(partners.len(), "tile")));
    section.links(partners.iter().take(MOST_LINKS).map(|(&partner, bytes)| JumpLink {
        label: format!("{partner}: {}", bytes.short()),
        jump: Jump::select(Selection::Tile(partner)),
    }));
    section.note_rest(MOST_LINKS, partners.len());
}

fn buffers(section: &mut Section, study: &GroupStudy, tile: Tile, step: StepNumber) {
    let routine = &study.routine;
    let snapshot = study.simulation.as_ref().map(|simulation| simulation.snapshot(step));
    for (var, variable) in routine.each_variable() {
        let len = variable.shard(tile).len();
        let is_finished_result = variable.role == Role::Output && step > study.last_step();
        let is_live = variable.live.contains(&step) || is_finished_result;
        if len == 0 || !is_live || is_superseded(routine, variable, step) {
            continue;
        }
        let name = variable_name(routine, var);
        section.heading(format!("{name}: {} × {}", count(len), variable.element));
        let Some(snapshot) = &snapshot else { continue };
        section.links((0..len.min(LISTED_VALUES)).map(|offset| {
            let cell = Cell { var, tile, offset: ShardOffset(offset) };
            let label = match snapshot.value(cell) {
                Some(value) => words::value(value, DIGITS),
                None => "empty".into(),
            };
            JumpLink {
                label,
                jump: Jump { selection: study.selection_at(cell), ..Jump::default() },
            }
        }));
        section.note_rest(LISTED_VALUES, len);
    }
}

/// A rearrangement holds the old and the new copy of the keys at once. Only the new one is shown.
fn is_superseded(routine: &Routine, variable: &Variable, number: StepNumber) -> bool {
    let rearranges = routine.step(number).is_some_and(|step| step.reason == StepReason::Rearrange);
    rearranges && *variable.live.end() == number
}
