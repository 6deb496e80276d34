//! Changes to the work in hand, and undoing them.

use super::Link;
use crate::draw::{GridOf, ViewKind};
use crate::engine::{Edit, Request};
use crate::index::SeenIndex;
use crate::ipu::Tile;
use crate::scenario::Side;
use crate::study::Selection;
use crate::ui::App;
use crate::ui::document::Document;
use json::Value;
use std::rc::Rc;
use wasm_bindgen::JsValue;

const UNDO_DEPTH: usize = 200;

impl App {
    /// Makes a document the work in hand, keeping the last for Undo.
    pub(super) fn replace(&mut self, document: Document) {
        self.undo.extend(self.document.replace(Rc::new(document)));
        self.undo.drain(..self.undo.len().saturating_sub(UNDO_DEPTH));
        self.redo.clear();
        self.typing_in = None;
        self.forget_advice();
    }

    pub(super) fn change(&mut self, link: &Link, edit: impl FnOnce(&Document) -> Document) {
        let Some(next) = self
            .document
            .as_deref()
            .map(edit)
            .filter(|next| Some(next) != self.document.as_deref())
        else {
            return;
        };
        self.drafts.clear();
        self.replace(next);
        self.save_edit(link);
    }

    /// Each keystroke edits the document as it was before the first, so that half-typed values leave no trace.
    pub(super) fn type_in(
        &mut self,
        path: String,
        text: String,
        value: Result<Value, String>,
        link: &Link,
    ) {
        self.drafts.insert(path.clone(), (text, value.clone().err()));
        let Ok(value) = value else { return };
        if self.typing_in.as_ref() == Some(&path) {
            self.document = self.undo.pop();
        }
        let Some(next) = self.document.as_ref().map(|document| document.edited(&path, value))
        else {
            return;
        };
        if path.ends_with("shape")
            && self.document.as_ref().is_some_and(|before| before.sample().is_some())
        {
            let dropped = "The example's data does not fill this shape, so the values are now seeded. Undo brings it back.";
            self.notice = next.sample().is_none().then(|| dropped.into());
        }
        self.replace(next);
        self.typing_in = Some(path);
        self.save_edit(link);
    }

    pub(super) fn leave_field(&mut self) {
        self.typing_in = None;
        self.drafts.retain(|_, (_, mistake)| mistake.is_some());
    }

    pub(super) fn travel(&mut self, forward: bool, link: &Link) {
        let (from, to) = if forward {
            (&mut self.redo, &mut self.undo)
        } else {
            (&mut self.undo, &mut self.redo)
        };
        self.drafts.clear();
        let Some(document) = from.pop() else { return };
        to.extend(self.document.replace(document));
        (self.typing_in, self.notice) = (None, None);
        self.forget_advice();
        self.save_edit(link);
    }

    pub(super) fn toggle_pin(&mut self, link: &Link) {
        self.pinned = if self.pinned.is_some() { None } else { self.feed.last_good.clone() };
        self.save_edit(link);
    }

    pub(super) fn take_brush(&mut self, brush: Option<usize>) {
        if self.brush.is_none() {
            (self.look.view, self.look.selection) = (ViewKind::Chip, None);
        }
        self.brush = brush;
    }

    pub(super) fn paint_selection(&mut self) {
        let (side, index) = match self.look.selection {
            Some(Selection::Input(SeenIndex(index))) => (Side::Input, index),
            Some(Selection::Output(SeenIndex(index))) => (Side::Output, index),
            _ => return,
        };
        let mut grids =
            self.frame.iter().flat_map(|frame| &frame.scene.layers).filter_map(|layer| layer.grid);
        if let (Some(tile), Some(grid)) =
            (self.brush, grids.rfind(|grid| grid.of == GridOf::Elements(side)))
        {
            let (row, column) = (index / grid.columns, index % grid.columns);
            let paint = Edit::Paint {
                side,
                rows: row..row + 1,
                columns: column..column + 1,
                width: grid.columns,
                tile: Tile::new(tile),
            };
            self.feed.queue(Request::Edit(paint), JsValue::UNDEFINED);
        }
    }
}
