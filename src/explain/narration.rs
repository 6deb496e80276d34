//! What each step does and why, from the plan's own figures.

use crate::cost::StepCost;
use crate::index::StepNumber;
use crate::ipu::Op;
use crate::program::{
    Action, Decision, Fold, Goal, Program, Purpose, Ranking, Swap, VertexKind, VertexStats,
};
use crate::study::Study;
use crate::words::{self, count, plural};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Narration {
    /// The stage that it belongs to.
    pub stage: String,
    pub heading: String,
    pub what: String,
    pub why: Vec<String>,
    pub cost: String,
}

/// `1 tile sends`, `4 tiles send`.
fn tiles_do(tiles: usize, verb: &str) -> String {
    format!("{} {verb}{}", plural(tiles, "tile"), if tiles == 1 { "s" } else { "" })
}

pub fn narrate(study: &Study, number: StepNumber) -> Narration {
    let program = &study.program;
    let (Some(step), Some(cost)) = (program.step(number), study.cost.step(number)) else {
        return start(study);
    };
    let (stage, traffic) = (program.stage(step.stage), &cost.traffic);
    // A stage that also casts explains the cast at that step, and all else at the others.
    let casts = step.action.is_cast();
    let outcomes = |wanted: Option<bool>| -> Vec<_> {
        let fits = |decision: &&Decision| {
            wanted.is_none_or(|cast| decision.rule.starts_with("Cast") == cast)
        };
        stage.decisions.iter().filter(fits).map(|decision| decision.outcome.clone()).collect()
    };
    let mut why =
        Some(outcomes(Some(casts))).filter(|own| !own.is_empty()).unwrap_or_else(|| outcomes(None));
    let sends = format!(
        "{} {} to {}",
        tiles_do(traffic.senders(), "send"),
        traffic.total,
        plural(traffic.receivers(), "tile")
    );
    let (heading, what) = match &step.action {
        Action::Exchange(exchange) => {
            match exchange.purpose {
                Purpose::Fetch => ("Exchange", format!("{sends}.")),
                Purpose::Deliver => {
                    why = vec!["The results were made on other tiles than those that the output is mapped to.".into()];
                    ("Exchange", format!("{sends}, where the output lives."))
                }
                Purpose::Rearrange => {
                    why = vec![
                    "A tile can compare only what it holds, so each pair of the next round is brought together.".into(),
                ];
                    let what = match traffic.total.0 {
                    0 => "Every pair of the next round is already on one tile, so nothing is sent.".into(),
                    _ => format!("{sends}, to pair the keys up."),
                };
                    ("Rearrange", what)
                }
            }
        }
        Action::Swap(swap) => ("Compare and swap", swapping(program, swap)),
        Action::Compute(_) => {
            let follows = |step: &crate::program::Step| {
                step.action.vertex_stats().any(|stats| stats.kind.takes_one_worker())
            };
            let before = program.step(number - 1).filter(|before| before.stage == step.stage);
            if before.is_some_and(|before| before.action.is_exchange()) && !casts {
                why = vec!["The exchange has brought each column's partials to the tile that combines them.".into()];
            } else if before.is_some_and(follows) {
                why = vec!["A tile had fewer columns than workers, so its workers shared the rows; now their results are combined.".into()];
            }
            computing(&step.action, cost)
        }
    };
    let cost = match cost.tiles_busy() {
        0 | 1 => format!("≈{}", cost.cycles()),
        _ => format!("≈{}; {} is the slowest", cost.cycles(), cost.slowest),
    };
    Narration { stage: stage.title.clone(), heading: heading.into(), what, why, cost }
}

