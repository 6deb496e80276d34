//! The last two tables of `docs/performance.md`: the time and the memory of the largest scenarios.
//! `cargo bench --bench large` takes a minute or two, and arguments choose rows by their text.

mod support;

use json::{Value, json};
use std::time::Instant;
use support::{Worker, is_chosen, loading, parsed, peak_megabytes};
use tilescope::internals::draw::ViewKind;
use tilescope::internals::engine::{Engine, Request, SideTab, Wanted};
use tilescope::internals::index::StepNumber;
use tilescope::internals::scenario::Workload;
use tilescope::internals::study::Study;

fn sum(shape: &[usize], dims: &[usize], mapping: Value) -> Value {
    let input = json!({"shape": shape, "type": "half", "mapping": mapping});
    json!({"version": 1, "reduce": {"input": input, "dims": dims}})
}

fn cyclic(grain: usize) -> Value {
    json!({"kind": "cyclic", "grain": grain})
}

fn grid(split: [usize; 2]) -> Value {
    json!({"kind": "grid", "split": split})
}

fn ranking(shape: &[usize], k: usize) -> Value {
    let top_k = json!({"keys": {"shape": shape}, "k": k, "carry": "indices", "stable": true});
    json!({"version": 1, "top_k": top_k})
}

fn planning_times() {
    let cases = [
        ("[20000, 20000] | 0 | linear", sum(&[20000, 20000], &[0], Value::Null)),
        ("[5000000, 8, 8] | 1 | linear", sum(&[5_000_000, 8, 8], &[1], Value::Null)),
        ("[1000, 25000, 2, 2] | 0, 2 | linear", sum(&[1000, 25000, 2, 2], &[0, 2], Value::Null)),
        ("[20000, 20000] | 1 | grid [1, 1472]", sum(&[20000, 20000], &[1], grid([1, 1472]))),
        ("[20000, 20000] | 1 | cyclic, grain 64", sum(&[20000, 20000], &[1], cyclic(64))),
    ];
    println!("| Shape | Dims | Mapping | Seconds |\n| --- | --- | --- | --: |");
    for (name, scenario) in cases.iter().filter(|(name, _)| is_chosen(name)) {
        let start = Instant::now();
        Study::plan(parsed(scenario)).unwrap();
        println!("| {name} | {:.2} |", start.elapsed().as_secs_f64());
    }
}

/// What a reader does: loads it, steps through its middle, opens each view, and looks at the result.
fn browse(scenario: &Workload, last_step: StepNumber) {
    let mut engine = Engine::default();
    let load = loading(scenario);
    let Request::Load { wanted, .. } = load.clone() else { unreachable!() };
    engine.handle(load, &mut Worker);
    let mut show = |view, step, tab| {
        let mut wanted = Wanted { tab, ..wanted.clone() };
        wanted.view.view = view;
        wanted.view.step = StepNumber(step).min(last_step);
        engine.handle(Request::Show(wanted), &mut Worker);
    };
    let middle = last_step.0 / 2;
    show(ViewKind::Chip, last_step.0, Some(SideTab::Result));
    for step in middle..middle + 3 {
        show(ViewKind::Chip, step, None);
    }
    for (view, _) in ViewKind::tabs(scenario.is_ranking(Default::default())) {
        show(view, middle, None);
    }
}

fn memory() {
    let mut update = sum(&[1 << 25], &[], cyclic(8));
    update["reduce"]["output_mapping"] = cyclic(5);
    update["reduce"]["update"] = true.into();
    let cases = [
        ("[4096, 8192] over dim 1", sum(&[4096, 8192], &[1], Value::Null)),
        ("[2²⁵] over no dims, so that the output is as large", sum(&[1 << 25], &[], Value::Null)),
        ("[4096, 8192] over dim 0, cyclic in grains of 8", sum(&[4096, 8192], &[0], cyclic(8))),
        ("[2, 2²⁴] over dim 0, cyclic in grains of 5", sum(&[2, 1 << 24], &[0], cyclic(5))),
        ("[2²⁵] over no dims, cyclic 8, updating an output that is cyclic 5", update),
        ("top 40 of [256, 32768] keys", ranking(&[256, 32768], 40)),
        ("sort of 2²⁰ keys", ranking(&[1 << 20], 1 << 20)),
        ("sort of 2²³ keys", ranking(&[1 << 23], 1 << 23)),
        ("without values: [5000000, 8, 8] over dim 1", sum(&[5_000_000, 8, 8], &[1], Value::Null)),
    ];
    println!("\n| Scenario | Plan, values and views, MB | Checker, MB |\n| --- | --: | --: |");
    for (name, scenario) in cases.iter().filter(|(name, _)| is_chosen(name)) {
        let scenario = parsed(scenario);
        let study = Study::plan(scenario.clone()).unwrap();
        let last_step = study.last_step();
        let has_values = study.too_large().is_none();
        drop(study);
        let browsing = peak_megabytes(|| browse(&scenario, last_step));
        let Request::Load { source, .. } = loading(&scenario) else { unreachable!() };
        let prove = || Engine::default().handle(Request::Prove(source), &mut Worker);
        let proving = has_values.then(|| format!("{:.0}", peak_megabytes(prove)));
        println!("| {name} | {browsing:.0} | {} |", proving.unwrap_or_default());
    }
}

fn main() {
    planning_times();
    memory();
}
