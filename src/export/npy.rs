use crate::import::npy::MAGIC;
use crate::ipu::ElementType;
use crate::scenario::{Dataset, Numbers};
use half::f16;

/// The numbers as an `.npy` file of their own type.
pub fn npy(Dataset { shape, numbers }: &Dataset) -> Vec<u8> {
    let dtype = match numbers {
        Numbers::Wide(_) => "<f8",
        Numbers::Typed(values) => ["<f2", "<f4", "<i4", "<u4", "|b1"][values.element as usize],
    };
    let sizes: String = shape.iter().map(|size| format!("{size},")).collect();
    let mut header =
        format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({sizes}), }}");
    // The values start on a 64-byte boundary.
    header += &" ".repeat(63 - (10 + header.len()) % 64);
    header.push('\n');
    let mut bytes =
        [MAGIC, &[1, 0], &(header.len() as u16).to_le_bytes(), header.as_bytes()].concat();
    match numbers {
        Numbers::Wide(wide) => wide.iter().for_each(|x| bytes.extend_from_slice(&x.to_le_bytes())),
        Numbers::Typed(values) => {
            for &word in values.words.iter() {
                let is_half = values.element == ElementType::Half;
                let bits = if is_half {
                    f16::from_f32(f32::from_bits(word)).to_bits().into()
                } else {
                    word
                };
                bytes.extend_from_slice(&bits.to_le_bytes()[..values.element.size()]);
            }
        }
    }
    bytes
}
