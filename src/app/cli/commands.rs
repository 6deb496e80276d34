//! What each subcommand does.

use super::files::{self, is_standard, print, print_json, print_prose};
use super::session::Loaded;
use super::{Arguments, Command, Failure, Input, Setting, progress};
use crate::app::engine::Format;
use crate::app::store::Document;
use crate::core::index::{OperationIndex, SeenIndex};
use crate::core::problem::Problem;
use crate::core::program::Goal;
use crate::core::scenario::Workload;
use crate::core::scenario::examples::{self, Example};
use crate::core::study::Study;
use crate::core::words::{excerpt, printable};
use crate::present::advise::Freedom;
use crate::present::explain::{self, Block};
use crate::present::export;
use clap::CommandFactory;
use itertools::Itertools;
use std::path::Path;

pub(super) type Outcome<T = ()> = Result<T, Failure>;

pub fn perform(command: Command) -> Outcome {
    match command {
        Command::Plan { input, json, check } => {
            let Loaded { study, operation, .. } =
                if check { input.load_for_values()? } else { input.load()? };
            if check {
                prove(&study)?;
            }
            if json {
                print_json(&export::plan_json(&study))
            } else {
                print_prose(&plan_text(&study, operation))
            }
        }
        Command::Run { input, output, json } => run(&input, output.as_deref(), json),
        Command::Export { input, options } => options.export(&input),
        Command::Advise { input, allow_different_result, json } => super::advise::advise(
            &input,
            Freedom { may_change_result: allow_different_result },
            json,
        ),
        Command::Sweep { input, vary, output } => super::sweep::sweep(&input, &vary, &output),
        Command::Example { name: None, .. } => list_examples(),
        Command::Example { name: Some(name), set } => print_example(&name, &set),
        Command::Schema => print(format!("{:#}\n", crate::core::scenario::schema())),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "tilescope", &mut script);
            print(script)
        }
    }
}

fn list_examples() -> Outcome {
    let line = |example: &Example| format!("{:18}{}\n", example.name, example.title);
    print(examples::ALL.iter().map(line).join(""))
}

fn print_example(name: &str, settings: &[Setting]) -> Outcome {
    let Some(example) = Example::named(name) else {
        let name = excerpt(name);
        let cause = format!("there is no example \"{name}\"; `tilescope example` lists them");
        return Err(Problem::new(cause).into());
    };
    let mut document = Document::new(&example.json());
    for setting in settings {
        document.assign(setting.for_document(&document)?);
    }
    print(Workload::of_edited(&document.scenario)?.to_readable_json())
}

pub(super) fn simulate(Loaded { study, data, .. }: &mut Loaded) -> Outcome {
    study.simulate(data.clone(), &mut progress::reporter())?;
    let overflow = explain::overflow(study).map(|link| link.label);
    let notes = explain::notices(study).into_iter().chain(explain::caveats(&study.routine));
    notes.map(|note| note.to_string()).chain(overflow).for_each(files::note);
    Ok(())
}

/// An `.npy` file holds one tensor.
pub(super) fn require_one_result(input: &Input, study: &Study) -> Outcome {
    let operations = study.workload.operation_count();
    if operations > 1 && input.operation.is_none() {
        let cause =
            format!("there are {operations} results; say which to write with --operation N");
        return Err(Problem::new(cause).into());
    }
    Ok(())
}

fn prove(study: &Study) -> Outcome {
    if let Some(why) = study.beyond_simulation() {
        return Err(Problem::at("--check", why.to_string()).into());
    }
    if let Err(fault) = crate::core::check::check(&study.routine) {
        return Err(Failure::Other(format!(
            "the plan is wrong, by a fault of tilescope's: {fault}"
        )));
    }
    files::tell("The dataflow is proved.");
    Ok(())
}

pub(super) fn heading(study: &Study) -> String {
    let mut lines = Vec::from_iter(study.workload.title.as_deref().map(printable));
    lines.push(study.workload.describe());
    lines.push(explain::headline(study));
    lines.push(explain::memory_verdict(study).0);
    lines.join("\n") + "\n\n"
}

fn plan_text(study: &Study, operation: OperationIndex) -> String {
    let mut text = heading(study) + &explain::stage_table(study).to_string();
    let grouping = explain::grouping(study, study.group_of(operation));
    for section in explain::group_table(study).into_iter().chain(grouping) {
        text += &format!("\n{section}");
    }
    // A network has a choice for each round, which would be too many to list.
    let part = study.part(operation);
    if let Goal::Fold(_) = part.routine.goal {
        text += &format!("\n{}", explain::decisions(part, part.routine.all_stages()));
    }
    for caveat in explain::caveats(&study.routine) {
        text += &format!("\nNote: {caveat}\n");
    }
    text + "\nFigures marked ≈ are estimates.\n"
}

fn run(input: &Input, output: Option<&Path>, json: bool) -> Outcome {
    if let Some(path) = output {
        super::export::check_ending(path, "npy")?;
        if json && is_standard(path) {
            let cause = "standard output can take the array or the JSON, but not both";
            return Err(Problem::at("--output", cause).into());
        }
    }
    let mut loaded = input.load_for_values()?;
    if output.is_some() {
        require_one_result(input, &loaded.study)?;
    }
    simulate(&mut loaded)?;
    if let Some(path) = output {
        input.write(path, &loaded.exported(Format::Npy)?)?;
        if is_standard(path) {
            return Ok(());
        }
    }
    if json && let Some(result) = export::result_json(&loaded.study) {
        return print_json(&result);
    }
    print_prose(&result_text(&loaded.study, loaded.operation))
}

fn result_text(study: &Study, operation: OperationIndex) -> String {
    let mut result = explain::result(study, operation);
    let outputs = explain::outputs(study, operation, SeenIndex(0)).blocks.into_iter();
    result.blocks.extend(outputs.filter(|block| !matches!(block, Block::Links(_))));
    let mut text = heading(study);
    if let Some(table) = explain::result_table(study) {
        text += &format!("{table}\n");
        text.extend(explain::wrong_choices(study).iter().map(|note| format!("{note}\n\n")));
    }
    text += &result.to_string();
    let part = study.part(operation);
    if let Goal::Fold(_) = part.routine.goal {
        text += &format!("\n{}", explain::rounding(part));
    }
    text
}
