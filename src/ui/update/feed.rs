//! Keeps the worker up with the page. One request is out at a time, so edits and steps made meanwhile merge.

use super::{Link, Msg};
use crate::advise::Sweep;
use crate::draw::ViewKind;
use crate::engine::{Edit, Frame, Outline, Reply, Request, Wanted};
use crate::problem::Problem;
use crate::ui::client::{Client, Heard};
use crate::ui::document::Document;
use crate::ui::{App, Popup, browser, canvas, storage};
use gloo_timers::callback::Timeout;
use std::collections::VecDeque;
use std::rc::Rc;
use wasm_bindgen::JsValue;

const SLOW_MS: u32 = 350;

/// How much of the work in hand is attempted. Each cancel or repeated crash lowers it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd)]
enum Effort {
    #[default]
    Whole,
    Again,
    PlanOnly,
    Abandoned,
}

/// What the worker has been told.
#[derive(Default)]
struct Told {
    document: Option<Rc<Document>>,
    pinned: Option<Rc<Document>>,
    sweep: Option<Rc<Sweep>>,
    wanted: Option<Wanted>,
    has_study: bool,
}

#[derive(Default)]
pub struct Feed {
    client: Option<Client>,
    told: Told,
    tasks: VecDeque<(Request, JsValue)>,
    out: Option<(Request, JsValue, Timeout)>,
    /// The document last attempted, and how hard.
    attempt: Option<(Rc<Document>, Effort)>,
    pub last_good: Option<Rc<Document>>,
    /// The next plan opens at the step asked for, rather than following the last plan's end.
    pub keeps_step: bool,
    pub is_slow: bool,
    pub progress: Option<f32>,
    /// The request that is out has its plan, and is working out the values.
    is_simulating: bool,
}

fn same<T>(a: &Option<Rc<T>>, b: &Option<Rc<T>>) -> bool {
    a.as_ref().map(Rc::as_ptr) == b.as_ref().map(Rc::as_ptr)
}

impl Feed {
    pub fn queue(&mut self, request: Request, file: JsValue) {
        self.tasks.push_back((request, file));
    }

    /// Starts the worker if there is none.
    pub fn client(&mut self, link: &Link) -> &mut Client {
        self.client.get_or_insert_with(|| Client::start(link.callback(Msg::Heard)))
    }

    pub fn is_busy(&self) -> bool {
        self.out.is_some()
    }

    pub fn lacks_values(&self) -> bool {
        self.attempt.as_ref().is_some_and(|(_, effort)| *effort == Effort::PlanOnly)
    }

    fn stop(&mut self) {
        (self.client, self.told, self.out, self.is_slow, self.progress) =
            (None, Told::default(), None, false, None);
    }
}

impl App {
    pub(in crate::ui) fn catch_up(&mut self, link: &Link) {
        let is_outdated = matches!(self.feed.out, Some((Request::Load { .. }, ..)))
            && !same(&self.feed.told.document, &self.to_load());
        if is_outdated && self.feed.is_slow {
            self.feed.stop();
        }
        if self.feed.is_busy() {
            return;
        }
        let Some((request, file)) = self.next_request() else { return };
        self.feed.client(link).ask(&request, &file);
        self.feed.is_simulating = false;
        let link = link.clone();
        self.feed.out =
            Some((request, file, Timeout::new(SLOW_MS, move || link.send_message(Msg::Slow))));
    }

    fn effort(&self) -> Effort {
        let attempt = self
            .feed
            .attempt
            .as_ref()
            .filter(|(document, _)| same(&Some(document.clone()), &self.document));
        attempt.map_or(Effort::Whole, |(_, effort)| *effort)
    }

    /// The work in hand, unless that has been given up, in which case the last picture's.
    fn to_load(&self) -> Option<Rc<Document>> {
        if self.effort() == Effort::Abandoned {
            self.feed.last_good.clone()
        } else {
            self.document.clone()
        }
    }

