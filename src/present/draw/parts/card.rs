//! A tile as a card, which has room for the values in its memory.

use super::plain_cell;
use crate::core::ipu::{Target, Tile};
use crate::core::study::{Focus, Selection};
use crate::core::words::capitalised;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::present::draw::theme::PLAIN_TILES;
use crate::present::draw::{Colour, Groups, Hit, Pick, Shape};
use kurbo::Rect;

pub struct TileCard {
    pub target: Target,
    pub tile: Tile,
    /// What it is doing in this step, and the colour of that. Its edge takes the same colour.
    pub activity: Option<(&'static str, Colour)>,
}

impl TileCard {
    const HEADER: f64 = 18.0;
    /// A card that is narrower than this has small type and little padding.
    const ROOMY: f64 = 146.0;

    pub fn padding(width: f64) -> f64 {
        if width < 0.75 * Self::ROOMY { 3.0 } else { Space::SMALL }
    }

    /// All of a card's height but that of its contents.
    pub fn frame_height(width: f64) -> f64 {
        Self::HEADER + 2.0 * Self::padding(width)
    }

    /// The room for the contents of a card.
    pub fn inside(card: Rect) -> Rect {
        let mut inside = card.shrunk(Self::padding(card.width()));
        inside.cut_top(Self::HEADER);
        inside
    }

    pub fn draw(&self, builder: &mut SceneBuilder, focus: &Focus, card: Rect) {
        let Self { target, tile, activity } = *self;
        let theme = builder.theme;
        let outline = |stroke| Shape::Box { rect: card, radius: Radius::CARD, fill: None, stroke };
        let edge = match activity {
            _ if matches!(*focus, Focus::Tile(chosen) if chosen == tile) => {
                theme.followed.stroke(Weight::HALO)
            }
            Some((_, colour)) if colour != theme.muted => colour.stroke(Weight::MEDIUM),
            _ => theme.line.stroke(Weight::THIN),
        };
        builder.boxed(card, Radius::CARD, Some(theme.paper), edge);
        let hit = Hit::new(card, "").picking(Pick::select(Selection::Tile(tile)));
        builder.add_hit(hit.lighting(Groups::tile(tile)));
        builder.highlight(Groups::tile(tile), [outline(theme.followed.stroke(Weight::BOLD))]);

        let mut header = card.shrunk(Self::padding(card.width())).with_height(Self::HEADER - 3.0);
        let is_roomy = card.width() >= Self::ROOMY;
        if target.tiles <= PLAIN_TILES && is_roomy {
            let swatch =
                Rect::around(header.cut_left(Space::MEDIUM).center(), Space::MEDIUM, Space::MEDIUM);
            builder.push(plain_cell(swatch, theme.tile_colour(tile, target.tiles)));
            header.cut_left(Space::TIGHT + Space::HAIR);
        }
        let size = if is_roomy { TextSize::HEADING } else { TextSize::SMALL };
        let names = [target.tile_in_words(tile), tile.to_string()].map(|name| capitalised(&name));
        let Some(name) = builder.label(header, &names, theme.text(size).bold()) else { return };
        header.cut_left(name.width() + Space::TIGHT);
        if let Some((words, colour)) = activity {
            let style = theme.text(size.min(TextSize::BODY)).at_end();
            let style = if colour == theme.muted {
                style.coloured(colour)
            } else {
                style.bold().coloured(theme.legible(colour))
            };
            builder.label(header, &[words], style);
        }
    }
}
