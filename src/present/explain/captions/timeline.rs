//! The timeline's finding, and its labels.

use super::Caption;
use super::network::labels;
use crate::core::cost::{Activity, StepCost, TileTime};
use crate::core::index::{BatchRow, StepNumber};
use crate::core::ipu::{Cycles, Tile};
use crate::core::layout::ranges;
use crate::core::study::Study;
use crate::core::wires::RowNetwork;
use crate::core::words::{self, count, duration, percent, plural};
use crate::present::explain::phrases::tiles_do;
use crate::present::explain::{Text, phases, text};
use std::ops::Range;

pub const FINISHED: [&str; 2] = ["waiting: these tiles have no work left", "waiting"];
pub const AXIS: &str = "≈ cycles";

pub fn activity(activity: Activity) -> &'static str {
    match activity {
        Activity::StartUp => "start-up",
        Activity::Sync => "sync",
        Activity::SyncAcrossIpus => "sync across IPUs (assumed)",
        Activity::Exchange => "exchange",
        Activity::ExchangeBetweenIpus => "exchange between IPUs (assumed)",
        Activity::Compute => "compute",
        Activity::Waiting => "waiting",
    }
}

/// The name of a large bar, from the fullest form to the shortest.
pub fn in_plain_words(of: Activity) -> Vec<&'static str> {
    let fuller = (of == Activity::Waiting).then_some("waiting for others");
    fuller.into_iter().chain([activity(of)]).collect()
}

/// An activity with its share of all the tiles' time.
pub fn legend_key(time: &TileTime, of: Activity) -> String {
    let gloss = match of {
        Activity::Sync => " (all tiles line up)",
        Activity::Exchange => " (data moves)",
        _ => "",
    };
    format!("{}{gloss}: {}", activity(of), percent(time.of(of), time.all()))
}

/// Where the time goes, and then what happens in the present step, if one is singled out.
pub fn caption(study: &Study, time: &TileTime, now: Option<StepNumber>) -> Caption {
    /// Waiting is the finding if it takes more than one part in this many.
    const NOTABLE_WAIT: u64 = 4;
    let about = |cycles| match percent(cycles, time.all()) {
        share if cycles == time.all() || cycles * 200 > time.all() * 199 => share,
        share => format!("about {share}"),
    };
    let waiting = time.of(Activity::Waiting);
    let start_up = time.of(Activity::StartUp);
    let compute = time.of(Activity::Compute);
    let moving = time.all() - waiting - start_up - compute;
    let (headline, why) = if waiting * NOTABLE_WAIT > time.all() {
        let headline = format!("Tiles spend {} of the time waiting", about(waiting));
        (headline, why_waiting(study))
    } else if compute >= start_up.max(moving) {
        let headline = format!("Tiles spend {} of the time computing", about(compute));
        (headline, "Tiles take turns to compute and to exchange data, all in step.".into())
    } else if moving >= start_up {
        let headline = format!("Tiles spend {} of the time on exchanges", about(moving));
        (headline, "Each exchange begins with a sync, however little it moves.".into())
    } else {
        let headline = format!("Starting up takes {} of the time", about(start_up));
        (headline, "A program pays that once, and this one has little else to do.".into())
    };
    let mut why = Text::from(why);
    if let Some(cost) = now.and_then(|now| study.cost.step(now)) {
        why += text![" ", present_step(cost, study.program.target.tiles)];
    }
    Caption { headline, why }
}

fn why_waiting(study: &Study) -> String {
    let computing = || study.cost.steps.iter().filter(|cost| !cost.is_exchange);
    let ends = computing().next().zip(computing().next_back());
    match ends.map(|(first, last)| (first.tiles_busy(), last.tiles_busy())) {
        Some((first, last)) if 2 * last < first => {
            format!(
                "The work shrinks from {} to {}, and the others must wait.",
                plural(first, "tile"),
                count(last)
            )
        }
        _ => "No tile can start a step until the slowest has finished the one before.".into(),
    }
}

fn present_step(cost: &StepCost, tiles: usize) -> Text {
    let busy = cost.tiles_busy();
    if busy == 0 {
        return "In this step no tile has anything to do.".into();
    }
    let verb = if cost.is_exchange { "exchange" } else { "compute" };
    let data = if cost.is_exchange { " data" } else { "" };
    let waiting = match tiles - busy {
        0 => String::new(),
        1 => " while 1 waits".into(),
        idle => format!(" while {} wait", count(idle)),
    };
    format!("In this step {}{data}{waiting}.", tiles_do(busy, verb)).into()
}

