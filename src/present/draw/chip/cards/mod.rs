//! A fold's tiles as cards that show their memory.

mod arrows;
mod layout;
mod values;

use crate::core::ipu::Tile;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::followed::Followed;
use crate::present::draw::layout::{Block, Height, Layout, heading};
use crate::present::draw::parts::ChipGrid;
use crate::present::draw::sizes::Space;
use crate::present::draw::tiles;
use crate::present::explain::captions;
use kurbo::Rect;
use layout::{CardLayout, Contents};
use std::rc::Rc;

/// More tiles than this are a map until the reader zooms in.
const MOST_TILES: usize = 16;
/// Cards can show so little of a larger input than this that the map says more.
const MOST_VALUES: usize = 1 << 14;
const MOST_ZOOMED_TILES: usize = 24;

/// Cards where they can be read, and otherwise the map.
pub fn or_map<'a>(followed: &Rc<Followed<'a>>) -> Block<'a> {
    let routine = &followed.subject.study.routine;
    let target = routine.target;
    if target.tiles > MOST_TILES || routine.inputs[0].elements() > MOST_VALUES {
        return map(followed);
    }
    let contents = Contents::of(followed, target.each_tile().collect(), false);
    let theme = followed.subject.medium.theme;
    let remark = captions::cards::remark(contents.has_rounded);
    let title = heading(theme, &target.size_in_words(), &remark);
    Box::new(Cards { followed: followed.clone(), contents, title, map: map(followed) })
}

fn map<'a>(followed: &Rc<Followed<'a>>) -> Block<'a> {
    let mut map = tiles::of_fold(followed);
    let followed = followed.clone();
    map.contents =
        Some(Box::new(move |builder: &mut SceneBuilder, grid: &ChipGrid, visible: &[Tile]| {
            if visible.len() > MOST_ZOOMED_TILES {
                return false;
            }
            let contents = Contents::of(&followed, visible.to_vec(), true);
            let Some(layout) = CardLayout::on_grid(&contents, grid) else { return false };
            values::draw(builder, &followed, &layout, true);
            true
        }));
    tiles::titled(map)
}

struct Cards<'a> {
    followed: Rc<Followed<'a>>,
    contents: Contents,
    title: Block<'a>,
    /// It is drawn if the cards cannot be.
    map: Block<'a>,
}

impl Layout for Cards<'_> {
    fn measure(&self, width: f64) -> Height {
        let title = self.title.measure(width).least + Space::SMALL;
        let cards = CardLayout::height(&self.contents, width);
        cards.map_or_else(|| self.map.measure(width), |cards| cards.plus(title))
    }

    fn place(&self, builder: &mut SceneBuilder, room: Rect) {
        let below =
            Rect { y0: room.y0 + self.title.measure(room.width()).least + Space::SMALL, ..room };
        match CardLayout::fit(&self.contents, below) {
            Some(layout) => {
                self.title.place(builder, room);
                values::draw(builder, &self.followed, &layout, false);
            }
            None => self.map.place(builder, room),
        }
    }
}
