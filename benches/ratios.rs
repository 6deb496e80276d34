//! The native ratios of `docs/performance.md`. It also leaves the requests that `page.bench.js` times in wasm.

use json::{Value, json};
use peak_alloc::PeakAlloc;
use std::hint::black_box;
use std::rc::Rc;
use std::time::{Duration, Instant};
use tilescope::advise::Axis;
use tilescope::check::check;
use tilescope::draw::{ViewKind, ViewState};
use tilescope::engine::{Caller, Engine, FileId, Reply, Request, Revision, Source, Wanted};
use tilescope::plan::plan;
use tilescope::program::Program;
use tilescope::scenario::Dataset;
use tilescope::scenario::Scenario;
use tilescope::scenario::examples::Example;
use tilescope::sim::Simulation;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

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
        "{work:58} {ours:8.2} / {against:8.2} = {:5.2}  (at most {most:.1}){verdict}",
        ours / against
    );
}

fn parsed(scenario: &Value) -> Scenario {
    Scenario::parse(&scenario.to_string()).unwrap()
}

fn example(name: &str) -> Scenario {
    Scenario::parse(&Example::named(name).unwrap().json()).unwrap().without_values()
}

fn row_sums(element: &str, shape: [usize; 2]) -> Scenario {
    parsed(
        &json!({"version": 1, "reduce": {"input": {"shape": shape, "type": element}, "dims": [1]}}),
    )
}

fn floats(scenario: &Scenario) -> Vec<f32> {
    scenario.inputs(None).unwrap().tensors[0].iter().map(|x| x as f32).collect()
}

fn plain_loop(scenario: &Scenario) -> f64 {
    let values = floats(scenario);
    time(|| black_box(&values).iter().sum::<f32>())
}

fn simulating(scenario: &Scenario) -> f64 {
    let program = Rc::new(plan(scenario).unwrap());
    let inputs = scenario.inputs(None).unwrap().tensors;
    time(|| Simulation::run(program.clone(), inputs.clone(), &mut |_| {}))
}

fn planning() {
    let sizes = [10_000_000, 1_000_000].map(|length| row_sums("half", [2, length]));
    let times = sizes.each_ref().map(|scenario| time(|| plan(scenario)));
    row("planning half [2, 10000000] / a plain loop", [times[0], plain_loop(&sizes[0])], 1.0);
    row("that plan / a tenth of the elements", times, 2.0);
    let megabytes = |scenario| {
        let before = HEAP.current_usage();
        HEAP.reset_peak_usage();
        black_box(plan(scenario).unwrap());
        (HEAP.peak_usage() - before) as f64 / 1e6
    };
    row("the same, in peak MB", sizes.each_ref().map(megabytes), 2.0);
}

fn comparisons(scenario: &Scenario) -> f64 {
    plan(scenario)
        .unwrap()
        .swaps()
        .map(|(_, swap)| swap.round.arrangement.comparisons() as f64)
        .sum()
}

fn growth() {
    let examples = [
        "gpt2-layer-norm",
        "batch-norm-nchw",
        "batch-norm-nhwc",
        "softmax",
        "resnet",
        "experts",
        "sort-100k",
        "gpt2-sampling",
    ];
    let mut cases = Vec::from(examples.map(|name| (name.to_owned(), example(name))));
    for mapping in [
        json!({"kind": "single", "tile": 0}),
        json!({"kind": "cyclic", "grain": 16}),
        json!({"kind": "grid", "split": [8, 48]}),
    ] {
        let mut scenario = example("gpt2-layer-norm");
        scenario.tensor_mut().mapping = json::from_value(mapping.clone()).unwrap();
        cases.push((format!("gpt2-layer-norm, {}", mapping["kind"].as_str().unwrap()), scenario));
    }
    for (name, small) in cases {
        let shape = &small.tensor().shape;
        let dim = if shape[0] == 1 || name == "resnet" { 1 } else { 0 };
        let large = Axis::Dimension(dim).set(&small, 10 * shape[dim]).unwrap();
        let most = if small.top_k.is_some() {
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
fn flat_network(program: &Program, mut keys: Vec<f32>) -> Vec<f32> {
    for round in program.swaps().map(|(_, swap)| swap.round) {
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
    let program = plan(&sort).unwrap();
    let keys = floats(&sort);
    assert!(flat_network(&program, keys.clone()).is_sorted());
    row(
        "simulating a 100,000-element sort / a flat network",
        [simulating(&sort), time(|| flat_network(&program, keys.clone()))],
        3.0,
    );
}

fn checking() {
    for name in ["batch-norm-nhwc", "resnet", "sort-100k", "gpt2-sampling"] {
        let scenario = example(name);
        let program = plan(&scenario).unwrap();
        let times = [time(|| check(&program).unwrap()), simulating(&scenario)];
        row(&format!("checking {name} / simulating it"), times, 10.0);
    }
}

struct Worker;

impl Caller for Worker {
    fn open(&mut self, _: &FileId) -> tilescope::problem::Result<Box<dyn tilescope::import::File>> {
        unreachable!("these requests have seeded values")
    }

    fn keep(&mut self, _: &FileId, _: &Dataset) {}

    fn deliver(&mut self, _: Vec<u8>) {}

    fn send(&mut self, reply: Reply) {
        assert!(!matches!(reply, Reply::Refused(_)));
        black_box(postcard::to_allocvec(&reply).unwrap());
    }
}

/// An edit's work: a request to load a scenario and lay out its first view.
fn loading(scenario: &Scenario) -> Request {
    let source = Source {
        revision: Revision(1),
        scenario: scenario.to_json(),
        operation: Default::default(),
        data: None,
        named_data: Default::default(),
        data_left_out: false,
    };
    let view = ViewKind::first_for(scenario);
    let view = ViewState { view, size: [1208.0, 720.0], ..ViewState::default() };
    Request::Load {
        source,
        with_values: true,
        at_end: false,
        wanted: Wanted { view, ..Wanted::default() },
    }
}

fn answering(request: &Request) -> f64 {
    let mut engine = Engine::default();
    time(|| engine.handle(request.clone(), &mut Worker))
}

/// An edit's work grows no faster than the tiles do, with a quarter to spare.
fn more_ipus() {
    for name in ["two-ipus", "gpt2-layer-norm", "batch-norm-nhwc", "gpt2-sampling"] {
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
        "gpt2-layer-norm",
        "batch-norm-nchw",
        "batch-norm-nhwc",
        "resnet",
        "sort-100k",
        "gpt2-sampling",
    ]
    .map(timed);
    std::fs::write("target/requests.json", json!(all).to_string()).unwrap();
}

fn main() {
    println!("Times are in milliseconds.");
    planning();
    growth();
    simulation();
    checking();
    more_ipus();
    requests_for_wasm();
}
