//! Cycles, bytes and memory against one setting.

use super::limits;
use super::plot::{Plot, PlotAxis};
use crate::core::cost::Footprint;
use crate::core::ipu::Bytes;
use crate::core::words::compact;
use crate::present::advise::{self, SweepPoint};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Block, Height, canvas, column, heading};
use crate::present::draw::parts::legend;
use crate::present::draw::sizes::{Space, Weight};
use crate::present::draw::view::{Picture, View};
use crate::present::draw::{Colour, GroupKind, Hit, Pick, Subject};
use crate::present::explain::captions::sweep::{self as words, SweptPlan};
use kurbo::{Point, Rect};
use std::rc::Rc;

/// Figures that span more than this factor get a logarithmic axis.
const WIDE_SPAN: f64 = 20.0;

pub struct SweepView;

impl View for SweepView {
    fn shows_one_group(&self) -> bool {
        false
    }

    fn is_timeless(&self) -> bool {
        true
    }

    fn picture<'a>(&self, subject: &Subject<'a>) -> Picture<'a> {
        let Some(sweep) = subject.sweep.filter(|sweep| !sweep.points.is_empty()) else {
            return Picture::whole(words::waiting(), column(0.0, []));
        };
        let footprint = &subject.whole.footprint;
        let theme = subject.medium.theme;
        let setting = match sweep.axis {
            advise::Axis::Tiles if footprint.target.has_several_ipus() => {
                words::TILES_PER_IPU.into()
            }
            axis => axis.name(),
        };
        let plans: Vec<_> = sweep.points.iter().map(plan_of).collect();
        let caption = words::caption(&setting, sweep.present, &plans, sweep.refused, footprint);
        let shows_limits =
            plans.iter().any(|plan| limits::are_within_reach(footprint, plan.fullest));
        let axis_name = words::axis(&setting, subject.medium.is_live);
        let swept = Rc::new(Swept { setting, present: sweep.present, plans, footprint });

        let bytes = |bytes| Bytes(bytes as u64).short();
        let chart = |name, colour, figure, tick| Chart {
            swept: swept.clone(),
            name,
            colour,
            figure,
            tick,
            axis_name: String::new(),
            shows_limits: false,
        };
        let charts = [
            chart(words::CYCLES, theme.compute, |plan| plan.cycles.0, compact),
            chart(words::EXCHANGED, theme.exchange, |plan| plan.exchanged.0, bytes),
            Chart {
                axis_name,
                shows_limits,
                ..chart(words::MEMORY, theme.muted, |plan| plan.fullest.0, bytes)
            },
        ];
        let keys = shows_limits.then(|| legend(subject.medium, limits::keys(theme, footprint)));
        Picture::whole(
            caption,
            column(Space::TIGHT, charts.map(|chart| chart.titled(subject)).into_iter().chain(keys)),
        )
    }
}

fn plan_of(SweepPoint { value, figures }: &SweepPoint) -> SweptPlan {
    SweptPlan {
        value: *value,
        cycles: figures.cycles,
        exchanged: figures.exchanged,
        fullest: figures.worst_tile_bytes,
    }
}

/// What the charts share.
struct Swept<'a> {
    setting: String,
    present: usize,
    /// There is at least one.
    plans: Vec<SweptPlan>,
    footprint: &'a Footprint,
}

/// One figure against the setting.
struct Chart<'a> {
    swept: Rc<Swept<'a>>,
    name: &'static str,
    colour: Colour,
    figure: fn(&SweptPlan) -> u64,
    tick: fn(f64) -> String,
    /// Only the lowest chart names the axis that they share.
    axis_name: String,
    shows_limits: bool,
}

impl<'a> Chart<'a> {
    fn titled(self, subject: &Subject) -> Block<'a> {
        let figures = self.swept.plans.iter().map(|plan| (self.figure)(plan) as f64);
        let low = figures.clone().fold(f64::MAX, f64::min);
        let least_top = if self.shows_limits { self.swept.footprint.available().0 } else { 1 };
        let high = figures.fold(least_top as f64, f64::max);
        let (up, remark) = if low > 0.0 && high > WIDE_SPAN * low {
            (PlotAxis::logarithmic(low / 1.4..high * 1.4, self.tick), words::LOG_SCALE)
        } else {
            (PlotAxis::up_to(1.08 * high, self.tick), "")
        };
        let name = heading(subject.medium.theme, self.name, remark);
        let plot = canvas(
            |_| Height::between(62.0, 150.0),
            move |builder, room| self.draw(builder, up.clone(), room),
        );
        column(0.0, [name, plot])
    }

    fn draw(&self, builder: &mut SceneBuilder, up: PlotAxis, room: Rect) {
        let theme = builder.theme;
        let Swept { setting, present, plans, footprint } = &*self.swept;
        let ends = across(plans[0].value) / 1.1..across(plans[plans.len() - 1].value) * 1.1;
        let Some(plot) = Plot::draw(
            builder,
            room,
            &self.axis_name,
            PlotAxis::logarithmic(ends.clone(), compact),
            up,
        ) else {
            return;
        };
        if self.shows_limits {
            limits::draw(builder, &plot, footprint);
        }
        if ends.contains(&across(*present)) {
            let x = plot.x(across(*present));
            let now = [Point::new(x, plot.plane.y0), Point::new(x, plot.plane.y1)];
            builder.line(&now, theme.followed.stroke(Weight::MEDIUM));
        }
        let place = |plan: &SweptPlan| plot.point(across(plan.value), (self.figure)(plan) as f64);
        let places: Vec<_> = plans.iter().map(place).collect();
        builder.line(&places, self.colour.stroke(Weight::BOLD));

        // Each point answers for the whole height of the plane, as far as halfway to its neighbours.
        let mut rest = plot.plane;
        for (index, (plan, &centre)) in plans.iter().zip(&places).enumerate() {
            let fill =
                if plan.fullest > footprint.available() { theme.danger } else { self.colour };
            let dot = Rect::around(centre, Space::SMALL, Space::SMALL);
            builder.boxed(dot, Space::TIGHT, Some(fill), theme.paper.stroke(Weight::THIN));
            let edge = places.get(index + 1).map_or(rest.x1, |next| centre.x.midpoint(next.x));
            let own = GroupKind::Other.one(index);
            builder.highlight(own.clone(), builder.ring_shapes(dot));
            let hit = Hit::new(rest.cut_left(edge - rest.x0), words::tip(setting, *plan));
            builder.add_hit(hit.picking(Pick::SweptValue(plan.value)).lighting(own));
        }
    }
}

/// A logarithmic axis has no place for 0, so that stands a little before 1.
fn across(value: usize) -> f64 {
    (value as f64).max(0.5)
}
