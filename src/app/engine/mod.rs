//! Answers the store's requests, in a Web Worker or on the command line.
//!
//! The engine owns none of the user's work. All that it holds can be made again from a request,
//! so it may be stopped at any moment and replaced by a new one.

mod compact;
mod data;
mod edit;
mod frame;
mod half;
mod link;
mod open;
mod patch;
mod protocol;
mod show;

pub use frame::{Frame, Outline, Revision, SideTab, StepMark, Wanted};
pub use patch::Patch;
pub use protocol::{Edit, Expected, FileId, Opened, Reply, Request, Source};

use crate::core::plan::USUAL_ALLOWANCE;
use crate::core::problem::{Problem, Result};
use crate::core::program::{Goal, Group};
use crate::core::scenario::{Dataset, Files, Workload};
use crate::core::study::Study;
use crate::present::advise::{self, News, Sweep};
use crate::present::draw::{Alternatives, ViewState};
use crate::present::export::{
    Export, ExportedFile, Figure, FileKind, Material, scenario_file, with_data,
};
use crate::present::import::SeekableFile;
use crate::present::render::{Render, RenderJob};
use data::DataCache;
use show::Shown;

/// Whoever holds the other end of a request.
pub trait Caller {
    /// One of the request's files, or a sample.
    fn open(&mut self, file: &FileId) -> Result<Box<dyn SeekableFile>>;
    /// Takes values that were opened, so as to have them for [`Self::open`] later.
    fn keep(&mut self, file: &FileId, data: &Dataset);
    /// Whether its work may outlast the files that it opens, so that small arrays are worth keeping.
    fn keeps_copies(&self) -> bool {
        true
    }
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
    /// Without one, it can make no PNG, PDF or GIF.
    render: Option<Box<Render<'static>>>,
}

impl Engine {
    pub fn rendering_with(render: impl FnMut(RenderJob) -> Result<Vec<u8>> + 'static) -> Self {
        Self { render: Some(Box::new(render)), ..Self::default() }
    }

    /// Every request gets exactly one last reply.
    pub fn handle(&mut self, request: Request, caller: &mut dyn Caller) {
        if let Some(shown) = &mut self.shown {
            shown.study.limit_kept_groups();
        }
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
        self.data.files(source, workload, workload.each_tensor().map(|(index, _)| index), caller)
    }

    /// The values that go into a saved scenario. Those of a large archive stay out of it.
    pub fn data_to_save(
        &mut self,
        source: &Source,
        workload: &Workload,
        caller: &mut dyn Caller,
    ) -> Result<Files> {
        let is_large = workload.has_large_archive();
        let saved = workload.each_tensor().filter(|(_, it)| !is_large || it.array.is_none());
        self.data.files(source, workload, saved.map(|(index, _)| index), caller)
    }

    /// The values of those tensors that a study's chain reads from a file or a sample.
    pub fn data_to_simulate(
        &mut self,
        source: &Source,
        study: &Study,
        caller: &mut dyn Caller,
    ) -> Result<Files> {
        if study.too_large().is_some() {
            return Ok(Files::new());
        }
        self.data.files(source, &study.workload, study.chain().inputs(&study.workload), caller)
    }

    fn answer(&mut self, request: Request, caller: &mut dyn Caller) -> Result<Reply> {
        let mut progress = |fraction| caller.send(Reply::Progress(fraction));
        match request {
            Request::Load { source, with_values, mut wanted } => {
                let is_awaited = |shown: &mut Shown| {
                    shown.revision == source.revision && shown.study.awaits_values
                };
                let study = match self.shown.take_if(is_awaited) {
                    Some(shown) => shown.study,
                    None => self.plan(&source, caller)?,
                };
                wanted.view.step = wanted.view.step.min(self.alternatives().last_step(&study));
                Ok(self.load(&source, study, with_values, &wanted, caller))
            }
            Request::Pin(source) => self.pin(source.as_ref(), caller),
            Request::SetSweep(sweep) => {
                self.sweep = sweep;
                Ok(Reply::Done)
            }
            Request::Show(wanted) => {
                self.shown.as_mut().ok_or_else(no_plan)?.follow(&wanted);
                Ok(Reply::Frame(self.shown()?.frame(self.alternatives(), &wanted).into()))
            }
            Request::Open { file, expected, reading, keep_as } => {
                self.open_file(&mut *caller.open(&file)?, expected, &reading, keep_as, caller)
            }
            Request::OpenLink { fragment, keep_as } => self.open_link(&fragment, keep_as, caller),
            Request::Edit(source, edit) => self.edit(&source, edit, caller).map(Reply::Patch),
            Request::Export { source, export } => {
                Ok(deliver(self.export(&source, &export, caller)?, caller))
            }
            Request::Save { source, pinned } => {
                Ok(deliver(self.save(&source, pinned.as_ref(), caller)?, caller))
            }
            Request::Preview(figure) => {
                figure.preview(&self.shown()?.study, self.alternatives()).map(Reply::Preview)
            }
            Request::Screenshot(view) => self.screenshot(view),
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
            Request::Prove(source) => prove(&source),
            Request::TryHalf(source, wanted) => self.try_in_half(&source, &wanted, caller),
        }
    }

    fn shown(&self) -> Result<&Shown> {
        self.shown.as_ref().ok_or_else(no_plan)
    }

