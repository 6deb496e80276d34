//! Figures as a reader wants them.

use std::fmt::Display;
use std::ops::Range;

/// A whole number with thousands separated: `50,257`.
pub fn count(n: impl Display) -> String {
    separate_thousands(&n.to_string())
}

fn separate_thousands(number: &str) -> String {
    let digits = number.trim_start_matches('-');
    let mut text = number[..number.len() - digits.len()].to_owned();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 tile`, `1,472 tiles`.
pub fn plural(n: impl Display, noun: &str) -> String {
    counted(n, noun, &format!("{noun}s"))
}

/// A count with a noun that has an irregular plural: `1 vertex`, `6 vertices`.
pub fn counted(n: impl Display, one: &str, many: &str) -> String {
    let n = count(n);
    let noun = if n == "1" { one } else { many };
    format!("{n} {noun}")
}

/// A value to `digits` significant digits, though never fewer than its whole part.
pub fn value(x: f64, digits: usize) -> String {
    /// Outside these sizes a value is written with an exponent, and at most three digits.
    const PLAIN_SIZES: Range<f64> = 1e-4..1e12;
    if x.is_nan() {
        return "NaN".into();
    }
    if x.is_infinite() {
        return if x > 0.0 { "∞" } else { "-∞" }.into();
    }
    if x != 0.0 && !PLAIN_SIZES.contains(&x.abs()) {
        let decimals = digits.clamp(1, 3) - 1;
        return format!("{x:.decimals$e}");
    }
    if x.fract() == 0.0 {
        return count(x as i64);
    }
    let whole_digits = libm::log10(x.abs()).floor() as isize + 1;
    let decimals = digits.saturating_add_signed(-whole_digits);
    if decimals == 0 {
        return count(x.round() as i64);
    }
    let text = format!("{x:.decimals$}");
    let (whole, fraction) = text.split_at(text.len() - decimals - 1);
    count(whole) + fraction.trim_end_matches('0').trim_end_matches('.')
}

/// A figure for an axis or a small cell: `950`, `12k`, `1.5M`.
pub fn compact(x: f64) -> String {
    match x.abs() {
        size if !(1e3..1e12).contains(&size) => value(x, 3),
        size if size < 1e6 => format!("{}k", value(x / 1e3, 3)),
        size if size < 1e9 => format!("{}M", value(x / 1e6, 3)),
        _ => format!("{}G", value(x / 1e9, 3)),
    }
}

/// A part of a whole, which is rounded to neither none nor all of it.
pub fn percent(part: u64, whole: u64) -> String {
    match (100.0 * part as f64 / whole.max(1) as f64).round() as u64 {
        0 if part > 0 => "under 1%".into(),
        100 if part < whole => "over 99%".into(),
        rounded => format!("{rounded}%"),
    }
}

pub fn duration(seconds: f64) -> String {
    if seconds < 1e-3 {
        format!("{} µs", value(seconds * 1e6, 3))
    } else {
        format!("{} ms", value(seconds * 1e3, 3))
    }
}

pub fn capitalised(words: &str) -> String {
    let mut characters = words.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

pub fn join<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

pub fn shape(sizes: &[usize]) -> String {
    format!("[{}]", join(sizes, ", "))
}

/// `3`, or `3–7` with both ends included.
pub fn range(range: &Range<usize>) -> String {
    if range.len() == 1 {
        range.start.to_string()
    } else {
        format!("{}–{}", range.start, range.end.saturating_sub(1))
    }
}

/// The first few ranges, and a count of the rest.
pub fn ranges(ranges: &[Range<usize>], most: usize) -> String {
    let shown = join(ranges.iter().take(most).map(range), ", ");
    match ranges.iter().skip(most).map(Range::len).sum::<usize>() {
        0 => shown,
        rest => format!("{shown} and {} more", count(rest)),
    }
}

/// The start of a user's text, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    clipped(text, 40)
}

/// A user's text on one line, without the characters that XML forbids, or those that would turn
/// round the text that follows it.
pub fn printable(text: &str) -> String {
    let sets_direction = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_no_character = |c| matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(|c: char| c.is_control() || sets_direction(c) || is_no_character(c), " ")
}

pub fn clipped(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A label in quotes, which show the space that a token often begins with.
pub fn quoted(label: &str) -> String {
    format!("\"{}\"", excerpt(&printable(&label.replace('\n', "\\n"))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_keep_their_whole_part() {
        let shown =
            [0.0, 9122457.0, -1234.56, 40.2988, 0.000123456, 1e-9, 99.999, f64::NEG_INFINITY]
                .map(|x| value(x, 4));
        assert_eq!(
            shown,
            ["0", "9,122,457", "-1,235", "40.3", "0.0001235", "1.00e-9", "100", "-∞"]
        );
    }
}
