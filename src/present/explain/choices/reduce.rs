//! The choices of `popops::reduce`.

use super::Choice;
use crate::core::layout::ranges;
use crate::core::program::{Census, Cut, ReduceDecision, SiteEstimates};
use crate::core::thresholds::{PlannerOptions, Threshold};
use crate::core::words::{self, count, plural};
use crate::present::explain::phrases::{partials_per_output, tiles_do};
use std::ops::Range;

const NEXT_STAGE: &[Threshold] = &[
    Threshold::MaxPartialsPerColumn,
    Threshold::ShortcutTilesPercent,
    Threshold::ShortcutDepthFactor,
];

pub fn choice(decision: &ReduceDecision, planner: PlannerOptions) -> Choice {
    match *decision {
        ReduceDecision::NoOutputs { rows } => {
            too_few_rows(rows, 0).so("The output has no elements.")
        }
        ReduceDecision::FillOutput { columns } => too_few_rows(0, columns)
            .so("The input is empty, so each output is the operation's starting value."),
        ReduceDecision::KeepOldOutput { columns } => {
            too_few_rows(0, columns).so("The input is empty, so the output keeps its old values.")
        }
        ReduceDecision::OneRow { columns } => too_few_rows(1, columns)
            .so("Each output has exactly one input, so an element-wise map does the work."),

        ReduceDecision::SingleStage { columns, tiles } => {
            Choice::by_rule("One stage is enough when no column spans tiles")
                .count("columns", columns)
                .count("tiles", tiles)
                .so("All of an output's values lie on one tile, so that tile can finish it.")
        }
        ReduceDecision::PackOutputs { columns, element, grain } => {
            Choice::by_rule("Outputs smaller than a word are not left one to a tile")
                .count("columns", columns)
                .count("grain", grain)
                .so(format!(
                    "A tile's one {element} output would be less than a word, so the output is \
                     mapped in grains of {grain}."
                ))
        }
        ReduceDecision::Renumber { columns, ref first_runs } => renumber(columns, first_runs),
        ReduceDecision::LocalStage { inputs, partials } => {
            local_stage(inputs, partials).so(format!(
                "Some values of an output lie on the same tile. Reducing those first leaves {} in \
             place of {}.",
                plural(partials, "partial"),
                plural(inputs, "value")
            ))
        }
        ReduceDecision::InputsArePartials { inputs } => local_stage(inputs, inputs).so(
            "No tile holds two values of an output, so there is nothing to reduce locally: the \
             inputs are the partials.",
        ),

        ReduceDecision::MiddleStage(census) => against_limit(census).so(format!(
            "{} is over the limit of {}, so they are first reduced in groups.",
            partials_per_output(census),
            census.limit
        )),
        ReduceDecision::FinishWithinLimit(census) => against_limit(census).so(format!(
            "{} is within the limit of {}, so this stage finishes the job.",
            partials_per_output(census),
            census.limit
        )),
        ReduceDecision::FinishWellSpread(census) => well_spread(census, planner),

        ReduceDecision::CastLonePartials { tiles } => {
            cast(tiles, &format!("{} only one half partial", tiles_do(tiles, "hold")))
        }
        ReduceDecision::CastForLoneOutput => cast(0, "A tile holds only one element of the output"),
        ReduceDecision::Cut(figures) => cut(figures),

        ReduceDecision::CreateOutput { columns, min_per_tile, tiles } => {
            let vectors = plural(planner.get(Threshold::MinOutputVectors), "vector");
            Choice::by_rule(format!(
                "A created output is mapped linearly, at least {vectors} per tile"
            ))
            .set_by(&[Threshold::MinOutputVectors])
            .count("columns", columns)
            .count("minimum elements per tile", min_per_tile)
            .count("tiles used", tiles)
            .so(format!(
                "The planner creates the output: {} on {}.",
                plural(columns, "element"),
                plural(tiles, "tile")
            ))
        }
        ReduceDecision::ReduceAtDestination(estimates) => sites(estimates).so(format!(
            "The stage runs where the output lives: PopLibs estimates ≈{}, against ≈{} spread \
             evenly.",
            estimates.at_destination,
            count(estimates.spread_evenly.0)
        )),
        ReduceDecision::ReduceEvenly(estimates) => sites(estimates).so(format!(
            "The stage is spread evenly, wherever the output lives: PopLibs estimates ≈{}, against \
             ≈{} on the output's own tiles.",
            estimates.spread_evenly,
            count(estimates.at_destination.0)
        )),
    }
}

