//! The whole plan as a small graph: levels of tile groups, joined by the bytes that pass between them.

use super::{Cost, links};
use crate::explain;
use crate::index::{StageIndex, StepNumber};
use crate::ipu::{Bytes, Cycles, Tile};
use crate::layout::{balanced_partition, ranges};
use crate::program::{Action, Program, Purpose};
use crate::words::{self, count, plural};
use std::collections::BTreeMap;
use std::ops::Range;

const MOST_GROUPS: usize = 8;
const MOST_LEVELS: usize = 8;

pub struct Flow {
    pub levels: Vec<Level>,
}

/// The input, a stage or a run of them, or the delivery of the output.
pub struct Level {
    pub title: String,
    pub steps: Range<StepNumber>,
    pub cycles: Cycles,
    pub exchanged: Bytes,
    pub nodes: Vec<Node>,
    /// From the level before.
    pub edges: Vec<Edge>,
}

pub struct Node {
    pub tiles: Vec<Tile>,
    /// What they hold for later levels.
    pub bytes: Bytes,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub bytes: Bytes,
    /// Sent between tiles, rather than left where it was.
    pub exchanged: bool,
}

impl Node {
    pub fn label(&self) -> String {
        match (&self.tiles[..], &ranges::of_tiles(self.tiles.iter().copied())[..]) {
            ([tile], _) => tile.to_string(),
            (_, [range]) => format!("tiles {}", words::range(range)),
            (tiles, _) => {
                format!(
                    "{} tiles in {}–{}",
                    count(tiles.len()),
                    tiles[0].index(),
                    tiles[tiles.len() - 1].index()
                )
            }
        }
    }
}

impl Level {
    pub fn caption(&self) -> String {
        plural(self.nodes.iter().map(|node| node.tiles.len()).sum::<usize>(), "tile")
    }

    /// The group that holds a tile, or else the next after it.
    fn node_near(&self, tile: usize) -> usize {
        let last = |node: &Node| node.tiles[node.tiles.len() - 1].index();
        self.nodes.partition_point(|node| last(node) < tile).min(self.nodes.len().saturating_sub(1))
    }
}

impl Flow {
    pub fn of(program: &Program, cost: &Cost) -> Self {
        let mut levels: Vec<Level> = Vec::new();
        let mut before = vec![Bytes(0); program.target.tiles];
        let input = match (program.inputs.len(), program.is_ranking()) {
            (1, _) => "Input",
            (_, true) => "Keys and carried",
            (_, false) => "Input and old output",
        };
        for (title, steps) in
            [(input.to_owned(), StepNumber::START.alone())].into_iter().chain(divide(program))
        {
            let held = held_after(program, steps.end - 1);
            let works = |tile: Tile| {
                StepNumber::each(steps.clone())
                    .filter_map(|step| cost.step(step))
                    .any(|step| step.traffic.received(tile).0 > 0)
            };
            let tiles: Vec<_> = program
                .target
                .each_tile()
                .filter(|&tile| held[tile.index()].0 > 0 || works(tile))
                .collect();
            let mut rest = &tiles[..];
            let node = |size| {
                let own = rest.split_off(..size).unwrap_or_default();
                Node { tiles: own.to_vec(), bytes: own.iter().map(|tile| held[tile.index()]).sum() }
            };
            let nodes =
                balanced_partition(tiles.len(), tiles.len().min(MOST_GROUPS)).map(node).collect();
            let (cycles, exchanged) = if steps.start == StepNumber::START {
                (super::START, Bytes(0))
            } else {
                (cost.cycles_of(steps.clone()), cost.exchanged_in(steps.clone()))
            };
            let mut level = Level { title, steps, cycles, exchanged, nodes, edges: Vec::new() };
            if let Some(previous) = levels.last().filter(|previous| !previous.nodes.is_empty()) {
                level.edges = edges(program, previous, &level, before);
            }
            levels.push(level);
            before = held;
        }
        Self { levels }
    }
}

/// Each phase is a level, unless there are too many. A final delivery is a level of its own.
fn divide(program: &Program) -> Vec<(String, Range<StepNumber>)> {
    let phases = program.phases();
    let mut rest = &phases[..];
    let level = |size| {
        let own = rest.split_off(..size).unwrap_or_default();
        let (stages, first) = (own[0].start..own[size - 1].end, own[0].start);
        let rounds = |stages: Range<StageIndex>| {
            program.swaps().filter(|(step, _)| *step < program.steps_of(stages.clone()).end).count()
        };
        let title = match size {
            1 => explain::stage_title(program, first),
            _ => format!(
                "Rounds {}",
                words::range(
                    &(rounds(StageIndex(0)..stages.start) + 1..rounds(stages.clone()) + 1)
                )
            ),
        };
        (title, program.steps_of(stages))
    };
    let mut levels: Vec<_> =
        balanced_partition(phases.len(), phases.len().min(MOST_LEVELS)).map(level).collect();
    levels.retain(|(_, steps)| !steps.is_empty());
    let last = program.last_step();
    let delivers = matches!(program.step(last).map(|step| &step.action), Some(Action::Exchange(exchange)) if exchange.purpose == Purpose::Deliver);
    if let Some((_, steps)) = levels.last_mut().filter(|_| delivers) {
        steps.end = last;
        levels.push(("Deliver the output".into(), last..last + 1));
    }
    levels
}

fn held_after(program: &Program, step: StepNumber) -> Vec<Bytes> {
    let is_output = |var| program.outputs.iter().any(|port| port.var == var);
    let kept = program.each_variable().filter(|(var, variable)| {
        variable.live.contains(&step) && (*variable.live.end() > step || is_output(*var))
    });
    let kept: Vec<_> = kept.map(|(_, variable)| variable).collect();
    program
        .target
        .each_tile()
        .map(|tile| kept.iter().map(|variable| variable.bytes_on(tile)).sum())
        .collect()
}

fn edges(program: &Program, previous: &Level, level: &Level, mut unsent: Vec<Bytes>) -> Vec<Edge> {
    let mut totals = BTreeMap::<_, Bytes>::new();
    for link in links(program, level.steps.clone(), Tile::index) {
        unsent[link.from] = unsent[link.from].beyond(link.bytes);
        *totals
            .entry((true, previous.node_near(link.from), level.node_near(link.to)))
            .or_default() += link.bytes;
    }
    for (to, node) in level.nodes.iter().enumerate() {
        for tile in node.tiles.iter().map(|tile| tile.index()).filter(|&tile| unsent[tile].0 > 0) {
            *totals.entry((false, previous.node_near(tile), to)).or_default() += unsent[tile];
        }
    }
    totals
        .into_iter()
        .map(|((exchanged, from, to), bytes)| Edge { from, to, bytes, exchanged })
        .collect()
}
