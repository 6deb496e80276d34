//! The search for one tensor: its layouts, copies into them, and the outputs of its reductions.
//!
//! After its copy, a plan is that of a tensor created in the copy's layout. So each layout is judged
//! as if created, which is quick, and a copy is planned only for the few that then look best.

use super::change::{Change, Changes, Reach, given_output, keeps_order};
use super::layouts::{Layout, for_sum, tiles_for_network};
use super::outputs::Spread;
use super::places::{copy_cycles, port};
use super::shortlist::is_clear_gain;
use super::trials::{Trial, Trials};
use crate::core::index::{OperationIndex, TensorIndex};
use crate::core::ipu::{Cycles, EXCHANGE_BYTES_PER_CYCLE};
use crate::core::program::Port;
use crate::core::scenario::{CopyTo, Operation, Workload};
use itertools::{Itertools, chain};

/// How many layouts are planned for being likely in themselves, in the tensor's own order, and
/// after a copy. The last are chosen from among a few more, whose copies are priced.
const LIKELIEST: usize = 7;
const LIKELIEST_IN_ORDER: usize = 2;
const LIKELIEST_COPIES: usize = 6;
const PRICED_COPIES: usize = 14;
const LIKELIEST_FOR_CONVOLUTION: usize = 2;
/// A layout is not planned if its guess is over the best by more than one part in this many.
const GUESS_OUT_ONE_IN: u64 = 2;
/// A tensor that is summed in more ways than this is laid out for the first ones.
const MOST_WAYS: usize = 3;
/// If one copy does not fit, or costs more than it seemed to, the next is planned.
const MOST_COPIES: usize = 3;
/// The outputs of up to this many reductions are also tried one reduction at a time.
const MOST_SINGLY: usize = 4;

pub struct TensorSearch {
    tensor: TensorIndex,
    readers: Vec<OperationIndex>,
    original: Port,
    /// What every candidate starts from, and the workload with that.
    start: Changes,
    started: Workload,
    /// Layouts that it could be copied into, and about what each copy would cost.
    copies: Vec<(CopyTo, Cycles)>,
}

impl TensorSearch {
    /// Nothing if the tensor is empty or unread.
    pub fn new(base: &Workload, tensor: TensorIndex, start: &Changes) -> Option<Self> {
        let original = port(base, tensor).filter(|port| port.elements() > 0)?;
        let readers = base.readers(tensor).collect();
        let started = start.applied_to(base);
        Some(Self { tensor, readers, original, start: start.clone(), started, copies: Vec::new() })
    }

    /// Judges the tensor as if it were created in each likely layout.
    pub fn try_layouts(&mut self, trials: &mut Trials) {
        let shape = &self.original.shape;
        let operations = self.readers.iter().map(|&reader| self.started.operation(reader));
        let way_of = |operation: Operation| match operation {
            Operation::Reduce(reduce) => {
                Some(reduce.reduced_dims(shape).into_iter().sorted().collect())
            }
            Operation::Conv(_) => Some(vec![0]),
            Operation::TopK(_) => None,
        };
        let ways = operations.map(way_of).unique().collect_vec();
        let mut candidates = Vec::new();
        for way in ways.iter().take(MOST_WAYS) {
            match way {
                Some(reduced) => candidates.extend(self.for_sum(trials, reduced)),
                None if ways.len() == 1 => candidates.extend(self.for_network(trials)),
                None => {}
            }
        }
        trials.run(candidates);
    }

    fn creating(&self, trials: &Trials, spec: &CopyTo) -> Changes {
        trials.extended(&self.start, [Change::Create(self.tensor, spec.clone())])
    }

    fn price(&self, trials: &Trials, spec: &CopyTo) -> Cycles {
        let changed = self.creating(trials, spec).applied_to(trials.base);
        copy_cycles(trials.base, &changed, self.tensor, &self.original)
    }

    /// Fewer tiles would move any other tensor too, so only a workload's one tensor may ask for them.
    fn may_use_fewer_tiles(&self) -> bool {
        self.started.tensors.len() == 1
    }

