use super::{cycles, exchange, pairs, seen_mapping};
use json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;
use tilescope::ipu::Tile;
use tilescope::layout::ranges;
use tilescope::program::{
    Action, Fold, Goal, Memory, Phase, Program, Purpose, Stage, StageKind, TileStep, VariableName,
    Vertex, VertexKind,
};

/// What a cell holds: part of which column, its row in the stage, and the tile where the stage found it.
#[derive(Clone, Copy, Default)]
struct Tag {
    column: u32,
    row: u32,
    home: Tile,
}

/// One output of a vertex.
struct Made {
    column: usize,
    rows: Vec<u32>,
    homes: BTreeSet<Tile>,
}

/// Runs the program on tags. `visit` is shown each vertex's outputs, and says which row they make.
fn follow(program: &Program, mut visit: impl FnMut(usize, &Vertex, &[Made]) -> u32) {
    let Goal::Fold(Fold { matrix, .. }) = &program.goal else { return };
    let (input, mut memory) = (&program.inputs[0], Memory::<Tag>::new(program));
    let tag = |seen| Tag {
        column: matrix.seen_to_column().at(seen) as u32,
        row: (seen / matrix.columns) as u32,
        home: Tile::default(),
    };
    memory.load(program, input, &Rc::new((0..input.elements()).map(tag).collect()));
    for tile in program.target.each_tile() {
        memory.shard_mut(program, input.var, tile).iter_mut().for_each(|tag| tag.home = tile);
    }
    for (step, work) in
        program.steps.iter().flat_map(|step| step.action.works().map(move |work| (step, work)))
    {
        work.transfers.iter().for_each(|transfer| memory.transfer(program, transfer));
        for vertex in &work.vertices {
            for job in &vertex.jobs {
                let own = |cell| {
                    program.outputs[0]
                        .element_in(cell)
                        .filter(|_| job.inputs.is_empty())
                        .map_or(0, |seen| seen.0)
                };
                let blank = |cell| Made {
                    column: if job.inputs.is_empty() { own(cell) } else { 0 },
                    rows: Vec::new(),
                    homes: BTreeSet::new(),
                };
                let mut made: Vec<_> = job.output_cells(vertex.tile).map(blank).collect();
                for (place, cell) in job.input_cells(vertex.tile) {
                    let tag =
                        memory.get(program, cell).expect("a vertex reads what its tile holds");
                    made[place].column = tag.column as usize;
                    made[place].homes.insert(tag.home);
                    made[place].rows.extend((place == 0).then_some(tag.row));
                    // A worker's result stands for the stage's inputs behind it, which are counted already.
                    if program.variable(cell.var).name == VariableName::WorkerPartials {
                        made[place].homes.clear();
                    }
                }
                let row = visit(step.stage.0, vertex, &made);
                memory.for_each_output(program, vertex.tile, job, |place, tag| {
                    *tag = Tag { column: made[place].column as u32, row, home: vertex.tile };
                });
            }
        }
    }
}

fn actions(program: &Program, stage: usize) -> impl Iterator<Item = &Action> + Clone {
    program.steps.iter().filter(move |step| step.stage.0 == stage).map(|step| &step.action)
}

fn exchanged(program: &Program, stage: usize, purpose: Purpose) -> Value {
    let wanted = |action: &&Action| matches!(action, Action::Exchange(exchange) if exchange.purpose == purpose);
    exchange(program, actions(program, stage).filter(wanted))
}

fn singles(indices: impl IntoIterator<Item = usize>) -> Vec<Range<usize>> {
    ranges::merged(indices.into_iter().map(|index| index..index + 1).collect())
}

/// Groups indices by a value, in order of each group's first index.
fn grouped<K: Ord>(items: impl IntoIterator<Item = (usize, K)>) -> Vec<(Vec<Range<usize>>, K)> {
    let mut groups = BTreeMap::<K, Vec<usize>>::new();
    items.into_iter().for_each(|(index, key)| groups.entry(key).or_default().push(index));
    let mut groups: Vec<_> =
        groups.into_iter().map(|(key, indices)| (singles(indices), key)).collect();
    groups.sort_by_key(|(indices, _)| indices[0].start);
    groups
}

pub fn reduce(program: &Program) -> Value {
    let mut sources =
        vec![BTreeMap::<Tile, BTreeMap<usize, BTreeSet<Tile>>>::new(); program.stages.len()];
    follow(program, |stage, vertex, made| {
        for output in made.iter().filter(|_| vertex.kind != VertexKind::Cast) {
            sources[stage]
                .entry(vertex.tile)
                .or_default()
                .entry(output.column)
                .or_default()
                .extend(&output.homes);
        }
        0
    });
    let each =
        |facet: &dyn Fn(usize) -> Value| (0..program.stages.len()).map(facet).collect::<Value>();
    let steps = |stage| {
        let reducing = |action: &&Action| {
            action.vertex_stats().next().is_some_and(|stats| stats.kind.takes_one_worker())
        };
        actions(program, stage).filter(reducing).map(Action::tile_steps)
    };
    let placed = |(tile, columns): (&Tile, &BTreeMap<usize, BTreeSet<Tile>>)| {
        let part = |(columns, from): (Vec<_>, &BTreeSet<Tile>)| json!({"columns": pairs(&columns), "from": pairs(&ranges::of_tiles(from.iter().copied()))});
        let parts = grouped(columns.iter().map(|(&column, from)| (column, from)));
        json!({"tile": tile, "parts": parts.into_iter().map(part).collect::<Value>()})
    };
    json!({
        "stages": each(&|index| {
            let stage = &program.stages[index];
            let casts = actions(program, index).any(Action::is_cast);
            json!({"kind": stage.kind, "in_type": stage.input, "out_type": stage.output,
                   "pre_exchange_cast": u8::from(casts), "tiles_used": sources[index].len()})
        }),
        "placement": each(&|stage| sources[stage].iter().map(placed).collect()),
        "output_shape": program.outputs[0].shape,
        "output_mapping": seen_mapping(&program.outputs[0]),
        "exchange": each(&|stage| json!({
            "before": exchanged(program, stage, Purpose::Fetch),
            "after": exchanged(program, stage, Purpose::Deliver),
        })),
        "vertices": each(&|stage| steps(stage).map(vertex_lists).collect()),
        "vertex_totals": each(&|stage| steps(stage).map(vertex_totals).collect()),
    })
}

