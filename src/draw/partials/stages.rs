//! The funnel: its matrices from left to right, and between them what each stage costs.

use super::matrix::MatrixPlace;
use super::moment::Moment;
use super::rail;
use crate::draw::builder::{Key, SceneBuilder};
use crate::draw::geometry::RectExt;
use crate::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::draw::theme::output_ramp;
use crate::draw::{Colour, Opacity, Shape};
use crate::explain::{self, Jump};
use crate::funnel::{Funnel, FunnelStage};
use crate::ipu::Bytes;
use crate::program::StepReason;
use crate::study::Study;
use crate::words::{count, plural};
use kurbo::{Point, Rect};

const WIDEST_MATRIX: f64 = 380.0;
const WIDEST_COLUMN: f64 = 64.0;
const TALLEST_ROW: f64 = 28.0;
const LOWEST_MATRIX: f64 = 10.0;
const LABEL_LINE: f64 = 16.0;
/// Below this height, there is room only for the matrices and their depths.
const CRAMPED: f64 = 150.0;

pub struct FunnelPicture<'a> {
    study: &'a Study,
    funnel: &'a Funnel,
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
    UsedUp,
    Present,
    BeingMade,
    ToCome,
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
        let label_width = (pitch - Space::SMALL).min(width + 2.0 * Space::SMALL);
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
        for (place, stage) in self.funnel.stages.iter().enumerate() {
            self.band(sheet, place, stage, moment);
        }
        for place in 0..self.matrices.len() {
            let age = moment.map_or(Age::Present, |moment| age(moment, place));
            self.matrix(sheet, place, age);
            self.labels(
                sheet,
                place,
                moment.is_none_or(|now| place == now.place || place == now.place + 1),
            );
        }
        let centres = self.matrices.iter().map(|matrix| matrix.rect.center().x).collect::<Vec<_>>();
        rail::draw(
            sheet,
            self.study,
            self.funnel,
            moment.map(|moment| moment.step),
            self.rail,
            &centres,
        );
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
        let strips = matrix.strips(&self.funnel.levels[place]);
        let cuts = match self.funnel.stages.get(place) {
            Some(stage) => matrix.cuts(sheet, stage),
            None => Vec::from_iter(matrix.ruling(theme.paper)),
        };
        let tint = |colour: Colour| {
            if age == Age::Present || age == Age::BeingMade {
                colour
            } else {
                colour.mix(theme.paper, 0.68)
            }
        };
        sheet.fill_all(strips.iter().map(|&(rect, colour)| (rect, tint(colour))));
        sheet.extend(cuts);
        if age == Age::BeingMade {
            // A veil lifts as the results land.
            let veil = Shape::Rects { rects: vec![matrix.rect], fill: theme.paper };
            sheet.fade(vec![veil], 0.45..1.0, Opacity { before: 0.68, after: 0.0 });
        }
    }

    fn labels(&self, sheet: &mut SceneBuilder, place: usize, is_current: bool) {
        let matrix = self.matrices[place];
        let depth = self.funnel.levels[place].depth;
        let room_at = |y: f64| {
            let room = Rect::around((matrix.rect.center().x, y), self.label_width, LABEL_LINE);
            Rect { x0: room.x0.max(self.body.x0), x1: room.x1.min(self.body.x1), ..room }
        };
        let style = |size| if is_current { sheet.style(size) } else { sheet.quiet(size) }.centred();
        let name_style = style(TextSize::BODY).bold();
        let depth_style = style(if self.is_cramped { TextSize::SMALL } else { TextSize::LABEL });
        let sizes = [
            format!("{depth} × {}", plural(self.funnel.columns, "output")),
            format!("{depth} × {}", count(self.funnel.columns)),
            depth.to_string(),
        ];
        let depth_room = room_at(self.labels.y1 - LABEL_LINE / 2.0);
        if self.is_cramped {
            sheet.label(
                depth_room,
                &sizes,
                if is_current { depth_style.bold() } else { depth_style },
            );
            return;
        }
        sheet.label(
            room_at(self.labels.y0 + LABEL_LINE / 2.0),
            &[self.funnel.level_name(place)],
            name_style,
        );
        sheet.label(depth_room, &sizes, depth_style);
        if let Some(stage) = self.funnel.stages.get(place) {
            let room = room_at(matrix.rect.y1 + Space::HAIR + LABEL_LINE / 2.0);
            sheet.label(room, &cut_labels(stage), sheet.quiet(TextSize::SMALL).centred());
        }
    }

    fn band(
        &self,
        sheet: &mut SceneBuilder,
        place: usize,
        stage: &FunnelStage,
        moment: Option<&Moment>,
    ) {
        let theme = sheet.theme;
        let program = &self.study.program;
        let now = moment.filter(|moment| moment.place == place);
        let fill = match now.and_then(Moment::reason) {
            Some(StepReason::Fetch(_) | StepReason::Deliver) => theme.wash(theme.exchange),
            Some(_) => theme.wash(theme.compute),
            None => theme.card,
        };
        let from = self.matrices[place].rect;
        let to = self.matrices[place + 1].rect;
        let corners = [
            Point::new(from.x1 + Space::HAIR, from.y0),
            Point::new(to.x0 - Space::HAIR, to.y0),
            Point::new(to.x0 - Space::HAIR, to.y1),
            Point::new(from.x1 + Space::HAIR, from.y1),
        ];
        sheet.push(Shape::polygon(&corners, fill));

        let room = self.between(place);
        let tip = format!(
            "{}. {}",
            explain::stage_title(program, stage.stage),
            explain::stage_reason(program, stage.stage)
        );
        sheet.hit(room.union(from), tip, Some(Jump::step(stage.steps.start)));

        let is_strong = moment.is_none() || now.is_some();
        let plain =
            if is_strong { sheet.style(TextSize::SMALL) } else { sheet.quiet(TextSize::SMALL) }
                .centred();
        let mut lines = self.figures(stage);
        lines.truncate(((room.height() / plain.line_height()) as usize).saturating_sub(1));
        let height = (lines.len() + 1) as f64 * plain.line_height();
        let mut block = Rect::around(room.center(), room.width() - Space::TIGHT, height);
        let titles = explain::stage_titles(program, stage.stage);
        let is_worded =
            lines.iter().all(|forms| plain.first_fitting(block.width(), forms).is_some());
        if !is_worded {
            sheet.label(block, &titles, plain.bold());
            return;
        }
        sheet.label(block.cut_top(plain.line_height()), &titles, plain.bold());
        for forms in lines {
            sheet.label(block.cut_top(plain.line_height()), &forms, plain);
        }
    }

    /// A few lines, each in forms from the fullest to the shortest.
    fn figures(&self, stage: &FunnelStage) -> Vec<Vec<String>> {
        let cost = &self.study.cost;
        let tiles = plural(stage.tiles(), "tile");
        let mut lines = vec![vec![format!("on {tiles}"), tiles]];
        if let Some(senders) = stage.senders() {
            let noun = if senders.most == 1 { "sender" } else { "senders" };
            let each = if stage.tiles() == 1 { "" } else { " each" };
            lines.push(vec![
                format!("{senders} {noun}{each}"),
                format!("{senders} {noun}"),
                format!("from {senders}"),
            ]);
        }
        lines.push(match cost.exchanged_in(stage.steps.clone()) {
            Bytes(0) => vec!["nothing sent".into(), "0 B".into()],
            bytes => vec![format!("{} sent", bytes.short()), bytes.short()],
        });
        let cycles = cost.cycles_of(stage.steps.clone());
        lines.push(vec![format!("≈{cycles}"), format!("≈{} cyc.", count(cycles.0))]);
        lines
    }
}

fn age(moment: &Moment, place: usize) -> Age {
    let is_next = place == moment.place + 1;
    if place < moment.place {
        Age::UsedUp
    } else if place == moment.place || is_next && moment.step > moment.made_at() {
        Age::Present
    } else if is_next && moment.step == moment.made_at() {
        Age::BeingMade
    } else {
        Age::ToCome
    }
}

/// How a matrix is cut, from the fullest form to the shortest.
fn cut_labels(stage: &FunnelStage) -> Vec<String> {
    let pieces = plural(stage.pieces.len(), "piece");
    let commonest = &stage.kinds[0];
    let mut labels = Vec::new();
    if let Some(size) = commonest.size {
        let size = format!("{} × {}", size.rows, count(size.columns));
        if stage.kinds.len() == 1 {
            labels.push(format!("{pieces} of {size}"));
        } else if 2 * commonest.pieces.len() > stage.pieces.len() {
            labels.push(format!("{pieces}, most {size}"));
        }
    }
    labels.push(format!("cut into {pieces}"));
    labels.push(pieces);
    labels
}
