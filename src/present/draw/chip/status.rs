//! What is known of every tile at this step, whichever way tiles are drawn.

use super::measure::Measure;
use super::routes::Routes;
use crate::core::cost::{StepCost, Verdict};
use crate::core::ipu::{Bytes, Cycles, Tile};
use crate::core::study::Focus;
use crate::core::words::{self, count, plural};
use crate::present::draw::builder::Key;
use crate::present::draw::theme::Theme;
use crate::present::draw::{Colour, Colouring, Subject};
use std::ops::Range;

pub struct Status<'a> {
    subject: &'a Subject<'a>,
    /// Nothing before the first step.
    pub cost: Option<&'a StepCost>,
    /// Nothing unless the step is an exchange.
    pub routes: Option<Routes>,
    /// The figure that the reader has chosen to colour by.
    pub chosen: Option<Measure>,
    /// What each tile holds. It is empty if the plan fits.
    held: Vec<Bytes>,
}

/// The tile that stands out: the slowest, or the one with most of the chosen figure.
pub struct Leader {
    pub tile: Tile,
    /// From the fullest to the shortest.
    pub forms: Vec<String>,
}

impl<'a> Status<'a> {
    pub fn of(subject: &'a Subject, colouring: Colouring) -> Self {
        let footprint = &subject.whole.footprint;
        let held = match footprint.shortage {
            Some(_) => footprint.at(subject.whole_step),
            None => Vec::new(),
        };
        Self {
            subject,
            cost: subject.study.cost.step(subject.step),
            routes: Routes::of(subject),
            chosen: Measure::chosen(subject, colouring),
            held,
        }
    }

    pub fn verdict(&self, tile: Tile) -> Verdict {
        let footprint = &self.subject.whole.footprint;
        match self.held.get(tile.index()) {
            Some(&held) if held > footprint.available() => Verdict::Over,
            Some(&held) if held > footprint.safe() => Verdict::Tight,
            _ => Verdict::Fits,
        }
    }

    pub fn memory_keys(&self, theme: Theme) -> Vec<Key> {
        let tiles = self.subject.study.routine.target.each_tile();
        let with = |verdict| tiles.clone().filter(|&tile| self.verdict(tile) == verdict).count();
        let mut keys = Vec::new();
        if let over @ 1.. = with(Verdict::Over) {
            keys.push(Key::Swatch(
                theme.danger,
                format!("out of memory ({})", plural(over, "tile")),
            ));
        }
        if let tight @ 1.. = with(Verdict::Tight) {
            let label = format!("memory is tight ({})", plural(tight, "tile"));
            keys.push(Key::Outline(theme.danger, label));
        }
        keys
    }

    /// Tiles that a traced value never touches fade.
    pub fn dim(&self, theme: Theme, tile: Tile, colour: Colour) -> Colour {
        match &*self.subject.focus {
            Focus::Value { tiles, .. } if !tiles[tile.index()] => theme.dimmed(colour),
            _ => colour,
        }
    }

    /// The selected tile, or the one that holds the selected value or key.
    pub fn selected(&self) -> Option<Tile> {
        let Subject { study, focus, step, .. } = self.subject;
        match &**focus {
            Focus::Value { cell, .. } => Some(cell.tile),
            _ => study.tiles_of(focus, *step).first().copied(),
        }
    }

    pub fn leader(&self) -> Option<Leader> {
        if let Some(measure) = &self.chosen {
            let tile = measure.leader()?;
            let figures = measure.forms(tile).into_iter();
            let forms = figures.map(|figure| format!("most: {tile}, {figure}")).collect();
            return Some(Leader { tile, forms });
        }
        let cost = self.cost?;
        let tile = cost.slowest;
        let own = cost.busy(tile);
        let tiles = self.subject.study.routine.target.each_tile();
        let equals = tiles.filter(|&other| cost.busy(other) == own).count();
        if own == Cycles(0) || (equals > 1 && equals == cost.tiles_busy()) {
            return None;
        }
        let others = match equals - 1 {
            0 => String::new(),
            others => format!(" and {} more", count(others)),
        };
        let forms = vec![
            format!("slowest: {tile}{others}, ≈{own}{}", after_sync(cost)),
            format!("slowest: {tile}{others}"),
            format!("slowest: {tile}"),
        ];
        Some(Leader { tile, forms })
    }

