//! Changes to a scenario that need its plan.

use super::Edit;
use crate::import::read_mapping;
use crate::layout::{Mapping, ranges};
use crate::problem::{Result, refuse};
use crate::scenario::{Scenario, Side, limits, storage_orders};
use crate::study::Study;
use crate::words::count;

pub fn apply(study: &Study, edit: Edit) -> Result<Scenario> {
    let mut scenario = study.scenario.clone();
    let port = |side| {
        if side == Side::Input { &study.program.inputs[0] } else { &study.program.outputs[0] }
    };
    match edit {
        Edit::Paint { side, rows, columns, width, tile } => {
            // A layout that PopLibs chose has no view in the scenario, so it is taken as seen.
            let port = port(side);
            let is_stated = side == Side::Input && port.view == scenario.tensor().view();
            let present = if is_stated {
                Some(Mapping::clone(&port.mapping))
            } else {
                port.seen_mapping(limits::MAPPING_RANGES)
            };
            let Some(present) =
                present.filter(|present| present.runs().nth(limits::MAPPING_RANGES).is_none())
            else {
                refuse!(
                    "",
                    "a mapping of over {} ranges is too fine to paint on",
                    count(limits::MAPPING_RANGES)
                );
            };
            let lines = rows.map(|row| {
                ranges::overlap(
                    &(row * width + columns.start..row * width + columns.end),
                    &(0..port.elements()),
                )
            });
            scenario.paint(side, &present, lines.filter(|line| !line.is_empty()), tile)?;
        }
        Edit::Map { side, text, order } => {
            let (mapping, listed) =
                read_mapping(&text, port(side).elements(), scenario.target.chip.tiles())?;
            // A whole list has an entry for every tile of the program's target.
            if listed > scenario.target().tiles {
                scenario.target.tiles = Some(listed.min(scenario.target.chip.tiles()));
            }
            if let Some((_, view)) = order
                .and_then(|order| storage_orders(&scenario.tensor().shape).into_iter().nth(order))
            {
                scenario.tensor_mut().view = view;
            }
            scenario.map_as_seen(side, &mapping)?;
        }
        Edit::Set(axis, value) => scenario = axis.set(&scenario, value)?,
    }
    Ok(scenario)
}
