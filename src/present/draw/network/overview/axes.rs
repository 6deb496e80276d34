//! What frames the network: its phases above, its places beside, and its rounds and survivors below.

use super::plot::Plot;
use crate::core::index::{Place, RoundIndex, StepNumber};
use crate::present::draw::Colour;
use crate::present::draw::builder::{SceneBuilder, whole_ticks};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::network::marks::cross;
use crate::present::draw::network::model::{Network, Progress};
use crate::present::draw::sizes::{Radius, Space, TextSize, Weight};
use crate::present::explain::{self, Jump};

use crate::core::words::count;
use itertools::Itertools;
use kurbo::{Point, Rect};

/// It is level with the phases, so it points to what it names.
const PLACES: &str = "place↓";
const PHASES_HEIGHT: f64 = 18.0;
const NARROWEST_NAME: f64 = 36.0;
const MARK: f64 = 6.0;
const LINE_HEIGHT: f64 = 16.0;

pub struct Axes {
    gutter: Rect,
    phases: Rect,
    rounds: Rect,
    /// Nothing in a sort, where every key survives.
    survivors: Option<Rect>,
}

/// The colour of what the present step does to its round, if it does anything.
pub fn activity_colour(builder: &SceneBuilder, network: &Network) -> Option<Colour> {
    match network.now.progress {
        Progress::Exchanging => Some(builder.theme.exchange),
        Progress::Comparing => Some(builder.theme.compute),
        Progress::Waiting | Progress::Finished => None,
    }
}

impl Axes {
    /// Takes their room from around the plot's.
    pub fn cut_from(builder: &SceneBuilder, network: &Network, area: &mut Rect) -> Self {
        let style = builder.quiet(TextSize::SMALL);
        let widest = style.width(PLACES).max(style.width(&count(network.ranking.n)));
        let gutter = area.cut_left(widest + Space::SMALL);
        let phases = area.cut_top(PHASES_HEIGHT);
        area.cut_top(Space::TIGHT);
        let survivors = network.discards().then(|| area.cut_bottom(LINE_HEIGHT));
        let rounds = area.cut_bottom(LINE_HEIGHT);
        area.cut_bottom(Space::TIGHT);
        Self { gutter, phases, rounds, survivors }
    }

    pub fn draw(&self, builder: &mut SceneBuilder, network: &Network, plot: &Plot) {
        self.name(builder, self.phases, PLACES);
        self.places(builder, plot);
        self.phases(builder, network, plot);
        self.name(builder, self.rounds, "round");
        self.rounds(builder, network, plot);
        if let Some(strip) = self.survivors {
            self.name(builder, strip, "keys");
            survivors(builder, network, plot, strip);
        }
    }

    fn name(&self, builder: &mut SceneBuilder, strip: Rect, name: &str) {
        let room = Rect { x0: self.gutter.x0, x1: self.gutter.x1 - Space::TIGHT, ..strip };
        builder.label(room, &[name], builder.quiet(TextSize::SMALL).at_end());
    }

    /// The places of the first column in view.
    fn places(&self, builder: &mut SceneBuilder, plot: &Plot) {
        let Some(column) = plot.visible().first() else { return };
        let gutter = Rect { y0: column.rect.y0, y1: column.rect.y1, ..self.gutter };
        let room = gutter.inflate(0.0, -TextSize::SMALL / 2.0);
        let places = column.places();
        let has_many_scales = plot.visible().iter().any(|other| other.live != column.live);
        if has_many_scales && !column.is_wired && places.len() == column.live {
            // Numbers would be taken to hold for the whole map.
            return builder.y_labels(room, [(room.y0, "first".into()), (room.y1, "last".into())]);
        }
        let spacing = if column.is_wired { LINE_HEIGHT } else { 2.0 * Space::SECTION };
        let most = (gutter.height() / spacing) as usize + 1;
        let ticks = whole_ticks(places.start as f64..places.end as f64 - 1.0, most.max(2));
        let label = |tick: f64| {
            let y = column.y(Place(tick as usize));
            (if y >= gutter.y0 { y.max(room.y0) } else { y }, count(tick))
        };
        builder.y_labels(room, ticks.into_iter().map(label));
    }

    fn phases(&self, builder: &mut SceneBuilder, network: &Network, plot: &Plot) {
        let routine = &network.study.routine;
        let input = match routine.relocation() {
            Some(_) => Band {
                titles: ["Input, copied", "Copy", "In"].map(String::from).into(),
                step: routine.copy_steps().start,
                is_merge: false,
                is_now: routine.copy_steps().contains(&network.step),
            },
            None => Band::end(["Input", "In"], StepNumber::START),
        };
        self.band(builder, plot.columns[0].rect, &input);
        for stages in routine.phases() {
            let steps = routine.steps_of(stages.clone());
            let first_from =
                |step| RoundIndex(network.rounds.partition_point(|round| round.step < step));
            let rounds = first_from(steps.start)..first_from(steps.end);
            if rounds.is_empty() {
                continue;
            }
            let band = Band {
                titles: explain::stage_titles(routine, stages.start),
                step: steps.start,
                is_merge: network.round(rounds.start).is_merge(),
                is_now: rounds.contains(&network.now.round)
                    && activity_colour(builder, network).is_some(),
            };
            let span = plot.of_round(rounds.start).rect.union(plot.of_round(rounds.end - 1).rect);
            self.band(builder, span, &band);
        }
        if let Some(result) = plot.result() {
            let band = Band::end(["Result", "Out"], routine.last_step());
            self.band(builder, result.rect, &band);
        }
    }

