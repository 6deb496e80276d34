//! The band that joins one matrix to the next, with its stage's name and figures.

use super::flight;
use super::moment::Moment;
use super::stages::FunnelPicture;
use crate::core::funnel::FunnelStage;
use crate::core::ipu::Bytes;
use crate::core::program::{Spread, StepReason};
use crate::core::study::Study;
use crate::core::words::plural;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::{Colour, Shape, TextStyle};
use crate::present::explain::{self, Jump};
use kurbo::{Line, ParamCurve, Point, Rect};

/// One line's forms, from the fullest to the shortest.
type Forms = Vec<String>;

/// Without a moment, every band's words are at full strength. Returns the room that they take.
pub fn draw(
    sheet: &mut SceneBuilder,
    picture: &FunnelPicture,
    moment: Option<&Moment>,
) -> Vec<Rect> {
    let study = picture.study;
    let stages = &picture.funnel.stages;
    let small = sheet.style(TextSize::SMALL).centred();
    let room = picture.between(0).inflate(-Space::TIGHT, 0.0);
    let fits = |forms: &Forms| small.first_fitting(room.width(), forms).is_some();
    // Either every band has its figures or none does, so that they can be compared.
    let has_figures = stages.iter().all(|stage| figures(study, stage).iter().all(fits));

    let mut plates = Vec::new();
    for (place, stage) in stages.iter().enumerate() {
        let now = moment.filter(|moment| moment.place == place);
        let fill = ground(sheet, now.and_then(Moment::reason));
        let band =
            Band { from: picture.matrices[place].rect, to: picture.matrices[place + 1].rect };
        sheet.push(Shape::polygon(&band.corners(), fill));
        let title = explain::stage_title(&study.routine, stage.stage);
        let tip = format!("{title}. {}", explain::stage_reason(&study.routine, stage.stage));
        let room = picture.between(place);
        sheet.hit(
            room.union(picture.matrices[place].rect),
            tip,
            Some(Jump::step(stage.steps.start)),
        );

        let is_strong = moment.is_none() || now.is_some();
        let style = if is_strong { small } else { small.coloured(sheet.theme.muted) };
        let titles = explain::stage_titles(&study.routine, stage.stage);
        let figures = if has_figures { figures(study, stage) } else { Vec::new() };
        let words = Words::fit(room.inflate(-Space::TIGHT, 0.0), &titles, &figures, style);
        match now {
            // Pieces pass behind the words, which stay legible.
            Some(moment) => {
                flight::play(sheet, picture, moment);
                sheet.above_actors(|sheet| {
                    sheet.push(Shape::polygon(&band.within(words.plate()), fill));
                    words.draw(sheet);
                });
            }
            None => words.draw(sheet),
        }
        plates.push(words.plate());
    }
    plates
}

/// `now` is why the present step exists, if it is one of this stage's.
fn ground(sheet: &SceneBuilder, now: Option<StepReason>) -> Colour {
    let theme = sheet.theme;
    match now {
        Some(StepReason::Fetch(_) | StepReason::Deliver) => theme.wash(theme.exchange),
        Some(_) => theme.wash(theme.compute),
        None => theme.card,
    }
}

/// It tapers from one matrix to the next.
struct Band {
    from: Rect,
    to: Rect,
}

impl Band {
    fn corners(&self) -> [Point; 4] {
        self.within(self.from.union(self.to))
    }

    /// The corners of its part that lies in a rectangle.
    fn within(&self, rect: Rect) -> [Point; 4] {
        let Self { from, to } = self;
        let left = from.x1 + Space::HAIR;
        let right = to.x0 - Space::HAIR;
        let top = Line::new((left, from.y0), (right, to.y0));
        let bottom = Line::new((left, from.y1), (right, to.y1));
        let on = |edge: Line, x: f64| {
            let point = edge.eval(((x - left) / (right - left).max(1.0)).clamp(0.0, 1.0));
            Point::new(point.x, point.y.max(rect.y0).min(rect.y1))
        };
        [on(top, rect.x0), on(top, rect.x1), on(bottom, rect.x1), on(bottom, rect.x0)]
    }
}

/// A title and as many figures as fit, in the middle of some room.
struct Words {
    lines: Vec<(String, TextStyle)>,
    block: Rect,
}

impl Words {
    fn fit(room: Rect, titles: &[String], figures: &[Forms], style: TextStyle) -> Self {
        let bold = style.bold();
        let most_lines = (room.height() / style.line_height()) as usize;
        let figures = &figures[..figures.len().min(most_lines.saturating_sub(1))];
        let title_lines = (most_lines - figures.len()).min(2);
        let mut wrapped =
            titles.iter().map(|title| wrapped_title(bold, room.width(), title, title_lines));
        let fits = |lines: &Vec<String>| lines.iter().all(|line| bold.width(line) <= room.width());
        let title = wrapped.find(fits).unwrap_or_default();

        let mut lines: Vec<_> = title.into_iter().map(|line| (line, bold)).collect();
        let fitting = figures.iter().filter_map(|forms| style.first_fitting(room.width(), forms));
        lines.extend(fitting.map(|line| (line.to_string(), style)));
        let height = (lines.len() as f64 * style.line_height()).min(room.height());
        Self { lines, block: Rect::around(room.center(), room.width(), height) }
    }

    /// Just enough ground to hold the words.
    fn plate(&self) -> Rect {
        let widths = self.lines.iter().map(|(line, style)| style.width(line));
        let width = widths.fold(0.0, f64::max) + Space::TIGHT;
        Rect::around(self.block.center(), width, self.block.height())
    }

    fn draw(&self, sheet: &mut SceneBuilder) {
        let mut room = self.block;
        for (line, style) in &self.lines {
            sheet.label(room.cut_top(style.line_height()), &[line], *style);
        }
    }
}

/// A stage's number stays on a line with the word before it.
fn wrapped_title(style: TextStyle, room: f64, title: &str, most: usize) -> Vec<String> {
    const NO_BREAK: &str = "\u{a0}";
    let title = match title.rsplit_once(' ') {
        Some((words, number)) if number.parse::<usize>().is_ok() => [words, number].join(NO_BREAK),
        _ => title.to_owned(),
    };
    style.wrapped(room, &title, most).iter().map(|line| line.replace(NO_BREAK, " ")).collect()
}

pub fn figures(study: &Study, stage: &FunnelStage) -> Vec<Forms> {
    let tiles = plural(stage.tiles(), "tile");
    let mut lines = vec![vec![format!("on {tiles}"), tiles]];
    if let Some(senders) = stage.senders() {
        let noun = if senders == Spread::exactly(1) { "sender" } else { "senders" };
        let each = if stage.tiles() == 1 { "" } else { " each" };
        lines.push(vec![format!("{senders} {noun}{each}"), format!("{senders} {noun}")]);
    }
    lines.push(match study.cost.exchanged_in(stage.steps.clone()) {
        Bytes(0) => vec!["nothing sent".into()],
        bytes => vec![format!("{} sent", bytes.short()), bytes.short()],
    });
    lines.push(vec![format!("≈{}", study.cost.cycles_of(stage.steps.clone()))]);
    lines
}
