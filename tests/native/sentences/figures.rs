//! The figures in every caption and reason, over the examples and seeded random scenarios.

use super::recount::{StepCount, depths};
use crate::generate::{any_scenario, for_all};
use crate::support::Lone;
use crate::support::{example, numbers, planned};
use itertools::Itertools;
use json::json;
use std::collections::BTreeSet;
use std::rc::Rc;
use tilescope::internals::advise::findings;
use tilescope::internals::explain::{self, narrate_group};
use tilescope::internals::index::{StageIndex, StepNumber};
use tilescope::internals::program::{
    Action, ComputeSet, Fetched, Goal, NetworkPhase, Phase, Routine, Step, StepReason, Swap,
    TileWork, VariableName, VertexKind,
};
use tilescope::internals::scenario::examples;
use tilescope::internals::study::{GroupStudy, Study};

/// Following every value of a larger tensor takes too long.
const MOST_ELEMENTS: usize = 1 << 21;

#[test]
fn the_examples_say_only_what_their_programs_do() {
    let studies = examples::ALL.iter().map(|each| planned(&example(each.name)));
    for study in studies {
        let parts = study.groups();
        parts
            .filter(|part| part.routine.inputs[0].elements() <= MOST_ELEMENTS)
            .for_each(|part| check_all(&study, &part));
    }
}

#[test]
fn plans_with_middle_stages_say_only_what_their_programs_do() {
    for (shape, grain) in [([4000, 3], 3), ([1500, 40], 64), ([700, 33], 50), ([1472, 1], 1)] {
        let input =
            json!({"shape": shape, "type": "half", "mapping": {"kind": "cyclic", "grain": grain}});
        let study = planned(&json!({"version": 1, "reduce": {"input": input, "dims": [0]}}));
        let is_middle = |phase| matches!(phase, Phase::Intermediate { .. });
        assert!(
            study.only().routine.stages.iter().any(|stage| is_middle(stage.phase)),
            "{shape:?}"
        );
        check_all(&study, study.only());
    }
}

#[test]
fn any_scenario_says_only_what_its_program_does() {
    for_all(600, any_scenario(), |scenario| {
        let study = planned(&scenario);
        check_all(&study, study.only())
    });
}

fn check_all(whole: &Study, study: &GroupStudy) {
    let routine = &study.routine;
    let depths = match &routine.goal {
        Goal::Fold(fold) => depths(routine, fold),
        Goal::Ranking(_) | Goal::Map(_) => Vec::new(),
    };
    for (number, step) in routine.numbered_steps() {
        let what = narrate_group(study, number).what;
        if let Goal::Map(_) = routine.goal {
            check_map_step(routine, step, &what);
            check_time(study, number);
            continue;
        }
        let mut expected = work_figures(routine, number, step);
        if tells_progress(routine, step) {
            expected.extend(least_and_most(&depths[step.stage.0]));
            expected.extend(least_and_most(&depths[step.stage.0 + 1]));
        }
        expected.extend(scale(step));
        assert_eq!(numbers(&what), expected, "{what}");
        check_time(study, number);
        check_worker_splits(routine, step);
    }
    check_stage_reasons(routine, &depths);
    check_phase_titles(routine);
    check_guessed_messages(routine);
    all_sentences(whole, study).iter().for_each(|sentence| check_plurals(sentence));
}

/// A map's formula may have numbers of its own, which come between the two figures.
fn check_map_step(routine: &Routine, step: &Step, what: &str) {
    let count = StepCount::of(routine, &step.action);
    // The number in a name such as mean_2 is no figure.
    let prose = what.split(' ').filter(|word| !word.contains('_')).join(" ");
    let stated = numbers(&prose).into_iter().map(|figure| figure as usize).collect_vec();
    if let Action::Compute(_) = step.action {
        let expected = [count.computing_tiles.len(), routine.outputs[0].elements()];
        assert_eq!([stated[0], stated[stated.len() - 1]], expected, "{what}");
    } else {
        let receivers = Some(count.senders_by_receiver.len()).filter(|&tiles| tiles > 1);
        let expected = [count.senders.len()].into_iter().chain(receivers).collect_vec();
        assert!(stated.starts_with(&expected), "{what}");
    }
}

