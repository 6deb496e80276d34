//! What the map of the chip shows at a step: who holds, who sends and who works.

use super::followed::Followed;
use super::layout::{Block, column, heading};
use super::parts::{ChipMap, Fan, TileLabel};
use super::sizes::Space;
use super::theme::PLAIN_TILES;
use super::{Colour, Subject};
use crate::core::funnel::{Destination, Hop};
use crate::core::ipu::Tile;
use crate::core::program::{Fetched, Port, Step, StepReason};
use crate::core::study::MapReads;
use crate::present::explain::captions::tiles as words;
use itertools::Itertools;

/// A map under a heading that says what the tiles are doing.
pub fn titled<'a>(map: ChipMap<'a>) -> Block<'a> {
    let Subject { study, step, medium, .. } = map.subject;
    let name =
        heading(medium.theme, words::name(study.routine.target), &words::activity(study, step));
    column(Space::SMALL, [name, Box::new(map)])
}

/// The tiles that take part in the subject's step, with nothing singled out. It suits any kind of plan.
pub fn of_step<'a>(subject: &Subject<'a>) -> ChipMap<'a> {
    let Subject { study, step, medium, .. } = *subject;
    let theme = medium.theme;
    let (Some(step), Some(cost)) = (study.routine.step(step), study.cost.step(step)) else {
        return holding(subject, &study.routine.inputs[0]);
    };
    let is_exchange = step.action.is_exchange();
    let fill = if is_exchange { theme.held } else { theme.wash(theme.compute) };
    let mut map = filled(subject, fill, |tile| cost.busy(tile).0 > 0);
    if study.routine.target.tiles <= PLAIN_TILES {
        let tiles = study.routine.target.each_tile();
        map.notes = tiles.map(|tile| words::doing(cost, tile).into()).collect();
    }
    if !is_exchange && (2..study.routine.target.tiles / 2).contains(&cost.tiles_busy()) {
        let working = tiles_where(subject, |tile| cost.busy(tile).0 > 0);
        label(&mut map, &working, words::working(working.len()), theme.legible(theme.compute));
    }
    map
}

/// The tiles that hold any of a tensor.
fn holding<'a>(subject: &Subject<'a>, port: &Port) -> ChipMap<'a> {
    let sizes = port.mapping.sizes();
    filled(subject, subject.medium.theme.held, |tile| sizes[tile.index()] > 0)
}

fn filled<'a>(
    subject: &Subject<'a>,
    fill: Colour,
    takes_part: impl Fn(Tile) -> bool,
) -> ChipMap<'a> {
    let theme = subject.medium.theme;
    let each_tile = subject.study.routine.target.each_tile();
    let fills = each_tile.map(|tile| if takes_part(tile) { fill } else { theme.idle() });
    let mut map = ChipMap::new(subject.clone(), fills.collect());
    let idle = tiles_where(subject, |tile| !takes_part(tile));
    label(&mut map, &idle, words::idle(idle.len()), theme.muted);
    mark_shortage(&mut map);
    map
}

/// The tiles that are out of memory at this step, or else those that are nearly so, with words for that.
pub fn shortage(subject: &Subject) -> Option<(Vec<Tile>, &'static str)> {
    let Subject { whole, whole_step, .. } = *subject;
    let footprint = &whole.footprint;
    let limits = [(footprint.available(), words::OVER), (footprint.safe(), words::TIGHT)];
    for (limit, verdict) in limits.into_iter().filter(|&(limit, _)| footprint.worst.bytes > limit) {
        let held = footprint.at(whole_step);
        let short = tiles_where(subject, |tile| held[tile.index()] > limit);
        if !short.is_empty() {
            return Some((short, verdict));
        }
    }
    None
}

pub fn mark_shortage(map: &mut ChipMap) {
    let danger = map.subject.medium.theme.danger;
    if let Some((tiles, verdict)) = shortage(&map.subject) {
        paint(map, &tiles, danger);
        label(map, &tiles, verdict.into(), danger);
    }
}

