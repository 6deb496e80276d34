//! One key's way through a network.

use super::{Jump, JumpLink, Section};
use crate::core::index::{BatchRow, Place, RoundIndex, SeenIndex};
use crate::core::program::{Goal, Ranking};
use crate::core::sim::{Fate, Journey, Simulation};
use crate::core::study::{GroupStudy, Selection};
use crate::core::words::{self, count, plural};

pub fn describe(study: &GroupStudy, journey: &Journey) -> Section {
    let Journey { row, element, .. } = *journey;
    let mut title = format!("Element {element}");
    if study.routine.batch() > 1 {
        title += &format!(" of row {row}");
    }
    let mut section = Section::new(title);
    if let Goal::Ranking(ranking) = study.routine.goal
        && let Some(simulation) = &study.simulation
    {
        let keys = RowOfKeys { simulation, ranking, row };
        section.text(keys.rank(element));
        fate(&mut section, study, journey, &keys);
        rounds(&mut section, study, journey, &keys);
    }
    section
}

/// One batch row of the input.
struct RowOfKeys<'a> {
    simulation: &'a Simulation,
    ranking: Ranking,
    row: BatchRow,
}

impl RowOfKeys<'_> {
    fn index(&self, element: Place) -> SeenIndex {
        self.ranking.input_rows.element(self.row, element)
    }

    fn value(&self, element: Place) -> f64 {
        self.simulation.inputs[0].at(self.index(element).0)
    }

    fn key(&self, element: Place) -> String {
        words::value(self.value(element), 7)
    }

    /// The best key has rank 1, and equal keys share a rank.
    fn rank(&self, element: Place) -> String {
        let Ranking { n, largest, .. } = self.ranking;
        let own = self.value(element);
        let keys = || (0..n).map(|place| self.value(Place(place)));
        let better = keys().filter(|&key| if largest { key > own } else { key < own }).count();
        let tie = match keys().filter(|&key| key == own).count() {
            0 | 1 => String::new(),
            equal => format!(", shared with {}", plural(equal - 1, "equal key")),
        };
        let best = if largest { "largest" } else { "smallest" };
        format!("Its rank is {} of {}, counting from the {best}{tie}.", count(better + 1), count(n))
    }
}

fn fate(section: &mut Section, study: &GroupStudy, journey: &Journey, keys: &RowOfKeys) {
    let key = keys.key(journey.element);
    let rival = match journey.fate {
        Fate::Ranked(place) => {
            let place = count(place);
            section.text(format!(
                "Its key, {key}, ends in place {place} of the result, counting from 0."
            ));
            return;
        }
        Fate::KnockedOut { by } => by,
    };
    let last_round = journey.places.len();
    let step = study.routine.swaps().take(last_round).last().map(|(step, _)| step);
    let mut text = format!("Its key, {key}, is knocked out in round {last_round}");
    let mut links =
        vec![JumpLink { label: "Go to that round".into(), jump: Jump { step, ..Jump::default() } }];
    if let Some(rival) = rival {
        text += &format!(", having last been compared with {} (element {rival})", keys.key(rival));
        let jump = Jump::select(Selection::Input(keys.index(rival)));
        links.push(JumpLink { label: format!("Follow element {rival}"), jump });
    }
    section.text(text + ".");
    section.links(links);
}

fn rounds(section: &mut Section, study: &GroupStudy, journey: &Journey, keys: &RowOfKeys) {
    let batch = keys.ranking.batch;
    let mut rows = Vec::new();
    let rounds = study.routine.swaps().zip(&journey.places).enumerate();
    for (round, ((step, swap), &(before, after))) in rounds {
        let arrangement = swap.round.arrangement;
        let position = before.0 * batch + keys.row.0;
        let against = match (arrangement.comparison_of(position), study.history()) {
            (Some((_, partner)), Some(history)) => {
                let place = Place(partner / batch);
                keys.key(history.element_before(RoundIndex(round), keys.row, place))
            }
            _ => "idle".into(),
        };
        let tile = arrangement.tile_of(position).index().to_string();
        let place =
            if before == after { before.to_string() } else { format!("{before} → {after}") };
        rows.push((vec![(round + 1).to_string(), tile, against, place], Some(Jump::step(step))));
    }
    section.table(&["round", "tile", "against", "place"], rows);

    let mut neighbours = journey.places.iter().zip(journey.places.iter().skip(1));
    if neighbours.any(|((_, after), (next_before, _))| after != next_before) {
        section.note("After a discard the survivors close up, so their places are renumbered.");
    }
}
