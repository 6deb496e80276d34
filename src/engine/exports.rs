//! Each thing that can be taken away, and the name of its file.

use super::Format;
use crate::advise::Sweep;
use crate::draw::{self, Scene, ViewKind, ViewState};
use crate::export;
use crate::problem::{Result, refuse};
use crate::scenario::{Dataset, Numbers, Scenario};
use crate::study::Study;
use itertools::Itertools;

const SVG: &str = "image/svg+xml";
const JSON: &str = "application/json";
const BINARY: &str = "application/octet-stream";

/// What an export is made from.
pub struct Exported<'a> {
    pub study: &'a Study,
    pub data: Option<&'a Dataset>,
    pub pinned: Option<&'a Study>,
    pub sweep: Option<&'a Sweep>,
}

pub enum Export {
    File {
        name: String,
        media_type: &'static str,
        contents: Vec<u8>,
    },
    /// Only a browser can turn it into pixels.
    Scene {
        name: String,
        scene: Scene,
    },
}

pub fn export(exported: &Exported, format: Format, view: &ViewState) -> Result<Export> {
    let &Exported { study, data, pinned, sweep } = exported;
    let title = study.scenario.title_or_description();
    let stem = file_stem(&study.scenario);
    let file = |ending: &str, media_type, contents: Vec<u8>| Export::File {
        name: format!("{stem}{ending}"),
        media_type,
        contents,
    };
    let whole_plan = |kind| {
        let view = ViewState { view: kind, ..ViewState::default() };
        export::svg(&draw::figure(study, None, None, &view), &title).into_bytes()
    };
    let in_hand =
        || draw::figure(study, pinned, sweep, &view.clone().on_screen_of(&ViewState::default()));
    Ok(match format {
        Format::Png => {
            Export::Scene { name: format!("{stem}-{}.png", view.view), scene: in_hand() }
        }
        Format::Svg => file("-plan.svg", SVG, whole_plan(ViewKind::Dataflow)),
        Format::View => {
            file(&format!("-{}.svg", view.view), SVG, export::svg(&in_hand(), &title).into())
        }
        Format::Storyboard => file("-storyboard.svg", SVG, whole_plan(ViewKind::Storyboard)),
        Format::Json => file("-plan.json", JSON, format!("{}\n", export::plan_json(study)).into()),
        Format::Dot => file("-plan.dot", "text/vnd.graphviz", export::dot(study).into()),
        Format::Csv => file("-tiles.csv", "text/csv", export::tile_csv(study)),
        Format::Trace => file("-trace.json", JSON, export::trace(study).into()),
        Format::Cpp => file(".cpp", "text/plain", export::cpp(study).into()),
        Format::Npy => file("-output.npy", BINARY, result(study, 0)?),
        Format::Carried => file("-carried.npy", BINARY, result(study, 1)?),
        Format::Scenario => saved(&study.scenario, data)?,
    })
}

/// A scenario file with its data. It needs no plan.
pub(super) fn saved(scenario: &Scenario, data: Option<&Dataset>) -> Result<Export> {
    Ok(Export::File {
        name: format!("{}.json", file_stem(scenario)),
        media_type: JSON,
        contents: export::self_contained(scenario, data)?.into(),
    })
}

fn file_stem(scenario: &Scenario) -> String {
    const MOST_WORDS: usize = 8;
    let title = scenario.title_or_description().to_ascii_lowercase();
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem = words.take(MOST_WORDS).join("-");
    if stem.is_empty() { "tilescope".into() } else { stem }
}

/// One of the program's outputs as an `.npy` file.
fn result(study: &Study, output: usize) -> Result<Vec<u8>> {
    let Some(simulation) = &study.simulation else {
        refuse!("", "no values were computed, so there is no result");
    };
    let Some(values) = simulation.outputs.get(output) else {
        refuse!("", "nothing is carried here");
    };
    let shape = study.program.outputs[output].shape.clone();
    Ok(export::npy(&Dataset { shape, numbers: Numbers::Typed(values.clone()) }))
}
