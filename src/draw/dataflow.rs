//! The whole plan: a column of tile groups for each stage, joined by the bytes that pass.

use super::builder::SceneBuilder;
use super::legend::Key;
use super::theme::tile_colour;
use super::{Rect, Segment, Shape, Subject};
use crate::cost::{Level, Node};
use crate::explain::Jump;
use crate::index::StepNumber;
use crate::ipu::Tile;
use crate::study::{Focus, Selection};
use crate::words::plural;

const HEADING: f32 = 84.0;

pub(super) fn draw(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let (theme, program, levels) =
        (sheet.theme, &subject.study.program, &subject.study.flow().levels);
    let room = sheet.legend_room(&mut area);
    let pitch = area.w / (levels.len() as f32 - 0.35);
    let width = (pitch * 0.65).min(150.0);
    let pitch = (area.w - width) / (levels.len() - 1).max(1) as f32;
    let most_nodes = levels.iter().map(|level| level.nodes.len()).max().unwrap_or(1).max(1);
    let body = Rect::new(area.x, area.y + HEADING, area.w, area.h - HEADING);
    let row = (body.h / most_nodes as f32).min(130.0);
    let node_rect = |level: usize, node: usize| {
        let top = body.centre()[1] - row * levels[level].nodes.len() as f32 / 2.0;
        Rect::around(
            [area.x + level as f32 * pitch + width / 2.0, top + row * (node as f32 + 0.5)],
            width,
            (row - 8.0).clamp(4.0, 60.0),
        )
    };
    let lit_tiles: Vec<Vec<Tile>> = levels
        .iter()
        .map(|level| subject.study.tiles_of(&subject.focus, level.steps.end - 1))
        .collect();
    let selects = !matches!(*subject.focus, Focus::Nothing | Focus::Untraced(_));
    let is_lit = |level: usize, node: usize| {
        !selects
            || lit_tiles[level]
                .iter()
                .any(|tile| levels[level].nodes[node].tiles.binary_search(tile).is_ok())
    };
    let heaviest =
        levels.iter().flat_map(|level| &level.edges).map(|edge| edge.bytes.0).max().unwrap_or(1);
    for (at, level) in levels.iter().enumerate() {
        let left = area.x + at as f32 * pitch;
        if level.steps.contains(&subject.step) && sheet.is_live {
            sheet.boxed(
                Rect::new(left - 5.0, area.y - 5.0, width + 10.0, area.h + 8.0),
                8.0,
                None,
                theme.line.stroke(1.5),
            );
        }
        heading(sheet, level, Rect::new(left - 2.0, area.y, width + 4.0, HEADING));
        for edge in &level.edges {
            let (from, to) = (node_rect(at - 1, edge.from), node_rect(at, edge.to));
            // Edges fan out over a node's height, in the order of their other ends.
            let port = |own: Rect, other: Rect| {
                own.centre()[1] + 0.4 * own.h * (other.y - own.y) / body.h.max(1.0)
            };
            let apart = if edge.exchanged { 0.0 } else { -3.0 };
            let start = [from.right(), port(from, to) + apart];
            let end = [to.x, port(to, from) + apart];
            let (middle, thickness) = (
                (start[0] + end[0]) / 2.0,
                1.0 + (from.h * 0.3) * (edge.bytes.0 as f32 / heaviest as f32).sqrt(),
            );
            let lit = match *subject.focus {
                Focus::Tile(_) => is_lit(at - 1, edge.from) || is_lit(at, edge.to),
                _ => is_lit(at - 1, edge.from) && is_lit(at, edge.to),
            };
            let colour = if edge.exchanged { theme.exchange } else { theme.sync }.faded(if lit {
                0.65
            } else {
                0.12
            });
            let segments = vec![
                Segment::Move(start),
                Segment::Curve([middle, start[1]], [middle, end[1]], end),
            ];
            sheet.push(Shape::Path { segments, fill: None, stroke: colour.stroke(thickness) });
            let (way, source) = (
                if edge.exchanged { "sent to" } else { "stay for" },
                levels[at - 1].nodes[edge.from].label(),
            );
            let tip =
                format!("{} from {source} {way} {}", edge.bytes, level.nodes[edge.to].label());
            sheet.hit(
                Rect::around([middle, (start[1] + end[1]) / 2.0], 24.0, thickness.max(10.0)),
                tip,
                None,
            );
            let siblings = level
                .edges
                .iter()
                .filter(|other| other.from == edge.from && other.exchanged >= edge.exchanged);
            if siblings.count() == 1 && pitch - width > 70.0 {
                sheet.text(
                    [start[0] + 6.0, start[1] - thickness / 2.0 - 8.0],
                    edge.bytes.short(),
                    sheet.quiet(11.0),
                );
            }
        }
    }
    for (at, level) in levels.iter().enumerate() {
        for (index, node) in level.nodes.iter().enumerate() {
            let rect = node_rect(at, index);
            draw_node(sheet, node, rect, program.target.tiles, is_lit(at, index));
            let tip = format!(
                "{}: {}, holding {} afterwards",
                level.title,
                plural(node.tiles.len(), "tile"),
                node.bytes
            );
            sheet.hit(
                rect,
                tip,
                Some(Jump::to(level.steps.end - 1, Selection::Tile(node.tiles[0]))),
            );
        }
    }
    let grouped = levels.iter().any(|level| level.nodes.iter().any(|node| node.tiles.len() > 1));
    let boxes = if grouped { "a box is a group of tiles" } else { "a box is a tile" };
    let keys = [
        Key::Line(theme.exchange, "exchanged".into()),
        Key::Line(theme.sync, "stays on its tile".into()),
        Key::tiles(program.target.tiles),
        Key::Remark(format!(
            "{boxes}, with the bytes that it leaves; the widest line is {}",
            crate::ipu::Bytes(heaviest).short()
        )),
    ];
    sheet.legend(room, &keys);
}

