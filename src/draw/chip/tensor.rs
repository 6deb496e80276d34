//! A tensor as a table, coloured by the tile that holds each element.

use crate::draw::builder::SceneBuilder;
use crate::draw::geometry::RectExt;
use crate::draw::numbers::CellNumbers;
use crate::draw::theme::tile_colour;
use crate::draw::{Grid, GridOf, PaneId, Shape, Subject};
use crate::explain::Jump;
use crate::index::SeenIndex;
use crate::layout::shape;
use crate::program::{Goal, Port, Ranking};
use crate::scenario::Side;
use crate::sim::Fate;
use crate::study::{Focus, Selection};
use crate::words::{self, count};
use itertools::Itertools;
use kurbo::{Rect, Size};
use std::ops::Range;

const CLOSEST_CELL: Size = Size::new(56.0, 30.0);
const MOST_SAMPLES: usize = 144;

fn port<'a>(subject: &'a Subject, side: Side) -> &'a Port {
    if side == Side::Input {
        &subject.study.program.inputs[0]
    } else {
        &subject.study.program.outputs[0]
    }
}

/// Rows and columns: the leading dimensions run down and the rest across, cut where the table is squarest.
pub fn table(subject: &Subject, side: Side) -> [usize; 2] {
    let (sizes, program) = (&port(subject, side).shape, &subject.study.program);
    let cut = |at: usize| [shape::elements(&sizes[..at]), shape::elements(&sizes[at..])];
    match sizes.len() {
        0 | 1 => cut(0),
        rank if program.is_ranking() => cut(rank - 1),
        rank => {
            (1..rank).map(cut).min_by_key(|&[rows, columns]| rows.max(columns)).unwrap_or_default()
        }
    }
}

/// The elements that the selection lights up, in order.
fn lit(subject: &Subject, side: Side) -> Option<Vec<usize>> {
    match (&*subject.focus, &subject.study.program.goal, side) {
        (Focus::Value { elements, .. }, ..) => Some(elements[side as usize].clone()),
        (Focus::Key(journey), Goal::Ranking(Ranking { n, .. }), Side::Input) => {
            Some(vec![journey.row.0 * n + journey.element.0])
        }
        (Focus::Key(journey), Goal::Ranking(Ranking { k, .. }), Side::Output) => {
            Some(if let Fate::Ranked(place) = journey.fate {
                vec![journey.row.0 * k + place.0]
            } else {
                Vec::new()
            })
        }
        _ => None,
    }
}

