//! What the tensors of a chain are called, and one value's way from call to call.

use super::{BriefNumber, Jump, Section, formula};
use crate::core::index::{GroupIndex, SeenIndex};
use crate::core::ipu::Op;
use crate::core::layout::shape::position;
use crate::core::program::Goal;
use crate::core::scenario::ReduceOp;
use crate::core::study::{Selection, Site, Study};
use crate::core::words::{self, count};
use itertools::Itertools;

pub fn site_name(site: Site) -> String {
    let workload = &site.study.expansion.workload;
    match site.tensor() {
        Some(tensor) if site.is_given() && workload[tensor].name.is_none() => match site.input {
            Some(place) if site.member.reads.len() > 1 => format!("input {}", place + 1),
            _ => "input".into(),
        },
        Some(tensor) if site.study.is_long_list => last_part(workload.tensor_label(tensor)),
        Some(tensor) => workload.tensor_label(tensor),
        None => "result".into(),
    }
}

/// A model's names are long paths, such as `transformer.h.3.ln_1:input`, which only differ at the
/// end within one layer.
fn last_part(name: String) -> String {
    const LONG: usize = 12;
    let last = name.rsplit(['.', ':']).next().filter(|last| last.contains(char::is_alphabetic));
    last.filter(|_| name.len() > LONG).unwrap_or(&name).to_owned()
}

/// `max[1, 0]`, and then its label if it has one.
fn element_name(site: Site, element: SeenIndex) -> String {
    let shape = site.shape();
    let place = if shape.is_empty() { String::new() } else { position(&shape, element.0) };
    let label = site.label(element).map(|label| format!(" {}", words::quoted(label)));
    site_name(site) + &place + &label.unwrap_or_default()
}

/// `max[1, 0] = 9`, or without the value if that is not given.
pub fn element_words(site: Site, element: SeenIndex, value: Option<f64>) -> String {
    let name = element_name(site, element);
    value.map_or(name.clone(), |value| format!("{name} = {}", BriefNumber::new(value)))
}

/// Selects an element where it is made, so that its arithmetic is shown.
pub fn element_jump(site: Site, element: SeenIndex) -> Jump {
    let maker = site.maker().filter(|maker| maker.tensor() == site.tensor());
    let site = maker.unwrap_or(site);
    Jump::select(site.selection(element)).within(site.group)
}

/// How a result is made, from the fullest form to the shortest: `x − max`, and then `sub`.
pub fn recipes(result: Site) -> Vec<String> {
    let names = result.inputs().map(site_name).collect_vec();
    let verb = match result.goal() {
        Goal::Map(_) if result.is_copy() => "copy".into(),
        Goal::Map(goal) => {
            let function = goal.formula.function;
            let first = if function.symbol().is_some() { "" } else { "…" };
            let shortened = [first.to_owned(), names[names.len() - 1].clone()];
            let [full, short] = [&names[..], &shortened].map(|it| formula(goal.formula, it));
            return vec![full, short.trim().into(), function.to_string()];
        }
        Goal::Ranking(ranking) if ranking.k == ranking.n => "sort".into(),
        Goal::Ranking(ranking) => {
            format!("{} {}", if ranking.largest { "top" } else { "bottom" }, count(ranking.k))
        }
        Goal::Fold(_) => {
            let operation = result.study.expansion.operation(result.member.primitive);
            match operation.reduce().map(|reduce| reduce.op) {
                None | Some(ReduceOp::Plain(Op::Add)) => "sum".into(),
                Some(ReduceOp::Plain(Op::Mul)) => "product".into(),
                Some(ReduceOp::Plain(Op::SquareAdd)) => "sum of squares".into(),
                Some(op) => op.name().replace('_', " "),
            }
        }
    };
    vec![format!("{verb} of {}", names[0]), verb]
}

/// What a reduction or a top-k finds, such as `maximum` or `top 50`. It is `None` for a map.
pub fn outcome_noun(result: Site) -> Option<String> {
    let verb = recipes(result).pop()?;
    match result.goal() {
        Goal::Map(_) => None,
        Goal::Ranking(ranking) if ranking.k == ranking.n => Some("order".into()),
        Goal::Fold(fold) if fold.op == Op::Max => Some("maximum".into()),
        Goal::Fold(fold) if fold.op == Op::Min => Some("minimum".into()),
        Goal::Fold(_) | Goal::Ranking(_) => Some(verb),
    }
}

/// The selected value's element in each tensor that it comes from or goes into. It is `None` unless
/// the study is a chain and the selection is a value.
pub fn through_calls(study: &Study, group: GroupIndex, selection: Selection) -> Option<Section> {
    const DIGITS: usize = 7;
    let trace = study.is_chain.then(|| study.trace_selection(group, selection))??;
    let sites = study
        .results()
        .filter(|result| !result.is_copy())
        .flat_map(|result| result.inputs().filter(|input| input.is_given()).chain([result]));
    let sites = sites.unique_by(|site| site.tensor().ok_or(site.member.primitive));
    let rows = sites.filter_map(|site| {
        let element = trace.at(site)?;
        let value = site.value(element).map(|value| words::value(value, DIGITS));
        let source = if site.is_given() { "given".into() } else { recipes(site).remove(0) };
        let cells = vec![element_name(site, element), value.unwrap_or_default(), source];
        Some((cells, Some(element_jump(site, element))))
    });
    let mut section = Section::new("Through the calls");
    section.table(&["element", "value", "from"], rows);
    section.note("Choose an element to see its arithmetic. One value stands for each reduced row.");
    Some(section)
}
