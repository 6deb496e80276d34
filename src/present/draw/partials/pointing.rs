//! What lights up together: a piece, its tile, its senders and its outputs.

use super::moment::Moment;
use super::stages::FunnelPicture;
use crate::core::funnel::{Piece, Spotlight};
use crate::core::layout::even_cut;
use crate::core::study::Selection;
use crate::core::words::count;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Radius, Space, Weight};
use crate::present::draw::theme::Theme;
use crate::present::draw::{GroupKind, Groups, Hit, Pick, PieceChoice, Shape, ViewOption};
use crate::present::explain::Jump;
use kurbo::Rect;

/// A column of the funnel, as a group. `Output` would take it for the output of the same number.
pub const COLUMN: GroupKind = GroupKind::Other;
/// A piece in more patches than this answers the pointer in only its first.
const MOST_PATCHES: usize = 4;
/// A tile with more runs of senders or columns than this does not light them.
const MOST_RUNS: usize = 48;

/// The pieces that answer the pointer, with their numbers. Of very many, each is a speck and the
/// scene would be slow to send, so they are sampled evenly.
fn answering<'a>(moment: &'a Moment) -> impl Iterator<Item = (usize, &'a Piece)> {
    const MOST_PIECES: usize = 3000;
    let stage = moment.stage();
    stage.numbers().zip(&stage.pieces).step_by(stage.pieces.len().div_ceil(MOST_PIECES).max(1))
}

/// Rings the chosen piece and the selection, and makes the stage's pieces answer the pointer.
pub fn mark_pieces(sheet: &mut SceneBuilder, picture: &FunnelPicture, moment: &Moment) {
    let theme = sheet.theme;
    let before = picture.matrices[moment.place];
    let after = picture.matrices[moment.place + 1];
    mark_selection(sheet, picture, moment);
    sheet.extend(before.ring(sheet, &moment.piece().patches));
    sheet.extend(after.ring(sheet, &moment.piece().results));

    for (number, piece) in answering(moment) {
        let group = GroupKind::Piece.one(number);
        let pick = Pick::Option(ViewOption::Piece(PieceChoice::Numbered(number)));

        for patch in piece.patches.iter().take(MOST_PATCHES) {
            // Patches that are finer than a pixel take turns, and the rest are reached by their tiles.
            let rect = before.patch(patch).round();
            if rect.area() > 0.0 {
                sheet.add_hit(Hit::new(rect, tip(piece)).picking(pick).lighting(group.clone()));
            }
        }
        let marks = [before.marks(&piece.patches), after.marks(&piece.results)].concat();
        sheet.highlight(group, marks.into_iter().map(|rect| lit_mark(theme, rect)));
    }
    outputs(sheet, picture, moment);
}

/// It is one shape, where a ring is two, as every piece of the stage has its own.
fn lit_mark(theme: Theme, rect: Rect) -> Shape {
    const SMALLEST: f64 = 6.0;
    Shape::Box {
        rect: Rect::around(rect.center(), rect.width().max(SMALLEST), rect.height().max(SMALLEST)),
        radius: Radius::SWATCH,
        fill: Some(theme.paper.faded(0.5)),
        stroke: theme.selection.stroke(Weight::MEDIUM),
    }
}

fn tip(piece: &Piece) -> String {
    match piece.size() {
        Some(size) => format!("{} × {} for {}", size.rows, count(size.columns), piece.tile),
        None => piece.tile.to_string(),
    }
}

fn mark_selection(sheet: &mut SceneBuilder, picture: &FunnelPicture, moment: &Moment) {
    const MOST_RINGED: usize = 4;
    for (place, level) in moment.funnel.levels.iter().enumerate() {
        let matrix = picture.matrices[place];
        let lit = moment.lit.get(place).map_or(&[][..], Vec::as_slice);
        let is_whole_column = matches!(moment.spotlight, Spotlight::Column(_))
            || !(1..=MOST_RINGED).contains(&lit.len());
        match moment.spotlight.column() {
            Some(column) if is_whole_column => sheet.ring(matrix.column(level, column)),
            _ => {
                for &index in lit.iter().take(MOST_RINGED) {
                    sheet.extend(
                        matrix.ring(sheet, &moment.funnel.stages[place].pieces[index].patches),
                    );
                }
            }
        }
    }
}

/// Each output can be pointed at and selected in the last matrix, and is ringed there when lit.
fn outputs(sheet: &mut SceneBuilder, picture: &FunnelPicture, moment: &Moment) {
    let funnel = moment.funnel;
    let rect = picture.matrices[funnel.stages.len()].rect;
    sheet.region(rect, funnel.columns, COLUMN.run(0..funnel.columns));
    // Where outputs are finer than pixels, each pixel stands for one of its own.
    let hits = funnel.columns.min(rect.width() as usize);
    for (index, room) in rect.inflate(0.0, Space::SMALL).columns(hits, 0.0).into_iter().enumerate()
    {
        let column = even_cut(funnel.columns, index, hits);
        let output = funnel.order.output(column);
        let pick = Pick::Jump(Jump::select(Selection::Output(output)));
        sheet.add_hit(
            Hit::new(room, format!("output {output}")).picking(pick).lighting(COLUMN.one(column)),
        );
    }
}

pub fn tie_pieces(sheet: &mut SceneBuilder, moment: &Moment) {
    let few = |runs: Vec<Groups>| if runs.len() <= MOST_RUNS { runs } else { Vec::new() };
    for (number, piece) in answering(moment) {
        let own = vec![GroupKind::Piece.one(number), Groups::tile(piece.tile)];
        let columns = few(piece.columns().into_iter().map(|run| COLUMN.run(run)).collect());
        let senders = few(GroupKind::Tile.runs(piece.senders.iter().map(|tile| tile.index())));
        sheet.tie(own.clone(), [own.clone(), senders, columns.clone()].concat());
        sheet.tie(columns, own);
    }
}
