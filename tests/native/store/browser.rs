//! A stand-in for the page and its browser. Workers answer, and timers fire, only when told to.

use crate::support::path;
use json::Value;
use std::collections::BTreeMap;
use tilescope::internals::draw::{Pick, ViewOption};
use tilescope::internals::engine::{Caller, Engine, FileId, Reply, Request};
use tilescope::internals::export::Format;
use tilescope::internals::import::SeekableFile;
use tilescope::internals::lessons::Topic;
use tilescope::internals::problem::{Problem, Result};
use tilescope::internals::scenario::Dataset;
use tilescope::internals::scenario::examples::Example;
use tilescope::internals::store::form::{self, Field};
use tilescope::internals::store::{
    Dialog, Document, Effect, Incoming, LessonMove, Message, Mode, Record, Restored, Screen, Store,
    Ticket, Timer, WorkId, WorkerRole,
};

/// What outlives a tab.
#[derive(Clone, Default)]
pub struct Profile {
    pub records: BTreeMap<WorkId, String>,
    pub screens: BTreeMap<WorkId, Screen>,
    pub files: BTreeMap<FileId, Vec<u8>>,
    pub latest: Option<WorkId>,
    /// Records that another tab has open.
    pub claimed_elsewhere: Vec<WorkId>,
    pub writes: usize,
    pub tabs_opened: usize,
}

#[derive(Clone, Default)]
struct Entry {
    work: Option<WorkId>,
    fragment: Option<String>,
}

pub struct Asked {
    pub ticket: Ticket,
    pub request: Request,
}

pub struct Tab {
    pub store: Store,
    pub profile: Profile,
    history: Vec<Entry>,
    engines: BTreeMap<WorkerRole, Engine>,
    pub asked: BTreeMap<WorkerRole, Asked>,
    /// Requests to workers that were stopped. Their replies may yet arrive.
    pub stopped: Vec<Asked>,
    timers: Vec<Timer>,
    /// Files in the page's memory.
    pub files: BTreeMap<FileId, Vec<u8>>,
    delivered: Option<Vec<u8>>,
    pub downloads: Vec<Vec<u8>>,
}

struct Line<'a> {
    files: &'a mut BTreeMap<FileId, Vec<u8>>,
    /// The files that the page would have sent with the request.
    sent: Vec<FileId>,
    delivered: &'a mut Option<Vec<u8>>,
    replies: Vec<Reply>,
}

impl Caller for Line<'_> {
    fn open(&mut self, file: &FileId) -> Result<Box<dyn SeekableFile>> {
        let is_sample = file.0.starts_with("samples/");
        assert!(is_sample || self.sent.contains(file), "{file:?} is not among the request's files");
        let sample = || std::fs::read(path("static").join(&file.0)).ok();
        let contents = self.files.get(file).cloned().or_else(sample);
        let contents = contents.ok_or_else(|| Problem::new("the file could not be read"))?;
        Ok(Box::new(std::io::Cursor::new(contents)))
    }

    fn keep(&mut self, file: &FileId, data: &Dataset) {
        self.files.insert(file.clone(), tilescope::internals::export::npy(data));
    }

    fn deliver(&mut self, contents: Vec<u8>) {
        *self.delivered = Some(contents);
    }

    fn send(&mut self, reply: Reply) {
        self.replies.push(postcard::from_bytes(&postcard::to_allocvec(&reply).unwrap()).unwrap());
    }
}

impl Tab {
    pub fn new() -> Self {
        Self::open(Profile::default(), None)
    }

    pub fn of_example(name: &str) -> Self {
        let mut tab = Self::new();
        tab.example(name);
        tab
    }

    pub fn of_link(fragment: &str) -> Self {
        Self::open(Profile::default(), Some(fragment))
    }

    pub fn open(profile: Profile, fragment: Option<&str>) -> Self {
        Self::in_mode(Mode::Workbench, profile, fragment)
    }

    pub fn in_mode(mode: Mode, profile: Profile, fragment: Option<&str>) -> Self {
        let entry = Entry { work: None, fragment: fragment.map(str::to_owned) };
        Self::start(mode, profile, vec![entry])
    }

    fn start(mode: Mode, mut profile: Profile, history: Vec<Entry>) -> Self {
        profile.tabs_opened += 1;
        let mut tab = Self {
            store: Store::in_mode(format!("tab{}", profile.tabs_opened), mode),
            profile,
            history,
            engines: BTreeMap::new(),
            asked: BTreeMap::new(),
            stopped: Vec::new(),
            timers: Vec::new(),
            files: BTreeMap::new(),
            delivered: None,
            downloads: Vec::new(),
        };
        if mode == Mode::Lesson {
            tab.send(Message::Turn(LessonMove::To(Topic::Tiles)));
        }
        tab.arrive();
        tab.view(ViewOption::Size([900.0, 600.0]));
        tab
    }