    fn for_network(&mut self, trials: &Trials) -> Vec<Changes> {
        let own = CopyTo::default();
        let created = self.creating(trials, &own);
        let mut candidates = Vec::new();
        if self.may_use_fewer_tiles() {
            let counts = tiles_for_network(self.original.elements(), self.original.mapping.tiles());
            let on = |tiles| trials.extended(&created, [Change::Tiles(tiles)]);
            candidates.extend(counts.into_iter().map(on));
        }
        let price = self.price(trials, &own);
        if price > Cycles(0) {
            self.copies.push((own, price));
            candidates.push(created);
        }
        candidates
    }

    fn for_sum(&mut self, trials: &Trials, reduced: &[usize]) -> Vec<Changes> {
        let tensor = &trials.base[self.tensor];
        let target = self.started.target();
        let to_beat = trials.present.score.net();
        let mut layouts = for_sum(tensor, reduced, target.tiles);
        layouts.retain(|layout| layout.floor < to_beat);

        let on_the_wire = |layout: &Layout| {
            Cycles(tensor.element.bytes(layout.shard).0 / EXCHANGE_BYTES_PER_CYCLE as u64)
        };
        let by_copy = layouts.iter().sorted_by_key(|layout| layout.guess + on_the_wire(layout));
        let priced =
            by_copy.take(PRICED_COPIES).map(|layout| (layout, self.price(trials, &layout.spec)));
        let worth_copying = priced.filter(|(layout, price)| layout.floor + *price < to_beat);
        let by_copy = worth_copying.map(|(layout, price)| (layout, layout.guess + price));
        let as_created = layouts.iter().map(|layout| (layout, layout.guess));
        let in_order = as_created.clone().filter(|(layout, _)| keeps_order(tensor, &layout.spec));
        // A convolution's sum is planned a run of its own order at a time, so other orders are slow.
        let is_convolution = self.started.operation(self.readers[0]).conv().is_some();
        let most = |count: usize| {
            if is_convolution { count.min(LIKELIEST_FOR_CONVOLUTION) } else { count }
        };
        let chosen = chain!(
            likeliest(as_created, most(LIKELIEST)),
            likeliest(in_order, most(LIKELIEST_IN_ORDER)),
            likeliest(by_copy, most(LIKELIEST_COPIES))
        );
        let mut candidates = Vec::new();
        for layout in chosen.unique_by(|&layout| std::ptr::from_ref(layout)) {
            let price = self.price(trials, &layout.spec);
            // A layout with no price is the one that the tensor has already.
            if price > Cycles(0) {
                self.copies.push((layout.spec.clone(), price));
                candidates.push(self.first_try(trials, layout));
            }
        }
        if target.has_several_ipus() && self.may_use_fewer_tiles() {
            let one_ipu = target.tiles_per_ipu();
            for layout in for_sum(tensor, reduced, one_ipu).iter().take(LIKELIEST) {
                let created = self.first_try(trials, layout);
                candidates.push(trials.extended(&created, [Change::Tiles(one_ipu)]));
            }
        }
        candidates
    }

    /// Where partials meet, a thin output is nearly always the best, so a layout is first judged
    /// with that. So is one whose results PopLibs would send away to fill words. An output that the
    /// caller gave stays.
    fn first_try(&self, trials: &Trials, layout: &Layout) -> Changes {
        let created = self.creating(trials, &layout.spec);
        let spread = match layout.depth {
            1 if layout.has_lone_outputs => Spread::Linear { grain: 1 },
            1 => return created,
            _ => Spread::Words,
        };
        let is_free = |&reader: &OperationIndex| given_output(trials.base, reader).is_none();
        let free = self.readers.iter().copied().filter(is_free).collect_vec();
        trials.extended(&created, spread.changes(&self.started, &free))
    }

