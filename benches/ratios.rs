//! The library's ratios in `docs/performance.md`. Given the argument `requests`, it instead saves the
//! requests that `page.bench.js` times in wasm.

mod support;

use itertools::Itertools;
use json::{Value, json};
use std::hint::black_box;
use std::rc::Rc;
use std::time::{Duration, Instant};
use support::{Worker, loading, parsed, peak_megabytes};
use tilescope::internals::advise::Axis;
use tilescope::internals::check::check;
use tilescope::internals::engine::{Engine, Request};
use tilescope::internals::index::GroupIndex;
use tilescope::internals::program::Routine;
use tilescope::internals::scenario::examples::Example;
use tilescope::internals::scenario::{MappingSpec, Tensor, Workload};
use tilescope::internals::sim::{Simulation, checkpoints_for};
use tilescope::internals::study::Study;

/// The least of five runs, or of a quarter of a second's worth, in milliseconds.
fn time<T>(mut work: impl FnMut() -> T) -> f64 {
    let begun = Instant::now();
    let mut least = Duration::MAX;
    let mut runs = 0;
    while runs < 5 || begun.elapsed() < Duration::from_millis(250) {
        let start = Instant::now();
        black_box(work());
        least = least.min(start.elapsed());
        runs += 1;
    }
    least.as_secs_f64() * 1e3
}

/// A name, and the two figures whose ratio is wanted.
type Case = (String, [f64; 2]);

/// Prints the case with the worst ratio as a row of the table, and every case on standard error.
fn row(work: &str, against: &str, most: f64, cases: impl IntoIterator<Item = Case>) {
    let cases = cases.into_iter().collect_vec();
    for (name, [ours, theirs]) in &cases {
        eprintln!("{work}, {name}: {ours:.2} / {theirs:.2} = {:.2}", ours / theirs);
    }
    let ratio = |(_, [ours, theirs]): &Case| ours / theirs;
    let worst = cases.iter().max_by(|a, b| ratio(a).total_cmp(&ratio(b))).unwrap();
    let (name, [ours, theirs]) = worst;
    let which = match cases.len() {
        1 => name.clone(),
        count => format!("worst of {count}: {name}"),
    };
    let bold = if ratio(worst) <= most { "" } else { "**" };
    let figures = format!("{ours:.1} / {theirs:.1} | {bold}{:.2}{bold}", ratio(worst));
    println!("| {work} ({which}) | {against} | {figures} | ≤ {most} |");
}

/// An example with seeded values in place of any of its own.
fn example(name: &str) -> Workload {
    let mut workload = Workload::parse(&Example::named(name).unwrap().json()).unwrap();
    workload.tensors.iter_mut().for_each(Tensor::drop_values);
    workload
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
    let program = plan(scenario).program;
    let routine = Rc::new(program.routine(GroupIndex(0)));
    let inputs = seeded(scenario);
    let checkpoints = checkpoints_for(&program);
    time(|| Simulation::run(routine.clone(), inputs.clone(), checkpoints, &mut |_| {}))
}

fn planning() {
    let sizes = [10_000_000, 1_000_000].map(|length| row_sums("half", [2, length]));
    let times = sizes.each_ref().map(studying);
    let case = |figures| [("half [2, 10000000]".to_owned(), figures)];
    let summing = plain_loop(&sizes[0]);
    row("planning a sum", "a plain loop over its values", 1.0, case([times[0], summing]));
    row("planning a sum", "a tenth of the elements", 2.0, case(times));
    let megabytes = sizes.each_ref().map(|scenario| peak_megabytes(|| plan(scenario)));
    row("the peak MB of planning a sum", "a tenth of the elements", 2.0, case(megabytes));
}

/// Some layers of one kind, each on a tensor of its own, as in a recorded model.
fn like_layers(kind: &str, shape: &[usize], count: usize) -> Workload {
    let layer = json!({kind: {"input": {"shape": shape, "type": "half", "temporary": true}}});
    parsed(&json!({"version": 1, "calls": vec![layer; count]}))
}

fn layers() {
    const LAYERS: [(&str, &[usize]); 5] = [
        ("softmax", &[12, 128, 128]),
        ("log_softmax", &[8, 32000]),
        ("layer_norm", &[1024, 768]),
        ("batch_norm", &[8, 64, 56, 56]),
        ("batch_norm", &[256, 1024]),
    ];
    let (mut many, mut larger) = (Vec::new(), Vec::new());
    for (kind, shape) in LAYERS {
        let name = format!("{kind} of {shape:?}");
        let one = studying(&like_layers(kind, shape, 1));
        many.push((name.clone(), [studying(&like_layers(kind, shape, 80)), one]));
        let ten_times = [&[10 * shape[0]], &shape[1..]].concat();
        larger.push((name, [studying(&like_layers(kind, &ten_times, 1)), one]));
    }
    row("planning 80 like layers", "one of them", 10.0, many);
    row("planning a layer with ten times the batch", "the layer", 12.0, larger);
}

