//! The headline of each step of a map, and the labels of its close-up.

use super::Caption;
use super::network::labels::in_quotes;
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::ipu::{Bytes, Function, Tile};
use crate::core::layout::shape::position;
use crate::core::program::{Formula, Goal, Step, StepReason};
use crate::core::scenario::{LayerKind, Operation};
use crate::core::study::{GroupStudy, MapReads, Site};
use crate::core::words::{clipped, plural};
use crate::present::explain::phrases::tiles_do;
use crate::present::explain::{
    BriefNumber, JumpLink, Text, element_jump, formula, narrate_group, outcome_noun, recipes,
    site_name, text, worked,
};
use itertools::Itertools;

/// `result` is the result of `study`, which is a map.
pub fn caption(
    result: Site,
    study: &GroupStudy,
    number: StepNumber,
    followed: Option<&MapReads>,
) -> Caption {
    let recipe = recipes(result).remove(0);
    let in_full = || narrate_group(study, number).what;
    let Some(step) = study.routine.step(number) else {
        let headline =
            format!("{} will be computed as {recipe}", plural(result.elements(), "value"));
        let why = "Each is made on the tile that will hold it, from one element of each input.";
        return Caption { headline, why: why.into() };
    };
    let (headline, why) = match step.reason {
        StepReason::CopyWithinTiles => {
            ("Each tile puts its part of a copy in order".into(), in_full())
        }
        _ if step.action.is_exchange() => sending(result, study, step, followed),
        _ => {
            let headline =
                format!("{} {recipe}", tiles_do(step.action.tile_steps().len(), "compute"));
            let usual = "Each element is worked out alone, on the tile that holds it.";
            (headline, purpose(result).unwrap_or(usual).into())
        }
    };
    let mut why = Text::from(why);
    if let Some(sentence) = followed.and_then(|reading| follow(result, step, reading)) {
        why += text![" ", sentence];
    }
    Caption { headline, why }
}

fn sending(
    result: Site,
    study: &GroupStudy,
    step: &Step,
    followed: Option<&MapReads>,
) -> (String, String) {
    let receivers = study.cost.step(step.number).map_or(0, |cost| cost.traffic.receivers());
    let receivers = plural(receivers, "tile");
    let delivered = followed.and_then(|reading| reading.delivery_in(step.number));
    let mut repeated = result.inputs().filter(|input| input.elements() < result.elements());
    let sent = delivered.map(|(place, _)| result.input(place)).or_else(|| repeated.next());
    let Some(sent) = sent else {
        return (format!("Values are sent to {receivers}"), narrate_group(study, step.number).what);
    };
    let name = site_name(sent);
    let noun = sent.maker().and_then(outcome_noun);
    let is_returning = sent.elements() < result.elements() && !sent.is_given();
    let is_one_per_row = sent.elements() == result.rows().count();
    let headline = match sent.elements() {
        1 if is_returning => {
            let noun = noun.unwrap_or(format!("value of {name}"));
            format!("The {noun} goes back out to {receivers}")
        }
        _ if is_returning && is_one_per_row => {
            format!("Each row's {} goes back out, to {receivers} in all", noun.unwrap_or(name))
        }
        _ if is_returning => format!("Values of {name} go back out to {receivers}"),
        _ => format!("Values of {name} are sent to {receivers}"),
    };
    let why = match step.reason {
        StepReason::Fetch(_) => purpose(result).map_or_else(
            || format!("Each tile needs its own copy to compute {}.", recipes(result)[0]),
            Into::into,
        ),
        _ => narrate_group(study, step.number).what,
    };
    (headline, why)
}

/// What a map is for, if it is a part of a layer.
fn purpose(result: Site) -> Option<&'static str> {
    let Operation::Layer(layer) = result.study.workload.operation(result.member.operation) else {
        return None;
    };
    let Goal::Map(goal) = result.goal() else { return None };
    let is_last = result.study.group_of(result.member.operation) == result.group;
    Some(match (goal.formula.function, layer.kind) {
        (Function::Sub, kind) if kind.is_norm() => "Subtracting the mean centres the values on 0.",
        (Function::Sub, LayerKind::LogSoftmax) if is_last => {
            "Subtracting the logarithm of the sum gives the logarithms of probabilities."
        }
        (Function::Sub, _) => "Subtracting the maximum keeps the exponentials from overflowing.",
        (Function::Exp, _) => "The exponentials are the weights that will be shared out.",
        (Function::Inv, _) => "One division for each row lets every element be multiplied instead.",
        (Function::Mul, kind) if kind.is_norm() => {
            "That divides by the standard deviation, and finishes the norm."
        }
        (Function::Mul, _) => "Dividing a row by its sum turns it into probabilities.",
        (Function::InvStdDev, _) => "That is one over the standard deviation.",
        (Function::Cast, _) => "The sum was kept in float, and the multiplication is in half.",
        _ => return None,
    })
}

