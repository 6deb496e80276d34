//! Who sends to whom in one exchange.

use crate::core::cost::{PairTraffic, links};
use crate::core::ipu::{Bytes, Tile};
use crate::core::study::Focus;
use crate::present::draw::Subject;
use itertools::Itertools;
use std::ops::Range;

pub struct Routes {
    /// In order of sender, and then of receiver.
    pub pairs: Vec<PairTraffic>,
    /// For each tile, those that it sends to.
    pub outgoing: Vec<Partners>,
    /// For each tile, those that it receives from.
    pub incoming: Vec<Partners>,
}

#[derive(Clone, Copy, Default)]
pub struct Partners {
    pub tiles: usize,
    /// The lowest of those that have the most bytes.
    pub main: Option<usize>,
    main_bytes: Bytes,
}

impl Partners {
    fn add(&mut self, tile: usize, bytes: Bytes) {
        self.tiles += 1;
        if bytes > self.main_bytes {
            self.main = Some(tile);
            self.main_bytes = bytes;
        }
    }
}

/// Each of a run of tiles sends to each of another run.
#[derive(Clone, Debug, PartialEq)]
pub struct Bundle {
    pub senders: Range<usize>,
    pub receivers: Range<usize>,
}

/// Senders and receivers, joined into groups by their main partners.
pub struct Gatherings {
    pub groups: usize,
    /// For each tile, the group that it sends in. Groups are numbered by their lowest sender.
    pub sends_in: Vec<Option<usize>>,
    pub receives_in: Vec<Option<usize>>,
    /// Whether no message leaves its group.
    pub is_exact: bool,
}

impl Routes {
    /// Nothing unless the step is an exchange.
    pub fn of(subject: &Subject) -> Option<Self> {
        let routine = &subject.study.routine;
        if !routine.step(subject.step)?.action.is_exchange() {
            return None;
        }
        Some(Self::new(links(routine, subject.step.alone(), Tile::index), routine.target.tiles))
    }

    fn new(pairs: Vec<PairTraffic>, tiles: usize) -> Self {
        let mut outgoing = vec![Partners::default(); tiles];
        let mut incoming = outgoing.clone();
        for pair in &pairs {
            outgoing[pair.from].add(pair.to, pair.bytes);
            incoming[pair.to].add(pair.from, pair.bytes);
        }
        Self { pairs, outgoing, incoming }
    }

    /// The messages of the selection, if there is one.
    pub fn selected(&self, subject: &Subject) -> Option<Vec<PairTraffic>> {
        if let Focus::Value { trace, .. } = &*subject.focus {
            let messages = trace.messages(&subject.study.routine, subject.step).into_iter();
            let pair = |(from, to, bytes): (Tile, Tile, Bytes)| PairTraffic {
                from: from.index(),
                to: to.index(),
                bytes,
            };
            return Some(messages.map(pair).filter(|pair| pair.from != pair.to).collect());
        }
        let tile = subject.study.tiles_of(&subject.focus, subject.step).first()?.index();
        Some(
            self.pairs
                .iter()
                .filter(|pair| pair.from == tile || pair.to == tile)
                .copied()
                .collect(),
        )
    }

    /// What a tile receives, or if that is nothing, what it sends.
    pub fn one_way(&self, tile: Tile) -> Vec<PairTraffic> {
        let receives = self.incoming[tile.index()].tiles > 0;
        let own_end = |pair: &PairTraffic| if receives { pair.to } else { pair.from };
        self.pairs.iter().filter(|pair| own_end(pair) == tile.index()).copied().collect()
    }

    pub fn gatherings(&self) -> Gatherings {
        let tiles = self.outgoing.len();
        // A forest over the tiles as senders, and then the same tiles as receivers.
        let mut parents: Vec<_> = (0..2 * tiles).collect();
        for tile in 0..tiles {
            if let Some(receiver) = self.outgoing[tile].main {
                join(&mut parents, tile, tiles + receiver);
            }
            if let Some(sender) = self.incoming[tile].main {
                join(&mut parents, sender, tiles + tile);
            }
        }
        let is_root = |&tile: &usize| parents[tile] == tile && self.outgoing[tile].tiles > 0;
        let roots: Vec<_> = (0..tiles).filter(is_root).collect();
        let mut group_of = |node: usize| roots.binary_search(&root(&mut parents, node)).ok();
        let sends_in: Vec<_> = (0..tiles).map(&mut group_of).collect();
        let receives_in: Vec<_> = (tiles..2 * tiles).map(&mut group_of).collect();
        let is_exact = self.pairs.iter().all(|pair| sends_in[pair.from] == receives_in[pair.to]);
        Gatherings { groups: roots.len(), sends_in, receives_in, is_exact }
    }
}

fn root(parents: &mut [usize], mut node: usize) -> usize {
    while parents[node] != node {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    node
}

/// The lower root stays, so a group's root is its lowest sender.
fn join(parents: &mut [usize], one: usize, other: usize) {
    let one = root(parents, one);
    let other = root(parents, other);
    parents[one.max(other)] = one.min(other);
}

/// The same messages, with neighbours joined wherever that stays true.
pub fn bundles(pairs: &[PairTraffic]) -> Vec<Bundle> {
    let alone = |pair: &PairTraffic| Bundle {
        senders: pair.from..pair.from + 1,
        receivers: pair.to..pair.to + 1,
    };
    let join_senders = |first: Bundle, next: Bundle| {
        if first.receivers == next.receivers && first.senders.end == next.senders.start {
            Ok(Bundle { senders: first.senders.start..next.senders.end, ..first })
        } else {
            Err((first, next))
        }
    };
    let join_receivers = |first: Bundle, next: Bundle| {
        if first.senders == next.senders && first.receivers.end == next.receivers.start {
            Ok(Bundle { receivers: first.receivers.start..next.receivers.end, ..first })
        } else {
            Err((first, next))
        }
    };
    let by_receiver = pairs.iter().sorted_by_key(|pair| (pair.to, pair.from)).map(alone);
    let runs = by_receiver.coalesce(join_senders);
    runs.sorted_by_key(|run| (run.senders.start, run.senders.end))
        .coalesce(join_receivers)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(listed: &[(usize, usize, u64)]) -> Vec<PairTraffic> {
        let pair = |&(from, to, bytes)| PairTraffic { from, to, bytes: Bytes(bytes) };
        listed.iter().map(pair).collect()
    }

    #[test]
    fn a_sender_joins_the_receiver_that_gets_most_from_it() {
        let straddling = pairs(&[(1, 0, 8), (2, 0, 4), (2, 1, 8), (3, 1, 8)]);
        let gatherings = Routes::new(straddling, 4).gatherings();
        assert_eq!(gatherings.sends_in, [None, Some(0), Some(1), Some(1)]);
        assert_eq!(gatherings.receives_in, [Some(0), Some(1), None, None]);
        assert!(!gatherings.is_exact);
    }

    #[test]
    fn a_bundle_holds_only_messages_that_are_sent() {
        let sent = pairs(&[(0, 5, 4), (0, 6, 4), (1, 5, 4), (1, 6, 4), (2, 7, 4)]);
        let expected =
            [Bundle { senders: 0..2, receivers: 5..7 }, Bundle { senders: 2..3, receivers: 7..8 }];
        assert_eq!(bundles(&sent), expected);
    }
}
