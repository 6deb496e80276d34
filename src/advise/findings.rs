//! Plain sentences about where the cycles go.

use crate::cost::{StepCost, Verdict};
use crate::explain::{self, Jump};
use crate::index::{StageIndex, StepNumber};
use crate::ipu::{Cycles, Tile, WORKERS};
use crate::program::{Action, Slow, StageKind, VertexKind, VertexStats};
use crate::study::{Selection, Study};
use crate::words::{count, plural};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: String,
    pub text: String,
    /// The estimated cycles at stake. A fault that makes the result wrong has none, and comes first.
    pub cycles: Option<Cycles>,
    pub culprit: Jump,
}

impl Finding {
    /// The same cause may cost cycles in other steps than the worst one, which the text describes.
    fn summed(
        kind: &str,
        (cycles, worst): (Cycles, Cycles),
        step: StepNumber,
        tile: Tile,
        text: String,
    ) -> Self {
        let more = if cycles > worst { " Other steps do the same." } else { "" };
        Self::new(kind, cycles, step, tile, text + more)
    }

    fn new(kind: &str, cycles: Cycles, step: StepNumber, tile: Tile, text: String) -> Self {
        Self {
            kind: kind.into(),
            text,
            cycles: Some(cycles),
            culprit: Jump::to(step, Selection::Tile(tile)),
        }
    }
}

/// Worst first. Stakes overlap, so they do not add up.
pub fn findings(study: &Study) -> Vec<Finding> {
    let (program, worst) = (&study.program, study.cost.footprint.worst);
    let mut found = Vec::new();
    if study.cost.footprint.verdict(program) != Verdict::Fits {
        let (short, long) = explain::memory_verdict(study);
        found.push(Finding {
            cycles: None,
            ..Finding::new("memory", Cycles(0), worst.step, worst.tile, format!("{short}. {long}"))
        });
    }
    found.extend(explain::overflow(study).map(|link| Finding {
        kind: "overflow".into(),
        text: link.label,
        cycles: None,
        culprit: link.jump,
    }));
    let rules =
        [slow_vertices, imbalance, idle_tiles, crowded_exchange, extra_stages, casts, stable_order];
    let costly = rules.into_iter().filter_map(|rule| rule(study));
    found.extend(costly.filter(|finding| {
        finding.cycles.is_some_and(|cycles| cycles.0 * 50 >= study.cost.cycles().0)
    }));
    found.sort_by_key(|finding| finding.cycles.map(std::cmp::Reverse));
    found
}

fn steps(study: &Study) -> impl Iterator<Item = (StepNumber, &Action, &StepCost)> {
    study
        .program
        .numbered_steps()
        .zip(&study.cost.steps)
        .map(|((number, step), cost)| (number, &step.action, cost))
}

/// What a rule puts at stake over all the steps and in the worst of them, and that step.
fn worst_step(
    study: &Study,
    stake: impl Fn(&Action, &StepCost) -> u64,
) -> Option<((Cycles, Cycles), StepNumber, &StepCost)> {
    let stakes: Vec<_> =
        steps(study).map(|(number, action, cost)| (stake(action, cost), number, cost)).collect();
    let &(worst, number, cost) =
        stakes.iter().rev().filter(|stake| stake.0 > 0).max_by_key(|stake| stake.0)?;
    Some(((Cycles(stakes.iter().map(|stake| stake.0).sum()), Cycles(worst)), number, cost))
}

fn mean(cost: &StepCost) -> u64 {
    cost.all_tiles_cycles().0 / cost.tiles_busy().max(1) as u64
}

fn slow_vertices(study: &Study) -> Option<Finding> {
    let stake = |action: &Action, cost: &StepCost| {
        let own = action.vertex_stats_on(cost.slowest);
        let avoidable =
            own.iter().any(|vertex| vertex.slow.is_some_and(|slow| slow != Slow::NoFastKernel));
        // A fast vertex takes about a vector a cycle on each worker, after some 40 cycles of set-up.
        let fast = own
            .iter()
            .map(|vertex| vertex.count * vertex.inputs.div_ceil(vertex.kernel.input.vector_width()))
            .sum::<usize>();
        if avoidable {
            cost.busy(cost.slowest).0.saturating_sub((fast + 40 * WORKERS) as u64)
        } else {
            0
        }
    };
    let (cycles, step, cost) = worst_step(study, stake)?;
    let action = &study.program.step(step)?.action;
    let vertex = action
        .vertex_stats_on(cost.slowest)
        .iter()
        .filter(|vertex| vertex.slow.is_some())
        .max_by_key(|vertex| vertex.estimate)?;
    let text = format!(
        "In step {step}, {} takes ≈{} because it runs a slow {} vertex: {}. A mapping whose grain lines up with the columns avoids it.",
        cost.slowest,
        cost.busy(cost.slowest),
        vertex.kind.name().replace('_', " "),
        vertex.slow?.reason()
    );
    Some(Finding::summed("slow vertices", cycles, step, cost.slowest, text))
}

