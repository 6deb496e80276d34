//! A reduction's values in their tiles: they travel in an exchange, and fold together in a compute step.

use super::TileGrid;
use super::shelves::{BufferBox, BufferBoxes, LABEL};
use crate::draw::Opacity;
use crate::draw::builder::{Key, SceneBuilder};
use crate::draw::geometry::RectExt;
use crate::draw::numbers::number;
use crate::draw::sizes::TextSize;
use crate::draw::theme::tile_colour;
use crate::draw::{Colour, Shape, Subject};
use crate::explain;
use crate::explain::Jump;
use crate::index::{ShardOffset, StepNumber};
use crate::program::{Cell, Program, Role};
use crate::study::{Focus, Selection};
use crate::words::{self, count};
use kurbo::Rect;
use std::collections::BTreeMap;
use std::collections::HashMap;

/// Folding is shown for no more inputs than this in a job.
const MOST_FOLDED: usize = 4096;

pub fn draw(
    sheet: &mut SceneBuilder,
    subject: &Subject,
    floor: &TileGrid,
    shelves: &BufferBoxes,
) -> Vec<Key> {
    let (program, step, theme) = (&subject.study.program, subject.step, sheet.theme);
    let simulation = subject.study.simulation.as_ref();
    let (sources, folds) = (sources(program, floor, shelves), folds(program, step, floor, shelves));
    let mut memories = BTreeMap::new();
    let mut value = |cell: Cell, step: StepNumber| {
        let memory = memories
            .entry(step)
            .or_insert_with(|| simulation.map(|simulation| simulation.at(step)));
        Some(program.variable(cell.var).element.decode(memory.as_ref()?.get(program, cell)?))
    };
    let traced = if let Focus::Value { trace, cell, .. } = &*subject.focus {
        Some((trace, *cell))
    } else {
        None
    };
    let colour = |cell: Cell| {
        let maker = sources
            .get(&cell)
            .filter(|_| program.variable(cell.var).role == Role::Received)
            .map_or(cell.tile, |(_, from)| from.tile);
        let (colour, spent) = (
            tile_colour(maker, program.target.tiles),
            *program.variable(cell.var).live.end() < step,
        );
        match traced {
            Some((trace, _)) if trace.marks().get(program, cell) == Some(true) => colour,
            Some(_) => theme.dimmed(colour),
            None if spent => colour.mix(theme.card, 0.72),
            None => colour,
        }
    };
    for (&(tile, var), shelf) in &shelves.all {
        let (variable, len) = (program.variable(var), program.variable(var).shard(tile).len());
        label(sheet, shelf, &explain::variable_name(program, var), len, variable.element);
        for cell in
            (0..len.min(shelf.room)).map(|offset| Cell { var, tile, offset: ShardOffset(offset) })
        {
            let Some(rect) = shelves.rect(cell).filter(|rect| rect.meets(floor.view)) else {
                continue;
            };
            let arrival = sources.get(&cell).filter(|(when, _)| *when >= step);
            let exists = variable.live.start() <= &step
                && (variable.live.start() == &StepNumber::START
                    || arrival.is_none_or(|(when, _)| *when == step));
            let (arrives, is_made) = (
                arrival.filter(|(when, _)| *when == step),
                folds.iter().any(|&(_, to)| to == cell),
            );
            if !exists || arrives.is_some() || is_made {
                sheet.boxed(rect.shrunk(0.5), 3.0, None, theme.line.stroke(1.0));
            }
            if !exists {
                continue;
            }
            let held = value(cell, step.min(*variable.live.end()));
            let mut shapes = token(sheet, rect, colour(cell), held);
            if traced.is_some_and(|(_, chosen)| chosen == cell) {
                shapes.extend(sheet.ring_shapes(rect));
            }
            let start = 0.25 * (cell.offset.0 as f64 / len as f64);
            match arrives {
                _ if is_made => sheet.fade(shapes, 0.65..0.9, Opacity::APPEARS),
                Some(&(_, from)) => sheet.travel(
                    shapes,
                    shelves.point(floor, from),
                    rect.center(),
                    start..start + 0.7,
                    Opacity::SOLID,
                ),
                None => sheet.layer.shapes.append(&mut shapes),
            }
            let tip = format!(
                "{} [{}] on {tile}{}",
                explain::variable_name(program, var),
                cell.offset,
                held.map(|x| format!(": {}", words::value(x, 7))).unwrap_or_default()
            );
            sheet.hit(rect, tip, Some(Jump::select(Selection::Cell(cell))));
        }
    }
    let results = std::mem::take(&mut sheet.layer.actors);
    for (at, &(from, to)) in folds.iter().enumerate() {
        let Some((start, rect)) = shelves.rect(from).zip(shelves.rect(to)) else { continue };
        let (shapes, begin) = (
            token(sheet, rect, colour(from), value(from, step)),
            0.3 * at as f64 / folds.len() as f64,
        );
        sheet.travel(shapes, start.center(), rect.center(), begin..begin + 0.5, Opacity::VANISHES);
    }
    sheet.layer.actors.extend(results);
    let pale = if traced.is_some() { "outside the trace" } else { "used up" };
    vec![Key::Remark(format!(
        "a value has the colour of the tile that made it; pale ones are {pale}"
    ))]
}