    /// A titled stretch of the strip. A merge too narrow for its name has the mark of a discard.
    fn band(&self, builder: &mut SceneBuilder, span: Rect, band: &Band) {
        let left = span.x0.max(self.phases.x0).round();
        let right = span.x1.min(self.phases.x1).round() - Weight::THIN;
        if right <= left {
            return;
        }
        let rect = Rect { x0: left, x1: right, ..self.phases };
        let fill = if band.is_now { builder.theme.start_up } else { builder.theme.card };
        builder.boxed(rect, Radius::CELL.min(rect.width() / 2.0), Some(fill), None);
        builder.hit(rect, band.titles[0].clone(), Some(Jump::step(band.step)));
        let style = builder.style(TextSize::SMALL).centred().coloured(band.ink(builder));
        if band.is_merge && rect.width() < NARROWEST_NAME {
            let side = (rect.width() - Space::TIGHT).clamp(0.0, MARK);
            builder.push(cross(rect.center(), side, band.ink(builder)));
        } else {
            builder.label(rect.inflate(-Space::HAIR, 0.0), &band.titles, style);
        }
    }

    fn rounds(&self, builder: &mut SceneBuilder, network: &Network, plot: &Plot) {
        let strip = self.rounds;
        let x_of = |number: usize| plot.of_round(RoundIndex(number - 1)).rect.center().x;
        let mut taken = Rect::ZERO;
        let now = network.now.round.0 + 1;
        if let Some(colour) = activity_colour(builder, network)
            && (strip.x0..strip.x1).contains(&x_of(now))
        {
            let style = builder.style(TextSize::SMALL).bold().centred().coloured(colour.ink());
            let label = format!("{now} of {}", network.rounds.len());
            let width = style.width(&label) + Space::MEDIUM;
            let x = x_of(now).min(strip.x1 - width / 2.0).max(strip.x0 + width / 2.0);
            taken = Rect::around((x, strip.center().y), width, strip.height());
            builder.boxed(taken, strip.height() / 2.0, Some(colour), None);
            builder.label(taken, &[label], style);
        }

        let all = plot.columns[0].rect.union(plot.columns[plot.columns.len() - 1].rect);
        let most = (all.width() / (2.0 * Space::LARGE)) as usize;
        let numbers = whole_ticks(1.0..network.rounds.len() as f64, most.max(2));
        let clear_of_now = |&(x, _): &(f64, String)| {
            !taken.inflate(Space::LARGE, 0.0).contains(Point::new(x, strip.center().y))
        };
        let labels = numbers.into_iter().map(|number| (x_of(number as usize), number.to_string()));
        builder.x_labels(strip, labels.filter(clear_of_now));
    }
}

struct Band {
    /// From the fullest to the shortest.
    titles: Vec<String>,
    step: StepNumber,
    is_now: bool,
    is_merge: bool,
}

impl Band {
    /// The input, or the result.
    fn end(titles: [&str; 2], step: StepNumber) -> Self {
        Self { titles: titles.map(String::from).into(), step, is_now: false, is_merge: false }
    }

    fn ink(&self, builder: &SceneBuilder) -> Colour {
        if self.is_now { builder.theme.start_up.ink() } else { builder.theme.ink }
    }
}

/// How many keys the columns hold, written where that changes.
fn survivors(builder: &mut SceneBuilder, network: &Network, plot: &Plot, strip: Rect) {
    let style = builder.style(TextSize::SMALL);
    let Some(first) = plot.visible().first() else { return };
    let changes = plot.visible().iter().tuple_windows().filter(|(one, next)| one.live != next.live);
    let (merges, trims): (Vec<_>, Vec<_>) = changes.partition(|(one, _)| one.is_merge(network));
    // Where counts would collide, those of the ends have the first claim, and then those of merges.
    let last = plot.visible().iter().min_by_key(|column| column.live).unwrap_or(first);
    let others = merges.into_iter().chain(trims).map(|(_, next)| next);

    let mut taken: Vec<Rect> = Vec::new();
    for column in [first, last].into_iter().chain(others) {
        let label = count(column.live);
        let width = style.width(&label) + Space::SMALL;
        let start = column.rect.x0.max(strip.x0).round();
        let mut room = Rect::at(start.min(strip.x1 - width), strip.y0, width, strip.height());
        if width > strip.width() || taken.iter().any(|other| other.meets(room)) {
            continue;
        }
        taken.push(room);
        let tick = room.cut_left(Space::TIGHT).with_width(Weight::THIN);
        if tick.x0 == start {
            builder.fill(tick.inflate(0.0, -Space::HAIR), builder.theme.sync);
        }
        builder.label(room, &[label], style);
    }
}
