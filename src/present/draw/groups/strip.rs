//! The line above a view of one group, which says which group that is and leads to the others.

use crate::core::words::capitalised;
use crate::present::draw::layout::{Block, StyledText, paragraph};
use crate::present::draw::sizes::TextSize;
use crate::present::draw::{Pick, Subject};
use crate::present::explain::{captions::groups as words, group_name};

pub fn strip<'a>(subject: &Subject) -> Block<'a> {
    let Subject { whole, study, medium, .. } = *subject;
    let theme = medium.theme;
    let name = capitalised(&group_name(&whole.program, study.index));
    let mut spans = vec![
        StyledText::new(format!("{name}  "), theme.text(TextSize::BODY).bold()),
        StyledText::new(words::drawn_alone(whole, study.index), theme.quiet(TextSize::BODY)),
    ];
    if medium.is_live {
        let style = theme.text(TextSize::BODY).coloured(theme.followed);
        for link in words::neighbours(&whole.program, study.index) {
            spans.push(StyledText::new("    ", style));
            spans.push(StyledText::new(link.label, style).picking(Pick::Jump(link.jump)));
        }
    }
    paragraph(spans)
}
