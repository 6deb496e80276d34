//! A printed tensor, which is its bracketed numbers, whatever surrounds them.
//!
//! ```text
//! float v[2][3] = {{1.5f, 2, 3}, {4, 5, 6}};      a subscript is not a list
//! Out[3]: tensor([1.5, 2.5], dtype=torch.float16)
//! [np.float64(1.5), np.float64(2.5)]              a call around a number is that number
//! ```

use super::{Data, Remark};
use crate::core::layout::shape;
use crate::core::problem::{Problem, Result, refuse};
use crate::core::scenario::{Dataset, Number, Numbers, limits};
use crate::core::words::{count, excerpt, plural};

const OPENERS: [char; 2] = ['[', '{'];
const CLOSERS: [char; 2] = [']', '}'];

/// `None` if the text has more numbers outside brackets than inside, as a table does.
pub fn read(text: &str) -> Result<Option<Data>> {
    let as_lists;
    let text = if text.trim_start().starts_with('(') && !text.contains(OPENERS) {
        as_lists = text.replace('(', "[").replace(')', "]");
        &as_lists
    } else {
        text
    };
    if !text.contains(OPENERS) {
        return Ok(None);
    }
    let Division { lists, numbers_outside } = divide(text);
    let Some(&list) = lists.iter().max_by_key(|list| words(list).count()) else { return Ok(None) };
    if numbers_outside > 0 && numbers(list).nth(numbers_outside).is_none() {
        return Ok(None);
    }
    let values = match nested_rows(list) {
        Some(nested) => parse(&nested)?,
        None => parse(list)?,
    };
    let is_shape = |other: &str| numbers(other).eq(values.shape.iter().map(|&size| size as f64));
    if lists.iter().any(|&other| !std::ptr::eq(other, list) && !is_shape(other)) {
        refuse!("", "there is more than one list here; put one pair of brackets round it all");
    }
    let has_surroundings = list.len() < text.trim().len();
    let remarks = Vec::from_iter(has_surroundings.then_some(Remark::SurroundingsSkipped));
    Ok(Some(Data { values, element: None, remarks, preview: None }))
}

/// MATLAB's and Julia's `[1 2; 3 4]` as a list of lists. `None` for any other list.
fn nested_rows(list: &str) -> Option<String> {
    let inside = list.trim_start_matches(OPENERS).strip_suffix(CLOSERS)?.trim_end_matches(CLOSERS);
    let rows = inside.split(';').filter(|row| !row.trim().is_empty());
    let is_matrix = !inside.contains(OPENERS)
        && rows.clone().nth(1).is_some()
        && rows.clone().any(|row| words(row).nth(1).is_some());
    is_matrix.then(|| format!("[[{}]]", crate::core::words::join(rows, "],[")))
}

struct Division<'a> {
    /// The outermost brackets that hold numbers, other than subscripts.
    lists: Vec<&'a str>,
    /// Those in no brackets or parentheses at all.
    numbers_outside: usize,
}

fn divide(text: &str) -> Division<'_> {
    let mut lists = Vec::new();
    let mut outside = String::new();
    let mut parentheses = 0_usize;
    let mut at = 0;
    // Whether the last thing was a name, or a subscript of one.
    let mut follows_name = false;
    while let Some(c) = text[at..].chars().next() {
        if OPENERS.contains(&c) {
            let group = bracketed(&text[at..]);
            at += group.len();
            // C++ also sets a tensor's braces directly after its name.
            let is_subscript = follows_name && (c == '[' || text[at..].contains(OPENERS));
            if !is_subscript && opens_with_number(group) {
                lists.push(group);
            }
            follows_name = is_subscript;
            continue;
        }
        match c {
            '(' => parentheses += 1,
            ')' => parentheses = parentheses.saturating_sub(1),
            _ if parentheses == 0 => outside.push(c),
            _ => {}
        }
        follows_name = c.is_alphanumeric() || c == '_';
        at += c.len_utf8();
    }
    Division { lists, numbers_outside: numbers(&outside).count() }
}

/// From an opening bracket to the one that closes it, or to the end.
fn bracketed(text: &str) -> &str {
    let mut depth = 0_usize;
    for (at, c) in text.char_indices() {
        if OPENERS.contains(&c) {
            depth += 1;
        } else if CLOSERS.contains(&c) {
            depth -= 1;
            if depth == 0 {
                return &text[..=at];
            }
        }
    }
    text
}

