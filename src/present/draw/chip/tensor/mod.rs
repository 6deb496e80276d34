//! A tensor as a table, coloured by the tile that holds each element.

mod blend;
mod cells;
mod table;

pub use table::Table;

use crate::core::index::{ShardOffset, StoredIndex};
use crate::core::ipu::Tile;
use crate::core::program::Goal;
use crate::core::scenario::Side;
use crate::core::sim::Fate;
use crate::core::study::Focus;
use crate::core::words;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::chip::token;
use crate::present::draw::geometry::RectExt;
use crate::present::draw::sizes::{Space, TextSize};
use crate::present::draw::{Grid, GridOf, Pane, PaneId, Shape, Subject};
use blend::{Blend, scattered};
use kurbo::{Rect, Size};
use std::borrow::Cow;
use std::ops::Range;

/// The size of a cell where there is room, and at full zoom.
const FULL_CELL: Size = Size::new(64.0, 52.0);
const CLOSEST_CELL: Size = Size::new(56.0, 32.0);
/// Below this, cells are too small to draw one by one.
const SMALLEST_CELL: Size = Size::new(10.0, 8.0);
const AXIS_LINE: f64 = 17.0;
/// Enough for a heading, a row of cells and a line beneath.
pub const LEAST_HEIGHT: f64 = 80.0;

impl Table<'_> {
    pub fn width(&self) -> f64 {
        FULL_CELL.width * self.columns as f64
    }

    /// With its heading and the lines beneath.
    pub fn height(&self) -> f64 {
        SceneBuilder::CAPTION_HEIGHT + FULL_CELL.height * self.rows as f64 + self.footer_height()
    }

    fn footer_height(&self) -> f64 {
        Space::TIGHT + AXIS_LINE * self.axes().len() as f64
    }

    /// Where some rows and columns are on the screen.
    fn block(&self, pane: &Pane, rows: Range<usize>, columns: Range<usize>) -> Rect {
        let x = pane.x_scale(self.columns as f64);
        let y = pane.y_scale(self.rows as f64);
        let [left, right] = [columns.start, columns.end].map(|column| x(column as f64));
        let [top, bottom] = [rows.start, rows.end].map(|row| y(row as f64));
        Rect::new(left, top, right, bottom)
    }

    fn cell(&self, pane: &Pane, element: usize) -> Rect {
        let row = element / self.columns;
        let column = element % self.columns;
        self.block(pane, row..row + 1, column..column + 1)
    }

    /// Whether it is an output that the plan has yet to finish.
    fn is_pending(&self, subject: &Subject) -> bool {
        self.side != Side::Input && subject.step < subject.study.last_step()
    }
}

/// Returns a key if the table is too fine to draw.
pub fn draw(
    builder: &mut SceneBuilder,
    subject: &Subject,
    table: &Table,
    mut area: Rect,
) -> Option<Key> {
    let (name, id) = match table.side {
        Side::Input => ("Input", PaneId::Input),
        _ => ("Output", PaneId::Output),
    };
    let mut heading = area.cut_top(SceneBuilder::CAPTION_HEIGHT);
    let height = (area.height() - table.footer_height()).min(FULL_CELL.height * table.rows as f64);
    let rect = area.cut_top(height).cut_left(table.width());
    area.cut_top(Space::TIGHT);
    for forms in table.axes() {
        builder.label(area.cut_top(AXIS_LINE), &forms, builder.style(TextSize::LABEL));
    }

    let mut blend = None;
    if rect.width() >= 1.0 && rect.height() >= 1.0 {
        let most_zoom = (
            CLOSEST_CELL.width * table.columns as f64 / rect.width(),
            CLOSEST_CELL.height * table.rows as f64 / rect.height(),
        );
        let pane = builder.pane(id, rect, most_zoom);
        blend = builder.in_pane(pane, |builder| draw_elements(builder, subject, table, &pane));
    }
    let workload = &subject.study.workload;
    let name = match table.side {
        Side::Input if !workload.is_single() => {
            format!(
                "{name} {}",
                workload.tensor_label(workload.operation(subject.member.operation).input())
            )
        }
        _ => name.to_owned(),
    };
    builder.heading(&mut heading, &name, &remarks(subject, table, blend.as_ref()));
    let blend = blend.filter(|blend| blend.is_too_fine)?;
    Some(Key::Hatch(blend.colours[0], "tiles take turns too finely to draw".into()))
}

fn remarks(subject: &Subject, table: &Table, blend: Option<&Blend>) -> Vec<String> {
    let element = subject.study.routine.variable(table.port.var).element;
    let shape = words::shape(&table.port.shape);
    let mut forms = Vec::new();
    if table.is_pending(subject) {
        forms.extend([
            format!("{element} {shape}, still to come"),
            format!("{shape}, to come"),
            "to come".into(),
        ]);
    } else if blend.is_some_and(Blend::is_averaged) {
        forms.push(format!("{element} {shape}, colours averaged"));
        forms.extend([format!("{shape}, averaged"), "averaged".into()]);
    } else {
        forms.extend([format!("{element} {shape}"), shape]);
    }
    forms
}