/// The one count, or the two ends of a spread.
fn least_and_most(counts: &[usize]) -> Vec<f64> {
    let ends = [counts.iter().min().unwrap(), counts.iter().max().unwrap()];
    ends.into_iter().dedup().map(|&count| count as f64).collect()
}

/// The figures that a caption should open with, in order.
fn work_figures(routine: &Routine, number: StepNumber, step: &Step) -> Vec<f64> {
    let count = StepCount::of(routine, &step.action);
    let round = routine.swaps().filter(|&(step, _)| step < number).count() + 1;
    let receivers = &count.senders_by_receiver;
    let tiles = count.computing_tiles.len();
    let mut figures = match &step.action {
        Action::Swap(swap) => round_figures(routine, round, swap),
        Action::Exchange(_) if step.reason == StepReason::Rearrange => match count.bytes {
            0 => vec![round],
            bytes => vec![count.senders.len(), bytes, receivers.len(), round],
        },
        Action::Exchange(_) => {
            let mut figures = vec![count.senders.len(), count.bytes];
            if let Ok(only) = receivers.keys().exactly_one() {
                figures.push(only.index());
            } else {
                let heard: Vec<_> = receivers.values().map(|senders| senders.len()).collect();
                figures.push(receivers.len());
                figures.extend(least_and_most(&heard).into_iter().map(|count| count as usize));
            }
            figures
        }
        Action::Compute(_) => match step.action.vertex_stats().next().map(|stats| stats.kind) {
            None if step.reason == StepReason::CopyWithinTiles => placed_figures(routine, step),
            None => Vec::new(),
            Some(VertexKind::Cast | VertexKind::Map) => vec![tiles, count.values_read],
            Some(VertexKind::Fill) => vec![tiles, count.values_written],
            Some(_) => vec![tiles, count.values_read, count.values_written],
        },
    };
    if (1..count.bytes).contains(&count.bytes_between_ipus) {
        let percent = (100 * count.bytes_between_ipus + count.bytes / 2) / count.bytes;
        figures.extend([count.bytes_between_ipus, percent.clamp(1, 99)]);
    }
    figures.into_iter().map(|figure| figure as f64).collect()
}

/// The tiles that put part of a copy in place, and the bytes and pieces that they move.
fn placed_figures(routine: &Routine, step: &Step) -> Vec<usize> {
    let size = routine.variable(routine.operand().var).element.size();
    let mut tiles = BTreeSet::new();
    let mut bytes = 0;
    let mut pieces = 0;
    step.action.for_each_transfer(&|_| true, &mut |transfer| {
        transfer.moves.for_each(|moved| {
            tiles.insert(moved.to);
            bytes += size * moved.elements();
            pieces += moved.rows;
        });
    });
    vec![tiles.len(), bytes, pieces]
}

/// Pairs and survivors are counted key by key.
fn round_figures(routine: &Routine, round: usize, swap: &Swap) -> Vec<usize> {
    let arrangement = swap.round.arrangement;
    let batch = routine.batch();
    let positions = 0..arrangement.live;
    let compared: Vec<_> =
        positions.clone().filter(|&at| arrangement.comparison_of(at).is_some()).collect();
    let tiles = compared.iter().map(|&at| arrangement.tile_of(at)).unique().count();
    let rounds = routine.swaps().count();
    let mut figures = vec![round, rounds, tiles, compared.len() / 2, arrangement.distance / batch];
    let kept = positions.filter(|&at| swap.round.discard.survivor(at).is_some()).count();
    let dropped = arrangement.live - kept;
    if dropped > 0 {
        figures.push(dropped);
        if batch > 1 {
            figures.push(dropped / batch);
        }
        figures.push(kept / batch);
    }
    figures
}

