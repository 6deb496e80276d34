//! Two studies side by side.

use super::Section;
use super::error_words;
use crate::study::Study;
use crate::words::{self, count};
use json::Value;
use std::collections::BTreeMap;

pub fn comparison(a: &Study, b: &Study) -> Section {
    let mut section = Section::new("A against B");
    let figures = |study: &Study| {
        let (program, cost) = (&study.program, &study.cost);
        let stages =
            if program.is_ranking() { program.swaps().count() } else { program.stages.len() };
        [stages as u64, cost.exchanged().0, cost.cycles().0, cost.footprint.worst.bytes.0]
    };
    let names = [
        if b.program.is_ranking() { "rounds" } else { "stages" },
        "bytes moved",
        "≈ cycles",
        "≈ worst tile, bytes",
    ];
    let rows =
        names.into_iter().zip(figures(a).into_iter().zip(figures(b))).map(|(name, (a, b))| {
            let change = match a {
                _ if a == b => "same".into(),
                0 => format!("+{}", count(b)),
                _ => format!("{:+.0}%", (b as f64 / a as f64 - 1.0) * 100.0),
            };
            vec![name.into(), count(a), count(b), change]
        });
    let error = |study: &Study| {
        study
            .error()
            .map_or("no values".into(), |error| error_words(error).split(' ').take(1).collect())
    };
    let errors = vec!["worst error".into(), error(a), error(b), String::new()];
    section.table(&["figure", "A", "B", "change"], rows.chain([errors]).map(|cells| (cells, None)));

    let (mut settings, mut inputs_differ) = (BTreeMap::<String, [Option<Value>; 2]>::new(), false);
    for (side, study) in [a, b].into_iter().enumerate() {
        flatten(
            String::new(),
            json::to_value(&study.scenario).unwrap_or_default(),
            &mut |key, value| settings.entry(key).or_default()[side] = Some(value),
        );
    }
    let settings: Vec<_> =
        settings.into_iter().filter(|(key, [a, b])| a != b && key != "title").collect();
    if let (Some(a), Some(b)) = (&a.simulation, &b.simulation) {
        inputs_differ = a.inputs[0].words != b.inputs[0].words;
    }
    let shown = |value: Option<Value>| {
        value.map_or("default".into(), |value| {
            words::clipped(&value.to_string().replace('"', ""), 24)
        })
    };
    if settings.is_empty() {
        section.text("The two scenarios have the same settings; edit B to see a change.");
    } else {
        section.table(
            &["setting", "A", "B"],
            settings.into_iter().map(|(key, [a, b])| (vec![key, shown(a), shown(b)], None)),
        );
    }
    if inputs_differ {
        section.note("Their input values differ.");
    }
    section
}

/// Visits each setting under the last two parts of its key path.
fn flatten(path: String, value: Value, visit: &mut impl FnMut(String, Value)) {
    match value {
        Value::Object(map) => {
            let keeps_name = path.ends_with("mapping") || path == "view";
            map.into_iter().for_each(|(key, value)| {
                flatten(if keeps_name { format!("{path} {key}") } else { key }, value, visit)
            });
        }
        leaf => visit(path.replace('_', " "), leaf),
    }
}