fn too_few_rows(rows: usize, columns: usize) -> Choice {
    let choice = Choice::by_rule("Only two or more rows need reducing");
    choice.count("rows", rows).count("columns", columns)
}

fn renumber(columns: usize, first_runs: &[Range<usize>]) -> Choice {
    let mut order = words::join(first_runs.iter().map(words::range), ", ");
    let unlisted = columns - ranges::total(first_runs);
    if unlisted > 0 {
        order += &format!(" and {} more", count(unlisted));
    }
    Choice::by_rule("Columns that are neighbours in memory are made neighbours in the plan")
        .count("columns", columns)
        .so(format!(
            "The outputs' columns lie out of order in memory, so the planner takes them in \
             memory's order: {order}."
        ))
}

fn local_stage(inputs: usize, partials: usize) -> Choice {
    let choice = Choice::by_rule("A local stage runs if any tile holds two values of one column");
    choice.count("inputs", inputs).count("partials", partials)
}

fn against_limit(census: Census) -> Choice {
    let rule = format!("Add a stage while columns average more than {} partials", census.limit);
    let choice = with_census(Choice::by_rule(rule), census);
    // Past the limit, the shortcut to the last stage had a say too.
    let is_over = census.partials as u64 > census.columns as u64 * census.limit as u64;
    choice.set_by(if is_over { NEXT_STAGE } else { &[Threshold::MaxPartialsPerColumn] })
}

fn well_spread(census: Census, planner: PlannerOptions) -> Choice {
    let percent = planner.get(Threshold::ShortcutTilesPercent);
    let factor = planner.get(Threshold::ShortcutDepthFactor);
    let rule = if census.tiles_per_ipu < census.tiles {
        format!(
            "Finish if partials are on more tiles than {percent}% of one IPU, and each column has \
             fewer than {factor}√(tiles per IPU)"
        )
    } else {
        format!(
            "Finish if over {percent}% of the tiles hold partials and each column has fewer than \
             {factor}√tiles"
        )
    };
    with_census(Choice::by_rule(rule), census).set_by(NEXT_STAGE).so(format!(
        "Partials already cover {} of {} and no output has more than {}, so this stage finishes \
         the job.",
        count(census.tiles_with_partials),
        plural(census.tiles, "tile"),
        count(census.deepest)
    ))
}

fn with_census(choice: Choice, census: Census) -> Choice {
    let choice = choice
        .count("partials", census.partials)
        .count("columns", census.columns)
        .count("most partials of a column", census.deepest)
        .count("tiles with partials", census.tiles_with_partials)
        .count("tiles", census.tiles);
    if census.tiles_per_ipu < census.tiles {
        choice.count("tiles per IPU", census.tiles_per_ipu)
    } else {
        choice
    }
}

fn cast(tiles_with_one_partial: usize, cause: &str) -> Choice {
    Choice::by_rule("Cast half partials of a sum to float if any might travel alone")
        .count("tiles with one partial", tiles_with_one_partial)
        .so(format!(
            "{cause}, but the exchange moves 4-byte words, so the partials are cast to float first."
        ))
}

fn cut(cut: Cut) -> Choice {
    let rule = "Cut by column down to the grain, then by row; deal the pieces from a tile \
                picked by a hash of the shape";
    Choice::by_rule(rule)
        .set_by(&[Threshold::GrainVectors])
        .count("grain", cut.grain)
        .count("column ranges", cut.column_runs)
        .count("after merging to the grain", cut.strips)
        .count("pieces", cut.pieces)
        .count("start tile", cut.start_tile.index())
        .so(format!(
            "The partials are cut into {} of up to {}, dealt out from {}.",
            plural(cut.pieces, "piece"),
            plural(cut.deepest, "row"),
            cut.start_tile
        ))
}

fn sites(estimates: SiteEstimates) -> Choice {
    Choice::by_rule("Reduce at the destination only if that is estimated to be faster")
        .figure("estimated cycles at the destination", estimates.at_destination.0 as f64)
        .figure("estimated cycles spread evenly", estimates.spread_evenly.0 as f64)
}
