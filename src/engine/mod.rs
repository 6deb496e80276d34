//! Answers the store's requests, in a Web Worker or on the command line.
//!
//! The engine owns none of the user's work. All that it holds can be made again from a request,
//! so it may be stopped at any moment and replaced by a new one.

mod data;
mod edit;
mod exports;
mod frame;
mod link;
mod open;
mod patch;
mod protocol;
mod show;

pub use exports::{Export, Exported, export};
pub use frame::{Frame, Outline, SideTab, StepMark, Wanted};
pub use patch::{Change, Patch};
pub use protocol::{Edit, Expected, FileId, Format, Opened, Reply, Request, Revision, Source};

use crate::advise::{self, News, Sweep};
use crate::draw::ViewState;
use crate::import::File;
use crate::plan::{USUAL_ALLOWANCE, plan_workload};
use crate::problem::{Problem, Result};
use crate::scenario::{Dataset, Files, Workload};
use crate::study::Study;
use data::DataCache;
use show::{Company, Shown};

/// Whoever holds the other end of a request.
pub trait Caller {
    /// One of the request's files, or a sample.
    fn open(&mut self, file: &FileId) -> Result<Box<dyn File>>;
    /// Takes values that were opened, so as to have them for [`Self::open`] later.
    fn keep(&mut self, file: &FileId, data: &Dataset);
    /// Takes the contents of the file that the next reply names.
    fn deliver(&mut self, contents: Vec<u8>);
    fn send(&mut self, reply: Reply);
}

#[derive(Default)]
pub struct Engine {
    shown: Option<Shown>,
    pinned: Option<Study>,
    sweep: Option<Sweep>,
    /// A plan that was made to answer another request, until it is asked to be shown.
    spare: Option<Study>,
    data: DataCache,
}

impl Engine {
    /// Every request gets exactly one last reply.
    pub fn handle(&mut self, request: Request, caller: &mut dyn Caller) {
        let reply = self.answer(request, caller).unwrap_or_else(Reply::Refused);
        caller.send(reply);
    }

    /// The plan of a source, without values.
    pub fn plan(&mut self, source: &Source, caller: &mut dyn Caller) -> Result<Study> {
        self.plan_workload(Workload::parse(&source.scenario)?, caller)
    }

    /// The values of those of a source's tensors that have them in a file or a sample.
    pub fn data(
        &mut self,
        source: &Source,
        workload: &Workload,
        caller: &mut dyn Caller,
    ) -> Result<Files> {
        self.data.files(source, workload, caller)
    }

    fn answer(&mut self, request: Request, caller: &mut dyn Caller) -> Result<Reply> {
        let mut progress = |fraction| caller.send(Reply::Progress(fraction));
        match request {
            Request::Load { source, with_values, at_end, mut wanted } => {
                let study = self.plan(&source, caller)?;
                if at_end {
                    let pinned_end = self.pinned.as_ref().map(Study::last_step);
                    wanted.view.step = study.last_step().max(pinned_end.unwrap_or_default());
                }
                Ok(self.load(&source, study, with_values, &wanted, caller))
            }
            Request::Pin(source) => self.pin(source.as_ref(), caller),
            Request::SetSweep(sweep) => {
                self.sweep = sweep;
                Ok(Reply::Done)
            }
            Request::Show(wanted) => {
                let shown = self.shown.as_ref().ok_or_else(|| Problem::new("there is no plan"))?;
                Ok(Reply::Frame(shown.frame(self.company(), &wanted).into()))
            }
            Request::Open { file, expected, reading, keep_as } => {
                self.open_file(&mut *caller.open(&file)?, expected, &reading, keep_as, caller)
            }
            Request::OpenLink { fragment, keep_as } => self.open_link(&fragment, keep_as, caller),
            Request::Edit(source, edit) => self.edit(&source, edit, caller).map(Reply::Patch),
            Request::Export { source, format, view } => self.export(&source, format, &view, caller),
            Request::Share { source, pinned, screen } => {
                self.share(&source, pinned.as_ref(), &screen, caller)
            }
            Request::Search(source, freedom) => {
                let study = self.plan(&source, caller)?;
                Ok(Reply::Advice(advise::search(&study, freedom, &mut |news| match news {
                    News::Progress(fraction) => caller.send(Reply::Progress(fraction)),
                    News::Found(advice) => caller.send(Reply::AdviceSoFar(advice.clone())),
                })))
            }
            Request::Sweep { source, axis, reach } => {
                let workload = Workload::parse(&source.scenario)?;
                advise::sweep(&workload, source.operation, axis, reach, &mut progress)
                    .map(Reply::Swept)
            }
            Request::Prove(source) => {
                let program = plan_workload(
                    &Workload::parse(&source.scenario)?,
                    USUAL_ALLOWANCE,
                    &mut |_| {},
                )?;
                let fault = crate::check::check(&program).err();
                Ok(Reply::Checked(fault.map(|fault| fault.to_string())))
            }
        }
    }

