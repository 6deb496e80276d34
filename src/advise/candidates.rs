//! The layouts that the search tries.

use crate::layout::{Matrix, shape};
use crate::scenario::{MappingKind, MappingSpec, Operation, Scenario, StorageOrder, ViewSpec};

/// Other storage orders are compared element by element, so only tensors up to this size get them.
const REORDERED_ELEMENTS: usize = 1 << 23;
/// A padded order is planned an interval at a time, so it is kept only if it has this few.
const PADDED_INTERVALS: usize = 1 << 17;
const OTHER_ORDERS: usize = 6;
/// Linear mappings try this grain, beside a vector and a whole row.
const MIDDLING_GRAIN: usize = 16;
const MINIMUMS_PER_TILE: [usize; 3] = [0, 256, 1024];
/// Past this many tiles per column, the planner adds a stage.
const TILES_PER_COLUMN: usize = 64;

/// How the input is stored and mapped, and on how many tiles.
#[derive(Clone, Debug, PartialEq)]
pub struct InputLayout {
    pub view: Option<ViewSpec>,
    pub mapping: Option<MappingSpec>,
    pub tiles: usize,
}

impl InputLayout {
    pub fn of(scenario: &Scenario) -> Self {
        let tensor = scenario.tensor();
        Self {
            view: tensor.view.clone(),
            mapping: tensor.mapping.clone(),
            tiles: scenario.target().tiles,
        }
    }

    pub fn applied_to(&self, scenario: &Scenario) -> Scenario {
        let mut changed = scenario.clone();
        if self.tiles != scenario.target().tiles {
            changed.shrink_target(self.tiles);
        }
        let tensor = changed.tensor_mut();
        tensor.view = self.view.clone();
        tensor.mapping = self.mapping.clone();
        changed
    }

    fn mapped(&self, mapping: MappingSpec) -> Self {
        Self { view: self.view.clone(), mapping: Some(mapping), tiles: self.tiles }
    }

    /// Whether it lies in memory in the order that the scenario's tensor does. Regions have an
    /// order of their own, which no other mapping keeps.
    pub fn keeps_order_of(&self, scenario: &Scenario) -> bool {
        let tensor = scenario.tensor();
        self.view == tensor.view && (!tensor.lists_regions() || self.mapping == tensor.mapping)
    }

    /// The parts into which each stored dimension is cut, if it is a grid.
    pub fn split(&self) -> Option<&[usize]> {
        self.mapping.as_ref()?.split.as_deref()
    }

    pub fn stored_shape<'a>(&'a self, scenario: &'a Scenario) -> &'a [usize] {
        self.view.as_ref().map_or(&scenario.tensor().shape, |view| &view.stored_shape)
    }

    /// Small changes: a dimension cut more or less finely, or else a few tiles more or fewer.
    pub fn neighbours(&self, scenario: &Scenario) -> Vec<Self> {
        let most = scenario.target().tiles;
        let Some(split) = self.split() else {
            let now = self.tiles;
            let counts = [now * 3 / 4, now * 7 / 8, now * 9 / 8, now * 4 / 3];
            let possible = counts.into_iter().filter(|tiles| (1..=most).contains(tiles));
            return possible.map(|tiles| Self { tiles, ..self.clone() }).collect();
        };
        let blocks: usize = split.iter().product();
        let mut near = Vec::new();
        for (dim, &size) in self.stored_shape(scenario).iter().enumerate() {
            let now = split[dim];
            let room = most / (blocks / now).max(1);
            let coarser = divisors(size, room).rfind(|&parts| parts < now);
            let finer = divisors(size, room).find(|&parts| parts > now);
            for parts in
                coarser.into_iter().chain(finer).chain([now / 2, now * 2, now - 1, now + 1])
            {
                if (1..=size.min(room)).contains(&parts) {
                    let mut split = split.to_vec();
                    split[dim] = parts;
                    near.push(self.mapped(MappingSpec::grid(split)));
                }
            }
        }
        near
    }
}

