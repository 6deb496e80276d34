//! Findings about a top-k: what its `k` costs, and the rounds in which the chip has little to do.

use super::finding::{Finding, at};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::ipu::{Cycles, Op, WORKERS};
use crate::core::program::{Goal, NetworkJob, Phase, Ranking, Step, Swap};
use crate::core::scenario::{Call, Carry, Dim, Reduce, ReduceOp, Workload};
use crate::core::study::{GroupStudy, Study};
use crate::core::words::{count, plural};
use crate::present::advise::search::judge;
use crate::present::explain::{Jump, text};
use itertools::Itertools;

/// A round is nearly idle if fewer than one in this many workers have a pair to compare.
const IDLE_ONE_IN: usize = 10;

/// Nothing unless it is a network that discards keys.
fn selection(study: &GroupStudy) -> Option<Ranking> {
    match study.routine.goal {
        Goal::Ranking(ranking) if ranking.k < ranking.n && ranking.k > 0 => Some(ranking),
        _ => None,
    }
}

fn net_cycles(workload: Workload) -> Option<Cycles> {
    Some(judge(workload)?.net())
}

/// A network keeps runs as long as the power of two that covers `k`, so one key more can double them.
pub fn cliff(study: &GroupStudy) -> Option<Finding> {
    let Ranking { k, .. } = selection(study).filter(|ranking| !ranking.k.is_power_of_two())?;
    let run = k.next_power_of_two();
    let below = run / 2;
    // Only the first exchange depends on the keys' layout, and the network's own is quick to plan.
    let with_k = |k| {
        let mut scenario = study.workload.alone(study.first_operation());
        let tensor = &mut scenario.tensors[0];
        *tensor = tensor.laid_out_as(Default::default());
        scenario.top_k_mut(OperationIndex(0))?.k = Some(k);
        net_cycles(scenario)
    };
    let price = with_k(k)?.beyond(with_k(below)?);
    let builds_longest = |(_, step): &(_, &Step)| {
        let phase = study.routine.stage(step.stage).phase;
        matches!(phase, Phase::Network(phase) if matches!(phase.job, NetworkJob::Build { run } if run > below))
    };
    let (step, _) = study.routine.numbered_steps().find(builds_longest)?;
    let text = text![
        format!("A k of {} is past {}, so from ", count(k), count(below)),
        step,
        format!(
            " the network keeps runs of {}, as it would for any k from {} to {0}. The top {} would \
             take ≈{price} fewer.",
            count(run),
            count(below + 1),
            count(below)
        )
    ];
    Some(Finding {
        kind: "k past a power of two".into(),
        text,
        cycles: Some(price),
        culprit: Jump::step(step),
    })
}

/// Each discard halves the work, but a round costs an exchange and a launch however little it has.
pub fn idle_rounds(study: &GroupStudy) -> Option<Finding> {
    selection(study)?;
    let routine = &study.routine;
    let workers = routine.target.tiles * WORKERS;
    let pairs = |swap: &Swap| swap.round.arrangement.comparisons();
    let rounds = routine.swaps().collect_vec();
    let last_busy = rounds.iter().rposition(|(_, swap)| pairs(swap) * IDLE_ONE_IN >= workers)?;
    let idle = &rounds[last_busy + 1..];
    let most_pairs = idle.iter().map(|(_, swap)| pairs(swap)).max()?;
    // Each round's exchange is the step before it.
    let steps = idle[0].0.previous()..idle[idle.len() - 1].0 + 1;
    let cycles = study.cost.cycles_of(steps.clone());
    let text = text![
        "From ",
        steps.start,
        format!(
            " the chip is nearly idle: {} of {} compare at most {} each on {}, yet take ≈{cycles}. \
             More rows in one call would share that cost.",
            count(idle.len()),
            plural(rounds.len(), "round"),
            plural(most_pairs, "pair"),
            plural(workers, "worker")
        )
    ];
    Some(Finding {
        kind: "idle rounds".into(),
        text,
        cycles: Some(cycles),
        culprit: Jump::step(steps.start),
    })
}

/// A reduction finds the one best key with far fewer exchanges than a network.
pub fn top_one(study: &GroupStudy) -> Option<Finding> {
    let Ranking { largest, dim, .. } = selection(study).filter(|ranking| ranking.k == 1)?;
    let mut scenario = study.workload.alone(study.first_operation());
    let top_k = study.operation().top_k()?;
    let op = if largest { Op::Max } else { Op::Min };
    let sum = Reduce::sum(TensorIndex(0), vec![Dim::from_start(dim)]);
    scenario.calls = vec![Call::reduce(Reduce { op: ReduceOp::Plain(op), ..sum })];
    let reducing = net_cycles(scenario)?;
    let rounds = study.routine.swaps().collect_vec();
    let ranking = study.cost.cycles_of(study.routine.all_steps());
    let lacks = match top_k.carry {
        Carry::Nothing => "",
        Carry::Values => ", though not what it carries",
        Carry::Indices => ", though not its index",
    };
    let text = format!(
        "The top 1 takes {} and ≈{ranking}. A reduce with {op} finds the same key in ≈{}{lacks}.",
        plural(rounds.len(), "round"),
        count(reducing.0)
    );
    Some(Finding {
        kind: "k of 1".into(),
        text: text.into(),
        cycles: Some(ranking.beyond(reducing)),
        culprit: Jump::step(rounds.first()?.0),
    })
}

pub fn stable_order(study: &GroupStudy) -> Option<Finding> {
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
    let (plain_first_round, _) = plain.routine.swaps().next()?;
    if study.cost.step(first_round)?.cycles() > plain.cost.step(plain_first_round)?.cycles() {
        causes.push("breaking ties takes a slower vertex".to_owned());
    }
    if rounds.len() > plain_rounds {
        causes.push(format!("a second pass adds {}", plural(rounds.len() - plain_rounds, "round")));
    }
    let because =
        if causes.is_empty() { String::new() } else { format!(": {}", causes.join(", and ")) };
    let second_pass = rounds.get(plain_rounds).copied();
    let step = second_pass.unwrap_or(first_round);
    Some(Finding {
        kind: "stable order".into(),
        text: format!("A stable order costs ≈{price}{because}.").into(),
        cycles: Some(price),
        culprit: at(step, study.cost.step(step)?.slowest),
    })
}
