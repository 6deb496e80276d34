//! The plan diagram for a column of print: the matrices from top to bottom, and each stage between them.

use super::matrix::MatrixPlace;
use super::{bands, labels, outputs_key, stages};
use crate::core::funnel::{Funnel, FunnelStage};
use crate::core::index::StageIndex;
use crate::core::study::Study;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::present::draw::{Shape, ViewState};
use crate::present::explain;
use itertools::Itertools;
use kurbo::{Point, Rect};

/// The matrices' fraction of the width. Their labels have the rest.
const MATRIX_FRACTION: f64 = 0.42;
const TALLEST_MATRIX: f64 = 68.0;
/// The room for the arrow that runs beside a stage's words.
const ARROW_ROOM: f64 = 20.0;
const MOST_LINES: usize = 10;

/// Its words wrap, so it is measured by laying it out.
pub fn height(study: &Study, funnel: &Funnel, width: f64) -> f64 {
    let look = ViewState::default();
    draw(&mut SceneBuilder::for_screen(&look), study, funnel, Rect::at(0.0, 0.0, width, 1e6))
}

/// Returns the height that it took.
pub fn draw(sheet: &mut SceneBuilder, study: &Study, funnel: &Funnel, mut area: Rect) -> f64 {
    let top = area.y0;
    let scale = stages::DepthScale::new(funnel, TALLEST_MATRIX);
    let first = funnel.stages[0].stage;
    for copy in StageIndex::each(study.routine.all_stages().start..first) {
        stage(sheet, study, copy, None, &mut area);
    }
    let mut matrices = Vec::new();
    for place in 0..funnel.levels.len() {
        sheet.begin_part("matrix");
        matrices.push(level(sheet, funnel, place, scale, &mut area));
        if let Some(cut) = funnel.stages.get(place) {
            stage(sheet, study, cut.stage, Some(cut), &mut area);
        }
    }
    let mut keys: Vec<Key> = vec![outputs_key(funnel)];
    keys.extend(stages::keys(sheet, funnel, &matrices, scale));
    keys.push(Key::Remark(
        "a piece is one tile's share of the next stage, as rows × outputs".into(),
    ));
    area.cut_top(Space::SMALL);
    sheet.legend_at_top(&mut area, &keys);
    area.y0 - top
}

/// A matrix, and beside it how deep it is and how it is cut.
fn level(
    sheet: &mut SceneBuilder,
    funnel: &Funnel,
    place: usize,
    scale: stages::DepthScale,
    area: &mut Rect,
) -> MatrixPlace {
    let width = (MATRIX_FRACTION * area.width()).floor();
    let quiet = sheet.quiet(TextSize::SMALL);
    let mut lines =
        vec![(labels::depth_labels(funnel, place), sheet.style(TextSize::LABEL).bold())];
    lines.push((labels::width_labels(funnel, place), quiet));
    lines.extend(labels::cut_labels(funnel, place).map(|forms| (forms, quiet)));
    let words_height: f64 = lines.iter().map(|(_, style)| style.line_height()).sum();

    let rows = funnel.levels[place].depth.most;
    let mut row = area.cut_top(scale.height(rows).max(words_height));
    let rect = Rect::around(row.cut_left(width).center(), width, scale.height(rows)).round();
    let matrix = MatrixPlace { rect, rows, columns: funnel.columns };
    stages::draw_matrix(sheet, funnel, place, matrix, 0.0);

    row.cut_left(Space::SMALL);
    let mut words = Rect::around(row.center(), row.width(), words_height);
    for (forms, style) in lines {
        sheet.label(words.cut_top(style.line_height()), &forms, style);
    }
    matrix
}

/// A stage's name, figures and reason, beside an arrow. A copy is not cut into pieces.
fn stage(
    sheet: &mut SceneBuilder,
    study: &Study,
    index: StageIndex,
    cut: Option<&FunnelStage>,
    area: &mut Rect,
) {
    area.cut_top(Space::TIGHT);
    let mut words = Rect::new(area.x0 + ARROW_ROOM, area.y0, area.x1 - Space::TIGHT, area.y1);
    words.cut_top(Space::TIGHT);
    sheet.begin_part("stage");
    let behind_words = sheet.layer.shapes.len();
    let title = format!("Stage {}: {}", index + 1, explain::stage_title(&study.routine, index));
    let plain = sheet.style(TextSize::SMALL);
    sheet.paragraph(&mut words, &title, plain.bold(), MOST_LINES);
    if let Some(cut) = cut {
        let figures = bands::figures(study, cut).into_iter().map(|forms| forms[0].clone());
        sheet.phrases(&mut words, &figures.collect_vec(), plain);
    }
    let reason = explain::stage_reason(&study.routine, index);
    sheet.paragraph(&mut words, &reason, sheet.quiet(TextSize::SMALL), MOST_LINES);

    let card = area.cut_top(words.y0 + Space::TIGHT - area.y0);
    let fill = Some(sheet.theme.card);
    let ground = Shape::Box { rect: card, radius: Radius::CELL, fill, stroke: None };
    sheet.layer.shapes.insert(behind_words, ground);
    let x = card.x0 + ARROW_ROOM / 2.0;
    let tail = Point::new(x, card.y0 + Space::SMALL);
    let tip = Point::new(x, card.y1 - Space::TIGHT);
    let ink = sheet.theme.muted;
    sheet.line(&[tail, Point::new(x, tip.y - Space::TIGHT)], ink.stroke(Weight::MEDIUM));
    sheet.push(Shape::arrowhead(tail, tip, Space::SMALL, ink));
    area.cut_top(Space::TIGHT);
}
