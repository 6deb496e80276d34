//! Charts, laid out by plotters, with a hover figure for each mark.

mod backend;
mod plot;
mod sweep;

pub(super) use sweep::sweep;

use super::builder::{Key, SceneBuilder};
use super::geometry::RectExt;
use super::{Subject, ViewKind};
use crate::cost::{START, links};
use crate::explain;
use crate::explain::Jump;
use crate::index::StepNumber;
use crate::ipu::{Bytes, Tile};
use crate::study::Selection;
use crate::words::{self, compact, count};
use kurbo::Rect;
use plot::{Axis, Mark, plot};

pub(super) fn draw(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    match sheet.look.view {
        ViewKind::Memory => memory(sheet, subject, area),
        ViewKind::Cycles => cycles(sheet, subject, area),
        ViewKind::Traffic => traffic(sheet, subject, area),
        ViewKind::Messages => messages(sheet, subject, area),
        _ => {
            let mut top = area.cut_top(area.height() * 0.46);
            area.cut_top(12.0);
            if message_choices(subject).is_some() {
                messages(sheet, subject, top.cut_left(top.width() / 2.0 - 10.0));
                top.cut_left(20.0);
            }
            memory(sheet, subject, top);
            cycles(sheet, subject, area.cut_left(area.width() / 2.0 - 10.0));
            area.cut_left(20.0);
            traffic(sheet, subject, area);
        }
    }
}

fn tile_axis(name: &str, tiles: usize) -> Axis<'_> {
    Axis::counting(name, tiles, Box::new(|at| at.to_string()))
}

fn memory(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    const MOST_BARS: usize = 256;
    let (theme, program, footprint) =
        (sheet.theme, &subject.study.program, &subject.study.cost.footprint);
    let (limit, worst, each) = (
        program.target.chip.tile_memory(),
        footprint.worst.bytes,
        program.target.tiles.div_ceil(MOST_BARS),
    );
    let (room, lit) = (area.cut_bottom(18.0), subject.study.tiles_of(&subject.focus, subject.step));
    let fraction = words::value(100.0 * worst.0 as f64 / limit.0 as f64, 2);

    sheet.caption(
        &mut area,
        "Memory by tile",
        &format!("estimated peak: the worst is {fraction}% of the limit"),
    );
    let mut marks = Vec::new();
    for group in footprint.peaks.chunks(each) {
        let Some(peak) = group.iter().rev().max_by_key(|peak| peak.bytes) else { continue };
        let (left, colour) = (
            group[0].tile.index() as f64 - 0.5,
            if peak.bytes > limit { theme.danger } else { theme.memory },
        );
        let colour =
            if lit.is_empty() || group.iter().any(|peak| lit.binary_search(&peak.tile).is_ok()) {
                colour
            } else {
                theme.dimmed(colour)
            };
        let gap = if program.target.tiles <= 64 { 0.1 } else { 0.0 };
        let tip = format!("{}: ≈{} at step {}", peak.tile, peak.bytes, peak.step);
        let bar = Mark::bar(
            [left + gap, left + group.len() as f64 - gap],
            [0.0, peak.bytes.0 as f64],
            colour,
            tip,
        );
        marks.push(bar.leading_to(Jump::to(peak.step, Selection::Tile(peak.tile))));
    }
    // Against a limit that is far above, the bars would vanish.
    let near = worst.0 * 8 > limit.0;
    let top = if near { worst.max(limit) } else { worst }.0 as f64;
    let ends = [-0.5, program.target.tiles as f64 - 0.5];
    marks.extend(near.then(|| Mark::Line(ends.map(|x| (x, limit.0 as f64)).into(), theme.danger)));
    plot(
        sheet,
        area,
        tile_axis("tile", program.target.tiles),
        Axis::up_to("", top, Box::new(|at| Bytes(at as u64).short())),
        marks,
    );
    let limit = format!("the limit, {}{}", limit.short(), if near { "" } else { ", is far above" });
    let peak = if each > 1 { format!("worst peak of {each} tiles") } else { "peak".into() };
    sheet.legend(room, &[Key::Swatch(theme.memory, peak), Key::Line(theme.danger, limit)]);
}

