//! A table of words and numbers.

use crate::present::draw::layout::{Block, Width, by_width, column, row, rule, text};
use crate::present::draw::sizes::Space;
use crate::present::draw::theme::Theme;

/// Each column is as wide as its longest cell. If there is too little room, the cells wrap.
pub fn table<'a>(
    theme: Theme,
    size: f64,
    head: Vec<String>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Block<'a> {
    let style = theme.text(size);
    let rows: Vec<_> = rows.into_iter().collect();
    let width_of = |index: usize| {
        let cells = rows.iter().chain([&head]).filter_map(|cells| cells.get(index));
        cells.map(|cell| style.bold().width(cell)).fold(0.0, f64::max).ceil()
    };
    let widths: Vec<_> = (0..head.len()).map(width_of).collect();
    by_width(move |room| {
        let fits = widths.iter().map(|width| width + Space::MEDIUM).sum::<f64>() <= room;
        // Short cells cannot wrap, so long ones give up more than their proportion.
        let width =
            |&width: &f64| if fits { Width::Pixels(width) } else { Width::Shares(width.sqrt()) };
        let line = |cells: &[String], style| {
            let texts = cells.iter().map(|cell| text(cell, style));
            row(Space::MEDIUM, widths.iter().map(width).zip(texts))
        };
        let body = rows.iter().map(|cells| line(cells, style));
        column(Space::HAIR, [line(&head, style.bold()), rule()].into_iter().chain(body))
    })
}
