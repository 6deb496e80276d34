//! Several IPUs: a frame round each, and the traffic between them.
//!
//! One line stands for all the links. Each IPU has an arrow up to it and one down from it, so
//! nothing crosses, however many pairs of IPUs exchange.

use super::grid::TileGrid;
use super::status::Status;
use crate::core::cost::Crossing;
use crate::core::ipu::{Bytes, Ipu, Target};
use crate::core::words;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{NARROW, Radius, Space, TextSize, Weight};
use crate::present::draw::tile_layout::{Margins, TileLayout};
use crate::present::draw::{Opacity, Shape};
use kurbo::{BezPath, Point, Rect, Size, Vec2};

const HEADER: f64 = 32.0;
const LOW_HEADER: f64 = 18.0;
/// From the middle of a pair of arrows to each.
const ARROW_OFFSET: f64 = 7.0;

pub fn margins(target: Target, area: Rect) -> Margins {
    /// With less room than this for each IPU, its tiles need it more than its arrows do.
    const ROOMY: f64 = 150.0 * 150.0;
    let is_roomy = area.area() / target.ipus as f64 >= ROOMY;
    let gap = if is_roomy && area.width() >= NARROW { Space::LARGE } else { Space::TIGHT };
    Margins {
        header: if is_roomy { HEADER } else { LOW_HEADER },
        padding: if is_roomy { Space::TIGHT } else { Space::HAIR },
        gap: Size::new(gap, gap / 2.0),
        indent: Space::SMALL,
    }
}

/// `bottom` tells how far down an IPU's tiles reach.
pub fn draw(
    builder: &mut SceneBuilder,
    status: &Status,
    grid: &TileGrid,
    bottom: impl Fn(Ipu) -> f64,
) -> Option<Key> {
    let layout = &grid.layout;
    let target = layout.target;
    if !target.has_several_ipus() || grid.size() <= 0.0 {
        return None;
    }
    let theme = builder.theme;
    let traffic = status.cost.map(|cost| &cost.traffic);
    let crossing = traffic.map(|traffic| &traffic.crossing).filter(|crossing| !crossing.is_empty());
    let headers: Vec<_> = target.each_ipu().map(|ipu| Header::of(builder, layout, ipu)).collect();
    let stroke = match crossing {
        Some(_) => theme.between_ipus.stroke(Weight::HALO),
        None => theme.line.stroke(Weight::BOLD),
    };
    builder.path(links(layout, &headers), stroke);
    for header in &headers {
        let ipu = header.ipu;
        let padding = layout.frame(ipu).y1 - layout.tiles_of(ipu).y1;
        let frame = Rect { y1: bottom(ipu) + padding, ..layout.frame(ipu) };
        builder.boxed(
            frame.shrunk(Weight::HAIR),
            Radius::CARD,
            None,
            theme.sync.stroke(Weight::THIN),
        );
        header.draw(builder, target, crossing);
    }
    Some(match traffic.zip(crossing) {
        Some((traffic, crossing)) => {
            let share = words::percent(crossing.total().0, traffic.total.0);
            let label = format!("between IPUs: {} ({share})", crossing.total().short());
            Key::Line(theme.between_ipus, label)
        }
        None => Key::Line(theme.line, "idle IPU links".into()),
    })
}

/// Above each row of IPUs, and down the left if there are several.
fn links(layout: &TileLayout, headers: &[Header]) -> BezPath {
    let is_one_row = headers.len() == layout.rows.ipus;
    let left = if is_one_row {
        headers[0].middle - ARROW_OFFSET - Space::TIGHT
    } else {
        layout.whole().x0 + Space::HAIR
    };
    let mut path = BezPath::new();
    for row in headers.chunks(layout.rows.ipus) {
        let last = &row[row.len() - 1];
        path.move_to((left, last.top()));
        path.line_to((last.middle + ARROW_OFFSET + Space::TIGHT, last.top()));
    }
    if !is_one_row {
        path.move_to((left, headers[0].top()));
        path.line_to((left, headers[headers.len() - 1].top()));
    }
    path
}

/// The strip between an IPU and the links above it.
struct Header {
    ipu: Ipu,
    rect: Rect,
    name_width: f64,
    /// Between its two arrows.
    middle: f64,
}

