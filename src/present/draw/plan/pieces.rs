//! One block of the funnel: a matrix with a column for each output and a row for each of its partials,
//! cut into the pieces that tiles reduce.

use crate::core::funnel::{Funnel, Rectangle};
use crate::core::study::Selection;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::followed::Followed;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::parts::plain_cell;
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::{Colour, Groups, Hit, Pick, Shape};
use crate::present::explain::captions;
use kurbo::Rect;

/// The edges of a piece that is narrower or lower than this are not drawn.
const FINEST_CUT: f64 = 5.0;
/// A block with more pieces than this is too fine to point at.
const MOST_HITS: usize = 400;

pub struct PieceMatrix<'a> {
    pub funnel: &'a Funnel,
    pub level: usize,
    pub rect: Rect,
}

impl PieceMatrix<'_> {
    fn place(&self, patch: &Rectangle) -> Rect {
        let depth = self.funnel.levels[self.level].depth.most.max(1);
        let x =
            |column| self.rect.x0 + self.rect.width() * column as f64 / self.funnel.columns as f64;
        let y = |row| self.rect.y0 + self.rect.height() * row as f64 / depth as f64;
        Rect::new(
            x(patch.columns.start),
            y(patch.rows.start),
            x(patch.columns.end),
            y(patch.rows.end),
        )
    }

    pub fn draw(&self, builder: &mut SceneBuilder, fill: Colour, shows_cuts: bool) {
        builder.push(plain_cell(self.rect, fill));
        let Some(stage) = self.funnel.stages.get(self.level).filter(|_| shows_cuts) else { return };
        let patches = || {
            stage.pieces.iter().flat_map(|piece| piece.patches.iter().map(move |it| (piece, it)))
        };
        let mut cuts = Vec::new();
        let rects = patches().map(|(_, patch)| self.place(patch));
        for rect in rects.filter(|rect| rect.size().min_side() >= FINEST_CUT) {
            if rect.x0 > self.rect.x0 {
                cuts.push(rect.with_width(Weight::THIN).round());
            }
            if rect.y0 > self.rect.y0 {
                cuts.push(rect.with_height(Weight::THIN).round());
            }
        }
        builder.push(Shape::Rects { rects: cuts, fill: builder.theme.paper });

        if builder.is_live && patches().count() <= MOST_HITS {
            for (piece, patch) in patches() {
                let pick = Pick::select(Selection::Tile(piece.tile));
                let hit = Hit::new(self.place(patch), captions::plan::piece_tip(piece));
                builder.add_hit(hit.picking(pick).lighting(Groups::tile(piece.tile)));
            }
        }
    }

    /// Marks and names the piece that holds the followed value, which is the one in the close-up.
    pub fn mark(&self, builder: &mut SceneBuilder, followed: &Followed) {
        let theme = builder.theme;
        let hop = followed.hop();
        let column = hop.column.column;
        let mut patches = hop.close_up.piece.patches.iter();
        let own = patches.find(|patch| patch.columns.contains(&column)).cloned();
        let rows = 0..self.funnel.levels[self.level].depth.most;
        let patch = own.unwrap_or(Rectangle { columns: column..column + 1, rows });
        let visible = |rect: Rect| {
            Rect::around(rect.center(), rect.width().max(FINEST_CUT), rect.height().max(FINEST_CUT))
        };
        let mark = visible(self.place(&patch));
        let own_column = visible(self.place(&Rectangle { columns: column..column + 1, ..patch }));
        builder.push(plain_cell(mark, theme.followed.mix(theme.solid, 0.6)));
        builder.push(plain_cell(own_column, theme.followed));
        let name = hop.tile().to_string();
        let style = theme.text(TextSize::SMALL).bold().centred().coloured(theme.followed);
        let (width, height) = (style.width(&name) + Space::SMALL, style.line_height());
        let x = mark
            .center()
            .x
            .min(self.rect.x1 - width / 2.0 - 1.0)
            .max(self.rect.x0 + width / 2.0 + 1.0);
        let reach = mark.height() / 2.0 + height / 2.0 + Space::HAIR;
        let mut tags = [reach, -reach, 0.0]
            .map(|dy| Rect::around((x, mark.center().y + dy), width, height))
            .into_iter();
        if let Some(tag) = tags.find(|&tag| self.rect.contains_rect(tag)) {
            builder.push(plain_cell(tag, theme.paper));
            builder.text(tag.center(), name, style);
        }
    }
}