pub fn name(study: &Study) -> String {
    let cycles = study.cost.cycles();
    format!("≈{cycles} (≈{})", duration(study.program.target.clock.seconds(cycles)))
}

pub fn how_to_read(is_grouped: bool, tiles: usize) -> &'static str {
    /// With more tiles than this, neighbours may share a row.
    const FEW_TILES: usize = 64;
    match is_grouped {
        true => "a row for tiles that work alike, paler where only some still work",
        false if tiles > FEW_TILES => {
            "time runs to the right; a thin row shows the busiest of a few tiles"
        }
        false => "time runs to the right, in a row for each tile",
    }
}

/// The link that changes how the rows are made.
pub fn regroup(is_grouped: bool) -> &'static str {
    if is_grouped { "Show each tile" } else { "Group like tiles" }
}

/// The parts of the clock of a whole program, each with its names: single steps, if they are few.
pub fn sections(study: &Study) -> Vec<(Range<StepNumber>, Vec<String>)> {
    const FEW_STEPS: usize = 16;
    if study.cost.steps.len() <= FEW_STEPS {
        let steps = study.cost.numbered_steps();
        return steps.map(|(number, cost)| (number.alone(), step_name(cost.is_exchange))).collect();
    }
    let network = |only| RowNetwork::new(only, BatchRow(0), StepNumber::START);
    match study.only_group().and_then(network) {
        Some(network) => labels::sections(&network),
        None => phases(study).into_iter().map(|period| (period.steps, period.titles)).collect(),
    }
}

/// A step's name on the clock, from the fullest form to the shortest.
pub fn step_name(is_exchange: bool) -> Vec<String> {
    if is_exchange { vec!["exchange".into(), "send".into()] } else { vec!["compute".into()] }
}

pub fn estimate(Cycles(cycles): Cycles) -> String {
    format!("≈{}", count(cycles))
}

/// The name of a row, from the fullest form to the shortest.
pub fn row_name(tiles: &[Tile]) -> Vec<String> {
    if let [tile] = tiles {
        return vec![tile.to_string(), tile.index().to_string()];
    }
    let runs = ranges::of_tiles(tiles.iter().copied());
    vec![format!("tiles {}", words::ranges(&runs, 12)), plural(tiles.len(), "tile")]
}

/// Where the followed value is, or in a step that sends it, where it is going.
pub fn whereabouts(followed: &str, tile: Tile, is_sent: bool) -> String {
    format!("{followed} {} {tile}", if is_sent { "goes to" } else { "is on" })
}

/// The label of the few tiles that do the last step.
pub fn last_workers(tiles: usize) -> [String; 2] {
    [format!("← only {}", tiles_do(tiles, "work")), format!("← {}", plural(tiles, "tile"))]
}

pub fn start_up_tip(study: &Study) -> String {
    format!("start-up: ≈{} on every tile, paid once", study.cost.start_up())
}

/// What some tiles do in a step, given how long the quickest and the slowest of them work.
pub fn own_time(least: Cycles, most: Cycles, cost: &StepCost) -> String {
    let waited = cost.busy(cost.slowest).beyond(most);
    if most == Cycles(0) {
        "no work".into()
    } else if least < most {
        format!("≈{} to {most} of work", count(least.0))
    } else if waited == Cycles(0) {
        format!("≈{most} of work")
    } else {
        format!("≈{most} of work, then ≈{} waiting", count(waited.0))
    }
}

pub fn step_tip(number: StepNumber, cost: &StepCost) -> String {
    let kind = if cost.is_exchange { "exchange" } else { "compute" };
    let slowest = cost.slowest;
    let whole = format!("Step {number} takes ≈{}", cost.cycles());
    if cost.sync == Cycles(0) {
        return format!("{whole} of {kind} on the slowest, {slowest}");
    }
    let sync = activity(Activity::of_sync(cost));
    let work = estimate(cost.busy(slowest));
    format!(
        "{whole}: {} of {sync}, then {work} of {kind} on the slowest, {slowest}",
        estimate(cost.sync)
    )
}
