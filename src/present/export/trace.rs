//! The timeline as trace events, which Perfetto and speedscope open.

use crate::core::cost::START;
use crate::core::ipu::{Clock, Cycles, Tile};
use crate::core::study::Study;
use crate::present::explain::narrate;
use json::{Value, json};
use std::collections::BTreeSet;

/// Past this many slices, tiles are sampled evenly, and each step's slowest tile is kept.
const MOST_SLICES: usize = 400_000;

pub fn trace(study: &Study) -> String {
    let Study { program, cost, .. } = study;
    let slices: usize = cost.steps.iter().map(|step| step.tiles_busy()).sum();
    let every = slices.div_ceil(MOST_SLICES).max(1);
    let sampling = if every > 1 { format!("; one tile in {every} shown") } else { String::new() };
    let what_if = if study.program.planner.is_poplibs() { "" } else { "; not PopLibs' plan" };
    let title =
        format!("{} (estimated times{sampling}{what_if})", study.workload.title_or_description());

    let mut events = Events { clock: program.target.clock, lines: Vec::new() };
    events.about(Track::STEPS, "process_name", json!({"name": title}));
    events.name(Track::STEPS, "steps");
    events.slice(Track::STEPS, "start-up", Cycles(0), START);
    if cost.indices > Cycles(0) {
        events.slice(Track::STEPS, "make the indices", START, cost.indices);
    }
    let mut shown = BTreeSet::new();
    for (number, own) in cost.numbered_steps() {
        let begins = cost.begins(number);
        if own.sync > Cycles(0) {
            let name = if own.traffic.crossing.is_empty() { "sync" } else { "sync across IPUs" };
            events.slice(Track::STEPS, name, begins, own.sync);
        }
        let works = begins + own.sync;
        events.slice(Track::STEPS, &narrate(study, number).heading, works, own.busy(own.slowest));
        let name = if own.is_exchange { "exchange" } else { "compute" };
        for tile in program.target.each_tile() {
            let is_sampled = tile.index() % every == 0 || tile == own.slowest;
            if is_sampled && own.busy(tile) > Cycles(0) {
                shown.insert(tile);
                events.slice(Track::of(tile), name, works, own.busy(tile));
            }
        }
    }
    for tile in shown {
        events.name(Track::of(tile), &program.target.tile_in_words(tile));
    }
    format!("{{\"traceEvents\":[\n{}\n]}}\n", events.lines.join(",\n"))
}

/// A row of the timeline, by its place from the top.
#[derive(Clone, Copy)]
struct Track(usize);

impl Track {
    const STEPS: Self = Self(0);

    fn of(tile: Tile) -> Self {
        Self(1 + tile.index())
    }

    /// Perfetto treats thread 0 specially, so threads count from 1.
    fn thread(self) -> usize {
        self.0 + 1
    }
}

struct Events {
    clock: Clock,
    lines: Vec<String>,
}

impl Events {
    /// Whole nanoseconds survive import exactly, so a slice never overlaps the next.
    fn slice(&mut self, track: Track, name: &str, begins: Cycles, cycles: Cycles) {
        let nanoseconds = |cycles| (self.clock.seconds(cycles) * 1e9).round() as u64;
        let start = nanoseconds(begins);
        let end = nanoseconds(begins + cycles);
        self.lines.push(format!(
            r#"{{"ph":"X","pid":1,"tid":{},"name":{},"ts":{},"dur":{},"args":{{"estimated_cycles":{}}}}}"#,
            track.thread(),
            Value::from(name),
            microseconds(start),
            microseconds(end - start),
            cycles.0
        ));
    }

    fn name(&mut self, track: Track, name: &str) {
        self.about(track, "thread_name", json!({"name": name}));
        self.about(track, "thread_sort_index", json!({"sort_index": track.0}));
    }

    fn about(&mut self, track: Track, name: &str, args: Value) {
        let event = json!({"ph": "M", "pid": 1, "tid": track.thread(), "name": name, "args": args});
        self.lines.push(event.to_string());
    }
}

fn microseconds(nanoseconds: u64) -> String {
    format!("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000)
}
