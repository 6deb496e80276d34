//! A table that grows with the panel rather than scrolling, and sorts if its rows have figures.

use super::controls::button;
use crate::app::ui::Sender;
use crate::core::words::count;
use crate::present::explain::Row;
use std::cmp::Reverse;
use yew::prelude::*;

/// Drawing a row for each of 1,472 tiles at every step would hold up the picture.
const ROWS_AT_A_TIME: usize = 100;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub head: Vec<String>,
    pub rows: Vec<Row>,
    pub scope: Sender,
}

#[derive(Clone, Copy, PartialEq)]
struct Order {
    column: usize,
    is_descending: bool,
}

#[function_component]
pub fn Table(Props { head, rows, scope }: &Props) -> Html {
    let order = use_state(|| None::<Order>);
    let most_rows = use_state(|| ROWS_AT_A_TIME);
    let is_sortable = rows.first().is_some_and(|row| !row.figures.is_empty());
    let mut sorted: Vec<_> = rows.iter().collect();
    match *order {
        Some(Order { column, is_descending: true }) => {
            sorted.sort_by_key(|row| Reverse(row.figures.get(column)));
        }
        Some(Order { column, .. }) => sorted.sort_by_key(|row| row.figures.get(column)),
        None => {}
    }

    let heading = |(column, name): (usize, &String)| match is_sortable {
        true => sorting_heading(name, column, order.clone()),
        false => html! { <th scope="col">{name}</th> },
    };
    let line = |Row { cells, jump, .. }: &Row| {
        let name = match jump {
            Some(jump) => button(cells[0].clone()).class("link").jumps(&scope.0, *jump),
            None => cells[0].as_str().into(),
        };
        row(name, &cells[1..])
    };
    let hidden = rows.len().saturating_sub(*most_rows);
    let body = sorted.into_iter().take(*most_rows).map(line).collect();
    let show_all = button(format!("Show the other {}", count(hidden))).class("link");
    html! {
        <>
            {table(head.iter().enumerate().map(heading).collect(), body)}
            if hidden > 0 { {show_all.on_click((move |_| most_rows.set(usize::MAX)).into())} }
        </>
    }
}

/// The first press puts the largest first, as that is what a reader looks for.
fn sorting_heading(name: &str, column: usize, order: UseStateHandle<Option<Order>>) -> Html {
    let present = order.filter(|order| order.column == column);
    let sort = present.map(|order| if order.is_descending { "descending" } else { "ascending" });
    let is_descending = !present.is_some_and(|order| order.is_descending);
    let resort = move |_| order.set(Some(Order { column, is_descending }));
    html! {
        <th scope="col" aria-sort={sort}>
            {button(name.to_owned()).class("sorts").on_click(resort.into())}
        </th>
    }
}

pub fn table(head: Html, body: Html) -> Html {
    html! { <table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table> }
}

pub fn row(name: Html, cells: &[String]) -> Html {
    let cell = |cell: &String| html! { <td>{cell}</td> };
    html! { <tr><th scope="row">{name}</th>{for cells.iter().map(cell)}</tr> }
}