fn start(study: &Study) -> Narration {
    let (program, input) = (&study.program, &study.program.inputs[0]);
    let task = match program.goal {
        Goal::Fold(Fold { ref matrix, op, .. }) => {
            let values = if op == Op::SquareAdd { "the squares of " } else { "" };
            let (each, rows) = (
                if matrix.columns == 1 {
                    "The one output".into()
                } else {
                    format!("Each of {} outputs", count(matrix.columns))
                },
                plural(matrix.rows, "value"),
            );
            format!("{each} will combine {values}{rows} by {}.", op.on_partials())
        }
        Goal::Ranking(Ranking { batch, n, k, largest, .. }) => {
            let rows = if batch == 1 {
                String::new()
            } else {
                format!(" in each of {} rows", count(batch))
            };
            let task = if k == n {
                "sort them".into()
            } else {
                format!("find the {} {}", if largest { "largest" } else { "smallest" }, count(k))
            };
            format!(
                "{} of compare-and-swap will {task}{rows}.",
                plural(program.swaps().count(), "round")
            )
        }
    };
    let idle = program.steps.is_empty().then(|| &program.stages[0].decisions[0].outcome);
    Narration {
        stage: "Before the first step".into(),
        heading: "Start".into(),
        what: format!(
            "{} {}. {task}",
            tiles_do(input.mapping.tiles_used(), "hold"),
            plural(input.elements(), &format!("{} value", study.scenario.tensor().element))
        ),
        why: idle.into_iter().cloned().collect(),
        cost: format!("≈{} to start the program", crate::cost::START),
    }
}

fn computing(action: &Action, cost: &StepCost) -> (&'static str, String) {
    let (inputs, outputs): (usize, usize) = (
        action.vertex_stats().map(VertexStats::all_inputs).sum(),
        action.vertex_stats().map(VertexStats::all_outputs).sum(),
    );
    let Some(first) = action.vertex_stats().next() else {
        return ("Compute", "No tile has work.".into());
    };
    let (kernel, tiles) = (first.kernel, cost.tiles_busy());
    let extras = [
        kernel.scale.map(|scale| format!(", scaled by {}", words::value(scale.into(), 4))),
        kernel.update.then(|| ", onto the old output".into()),
    ];
    let extras: String = extras.into_iter().flatten().collect();
    match first.kind {
        VertexKind::Cast if kernel.input == kernel.output => {
            ("Copy", format!("{} a copy of {}.", tiles_do(tiles, "make"), plural(inputs, "value")))
        }
        VertexKind::Cast => (
            "Cast",
            format!(
                "{} {} from {} to {}.",
                tiles_do(tiles, "cast"),
                plural(inputs, "value"),
                kernel.input,
                kernel.output
            ),
        ),
        VertexKind::Fill => {
            ("Fill", format!("{} {}.", tiles_do(tiles, "fill"), plural(outputs, "output")))
        }
        VertexKind::Map => (
            "Map",
            format!("{} {} one by one{extras}.", tiles_do(tiles, "map"), plural(inputs, "value")),
        ),
        _ => {
            let squaring = if kernel.op == Op::SquareAdd { ", squaring each" } else { "" };
            let results = plural(outputs, &format!("{} result", kernel.output));
            (
                "Compute",
                format!(
                    "{} {} to {results}{squaring}{extras}.",
                    tiles_do(tiles, "reduce"),
                    plural(inputs, "value")
                ),
            )
        }
    }
}

fn swapping(program: &Program, swap: &Swap) -> String {
    let (arrangement, batch) = (swap.round.arrangement, program.batch());
    let round = program.swaps().position(|(_, other)| other.keys == swap.keys).unwrap_or(0) + 1;
    let mut what = format!(
        "Round {round} of {}: {} {} of keys, {} apart.",
        program.swaps().count(),
        tiles_do(arrangement.comparing_tiles().len(), "compare"),
        plural(arrangement.comparisons(), "pair"),
        count(arrangement.distance / batch)
    );
    let dropped = arrangement.live - swap.round.discard.survivors(arrangement.live);
    if dropped > 0 {
        what += &format!(
            " Then {} {} discarded.",
            plural(dropped, "key"),
            if dropped == 1 { "is" } else { "are" }
        );
    }
    what
}
