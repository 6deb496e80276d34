//! Opens the command line's files through the store, so that they mean what they mean in the page.

use super::files::{self, Reopenable};
use super::progress;
use crate::app::engine::{Caller, Edit, Engine, Expected, FileId, Reply, Source};
use crate::app::store::{Alert, Dialog, Effect, FileReading, Incoming, Message, Notice, Store};
use crate::core::index::OperationIndex;
use crate::core::problem::{Problem, Result};
use crate::core::scenario::{Dataset, Files, Side, decode_text, limits};
use crate::core::study::{HalfRun, Study};
use crate::core::words::printable;
use crate::present::draw::Alternatives;
use crate::present::explain::{self, HalfRuns, OperationTable, ValueSource};
use crate::present::export::{Export, Format, Material};
use crate::present::import::{self, SeekableFile, TableAnswers};
use crate::present::render::Renderer;
use std::collections::VecDeque;
use std::io::Cursor;
use std::path::Path;

/// A planned scenario. Its values are read from their files only when they are needed.
pub struct Loaded {
    pub study: Study,
    /// The operation that was asked for, or the first.
    pub operation: OperationIndex,
    source: Source,
    engine: Engine,
    terminal: Terminal,
}

impl Loaded {
    /// The values that go into a saved copy of the scenario.
    pub fn data_to_save(&mut self) -> Result<Files> {
        if self.study.workload.has_large_archive() {
            files::note(Notice::SavedWithoutArchive);
        }
        self.engine.data_to_save(&self.source, &self.study.workload, &mut self.terminal)
    }

    /// Whether every file that the scenario names has been given.
    pub fn has_its_files(&self) -> bool {
        let mut named = self.study.workload.tensors.iter().filter_map(|it| it.file.as_ref());
        named.all(|name| self.source.files.contains_key(name))
    }

    /// Runs the study's chain.
    pub fn simulate_quietly(&mut self) -> Result<()> {
        let data = self.engine.data_to_simulate(&self.source, &self.study, &mut self.terminal)?;
        self.study.simulate(data, &mut progress::reporter())
    }

    /// Runs the study's chain, and notes whatever the user should know about its values.
    pub fn simulate(&mut self) -> Result<()> {
        self.simulate_quietly()?;
        let study = &self.study;
        let overflow = explain::overflow(study).map(|link| link.label);
        let notes = explain::notices(study).into_iter().chain(explain::caveats(&study.program));
        notes.map(|note| note.to_string()).chain(overflow).for_each(files::note);
        Ok(())
    }

    /// Tries in half each of a table's operations that has values.
    pub fn half_runs(&mut self, table: &OperationTable) -> HalfRuns {
        let workload = &self.study.workload;
        let mut report = progress::reporter();
        let mut runs = HalfRuns::new();
        for part in workload.parts() {
            if table.row(part.operations[0]).values != ValueSource::Missing {
                let alone = workload.only(&part);
                let data = self.engine.data(&self.source, &alone, &mut self.terminal);
                runs.extend(HalfRun::of_part(&part, alone, data));
                report(runs.len() as f32 / table.rows.len() as f32);
            }
        }
        runs
    }

    pub fn export(&mut self, export: &Export) -> Result<Vec<u8>> {
        let is_saved = *export == Format::Scenario.into();
        let data = &if is_saved { self.data_to_save()? } else { Files::new() };
        let Self { study, operation, .. } = self;
        let material =
            Material { study, data, alternatives: Alternatives::default(), operation: *operation };
        let mut renderer = Renderer::default();
        let mut render = |job| renderer.render(job);
        Ok(export.file(&material, &mut render, &mut progress::reporter())?.contents)
    }

    /// The lines with which a report on the scenario begins.
    pub fn heading(&self) -> String {
        let study = &self.study;
        let mut lines = Vec::from_iter(study.workload.title.as_deref().map(printable));
        lines.push(study.workload.describe());
        lines.push(explain::headline(study));
        lines.push(explain::memory_verdict(study).0);
        lines.extend(study.workload.note.as_deref().map(printable));
        lines.join("\n") + "\n\n"
    }
}

/// A store whose requests are answered at once, by an engine in the same thread.
pub struct Session {
    pub store: Store,
    engine: Engine,
    terminal: Terminal,
}

