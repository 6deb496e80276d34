//! A study in words and tables, for the page's panels and the command line.
//!
//! Planners record their reasons as data, and every sentence about a plan is made here from those.

mod calls;
pub mod captions;
mod caveats;
mod chain;
mod choices;
mod compare;
mod formula;
mod jump;
mod key;
mod names;
mod narration;
mod number;
mod operations;
mod outcome;
mod periods;
pub mod phrases;
mod reasons;
mod section;
mod settings;
mod step_name;
mod summary;
mod terms;
mod text;
mod tile;
mod value;
mod what_if;
mod workers;
mod worklists;

pub use calls::{
    Starved, about_part, apart_briefly, calls_headline, choose_group, element_name, group_labels,
    group_name, group_table, grouping, result_list,
};
pub use captions::Caption;
pub use caveats::caveats;
pub use chain::{element_jump, element_words, outcome_noun, recipes, site_name, through_calls};
pub use choices::{Choice, NamedNumber, choices};
pub use compare::comparison;
pub use formula::{formula, read_names, worked};
pub use jump::{Jump, JumpLink};
pub use names::{stage_title, stage_titles, variable_name, vertex_kind_name};
pub use narration::{Narration, narrate, narrate_for, narrate_group};
pub use number::BriefNumber;
pub use operations::{
    HalfRuns, LineKind, OperationTable, Rearrangement, TableColumn, TableLine, TableOptions,
    ValueSource, operations_section,
};
pub use outcome::{
    LISTED_OUTPUTS, error_words, kernel_notes, memory_verdict, memory_verdict_briefly, notices,
    outputs, overflow, overflow_in, part_name, result, rounding, wrong_choices,
};
pub use periods::{Period, PeriodKind, phases, stages};
pub use reasons::stage_reason;
pub use section::{Row, Section, SectionBlock, WorkerSlot};
pub use step_name::step_name;
pub use summary::{decisions, headline, stage_table, tile_table};
pub use terms::{Term, terms};
pub(crate) use text::text;
pub use text::{Phrase, Text};
pub use what_if::not_poplibs;
pub use workers::slow_reason;

use crate::core::index::StepNumber;
use crate::core::study::{Focus, GroupStudy, Study};

/// The most links that one list holds.
const MOST_LINKS: usize = 512;

/// What there is to say about the selection, which was followed through one part of a study.
pub fn selected(
    whole: &Study,
    study: &GroupStudy,
    focus: &Focus,
    step: StepNumber,
) -> Option<Section> {
    match focus {
        Focus::Nothing => None,
        Focus::Tile(tile) => Some(tile::describe(whole, study, *tile, step)),
        Focus::Value { cell, trace, tiles, .. } => {
            Some(value::describe(whole, study, *cell, trace, tiles))
        }
        Focus::Key(journey) => Some(key::describe(study, journey)),
        Focus::Untraced(why) => {
            let mut section = Section::new("Selection");
            section.text(*why);
            Some(section)
        }
    }
}
