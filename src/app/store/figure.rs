//! The export dialog: what has been asked of a figure, and a preview that keeps up with that.

use super::purpose::RequestPurpose;
use super::{Alert, Dialog, Store};
use crate::app::engine::{Reply, Request};
use crate::core::index::StepNumber;
use crate::core::named::named;
use crate::core::problem::{Problem, Result};
use crate::present::draw::{Omissions, Palette, Paper, ViewKind, ViewState, parse_points};
use crate::present::export::{Figure, FileKind, Preview, parse_dpi, parse_steps};
use std::collections::BTreeMap;
use std::rc::Rc;

/// It keeps its settings from one figure to the next, as those of one paper should match.
#[derive(Default)]
pub struct FigureDialog {
    pub subject: FigureSubject,
    pub kind: FileKind,
    pub palette: Palette,
    pub is_bare: bool,
    pub omits: Omissions,
    typed: BTreeMap<FigureField, String>,
    /// The last that could be drawn.
    pub preview: Option<Rc<Preview>>,
    /// The figure that the worker last answered for.
    answered: Option<Figure>,
    /// Why that cannot be drawn or written.
    refusal: Option<Problem>,
}

named! {
    #[derive(Default)]
    pub enum FigureSubject {
        #[default]
        Plan = "plan",
        View = "view",
        Storyboard = "storyboard",
    }
}

named! {
    /// Each is named as the place of a problem with it.
    pub enum FigureField {
        Width = "width",
        Height = "height",
        FontSize = "font-size",
        Dpi = "dpi",
        Steps = "steps",
    }
}

#[derive(Clone, Debug)]
pub enum FigureEdit {
    Subject(FigureSubject),
    Kind(FileKind),
    Palette(Palette),
    Bare(bool),
    Omit(Omissions),
    Type(FigureField, String),
    Size(FigureSize),
}

/// A usual place for a figure.
#[derive(Clone, Copy, Debug)]
pub struct FigureSize {
    pub name: &'static str,
    pub width: &'static str,
    pub font_size: &'static str,
}

impl FigureSize {
    pub const ALL: [Self; 4] = [
        Self { name: "Column", width: "3.3in", font_size: "8" },
        Self { name: "Page", width: "6.5in", font_size: "8" },
        Self { name: "Slide", width: "1280px", font_size: "11" },
        Self { name: "Screen", width: "", font_size: "" },
    ];
}

impl FigureDialog {
    pub fn text(&self, field: FigureField) -> &str {
        self.typed.get(&field).map_or("", String::as_str)
    }

    pub fn has_size(&self, size: FigureSize) -> bool {
        (self.text(FigureField::Width), self.text(FigureField::FontSize))
            == (size.width, size.font_size)
    }

    pub fn has_field(&self, field: FigureField) -> bool {
        match field {
            FigureField::Width | FigureField::Height | FigureField::FontSize => true,
            FigureField::Dpi => self.kind == FileKind::Png,
            FigureField::Steps => self.kind == FileKind::Gif,
        }
    }

    /// Only a view has steps to play.
    pub fn drawn_subject(&self) -> FigureSubject {
        if self.kind == FileKind::Gif { FigureSubject::View } else { self.subject }
    }

    pub(super) fn edit(&mut self, edit: FigureEdit) {
        match edit {
            FigureEdit::Subject(subject) => self.subject = subject,
            FigureEdit::Kind(kind) => self.kind = kind,
            FigureEdit::Palette(palette) => self.palette = palette,
            FigureEdit::Bare(is_bare) => self.is_bare = is_bare,
            FigureEdit::Omit(omits) => self.omits = omits,
            FigureEdit::Type(field, text) => drop(self.typed.insert(field, text)),
            FigureEdit::Size(size) => {
                self.typed.insert(FigureField::Width, size.width.into());
                self.typed.insert(FigureField::FontSize, size.font_size.into());
            }
        }
    }

