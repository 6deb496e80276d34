//! Mappings that list what each tile holds, and the check that they hold every element once.

use super::limits;
use crate::core::ipu::Tile;
use crate::core::layout::{Intervals, Mapping, Regions, ranges};
use crate::core::problem::{Result, refuse};
use crate::core::words::{count, plural};
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;
use std::ops::Range;

/// The key that holds the lists.
const KEY: &str = "tiles";

/// One item in a tile's list.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Listed {
    /// explicit: a `[begin, end)` range of the stored variable.
    Range([usize; 2]),
    /// regions: contiguous memory, as `[begin, end)` intervals of the tensor in memory order.
    Region(Vec<[usize; 2]>),
}

impl Listed {
    pub fn range(range: &Range<usize>) -> Self {
        Self::Range([range.start, range.end])
    }

    pub fn region(intervals: &[Range<usize>]) -> Self {
        Self::Region(intervals.iter().map(|interval| [interval.start, interval.end]).collect())
    }

    pub fn pairs(&self) -> &[[usize; 2]] {
        match self {
            Self::Range(pair) => std::slice::from_ref(pair),
            Self::Region(pairs) => pairs,
        }
    }
}

pub fn explicit(lists: &[Vec<Listed>], elements: usize, tiles: usize) -> Result<Mapping> {
    let is_region = |item: &Listed| matches!(item, Listed::Region(_));
    if let Some(tile) = lists.iter().position(|list| list.iter().any(is_region)) {
        refuse!(
            KEY,
            "tile {tile} has a list where a [begin, end) range should be; lists of ranges need the kind regions"
        );
    }
    let claims = check(lists, elements, tiles)?;
    Ok(Mapping::from_ranges(tiles, claims.into_iter().map(|it| (it.range, it.owner.tile))))
}

pub fn regions(lists: &[Vec<Listed>], elements: usize, tiles: usize) -> Result<Regions> {
    let is_range = |item: &Listed| matches!(item, Listed::Range(_));
    if let Some(tile) = lists.iter().position(|list| list.iter().any(is_range)) {
        refuse!(
            KEY,
            "tile {tile} has a bare range where a region should be; a region is a list of [begin, end) intervals, as [[0,8],[16,24]]"
        );
    }
    check(lists, elements, tiles)?;
    let intervals = |region: &Listed| {
        let mut intervals = Intervals::new();
        for &[begin, end] in region.pairs() {
            ranges::push(&mut intervals, begin..end);
        }
        intervals
    };
    let mut by_tile: Vec<_> = lists.iter().map(|own| own.iter().map(intervals).collect()).collect();
    by_tile.resize(tiles, Vec::new());
    Ok(Regions::new(by_tile))
}

/// Refuses more than one mapping may list. An empty region takes room too, and so counts as one.
pub fn count_ranges(lists: &[Vec<Listed>]) -> Result<usize> {
    let ranges = lists.iter().flatten().map(|item| item.pairs().len().max(1)).sum();
    check_range_count(KEY, ranges)?;
    Ok(ranges)
}

pub fn check_range_count(key: &str, ranges: usize) -> Result<()> {
    if ranges > limits::MAPPING_RANGES {
        let limit = count(limits::MAPPING_RANGES);
        refuse!(key, "this makes {} separate ranges; the limit is {limit}", count(ranges));
    }
    Ok(())
}

/// Some elements, and where the lists put them.
struct Claim {
    range: Range<usize>,
    owner: Owner,
}

#[derive(Clone, Copy, PartialEq)]
struct Owner {
    tile: Tile,
    region: Option<u32>,
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.region {
            Some(region) => write!(f, "region {region} of {}", self.tile),
            None => write!(f, "{}", self.tile),
        }
    }
}

/// Returns the claims in order of element.
fn check(lists: &[Vec<Listed>], elements: usize, tiles: usize) -> Result<Vec<Claim>> {
    count_ranges(lists)?;
    let mut claims = Vec::new();
    for (tile, list) in lists.iter().enumerate() {
        if tile >= tiles && list.iter().any(|item| !item.pairs().is_empty()) {
            let tiles = plural(tiles, "tile");
            refuse!(KEY, "tile {tile} holds elements, but the target has only {tiles}");
        }
        for (place, item) in (0..).zip(list) {
            let region = matches!(item, Listed::Region(_)).then_some(place);
            for &[begin, end] in item.pairs() {
                let owner = Owner { tile: Tile::new(tile), region };
                if begin > end {
                    refuse!(KEY, "{owner} has the range [{begin}, {end}), which runs backwards");
                }
                if end > elements {
                    refuse!(
                        KEY,
                        "{owner} has the range [{begin}, {end}), but the tensor's elements are [0, {elements})"
                    );
                }
                if begin < end {
                    claims.push(Claim { range: begin..end, owner });
                }
            }
        }
    }
    claims.sort_by_key(|claim| claim.range.start);
    check_each_once(&claims, elements)?;
    Ok(claims)
}

fn check_each_once(claims: &[Claim], elements: usize) -> Result<()> {
    let mut covered = 0;
    let mut previous = None;
    for &Claim { range: Range { start, end }, owner } in claims {
        if start > covered {
            refuse!(
                KEY,
                "element {covered} is on no tile; the next that is mapped is {start}, on {owner}"
            );
        }
        match previous {
            Some(before) if start < covered && before == owner => {
                refuse!(KEY, "element {start} is listed twice on {owner}")
            }
            Some(before) if start < covered => {
                refuse!(KEY, "element {start} is on both {before} and {owner}")
            }
            _ => {}
        }
        covered = end;
        previous = Some(owner);
    }
    if covered < elements {
        let last = previous.map(|owner| format!("; the mapping ends on {owner}"));
        let last = last.unwrap_or_default();
        refuse!(KEY, "element {covered} of {} is on no tile{last}", count(elements));
    }
    Ok(())
}

/// Deriving this would lose the cause of every mistake, and copy each list before reading it.
impl<'de> Deserialize<'de> for Listed {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> std::result::Result<Self, D::Error> {
        reader.deserialize_seq(ListedVisitor)
    }
}

/// What a list begins with, which tells a range from a region.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a whole number from 0, or a [begin, end) pair of them")]
enum First {
    Begin(usize),
    Interval([usize; 2]),
}

struct ListedVisitor;

impl<'de> Visitor<'de> for ListedVisitor {
    type Value = Listed;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a [begin, end) range, or a region's list of them")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<Listed, A::Error> {
        match items.next_element()? {
            None => Ok(Listed::Region(Vec::new())),
            Some(First::Begin(begin)) => {
                let end = items.next_element()?;
                match (end, items.next_element::<usize>()?) {
                    (Some(end), None) => Ok(Listed::Range([begin, end])),
                    _ => Err(Error::custom("a range is two numbers, its begin and its end")),
                }
            }
            Some(First::Interval(first)) => {
                let mut pairs = vec![first];
                while let Some(pair) = items.next_element()? {
                    pairs.push(pair);
                }
                Ok(Listed::Region(pairs))
            }
        }
    }
}
