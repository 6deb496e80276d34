//! Has each plan that is simulated checked, once its picture is up and editing has paused.

use super::{Effect, Store, Timer, WorkerRole};
use crate::app::engine::{Reply, Request, Revision};
use std::time::Duration;

const EDITING_PAUSE: Duration = Duration::from_millis(400);

/// What the checker has found of the plan in the picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Proof {
    /// The plan has no values, or the checker's worker stopped.
    #[default]
    Unchecked,
    Checking,
    Proved,
    /// The plan is wrong, which is tilescope's fault and not the user's.
    Failed(String),
}

#[derive(Default)]
pub(super) struct Prover {
    revision: Option<Revision>,
    proof: Proof,
}

impl Store {
    pub fn proof(&self) -> &Proof {
        &self.prover.proof
    }

    pub(super) fn feed_proof_worker(&mut self) {
        // A host page may have many figures, which should not each start a second worker.
        if !self.mode.has_own_work() {
            return;
        }
        let simulated = self.picture.as_ref().filter(|picture| picture.outline.has_values);
        let revision = simulated.map(|picture| picture.edition.revision);
        if revision == self.prover.revision {
            return;
        }
        self.stop(WorkerRole::Proof);
        self.prover = Prover { revision, proof: Proof::Unchecked };
        if let Some(revision) = revision {
            self.prover.proof = Proof::Checking;
            self.effects.push(Effect::Wake { after: EDITING_PAUSE, timer: Timer::Prove(revision) });
        }
    }

    pub(super) fn start_proof(&mut self, revision: Revision) {
        let is_due = self.prover.revision == Some(revision)
            && self.prover.proof == Proof::Checking
            && self.job(WorkerRole::Proof).is_none();
        if is_due && let Some(picture) = &self.picture {
            self.ask(WorkerRole::Proof, Request::Prove(picture.edition.source()));
        }
    }

    pub(super) fn hear_proof(&mut self, reply: Reply) {
        self.prover.proof = match reply {
            Reply::Checked(None) => Proof::Proved,
            Reply::Checked(Some(fault)) => Proof::Failed(fault),
            _ => Proof::Unchecked,
        };
    }

    pub(super) fn proof_died(&mut self) {
        self.prover.proof = Proof::Unchecked;
    }
}
