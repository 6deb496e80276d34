//! The words of the Layer view.

use super::network::labels::in_quotes;
use super::{Caption, ROUNDED, fold};
use crate::core::index::{BatchRow, CallIndex, GroupIndex, StepNumber};
use crate::core::ipu::Function;
use crate::core::program::{Formula, Goal};
use crate::core::scenario::LayerKind;
use crate::core::study::{GroupStudy, Site, Study};
use crate::core::wires::RowNetwork;
use crate::core::words::{capitalised, count, percent, plural};
use crate::present::explain::phrases::finding;
use crate::present::explain::{BriefNumber, outcome_noun, recipes, site_name};
use itertools::Itertools;
use std::ops::Range;

/// The layer that is all of some calls, if one is.
fn only_layer(study: &Study, calls: &Range<CallIndex>) -> Option<LayerKind> {
    let program = &study.program;
    let operation = |call| program.group(program.call(call).groups.start).members[0].operation;
    let only = [calls.start, calls.end - 1].map(operation).into_iter().all_equal_value().ok()?;
    study.workload.operation(only).layer().map(|layer| layer.kind)
}

/// `of_call` is what the running call's own view says.
pub fn caption(study: &Study, group: GroupIndex, step: StepNumber, of_call: Caption) -> Caption {
    if study.program.calls.len() == 1 {
        return of_call;
    }
    if step == StepNumber::START {
        return start(study, &study.calls_around(group));
    }
    in_chain(study, group, of_call)
}

/// Begins the headline of a reduction with what it is for. A top-k says that itself.
pub fn in_chain(study: &Study, group: GroupIndex, of_call: Caption) -> Caption {
    let result = study.results_of(group).find(|result| matches!(result.goal(), Goal::Fold(_)));
    match result.and_then(outcome_noun) {
        Some(noun) => Caption { headline: finding(&noun, &of_call.headline), ..of_call },
        None => of_call,
    }
}

fn start(study: &Study, calls: &Range<CallIndex>) -> Caption {
    let layer = only_layer(study, calls);
    let calls = plural(calls.end.0 - calls.start.0, "call");
    let headline = match layer {
        Some(layer) => format!("{} runs as {calls}, one after another", capitalised(layer.title())),
        None => format!("{calls} run one after another"),
    };
    let is_sent_back = |result: Site| {
        let is_repeated = |input: Site| !input.is_given() && input.elements() < result.elements();
        result.inputs().any(is_repeated)
    };
    let why = if study.results().any(is_sent_back) {
        "A reduction narrows many values to one, which must then go back out to the tiles that hold them."
    } else {
        "Each result stays on the tiles where it is made, until a later call needs it."
    };
    Caption { headline, why: why.into() }
}

pub fn name(study: &Study, calls: &Range<CallIndex>) -> String {
    only_layer(study, calls).map_or("The calls".into(), |layer| capitalised(layer.title()))
}

/// What follows that name, from the fullest form to the shortest. `shown` are the places, among
/// `calls`, of those in view.
pub fn remarks(
    study: &Study,
    calls: &Range<CallIndex>,
    shown: Range<usize>,
    has_rounded: bool,
) -> Vec<String> {
    let all = calls.end.0 - calls.start.0;
    let part = match shown.len() {
        len if len == all => None,
        1 => Some(format!("call {} of {}", count(shown.end), count(all))),
        _ => {
            Some(format!("calls {}–{} of {}", count(shown.start + 1), count(shown.end), count(all)))
        }
    };
    let rounded = has_rounded.then(|| ROUNDED.to_owned());
    let layer = only_layer(study, calls);
    let sampling = prompt(study).map(|ending| match layer {
        Some(LayerKind::Softmax) => {
            format!("turns GPT-2's scores for the word after “… {ending}” into probabilities")
        }
        _ => format!("start from GPT-2's scores for the word after “… {ending}”"),
    });
    let purposes = [sampling, layer.map(|layer| purpose(layer).into())].into_iter().flatten();
    let remark =
        |purpose| [purpose, part.clone(), rounded.clone()].into_iter().flatten().join("; ");
    purposes.map(Some).chain([None]).map(remark).collect()
}

fn purpose(layer: LayerKind) -> &'static str {
    match layer {
        LayerKind::Softmax => "turns each row of scores into probabilities that add up to 1",
        LayerKind::LogSoftmax => "turns each row of scores into the logarithms of probabilities",
        LayerKind::LayerNorm => "shifts and scales each row to a mean of 0 and a variance of 1",
        LayerKind::BatchNorm => "shifts and scales each channel to a mean of 0 and a variance of 1",
    }
}

/// The end of the text that GPT-2 was given, if the workload's one tensor is its logits.
fn prompt(study: &Study) -> Option<&'static str> {
    let (_, given) = study.workload.given_tensors().exactly_one().ok()?;
    given.sample?.prompt_ending()
}

/// The label beside a value.
pub fn word(label: &str) -> String {
    in_quotes(label)
}

/// What stands under a tensor that is drawn for a second time.
pub const AGAIN: &str = "from earlier";

/// How many values a tensor has, as two lines of which the second may be left out.
pub fn size(site: Site) -> [String; 2] {
    let rows = site.rows();
    let unit = if rows.count() == 1 { "values" } else { "per row" };
    [count(rows.row_len()), unit.into()]
}