    fn alternatives(&self) -> Alternatives<'_> {
        Alternatives { pinned: self.pinned.as_ref(), sweep: self.sweep.as_ref() }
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
        Study::plan_within(workload, USUAL_ALLOWANCE, &mut progress)
    }

    /// A plan with the values of the chosen operation, or without them if they cannot be had.
    fn plan_and_simulate(&mut self, source: &Source, caller: &mut dyn Caller) -> Result<Study> {
        let mut study = self.plan(source, caller)?;
        study.turn_to_operation(source.operation);
        if let Ok(data) = self.data_to_simulate(source, &study, caller) {
            study.simulate(data, &mut |_| {}).ok();
        }
        Ok(study)
    }

    fn pin(&mut self, source: Option<&Source>, caller: &mut dyn Caller) -> Result<Reply> {
        self.pinned = None;
        if let Some(source) = source {
            self.pinned = Some(self.plan_and_simulate(source, caller)?);
        }
        let outline = self.shown.as_ref().map(|shown| shown.outline(self.alternatives()));
        Ok(Reply::Pinned(outline.map(Box::new)))
    }

    /// Makes a study the one that is shown. If its values take long, its plan is sent first.
    fn load(
        &mut self,
        source: &Source,
        study: Study,
        with_values: bool,
        wanted: &Wanted,
        caller: &mut dyn Caller,
    ) -> Reply {
        // The old values go before the new ones are made, so that memory never holds both.
        let is_first = self.shown.take().is_none();
        let mut shown = Shown::new(source.revision, study, wanted);
        if with_values && shown.study.too_large().is_none() {
            let is_slow = is_slow_to_simulate(&shown.study, is_first);
            if is_slow {
                shown.study.set_awaits_values(true);
                let outline = shown.outline(self.alternatives()).into();
                caller
                    .send(Reply::Interim(outline, shown.frame(self.alternatives(), wanted).into()));
                shown.study.set_awaits_values(false);
            }
            let simulated = self.data_to_simulate(source, &shown.study, caller).and_then(|data| {
                shown.study.simulate(data, &mut |fraction| {
                    if is_slow {
                        caller.send(Reply::Progress(fraction));
                    }
                })
            });
            shown.problem = simulated.err();
        }
        let outline = shown.outline(self.alternatives()).into();
        let frame = shown.frame(self.alternatives(), wanted).into();
        self.shown = Some(shown);
        Reply::Loaded(outline, frame)
    }

    fn screenshot(&self, view: ViewState) -> Result<Reply> {
        let study = &self.shown()?.study;
        let figure = Figure { state: view, kind: FileKind::Png, ..Figure::default() };
        let scene = figure.still(study, self.alternatives())?;
        Ok(Reply::Picture { name: figure.file_name(&study.workload), scene })
    }

    fn save(
        &mut self,
        source: &Source,
        pinned: Option<&Source>,
        caller: &mut dyn Caller,
    ) -> Result<ExportedFile> {
        let mut read = |source: &Source| -> Result<Workload> {
            let workload = Workload::parse(&source.scenario)?;
            workload.check_mappings()?;
            Ok(with_data(&workload, &self.data_to_save(source, &workload, caller)?))
        };
        let mut whole = read(source)?;
        whole.compared_with = pinned.map(read).transpose()?.map(Box::new);
        scenario_file(&whole, &Files::new())
    }

    fn export(
        &mut self,
        source: &Source,
        export: &Export,
        caller: &mut dyn Caller,
    ) -> Result<ExportedFile> {
        // A figure is of what is on screen, but data is of the chosen operation.
        let suits = |study: &Study| {
            matches!(export, Export::Figure(_)) || study.chain().contains(source.operation)
        };
        let study = match &self.shown {
            Some(shown) if shown.revision == source.revision && suits(&shown.study) => &shown.study,
            _ => &self.plan_and_simulate(source, caller)?,
        };
        let alternatives =
            Alternatives { pinned: self.pinned.as_ref(), sweep: self.sweep.as_ref() };
        let material =
            Material { study, data: &Files::new(), alternatives, operation: source.operation };
        let mut render = |job| self.render.as_mut().ok_or_else(not_loaded)?(job);
        export.file(&material, &mut render, &mut |fraction| caller.send(Reply::Progress(fraction)))
    }
}

/// Why a request cannot be answered when a WebAssembly module that it needs cannot be fetched.
pub fn not_loaded() -> Problem {
    Problem::new(
        "the rest of tilescope could not be loaded, as the connection is down or a new release has \
         replaced it. Reload the page; Save scenario still works, if you want a copy first",
    )
}

fn deliver(file: ExportedFile, caller: &mut dyn Caller) -> Reply {
    caller.deliver(file.contents);
    Reply::File { name: file.name, media_type: file.media_type.to_owned() }
}

fn no_plan() -> Problem {
    Problem::new("there is no plan")
}

fn prove(source: &Source) -> Result<Reply> {
    let study = Study::plan(Workload::parse(&source.scenario)?)?;
    let fault = crate::core::check::check(&study.program).err();
    Ok(Reply::Checked(fault.map(|fault| fault.to_string())))
}

/// Whether the values take long enough that the plan is worth showing first.
fn is_slow_to_simulate(study: &Study, is_first: bool) -> bool {
    const QUICK_VALUES: u64 = 6_000_000;
    /// A browser compiles code as it first runs, and optimises it only later.
    const FIRST_SLOWDOWN: u64 = 10;
    /// This many rounds of a network take about as long as reducing the same values once.
    const ROUNDS_PER_PASS: u64 = 2;
    let values = |(_, group): (_, &Group)| {
        let plan = group.plan();
        // Each round of a network is two steps.
        let rounds = if let Goal::Ranking(_) = plan.goal { plan.steps.len() as u64 / 2 } else { 0 };
        plan.inputs[0].elements() as u64 * (1 + rounds / ROUNDS_PER_PASS)
    };
    let slowdown = if is_first { FIRST_SLOWDOWN } else { 1 };
    slowdown * study.chain_groups().map(values).sum::<u64>() > QUICK_VALUES
}
