//! The plan diagram: every stage at full strength, with the reason for it.

use super::stages::FunnelPicture;
use super::{headline, network_plan, outputs_key, upright};
use crate::core::funnel::Funnel;
use crate::core::index::StageIndex;
use crate::core::program::Goal;
use crate::core::study::Study;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::explain;
use kurbo::Rect;

const FOLD_HEIGHT: f64 = 470.0;
const IDLE_HEIGHT: f64 = 80.0;
const TALLEST_FUNNEL: f64 = 420.0;
/// Reasons stand side by side under their stages if each has this much room, and otherwise in a list.
const NARROWEST_REASON: f64 = 170.0;
/// A figure narrower than this has its funnel upright.
const NARROWEST_ACROSS: f64 = 860.0;

/// The room that it needs in a figure.
pub fn whole_plan_height(study: &Study, width: f64) -> f64 {
    match &study.routine.goal {
        _ if study.routine.steps.is_empty() => IDLE_HEIGHT,
        Goal::Fold(fold) if width < NARROWEST_ACROSS && !study.funnel(fold).stages.is_empty() => {
            upright::height(study, study.funnel(fold), width)
        }
        Goal::Fold(_) | Goal::Several(_) => FOLD_HEIGHT,
        Goal::Ranking(ranking) => network_plan::height(study, ranking, width),
    }
}

/// The most lines that a reason may take in a room of some width.
fn reason_lines(sheet: &SceneBuilder, width: f64) -> usize {
    if sheet.is_live || width >= 2.0 * NARROWEST_REASON { 3 } else { 5 }
}

pub fn whole_plan(sheet: &mut SceneBuilder, study: &Study, mut area: Rect) {
    let Goal::Fold(fold) = &study.routine.goal else {
        return network_plan::draw(sheet, study, None, area);
    };
    let funnel = study.funnel(fold);
    if funnel.stages.is_empty() {
        return nothing_to_do(sheet, study, area);
    }
    if !sheet.is_live && area.width() < NARROWEST_ACROSS {
        upright::draw(sheet, study, funnel, area);
        return;
    }
    let legend_room = super::legend_room(&mut area);
    let stages = study.routine.stages.len();
    let is_abreast = area.width() / stages as f64 >= NARROWEST_REASON;
    let line = sheet.style(TextSize::LABEL).line_height();
    let one_reason =
        (reason_lines(sheet, area.width() / stages as f64) + 2) as f64 * line + Space::SMALL;
    let for_reasons =
        if is_abreast { one_reason } else { (stages as f64 * one_reason).min(0.6 * area.height()) };
    let room = area.cut_top((area.height() - for_reasons - Space::LARGE).min(TALLEST_FUNNEL));
    let picture = FunnelPicture::new(study, funnel, room);
    sheet.within_part("funnel", |sheet| picture.draw(sheet, None));
    area.cut_top(Space::LARGE);

    let rooms = if is_abreast {
        area.columns(stages, Space::SECTION)
    } else {
        area.rows(stages, Space::TIGHT)
    };
    for (stage, room) in StageIndex::each(study.routine.all_stages()).zip(rooms) {
        sheet.begin_part("stage");
        reason(sheet, study, funnel, stage, room);
    }
    let mut keys = vec![outputs_key(funnel)];
    keys.extend(picture.keys(sheet));
    sheet.legend(legend_room, &keys);
}

fn reason(
    sheet: &mut SceneBuilder,
    study: &Study,
    funnel: &Funnel,
    stage: StageIndex,
    mut room: Rect,
) {
    let plain = sheet.style(TextSize::LABEL);
    sheet.fill(room.cut_top(Weight::THIN), sheet.theme.line);
    room.cut_top(Space::TIGHT);
    let numbered = |title: String| format!("Stage {}: {title}", stage + 1);
    let titles: Vec<_> =
        explain::stage_titles(&study.routine, stage).into_iter().map(numbered).collect();
    sheet.label(room.cut_top(plain.line_height()), &titles, plain.bold());
    sheet.paragraph(&mut room, &headline::stage_change(funnel, stage), plain, 2);
    let reason = explain::stage_reason(&study.routine, stage);
    let lines = reason_lines(sheet, room.width());
    sheet.paragraph(&mut room, &reason, sheet.quiet(TextSize::LABEL), lines);
}

/// A plan with no steps still has a stage, which says why.
pub(super) fn nothing_to_do(sheet: &mut SceneBuilder, study: &Study, area: Rect) {
    let only = StageIndex(0);
    let title = explain::stage_title(&study.routine, only);
    sheet.notice(area, &format!("{title}. {}", explain::stage_reason(&study.routine, only)));
}
