//! Charts of memory, cycles, traffic and messages, each with a figure under the pointer.

mod backend;
mod bar_rows;
mod cycles;
mod limits;
mod memory;
mod messages;
mod plot;
mod sweep;
mod traffic;

pub(super) use sweep::sweep;

use super::builder::SceneBuilder;
use super::geometry::RectExt;
use super::sizes::{NARROW, Space, TextSize};
use super::{Subject, ViewKind};
use kurbo::Rect;

/// A narrow figure has the charts one above another, in this much room.
pub(super) const STACKED_HEIGHT: f64 = 1040.0;

pub(super) fn draw(builder: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let is_convolution =
        subject.study.workload.is_single() && subject.study.operation().conv().is_some();
    match builder.state.view {
        ViewKind::Memory => memory::draw(builder, subject, area),
        ViewKind::Cycles => cycles::draw(builder, subject, area),
        ViewKind::Traffic => traffic::draw(builder, subject, area),
        ViewKind::Messages => messages::draw(builder, subject, area),
        _ if area.width() < NARROW && !builder.is_live => {
            memory::draw(builder, subject, area.cut_top(0.44 * area.height()));
            area.cut_top(Space::SECTION);
            let places = area.rows(2, Space::SECTION);
            cycles::draw(builder, subject, places[0]);
            traffic::draw(builder, subject, places[1]);
        }
        _ if area.width() < NARROW => {
            let style = builder.quiet(TextSize::SMALL);
            let foot = area.cut_bottom(style.line_height());
            builder.label(foot, &["There is room for one chart: choose others under Show."], style);
            memory::draw(builder, subject, area);
        }
        _ => draw_all(builder, subject, area, is_convolution),
    }
}

fn draw_all(builder: &mut SceneBuilder, subject: &Subject, mut area: Rect, is_convolution: bool) {
    const WIDE: f64 = 800.0;
    memory::draw(builder, subject, area.cut_top(area.height() * 0.5));
    area.cut_top(Space::SECTION);
    let has_messages = is_convolution && area.width() >= WIDE;
    let places = area.columns(2 + usize::from(has_messages), Space::SECTION + Space::SMALL);
    cycles::draw(builder, subject, places[0]);
    traffic::draw(builder, subject, places[1]);
    if has_messages {
        messages::draw(builder, subject, places[2]);
    }
}
