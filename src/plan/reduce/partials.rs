//! The state between stages: at most one partial of a column on a tile.

use super::patterns::TileLayout;
use crate::ipu::{ElementType, Op, Tile};
use crate::layout::{Span, VarId, ranges};
use crate::order::sort_by_number;
use crate::problem::Result;
use crate::program::{Decision, Graph, Role};
use crate::words::{self, count};
use std::ops::Range;
use std::rc::Rc;

/// More partials a column than this are worth another stage.
pub const STAGE_THRESHOLD: usize = 64;

/// One tile's partials: runs of columns in order, each with its offset in the variable.
#[derive(Clone, Debug)]
pub struct Held {
    tile: Tile,
    runs: Vec<(Range<usize>, usize)>,
}

impl Held {
    /// Makes room in `var` for these columns, end to end.
    pub fn allocate(graph: &mut Graph, var: VarId, tile: Tile, columns: &[Range<usize>]) -> Result<Self> {
        graph.budget.spend(columns.len())?;
        let mut runs = Vec::with_capacity(columns.len());
        push_end_to_end(&mut runs, columns, graph.grow(var, tile, ranges::total(columns)).offset);
        Ok(Self { tile, runs })
    }

    /// A tile's part of the input, in which no column appears twice.
    pub fn of_input(graph: &mut Graph, tile: Tile, layout: &TileLayout) -> Result<Self> {
        let mut runs = Vec::new();
        for group in &layout.groups {
            let first = group.patterns[0];
            push_end_to_end(&mut runs, group.columns.runs(), layout.regions[first.region].start + first.offset);
        }
        graph.budget.spend(runs.len())?;
        sort_by_number(&mut runs, |(run, _)| run.start as u64);
        Ok(Self { tile, runs })
    }

    fn offsets(&self, columns: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let first = self.runs.partition_point(|(run, _)| run.end <= columns.start);
        self.runs[first..].iter().take_while(move |(run, _)| run.start < columns.end).map(move |(run, offset)| {
            let part = ranges::overlap(run, &columns);
            offset + (part.start - run.start)..offset + (part.end - run.start)
        })
    }

    fn count(&self) -> usize {
        self.runs.iter().map(|(run, _)| run.len()).sum()
    }
}

fn push_end_to_end(runs: &mut Vec<(Range<usize>, usize)>, columns: &[Range<usize>], mut offset: usize) {
    for run in columns {
        runs.push((run.clone(), offset));
        offset += run.len();
    }
}

/// Where every tile's partials lie.
#[derive(Clone)]
pub struct Store {
    var: VarId,
    held: Rc<[Held]>,
}

impl Store {
    pub fn spans_on(&self, tile: Tile, columns: Range<usize>) -> impl Iterator<Item = Span> {
        let own = &self.held[self.held.partition_point(|own| own.tile < tile)];
        own.offsets(columns).map(|offsets| Span::new(self.var, offsets))
    }
}

/// Columns whose partials lie on the same tiles.
#[derive(Clone, Debug)]
pub struct Band {
    pub columns: Range<usize>,
    pub tiles: Vec<Tile>,
}

pub struct Partials {
    pub store: Store,
    pub element: ElementType,
    pub bands: Vec<Band>,
    /// What remains to be done to them.
    pub op: Op,
    /// The type from which the last stage takes its grain.
    pub grain_type: ElementType,
    /// Choices made before any stage began.
    pub pending: Vec<Decision>,
}

impl Partials {
    pub fn new(graph: &mut Graph, var: VarId, held: Vec<Held>, op: Op, grain_type: ElementType) -> Result<Self> {
        const TILES_A_PIECE: usize = 8;
        let (mut columns, mut bands) = (vec![Vec::new(); graph.target.tiles], Vec::new());
        for own in &held {
            own.runs.iter().for_each(|(run, _)| ranges::push(&mut columns[own.tile.index()], run.clone()));
        }
        for (columns, tiles) in ranges::coverage(&columns) {
            graph.budget.spend(1 + tiles.len() / TILES_A_PIECE)?;
            bands.push(Band { columns, tiles });
        }
        let store = Store { var, held: held.into() };
        Ok(Self { store, element: graph.element(var), bands, op, grain_type, pending: Vec::new() })
    }