#[derive(Clone, Copy)]
enum Way {
    Out,
    In,
}

impl Header {
    fn of(builder: &SceneBuilder, layout: &TileLayout, ipu: Ipu) -> Self {
        let rect = layout.header(ipu);
        let longest_name = Ipu::new(layout.target.ipus - 1).to_string();
        let name_width = builder.style(TextSize::LABEL).bold().width(&longest_name) + Space::TIGHT;
        // Arrows keep to the middle if that leaves their words room beside the name.
        const ROOM_FOR_WORDS: f64 = 100.0;
        let is_wide = rect.width() / 2.0 >= name_width + ROOM_FOR_WORDS;
        let left = if is_wide { rect.x0 } else { (rect.x0 + name_width).min(rect.x1) };
        Self { ipu, rect, name_width, middle: left.midpoint(rect.x1) }
    }

    /// Where the links pass.
    fn top(&self) -> f64 {
        self.rect.y0 + Space::HAIR
    }

    fn draw(&self, builder: &mut SceneBuilder, target: Target, crossing: Option<&Crossing>) {
        let ipu = self.ipu;
        let mut line = self.rect;
        line.cut_top(Space::TIGHT);
        let mut line = line.cut_bottom(HEADER - Space::SMALL);
        let name = line.cut_left(self.name_width);
        let forms = [ipu.to_string(), ipu.index().to_string()];
        builder.label(name, &forms, builder.style(TextSize::LABEL).bold());

        let mut tip = format!("{ipu}: tiles {}", words::range(&target.tiles_of(ipu)));
        match crossing.filter(|crossing| crossing.load(ipu) > Bytes(0)) {
            Some(crossing) => {
                let sent = crossing.sent(ipu);
                let received = crossing.received(ipu);
                let most = crossing.load(crossing.busiest().unwrap_or(ipu));
                self.draw_way(builder, line, Way::Out, sent, most);
                self.draw_way(builder, line, Way::In, received, most);
                tip += &format!("; sends {sent} to other IPUs, and receives {received} from them");
            }
            None => {
                let stub =
                    [Point::new(self.middle, self.top()), Point::new(self.middle, self.rect.y1)];
                builder.line(&stub, builder.theme.line.stroke(Weight::BOLD));
            }
        }
        builder.hit(self.rect, tip, None);
    }

    /// An arrow whose weight follows its bytes, with those beside it on `line`.
    fn draw_way(
        &self,
        builder: &mut SceneBuilder,
        line: Rect,
        way: Way,
        bytes: Bytes,
        most: Bytes,
    ) {
        const HEAVIEST: f64 = 5.0;
        if bytes == Bytes(0) {
            return;
        }
        let colour = builder.theme.between_ipus;
        let x = match way {
            Way::Out => self.middle - ARROW_OFFSET,
            Way::In => self.middle + ARROW_OFFSET,
        };
        let at_links = Point::new(x, self.top() + Weight::THIN);
        let at_ipu = Point::new(x, self.rect.y1);
        let style = builder.style(TextSize::SMALL);
        let (from, tip, verb, room, style) = match way {
            Way::Out => {
                (at_ipu, at_links, "sends", Rect { x1: x - Space::SMALL, ..line }, style.at_end())
            }
            Way::In => (at_links, at_ipu, "receives", Rect { x0: x + Space::SMALL, ..line }, style),
        };
        let weight = (HEAVIEST * bytes.0 as f64 / most.0 as f64).max(Weight::THIN);
        let head = (Space::TIGHT + Space::HAIR + weight).min(0.6 * self.rect.height());
        let along = Vec2::new(0.0, (tip.y - from.y).signum());
        builder.line(&[from, tip - along * (head - Weight::THIN)], colour.stroke(weight));
        let arrowhead = Shape::arrowhead(from, tip, head, colour);
        builder.push(arrowhead.clone());
        let during = match way {
            Way::Out => 0.0..0.4,
            Way::In => 0.4..0.8,
        };
        builder.slide(vec![arrowhead], from - tip + along * head, during, Opacity::PASSES);
        builder.label(room, &[format!("{verb} {}", bytes.short()), bytes.short()], style);
    }
}
