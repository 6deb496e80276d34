//! One key's way through a network.

use super::{Block, Jump, JumpLink, Section};
use crate::index::{Place, RoundIndex, SeenIndex};
use crate::program::{Goal, Ranking};
use crate::sim::{Fate, Journey};
use crate::study::{Selection, Study};
use crate::words::{self, count};

pub fn describe(study: &Study, journey: &Journey) -> Section {
    let (program, Journey { row, element, places, fate }) = (&study.program, journey);
    let mut section = Section::new(format!(
        "Element {element}{}",
        if program.batch() > 1 { format!(" of row {row}") } else { String::new() }
    ));
    let (Goal::Ranking(Ranking { n, batch, .. }), Some(simulation)) =
        (&program.goal, &study.simulation)
    else {
        return section;
    };
    let key = |element: Place| words::value(simulation.inputs[0].at(row.0 * n + element.0), 7);
    match *fate {
        Fate::Ranked(place) => section.text(format!(
            "Its key, {}, ends in place {} of the result, counting from 0.",
            key(*element),
            count(place)
        )),
        Fate::KnockedOut { by } => {
            let rival = by
                .map(|by| format!(", having last been compared with {} (element {by})", key(by)))
                .unwrap_or_default();
            section.text(format!(
                "Its key, {}, is knocked out in round {}{rival}.",
                key(*element),
                places.len()
            ));
            let step = program.swaps().nth(places.len() - 1).map(|(step, _)| step);
            let go =
                JumpLink { label: "Go to that round".into(), jump: Jump { step, selection: None } };
            let follow = by.map(|by| JumpLink {
                label: format!("Follow element {by}"),
                jump: Jump::select(Selection::Input(SeenIndex(row.0 * n + by.0))),
            });
            section.blocks.push(Block::Links([go].into_iter().chain(follow).collect()));
        }
    }
    let rows =
        program.swaps().zip(places).enumerate().map(|(round, ((step, swap), &(before, after)))| {
            let (arrangement, position) = (swap.round.arrangement, before.0 * batch + row.0);
            let rival = arrangement.comparison_of(position).zip(study.history());
            let rival = rival.map_or("idle".into(), |((_, partner), history)| {
                key(history.element_before(RoundIndex(round), *row, Place(partner / batch)))
            });
            let moved =
                if before == after { before.to_string() } else { format!("{before} → {after}") };
            (
                vec![
                    (round + 1).to_string(),
                    arrangement.tile_of(position).index().to_string(),
                    rival,
                    moved,
                ],
                Some(Jump::step(step)),
            )
        });
    section.table(&["round", "tile", "against", "place"], rows);
    if places.windows(2).any(|pair| pair[0].1 != pair[1].0) {
        section.note("After a discard the survivors close up, so their places are renumbered.");
    }
    section
}
