//! A tensor as NumPy's `.npy` file.

use crate::core::ipu::{ElementType, Word};
use crate::core::scenario::{Dataset, Numbers};
use crate::present::import::npy::MAGIC;
use half::f16;

const VERSION: [u8; 2] = [1, 0];
/// The values start at a multiple of this many bytes.
const ALIGNMENT: usize = 64;

/// The numbers as a file of their own type.
pub fn npy(Dataset { shape, numbers, .. }: &Dataset) -> Vec<u8> {
    match numbers {
        Numbers::Wide(wide) => {
            let mut bytes = header("<f8", shape);
            bytes.extend(wide.iter().flat_map(|x| x.to_le_bytes()));
            bytes
        }
        Numbers::Typed(values) => {
            let element = values.element;
            let mut bytes = header(dtype(element), shape);
            for &word in values.words.iter() {
                bytes.extend_from_slice(&bits(word, element).to_le_bytes()[..element.size()]);
            }
            bytes
        }
    }
}

fn header(dtype: &str, shape: &[usize]) -> Vec<u8> {
    let sizes: String = shape.iter().map(|size| format!("{size},")).collect();
    let text = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({sizes}), }}");
    let before_text = MAGIC.len() + VERSION.len() + size_of::<u16>();
    let length = (before_text + text.len() + 1).next_multiple_of(ALIGNMENT) - before_text;
    let padded = format!("{text:0$}\n", length - 1);
    [MAGIC, &VERSION, &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
}

fn dtype(element: ElementType) -> &'static str {
    match element {
        ElementType::Half => "<f2",
        ElementType::Float => "<f4",
        ElementType::Int => "<i4",
        ElementType::Unsigned => "<u4",
        ElementType::Bool => "|b1",
    }
}

/// Memory holds a half as a float, and the rest as they are.
fn bits(word: Word, element: ElementType) -> u32 {
    match element {
        ElementType::Half => f16::from_f32(f32::from_bits(word)).to_bits().into(),
        _ => word,
    }
}