    fn next_request(&mut self) -> Option<(Request, JsValue)> {
        if self.look.view == ViewKind::Network
            && self.document.as_ref().is_some_and(|document| !document.is_top_k())
        {
            self.look.view = ViewKind::Chip;
        }
        let (to_load, effort, last_step) = (self.to_load(), self.effort(), self.last_step());
        let Feed { told, tasks, attempt, keeps_step, .. } = &mut self.feed;
        let mut wanted = Wanted { look: self.look.clone(), panels: self.panels.clone() };
        if !same(&told.pinned, &self.pinned) {
            (told.pinned, told.wanted) = (self.pinned.clone(), None);
            let (source, file) = self.pinned.as_ref().map(|pinned| pinned.source()).unzip();
            return Some((Request::Pin(source), file.unwrap_or_default()));
        }
        if !same(&told.sweep, &self.advisor.sweep) {
            (told.sweep, told.wanted) = (self.advisor.sweep.clone(), None);
            return Some((Request::SetSweep(told.sweep.as_deref().cloned()), JsValue::UNDEFINED));
        }
        if let Some(document) =
            to_load.clone().filter(|_| !same(&told.document, &to_load) && wanted.look.has_size())
        {
            if !*keeps_step && self.look.step.0 >= last_step && last_step > 0 {
                (self.look.step.0, wanted.look.step.0) = (usize::MAX, usize::MAX);
            }
            *attempt = self.document.clone().map(|document| (document, effort));
            (told.document, told.wanted) = (to_load, Some(wanted.clone()));
            let (source, file) = document.source();
            return Some((
                Request::Load { source, with_values: effort != Effort::PlanOnly, wanted },
                file,
            ));
        }
        if let Some((mut request, file)) = tasks.pop_front() {
            if let (Request::Open { scenario, .. }, Some(document)) = (&mut request, &self.document)
            {
                *scenario = document.scenario.to_string();
            }
            return Some((request, file));
        }
        (told.has_study && told.wanted.as_ref() != Some(&wanted)).then(|| {
            storage::remember_look(&self.work.id, &wanted.look);
            (Request::Show(told.wanted.insert(wanted).clone()), JsValue::UNDEFINED)
        })
    }

    fn lower_effort(&mut self, to: Effort) {
        self.feed.attempt = self.document.clone().map(|document| (document, to));
        if to == Effort::Abandoned {
            self.problem = Some(Problem::new(
                "Planning was stopped. The picture is of the last plan that was finished.",
            ));
        }
    }

    pub(super) fn cancel(&mut self) {
        if matches!(self.feed.out, Some((Request::Load { .. }, ..))) {
            self.lower_effort(if self.feed.is_simulating {
                Effort::PlanOnly
            } else {
                Effort::Abandoned
            });
        } else {
            (self.look.selection, self.pinned) = (
                None,
                self.pinned
                    .take()
                    .filter(|_| !matches!(self.feed.out, Some((Request::Pin(_), ..)))),
            );
        }
        self.pause();
        self.feed.stop();
    }

    fn recover(&mut self) {
        self.feed.stop();
        self.pause();
        let effort = match self.effort() {
            Effort::Whole => Effort::Again,
            Effort::Again => Effort::PlanOnly,
            Effort::PlanOnly => Effort::Abandoned,
            Effort::Abandoned => {
                (self.feed.last_good, self.pinned, self.advisor.sweep) = (None, None, None);
                self.alert =
                    Some("The worker keeps stopping. Your scenario is kept; reload the page to try again.".into());
                return;
            }
        };
        self.lower_effort(effort);
        self.alert =
            Some("The worker stopped, perhaps for lack of memory, and was restarted. Your scenario is kept.".into());
    }

