//! Which worker runs each of a tile's vertices.

use crate::core::cost::schedule;
use crate::core::index::StepNumber;
use crate::core::ipu::Tile;
use crate::core::program::{Routine, TileWork, Vertex, VertexStats};
use std::collections::VecDeque;

/// The worker that runs each vertex in the schedule from which the step's cost is estimated. It is
/// `None` for a vertex that all the workers run together.
pub(super) fn assign_workers(
    routine: &Routine,
    step: StepNumber,
    tile: Tile,
    work: &TileWork,
) -> Vec<Option<usize>> {
    let all_stats = routine.step(step).map_or(&[][..], |step| step.action.vertex_stats_on(tile));
    // For each run of like vertices, the workers that have yet to be given one.
    let mut queues = vec![VecDeque::new(); all_stats.len()];
    schedule(all_stats, &mut |stats, turn| {
        if let Some(index) = all_stats.iter().position(|other| std::ptr::eq(other, stats)) {
            queues[index].extend(std::iter::repeat_n(turn.worker, turn.vertices as usize));
        }
    });
    for (queue, stats) in queues.iter_mut().zip(all_stats) {
        let is_shared = queue.len() > stats.count;
        if is_shared {
            queue.clear();
        }
    }
    let take_worker = |vertex: &Vertex| {
        let size = (vertex.kind, vertex.inputs(), vertex.outputs(), vertex.estimate);
        let is_alike =
            |own: &VertexStats| (own.kind, own.inputs, own.outputs, own.estimate) == size;
        let mut alike = queues.iter_mut().zip(all_stats).filter(|(_, stats)| is_alike(stats));
        alike.find_map(|(queue, _)| queue.pop_front())
    };
    work.vertices.iter().map(take_worker).collect()
}
