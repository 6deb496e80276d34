//! How an IPU adds.

use super::{first_census, fold, holders, listed};
use crate::core::index::StepNumber;
use crate::core::ipu::{Cycles, WORKERS};
use crate::core::program::Phase;
use crate::core::study::GroupStudy;
use crate::core::words::{self, count, plural};
use crate::present::explain::phrases::{partials_per_output, spread, tiles_do};

pub fn tiles(GroupStudy { routine, .. }: &GroupStudy) -> Option<Vec<String>> {
    let matrix = &fold(routine)?.matrix;
    Some(vec![
        "An IPU is many small processors, called tiles. Each has its own memory, and cannot read \
         another tile's."
            .into(),
        format!(
            "Here {} a table of {} and {}. A value has the colour of its tile. We want the sum of \
             each column.",
            tiles_do(holders(routine), "share"),
            plural(matrix.rows, "row"),
            plural(matrix.columns, "column")
        ),
    ])
}

pub fn partials(GroupStudy { routine, .. }: &GroupStudy) -> Option<Vec<String>> {
    let values = plural(routine.inputs[0].elements(), "value");
    let outcome = match first_census(routine) {
        Some(census) => format!(
            "No tile has a whole column, so the results are partials: parts of the final sums. \
             {values} have become {}, which must still be brought together.",
            plural(census.partials, "partial")
        ),
        None => format!(
            "All the values of each sum are on one tile, so {values} have become {} and there is \
             nothing to send.",
            plural(fold(routine)?.matrix.columns, "finished sum")
        ),
    };
    Some(vec!["First, every tile adds up what it holds. They all work at once.".into(), outcome])
}

pub fn workers(
    GroupStudy { routine, cost, .. }: &GroupStudy,
    step: StepNumber,
) -> Option<Vec<String>> {
    let vertices = routine.step(step)?.action.vertex_stats_on(cost.step(step)?.slowest);
    let columns = plural(fold(routine)?.matrix.columns, "column");
    let sharing = match vertices.iter().map(|alike| alike.count).sum::<usize>().min(WORKERS) {
        1 => format!(
            "A worker adds several neighbouring columns at once, so here one worker is enough for \
             all {columns}."
        ),
        busy => format!(
            "A tile has {WORKERS} workers, which take turns a cycle at a time. Here {busy} of them \
             share the {columns}."
        ),
    };
    let worker = "Inside a tile, the adding is done by a worker: a hardware thread that runs one \
                  small task, called a vertex, at a time.";
    Some(vec![worker.into(), sharing])
}

pub fn exchange(study: &GroupStudy, step: StepNumber) -> Option<Vec<String>> {
    let traffic = &study.cost.step(step)?.traffic;
    let receiver = study.routine.target.each_tile().max_by_key(|&tile| traffic.received(tile))?;
    Some(vec![
        format!(
            "Next the tiles sync: each waits until all have finished. Then they exchange. Here {} \
             {} of partials to {receiver}.",
            tiles_do(traffic.senders(), "send"),
            traffic.received(receiver)
        ),
        "This is the bulk-synchronous parallel model, or BSP. Compute, sync and exchange make one \
         superstep, and every IPU program is a series of supersteps."
            .into(),
    ])
}

pub fn finish(study: &GroupStudy, step: StepNumber) -> Option<Vec<String>> {
    let cost = study.cost.step(step)?;
    let sums = &study.simulation.as_ref()?.outputs[0];
    Some(vec![
        format!(
            "Now {} has {}, and adds them. The sums are {}.",
            cost.slowest,
            partials_per_output(first_census(&study.routine)?),
            listed(sums.iter())
        ),
        format!(
            "Meanwhile {}. PopLibs shares out columns in groups, called grains, and {} are too few \
             to split between tiles.",
            tiles_do(study.routine.target.tiles - cost.tiles_busy(), "wait"),
            plural(fold(&study.routine)?.matrix.columns, "column")
        ),
    ])
}

/// `step` is the exchange that ends the superstep.
pub fn superstep(GroupStudy { cost, .. }: &GroupStudy, step: StepNumber) -> Option<Vec<String>> {
    let [computing, sending] = [cost.step(step.previous())?, cost.step(step)?];
    let compute = computing.busy(computing.slowest);
    let exchange = sending.busy(sending.slowest);
    let sync = computing.sync + sending.sync;
    Some(vec![
        "Time runs left to right, with a row for each tile. In the bulk-synchronous model a \
         superstep costs the slowest tile's compute, plus the sync, plus the busiest tile's \
         exchange."
            .into(),
        format!(
            "Here that is ≈{} of compute, ≈{} of sync and ≈{} of exchange, which make ≈{}. A sync \
             costs the same however little is sent.",
            count(compute.0),
            count(sync.0),
            count(exchange.0),
            compute + sync + exchange
        ),
    ])
}

