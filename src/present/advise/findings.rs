//! Plain sentences about where the cycles go.

use super::network::{cliff, idle_rounds, top_one};
use crate::core::cost::{Cost, StepCost, Verdict};
use crate::core::index::OperationIndex;
use crate::core::index::{StageIndex, StepNumber};
use crate::core::ipu::{Cycles, EXCHANGE_BYTES_PER_CYCLE, ElementType, Tile, WORKERS};
use crate::core::program::{Call, Phase, Routine, Slow, Step, VertexKind, VertexStats};
use crate::core::study::{GroupStudy, Selection, Study};
use crate::core::thresholds::Threshold;
use crate::core::words::{count, join, plural};
use crate::present::explain::{self, Jump, Text, text};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// A cause is worth a finding if it puts at least one in this many of the cycles at stake.
const WORTH_ONE_IN: u64 = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: String,
    pub text: Text,
    /// The estimated cycles at stake. What stops the plan or spoils its result has none.
    pub cycles: Option<Cycles>,
    pub culprit: Jump,
}

/// Worst first. Stakes overlap, so they do not add up.
pub fn findings(study: &Study) -> Vec<Finding> {
    let rules = [
        slow_vertices,
        imbalance,
        idle_tiles,
        crowded_exchange,
        super::workers::starved_group,
        super::crossing::traffic_between_ipus,
    ];
    let mut costly: Vec<_> = rules.into_iter().filter_map(|rule| rule(study)).collect();
    // These take a step's cycles to be one operation's, which in a `reduceMany` they are not.
    let least = Cycles(study.cost.cycles().0.div_ceil(WORTH_ONE_IN));
    let is_long_call =
        |call: &&Call| !call.plan.is_many() && study.cost.cycles_of(call.steps.clone()) >= least;
    for call in study.program.calls.iter().filter(is_long_call) {
        let part = &study.group(call.groups.start);
        let rules = [extra_stages, casts, stable_order, cliff, idle_rounds, top_one];
        for finding in rules.into_iter().filter_map(|rule| rule(part)) {
            let culprit = finding.culprit.choosing(part.routine.members[0].operation);
            costly.push(Finding {
                text: explain::about_part(part, finding.text),
                culprit,
                ..finding
            });
        }
    }
    costly.retain(|finding| finding.cycles.is_some_and(|cycles| cycles >= least));
    costly.sort_by_key(|finding| Reverse(finding.cycles));
    [memory(study), overflow(study)].into_iter().flatten().chain(costly).collect()
}

fn memory(study: &Study) -> Option<Finding> {
    let footprint = &study.footprint;
    if footprint.verdict() == Verdict::Fits {
        return None;
    }
    let (short, long) = explain::memory_verdict(study);
    let culprit = at(footprint.worst.step, footprint.worst.tile);
    Some(Finding { kind: "memory".into(), text: text![short, ". ", long], cycles: None, culprit })
}

fn overflow(study: &Study) -> Option<Finding> {
    let link = explain::overflow(study)?;
    Some(Finding {
        kind: "overflow".into(),
        text: link.label.into(),
        cycles: None,
        culprit: link.jump,
    })
}

fn at(step: StepNumber, tile: Tile) -> Jump {
    Jump::to(step, Selection::Tile(tile))
}

/// The step in which one cause costs most.
struct Worst<'a> {
    number: StepNumber,
    cost: &'a StepCost,
    /// What the cause costs in this step.
    here: u64,
    /// What it costs in all of them.
    in_all: u64,
}

impl<'a> Worst<'a> {
    /// Nothing if no step has anything at stake.
    fn by(costs: &'a Cost, stake: impl Fn(&StepCost) -> u64) -> Option<Self> {
        let mut worst: Option<Self> = None;
        let mut in_all = 0;
        for (number, cost) in costs.numbered_steps() {
            let here = stake(cost);
            in_all += here;
            if here > worst.as_ref().map_or(0, |worst| worst.here) {
                worst = Some(Self { number, cost, here, in_all });
            }
        }
        Some(Self { in_all, ..worst? })
    }

    /// Words that lead to the step and to its slowest tile: "step 2, tile 5".
    fn step_and_tile(&self) -> Text {
        text![self.number, ", ", Text::tile_at(self.cost.slowest, self.number)]
    }

    fn finding(&self, kind: &str, mut text: Text) -> Finding {
        if self.in_all > self.here {
            text += " The same costs cycles elsewhere in the plan too.";
        }
        let culprit = at(self.number, self.cost.slowest);
        Finding { kind: kind.into(), text, cycles: Some(Cycles(self.in_all)), culprit }
    }
}

fn longest(cost: &StepCost) -> u64 {
    cost.busy(cost.slowest).0
}

/// Over the tiles that have work.
fn mean(cost: &StepCost) -> u64 {
    cost.all_tiles_cycles().0 / cost.tiles_busy().max(1) as u64
}

