//! The requests that are out, one to each worker.
//!
//! Each request has a ticket. A reply whose ticket is not out is from a worker that was stopped,
//! and is ignored.

use super::purpose::RequestPurpose;
use super::{Alert, Effect, Store, Ticket, Timer, WorkerRole};
use crate::app::engine::{Reply, Request, not_loaded};
use std::collections::BTreeMap;
use std::time::Duration;

/// After this long a request's progress is shown, and an outdated one is worth stopping.
const SLOW: Duration = Duration::from_millis(350);

/// A request that is out.
#[derive(Clone, Copy, Debug)]
pub struct PendingRequest {
    ticket: Ticket,
    pub is_slow: bool,
    /// The fraction that is done, if the worker has said.
    pub progress: Option<f32>,
}

#[derive(Default)]
pub(super) struct Workers {
    jobs: BTreeMap<WorkerRole, PendingRequest>,
    /// Why the picture's worker was asked.
    pub purpose: Option<RequestPurpose>,
    /// Whether the picture's worker last said that it could not fetch its engine.
    pub lacks_engine: bool,
}

impl Workers {
    fn find(&mut self, ticket: Ticket) -> Option<(WorkerRole, &mut PendingRequest)> {
        let mut jobs = self.jobs.iter_mut().map(|(&role, job)| (role, job));
        jobs.find(|(_, job)| job.ticket == ticket)
    }

    pub fn mark_slow(&mut self, ticket: Ticket) {
        if let Some((_, job)) = self.find(ticket) {
            job.is_slow = true;
        }
    }
}

impl Store {
    pub fn job(&self, role: WorkerRole) -> Option<&PendingRequest> {
        self.workers.jobs.get(&role)
    }

    pub(super) fn ask(&mut self, role: WorkerRole, request: Request) {
        let ticket = Ticket(self.names.number());
        self.workers.jobs.insert(role, PendingRequest { ticket, is_slow: false, progress: None });
        self.effects.push(Effect::Ask { role, ticket, request: Box::new(request) });
        if role == WorkerRole::Picture {
            self.effects.push(Effect::Wake { after: SLOW, timer: Timer::Slow(ticket) });
        }
    }

    /// Stops a worker if it is at work.
    pub(super) fn stop(&mut self, role: WorkerRole) {
        if self.workers.jobs.remove(&role).is_some() {
            self.effects.push(Effect::Stop(role));
        }
    }

    pub(super) fn hear(&mut self, ticket: Ticket, reply: Reply) {
        let Some((role, job)) = self.workers.find(ticket) else { return };
        if let Reply::Progress(fraction) = reply {
            job.progress = Some(fraction);
            return;
        }
        if reply.is_last() {
            self.workers.jobs.remove(&role);
            // Only the picture's worker holds anything worth its memory.
            if role != WorkerRole::Picture {
                self.effects.push(Effect::Stop(role));
            }
        }
        let lacks_engine = matches!(reply, Reply::NotLoaded);
        let reply = if lacks_engine { Reply::Refused(not_loaded()) } else { reply };
        match role {
            WorkerRole::Picture => self.workers.lacks_engine = lacks_engine,
            // Nobody asked for the proof, so its failure would otherwise go unseen.
            WorkerRole::Proof if lacks_engine => self.alert = Some(Alert::NotChecked(not_loaded())),
            WorkerRole::Proof | WorkerRole::Advice | WorkerRole::Table => {}
        }
        match role {
            WorkerRole::Picture => self.hear_picture_worker(reply),
            WorkerRole::Advice => self.hear_advice(reply),
            WorkerRole::Proof => self.hear_proof(reply),
            WorkerRole::Table => self.hear_half_runs(reply),
        }
    }

    pub(super) fn recover(&mut self, role: WorkerRole) {
        let was_at_work = self.workers.jobs.remove(&role).is_some();
        self.effects.push(Effect::Stop(role));
        match role {
            WorkerRole::Picture => self.recover_picture_worker(),
            WorkerRole::Advice if was_at_work => self.advice_died(),
            WorkerRole::Proof if was_at_work => self.proof_died(),
            WorkerRole::Table if was_at_work => self.table_worker_died(),
            WorkerRole::Advice | WorkerRole::Proof | WorkerRole::Table => {}
        }
    }
}