/// A broad first round, in each storage order.
pub fn seeds(scenario: &Scenario) -> Vec<InputLayout> {
    let present = InputLayout::of(scenario);
    let mut seeds = Vec::new();
    for base in storage_variants(scenario) {
        seeds.extend(linear_mappings(scenario, &base));
        match scenario.operation() {
            Operation::Reduce(reduce) => {
                seeds.extend(grids(scenario, &base, &reduce.reduced_dims()))
            }
            Operation::Conv(_) => seeds.extend(grids(scenario, &base, &[0])),
            Operation::TopK(_) => {}
        }
    }
    let default = InputLayout { view: None, mapping: None, tiles: present.tiles };
    // Regions name their tiles, so another count of tiles would not move them.
    let is_movable = !scenario.tensor().lists_regions() && is_quick_to_plan(scenario);
    let bases = if is_movable { vec![present, default] } else { vec![default] };
    for base in bases {
        seeds.extend(doublings(base.tiles).map(|tiles| InputLayout { tiles, ..base.clone() }));
    }
    seeds
}

fn is_quick_to_plan(scenario: &Scenario) -> bool {
    let tensor = scenario.tensor();
    !tensor.is_padded() || tensor.slice().rough_intervals() <= PADDED_INTERVALS
}

/// The present view, and then a few storage orders that really differ from it, all unmapped.
fn storage_variants(scenario: &Scenario) -> Vec<InputLayout> {
    let tensor = scenario.tensor();
    let stored = |view| InputLayout { view, mapping: None, tiles: scenario.target().tiles };
    let mut variants = Vec::new();
    if is_quick_to_plan(scenario) {
        variants.push(stored(tensor.view.clone()));
    }
    if tensor.elements() <= REORDERED_ELEMENTS {
        let differs = |other: &InputLayout| {
            tensor.is_padded() || other.applied_to(scenario).tensor().view() != tensor.view()
        };
        let orders = StorageOrder::usual(&tensor.shape).into_iter();
        let others = orders.map(|order| stored(order.view(&tensor.shape))).filter(differs);
        variants.extend(others.take(OTHER_ORDERS));
    }
    variants
}

fn linear_mappings(scenario: &Scenario, base: &InputLayout) -> Vec<InputLayout> {
    let row = base.stored_shape(scenario).last().copied().unwrap_or(1);
    let mut layouts = Vec::new();
    for grain in [scenario.tensor().element.vector_width(), MIDDLING_GRAIN, row.max(1)] {
        for minimum in MINIMUMS_PER_TILE {
            layouts.push(base.mapped(MappingSpec {
                grain: Some(grain),
                min_per_tile: Some(minimum),
                ..MappingSpec::of(MappingKind::Linear)
            }));
        }
    }
    layouts
}

/// Cuts the kept dimensions into some number of parts, and the reduced ones into another.
fn grids(scenario: &Scenario, base: &InputLayout, reduced: &[usize]) -> Vec<InputLayout> {
    let stored = base.stored_shape(scenario);
    let changed = base.applied_to(scenario);
    let tensor = changed.tensor();
    let matrix = Matrix::new(tensor.padded_shape(), reduced, &tensor.padded_view());
    let strides = shape::strides(stored);
    let changes_column = |&dim: &usize| {
        stored[dim] > 1 && matrix.column_of_stored(strides[dim]) != matrix.column_of_stored(0)
    };
    let (column_dims, row_dims): (Vec<_>, Vec<_>) = (0..stored.len()).partition(changes_column);
    // The outermost dimension takes as many of the parts as it can.
    let deal = |split: &mut [usize], dims: &[usize], mut parts: usize| {
        for &dim in dims {
            split[dim] = parts.min(stored[dim]).max(1);
            parts /= split[dim];
        }
    };
    let mut grids = Vec::new();
    for across in column_parts(matrix.columns, base.tiles) {
        let room = (base.tiles / across).min(matrix.rows).max(1);
        for down in doublings(room.min(TILES_PER_COLUMN)).chain([room]) {
            let mut split = vec![1; stored.len()];
            deal(&mut split, &column_dims, across);
            deal(&mut split, &row_dims, down);
            grids.push(base.mapped(MappingSpec::grid(split)));
        }
    }
    grids
}

/// Powers of two, and then for each width the most equal parts that are at least that wide.
fn column_parts(columns: usize, tiles: usize) -> impl Iterator<Item = usize> {
    let equal = move |width| divisors(columns, tiles.min(columns / width)).next_back();
    doublings(columns.min(tiles)).chain(doublings(columns).filter_map(equal))
}

fn divisors(n: usize, most: usize) -> impl DoubleEndedIterator<Item = usize> {
    (1..=n.min(most)).filter(move |&divisor| n.is_multiple_of(divisor))
}

/// 1, 2, 4 and so on, ending with `most` itself.
fn doublings(most: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(1), |n| Some(2 * n)).take_while(move |&n| n < most).chain([most])
}
