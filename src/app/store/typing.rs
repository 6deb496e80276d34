//! Text that is being typed. It reaches the document only while it is a value that its field takes.

use super::assignment::split;
use super::{Document, SCENARIO, Store, form};
use crate::core::problem::{Problem, Result};
use crate::core::scenario::{Owner, Workload};
use std::fmt;

/// What has been typed in a field.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub text: String,
    /// Why the field cannot take it, if it cannot.
    pub mistake: Option<String>,
    /// What reading it skipped or changed, in words.
    pub remarks: String,
}

/// What is wrong with the scenario in the editor, and where.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    /// The id of the field that it lies in, if the chosen operation has that field.
    pub field: Option<String>,
    /// The label of that field, or else a key path.
    pub place: String,
    pub cause: String,
}

impl From<Mistake> for Problem {
    fn from(mistake: Mistake) -> Self {
        Self::at(mistake.place, mistake.cause)
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Problem::at(&self.place, &self.cause).fmt(f)
    }
}

impl Document {
    /// The document with some text in one of its fields, and remarks on how that was read.
    fn with_typed(&self, id: &str, text: &str) -> Result<(Self, String)> {
        if id == SCENARIO {
            return Ok((self.edited(|next| next.replace_scenario(text))?, String::new()));
        }
        let field = form::fields(self).into_iter().find(|field| field.id == id);
        let field = field.ok_or_else(|| Problem::new("the scenario no longer has this setting"))?;
        let next = self.edited(|next| field.set(next, text).map_err(Problem::new));
        // The field's label says where the mistake is.
        Ok((next.map_err(|problem| Problem::new(problem.cause))?, field.remarks(text)))
    }

    /// A problem at a key path, placed in the field that edits that key. If that is another
    /// operation's, the place gives that operation's line too.
    pub(super) fn place(&self, problem: &Problem) -> Mistake {
        let cause = problem.cause.clone();
        let keys = split(&problem.place);
        if let Some(field) = self.field_at(&keys) {
            return Mistake { field: Some(field.id), place: field.label, cause };
        }
        let workload = &self.workload;
        let holds_it = |owner| keys.starts_with(&split(&workload.path(owner)));
        let mut operations = workload.operations();
        let owner = operations.find(|&(index, operation)| {
            holds_it(Owner::Operation(index)) || holds_it(Owner::Tensor(operation.input()))
        });
        let place = match owner {
            None => problem.place.clone(),
            Some(_) if !self.has_several() => String::new(),
            Some((chosen, _)) => match (Self { chosen, ..self.clone() }).field_at(&keys) {
                Some(field) => format!("Line {}, {}", chosen + 1, field.label),
                None => format!("Line {}", chosen + 1),
            },
        };
        Mistake { field: None, place, cause }
    }

    /// The field whose key holds a place, or else the first of a mapping at that place.
    fn field_at(&self, place: &[String]) -> Option<form::Field> {
        let closeness = |field: &form::Field| {
            let keys = split(&self.keys(&field.id).join("."));
            let is_mapping = place.last().is_some_and(|key| key.ends_with("mapping"));
            let is_held = is_mapping && keys.starts_with(place);
            if place.starts_with(&keys) { Some(keys.len()) } else { is_held.then_some(0) }
        };
        let fields = form::fields(self).into_iter().rev();
        fields.filter(|field| closeness(field).is_some()).max_by_key(closeness)
    }
}

impl Store {
    /// What has been typed in a field, while it is in hand or has a mistake.
    pub fn draft(&self, id: &str) -> Option<Draft> {
        self.drafts.get(id).cloned().or_else(|| {
            let text = self.document().unread.clone().filter(|_| id == SCENARIO)?;
            let mistake = Workload::parse_unchecked(&text).err().map(|it| it.to_string());
            Some(Draft { text, mistake, remarks: String::new() })
        })
    }

    /// The first field whose text it cannot take.
    pub(super) fn draft_mistake(&self) -> Option<Mistake> {
        if self.drafts.is_empty() && self.document().unread.is_none() {
            return None;
        }
        let fields = form::fields(self.document()).into_iter().map(|field| (field.id, field.label));
        let whole = (SCENARIO.to_owned(), "The scenario under Code".to_owned());
        fields.chain([whole]).find_map(|(id, place)| {
            let cause = self.draft(&id)?.mistake?;
            Some(Mistake { field: Some(id), place, cause })
        })
    }

    /// What the editor should point out: text that is no value, or else the document's problem.
    pub fn mistake_in_editor(&self) -> Option<Mistake> {
        self.draft_mistake().or_else(|| Some(self.document().place(self.problem()?)))
    }

    /// Each keystroke edits the document as it was before the first. So a half-typed value leaves
    /// no trace, and while the text is not a value at all, the document is as it was.
    pub(super) fn type_in(&mut self, id: String, text: String) {
        let base = self.history.before_typing(&id).unwrap_or(&self.work.edition).document.clone();
        let outcome = base.with_typed(&id, &text);
        // A whole scenario is typed at length, and is often not JSON on the way. Its last good
        // text stands meanwhile.
        let keeps_last = id == SCENARIO && outcome.is_err();
        if !keeps_last && let Some(before) = self.history.take_back_typing(&id) {
            self.show_edition(before);
            self.notice = None;
        }
        let mut draft = Draft { text, mistake: None, remarks: String::new() };
        match outcome {
            Ok((next, remarks)) => {
                draft.remarks = remarks;
                if next != *base {
                    self.history.remember_before_typing(&self.work, &id);
                    self.commit(next);
                }
            }
            Err(problem) => draft.mistake = Some(problem.to_string()),
        }
        self.drafts.insert(id, draft);
        self.keep_when_typing_pauses();
    }

    pub(super) fn leave_field(&mut self) {
        self.history.end_typing();
        self.drafts.retain(|_, draft| draft.mistake.is_some());
        self.keep_if_changed();
    }

    /// What was typed in a field stays, unless the field has gone or been given another value.
    pub(super) fn drop_outdated_drafts(&mut self, before: &Document) {
        if self.drafts.is_empty() {
            return;
        }
        let now = &self.work.edition.document;
        let [old, new] = [before, now].map(form::fields);
        self.drafts.retain(|id, _| {
            let [old, new] = [&old, &new].map(|fields| fields.iter().find(|it| it.id == *id));
            match old.zip(new) {
                Some((old, new)) => old.text == new.text,
                None => id == SCENARIO && before.workload == now.workload,
            }
        });
    }
}
