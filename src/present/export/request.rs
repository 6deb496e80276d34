//! What can be exported. The page and the command line make the same request.

use super::{Figure, SweptRow};
use crate::core::index::OperationIndex;
use crate::core::named::named;
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{Dataset, Files, Numbers, Workload};
use crate::core::study::Study;
use crate::present::advise::{Sweep, SweepPoint};
use crate::present::draw::{Alternatives, ViewKind, ViewState};
use crate::present::render::Render;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A request for one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Export {
    Figure(Box<Figure>),
    Data(Format),
}

named! {
    /// The exports that are not pictures.
    pub enum Format {
        Json = "json",
        Dot = "dot",
        Csv = "csv",
        Trace = "trace",
        Cpp = "cpp",
        /// The chosen operation's result.
        Npy = "npy",
        /// The indices or values that the chosen top-k carried.
        Carried = "carried",
        Scenario = "scenario",
        /// The points of the last sweep, as CSV.
        Sweep = "sweep",
    }
}

/// What an export is made from.
pub struct Material<'a> {
    pub study: &'a Study,
    /// The values that a saved scenario includes.
    pub data: &'a Files,
    pub alternatives: Alternatives<'a>,
    pub operation: OperationIndex,
}

pub struct ExportedFile {
    pub name: String,
    pub media_type: &'static str,
    pub contents: Vec<u8>,
}

impl From<Format> for Export {
    fn from(format: Format) -> Self {
        Self::Data(format)
    }
}

impl From<Figure> for Export {
    fn from(figure: Figure) -> Self {
        Self::Figure(figure.into())
    }
}

impl Export {
    /// A view as SVG, with none of a figure's options.
    pub fn svg(view: ViewState) -> Self {
        Figure { state: view, ..Figure::default() }.into()
    }

    pub fn file(
        &self,
        material: &Material,
        render: &mut Render,
        progress: &mut dyn FnMut(f32),
    ) -> Result<ExportedFile> {
        let &Material { study, alternatives, .. } = material;
        match self {
            Self::Data(format) => Ok(format.named(&study.workload, format.contents(material)?)),
            Self::Figure(figure) => Ok(ExportedFile {
                name: figure.file_name(&study.workload),
                media_type: figure.kind.media_type(),
                contents: figure.file(study, alternatives, render, progress)?,
            }),
        }
    }
}

impl Format {
    fn contents(
        self,
        &Material { study, data, alternatives, operation }: &Material,
    ) -> Result<Vec<u8>> {
        Ok(match self {
            Self::Json => super::json_line(&super::plan_json(study)),
            Self::Dot => super::dot(study).into(),
            Self::Csv => super::tile_csv(study),
            Self::Trace => super::trace(study).into(),
            Self::Cpp => super::cpp(study).into(),
            Self::Npy => result(study, operation, 0)?,
            Self::Carried => result(study, operation, 1)?,
            Self::Scenario => super::self_contained(&study.workload, data)?.into(),
            Self::Sweep => swept_points(alternatives.sweep)?,
        })
    }

    /// The ending of its file's name.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Json | Self::Trace | Self::Scenario => "json",
            Self::Dot => "dot",
            Self::Csv | Self::Sweep => "csv",
            Self::Cpp => "cpp",
            Self::Npy | Self::Carried => "npy",
        }
    }

    fn named(self, workload: &Workload, contents: Vec<u8>) -> ExportedFile {
        const JSON: &str = "application/json";
        const BINARY: &str = "application/octet-stream";
        let (suffix, media_type) = match self {
            Self::Json => ("-plan", JSON),
            Self::Dot => ("-plan", "text/vnd.graphviz"),
            Self::Csv => ("-tiles", "text/csv"),
            Self::Trace => ("-trace", JSON),
            Self::Cpp => ("", "text/plain"),
            Self::Npy => ("-output", BINARY),
            Self::Carried => ("-carried", BINARY),
            Self::Scenario => ("", JSON),
            Self::Sweep => ("-sweep", "text/csv"),
        };
        let name = format!("{}{suffix}.{}", file_stem(workload), self.extension());
        ExportedFile { name, media_type, contents }
    }
}

/// What [`Format::Scenario`] gives, for a caller that has no plan.
pub fn scenario_file(workload: &Workload, data: &Files) -> Result<ExportedFile> {
    Ok(Format::Scenario.named(workload, super::self_contained(workload, data)?.into()))
}

impl Figure {
    pub fn file_name(&self, workload: &Workload) -> String {
        let view = self.state.view;
        let subject = if view == ViewKind::Dataflow { "plan" } else { view.name() };
        format!("{}-{subject}.{}", file_stem(workload), self.kind)
    }
}

fn file_stem(workload: &Workload) -> String {
    const MOST_WORDS: usize = 8;
    let title = workload.title_or_description().to_ascii_lowercase();
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem = words.take(MOST_WORDS).join("-");
    if stem.is_empty() { "tilescope".into() } else { stem }
}

fn swept_points(sweep: Option<&Sweep>) -> Result<Vec<u8>> {
    let Some(Sweep { axis, points, .. }) = sweep else { refuse!("", "no sweep has finished") };
    let row = |point: &SweepPoint| SweptRow {
        values: vec![point.value.to_string()],
        outcome: Ok(point.figures),
    };
    Ok(super::sweep_csv(&[&axis.path()], &points.iter().map(row).collect_vec()))
}

/// An operation's result, or what that carries, as an `.npy` file.
fn result(study: &Study, operation: OperationIndex, lane: usize) -> Result<Vec<u8>> {
    let Some(outcome) = study.outcomes(operation).into_iter().nth(lane) else {
        refuse!("", "only a top-k that carries indices or values has carried values");
    };
    let Some(values) = outcome.values else {
        refuse!("", "no values were computed, so there is no result");
    };
    Ok(super::npy(&Dataset::new(outcome.shape, Numbers::Typed(values))))
}
