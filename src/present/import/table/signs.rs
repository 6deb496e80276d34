//! What tells labels from values at a table's edges, and a decimal comma from a separator.

use super::body::{Body, counts_from_zero};
use super::cells::{Cell, is_comment};
use super::row::Headings;
use itertools::Itertools;
use std::ops::RangeInclusive;

const YEARS: RangeInclusive<f64> = 1900.0..=2100.0;

pub enum Verdict {
    Values,
    Labels,
    InDoubt,
}

/// Whether the first row of numbers names the columns.
pub fn header(body: &Body) -> Verdict {
    let top = body.top();
    if body.has_headings() || body.first_column.is_empty() {
        return Verdict::Values;
    }
    // Above an index, the corner is empty or holds the index's name.
    let has_corner = top.len() > 1 && matches!(top[0], Cell::Empty | Cell::Word);
    let names = &top[usize::from(has_corner)..];
    let Some(numbers) = whole_numbers(names) else {
        // Names may be fractions too, such as the settings of an experiment.
        let has_axes = top[0] == Cell::Empty && rises(names) && rises(&body.first_column);
        return if has_axes { Verdict::InDoubt } else { Verdict::Values };
    };
    let is_like_names = counts_from_zero(names) || numbers.iter().all(|name| YEARS.contains(name));
    let rises = rises(names);

    let below = &body.first_column;
    let is_index_below = counts_from_zero(below) || below.iter().all(|cell| *cell == Cell::Word);
    let has_whole_below = below.iter().any(|cell| matches!(cell, Cell::Whole(_)));
    let is_all_real = body.whole_inside == 0 && (has_corner || !has_whole_below);
    let is_mostly_real = body.real_inside > body.whole_inside;
    if body.is_first_row_short
        || top[0] == Cell::Empty && is_index_below && (is_like_names || rises)
        || counts_from_zero(names) && is_all_real
    {
        Verdict::Labels
    } else if is_like_names || is_mostly_real && (rises || is_all_real && numbers.len() > 1) {
        Verdict::InDoubt
    } else {
        Verdict::Values
    }
}

/// Whether the first column of numbers names the rows.
pub fn index(body: &Body, has_header: bool) -> Verdict {
    if body.width() == 1 {
        return Verdict::Values;
    }
    let corner = body.top()[0];
    let mut column = body.first_column.clone();
    if !has_header {
        column.insert(0, corner);
    }
    let is_nameless = match body.headings {
        Some(Headings::OfAllColumns) => false,
        Some(Headings::WithEmptyCorner) => true,
        // Any title of the right number of words is one short, so that needs more to go on.
        Some(Headings::OneShort) => counts_from_zero(&column) && column.len() > 1,
        None => has_header && corner == Cell::Empty,
    };
    let is_only_title = body.headings == Some(Headings::OneShort) && body.width() == 2;
    let has_names = has_header || body.headings.is_some() && !is_only_title;
    let is_named_corner = has_header && corner == Cell::Word;
    let Some(numbers) = whole_numbers(&column) else {
        return if is_nameless { Verdict::InDoubt } else { Verdict::Values };
    };
    let steps = || numbers.iter().tuple_windows().map(|(a, b)| b - a);
    let is_mostly_real = body.real_inside > body.whole_inside;
    let counts =
        steps().all(|step| step == 1.0) && (numbers[0] == 0.0 || has_names && numbers[0] == 1.0);
    let rises = steps().all(|step| step > 0.0);
    if is_nameless && !is_only_title {
        Verdict::Labels
    } else if is_named_corner
        || is_nameless
        || numbers.len() > 1
            && (counts || rises && is_mostly_real && (has_names || body.whole_inside == 0))
    {
        Verdict::InDoubt
    } else {
        Verdict::Values
    }
}

fn rises(cells: &[Cell]) -> bool {
    cells.len() > 1 && cells.iter().tuple_windows().all(|(a, b)| a.value() < b.value())
}

fn whole_numbers(cells: &[Cell]) -> Option<Vec<f64>> {
    let whole = |cell: &Cell| if let Cell::Whole(value) = cell { Some(*value) } else { None };
    cells.iter().map(whole).collect()
}

/// The first line with a comma that may be a decimal mark, if the text could be one such column.
///
/// Plain pairs such as `1,2` are two columns, unless something suggests otherwise: a heading of
/// only one cell, a value with no comma, or digits such as `05` that no one writes alone.
pub fn decimal_commas(text: &str) -> Option<usize> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit());
    let is_whole = |text: &str| is_digits(text.strip_prefix('-').unwrap_or(text));
    let mut first_comma = None;
    let mut is_suggested = false;
    let mut has_values = false;
    let text_lines = text.split_terminator(if text.contains('\n') { '\n' } else { '\r' });
    for (number, line) in (1..).zip(text_lines.map(str::trim)) {
        match line.split_once(',') {
            _ if line.is_empty() || is_comment(line) => {}
            Some((whole, fraction)) if is_whole(whole) && is_digits(fraction) => {
                first_comma.get_or_insert(number);
                has_values = true;
                is_suggested |= whole == "-0" || fraction.len() > 1 && fraction.starts_with('0');
            }
            None if is_whole(line) => {
                has_values = true;
                is_suggested = true;
            }
            _ if has_values || Cell::of(line.split(',').next()?.trim(), false).is_number() => {
                return None;
            }
            // Only the last line of words can be the heading.
            heading => is_suggested = heading.is_none(),
        }
    }
    first_comma.filter(|_| is_suggested)
}
