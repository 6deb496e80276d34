//! The values that came out, against the reference.

use crate::explain::{Block, Jump, JumpLink, Section};
use crate::index::SeenIndex;
use crate::ipu::ElementType;
use crate::layout::shape::position;
use crate::sim::{REFERENCE_BLOCK, Simulation};
use crate::study::{Selection, Study};
use crate::words::{self, count};

pub const LISTED_OUTPUTS: usize = 64;

pub fn error_words(error: crate::sim::Error) -> String {
    match error.absolute {
        0.0 => "exact".into(),
        size if size.is_infinite() => "overflowed".into(),
        size => format!("{} ({})", words::value(size, 3), words::value(error.relative(), 2)),
    }
}

/// Values that lost accuracy on the way in, or why there are none.
pub fn notices(study: &Study) -> Vec<String> {
    study.notices.clone()
}

/// The first place where a value outgrew its type.
pub fn overflow(study: &Study) -> Option<JumpLink> {
    let simulation = study.simulation.as_ref()?;
    // Finding the place takes a second run, so look for a sign of it first.
    let lost = study.error()?.absolute;
    if study.program.is_ranking()
        || lost == 0.0
        || lost.is_finite() && simulation.outputs[0].element.is_floating()
    {
        return None;
    }
    let Some(accuracy) = study.accuracy() else {
        let label =
            "Some results overflowed. The tensor is too large to find the first place.".into();
        return lost
            .is_infinite()
            .then_some(JumpLink { label, jump: Jump::step(study.last_step()) });
    };
    let found = accuracy.overflow?;
    let fate = match found.element {
        ElementType::Half => {
            "It shows as ∞; a chip would give NaN or clip to 65,504, by a control setting"
        }
        ElementType::Float => "It shows as ∞",
        _ => "It wraps or is clipped",
    };
    let label = format!(
        "Overflow at step {} on {}: {} does not fit {}, which holds {}. {fate}.",
        found.step,
        found.cell.tile,
        words::value(found.exact, 4),
        found.element,
        found.element.domain()
    );
    Some(JumpLink { label, jump: Jump::to(found.step, Selection::Cell(found.cell)) })
}

pub fn rounding(study: &Study) -> Section {
    let mut section = Section::new("Rounding by stage");
    let Some(accuracy) = study.accuracy() else {
        section.text(if study.program.is_ranking() {
            "A network only moves values, so nothing is rounded."
        } else {
            "This needs values, and a tensor small enough to trace."
        });
        return section;
    };
    let rows = study.program.stages.iter().zip(&accuracy.stages);
    section.table(
        &["after", "worst error (relative)"],
        rows.map(|(stage, &error)| (vec![stage.title.clone(), error_words(error)], None)),
    );
    section
        .note("Against the same program run in 64 bits. The relative error is a share of the stage's largest value.");
    section
}

pub fn result(study: &Study) -> Section {
    let (mut section, port) = (Section::new("Result"), &study.program.outputs[0]);
    let (Some(simulation), Some(error)) = (&study.simulation, study.error()) else {
        section.text("No values were computed.");
        return section;
    };
    let (outputs, is_ranking) = (&simulation.outputs, study.program.is_ranking());
    let kind = format!("{} {}", outputs[0].element, words::shape(&port.shape));
    let carried_agree = outputs.get(1).and_then(|carried| {
        Some(carried.iter().zip(&study.reference(0)?[1]).all(|(a, b)| a.total_cmp(b).is_eq()))
    });
    section.text(match (is_ranking, error.absolute == 0.0, carried_agree) {
        (true, false, _) => format!("{kind}. The keys differ from a plain sort's."),
        (true, _, Some(false)) => {
            format!("{kind}. The keys equal a plain sort's; equal keys differ from a stable sort's in order or choice.")
        }
        (true, _, Some(true)) if port.elements() < 2 => format!("{kind}, equal to a stable sort's."),
        (true, _, Some(true)) => format!("{kind}. All {} equal a stable sort's.", count(port.elements())),
        (true, ..) => format!("{kind}. The keys equal a plain sort's."),
        (_, true, _) => format!("{kind}, equal to the 64-bit reference."),
        _ if error.absolute.is_infinite() => format!("{kind}. Some values overflowed."),
        _ => format!("{kind}, at most {} from the 64-bit reference.", words::value(error.absolute, 3)),
    });
    section
}

/// A page of the outputs, with links to those beside it.
pub fn outputs(study: &Study, first: usize) -> Section {
    let (mut section, port, is_ranking) =
        (Section::new("Outputs"), &study.program.outputs[0], study.program.is_ranking());
    let (Some(Simulation { outputs, .. }), 1..) = (&study.simulation, port.elements()) else {
        return section;
    };
    let first = if first < port.elements() { first } else { 0 };
    let end = (first + LISTED_OUTPUTS).min(port.elements());
    let row = |index: usize| {
        let beside = if is_ranking {
            outputs.get(1).map(|carried| carried.at(index).to_string())
        } else {
            study.reference(index).map(|block| words::value(block[0][index % REFERENCE_BLOCK], 7))
        };
        let cells = [position(&port.shape, index), words::value(outputs[0].at(index), 7)]
            .into_iter()
            .chain(beside);
        (cells.collect(), Some(Jump::select(Selection::Output(SeenIndex(index)))))
    };
    let carried = if study
        .scenario
        .top_k
        .as_ref()
        .is_some_and(|top_k| top_k.carry == crate::scenario::Carry::Indices)
    {
        "index"
    } else {
        "value"
    };
    let head = if is_ranking {
        &["place", "key", carried][..outputs.len() + 1]
    } else {
        &["output", "simulated", "reference"]
    };
    section.table(head, (first..end).map(row));
    if end - first < port.elements() {
        section.note(format!("{} of {}.", count(end - first), count(port.elements())));
        let beside = [first.checked_sub(1), Some(end).filter(|&end| end < port.elements())]
            .into_iter()
            .flatten();
        let link = |index| JumpLink {
            label: format!("Go to {}", position(&port.shape, index)),
            jump: Jump::select(Selection::Output(SeenIndex(index))),
        };
        section.blocks.push(Block::Links(beside.map(link).collect()));
    }
    section
}
