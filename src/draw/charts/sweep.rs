//! Cycles, bytes and memory against one setting.

use super::plot::{Axis, Mark, plot};
use crate::advise::{Sweep, SweepPoint};
use crate::draw::Pick;
use crate::draw::builder::{Key, SceneBuilder};
use crate::draw::geometry::RectExt;
use crate::study::Study;
use crate::words::{compact, count, plural};
use kurbo::Rect;

pub fn sweep(sheet: &mut SceneBuilder, study: &Study, sweep: Option<&Sweep>, mut area: Rect) {
    let Some(sweep) = sweep.filter(|sweep| !sweep.points.is_empty()) else {
        return sheet.notice(
            area,
            "Choose a setting to vary, and each of its values is planned and costed.",
        );
    };
    let (theme, name, room) = (sheet.theme, sweep.axis.name(), sheet.legend_room(&mut area));
    let figures = |point: &SweepPoint| {
        [point.cycles.0, point.exchanged.0, point.worst_tile_bytes.0].map(|figure| figure as f64)
    };
    let titles = [
        ("Cycles", "estimated", theme.compute),
        ("Bytes moved", "", theme.exchange),
        ("Bytes on the worst tile", "estimated", theme.memory),
    ];
    let (height, limit) = (area.height() / 3.0, study.program.target.chip.tile_memory());
    let across = |point: &SweepPoint| point.value.max(1) as f64;
    let ends =
        [across(&sweep.points[0]) / 1.1, across(&sweep.points[sweep.points.len() - 1]) * 1.1];
    for (index, (title, remark, colour)) in titles.into_iter().enumerate() {
        let mut strip = area.cut_top(height);
        strip.cut_top(if index > 0 { 8.0 } else { 0.0 });
        sheet.caption(&mut strip, title, remark);
        let heights = || sweep.points.iter().map(|point| figures(point)[index]);
        let (low, high) = (heights().fold(f64::MAX, f64::min), heights().fold(1.0, f64::max));
        let mut marks =
            vec![Mark::Line(sweep.points.iter().map(across).zip(heights()).collect(), colour)];
        for (point, height) in sweep.points.iter().zip(heights()) {
            let tip = format!(
                "{name} {}: ≈{}, {} moved, ≈{} on the worst tile",
                count(point.value),
                point.cycles,
                point.exchanged.short(),
                point.worst_tile_bytes.short()
            );
            let colour = if point.worst_tile_bytes > limit { theme.danger } else { colour };
            let (colour, size) =
                if point.value == sweep.present { (theme.ink, 5) } else { (colour, 3) };
            marks.push(Mark::Dot {
                at: (across(point), height),
                size,
                colour,
                tip,
                pick: Pick::SweptValue(point.value),
            });
        }
        let up = if low > 0.0 && high > 20.0 * low {
            Axis::logarithmic("", [low / 1.3, high * 1.3])
        } else {
            Axis::up_to("", high, Box::new(compact))
        };
        plot(sheet, strip, Axis::logarithmic(if index == 2 { &name } else { "" }, ends), up, marks);
    }
    let mut keys = vec![Key::Swatch(theme.ink, format!("{name} {}", count(sweep.present)))];
    keys.extend(
        sweep
            .points
            .iter()
            .any(|point| point.worst_tile_bytes > limit)
            .then(|| Key::Swatch(theme.danger, "does not fit".into())),
    );
    keys.extend(
        (sweep.refused > 0).then(|| {
            Key::Remark(format!("{} could not be planned", plural(sweep.refused, "value")))
        }),
    );
    keys.push(Key::Remark(
        "axes that do not start at 0 are logarithmic; click a point to open it".into(),
    ));
    sheet.legend(room, &keys);
}
