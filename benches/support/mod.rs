//! What the benchmarks share: scenarios from JSON, the heap's peak, and a stand-in for the page.

use json::Value;
use peak_alloc::PeakAlloc;
use std::hint::black_box;
use tilescope::internals::draw::{ViewKind, ViewState};
use tilescope::internals::engine::{Caller, FileId, Reply, Request, Revision, Source, Wanted};
use tilescope::internals::scenario::{Dataset, Workload};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The most that some work adds to the heap, in megabytes.
pub fn peak_megabytes<T>(work: impl FnOnce() -> T) -> f64 {
    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    black_box(work());
    (HEAP.peak_usage() - before) as f64 / 1e6
}

/// Whether one of the arguments is part of this name, or there are none but cargo's own.
pub fn is_chosen(name: &str) -> bool {
    let mut chosen = std::env::args().skip(1).filter(|word| !word.starts_with("--")).peekable();
    chosen.peek().is_none() || chosen.any(|word| name.contains(&word))
}

pub fn parsed(scenario: &Value) -> Workload {
    Workload::parse(&scenario.to_string()).unwrap()
}

pub struct Worker;

impl Caller for Worker {
    fn open(
        &mut self,
        _: &FileId,
    ) -> tilescope::internals::problem::Result<Box<dyn tilescope::internals::import::SeekableFile>>
    {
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
pub fn loading(scenario: &Workload) -> Request {
    let source = Source {
        revision: Revision(1),
        scenario: scenario.to_json(),
        operation: Default::default(),
        files: Default::default(),
        data_left_out: false,
    };
    let view = ViewKind::first_for(scenario, Default::default());
    let view = ViewState { view, size: [1208.0, 720.0], ..ViewState::default() };
    Request::Load { source, with_values: true, wanted: Wanted { view, ..Wanted::default() } }
}
