//! What one cell of a table holds.

use crate::core::scenario::Number;

/// The marks for a missing value, in any letter case.
const MISSING: [&str; 6] = ["na", "n/a", "#n/a", "<na>", "null", "none"];
/// What stands in for a number that could not be written.
const PLACEHOLDERS: [&str; 8] = ["-", "--", "–", "—", "?", ".", "..", "..."];
/// The spaces and apostrophes that group thousands, whatever the decimal mark is.
const GROUP_MARKS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
/// Longer text is not worth copying to see whether it is a number.
const LONGEST_NUMBER: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    Empty,
    /// A mark such as `NA`.
    Missing,
    /// A number written with digits alone, as headings and indices are.
    Whole,
    /// Any other number, with either decimal mark.
    Real,
    /// Text that may be meant as a number, such as `10%`, `about 1.5` or `#DIV/0!`.
    Unclear,
    /// Any other text, including dates.
    Word,
}

impl CellKind {
    pub fn of(text: &str) -> Self {
        let unsigned = text.trim_start_matches(['-', '+', '−']);
        if text.is_empty() {
            Self::Empty
        } else if is_missing(text) {
            Self::Missing
        } else if number(text, DecimalMark::Point)
            .or_else(|| number(text, DecimalMark::Comma))
            .is_some()
        {
            if is_digits(unsigned) { Self::Whole } else { Self::Real }
        } else if resembles_number(text) && !is_date(text) {
            Self::Unclear
        } else {
            Self::Word
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Whole | Self::Real)
    }
}

/// A table's decimal mark. The other of the two may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

pub fn number(text: &str, mark: DecimalMark) -> Option<f64> {
    let (decimal, grouping) = match mark {
        DecimalMark::Point => ('.', ','),
        DecimalMark::Comma => (',', '.'),
    };
    let is_group_mark = |c: char| c == grouping || GROUP_MARKS.contains(&c);
    let parse = |text: &str| text.parse().ok().map(|Number(value)| value);
    if text.len() > LONGEST_NUMBER || text.ends_with(',') {
        return None;
    }
    if !text.contains(|c| c == ',' || is_group_mark(c)) {
        return parse(text);
    }
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    let groups: Vec<_> = whole.trim_start_matches(['-', '+', '−']).split(is_group_mark).collect();
    if groups.len() > 1 && !are_thousands(&groups) {
        return None;
    }
    parse(&format!("{}.{fraction}", whole.replace(is_group_mark, "")))
}

/// Whether digits are grouped as in `1,234,567`, or as in India's `12,34,567`.
fn are_thousands(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else { return false };
    let has_middle_of = |digits| middle.iter().all(|group| group.len() == digits);
    groups.iter().all(|group| is_digits(group))
        && first.len() <= 3
        && !first.starts_with('0')
        && (has_middle_of(3) || has_middle_of(2))
        && last.len() == 3
}

pub fn is_missing(text: &str) -> bool {
    text.is_empty() || MISSING.iter().any(|mark| text.eq_ignore_ascii_case(mark))
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether text is one of a spreadsheet's errors, such as `#DIV/0!`.
pub fn is_error(text: &str) -> bool {
    text.starts_with('#') && text.ends_with(['!', '?']) && !text.contains(' ')
}

/// Whether text opens with a digit or ends with a fraction, or stands in for a number.
fn resembles_number(text: &str) -> bool {
    // R labels its rows `[1,]`, so a bracket is not passed over as a currency sign is.
    let opening = text.chars().find(|&c| c.is_alphanumeric() || c == '[');
    let last_word = text.rsplit(' ').next().unwrap_or_default();
    let last_word = last_word.strip_prefix(char::is_alphabetic).unwrap_or(last_word);
    opening.is_some_and(char::is_numeric)
        || last_word.contains(['.', ',']) && last_word.replace(',', ".").parse::<f64>().is_ok()
        || is_error(text)
        || PLACEHOLDERS.contains(&text)
}

/// Whether text is a date or a time, such as `2024-03`, `1/3/24`, `01.03.2024` or `12:30`.
pub fn is_date(text: &str) -> bool {
    let is_month = text.split_once('-').is_some_and(|(year, month)| {
        year.len() == 4 && month.len() == 2 && is_digits(year) && is_digits(month)
    });
    let has_three_parts = |mark| text.split(mark).filter(|part| !part.is_empty()).count() == 3;
    let is_day = text.len() >= "1/3/24".len() && ['-', '/', '.'].into_iter().any(has_three_parts);
    text.starts_with(|c: char| c.is_ascii_digit()) && (is_month || is_day || text.contains(':'))
}
