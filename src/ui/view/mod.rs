//! The page's markup, from its state.

mod advice;
mod centre;
mod dialogs;
mod editor;
mod fields;
mod header;
mod section;
mod side;
mod transport;

use super::App;
use super::update::Msg;
use yew::html::Scope;
use yew::prelude::*;

type Link = Scope<App>;

pub fn page(app: &App, link: &Link) -> Html {
    html! {
        <>
            {header::header(app, link)}
            {centre::centre(app, link)}
            {transport::transport(app, link)}
            {side::side(app, link)}
            {editor::editor(app, link)}
            {dialogs::dialog(app, link).unwrap_or_default()}
        </>
    }
}

/// A button that is still to be given its last details.
struct Button {
    label: AttrValue,
    class: &'static str,
    name: Option<&'static str>,
    state: (Option<bool>, Option<bool>),
    disabled: bool,
}

fn button(label: impl Into<AttrValue>) -> Button {
    Button { label: label.into(), class: "", name: None, state: (None, None), disabled: false }
}

impl Button {
    fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    /// For one whose label is only a sign.
    fn named(self, name: &'static str) -> Self {
        Self { name: Some(name), ..self }
    }

    fn pressed(self, pressed: bool) -> Self {
        Self { state: (Some(pressed), None), ..self }
    }

    fn expanded(self, expanded: bool) -> Self {
        Self { state: (None, Some(expanded)), ..self }
    }

    fn disabled(self, disabled: bool) -> Self {
        Self { disabled, ..self }
    }

    fn sends(self, link: &Link, message: impl Fn() -> Msg + 'static) -> Html {
        self.render(link, Box::new(message))
    }

    /// Not generic, so that the markup is compiled once.
    fn render(self, link: &Link, message: Box<dyn Fn() -> Msg>) -> Html {
        let [pressed, expanded] = [self.state.0, self.state.1]
            .map(|state| state.map(|on| if on { "true" } else { "false" }));
        html! {
            <button type="button" class={self.class} aria-label={self.name} title={self.name} aria-pressed={pressed}
                aria-expanded={expanded} disabled={self.disabled} onclick={link.callback(move |_| message())}>{self.label}</button>
        }
    }
}

/// A drop-down of `(value, label)` options.
fn select(
    id: &str,
    options: Vec<(String, String)>,
    chosen: &str,
    on_choice: Callback<String>,
) -> Html {
    let options =
        options.into_iter().map(|(value, label)| html! { <option {value}>{label}</option> });
    html! {
        <select id={id.to_owned()} data-value={chosen.to_owned()} onchange={on_choice.reform(|event: Event| super::browser::value(&event))}>
            {for options}
        </select>
    }
}

fn labelled(id: &str, label: &str, control: Html) -> Html {
    html! { <span class="labelled"><label for={id.to_owned()}>{label}</label>{control}</span> }
}

fn paragraph(class: &'static str, text: impl Into<AttrValue>) -> Html {
    html! { <p {class}>{text.into()}</p> }
}

fn table(head: &[String], rows: Html) -> Html {
    html! {
        <div class="table"><table>
            <thead><tr>{for head.iter().map(|name| html! { <th scope="col">{name}</th> })}</tr></thead>
            <tbody>{rows}</tbody>
        </table></div>
    }
}

fn table_row(name: Html, cells: &[String]) -> Html {
    html! { <tr><th scope="row">{name}</th>{for cells.iter().map(|cell| html! { <td>{cell}</td> })}</tr> }
}

fn mistake(text: &str) -> Html {
    html! { <p class="mistake" role="alert">{text}</p> }
}

fn progress(label: &'static str, share: Option<f32>, cancel: Html) -> Html {
    html! { <div class="progress"><span>{label}</span><progress aria-label={label} value={share.map(|share| share.to_string())} />{cancel}</div> }
}
