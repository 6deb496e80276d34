//! What is known of every tile at this step, whichever way tiles are drawn.

use super::measure::Measure;
use super::routes::Routes;
use crate::cost::{Footprint, StepCost, Verdict};
use crate::draw::builder::Key;
use crate::draw::theme::Theme;
use crate::draw::{Colour, Colouring, Subject};
use crate::ipu::{Bytes, Cycles, Tile};
use crate::study::Focus;
use crate::words::{count, plural};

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
        let footprint = &subject.study.cost.footprint;
        let held = match footprint.shortage {
            Some(_) => footprint.at(&subject.study.program, subject.step),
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
        let program = &self.subject.study.program;
        match self.held.get(tile.index()) {
            Some(&held) if held > Footprint::available(program) => Verdict::Over,
            Some(&held) if held > Footprint::safe(program) => Verdict::Tight,
            _ => Verdict::Fits,
        }
    }

    pub fn memory_keys(&self, theme: Theme) -> Vec<Key> {
        let tiles = self.subject.study.program.target.each_tile();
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
        let Subject { study, focus, step } = self.subject;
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
        let tiles = self.subject.study.program.target.each_tile();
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

    pub fn tip(&self, tile: Tile) -> String {
        let mut parts = Vec::new();
        match (&self.chosen, self.cost) {
            (Some(measure), _) => parts.push(measure.tip(tile)),
            (None, Some(cost)) => parts.extend(self.work(cost, tile)),
            (None, None) => {
                let program = &self.subject.study.program;
                let values = program.variable(program.inputs[0].var).shard(tile).len();
                parts.push(format!("holds {}", plural(values, "input value")));
            }
        }
        match self.verdict(tile) {
            Verdict::Fits => {}
            Verdict::Tight => parts.push("memory is tight".into()),
            Verdict::Over => parts.push("out of memory".into()),
        }
        format!("{tile}: {}", parts.join("; "))
    }

    fn work(&self, cost: &StepCost, tile: Tile) -> Vec<String> {
        let mut parts = Vec::new();
        if let Some(routes) = &self.routes {
            if let senders @ 1.. = routes.incoming[tile.index()].tiles {
                let bytes = cost.traffic.received(tile);
                parts.push(format!("receives {bytes} from {}", plural(senders, "tile")));
            }
            if let receivers @ 1.. = routes.outgoing[tile.index()].tiles {
                let bytes = cost.traffic.sent(tile);
                parts.push(format!("sends {bytes} to {}", plural(receivers, "tile")));
            }
        }
        parts.push(match cost.busy(tile) {
            Cycles(0) => "waits".into(),
            busy => format!("≈{busy}{}", after_sync(cost)),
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
