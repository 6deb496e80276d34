//! The line above a view of one group, which says which group that is and leads to the others.

use crate::core::index::GroupIndex;
use crate::core::ipu::WORKERS;
use crate::core::study::Study;
use crate::core::words::capitalised;
use crate::present::draw::Pick;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Radius, Space, TextSize};
use crate::present::explain::{self};
use kurbo::Rect;

pub const STRIP_HEIGHT: f64 = 32.0;

/// Takes its room from the top of `area`. A single operation has none.
pub fn strip(builder: &mut SceneBuilder, study: &Study, area: &mut Rect) {
    let program = &study.program;
    let group = study.group_of(builder.state.operation);
    let mut line = area.cut_top(STRIP_HEIGHT);
    line.cut_bottom(Space::SMALL);
    builder.boxed(line, Radius::CARD, Some(builder.theme.card), None);
    line = line.inflate(-Space::SMALL, 0.0);

    let next = (group.0 + 1 < program.groups.len()).then(|| ("next", group + 1));
    let previous = group.0.checked_sub(1).map(|before| ("previous", GroupIndex(before)));
    let plain = builder.style(TextSize::LABEL);
    for (words, other) in next.into_iter().chain(previous) {
        if builder.is_live {
            let place = line.cut_right(plain.width(words));
            let jump = explain::choose_group(program, other);
            builder.link((place.x0, place.center().y), words, plain, Pick::Jump(jump));
            line.cut_right(Space::MEDIUM);
        }
    }
    let name = capitalised(&explain::group_name(program, group));
    let left = (line.x0, line.center().y);
    let Some(named) = builder.text_within(left, line.width(), &name, plain.bold()) else { return };
    line.cut_left(named.width() + Space::SMALL);

    let share = program.group(group).plan().grouping.and_then(|grouping| grouping.share.workers());
    let workers =
        share.map(|workers| format!(" · {workers} of {WORKERS} workers")).unwrap_or_default();
    let labels = explain::group_labels(study, group);
    let fullest =
        format!("{}{workers} · only its work is drawn, with cycles as if it ran alone", labels[0]);
    let shorter = labels.iter().map(|label| format!("{label}{workers} · drawn alone"));
    let forms: Vec<_> =
        [fullest].into_iter().chain(shorter).chain(["drawn alone".into()]).collect();
    builder.label(line, &forms, plain);
}
