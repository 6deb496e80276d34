//! How a softmax runs.

use super::listed;
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::ipu::Bytes;
use crate::core::study::{Site, Study};
use crate::core::words::{count, percent, plural};
use crate::present::explain::BriefNumber;

/// The values of a tensor's first row.
fn first_row(site: Site) -> Option<Vec<f64>> {
    site.rows().elements_of(Default::default()).map(|element| site.value(element)).collect()
}

pub fn calls(study: &Study) -> Option<Vec<String>> {
    let logits = study.results().next()?.input(0);
    Some(vec![
        format!(
            "A softmax turns a row of scores, called logits, into probabilities that add up to 1. \
             The first row here is {}.",
            listed(first_row(logits)?)
        ),
        format!(
            "PopLibs does it in {}. Read them from left to right: the row is reduced to its \
             maximum, and later to a sum, and each is then applied to the whole row.",
            plural(study.program.calls.len(), "call")
        ),
    ])
}

pub fn gathering(study: &Study) -> Option<Vec<String>> {
    let max = study.results().next()?;
    let plan = study.program.group(max.group).plan();
    Some(vec![
        format!(
            "The row is spread over {}, so no tile can see its maximum. Each finds the largest of \
             its own values, and sends it to one tile.",
            plural(plan.inputs[0].mapping.tiles_used(), "tile")
        ),
        format!(
            "This is an ordinary reduction. It ends on {}, which is now the only one to know that \
             the maximum is {}.",
            plan.outputs[0].cell(SeenIndex(0)).tile,
            BriefNumber::new(max.value(SeenIndex(0))?)
        ),
    ])
}

pub fn sending_back(study: &Study, step: StepNumber) -> Option<Vec<String>> {
    let traffic = &study.cost.step(step)?.traffic;
    let sent: Bytes = study.program.target.each_tile().map(|tile| traffic.sent(tile)).sum();
    let is_sending_back =
        |result: &Site| result.inputs().any(|it| it.elements() < result.elements());
    let steps =
        |result: Site| study.program.call(study.program.group(result.group).call).steps.clone();
    let cycles =
        study.results().filter(is_sending_back).map(|it| study.cost.cycles_of(steps(it)).0);
    Some(vec![
        format!(
            "Every tile must subtract the maximum, so it is sent back to the other {}. This is a \
             multicast: {} are sent, and {} arrive.",
            plural(traffic.receivers(), "tile"),
            sent,
            traffic.total
        ),
        format!(
            "The sum is later sent back in the same way. The two calls that do this take about {} \
             of the layer's time.",
            percent(cycles.sum(), study.cost.cycles().0)
        ),
    ])
}

pub fn overflow(study: &Study) -> Option<Vec<String>> {
    let logits = first_row(study.results().next()?.input(0))?;
    let largest = logits.iter().copied().reduce(f64::max)?;
    let probabilities = first_row(study.results().next_back()?)?;
    let outcome = match probabilities.iter().filter(|value| !value.is_finite()).count() {
        0 => format!(
            "With the maximum subtracted, no exponential is more than 1. The likeliest value has a \
             probability of {}, just as it had before.",
            BriefNumber::new(probabilities.into_iter().reduce(f64::max)?)
        ),
        spoiled => format!(
            "Leaving out the maximum saves two calls, but the exponentials overflow to infinity. \
             Of the row's {} results, {} are now NaN: not a number.",
            count(logits.len()),
            count(spoiled)
        ),
    };
    Some(vec![
        format!(
            "Adding the same amount to every logit should change nothing. But the largest is now \
             {}, and a float cannot hold the exponential of that.",
            BriefNumber::new(largest)
        ),
        outcome,
    ])
}
