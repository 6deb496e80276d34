//! A key as it is drawn: its value on the colour of its size, tagged with its index or what it carries.

use super::marks::turn;
use super::model::{Followed, KeyScale, Network, exact};
use crate::core::index::Place;
use crate::core::scenario::Carry;
use crate::core::study::{RowKeys, Selection};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::numbers::CellNumbers;
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::theme::key_ramp;
use crate::present::draw::{Anchor, Colour, GroupKind, Hit, Opacity, Pick, Shape, TextStyle};
use crate::present::explain::Jump;
use kurbo::{Line, Point, Rect, Size};

/// One size and one form for a group of keys.
#[derive(Clone, Copy)]
pub struct Badges<'a> {
    network: &'a Network<'a>,
    keys: RowKeys<'a>,
    followed: Option<Place>,
    /// Nothing if there is room only for a colour.
    numbers: Option<CellNumbers>,
    pub tag: Tag,
    text_size: f64,
    pub size: Size,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    /// `index 6`, after the key.
    Beside,
    /// The same under the key.
    Below,
    /// `[6]`, after the key, which a legend must explain.
    Brief,
    Absent,
}

const RADIUS: f64 = 4.0;
const PADDING: f64 = 5.0;
/// How much smaller a tag's type is than its key's.
const TAG_STEP: f64 = 2.0;
const LARGEST_DOT: f64 = 12.0;

impl<'a> Badges<'a> {
    /// The first of some forms in which all the elements fit, or else as much of their keys as does.
    pub fn fit(
        builder: &SceneBuilder,
        network: &'a Network<'a>,
        followed: &Followed,
        keys: RowKeys<'a>,
        elements: &[Place],
        room: Size,
        tags: &[Tag],
    ) -> Self {
        let values: Vec<_> = elements.iter().map(|&element| keys.key(element)).collect();
        let fit = |room| CellNumbers::fit(&values, network.study.input().element, room);
        let numbers = fit(Size::new(f64::MAX, room.height));
        let mut badges = Self {
            network,
            keys,
            followed: followed.element(),
            numbers,
            tag: Tag::Absent,
            text_size: 0.0,
            size: room,
        };
        for &tag in tags.iter().chain(&[Tag::Absent]) {
            for text_size in [TextSize::BODY, TextSize::SMALL] {
                badges = Self { tag, text_size, ..badges };
                let needed = badges.needed(elements);
                let is_legible =
                    tag == Tag::Absent || badges.tag_style().size >= builder.least_text;
                if is_legible && needed.width <= room.width && needed.height <= room.height {
                    badges.size.width = needed.width.max(room.height).min(room.width);
                    return badges;
                }
            }
        }
        let is_legible = |numbers: &CellNumbers| {
            room.height > TextSize::SMALL
                && numbers.style(Colour::default()).size >= builder.least_text
        };
        badges.numbers = fit(room).filter(is_legible);
        match badges.numbers {
            Some(numbers) => badges.text_size = numbers.style(Colour::default()).size,
            None => {
                let side = room.min_side().min(LARGEST_DOT);
                badges.size = Size::new(side, side);
            }
        }
        badges
    }

    fn needed(&self, elements: &[Place]) -> Size {
        let mut key_width = 0.0_f64;
        let mut tag_width = 0.0_f64;
        for &element in elements {
            key_width = key_width.max(self.key_style().width(&self.key_text(element)));
            tag_width = tag_width.max(self.tag_style().width(&self.tag_text(element)));
        }
        let one_line = self.text_size + Space::HAIR;
        let text = match self.tag {
            Tag::Absent => Size::new(key_width, one_line),
            Tag::Beside => Size::new(key_width + Space::SMALL + tag_width, one_line),
            Tag::Brief => Size::new(key_width + Space::TIGHT + tag_width, one_line),
            Tag::Below => Size::new(key_width.max(tag_width), one_line + self.text_size),
        };
        Size::new(text.width + 2.0 * PADDING, text.height)
    }

    fn key_style(&self) -> TextStyle {
        let anchor = Anchor::Start;
        let bold = self.tag != Tag::Absent;
        TextStyle { size: self.text_size, colour: Colour::default(), anchor, bold }
    }

    fn tag_style(&self) -> TextStyle {
        TextStyle { size: self.text_size - TAG_STEP, bold: false, ..self.key_style() }
    }

    /// Empty if there is no room for it.
    pub fn key_text(&self, element: Place) -> String {
        self.numbers.map(|numbers| numbers.text(self.keys.key(element))).unwrap_or_default()
    }

