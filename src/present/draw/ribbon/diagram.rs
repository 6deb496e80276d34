//! A chain's plan diagram for a narrow column: the outline of its tensors, and a line for each call.

use super::links::{Link, fullness, links};
use crate::core::index::{CallIndex, StepNumber};
use crate::present::draw::Subject;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::layout::{
    Block, Height, StyledText, canvas, column, named, paragraph, text,
};
use crate::present::draw::parts::{band, plain_cell};
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::explain::captions::{layer as words, plan};
use itertools::Itertools;
use kurbo::Rect;

const MOST_CALLS: usize = 12;
const BLOCK_WIDTH: f64 = 8.0;
const LOWEST_BLOCK: f64 = 13.0;

/// `None` if the study is no chain, or has too many calls to number in one outline.
pub fn diagram<'a>(subject: &Subject<'a>) -> Option<Block<'a>> {
    let whole = subject.whole;
    let calls = whole.program.calls.len();
    if !whole.is_chain || calls > MOST_CALLS {
        return None;
    }
    let theme = subject.medium.theme;
    let links = links(whole, CallIndex(0)..CallIndex(calls));
    let line = |link: &Link| {
        let style = theme.text(TextSize::SMALL);
        let lengths = words::narrowing(whole.kept_group(link.results[0].group), StepNumber::START);
        // A run of arrows is hard to read if it is broken between lines.
        let lengths = lengths.first().map(|run| run.replace(' ', "\u{a0}")).unwrap_or_default();
        let spans = [
            StyledText::new(words::numbered(link.call, &link.results), style.bold()),
            StyledText::new(words::figures(whole, link.call), style),
            StyledText::new(lengths, theme.quiet(TextSize::SMALL)),
        ];
        named("stage", paragraph(spans))
    };
    let lines = column(0.0, links.iter().map(line).collect_vec());
    let note = named("legend", text(plan::start_up(&whole.cost), theme.quiet(TextSize::SMALL)));
    let height = Height::between(28.0, 44.0);
    let outline = canvas(move |_| height, move |builder, room| draw_outline(builder, &links, room));
    Some(column(Space::TIGHT, [named("layer", outline), lines, note]))
}

/// Each call is a band from its chief input to its result, which are as tall as their rows are long.
fn draw_outline(builder: &mut SceneBuilder, links: &[Link], room: Rect) {
    let theme = builder.theme;
    let lengths = |link: &Link| [link.from[0], link.results[0]].map(|site| site.rows().row_len());
    let longest = links.iter().flat_map(lengths).max().unwrap_or(0);
    let block = |x: f64, len: usize| {
        let height = LOWEST_BLOCK + fullness(len, longest) * (room.height() - LOWEST_BLOCK);
        Rect::around((x, room.center().y), BLOCK_WIDTH, height)
    };
    let places = room.inflate(-BLOCK_WIDTH / 2.0, 0.0).columns(links.len(), 0.0);
    for (index, (link, place)) in links.iter().zip(places).enumerate() {
        let [from, to] = lengths(link);
        // A call that does not go on from the one before stands apart from it.
        let gap = if index == 0 || link.is_joined { 0.0 } else { BLOCK_WIDTH + Space::TIGHT };
        let (before, after) = (block(place.x0 + gap, from), block(place.x1, to));
        builder.push(band(before, after, theme.held));
        builder.extend([before, after].map(|block| plain_cell(block, theme.solid)));
        let within = Rect { x0: before.x1, x1: after.x0, ..room };
        builder.label(within, &[(index + 1).to_string()], theme.text(TextSize::SMALL).centred());
    }
}
