//! Every tile's time: compute, exchange, sync and waiting.

use super::builder::SceneBuilder;
use super::legend::Key;
use super::{Grid, GridOf, PaneId, Rect, Subject};
use crate::explain;
use crate::explain::{Jump, narrate};
use crate::index::StepNumber;
use crate::ipu::Tile;
use crate::study::Focus;
use crate::words::{compact, duration};

pub(super) fn draw(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let (theme, program, cost) = (sheet.theme, &subject.study.program, &subject.study.cost);
    let (room, tiles, total) = (
        sheet.legend_room(&mut area),
        program.target.tiles,
        cost.cycles().max(sheet.least_time).0 as f64,
    );
    let time = duration(program.target.chip.seconds(cost.cycles()));
    sheet.caption(
        &mut area,
        "Timeline",
        &format!("tiles down, estimated cycles across: ≈{} or ≈{time}", cost.cycles()),
    );
    let mut gutter = area.cut_left(40.0);
    let titles = area.cut_top(22.0);
    area.h = area.h.min(20.0 + 64.0 * tiles as f32);
    let axis = area.cut_bottom(20.0);
    (gutter.y, gutter.h) = (area.y, area.h);
    let pane = sheet.pane(
        PaneId::Timeline,
        area,
        [program.steps.len() as f32 / 6.0, 22.0 * tiles as f32 / area.h],
    );
    let (x, y, visible) =
        (pane.scale(0, total), pane.scale(1, tiles as f64), pane.visible(1, tiles));
    let at_step = |number: StepNumber| x(cost.begins(number).0 as f64);
    // A line of pixels shows the slowest of its tiles, so that no straggler is lost.
    let per_line = (3.0 * visible.len() as f32 / area.h.max(1.0)).ceil().max(1.0) as usize;
    let gap = ((y(1.0) - y(0.0)) / 12.0).round();
    sheet.in_pane(pane, |sheet| {
        sheet.layer.grid = Some(Grid { rows: tiles, columns: 1, of: GridOf::Tiles });
        sheet.fill(
            Rect::new(area.x, area.y, at_step(program.last_step() + 1) - area.x, area.h),
            theme.card,
        );
        let mut bars = vec![(
            Rect::new(x(0.0), area.y, at_step(StepNumber::FIRST) - x(0.0), area.h),
            theme.sync.faded(0.45),
        )];
        for ((number, step), own) in program.numbered_steps().zip(&cost.steps) {
            let (left, right) = (at_step(number), at_step(number + 1));
            if right < area.x || left > area.right() {
                continue;
            }
            let start = (cost.begins(number) + own.sync).0 as f64;
            bars.push((Rect::new(left, area.y, x(start) - left, area.h), theme.sync.faded(0.45)));
            let hue = if step.action.is_exchange() { theme.exchange } else { theme.compute };
            for first in visible.clone().step_by(per_line) {
                let last = (first + per_line).min(tiles);
                let busy = (first..last).map(|tile| own.busy(Tile::new(tile)).0).max().unwrap_or(0);
                let top = y(first as f64);
                let bar = Rect::new(
                    x(start),
                    top + gap,
                    (x(start + busy as f64) - x(start)).ceil().min(right - x(start)),
                    y(last as f64) - top - 2.0 * gap,
                );
                match bars.last_mut() {
                    _ if busy == 0 => {}
                    Some((above, colour))
                        if (*colour, above.x, above.w) == (hue, bar.x, bar.w)
                            && bar.y - above.bottom() < 0.01 =>
                    {
                        above.h = bar.bottom() - above.y
                    }
                    _ => bars.push((bar, hue)),
                }
            }
        }
        sheet.fill_all(bars.into_iter().filter(|(bar, _)| bar.w > 0.0));
        for tile in subject.study.tiles_of(&subject.focus, subject.step) {
            let (top, bottom) = (y(tile.index() as f64), y(tile.index() as f64 + 1.0));
            let strong = matches!(*subject.focus, Focus::Value { .. });
            sheet.fill(
                Rect::new(area.x, top, if strong { 8.0 } else { area.w }, (bottom - top).max(1.5)),
                theme.ink.faded(if strong || gap == 0.0 { 0.9 } else { 0.2 }),
            );
        }
        let (left, right) = (at_step(subject.step), at_step(subject.step + 1));
        sheet.fill(Rect::new(left - 0.5, area.y, 1.0, area.h), theme.ink);
        let playhead = super::Shape::Rects {
            rects: vec![Rect::new(right - 1.0, area.y, 2.0, area.h)],
            fill: theme.ink,
        };
        let from = [left - right, 0.0];
        sheet.layer.actors.push(super::Actor {
            shapes: vec![playhead],
            from,
            via: [from[0] / 2.0, 0.0],
            during: [0.0, 1.0],
            opacity: [1.0; 2],
        });
        for (number, own) in StepNumber::each(program.all_steps()).zip(&cost.steps) {
            let kind = if program.steps[number.0 - 1].action.is_exchange() {
                "exchange"
            } else {
                "compute"
            };
            let tip = format!(
                "Step {number}, {kind}: ≈{}; {} tiles work, and {} is the slowest",
                own.cycles(),
                own.tiles_busy(),
                own.slowest
            );
            sheet.hit(
                Rect::new(at_step(number), area.y, at_step(number + 1) - at_step(number), area.h),
                tip,
                Some(Jump::step(number)),
            );
        }
        sheet.hit(
            Rect::new(x(0.0), area.y, at_step(StepNumber::FIRST) - x(0.0), area.h),
            narrate(subject.study, StepNumber::START).cost,
            Some(Jump::step(StepNumber::START)),
        );
    });
    let phases = program
        .phases()
        .into_iter()
        .map(|stages| (explain::stage_title(program, stages.start), program.steps_of(stages)));
    for (title, steps) in
        [("Start-up".to_owned(), StepNumber::START.alone())].into_iter().chain(phases)
    {
        band(sheet, titles, at_step(steps.start)..at_step(steps.end), &title, steps.start);
    }
    for tick in ticks(pane.start(0) * total, pane.span(0) * total, area.w / 90.0) {
        sheet.text([x(tick), axis.y + 12.0], compact(tick), sheet.quiet(11.0).centred());
    }
    index_axis(sheet, gutter, visible, y);
    let sampled = (per_line > 1)
        .then(|| Key::Remark(format!("each line is the slowest of {per_line} tiles")));
    let keys = [
        (theme.compute, "compute"),
        (theme.exchange, "exchange"),
        (theme.sync.faded(0.45), "sync and start-up"),
        (theme.card, "waiting"),
    ];
    sheet.legend(
        room,
        &keys
            .map(|(colour, label)| Key::Swatch(colour, label.into()))
            .into_iter()
            .chain(sampled)
            .collect::<Vec<_>>(),
    );
}