    pub fn columns(&self) -> usize {
        self.bands.last().map_or(0, |band| band.columns.end)
    }

    pub fn count(&self) -> usize {
        self.store.held.iter().map(Held::count).sum()
    }

    /// The bands that meet these columns, cut to them.
    pub fn bands_in(&self, columns: Range<usize>) -> impl Iterator<Item = (Range<usize>, &[Tile])> {
        let first = self.bands.partition_point(|band| band.columns.end <= columns.start);
        let meeting = self.bands[first..].iter().take_while(move |band| band.columns.start < columns.end);
        meeting.map(move |band| (ranges::overlap(&band.columns, &columns), &band.tiles[..]))
    }

    /// These rows of these columns, row by row. Row `i` of a column is its partial on the `i`th of its tiles.
    pub fn spans(&self, columns: Range<usize>, rows: Range<usize>) -> Vec<Span> {
        let bands: Vec<_> = self.bands_in(columns).collect();
        let mut spans = Vec::with_capacity(rows.len());
        for row in rows {
            for (part, tiles) in &bands {
                spans.extend(self.store.spans_on(tiles[row], part.clone()));
            }
        }
        spans
    }

    pub fn needs_another_stage(&self, tiles: usize) -> (bool, Decision) {
        let deepest = self.bands.iter().map(|band| band.tiles.len()).max().unwrap_or(0);
        let (partials, columns, used) = (self.count(), self.columns(), self.store.held.len());
        let figures = [
            ("partials", partials),
            ("columns", columns),
            ("most partials of a column", deepest),
            ("tiles with partials", used),
            ("tiles", tiles),
        ];
        let each = partials as f64 / columns as f64;
        let another = partials as u64 > (columns as u64 * STAGE_THRESHOLD as u64);
        if another && deepest * deepest < 4 * tiles && used > tiles * 3 / 4 {
            let why = format!(
                "Partials already cover {} of {} tiles and no column has more than {deepest}, so one exchange finishes the job.",
                count(used),
                count(tiles)
            );
            return (
                false,
                Decision::new(
                    "Finish if over 3/4 of the tiles hold partials and each column has fewer than 2√tiles",
                    &figures,
                    why,
                ),
            );
        }
        let verdict = if another { "over" } else { "within" };
        let so = if another { "they are first reduced in groups" } else { "one exchange finishes the job" };
        let why = format!(
            "{} partials a column is {verdict} the limit of {STAGE_THRESHOLD}, so {so}.",
            words::value(each, 3)
        );
        (another, Decision::new("Add a stage while columns average more than 64 partials", &figures, why))
    }

    /// Why lone halves would be exchanged, if they would. `lone_output` is the last stage's extra reason.
    pub fn reason_to_cast(&self, lone_output: bool) -> Option<Decision> {
        let lone = self.store.held.iter().filter(|own| own.count() == 1).count();
        let cause = if lone > 0 {
            format!("{} would send a single half", words::plural(lone, "tile"))
        } else {
            "A tile has a single output, so it would receive single halves".to_owned()
        };
        let why = format!("{cause}, but the exchange moves 4-byte words, so the partials are cast to float first.");
        let applies = self.element == ElementType::Half && self.op.accumulates() && (lone > 0 || lone_output);
        applies.then(|| {
            Decision::new(
                "Cast half partials of a sum to float if any would travel alone",
                &[("tiles with one partial", lone)],
                why,
            )
        })
    }

    pub fn cast_to_float(&mut self, graph: &mut Graph, why: Decision) {
        let floats = graph.add_like(self.store.var, "cast partials", Role::Partials, ElementType::Float);
        graph.decide(why);
        graph.cast(&[(self.store.var, floats)]);
        (self.store.var, self.element, self.grain_type) = (floats, ElementType::Float, ElementType::Float);
    }
}
