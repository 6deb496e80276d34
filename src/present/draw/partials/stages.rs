//! The funnel: its matrices from left to right, and between them what each stage costs.

use super::labels::{cut_labels, depth_labels, width_labels};
use super::matrix::MatrixPlace;
use super::moment::Moment;
use super::{bands, faintness, rail};
use crate::core::funnel::Funnel;
use crate::core::index::StepNumber;
use crate::core::study::Study;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::present::draw::theme::output_ramp;
use crate::present::draw::{Opacity, Shape};
use kurbo::Rect;

const WIDEST_MATRIX: f64 = 380.0;
const WIDEST_COLUMN: f64 = 64.0;
const TALLEST_ROW: f64 = 28.0;
const LOWEST_MATRIX: f64 = 10.0;
const LABEL_LINE: f64 = 16.0;
/// Below this height, there is room only for the matrices and their depths.
const CRAMPED: f64 = 150.0;

pub struct FunnelPicture<'a> {
    pub study: &'a Study,
    pub funnel: &'a Funnel,
    /// One for each level.
    pub matrices: Vec<MatrixPlace>,
    /// The room across that each level's labels have.
    label_width: f64,
    labels: Rect,
    body: Rect,
    rail: Rect,
    scale: DepthScale,
    is_cramped: bool,
}

/// How tall a matrix of each depth is.
#[derive(Clone, Copy)]
pub struct DepthScale {
    deepest: f64,
    tallest: f64,
}

impl DepthScale {
    pub fn new(funnel: &Funnel, tallest: f64) -> Self {
        Self { deepest: funnel.levels[0].depth.most.max(1) as f64, tallest }
    }

    fn is_logarithmic(self) -> bool {
        self.deepest * LOWEST_MATRIX > self.tallest
    }

    pub fn height(self, rows: usize) -> f64 {
        let rows = rows.max(1) as f64;
        if self.is_logarithmic() {
            let fraction = libm::log(rows) / libm::log(self.deepest.max(2.0));
            (LOWEST_MATRIX + (self.tallest - LOWEST_MATRIX) * fraction).min(self.tallest)
        } else {
            rows * (self.tallest / self.deepest).min(TALLEST_ROW)
        }
    }
}

/// How far a matrix has come, at a step.
#[derive(Clone, Copy, PartialEq)]
enum Age {
    /// It is used up, or still to come.
    Elsewhere,
    Present,
    BeingMade,
}

impl<'a> FunnelPicture<'a> {
    pub fn new(study: &'a Study, funnel: &'a Funnel, mut area: Rect) -> Self {
        let is_cramped = area.height() < CRAMPED;
        let labels = area.cut_top(if is_cramped { LABEL_LINE } else { 2.0 * LABEL_LINE });
        area.cut_top(Space::TIGHT);
        let rail = area.cut_bottom(rail::HEIGHT);
        area.cut_bottom(if is_cramped { Space::TIGHT } else { LABEL_LINE + Space::TIGHT });
        let body = area;

        let levels = funnel.levels.len() as f64;
        let width = (body.width() / (2.0 * levels - 1.0)).min(WIDEST_MATRIX);
        let pitch = (body.width() - width) / (levels - 1.0).max(1.0);
        let scale = DepthScale::new(funnel, body.height());
        let mut matrices = Vec::new();
        for (place, level) in funnel.levels.iter().enumerate() {
            let centre = (body.x0 + width / 2.0 + place as f64 * pitch, body.center().y);
            let across = width.min(WIDEST_COLUMN * funnel.columns as f64);
            let rect = Rect::around(centre, across, scale.height(level.depth.most)).round();
            matrices.push(MatrixPlace { rect, rows: level.depth.most, columns: funnel.columns });
        }
        let label_width = pitch - Space::SMALL;
        Self { study, funnel, matrices, label_width, labels, body, rail, scale, is_cramped }
    }

    /// Without a moment, every stage is at full strength.
    pub fn draw(&self, sheet: &mut SceneBuilder, moment: Option<&Moment>) {
        let band_words = bands::draw(sheet, self, moment);
        for place in 0..self.matrices.len() {
            let age = moment.map_or(Age::Present, |moment| age(moment, place));
            self.matrix(sheet, place, age);
            let is_current = moment.is_none_or(|now| place == now.place || place == now.place + 1);
            self.labels_above(sheet, place, is_current);
            self.label_below(sheet, place, &band_words);
        }
        self.draw_rail(sheet, moment.map(|moment| moment.step));
    }

    /// At a step before the funnel begins, with all but its input still to come.
    pub fn draw_ahead(&self, sheet: &mut SceneBuilder, step: StepNumber) {
        let band_words = bands::draw(sheet, self, None);
        for place in 0..self.matrices.len() {
            self.matrix(sheet, place, if place == 0 { Age::Present } else { Age::Elsewhere });
            self.labels_above(sheet, place, place == 0);
            self.label_below(sheet, place, &band_words);
        }
        self.draw_rail(sheet, Some(step));
    }

    fn draw_rail(&self, sheet: &mut SceneBuilder, now: Option<StepNumber>) {
        let centres = self.matrices.iter().map(|matrix| matrix.rect.center().x).collect::<Vec<_>>();
        rail::draw(sheet, self.study, self.funnel, now, self.rail, &centres);
    }