    fn leave(&mut self) {
        if let Some(record) = self.store.unkept_record() {
            self.perform(Effect::Keep { id: self.store.work.id.clone(), record: Box::new(record) });
        }
    }

    pub fn reload(mut self) -> Self {
        self.leave();
        Self::start(self.store.mode(), self.profile, self.history)
    }

    pub fn restart(mut self) -> Self {
        self.leave();
        Self::open(self.profile, None)
    }

    pub fn back(&mut self) {
        self.history.pop();
        self.arrive();
        self.settle();
    }

    pub fn follow_link(&mut self, fragment: &str) {
        self.history.push(Entry { work: None, fragment: Some(fragment.into()) });
        self.arrive();
        self.settle();
    }

    fn arrive(&mut self) {
        let Entry { work, fragment } = self.history.last().unwrap().clone();
        self.send(Message::Arrive { entry: work, fragment, latest: self.profile.latest.clone() });
    }

    /// Whether any history entry has been named or added.
    pub fn has_touched_history(&self) -> bool {
        self.history.iter().any(|entry| entry.work.is_some())
    }

    pub fn fragment(&self) -> Option<&str> {
        self.history.last().unwrap().fragment.as_deref()
    }

    /// Tells the store, but lets no worker answer.
    pub fn send(&mut self, message: Message) {
        let reads: Vec<_> =
            self.store.update(message).into_iter().filter_map(|each| self.perform(each)).collect();
        if !self.store.is_busy() {
            let in_use = self.store.files_in_use();
            self.files.retain(|id, _| in_use.contains(id));
        }
        reads.into_iter().for_each(|read| self.send(read));
    }

    fn perform(&mut self, effect: Effect) -> Option<Message> {
        match effect {
            Effect::Ask { role, ticket, request } => {
                let request = postcard::from_bytes(&postcard::to_allocvec(&request).unwrap());
                let earlier = self.asked.insert(role, Asked { ticket, request: request.unwrap() });
                assert!(earlier.is_none(), "two requests are out to one worker");
            }
            Effect::Stop(role) => {
                self.engines.remove(&role);
                self.stopped.extend(self.asked.remove(&role));
            }
            Effect::Wake { timer, .. } => self.timers.push(timer),
            Effect::Keep { id, record } => {
                assert!(!self.profile.claimed_elsewhere.contains(&id), "another tab's record");
                for file in record.files() {
                    self.profile.files.insert(file.clone(), self.files[file].clone());
                }
                self.profile.records.insert(id, record.to_json());
                self.profile.writes += 1;
            }
            Effect::KeepScreen { id, screen } => {
                self.profile
                    .screens
                    .insert(id.clone(), json::from_value(json::json!(screen)).unwrap());
                self.profile.latest = Some(id);
            }
            Effect::Read(id) => return Some(self.read(id)),
            Effect::NameEntry { id, keeps_link } => {
                let entry = self.history.last_mut().unwrap();
                entry.work = Some(id);
                entry.fragment.take_if(|_| !keeps_link);
            }
            Effect::PushEntry(id) => self.history.push(Entry { work: Some(id), fragment: None }),
            Effect::Download { .. } => self.downloads.push(self.delivered.take().unwrap()),
            Effect::DownloadScenario(text) | Effect::DownloadTable(text) => {
                self.downloads.push(text.into())
            }
            Effect::Animate { .. }
            | Effect::ListRecent
            | Effect::NameStop(_)
            | Effect::LeaveLesson
            | Effect::FillScreen(_)
            | Effect::DownloadPicture { .. }
            | Effect::CopyLink(_) => {}
        }
        None
    }

    fn read(&mut self, id: WorkId) -> Message {
        let record = self.profile.records.get(&id).map(|text| Record::parse(text)).transpose();
        let restored = |mut record: Record| {
            for file in record.files() {
                self.files.insert(file.clone(), self.profile.files[file].clone());
            }
            record.screen = self.profile.screens.get(&id).cloned().unwrap_or(record.screen);
            Box::new(Restored { record, is_own: !self.profile.claimed_elsewhere.contains(&id) })
        };
        Message::Read { outcome: record.map(|record| record.map(restored)), id }
    }

    /// Lets a worker answer the request that is out to it, if there is one.
    pub fn answer(&mut self, role: WorkerRole) {
        if let Some(asked) = self.asked.remove(&role) {
            let mut engine = self.engines.remove(&role).unwrap_or_default();
            let replies = self.replies(&mut engine, &asked.request);
            self.engines.insert(role, engine);
            for reply in replies {
                self.send(Message::Heard { ticket: asked.ticket, reply });
            }
        }
    }

