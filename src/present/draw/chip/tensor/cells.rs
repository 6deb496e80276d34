//! A table's elements: one by one with their values where they are large enough, and else blended.

use super::blend::Blend;
use super::table::TensorTable;
use crate::core::index::StepNumber;
use crate::core::scenario::{Side, Values};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::parts::{Lettering, empty_cell, plain_cell, trail_mark};
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::theme::PLAIN_TILES;
use crate::present::draw::{Colour, Groups, Hit, Opacity, Pane, Shape};
use crate::present::explain::BriefNumber;
use crate::present::explain::captions::tensor as words;
use itertools::Itertools;
use kurbo::{Rect, Size};

/// More numbers than this cannot be repainted at every frame.
const MOST_FADING: usize = 64;
/// The strip at the foot of a cell for what its key carries.
const CARRIED: f64 = 13.0;

pub fn draw_each(builder: &mut SceneBuilder, table: &TensorTable, pane: &Pane) {
    let subject = &table.subject;
    let theme = builder.theme;
    let in_view =
        pane.visible_rows(table.rows).cartesian_product(pane.visible_columns(table.columns));
    let elements = in_view.map(|(row, column)| row * table.columns + column).collect_vec();
    let lanes = lanes(table);
    let in_lane =
        |lane: usize, element| lanes.get(lane).map(|values| values.at(table.first.0 + element));
    let face = table.cell(pane, 0).shrunk(Weight::THIN).size();
    let shows_carried =
        table.side != Side::Input && lanes.len() > 1 && face.height >= 2.2 * CARRIED;
    let foot = if shows_carried { CARRIED } else { 0.0 };
    let values = elements.iter().filter_map(|&element| in_lane(0, element));
    let lettering = Lettering::fit_marked(subject.medium, values, face - Size::new(0.0, foot));
    let traced = table.traced();
    let is_followed = |element| table.followed == Some(element) && !is_secret(table);

    let mut shapes = Vec::new();
    for &element in &elements {
        let cell = table.cell(pane, element);
        let mut face = cell.shrunk(Weight::THIN);
        let tile = table.tile_of(element);
        let tip =
            words::tip(&table.port.shape, element, tile, in_lane(0, element), in_lane(1, element));
        builder.add_hit(Hit::new(cell, tip).lighting(Groups::tile(tile)));
        if table.side != Side::Input {
            builder.push(empty_cell(
                face,
                if is_followed(element) { theme.followed } else { theme.line },
            ));
        }
        if table.is_pending() {
            continue;
        }
        let is_aside =
            traced.as_ref().is_some_and(|traced| traced.binary_search(&element).is_err());
        let fill = if is_followed(element) && !table.is_followed_spent {
            theme.followed
        } else {
            fill(table, element, is_aside)
        };
        if let Some(carried) = in_lane(1, element).filter(|_| shows_carried) {
            shapes.push(plain_cell(face, fill));
            let style = theme.text(TextSize::SMALL).centred().coloured(fill.ink());
            let words = words::carried(&BriefNumber::new(carried));
            let foot = face.cut_bottom(foot + Space::HAIR);
            shapes.extend(
                (style.width(&words) <= foot.width())
                    .then(|| Shape::text(foot.center(), words, style)),
            );
            let [_, text @ ..] = &lettering.cell(face, fill, in_lane(0, element))[..] else {
                continue;
            };
            shapes.extend_from_slice(text);
        } else {
            shapes.extend(lettering.cell(face, fill, in_lane(0, element)));
        }
        if is_followed(element) && table.is_followed_spent {
            shapes.push(trail_mark(face, theme));
        }
    }
    if table.side != Side::Input
        && subject.step > StepNumber::START
        && elements.len() <= MOST_FADING
    {
        builder.fade(shapes, 0.6..0.85, Opacity::APPEARS);
    } else {
        builder.extend(shapes);
    }
}

/// A key's place in the result would give away what a class is meant to predict.
fn is_secret(table: &TensorTable) -> bool {
    table.subject.state.hides_outcome
        && table.is_pending()
        && table.subject.study.routine.is_ranking()
}

fn fill(table: &TensorTable, element: usize, is_aside: bool) -> Colour {
    let theme = table.subject.medium.theme;
    let tiles = table.subject.study.routine.target.tiles;
    let tile = table.tile_of(element);
    let own = match tiles {
        ..=PLAIN_TILES => theme.tile_tint(tile, tiles),
        _ if table.shown_tile() == Some(tile) => theme.followed_group(),
        // Neighbouring tiles have much the same shade, so every other one is a little lighter.
        _ => theme
            .tile_colour(tile, tiles)
            .mix(theme.paper, if tile.index().is_multiple_of(2) { 0.15 } else { 0.5 }),
    };
    if is_aside { own.mix(theme.paper, 0.6) } else { own }
}

/// The tensor's values, and in a network what they carry. There are none until it is written.
fn lanes<'a>(table: &TensorTable<'a>) -> &'a [Values] {
    let study = table.subject.study;
    let Some(simulation) = study.simulation.as_ref().filter(|_| !table.is_pending()) else {
        return &[];
    };
    let all = if table.side == Side::Input { &simulation.inputs } else { &simulation.outputs };
    if study.routine.is_ranking() { all } else { &all[..1] }
}

pub fn draw_blended(builder: &mut SceneBuilder, table: &TensorTable, pane: &Pane) {
    /// No more outputs than this are searched for values that are not finite.
    const MOST_SEARCHED: usize = 1 << 18;
    let theme = builder.theme;
    let (rows, columns) = (pane.visible_rows(table.rows), pane.visible_columns(table.columns));
    let blend = Blend::of(theme, table, rows, columns, pane.rect.size());
    let mut samples = blend.colours.clone();
    if table.is_pending() {
        samples.iter_mut().for_each(|sample| *sample = sample.mix(theme.paper, 0.7));
    }
    if let Some(tile) = table.shown_tile().filter(|_| table.port.mapping.tiles() > PLAIN_TILES) {
        for place in blend.places_on(table, tile) {
            samples[place] = theme.followed_group();
        }
    }
    let mut paint = |elements: &[usize], colour| {
        for place in elements.iter().filter_map(|&element| blend.place_of(table, element)) {
            samples[place] = colour;
        }
    };
    paint(&table.traced().unwrap_or_default(), theme.followed.mix(theme.ink, 0.5));
    if let (Side::Output, [results, ..]) = (table.side, lanes(table)) {
        let own = results.iter().skip(table.first.0).take(table.port.elements().min(MOST_SEARCHED));
        paint(&own.positions(|value| !value.is_finite()).collect_vec(), theme.danger);
    }
    let rect = table.block(pane, blend.down.extent(), blend.across.extent());
    builder.push(Shape::Raster { rect, columns: blend.across.numbers.len(), samples });
    if blend.is_too_fine {
        let note = pane.rect.shrunk(Space::TIGHT).with_height(Space::LARGE);
        builder.label(note, &[words::TOO_FINE], theme.text(TextSize::SMALL).centred());
    }
    if let Some(element) = table.followed.filter(|_| !is_secret(table)) {
        let dot = Rect::around(table.cell(pane, element).center(), Space::SMALL, Space::SMALL);
        builder.extend([
            plain_cell(dot.inflate(1.5, 1.5), theme.paper),
            plain_cell(dot, theme.followed),
        ]);
    }
}