/// Planning and costing, which is the work of `tilescope plan`.
fn studying(scenario: &Workload) -> f64 {
    time(|| plan(scenario))
}

fn mapped_top_k() {
    let top_40 = |mapping: &Value| {
        let keys = json!({"shape": [1280, 32000], "mapping": mapping});
        studying(&parsed(&json!({"version": 1, "top_k": {"keys": keys, "k": 40}})))
    };
    let unmapped = top_40(&Value::Null);
    let mappings = [json!({"kind": "linear"}), json!({"kind": "grid", "split": [32, 46]})];
    let cases = mappings.map(|it| (it["kind"].as_str().unwrap().into(), [top_40(&it), unmapped]));
    row("planning a mapped top 40 of [1280, 32000]", "the same with no mapping", 3.0, cases);
}

/// Each kind of mapping for a sum of this shape, with its name.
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
        ("cyclic", cyclic),
        ("grid", sum(json!({"kind": "grid", "split": [8, 184]}))),
        ("explicit", sum(json!(MappingSpec::explicit(&listed)))),
        ("regions", regions),
    ]
}

fn growth_of_plans() {
    let mut cases = Vec::new();
    for dim in [0, 1] {
        let pairs = each_mapping([1581, 1582], dim).into_iter().zip(each_mapping([500, 501], dim));
        for ((name, large), (_, small)) in pairs {
            cases.push((format!("{name}, over dim {dim}"), [&large, &small].map(studying)));
        }
    }
    row("planning a sum of 2.5 million elements", "a tenth of the elements", 12.0, cases);
}

fn comparisons(scenario: &Workload) -> f64 {
    plan(scenario)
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
    let timed = |(name, small): (String, Workload)| {
        let shape = &small.tensors[0].shape;
        let dim = if shape[0] == 1 || name == "resnet" { 1 } else { 0 };
        let large = Axis::Dimension(dim).set(&small, Default::default(), 10 * shape[dim]).unwrap();
        let [ours, smaller] = [&large, &small].map(|each| studying(each) + simulating(each));
        // A network's comparisons grow faster than its keys, so its time is scaled down by as much.
        let is_network = small.is_ranking(Default::default());
        let extra = if is_network { comparisons(&large) / comparisons(&small) / 12.0 } else { 1.0 };
        (name, [ours / extra.max(1.0), smaller])
    };
    let cases = cases.into_iter().map(timed);
    row("planning and simulating an example at ten times the size", "the example", 12.0, cases);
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
    let case = ("float [4096, 4096]".into(), [simulating(&sums), plain_loop(&sums)]);
    row("simulating a sum", "a plain loop over its values", 4.0, [case]);

    let sort = example("sort-100k");
    let routine = plan(&sort).program.routine(GroupIndex(0));
    let keys = floats(&sort);
    assert!(flat_network(&routine, keys.clone()).is_sorted());
    let flat = time(|| flat_network(&routine, keys.clone()));
    let case = ("100,000 keys".into(), [simulating(&sort), flat]);
    row("simulating a sort", "the same network on a flat array", 3.0, [case]);
}

fn checking() {
    let timed = |name: &str| {
        let scenario = example(name);
        let program = plan(&scenario).program;
        (name.to_owned(), [time(|| check(&program).unwrap()), simulating(&scenario)])
    };
    let names = ["gpt2-squares", "batch-norm-nhwc", "resnet", "sort-100k", "gpt2-top-50"];
    row("checking a plan", "simulating it", 3.0, names.map(timed));
}

fn answering(request: &Request) -> f64 {
    let mut engine = Engine::default();
    time(|| engine.handle(request.clone(), &mut Worker))
}

/// An edit's work grows no faster than the tiles do, with a quarter to spare.
fn more_ipus() {
    let (mut to_four, mut to_sixteen) = (Vec::new(), Vec::new());
    for name in ["two-ipus", "gpt2-squares", "batch-norm-nhwc", "gpt2-top-50"] {
        let on = |ipus| {
            let mut scenario = example(name);
            scenario.target.ipus = Some(ipus);
            answering(&loading(&scenario))
        };
        let [one, four, sixteen] = [1, 4, 16].map(on);
        to_four.push((name.to_owned(), [four, one]));
        to_sixteen.push((name.to_owned(), [sixteen, four]));
    }
    row("an edit's work on 4 IPUs", "on 1", 5.0, to_four);
    row("an edit's work on 16 IPUs", "on 4", 5.0, to_sixteen);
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
    if std::env::args().any(|word| word == "requests") {
        return requests_for_wasm();
    }
    let groups: [(&str, fn()); 8] = [
        ("layers", layers),
        ("planning", planning),
        ("top-k", mapped_top_k),
        ("mappings", growth_of_plans),
        ("growth", growth),
        ("simulation", simulation),
        ("checking", checking),
        ("ipus", more_ipus),
    ];
    for (name, measure) in groups {
        if support::is_chosen(name) {
            measure();
        }
    }
}

fn plan(scenario: &Workload) -> Study {
    Study::plan(scenario.clone()).unwrap()
}