/// What a call does, from the fullest form to the shortest.
pub fn call(results: &[Site]) -> Vec<String> {
    let result = results[0];
    if let Goal::Map(goal) = result.goal() {
        return if result.is_copy() { vec!["copy".into()] } else { map_verb(result, goal.formula) };
    }
    let nouns = results.iter().filter_map(|&result| outcome_noun(result)).unique().collect_vec();
    let all = nouns.join(" and ");
    let shortest = match results.len() {
        1 => recipes(result).pop(),
        several => Some(plural(several, "reduction")),
    };
    [format!("find the {all}"), all].into_iter().chain(shortest).collect()
}

fn map_verb(result: Site, formula: Formula) -> Vec<String> {
    let (verb, joining) = match formula.function {
        Function::Add => ("add", " "),
        Function::Sub => ("subtract", " "),
        Function::Mul => ("multiply", " by "),
        Function::Div => ("divide", " by "),
        Function::Inv => return vec!["invert".into()],
        Function::Cast => return vec!["convert".into(), "cast".into()],
        Function::InvStdDev => return vec!["1 ÷ standard deviation".into(), "1 ÷ std dev".into()],
        other => return vec![other.name().replace('_', " ")],
    };
    let constant = formula.number.map(|constant| BriefNumber::new(constant).digits().to_owned());
    let operand = constant.or_else(|| result.inputs().nth(1).map(site_name));
    let in_full = operand.map(|operand| format!("{verb}{joining}{operand}"));
    in_full.into_iter().chain([verb.into()]).collect()
}

/// The name of one step of the call that makes `result`, from the fullest form to the shortest.
pub fn step(result: Site, number: StepNumber) -> Vec<String> {
    match result.goal() {
        _ if result.study.program.is_exchange(number) => vec!["send".into()],
        Goal::Map(_) => call(&[result]),
        Goal::Fold(goal) => vec![fold::OpWords::of(goal.op).step.into()],
        Goal::Ranking(_) => vec!["compare".into()],
    }
}

/// The lengths that a reduction's rows pass through, from the fullest form to the shortest. A top-k
/// has too many, so it gives only its ends and its length at step `now`.
pub fn narrowing(study: &GroupStudy, now: StepNumber) -> Vec<String> {
    let lengths: Vec<String> = match &study.routine.goal {
        Goal::Fold(fold) => {
            let levels = study.funnel(fold).levels.iter();
            levels.map(|level| level.depth.to_string()).dedup().collect()
        }
        Goal::Ranking(ranking) => {
            let network = RowNetwork::new(study, BatchRow(0), now);
            let left = network.map(|network| network.keys_left());
            [ranking.n].into_iter().chain(left).chain([ranking.k]).dedup().map(count).collect()
        }
        Goal::Map(_) => Vec::new(),
    };
    match &lengths[..] {
        [first, .., last] => vec![lengths.join(" → "), format!("{first} → {last}")],
        _ => Vec::new(),
    }
}

/// A call that takes most of the time says so.
pub fn cycles(study: &Study, calls: &Range<CallIndex>, call: CallIndex) -> Vec<String> {
    let cycles = study.cost.cycles_of(study.program.call(call).steps.clone());
    let all = study.cost.cycles();
    let is_most = 2 * cycles.0 > all.0 && study.program.calls.len() > 1;
    let share = is_most.then(|| format!("≈{cycles}, {} of all", percent(cycles.0, all.0)));
    // The first call gives the unit for them all.
    let with_unit = (call == calls.start).then(|| format!("≈{cycles}"));
    share.into_iter().chain(with_unit).chain([format!("≈{}", count(cycles.0))]).collect()
}

/// The head of a call's line in a plan diagram.
pub fn numbered(call: CallIndex, results: &[Site]) -> String {
    format!("{}. {}: ", call + 1, capitalised(&self::call(results)[0]))
}

/// The bytes and the cycles that follow that head.
pub fn figures(study: &Study, call: CallIndex) -> String {
    let steps = &study.program.call(call).steps;
    let bytes = study.cost.exchanged_in(steps.clone());
    let sent = if bytes.0 > 0 { format!("{} sent, ", bytes.short()) } else { String::new() };
    format!("{sent}≈{}. ", study.cost.cycles_of(steps.clone()))
}

pub fn tip(results: &[Site]) -> String {
    const MOST_LISTED: usize = 3;
    let made = |&result: &Site| format!("{} = {}", site_name(result), recipes(result)[0]);
    let click = match results[0].goal() {
        Goal::Fold(_) => "open its funnel",
        Goal::Ranking(_) => "open its network",
        Goal::Map(_) => "go to it",
    };
    format!("{}. Click to {click}.", results.iter().take(MOST_LISTED).map(made).join("; "))
}

pub const LIKELIEST: &str = "The likeliest words";

/// The caption of the step that finishes a softmax. `of_step` is what that step says of itself.
pub fn likeliest(study: &Study, word: &str, probability: f64, of_step: Caption) -> Caption {
    let probability = BriefNumber::new(probability);
    let headline =
        format!("The likeliest word is {}, with a probability of {probability}", in_quotes(word));
    let why = match prompt(study) {
        Some(ending) => format!("GPT-2 is choosing the word that follows “… {ending}”.").into(),
        None => of_step.why,
    };
    Caption { headline, why }
}

pub fn of_candidates(candidates: usize) -> String {
    format!("of {}, with their probabilities", count(candidates))
}