fn vertex_lists(tile_steps: &[TileStep]) -> Value {
    let listed = |tile_step: &TileStep| {
        let mut counts = BTreeMap::<_, usize>::new();
        for stats in tile_step.vertex_stats.iter() {
            let kernel = stats.kernel;
            let names =
                [stats.kind.name(), kernel.op.name(), kernel.input.name(), kernel.output.name()];
            let figures =
                [kernel.scale.is_some().into(), kernel.update.into(), stats.outputs, stats.inputs];
            *counts.entry((names, figures, stats.estimate)).or_default() += stats.count;
        }
        (tile_step.tile.index(), counts)
    };
    let entry = |(tiles, counts): (Vec<_>, BTreeMap<_, usize>)| {
        let vertices = counts.into_iter().map(
            |(([kind, op, from, to], [scale, update, outputs, partials], cycles), count): (
                ([&str; 4], [usize; 4], u64),
                _,
            )| {
                json!({"kind": kind, "op": op, "in_type": from, "out_type": to, "scale": scale, "update": update,
                   "outputs": outputs, "partials": partials, "cycles": cycles, "count": count})
            },
        );
        json!({"tiles": pairs(&tiles), "vertices": vertices.collect::<Value>()})
    };
    grouped(tile_steps.iter().map(listed)).into_iter().map(entry).collect()
}

fn estimates(tile_step: &TileStep) -> u64 {
    tile_step.vertex_stats.iter().map(|stats| stats.count as u64 * stats.estimate).sum()
}

fn vertex_count<'a>(tile_steps: impl IntoIterator<Item = &'a TileStep>) -> usize {
    tile_steps
        .into_iter()
        .flat_map(|tile_step| tile_step.vertex_stats.iter())
        .map(|stats| stats.count)
        .sum()
}

fn vertex_totals(tile_steps: &[TileStep]) -> Value {
    json!({
        "vertices": vertex_count(tile_steps),
        "cycles": tile_steps.iter().map(estimates).sum::<u64>(),
        "max_vertex_cycles": tile_steps.iter().flat_map(|tile_step| tile_step.vertex_stats.iter()).map(|stats| stats.estimate).max(),
        "max_tile_cycles": tile_steps.iter().map(estimates).max(),
    })
}

pub fn conv(program: &Program) -> Value {
    let depths_of = |stage: &Stage| match stage.phase {
        Phase::ConvSum { depth_in, depth_out } => (depth_in, depth_out),
        _ => (0, 0),
    };
    let depths: Vec<_> = program.stages.iter().map(depths_of).collect();
    let (mut placement, mut listed) =
        (vec![Vec::new(); depths.len()], vec![Vec::new(); depths.len()]);
    follow(program, |stage, vertex, made| {
        let Some(&first) =
            made[0].rows.iter().min().filter(|_| program.stages[stage].kind == StageKind::ConvSum)
        else {
            return 0;
        };
        let (height, (depth_in, depth_out)) = (made[0].rows.len(), depths[stage]);
        let row = (first as usize * depth_out).div_ceil(depth_in);
        placement[stage].push(json!({"tile": vertex.tile, "row": row, "from_rows": [first, first as usize + height],
                                     "columns": pairs(&singles(made.iter().map(|output| output.column)))}));
        let apart = matches!(vertex.kind, VertexKind::ConvFast | VertexKind::ConvSingleInput);
        let mut entry = json!({"tile": vertex.tile, "row": row, "variant": vertex.kind.name().trim_start_matches("conv_"),
                               "partials": height - usize::from(apart), "elements": made.len(), "cycles": vertex.estimate});
        if apart {
            entry["initial_row"] = made[0].rows[0].into();
        }
        listed[stage].push(entry);
        row as u32
    });
    let each =
        |facet: &dyn Fn(usize) -> Value| (0..program.stages.len()).map(facet).collect::<Value>();
    let tiles = |stage| {
        actions(program, stage).filter(|action| !action.is_exchange()).flat_map(Action::tile_steps)
    };
    json!({
        "stages": each(&|stage| json!({
            "depth_in": depths[stage].0, "depth_out": depths[stage].1,
            "input_type": program.stages[stage].input, "output_type": program.stages[stage].output,
            "tiles": tiles(stage).count(), "vertices": vertex_count(tiles(stage)),
        })),
        "placement": placement,
        "exchange": each(&|stage| exchanged(program, stage, Purpose::Fetch)),
        "vertices": listed,
        "cycles": each(&|stage| cycles(tiles(stage).map(estimates))),
        "output_mapping": seen_mapping(&program.outputs[0]),
    })
}