fn tells_progress(routine: &Routine, step: &Step) -> bool {
    let is_elementwise = matches!(routine.stage(step.stage).phase, Phase::Map | Phase::Fill);
    match step.reason {
        StepReason::Fetch(Fetched::Operands | Fetched::Both) => !is_elementwise,
        StepReason::Run(_) => !is_elementwise && !step.action.is_cast(),
        _ => false,
    }
}

fn scale(step: &Step) -> Option<f64> {
    let scale_in = |work: Rc<TileWork>| work.vertices.iter().find_map(|vertex| vertex.kernel.scale);
    step.action.works().find_map(scale_in)?.to_string().parse().ok()
}

/// The parts add up to the step's cycles, and no tile is slower than the one that is named.
fn check_time(study: &GroupStudy, number: StepNumber) {
    let narration = narrate_group(study, number);
    let cost = study.cost.step(number).unwrap();
    let longest = study.routine.target.each_tile().map(|tile| cost.busy(tile)).max().unwrap();
    assert_eq!(narration.slowest.map(|tile| cost.busy(tile)), Some(longest));
    let figures = numbers(&narration.cost);
    assert_eq!(figures[0], cost.cycles().0 as f64, "{}", narration.cost);
    if cost.cycles() > longest {
        assert!(narration.cost.contains("sync"), "{}", narration.cost);
        assert_eq!(figures[1..3], [figures[0] - longest.0 as f64, longest.0 as f64]);
    }
}

/// The recorded splits cover each tile's outputs, and foretell whether it has a second compute set.
fn check_worker_splits(routine: &Routine, step: &Step) {
    use tilescope::internals::program::Scheme::*;
    let is_reduce = step.action.vertex_stats().any(|stats| stats.kind.takes_one_worker());
    if step.reason != StepReason::Run(ComputeSet::First) || !is_reduce {
        return;
    }
    let is_second = |other: &&Step| {
        other.stage == step.stage && other.reason == StepReason::Run(ComputeSet::Second)
    };
    let second = routine.steps.iter().find(is_second);
    for tile_step in step.action.tile_steps() {
        let mut in_one_set = 0;
        let mut in_two_sets = 0;
        for split in tile_step.worker_splits.iter() {
            match split.scheme {
                ByColumn | Dealt | NotWorthSplitting | LeftWhole => in_one_set += split.columns,
                RepeatedRuns | WidenedRows | ByRow | ByRowToFitList => in_two_sets += split.columns,
            }
        }
        let finished_by = |step: &Step| {
            let work = step.action.work_on(tile_step.tile).unwrap_or_default();
            let outputs = work.vertices.iter().flat_map(|it| &it.jobs).flat_map(|job| &job.outputs);
            let is_final = |var| routine.variable(var).name != VariableName::WorkerPartials;
            outputs.filter(|span| is_final(span.var)).map(|span| span.elements()).sum::<usize>()
        };
        assert_eq!(finished_by(step), in_one_set);
        assert_eq!(second.map_or(0, finished_by), in_two_sets);
    }
}

fn check_stage_reasons(routine: &Routine, depths: &[Vec<usize>]) {
    const LONGEST: usize = 90;
    for stage in StageIndex::each(routine.all_stages()) {
        let reason = explain::stage_reason(routine, stage);
        assert!(reason.chars().count() <= LONGEST && reason.ends_with('.'), "{reason}");
        if reason.contains("per output") {
            let before = &depths[stage.0];
            let mean = before.iter().sum::<usize>() as f64 / before.len() as f64;
            let [said, limit] = numbers(&reason)[..] else { panic!("{reason}") };
            assert!((said - mean).abs() <= 0.005 * mean, "{reason}: {mean}");
            assert_eq!(reason.contains("is over"), said > limit, "{reason}");
            assert_eq!(said > limit, mean > limit, "{reason}");
        }
    }
}

