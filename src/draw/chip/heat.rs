//! One figure for each tile, as a colour.

use super::TileGrid;
use crate::draw::Opacity;
use crate::draw::builder::{Key, SceneBuilder};
use crate::draw::theme::{Theme, tile_colour};
use crate::draw::{Colour, Colouring, Shape, Subject};
use crate::ipu::{Bytes, Cycles, Tile};
use crate::study::Focus;
use crate::words::count;

pub struct Heat<'a> {
    theme: Theme,
    /// Without one, tiles that have anything take their own colour.
    pub hue: Option<Colour>,
    figures: Vec<u64>,
    most: u64,
    /// Around the figure: `≈`, and `cycles in this step`.
    words: (&'static str, &'static str),
    /// Tiles that hold more than they can.
    over: Vec<Tile>,
    /// In an exchange, tiles that send but do not receive.
    senders: Vec<Tile>,
    traced: Option<&'a [bool]>,
}

impl<'a> Heat<'a> {
    pub fn of(sheet: &SceneBuilder, subject: &'a Subject) -> Self {
        let (theme, program, cost) = (sheet.theme, &subject.study.program, &subject.study.cost);
        let each = |figure: &dyn Fn(Tile) -> u64| {
            program.target.each_tile().map(figure).collect::<Vec<_>>()
        };
        let now = program.step(subject.step).zip(cost.step(subject.step));
        let mut senders = Vec::new();
        let (hue, words, figures) = match (sheet.look.colouring, now) {
            (Colouring::Activity, None) => (
                None,
                ("", "bytes of input"),
                each(&|tile| program.variable(program.inputs[0].var).bytes_on(tile).0),
            ),
            (Colouring::Activity, Some((step, own))) if step.action.is_exchange() => {
                senders.extend(program.target.each_tile().filter(|&tile| {
                    own.traffic.sent(tile).0 > 0 && own.traffic.received(tile).0 == 0
                }));
                (
                    Some(theme.exchange),
                    ("", "bytes received"),
                    each(&|tile| own.traffic.received(tile).0),
                )
            }
            (Colouring::Activity, Some((_, own))) => {
                (Some(theme.compute), ("≈", "cycles of compute"), each(&|tile| own.busy(tile).0))
            }
            (Colouring::Memory, _) => (
                Some(theme.memory),
                ("≈", "bytes held"),
                cost.footprint.at(program, subject.step).into_iter().map(|Bytes(n)| n).collect(),
            ),
            (Colouring::Cycles, _) => {
                let busy = |tile| cost.steps.iter().map(|step| step.busy(tile)).sum::<Cycles>().0;
                (Some(theme.compute), ("≈", "cycles busy in all"), each(&busy))
            }
            (Colouring::Sent, _) => (
                Some(theme.exchange),
                ("", "bytes sent in all"),
                each(&|tile| cost.tile_total(|step| step.traffic.sent(tile).0)),
            ),
            (Colouring::Received, _) => (
                Some(theme.exchange),
                ("", "bytes received in all"),
                each(&|tile| cost.tile_total(|step| step.traffic.received(tile).0)),
            ),
        };
        let most = figures.iter().copied().max().unwrap_or(0);
        let held = cost
            .footprint
            .excess(program)
            .map(|_| cost.footprint.at(program, subject.step))
            .unwrap_or_default();
        let over = (0..held.len())
            .filter(|&tile| held[tile] > program.target.chip.tile_memory())
            .map(Tile::new)
            .collect();
        let traced =
            if let Focus::Value { tiles, .. } = &*subject.focus { Some(&tiles[..]) } else { None };
        Self { theme, hue, figures, most, words, over, senders, traced }
    }

    /// Tiles outside a trace fade.
    pub fn dim(&self, tile: Tile, colour: Colour) -> Colour {
        if self.traced.is_some_and(|tiles| !tiles[tile.index()]) {
            self.theme.dimmed(colour)
        } else {
            colour
        }
    }

    pub fn is_over(&self, tile: Tile) -> bool {
        self.over.binary_search(&tile).is_ok()
    }

    fn only_sends(&self, tile: Tile) -> bool {
        self.senders.binary_search(&tile).is_ok()
    }

    pub fn colour(&self, tile: Tile) -> Colour {
        let figure = self.figures[tile.index()];
        let colour = match self.hue {
            _ if self.is_over(tile) => self.theme.danger,
            _ if self.only_sends(tile) => self.theme.line,
            _ if figure == 0 && self.traced.is_some_and(|tiles| tiles[tile.index()]) => {
                self.theme.sync
            }
            _ if figure == 0 => return self.theme.card,
            Some(hue) => self.theme.heat(hue, figure as f64 / self.most as f64),
            None => tile_colour(tile, self.figures.len()),
        };
        self.dim(tile, colour)
    }

    pub fn outline(&self, tile: Tile) -> Option<Colour> {
        self.hue.filter(|_| self.figures[tile.index()] > 0).map(|hue| self.dim(tile, hue))
    }

    fn say(&self, figure: u64) -> String {
        format!("{}{} {}", self.words.0, count(figure), self.words.1)
    }

    pub fn tip(&self, tile: Tile) -> String {
        let figure = if self.only_sends(tile) {
            "only sends".into()
        } else {
            self.say(self.figures[tile.index()])
        };
        format!("{tile}: {figure}")
    }

    pub fn keys(&self) -> Vec<Key> {
        let ramp = self
            .hue
            .filter(|_| self.most > 0)
            .map(|hue| Key::ramp("1", |at| self.theme.heat(hue, at), self.say(self.most)));
        let senders =
            self.senders.first().map(|_| Key::Swatch(self.theme.line, "only sends".into()));
        let traced =
            self.traced.map(|_| Key::Swatch(self.theme.sync, "traced, but idle now".into()));
        let idle = self.figures.contains(&0).then(|| Key::Swatch(self.theme.card, "none".into()));
        [ramp, self.over_key(), senders, traced, idle].into_iter().flatten().collect()
    }

    fn over_key(&self) -> Option<Key> {
        self.over.first().map(|_| Key::Swatch(self.theme.danger, "over its memory".into()))
    }

    pub fn outline_key(&self) -> Vec<Key> {
        let doing = |hue| if hue == self.theme.compute { "computing" } else { "receiving" };
        self.hue
            .map(|hue| Key::Outline(hue, doing(hue).into()))
            .into_iter()
            .chain(self.over_key())
            .collect()
    }

    /// Working tiles fill with colour as a compute step runs: those with least to do finish first.
    pub fn pulse(&self, sheet: &mut SceneBuilder, subject: &Subject, floor: &TileGrid) {
        const BANDS: u64 = 4;
        let computes =
            subject.study.program.step(subject.step).is_some_and(|step| !step.action.is_exchange());
        for band in (1..=BANDS).filter(|_| computes && sheet.look.colouring == Colouring::Activity)
        {
            let within = |tile: &&Tile| {
                (self.figures[tile.index()] * BANDS).div_ceil(self.most.max(1)) == band
            };
            let rects = floor.visible.iter().filter(within).map(|&tile| floor.card(tile)).collect();
            sheet.fade(
                vec![Shape::Rects { rects, fill: self.theme.card }],
                0.0..0.7 * band as f64 / BANDS as f64,
                Opacity { before: 0.6, after: 0.0 },
            );
        }
    }
}
