//! The scenario's form. A mistake is named beside the field that it is in.

use super::fields::{self, Field, Form, Kind};
use super::{Link, button, mistake, select};
use crate::scenario::storage_orders;
use crate::ui::document::Document;
use crate::ui::update::Msg;
use crate::ui::{App, Popup, browser};
use json::{Value, json};
use yew::prelude::*;

pub fn editor(app: &App, link: &Link) -> Html {
    let Some(document) = &app.document else {
        return html! { <form class="editor" aria-label="Scenario" /> };
    };
    let groups = fields::groups(document);
    // A problem belongs to the field whose path has most in common with its place.
    let at_fault = app.problem.as_ref().and_then(|problem| {
        let shared = |field: &&Field| {
            field
                .path
                .split('.')
                .zip(problem.place.split(['.', '[']))
                .take_while(|(a, b)| a == b)
                .count()
        };
        let all = groups.iter().flat_map(|(_, fields)| fields).rev();
        all.filter(|field| shared(field) >= 2 || field.path == problem.place).max_by_key(|field| {
            (shared(field), problem.place.contains("view") && field.path.ends_with("view"))
        })
    });
    let cause = |field: &Field| {
        let typed = app.drafts.get(&field.path).and_then(|(_, cause)| cause.as_deref());
        typed.or(app
            .problem
            .as_ref()
            .filter(|_| at_fault.is_some_and(|faulty| faulty.path == field.path))
            .map(|problem| problem.cause.as_str()))
    };
    let last = groups.len() - 1;
    let group = |(at, (title, fields)): (usize, &(&'static str, Vec<Field>))| {
        let is_open =
            at < last || app.shows_options || fields.iter().any(|field| cause(field).is_some());
        let set = fields
            .iter()
            .filter(|field| field.path != "title" && !document.get(&field.path).is_null())
            .count();
        let folded =
            if set > 0 && !is_open { format!("{title} ({set} set)") } else { (*title).to_owned() };
        let legend = if at < last {
            Html::from(*title)
        } else {
            button(folded).class("fold").expanded(is_open).sends(link, || Msg::ToggleOptions)
        };
        let rows = fields
            .iter()
            .filter(|_| is_open)
            .map(|field| row(app, link, document, field, cause(field)));
        html! { <fieldset><legend>{legend}</legend>{for rows}</fieldset> }
    };
    html! {
        <form class="editor" aria-label="Scenario" onsubmit={|event: SubmitEvent| event.prevent_default()} onfocusout={link.callback(|_| Msg::LeaveField)}>
            {app.problem.as_ref().filter(|_| at_fault.is_none()).map(|problem| mistake(&problem.to_string()))}
            {for groups.iter().enumerate().map(group)}
        </form>
    }
}

fn row(
    app: &App,
    link: &Link,
    document: &Document,
    Field { path, label, kind }: &Field,
    cause: Option<&str>,
) -> Html {
    let (value, own_path) = (document.get(path), path.clone());
    let text_box = |form: Form, empty: &str| {
        let text = app.drafts.get(path).map(|(text, _)| text.clone()).or_else(|| form.write(value));
        let (own_path, placeholder) =
            (path.clone(), if text.is_some() { empty } else { "too long to show" }.to_owned());
        let oninput = link.callback(move |event: InputEvent| {
            let text = browser::value(&event);
            let value = form.read(&text);
            Msg::Type(own_path.clone(), text, value)
        });
        let (id, value, invalid) = (path.clone(), text.unwrap_or_default(), cause.map(|_| "true"));
        match form {
            Form::Numbers | Form::Ranges => {
                html! { <textarea {id} {value} {placeholder} {oninput} rows="2" spellcheck="false" aria-invalid={invalid} /> }
            }
            _ => {
                html! { <input type="text" {id} {value} {placeholder} {oninput} autocomplete="off" spellcheck="false" aria-invalid={invalid} /> }
            }
        }
    };
    let control = match kind {
        Kind::Typed(form, empty) => text_box(*form, empty),
        Kind::Flag(usual) => {
            let checked = value.as_bool().unwrap_or(*usual);
            let set = if checked == *usual { (!checked).into() } else { Value::Null };
            html! { <input type="checkbox" id={path.clone()} {checked} onchange={link.callback(move |_| Msg::Set(own_path.clone(), set.clone()))} /> }
        }
        Kind::Choice(names, unset) => {
            let is_named = names.contains(unset);
            let options = (!is_named)
                .then_some(("", *unset))
                .into_iter()
                .chain(names.iter().map(|&name| (name, name)));
            let choose = link.callback(move |name: String| {
                Msg::Set(own_path.clone(), Some(name).filter(|name| !name.is_empty()).into())
            });
            select(
                path,
                options.map(|(value, label)| (value.into(), label.into())).collect(),
                value.as_str().unwrap_or(if is_named { unset } else { "" }),
                choose,
            )
        }
        Kind::Storage => {
            let ((options, chosen), shape) = (fields::storage_options(document), document.shape());
            let order = move |at: String| {
                Some(Msg::Set(
                    own_path.clone(),
                    json!(storage_orders(&shape).get(at.parse::<usize>().ok()?)?.1),
                ))
            };
            select(path, options, &chosen, link.batch_callback(order))
        }
        Kind::Data => {
            match document.sample().or(document.file.as_ref().map(|file| file.name.as_str())) {
                Some(name) => {
                    let remove = button("×")
                        .class("icon")
                        .named("Use seeded values")
                        .sends(link, move || Msg::Set(own_path.clone(), Value::Null));
                    html! { <div class="file"><input type="text" id={path.clone()} readonly=true value={name.to_owned()} />{remove}</div> }
                }
                None => text_box(Form::Numbers, "seeded; or type or paste values"),
            }
        }
        Kind::PasteMapping => button("Paste from a program…")
            .class("link")
            .sends(link, || Msg::Popup(Some(Popup::Mapping(String::new(), None)))),
    };
    html! {
        <div class="field" key={path.clone()}>
            if !label.is_empty() { <label for={path.clone()}>{label}</label> }
            {control}
            {cause.map(mistake).unwrap_or_default()}
        </div>
    }
}