pub fn draw(sheet: &mut SceneBuilder, subject: &Subject, side: Side, mut area: Rect) {
    let (study, port, [rows, columns]) = (subject.study, port(subject, side), table(subject, side));
    let (name, id, select): (_, _, fn(_) -> _) = if side == Side::Input {
        ("Input", PaneId::Input, Selection::Input)
    } else {
        ("Output", PaneId::Output, Selection::Output)
    };
    let mut heading = area.cut_top(22.0);
    let rect = area.cut_left(72.0 * columns as f64).cut_top(44.0 * rows as f64);
    let pane = sheet.pane(
        id,
        rect,
        (
            CLOSEST_CELL.width * columns as f64 / rect.width(),
            CLOSEST_CELL.height * rows as f64 / rect.height(),
        ),
    );
    let (across, down) = (pane.visible_columns(columns), pane.visible_rows(rows));
    let (element, shape) = (study.program.variable(port.var).element, words::shape(&port.shape));
    let folded = format!("as {} × {}", count(rows), count(columns));
    let caption = match (across.len().max(down.len()) > MOST_SAMPLES, port.shape.len() > 2) {
        (false, false) => format!("{element} {shape}"),
        (false, true) => format!("{element} {shape} {folded}"),
        (true, false) => format!("sampled, {element} {shape}"),
        // There is no room for the shape as well.
        (true, true) => format!("sampled, {element}, {folded}"),
    };
    sheet.caption(&mut heading, name, &caption);
    if across.is_empty() || down.is_empty() || rect.width() < 1.0 || rect.height() < 1.0 {
        return;
    }
    let (theme, lit, tiles) = (sheet.theme, lit(subject, side), study.program.target.tiles);
    let pending = side == Side::Output && subject.step < study.last_step();
    let values = study
        .simulation
        .as_ref()
        .filter(|_| !pending)
        .map(|run| if side == Side::Input { &run.inputs[0] } else { &run.outputs[0] });
    let colour = |index: usize, is_lit: bool| {
        let tile = port.cell(SeenIndex(index)).tile;
        let colour = if values.is_some_and(|values| !values.at(index).is_finite()) {
            theme.danger
        } else {
            tile_colour(tile, tiles)
        };
        match *subject.focus {
            Focus::Tile(chosen) if chosen != tile => theme.dimmed(colour),
            _ if lit.is_some() && !is_lit => theme.dimmed(colour),
            _ if pending && !is_lit => colour.mix(theme.paper, 0.5),
            _ => colour,
        }
    };
    let (x, y) = (pane.x_scale(columns as f64), pane.y_scale(rows as f64));
    let block = |across: Range<usize>, down: Range<usize>| {
        let (left, top) = (x(across.start as f64), y(down.start as f64));
        Rect::at(left, top, x(across.end as f64) - left, y(down.end as f64) - top)
    };
    sheet.in_pane(pane, |sheet| {
        sheet.layer.grid = Some(Grid { rows, columns, of: GridOf::Elements(side) });
        let first = block(across.start..across.start + 1, down.start..down.start + 1);
        if first.width() < 20.0 || first.height() < 13.0 {
            // Each sample is of its bucket's first element, or of one that is lit.
            let (wide, high) = (across.len().min(MOST_SAMPLES), down.len().min(MOST_SAMPLES));
            let pick = |range: &Range<usize>, at: usize, of: usize| {
                range.start + crate::layout::even_cut(range.len(), at, of)
            };
            let each = (0..wide * high).map(|at| {
                colour(
                    pick(&down, at / wide, high) * columns + pick(&across, at % wide, wide),
                    false,
                )
            });
            let mut samples: Vec<_> = each.collect();
            let bucket = |range: &Range<usize>, at: usize, of: usize| {
                crate::layout::even_cut(of, at - range.start, range.len())
            };
            let mut last = None;
            for &index in lit.iter().flatten().filter(|&index| {
                down.contains(&(index / columns)) && across.contains(&(index % columns))
            }) {
                let at = bucket(&down, index / columns, high) * wide
                    + bucket(&across, index % columns, wide);
                if last.replace(at) != Some(at) {
                    samples[at] = colour(index, true);
                }
            }
            sheet.push(Shape::Raster {
                rect: block(across.clone(), down.clone()),
                columns: wide,
                samples,
            });
        } else {
            let in_view = down.clone().cartesian_product(across.clone());
            let numbers = values.and_then(|values| {
                let shown: Vec<_> = in_view
                    .clone()
                    .map(|(row, column)| values.at(row * columns + column))
                    .collect();
                CellNumbers::fit(&shown, element, first.shrunk(1.0).size())
            });
            for (row, column) in in_view {
                let (index, cell) =
                    (row * columns + column, block(column..column + 1, row..row + 1));
                let fill = colour(
                    index,
                    lit.as_ref().is_some_and(|lit| lit.binary_search(&index).is_ok()),
                );
                sheet.boxed(cell.shrunk(1.0), 3.0, Some(fill), None);
                if let Some((numbers, values)) = numbers.zip(values) {
                    sheet.push(numbers.shape(cell, values.at(index), fill.ink()));
                }
                let value = values
                    .map(|values| format!(" = {}", words::value(values.at(index), 7)))
                    .unwrap_or_default();
                let place = shape::position(&port.shape, index);
                sheet.hit(
                    cell,
                    format!("{place}{value}, on {}", port.cell(SeenIndex(index)).tile),
                    Some(Jump::select(select(SeenIndex(index)))),
                );
            }
        }
        if let Some(&[index]) = lit.as_deref() {
            sheet.ring(
                block(index % columns..index % columns + 1, index / columns..index / columns + 1)
                    .shrunk(2.0),
            );
        }
    });
}
