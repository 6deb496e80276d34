//! Numbers as text: CSV and its cousins, or nested lists as Python and C++ print them.

use crate::problem::{Problem, Result, refuse};
use crate::scenario::{Dataset, Number, Numbers, limits};
use crate::words::{count, excerpt, plural};

pub fn read_numbers(text: &str) -> Result<Dataset> {
    let list = text.trim_start().trim_start_matches("array(").trim_start_matches("tensor(");
    let mut numbers = Vec::new();
    let shape = if list.starts_with(['[', '{']) {
        nested(list, &mut numbers)
    } else {
        table(text, &mut numbers)
    }?;
    if numbers.is_empty() {
        refuse!(
            "",
            "there are no numbers here; tilescope reads scenario files, .npy, CSV and tile mappings"
        );
    }
    Ok(Dataset { shape, numbers: Numbers::Wide(numbers) })
}

fn push(numbers: &mut Vec<f64>, x: f64) -> Result<()> {
    if numbers.len() == limits::SIMULATED_REDUCTION_ELEMENTS {
        refuse!("", "there are more than {} numbers, which is the limit", count(numbers.len()));
    }
    numbers.push(x);
    Ok(())
}

fn table(text: &str, numbers: &mut Vec<f64>) -> Result<Vec<usize>> {
    // Titles come first, so the last line is the surest sample of the data.
    let has_data = |line: &&str| {
        line.contains(|c: char| c.is_ascii_alphanumeric()) && !line.trim_start().starts_with('#')
    };
    let sample = text.rsplit(['\r', '\n']).find(has_data).unwrap_or_default().trim_matches(' ');
    let separator =
        [b'\t', b';', b'|', b','].into_iter().find(|&mark| sample.contains(char::from(mark)));
    // A lone last value may be a row that was cut short, so commas above it are not taken for decimal marks.
    let separator = separator.or((!sample.contains(' ')).then_some(b','));
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator.unwrap_or(b'\t'));
    let (mut width, mut rows) = (0, 0);
    // Signs of what pandas adds to a table.
    let (mut indexed_width, mut counts_columns) = (None, false);
    for record in reader.from_reader(text.as_bytes()).records() {
        let record = record.map_err(|error| Problem::new(error.to_string()))?;
        let line =
            || format!("line {}", line_of(text, record.position().map_or(0, csv::Position::byte)));
        let mut cells: Vec<_> = match separator {
            Some(_) => record.iter().map(str::trim).collect(),
            None => record.iter().flat_map(str::split_whitespace).collect(),
        };
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        if cells.first().is_none_or(|first| is_comment(first)) {
            continue;
        }
        if rows == 0 && is_heading(&cells, separator) {
            indexed_width = cells[0].is_empty().then_some(cells.len());
            continue;
        }
        if indexed_width == Some(cells.len()) {
            refuse!(
                line(),
                "the first column has no name, so it looks like an index; save the file without it"
            );
        }
        if rows == 1 && counts_columns && cells.iter().all(|cell| cell.contains('.')) {
            refuse!(
                line(),
                "the row above, 0, 1, 2…, could be column names; remove it, or write its values as 0.0, 1.0…"
            );
        }
        counts_columns = rows == 0
            && cells.len() > 2
            && (0..).zip(&cells).all(|(at, cell)| cell.parse() == Ok(at));
        for (column, cell) in (1..).zip(&cells) {
            let place = || format!("{}, column {column}", line());
            push(
                numbers,
                cell_value(cell, separator).map_err(|cause| Problem::at(place(), cause))?,
            )?;
        }
        if rows > 0 && cells.len() != width {
            refuse!(
                line(),
                "has {}, but the rows above have {}",
                plural(cells.len(), "value"),
                count(width)
            );
        }
        (width, rows) = (cells.len(), rows + 1);
    }
    Ok(if rows == 1 || width == 1 { vec![numbers.len()] } else { vec![rows, width] })
}

/// The reader's positions stop before any empty lines that precede a record.
fn line_of(text: &str, byte: u64) -> usize {
    let (before, after) = text.split_at_checked(byte as usize).unwrap_or((text, ""));
    let skipped = after.split_inclusive('\n').take_while(|line| line.trim().is_empty());
    1 + before.matches('\n').count() + skipped.count()
}

