//! Which lanes there is room for, and the columns and the clock that they share.

use super::lane::{GroupColumns, GroupRow};
use crate::core::index::{GroupIndex, StepNumber};
use crate::core::study::Study;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Block, Height, canvas, named};
use crate::present::draw::parts::{clock_height, clock_span, program_clock};
use crate::present::draw::sizes::{NARROW, Radius, Space, TextSize};
use crate::present::draw::{Hit, Pick, Subject};
use crate::present::explain::captions::groups as words;
use crate::present::explain::{Jump, Starved, choose_group};
use kurbo::Rect;
use std::ops::Range;

/// A figure has at most this many lanes.
const MOST_LANES: usize = 48;
const LOWEST_LANE: f64 = 22.0;
const USUAL_LANE: f64 = 44.0;
const TALLEST_LANE: f64 = 96.0;
/// The line above the lanes, which names their columns.
const HEADS: f64 = 20.0;

pub fn lanes<'a>(subject: &Subject<'a>, starved: Option<Starved>) -> Block<'a> {
    let subject = subject.clone();
    let groups = subject.whole.program.groups.len();
    let around = HEADS + clock_height(subject.medium);
    let measure = move |width| {
        let lane = if width < NARROW || groups > MOST_LANES / 4 { LOWEST_LANE } else { USUAL_LANE };
        Height::between(LOWEST_LANE, groups.min(MOST_LANES) as f64 * lane).plus(around)
    };
    let place = move |builder: &mut SceneBuilder, room: Rect| {
        let most = ((room.height() - around) / LOWEST_LANE) as usize;
        if most > 0 && room.width() > NARROW / 3.0 {
            let shown = window(&subject, most);
            let tallest = if room.width() < NARROW { USUAL_LANE } else { TALLEST_LANE };
            let height = room.height().min(around + shown.len() as f64 * tallest);
            draw(builder, &subject, starved, shown, room.with_height(height));
        }
    };
    named("lanes", canvas(measure, place))
}

/// The page of groups that holds the chosen one, or once other calls are running, one of theirs.
fn window(subject: &Subject, most: usize) -> Range<usize> {
    let program = &subject.whole.program;
    let chosen = subject.study.index;
    let running = program.call_at(subject.whole_step).filter(|_| subject.medium.marks_step);
    let anchor = match running {
        Some(call) if call != program.group(chosen).call => program.call(call).groups.start,
        _ => chosen,
    };
    let first = (anchor.0 / most * most).min(program.groups.len().saturating_sub(most));
    first..(first + most).min(program.groups.len())
}

fn draw(
    builder: &mut SceneBuilder,
    subject: &Subject,
    starved: Option<Starved>,
    shown: Range<usize>,
    mut room: Rect,
) {
    let Subject { whole: study, medium, .. } = *subject;
    let theme = medium.theme;
    let clock_row = room.cut_bottom(clock_height(medium));
    let heads = room.cut_top(HEADS);
    let columns = columns(subject, room);
    let quiet = theme.quiet(TextSize::LABEL);
    builder.label(
        Rect { y0: heads.y0, y1: heads.y1, ..columns.workers },
        &[words::WORKERS_HEAD, words::WORKERS_SHORT],
        quiet,
    );
    builder.label(
        Rect { y0: heads.y0, y1: heads.y1, ..columns.total },
        &[words::TOTAL_HEAD],
        quiet.at_end(),
    );
    link_to_others(builder, study, &shown, Rect { y0: heads.y0, y1: heads.y1, ..columns.name });

    if let Some(cost) = study.cost.step(subject.whole_step).filter(|_| medium.marks_step) {
        let hue = if cost.is_exchange { theme.exchange } else { theme.compute };
        let band = columns.over(subject.whole_step, room);
        builder.boxed(band, Radius::CELL, Some(hue.mix(theme.paper, 0.92)), None);
    }
    for (index, row) in shown.clone().map(GroupIndex).zip(room.rows(shown.len(), 0.0)) {
        let is_starved = starved.is_some_and(|it| it.group.index == index);
        GroupRow { subject, index, is_starved, columns: &columns, row }.draw(builder);
    }
    program_clock(builder, subject, clock_row, |step| columns.edges[step.0 - 1]);
}

fn columns(subject: &Subject, mut room: Rect) -> GroupColumns {
    /// A step is at least this wide, as long as that leaves most of the room to be shared by time.
    const LEAST_STEP: f64 = 40.0;
    const MOST_FOR_LEAST: f64 = 0.35;
    let study = subject.whole;
    let width = room.width();
    let is_narrow = width < NARROW;
    let for_buttons = room.x1 - clock_span(subject.medium, room).end;
    let total = room.cut_right(for_buttons.max(if is_narrow { 0.0 } else { 84.0 }));
    let name = room.cut_left((0.34 * width).min(310.0));
    let shares_workers = study.program.calls.iter().any(|call| call.plan.is_many());
    let workers = room.cut_left(match shares_workers {
        false => 0.0,
        true if width < 2.0 * NARROW => 60.0,
        true => 150.0,
    });

    // The start-up is no group's, so it is left out. Compared plans share a scale.
    let start_up = study.cost.start_up();
    let time = study.cost.cycles().max(subject.medium.least_time).beyond(start_up).0.max(1) as f64;
    let steps = study.cost.steps.len() as f64;
    let least = LEAST_STEP.min(MOST_FOR_LEAST * room.width() / steps.max(1.0));
    let per_cycle = (room.width() - least * steps) / time;
    let edge = |number: StepNumber| {
        let elapsed = study.cost.begins(number).beyond(start_up).0 as f64;
        room.x0 + least * (number.0 - 1) as f64 + per_cycle * elapsed
    };
    let edges = StepNumber::each(StepNumber::FIRST..study.last_step() + 2).map(edge).collect();
    GroupColumns { name, workers, edges, total }
}

fn link_to_others(builder: &mut SceneBuilder, study: &Study, shown: &Range<usize>, mut room: Rect) {
    let program = &study.program;
    let all = program.groups.len();
    let style = builder.theme.text(TextSize::LABEL).coloured(builder.theme.followed);
    let above = (shown.start > 0).then(|| (words::lanes_above(shown.start), shown.start - 1));
    let below = (shown.end < all).then(|| (words::lanes_below(all - shown.end), shown.end));
    for (words, group) in above.into_iter().chain(below) {
        let step = program.group(GroupIndex(group)).steps.first().copied();
        let jump = Jump { step, ..choose_group(program, GroupIndex(group)) };
        let place = room.cut_left(style.width(&words) + Space::MEDIUM);
        builder.label(place, &[words], style);
        builder.add_hit(Hit::new(place, "").picking(Pick::Jump(jump)));
    }
}
