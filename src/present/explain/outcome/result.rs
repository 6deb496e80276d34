//! The values that came out, against the reference.

use super::kernels::kernel_notes;
use crate::core::index::{OperationIndex, StageIndex};
use crate::core::ipu::ElementType;
use crate::core::program::{Goal, Ranking};
use crate::core::sim::{Error, Errors, Misplaced};
use crate::core::study::{GroupStudy, Study};
use crate::core::words::{self, count};
use crate::present::explain::{Section, stage_title};

/// One operation's result, and how far it is from the reference.
pub fn result(whole: &Study, operation: OperationIndex) -> Section {
    let study = whole.part(operation);
    let mut section = Section::new(if whole.workload.is_single() {
        "Result".into()
    } else {
        format!("Result of {}", whole.workload.operation_label(operation))
    });
    let (Some(simulation), Some(errors)) = (&study.simulation, whole.errors_of(operation)) else {
        section.text(if study.awaits_values {
            "The values are being computed."
        } else {
            "No values were computed."
        });
        return section;
    };
    let port = &whole.member(operation).output.alone;
    let shape = whole.workload.operation(operation).result(whole.workload.as_ref()).shape;
    let tensor = format!("{} {}", simulation.outputs[0].element, words::shape(&shape));
    section.text(match &study.routine.goal {
        _ if port.elements() == 0 => format!("{tensor}, which has no elements."),
        Goal::Fold(_) | Goal::Map(_) => fold_result(&tensor, errors.total),
        Goal::Ranking(ranking) => format!("{tensor}. {}", ranking_result(study, ranking, errors)),
    });
    if errors.from_input.absolute > 0.0 {
        // What was rounded is the caller's tensor, though this operation may read a wider result.
        let given = &whole.workload[whole.workload.origin(operation)];
        section.text(error_sources(errors, given.element));
    }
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

fn ranking_result(study: &GroupStudy, ranking: &Ranking, errors: Errors) -> String {
    if let Some(wrong) = misplaced_by_rounding(study) {
        return wrong;
    }
    if errors.from_arithmetic.absolute != 0.0 {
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
    let carried_agree = study.misplaced().map(|misplaced| misplaced == Misplaced::default());
    let sentence = match (carried_agree, ranking.batch * ranking.k) {
        (Some(false), _) => {
            format!("{keys}; equal keys differ from a stable sort's in order or choice.")
        }
        (Some(true), 1) => "It equals a stable sort's.".into(),
        (Some(true), all) => format!("All {} equal a stable sort's.", count(all)),
        (None, _) => format!("{keys}."),
    };
    if errors.from_input.absolute > 0.0 {
        format!("Apart from rounding, {}{}", sentence[..1].to_lowercase(), &sentence[1..])
    } else {
        sentence
    }
}

/// Says so if rounding the keys of a top-k changed which indices or values it returns.
pub(super) fn misplaced_by_rounding(part: &GroupStudy) -> Option<String> {
    let wrong = part.misplaced().map(|it| it.by_rounding).filter(|&wrong| wrong > 0)?;
    let simulation = part.simulation.as_ref()?;
    Some(format!(
        "Rounding the keys to {} made different keys equal, so the carried index or value is \
         wrong in {} of {}, against a stable sort of the keys as given.",
        simulation.inputs[0].element,
        count(wrong),
        words::plural(simulation.outputs[0].words.len(), "place")
    ))
}

fn error_sources(errors: Errors, input: ElementType) -> String {
    let part = |error: Error| match error.absolute {
        0.0 => "no error".into(),
        f64::INFINITY => "an infinite error".into(),
        size => format!("an error of up to {}", words::value(size, 3)),
    };
    format!(
        "Rounding the input to {input} causes {}, and the arithmetic causes {}.",
        part(errors.from_input),
        part(errors.from_arithmetic)
    )
}

pub fn rounding(study: &GroupStudy) -> Section {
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
        "This is the error of the arithmetic alone, against the same program run in 64 bits on \
         the rounded input. The relative error is a fraction of the stage's largest value.",
    );
    section
}

/// The absolute error.
fn error_size(error: Error) -> String {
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
