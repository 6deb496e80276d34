//! Cycles, bytes and memory against one setting.

use super::limits;
use super::plot::{Axis, Plot};
use crate::core::cost::Footprint;
use crate::core::ipu::Bytes;
use crate::core::study::Study;
use crate::core::words::{compact, count, plural};
use crate::present::advise::{self, Sweep, SweepPoint};
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, Weight};
use crate::present::draw::{Colour, GroupKind, Hit, Pick};
use kurbo::{Point, Rect};

/// Figures that span more than this factor get a logarithmic axis.
const WIDE_SPAN: f64 = 20.0;

/// One of the three charts.
#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Cycles,
    Exchanged,
    Memory,
}

impl Panel {
    fn name(self) -> &'static str {
        match self {
            Self::Cycles => "Cycles",
            Self::Exchanged => "Bytes exchanged",
            Self::Memory => "Memory on the fullest tile",
        }
    }

    fn figure(self, point: &SweepPoint) -> u64 {
        match self {
            Self::Cycles => point.figures.cycles.0,
            Self::Exchanged => point.figures.exchanged.0,
            Self::Memory => point.figures.worst_tile_bytes.0,
        }
    }

    fn words(self, point: &SweepPoint) -> String {
        match self {
            Self::Cycles => format!("≈{}", count(point.figures.cycles.0)),
            Self::Exchanged => point.figures.exchanged.short(),
            Self::Memory => format!("≈{}", point.figures.worst_tile_bytes.short()),
        }
    }

    fn tick_label(self) -> fn(f64) -> String {
        match self {
            Self::Cycles => compact,
            Self::Exchanged | Self::Memory => |bytes| Bytes(bytes as u64).short(),
        }
    }

    fn colour(self, builder: &SceneBuilder) -> Colour {
        match self {
            Self::Cycles => builder.theme.compute,
            Self::Exchanged => builder.theme.exchange,
            Self::Memory => builder.theme.memory,
        }
    }
}

pub fn sweep(builder: &mut SceneBuilder, study: &Study, sweep: Option<&Sweep>, mut area: Rect) {
    let Some(sweep) = sweep.filter(|sweep| !sweep.points.is_empty()) else {
        let words = "Choose a setting to vary, and each of its values is planned and costed.";
        return builder.notice(area, words);
    };
    let footprint = &study.footprint;
    let fullest =
        sweep.points.iter().map(|point| point.figures.worst_tile_bytes).max().unwrap_or_default();
    let chart =
        Chart { sweep, footprint, shows_limits: limits::are_within_reach(footprint, fullest) };
    builder.legend_below(&mut area, &chart.keys(builder));
    let panels = [Panel::Cycles, Panel::Exchanged, Panel::Memory];
    for (panel, place) in panels.into_iter().zip(area.rows(panels.len(), Space::SMALL)) {
        chart.draw(builder, panel, place);
    }
}

struct Chart<'a> {
    sweep: &'a Sweep,
    footprint: &'a Footprint,
    shows_limits: bool,
}

