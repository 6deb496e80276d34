//! The subcommands that print a report: `plan`, `run` and `example`.

use super::failure::{CommandResult, Failure};
use super::files::{self, is_standard, print, print_json, print_prose};
use super::input::InputArgs;
use super::session::Loaded;
use crate::app::store::{Assignment, Document};
use crate::core::index::{OperationIndex, SeenIndex};
use crate::core::problem::Problem;
use crate::core::program::Goal;
use crate::core::scenario::examples::{self, Example};
use crate::core::study::Study;
use crate::core::words::excerpt;
use crate::present::explain::{self, OperationTable, SectionBlock};
use crate::present::export::{self, Format, GatheredResults};
use itertools::Itertools;
use std::path::Path;

pub fn plan(input: &InputArgs, json: bool, check: bool) -> CommandResult {
    let loaded = if check {
        input.load_if(|workload| input.require_room_for_values(workload))?
    } else {
        input.load()?
    };
    if check {
        prove(&loaded.study)?;
    }
    if json {
        print_json(&export::plan_json(&loaded.study))
    } else {
        print_prose(&plan_text(&loaded))
    }
}

pub fn list_examples() -> CommandResult {
    let line = |example: &Example| format!("{:18}{}\n", example.name, example.title);
    print(examples::ALL.iter().map(line).join(""))
}

pub fn print_example(name: &str, settings: &[Assignment]) -> CommandResult {
    let Some(example) = Example::named(name) else {
        let name = excerpt(name);
        let cause = format!("there is no example \"{name}\"; `tilescope example` lists them");
        return Err(Problem::new(cause).into());
    };
    let document = Document::new(&example.json()).edited(|document| document.assign(settings))?;
    document.workload.validate()?;
    print(document.workload.to_readable_json())
}

fn prove(study: &Study) -> CommandResult {
    if let Some(why) = study.too_scattered() {
        return Err(Problem::at("--check", why.to_string()).into());
    }
    if let Err(fault) = crate::core::check::check(&study.program) {
        return Err(Failure::Other(format!(
            "the plan is wrong, by a fault of tilescope's: {fault}"
        )));
    }
    files::tell("The dataflow is proved.");
    Ok(())
}

fn plan_text(loaded: &Loaded) -> String {
    let Loaded { ref study, operation, .. } = *loaded;
    let mut text = loaded.heading();
    if study.workload.operation_count() > 1 {
        text += &format!("{}\n", explain::operations_section(&OperationTable::of(study), None));
    }
    text += &explain::stage_table(study, operation).to_string();
    let grouping = explain::grouping(study, study.group_of(operation));
    for section in explain::group_table(study, operation).into_iter().chain(grouping) {
        text += &format!("\n{section}");
    }
    // A network has a choice for each round, which would be too many to list.
    let part = study.part(operation);
    if let Goal::Fold(_) = part.routine.goal {
        text += &format!("\n{}", explain::decisions(part, part.routine.all_stages()));
    }
    for caveat in explain::caveats(&study.program) {
        text += &format!("\nNote: {caveat}\n");
    }
    text + "\nNumbers marked ≈ are estimates.\n"
}

pub fn run(input: &InputArgs, output: Option<&Path>, json: bool) -> CommandResult {
    if let Some(path) = output {
        files::check_ending(path, "npy")?;
        if json && is_standard(path) {
            let cause = "standard output can take the array or the JSON, but not both";
            return Err(Problem::at("--output", cause).into());
        }
    }
    let mut loaded = input.load_if(|workload| {
        if json {
            input.require_room_for_values(workload)?;
        }
        input.require_room_for_result(workload)?;
        if output.is_some() { input.require_one_result(workload) } else { Ok(()) }
    })?;
    let listed = input.listed_operation(&loaded.study.workload);
    // The listed operation's chain comes last, so that its values are the ones left in the study.
    let mut chains = loaded.study.workload.simulated_in_turn();
    chains.retain(|chain| json || chain.contains(listed));
    chains.sort_by_key(|chain| chain.contains(listed));
    let mut results = GatheredResults::default();
    for chain in chains {
        loaded.study.turn_to(chain);
        loaded.simulate()?;
        if json {
            results.add(&loaded.study);
        }
    }
    if let Some(path) = output {
        input.write(path, &loaded.export(&Format::Npy.into())?)?;
        if is_standard(path) {
            return Ok(());
        }
    }
    if let Some(result) = results.into_json() {
        return print_json(&result);
    }
    print_prose(&result_text(&mut loaded, listed))
}

fn result_text(loaded: &mut Loaded, operation: OperationIndex) -> String {
    let table = (loaded.study.workload.operation_count() > 1).then(|| {
        let table = OperationTable::of(&loaded.study);
        explain::operations_section(&table, Some(&loaded.half_runs(&table)))
    });
    let study = &loaded.study;
    let mut result = explain::result(study, operation);
    let outputs = explain::outputs(study, operation, SeenIndex(0)).blocks.into_iter();
    result.blocks.extend(
        outputs.filter(|block| !matches!(block, SectionBlock::Links(_) | SectionBlock::Pages(_))),
    );
    let mut text = loaded.heading();
    if let Some(table) = table {
        text += &format!("{table}\n");
        text.extend(explain::result_list(study).map(|section| format!("{section}\n")));
        text.extend(explain::wrong_choices(study).iter().map(|note| format!("{note}\n\n")));
    }
    text += &result.to_string();
    let part = study.part(operation);
    if let Goal::Fold(_) = part.routine.goal {
        text += &format!("\n{}", explain::rounding(part));
    }
    text
}
