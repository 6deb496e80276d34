//! As much of the engine as the first picture needs.
//!
//! The page's own module holds only this, so that it is small. Nothing here may call the readers,
//! the exports, advice, the side panels or the other views, or they would be linked in too. Whatever
//! it declines goes to the whole engine, which is a module of its own.

use super::show::Shown;
use super::{Caller, Engine, Frame, Reply, Request, Source, Wanted, prove};
use crate::core::index::StepNumber;
use crate::core::problem::{Problem, Result};
use crate::core::scenario::{Files, Workload};
use crate::present::draw::{self, ViewKind};

#[derive(Default)]
pub struct Starter {
    engine: Engine,
    /// The request whose plan is shown.
    last_load: Option<Request>,
    is_in_use: bool,
}

impl Starter {
    /// Answers just as [`Engine::handle`] would, or else returns false and sends nothing.
    pub fn handle(&mut self, request: &Request, caller: &mut dyn Caller) -> bool {
        let reply = match request {
            Request::Load { source, with_values, at_end, wanted } if can_show(wanted) => {
                let workload = Workload::parse(&source.scenario);
                if workload.as_ref().is_ok_and(|workload| reads_files(source, workload)) {
                    return false;
                }
                self.is_in_use |= self.last_load.is_some();
                let study = workload.and_then(|it| self.engine.plan_workload(it, caller));
                study.map(|study| {
                    self.last_load = Some(request.clone());
                    let wanted = self.engine.at_step(wanted.clone(), *at_end, &study);
                    self.engine.load(
                        source,
                        study,
                        with_values.then_some(no_files),
                        caller,
                        |shown, _| frame(shown, &wanted),
                    )
                })
            }
            Request::Show(wanted) if can_show(wanted) => {
                self.is_in_use |= wanted.view.step > StepNumber::START;
                self.engine.shown().map(|shown| Reply::Frame(frame(shown, wanted).into()))
            }
            Request::Prove(source) => prove(source),
            _ => return false,
        };
        caller.send(reply.unwrap_or_else(Reply::Refused));
        true
    }

    /// Whether the reader has edited or stepped, and so will soon want the whole engine.
    pub fn is_in_use(&self) -> bool {
        self.is_in_use
    }

    /// Lets go of its plan, and returns what [`Engine::inherit`] needs to make it again.
    pub fn retire(&mut self) -> Option<Request> {
        std::mem::take(self).last_load
    }
}

/// Why a request cannot be answered when a module that it needs cannot be had.
pub fn not_loaded() -> Problem {
    Problem::new(
        "the rest of tilescope could not be loaded. Check the connection and try again, or reload \
         the page; your work is kept in this browser",
    )
}

fn can_show(wanted: &Wanted) -> bool {
    wanted.tab.is_none() && wanted.view.view == ViewKind::Chip
}

fn reads_files(source: &Source, workload: &Workload) -> bool {
    source.files().next().is_some() || workload.tensors.iter().any(|it| it.tensor.sample.is_some())
}

fn no_files(_: &mut Engine, _: &Workload, _: &mut dyn Caller) -> Result<Files> {
    Ok(Files::new())
}

fn frame(shown: &Shown, wanted: &Wanted) -> Frame {
    shown.frame_without_panel(None, wanted, draw::chip_screen)
}