fn cycles(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let (theme, program, cost) = (sheet.theme, &subject.study.program, &subject.study.cost);
    let (room, phases, noun) = (
        area.cut_bottom(18.0),
        program.phases(),
        if program.is_ranking() { "phase" } else { "stage" },
    );
    sheet.caption(&mut area, &format!("Cycles by {noun}"), "estimated");
    let kinds = [(theme.sync, "sync"), (theme.exchange, "exchange"), (theme.compute, "compute")];
    let mut marks = vec![
        Mark::bar(
            [-0.38, 0.38],
            [0.0, START.0 as f64],
            theme.start_up,
            format!("Start-up: ≈{START}"),
        )
        .leading_to(Jump::step(StepNumber::START)),
    ];
    let mut tallest = START.0;
    for (at, stages) in (1..).zip(&phases) {
        let (steps, mut parts, mut height) = (program.steps_of(stages.clone()), [0; 3], 0);
        for (own, step) in
            cost.of_steps(steps.clone()).iter().zip(&program.steps[steps.start.0 - 1..])
        {
            parts[0] += own.sync.0;
            parts[if step.action.is_exchange() { 1 } else { 2 }] += own.busy(own.slowest).0;
        }
        for (cycles, (colour, kind)) in
            parts.into_iter().zip(kinds).filter(|(cycles, _)| *cycles > 0)
        {
            let tip = format!(
                "{}: ≈{} cycles of {kind}",
                explain::stage_title(program, stages.start),
                count(cycles)
            );
            let bar = Mark::bar(
                [f64::from(at) - 0.38, f64::from(at) + 0.38],
                [height as f64, (height + cycles) as f64],
                colour,
                tip,
            );
            marks.push(bar.leading_to(Jump::step(steps.start)));
            height += cycles;
        }
        tallest = tallest.max(height);
    }
    let across = Axis::counting(
        noun,
        phases.len() + 1,
        Box::new(|at| if at == 0.0 { "start".into() } else { at.to_string() }),
    );
    plot(sheet, area, across, Axis::up_to("", tallest as f64, Box::new(compact)), marks);
    let keys = [(theme.start_up, "start-up")].into_iter().chain(kinds);
    sheet.legend(
        room,
        &keys.map(|(colour, kind)| Key::Swatch(colour, kind.into())).collect::<Vec<_>>(),
    );
}

fn traffic(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    const MOST_GROUPS: usize = 46;
    let (theme, program) = (sheet.theme, &subject.study.program);
    let (room, tiles) = (area.cut_bottom(18.0), program.target.tiles);
    let each = tiles.div_ceil(MOST_GROUPS);
    sheet.caption(
        &mut area,
        "Traffic",
        &if each > 1 {
            format!("all steps, in groups of {each} tiles")
        } else {
            "all steps".into()
        },
    );
    let all = subject
        .study
        .traffic_matrix(|| links(program, program.all_steps(), |tile| tile.index() / each));
    let Some(most) = all.iter().map(|link| link.bytes).max() else {
        return sheet.notice(area, "Nothing is exchanged.");
    };
    let (group, lit) = (
        |at: usize| at * each..((at + 1) * each).min(tiles),
        subject.study.tiles_of(&subject.focus, subject.step),
    );
    let is_lit = |at: usize| lit.is_empty() || lit.iter().any(|tile| tile.index() / each == at);
    let lit: Vec<_> = (0..MOST_GROUPS).map(is_lit).collect();
    let marks = all.iter().map(|link| {
        let (from, to, colour) = (
            group(link.from),
            group(link.to),
            theme.heat(theme.exchange, link.bytes.0 as f64 / most.0 as f64),
        );
        let tip = format!("{} from {} to {}", link.bytes, words::range(&from), words::range(&to));
        let [x, y] = [&to, &from].map(|range| [range.start as f64 - 0.5, range.end as f64 - 0.5]);
        let colour = if lit[link.from] || lit[link.to] { colour } else { theme.dimmed(colour) };
        Mark::bar(x, y, colour, tip)
            .leading_to(Jump::select(Selection::Tile(Tile::new(from.start))))
    });
    plot(sheet, area, tile_axis("receiver", tiles), tile_axis("sender", tiles), marks.collect());
    sheet.legend(room, &[Key::ramp("1 B", |at| theme.heat(theme.exchange, at), most.short())]);
}

/// What a convolution's planner expects of one, two and three stages.
fn message_choices(subject: &Subject) -> Option<[f64; 3]> {
    let depth = subject.study.scenario.conv_reduce.as_ref()?.partials.shape[0];
    let messages = |stages| f64::from(crate::plan::conv::depth_plan(depth, stages).messages);
    (depth > 0).then(|| [1, 2, 3].map(messages))
}

fn messages(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let Some(choices) = message_choices(subject) else {
        return sheet.notice(area, "This chart is for a convolution's partials.");
    };
    let (theme, room, chosen) =
        (sheet.theme, area.cut_bottom(18.0), subject.study.program.stages.len());
    sheet.caption(&mut area, "Messages a tile", "two stages from depth 16, three from 125");
    let marks = (1..=3).zip(choices).map(|(stages, messages)| {
        let (at, tip) = (
            (stages - 1) as f64,
            format!(
                "{}: about {} messages a tile",
                words::plural(stages, "stage"),
                words::value(messages, 3)
            ),
        );
        Mark::bar(
            [at - 0.32, at + 0.32],
            [0.0, messages],
            if stages == chosen { theme.exchange } else { theme.sync },
            tip,
        )
    });
    let labels = (0..)
        .zip(choices)
        .map(|(at, messages)| Mark::Label((f64::from(at), messages), words::value(messages, 3)));
    let across = Axis::counting("stages", 3, Box::new(|at| (at + 1.0).to_string()));
    plot(
        sheet,
        area,
        across,
        Axis::up_to("", 1.08 * choices.into_iter().fold(1.0, f64::max), Box::new(compact)),
        marks.chain(labels).collect(),
    );
    sheet.legend(
        room,
        &[
            Key::Swatch(theme.exchange, "chosen".into()),
            Key::Swatch(theme.sync, "not chosen".into()),
        ],
    );
}
