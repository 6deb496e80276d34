use crate::ipu::ElementType;
use crate::scenario::{Dataset, Numbers};
use half::f16;
use npyz::{AutoSerialize, WriteOptions, WriterBuilder};

/// The numbers as an `.npy` file of their own type.
pub fn npy(Dataset { shape, numbers }: &Dataset) -> Vec<u8> {
    let values = match numbers {
        Numbers::Wide(wide) => return write(shape, wide.iter().copied()),
        Numbers::Typed(values) => values,
    };
    let words = values.words.iter().copied();
    match values.element {
        ElementType::Half => write(shape, words.map(|word| f16::from_f32(f32::from_bits(word)))),
        ElementType::Float => write(shape, words.map(f32::from_bits)),
        ElementType::Int => write(shape, words.map(|word| word as i32)),
        ElementType::Unsigned => write(shape, words),
        ElementType::Bool => write(shape, words.map(|word| word != 0)),
    }
}

fn write<T: AutoSerialize>(shape: &[usize], values: impl Iterator<Item = T>) -> Vec<u8> {
    let (mut bytes, shape): (_, Vec<_>) = (Vec::new(), shape.iter().map(|&size| size as u64).collect());
    let written =
        WriteOptions::new().default_dtype().shape(&shape).writer(&mut bytes).begin_nd().and_then(|mut file| {
            file.extend(values)?;
            file.finish()
        });
    written.expect("the values match their shape, and memory takes every write");
    bytes
}
