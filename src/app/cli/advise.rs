//! The `advise` command: findings, and then suggestions.

use super::failure::CommandResult;
use super::files::{print, print_prose};
use super::input::InputArgs;
use super::progress;
use super::session::Loaded;
use crate::core::program::{Goal, Group};
use crate::core::scenario::limits;
use crate::core::scenario::{Files, Workload};
use crate::core::study::Study;
use crate::present::advise::{Advice, Finding, Freedom, News, Suggestion, findings, search};
use crate::present::export::{self, ChangedLine};
use itertools::Itertools;
use json::{Value, json};

pub fn advise(input: &InputArgs, freedom: Freedom, json: bool) -> CommandResult {
    let mut loaded = input.load()?;
    let heading = loaded.heading();
    let can_simulate = loaded.has_its_files() && loaded.study.too_large().is_none();
    if can_simulate && loaded.study.program.groups.iter().any(may_overflow) {
        loaded.simulate_quietly()?;
    }
    let caveat = overflow_caveat(&loaded.study);
    let data = if json { loaded.data_to_save()? } else { Files::new() };
    let Loaded { study, .. } = loaded;
    let found = findings(&study);
    let advised = || {
        let mut advice = search_aloud(&study, freedom);
        advice.notes.extend(caveat.map(str::to_owned));
        advice
    };
    if json {
        let advice = advised();
        return print(format!(
            "{}\n",
            as_json(&export::with_data(&study.workload, &data), &found, &advice)
        ));
    }
    let found = list(found.iter().map(finding_line), "Nothing stands out.");
    print_prose(&format!("{heading}Findings\n{found}\n"))?;
    let advice = advised();
    let lines = |suggestions: &[Suggestion]| {
        let texts = suggestions.iter().map(|suggestion| suggestion_text(&advice, suggestion));
        let cpp = suggestions.first().map(|best| cpp_text(&study.workload, best));
        list(texts, "No change was found that fits in memory and is clearly faster.")
            + &cpp.unwrap_or_default()
    };
    print_prose(&format!(
        "Drop-in changes, which leave the input where it is\n{}\nLayouts to create the input in\n{}\n{}\n",
        lines(&advice.drop_in),
        lines(&advice.created),
        advice.notes.join("\n")
    ))
}

fn suggestion_text(advice: &Advice, suggestion: &Suggestion) -> String {
    let mut lines = vec![suggestion.title.clone(), advice.gain_in_words(suggestion)];
    lines.extend(suggestion.shares.iter().map(|share| format!("* {share}")));
    lines.join("\n    ")
}

/// The lines of C++ that a suggestion changes.
fn cpp_text(workload: &Workload, suggestion: &Suggestion) -> String {
    /// A longer difference would bury the rest of the advice.
    const MOST_LINES: usize = 30;
    let lines = export::changed_lines(workload, &suggestion.changes.applied_to(workload));
    if lines.len() > MOST_LINES {
        return format!("  The first changes {} lines of C++; --json gives them.\n", lines.len());
    }
    let line = |line: &ChangedLine| {
        format!("    {}  {}\n", if line.is_added { '+' } else { '-' }, line.text)
    };
    format!("  The first in C++:\n{}", lines.iter().map(line).join(""))
}

/// Says when the lack of a finding about overflow shows nothing about the user's own values.
fn overflow_caveat(study: &Study) -> Option<&'static str> {
    let workload = &study.workload;
    if workload.operations().all(|(_, operation)| operation.top_k().is_some()) {
        None
    } else if !study.has_values() {
        Some("Overflow was not checked. To check it, use `tilescope run` with --data.")
    } else if workload.given_tensors().any(|(_, tensor)| tensor.is_seeded()) {
        Some(
            "Tensors without data were checked for overflow only on random values; --data gives them yours.",
        )
    } else {
        None
    }
}

/// An overflow is a finding, and a network cannot have one.
fn may_overflow(group: &Group) -> bool {
    let plan = group.plan();
    plan.inputs[0].elements() <= limits::TRACED_ELEMENTS && !matches!(plan.goal, Goal::Ranking(_))
}

/// On a terminal, the best suggestion so far stands beside the progress bar.
fn search_aloud(study: &Study, freedom: Freedom) -> Advice {
    let bar = progress::bar_with_message();
    search(study, freedom, &mut |news| match news {
        News::Progress(fraction) => progress::show(&bar, fraction),
        News::Found(advice) => {
            let best = advice.all().next();
            bar.set_message(
                best.map_or(String::new(), |it| format!("≈{}: {}", it.cycles, it.title)),
            );
        }
    })
}

fn as_json(workload: &Workload, findings: &[Finding], advice: &Advice) -> Value {
    let suggestion_json = |suggestion: &Suggestion| {
        let changed = suggestion.changes.applied_to(workload);
        json!({
            "title": suggestion.title,
            "description": suggestion.description(),
            "changes": suggestion.shares,
            "cpp": export::statements(&changed),
            "scenario": changed.to_value(),
            "cycles": suggestion.cycles,
            "cycles_high": suggestion.cycles_high,
            "startup_cycles": suggestion.start_up,
            "cycles_with_copy": suggestion.cycles_with_copy,
            "worst_tile_bytes": suggestion.worst_tile_bytes,
            "changes_result": suggestion.changes_result,
        })
    };
    json!({
        "cycles": advice.cycles,
        "startup_cycles": advice.start_up,
        "findings": findings.iter().map(finding_json).collect::<Value>(),
        "drop_in": advice.drop_in.iter().map(suggestion_json).collect::<Value>(),
        "suggestions": advice.created.iter().map(suggestion_json).collect::<Value>(),
        "notes": advice.notes,
    })
}

fn finding_json(finding: &Finding) -> Value {
    json!({
        "kind": finding.kind,
        "text": *finding.text,
        "cycles": finding.cycles,
        "step": finding.culprit.step,
    })
}

fn finding_line(finding: &Finding) -> String {
    match finding.cycles {
        Some(cycles) => format!("{} (a fix could save ≈{cycles})", finding.text),
        None => finding.text.to_string(),
    }
}

fn list(lines: impl Iterator<Item = String>, if_none: &str) -> String {
    let list = lines.map(|line| format!("  - {line}\n")).join("");
    if list.is_empty() { format!("  {if_none}\n") } else { list }
}