fn imbalance(study: &Study) -> Option<Finding> {
    let stake = |action: &Action, cost: &StepCost| {
        let slowest = cost.busy(cost.slowest).0;
        if !action.is_exchange() && 4 * slowest > 5 * mean(cost) { slowest - mean(cost) } else { 0 }
    };
    let (cycles, step, cost) = worst_step(study, stake)?;
    let text = format!(
        "Work is uneven: in step {step}, {} takes ≈{} while the average working tile takes ≈{}, and all wait for it.",
        cost.slowest,
        cost.busy(cost.slowest),
        count(mean(cost))
    );
    Some(Finding::summed("imbalance", cycles, step, cost.slowest, text))
}

fn idle_tiles(study: &Study) -> Option<Finding> {
    /// No split makes a compute step much shorter than this.
    const FLOOR: u64 = 450;
    let tiles = study.program.target.tiles;
    let stake = |action: &Action, cost: &StepCost| {
        let mostly_idle = !action.is_exchange() && 2 * cost.tiles_busy() <= tiles;
        if mostly_idle {
            mean(cost).saturating_sub(FLOOR) * (tiles - cost.tiles_busy()) as u64 / tiles as u64
        } else {
            0
        }
    };
    let (cycles, step, cost) = worst_step(study, stake)?;
    let text = format!(
        "In step {step}, {} of {} tiles sit idle for ≈{}.",
        count(tiles - cost.tiles_busy()),
        count(tiles),
        cost.cycles()
    );
    Some(Finding::summed("idle tiles", cycles, step, cost.slowest, text))
}

fn crowded_exchange(study: &Study) -> Option<Finding> {
    let stake = |action: &Action, cost: &StepCost| {
        let slowest = cost.busy(cost.slowest).0;
        if action.is_exchange() && slowest > 2 * mean(cost) { slowest - mean(cost) } else { 0 }
    };
    let (cycles, step, cost) = worst_step(study, stake)?;
    let (sent, received) = (cost.traffic.sent(cost.slowest), cost.traffic.received(cost.slowest));
    let load =
        if sent > received { format!("sends {sent}") } else { format!("receives {received}") };
    let text = format!(
        "In step {step}, {} {load} at 4 bytes a cycle, so the whole exchange takes ≈{}.",
        cost.slowest,
        cost.cycles()
    );
    Some(Finding::summed("crowded exchange", cycles, step, cost.slowest, text))
}

fn extra_stages(study: &Study) -> Option<Finding> {
    let program = &study.program;
    let first = program
        .stages
        .iter()
        .position(|stage| matches!(stage.kind, StageKind::Intermediate | StageKind::Output))?;
    let middles =
        program.stages.iter().filter(|stage| stage.kind == StageKind::Intermediate).count();
    let deepest = count(program.stages[first].figure("most partials of a column")?);
    let (steps, text) = match middles {
        0 if first == 0 => return None,
        0 => (
            program.steps_of(StageIndex(first).alone()),
            format!(
                "A column spans up to {deepest} tiles, which forces a second stage. Keeping each column on one tile avoids it."
            ),
        ),
        _ => (
            program.steps_of(StageIndex(first)..StageIndex(first + middles)),
            format!(
                "A column spans up to {deepest} tiles, which adds {}. With at most 64 tiles a column, one exchange would do.",
                plural(middles, "middle stage")
            ),
        ),
    };
    let cost = study.cost.step(steps.start)?;
    Some(Finding::new(
        "avoidable stage",
        study.cost.cycles_of(steps.clone()),
        steps.start,
        cost.slowest,
        text,
    ))
}

fn casts(study: &Study) -> Option<Finding> {
    let is_cast = |vertex: &VertexStats| {
        vertex.kind == VertexKind::Cast && vertex.kernel.input != vertex.kernel.output
    };
    let stake = |action: &Action, cost: &StepCost| {
        if action.vertex_stats().next().is_some_and(is_cast) { cost.cycles().0 } else { 0 }
    };
    let (cycles, step, cost) = worst_step(study, stake)?;
    let why = if study.program.is_ranking() {
        "compare-and-swap takes only 4-byte values"
    } else {
        "a half cannot travel alone"
    };
    Some(Finding::summed(
        "cast",
        cycles,
        step,
        cost.slowest,
        format!("Step {step} only casts, because {why}. Float input would need no cast."),
    ))
}

fn stable_order(study: &Study) -> Option<Finding> {
    let mut relaxed = study.scenario.without_values();
    relaxed.top_k.as_mut().filter(|top_k| top_k.stable)?.stable = false;
    let plain = Study::plan(relaxed).ok()?;
    let price = study.cost.cycles().beyond(plain.cost.cycles());
    let second = study.program.swaps().find(|(_, swap)| swap.round.pass == 1);
    let (step, _) = second.or(study.program.swaps().next())?;
    let extra = study.program.swaps().count() - plain.program.swaps().count();
    let pass = if extra > 0 {
        format!(", and a second pass adds {}", plural(extra, "round"))
    } else {
        String::new()
    };
    let text = format!("A stable order costs ≈{price}: breaking ties takes a slower vertex{pass}.");
    Some(Finding::new("stable order", price, step, study.cost.step(step)?.slowest, text))
}
