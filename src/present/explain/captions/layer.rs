//! The words of the Layer view.

use super::Caption;
use super::network::labels::in_quotes;
use crate::core::index::{CallIndex, GroupIndex, OperationIndex, StepNumber};
use crate::core::program::{Goal, Phase, StepReason};
use crate::core::scenario::Operation;
use crate::core::study::{Site, Study};
use crate::core::words::{capitalised, count, percent, plural};
use crate::present::explain::{BriefNumber, recipes, site_name};
use itertools::Itertools;
use std::ops::Range;

/// The layer that is all of a workload, if one is.
fn only_layer(study: &Study) -> Option<&'static str> {
    match study.workload.operation(OperationIndex(0)) {
        Operation::Layer(layer) if study.workload.operation_count() == 1 => {
            Some(layer.kind.title())
        }
        _ => None,
    }
}

/// `of_call` is what the running call's own view says.
pub fn caption(study: &Study, group: GroupIndex, step: StepNumber, of_call: Caption) -> Caption {
    let results = study.results_of(group).collect_vec();
    if study.program.calls.len() == 1 {
        return of_call;
    }
    if step == StepNumber::START {
        return start(study);
    }
    if matches!(results[0].goal(), Goal::Map(_)) {
        return of_call;
    }
    let task = results.into_iter().map(|result| recipes(result).remove(0)).take(2).join(" and ");
    let mut rest = of_call.headline.chars();
    let first = rest.next().into_iter().flat_map(char::to_lowercase);
    let headline = format!("{}: {}", capitalised(&task), first.chain(rest).collect::<String>());
    let mut why = of_call.why;
    if sends_partials(study, group, step) {
        why += " Each tile has already combined its own values into one.";
    }
    Caption { headline, why }
}

/// Whether a step is the exchange that follows a reduction's stage on each tile.
fn sends_partials(study: &Study, group: GroupIndex, step: StepNumber) -> bool {
    let routine = &study.kept_group(group).routine;
    let Some(own) = routine.step(step) else { return false };
    let follows_local = own.stage.0 > 0 && routine.stage(own.stage - 1).phase == Phase::Local;
    follows_local && matches!(own.reason, StepReason::Fetch(_))
}

fn start(study: &Study) -> Caption {
    let calls = plural(study.program.calls.len(), "call");
    let headline = match only_layer(study) {
        Some(layer) => format!("{} runs as {calls}, one after another", capitalised(layer)),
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

pub fn name(study: &Study) -> &'static str {
    if only_layer(study).is_some() { "The layer" } else { "The calls" }
}

/// What follows that name, from the fullest form to the shortest. `shown` are the calls in view.
pub fn remarks(study: &Study, shown: Range<usize>, has_rounded: bool) -> Vec<String> {
    let all = study.program.calls.len();
    let part = match shown.len() {
        len if len == all => String::new(),
        1 => format!("call {} of {}; ", count(shown.end), count(all)),
        _ => format!("calls {}–{} of {}; ", count(shown.start + 1), count(shown.end), count(all)),
    };
    let rounded = if has_rounded { ", rounded" } else { "" };
    let sampling = prompt(study).map(|ending| {
        format!(
            "{part}GPT-2 scores each word that could follow “… {ending}”; blue follows one word"
        )
    });
    let plain = [
        format!(
            "{part}left to right; a column shows one row of a tensor{rounded}; blue values lead to one result"
        ),
        format!("{part}one row of each tensor{rounded}"),
        format!("{part}one row{rounded}"),
    ];
    let sampling =
        sampling.map(|words| if has_rounded { words + "; values are rounded" } else { words });
    sampling.into_iter().chain(plain).collect()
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

/// The values of a row that are not drawn.
pub fn more(values: usize) -> [String; 3] {
    [format!("+{} more", count(values)), format!("+{}", count(values)), "…".into()]
}

/// What a call does, from the fullest form to the shortest.
pub fn call(results: &[Site]) -> Vec<String> {
    if let [only] = results {
        return recipes(*only);
    }
    let mut verbs = results.iter().filter_map(|&result| recipes(result).pop()).unique();
    vec![verbs.join(", "), plural(results.len(), "reduction")]
}

/// The calls are drawn equally wide, so one that takes most of the time says so.
pub fn cycles(study: &Study, call: CallIndex) -> Vec<String> {
    let cycles = study.cost.cycles_of(study.program.call(call).steps.clone());
    let all = study.cost.cycles();
    let is_most = 2 * cycles.0 > all.0 && study.program.calls.len() > 1;
    let share = is_most.then(|| format!("≈{cycles}: {}", percent(cycles.0, all.0)));
    share.into_iter().chain([format!("≈{cycles}"), format!("≈{}", count(cycles.0))]).collect()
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
