//! Painted and pasted mappings, as patches.

use super::{Caller, Edit, Engine, Patch, Source};
use crate::core::index::OperationIndex;
use crate::core::layout::{Mapping, ranges, shape};
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{Side, StorageOrder, Workload, limits};
use crate::core::study::Study;
use crate::core::words::count;
use crate::present::import::read_mapping;

impl Engine {
    pub(super) fn edit(
        &mut self,
        source: &Source,
        edit: Edit,
        caller: &mut dyn Caller,
    ) -> Result<Patch> {
        // A pasted mapping may be what mends the scenario, so the rest of that is not checked.
        let mut after = Workload::parse_unchecked(&source.scenario)?;
        let operation = source.operation;
        let (Edit::Paint { side, .. } | Edit::Map { side, .. }) = edit;
        if side == Side::Input && after.input(operation).is_result {
            refuse!("", "this input is a result, which stays where its own call left it");
        }
        match edit {
            Edit::Paint { side, rows, columns, width, tile } => {
                let present = match self.shown_as(source) {
                    Some(study) => present_mapping(study, source.operation, side),
                    None => present_mapping(&self.plan(source, caller)?, source.operation, side),
                }?;
                let whole = 0..present.end();
                let lines = rows.map(|row| row * width + columns.start..row * width + columns.end);
                let lines = lines.map(|line| ranges::overlap(&line, &whole));
                after.paint(
                    operation,
                    side,
                    &present,
                    lines.filter(|line| !line.is_empty()),
                    tile,
                )?;
            }
            Edit::Map { side, text, order } => {
                paste_mapping(&mut after, operation, side, &text, order)?
            }
        }
        Ok(Patch::to_layout_of(&after, operation))
    }
}

/// The mapping that a stroke is painted over.
fn present_mapping(study: &Study, operation: OperationIndex, side: Side) -> Result<Mapping> {
    let port = &study.member(operation).section(side).alone;
    // A layout that PopLibs chose has no view in the scenario, so it is taken as seen.
    // So is a padded one, which painting turns into regions.
    let input = study.workload.input(operation);
    let is_stated = side == Side::Input && !input.is_padded() && port.view == input.view();
    let present = if is_stated {
        Some(Mapping::clone(&port.mapping))
    } else {
        port.seen_mapping(limits::MAPPING_RANGES)
    };
    match present {
        Some(mapping) if mapping.runs().nth(limits::MAPPING_RANGES).is_none() => Ok(mapping),
        _ => refuse!(
            "",
            "a mapping of over {} ranges is too fine to paint on",
            count(limits::MAPPING_RANGES)
        ),
    }
}

fn paste_mapping(
    workload: &mut Workload,
    operation: OperationIndex,
    side: Side,
    text: &str,
    order: Option<StorageOrder>,
) -> Result<()> {
    let seen = workload.input(operation).shape.clone();
    if let Some(order) = order
        && order.suits(&seen)
    {
        workload.input_mut(operation).set_view(order.view(&seen));
    }
    workload.without_values().validate()?;
    let elements = match (side, workload.operation(operation).reduce()) {
        (Side::Input, _) => workload.input(operation).elements(),
        (Side::Output, Some(reduce)) => shape::elements(&reduce.output_shape(&seen)),
        (Side::Output, None) => refuse!("", "only a reduction takes an output mapping"),
    };
    let target = workload.target();
    let (mapping, listed_tiles) = read_mapping(text, elements, target.most_tiles())?;
    if mapping.sizes()[target.tiles..].iter().any(|&size| size > 0) {
        // A whole list has an entry for every tile of the program's target.
        workload.target.tiles = Some(listed_tiles.min(target.most_tiles()).div_ceil(target.ipus));
    }
    workload.map_as_seen(operation, side, &mapping)
}
