//! Tiles as cards that show their memory: a card's frame, and the names of its buffers.

mod arrows;
mod cells;
mod layout;
mod writes;

pub use arrows::draw_arrows;
pub use cells::draw_values;
pub use layout::{BufferBox, CardLayout, HEADER, PADDING};

use super::status::Status;
use crate::core::cost::Verdict;
use crate::core::ipu::{ElementType, Tile};
use crate::core::study::{Focus, Selection};
use crate::core::words::count;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::present::draw::timeline::diamond;
use crate::present::draw::{Groups, Hit, Pick, Shape, Subject};
use crate::present::explain::Jump;
use kurbo::Rect;

/// A card's ground and its header.
pub fn draw_frame(
    builder: &mut SceneBuilder,
    subject: &Subject,
    status: &Status,
    tile: Tile,
    card: Rect,
) {
    let theme = builder.theme;
    let measured = status.chosen.as_ref().and_then(|measure| measure.colour(theme, tile));
    let face = measured.map_or(theme.card, |colour| colour.mix(theme.card, 0.6));
    let verdict = status.verdict(tile);
    let outline = match verdict {
        Verdict::Fits => theme.line.stroke(Weight::THIN),
        Verdict::Tight | Verdict::Over => theme.danger.stroke(Weight::BOLD),
    };
    builder.boxed(card, Radius::CARD, Some(face), outline);
    let pick = Pick::Jump(Jump::select(Selection::Tile(tile)));
    builder.add_hit(Hit::new(card, status.tip(tile)).picking(pick).lighting(Groups::tile(tile)));
    builder.highlight(
        Groups::tile(tile),
        [Shape::Box {
            rect: card,
            radius: Radius::CARD,
            fill: None,
            stroke: theme.followed.stroke(Weight::MEDIUM),
        }],
    );
    if matches!(*subject.focus, Focus::Tile(chosen) if chosen == tile) {
        builder.ring(card);
    }

    let mut header = card.shrunk(PADDING).with_height(HEADER - Space::HAIR);
    let own = status.dim(theme, tile, theme.tile_colour(tile, subject.study.routine.target.tiles));
    let fill = if verdict == Verdict::Over { theme.danger } else { own };
    let style = builder.style(TextSize::LABEL).bold().centred().coloured(fill.ink());
    let badge = header.cut_left(style.width(&tile.to_string()) + Space::MEDIUM);
    builder.boxed(badge, Radius::CELL, Some(fill), None);
    builder.label(badge, &[tile.to_string(), tile.index().to_string()], style);
    if status.leader().is_some_and(|leader| leader.tile == tile) {
        builder.push(diamond(
            theme,
            header.cut_left(Space::LARGE + 2.0).center(),
            Space::TIGHT + 1.0,
        ));
    }
    header.cut_left(Space::TIGHT);
    builder.label(header, &status.brief(tile), builder.quiet(TextSize::LABEL).at_end());
}

/// A buffer's name and size, which also says if only its first cells are shown.
pub fn draw_label(
    builder: &mut SceneBuilder,
    buffer: &BufferBox,
    name: &str,
    element: ElementType,
) {
    let all = count(buffer.len);
    let forms = if buffer.shown < buffer.len {
        let shown = buffer.shown;
        vec![
            format!("{name} · first {shown} of {all} × {element}"),
            format!("{name} · {shown} of {all}"),
            format!("{shown} of {all}"),
        ]
    } else {
        vec![format!("{name} · {all} × {element}"), format!("{name} · {all}"), name.to_owned()]
    };
    let size =
        if buffer.label.height() >= Space::SECTION { TextSize::LABEL } else { TextSize::SMALL };
    let style = builder.quiet(size);
    let room = buffer.label.clone().cut_bottom(style.line_height() + Space::TIGHT + Weight::THIN);
    if builder.label(room, &forms, style).is_none() {
        builder.text_within((room.x0, room.center().y), room.width(), name, style);
    }
}