pub fn binary_tree(GroupStudy { routine, cost, .. }: &GroupStudy) -> Option<Vec<String>> {
    let values = fold(routine)?.matrix.rows;
    let exchanges = routine.steps.iter().filter(|step| step.action.is_exchange()).count();
    let sync: Cycles = cost.of_steps(routine.all_steps()).iter().map(|step| step.sync).sum();
    let method = if routine.planner.is_poplibs() {
        format!("PopLibs sends all {} to one tile, which adds them.", plural(values, "value"))
    } else {
        format!(
            "Textbooks add {} in pairs, so that each superstep halves the partials that are left. \
             To show that, we have lowered PopLibs' limit to 2 partials.",
            plural(values, "value")
        )
    };
    let price = format!(
        "That takes {} and ≈{}, of which ≈{} are spent on syncs. An addition is far cheaper than a \
         superstep.",
        plural(exchanges, "exchange"),
        cost.cycles(),
        count(sync.0)
    );
    Some(vec![method, price])
}

pub fn straggler(
    GroupStudy { routine, cost, .. }: &GroupStudy,
    step: StepNumber,
) -> Option<Vec<String>> {
    let cost = cost.step(step)?;
    let input = &routine.inputs[0];
    let held = count(input.mapping.sizes()[cost.slowest.index()]);
    let longest = cost.busy(cost.slowest);
    let shortest = routine.target.each_tile().map(|tile| cost.busy(tile)).min()?;
    let outcome = if shortest < longest {
        format!(
            "Here {} holds {held} of {} and adds for ≈{longest}. The quickest tile is done in ≈{}, \
             and waits for ≈{}.",
            cost.slowest,
            plural(input.elements(), "value"),
            count(shortest.0),
            count(longest.beyond(shortest).0)
        )
    } else {
        format!(
            "Here each tile holds {held} values and adds for ≈{longest}, so none waits in step {step}."
        )
    };
    let rule = "No tile passes a sync until all reach it, so a step lasts as long as its slowest tile, the straggler.";
    Some(vec![rule.into(), outcome])
}

pub fn third_stage(GroupStudy { routine, .. }: &GroupStudy) -> Option<Vec<String>> {
    let census = first_census(routine)?;
    let limit = count(census.limit);
    let stages = plural(routine.stages.len(), "stage");
    let middle = routine.stages.iter().find(|it| matches!(it.phase, Phase::Intermediate { .. }));
    let outcome = match middle {
        None => format!("PopLibs adds up to {limit} on a single tile, so the plan has {stages}."),
        Some(middle) => format!(
            "That is over PopLibs' limit of {limit}: too many to leave to one tile while the rest \
             wait. A middle stage first adds them in groups, down to {}, so the plan has {stages}.",
            spread(middle.depths?.after, "partial")
        ),
    };
    let funnel = format!(
        "The funnel narrows as each output has fewer partials. The table is on {}, which make {}.",
        plural(holders(routine), "tile"),
        partials_per_output(census)
    );
    Some(vec![funnel, outcome])
}

pub fn middle_stage(
    GroupStudy { routine, cost, .. }: &GroupStudy,
    step: StepNumber,
) -> Option<Vec<String>> {
    let census = first_census(routine)?;
    let depths = routine.stage(routine.step(step)?.stage).depths?;
    Some(vec![
        format!(
            "To make a middle stage small enough to read, we have lowered the limit to {}. Now {} \
             need a middle stage.",
            count(census.limit),
            partials_per_output(census)
        ),
        format!(
            "They are split into pieces, which {} at the same time. That leaves {} for the last \
             stage. The picture shows one piece.",
            tiles_do(cost.step(step)?.tiles_busy(), "add"),
            spread(depths.after, "partial")
        ),
    ])
}

pub fn whole_chip(GroupStudy { routine, cost, .. }: &GroupStudy) -> Option<Vec<String>> {
    let matrix = &fold(routine)?.matrix;
    Some(vec![
        format!(
            "GPT-2's layer norm adds the squares of {} for each of {}. They are on {} of the \
             chip's {}.",
            plural(matrix.rows, "activation"),
            plural(matrix.columns, "token"),
            count(holders(routine)),
            plural(routine.target.tiles, "tile")
        ),
        format!(
            "The steps are the same: add, sync, exchange, add. With {}, it takes {} and ≈{}.",
            partials_per_output(first_census(routine)?),
            plural(routine.stages.len(), "stage"),
            words::duration(routine.target.clock.seconds(cost.cycles()))
        ),
    ])
}
