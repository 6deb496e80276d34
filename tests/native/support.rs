//! What several groups of tests share.

use json::{Value, json};
use std::path::{Path, PathBuf};
use tilescope::internals::advise::{Advice, Freedom, Suggestion, search};
use tilescope::internals::scenario::examples::Example;
use tilescope::internals::scenario::{Tensor, Workload};
use tilescope::internals::study::{GroupStudy, Study};
use tilescope::internals::{export, import};

pub fn path(within: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(within)
}

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(path("tests/fixtures").join(name)).unwrap()
}

pub fn json_lines(bytes: &[u8]) -> Vec<Value> {
    str::from_utf8(bytes).unwrap().lines().map(|line| json::from_str(line).unwrap()).collect()
}

pub fn planned(scenario: &Value) -> Study {
    Study::plan(Workload::parse(&scenario.to_string()).unwrap()).unwrap()
}

/// Runs a plan on its sample, its own values or seeded ones.
pub fn simulated(mut study: Study) -> Study {
    let read = |sample| {
        import::read_data(&std::fs::read(path(&format!("static/samples/{sample}.npy"))).unwrap())
    };
    let file = |(index, tensor): (_, &Tensor)| Some((index, read(tensor.sample?).unwrap().into()));
    let files: Vec<_> = study.workload.each_tensor().filter_map(file).collect();
    study.simulate(files, &mut |_| {}).unwrap();
    study
}

pub fn example(name: &str) -> Value {
    json::from_str(&Example::named(name).unwrap().json()).unwrap()
}

pub fn output(study: &Study, lane: usize) -> Vec<f64> {
    study.only().simulation.as_ref().unwrap().outputs[lane].iter().collect()
}

/// A scenario for one tile, given its operation's key and settings.
pub fn on_one_tile(operation: &str, settings: Value) -> Value {
    json!({"version": 1, "target": {"tiles": 1}, operation: settings})
}

pub fn with_kernels(mut scenario: Value, kernels: &str) -> Value {
    scenario["target"]["kernels"] = kernels.into();
    scenario
}

pub fn advised(study: &Study) -> Advice {
    search(study, Freedom::default(), &mut |_| {})
}

/// The plan of what a suggestion makes of a study's scenario.
pub fn taken(study: &Study, suggestion: &Suggestion) -> Study {
    planned(&suggestion.changes.applied_to(&study.workload).to_value())
}

pub fn plan_json(study: &Study) -> Value {
    json!(export::plan_json(study))
}

pub fn result_json(study: &Study) -> Option<Value> {
    let mut results = export::GatheredResults::default();
    results.add(study);
    Some(json!(results.into_json()?))
}

/// The numbers in a sentence, in order.
pub fn numbers(sentence: &str) -> Vec<f64> {
    let parts = sentence.split(|c: char| !c.is_ascii_digit() && c != ',' && c != '.');
    parts.filter_map(|part| part.replace(',', "").trim_matches('.').parse().ok()).collect()
}

/// Whether a text gives the numbers of `model` in order, with no other number between them. The
/// words of `model` only tell the test's reader what the numbers mean, so rewording breaks no test.
pub fn has_numbers_of(text: &str, model: &str) -> bool {
    let wanted = numbers(model);
    numbers(text).windows(wanted.len()).any(|found| found == wanted)
}

#[track_caller]
pub fn assert_numbers(text: &str, model: &str) {
    assert!(has_numbers_of(text, model), "{text:?} lacks the numbers of {model:?}");
}

/// Most tests plan one operation, and look at its routine and its values.
pub trait Lone {
    fn only(&self) -> &GroupStudy;
}

impl Lone for Study {
    fn only(&self) -> &GroupStudy {
        self.only_group().expect("the scenario is one operation")
    }
}