/// A step of a fold, with the followed value's tile and the tiles that it exchanges with.
pub fn of_fold<'a>(followed: &Followed<'a>) -> ChipMap<'a> {
    let subject = &followed.subject;
    let mut map = of_step(subject);
    if !followed.is_marked() {
        return map;
    }
    let hop = followed.hop();
    let origin = hop.operand().map_or(hop.tile(), |operand| operand.origin.tile);
    match subject.study.routine.step(subject.step) {
        None if followed.is_copying() => {}
        None => mark_holders(&mut map, followed),
        Some(step) => match (step.reason, hop.close_up.destination(&hop.column)) {
            (StepReason::Fetch(Fetched::OldOutputs), _) => {
                mark_senders(&mut map, &senders_to(subject, step, hop.tile()), None, hop.tile());
            }
            (StepReason::Fetch(_), _) => mark_gathering(&mut map, step, hop, origin),
            (StepReason::CopyBetweenTiles, _) => {
                let senders = senders_to(subject, step, origin);
                mark_senders(&mut map, &senders, None, origin);
            }
            (StepReason::Deliver, Destination::Delivered { tile: home, .. }) => {
                mark_senders(&mut map, &senders_to(subject, step, home), Some(hop.tile()), home);
            }
            (StepReason::Cast | StepReason::CopyWithinTiles, _) => {
                follow(&mut map, origin, origin.to_string())
            }
            _ => follow(&mut map, hop.tile(), hop.tile().to_string()),
        },
    }
    map.cargo = followed.present_value().map(words::cargo);
    map
}

/// A step of a map, with the followed output's tile and the tile that sends it a value.
pub fn of_map<'a>(subject: &Subject<'a>, followed: Option<&MapReads>) -> ChipMap<'a> {
    let mut map = of_step(subject);
    let Some(reading) = followed else { return map };
    let routine = &subject.study.routine;
    let (Some(step), Some((place, delivery))) =
        (routine.step(subject.step), reading.delivery_in(subject.step))
    else {
        follow(&mut map, reading.tile, reading.tile.to_string());
        return map;
    };
    let mut messages = Vec::new();
    routine.for_each_transfer_stats(&step.action, |stats| {
        if stats.from == delivery.from && stats.to != stats.from {
            messages.push((stats.from, stats.to));
        }
    });
    let messages = messages.into_iter().sorted().dedup().collect_vec();
    let receivers = messages.iter().map(|&(_, receiver)| receiver).collect_vec();
    let theme = subject.medium.theme;
    paint(&mut map, &receivers, theme.exchange.mix(theme.paper, 0.68));
    map.followed.push(delivery.from);
    if receivers.len() > 1 {
        let words = words::receivers(receivers.len(), delivery.from);
        label(&mut map, &receivers, words, theme.legible(theme.exchange));
    }
    follow(&mut map, delivery.to, words::receiver(delivery.to));
    map.fan = Some(Fan { messages, followed: Some((delivery.from, delivery.to)) });
    map.cargo =
        subject.result().input(place).value(reading.arguments[place].element).map(words::cargo);
    map
}

/// Where the input will lie once it has been copied, which stands in for the close-up until then.
pub fn after_copy<'a>(followed: &Followed<'a>) -> Block<'a> {
    let mut subject = followed.subject.clone();
    // This chip shows a result rather than a step, so nothing moves on it.
    subject.medium.marks_step = false;
    let copy = subject.study.routine.operand();
    let mut map = holding(&subject, copy);
    if followed.is_marked() {
        mark_holders(&mut map, followed);
    }
    let remark = words::holding_copy(copy.mapping.tiles_used());
    column(Space::SMALL, [heading(subject.medium.theme, words::AFTER_COPY, &remark), Box::new(map)])
}

