//! The timeline as trace events, which Perfetto and speedscope open.

use crate::explain::narrate;
use crate::index::StepNumber;
use crate::ipu::Cycles;
use crate::study::Study;
use json::{Value, json};

/// Past this many slices, tiles are sampled evenly, and each step's slowest tile is kept.
const MOST_SLICES: usize = 400_000;

pub fn trace(study: &Study) -> String {
    let Study { program, cost, .. } = study;
    // Whole nanoseconds survive import exactly. Slices end where the next begins, so they never overlap.
    let nanoseconds = |cycles: Cycles| (program.target.chip.seconds(cycles) * 1e9).round() as u64;
    let micro = |nanoseconds: u64| format!("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
    let slice = |track: usize, name: &str, from: Cycles, cycles: Cycles| {
        let (start, end) = (nanoseconds(from), nanoseconds(from + cycles));
        let (name, at, length, cycles) =
            (Value::from(name), micro(start), micro(end - start), cycles.0);
        format!(
            r#"{{"ph":"X","pid":1,"tid":{track},"name":{name},"ts":{at},"dur":{length},"args":{{"estimated_cycles":{cycles}}}}}"#
        )
    };
    let about = |track: usize, name: &str, args: Value| {
        json!({"ph": "M", "pid": 1, "tid": track, "name": name, "args": args}).to_string()
    };
    let every =
        cost.steps.iter().map(|step| step.tiles_busy()).sum::<usize>().div_ceil(MOST_SLICES).max(1);
    let sampling = if every > 1 { format!("; one tile in {every} shown") } else { String::new() };
    let title = study.scenario.title_or_description();
    let mut events = vec![
        about(1, "process_name", json!({"name": format!("{title} (estimated times{sampling})")})),
        about(1, "thread_name", json!({"name": "steps"})),
        about(1, "thread_sort_index", json!({"sort_index": 0})),
        slice(1, "start-up", Cycles(0), cost.begins(StepNumber::FIRST)),
    ];
    let mut used = vec![false; program.target.tiles];
    for ((number, step), own) in program.numbered_steps().zip(&cost.steps) {
        let begins = cost.begins(number);
        if own.sync.0 > 0 {
            events.push(slice(1, "sync", begins, own.sync));
        }
        events.push(slice(
            1,
            &narrate(study, number).heading,
            begins + own.sync,
            own.busy(own.slowest),
        ));
        let name = if step.action.is_exchange() { "exchange" } else { "compute" };
        for tile in program.target.each_tile().filter(|&tile| own.busy(tile).0 > 0) {
            if tile.index() % every == 0 || tile == own.slowest {
                used[tile.index()] = true;
                events.push(slice(tile.index() + 2, name, begins + own.sync, own.busy(tile)));
            }
        }
    }
    for tile in program.target.each_tile().filter(|tile| used[tile.index()]) {
        events.push(about(tile.index() + 2, "thread_name", json!({"name": tile.to_string()})));
        events.push(about(
            tile.index() + 2,
            "thread_sort_index",
            json!({"sort_index": tile.index() + 1}),
        ));
    }
    format!("{{\"traceEvents\":[\n{}\n]}}\n", events.join(",\n"))
}
