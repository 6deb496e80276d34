//! What there is before the first step, and what is to be done with it.

use super::{Narration, map};
use crate::core::index::StageIndex;
use crate::core::ipu::Op;
use crate::core::program::{Fold, Goal, Ranking, Routine};
use crate::core::study::GroupStudy;
use crate::core::words::{count, plural};
use crate::present::explain::phrases::{the_best, tiles_do};
use crate::present::explain::stage_reason;

pub fn narrate(study: &GroupStudy) -> Narration {
    let routine = &study.routine;
    let task = match &routine.goal {
        Goal::Fold(fold) => fold_task(fold),
        Goal::Map(goal) => map::task(study, goal),
        Goal::Ranking(ranking) => {
            ranking_task(ranking, routine.swaps().count()) + &shuffling(ranking, routine)
        }
    };
    let mut why = Vec::new();
    if routine.steps.is_empty() {
        why.push(stage_reason(routine, StageIndex(0)));
    }
    let making_indices = if study.cost.indices.0 > 0 { " and make the indices" } else { "" };
    Narration {
        stage: "Before the first step".into(),
        heading: "Start".into(),
        what: format!("{} {task}", holding(routine)),
        why: why.into_iter().map(Into::into).collect(),
        cost: format!("≈{} to start the program{making_indices}", study.cost.start_up()).into(),
        slowest: None,
    }
}

fn holding(routine: &Routine) -> String {
    let input = &routine.inputs[0];
    if input.elements() == 0 {
        return "The input is empty.".into();
    }
    let noun = format!("{} value", routine.variable(input.var).element);
    let tiles_hold = tiles_do(input.mapping.tiles_used(), "hold");
    let copy =
        if routine.relocation().is_some() { ", to be copied into another layout" } else { "" };
    format!("{tiles_hold} {}{copy}.", plural(input.elements(), &noun))
}

fn fold_task(Fold { matrix, op, mean, update, .. }: &Fold) -> String {
    let each_output = match matrix.columns {
        0 => return "There are no outputs to make.".into(),
        1 => "The one output".into(),
        columns => format!("Each of {} outputs", count(columns)),
    };
    let squares = *op == Op::SquareAdd;
    match matrix.rows {
        0 if *update => format!("{each_output} will keep its old value."),
        0 => format!("{each_output} will be the starting value of {op}."),
        1 if squares => format!("{each_output} will come from the square of one value."),
        1 => format!("{each_output} will come from one value."),
        rows if mean.is_some() => {
            let rows = count(rows);
            format!(
                "{each_output} will come from the mean of {rows} values: their sum, scaled by 1/{rows}."
            )
        }
        rows if squares => format!("{each_output} will add the squares of {} values.", count(rows)),
        rows => format!("{each_output} will combine {} values by {op}.", count(rows)),
    }
}

fn ranking_task(&Ranking { batch, n, k, largest, .. }: &Ranking, rounds: usize) -> String {
    if batch * k == 0 {
        return "The result will have no elements.".into();
    }
    if rounds == 0 {
        return "Every key is kept and none needs ordering, so they will only be copied.".into();
    }
    let task = match (k == n, batch) {
        (true, 1) => "sort them".into(),
        (true, _) => format!("sort each of {} rows", count(batch)),
        (false, 1) => format!("find {}", the_best(k, largest)),
        (false, _) => format!("find {} in each of {} rows", the_best(k, largest), count(batch)),
    };
    format!("{} of compare-and-swap will {task}.", plural(rounds, "round"))
}

/// PopLibs ranks only the last dimension.
fn shuffling(&Ranking { dim, .. }: &Ranking, routine: &Routine) -> String {
    if dim + 1 == routine.inputs[0].shape.len() {
        return String::new();
    }
    format!(" Rows run along dimension {dim}, which a view shuffles last for PopLibs.")
}
