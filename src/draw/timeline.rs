//! Every tile's time: compute, exchange, sync and waiting.

use super::Opacity;
use super::Shape;
use super::builder::whole_ticks;
use super::builder::{Key, SceneBuilder};
use super::geometry::RectExt;
use super::sizes::TextSize;
use super::{Grid, GridOf, PaneId, Subject};
use crate::explain;
use crate::explain::{Jump, narrate};
use crate::index::StepNumber;
use crate::ipu::Tile;
use crate::study::Focus;
use crate::words::{compact, duration};
use kurbo::{Rect, Vec2};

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
    area = area.cut_top(20.0 + 64.0 * tiles as f64);
    let axis = area.cut_bottom(20.0);
    gutter.y0 = area.y0;
    gutter.y1 = area.y1;
    let pane = sheet.pane(
        PaneId::Timeline,
        area,
        (program.steps.len() as f64 / 6.0, 22.0 * tiles as f64 / area.height()),
    );
    let (x, y, visible) =
        (pane.x_scale(total), pane.y_scale(tiles as f64), pane.visible_rows(tiles));
    let at_step = |number: StepNumber| x(cost.begins(number).0 as f64);
    // A line of pixels shows the slowest of its tiles, so that no straggler is lost.
    let per_line = (3.0 * visible.len() as f64 / area.height().max(1.0)).ceil().max(1.0) as usize;
    let gap = ((y(1.0) - y(0.0)) / 12.0).round();
    sheet.in_pane(pane, |sheet| {
        sheet.layer.grid = Some(Grid { rows: tiles, columns: 1, of: GridOf::Tiles });
        sheet.fill(
            Rect::at(area.x0, area.y0, at_step(program.last_step() + 1) - area.x0, area.height()),
            theme.waiting,
        );
        let mut bars = vec![(
            Rect::at(x(0.0), area.y0, at_step(StepNumber::FIRST) - x(0.0), area.height()),
            theme.start_up,
        )];
        for ((number, step), own) in program.numbered_steps().zip(&cost.steps) {
            let (left, right) = (at_step(number), at_step(number + 1));
            if right < area.x0 || left > area.x1 {
                continue;
            }
            let start = (cost.begins(number) + own.sync).0 as f64;
            bars.push((Rect::at(left, area.y0, x(start) - left, area.height()), theme.sync));
            let hue = if step.action.is_exchange() { theme.exchange } else { theme.compute };
            for first in visible.clone().step_by(per_line) {
                let last = (first + per_line).min(tiles);
                let busy = (first..last).map(|tile| own.busy(Tile::new(tile)).0).max().unwrap_or(0);
                let top = y(first as f64);
                let bar = Rect::at(
                    x(start),
                    top + gap,
                    (x(start + busy as f64) - x(start)).ceil().min(right - x(start)),
                    y(last as f64) - top - 2.0 * gap,
                );
                match bars.last_mut() {
                    _ if busy == 0 => {}
                    Some((above, colour))
                        if (*colour, above.x0, above.x1) == (hue, bar.x0, bar.x1)
                            && bar.y0 - above.y1 < 0.01 =>
                    {
                        above.y1 = bar.y1
                    }
                    _ => bars.push((bar, hue)),
                }
            }
        }
        sheet.fill_all(bars.into_iter().filter(|(bar, _)| bar.width() > 0.0));
        for tile in subject.study.tiles_of(&subject.focus, subject.step) {
            let (top, bottom) = (y(tile.index() as f64), y(tile.index() as f64 + 1.0));
            let strong = matches!(*subject.focus, Focus::Value { .. });
            sheet.fill(
                Rect::at(
                    area.x0,
                    top,
                    if strong { 8.0 } else { area.width() },
                    (bottom - top).max(1.5),
                ),
                theme.ink.faded(if strong || gap == 0.0 { 0.9 } else { 0.2 }),
            );
        }
        let (left, right) = (at_step(subject.step), at_step(subject.step + 1));
        sheet.fill(Rect::at(left - 0.5, area.y0, 1.0, area.height()), theme.ink);
        let playhead = Shape::Rects {
            rects: vec![Rect::at(right - 1.0, area.y0, 2.0, area.height())],
            fill: theme.ink,
        };
        sheet.slide(vec![playhead], Vec2::new(left - right, 0.0), 0.0..1.0, Opacity::SOLID);
        let selected = subject.study.tiles_of(&subject.focus, subject.step);
        let row = selected.first().map_or(visible.start, |tile| tile.index());
        sheet.aim_at(((left + right) / 2.0, y(row as f64 + 0.5)));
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
                Rect::at(
                    at_step(number),
                    area.y0,
                    at_step(number + 1) - at_step(number),
                    area.height(),
                ),
                tip,
                Some(Jump::step(number)),
            );
        }
        sheet.hit(
            Rect::at(x(0.0), area.y0, at_step(StepNumber::FIRST) - x(0.0), area.height()),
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
    let view = pane.view();
    let ticks = whole_ticks(view.x0 * total..view.x1 * total, (area.width() / 90.0) as usize);
    sheet.x_labels(axis, ticks.into_iter().map(|tick| (x(tick), compact(tick))));
    sheet.row_numbers(gutter, visible, y);
    let sampled = (per_line > 1)
        .then(|| Key::Remark(format!("each line is the slowest of {per_line} tiles")));
    let keys = [
        (theme.compute, "compute"),
        (theme.exchange, "exchange"),
        (theme.sync, "sync"),
        (theme.start_up, "start-up"),
        (theme.waiting, "waiting"),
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
    stretch: std::ops::Range<f64>,
    title: &str,
    step: StepNumber,
) {
    let (left, right) = (stretch.start.max(strip.x0), stretch.end.min(strip.x1));
    if right - left > 1.5 {
        let rect = Rect::at(left + 0.5, strip.y0, right - left - 1.0, strip.height() - 3.0);
        sheet.boxed(rect, 3.0, Some(sheet.theme.card), None);
        let style = sheet.style(TextSize::SMALL).centred();
        let name = title.split(':').next().unwrap_or(title);
        let (first, last) =
            (name.split(' ').next().unwrap_or(name), name.rsplit(' ').next().unwrap_or(name));
        let figure = if last.starts_with(|c: char| c.is_ascii_digit()) { last } else { "" };
        let short = format!("{first} {figure}");
        if let Some(form) = [title, name, short.trim_end(), figure]
            .into_iter()
            .find(|form| style.width(form) < rect.width() - 4.0)
        {
            sheet.text(rect.center(), form, style);
        }
        sheet.hit(rect, title.into(), Some(Jump::step(step)));
    }
}
