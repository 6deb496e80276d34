//! A table whose elements are large enough to draw one by one, with their values if those fit.

use super::Table;
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::layout::shape;
use crate::core::scenario::{Side, Values};
use crate::core::study::Focus;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::chip::token::{self, Contents, Lettering};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::Weight;
use crate::present::draw::theme::PLAIN_TILES;
use crate::present::draw::{Groups, Hit, Opacity, Pane, Shape, Subject};
use itertools::Itertools;
use kurbo::Rect;

/// More numbers than this cannot be repainted at every frame.
const MOST_FADING: usize = 64;

pub fn draw(
    builder: &mut SceneBuilder,
    subject: &Subject,
    table: &Table,
    pane: &Pane,
    lit: Option<&[usize]>,
) {
    let theme = builder.theme;
    let routine = &subject.study.routine;
    let in_view =
        pane.visible_rows(table.rows).cartesian_product(pane.visible_columns(table.columns));
    let elements: Vec<_> = in_view.map(|(row, column)| row * table.columns + column).collect();
    let is_pending = table.is_pending(subject);
    let lanes = lanes(subject, table);
    let in_lane =
        |lane: usize, element| lanes.get(lane).map(|values| values.at(table.first.0 + element));
    let contents: Vec<_> = elements
        .iter()
        .map(|&element| Contents { value: in_lane(0, element), carried: in_lane(1, element) })
        .collect();
    let mut types: Vec<_> = lanes.iter().map(|values| values.element).collect();
    if types.is_empty() {
        types.push(routine.variable(table.port.var).element);
    }
    let lettering =
        Lettering::fit(&contents, &types, table.cell(pane, 0).shrunk(Weight::THIN).size());

    let mut tokens = Vec::new();
    for (&element, &contents) in elements.iter().zip(&contents) {
        let cell = table.cell(pane, element);
        let face = cell.shrunk(Weight::THIN);
        let tile = table.port.cell(SeenIndex(element)).tile;
        let is_pale = match *subject.focus {
            Focus::Tile(chosen) => chosen != tile,
            _ => lit.is_some_and(|lit| lit.binary_search(&element).is_err()),
        };
        let own = theme.tile_colour(tile, routine.target.tiles);
        let colour = if is_pale { token::spent(theme, own) } else { own };
        if table.side != Side::Input {
            builder.push(token::empty(face, colour));
        }
        if !is_pending {
            tokens.extend(lettering.token(theme, face, colour, contents));
        }
        let place = shape::position(&table.port.shape, element);
        let tip = format!("{place}{}, on {tile}", contents.suffix());
        builder.add_hit(Hit::new(cell, tip).lighting(Groups::tile(tile)));
    }
    let is_just_made = table.side != Side::Input && subject.step > StepNumber::START;
    if is_just_made && elements.len() <= MOST_FADING && lit.is_none() {
        builder.fade(tokens, 0.7..0.95, Opacity::APPEARS);
    } else {
        builder.extend(tokens);
    }
    if routine.target.tiles > PLAIN_TILES && !is_pending {
        draw_borders(builder, table, pane, &elements);
    }
}

/// The tensor's values, and in a network what they carry. There are none until it is written.
fn lanes<'a>(subject: &'a Subject, table: &Table) -> &'a [Values] {
    let Some(simulation) = &subject.study.simulation else { return &[] };
    let all = if table.side == Side::Input { &simulation.inputs } else { &simulation.outputs };
    if table.is_pending(subject) {
        &[]
    } else if subject.study.routine.is_ranking() {
        all
    } else {
        &all[..1]
    }
}

/// Among many tiles, neighbours have much the same colour, so a line shows where one ends.
fn draw_borders(builder: &mut SceneBuilder, table: &Table, pane: &Pane, elements: &[usize]) {
    let tile = |element| table.port.cell(SeenIndex(element)).tile;
    let mut rects = Vec::new();
    for &element in elements {
        let cell = table.cell(pane, element);
        if !element.is_multiple_of(table.columns) && tile(element - 1) != tile(element) {
            rects.push(Rect::around((cell.x0, cell.center().y), Weight::BOLD, cell.height()));
        }
        if element >= table.columns && tile(element - table.columns) != tile(element) {
            rects.push(Rect::around((cell.center().x, cell.y0), cell.width(), Weight::BOLD));
        }
    }
    builder.push(Shape::Rects { rects, fill: builder.theme.ink });
}
