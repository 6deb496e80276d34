//! Every tile's time: start-up, sync, exchange, compute and waiting.

mod bars;
mod edges;
mod frame;
mod rows;
mod tips;

use super::builder::SceneBuilder;
use super::geometry::RectExt;
use super::layout::{Block, Height, StyledText, canvas, column, named, paragraph};
use super::parts::{clock_height, clock_span, legend, program_clock};
use super::sizes::{NARROW, Space, TextSize};
use super::view::{Picture, View};
use super::{Grid, GridOf, PaneId, Pick, Subject, ViewOption};
use crate::core::cost::Activity;
use crate::present::explain::captions::timeline as words;
use frame::TimelineFrame;
use kurbo::Rect;
use rows::TimelineRows;

/// The line above the rows, which holds the cycles.
const TICKS: f64 = 18.0;
const TALLEST_ROW: f64 = 110.0;
const TALLEST_PLOT: f64 = 520.0;
/// The height of a row at full zoom, and the steps that then fill the width.
const CLOSEST_ROW: f64 = 24.0;
const CLOSEST_STEPS: f64 = 6.0;

pub struct TimelineView;

impl View for TimelineView {
    fn shows_one_group(&self) -> bool {
        false
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let Subject { whole, medium, state, .. } = *subject;
        let theme = medium.theme;
        let time = whole.tile_time();
        let remark = words::how_to_read(state.group_tiles, whole.program.target.tiles);
        let mut heading = StyledText::heading(theme, &words::name(whole), &format!("{remark}    "));
        if medium.is_live {
            let style = theme.text(TextSize::BODY).coloured(theme.followed);
            let regroup = Pick::Option(ViewOption::GroupTiles(!state.group_tiles));
            heading
                .push(StyledText::new(words::regroup(state.group_tiles), style).picking(regroup));
        }
        let present = Activity::ALL.into_iter().filter(|&activity| time.of(activity) > 0);
        let keys = present.map(|it| (bars::colour(theme, it, false), words::legend_key(time, it)));
        let blocks = [paragraph(heading), legend(medium, keys.collect()), plot(subject)];
        let caption = words::caption(whole, time, medium.marks_step.then_some(subject.whole_step));
        Picture::whole(caption, column(Space::TIGHT, blocks))
    }
}

fn plot<'a>(subject: &Subject<'a>) -> Block<'a> {
    let subject = subject.clone();
    let study = subject.whole;
    let rows = if subject.state.group_tiles {
        TimelineRows::alike(study)
    } else {
        TimelineRows::each_tile(study)
    };
    let around = TICKS + clock_height(subject.medium);
    let all_rows = rows.count as f64;
    let measure = move |width: f64| {
        let best = (0.3 * width).max(140.0).min(56.0 * all_rows);
        Height::between(best.min(60.0), best).plus(around)
    };
    let place = move |builder: &mut SceneBuilder, room: Rect| {
        if room.height() >= measure(room.width()).least && room.width() > NARROW / 3.0 {
            let tallest = around + (TALLEST_ROW * all_rows).min(TALLEST_PLOT);
            draw(builder, &subject, rows.clone(), room.with_height(room.height().min(tallest)));
        }
    };
    named("timeline", canvas(measure, place))
}

fn draw(builder: &mut SceneBuilder, subject: &Subject, mut rows: TimelineRows, mut room: Rect) {
    let Subject { whole: study, medium, .. } = *subject;
    let clock_row = room.cut_bottom(clock_height(medium));
    let ticks = room.cut_top(TICKS);
    let span = clock_span(medium, room);
    let names_width = if room.width() < NARROW { 54.0 } else { 80.0 };
    let plot = Rect { x0: span.start.max(room.x0 + names_width), x1: span.end, ..room };

    let most_zoom = (
        study.last_step().0 as f64 / CLOSEST_STEPS,
        CLOSEST_ROW * rows.count as f64 / plot.height(),
    );
    let pane = builder.pane(PaneId::Timeline, plot, most_zoom);
    let frame = TimelineFrame::new(&study.cost, pane, medium.least_time, rows.count);
    let frame = frame.following(builder, subject.whole_step);
    rows.fit(study.program.target, frame.pane.visible_rows(rows.count), plot.height());
    let followed = edges::FollowedTile::of(subject);

    builder.in_pane(frame.pane, |builder| {
        if !rows.is_grouped {
            builder.layer.grid = Some(Grid { rows: rows.count, columns: 1, of: GridOf::Tiles });
        }
        let taken = followed.as_ref().map(|it| frame.y(rows.row_of(it.tile) as f64 + 0.5));
        bars::draw(builder, subject, &frame, &rows, taken);
        tips::add(builder, subject, &frame, &rows);
        bars::mark_present(builder, subject, &frame, &rows);
    });
    edges::draw_cycles(builder, &frame, ticks);
    edges::draw_row_names(builder, subject, &frame, &rows, Rect { x1: plot.x0, ..room });
    edges::draw_last_workers(builder, subject, &frame, &rows, Rect { x0: plot.x1, ..room });
    if let Some(followed) = followed {
        followed.draw(builder, subject, &frame, &rows);
    }
    // The clock reaches every step, so it keeps to the whole plan while the rows are zoomed.
    program_clock(builder, subject, clock_row, |step| {
        plot.x0 + plot.width() * frame.fraction(step)
    });
}
