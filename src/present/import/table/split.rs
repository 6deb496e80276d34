//! Cutting text into lines and cells. Both are slices of the text, so a line of any length is
//! never copied, as it would be by a CSV library that reads a record at a time.

use std::iter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Separator {
    Tab,
    Semicolon,
    Bar,
    Comma,
    /// Any run of spaces and tabs.
    Spaces,
    /// Each line is one cell, whose commas are part of its number.
    Nothing,
}

impl Separator {
    fn matches(self, byte: u8) -> bool {
        match self {
            Self::Tab => byte == b'\t',
            Self::Semicolon => byte == b';',
            Self::Bar => byte == b'|',
            Self::Comma => byte == b',',
            Self::Spaces => byte == b' ' || byte == b'\t',
            Self::Nothing => false,
        }
    }

    /// A line's cells, without the quotation marks and spaces around them.
    pub fn cells(self, line: &str) -> impl Iterator<Item = &str> + Clone {
        let mut rest = Some(line);
        iter::from_fn(move || {
            let text = match self {
                Self::Spaces => Some(rest?.trim_start()).filter(|text| !text.is_empty())?,
                _ => rest?.trim_start_matches(' '),
            };
            let quoted = quoted_length(text);
            let after = text.bytes().skip(quoted).position(|byte| self.matches(byte));
            let end = after.map_or(text.len(), |after| quoted + after);
            rest = text.get(end + 1..);
            let cell = text[..end].trim();
            Some(if cell.len() == quoted && quoted > 0 { cell[1..quoted - 1].trim() } else { cell })
        })
    }
}

/// Every line that is not empty. A quoted cell may hold line ends.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    iter::from_fn(move || {
        rest = rest.trim_start_matches(['\r', '\n']);
        let bytes = rest.as_bytes();
        let mut end = 0;
        while end < bytes.len() && !matches!(bytes[end], b'\r' | b'\n') {
            let opens_quote =
                bytes[end] == b'"' && (end == 0 || b",;\t|".contains(&bytes[end - 1]));
            end += if opens_quote { quoted_length(&rest[end..]).max(1) } else { 1 };
        }
        let line;
        (line, rest) = rest.split_at(end);
        (!line.is_empty()).then_some(line)
    })
}

/// The length of the quoted cell that opens the text, with its quotation marks, or 0 if none does.
fn quoted_length(text: &str) -> usize {
    let Some(mut rest) = text.strip_prefix('"') else { return 0 };
    while let Some((_, after)) = rest.split_once('"') {
        match after.bytes().next() {
            Some(b'"') => rest = &after[1..],
            Some(next) if !b",;\t| \r\n".contains(&next) => break,
            _ => return text.len() - after.len(),
        }
    }
    0
}
