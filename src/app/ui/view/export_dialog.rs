//! A figure's settings, beside a preview of it.

use super::controls::{FieldOption, button, labelled, mistake, paragraph, progress, select};
use crate::app::store::{
    FigureEdit, FigureField, FigureSize, FigureSubject, Message, Store, WorkerRole,
};
use crate::app::ui::{AppScope, browser};
use crate::core::words::count;
use crate::present::draw::{Omissions, Palette};
use crate::present::export::{FileKind, Preview};
use gloo_file::{Blob, ObjectUrl};
use std::rc::Rc;
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn export_dialog(store: &Store, scope: &AppScope) -> Html {
    let dialog = &store.figure;
    let edit = |edit| Message::EditFigure(edit);
    let kind = |&kind: &FileKind| {
        let label = kind.name().to_ascii_uppercase();
        button(label).pressed(kind == dialog.kind).sends(scope, edit(FigureEdit::Kind(kind)))
    };
    let size = |size: FigureSize| {
        button(size.name).pressed(dialog.has_size(size)).sends(scope, edit(FigureEdit::Size(size)))
    };
    let on_bare = scope.callback(move |event: Event| {
        edit(FigureEdit::Bare(event.target_unchecked_into::<HtmlInputElement>().checked()))
    });
    let bare = match dialog.kind {
        FileKind::Gif => "Bare: no title or footer",
        _ => "Bare: no title, footer or current step",
    };
    let fields = FigureField::ALL.iter().filter(|&&field| dialog.has_field(field));
    html! {
        <div class="export">
            <div class="settings">
                <div class="segments" role="group" aria-label="Kind of file">{for FileKind::ALL.iter().map(kind)}</div>
                {subjects(store, scope)}
                <div class="segments" role="group" aria-label="Usual sizes">{for FigureSize::ALL.map(size)}</div>
                <div class="fields">{for fields.map(|&field| text_field(store, field, scope))}</div>
                {palettes(store, scope)}
                <label class="tick"><input type="checkbox" checked={dialog.is_bare} onchange={on_bare} />{bare}</label>
                {omissions(store, scope)}
                {saving(store, scope)}
            </div>
            <div class="preview" tabindex="0" role="group" aria-label="Preview">
                if let Some(preview) = &dialog.preview { <PreviewImage preview={preview.clone()} /> }
            </div>
        </div>
    }
}

fn subjects(store: &Store, scope: &AppScope) -> Html {
    let view = if store.work.pinned.is_some() { "This comparison" } else { "This view" };
    let mut choices = vec![FieldOption::new(FigureSubject::View, view)];
    if store.figure.kind != FileKind::Gif {
        choices.insert(0, FieldOption::new(FigureSubject::Plan, "Plan diagram"));
        choices.push(FieldOption::new(FigureSubject::Storyboard, "Storyboard"));
    }
    let choose = scope.batch_callback(|name: String| {
        Some(Message::EditFigure(FigureEdit::Subject(name.parse().ok()?)).into())
    });
    let chosen = store.figure.drawn_subject().name();
    labelled("figure-subject", "Picture", select("figure-subject", choices, chosen, choose))
}

fn omissions(store: &Store, scope: &AppScope) -> Html {
    let omits @ Omissions { legend, reasons, path } = store.figure.omits;
    let tick = |label: &'static str, is_omitted: bool, toggled| {
        let onchange = scope.callback(move |_| Message::EditFigure(FigureEdit::Omit(toggled)));
        html! { <label class="tick"><input type="checkbox" checked={!is_omitted} {onchange} />{label}</label> }
    };
    html! {
        <div class="tools ticks" role="group" aria-label="Show">
            {tick("Legend", legend, Omissions { legend: !legend, ..omits })}
            {tick("Reasons", reasons, Omissions { reasons: !reasons, ..omits })}
            {tick("Followed path", path, Omissions { path: !path, ..omits })}
        </div>
    }
}

fn palettes(store: &Store, scope: &AppScope) -> Html {
    let choices =
        [(Palette::Light, "Light"), (Palette::Dark, "Dark"), (Palette::Grey, "Greyscale")];
    let choices = choices.map(|(palette, label)| FieldOption::new(palette, label)).into();
    let choose = scope.batch_callback(|name: String| {
        Some(Message::EditFigure(FigureEdit::Palette(name.parse().ok()?)).into())
    });
    let chosen = store.figure.palette.name();
    labelled("figure-palette", "Palette", select("figure-palette", choices, chosen, choose))
}

fn text_field(store: &Store, field: FigureField, scope: &AppScope) -> Html {
    let (label, placeholder) = match field {
        FigureField::Width => ("Width", "3.3in, 85mm or 800px".into()),
        FigureField::Height => ("Height, at most", "as it needs".into()),
        FigureField::FontSize => ("Font size (pt)", "as on screen".into()),
        FigureField::Dpi => ("Dots per inch", "to suit the width".into()),
        FigureField::Steps => ("Steps to play", format!("0..{}", store.last_step())),
    };
    let id = format!("figure-{field}");
    let value = store.figure.text(field).to_owned();
    let is_wrong = store.figure_problem().is_some_and(|problem| problem.place == field.name());
    let oninput = scope.callback(move |event: InputEvent| {
        Message::EditFigure(FigureEdit::Type(field, browser::value(&event)))
    });
    let input = html! {
        <input id={id.clone()} type="text" autocomplete="off" aria-invalid={is_wrong.to_string()}
            {value} {placeholder} {oninput} />
    };
    labelled(&id, label, input)
}

/// What will be written and the button that writes it, or else how far that has got.
fn saving(store: &Store, scope: &AppScope) -> Html {
    if store.is_saving_figure() {
        let done = store.job(WorkerRole::Picture).and_then(|job| job.progress);
        return progress("Drawing", done, button("Cancel").sends(scope, Message::Cancel));
    }
    let about = match (store.figure_problem(), &store.figure.preview) {
        (Some(problem), _) => mistake(&problem.to_string()),
        (None, preview) => paragraph("note", preview.as_deref().map(measures).unwrap_or_default()),
    };
    let label = format!("Save {}", store.figure.kind.name().to_ascii_uppercase());
    html! { <div class="saving">{button(label).class("primary").sends(scope, Message::SaveFigure)}{about}</div> }
}

fn measures(Preview { width, height, pixels, lasts, .. }: &Preview) -> String {
    match (pixels, lasts) {
        (Some(pixels), lasts) => {
            let plays =
                lasts.map(|lasts| format!(", {} seconds", lasts.as_secs())).unwrap_or_default();
            format!("{} × {} pixels{plays}", count(pixels.width), count(pixels.height))
        }
        (None, _) => format!("{width:.1} × {height:.1}"),
    }
}

#[derive(PartialEq, Properties)]
struct PreviewProps {
    preview: Rc<Preview>,
}

/// The very SVG that would be written, at its true size if there is room.
#[function_component]
fn PreviewImage(PreviewProps { preview }: &PreviewProps) -> Html {
    let address = use_memo(preview.clone(), |preview| {
        ObjectUrl::from(Blob::new_with_options(&*preview.svg, Some(FileKind::Svg.media_type())))
    });
    html! { <img src={address.to_string()} alt="The figure as it will be saved" /> }
}