impl Session {
    pub fn new() -> Self {
        let terminal = Terminal { opened: None, last_reply: None, bar: progress::bar() };
        Self { store: Store::new("file"), engine: Engine::default(), terminal }
    }

    /// There is no picture, storage or history here, so only requests are acted on.
    pub fn send(&mut self, message: Message) {
        let mut effects = VecDeque::from(self.store.update(message));
        while let Some(effect) = effects.pop_front() {
            if let Effect::Ask { ticket, request, .. } = effect {
                self.engine.handle(*request, &mut self.terminal);
                let reply = self.terminal.last_reply.take().expect("each request gets a reply");
                effects.extend(self.store.update(Message::Heard { ticket, reply }));
            }
        }
    }

    /// The scenario states its own type, which a file of data does not change.
    pub fn open(&mut self, path: &Path, expected: Expected, reading: TableAnswers) -> Result<()> {
        let file = Reopenable::at(path).map_err(|problem| files::blame(path, &problem))?;
        self.terminal.opened = Some(file);
        let incoming = Incoming::new(FileId("opened".into()), Some(files::name(path)));
        self.send(Message::Open(vec![Incoming {
            expected,
            reading,
            keeps_type: true,
            ..incoming
        }]));
        if let Some(FileReading { outcome: Err(doubt), .. }) = &self.store.last_read {
            return Err(Problem::at(files::name(path), doubt.with_flags()));
        }
        if let Some(Alert::CouldNotOpen { problem, .. }) = &self.store.alert {
            return Err(files::blame(path, problem));
        }
        Ok(())
    }

    pub fn map(&mut self, path: &Path) -> Result<()> {
        let bytes =
            import::read_whole(&mut *Reopenable::at(path)?.open()?, limits::TEXT_FILE_BYTES)?;
        let text = decode_text(&bytes)?.into_owned();
        self.send(Message::Edit(Edit::Map { side: Side::Input, text, order: None }));
        if let Some(notice @ Notice::TilesRaised(_)) = &self.store.notice {
            files::note(notice);
        }
        match self.store.dialog.take() {
            Some(Dialog::Mapping { problem: Some(problem), .. }) => Err(problem),
            _ => Ok(()),
        }
    }

    pub fn plan(mut self) -> Result<Loaded> {
        let source = self.store.work.edition.source();
        let study = self.engine.plan(&source, &mut self.terminal)?;
        let Self { engine, terminal, .. } = self;
        Ok(Loaded { study, operation: source.operation, source, engine, terminal })
    }
}

/// The engine's caller on the command line.
struct Terminal {
    /// The file that was opened last. If it is an archive, arrays are read from it later.
    opened: Option<Reopenable>,
    last_reply: Option<Reply>,
    bar: indicatif::ProgressBar,
}

impl Caller for Terminal {
    fn open(&mut self, file: &FileId) -> Result<Box<dyn SeekableFile>> {
        match (built_in(file), &self.opened) {
            (Some(bytes), _) => Ok(Box::new(Cursor::new(bytes))),
            (None, Some(opened)) => opened.open(),
            (None, None) => Err(Problem::new("the file could not be read")),
        }
    }

    /// The engine holds the last data that it opened, and no other is ever wanted here.
    fn keep(&mut self, _: &FileId, _: &Dataset) {}

    fn keeps_copies(&self) -> bool {
        false
    }

    /// Exports are made from the study that [`Session::plan`] returns, with no worker in between.
    fn deliver(&mut self, _: Vec<u8>) {}

    fn send(&mut self, reply: Reply) {
        match reply {
            Reply::Progress(fraction) => progress::show(&self.bar, fraction),
            reply => self.last_reply = Some(reply),
        }
    }
}

/// The contents of a file that ships with tilescope.
fn built_in(FileId(name): &FileId) -> Option<&'static [u8]> {
    Some(match name.strip_prefix("samples/")? {
        "gpt2-hidden.npy" => include_bytes!("../../../static/samples/gpt2-hidden.npy"),
        "gpt2-logits.npy" => include_bytes!("../../../static/samples/gpt2-logits.npy"),
        "gpt2-vocabulary.json" => include_bytes!("../../../static/samples/gpt2-vocabulary.json"),
        "resnet-activations.npy" => {
            include_bytes!("../../../static/samples/resnet-activations.npy")
        }
        _ => return None,
    })
}
