//! Tiles, IPUs, bytes, cycles and clocks, each as a type of its own.

use crate::core::words;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Tile(u16);

impl Tile {
    /// Finds its item in a list that has at most one for each tile, in order. Most lists lack few
    /// tiles, and then there are few places where it can be.
    pub fn find_in<T>(self, list: &[T], tile_of: impl Fn(&T) -> Self) -> Option<&T> {
        let lacking = tile_of(list.last()?).index() + 1 - list.len();
        let end = list.len().min(self.index() + 1);
        let candidates = list.get(self.index().saturating_sub(lacking)..end)?;
        Some(&candidates[candidates.binary_search_by_key(&self, tile_of).ok()?])
    }

    pub fn new(index: usize) -> Self {
        debug_assert!(index <= usize::from(u16::MAX));
        Self(index as u16)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tile {}", self.0)
    }
}

/// One of a target's chips, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ipu(usize);

impl Ipu {
    pub fn new(index: usize) -> Self {
        Self(index)
    }

    pub fn index(self) -> usize {
        self.0
    }
}

impl fmt::Display for Ipu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "IPU {}", self.0)
    }
}

/// Counts are 64 bits wide because `usize` is only 32 in the browser.
macro_rules! quantity {
    ($name:ident, $unit:literal) => {
        #[derive(
            Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize,
        )]
        pub struct $name(pub u64);

        impl Add for $name {
            type Output = Self;

            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl AddAssign for $name {
            fn add_assign(&mut self, other: Self) {
                self.0 += other.0;
            }
        }

        impl Sum for $name {
            fn sum<I: Iterator<Item = Self>>(items: I) -> Self {
                Self(items.map(|item| item.0).sum())
            }
        }

        impl $name {
            /// By how much this exceeds `other`, or zero.
            pub fn beyond(self, other: Self) -> Self {
                Self(self.0.saturating_sub(other.0))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&words::plural(self.0, $unit))
            }
        }
    };
}

quantity!(Bytes, "byte");
quantity!(Cycles, "cycle");

/// How fast cycles pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    hertz: u64,
}

impl Clock {
    const HERTZ_PER_GHZ: f64 = 1e9;

    pub fn from_ghz(ghz: f64) -> Self {
        Self { hertz: (ghz * Self::HERTZ_PER_GHZ).round() as u64 }
    }

    /// The nearest whole number of cycles to a time.
    pub fn cycles(self, seconds: f64) -> Cycles {
        Cycles((seconds * self.hertz as f64).round() as u64)
    }

    pub fn seconds(self, cycles: Cycles) -> f64 {
        cycles.0 as f64 / self.hertz as f64
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} GHz", self.hertz as f64 / Self::HERTZ_PER_GHZ)
    }
}

impl Bytes {
    /// Three significant digits: `950 B`, `3.07 kB`.
    pub fn short(self) -> String {
        let bytes = self.0 as f64;
        let (unit, size) = [("GB", 1e9), ("MB", 1e6), ("kB", 1e3)]
            .into_iter()
            .find(|&(_, size)| bytes >= size)
            .unwrap_or(("B", 1.0));
        format!("{} {unit}", words::value(bytes / size, 3))
    }
}
