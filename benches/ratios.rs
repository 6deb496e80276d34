//! The native ratios of `docs/performance.md`. It also leaves the requests that `page.bench.js` times in wasm.

mod support;

use json::{Value, json};
use std::hint::black_box;
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::time::{Duration, Instant};
use support::{Worker, loading, parsed, peak_megabytes};
use tilescope::internals::advise::Axis;
use tilescope::internals::check::check;
use tilescope::internals::engine::{Engine, Request};
use tilescope::internals::index::GroupIndex;
use tilescope::internals::program::Routine;
use tilescope::internals::scenario::examples::Example;
use tilescope::internals::scenario::{MappingSpec, Workload};
use tilescope::internals::sim::{Simulation, checkpoints_for};
use tilescope::internals::study::Study;

/// The least of seven runs, or of a second's worth, in milliseconds.
fn time<T>(mut work: impl FnMut() -> T) -> f64 {
    let begun = Instant::now();
    let mut least = Duration::MAX;
    let mut runs = 0;
    while runs < 7 || begun.elapsed() < Duration::from_secs(1) {
        let start = Instant::now();
        black_box(work());
        least = least.min(start.elapsed());
        runs += 1;
    }
    least.as_secs_f64() * 1e3
}

fn row(work: &str, [ours, against]: [f64; 2], most: f64) {
    let verdict = if ours / against <= most { "" } else { "  MISSED" };
    println!(
        "{work:62} {ours:8.2} / {against:8.2} = {:5.2}  (at most {most:.1}){verdict}",
        ours / against
    );
}

fn example(name: &str) -> Workload {
    Workload::parse(&Example::named(name).unwrap().json()).unwrap().without_values()
}

fn row_sums(element: &str, shape: [usize; 2]) -> Workload {
    parsed(
        &json!({"version": 1, "reduce": {"input": {"shape": shape, "type": element}, "dims": [1]}}),
    )
}

fn seeded(scenario: &Workload) -> Vec<tilescope::internals::scenario::Values> {
    let reader = scenario.operation(Default::default());
    scenario.given_values(reader.input(), None).unwrap().tensors
}

fn floats(scenario: &Workload) -> Vec<f32> {
    seeded(scenario)[0].iter().map(|x| x as f32).collect()
}

fn plain_loop(scenario: &Workload) -> f64 {
    let values = floats(scenario);
    time(|| black_box(&values).iter().sum::<f32>())
}

fn simulating(scenario: &Workload) -> f64 {
    let program = plan(scenario).unwrap().program;
    let routine = Rc::new(program.routine(GroupIndex(0)));
    let inputs = seeded(scenario);
    let checkpoints = checkpoints_for(&program);
    time(|| Simulation::run(routine.clone(), inputs.clone(), checkpoints, &mut |_| {}))
}

fn planning() {
    let sizes = [10_000_000, 1_000_000].map(|length| row_sums("half", [2, length]));
    let times = sizes.each_ref().map(|scenario| time(|| plan(scenario)));
    row("planning half [2, 10000000] / a plain loop", [times[0], plain_loop(&sizes[0])], 1.0);
    row("that plan / a tenth of the elements", times, 2.0);
    let megabytes = |scenario| peak_megabytes(|| plan(scenario).unwrap());
    row("the same, in peak MB", sizes.each_ref().map(megabytes), 2.0);
}

/// Planning and costing, which is the work of `tilescope plan`.
fn studying(scenario: &Workload) -> f64 {
    time(|| Study::plan(scenario.clone()).unwrap())
}

fn mapped_top_k() {
    let top_40 = |mapping: &Value| {
        let keys = json!({"shape": [1280, 32000], "mapping": mapping});
        studying(&parsed(&json!({"version": 1, "top_k": {"keys": keys, "k": 40}})))
    };
    let unmapped = top_40(&Value::Null);
    for mapping in [
        json!({"kind": "linear"}),
        json!({"kind": "cyclic", "grain": 64}),
        json!({"kind": "grid", "split": [32, 46]}),
    ] {
        let kind = mapping["kind"].as_str().unwrap();
        let work = format!("planning top 40 of [1280, 32000], {kind} / with no mapping");
        row(&work, [top_40(&mapping), unmapped], 3.0);
    }
}

