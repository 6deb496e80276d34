//! How a field's text becomes a value, and back. An empty field gives a setting its default.

use super::Control;
use crate::core::ipu::{Chip, ElementType, Function, Kernels};
use crate::core::scenario::{
    Carry, Dim, LayerKind, Listed, MappingKind, Number, Order, ReduceOp, parse_sizes,
};
use crate::core::words::{count, excerpt};
use crate::present::import::{self, Data, Doubt, Import, Question, TableAnswers};
use itertools::Itertools;
use std::num::NonZeroU32;

/// Longer lists than this are edited as files, not in a field.
const MOST_ITEMS: usize = 5_000;

/// A type of value that a field can hold.
pub trait FieldValue: Sized {
    const CONTROL: Control = Control::Line;

    fn read(text: &str) -> Result<Self, String>;

    /// It is `None` if the value is too long to show.
    fn write(&self) -> Option<String>;

    /// What reading the text skipped or changed, in words.
    fn remarks(_text: &str) -> String {
        String::new()
    }
}

impl<V: FieldValue> FieldValue for Option<V> {
    const CONTROL: Control = V::CONTROL;

    fn read(text: &str) -> Result<Self, String> {
        if text.trim().is_empty() { Ok(None) } else { V::read(text).map(Some) }
    }

    fn write(&self) -> Option<String> {
        self.as_ref().map_or(Some(String::new()), V::write)
    }

    fn remarks(text: &str) -> String {
        V::remarks(text)
    }
}

impl FieldValue for String {
    fn read(text: &str) -> Result<Self, String> {
        Ok(text.to_owned())
    }

    fn write(&self) -> Option<String> {
        Some(self.clone())
    }
}

impl FieldValue for bool {
    const CONTROL: Control = Control::Flag;

    fn read(text: &str) -> Result<Self, String> {
        match text {
            "true" => Ok(true),
            "false" | "" => Ok(false),
            _ => Err(format!("\"{}\" is not true or false", excerpt(text))),
        }
    }

    fn write(&self) -> Option<String> {
        Some(self.to_string())
    }
}

impl FieldValue for u32 {
    fn read(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let is_grouped = text.split(',').skip(1).all(|group| group.len() == 3);
        match text.replace(',', "").parse() {
            Ok(number) if is_grouped => Ok(number),
            _ => Err(format!("\"{}\" is not a whole number from 0", excerpt(text))),
        }
    }

    fn write(&self) -> Option<String> {
        Some(count(self))
    }
}

impl FieldValue for usize {
    fn read(text: &str) -> Result<Self, String> {
        u32::read(text).map(|number| number as usize)
    }

    fn write(&self) -> Option<String> {
        Some(count(self))
    }
}

impl FieldValue for NonZeroU32 {
    fn read(text: &str) -> Result<Self, String> {
        u32::read(text).ok().and_then(Self::new).ok_or_else(|| "write a whole number from 1".into())
    }

    fn write(&self) -> Option<String> {
        self.get().write()
    }
}

impl FieldValue for f64 {
    fn read(text: &str) -> Result<Self, String> {
        match text.trim().parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(number),
            _ => Err(format!("\"{}\" is not a number", excerpt(text.trim()))),
        }
    }

    fn write(&self) -> Option<String> {
        Some(json::json!(Number(*self)).to_string())
    }
}

/// Sizes, such as a shape.
impl FieldValue for Vec<usize> {
    fn read(text: &str) -> Result<Self, String> {
        parse_sizes(text)
    }

    fn write(&self) -> Option<String> {
        Some(self.iter().join(" × "))
    }
}

impl FieldValue for Dim {
    fn read(text: &str) -> Result<Self, String> {
        json::from_str(text).map_err(|_| format!("\"{}\" is not a dimension", excerpt(text.trim())))
    }

    fn write(&self) -> Option<String> {
        Some(self.to_string())
    }
}

