//! The whole plan: a column of tile groups for each stage, joined by the bytes that pass.

use super::Subject;
use super::builder::{Key, SceneBuilder};
use super::geometry::RectExt;
use super::sizes::TextSize;
use super::theme::tile_colour;
use crate::cost::{Level, Node};
use crate::explain::Jump;
use crate::index::StepNumber;
use crate::ipu::Tile;
use crate::study::{Focus, Selection};
use crate::words::plural;
use kurbo::{BezPath, Point, Rect};

const HEADING: f64 = 84.0;

pub(super) fn draw(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let (theme, program, levels) =
        (sheet.theme, &subject.study.program, &subject.study.flow().levels);
    let room = sheet.legend_room(&mut area);
    let pitch = area.width() / (levels.len() as f64 - 0.35);
    let width = (pitch * 0.65).min(150.0);
    let pitch = (area.width() - width) / (levels.len() - 1).max(1) as f64;
    let most_nodes = levels.iter().map(|level| level.nodes.len()).max().unwrap_or(1).max(1);
    let body = Rect::at(area.x0, area.y0 + HEADING, area.width(), area.height() - HEADING);
    let row = (body.height() / most_nodes as f64).min(130.0);
    let node_rect = |level: usize, node: usize| {
        let top = body.center().y - row * levels[level].nodes.len() as f64 / 2.0;
        Rect::around(
            (area.x0 + level as f64 * pitch + width / 2.0, top + row * (node as f64 + 0.5)),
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
        let left = area.x0 + at as f64 * pitch;
        if level.steps.contains(&subject.step) && sheet.is_live {
            sheet.boxed(
                Rect::at(left - 5.0, area.y0 - 5.0, width + 10.0, area.height() + 8.0),
                8.0,
                None,
                theme.line.stroke(1.5),
            );
        }
        heading(sheet, level, Rect::at(left - 2.0, area.y0, width + 4.0, HEADING));
        for edge in &level.edges {
            let (from, to) = (node_rect(at - 1, edge.from), node_rect(at, edge.to));
            // Edges fan out over a node's height, in the order of their other ends.
            let port = |own: Rect, other: Rect| {
                own.center().y + 0.4 * own.height() * (other.y0 - own.y0) / body.height().max(1.0)
            };
            let apart = if edge.exchanged { 0.0 } else { -3.0 };
            let start = Point::new(from.x1, port(from, to) + apart);
            let end = Point::new(to.x0, port(to, from) + apart);
            let (middle, thickness) = (
                (start.x + end.x) / 2.0,
                1.0 + (from.height() * 0.3) * (edge.bytes.0 as f64 / heaviest as f64).sqrt(),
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
            let mut path = BezPath::new();
            path.move_to(start);
            path.curve_to(Point::new(middle, start.y), Point::new(middle, end.y), end);
            sheet.path(path, colour.stroke(thickness));
            let (way, source) = (
                if edge.exchanged { "sent to" } else { "stay for" },
                levels[at - 1].nodes[edge.from].label(),
            );
            let tip =
                format!("{} from {source} {way} {}", edge.bytes, level.nodes[edge.to].label());
            sheet.hit(
                Rect::around((middle, (start.y + end.y) / 2.0), 24.0, thickness.max(10.0)),
                tip,
                None,
            );
            let siblings = level
                .edges
                .iter()
                .filter(|other| other.from == edge.from && other.exchanged >= edge.exchanged);
            if siblings.count() == 1 && pitch - width > 70.0 {
                sheet.text(
                    (start.x + 6.0, start.y - thickness / 2.0 - 8.0),
                    edge.bytes.short(),
                    sheet.quiet(TextSize::SMALL),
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
    let size = if area.width() < 100.0 { 10.5 } else { 12.5 };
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
        rect.with_width(6.0),
        3.0,
        Some(if lit { colour } else { theme.dimmed(colour) }),
        None,
    );
    let Point { x, y } = rect.center();
    let size = if rect.width() < 100.0 { 10.5 } else { 12.5 };
    let style = if lit { sheet.style(size) } else { sheet.quiet(size) }.centred();
    let (label, two_lines) = (node.label(), rect.height() > 30.0);
    let label = if style.width(&label) > rect.width() - 10.0 {
        label.trim_start_matches("tiles ").to_owned()
    } else {
        label
    };
    let label = if style.width(&label) > rect.width() - 10.0 {
        plural(node.tiles.len(), "tile")
    } else {
        label
    };
    sheet.text_within(
        (x + 3.0, if two_lines { y - 7.0 } else { y }),
        rect.width() - 8.0,
        &label,
        style,
    );
    if two_lines {
        let held = if node.bytes.0 > 0 { node.bytes.short() } else { "keeps none".into() };
        sheet.text_within(
            (x + 3.0, y + 8.0),
            rect.width() - 8.0,
            &held,
            sheet.quiet(size - 1.0).centred(),
        );
    }
}
