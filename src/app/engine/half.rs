//! Tries the operations of a table in half, and reports them as it goes.

use super::{Caller, Engine, Reply, Source};
use crate::core::index::OperationIndex;
use crate::core::problem::Result;
use crate::core::scenario::Workload;
use crate::core::study::HalfRun;
use crate::present::explain::HalfRuns;
use std::collections::BTreeSet;

/// The page is drawn again for each reply, so quick runs are sent together until they come to this
/// many operations or this many values.
const BATCH_OPERATIONS: usize = 32;
const BATCH_VALUES: u64 = 500_000;

impl Engine {
    pub(super) fn try_in_half(
        &mut self,
        source: &Source,
        wanted: &BTreeSet<OperationIndex>,
        caller: &mut dyn Caller,
    ) -> Result<Reply> {
        let workload = Workload::parse(&source.scenario)?;
        let mut batch = HalfRuns::new();
        let mut values = 0;
        for part in workload.parts().iter().filter(|it| wanted.contains(&it.operations[0])) {
            let alone = workload.only(part);
            values += alone.given_tensors().map(|(_, it)| it.elements() as u64).sum::<u64>();
            let data = self.data(source, &alone, caller);
            batch.extend(HalfRun::of_part(part, alone, data));
            if batch.len() >= BATCH_OPERATIONS || values >= BATCH_VALUES {
                caller.send(Reply::HalfRunsSoFar(std::mem::take(&mut batch)));
                values = 0;
            }
        }
        Ok(Reply::HalfRuns(batch))
    }
}