impl FieldValue for Vec<Dim> {
    fn read(text: &str) -> Result<Self, String> {
        text.split([',', ' ', '[', ']']).filter(|dim| !dim.is_empty()).map(Dim::read).collect()
    }

    fn write(&self) -> Option<String> {
        Some(self.iter().join(", "))
    }
}

impl FieldValue for Vec<Number> {
    const CONTROL: Control = Control::Lines;

    fn read(text: &str) -> Result<Self, String> {
        json::from_str(text).or_else(|_| Ok(read_values(text)?.values.iter().map(Number).collect()))
    }

    fn write(&self) -> Option<String> {
        let plain = |number| json::json!(number).to_string().replace('"', "");
        (self.len() <= MOST_ITEMS).then(|| self.iter().map(plain).join(", "))
    }

    fn remarks(text: &str) -> String {
        read_values(text).map(|data| data.remarks.iter().join(" ")).unwrap_or_default()
    }
}

/// What each tile holds, as ranges or as regions.
impl FieldValue for Vec<Vec<Listed>> {
    const CONTROL: Control = Control::Lines;

    fn read(text: &str) -> Result<Self, String> {
        const FORM: &str = "write a list for each tile: [[[0,8]],[[8,16]]] is two tiles with one \
                            [begin, end) range each, and a region is a list of such ranges";
        json::from_str(text).map_err(|_| FORM.into())
    }

    fn write(&self) -> Option<String> {
        let ranges: usize = self.iter().flatten().map(|item| item.pairs().len()).sum();
        (ranges <= MOST_ITEMS).then(|| json::json!(self).to_string())
    }
}

/// Each of these enums is read from any of its spellings.
macro_rules! named_text {
    ($($type:ty),+) => {$(
        impl FieldValue for $type {
            fn read(text: &str) -> Result<Self, String> {
                text.parse()
            }

            fn write(&self) -> Option<String> {
                Some(self.to_string())
            }
        }
    )+};
}

named_text!(Carry, Chip, ElementType, Function, Kernels, LayerKind, MappingKind, Order, ReduceOp);

fn read_values(text: &str) -> Result<Data, String> {
    match import::read_text(text, &TableAnswers::default())
        .map_err(|problem| problem.to_string())?
    {
        Import::Data(data) => Ok(data),
        Import::Question(Question { doubt: doubt @ Doubt::Mistake(_), .. }) => Err(doubt.cause()),
        Import::Question(question) => Err(format!(
            "{}; put the values in brackets, or paste them outside this field to choose",
            question.doubt.cause()
        )),
        _ => Err("these are not values".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(text: &str) -> Result<Vec<f64>, String> {
        Ok(Vec::<Number>::read(text)?.into_iter().map(|number| number.0).collect())
    }

    #[test]
    fn commas_separate_values_only_where_they_can_mean_nothing_else() {
        for text in ["1,2,3,4", "1, 2, 3, 4", "1 2 3 4", "[[1,2], [3,4]]", "1,2\n3,4", "1; 2; 3; 4"]
        {
            assert_eq!(numbers(text), Ok(vec![1.0, 2.0, 3.0, 4.0]), "{text}");
        }
        for text in ["1,000 2,000", "1,000", "1,500 2"] {
            assert!(numbers(text).unwrap_err().contains("comma"), "{text}");
        }
        assert_eq!(numbers("1,5; 2,5"), Ok(vec![1.5, 2.5]));
        assert!(Vec::<Number>::remarks("1,5; 2,5").contains("decimal marks"));
    }

    #[test]
    fn ranges_need_a_list_for_each_tile() {
        let read = Vec::<Vec<Listed>>::read;
        assert_eq!(read("[[[0,16]], []]"), Ok(vec![vec![Listed::Range([0, 16])], vec![]]));
        assert!(read("[[0,16],[16,32]]").unwrap_err().contains("for each tile"));
    }
}
