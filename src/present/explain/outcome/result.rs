//! The values that came out, against the reference.

use super::kernels::{carried_agree, kernel_notes};
use crate::core::index::{OperationIndex, StageIndex};
use crate::core::program::{Goal, Ranking};
use crate::core::sim::Error;
use crate::core::study::Study;
use crate::core::words::{self, count};
use crate::present::explain::{Section, stage_title};

/// The error is the worst in the operation's group, so it bounds the operation's own.
pub fn result(whole: &Study, operation: OperationIndex) -> Section {
    let study = whole.part(operation);
    let mut section = Section::new(if whole.workload.is_single() {
        "Result".into()
    } else {
        format!("Result of {}", whole.workload.operation_label(operation))
    });
    let (Some(simulation), Some(error)) = (&study.simulation, study.error()) else {
        section.text(if study.awaits_values {
            "The values are being computed."
        } else {
            "No values were computed."
        });
        return section;
    };
    let port = &whole.member(operation).output.alone;
    let tensor = format!("{} {}", simulation.outputs[0].element, words::shape(&port.shape));
    section.text(match &study.routine.goal {
        _ if port.elements() == 0 => format!("{tensor}, which has no elements."),
        Goal::Fold(_) | Goal::Several(_) => fold_result(&tensor, error),
        Goal::Ranking(ranking) => format!("{tensor}. {}", ranking_result(study, ranking, error)),
    });
    for note in kernel_notes(study) {
        section.note(note);
    }
    section
}

fn fold_result(tensor: &str, error: Error) -> String {
    if error.absolute == 0.0 {
        format!("{tensor}, equal to the 64-bit reference.")
    } else if error.absolute.is_finite() {
        format!("{tensor}, at most {} from the 64-bit reference.", error_size(error))
    } else {
        let value = words::value(error.value, 7);
        let exact = words::value(error.exact, 7);
        format!("{tensor}. A result is {value} where the 64-bit reference has {exact}.")
    }
}

fn ranking_result(study: &Study, ranking: &Ranking, error: Error) -> String {
    if error.absolute != 0.0 {
        return "The keys differ from a plain sort's.".into();
    }
    if ranking.ascending.is_none() && ranking.k == ranking.n {
        return "Every key is kept and no order was asked for, so it is a copy of the input."
            .into();
    }
    let keys = match ranking.ascending {
        Some(_) => "The keys equal a plain sort's",
        None => "The keys are those that a plain sort would keep",
    };
    match (carried_agree(study), ranking.batch * ranking.k) {
        (Some(false), _) => {
            format!("{keys}; equal keys differ from a stable sort's in order or choice.")
        }
        (Some(true), 1) => "It equals a stable sort's.".into(),
        (Some(true), all) => format!("All {} equal a stable sort's.", count(all)),
        (None, _) => format!("{keys}."),
    }
}

pub fn rounding(study: &Study) -> Section {
    let mut section = Section::new("Rounding by stage");
    let routine = &study.routine;
    if let Goal::Ranking(_) = routine.goal {
        section.text("A network only moves values, so nothing is rounded.");
        return section;
    }
    let Some(accuracy) = study.accuracy() else {
        section.text("This needs values, and a tensor small enough to trace.");
        return section;
    };
    let row = |(stage, &error)| (vec![stage_title(routine, stage), error_words(error)], None);
    let stages = StageIndex::each(routine.all_stages()).zip(&accuracy.stages);
    section.table(&["after", "worst error (relative)"], stages.map(row));
    section.note(
        "Against the same program run in 64 bits. The relative error is a fraction of the stage's \
         largest value.",
    );
    section
}

/// The absolute error.
pub fn error_size(error: Error) -> String {
    if error.absolute == 0.0 { "exact".into() } else { words::value(error.absolute, 3) }
}

/// The absolute error, and the relative one where there is a size to set it against.
pub fn error_words(error: Error) -> String {
    if error.absolute > 0.0 && error.relative().is_finite() {
        format!("{} ({})", error_size(error), words::value(error.relative(), 2))
    } else {
        error_size(error)
    }
}
