//! Why a round works: the keys around the followed one as bars, before it and after it, so that
//! sorted and bitonic runs show as shapes.

use super::bars::BarScale;
use super::row::{ShownRow, key_hit};
use crate::core::index::Place;
use crate::core::wires::{Profile, RowRound, Window};
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{Block, Height, canvas, column, heading, text};
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::explain::BriefNumber;
use crate::present::explain::captions::{self, network::runs as words};
use kurbo::Rect;
use std::rc::Rc;

/// The height of a chart's title, of its bars' values, and of its runs' names.
const LINE: f64 = 18.0;
const WIDEST_BAR: f64 = 72.0;

pub fn runs<'a>(row: &Rc<ShownRow<'a>>) -> Block<'a> {
    let network = &row.network;
    let theme = row.subject.medium.theme;
    let window = Window::around(network.this_round(), row.followed.before);
    let mut remark = words::remark(network, &window);
    let reason = text(words::reason(network), theme.text(TextSize::BODY));
    let Some(keys) = network.keys else {
        let lack = text(words::without_values(network), theme.quiet(TextSize::BODY));
        return column(Space::SMALL, [heading(theme, words::NAME, ""), reason, lack]);
    };
    let before = Profile::before(network, keys, &window);
    if before.keys.iter().any(|&key| BriefNumber::new(key).is_rounded()) {
        remark += &format!("; {}", captions::ROUNDED);
    }
    let scale = BarScale::over(before.keys.iter().copied());
    let chart = |titles, profile, discarding| {
        let chart =
            Chart { row: row.clone(), window: window.clone(), scale, titles, profile, discarding };
        let measure = |_| Height::between(20.0, 110.0).plus(3.0 * LINE);
        canvas(measure, move |builder, room| chart.draw(builder, room))
    };
    let after = if network.now.has_compared() {
        let after = Profile::after(network, keys, &window);
        chart(words::after(network, &after), Some(after), Some(*network.this_round()))
    } else {
        chart(vec![words::NOT_YET.into()], None, None)
    };
    let before = chart(words::before(network, &before), Some(before), None);
    column(Space::SMALL, [heading(theme, words::NAME, &remark), reason, before, after])
}

struct Chart<'a> {
    row: Rc<ShownRow<'a>>,
    window: Window,
    scale: BarScale,
    titles: Vec<String>,
    /// `None` until the step that decides it.
    profile: Option<Profile>,
    /// The round, in the chart of the keys after it has compared.
    discarding: Option<RowRound>,
}

impl Chart<'_> {
    fn draw(&self, builder: &mut SceneBuilder, mut room: Rect) {
        let theme = builder.theme;
        builder.label(room.cut_top(LINE), &self.titles, theme.text(TextSize::BODY).bold());
        let Some(profile) = self.profile.as_ref().filter(|_| room.height() > 2.0 * LINE) else {
            return;
        };
        room = room.with_width(room.width().min(WIDEST_BAR * profile.keys.len() as f64));
        let names = room.cut_bottom(LINE);
        room.cut_top(LINE);
        let slots = room.columns(profile.keys.len(), 0.0);
        self.draw_bars(builder, profile, &slots);
        for run in &profile.runs {
            let own = &slots[self.window.samples_of(&run.places)];
            let (Some(first), Some(last)) = (own.first(), own.last()) else { continue };
            let inset = (first.width() / 4.0).min(Space::SMALL);
            let mut under = Rect { x0: first.x0 + inset, x1: last.x1 - inset, ..names };
            under.cut_top(Space::HAIR + 1.0);
            builder.fill(under.cut_top(Weight::MEDIUM), theme.muted);
            let name = words::run(run, self.discarding.as_ref());
            builder.label(under, name, theme.quiet(TextSize::LABEL).centred());
        }
    }

    fn draw_bars(&self, builder: &mut SceneBuilder, profile: &Profile, slots: &[Rect]) {
        let theme = builder.theme;
        let style = theme.text(TextSize::LABEL).centred();
        let numbers: Vec<_> = profile.keys.iter().map(|&key| BriefNumber::new(key)).collect();
        let has_values =
            numbers.iter().all(|it| style.width(it.digits()) + Space::HAIR <= slots[0].width());
        let is_dropped =
            |place: Place| self.discarding.is_some_and(|it| it.survivor(place).is_none());
        let mut bars = Vec::new();
        for (sample, place) in self.window.samples().into_iter().enumerate() {
            let Some(key) = self.row.network.key(profile.elements[sample]) else { continue };
            let slot = slots[sample];
            let mut bar = slot.inflate(-slot.width() / 12.0, 0.0);
            let bar = bar.cut_bottom(self.scale.fraction(key.value) * slot.height());
            let fill = match is_dropped(place) {
                _ if self.row.is_followed(key) => theme.followed,
                true => theme.held,
                false => theme.solid,
            };
            bars.push((bar, fill));
            builder.add_hit(key_hit(slot, key));
            if has_values {
                builder.text(
                    (slot.center().x, bar.y0 - LINE / 2.0),
                    numbers[sample].digits(),
                    style,
                );
            }
        }
        builder.fill_all(bars);
    }
}
