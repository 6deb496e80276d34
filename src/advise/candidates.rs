//! The layouts that the search tries.

use crate::scenario::{MappingKind, MappingSpec, Operation, Scenario, ViewSpec, storage_orders};

/// Other storage orders are compared element by element, so only tensors up to this size get them.
const REORDERED_ELEMENTS: usize = 1 << 23;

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
            changed.target.tiles = Some(self.tiles);
        }
        let tensor = changed.tensor_mut();
        (tensor.view, tensor.mapping) = (self.view.clone(), self.mapping.clone());
        changed
    }

    fn mapped(&self, mapping: MappingSpec) -> Self {
        Self { mapping: Some(mapping), ..self.clone() }
    }

    fn stored_shape<'a>(&'a self, scenario: &'a Scenario) -> &'a [usize] {
        self.view.as_ref().map_or(&scenario.tensor().shape, |view| &view.stored_shape)
    }

    /// Small changes to it: one dimension cut a little more or less finely, or a few tiles more or fewer.
    pub fn neighbours(&self, scenario: &Scenario) -> Vec<Self> {
        let most = scenario.target().tiles;
        let Some(split) = self.mapping.as_ref().and_then(|mapping| mapping.split.as_ref()) else {
            let counts =
                [self.tiles * 3 / 4, self.tiles * 7 / 8, self.tiles * 9 / 8, self.tiles * 4 / 3];
            return counts
                .into_iter()
                .filter(|tiles| (1..=most).contains(tiles))
                .map(|tiles| Self { tiles, ..self.clone() })
                .collect();
        };
        let mut near = Vec::new();
        for (dim, &size) in self.stored_shape(scenario).iter().enumerate() {
            let (parts, room) =
                (split[dim], most / (split.iter().product::<usize>() / split[dim]).max(1));
            let exact = || divisors(size, room);
            let tries = [
                exact().rfind(|&d| d < parts),
                exact().find(|&d| d > parts),
                Some(parts / 2),
                Some(parts * 2),
                Some(parts - 1),
                Some(parts + 1),
            ];
            for parts in
                tries.into_iter().flatten().filter(|parts| (1..=size.min(room)).contains(parts))
            {
                let mut split = split.clone();
                split[dim] = parts;
                near.push(self.mapped(MappingSpec::grid(split)));
            }
        }
        near
    }
}

fn divisors(n: usize, most: usize) -> impl DoubleEndedIterator<Item = usize> {
    (1..=n.min(most)).filter(move |&d| n.is_multiple_of(d))
}

fn doublings(most: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(1), |n| Some(2 * n)).take_while(move |&n| n < most).chain([most])
}

/// A broad first round, in each storage order.
pub fn seeds(scenario: &Scenario) -> Vec<InputLayout> {
    let (present, tensor) = (InputLayout::of(scenario), scenario.tensor());
    let mut views = vec![present.view.clone()];
    if tensor.elements() <= REORDERED_ELEMENTS {
        views.extend(
            storage_orders(&tensor.shape)
                .into_iter()
                .map(|(_, view)| view)
                .filter(|view| {
                    InputLayout { view: view.clone(), ..present.clone() }
                        .applied_to(scenario)
                        .tensor()
                        .view()
                        != tensor.view()
                })
                .take(6),
        );
    }
    let mut seeds = Vec::new();
    for view in views {
        let base = InputLayout { view, ..present.clone() };
        let row = base.stored_shape(scenario).last().copied().unwrap_or(1);
        let linear = |grain, least| {
            base.mapped(MappingSpec {
                grain: Some(grain),
                min_per_tile: Some(least),
                ..MappingSpec::of(MappingKind::Linear)
            })
        };
        for grain in [tensor.element.vector_width(), 16, row.max(1)] {
            seeds.extend([0, 256, 1024].map(|least| linear(grain, least)));
        }
        match scenario.operation() {
            Operation::TopK(_) => {}
            Operation::Reduce(reduce) => seeds.extend(grids(scenario, &base, &reduce.dims)),
            Operation::Conv(_) => seeds.extend(grids(scenario, &base, &[0])),
        }
    }
    let own = InputLayout { view: None, mapping: None, ..present.clone() };
    for base in [present, own] {
        seeds.extend(doublings(base.tiles).map(|tiles| InputLayout { tiles, ..base.clone() }));
    }
    seeds
}

/// Cuts the kept dimensions into some number of parts and the reduced ones into another, outermost first.
fn grids(scenario: &Scenario, base: &InputLayout, reduced: &[usize]) -> Vec<InputLayout> {
    let (shape, stored) = (&scenario.tensor().shape, base.stored_shape(scenario));
    let matrix =
        crate::layout::Matrix::new(shape, reduced, &base.applied_to(scenario).tensor().view());
    let moves_column =
        |stride: usize| matrix.column_of_stored(stride) != matrix.column_of_stored(0);
    let kept: Vec<_> = crate::layout::shape::strides(stored)
        .into_iter()
        .zip(stored)
        .map(|(stride, &size)| size > 1 && moves_column(stride))
        .collect();
    let deal = |split: &mut [usize], mut parts: usize, along_columns: bool| {
        for dim in (0..stored.len()).filter(|&dim| kept[dim] == along_columns) {
            split[dim] = parts.min(stored[dim]).max(1);
            parts /= split[dim];
        }
    };
    let mut across: Vec<_> = doublings(matrix.columns.min(base.tiles)).collect();
    across.extend(doublings(matrix.columns).filter_map(|width| {
        divisors(matrix.columns, base.tiles.min(matrix.columns / width)).next_back()
    }));
    let mut grids = Vec::new();
    for columns in across.into_iter().filter(|&columns| columns > 0) {
        // Past 64 tiles a column, the planner adds a stage; so try up to there, and then as many as there are.
        let room = (base.tiles / columns).min(matrix.rows).max(1);
        for rows in doublings(room.min(64)).chain([room]) {
            let mut split = vec![1; stored.len()];
            deal(&mut split, columns, true);
            deal(&mut split, rows, false);
            grids.push(base.mapped(MappingSpec::grid(split)));
        }
    }
    grids
}
