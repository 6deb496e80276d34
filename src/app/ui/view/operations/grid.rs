//! The table's rows. There may be thousands, so only those near the ones in sight are drawn.

use crate::app::store::Message;
use crate::app::ui::view::controls::button;
use crate::app::ui::{AppScope, Sender, browser, focus};
use crate::core::index::OperationIndex;
use crate::present::draw::Pick;
use crate::present::explain::{
    HalfRuns, Jump, LineKind, OperationTable, Rearrangement, TableColumn, TableLine, TableOptions,
};
use gloo_timers::callback::Timeout;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// The height of each row, in pixels.
const ROW_HEIGHT: usize = 32;
/// Rows are drawn and dropped this many at a time, and at least this many lie ready out of sight.
const SPARE_ROWS: usize = 8;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub table: Rc<OperationTable>,
    pub runs: Rc<HalfRuns>,
    pub arrangement: TableOptions,
    /// The operation that the reader has come back from, if any.
    pub visited: Option<OperationIndex>,
    pub scope: Sender,
}

#[function_component]
pub fn Grid(props: &Props) -> Html {
    let Props { table, runs, arrangement, visited, .. } = props;
    let inputs = (table.clone(), runs.clone(), arrangement.clone());
    let lines = use_memo(inputs, |(table, runs, arrangement)| table.lines(runs, arrangement));
    let scroller = use_node_ref();
    let returns_to = lines.iter().position(|line| is_of(line, *visited)).unwrap_or(0);
    let top_row = use_state_eq(|| returns_to.saturating_sub(rows_in_window() / 2));
    {
        // Another order or filter is read from its top.
        let TableOptions { order, filter, only_overflows, folds, .. } = arrangement.clone();
        let (scroller, is_new) = (scroller.clone(), use_mut_ref(|| true));
        use_effect_with((order, filter, only_overflows, folds), move |_| {
            match (scroller.cast::<Element>(), is_new.replace(false)) {
                (Some(scroller), true) => return_to(&scroller, returns_to),
                (Some(scroller), false) => scroller.set_scroll_top(0),
                (None, _) => {}
            }
        });
    }
    let onscroll = {
        let top_row = top_row.setter();
        move |event: Event| {
            let scrolled = event.target_unchecked_into::<Element>().scroll_top().max(0) as usize;
            top_row.set(scrolled / ROW_HEIGHT / SPARE_ROWS * SPARE_ROWS);
        }
    };

    let end = lines.len().min(*top_row + rows_in_window() + 2 * SPARE_ROWS);
    let start = end.saturating_sub(rows_in_window() + 3 * SPARE_ROWS);
    let columns = table.columns(true);
    let class = classes!(columns.contains(&TableColumn::Error).then_some("with-half"));
    let gap = |rows: usize| format!("height: {}px", rows * ROW_HEIGHT);
    html! {
        <div class="rows" ref={scroller} style={format!("--row-height: {ROW_HEIGHT}px")} {onscroll}>
            <table {class} aria-label="Operations" aria-rowcount={(lines.len() + 1).to_string()}>
                <thead>
                    <tr aria-rowindex="1">{for columns.iter().map(|&it| heading(props, it))}</tr>
                </thead>
                <tbody aria-hidden="true"><tr style={gap(start)} /></tbody>
                <tbody onkeydown={move_focus}>
                    {for (start..end).map(|index| row(props, &columns, &lines[index], index))}
                </tbody>
                <tbody aria-hidden="true"><tr style={gap(lines.len() - end)} /></tbody>
            </table>
            if lines.is_empty() { <p class="empty">{"No operation matches."}</p> }
        </div>
    }
}

fn rows_in_window() -> usize {
    let height = browser::window().inner_height().ok().and_then(|height| height.as_f64());
    height.unwrap_or_default() as usize / ROW_HEIGHT
}

/// The operation that a press on a line opens. It is `None` for a fold.
fn opens(line: &TableLine) -> Option<OperationIndex> {
    (!matches!(line.kind, LineKind::Fold { .. })).then_some(line.first)
}

