//! The input and the output as tables, coloured by the tile that holds each element.

mod blend;
mod cells;
mod elements;
mod table;

pub use elements::FollowedElements;

use crate::core::ipu::Tile;
use crate::core::scenario::Side;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Block, Height, Layout, column, heading, text, unstretched};
use crate::present::draw::parts::legend;
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::theme::PLAIN_TILES;
use crate::present::draw::{Grid, GridOf, PaneId, Subject};
use crate::present::explain::captions::tensor as words;
use itertools::Itertools;
use kurbo::{Rect, Size};
use table::TensorTable;

/// The size of a cell where there is room, and at full zoom.
const FULL_CELL: Size = Size::new(64.0, 44.0);
const CLOSEST_CELL: Size = Size::new(64.0, 32.0);
/// Below this, cells are too small to draw one by one.
const SMALLEST_CELL: Size = Size::new(10.0, 8.0);

/// How much wider than the tensors the tiles beside them should be.
pub fn tiles_share(subject: &Subject) -> f64 {
    if TensorTable::of(subject, Side::Input, FollowedElements::default()).columns <= 5 {
        3.6
    } else {
        1.8
    }
}

pub fn both<'a>(subject: &Subject<'a>, followed: FollowedElements) -> Block<'a> {
    let theme = subject.medium.theme;
    let routine = &subject.study.routine;
    let input = TensorTable::of(subject, Side::Input, followed);
    let output = TensorTable::of(subject, Side::Output, followed);

    let workload = &subject.study.expansion.workload;
    let label = (!workload.is_single()).then(|| workload.tensor_label(subject.member.reads[0]));
    let result = subject.result().tensor().map(|tensor| workload.tensor_label(tensor));
    let has_own_colours = routine.target.tiles <= PLAIN_TILES;
    let remark = words::input_remark(&input.port.shape, input.element(), has_own_colours);
    let mut of_input = vec![heading(theme, &words::name(Side::Input, label), &remark)];
    let axes =
        column(0.0, input.axes().iter().map(|axis| text(axis, theme.quiet(TextSize::LABEL))));
    let share = (!has_own_colours).then(|| key_to_shades(&input));
    of_input.push(Box::new(input));
    of_input
        .extend([Some(axes).filter(|_| !subject.medium.omits.legend), share].into_iter().flatten());

    let remark = words::output_remark(&output.port.shape, output.element(), output.is_pending());
    let of_output = [heading(theme, &words::name(Side::Output, result), &remark), Box::new(output)];
    unstretched(column(
        Space::MEDIUM,
        [column(Space::TIGHT, of_input), column(Space::TIGHT, of_output)],
    ))
}

fn key_to_shades<'a>(table: &TensorTable) -> Block<'a> {
    let medium = table.subject.medium;
    let sizes = table.port.mapping.sizes();
    let holders = sizes.iter().positions(|&size| size > 0).map(Tile::new);
    let ends =
        holders.minmax().into_option().into_iter().flat_map(|(first, last)| [first, last]).dedup();
    let ends = ends.filter(|&tile| table.shown_tile() != Some(tile));
    let mut keys = ends
        .map(|tile| (medium.theme.tile_colour(tile, sizes.len()), words::on(tile)))
        .collect_vec();
    if let Some(tile) = table.shown_tile() {
        keys.push((medium.theme.followed_group(), words::share(tile, sizes[tile.index()])));
    }
    legend(medium, keys)
}

impl Layout for TensorTable<'_> {
    fn measure(&self, width: f64) -> Height {
        let most = if self.side == Side::Input { 380.0 } else { 90.0 };
        let tallest_row = if self.subject.medium.is_live { FULL_CELL.height } else { 26.0 };
        let row = (width / self.columns.max(1) as f64).clamp(18.0, tallest_row);
        let rows = self.rows as f64;
        Height::between((16.0 * rows).clamp(20.0, 0.3 * most), (row * rows).clamp(24.0, most))
    }

    fn place(&self, builder: &mut SceneBuilder, mut room: Rect) {
        let rect = room
            .cut_top(FULL_CELL.height * self.rows as f64)
            .cut_left(FULL_CELL.width * self.columns as f64);
        if rect.size().min_side() < 1.0 {
            return;
        }
        let cell = Size::new(rect.width() / self.columns as f64, rect.height() / self.rows as f64);
        let id = if self.side == Side::Input { PaneId::Input } else { PaneId::Output };
        let pane = builder.pane(
            id,
            rect,
            (CLOSEST_CELL.width / cell.width, CLOSEST_CELL.height / cell.height),
        );
        builder.in_pane(pane, |builder| {
            let of = GridOf::Elements { side: self.side, first: self.first };
            builder.layer.grid = Some(Grid { rows: self.rows, columns: self.columns, of });
            let cell = self.cell(&pane, 0);
            if cell.width() >= SMALLEST_CELL.width && cell.height() >= SMALLEST_CELL.height {
                cells::draw_each(builder, self, &pane);
            } else {
                cells::draw_blended(builder, self, &pane);
            }
        });
    }
}