/// Spreadsheets' errors, such as `#N/A` and `#DIV/0!`, are not comments.
fn is_comment(cell: &str) -> bool {
    let is_error = cell == "#N/A" || cell.ends_with(['!', '?']) && !cell.contains(' ');
    cell.starts_with('#') && !is_error
}

/// A title or column names: words, perhaps with a number among them, but not a row with a slip in it.
fn is_heading(cells: &[&str], separator: Option<u8>) -> bool {
    let is_gap = |cell: &str| {
        cell.starts_with('#')
            || ["n/a", "na", "null", "none"].iter().any(|gap| cell.eq_ignore_ascii_case(gap))
    };
    let is_letter = |c: char| c.is_ascii_alphabetic() || !c.is_ascii();
    let is_word =
        |cell: &&&str| cell.contains(is_letter) && !is_gap(cell) && cell.parse::<Number>().is_err();
    let (words, values) = (
        cells.iter().filter(is_word).count(),
        cells.iter().filter(|cell| cell_value(cell, separator).is_ok()).count(),
    );
    let starts_with_digit = cells[0].starts_with(|c: char| c.is_numeric() || "-−".contains(c));
    words > 0 && !starts_with_digit && (values == 0 || separator.is_none() && words >= values)
}

fn cell_value(cell: &str, separator: Option<u8>) -> std::result::Result<f64, String> {
    if cell.is_empty() {
        return Err("is empty; if the first column is an index, save the file without it".into());
    }
    // Where commas do not separate cells, one may be a decimal mark, unless it could as well mark thousands.
    let Some((whole, fraction)) = cell.split_once(',') else {
        return cell.parse().map(|Number(x)| x);
    };
    if separator != Some(b';') && fraction.len() == 3 && whole.trim_start_matches('-') != "0" {
        return Err(format!(
            "the comma in \"{}\" could mark decimals or thousands; write a point, or nothing",
            excerpt(cell)
        ));
    }
    format!("{whole}.{fraction}")
        .parse()
        .map(|Number(x)| x)
        .map_err(|_: String| format!("\"{}\" is not a number", excerpt(cell)))
}

/// Lists within lists, which must be equally long at each depth.
fn nested(text: &str, numbers: &mut Vec<f64>) -> Result<Vec<usize>> {
    let (mut shape, mut open, mut leaf_depth) =
        (Vec::<Option<usize>>::new(), Vec::<usize>::new(), None);
    let is_mark = |c: char| c.is_whitespace() || "[]{},".contains(c);
    let mut rest = text;
    for piece in text.split_inclusive(is_mark) {
        rest = &rest[piece.len()..];
        let place = || format!("number {}", count(numbers.len() + 1));
        let word = piece.trim_end_matches(is_mark);
        if !word.is_empty() {
            let Number(x) = word.parse().map_err(|cause| Problem::at(place(), cause))?;
            if *leaf_depth.get_or_insert(open.len()) != open.len() {
                refuse!(place(), "is not nested as deeply as the numbers before it");
            }
            open.last_mut().into_iter().for_each(|items| *items += 1);
            push(numbers, x)?;
        }
        if piece.ends_with(['[', '{']) {
            if open.len() == limits::RANK {
                refuse!(
                    "",
                    "the lists are nested more than {} deep, which is the limit",
                    limits::RANK
                );
            }
            open.last_mut().into_iter().for_each(|items| *items += 1);
            open.push(0);
            shape.resize(shape.len().max(open.len()), None);
        } else if let Some(items) = open.pop_if(|_| piece.ends_with([']', '}'])) {
            let size = *shape[open.len()].get_or_insert(items);
            if size != items || items == 0 {
                refuse!(
                    "",
                    "the list that ends after number {} has {}, but those like it have {}",
                    count(numbers.len()),
                    plural(items, "item"),
                    count(size)
                );
            }
            if open.is_empty() {
                if rest.contains(['[', '{'])
                    || rest.trim_start_matches(is_mark).starts_with(|c: char| c.is_ascii_digit())
                {
                    refuse!(
                        "",
                        "more follows the first list; put one pair of brackets round it all"
                    );
                }
                return Ok(shape.into_iter().flatten().collect());
            }
        }
    }
    refuse!("", "a list is never closed")
}
