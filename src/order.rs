//! Sorting and small maps. Each type that the standard sorts and trees meet adds a kilobyte or two to the site.

/// A stable sort.
pub fn sort_by_number<T>(items: &mut [T], key: impl Fn(&T) -> u64) {
    if !items.is_sorted_by_key(&key) {
        items.sort_by_cached_key(key);
    }
}

pub fn sort_and_dedup(numbers: &mut Vec<usize>) {
    sort_by_number(numbers, |&number| number as u64);
    numbers.dedup();
}

/// A key that orders by `first` and then by `second`. Both fit in 32 bits, as all offsets do.
pub fn pair(first: usize, second: usize) -> u64 {
    (first as u64) << 32 | second as u64
}

pub fn unpair(key: u64) -> (usize, usize) {
    ((key >> 32) as usize, key as u32 as usize)
}

/// A key that orders as the number does, with the two zeros equal.
pub fn real(x: f64) -> u64 {
    let bits = (x + 0.0).to_bits();
    if x < 0.0 { !bits } else { bits | 1 << 63 }
}

/// A sorted map for a few thousand keys at most.
pub struct SmallMap<K, V>(Vec<(K, V)>);

impl<K: Ord, V> SmallMap<K, V> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    fn find(&self, key: &K) -> Result<usize, usize> {
        self.0.binary_search_by(|(known, _)| known.cmp(key))
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        Some(&self.0[self.find(key).ok()?].1)
    }

    pub fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let place = self.find(&key).unwrap_or_else(|place| {
            self.0.insert(place, (key, make()));
            place
        });
        &mut self.0[place].1
    }

    pub fn entry(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or_insert_with(key, V::default)
    }

    pub fn as_slice(&self) -> &[(K, V)] {
        &self.0
    }
}

impl<K, V> IntoIterator for SmallMap<K, V> {
    type Item = (K, V);
    type IntoIter = std::vec::IntoIter<(K, V)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
