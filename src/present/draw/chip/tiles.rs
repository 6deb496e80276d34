//! The pane of tiles: its heading, and the choice of how much of each tile to show.

use super::cards::{self, CardLayout};
use super::grid::{FEW_TILES, TileGrid};
use super::keys::{self, Ladder};
use super::status::{Leader, Status};
use super::{ipus, map};
use crate::core::ipu::Tile;
use crate::core::program::Goal;
use crate::core::study::Selection;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::tile_layout::RowLengths;
use crate::present::draw::timeline::diamond;
use crate::present::draw::{PaneId, Pick, Subject};
use crate::present::explain::Jump;
use kurbo::{Rect, Vec2};

/// The size of a tile at full zoom.
const CLOSEST_TILE: f64 = 420.0;

/// What the rest of the picture needs to know of the tiles.
pub struct Drawn {
    pub keys: Vec<Key>,
    pub has_tile_colours: bool,
    /// What the heading says of them, from the fullest form to the shortest.
    pub remarks: Vec<String>,
}

pub fn draw(builder: &mut SceneBuilder, subject: &Subject, mut area: Rect) -> Drawn {
    let target = subject.study.routine.target;
    let status = Status::of(subject, builder.state.colouring);
    let mut heading = area.cut_top(SceneBuilder::CAPTION_HEIGHT);
    if area.size().min_side() < Space::LARGE {
        return Drawn { keys: Vec::new(), has_tile_colours: false, remarks: Vec::new() };
    }
    let ladder = Ladder::fit(subject, area);
    let suited = match ladder {
        Some(_) => Some(RowLengths::one_row(target)),
        None if target.tiles <= FEW_TILES => CardLayout::best_rows(subject, area),
        None => None,
    };
    let rows = suited.unwrap_or_else(|| TileGrid::squarest_rows(area, target));
    let whole = TileGrid::layout(target, rows, area);
    let zoom = match ladder {
        Some(_) => 1.0,
        None => CLOSEST_TILE / whole.pitch.min_side(),
    };
    let pane = builder.pane(PaneId::Tiles, area, Vec2::splat(zoom));
    let grid = TileGrid::in_pane(whole, &pane);
    let leader = status.leader();

    let mut drawn = builder.in_pane(pane, |builder| {
        let aim = status.selected().or(leader.as_ref().map(|leader| leader.tile));
        builder.aim_at(grid.slot(aim.unwrap_or(Tile::new(0))).center());
        let cards = if ladder.is_none() { CardLayout::fit(subject, &grid) } else { None };
        let bottom = |ipu| {
            let whole = grid.layout.tiles_of(ipu).y1;
            let last = Tile::new(target.tiles_of(ipu).end - 1);
            let card = match (&ladder, &cards) {
                (Some(ladder), _) => ladder.card(&grid, last),
                (_, Some(cards)) if cards.shows_all_steps() => {
                    grid.slot(last).with_height(cards.tallest())
                }
                _ => return whole,
            };
            whole.min(card.y1 + grid.margin())
        };
        let links = ipus::draw(builder, &status, &grid, bottom);
        let mut keys = if let Some(ladder) = &ladder {
            ladder.draw(builder, subject, &status, &grid)
        } else if let Some(layout) = &cards {
            match subject.study.routine.goal {
                Goal::Fold(_) => cards::draw_values(builder, subject, &status, &grid, layout),
                Goal::Ranking(_) => keys::draw_cards(builder, subject, &status, &grid, layout),
            }
        } else {
            let mut drawn = map::draw(builder, subject, &status, &grid);
            drawn.keys.splice(..0, links);
            return drawn;
        };
        keys.splice(..0, links);
        let remarks = match &status.chosen {
            Some(measure) => vec![format!("with their {}", measure.quantity.name())],
            None => vec!["each with its own memory".into()],
        };
        Drawn { keys, has_tile_colours: true, remarks }
    });

    let name = target.size_in_words();
    if let Some(leader) = leader {
        let style = builder.style(TextSize::HEADING).bold();
        let remark = drawn.remarks.last().map_or("", String::as_str);
        let taken = style.width(&name) + builder.quiet(TextSize::LABEL).width(remark);
        let spare = heading.width() - taken - Space::SECTION;
        link_to_leader(builder, &mut heading, spare, &leader);
    }
    drawn.remarks.push(String::new());
    builder.heading(&mut heading, &name, &drawn.remarks);
    drawn.keys.extend(status.memory_keys(builder.theme));
    drawn
}

/// Takes its room from the right of the heading: what is spare if that will do, and else half.
fn link_to_leader(builder: &mut SceneBuilder, heading: &mut Rect, spare: f64, leader: &Leader) {
    let style = builder.style(TextSize::LABEL);
    let roomy = style.first_fitting(spare - Space::LARGE, &leader.forms);
    let form = roomy.or(style.first_fitting(heading.width() / 2.0, &leader.forms));
    let Some(form) = form else { return };
    if heading.height() < SceneBuilder::CAPTION_HEIGHT {
        return;
    }
    let mut room = heading.cut_right(style.width(form) + Space::LARGE + Space::TIGHT);
    room.cut_bottom(Space::HAIR);
    let mark = room.cut_left(Space::LARGE);
    builder.push(diamond(builder.theme, mark.center(), Space::TIGHT + 1.0));
    let pick = Pick::Jump(Jump::select(Selection::Tile(leader.tile)));
    builder.link((room.x0, room.center().y), form, style, pick);
}
