//! Costing a call's steps. A sort compares at the same few distances again and again, so most of
//! its exchanges repeat an earlier one, and are costed only once.

use super::StepCost;
use super::bookkeeping::Bookkeeping;
use super::share::GroupStep;
use crate::core::program::{Arrangement, Discard, Moves, Origin, Rearrangement, StepReason};
use itertools::Itertools;
use std::rc::Rc;

/// All that the cost of an exchange between two rounds of a network depends on.
#[derive(PartialEq)]
struct BetweenRounds {
    from: Arrangement,
    discard: Discard,
    to: Arrangement,
    /// The size of an element of each lane.
    sizes: Vec<usize>,
}

impl BetweenRounds {
    /// `None` for any other step.
    fn of(shares: &[GroupStep]) -> Option<Self> {
        let [GroupStep { routine, step }] = shares else { return None };
        if step.reason != StepReason::Rearrange {
            return None;
        }
        let work = step.action.works().next()?;
        let [transfer] = &work.transfers[..] else { return None };
        let Moves::Rule(Rearrangement { from: Origin::Round(from, discard), to }) = transfer.moves
        else {
            return None;
        };
        let sizes = transfer.lanes.iter().map(|&(lane, _)| routine.variable(lane).element.size());
        Some(Self { from, discard, to, sizes: sizes.collect() })
    }
}

/// The cost of each step. Their vertices and exchange code are added to `bookkeeping`.
pub fn step_costs(steps: &[Vec<GroupStep>], bookkeeping: &mut Bookkeeping) -> Vec<Rc<StepCost>> {
    let exchanges = steps.iter().map(|shares| BetweenRounds::of(shares)).collect_vec();
    let mut repeated = Vec::<(&BetweenRounds, Rc<StepCost>, Bookkeeping)>::new();
    let mut costs = Vec::new();
    for (place, (shares, exchange)) in steps.iter().zip(&exchanges).enumerate() {
        let known = repeated.iter().find(|(known, ..)| Some(*known) == exchange.as_ref());
        costs.push(match (known, exchange) {
            (Some((_, cost, code)), _) => {
                bookkeeping.add(code);
                cost.clone()
            }
            (None, Some(own)) if exchanges[place + 1..].contains(exchange) => {
                let mut code = Bookkeeping::none(own.to.tiles);
                let cost = Rc::new(StepCost::of(shares, &mut code));
                bookkeeping.add(&code);
                repeated.push((own, cost.clone(), code));
                cost
            }
            (None, _) => Rc::new(StepCost::of(shares, bookkeeping)),
        });
    }
    costs
}
