//! Findings about steps in which most tiles wait for a few.

use super::finding::{Finding, Worst};
use crate::core::cost::StepCost;
use crate::core::ipu::{Cycles, EXCHANGE_BYTES_PER_CYCLE, WORKERS};
use crate::core::program::{Slow, VertexStats};
use crate::core::study::Study;
use crate::core::words::{count, plural};
use crate::present::explain::{self, text};

fn longest(cost: &StepCost) -> u64 {
    cost.busy(cost.slowest).0
}

/// Over the tiles that have work.
fn mean(cost: &StepCost) -> u64 {
    cost.all_tiles_cycles().0 / cost.tiles_busy().max(1) as u64
}

pub fn slow_vertices(study: &Study) -> Option<Finding> {
    /// A fast vertex takes about a vector per cycle, after this much set-up on each worker.
    const FAST_SET_UP: usize = 40;
    let is_avoidable = |stats: &&VertexStats| stats.slow.and_then(remedy).is_some();
    let worst = Worst::by(&study.cost, |cost| {
        let own = &cost.slowest_vertices;
        if !own.iter().any(|stats| is_avoidable(&stats)) {
            return 0;
        }
        let vectors =
            |it: &VertexStats| it.count * it.inputs.div_ceil(it.kernel.input.vector_width());
        let if_fast = own.iter().map(vectors).sum::<usize>() + FAST_SET_UP * WORKERS;
        longest(cost).saturating_sub(if_fast as u64)
    })?;
    let tile = worst.cost.slowest;
    let own = &worst.cost.slowest_vertices;
    let vertex = own.iter().filter(is_avoidable).max_by_key(|stats| stats.estimate)?;
    let slow = vertex.slow?;
    let cause = format!(
        " takes ≈{}. It runs a {} vertex, the slow kind, because {}. {}",
        worst.cost.busy(tile),
        explain::vertex_kind_name(vertex.kind),
        explain::slow_reason(slow),
        remedy(slow)?
    );
    Some(worst.finding("slow vertices", text!["In ", worst.step_and_tile(), cause]))
}

/// `None` if no setting avoids the slow vertex.
fn remedy(slow: Slow) -> Option<&'static str> {
    match slow {
        Slow::NoFastKernel => None,
        Slow::RaggedWidth | Slow::MisalignedPartials | Slow::MixedWork => {
            Some("A mapping or a shape that gives each tile whole vectors of columns may avoid it.")
        }
        Slow::TooManyFetchedRows | Slow::NoSingleInputOnChip => {
            Some("Setting fast_reduce gives it the fast vertex instead.")
        }
    }
}

pub fn imbalance(study: &Study) -> Option<Finding> {
    let worst = Worst::by(&study.cost, |cost| {
        let is_a_quarter_over = 4 * longest(cost) > 5 * mean(cost);
        if !cost.is_exchange && is_a_quarter_over { longest(cost) - mean(cost) } else { 0 }
    })?;
    let cost = worst.cost;
    let excess = format!(
        " takes ≈{} while the average working tile takes ≈{}, and all wait for it.",
        cost.busy(cost.slowest),
        count(mean(cost))
    );
    Some(worst.finding("imbalance", text!["Work is uneven: in ", worst.step_and_tile(), excess]))
}

pub fn idle_tiles(study: &Study) -> Option<Finding> {
    /// No split makes a compute step much shorter than this.
    const SHORTEST_STEP: u64 = 450;
    let tiles = study.program.target.tiles;
    let worst = Worst::by(&study.cost, |cost| {
        let idle = tiles - cost.tiles_busy();
        if cost.is_exchange || 2 * idle < tiles {
            return 0;
        }
        mean(cost).saturating_sub(SHORTEST_STEP) * idle as u64 / tiles as u64
    })?;
    let idle = tiles - worst.cost.tiles_busy();
    let waste = format!(
        "{} of {} {} idle for ≈{}.",
        count(idle),
        plural(tiles, "tile"),
        if idle == 1 { "sits" } else { "sit" },
        worst.cost.cycles()
    );
    Some(worst.finding("idle tiles", text!["In ", worst.number, ", ", waste]))
}

pub fn crowded_exchange(study: &Study) -> Option<Finding> {
    let worst = Worst::by(&study.cost, |cost| {
        let on_the_wire = cost.traffic.sent(cost.slowest) + cost.traffic.received(cost.slowest);
        let is_crowded = on_the_wire.0 > 0 && longest(cost) > 2 * mean(cost);
        let is_crowded = is_crowded && cost.held_by_links(study.program.target).is_none();
        if cost.is_exchange && is_crowded { longest(cost) - mean(cost) } else { 0 }
    })?;
    let cost = worst.cost;
    let tile = cost.slowest;
    let sent = cost.traffic.sent(tile);
    let received = cost.traffic.received(tile);
    let load =
        if sent > received { format!("sends {sent}") } else { format!("receives {received}") };
    let copying = match cost.traffic.copied(tile) {
        copied if copied.0 > 0 => format!(" and copies {copied} within itself"),
        _ => String::new(),
    };
    let unpacking = match cost.parts_of_words {
        Cycles(0) => String::new(),
        cycles => format!(
            " Its {} of less than a word take ≈{cycles} more, because a tile exchanges and \
             stores only whole words.",
            plural(cost.part_word_messages, "message")
        ),
    };
    let crowding = format!(
        " {load} at {EXCHANGE_BYTES_PER_CYCLE} bytes per cycle{copying}.{unpacking} \
         All wait for it, so with the sync the exchange takes ≈{}.",
        cost.cycles()
    );
    Some(worst.finding("crowded exchange", text!["In ", worst.step_and_tile(), crowding]))
}