fn is_of(line: &TableLine, operation: Option<OperationIndex>) -> bool {
    operation.is_some() && opens(line) == operation
}

/// Scrolls a row to the middle, and gives it the focus if the way back has just taken that away.
fn return_to(scroller: &Element, row: usize) {
    scroller.set_scroll_top((row * ROW_HEIGHT) as i32 - scroller.client_height() / 2);
    let focused = browser::document().active_element();
    if focused.is_none_or(|it| it.matches("body, #picture") == Ok(true)) {
        focus_button_in(scroller.query_selector(".visited").ok().flatten());
    }
}

fn focus_button_in(row: Option<Element>) -> Option<()> {
    row?.query_selector("button").ok()??.dyn_into::<HtmlElement>().ok()?.focus().ok()
}

fn move_focus(event: KeyboardEvent) {
    let Ok(Some(row)) = event.target_unchecked_into::<Element>().closest("tr") else { return };
    let next = match event.key().as_str() {
        "ArrowUp" => row.previous_element_sibling(),
        "ArrowDown" => row.next_element_sibling(),
        _ => None,
    };
    if focus_button_in(next).is_some() {
        event.prevent_default();
    }
}

/// The first press puts the costliest or the worst first, as that is what a reader looks for.
fn heading(Props { arrangement, scope, .. }: &Props, column: TableColumn) -> Html {
    let present = arrangement.order.filter(|order| order.column == column);
    let sort = present.map(|order| if order.is_ascending() { "ascending" } else { "descending" });
    let resort = Message::Arrange(Rearrangement::Sort(column));
    html! {
        <th scope="col" class={column_class(column)} aria-sort={sort}>
            {button(column.heading()).class("sorts").sends(&scope.0, resort)}
        </th>
    }
}

fn column_class(column: TableColumn) -> String {
    format!("of-{column}")
}

fn row(props: &Props, columns: &[TableColumn], line: &TableLine, index: usize) -> Html {
    let Props { table, visited, scope, .. } = props;
    let class = classes!(
        (line.kind == LineKind::Folded).then_some("folded"),
        (line.overflowing > 0).then_some("overflows"),
        is_of(line, *visited).then_some("visited"),
    );
    let cell = |&column: &TableColumn| {
        let text = table.cell(line, column);
        let class = column_class(column);
        match column {
            TableColumn::Name => name(table, line, text),
            TableColumn::Share => {
                let style = format!("--share: {:.4}", table.share(line));
                html! { <td {class} {style}><span>{text}</span></td> }
            }
            _ => html! { <td {class}>{text}</td> },
        }
    };
    let key = format!("{:?} {}", opens(line).is_some(), line.first);
    html! {
        <tr {key} {class} aria-rowindex={(index + 2).to_string()} onclick={press(props, line, &scope.0)}>
            {for columns.iter().map(cell)}
        </tr>
    }
}

/// The whole row takes the click. The button is there for the keyboard.
fn name(table: &OperationTable, line: &TableLine, name: String) -> Html {
    let (class, expanded) = match line.kind {
        LineKind::Fold { is_open } => ("fold", Some(is_open.to_string())),
        LineKind::Alone | LineKind::Folded => ("link", None),
    };
    html! {
        <th scope="row" class="of-name" title={name.clone()}>
            <div>
                <button type="button" {class} aria-expanded={expanded}><bdi>{name}</bdi></button>
                <small>{table.about_line(line)}</small>
            </div>
        </th>
    }
}

fn press(props: &Props, line: &TableLine, scope: &AppScope) -> Callback<MouseEvent> {
    if let Some(operation) = opens(line) {
        return scope.callback(move |_| {
            // The picture can take the focus once the page has been drawn again.
            Timeout::new(0, focus::focus_picture).forget();
            Message::Pick(Pick::Jump(Jump::choose(operation)))
        });
    }
    let family = props.table.row(line.first).family;
    scope.callback(move |_| Message::Arrange(Rearrangement::Toggle(family)))
}