    pub(super) fn hear(&mut self, heard: Heard, link: &Link) {
        let Heard::Reply(reply, file) = heard else { return self.recover() };
        let Some((request, sent_file, _)) = self.feed.out.take_if(|_| reply.is_last()) else {
            match reply {
                Reply::Progress(share) => self.feed.progress = Some(share),
                Reply::Interim(outline, frame) => {
                    (self.feed.progress, self.feed.is_simulating) = (Some(0.0), true);
                    self.show_plan(*outline, *frame, link);
                }
                _ => {}
            }
            return;
        };
        (self.feed.is_slow, self.feed.progress) = (false, None);
        match (reply, request) {
            (Reply::Loaded(outline, frame), _) => {
                (self.feed.last_good, self.feed.told.has_study) =
                    (self.feed.told.document.clone(), true);
                self.show_plan(*outline, *frame, link);
            }
            (Reply::Pinned(Some(outline)), _) => {
                self.outline = Some(Rc::new(*outline));
                self.look.step.0 = self.look.step.0.min(self.last_step());
            }
            (Reply::Frame(frame), _) => self.show(*frame, link),
            (Reply::Refused(problem), request) => self.refused(problem, request, link),
            (Reply::Opened(opened), Request::Open { name, .. }) => {
                self.opened(opened, &name, sent_file, file, link)
            }
            (Reply::Opened(opened), _) => {
                self.opened(opened, "the link's data", sent_file, file, link)
            }
            (Reply::Mapping(text), _) => self.popup = Some(Popup::Mapping(text, None)),
            (Reply::Edited(scenario), request) => {
                self.popup = None;
                let resizes = matches!(
                    request,
                    Request::Edit(Edit::Set(crate::advise::Axis::Dimension(_), _))
                );
                self.change(link, |document| Document {
                    file: document.file.clone().filter(|_| !resizes),
                    ..document.with_scenario(&scenario)
                });
            }
            (Reply::File { name, media_type }, _) => {
                browser::download(&name, &browser::blob(&file, &media_type))
            }
            (Reply::Picture { name, scene }, _) => {
                browser::download_address(&name, &canvas::png(&scene))
            }
            (Reply::Link { fragment, left_out }, _) => {
                let address = format!("{}#{fragment}", browser::address());
                browser::copy(&address);
                self.popup = Some(Popup::Share { address, left_out });
            }
            _ => {}
        }
    }

    fn refused(&mut self, problem: Problem, request: Request, link: &Link) {
        match request {
            Request::Load { .. } => {
                // A new worker has no picture to keep, so it is given the last good one.
                if !self.feed.told.has_study && same(&self.feed.told.document, &self.document) {
                    self.lower_effort(Effort::Abandoned);
                }
                (self.problem, self.feed.told.wanted) = (Some(problem), None);
                self.look.step.0 = self.look.step.0.min(self.last_step());
            }
            Request::Edit(Edit::Map { text, .. }) => {
                self.popup = Some(Popup::Mapping(text, Some(problem.to_string())))
            }
            Request::OpenLink(_) => {
                self.fall_back(link);
                self.alert = Some(format!("Could not open {problem}."));
            }
            Request::Open { .. } => self.alert = Some(format!("Could not open {problem}.")),
            _ => self.alert = Some(format!("That could not be done: {problem}.")),
        }
    }

    fn show_plan(&mut self, outline: Outline, frame: Frame, link: &Link) {
        if self.effort() != Effort::Abandoned {
            self.problem = outline.problem.clone();
        }
        if same(&self.feed.told.document, &self.document) {
            self.look.step.0 = self.look.step.0.min(outline.steps.len() - 1);
            self.feed.keeps_step = false;
            self.feed.told.wanted.iter_mut().for_each(|wanted| wanted.look.step.0 = frame.step.0);
        }
        self.outline = Some(Rc::new(outline));
        self.show(frame, link);
    }

    fn show(&mut self, frame: Frame, link: &Link) {
        self.picture_came(frame.step.0, link);
        self.frame = Some(Rc::new(frame));
    }
}
