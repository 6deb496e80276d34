//! A fold's partials, from the input to the output: the whole funnel, the chip coloured by output,
//! and one piece with its real values.

mod bands;
mod close_up;
mod copy;
mod flight;
mod headline;
mod labels;
mod matrix;
mod moment;
mod network_plan;
mod pointing;
mod rail;
mod stages;
mod tiles;
mod upright;
mod whole_plan;

use headline::change;
pub(super) use headline::stage_change;
pub(super) use whole_plan::{whole_plan, whole_plan_height};

use super::builder::{Key, SceneBuilder};
use super::geometry::RectExt;
use super::sizes::{NARROW, Space};
use super::theme::output_ramp;
use super::{Landmark, Subject};
use crate::core::funnel::Funnel;
use crate::core::program::{Fold, Goal};
use kurbo::Rect;
use moment::Moment;
use stages::FunnelPicture;

/// From this width, the chip stands beside the close-up rather than above it.
const SIDE_BY_SIDE: f64 = 700.0;
/// The funnel's fraction of the height.
const FUNNEL_ABOVE_BOTH: f64 = 0.39;
const FUNNEL_IN_A_STACK: f64 = 0.24;

pub(super) fn draw(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let Goal::Fold(fold) = &subject.study.routine.goal else {
        return network_plan::draw(sheet, subject.study, Some(subject.step), area);
    };
    if copy::is_copying(&subject.study.routine, subject.step) {
        return copy::draw(sheet, subject, fold, area);
    }
    let Some(moment) = Moment::of(sheet.look, subject, fold) else {
        return whole_plan(sheet, subject.study, area);
    };
    let legend_room = legend_room(&mut area);
    let title = change(moment.funnel, moment.place);
    let top = area.y0;
    headline::draw_titled(sheet, moment.study, moment.step, &title, &mut area);
    let room = funnel_room(&mut area);
    sheet.landmark(Landmark::Funnel, Rect { y0: top, ..room });
    let picture = FunnelPicture::new(moment.study, moment.funnel, room);
    sheet.within_part("funnel", |sheet| picture.draw(sheet, Some(&moment)));
    pointing::mark_pieces(sheet, &picture, &moment);

    let mut keys = vec![outputs_key(moment.funnel)];
    keys.extend(chip_and_close_up(sheet, &moment, area));
    keys.extend(picture.keys(sheet));
    pointing::tie_pieces(sheet, &moment);
    sheet.legend(legend_room, &keys);
}

fn funnel_room(area: &mut Rect) -> Rect {
    let fraction = if area.width() < SIDE_BY_SIDE { FUNNEL_IN_A_STACK } else { FUNNEL_ABOVE_BOTH };
    let room = area.cut_top((fraction * area.height()).round());
    area.cut_top(if area.width() < NARROW { Space::SMALL } else { Space::MEDIUM });
    room
}

/// The chip and the close-up, or a copy's two chips, without the funnel.
pub(super) fn stage_alone(
    sheet: &mut SceneBuilder,
    subject: &Subject,
    fold: &Fold,
    mut area: Rect,
) {
    let funnel = subject.study.funnel(fold);
    let legend_room = legend_room(&mut area);
    let mut keys = vec![outputs_key(funnel)];
    if copy::is_copying(&subject.study.routine, subject.step) {
        keys.extend(copy::chips(sheet, subject, funnel, area));
    } else if let Some(moment) = Moment::of(sheet.look, subject, fold) {
        keys.extend(chip_and_close_up(sheet, &moment, area));
    }
    sheet.legend(legend_room, &keys);
}

fn chip_and_close_up(sheet: &mut SceneBuilder, moment: &Moment, mut area: Rect) -> Vec<Key> {
    const CHIP_ABOVE: f64 = 0.22;
    const CHIP_BESIDE: f64 = 0.34;
    const WIDEST_CHIP: f64 = 560.0;
    sheet.begin_part("chip");
    let chip;
    if area.width() < SIDE_BY_SIDE {
        chip = tiles::draw(sheet, moment, area.with_height(CHIP_ABOVE * area.height()));
        area.cut_top(chip.room.height() + Space::SMALL);
    } else {
        let width = (CHIP_BESIDE * area.width()).min(WIDEST_CHIP).round();
        chip = tiles::draw(sheet, moment, area.with_width(width));
        area.cut_left(chip.room.width() + Space::LARGE);
    }
    sheet.begin_part("close-up");
    close_up::draw(sheet, moment, &chip, area);
    chip.keys
}

/// It is the same at every step, so that the picture stays put.
fn legend_room(area: &mut Rect) -> Rect {
    const LINE: f64 = 17.0;
    const ONE_LINE_FROM: f64 = 1000.0;
    let room = area.cut_bottom(if area.width() < ONE_LINE_FROM { 2.0 * LINE } else { LINE });
    area.cut_bottom(Space::TIGHT);
    room
}

fn outputs_key(funnel: &Funnel) -> Key {
    if funnel.order.is_shuffled() {
        Key::ramp("first", output_ramp, "last output, reordered to follow memory")
    } else {
        Key::outputs(funnel.columns)
    }
}

/// How much paper is mixed into the colour of what is not at work. Dark paper swallows it sooner.
fn faintness(sheet: &SceneBuilder) -> f64 {
    if sheet.look.dark { 0.56 } else { 0.66 }
}
