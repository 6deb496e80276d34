//! One batch row of a bitonic network: places down, rounds across.

mod map;
mod wires;

use super::builder::{Key, SceneBuilder};
use super::geometry::RectExt;
use super::timeline::band;
use super::{Grid, GridOf, Pane, PaneId, Subject};
use crate::explain;
use crate::index::{BatchRow, Place, RoundIndex, SeenIndex, StepNumber};
use crate::ipu::Tile;
use crate::program::{Discard, Goal, Ranking, Round};
use crate::sim::{History, Journey};
use crate::study::Focus;
use crate::words::{count, plural};
use kurbo::{Rect, Size};
use std::ops::Range;

const CLOSEST_COLUMN: f64 = 130.0;
const CLOSEST_ROW: f64 = 34.0;
/// The least room for a round and a place at which single comparators are drawn.
const WIRES_FROM: Size = Size::new(14.0, 7.0);

/// Column 0 is the input, and column `c` is round `c`.
struct Network<'a> {
    subject: &'a Subject<'a>,
    history: Option<&'a History>,
    /// Each round, with the number of its compare step.
    rounds: Vec<(StepNumber, Round)>,
    row: usize,
    batch: usize,
    n: usize,
    pane: Pane,
}

impl Network<'_> {
    fn columns(&self) -> usize {
        self.rounds.len() + 1
    }

    fn live(&self, column: usize) -> usize {
        column
            .checked_sub(1)
            .map_or(self.n, |round| self.rounds[round].1.arrangement.live / self.batch)
    }

    /// What is discarded at the end of a column.
    fn discard(&self, column: usize) -> Discard {
        column
            .checked_sub(1)
            .map_or(Discard::Nothing, |round| self.rounds[round].1.discard.in_one_row(self.batch))
    }

    fn tile(&self, column: usize, place: usize) -> Tile {
        match column.checked_sub(1) {
            Some(round) => self.rounds[round].1.arrangement.tile_of(place * self.batch + self.row),
            None => {
                self.subject.study.program.inputs[0].cell(SeenIndex(self.row * self.n + place)).tile
            }
        }
    }

    /// The element at a place at the end of a column, and its key.
    fn key(&self, column: usize, place: usize) -> Option<(usize, f64)> {
        let history = self.history?;
        let element = column.checked_sub(1).map_or(place, |round| {
            history.element_after(RoundIndex(round), BatchRow(self.row), Place(place)).0
        });
        Some((
            element,
            self.subject.study.simulation.as_ref()?.inputs[0].at(self.row * self.n + element),
        ))
    }

    /// The columns that have been compared by now.
    fn done(&self) -> usize {
        self.rounds.partition_point(|&(step, _)| step <= self.subject.step)
    }

    /// Where the followed key is by now, or else the first place in view.
    fn place_now(&self, followed: Option<&Journey>) -> usize {
        let Some(journey) = followed else { return self.visible().1.start };
        let mut so_far = journey.places.iter().take(self.done());
        so_far.next_back().map_or(journey.element, |&(_, after)| after).0
    }

    fn x(&self) -> impl Fn(f64) -> f64 + Copy + use<> {
        self.pane.x_scale(self.columns() as f64)
    }

    fn y(&self) -> impl Fn(f64) -> f64 + Copy + use<> {
        self.pane.y_scale(self.n as f64)
    }

    fn visible(&self) -> (Range<usize>, Range<usize>) {
        (self.pane.visible_columns(self.columns()), self.pane.visible_rows(self.n))
    }
}

pub(super) fn draw(sheet: &mut SceneBuilder, subject: &Subject, mut area: Rect) {
    let program = &subject.study.program;
    let rounds: Vec<_> = program.swaps().map(|(step, swap)| (step, swap.round)).collect();
    let (&Goal::Ranking(Ranking { batch, n, .. }), false) = (&program.goal, rounds.is_empty())
    else {
        return sheet.notice(area, "This plan compares nothing, so it has no network.");
    };
    let followed = if let Focus::Key(journey) = &*subject.focus { Some(journey) } else { None };
    let row = followed.map_or(sheet.look.row.0.min(batch - 1), |journey| journey.row.0);
    let room = sheet.legend_room(&mut area);
    let which = if batch > 1 { format!("row {row} of {}: ", count(batch)) } else { String::new() };
    sheet.caption(
        &mut area,
        "Network",
        &format!("{which}{} down, {} across", plural(n, "place"), plural(rounds.len(), "round")),
    );
    let mut gutter = area.cut_left(14.0 + 6.5 * n.to_string().len() as f64);
    let titles = area.cut_top(24.0);
    area = area.cut_top(72.0 * n as f64);
    gutter.y0 = area.y0;
    gutter.y1 = area.y1;
    let pane = sheet.pane(
        PaneId::Network,
        area,
        (
            CLOSEST_COLUMN * (rounds.len() + 1) as f64 / area.width(),
            CLOSEST_ROW * n as f64 / area.height(),
        ),
    );
    let network =
        Network { subject, history: subject.study.history(), rounds, row, batch, n, pane };
    let (x, y, mut keys) = (network.x(), network.y(), Vec::<Key>::new());
    sheet.in_pane(pane, |sheet| {
        sheet.layer.grid = Some(Grid {
            rows: n,
            columns: network.columns(),
            of: GridOf::Wires { row: BatchRow(row) },
        });
        sheet.aim_at((x(network.done() as f64 + 0.5), y(network.place_now(followed) as f64 + 0.5)));
        let detailed = x(1.0) - x(0.0) >= WIRES_FROM.width
            && area.height() / network.visible().1.len() as f64 >= WIRES_FROM.height;
        keys = if detailed {
            wires::draw(sheet, &network, followed)
        } else {
            map::draw(sheet, &network, followed)
        };
    });
    band(sheet, titles, x(0.0)..x(1.0), "Input", StepNumber::START);
    for stages in program.phases() {
        let steps = program.steps_of(stages.clone());
        let [first, end] = [steps.start, steps.end]
            .map(|edge| network.rounds.partition_point(|&(step, _)| step < edge) as f64 + 1.0);
        band(
            sheet,
            titles,
            x(first)..x(end),
            &explain::stage_title(program, stages.start),
            steps.start,
        );
    }
    sheet.row_numbers(gutter, network.visible().1, y);
    sheet.legend(room, &keys);
}