/// Returns the blend, if the elements are too small to draw one by one.
fn draw_elements(
    builder: &mut SceneBuilder,
    subject: &Subject,
    table: &Table,
    pane: &Pane,
) -> Option<Blend> {
    let of = GridOf::Elements { side: table.side, first: table.first };
    builder.layer.grid = Some(Grid { rows: table.rows, columns: table.columns, of });
    let rows = pane.visible_rows(table.rows);
    let columns = pane.visible_columns(table.columns);
    if rows.is_empty() || columns.is_empty() {
        return None;
    }
    let is_rank_hidden = builder.state.hides_outcome
        && table.is_pending(subject)
        && subject.study.routine.is_ranking();
    let lit = lit_elements(subject, table.side).filter(|_| !is_rank_hidden);
    let cell = table.cell(pane, 0);
    let mut blend = None;
    if cell.width() >= SMALLEST_CELL.width && cell.height() >= SMALLEST_CELL.height {
        cells::draw(builder, subject, table, pane, lit.as_deref());
    } else {
        let blend = blend.insert(Blend::of(builder.theme, table, rows, columns, pane.rect.size()));
        draw_blend(builder, subject, table, pane, blend, lit.as_deref());
    }
    if let Some(&[element]) = lit.as_deref() {
        builder.ring(table.cell(pane, element).shrunk(Space::HAIR));
    }
    blend
}

fn draw_blend(
    builder: &mut SceneBuilder,
    subject: &Subject,
    table: &Table,
    pane: &Pane,
    blend: &Blend,
    lit: Option<&[usize]>,
) {
    let theme = builder.theme;
    let of_tile = match *subject.focus {
        Focus::Tile(tile) => Some(elements_on(table, tile)),
        _ => None,
    };
    let lit = lit.or(of_tile.as_deref());
    let mut samples = blend.colours.clone();
    if lit.is_some() || table.is_pending(subject) {
        for sample in &mut samples {
            *sample = token::spent(theme, *sample);
        }
    }
    for place in lit.into_iter().flatten().filter_map(|&element| blend.place_of(table, element)) {
        // One tile's few blocks would be lost among neighbours of the same hue.
        samples[place] = if of_tile.is_some() { theme.followed } else { blend.colours[place] };
    }
    if let (Some(simulation), Side::Output, false) =
        (&subject.study.simulation, table.side, table.is_pending(subject))
    {
        const MOST_SEARCHED: usize = 1 << 18;
        let values = simulation.outputs[0]
            .iter()
            .skip(table.first.0)
            .take(table.port.elements())
            .take(MOST_SEARCHED)
            .enumerate();
        for (element, _) in values.filter(|(_, value)| !value.is_finite()) {
            if let Some(place) = blend.place_of(table, element) {
                samples[place] = theme.danger;
            }
        }
    }
    let rect = table.block(pane, blend.down.extent(), blend.across.extent());
    builder.push(Shape::Raster { rect, columns: blend.across.numbers.len(), samples });
    if blend.is_too_fine {
        builder.hatch(rect);
    }
}

/// The elements that a tile holds; or if they are very many, enough of them to show where they lie.
fn elements_on(table: &Table, tile: Tile) -> Vec<usize> {
    const MOST: usize = 1 << 16;
    let port = table.port;
    let len = port.mapping.sizes()[tile.index()];
    let offsets =
        (0..len.min(MOST)).map(|nth| if len <= MOST { nth } else { scattered(nth as u64, len) });
    let stored: Vec<_> = if port.mapping.is_even() {
        offsets.filter_map(|offset| port.mapping.element_at(tile, ShardOffset(offset))).collect()
    } else {
        // Asking a listed mapping for each offset would search all its runs each time.
        let mut runs: Vec<_> = port.mapping.runs().filter(|run| run.tile == tile).collect();
        runs.sort_by_key(|run| run.offset);
        let element_at = |offset: usize| {
            let run = runs[..runs.partition_point(|run| run.offset <= offset)].last()?;
            (offset - run.offset < run.len).then(|| StoredIndex(run.start + offset - run.offset))
        };
        offsets.filter_map(element_at).collect()
    };
    stored.into_iter().map(|element| port.view.seen(element).0).collect()
}

/// The elements that a selected value or key lights up, in order.
pub fn lit_elements<'a>(subject: &'a Subject, side: Side) -> Option<Cow<'a, [usize]>> {
    match (&*subject.focus, &subject.study.routine.goal) {
        (Focus::Value { elements: [inputs, outputs], .. }, _) => {
            let of_group = if side == Side::Input { inputs } else { outputs };
            let own = subject.member.section(side).range();
            let within = of_group.iter().filter(|element| own.contains(element));
            Some(within.map(|element| element - own.start).collect())
        }
        (Focus::Key(journey), Goal::Ranking(ranking)) => Some(match (side, journey.fate) {
            (Side::Input, _) => {
                vec![ranking.input_rows.element(journey.row, journey.element).0].into()
            }
            (_, Fate::Ranked(place)) => {
                vec![ranking.output_rows().element(journey.row, place).0].into()
            }
            (_, Fate::KnockedOut { .. }) => Cow::default(),
        }),
        _ => None,
    }
}
