//! Summaries of the whole plan that pictures draw.

use super::Study;
use crate::core::cost::PairTraffic;
use crate::core::funnel::Funnel;
use crate::core::program::Fold;
use std::cell::OnceCell;

#[derive(Default)]
pub(super) struct OverviewCache {
    funnel: OnceCell<Funnel>,
    traffic_matrix: OnceCell<Vec<PairTraffic>>,
}

impl Study {
    /// `fold` is this study's goal.
    pub fn funnel(&self, fold: &Fold) -> &Funnel {
        self.overview.funnel.get_or_init(|| Funnel::of(&self.routine, fold))
    }

    pub fn traffic_matrix(&self, work_out: impl FnOnce() -> Vec<PairTraffic>) -> &[PairTraffic] {
        self.overview.traffic_matrix.get_or_init(work_out)
    }
}
