//! The labels around a timeline: its cycles, its rows, and the followed value.

use super::frame::TimelineFrame;
use super::rows::TimelineRows;
use crate::core::index::StepNumber;
use crate::core::ipu::{Cycles, Tile};
use crate::core::program::Goal;
use crate::core::wires::{Meeting, RoundState};
use crate::core::words::compact;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::followed::Followed;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::network::ShownRow;
use crate::present::draw::parts::whole_ticks;
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::{Shape, Subject};
use crate::present::explain::captions::timeline as words;
use kurbo::{Point, Rect};

pub fn draw_cycles(builder: &mut SceneBuilder, frame: &TimelineFrame, strip: Rect) {
    const TICK_PITCH: f64 = 90.0;
    let style = builder.theme.quiet(TextSize::SMALL);
    let plot = frame.pane.rect;
    builder.label(Rect { x1: plot.x0 - Space::SMALL, ..strip }, &[words::AXIS], style.at_end());
    let view = frame.pane.view();
    let cycles = view.x0 * frame.span..view.x1 * frame.span;
    let mut free = plot.x0 - 1.0;
    for tick in whole_ticks(cycles, (plot.width() / TICK_PITCH) as usize + 1) {
        let x = frame.x(Cycles(tick as u64));
        if x >= free
            && let Some(label) =
                builder.label(Rect { x0: x + Space::TIGHT, ..strip }, &[compact(tick)], style)
        {
            builder.fill(
                Rect::new(x, strip.y0 + Space::TIGHT, x + Weight::THIN, strip.y1),
                builder.theme.line,
            );
            free = label.x1;
        }
    }
}

/// Each row is named if there is room, and otherwise each IPU, or some tiles with round numbers.
pub fn draw_row_names(
    builder: &mut SceneBuilder,
    subject: &Subject,
    frame: &TimelineFrame,
    rows: &TimelineRows,
    mut gutter: Rect,
) {
    let target = subject.whole.program.target;
    let style = builder.theme.text(TextSize::LABEL).at_end();
    gutter.cut_right(Space::SMALL);
    let beside = |rows| {
        let block = frame.block(StepNumber::START.alone(), &rows);
        Rect { x0: gutter.x0, x1: gutter.x1, ..block }.intersect(gutter)
    };
    let visible = frame.pane.visible_rows(rows.count);
    if rows.is_grouped || frame.row_height() >= style.size {
        for line in &rows.lines {
            let names = words::row_name(&line.tiles);
            builder.label(beside(line.rows.clone()), &names, style);
            builder.hit(beside(line.rows.clone()), names[0].clone(), None);
        }
    } else if visible.len() > target.tiles_per_ipu() {
        for ipu in target.each_ipu() {
            builder.label(beside(target.tiles_of(ipu)), &[ipu.to_string()], style);
        }
    } else {
        let most = (gutter.height() / (2.0 * Space::SECTION)) as usize;
        for tile in whole_ticks(visible.start as f64..visible.end as f64 - 1.0, most) {
            let top = (frame.y(tile + 0.5) - style.size / 2.0).max(gutter.y0);
            let room = Rect { y0: top, y1: top + style.line_height(), ..gutter }.intersect(gutter);
            builder.label(room, &words::row_name(&[Tile::new(tile as usize)]), style);
        }
    }
}

/// Where the value that the other views follow is in the present step.
pub struct FollowedTile {
    tile: Tile,
    name: String,
}

impl FollowedTile {
    pub fn of(subject: &Subject) -> Option<Self> {
        let medium = subject.medium;
        let is_running = subject.step > StepNumber::START && !subject.is_waiting();
        if !is_running || !medium.marks_step || medium.omits.path {
            return None;
        }
        if let Goal::Fold(fold) = &subject.study.routine.goal {
            let followed = Followed::of(subject, fold).filter(|it| !it.is_copying())?;
            let hop = followed.hop();
            let made = hop.column.result;
            let value = match hop.operand().filter(|_| subject.step < made.step) {
                Some(operand) => followed.value(operand.cell, operand.read_at),
                None => followed.value(made.cell, made.step),
            };
            let is_delivered = subject.step > made.step;
            let name = words::followed_value(value?);
            return (!is_delivered).then(|| Self { tile: hop.tile(), name });
        }
        let row = ShownRow::of(subject)?;
        let meeting = Meeting::at(&row.network, row.followed.before);
        let (own, _) = meeting.seen_from(row.followed.before);
        let tile =
            if row.network.now.progress == RoundState::Waiting { own.sender } else { meeting.tile };
        Some(Self { tile, name: words::followed_key(own.key?) })
    }

    /// It is left out where there is no gutter for its label.
    pub fn draw(
        self,
        builder: &mut SceneBuilder,
        subject: &Subject,
        frame: &TimelineFrame,
        rows: &TimelineRows,
        mut gutter: Rect,
    ) {
        const MOST_LINES: usize = 4;
        let theme = builder.theme;
        let row = rows.row_of(self.tile);
        let block = frame.block(subject.whole_step.alone(), &(row..row + 1));
        // In a tall row it keeps above the words.
        let at = Point::new(
            block.center().x,
            block.center().y.min(block.y0 + block.height() / 12.0 + Space::SMALL),
        );
        let style = theme.text(TextSize::LABEL).bold().coloured(theme.followed);
        gutter.cut_left(Space::LARGE);
        let lines = style.wrapped(gutter.width(), &words::is_on(&self.name, self.tile), MOST_LINES);
        let height = lines.len() as f64 * style.line_height();
        if gutter.width() < 4.0 * Space::SECTION
            || gutter.height() < height
            || !frame.pane.rect.contains(at)
        {
            return;
        }
        let edge = Point::new(frame.pane.rect.x1 + Space::HAIR, at.y);
        builder.push(Shape::arrowhead(
            (gutter.x0, at.y).into(),
            edge,
            Space::SMALL,
            theme.followed,
        ));
        let dot = Rect::around(at, 11.0, 11.0);
        builder.boxed(dot, 5.5, Some(theme.followed), theme.paper.stroke(Weight::MEDIUM));
        let top =
            at.y.clamp(gutter.y0 + style.size / 2.0, gutter.y1 - height + style.line_height());
        for (nth, line) in lines.iter().enumerate() {
            let y = top + nth as f64 * style.line_height();
            builder.text_within((gutter.x0, y), gutter.width(), line, style);
        }
    }
}
