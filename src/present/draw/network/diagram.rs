//! A network's plan diagram: its funnel, and a line on the cost of each kind of job.

use super::funnel::funnel;
use super::row::ShownRow;
use crate::core::wires::NetworkSection;
use crate::present::draw::Subject;
use crate::present::draw::layout::{Block, StyledText, by_width, column, named, paragraph, text};
use crate::present::draw::sizes::{NARROW, Space, TextSize};
use crate::present::explain::captions::{network::labels, plan};

/// `None` if the plan compares nothing.
pub fn diagram<'a>(subject: &Subject<'a>) -> Option<Block<'a>> {
    let mut subject = subject.clone();
    // A plan is the same whatever its keys are, so its diagram follows none.
    subject.medium.omits.path = true;
    let row = ShownRow::of(&subject)?;
    Some(by_width(move |width| {
        let medium = row.subject.medium;
        let theme = medium.theme;
        let size = if width < NARROW { TextSize::SMALL } else { TextSize::LABEL };
        let line = |line: labels::DiagramLine| {
            let title = StyledText::new(format!("{}: ", line.title), theme.text(size).bold());
            let figures = StyledText::new(format!("{}. ", line.figures), theme.text(size));
            let most = if medium.omits.reasons {
                0
            } else if medium.is_column {
                1
            } else {
                usize::MAX
            };
            let reason = |words| StyledText::new(format!("{words} "), theme.quiet(size));
            let reasons = line.reasons.iter().take(most).map(reason);
            named("stage", paragraph([title, figures].into_iter().chain(reasons)))
        };
        let lines = labels::diagram_lines(&row.network, &NetworkSection::all(&row.network));
        let mut notes = Vec::new();
        // The start-up of several groups is paid once, by the whole.
        if row.subject.whole.only_group().is_some() {
            notes.push(plan::start_up(&row.subject.study.cost));
        }
        if !medium.omits.legend && row.network.discards() {
            notes.push(labels::LOG_SCALE.into());
        }
        let notes = named("legend", text(notes.join(" "), theme.quiet(TextSize::SMALL)));
        column(
            Space::TIGHT,
            [funnel(&row), column(Space::HAIR, lines.into_iter().map(line)), notes],
        )
    }))
}
