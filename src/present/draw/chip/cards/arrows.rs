//! The messages between cards. Only those to the followed value's tile have arrows, so that none cross.

use super::layout::CardLayout;
use crate::core::index::StepNumber;
use crate::core::ipu::Tile;
use crate::core::program::Provenance;
use crate::core::program::StepReason;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::followed::Followed;
use crate::present::draw::parts::Arrow;
use crate::present::draw::sizes::{Space, TextSize, Weight};
use crate::present::explain::captions::cards as words;
use kurbo::{Point, Rect};
use std::collections::BTreeMap;

/// All that one tile sends to another in one step. One cell stands for it: the followed one, or else the first.
struct Message {
    /// Where that cell comes from, if that is shown.
    source: Option<Rect>,
    cell: Rect,
    is_followed: bool,
}

/// A message that ends below its sender's card passes under the cards, and so hides nothing.
fn passes_beneath(layout: &CardLayout, sender: Tile, to: Point) -> bool {
    layout.is_one_row && layout.card(sender).is_some_and(|card| to.y > card.rect.y1 + Space::SMALL)
}

/// The way that a value takes between two cells.
pub fn way(layout: &CardLayout, sender: Tile, from: Point, to: Point) -> Arrow {
    if passes_beneath(layout, sender, to) { Arrow::elbow(from, to) } else { Arrow::arc(from, to) }
}

/// Arrows that have room beneath the cards stay, in grey, before and after their step.
pub fn draw(
    builder: &mut SceneBuilder,
    followed: &Followed,
    layout: &CardLayout,
    provenance: &Provenance,
) {
    let theme = builder.theme;
    let now = followed.subject.step;
    let Some((step, receiver)) = shown_exchange(followed) else { return };
    let Some(card) = layout.card(receiver).map(|card| card.rect) else { return };
    let mut lowest: Option<Arrow> = None;
    for (sender, message) in messages_to(followed, layout, provenance, receiver, step) {
        let Some(from) = layout.card(sender).map(|card| card.rect) else { continue };
        let end = message.cell.center();
        let arrow = if passes_beneath(layout, sender, end) {
            let side =
                if from.x0 > card.x0 { card.x1 + Space::HAIR } else { card.x0 - Space::HAIR };
            let arrow = Arrow::elbow(Point::new(from.center().x, from.y1), Point::new(side, end.y));
            lowest = lowest.filter(|it| it.to.y > arrow.to.y).or(Some(arrow));
            arrow
        } else if let Some(source) = message.source.filter(|_| step == now && message.is_followed) {
            Arrow::arc(source.center(), end).trimmed(source.size().min_side() / 2.0 + Space::TIGHT)
        } else {
            continue;
        };
        builder.extend(match (step == now, message.is_followed) {
            (true, true) => arrow.shapes(theme.followed, Weight::BOLD),
            (true, false) => arrow.shapes(theme.exchange, Weight::BOLD),
            (false, _) => arrow.shapes(theme.solid, Weight::THIN),
        });
    }
    let Some(arrow) = lowest.filter(|arrow| step != now && arrow.to.x < arrow.from.x) else {
        return;
    };
    let style = theme.quiet(TextSize::LABEL);
    let room = Rect::new(
        arrow.to.x + Space::MEDIUM,
        arrow.to.y + Space::HAIR,
        arrow.from.x,
        arrow.to.y + Space::LARGE + Space::TIGHT,
    );
    if layout.cards.iter().all(|card| card.rect.intersect(room).is_zero_area())
        && room.y1 <= card.y1
    {
        builder.label(room, &[words::sent_in(step, now)], style);
    }
}

/// The exchange that is running, or else the next, or else the last; and where it takes the followed value.
fn shown_exchange(followed: &Followed) -> Option<(StepNumber, Tile)> {
    let routine = &followed.subject.study.routine;
    let exchanges = || routine.numbered_steps().filter(|(_, step)| step.action.is_exchange());
    let next = exchanges().find(|&(number, _)| number >= followed.subject.step);
    let (number, step) = next.or_else(|| exchanges().next_back())?;
    let hop = followed.route.hops.get(followed.funnel.place_at(number)?)?;
    let receiver = match step.reason {
        StepReason::Deliver => routine.outputs[0].cell(hop.column.output).tile,
        StepReason::CopyBetweenTiles => hop.operand()?.origin.tile,
        _ => hop.tile(),
    };
    Some((number, receiver))
}

/// By sender.
fn messages_to(
    followed: &Followed,
    layout: &CardLayout,
    provenance: &Provenance,
    receiver: Tile,
    step: StepNumber,
) -> BTreeMap<Tile, Message> {
    let trail = followed.trail(0..followed.route.hops.len());
    let mut messages = BTreeMap::new();
    let Some(card) = layout.card(receiver) else { return messages };
    for cell in card.buffers.iter().flat_map(|buffer| card.cells(buffer)) {
        let write = provenance.last_write(cell, step).filter(|write| write.time.step == step);
        let source =
            write.and_then(|write| write.copied_from()).filter(|source| source.tile != receiver);
        let Some((source, rect)) = source.zip(layout.rect(cell)) else { continue };
        let own =
            Message { source: layout.rect(source), cell: rect, is_followed: trail.contains(&cell) };
        if own.is_followed || !messages.contains_key(&source.tile) {
            messages.insert(source.tile, own);
        }
    }
    messages
}