/// A titled stretch of a strip, which leads to its first step.
pub(super) fn band(
    sheet: &mut SceneBuilder,
    strip: Rect,
    stretch: std::ops::Range<f32>,
    title: &str,
    step: StepNumber,
) {
    let (left, right) = (stretch.start.max(strip.x), stretch.end.min(strip.right()));
    if right - left > 1.5 {
        let rect = Rect::new(left + 0.5, strip.y, right - left - 1.0, strip.h - 3.0);
        sheet.boxed(rect, 3.0, Some(sheet.theme.card), None);
        let style = sheet.style(11.0).centred();
        let name = title.split(':').next().unwrap_or(title);
        let (first, last) =
            (name.split(' ').next().unwrap_or(name), name.rsplit(' ').next().unwrap_or(name));
        let figure = if last.starts_with(|c: char| c.is_ascii_digit()) { last } else { "" };
        let short = format!("{first} {figure}");
        if let Some(form) = [title, name, short.trim_end(), figure]
            .into_iter()
            .find(|form| style.width(form) < rect.w - 4.0)
        {
            sheet.text(rect.centre(), form, style);
        }
        sheet.hit(rect, title.into(), Some(Jump::step(step)));
    }
}

/// Numbers down the right edge of a gutter, each at the middle of its row.
pub(super) fn index_axis(
    sheet: &mut SceneBuilder,
    gutter: Rect,
    visible: std::ops::Range<usize>,
    y: impl Fn(f64) -> f32,
) {
    for tick in ticks(visible.start as f64, visible.len() as f64, gutter.h / 26.0)
        .filter(|&tick| tick < visible.end as f64)
    {
        if (gutter.y..gutter.bottom()).contains(&y(tick + 0.5)) {
            sheet.text(
                [gutter.right() - 6.0, y(tick + 0.5)],
                format!("{tick}"),
                sheet.quiet(11.0).at_end(),
            );
        }
    }
}

/// Round whole numbers within a span, about as many as wanted.
fn ticks(start: f64, span: f64, wanted: f32) -> impl Iterator<Item = f64> {
    let rough = (span / f64::from(wanted.max(1.0))).max(1.0);
    let decade = libm::pow(10.0, libm::log10(rough).floor());
    let step = [1.0, 2.0, 5.0]
        .into_iter()
        .map(|round| round * decade)
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * decade);
    (0..)
        .map(move |i| ((start / step).ceil() + f64::from(i)) * step)
        .take_while(move |&tick| tick <= start + span)
}