    /// A field that is empty, or that this kind of file has no use for, gives nothing.
    fn read<T>(
        &self,
        field: FigureField,
        parse: fn(&str) -> std::result::Result<T, String>,
    ) -> Result<Option<T>> {
        let text =
            Some(self.text(field)).filter(|it| self.has_field(field) && !it.trim().is_empty());
        text.map(parse).transpose().map_err(|cause| Problem::at(field.name(), cause))
    }

    fn figure(&self, screen: &ViewState) -> Result<Figure> {
        let state = match self.drawn_subject() {
            FigureSubject::Plan => screen.of_whole_plan(ViewKind::Dataflow),
            FigureSubject::View => screen.clone().on_screen_of(&ViewState::default()),
            FigureSubject::Storyboard => screen.of_whole_plan(ViewKind::Storyboard),
        };
        let paper = Paper {
            width: self.read(FigureField::Width, str::parse)?,
            font_size: self.read(FigureField::FontSize, parse_points)?,
            palette: self.palette,
            is_bare: self.is_bare,
            height: self.read(FigureField::Height, str::parse)?,
            omits: self.omits,
        };
        let dpi = self.read(FigureField::Dpi, parse_dpi)?;
        let steps = self.read(FigureField::Steps, parse_steps)?;
        Ok(Figure { state, paper, kind: self.kind, dpi, steps })
    }
}

impl Store {
    /// Work opens at step 0, where most views are still blank, so a bare figure of that is of the end.
    fn wanted_figure(&self) -> Result<Figure> {
        let mut figure = self.figure.figure(&self.screen.view)?;
        let ViewState { view, step, .. } = &mut figure.state;
        if figure.paper.is_bare && *step == StepNumber::START && *view != ViewKind::Chip {
            *step = self.last_step();
        }
        Ok(figure)
    }

    /// What stops the dialog's figure from being written, as far as is known yet.
    pub fn figure_problem(&self) -> Option<Problem> {
        match self.wanted_figure() {
            Err(problem) => Some(problem),
            Ok(figure) if self.figure.answered.as_ref() == Some(&figure) => {
                self.figure.refusal.clone()
            }
            Ok(_) => None,
        }
    }

    /// A figure is of the picture, which is not of the work while that has a mistake.
    pub(super) fn open_figure(&mut self, is_animation: bool) {
        self.pause();
        self.dialog = None;
        self.alert = self.mistake().map(Alert::NotWritten);
        if self.alert.is_some() {
            return;
        }
        self.dialog = Some(Dialog::Figure);
        let dialog = &mut self.figure;
        if is_animation != (dialog.kind == FileKind::Gif) {
            dialog.kind = if is_animation { FileKind::Gif } else { FileKind::default() };
        }
        dialog.preview = None;
        dialog.answered = None;
    }

    pub(super) fn save_figure(&mut self) {
        if let Ok(figure) = self.wanted_figure() {
            self.figure.refusal = None;
            self.queue_figure(figure);
        }
    }

    pub(super) fn next_preview(&self) -> Option<(Request, RequestPurpose)> {
        if self.dialog != Some(Dialog::Figure) {
            return None;
        }
        let figure = self.wanted_figure().ok()?;
        let is_behind = self.figure.answered.as_ref() != Some(&figure);
        is_behind.then(|| (Request::Preview(figure.clone()), RequestPurpose::Preview(figure)))
    }

    pub(super) fn hear_preview(&mut self, figure: Figure, reply: Reply) {
        self.figure.answered = Some(figure);
        self.figure.refusal = None;
        match reply {
            Reply::Preview(preview) => self.figure.preview = Some(preview.into()),
            Reply::Refused(problem) => self.figure.refusal = Some(problem),
            _ => {}
        }
    }

    /// The dialog says why if it is still open, and otherwise the page does.
    pub(super) fn fail_figure(&mut self, figure: Figure, problem: Problem) {
        if self.dialog == Some(Dialog::Figure) {
            self.hear_preview(figure, Reply::Refused(problem));
        } else {
            self.alert = Some(Alert::NotWritten(problem));
        }
    }

    pub(super) fn close_figure(&mut self) {
        self.dialog.take_if(|dialog| *dialog == Dialog::Figure);
    }
}