    fn tag_text(&self, element: Place) -> String {
        match (self.tag, carried_value(self.network, self.keys, element)) {
            (Tag::Absent, _) => String::new(),
            (Tag::Brief, Some(value)) => format!("({value})"),
            (Tag::Brief, None) => format!("[{element}]"),
            (_, Some(value)) => format!("carries {value}"),
            (_, None) => format!("index {element}"),
        }
    }

    /// At least this wide.
    pub fn widened(self, width: f64) -> Self {
        Self { size: Size::new(self.size.width.max(width), self.size.height), ..self }
    }

    pub fn rect(&self, centre: Point) -> Rect {
        Rect::from_center_size(centre, self.size)
    }

    /// A key where it is now. The followed one is ringed.
    pub fn coloured(
        &self,
        builder: &SceneBuilder,
        scale: &KeyScale,
        centre: Point,
        element: Place,
    ) -> Vec<Shape> {
        let fill = key_ramp(scale.fraction(self.keys.key(element)));
        let mut shapes = Vec::new();
        if self.followed == Some(element) {
            shapes
                .extend(builder.ring_shapes(self.rect(centre).inflate(Weight::THIN, Weight::THIN)));
        }
        shapes.extend(self.shapes(centre, element, fill, fill.ink()));
        shapes
    }

    /// A key where it has been, or where it was discarded.
    pub fn plain(&self, builder: &SceneBuilder, centre: Point, element: Place) -> Vec<Shape> {
        let theme = builder.theme;
        let is_followed = self.followed == Some(element);
        let ink = if is_followed { theme.ink } else { theme.muted };
        let outline = if is_followed { theme.ink } else { theme.line };
        let stroke = outline.stroke(Weight::THIN);
        let mut shapes = self.shapes(centre, element, theme.paper, ink);
        shapes.push(Shape::Box { rect: self.rect(centre), radius: RADIUS, fill: None, stroke });
        shapes
    }

    /// A key that moves, and then loses its colour because it is discarded.
    pub fn discard(
        &self,
        builder: &mut SceneBuilder,
        shapes: Vec<Shape>,
        way: Line,
        element: Place,
    ) {
        const ARRIVING: f64 = 0.1;
        let during = turn(way.p0, way.p1);
        let arriving = during.end - ARRIVING..during.end;
        builder.fade(self.plain(builder, way.p1, element), arriving, Opacity::APPEARS);
        builder.slide(shapes, way.p0 - way.p1, during, Opacity::VANISHES);
    }

    fn shapes(&self, centre: Point, element: Place, fill: Colour, ink: Colour) -> Vec<Shape> {
        let rect = self.rect(centre);

        let mut shapes = vec![Shape::Box { rect, radius: RADIUS, fill: Some(fill), stroke: None }];
        if self.numbers.is_none() {
            return shapes;
        }
        let key = self.key_text(element);
        let tag = self.tag_text(element);
        let key_style = self.key_style().coloured(ink);
        let tag_style = self.tag_style().coloured(ink);
        match self.tag {
            Tag::Absent => shapes.push(Shape::text(centre, key, key_style.centred())),
            Tag::Beside | Tag::Brief => {
                shapes.push(Shape::text((rect.x0 + PADDING, centre.y), key, key_style));
                shapes.push(Shape::text((rect.x1 - PADDING, centre.y), tag, tag_style.at_end()));
            }
            Tag::Below => {
                let above = centre.y - tag_style.size / 2.0;
                let below = centre.y + key_style.size / 2.0;
                shapes.push(Shape::text((centre.x, above), key, key_style.centred()));
                shapes.push(Shape::text((centre.x, below), tag, tag_style.centred()));
            }
        }
        shapes
    }
}

/// What a key carries, if that is something other than its index.
fn carried_value(network: &Network, keys: RowKeys, element: Place) -> Option<String> {
    if network.carry() != Carry::Values {
        return None;
    }
    let carried_type = network.study.operation().top_k()?.carried_type()?;
    Some(exact(keys.carried(element)?, carried_type))
}

/// Makes a key answer the pointer: it is named, lights up wherever it is drawn, and can be followed.
pub fn answer_for(builder: &mut SceneBuilder, network: &Network, rect: Rect, element: Place) {
    let Some(keys) = network.keys else { return };
    let key = exact(keys.key(element), network.study.input().element);
    let tip = match carried_value(network, keys, element) {
        Some(value) => format!("key {key}, index {element}, carrying {value}"),
        None => format!("key {key}, index {element}"),
    };
    let pick = Pick::Jump(Jump::select(Selection::Input(keys.index_of(element))));
    let group = GroupKind::Other.one(element.0);
    builder.add_hit(Hit::new(rect, tip).picking(pick).lighting(group.clone()));
    builder.highlight(group, builder.ring_shapes(rect));
}
