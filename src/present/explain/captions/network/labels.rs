//! The labels of a whole network, as wires or as a funnel, and of its plan diagram.

use crate::core::index::{RoundIndex, StepNumber};
use crate::core::ipu::{Bytes, Cycles};
use crate::core::program::{Step, StepReason};
use crate::core::wires::{Key, NetworkSection, RowNetwork, SectionJob};
use crate::core::words::{capitalised, clipped, count, counted, plural};
use crate::present::explain::captions::ROUNDED;
use crate::present::explain::phrases::per_row;
use crate::present::explain::{BriefNumber, stage_reason};
use itertools::Itertools;
use std::ops::Range;

pub const INPUT: &str = "input";

/// What a sentence calls a key: its word, or else its value.
pub fn key_name(key: Key) -> String {
    match key.word {
        Some(word) => in_quotes(word),
        None => BriefNumber::new(key.value).to_string(),
    }
}

/// A label as the pictures write it in a sentence.
pub fn in_quotes(word: &str) -> String {
    format!("“{}”", visible(word))
}

/// What tells a key from its equals: its word, or else where it began.
pub fn key_tag(key: Key) -> String {
    key.word.map_or_else(|| format!("index {}", key.element), visible)
}

pub fn key_tip(key: Key) -> String {
    let word = key.word.map(|word| format!("“{}”, ", visible(word))).unwrap_or_default();
    format!("{word}{}, from index {}", BriefNumber::new(key.value), key.element)
}

/// A label without the spaces around it. One that is all white space is written with escapes.
fn visible(word: &str) -> String {
    const LONGEST: usize = 24;
    match word.trim() {
        "" => clipped(&word.escape_default().to_string(), LONGEST),
        trimmed => clipped(trimmed, LONGEST),
    }
}

/// The name of the picture of the whole network.
pub fn name(network: &RowNetwork) -> String {
    let rounds = plural(network.rounds.len(), "round");
    match network.ranking.batch {
        1 => format!("The network, in {rounds}"),
        rows => format!("Row {} of {}, in {rounds}", count(network.row), count(rows)),
    }
}

pub fn how_to_read_wires(has_rounded: bool) -> String {
    let remark = "each arrow compares two keys, and leaves the larger at its head";
    if has_rounded { format!("{remark}; {ROUNDED}") } else { remark.into() }
}

/// How to read the funnel, and what its keys are if they are a sample that has a prompt.
pub fn how_to_read_funnel(network: &RowNetwork) -> String {
    const STRIPES: &str = "each stripe is a round";
    let scale = if network.discards() { "; heights are on a log scale" } else { "" };
    match network.study.input().sample.and_then(|sample| sample.prompt_ending()) {
        Some(ending) => {
            format!("ranks GPT-2's scores for the word after “… {ending}”; {STRIPES}{scale}")
        }
        None => format!("{STRIPES}{scale}"),
    }
}

pub fn all_keys(network: &RowNetwork) -> String {
    plural(network.ranking.n, "key")
}

pub fn result(network: &RowNetwork) -> String {
    match network.ranking.largest {
        _ if !network.discards() => "sorted".into(),
        true => format!("top {}", count(network.ranking.k)),
        false => format!("bottom {}", count(network.ranking.k)),
    }
}

pub fn changing_tile(keys: usize) -> String {
    format!("{} tile", counted(keys, "key changes", "keys change"))
}

pub fn dropped(keys: usize) -> String {
    format!("{} dropped", count(keys))
}

/// The steps of each section, with its names on the clock.
pub fn sections(network: &RowNetwork) -> Vec<(Range<StepNumber>, Vec<String>)> {
    NetworkSection::all(network).into_iter().map(|it| (it.steps, section(it.job))).collect()
}

/// A section's name, from the fullest form to the shortest.
fn section(job: SectionJob) -> Vec<String> {
    match job {
        SectionJob::Copy => vec!["copy".into()],
        SectionJob::Cast => vec!["cast".into()],
        SectionJob::Sort { run } => {
            let runs = format!("runs of {}", count(run));
            vec![format!("sort into {runs}"), runs, "sort".into()]
        }
        SectionJob::Halve => vec!["drop half, sort the rest".into(), "halve".into(), "÷2".into()],
        SectionJob::SortAgain => vec!["sort again".into(), "sort".into()],
    }
}

/// The present step's name on the clock.
pub fn step(step: &Step) -> &'static str {
    match step.reason {
        StepReason::Compare => "compare",
        _ if step.action.is_exchange() => "send",
        StepReason::Cast => "cast",
        _ => "arrange",
    }
}

pub fn round_tip(network: &RowNetwork, round: RoundIndex) -> String {
    let pairing = network.rounds[round.0].pairing;
    let keys = plural(pairing.live, "key");
    format!("Round {}: {keys}, compared {} apart", round + 1, count(pairing.distance))
}

/// One line of a plan diagram.
pub struct DiagramLine {
    pub title: String,
    pub figures: String,
    /// The reasons for its phases, each given once.
    pub reasons: Vec<String>,
}

/// Sums up the sections that do each kind of job, in the order in which the kinds first appear.
pub fn diagram_lines(network: &RowNetwork, sections: &[NetworkSection]) -> Vec<DiagramLine> {
    let kind = |section: &NetworkSection| std::mem::discriminant(&section.job);
    let line = |first: &NetworkSection| {
        let alike: Vec<_> = sections.iter().filter(|it| kind(it) == kind(first)).collect();
        diagram_line(network, first, &alike)
    };
    sections.iter().unique_by(|section| kind(section)).map(line).collect()
}

fn diagram_line(
    network: &RowNetwork,
    first: &NetworkSection,
    alike: &[&NetworkSection],
) -> DiagramLine {
    let cost = &network.study.cost;
    let last = alike.last().unwrap_or(&first);
    let routine = &network.study.routine;
    let steps = alike.iter().flat_map(|section| StepNumber::each(section.steps.clone()));
    let stages = steps.filter_map(|number| Some(routine.step(number)?.stage));
    let reasons = stages.map(|stage| stage_reason(routine, stage)).unique().collect();
    let title = match last.job {
        SectionJob::Sort { run } if run == network.ranking.n => "Sort".into(),
        SectionJob::Halve => {
            let [before, after] = [first.keys_before, last.keys_after].map(count);
            format!("Halve {before} to {after}{}", per_row(network.ranking.batch))
        }
        job => capitalised(&section(job)[0]),
    };
    let rounds: usize = alike.iter().map(|section| section.rounds).sum();
    let bytes: Bytes = alike.iter().map(|section| cost.exchanged_in(section.steps.clone())).sum();
    let cycles: Cycles = alike.iter().map(|section| cost.cycles_of(section.steps.clone())).sum();
    let figures = [
        (rounds > 0).then(|| plural(rounds, "round")),
        (bytes.0 > 0).then(|| format!("{} sent", bytes.short())),
        Some(format!("≈{cycles}")),
    ];
    DiagramLine { title, figures: figures.into_iter().flatten().join(", "), reasons }
}

pub const LOG_SCALE: &str = "Heights are on a log scale.";
