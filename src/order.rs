//! One sort for the whole crate. Each type that the standard sorts meet adds kilobytes to the page.

/// A stable sort.
pub fn sort_by_number<T>(items: &mut [T], key: impl Fn(&T) -> u64) {
    if !items.is_sorted_by_key(&key) {
        items.sort_by_cached_key(key);
    }
}

/// A key that orders by `first` and then by `second`. Both fit in 32 bits, as all offsets do.
pub fn pair(first: usize, second: usize) -> u64 {
    (first as u64) << 32 | second as u64
}

/// A key that orders as the number does, with the two zeros equal.
pub fn real(x: f64) -> u64 {
    let bits = (x + 0.0).to_bits();
    if x < 0.0 { !bits } else { bits | 1 << 63 }
}
