//! What each subcommand does.

use super::files::print;
use super::{Command, Failure, Input};
use crate::advise::{Suggestion, findings, search};
use crate::draw::ViewState;
use crate::engine::{self, Exported, Format};
use crate::explain::Block;
use crate::index::StepNumber;
use crate::plan::plan_with_progress;
use crate::problem::Problem;
use crate::scenario::examples::{self, Example};
use crate::scenario::{Dataset, Scenario};
use crate::study::Study;
use crate::words::{excerpt, printable};
use crate::{explain, export};
use indicatif::{ProgressBar, ProgressFinish};
use json::{Value, json};
use std::path::Path;

type Outcome<T = ()> = Result<T, Failure>;

pub fn perform(command: Command) -> Outcome {
    match command {
        Command::Plan { input, json, check } => {
            let (study, _) = planned(&input)?;
            if check {
                prove(&study)?;
            }
            plan(&study, json)
        }
        Command::Run { input, output, json } => run(&input, output.as_deref(), json),
        Command::Export { input, format, output, view, step } => {
            let (mut study, data) = planned(&input)?;
            let shows_values = matches!(format, Format::View | Format::Storyboard)
                && study.beyond_simulation().is_none();
            if shows_values || matches!(format, Format::Npy | Format::Carried) {
                simulate(&mut study, data.as_ref())?;
            }
            let (step, last) = (step.map_or(study.last_step(), StepNumber), study.last_step());
            if step > last {
                return Err(
                    Problem::at("--step", format!("this plan's steps are 0 to {last}")).into()
                );
            }
            input.write(
                &output,
                &exported(
                    &study,
                    data.as_ref(),
                    format,
                    &ViewState { view, step, ..ViewState::default() },
                )?,
            )
        }
        Command::Advise { input, json } => advise(&input, json),
        Command::Example { name: None } => print(
            examples::ALL
                .iter()
                .map(|example| {
                    format!("{:18}{}: {}\n", example.name, example.title, example.lesson)
                })
                .collect::<String>(),
        ),
        Command::Example { name: Some(name) } => {
            let missing = || {
                Problem::new(format!(
                    "there is no example \"{}\"; `tilescope example` lists them",
                    excerpt(&name)
                ))
            };
            print(
                Scenario::parse(&Example::named(&name).ok_or_else(missing)?.json())?
                    .to_readable_json(),
            )
        }
        Command::Schema => print(format!("{:#}\n", json!(schemars::schema_for!(Scenario)))),
    }
}

fn planned(input: &Input) -> Outcome<(Study, Option<Dataset>)> {
    let (scenario, data) = input.load()?;
    Ok((Study::of(plan_with_progress(&scenario, &mut progress_bar())?, scenario), data))
}

/// A bar on standard error, if that is a terminal.
fn progress_bar() -> impl FnMut(f32) {
    let bar = ProgressBar::new(100).with_finish(ProgressFinish::AndClear);
    move |fraction| bar.set_position((fraction * 100.0) as u64)
}

fn simulate(study: &mut Study, data: Option<&Dataset>) -> Outcome {
    study.simulate(data, &mut progress_bar())?;
    let overflow = explain::overflow(study).map(|link| link.label);
    explain::notices(study)
        .iter()
        .chain(&explain::caveats(&study.program))
        .chain(&overflow)
        .for_each(|notice| eprintln!("note: {notice}"));
    Ok(())
}

fn exported(
    study: &Study,
    data: Option<&Dataset>,
    format: Format,
    look: &ViewState,
) -> Outcome<Vec<u8>> {
    Ok(engine::export(&Exported { study, data, pinned: None, sweep: None }, format, look)?
        .1
        .unwrap_or_default())
}

fn prove(study: &Study) -> Outcome {
    if let Some(why) = study.beyond_simulation() {
        return Err(Problem::at("--check", why).into());
    }
    crate::check::check(&study.program)
        .map_err(|cause| Failure::Other(format!("the plan is wrong: {cause}")))?;
    eprintln!("The dataflow is proved.");
    Ok(())
}

