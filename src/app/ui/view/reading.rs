//! How a file was read: a table's first and last cells, its layout, and anything in doubt.

use super::controls::button;
use crate::app::store::{Dialog, FileReading, Incoming, Message, Store};
use crate::app::ui::AppScope;
use crate::core::words;
use crate::present::import::{
    Answer, CellRole, Doubt, PreviewCell, PreviewRow, TableAnswers, TablePreview,
};
use yew::prelude::*;

/// The title and the contents of the dialog.
pub fn dialog(store: &Store, scope: &AppScope) -> Option<(&'static str, Html)> {
    let FileReading { incoming, preview, outcome } = store.last_read.as_ref()?;
    let name = incoming.name.as_deref().unwrap_or("The pasted text");
    let (title, verdict) = match outcome {
        Ok(shape) => {
            let text = format!("{name} was read as a tensor of shape {}.", words::shape(shape));
            ("How the table was read", html! { <p aria-live="polite">{text}</p> })
        }
        Err(doubt @ Doubt::Mistake(_)) => {
            let text = format!("{name}: {}.", doubt.cause());
            ("The table could not be read", html! { <p class="unread" role="alert">{text}</p> })
        }
        Err(doubt) => ("How should this be read?", question(name, doubt, incoming, scope)),
    };
    let contents = html! {
        <div class="reading">
            {verdict}
            if let Some(preview) = preview {
                {cells(preview)}
                {layout(preview, &incoming.reading, scope)}
            }
        </div>
    };
    Some((title, contents))
}

/// The button beside a note that a table was read, or an alert that it was not.
pub fn link(store: &Store, was_read: bool, scope: &AppScope) -> Option<Html> {
    let file = store.last_read.as_ref().filter(|file| file.outcome.is_ok() == was_read)?;
    let label = if was_read { "See how it was read" } else { "See the table" };
    let show = Message::Dialog(Some(Dialog::Reading));
    file.preview.is_some().then(|| button(label).class("link").sends(scope, show))
}

fn question(name: &str, doubt: &Doubt, incoming: &Incoming, scope: &AppScope) -> Html {
    let answer = |Answer { label, reading }| {
        button(label).sends(scope, Message::Open(vec![Incoming { reading, ..incoming.clone() }]))
    };
    html! {
        <div class="question">
            <p>{format!("{name}: {}.", doubt.cause())}</p>
            <div>{for doubt.answers(&incoming.reading).into_iter().map(answer)}</div>
        </div>
    }
}

fn role_name(role: CellRole) -> &'static str {
    match role {
        CellRole::Header => "header",
        CellRole::Label => "labels",
        CellRole::Data => "data",
        CellRole::Total => "total",
        CellRole::Note => "skipped",
        CellRole::Unreadable => "unread",
    }
}

fn cells(preview: &TablePreview) -> Html {
    let column = |place: &Option<usize>| {
        let is_label = place.is_some_and(|place| place < preview.label_columns);
        let role = if is_label { CellRole::Label } else { CellRole::Data };
        html! { <th scope="col">{place.map(|_| role_name(role))}</th> }
    };
    let cell = |cell: &Option<PreviewCell>| match cell {
        Some(PreviewCell { text, role }) => {
            html! { <td class={role_name(*role)}>{words::printable(text)}</td> }
        }
        None => html! { <td class="gap">{"…"}</td> },
    };
    let row = |row: &Option<PreviewRow>| match row {
        Some(PreviewRow { line, role, cells }) => html! {
            <tr>
                <th scope="row">{words::count(line)}</th>
                {for cells.iter().map(cell)}
                <th class="role">{role_name(*role)}</th>
            </tr>
        },
        None => html! {
            <tr><td class="gap" colspan={(preview.columns.len() + 2).to_string()}>{"⋮"}</td></tr>
        },
    };
    html! {
        <div class="cells" tabindex="0" role="group" aria-label="The first and last cells">
            <table>
                <tr><th scope="col">{"line"}</th>{for preview.columns.iter().map(column)}<td /></tr>
                {for preview.rows.iter().map(row)}
            </table>
        </div>
    }
}

fn layout(preview: &TablePreview, given: &TableAnswers, scope: &AppScope) -> Html {
    let choice = |label: String, is_chosen: bool, reading: TableAnswers| {
        button(label).pressed(is_chosen).sends(scope, Message::ReadAgain(reading))
    };
    let header_rows = counts_near(preview.header_rows).map(|rows| {
        let reading = TableAnswers { header_rows: Some(rows), ..given.clone() };
        choice(rows.to_string(), rows == preview.header_rows, reading)
    });
    let label_columns = counts_near(preview.label_columns).map(|columns| {
        let reading = TableAnswers { label_columns: Some(columns), ..given.clone() };
        choice(columns.to_string(), columns == preview.label_columns, reading)
    });
    let total_row = [("None", false), ("The last", true)].map(|(label, has_total)| {
        let reading = TableAnswers { total_row: Some(has_total), ..given.clone() };
        choice(label.into(), has_total == preview.total_row, reading)
    });
    let decimal_mark = [("Point", false), ("Comma", true)].map(|(label, is_comma)| {
        let reading = TableAnswers { decimal_comma: Some(is_comma), ..given.clone() };
        choice(label.into(), is_comma == preview.decimal_comma, reading)
    });
    html! {
        <div class="layout">
            {setting("Header rows", header_rows)}
            {setting("Label columns", label_columns)}
            {setting("Total row", total_row)}
            {setting("Decimal mark", decimal_mark)}
        </div>
    }
}

/// The counts that are offered beside the present one.
fn counts_near(count: usize) -> impl Iterator<Item = usize> {
    const OFFERED: usize = 5;
    (count.saturating_sub(OFFERED - 2)..).take(OFFERED)
}

fn setting(name: &'static str, choices: impl IntoIterator<Item = Html>) -> Html {
    html! {
        <div role="group" aria-label={name}>
            <span>{name}</span>
            <div class="segments">{for choices}</div>
        </div>
    }
}