fn slow_vertices(study: &Study) -> Option<Finding> {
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

/// Nothing if no setting avoids the slow vertex.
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

fn imbalance(study: &Study) -> Option<Finding> {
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

fn idle_tiles(study: &Study) -> Option<Finding> {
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

fn crowded_exchange(study: &Study) -> Option<Finding> {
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
    let crowding = format!(
        " {load} at {EXCHANGE_BYTES_PER_CYCLE} bytes per cycle{copying}. \
         All wait for it, so with the sync the exchange takes ≈{}.",
        cost.cycles()
    );
    Some(worst.finding("crowded exchange", text!["In ", worst.step_and_tile(), crowding]))
}

fn extra_stages(study: &GroupStudy) -> Option<Finding> {
    let routine = &study.routine;
    let is_middle =
        |stage: &StageIndex| matches!(routine.stage(*stage).phase, Phase::Intermediate { .. });
    let middles: Vec<_> = StageIndex::each(routine.all_stages()).filter(is_middle).collect();
    let phases: Vec<_> = routine.stages.iter().map(|stage| stage.phase).collect();
    let (stages, consequence) = match middles[..] {
        [] if phases.ends_with(&[Phase::Local, Phase::Output]) => (
            StageIndex(phases.len() - 1).alone(),
            "forces a second stage. Keeping each output's values on one tile avoids it".to_owned(),
        ),
        [] => return None,
        [first, ..] => (
            first..first + middles.len(),
            format!(
                "adds {}. With at most {} tiles per output, one exchange would do",
                plural(middles.len(), "middle stage"),
                routine.planner.get(Threshold::MaxPartialsPerColumn)
            ),
        ),
    };
    let tiles = plural(routine.stage(stages.start).depths?.before.most, "tile");
    let steps = routine.steps_of(stages);
    Some(Finding {
        kind: "avoidable stage".into(),
        text: format!("An output's values lie on up to {tiles}, which {consequence}.").into(),
        cycles: Some(study.cost.cycles_of(steps.clone())),
        culprit: at(steps.start, study.cost.step(steps.start)?.slowest),
    })
}

fn casts(study: &GroupStudy) -> Option<Finding> {
    let changes_type = |stats: &VertexStats| {
        stats.kind == VertexKind::Cast && stats.kernel.input != stats.kernel.output
    };
    let worst = Worst::by(&study.cost, |cost| {
        if cost.slowest_vertices.first().is_some_and(changes_type) { cost.cycles().0 } else { 0 }
    })?;
    let text = text![
        "All that ",
        worst.number,
        " does is cast, ",
        why_cast(&study.routine, study.routine.step(worst.number)?)
    ];
    Some(worst.finding("cast", text))
}

/// Why a step casts, and what would spare it.
fn why_cast(routine: &Routine, step: &Step) -> String {
    let stage = routine.stage(step.stage);
    match stage.phase {
        Phase::ConvSum { .. } => format!(
            "because a depth of 1 leaves nothing to add, and the partials are {} while the output \
             is {}.",
            stage.input, stage.output
        ),
        Phase::Widen | Phase::Narrow => {
            let vars = routine.inputs.iter().map(|port| port.var);
            let halves = vars.filter(|&var| routine.variable(var).element == ElementType::Half);
            let halves = join(halves.map(|var| explain::variable_name(routine, var)), " and ");
            format!(
                "because compare-and-swap takes only 4-byte values. Float {halves} would need no \
                 cast."
            )
        }
        _ => {
            let earlier = &routine.stages[..step.stage.0];
            let remedy = match earlier.last().map(|stage| stage.phase) {
                None | Some(Phase::Relocate) => "Float input",
                Some(Phase::Local) => "A float in_vertex_type",
                Some(_) => "A float inter_tile_type",
            };
            format!("because a half partial cannot travel alone. {remedy} would avoid this cast.")
        }
    }
}

fn stable_order(study: &GroupStudy) -> Option<Finding> {
    if !study.operation().top_k()?.stable {
        return None;
    }
    let mut relaxed = study.workload.alone(study.first_operation());
    relaxed.top_k_mut(OperationIndex(0))?.stable = false;
    let plain = Study::plan(relaxed).ok()?;
    let plain = plain.only_group()?;
    let price = study.cost.cycles().beyond(plain.cost.cycles());

    let rounds: Vec<_> = study.routine.swaps().map(|(step, _)| step).collect();
    let plain_rounds = plain.routine.swaps().count();
    let first_round = *rounds.first()?;
    let mut causes = Vec::new();
    if study.cost.step(first_round)?.cycles() > plain.cost.step(first_round)?.cycles() {
        causes.push("breaking ties takes a slower vertex".to_owned());
    }
    if rounds.len() > plain_rounds {
        causes.push(format!("a second pass adds {}", plural(rounds.len() - plain_rounds, "round")));
    }
    let second_pass = rounds.get(plain_rounds).copied();
    let step = second_pass.unwrap_or(first_round);
    Some(Finding {
        kind: "stable order".into(),
        text: format!("A stable order costs ≈{price}: {}.", causes.join(", and ")).into(),
        cycles: Some(price),
        culprit: at(step, study.cost.step(step)?.slowest),
    })
}