fn heading(study: &Study) -> String {
    let title =
        study.scenario.title.as_ref().map(|title| printable(title) + "\n").unwrap_or_default();
    format!(
        "{title}{}\n{}\n{}\n\n",
        study.scenario.describe(),
        explain::headline(study),
        explain::memory_verdict(study).0
    )
}

fn plan(study: &Study, json: bool) -> Outcome {
    if json {
        return print(format!("{}\n", export::plan_json(study)));
    }
    let mut text = heading(study) + &explain::stage_table(study).to_string();
    if !study.program.is_ranking() {
        text += &format!("\n{}", explain::decisions(study, study.program.all_stages()));
    }
    text.extend(
        explain::caveats(&study.program).iter().map(|caveat| format!("\nNote: {caveat}\n")),
    );
    print(text + "\nFigures marked ≈ are estimates.\n")
}

fn run(input: &Input, output: Option<&Path>, json: bool) -> Outcome {
    let (mut study, data) = planned(input)?;
    simulate(&mut study, data.as_ref())?;
    if let Some(path) = output {
        input.write(path, &exported(&study, None, Format::Npy, &ViewState::default())?)?;
    }
    match json.then(|| export::result_json(&study)).flatten() {
        _ if output == Some(Path::new("-")) => Ok(()),
        Some(result) => print(format!("{result}\n")),
        None => {
            let mut result = explain::result(&study);
            result.blocks.extend(
                explain::outputs(&study, 0)
                    .blocks
                    .into_iter()
                    .filter(|block| !matches!(block, Block::Links(_))),
            );
            let rounding = if study.program.is_ranking() {
                String::new()
            } else {
                format!("\n{}", explain::rounding(&study))
            };
            print(format!("{}{result}{rounding}", heading(&study)))
        }
    }
}

fn advise(input: &Input, json: bool) -> Outcome {
    let (mut study, data) = planned(input)?;
    if study.is_traceable() && !study.program.is_ranking() {
        study.simulate(data.as_ref(), &mut |_| {})?;
    }
    let scenario = export::with_data(&study.scenario, data.as_ref());
    let (found, suggestions) = (findings(&study), search(&scenario, &mut progress_bar())?);
    if json {
        let found: Value = found.iter().map(|finding| json!({"kind": finding.kind, "text": finding.text, "cycles": finding.cycles, "step": finding.culprit.step})).collect();
        let suggestion = |each: &Suggestion| {
            json!({"description": each.description, "scenario": json::from_str::<Value>(&each.scenario).ok(), "cycles": each.cycles,
                   "cycles_with_copy": each.cycles_with_copy, "worst_tile_bytes": each.worst_tile_bytes})
        };
        let suggestions: Value = suggestions.iter().map(suggestion).collect();
        return print(format!(
            "{}\n",
            json!({"cycles": study.cost.cycles(), "findings": found, "suggestions": suggestions})
        ));
    }
    let list = |lines: Vec<String>, none: &str| {
        if lines.is_empty() { format!("  {none}\n") } else { lines.concat() }
    };
    let stake = |cycles: Option<crate::ipu::Cycles>| {
        cycles.map(|cycles| format!(" (≈{cycles} at stake)")).unwrap_or_default()
    };
    let found =
        found.iter().map(|finding| format!("  - {}{}\n", finding.text, stake(finding.cycles)));
    let better = suggestions.iter().map(|each| {
        format!(
            "  - {}: ≈{} if created that way, ≈{} if copied there first\n",
            each.description, each.cycles, each.cycles_with_copy
        )
    });
    let (found, better) = (
        list(found.collect(), "Nothing stands out."),
        list(better.collect(), "None was found that fits and is faster."),
    );
    print(format!("{}Findings\n{found}\nBetter mappings\n{better}", heading(&study)))
}