impl Chart<'_> {
    fn is_over(&self, point: &SweepPoint) -> bool {
        point.figures.worst_tile_bytes > self.footprint.available()
    }

    fn draw(&self, builder: &mut SceneBuilder, panel: Panel, mut area: Rect) {
        let points = &self.sweep.points;
        let figures = points.iter().map(|point| panel.figure(point) as f64);
        let low = figures.clone().fold(f64::MAX, f64::min);
        let mut high = figures.fold(1.0, f64::max);
        let shows_limits = panel == Panel::Memory && self.shows_limits;
        if shows_limits {
            high = high.max(self.footprint.target.chip.tile_memory().0 as f64);
        }
        let is_logarithmic = low > 0.0 && high > WIDE_SPAN * low;
        let up = if is_logarithmic {
            Axis::logarithmic(low / 1.4..high * 1.4, panel.tick_label())
        } else {
            Axis::up_to(1.08 * high, panel.tick_label())
        };
        builder.heading(&mut area, panel.name(), &self.remarks(panel, is_logarithmic));

        let ends = across(&points[0]) / 1.1..across(&points[points.len() - 1]) * 1.1;
        let name = match panel {
            Panel::Memory => format!("{}, logarithmic", self.axis_name()),
            _ => String::new(),
        };
        let Some(plot) = Plot::draw(builder, area, &name, Axis::logarithmic(ends, compact), up)
        else {
            return;
        };
        if shows_limits {
            limits::draw_bands(builder, &plot, self.footprint);
            limits::draw_line(builder, &plot, self.footprint);
        }
        self.draw_points(builder, panel, &plot);
    }

    fn remarks(&self, panel: Panel, is_logarithmic: bool) -> Vec<String> {
        let points = self.sweep.points.iter();
        let present = points.clone().find(|point| point.value == self.sweep.present);
        let least =
            points.filter(|point| !self.is_over(point)).min_by_key(|point| panel.figure(point));
        let mut parts = Vec::new();
        if is_logarithmic {
            parts.push("logarithmic".to_owned());
        }
        parts.extend(present.map(|point| format!("now {}", panel.words(point))));
        parts.extend(least.map(|point| {
            format!(
                "least {}, with {} = {}",
                panel.words(point),
                self.axis_name(),
                count(point.value)
            )
        }));
        (0..=parts.len()).rev().map(|kept| parts[..kept].join(" · ")).collect()
    }

    fn draw_points(&self, builder: &mut SceneBuilder, panel: Panel, plot: &Plot) {
        let theme = builder.theme;
        let points = &self.sweep.points;
        let place = |point: &SweepPoint| plot.point(across(point), panel.figure(point) as f64);
        let places: Vec<_> = points.iter().map(place).collect();
        if let Some(present) = points.iter().find(|point| point.value == self.sweep.present) {
            let x = plot.x(across(present));
            let now = [Point::new(x, plot.plane.y0), Point::new(x, plot.plane.y1)];
            builder.line(&now, theme.ink.stroke(Weight::THIN));
        }
        builder.line(&places, panel.colour(builder).stroke(Weight::BOLD));

        // Each point answers for the whole height of the plane, as far as halfway to its neighbours.
        let mut rest = plot.plane;
        for (index, (point, &centre)) in points.iter().zip(&places).enumerate() {
            let radius = if point.value == self.sweep.present { 5.5 } else { 3.5 };
            let fill = if self.is_over(point) { theme.danger } else { panel.colour(builder) };
            let dot = Rect::around(centre, 2.0 * radius, 2.0 * radius);
            builder.boxed(dot, radius, Some(fill), theme.paper.stroke(Weight::THIN));
            let edge = places.get(index + 1).map_or(rest.x1, |next| centre.x.midpoint(next.x));
            let column = rest.cut_left(edge - rest.x0);
            let own = GroupKind::Other.one(index);
            builder.highlight(own.clone(), builder.ring_shapes(dot));
            let hit = Hit::new(column, self.tip(point)).picking(Pick::SweptValue(point.value));
            builder.add_hit(hit.lighting(own));
        }
    }

    fn axis_name(&self) -> String {
        match self.sweep.axis {
            advise::Axis::Tiles if self.footprint.target.has_several_ipus() => {
                "tiles per IPU".into()
            }
            axis => axis.name(),
        }
    }

    fn tip(&self, point: &SweepPoint) -> String {
        format!(
            "{} {}: ≈{}, {} exchanged, ≈{} on the fullest tile",
            self.axis_name(),
            count(point.value),
            point.figures.cycles,
            point.figures.exchanged.short(),
            point.figures.worst_tile_bytes.short()
        )
    }

    fn keys(&self, builder: &SceneBuilder) -> Vec<Key> {
        let Sweep { present, points, refused, .. } = self.sweep;
        let mut keys = vec![Key::Line(
            builder.theme.ink,
            format!("now: {} = {}", self.axis_name(), count(present)),
        )];
        if points.iter().any(|point| self.is_over(point)) {
            keys.push(Key::Swatch(builder.theme.danger, "does not fit".into()));
        }
        if self.shows_limits {
            keys.extend(limits::keys(builder.theme, self.footprint));
        }
        if *refused > 0 {
            keys.push(Key::Remark(format!("{} could not be planned", plural(refused, "value"))));
        }
        if builder.is_live {
            keys.push(Key::Remark("click a point to open it".into()));
        }
        keys
    }
}

/// A logarithmic axis has no place for 0, so that stands a little before 1.
fn across(point: &SweepPoint) -> f64 {
    (point.value as f64).max(0.5)
}
