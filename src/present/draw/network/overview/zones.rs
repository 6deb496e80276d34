//! How each column of wires divides its width.

use super::plot::MOST_WHOLE_WIRES;
use crate::core::program::Discard;
use crate::core::sim::Moment;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::network::model::{Network, Progress};

/// Comparators that reach further than this are drawn as stubs.
const MOST_LANES: usize = 16;

/// From left to right. The unit is a roomy lane's width.
#[derive(Clone, Copy)]
pub struct Zones {
    /// Where wires change tile, and spread out after a discard.
    pub lead: f64,
    pub lanes: usize,
    /// The room that the lanes share.
    pub comparators: f64,
    pub has_stubs: bool,
    /// The room after the lanes, where keys rest.
    pub tail: f64,
    /// If not, the tail has room only for the mark of a discard.
    pub holds_keys: bool,
}

/// The sizes of the zones that do not depend on the round.
#[derive(Clone, Copy)]
struct Spacing {
    lead: f64,
    spreading_lead: f64,
    keys: f64,
}

const ROOMY: Spacing = Spacing { lead: 1.2, spreading_lead: 4.5, keys: 7.0 };
const TIGHT: Spacing = Spacing { lead: 0.4, spreading_lead: 2.6, keys: 5.2 };

impl Zones {
    /// Those of each column. A figure cannot be zoomed, so a narrow one keeps a small network's wires
    /// by leaving out the keys that have been passed.
    pub fn of_all(
        builder: &SceneBuilder,
        network: &Network,
        moments: &[Moment],
        width: f64,
    ) -> Vec<Self> {
        const LEAST_ROOMY_UNIT: f64 = 3.6;
        let roomy: Vec<_> = moments.iter().map(|&it| Self::of(network, it, ROOMY)).collect();
        let units: f64 = roomy.iter().map(|zones| zones.units()).sum();
        if builder.is_live
            || network.ranking.n > MOST_WHOLE_WIRES
            || width >= LEAST_ROOMY_UNIT * units
        {
            return roomy;
        }
        let present = network.now.round.0 + usize::from(network.now.progress != Progress::Waiting);
        let tight = |(column, &moment): (usize, &Moment)| {
            let is_end = column == 0 || column == moments.len() - 1;
            let zones = Self::of(network, moment, TIGHT);
            if is_end || builder.marks_step && column == present {
                zones
            } else {
                zones.without_keys(network, moment)
            }
        };
        moments.iter().enumerate().map(tight).collect()
    }

    fn of(network: &Network, moment: Moment, spacing: Spacing) -> Self {
        /// Where columns cannot widen, lanes crowd into this much, so that keys keep their room.
        const MOST_SHARED: f64 = 5.0;
        let (Moment::Before(round) | Moment::After(round)) = moment;
        let previous = network.rounds[..round.0].last();
        let spreads = previous.is_some_and(|previous| previous.discard != Discard::Nothing);
        let lead = if spreads { spacing.spreading_lead } else { spacing.lead };
        let plain = Self {
            lead: lead - spacing.lead,
            lanes: 0,
            comparators: 0.0,
            has_stubs: false,
            tail: spacing.keys,
            holds_keys: true,
        };
        let Moment::After(round) = moment else { return plain };
        let pairing = network.round(round).pairing;
        let side_by_side = pairing.distance.min(pairing.comparisons());
        let has_stubs = side_by_side > MOST_LANES;
        let lanes = if has_stubs { 1 } else { side_by_side };
        let mut comparators = lanes as f64;
        if network.ranking.n > MOST_WHOLE_WIRES {
            comparators = comparators.min(MOST_SHARED);
        }
        Self { lead, lanes, comparators, has_stubs, ..plain }
    }

    fn without_keys(self, network: &Network, moment: Moment) -> Self {
        const MARK: f64 = 1.6;
        const GAP: f64 = 0.8;
        let discards = matches!(moment, Moment::After(round) if network.round(round).discard != Discard::Nothing);
        Self { tail: if discards { MARK } else { GAP }, holds_keys: false, ..self }
    }

    pub fn units(self) -> f64 {
        self.lead + self.comparators + self.tail
    }
}
