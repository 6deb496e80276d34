//! An index with the key that it is sorted by.

/// Ordered by key, and then by index. As one word it is compared without a branch, which makes
/// sorts and heaps of millions of them several times as fast as those of pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Keyed(u64);

impl Keyed {
    /// The limit on elements keeps every index within 32 bits.
    #[inline]
    pub fn new(key: u32, index: usize) -> Self {
        Self(u64::from(key) << u32::BITS | index as u64)
    }

    #[inline]
    pub fn key(self) -> u32 {
        (self.0 >> u32::BITS) as u32
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as u32 as usize
    }
}