/// `Follow 5 from tile 0 to tile 2.`, or `On tile 2, 4 − 5 = −1.`
fn follow(result: Site, step: &Step, reading: &MapReads) -> Option<Text> {
    let link = |site: Site, element| JumpLink {
        label: site
            .value(element)
            .map_or("the blue value".into(), |it| BriefNumber::new(it).to_string()),
        jump: element_jump(site, element),
    };
    if let Some((place, delivery)) = reading.delivery_in(step.number) {
        let value = link(result.input(place), reading.arguments[place].element);
        let way = format!(" from {} to {}.", delivery.from, delivery.to);
        return Some(text!["Follow ", value, way]);
    }
    let (Goal::Map(goal), StepReason::Run(_)) = (result.goal(), step.reason) else { return None };
    let read = result.inputs().zip(&reading.arguments);
    let values: Vec<_> = read.map(|(input, it)| input.value(it.element)).collect::<Option<_>>()?;
    let sum = worked(goal.formula, &values, |value| BriefNumber::new(value).digits().into());
    let made = BriefNumber::new(result.value(reading.output)?);
    let is_rounded =
        made.is_rounded() || values.iter().any(|&it| BriefNumber::new(it).is_rounded());
    let equals = if is_rounded { '≈' } else { '=' };
    let made = JumpLink { label: made.digits().into(), ..link(result, reading.output) };
    Some(text![format!("On {}, {sum} {equals} ", reading.tile), made, "."])
}

/// A map at no step in particular.
pub fn summary(result: Site, study: &GroupStudy) -> String {
    let steps = study.routine.all_steps();
    let tiles = study.routine.outputs[0].mapping.tiles_used();
    let sent = match study.cost.exchanged_in(steps.clone()) {
        Bytes(0) => "nothing is sent".into(),
        bytes => format!("{bytes} are sent first"),
    };
    format!(
        "{} {} for {}; {sent}. That takes ≈{}.",
        tiles_do(tiles, "compute"),
        recipes(result)[0],
        plural(result.elements(), "element"),
        study.cost.cycles_of(steps)
    )
}

/// What follows the name of the tile in the close-up.
pub fn remark(result: Site, study: &GroupStudy, tile: Tile, is_pending: bool) -> String {
    let own = study.routine.outputs[0].mapping.sizes()[tile.index()];
    let verb = if is_pending { "will compute" } else { "computes" };
    let recipe = recipes(result).remove(0);
    match result.elements() {
        1 => format!("{verb} {recipe}"),
        _ => format!("{verb} {recipe} for its {}", plural(own, "value")),
    }
}

/// The head of an output's column, from the fullest form to the shortest.
pub fn column(result: Site, SeenIndex(output): SeenIndex) -> Vec<String> {
    const SHORT_LABEL: usize = 6;
    let shape = result.shape();
    let last = shape.last().map(|size| format!("[…, {}]", output % size));
    match result.label(SeenIndex(output)) {
        Some(label) => vec![in_quotes(label), in_quotes(&clipped(label.trim(), SHORT_LABEL))],
        None => [position(&shape, output)].into_iter().chain(last).collect(),
    }
}

/// The name of an input's row, with the sign that joins it to the row above.
pub fn input(of: Formula, place: usize, name: &str) -> String {
    if place == 0 || of.function.symbol().is_none() {
        return name.into();
    }
    formula(of, &[String::new(), name.into()]).trim().into()
}

/// Where the values of a row come from.
pub fn origin(homes: impl Iterator<Item = Tile>, reader: Tile) -> String {
    let homes = homes.unique().collect_vec();
    match homes[..] {
        [only] if only == reader => "already here".into(),
        [only] => format!("from {only}"),
        _ => format!("from {}", plural(homes.len(), "tile")),
    }
}

/// What stands under the name of the results.
pub fn result_remark(is_pending: bool) -> Option<String> {
    is_pending.then(|| "to come".into())
}