    /// A tile's part in the step, from the fullest form to the shortest.
    pub fn brief(&self, tile: Tile) -> Vec<String> {
        if let Some(measure) = &self.chosen {
            return measure.forms(tile);
        }
        let Some(cost) = self.cost else { return Vec::new() };
        let busy = cost.busy(tile);
        if busy == Cycles(0) {
            return vec!["waits".into()];
        }
        if self.routes.is_none() {
            return vec![format!("≈{busy}")];
        }
        match (cost.traffic.sent(tile), cost.traffic.received(tile)) {
            (Bytes(0), Bytes(0)) => vec!["sends nothing".into()],
            (sent, Bytes(0)) => vec![format!("sends {}", sent.short())],
            (Bytes(0), received) => vec![format!("receives {}", received.short())],
            (sent, received) => vec![
                format!("sends {}, receives {}", sent.short(), received.short()),
                format!("{} out, {} in", sent.short(), received.short()),
            ],
        }
    }

    /// All that a tile's tip is made from.
    pub fn facts(&self, tile: Tile) -> Facts {
        let doing = match (&self.chosen, self.cost) {
            (Some(measure), _) => Doing::Measured(measure.figure(tile)),
            (None, Some(cost)) => {
                let routes = self.routes.as_ref();
                Doing::Working(Work {
                    busy: cost.busy(tile),
                    received: cost.traffic.received(tile),
                    senders: routes.map_or(0, |routes| routes.incoming[tile.index()].tiles),
                    sent: cost.traffic.sent(tile),
                    receivers: routes.map_or(0, |routes| routes.outgoing[tile.index()].tiles),
                    uses_links: cost.traffic.crossing.uses_links(tile),
                })
            }
            (None, None) => {
                let routine = &self.subject.study.routine;
                Doing::Holding(routine.variable(routine.inputs[0].var).shard(tile).len())
            }
        };
        Facts { doing, verdict: self.verdict(tile) }
    }

    pub fn tip(&self, tile: Tile) -> String {
        format!("{tile}: {}", self.in_words(tile))
    }

    /// One tip for neighbours whose facts are the same.
    pub fn tip_of_alike(&self, tiles: Range<usize>) -> String {
        let first = Tile::new(tiles.start);
        match tiles.len() {
            1 => self.tip(first),
            _ => format!("each of tiles {}: {}", words::range(&tiles), self.in_words(first)),
        }
    }

    fn in_words(&self, tile: Tile) -> String {
        let Facts { doing, verdict } = self.facts(tile);
        let mut parts = match doing {
            Doing::Measured(_) => {
                Vec::from_iter(self.chosen.as_ref().map(|measure| measure.tip(tile)))
            }
            Doing::Working(work) => work.in_words(&self.cost.map(after_sync).unwrap_or_default()),
            Doing::Holding(values) => vec![format!("holds {}", plural(values, "input value"))],
        };
        match verdict {
            Verdict::Fits => {}
            Verdict::Tight => parts.push("memory is tight".into()),
            Verdict::Over => parts.push("out of memory".into()),
        }
        parts.join("; ")
    }
}

#[derive(PartialEq)]
pub struct Facts {
    doing: Doing,
    verdict: Verdict,
}

#[derive(PartialEq)]
enum Doing {
    /// The reader has chosen a figure, and the tile has this much of it.
    Measured(Option<u64>),
    Working(Work),
    /// Before the first step, it has this many input values.
    Holding(usize),
}

#[derive(PartialEq)]
struct Work {
    busy: Cycles,
    received: Bytes,
    senders: usize,
    sent: Bytes,
    receivers: usize,
    uses_links: bool,
}

impl Work {
    fn in_words(&self, after_sync: &str) -> Vec<String> {
        let mut parts = Vec::new();
        if self.senders > 0 {
            parts.push(format!("receives {} from {}", self.received, plural(self.senders, "tile")));
        }
        if self.receivers > 0 {
            parts.push(format!("sends {} to {}", self.sent, plural(self.receivers, "tile")));
        }
        if self.uses_links {
            parts.push("uses IPU links".into());
        }
        parts.push(match self.busy {
            Cycles(0) => "waits".into(),
            busy => format!("≈{busy}{after_sync}"),
        });
        parts
    }
}

fn after_sync(cost: &StepCost) -> String {
    match cost.sync {
        Cycles(0) => String::new(),
        Cycles(sync) => format!(" after ≈{sync} of sync"),
    }
}
