//! Summaries of the whole plan that pictures draw.

use super::Study;
use crate::cost::{Flow, PairTraffic};
use std::cell::OnceCell;

#[derive(Default)]
pub(super) struct OverviewCache {
    flow: OnceCell<Flow>,
    traffic_matrix: OnceCell<Vec<PairTraffic>>,
}

impl Study {
    pub fn flow(&self) -> &Flow {
        self.overview.flow.get_or_init(|| Flow::of(&self.program, &self.cost))
    }

    pub fn traffic_matrix(&self, work_out: impl FnOnce() -> Vec<PairTraffic>) -> &[PairTraffic] {
        self.overview.traffic_matrix.get_or_init(work_out)
    }
}