/// Titles shrink to a few characters, and a network's account for every key that is dropped.
fn check_phase_titles(routine: &Routine) {
    let mut keys = routine.inputs[0].elements() / routine.batch();
    for phase in routine.phases() {
        let titles = explain::stage_titles(routine, phase.start);
        let lengths: Vec<_> = titles.iter().map(|title| title.chars().count()).collect();
        assert!(
            lengths.is_sorted_by(|a, b| a > b) && lengths[lengths.len() - 1] <= 7,
            "{titles:?}"
        );
        let Phase::Network(NetworkPhase { is_second_pass: false, .. }) =
            routine.stage(phase.start).phase
        else {
            continue;
        };
        if titles[0].contains('→') {
            let [.., before, after] = numbers(&titles[0])[..] else { panic!("{titles:?}") };
            assert_eq!(before as usize, keys, "{titles:?}");
            keys = after as usize;
        }
    }
    if routine.swaps().next().is_some() {
        assert_eq!(keys, routine.outputs[0].elements() / routine.batch());
    }
}

fn check_guessed_messages(routine: &Routine) {
    let is_sum = |stage: &StageIndex| matches!(routine.stage(*stage).phase, Phase::ConvSum { .. });
    let Some(first) = StageIndex::each(routine.all_stages()).find(is_sum) else { return };
    let mut received = vec![0; routine.target.tiles];
    let mut senders = vec![BTreeSet::new(); routine.target.tiles];
    for step in routine.steps.iter().filter(|step| step.stage >= first) {
        let count = StepCount::of(routine, &step.action);
        for (tile, messages) in count.messages_by_receiver {
            received[tile.index()] += messages;
            senders[tile.index()].extend(count.senders_by_receiver[&tile].iter().copied());
        }
    }
    let outcome = &explain::choices(routine, first)[0].outcome;
    let Some(most @ 1..) = received.iter().copied().max() else {
        return assert!(outcome.ends_with("no tile receives any."), "{outcome}");
    };
    let said: Vec<_> = numbers(outcome).into_iter().map(|number| number as usize).collect();
    let [.., messages, tile, from] = said[..] else { panic!("{outcome}") };
    assert_eq!([messages, received[tile], from], [most, most, senders[tile].len()], "{outcome}");
}

fn all_sentences(whole: &Study, study: &GroupStudy) -> Vec<String> {
    let routine = &study.routine;
    let mut sentences = explain::caveats(&whole.program);
    sentences.extend(findings(whole).into_iter().map(|finding| finding.text));
    for stage in StageIndex::each(routine.all_stages()) {
        sentences.push(explain::stage_reason(routine, stage).into());
        sentences.extend(explain::choices(routine, stage).into_iter().map(|choice| choice.outcome));
    }
    for number in StepNumber::each(StepNumber::START..routine.all_steps().end) {
        let narration = narrate_group(study, number);
        sentences.extend([narration.what.into(), narration.cost]);
        sentences.extend(narration.why);
    }
    sentences.iter().map(ToString::to_string).collect()
}

fn check_plurals(sentence: &str) {
    const NOUNS: [&str; 12] = [
        "tile", "value", "partial", "output", "key", "pair", "row", "round", "message", "byte",
        "piece", "element",
    ];
    let words = sentence.split(' ').map(|word| word.trim_matches(['≈', '.', ',', ';', ':']));
    for (before, figure, noun) in words.tuple_windows() {
        let is_a_count = figure.parse::<f64>().is_ok() && !["tile", "step"].contains(&before);
        let wrong_noun = if figure == "1" { noun.strip_suffix('s') } else { Some(noun) };
        let is_wrong = is_a_count && wrong_noun.is_some_and(|noun| NOUNS.contains(&noun));
        assert!(!is_wrong && (before, figure) != ("last", "1"), "{sentence}");
    }
}
