//! Opens the command line's files through the store, so that they mean what they mean in the page.

use super::files::{self, is_standard};
use super::{Input, progress};
use crate::app::engine::{Caller, Edit, Engine, Expected, FileId, Reply};
use crate::app::store::{
    Alert, Assignment, Dialog, Document, Effect, Incoming, Message, Notice, Store,
};
use crate::core::index::OperationIndex;
use crate::core::problem::{Problem, Result, refuse};
use crate::core::scenario::{Dataset, Files, Sample, Side, Workload, decode_text, limits};
use crate::core::study::Study;
use crate::core::words::plural;
use crate::present::import::{self, File, Reading};
use std::collections::VecDeque;
use std::io::Cursor;
use std::path::Path;

/// A planned scenario, and its values if they are in a file.
pub struct Loaded {
    pub study: Study,
    pub data: Files,
    /// The operation that was asked for, or the first.
    pub operation: OperationIndex,
}

impl Input {
    pub fn load(&self) -> Result<Loaded> {
        self.session()?.plan().map_err(|problem| self.blame(&problem))
    }

    /// The same, but a scenario whose shapes leave no room for values is refused before it is planned.
    pub fn load_for_values(&self) -> Result<Loaded> {
        let session = self.session()?;
        if let Some(workload) = session.store.document().workload()
            && workload.validate().is_ok()
        {
            workload.require_room_for_values().map_err(|problem| self.blame(&problem))?;
        }
        session.plan().map_err(|problem| self.blame(&problem))
    }

    /// The scenario as the options leave it, without planning it.
    pub fn document(&self) -> Result<Document> {
        Ok(self.session()?.store.document().clone())
    }

    /// A mistake may be the file's, or one that was set.
    fn blame(&self, problem: &Problem) -> Problem {
        let mut blamed = files::blame(&self.file, problem);
        if !self.set.is_empty() {
            blamed.place += " after --set";
        }
        blamed
    }

    fn session(&self) -> Result<Session> {
        if self.paths().filter(|path| is_standard(path)).count() > 1 {
            refuse!("", "only one file can come from standard input");
        }
        let mut session = Session::new();
        session.open(&self.file, Expected::Scenario, Reading::default())?;
        session.send(Message::Choose(self.chosen(&session.store)?));
        for setting in &self.set {
            let Assignment { path, value } = setting.for_document(session.store.document())?;
            session.send(Message::Set { path, value });
            if let Some(notice @ Notice::ValuesNowSeeded) = session.store.notice.take() {
                files::note(notice);
            }
        }
        if !self.set.is_empty() {
            let edited = &session.store.document().scenario;
            Workload::check_keys(edited).map_err(|problem| self.blame(&problem))?;
        }
        if let Some(path) = &self.data {
            let Self { header, index, decimal_comma, .. } = *self;
            let reading = Reading { header, index, decimal_comma, array: self.array.clone() };
            session.open(path, Expected::Data, reading)?;
        }
        if let Some(path) = &self.mapping {
            session.map(path).map_err(|problem| files::blame(path, &problem))?;
        }
        Ok(session)
    }

    fn chosen(&self, store: &Store) -> Result<OperationIndex> {
        let Some(workload) = store.document().workload() else { return Ok(OperationIndex(0)) };
        let operations = workload.operation_count();
        let changes_a_tensor = self.data.is_some() || self.mapping.is_some();
        match self.operation {
            Some(number) if number > operations => {
                refuse!("--operation", "the scenario has only {}", plural(operations, "operation"))
            }
            Some(number) => Ok(OperationIndex(number - 1)),
            None if changes_a_tensor && workload.tensors.len() > 1 => refuse!(
                "",
                "the scenario has {}; say whose is meant with --operation N, from 1 to {operations}",
                plural(workload.tensors.len(), "tensor")
            ),
            None => Ok(OperationIndex(0)),
        }
    }
}

/// A store whose requests are answered at once, by an engine in the same thread.
struct Session {
    store: Store,
    engine: Engine,
    terminal: Terminal,
}

impl Session {
    fn new() -> Self {
        let terminal = Terminal { opened: None, last_reply: None, bar: progress::bar() };
        Self { store: Store::new("file"), engine: Engine::default(), terminal }
    }

    /// There is no picture, storage or history here, so only requests are acted on.
    fn send(&mut self, message: Message) {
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
    fn open(&mut self, path: &Path, expected: Expected, reading: Reading) -> Result<()> {
        let file = files::open(path).map_err(|problem| files::blame(path, &problem))?;
        self.terminal.opened = Some(file);
        let incoming = Incoming::new(FileId("opened".into()), Some(files::name(path)));
        self.send(Message::Open(vec![Incoming {
            expected,
            reading,
            keeps_type: true,
            ..incoming
        }]));
        if let Some(Alert::CouldNotOpen { problem, .. }) = &self.store.alert {
            return Err(files::blame(path, problem));
        }
        if let Some(Dialog::Question { question, .. }) = &self.store.dialog {
            return Err(Problem::at(files::name(path), question.with_flags()));
        }
        if let Some(notice @ Notice::OpenedData { .. }) = &self.store.notice {
            files::note(notice);
        }
        Ok(())
    }

    fn map(&mut self, path: &Path) -> Result<()> {
        let bytes = import::read_whole(&mut *files::open(path)?, limits::TEXT_FILE_BYTES)?;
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

    fn plan(mut self) -> Result<Loaded> {
        let source = self.store.work.edition.source();
        let study = self.engine.plan(&source, &mut self.terminal)?;
        let data = self.engine.data(&source, &study.workload, &mut self.terminal)?;
        Ok(Loaded { study, data, operation: source.operation })
    }
}

/// The engine's caller on the command line.
struct Terminal {
    /// The file that is being opened.
    opened: Option<Box<dyn File>>,
    last_reply: Option<Reply>,
    bar: indicatif::ProgressBar,
}

impl Caller for Terminal {
    fn open(&mut self, file: &FileId) -> Result<Box<dyn File>> {
        match Sample::ALL.iter().find(|&&sample| FileId::of_sample(sample) == *file) {
            Some(&sample) => Ok(Box::new(Cursor::new(sample_bytes(sample)))),
            None => self.opened.take().ok_or_else(|| Problem::new("the file could not be read")),
        }
    }

    /// The engine holds the last data that it opened, and no other is ever wanted here.
    fn keep(&mut self, _: &FileId, _: &Dataset) {}

    /// Exports are made from the study that [`Input::load`] returns, not by a request.
    fn deliver(&mut self, _: Vec<u8>) {}

    fn send(&mut self, reply: Reply) {
        match reply {
            Reply::Progress(fraction) => progress::show(&self.bar, fraction),
            reply => self.last_reply = Some(reply),
        }
    }
}

fn sample_bytes(sample: Sample) -> &'static [u8] {
    match sample {
        Sample::Gpt2Hidden => include_bytes!("../../../static/samples/gpt2-hidden.npy"),
        Sample::Gpt2Logits => include_bytes!("../../../static/samples/gpt2-logits.npy"),
    }
}