/// Each kind of mapping for a sum of this shape, with its name. Most are very fine.
fn each_mapping(shape: [usize; 2], dim: usize) -> Vec<(&'static str, Workload)> {
    let sum = |mapping: Value| {
        let input = json!({"shape": shape, "type": "half", "mapping": mapping});
        parsed(&json!({"version": 1, "reduce": {"input": input, "dims": [dim]}}))
    };
    let cyclic = sum(json!({"kind": "cyclic", "grain": 16}));
    let listed = cyclic.tensors[0].stored_mapping(cyclic.target().tiles).unwrap();
    let mut regions = cyclic.clone();
    regions.list_regions(Default::default(), usize::MAX);
    vec![
        ("linear", sum(json!({"kind": "linear"}))),
        ("single", sum(json!({"kind": "single", "tile": 0}))),
        ("cyclic 1", sum(json!({"kind": "cyclic", "grain": 1}))),
        ("cyclic 16", cyclic),
        ("grid [8, 184]", sum(json!({"kind": "grid", "split": [8, 184]}))),
        ("grid of elements", sum(json!({"kind": "grid", "split": shape}))),
        ("explicit", sum(json!(MappingSpec::explicit(&listed)))),
        ("regions", regions),
    ]
}

fn growth_of_plans() {
    for dim in [0, 1] {
        let pairs = each_mapping([1581, 1582], dim).into_iter().zip(each_mapping([500, 501], dim));
        for ((name, large), (_, small)) in pairs {
            let work = format!("planning ten times a sum over dim {dim}, {name} / itself");
            row(&work, [&large, &small].map(studying), 12.0);
        }
    }
}

/// The whole command, against only NumPy's own work within Python.
fn summing_a_file() {
    const NUMPY: &str = "
import sys, timeit, numpy
path = sys.argv[1]
numpy.save(path, numpy.random.default_rng(0).standard_normal((4096, 3072), dtype='float32'))
print(1e3 * min(timeit.repeat(lambda: numpy.load(path).sum(0), number=1, repeat=30)))";
    let data = concat!(env!("CARGO_TARGET_TMPDIR"), "/sum.npy");
    let scenario = concat!(env!("CARGO_TARGET_TMPDIR"), "/sum.json");
    let python = Command::new("python3").args(["-c", NUMPY, data]).output().unwrap();
    assert!(python.status.success(), "{}", String::from_utf8_lossy(&python.stderr));
    let numpy = String::from_utf8_lossy(&python.stdout).trim().parse().unwrap();

    let sum = json!({"version": 1, "reduce": {"input": {"shape": [4096, 3072]}, "dims": [0]}});
    std::fs::write(scenario, sum.to_string()).unwrap();
    let mut run = Command::new(env!("CARGO_BIN_EXE_tilescope"));
    run.args(["run", scenario, "--data", data]).stdout(Stdio::null()).stderr(Stdio::null());
    let ours = time(|| assert!(run.status().unwrap().success()));
    row("run --data of a 50 MB sum / NumPy loading and summing it", [ours, numpy], 5.0);
}

fn comparisons(scenario: &Workload) -> f64 {
    plan(scenario)
        .unwrap()
        .program
        .routine(GroupIndex(0))
        .swaps()
        .map(|(_, swap)| swap.round.arrangement.comparisons() as f64)
        .sum()
}

fn growth() {
    let examples = [
        "gpt2-squares",
        "batch-norm-nchw",
        "batch-norm-nhwc",
        "long-rows",
        "resnet",
        "experts",
        "sort-100k",
        "gpt2-top-50",
    ];
    let mut cases = Vec::from(examples.map(|name| (name.to_owned(), example(name))));
    for mapping in [
        json!({"kind": "single", "tile": 0}),
        json!({"kind": "cyclic", "grain": 16}),
        json!({"kind": "grid", "split": [8, 48]}),
    ] {
        let mut scenario = example("gpt2-squares");
        scenario.tensors[0].mapping = json::from_value(mapping.clone()).unwrap();
        cases.push((format!("gpt2-squares, {}", mapping["kind"].as_str().unwrap()), scenario));
    }
    for (name, small) in cases {
        let shape = &small.tensors[0].shape;
        let dim = if shape[0] == 1 || name == "resnet" { 1 } else { 0 };
        let large = Axis::Dimension(dim).set(&small, Default::default(), 10 * shape[dim]).unwrap();
        let most = if small.is_ranking(Default::default()) {
            (comparisons(&large) / comparisons(&small)).max(12.0)
        } else {
            12.0
        };
        row(
            &format!("ten times {name} / itself"),
            [&large, &small].map(|each| time(|| plan(each)) + simulating(each)),
            most,
        );
    }
}

