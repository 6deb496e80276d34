//! The rounds of a bitonic top-k on one row.
//!
//! Sorted runs are doubled until they are `k'` long, the power of two that covers `k`. Then neighbouring
//! runs are merged, the losing half is discarded and the winning half sorted again, until one run is left.

use crate::program::{Discard, StageKind};
use crate::words::count;

/// A round, in elements of one row.
#[derive(Clone, Debug)]
pub struct RowRound {
    pub kind: StageKind,
    /// The phase that it belongs to.
    pub title: String,
    pub live: usize,
    pub active: usize,
    pub distance: usize,
    pub flip: usize,
    pub ascending: bool,
    pub discard: Discard,
}

#[derive(Clone, Copy, Debug)]
pub struct RowGoal {
    pub n: usize,
    pub k: usize,
    pub largest: bool,
    pub ascending: bool,
}

impl RowGoal {
    pub fn rounds(self) -> Vec<RowRound> {
        let run = self.k.next_power_of_two();
        let (doublings, levels) = (run.ilog2(), self.n.next_power_of_two().ilog2());
        let mut rounds = Vec::new();
        let mut live = self.n;
        for level in 0..levels {
            let final_order = (level + 1 == levels).then_some(self.ascending);
            if level < doublings {
                let half = 1 << level;
                let ascending = final_order.unwrap_or(if level + 1 == doublings {
                    self.largest
                } else {
                    self.early_direction(run)
                });
                // The ragged end sits out a doubling when it would otherwise finish facing the wrong way.
                let rests = level + 1 < doublings
                    && (live.is_multiple_of(2 * half) || live % (4 * half) < 2 * half);
                let active = if rests { live - live % (4 * half) } else { live };
                let title = format!("Build runs of {}", count((2 * half).min(self.n)));
                let first = RowRound {
                    kind: StageKind::Build,
                    title,
                    live,
                    active,
                    distance: half,
                    flip: half,
                    ascending,
                    discard: Discard::Nothing,
                };
                rounds.push(first.clone());
                live = self.sort_down(&mut rounds, first, level + 1 == doublings);
            } else {
                // The flip spans the whole row, so that winners always gather in the lower run of a pair.
                let discard =
                    if live > run { Discard::UpperHalves { keep: run } } else { Discard::Nothing };
                let left = discard.survivors(live);
                let title = format!("Merge and discard: {} → {}", count(live), count(left));
                let merge = RowRound {
                    kind: StageKind::MergeAndDiscard,
                    title,
                    live,
                    active: live,
                    distance: run,
                    flip: 1 << (levels - 1),
                    ascending: !self.largest,
                    discard,
                };
                let resort = RowRound {
                    kind: StageKind::Resort,
                    title: "Re-sort".into(),
                    live: left,
                    active: left,
                    flip: run / 2,
                    ascending: final_order.unwrap_or(self.largest),
                    ..merge
                };
                rounds.push(merge);
                live = self.sort_down(&mut rounds, resort, true);
            }
        }
        rounds
    }

    /// The direction of short runs, chosen so that the ragged end finishes facing the way its merge needs.
    fn early_direction(self, run: usize) -> bool {
        if run >= self.n { !self.ascending } else { self.largest == (self.n / run % 2 == 1) }
    }

    /// Adds the rounds at each distance below `like`'s, and returns how many elements then survive.
    fn sort_down(
        self,
        rounds: &mut Vec<RowRound>,
        mut like: RowRound,
        runs_are_full: bool,
    ) -> usize {
        while like.distance > 1 {
            like.distance /= 2;
            like.discard = if runs_are_full { self.trim(&like) } else { Discard::Nothing };
            rounds.push(like.clone());
            if like.discard != Discard::Nothing {
                like.live = like.discard.survivors(like.live);
                like.active = like.live;
            }
        }
        like.live
    }

    /// Drops the losing end of the last run as soon as it is known, while `k` elements remain there.
    fn trim(self, round: &RowRound) -> Discard {
        let run = self.k.next_power_of_two();
        let (last_start, last_len) = ((round.live - 1) / run * run, (round.live - 1) % run + 1);
        let last_ascends = round.ascending ^ (last_start / run % 2 == 1);
        let (start, len) = if last_ascends == self.largest {
            (last_start, round.distance)
        } else {
            let len = (last_len - 1) % round.distance + 1;
            (round.live - len, len)
        };
        if last_len >= len + self.k { Discard::Stretch { start, len } } else { Discard::Nothing }
    }
}