    /// Delivers the reply of a worker that has since been stopped.
    pub fn answer_late(&mut self) {
        if let Some(Asked { ticket, request }) = self.stopped.pop() {
            for reply in self.replies(&mut Engine::default(), &request) {
                self.send(Message::Heard { ticket, reply });
            }
        }
    }

    fn replies(&mut self, engine: &mut Engine, request: &Request) -> Vec<Reply> {
        let mut line = Line {
            files: &mut self.files,
            sent: request.files().into_iter().cloned().collect(),
            delivered: &mut self.delivered,
            replies: Vec::new(),
        };
        engine.handle(request.clone(), &mut line);
        line.replies
    }

    pub fn fire_timers(&mut self) {
        for timer in std::mem::take(&mut self.timers) {
            self.send(Message::Timer(timer));
        }
    }

    /// Lets the picture and any advice catch up.
    pub fn settle(&mut self) {
        for _ in 0..1000 {
            if !self.asked.contains_key(&WorkerRole::Picture)
                && !self.asked.contains_key(&WorkerRole::Advice)
            {
                return assert!(!self.store.is_busy(), "busy with nothing to wait for");
            }
            self.answer(WorkerRole::Picture);
            self.answer(WorkerRole::Advice);
        }
        panic!("the store never stops asking");
    }

    pub fn act(&mut self, message: Message) {
        self.send(message);
        self.settle();
    }

    pub fn example(&mut self, name: &str) {
        self.act(Message::Example(Example::named(name).unwrap()));
    }

    pub fn view(&mut self, option: ViewOption) {
        self.act(Message::Pick(Pick::Option(option)));
    }

    pub fn set(&mut self, path: &str, value: impl Into<Value>) {
        self.act(set(path, value));
    }

    /// Types key by key, with the picture keeping up, and then leaves the field.
    pub fn type_in(&mut self, path: &str, text: &str) {
        for end in 1..=text.len() {
            self.act(typing(path, &text[..end]));
        }
        self.act(Message::LeaveField);
    }

    pub fn start_opening(&mut self, name: Option<&str>, contents: impl AsRef<[u8]>) {
        let file = FileId(format!("disk-{}", self.files.len() + self.profile.writes));
        self.files.insert(file.clone(), contents.as_ref().into());
        let name = name.map(str::to_owned);
        self.send(Message::Open(vec![Incoming::new(file, name)]));
    }

    pub fn open_file(&mut self, contents: impl AsRef<[u8]>) {
        self.start_opening(Some("mine.csv"), contents);
        self.settle();
    }

    pub fn export(&mut self, format: Format) -> Option<Vec<u8>> {
        self.downloads.clear();
        self.act(Message::Export(format.into()));
        self.downloads.pop()
    }

    pub fn save(&mut self) -> Option<Value> {
        Some(json::from_slice(&self.export(Format::Scenario)?).unwrap())
    }

    pub fn share(&mut self) -> Option<String> {
        self.act(Message::Share);
        match self.store.dialog.take() {
            Some(Dialog::Share { fragment, .. }) => Some(fragment),
            _ => None,
        }
    }

    pub fn result(&mut self) -> Vec<f64> {
        tilescope::internals::import::read_data(&self.export(Format::Npy).unwrap())
            .unwrap()
            .iter()
            .collect()
    }

    pub fn get(&self, path: &str) -> Value {
        get(self.store.document(), path)
    }

    pub fn field(&self, id: &str) -> Field {
        form::fields(self.store.document()).into_iter().find(|field| field.id == id).unwrap()
    }

    pub fn field_at_fault(&self) -> Option<String> {
        self.store.mistake_in_editor()?.field
    }

    /// What the picture is of.
    pub fn description(&self) -> &str {
        &self.store.outline().unwrap().description
    }

    pub fn alert(&self) -> String {
        self.store.alert.as_ref().map(ToString::to_string).unwrap_or_default()
    }

    pub fn notice(&self) -> String {
        self.store.notice.as_ref().map(ToString::to_string).unwrap_or_default()
    }
}

/// The value at a key path in a document's scenario, which is null if the key is not set.
pub fn get(document: &Document, path: &str) -> Value {
    let pointer = format!("/{}", document.keys(path).join("/"));
    document.workload.to_value().pointer(&pointer).cloned().unwrap_or_default()
}

pub fn set(path: &str, value: impl Into<Value>) -> Message {
    Message::set(path, value.into().to_string())
}

pub fn typing(field: &str, text: &str) -> Message {
    Message::Type { field: field.into(), text: text.into() }
}
