//! Why the mapping matters.

use super::{first_census, fold, holders};
use crate::core::index::StageIndex;
use crate::core::study::GroupStudy;
use crate::core::words::{self, count, plural};
use crate::present::explain::phrases::{partials_per_output, tiles_do};

pub fn mapping(GroupStudy { routine, .. }: &GroupStudy) -> Option<Vec<String>> {
    let input = &routine.inputs[0];
    Some(vec![
        format!(
            "A tile mapping says which tile holds each value. The default shares them out in \
             memory order: here {} go to {}, up to {} each.",
            plural(input.elements(), "value"),
            plural(holders(routine), "tile"),
            count(input.mapping.sizes().iter().max()?)
        ),
        format!(
            "Batch norm needs a sum for each of {}. Which channels a tile holds depends on the \
             order of the values in memory.",
            plural(fold(routine)?.matrix.columns, "channel")
        ),
    ])
}

pub fn storage_order(GroupStudy { routine, cost, .. }: &GroupStudy) -> Option<Vec<String>> {
    const DIGITS: usize = 2;
    let census = first_census(routine)?;
    let channels_each = census.partials as f64 / census.tiles_with_partials as f64;
    let holding = if census.partials == census.tiles_with_partials * census.columns {
        format!(
            "The channels are interleaved in memory, so every tile holds all {}.",
            count(census.columns)
        )
    } else {
        format!(
            "A channel's values are together in memory, so the average tile holds only ≈{} of the \
             {}.",
            words::value(channels_each, DIGITS),
            plural(census.columns, "channel")
        )
    };
    Some(vec![
        holding,
        format!(
            "A tile makes a partial for each channel that it holds, which is {} in all. The plan \
             has {} and moves {}.",
            count(census.partials),
            plural(routine.stages.len(), "stage"),
            cost.exchanged()
        ),
    ])
}

pub fn spread(GroupStudy { routine, cost, .. }: &GroupStudy) -> Option<Vec<String>> {
    let matrix = &fold(routine)?.matrix;
    let local = routine.steps_of(StageIndex(0).alone());
    let gathering = cost.cycles_of(local.end..routine.all_steps().end);
    Some(vec![
        format!(
            "A softmax needs {} of {} each. The default mapping spreads them over {}, which add \
             their own values in ≈{}.",
            plural(matrix.columns, "sum"),
            plural(matrix.rows, "value"),
            plural(holders(routine), "tile"),
            cost.cycles_of(local)
        ),
        format!(
            "Bringing their partials together then takes ≈{gathering}, or {} of the time. The pale \
             bars show tiles waiting.",
            words::percent(gathering.0, cost.cycles().0)
        ),
    ])
}

pub fn advice(GroupStudy { routine, cost, .. }: &GroupStudy) -> Option<Vec<String>> {
    Some(vec![
        format!(
            "With this mapping {} the values, and leave {}. The plan has {} and takes ≈{}.",
            tiles_do(holders(routine), "hold"),
            partials_per_output(first_census(routine)?),
            plural(routine.stages.len(), "stage"),
            cost.cycles()
        ),
        "“Make it faster” runs the same search on a tensor of your own. It also says what copying to \
         the new mapping would cost."
            .into(),
    ])
}
