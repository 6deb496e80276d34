//! One tile at one step: its workers, messages and buffers.

use super::{Block, Jump, JumpLink, Section, Slot};
use crate::cost::{Turn, links, schedule};
use crate::index::{ShardOffset, StepNumber};
use crate::ipu::{Tile, WORKERS};
use crate::program::{Action, Cell, Swap, VertexStats, Worklist};
use crate::study::{Selection, Study};
use crate::words::{self, count, plural};
use std::collections::BTreeMap;

const LISTED: usize = 24;

pub fn describe(study: &Study, tile: Tile, step: StepNumber) -> Section {
    let Study { program, cost, .. } = study;
    let mut section = Section::new(format!("Tile {}", tile.index()));
    if let (Some(own), Some(now)) = (cost.step(step), program.step(step)) {
        let waits = own.busy(own.slowest).beyond(own.busy(tile));
        section.text(match (own.busy(tile).0, waits.0) {
            (0, _) => "It has no work in this step.".into(),
            (_, 0) => format!("It works for ≈{}, and no tile takes longer.", own.busy(tile)),
            _ => format!(
                "It works for ≈{}, then waits ≈{} for {}.",
                own.busy(tile),
                count(waits.0),
                own.slowest
            ),
        });
        match &now.action {
            Action::Exchange(_) => messages(&mut section, study, tile, step),
            Action::Compute(_) => workers(&mut section, now.action.vertex_stats_on(tile)),
            Action::Swap(swap) => worklists(&mut section, swap, tile),
        }
    }
    buffers(&mut section, study, tile, step);
    super::outcome::tile_memory(&mut section, study, tile, step);
    section
}

fn messages(section: &mut Section, study: &Study, tile: Tile, step: StepNumber) {
    let all = links(&study.program, step.alone(), Tile::index);
    for (title, way, sends) in [("Sends", "to", true), ("Receives", "from", false)] {
        let own: Vec<_> = all
            .iter()
            .filter(|link| tile.index() == if sends { link.from } else { link.to })
            .collect();
        if own.is_empty() {
            continue;
        }
        let total: crate::ipu::Bytes = own.iter().map(|link| link.bytes).sum();
        section.heading(format!("{title} {total} {way} {}", plural(own.len(), "tile")));
        let chips = own.iter().take(LISTED).map(|link| {
            let other = Tile::new(if sends { link.to } else { link.from });
            JumpLink {
                label: format!("{other}: {}", link.bytes.short()),
                jump: Jump::select(Selection::Tile(other)),
            }
        });
        section.blocks.push(Block::Links(chips.collect()));
        section.note_rest(LISTED, own.len());
    }
}

fn workers(section: &mut Section, vertex_stats: &[VertexStats]) {
    if vertex_stats.is_empty() {
        return;
    }
    let (mut slots, all) =
        (vec![Vec::new(); WORKERS], schedule(vertex_stats, &mut |_, _| {}) as f32);
    schedule(vertex_stats, &mut |stats, Turn { worker, vertices, start, end }| {
        let times = if vertices > 1 { format!(" × {}", count(vertices)) } else { String::new() };
        let (label, slow) = (stats.kind.name().replace('_', " ") + &times, stats.slow.is_some());
        slots[worker].push(Slot {
            start: start as f32 / all,
            len: (end - start) as f32 / all,
            label,
            slow,
        });
    });
    section.heading("Workers");
    section.blocks.push(Block::Workers(slots));
    let mut kinds = BTreeMap::<_, [usize; 3]>::new();
    for stats in vertex_stats {
        let totals = kinds.entry((stats.kind, stats.slow)).or_default();
        *totals = [
            totals[0] + stats.count,
            totals[1] + stats.all_inputs(),
            totals[2] + stats.all_outputs(),
        ];
    }
    for ((kind, slow), [many, inputs, outputs]) in kinds {
        let why = slow
            .map(|slow| format!(" This kind is slow; it was chosen because {}.", slow.reason()))
            .unwrap_or_default();
        let noun = if many == 1 { "vertex" } else { "vertices" };
        section.text(format!(
            "{} {} {noun}: {} in, {} out.{why}",
            count(many),
            kind.name().replace('_', " "),
            plural(inputs, "value"),
            count(outputs)
        ));
    }
}

fn worklists(section: &mut Section, swap: &Swap, tile: Tile) {
    let Some((_, own)) = swap.round.arrangement.comparing_tiles().nth(tile.index()) else { return };
    let lists = swap.round.worklists(own);
    section.heading("Worklists");
    for (worker, list) in lists.iter().enumerate() {
        section.text(format!("Worker {worker} {}", decode(list, swap.round.flip)));
        section.note(format!("Words: {}", words::join(list.words(), " ")));
    }
    section.note("Distances here are within the tile's memory. The words are: entries less one; offset; two for direction; pairs in the first block; then each entry's distance and pairs.");
    if lists.len() < WORKERS {
        section.note(format!("No work for {}.", plural(WORKERS - lists.len(), "other worker")));
    }
}

fn decode(list: &Worklist, flip: usize) -> String {
    let entries = list
        .entries()
        .map(|(distance, pairs)| format!("{} {} apart", plural(pairs, "pair"), count(distance)));
    let (pairs, until_flip) =
        (list.entries().map(|(_, pairs)| pairs).sum::<usize>(), flip - list.since_flip());
    let reverses = match (until_flip < pairs, until_flip == flip) {
        (false, _) => String::new(),
        (_, true) => format!(", reversing after every {}", count(flip)),
        _ => format!(", reversing after {} and then every {}", count(until_flip), count(flip)),
    };
    let direction = if list.ascending() { "ascending" } else { "descending" };
    format!(
        "starts at offset {} and compares {}, {direction}{reverses}.",
        count(list.offset()),
        words::join(entries, ", then ")
    )
}

fn buffers(section: &mut Section, study: &Study, tile: Tile, step: StepNumber) {
    let (program, memory) =
        (&study.program, study.simulation.as_ref().map(|simulation| simulation.at(step)));
    // A rearrangement holds the old and the new copy at once; the new one is the one to look at.
    let superseded = |end: StepNumber| {
        program.is_ranking() && end == step && step < study.last_step() && step > StepNumber::START
    };
    for (var, variable) in
        program.each_variable().filter(|(_, variable)| variable.live.contains(&step))
    {
        let len = variable.shard(tile).len();
        let is_compared =
            matches!(program.step(step).map(|now| &now.action), Some(Action::Swap(_)));
        if len == 0 || superseded(*variable.live.end()) && !is_compared {
            continue;
        }
        section.heading(format!("{}: {} × {}", variable.name, count(len), variable.element));
        let Some(memory) = &memory else { continue };
        let chip = |(offset, &word): (usize, &u32)| JumpLink {
            label: words::value(variable.element.decode(word), 5),
            jump: Jump {
                step: None,
                selection: study.selection_at(Cell { var, tile, offset: ShardOffset(offset) }),
            },
        };
        section.blocks.push(Block::Links(
            memory.shard(program, var, tile).iter().take(LISTED).enumerate().map(chip).collect(),
        ));
        section.note_rest(LISTED, len);
    }
}