pub fn label(
    sheet: &mut SceneBuilder,
    shelf: &BufferBox,
    name: &str,
    len: usize,
    element: crate::ipu::ElementType,
) {
    let size = if len > shelf.room {
        format!("first {} of {}", shelf.room, count(len))
    } else {
        count(len)
    };
    let (style, at) =
        (sheet.quiet(TextSize::SMALL), (shelf.corner.x, shelf.corner.y + LABEL / 2.0));
    let forms = [
        format!("{name} · {size} × {element}"),
        format!("{name} · {size}"),
        format!("{name} · {}", count(len)),
    ];
    let form = forms.iter().find(|form| style.width(form) <= shelf.width).unwrap_or(&forms[2]);
    sheet.text_within(at, shelf.width, form, style);
}

/// A cell with its value. One that is not finite is marked as a fault.
pub fn token(sheet: &SceneBuilder, rect: Rect, colour: Colour, value: Option<f64>) -> Vec<Shape> {
    let colour = if value.is_some_and(|x| !x.is_finite()) { sheet.theme.danger } else { colour };
    let face = Shape::Box { rect, radius: 3.0, fill: Some(colour), stroke: None };
    [face].into_iter().chain(value.and_then(|x| number(rect, x, colour.ink()))).collect()
}

/// For each cell on show that is a copy: the step that makes it, and its original.
fn sources(
    program: &Program,
    floor: &TileGrid,
    shelves: &BufferBoxes,
) -> HashMap<Cell, (StepNumber, Cell)> {
    let mut sources = HashMap::new();
    for (number, step) in program.numbered_steps() {
        step.action.for_each_transfer(&|tile| floor.visible.contains(&tile), &mut |transfer| {
            transfer.moves.for_each(|moved| {
                let shown = moved
                    .cells(transfer.lanes[0])
                    .take_while(|&(_, to)| shelves.rect(to).is_some());
                sources.extend(shown.map(|(from, to)| (to, (number, from))));
            });
        });
    }
    sources
}

/// Each input that this step folds, and the output that it goes into.
fn folds(
    program: &Program,
    step: StepNumber,
    floor: &TileGrid,
    shelves: &BufferBoxes,
) -> Vec<(Cell, Cell)> {
    let mut folds = Vec::new();
    let computing = program.step(step).filter(|step| !step.action.is_exchange());
    for work in floor.visible.iter().filter_map(|&tile| computing?.action.work_on(tile)) {
        for (vertex, job) in
            work.vertices.iter().flat_map(|vertex| vertex.jobs.iter().map(move |job| (vertex, job)))
        {
            let outputs: Vec<_> = job
                .output_cells(vertex.tile)
                .take_while(|&cell| shelves.rect(cell).is_some())
                .collect();
            let inputs = job
                .input_cells(vertex.tile)
                .take(MOST_FOLDED)
                .filter(|&(_, from)| shelves.rect(from).is_some());
            folds.extend(inputs.filter_map(|(place, from)| Some((from, *outputs.get(place)?))));
        }
    }
    folds
}
