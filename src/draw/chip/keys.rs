//! A network's keys in their tiles: they travel to meet their partners, then swap in place.

use super::TileGrid;
use super::cells::{label, token};
use super::shelves::BufferBoxes;
use crate::draw::Opacity;
use crate::draw::builder::{Key, SceneBuilder};
use crate::draw::sizes::TextSize;
use crate::draw::theme::tile_colour;
use crate::draw::{Shape, Subject, TextStyle};
use crate::explain::Jump;
use crate::index::{BatchRow, Place, RoundIndex, SeenIndex, ShardOffset, StepNumber};
use crate::layout::VarId;
use crate::program::{Action, Cell, Program};
use crate::sim::Journey;
use crate::study::{Focus, Selection};
use crate::words;
use kurbo::{BezPath, Point, Rect, Vec2};
use std::collections::HashMap;

pub fn draw(
    sheet: &mut SceneBuilder,
    subject: &Subject,
    floor: &TileGrid,
    shelves: &BufferBoxes,
) -> Vec<Key> {
    let (study, step, theme) = (subject.study, subject.step, sheet.theme);
    let (program, batch) = (&study.program, study.program.batch());
    let lanes = lanes_at(program, step);
    let memories = study
        .simulation
        .as_ref()
        .map(|simulation| [simulation.at(step.previous()), simulation.at(step)]);
    let held = |when: usize, cell: Cell, lane: usize| {
        let var = *lanes.get(lane)?;
        Some(
            program
                .variable(var)
                .element
                .decode(memories.as_ref()?[when].get(program, Cell { var, ..cell })?),
        )
    };
    // The round that this step compares in, or pairs the keys up for.
    let round = program.swaps().enumerate().find(|(_, (_, swap))| swap.keys == lanes[0]);
    let places = round.map(|(_, (_, swap))| swap.round.arrangement.mapping());
    let compares = matches!(program.step(step).map(|now| &now.action), Some(Action::Swap(_)));
    let followed = if let Focus::Key(journey) = &*subject.focus { Some(journey) } else { None };
    let followed = followed.zip(round).and_then(|(Journey { row, places, .. }, (index, _))| {
        places
            .get(index)
            .map(|&(before, after)| (if compares { after } else { before }).0 * batch + row.0)
    });
    let mut origins = HashMap::new();
    let work = program.step(step).and_then(|now| now.action.works().next());
    if let Some(transfer) = work.as_ref().and_then(|work| work.transfers.first()) {
        let shown = |pair: &(Cell, Cell)| shelves.rect(pair.1).is_some();
        transfer.moves.for_each(|moved| {
            origins.extend(
                moved.cells(transfer.lanes[0]).take_while(shown).map(|(from, to)| (to, from)),
            )
        });
    }
    for &tile in &floor.visible {
        let (variable, Some(shelf)) = (program.variable(lanes[0]), shelves.shelf(tile, lanes[0]))
        else {
            continue;
        };
        let len = variable.shard(tile).len();
        label(sheet, shelf, "keys", len, variable.element);
        let runs: Vec<_> =
            places.iter().flat_map(|places| places.runs()).filter(|run| run.tile == tile).collect();
        for cell in (0..len.min(shelf.room)).map(|offset| Cell {
            var: lanes[0],
            tile,
            offset: ShardOffset(offset),
        }) {
            let Some(rect) = shelves.rect(cell) else { continue };
            let run =
                runs.iter().find(|run| (run.offset..run.offset + run.len).contains(&cell.offset.0));
            let position = run.map(|run| run.start + cell.offset.0 - run.offset);
            let compared =
                round.zip(position).map(|((_, (_, swap)), position)| (swap.round, position));
            let partner = compared
                .and_then(|(round, position)| round.arrangement.comparison_of(position))
                .zip(places.as_ref());
            let partner = partner.map(|((_, other), places)| Cell {
                offset: ShardOffset(places.locate(other).offset),
                ..cell
            });
            let mut colour = tile_colour(
                origins.get(&cell).map_or(tile, |from| from.tile),
                program.target.tiles,
            );
            if round.is_some() && partner.is_none() {
                colour = colour.mix(theme.card, 0.65);
            }
            let mut shapes = token(sheet, rect, colour, held(1, cell, 0));
            if let Some(carried) = held(1, cell, 1).filter(|_| rect.width() >= 40.0) {
                let style = TextStyle {
                    colour: colour.ink().faded(0.8),
                    ..sheet.style(TextSize::TINY).at_end()
                };
                shapes.push(Shape::text(
                    (rect.x1 - 2.0, rect.y1 - 5.0),
                    words::compact(carried),
                    style,
                ));
            }
            if followed.is_some() && followed == position {
                shapes.extend(sheet.ring_shapes(rect));
            }
            let swapped = compares
                && (0..2).any(|lane| {
                    held(0, cell, lane).map(f64::to_bits) != held(1, cell, lane).map(f64::to_bits)
                });
            let from = if swapped { partner } else { origins.get(&cell).copied() };
            let dropped = compares
                && compared
                    .is_some_and(|(round, position)| round.discard.survivor(position).is_none());
            let start = from.map_or(rect.center(), |from| shelves.point(floor, from));
            if from.is_some() || dropped {
                sheet.travel(
                    shapes,
                    start,
                    rect.center(),
                    0.15..0.85,
                    Opacity { before: 1.0, after: if dropped { 0.25 } else { 1.0 } },
                );
            } else {
                sheet.layer.shapes.append(&mut shapes);
            }
            if let Some(other) = partner
                .filter(|other| compares && other.offset > cell.offset)
                .and_then(|other| shelves.rect(other))
            {
                link(sheet, rect, other, swapped);
            }
            let selection = match (round, position) {
                (Some((index, _)), Some(position)) if compares => Some(Selection::Wire {
                    rounds: index + 1,
                    row: BatchRow(position % batch),
                    place: Place(position / batch),
                }),
                (Some((index, _)), Some(position)) => study.history().map(|history| {
                    let (row, n) = (position % batch, program.inputs[0].elements() / batch);
                    Selection::Input(SeenIndex(
                        row * n
                            + history
                                .element_before(
                                    RoundIndex(index),
                                    BatchRow(row),
                                    Place(position / batch),
                                )
                                .0,
                    ))
                }),
                _ => study.selection_at(cell),
            };
            let tip = held(1, cell, 0)
                .map(|key| format!("key {}", words::value(key, 7)))
                .unwrap_or("a key".into());
            let carried = held(1, cell, 1)
                .map(|value| format!(", carrying {}", words::value(value, 7)))
                .unwrap_or_default();
            sheet.hit(rect, format!("{tip}{carried}"), Some(Jump { step: None, selection }));
        }
    }
    let carried = if lanes.len() > 1 { "; small figures are carried" } else { "" };
    let pairs = compares.then(|| Key::Line(theme.compute, "compared; bold if swapped".into()));
    pairs
        .into_iter()
        .chain([Key::Remark(format!("pale keys are idle or discarded{carried}"))])
        .collect()
}

