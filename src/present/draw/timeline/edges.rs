//! The labels around a timeline: its cycles, its rows, and the followed value.

use super::bars::LABELLED_FROM;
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
use crate::present::draw::parts::{value_tag, whole_ticks};
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::draw::{Opacity, Subject};
use crate::present::explain::BriefNumber;
use crate::present::explain::captions::{network::labels, timeline as words};
use kurbo::{Point, Rect, Vec2};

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

/// Points out the tiles that do the last step, if they are too few to be seen.
pub fn draw_last_workers(
    builder: &mut SceneBuilder,
    subject: &Subject,
    frame: &TimelineFrame,
    rows: &TimelineRows,
    mut gutter: Rect,
) {
    let Some(last) = subject.whole.cost.steps.iter().rfind(|cost| !cost.is_exchange) else {
        return;
    };
    let is_thin = last.tiles_busy() as f64 * frame.row_height() < LABELLED_FROM;
    if is_thin && !rows.is_grouped && !frame.pane.is_zoomed() {
        let style = builder.theme.text(TextSize::LABEL).bold();
        let y = frame.y(rows.row_of(last.slowest) as f64 + 0.5).max(gutter.y0 + style.size / 2.0);
        gutter.cut_left(Space::TIGHT);
        let room = Rect::around((gutter.center().x, y), gutter.width(), style.line_height());
        builder.label(room, &words::last_workers(last.tiles_busy()), style);
    }
}

/// Where the value that the other views follow is in the present step.
pub struct FollowedTile {
    pub tile: Tile,
    words: String,
}

impl FollowedTile {
    pub fn of(subject: &Subject) -> Option<Self> {
        let medium = subject.medium;
        let is_running = subject.step > StepNumber::START && !subject.is_waiting();
        if !is_running || !medium.marks_step || medium.omits.path {
            return None;
        }
        let is_exchange = subject.whole.program.is_exchange(subject.whole_step);
        if let Goal::Fold(fold) = &subject.study.routine.goal {
            let followed = Followed::of(subject, fold).filter(|it| !it.is_copying())?;
            let hop = followed.hop();
            let is_delivered = subject.step > hop.column.result.step;
            let name = BriefNumber::new(followed.present_value()?).to_string();
            let is_elsewhere = hop.operand().is_some_and(|it| it.origin.tile != hop.tile());
            let words = words::whereabouts(&name, hop.tile(), is_exchange && is_elsewhere);
            return (!is_delivered).then(|| Self { tile: hop.tile(), words });
        }
        let row = ShownRow::of(subject)?;
        let meeting = Meeting::at(&row.network, row.followed.before);
        let (own, _) = meeting.seen_from(row.followed.before);
        let tile =
            if row.network.now.progress == RoundState::Waiting { own.sender } else { meeting.tile };
        let is_sent = is_exchange && own.sender != tile;
        Some(Self { tile, words: words::whereabouts(&labels::key_name(own.key?), tile, is_sent) })
    }

    /// A dot and its words ride on the line that sweeps across the step.
    pub fn draw(
        self,
        builder: &mut SceneBuilder,
        subject: &Subject,
        frame: &TimelineFrame,
        rows: &TimelineRows,
    ) {
        let theme = builder.theme;
        let plot = frame.pane.rect;
        let row = rows.row_of(self.tile);
        let block = frame.block(subject.whole_step.alone(), &(row..row + 1));
        // In a tall row it keeps above the words.
        let y = block.center().y.min(block.y0 + block.height() / 12.0 + Space::SMALL);
        if !plot.inflate(1.0, 0.0).contains((block.x1, y)) || block.x0 < plot.x0 {
            return;
        }
        let mut shapes = value_tag(theme, Point::new(block.x1, y), None);
        let reach = theme.text(TextSize::LABEL).bold().width(&self.words) / 2.0 + Space::MEDIUM;
        let fits = |side: &f64| {
            let swept = block + Vec2::new(*side, 0.0);
            plot.x0 <= swept.x0 - reach && swept.x1 + reach <= plot.x1
        };
        // Rows that have words of their own leave no room for these.
        let side =
            [reach, -reach].into_iter().find(fits).filter(|_| frame.row_height() < LABELLED_FROM);
        if let Some(side) = side {
            let y = y.max(plot.y0 + Space::SMALL).min(plot.y1 - Space::SMALL);
            shapes.extend(value_tag(theme, Point::new(block.x1 + side, y), Some(&self.words)));
        }
        builder.slide(shapes, Vec2::new(-block.width(), 0.0), 0.0..1.0, Opacity::SOLID);
    }
}
