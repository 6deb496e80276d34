use super::Mapping;
use crate::ipu::Tile;
use std::ops::Range;
use std::rc::Rc;

/// A mapping read tile by tile.
pub struct Regions {
    mapping: Rc<Mapping>,
    listed: Vec<Vec<Range<usize>>>,
}

impl Regions {
    pub fn of(mapping: &Rc<Mapping>) -> Self {
        Self {
            listed: if mapping.is_even() { Vec::new() } else { mapping.by_tile() },
            mapping: mapping.clone(),
        }
    }

    /// The tiles that hold anything.
    pub fn tiles(&self) -> Vec<Tile> {
        (0..self.mapping.tiles())
            .filter(|&tile| self.mapping.sizes()[tile] > 0)
            .map(Tile::new)
            .collect()
    }

    /// A tile's ranges, sorted and merged.
    pub fn on(&self, tile: Tile) -> impl Iterator<Item = Range<usize>> {
        let ruled = if self.mapping.is_even() { self.mapping.sizes()[tile.index()] } else { 0 };
        self.listed
            .get(tile.index())
            .into_iter()
            .flatten()
            .cloned()
            .chain(self.mapping.elements_at(tile, 0..ruled))
    }

    /// Tiles with the same signature hold the same pattern of elements, moved along in a way that carries into
    /// none of `periods` differently. A tile with an irregular shard has none.
    pub fn signature(&self, tile: Tile, periods: &[usize]) -> Option<Vec<usize>> {
        let rule = self.mapping.rule.as_ref();
        let (mut signature, first, last) =
            match (rule, self.listed.get(tile.index()).map(Vec::as_slice)) {
                (Some(rule), _) => {
                    let size = self.mapping.sizes()[tile.index()];
                    (rule.sides(tile), rule.element_at(tile, 0), rule.element_at(tile, size - 1))
                }
                (_, Some([only])) => (vec![only.len()], only.start, only.end - 1),
                _ => return None,
            };
        let carries = |period| {
            first / period != last / period && !rule.is_some_and(|rule| rule.has_stride(period))
        };
        signature.extend(
            periods.iter().map(|&period| if carries(period) { first % period } else { usize::MAX }),
        );
        Some(signature)
    }
}
