//! One setting in the editor: how it is shown, and what setting it does to the workload.

use super::control::{Control, FieldOption};
use super::text::FieldValue;
use crate::app::store::Document;
use crate::core::scenario::Workload;
use std::rc::Rc;

type Setter = dyn Fn(&mut Workload, &str) -> Result<(), String>;

pub struct Field {
    /// The key that it edits, as `--set` names it. A few fields, such as `tensor.group_size`, edit
    /// something that is no key of its own.
    pub id: String,
    pub label: String,
    /// What it does, with any term that a newcomer would not know.
    pub hint: &'static str,
    pub control: Control,
    /// Its value as text. It is `None` if that is too long to show.
    pub text: Option<String>,
    /// What it shows while it is empty.
    pub placeholder: String,
    remarks: fn(&str) -> String,
    setter: Rc<Setter>,
}

impl Field {
    /// Gives the document the value that some text stands for, or says why it is no value.
    pub fn set(&self, document: &mut Document, text: &str) -> Result<(), String> {
        (self.setter)(&mut document.workload, text)
    }

    /// What reading some text skipped or changed, in words.
    pub fn remarks(&self, text: &str) -> String {
        (self.remarks)(text)
    }

    /// Its text, or its placeholder if that is empty.
    pub(super) fn shown(self) -> String {
        self.text.filter(|text| !text.is_empty()).unwrap_or(self.placeholder)
    }

    pub(super) fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }

    pub(super) fn placeholder(self, placeholder: impl Into<String>) -> Self {
        Self { placeholder: placeholder.into(), ..self }
    }

    pub(super) fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Makes it a drop-down. If it has a placeholder, that is offered first, for no value.
    pub(super) fn choices(self, choices: impl IntoIterator<Item = FieldOption>) -> Self {
        let unset = (!self.placeholder.is_empty()).then(|| FieldOption::new("", &self.placeholder));
        self.control(Control::Choice(unset.into_iter().chain(choices).collect()))
    }

    pub(super) fn names<N: ToString>(self, names: impl IntoIterator<Item = N>) -> Self {
        self.choices(names.into_iter().map(|name| FieldOption::new(name.to_string(), name)))
    }
}

type Reach<T> = dyn Fn(&mut Workload) -> Option<&mut T>;

/// Makes the fields of one part of a workload, such as a tensor or an operation's settings.
pub struct Fields<T> {
    /// What the ids of its fields begin with. It is empty for the top level.
    pub prefix: String,
    reach: Rc<Reach<T>>,
}

impl<T: 'static> Fields<T> {
    pub fn new(prefix: &str, reach: impl Fn(&mut Workload) -> Option<&mut T> + 'static) -> Self {
        Self { prefix: prefix.to_owned(), reach: Rc::new(reach) }
    }

    /// The fields of an object within this part.
    pub fn within<U>(
        &self,
        key: &str,
        inner: impl Fn(&mut T) -> Option<&mut U> + 'static,
    ) -> Fields<U> {
        let outer = self.reach.clone();
        Fields { prefix: self.id(key), reach: Rc::new(move |workload| inner(outer(workload)?)) }
    }

    pub fn field<V: FieldValue>(
        &self,
        key: &str,
        label: &str,
        value: &V,
        set: impl Fn(&mut T, V) + 'static,
    ) -> Field {
        let reach = self.reach.clone();
        let setter = move |workload: &mut Workload, text: &str| {
            let value = V::read(text)?;
            if let Some(owner) = reach(workload) {
                set(owner, value);
            }
            Ok(())
        };
        Field {
            id: self.id(key),
            label: label.to_owned(),
            hint: "",
            control: V::CONTROL,
            text: value.write(),
            placeholder: String::new(),
            remarks: V::remarks,
            setter: Rc::new(setter),
        }
    }

    /// A checkbox for a key that is true unless it is given.
    pub fn flag_on(&self, key: &str, label: &str, is_on: bool, set: fn(&mut T, bool)) -> Field {
        let set = move |owner: &mut T, is_on: Option<bool>| set(owner, is_on.unwrap_or(true));
        self.field(key, label, &Some(is_on), set)
    }

    fn id(&self, key: &str) -> String {
        if self.prefix.is_empty() { key.to_owned() } else { format!("{}.{key}", self.prefix) }
    }
}

impl Fields<Workload> {
    /// Makes fields whose setting can reach any part of the workload.
    pub fn of_workload(prefix: &str) -> Self {
        Self::new(prefix, |workload| Some(workload))
    }
}