/// Shows how widely one output's values are spread, which is what decides the plan.
fn mark_holders(map: &mut ChipMap, followed: &Followed) {
    let theme = map.subject.medium.theme;
    let hop = followed.hop();
    let Some(operand) = hop.operand() else { return };
    let pieces = followed.funnel.stages[0].pieces.iter();
    // A stage that begins by fetching works on tiles other than those that hold its input.
    if followed.funnel.stages[0].senders().is_none() {
        let holders = pieces.filter(|piece| piece.has_column(hop.column.column));
        let holders = holders.map(|piece| piece.tile).dedup().collect_vec();
        paint(map, &holders, theme.held.mix(theme.solid, 0.7));
        label(map, &holders, words::holders(holders.len(), hop.column.output), theme.ink);
    }
    follow(map, operand.origin.tile, operand.origin.tile.to_string());
}

/// The other tiles that send anything to a tile in a step, in order.
fn senders_to(subject: &Subject, step: &Step, receiver: Tile) -> Vec<Tile> {
    let mut senders = Vec::new();
    subject.study.routine.for_each_transfer_stats(&step.action, |stats| {
        if stats.to == receiver && stats.from != receiver {
            senders.push(stats.from);
        }
    });
    senders.into_iter().sorted().dedup().collect()
}

/// The senders of the followed output are those that the close-up lists. Its tile may also be sent
/// other outputs, by other tiles.
fn mark_gathering(map: &mut ChipMap, step: &Step, hop: &Hop, origin: Tile) {
    let theme = map.subject.medium.theme;
    let of_output = hop.close_up.senders(&hop.column);
    let all = senders_to(&map.subject, step, hop.tile()).into_iter();
    let (senders, others): (Vec<_>, Vec<_>) = all.partition(|tile| of_output.contains(tile));
    paint(map, &others, theme.exchange.mix(theme.paper, 0.62));
    label(
        map,
        &others,
        words::other_senders(others.len(), hop.column.result.kernel.update),
        theme.muted,
    );
    mark_senders(map, &senders, Some(origin), hop.tile());
}

/// Draws what some tiles send to one. The followed value comes from `origin`.
fn mark_senders(map: &mut ChipMap, senders: &[Tile], origin: Option<Tile>, receiver: Tile) {
    let theme = map.subject.medium.theme;
    if senders.is_empty() {
        return follow(map, receiver, receiver.to_string());
    }
    paint(map, senders, theme.exchange);
    label(map, senders, words::senders(senders.len()), theme.legible(theme.exchange));
    let origin = origin.filter(|origin| senders.contains(origin));
    map.followed.extend(origin);
    follow(map, receiver, words::receiver(receiver));
    map.fan = Some(Fan {
        messages: senders.iter().map(|&sender| (sender, receiver)).collect(),
        followed: origin.map(|origin| (origin, receiver)),
    });
}

fn follow(map: &mut ChipMap, tile: Tile, words: String) {
    map.followed.push(tile);
    label(map, &[tile], words, map.subject.medium.theme.followed);
}

/// A tile that is short of memory keeps its warning colour.
fn paint(map: &mut ChipMap, tiles: &[Tile], fill: Colour) {
    let danger = map.subject.medium.theme.danger;
    for tile in tiles {
        let own = &mut map.fills[tile.index()];
        if *own != danger {
            *own = fill;
        }
    }
}

/// Labels some tiles, if there are any, at the one that is nearest the labels.
fn label(map: &mut ChipMap, tiles: &[Tile], words: String, colour: Colour) {
    if !tiles.is_empty() {
        map.labels.push(TileLabel { tiles: tiles.to_vec(), words, colour });
    }
}

fn tiles_where(subject: &Subject, is_wanted: impl Fn(Tile) -> bool) -> Vec<Tile> {
    subject.study.routine.target.each_tile().filter(|&tile| is_wanted(tile)).collect()
}
