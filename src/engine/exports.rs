//! Each thing that can be taken away, and the name of its file.

use super::{Answer, Format, Reply, link};
use crate::advise::Sweep;
use crate::draw::{self, ViewKind, ViewState};
use crate::export;
use crate::problem::{Problem, Result};
use crate::scenario::{Dataset, Numbers};
use crate::study::Study;

pub struct Exported<'a> {
    pub study: &'a Study,
    pub data: Option<&'a Dataset>,
    pub pinned: Option<&'a Study>,
    pub sweep: Option<&'a Sweep>,
}

pub fn export(
    &Exported { study, data, pinned, sweep }: &Exported,
    format: Format,
    look: &ViewState,
) -> Result<Answer> {
    let title = study.scenario.title_or_description();
    let words =
        title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(8);
    let stem = Some(crate::words::join(words, "-").to_ascii_lowercase())
        .filter(|stem| !stem.is_empty())
        .unwrap_or("tilescope".into());
    let whole = |view| {
        export::svg(
            &draw::figure(study, None, None, &ViewState { view, ..ViewState::default() }),
            &title,
        )
        .into_bytes()
    };
    let in_hand = || draw::figure(study, pinned, sweep, &ViewState { dark: false, ..look.clone() });
    let result = |index: usize| {
        let missing = if study.simulation.is_some() {
            "nothing is carried here"
        } else {
            "no values were computed, so there is no result"
        };
        let values = study
            .simulation
            .as_ref()
            .and_then(|run| run.outputs.get(index))
            .ok_or_else(|| Problem::new(missing))?;
        Ok(export::npy(&Dataset {
            shape: study.program.outputs[index].shape.clone(),
            numbers: Numbers::Typed(values.clone()),
        }))
    };
    let (svg, json, binary, view) =
        ("image/svg+xml", "application/json", "application/octet-stream", look.view);
    let (ending, media_type, bytes) = match format {
        Format::Link => return Ok((link::write(&study.scenario, data, look)?, None)),
        Format::Png => {
            return Ok((
                Reply::Picture { name: format!("{stem}-{view}.png"), scene: in_hand() },
                None,
            ));
        }
        Format::Svg => ("-plan.svg".into(), svg, whole(ViewKind::Dataflow)),
        Format::View => (format!("-{view}.svg"), svg, export::svg(&in_hand(), &title).into_bytes()),
        Format::Storyboard => ("-storyboard.svg".into(), svg, whole(ViewKind::Storyboard)),
        Format::Json => {
            ("-plan.json".into(), json, format!("{}\n", export::plan_json(study)).into_bytes())
        }
        Format::Dot => ("-plan.dot".into(), "text/vnd.graphviz", export::dot(study).into_bytes()),
        Format::Csv => ("-tiles.csv".into(), "text/csv", export::tile_csv(study)),
        Format::Trace => ("-trace.json".into(), json, export::trace(study).into_bytes()),
        Format::Cpp => (".cpp".into(), "text/plain", export::cpp(study).into_bytes()),
        Format::Npy => ("-output.npy".into(), binary, result(0)?),
        Format::Carried => ("-carried.npy".into(), binary, result(1)?),
        Format::Scenario => {
            (".json".into(), json, export::self_contained(&study.scenario, data)?.into_bytes())
        }
    };
    Ok((Reply::File { name: stem + &ending, media_type: media_type.into() }, Some(bytes)))
}