fn link(sheet: &mut SceneBuilder, left: Rect, right: Rect, swapped: bool) {
    let from = Point::new(left.center().x, left.y1);
    let dip = Vec2::new(0.0, left.height() * 0.33);
    let (to, bulge) = if right.y0 > left.y0 {
        (Point::new(right.center().x, right.y0), -dip)
    } else {
        (Point::new(right.center().x, right.y1), dip)
    };
    let mut path = BezPath::new();
    path.move_to(from);
    path.curve_to(from + dip, to + bulge, to);
    sheet.path(path, sheet.theme.compute.stroke(if swapped { 2.5 } else { 1.0 }));
}

/// The variables that hold the keys and what they carry, once a step has run.
fn lanes_at(program: &Program, step: StepNumber) -> Vec<VarId> {
    let next = |var: VarId, action: &Action| {
        let lane = action.works().find_map(|work| {
            let copied = work.transfers.iter().flat_map(|transfer| &transfer.lanes).copied();
            let cast = work
                .vertices
                .iter()
                .map(|vertex| (vertex.jobs[0].inputs[0].var, vertex.jobs[0].outputs[0].var));
            copied.chain(cast).find(|lane| lane.0 == var)
        });
        lane.map_or(var, |lane| lane.1)
    };
    program
        .inputs
        .iter()
        .map(|port| {
            program.steps[..step.0].iter().fold(port.var, |var, step| next(var, &step.action))
        })
        .collect()
}
