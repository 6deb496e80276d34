//! The funnel: its matrices from left to right, and between them what each stage costs.

use super::matrix::MatrixPlace;
use super::moment::Moment;
use super::{bands, faintness, rail};
use crate::draw::builder::{Key, SceneBuilder};
use crate::draw::geometry::RectExt;
use crate::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::draw::theme::output_ramp;
use crate::draw::{Opacity, Shape};
use crate::funnel::{Funnel, FunnelStage, Level};
use crate::index::StepNumber;
use crate::program::Spread;
use crate::study::Study;
use crate::words::{count, plural};
use itertools::Itertools;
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
    is_logarithmic: bool,
    is_cramped: bool,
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
        let deepest = funnel.levels[0].depth.most.max(1) as f64;
        let is_logarithmic = deepest * LOWEST_MATRIX > body.height();
        let height_of = |rows: f64| {
            if is_logarithmic {
                let fraction = libm::log(rows) / libm::log(deepest.max(2.0));
                (LOWEST_MATRIX + (body.height() - LOWEST_MATRIX) * fraction).min(body.height())
            } else {
                rows * (body.height() / deepest).min(TALLEST_ROW)
            }
        };
        let mut matrices = Vec::new();
        for (place, level) in funnel.levels.iter().enumerate() {
            let centre = (body.x0 + width / 2.0 + place as f64 * pitch, body.center().y);
            let across = width.min(WIDEST_COLUMN * funnel.columns as f64);
            let rect =
                Rect::around(centre, across, height_of(level.depth.most.max(1) as f64)).round();
            matrices.push(MatrixPlace { rect, rows: level.depth.most, columns: funnel.columns });
        }
        let label_width = pitch - Space::SMALL;
        Self {
            study,
            funnel,
            matrices,
            label_width,
            labels,
            body,
            rail,
            is_logarithmic,
            is_cramped,
        }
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
        let mut keys = Vec::new();
        let mut cut = self.matrices.iter().zip(&self.funnel.stages);
        if cut.any(|(matrix, stage)| !matrix.legible(stage).is_all()) {
            let colour = output_ramp(0.5).mix(sheet.theme.paper, 0.1);
            keys.push(Key::Hatch(colour, "cuts too fine to draw".into()));
        }
        if self.is_logarithmic {
            keys.push(Key::Remark("heights are logarithmic".into()));
        }
        keys
    }

    /// The room between the matrices on either side of a stage.
    pub fn between(&self, place: usize) -> Rect {
        let left = self.matrices[place].rect.x1;
        Rect::at(left, self.body.y0, self.matrices[place + 1].rect.x0 - left, self.body.height())
    }

    fn matrix(&self, sheet: &mut SceneBuilder, place: usize, age: Age) {
        let theme = sheet.theme;
        let matrix = self.matrices[place];
        if matrix.rows == 0 {
            sheet.boxed(matrix.rect, Radius::SWATCH, None, theme.line.stroke(Weight::THIN));
            sheet.label(matrix.rect, &["empty"], sheet.quiet(TextSize::SMALL).centred());
            return;
        }
        let mut strips = matrix.strips(&self.funnel.levels[place]);
        let cuts = match self.funnel.stages.get(place) {
            Some(stage) => matrix.cuts(sheet, stage),
            None => Vec::from_iter(matrix.ruling(theme.paper)),
        };
        if age == Age::Elsewhere {
            for (_, colour) in &mut strips {
                *colour = colour.mix(theme.paper, faintness(sheet));
            }
        }
        sheet.fill_all(strips);
        sheet.extend(cuts);
        if age == Age::BeingMade {
            // A veil lifts as the results land.
            let veil = Shape::Rects { rects: vec![matrix.rect], fill: theme.paper };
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

        let mut depths = vec![funnel.level_depth(place), funnel.levels[place].depth.to_string()];
        if place == 0 || place == funnel.stages.len() {
            depths.insert(0, format!("{}: {}", funnel.level_name(place), depths[0]));
        }
        sheet.label(line_at(self.labels.y0), &depths, bold);
        if self.is_cramped {
            return;
        }
        let outputs = plural(funnel.columns, "output");
        let mut each = Vec::from_iter(two_depths(&funnel.levels[place]));
        match funnel.columns {
            1 => each.push("for the one output".into()),
            _ => each.extend([
                format!("for each of {outputs}"),
                format!("× {outputs}"),
                "per output".into(),
            ]),
        }
        sheet.label(line_at(self.labels.y0 + LABEL_LINE), &each, quiet);
    }

    /// Says how a matrix is cut. Under a shallow one, that is level with the bands' words.
    fn label_below(&self, sheet: &mut SceneBuilder, place: usize, band_words: &[Rect]) {
        let matrix = self.matrices[place];
        let Some(stage) = self.funnel.stages.get(place) else { return };
        if self.is_cramped || matrix.rows == 0 {
            return;
        }
        let mut line = self.label_line(place, matrix.rect.y1 + Space::HAIR);
        for words in band_words {
            let shared = line.intersect(words.inflate(Space::TIGHT, 0.0));
            if shared.area() > 0.0 {
                let middle = line.center();
                let clear = (shared.x0 - middle.x).max(middle.x - shared.x1);
                line = Rect::around(middle, 2.0 * clear, line.height());
            }
        }
        let mut forms = Vec::new();
        if two_depths(&self.funnel.levels[place + 1]).is_some() {
            forms.extend(two_widths(stage));
        }
        forms.extend(cut_labels(stage));
        sheet.label(line, &forms, sheet.quiet(TextSize::SMALL).centred());
    }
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

/// `16 for 3 outputs, 5 for 1`, if a matrix's columns have just two depths.
fn two_depths(level: &Level) -> Option<String> {
    let Spread { least, most } = level.depth;
    let columns_of = |depth| {
        let runs = level.outline.iter().filter(move |run| run.rows.len() == depth);
        runs.map(|run| run.columns.len()).sum::<usize>()
    };
    let has_two = level.outline.iter().map(|run| run.rows.len()).unique().count() == 2;
    has_two.then(|| {
        let deep = plural(columns_of(most), "output");
        format!("{} for {deep}, {} for {}", count(most), count(least), count(columns_of(least)))
    })
}

/// Each piece leaves one partial for each of its outputs, so pieces of two widths leave two depths.
fn two_widths(stage: &FunnelStage) -> Option<String> {
    let widths = stage.pieces.iter().filter_map(|piece| piece.size()).map(|size| size.columns);
    let [(narrow, narrow_pieces), (wide, wide_pieces)] =
        widths.counts().into_iter().sorted().collect_array()?;
    Some(format!(
        "{} of {}, and {} of {}",
        plural(wide_pieces, "piece"),
        plural(wide, "output"),
        count(narrow_pieces),
        count(narrow)
    ))
}

/// How a matrix is cut, from the fullest form to the shortest.
fn cut_labels(stage: &FunnelStage) -> Vec<String> {
    let pieces = plural(stage.pieces.len(), "piece");
    let commonest = &stage.kinds[0];
    let mut labels = Vec::new();
    if let Some(size) = commonest.size {
        let rows = if size.rows.most == 1 { "row" } else { "rows" };
        let in_full = format!("{} {rows} × {}", size.rows, plural(size.columns, "output"));
        let briefly = format!("{} × {}", size.rows, count(size.columns));
        for size in [in_full, briefly] {
            if stage.kinds.len() == 1 {
                labels.push(format!("{pieces} of {size}"));
            } else if 2 * commonest.pieces.len() > stage.pieces.len() {
                labels.push(format!("{pieces}, mostly {size}"));
            }
        }
    }
    labels.push(format!("cut into {pieces}"));
    labels.push(pieces);
    labels
}