/// A bracketed remark, such as a log's time or `[ CPUFloatType{2,3} ]`, begins with a word.
fn opens_with_number(group: &str) -> bool {
    let is_call = group.contains('(');
    words(group).next().is_none_or(|first| is_call || is_dots(first) || number(first).is_ok())
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || "[]{}(),;".contains(c)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

fn numbers(text: &str) -> impl Iterator<Item = f64> {
    words(text).filter_map(|word| number(word).ok())
}

fn is_dots(word: &str) -> bool {
    word.contains("...") || word.contains('…')
}

/// A number, with any of C's suffixes for its type, or the module that Python names it through.
fn number(word: &str) -> std::result::Result<f64, String> {
    let bare = word.trim_matches('"');
    let exact = bare.parse::<Number>();
    let parsed = exact.or_else(|cause| {
        let (sign, unsigned) = bare.split_at(usize::from(bare.starts_with('-')));
        match unsigned.rsplit_once('.') {
            Some((module, name)) if module.chars().all(char::is_alphabetic) && name.len() == 3 => {
                format!("{sign}{name}").parse()
            }
            _ => bare.trim_end_matches(['f', 'F', 'u', 'U', 'l', 'L']).parse(),
        }
        .map_err(|_: String| cause)
    });
    parsed.map(|Number(value)| value)
}

/// Lists within lists, which must be equally long at each depth.
#[derive(Default)]
struct Nest {
    values: Vec<f64>,
    /// The length of the lists at each depth, once one has ended.
    sizes: Vec<Option<usize>>,
    /// The items so far in each list that is open.
    open: Vec<usize>,
    /// How many lists enclose each number.
    depth_of_numbers: Option<usize>,
}

fn parse(list: &str) -> Result<Dataset> {
    let mut nest = Nest::default();
    let mut calls = 0_usize;
    for token in list.split_inclusive(is_separator) {
        let word = token.trim_end_matches(is_separator);
        if is_dots(word) {
            refuse!("", "this print was abridged with \"...\"; save the whole array instead");
        }
        let names_call = token.ends_with('(');
        let is_keyword_argument = calls > 0 && word.contains('=');
        if !word.is_empty() && !names_call && !is_keyword_argument {
            nest.push(word)?;
        }
        match token.chars().next_back() {
            Some('(') if !word.is_empty() => calls += 1,
            Some(')') if calls > 0 => calls -= 1,
            Some('[' | '{' | '(') => nest.open_list()?,
            Some(']' | '}' | ')') => nest.close_list()?,
            _ => {}
        }
    }
    let shape: Vec<_> = nest.sizes.into_iter().flatten().collect();
    if !nest.open.is_empty() {
        refuse!("", "a list is never closed");
    }
    if nest.depth_of_numbers != Some(shape.len()) || shape::elements(&shape) != nest.values.len() {
        refuse!("", "the lists are not all nested equally deeply");
    }
    Ok(Dataset::new(shape, Numbers::Wide(nest.values.into())))
}

impl Nest {
    fn count_item(&mut self) {
        if let Some(items) = self.open.last_mut() {
            *items += 1;
        }
    }

    fn push(&mut self, word: &str) -> Result<()> {
        let place = || format!("number {}", count(self.values.len() + 1));
        let value = number(word).map_err(|cause| Problem::at(place(), cause))?;
        if *self.depth_of_numbers.get_or_insert(self.open.len()) != self.open.len() {
            refuse!(place(), "{} is not nested as deeply as the numbers before it", excerpt(word));
        }
        if self.values.len() == limits::SIMULATED_REDUCTION_ELEMENTS {
            refuse!(
                "",
                "there are more than {} numbers, which is the limit",
                count(self.values.len())
            );
        }
        self.count_item();
        self.values.push(value);
        Ok(())
    }

    fn open_list(&mut self) -> Result<()> {
        if self.open.len() == limits::RANK {
            refuse!("", "the lists are nested more than {} deep, which is the limit", limits::RANK);
        }
        self.count_item();
        self.open.push(0);
        if self.sizes.len() < self.open.len() {
            self.sizes.push(None);
        }
        Ok(())
    }

    fn close_list(&mut self) -> Result<()> {
        let Some(items) = self.open.pop() else { refuse!("", "a list is closed twice") };
        let size = *self.sizes[self.open.len()].get_or_insert(items);
        let which = || format!("the list that ends after number {}", count(self.values.len()));
        if items == 0 {
            refuse!("", "{} is empty", which());
        }
        if items != size {
            refuse!(
                "",
                "{} has {}, but those like it have {}",
                which(),
                plural(items, "item"),
                count(size)
            );
        }
        Ok(())
    }
}