    pub fn keys(&self, sheet: &SceneBuilder) -> Vec<Key> {
        keys(sheet, self.funnel, &self.matrices, self.scale)
    }

    /// The room between the matrices on either side of a stage.
    pub fn between(&self, place: usize) -> Rect {
        let left = self.matrices[place].rect.x1;
        Rect::at(left, self.body.y0, self.matrices[place + 1].rect.x0 - left, self.body.height())
    }

    fn matrix(&self, sheet: &mut SceneBuilder, place: usize, age: Age) {
        let matrix = self.matrices[place];
        let faded = if age == Age::Elsewhere { faintness(sheet) } else { 0.0 };
        draw_matrix(sheet, self.funnel, place, matrix, faded);
        if age == Age::BeingMade && matrix.rows > 0 {
            // A veil lifts as the results land.
            let veil = Shape::Rects { rects: vec![matrix.rect], fill: sheet.theme.paper };
            sheet.fade(vec![veil], 0.45..1.0, Opacity { before: faintness(sheet), after: 0.0 });
        }
    }

    /// The room for a line that is centred on a matrix.
    fn label_line(&self, place: usize, top: f64) -> Rect {
        let middle = self.matrices[place].rect.center().x;
        let width = self.label_width.min(2.0 * (middle - self.body.x0).min(self.body.x1 - middle));
        Rect::around((middle, top + LABEL_LINE / 2.0), width, LABEL_LINE)
    }

    fn labels_above(&self, sheet: &mut SceneBuilder, place: usize, is_current: bool) {
        let funnel = self.funnel;
        let line_at = |top| self.label_line(place, top);
        let quiet = sheet.quiet(TextSize::SMALL).centred();
        let size = if self.is_cramped { TextSize::SMALL } else { TextSize::BODY };
        let bold = if is_current { sheet.style(size) } else { sheet.quiet(size) }.centred().bold();

        sheet.label(line_at(self.labels.y0), &depth_labels(funnel, place), bold);
        if !self.is_cramped {
            sheet.label(line_at(self.labels.y0 + LABEL_LINE), &width_labels(funnel, place), quiet);
        }
    }

    /// Says how a matrix is cut. Under a shallow one, that is level with the bands' words.
    fn label_below(&self, sheet: &mut SceneBuilder, place: usize, band_words: &[Rect]) {
        let matrix = self.matrices[place];
        let Some(forms) = cut_labels(self.funnel, place).filter(|_| !self.is_cramped) else {
            return;
        };
        let mut line = self.label_line(place, matrix.rect.y1 + Space::HAIR);
        for words in band_words {
            let shared = line.intersect(words.inflate(Space::TIGHT, 0.0));
            if shared.area() > 0.0 {
                let middle = line.center();
                let clear = (shared.x0 - middle.x).max(middle.x - shared.x1);
                line = Rect::around(middle, 2.0 * clear, line.height());
            }
        }
        sheet.label(line, &forms, sheet.quiet(TextSize::SMALL).centred());
    }
}

/// The matrix at a place, mixed with some fraction of paper.
pub fn draw_matrix(
    sheet: &mut SceneBuilder,
    funnel: &Funnel,
    place: usize,
    matrix: MatrixPlace,
    faded: f64,
) {
    let theme = sheet.theme;
    if matrix.rows == 0 {
        sheet.boxed(matrix.rect, Radius::SWATCH, None, theme.line.stroke(Weight::THIN));
        sheet.label(matrix.rect, &["empty"], sheet.quiet(TextSize::SMALL).centred());
        return;
    }
    // A figure's pixels are not the printer's, so each strip runs under the next to leave no seam.
    let overlap = if sheet.is_live { 0.0 } else { Weight::THIN };
    for (strip, colour) in matrix.strips(&funnel.levels[place]) {
        let x1 = (strip.x1 + overlap).min(matrix.rect.x1);
        sheet.fill(Rect { x1, ..strip }, colour.mix(theme.paper, faded));
    }
    sheet.extend(match funnel.stages.get(place) {
        Some(stage) => matrix.cuts(sheet, stage),
        None => Vec::from_iter(matrix.ruling(theme.paper)),
    });
}

pub fn keys(
    sheet: &SceneBuilder,
    funnel: &Funnel,
    matrices: &[MatrixPlace],
    scale: DepthScale,
) -> Vec<Key> {
    let mut keys = Vec::new();
    let mut cut = matrices.iter().zip(&funnel.stages);
    if cut.any(|(matrix, stage)| !matrix.legible(stage).is_all()) {
        let colour = output_ramp(0.5).mix(sheet.theme.paper, 0.1);
        keys.push(Key::Hatch(colour, "cuts too fine to draw".into()));
    }
    if scale.is_logarithmic() {
        keys.push(Key::Remark("heights are logarithmic".into()));
    }
    keys
}

fn age(moment: &Moment, place: usize) -> Age {
    let is_next = place == moment.place + 1;
    if place == moment.place || is_next && moment.step > moment.made_at() {
        Age::Present
    } else if is_next && moment.step == moment.made_at() {
        Age::BeingMade
    } else {
        Age::Elsewhere
    }
}
