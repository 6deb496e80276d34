//! The one door to the planners, the simulator and the pictures, for the worker and the command line.

mod edit;
mod exports;
mod link;
mod open;
mod protocol;
mod show;

pub use exports::{Exported, export};
pub use protocol::{
    Edit, Format, Frame, Opened, Outline, Panel, Reply, Request, Source, StepMark, Wanted,
};

use crate::advise::{self, Sweep};
use crate::import;
use crate::plan::plan_with_progress;
use crate::problem::{Problem, Result};
use crate::scenario::{Dataset, Scenario};
use crate::study::Study;
use show::Shown;
use std::rc::Rc;

/// A simulation of more values than this is slow enough that the plan is shown first.
const QUICK_VALUES: usize = 6_000_000;

/// Whoever holds the other end of a request.
pub trait Caller {
    /// The file that came with the request. It is asked for only if it is needed.
    fn file(&mut self) -> Result<Vec<u8>>;
    fn send(&mut self, reply: Reply, file: Option<Vec<u8>>);
}

#[derive(Default)]
pub struct Engine {
    present: Option<Shown>,
    pinned: Option<Study>,
    /// The plan of a scenario that was just opened, until the page asks for it.
    opened: Option<Study>,
    sweep: Option<Sweep>,
    /// The data file last read, by name.
    data: Option<(String, Rc<Dataset>)>,
}

type Answer = (Reply, Option<Vec<u8>>);

impl Engine {
    /// Every request gets exactly one last reply.
    pub fn handle(&mut self, request: Request, caller: &mut dyn Caller) {
        let (reply, file) =
            self.answer(request, caller).unwrap_or_else(|problem| (Reply::Refused(problem), None));
        caller.send(reply, file);
    }

    fn answer(&mut self, request: Request, caller: &mut dyn Caller) -> Result<Answer> {
        let mut progress = |fraction| caller.send(Reply::Progress(fraction), None);
        let reply = match request {
            Request::Load { source, with_values, wanted } => {
                self.load(&source, with_values, &wanted, caller)?
            }
            Request::Pin(source) => {
                self.pinned = None;
                if let Some(source) = source {
                    let mut study = self.planned(&source.scenario, caller)?;
                    // A plan can be compared without its values.
                    self.dataset(&source, caller)
                        .and_then(|data| study.simulate(data.as_deref(), &mut |_| {}))
                        .ok();
                    self.pinned = Some(study);
                }
                Reply::Pinned(
                    self.present.as_ref().map(|shown| shown.outline(self.pinned.as_ref()).into()),
                )
            }
            Request::SetSweep(sweep) => {
                self.sweep = sweep;
                Reply::Done
            }
            Request::Show(wanted) => Reply::Frame(self.frame(&wanted)?),
            Request::Open { name, scenario } => {
                return caller
                    .file()
                    .and_then(|bytes| open::file(&bytes, &scenario))
                    .and_then(|answer| self.admit(answer, caller))
                    .map_err(|problem| Problem::at(name, problem.to_string()));
            }
            Request::OpenLink(fragment) => {
                return link::read(&fragment)
                    .and_then(|answer| self.admit(answer, caller))
                    .map_err(|problem| Problem::at("the link", problem.to_string()));
            }
            Request::Edit(change) => {
                Reply::Edited(edit::apply(&self.present()?.study, change)?.to_json())
            }
            Request::Export(format, look) => {
                let Shown { study, data, .. } = self.present()?;
                let subject = Exported {
                    study,
                    data: data.as_deref(),
                    pinned: self.pinned.as_ref(),
                    sweep: self.sweep.as_ref(),
                };
                return export(&subject, format, &look);
            }
            Request::Search(scenario) => {
                Reply::Suggestions(advise::search(&Scenario::parse(&scenario)?, &mut progress)?)
            }
            Request::Sweep(scenario, axis) => {
                Reply::Swept(advise::sweep(&Scenario::parse(&scenario)?, axis, &mut progress)?)
            }
        };
        Ok((reply, None))
    }

    /// A scenario replaces the work in hand only if it can be planned.
    fn admit(&mut self, answer: Answer, caller: &mut dyn Caller) -> Result<Answer> {
        if let Reply::Opened(Opened { scenario, is_new_scenario: true, .. }) = &answer.0 {
            self.opened = Some(self.planned(scenario, caller)?);
        }
        Ok(answer)
    }

    fn planned(&mut self, text: &str, caller: &mut dyn Caller) -> Result<Study> {
        let scenario = Scenario::parse(text)?;
        if let Some(study) =
            self.opened.take().filter(|study| study.scenario.to_json() == scenario.to_json())
        {
            return Ok(study);
        }
        Ok(Study::of(
            plan_with_progress(&scenario, &mut |fraction| {
                caller.send(Reply::Progress(fraction), None)
            })?,
            scenario,
        ))
    }

    fn present(&self) -> Result<&Shown> {
        self.present
            .as_ref()
            .ok_or_else(|| Problem::new("there is no plan yet; mend the scenario first"))
    }

    fn frame(&self, wanted: &Wanted) -> Result<Box<Frame>> {
        Ok(Box::new(self.present()?.frame(self.pinned.as_ref(), self.sweep.as_ref(), wanted)))
    }

    fn dataset(&mut self, source: &Source, caller: &mut dyn Caller) -> Result<Option<Rc<Dataset>>> {
        let Some(name) = &source.data else { return Ok(None) };
        self.data.take_if(|(known, _)| known != name);
        if self.data.is_none() {
            self.data = Some((name.clone(), Rc::new(import::read_data(&caller.file()?)?)));
        }
        Ok(self.data.as_ref().map(|(_, data)| data.clone()))
    }

    fn load(
        &mut self,
        source: &Source,
        with_values: bool,
        wanted: &Wanted,
        caller: &mut dyn Caller,
    ) -> Result<Reply> {
        let study = self.planned(&source.scenario, caller)?;
        // The old values go before the new ones are made, so that memory never holds both.
        self.present = None;
        let mut shown = Shown::new(study);
        let program = &shown.study.program;
        let values = program.inputs[0].elements() as u64 * (1 + program.swaps().count() as u64 / 3);
        let simulates = with_values && shown.study.beyond_simulation().is_none();
        if simulates && values > QUICK_VALUES as u64 {
            let frame = shown.frame(self.pinned.as_ref(), self.sweep.as_ref(), wanted);
            caller.send(
                Reply::Interim(shown.outline(self.pinned.as_ref()).into(), frame.into()),
                None,
            );
        }
        let place = format!("{}.data", shown.study.scenario.tensor_path());
        match self.dataset(source, caller) {
            Ok(data) => shown.data = data,
            Err(problem) => shown.problem = Some(Problem::at(place, problem.to_string())),
        }
        if simulates && shown.problem.is_none() {
            let mut progress = |fraction| {
                if values > QUICK_VALUES as u64 {
                    caller.send(Reply::Progress(fraction), None);
                }
            };
            shown.problem = shown.study.simulate(shown.data.as_deref(), &mut progress).err();
        }
        let outline = self.present.insert(shown).outline(self.pinned.as_ref());
        Ok(Reply::Loaded(outline.into(), self.frame(wanted)?))
    }
}