    /// The trials of layouts that could be copied into, each with about what that would come to.
    fn after_copy(&self, trials: &Trials) -> Vec<(Trial, Cycles)> {
        let with_price = |trial: &Trial| {
            let (_, spec) = trial.changes.created().next()?;
            let &(_, price) = self.copies.iter().find(|(copy, _)| copy == spec)?;
            Some((trial.clone(), trial.score.cycles + price))
        };
        let on_all_tiles = trials.ranked().filter(|trial| !trial.changes.has_fewer_tiles());
        on_all_tiles.filter_map(with_price).sorted_by_key(|&(_, cycles)| cycles).collect()
    }

    /// Plans the copy into the layouts that look best with one.
    pub fn try_copies(&self, trials: &mut Trials) {
        if let Some((leader, cycles)) = self.after_copy(trials).first()
            && cycles.beyond(leader.score.cycles) + leader.score.floor_for_outputs
                < best_drop_in(trials)
        {
            self.try_outputs(trials, leader);
        }
        let mut planned = Vec::new();
        for (trial, cycles) in self.after_copy(trials) {
            let layout = trial.changes.created().next().map(|(_, spec)| spec.clone());
            if cycles >= best_drop_in(trials) || planned.len() == MOST_COPIES {
                break;
            }
            if !planned.contains(&layout) {
                planned.push(layout);
                trials.run(vec![trial.changes.by_copying(trials.base)]);
            }
        }
    }

    /// Leaves the tensor as it is, or drops its copy, and tries outputs for that.
    pub fn try_calls(&self, trials: &mut Trials) {
        let uncopied = trials.extended(&self.start, [Change::Copy(self.tensor, None)]);
        let best = trials.run(vec![self.start.clone(), uncopied]).into_iter().next();
        let from = best.unwrap_or_else(|| trials.present.clone());
        if is_clear_gain(&trials.present.score, from.score.floor_for_outputs) {
            self.try_outputs(trials, &from);
        }
    }

    /// Tries outputs for the best layout to create.
    pub fn refine_layout(&self, trials: &mut Trials) {
        if let Some(leader) = trials.best(|changes| changes.reach() == Reach::Creation).cloned() {
            self.try_outputs(trials, &leader);
        }
    }

    fn try_outputs(&self, trials: &mut Trials, from: &Trial) {
        try_outputs(trials, from, &self.readers);
    }
}

/// The first few layouts by their guesses, less any that is far behind.
fn likeliest<'a>(
    guesses: impl Iterator<Item = (&'a Layout, Cycles)>,
    most: usize,
) -> Vec<&'a Layout> {
    let first = guesses.sorted_by_key(|&(_, guess)| guess).take(most).collect_vec();
    let limit = first.first().map_or(0, |(_, best)| best.0 + best.0 / GUESS_OUT_ONE_IN);
    first.into_iter().filter(|(_, guess)| guess.0 <= limit).map(|(layout, _)| layout).collect()
}

fn best_drop_in(trials: &Trials) -> Cycles {
    let present = trials.present.score.cycles;
    let best = trials.best(|changes| changes.reach() < Reach::Creation);
    best.map_or(present, |best| best.score.cycles.min(present))
}

/// Gives some operations each kind of output: all together, and then a few one at a time.
pub fn try_outputs(trials: &mut Trials, from: &Trial, operations: &[OperationIndex]) {
    if from.score.floor_for_outputs == from.score.cycles {
        return;
    }
    let singly = if (2..=MOST_SINGLY).contains(&operations.len()) { operations } else { &[] };
    let mut best = from.clone();
    for chosen in [operations].into_iter().chain(singly.chunks(1)) {
        let changed = best.changes.applied_to(trials.base);
        let start = best.changes.clone();
        let mut best_spread = Spread::Planners;
        for is_first in [true, false] {
            let spreads = if is_first { Spread::FIRST.into() } else { best_spread.neighbours() };
            let with = |spread: &Spread| trials.extended(&start, spread.changes(&changed, chosen));
            let candidates = spreads.iter().map(with).collect_vec();
            let Some(found) = trials.run(candidates.clone()).into_iter().next() else { break };
            let place = candidates.iter().position(|changes| *changes == found.changes);
            best_spread = place.map_or(best_spread, |place| spreads[place]);
            if found.score.cycles < best.score.cycles {
                best = found;
            }
        }
    }
}
