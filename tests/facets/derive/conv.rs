//! The facets of a convolution's partial sums.

use super::tags::{Followed, follow};
use super::{
    actions, by_stage, cycles, estimates, exchanged, pairs, ranges_of, seen_mapping, vertex_count,
};
use json::{Value, json};
use tilescope::internals::index::StageIndex;
use tilescope::internals::program::{Phase, Purpose, Routine, TileStep, Vertex, VertexKind};

pub fn facets(routine: &Routine) -> Value {
    let mut placement = vec![Vec::new(); routine.stages.len()];
    let mut vertices = vec![Vec::new(); routine.stages.len()];
    follow(routine, |stage, vertex, followed| {
        let Phase::ConvSum { depth_in, depth_out } = routine.stage(stage).phase else { return 0 };
        let first_row = *followed.rows.iter().min().expect("a sum has rows") as usize;
        let row = (first_row * depth_out).div_ceil(depth_in);
        placement[stage.0].push(json!({
            "tile": vertex.tile,
            "row": row,
            "from_rows": [first_row, first_row + followed.rows.len()],
            "columns": pairs(&ranges_of(followed.outputs.iter().map(|made| made.column))),
        }));
        vertices[stage.0].push(vertex_entry(vertex, followed, row));
        row as u32
    });
    json!({
        "stages": by_stage(routine, |stage| stage_entry(routine, stage)),
        "placement": placement,
        "exchange": by_stage(routine, |stage| exchanged(routine, stage, Purpose::Fetch)),
        "vertices": vertices,
        "cycles": by_stage(routine, |stage| cycles(computing(routine, stage).map(estimates))),
        "output_mapping": seen_mapping(&routine.outputs[0]),
    })
}

fn computing(routine: &Routine, stage: StageIndex) -> impl Iterator<Item = &TileStep> {
    let compute_steps = actions(routine, stage).filter(|action| !action.is_exchange());
    compute_steps.flat_map(|action| action.tile_steps())
}

fn stage_entry(routine: &Routine, index: StageIndex) -> Value {
    let stage = routine.stage(index);
    json!({
        "depth_in": stage.depths.map_or(0, |depths| depths.before.most),
        "depth_out": stage.depths.map_or(0, |depths| depths.after.most),
        "input_type": stage.input,
        "output_type": stage.output,
        "tiles": computing(routine, index).count(),
        "vertices": computing(routine, index).map(vertex_count).sum::<usize>(),
    })
}

fn vertex_entry(vertex: &Vertex, followed: &Followed, row: usize) -> Value {
    let mut entry = json!({
        "tile": vertex.tile,
        "row": row,
        "variant": vertex.kind.name().trim_start_matches("conv_"),
        "partials": followed.rows.len(),
        "elements": followed.outputs.len(),
        "cycles": vertex.estimate,
    });
    // These variants take their first row apart from the others.
    if matches!(vertex.kind, VertexKind::ConvFast | VertexKind::ConvSingleInput) {
        entry["initial_row"] = followed.rows[0].into();
        entry["partials"] = (followed.rows.len() - 1).into();
    }
    entry
}
