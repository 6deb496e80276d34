//! Shorter ways to write a scenario's long lists, so that they fit in a link.

use crate::core::ipu::ElementType;
use crate::core::scenario::{Dataset, Number, Numbers, Tensor, Values};
use crate::present::export::npy;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use json::Value;

/// Writes a tensor's listed values as an `.npy` file instead, if that is shorter. A float32 takes
/// about 19 characters as a decimal, and under 6 in base64.
pub fn pack_values(tensor: &mut Tensor) {
    let Some(listed) = tensor.data.as_ref().filter(|data| data.len() == tensor.elements()) else {
        return;
    };
    let values = || listed.iter().map(|&Number(value)| value);
    let numbers = if values().all(|value| f64::from(value as f32) == value || value.is_nan()) {
        let words = values().map(|value| (value as f32).to_bits()).collect();
        Numbers::Typed(Values::new(ElementType::Float, words))
    } else {
        values().collect()
    };
    let packed = BASE64_STANDARD.encode(npy(&Dataset::new(tensor.shape.clone(), numbers)));
    if json::to_string(listed).is_ok_and(|decimals| packed.len() < decimals.len()) {
        tensor.data = None;
        tensor.npy = Some(packed);
    }
}

/// Writes each number of a listed mapping as its difference from the one before. The ranges of a
/// regular layout then repeat, and deflate to almost nothing.
pub fn ranges_to_differences(scenario: &mut Value) {
    let mut previous = 0_i64;
    for_each_bound(scenario, false, &mut |bound| {
        bound.wrapping_sub(std::mem::replace(&mut previous, bound))
    });
}

/// Reverses [`ranges_to_differences`].
pub fn ranges_from_differences(scenario: &mut Value) {
    let mut bound = 0_i64;
    for_each_bound(scenario, false, &mut |difference| {
        bound = bound.wrapping_add(difference);
        bound
    });
}

/// Replaces each whole number in a list under the key `tiles`, which only mappings have.
fn for_each_bound(value: &mut Value, is_listed: bool, replace: &mut dyn FnMut(i64) -> i64) {
    match value {
        Value::Object(entries) => {
            for (key, entry) in entries {
                for_each_bound(entry, key == "tiles" && entry.is_array(), replace);
            }
        }
        Value::Array(items) => {
            items.iter_mut().for_each(|item| for_each_bound(item, is_listed, replace));
        }
        _ => {
            if is_listed && let Some(bound) = value.as_i64() {
                *value = replace(bound).into();
            }
        }
    }
}
