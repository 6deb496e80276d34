//! Each thing that can be taken away, and the name of its file.

use super::Format;
use crate::core::index::OperationIndex;
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{Dataset, Files, Numbers, Workload};
use crate::core::study::Study;
use crate::present::advise::{Sweep, SweepPoint};
use crate::present::draw::{Company, Scene, ViewKind, ViewState};
use crate::present::export::{self, Figure, FileKind};
use itertools::Itertools;

const JSON: &str = "application/json";
const BINARY: &str = "application/octet-stream";

/// What an export is made from.
pub struct Exported<'a> {
    pub study: &'a Study,
    pub data: &'a Files,
    pub company: Company<'a>,
}

pub enum Export {
    File {
        name: String,
        media_type: &'static str,
        contents: Vec<u8>,
    },
    /// For the browser to paint, in whatever fonts its words need.
    Scene {
        name: String,
        scene: Scene,
    },
}

pub fn export(exported: &Exported, format: Format, view: &ViewState) -> Result<Export> {
    let &Exported { study, data, company } = exported;
    let stem = file_stem(&study.workload);
    let file = |ending: &str, media_type, contents: Vec<u8>| Export::File {
        name: format!("{stem}{ending}"),
        media_type,
        contents,
    };
    let figure = |look| Figure { look, ..Figure::default() };
    let in_hand = figure(view.clone());
    let svg = |figure: Figure| Export::File {
        name: figure_name(&study.workload, &figure),
        media_type: FileKind::Svg.media_type(),
        contents: figure.svg(study, company).into(),
    };
    Ok(match format {
        Format::Png => Export::Scene {
            scene: in_hand.still(study, company),
            name: figure_name(&study.workload, &Figure { kind: FileKind::Png, ..in_hand }),
        },
        Format::Svg => svg(figure(view.of_whole_plan(ViewKind::Dataflow))),
        Format::View => svg(in_hand),
        Format::Storyboard => svg(figure(view.of_whole_plan(ViewKind::Storyboard))),
        Format::Json => file("-plan.json", JSON, export::json_line(&export::plan_json(study))),
        Format::Dot => file("-plan.dot", "text/vnd.graphviz", export::dot(study).into()),
        Format::Csv => file("-tiles.csv", "text/csv", export::tile_csv(study)),
        Format::Trace => file("-trace.json", JSON, export::trace(study).into()),
        Format::Cpp => file(".cpp", "text/plain", export::cpp(study).into()),
        Format::Npy => file("-output.npy", BINARY, result(study, view.operation, 0)?),
        Format::Carried => file("-carried.npy", BINARY, result(study, view.operation, 1)?),
        Format::Sweep => file("-sweep.csv", "text/csv", sweep_csv(company.sweep)?),
        Format::Scenario => saved(&study.workload, data)?,
    })
}

/// A scenario file with its data. It needs no plan.
pub(super) fn saved(workload: &Workload, data: &Files) -> Result<Export> {
    Ok(Export::File {
        name: format!("{}.json", file_stem(workload)),
        media_type: JSON,
        contents: export::self_contained(workload, data)?.into(),
    })
}

pub(super) fn figure_name(workload: &Workload, figure: &Figure) -> String {
    let view = figure.look.view;
    let subject = if view == ViewKind::Dataflow { "plan" } else { view.name() };
    format!("{}-{subject}.{}", file_stem(workload), figure.kind)
}

fn file_stem(workload: &Workload) -> String {
    const MOST_WORDS: usize = 8;
    let title = workload.title_or_description().to_ascii_lowercase();
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem = words.take(MOST_WORDS).join("-");
    if stem.is_empty() { "tilescope".into() } else { stem }
}

fn sweep_csv(sweep: Option<&Sweep>) -> Result<Vec<u8>> {
    let Some(Sweep { axis, points, .. }) = sweep else { refuse!("", "no sweep has finished") };
    let row = |point: &SweepPoint| export::SweptRow {
        values: vec![point.value.to_string()],
        outcome: Ok(point.figures),
    };
    Ok(export::sweep_csv(&[&axis.path()], &points.iter().map(row).collect_vec()))
}

/// An operation's result, or what that carries, as an `.npy` file.
fn result(study: &Study, operation: OperationIndex, lane: usize) -> Result<Vec<u8>> {
    let Some(outcome) = study.outcomes(operation).into_iter().nth(lane) else {
        refuse!("", "nothing is carried here");
    };
    let Some(values) = outcome.values else {
        refuse!("", "no values were computed, so there is no result");
    };
    Ok(export::npy(&Dataset { shape: outcome.port.shape.clone(), numbers: Numbers::Typed(values) }))
}