fn heading(sheet: &mut SceneBuilder, level: &Level, mut area: Rect) {
    let size = if area.w < 100.0 { 10.5 } else { 12.5 };
    sheet.hit(area, level.title.clone(), Some(Jump::step(level.steps.start)));
    sheet.paragraph(&mut area.cut_top(35.0), &level.title, sheet.style(size).bold().centred(), 2);
    let is_input = level.steps.start == StepNumber::START;
    let figures = [format!("{} sent", level.exchanged.short()), format!("≈{}", level.cycles)]
        .into_iter()
        .filter(|_| !is_input);
    for line in [level.caption()].into_iter().chain(figures) {
        sheet.paragraph(&mut area, &line, sheet.quiet(size - 1.5).centred(), 1);
    }
}

fn draw_node(sheet: &mut SceneBuilder, node: &Node, rect: Rect, tiles: usize, lit: bool) {
    let theme = sheet.theme;
    sheet.boxed(rect, 5.0, Some(theme.card), theme.line.stroke(1.0));
    let colour = tile_colour(node.tiles[node.tiles.len() / 2], tiles);
    sheet.boxed(
        Rect { w: 6.0, ..rect },
        3.0,
        Some(if lit { colour } else { theme.dimmed(colour) }),
        None,
    );
    let ([x, y], size) = (rect.centre(), if rect.w < 100.0 { 10.5 } else { 12.5 });
    let style = if lit { sheet.style(size) } else { sheet.quiet(size) }.centred();
    let (label, two_lines) = (node.label(), rect.h > 30.0);
    let label = if style.width(&label) > rect.w - 10.0 {
        label.trim_start_matches("tiles ").to_owned()
    } else {
        label
    };
    let label =
        if style.width(&label) > rect.w - 10.0 { plural(node.tiles.len(), "tile") } else { label };
    sheet.text_within([x + 3.0, if two_lines { y - 7.0 } else { y }], rect.w - 8.0, &label, style);
    if two_lines {
        let held = if node.bytes.0 > 0 { node.bytes.short() } else { "keeps none".into() };
        sheet.text_within(
            [x + 3.0, y + 8.0],
            rect.w - 8.0,
            &held,
            sheet.quiet(size - 1.0).centred(),
        );
    }
}
