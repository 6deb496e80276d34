//! The facets of `popops::reduce`.

use super::tags::follow;
use super::{
    actions, by_stage, estimates, exchanged, pairs, ranges_of, seen_mapping, vertex_count,
};
use json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use tilescope::internals::index::StageIndex;
use tilescope::internals::ipu::Tile;
use tilescope::internals::layout::ranges;
use tilescope::internals::program::{Action, Purpose, Routine, TileStep, VertexKind, VertexStats};

/// For each column that a tile reduces in a stage, the tiles that its partials come from.
type Sources = BTreeMap<usize, BTreeSet<Tile>>;

pub fn facets(routine: &Routine) -> Value {
    let mut facets = placed(routine, |column| column);
    let by_set = |entry| by_stage(routine, |stage| by_compute_set(routine, stage, entry));
    facets["output_shape"] = json!(routine.outputs[0].shape);
    facets["output_mapping"] = seen_mapping(&routine.outputs[0]);
    facets["vertices"] = by_set(vertex_lists);
    facets["vertex_totals"] = by_set(vertex_totals);
    facets
}

/// The facets that say where the work is done. `numbered` gives a column's recorded number.
pub fn placed(routine: &Routine, numbered: impl Fn(usize) -> usize) -> Value {
    let sources = sources(routine, numbered);
    json!({
        "stages": by_stage(routine, |stage| json!({
            "kind": routine.stage(stage).kind,
            "in_type": routine.stage(stage).input,
            "out_type": routine.stage(stage).output,
            "pre_exchange_cast": u8::from(actions(routine, stage).any(Action::is_cast)),
            "tiles_used": sources[stage.0].len(),
        })),
        "placement": by_stage(routine, |stage| sources[stage.0].iter().map(placement).collect()),
        "exchange": by_stage(routine, |stage| json!({
            "before": exchanged(routine, stage, Purpose::Fetch),
            "after": exchanged(routine, stage, Purpose::Deliver),
        })),
    })
}

/// By stage, and then by tile.
fn sources(routine: &Routine, numbered: impl Fn(usize) -> usize) -> Vec<BTreeMap<Tile, Sources>> {
    let mut sources = vec![BTreeMap::<Tile, Sources>::new(); routine.stages.len()];
    follow(routine, |stage, vertex, followed| {
        if vertex.kind != VertexKind::Cast {
            let on_tile = sources[stage.0].entry(vertex.tile).or_default();
            for made in &followed.outputs {
                on_tile.entry(numbered(made.column)).or_default().extend(&made.homes);
            }
        }
        // These facets have no use for rows.
        0
    });
    sources
}

fn placement((tile, sources): (&Tile, &Sources)) -> Value {
    let mut parts = Vec::new();
    for (columns, homes) in grouped(sources.iter().map(|(&column, homes)| (column, homes))) {
        let from = ranges::of_tiles(homes.iter().copied());
        parts.push(json!({"columns": pairs(&columns), "from": pairs(&from)}));
    }
    json!({"tile": tile, "parts": parts})
}

/// Groups indices by a value, in order of each group's first index.
fn grouped<K: Ord>(items: impl IntoIterator<Item = (usize, K)>) -> Vec<(Vec<Range<usize>>, K)> {
    let mut by_key = BTreeMap::<K, Vec<usize>>::new();
    for (index, key) in items {
        by_key.entry(key).or_default().push(index);
    }
    let mut groups: Vec<_> = by_key.into_iter().map(|(key, own)| (ranges_of(own), key)).collect();
    groups.sort_by_key(|(indices, _)| indices[0].start);
    groups
}

/// An entry for each of a stage's steps that runs the reduction library's own vertices.
fn by_compute_set(routine: &Routine, stage: StageIndex, entry: fn(&[TileStep]) -> Value) -> Value {
    let reduces = |action: &&Action| action.vertex_stats().any(|it| it.kind.takes_one_worker());
    actions(routine, stage).filter(reduces).map(|action| entry(action.tile_steps())).collect()
}

/// What the recordings tell of a vertex. They sort vertices by these fields, in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Described {
    kind: &'static str,
    op: &'static str,
    in_type: &'static str,
    out_type: &'static str,
    scale: bool,
    update: bool,
    outputs: usize,
    partials: usize,
    cycles: u64,
}

impl Described {
    fn of(&VertexStats { kind, kernel, inputs, outputs, estimate, .. }: &VertexStats) -> Self {
        Self {
            kind: kind.name(),
            op: kernel.op.name(),
            in_type: kernel.input.name(),
            out_type: kernel.output.name(),
            scale: kernel.scale.is_some(),
            update: kernel.update,
            outputs,
            partials: inputs,
            cycles: estimate,
        }
    }

    fn json(&self, count: usize) -> Value {
        json!({
            "kind": self.kind,
            "op": self.op,
            "in_type": self.in_type,
            "out_type": self.out_type,
            "scale": u8::from(self.scale),
            "update": u8::from(self.update),
            "outputs": self.outputs,
            "partials": self.partials,
            "cycles": self.cycles,
            "count": count,
        })
    }
}

/// Tiles with the same vertices have one entry.
fn vertex_lists(tile_steps: &[TileStep]) -> Value {
    let counted = |tile_step: &TileStep| {
        let mut counts = BTreeMap::<Described, usize>::new();
        for stats in tile_step.vertex_stats.iter() {
            *counts.entry(Described::of(stats)).or_default() += stats.count;
        }
        (tile_step.tile.index(), counts)
    };
    let mut entries = Vec::new();
    for (tiles, counts) in grouped(tile_steps.iter().map(counted)) {
        let vertices: Value = counts.iter().map(|(vertex, &count)| vertex.json(count)).collect();
        entries.push(json!({"tiles": pairs(&tiles), "vertices": vertices}));
    }
    entries.into()
}

fn vertex_totals(tile_steps: &[TileStep]) -> Value {
    let all_stats = tile_steps.iter().flat_map(|tile_step| tile_step.vertex_stats.iter());
    json!({
        "vertices": tile_steps.iter().map(vertex_count).sum::<usize>(),
        "cycles": tile_steps.iter().map(estimates).sum::<u64>(),
        "max_vertex_cycles": all_stats.map(|stats| stats.estimate).max(),
        "max_tile_cycles": tile_steps.iter().map(estimates).max(),
    })
}