/// The same comparisons on one flat array.
fn flat_network(routine: &Routine, mut keys: Vec<f32>) -> Vec<f32> {
    for round in routine.swaps().map(|(_, swap)| swap.round) {
        let distance = round.arrangement.distance;
        let comparisons = round.arrangement.comparisons();
        for first in (0..comparisons).step_by(distance) {
            let ascending = round.ascends(first);
            for left in 2 * first..2 * first + distance.min(comparisons - first) {
                if (keys[left] > keys[left + distance]) == ascending {
                    keys.swap(left, left + distance);
                }
            }
        }
    }
    keys
}

fn simulation() {
    let sums = row_sums("float", [4096, 4096]);
    row(
        "simulating a 16M-element float reduction / a plain loop",
        [simulating(&sums), plain_loop(&sums)],
        4.0,
    );
    let sort = example("sort-100k");
    let routine = plan(&sort).unwrap().program.routine(GroupIndex(0));
    let keys = floats(&sort);
    assert!(flat_network(&routine, keys.clone()).is_sorted());
    row(
        "simulating a 100,000-element sort / a flat network",
        [simulating(&sort), time(|| flat_network(&routine, keys.clone()))],
        3.0,
    );
}

fn checking() {
    for name in ["gpt2-squares", "batch-norm-nhwc", "resnet", "sort-100k", "gpt2-top-50"] {
        let scenario = example(name);
        let program = plan(&scenario).unwrap().program;
        let times = [time(|| check(&program).unwrap()), simulating(&scenario)];
        row(&format!("checking {name} / simulating it"), times, 3.0);
    }
}

fn answering(request: &Request) -> f64 {
    let mut engine = Engine::default();
    time(|| engine.handle(request.clone(), &mut Worker))
}

/// An edit's work grows no faster than the tiles do, with a quarter to spare.
fn more_ipus() {
    for name in ["two-ipus", "gpt2-squares", "batch-norm-nhwc", "gpt2-top-50"] {
        let on = |ipus| {
            let mut scenario = example(name);
            scenario.target.ipus = Some(ipus);
            answering(&loading(&scenario))
        };
        let [one, four, sixteen] = [1, 4, 16].map(on);
        row(&format!("an edit's work, {name} on 4 IPUs / on 1"), [four, one], 5.0);
        row(&format!("an edit's work, {name} on 16 IPUs / on 4"), [sixteen, four], 5.0);
    }
}

fn requests_for_wasm() {
    let timed = |name: &str| {
        let request = loading(&example(name));
        let native = answering(&request);
        json!({"name": name, "native": native, "bytes": postcard::to_allocvec(&request).unwrap()})
    };
    let all = [
        "gpt2-squares",
        "batch-norm-nchw",
        "batch-norm-nhwc",
        "resnet",
        "sort-100k",
        "gpt2-top-50",
    ]
    .map(timed);
    std::fs::write("target/requests.json", json!(all).to_string()).unwrap();
}

/// Arguments choose groups of rows by name, as in `cargo bench --bench ratios -- checking`.
fn main() {
    let groups: [(&str, fn()); 9] = [
        ("planning", planning),
        ("top-k", mapped_top_k),
        ("mappings", growth_of_plans),
        ("growth", growth),
        ("simulation", simulation),
        ("checking", checking),
        ("numpy", summing_a_file),
        ("ipus", more_ipus),
        ("wasm", requests_for_wasm),
    ];
    println!("Times are in milliseconds.");
    for (name, measure) in groups {
        if support::is_chosen(name) {
            measure();
        }
    }
}

fn plan(scenario: &Workload) -> Result<Study, tilescope::Problem> {
    Study::plan(scenario.clone())
}