    fn company(&self) -> Company<'_> {
        Company { pinned: self.pinned.as_ref(), sweep: self.sweep.as_ref() }
    }

    fn shown_as(&self, source: &Source) -> Option<&Study> {
        let shown = self.shown.as_ref().filter(|shown| shown.revision == source.revision)?;
        Some(&shown.study)
    }

    fn plan_workload(&mut self, workload: Workload, caller: &mut dyn Caller) -> Result<Study> {
        // The texts are compared, since NaN in the data would make the scenarios unequal.
        let spare =
            self.spare.take().filter(|study| study.workload.to_json() == workload.to_json());
        if let Some(study) = spare {
            return Ok(study);
        }
        let mut progress = |fraction| caller.send(Reply::Progress(fraction));
        Ok(Study::of(plan_workload(&workload, USUAL_ALLOWANCE, &mut progress)?, workload))
    }

    /// A plan with its values, or without them if they cannot be had.
    fn plan_and_simulate(&mut self, source: &Source, caller: &mut dyn Caller) -> Result<Study> {
        let mut study = self.plan(source, caller)?;
        if let Ok(data) = self.data(source, &study.workload, caller) {
            study.simulate(data, &mut |_| {}).ok();
        }
        Ok(study)
    }

    fn pin(&mut self, source: Option<&Source>, caller: &mut dyn Caller) -> Result<Reply> {
        self.pinned = None;
        if let Some(source) = source {
            self.pinned = Some(self.plan_and_simulate(source, caller)?);
        }
        let outline = self.shown.as_ref().map(|shown| shown.outline(self.company()));
        Ok(Reply::Pinned(outline.map(Box::new)))
    }

    fn load(
        &mut self,
        source: &Source,
        study: Study,
        with_values: bool,
        wanted: &Wanted,
        caller: &mut dyn Caller,
    ) -> Reply {
        // The old values go before the new ones are made, so that memory never holds both.
        self.shown = None;
        let mut shown = Shown::new(source.revision, study);
        if with_values && shown.study.beyond_simulation().is_none() {
            let is_slow = is_slow_to_simulate(&shown.study);
            if is_slow {
                let outline = shown.outline(self.company()).into();
                caller.send(Reply::Interim(outline, shown.frame(self.company(), wanted).into()));
            }
            let simulated = self.data(source, &shown.study.workload, caller).and_then(|data| {
                shown.study.simulate(data, &mut |fraction| {
                    if is_slow {
                        caller.send(Reply::Progress(fraction));
                    }
                })
            });
            shown.problem = simulated.err();
        }
        let outline = shown.outline(self.company()).into();
        let frame = shown.frame(self.company(), wanted).into();
        self.shown = Some(shown);
        Reply::Loaded(outline, frame)
    }

    fn export(
        &mut self,
        source: &Source,
        format: Format,
        view: &ViewState,
        caller: &mut dyn Caller,
    ) -> Result<Reply> {
        let made = if format == Format::Scenario {
            let workload = Workload::parse(&source.scenario)?;
            workload.check_mappings()?;
            exports::saved(&workload, &self.data(source, &workload, caller)?)?
        } else {
            let other = match self.shown_as(source) {
                Some(_) => None,
                None => Some(self.plan_and_simulate(source, caller)?),
            };
            let study = other.as_ref().or(self.shown_as(source)).expect("it is shown or planned");
            let Company { pinned, sweep } = self.company();
            export(&Exported { study, data: &Files::new(), pinned, sweep }, format, view)?
        };
        Ok(match made {
            Export::Scene { name, scene } => Reply::Picture { name, scene },
            Export::File { name, media_type, contents } => {
                caller.deliver(contents);
                Reply::File { name, media_type: media_type.to_owned() }
            }
        })
    }
}

/// Whether the values take long enough that the plan is worth showing first.
fn is_slow_to_simulate(study: &Study) -> bool {
    const QUICK_VALUES: u64 = 6_000_000;
    /// This many rounds of a network take about as long as reducing the same values once.
    const ROUNDS_PER_PASS: u64 = 3;
    let values = |Study { program, .. }: &Study| {
        let passes = 1 + program.swaps().count() as u64 / ROUNDS_PER_PASS;
        program.inputs[0].elements() as u64 * passes
    };
    study.parts().iter().map(values).sum::<u64>() > QUICK_VALUES
}
