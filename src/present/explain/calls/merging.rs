//! Why a group's reductions merged, why no others joined them, and how many workers they got.

use super::{group_labels, group_link, group_name, number_in_call};
use crate::core::index::GroupIndex;
use crate::core::ipu::WORKERS;
use crate::core::program::{Difference, Grouping, MergeKey, Program, WorkerShare};
use crate::core::study::Study;
use crate::core::thresholds::Threshold;
use crate::core::words::{count, plural};
use crate::present::explain::{Jump, JumpLink, MOST_LINKS, Section, text};

/// `None` unless the group is one of a `reduceMany`.
pub fn grouping(study: &Study, group: GroupIndex) -> Option<Section> {
    let program = &study.program;
    let Grouping { key, share } = program.group(group).plan().grouping?;
    let members = &program.group(group).members;
    let mut section = Section::new(format!("How {} was made", group_name(program, group)));
    section.heading(group_labels(study, group).remove(0));
    if members.len() > 1 {
        section.text(format!(
            "These {} reductions are each {} of {} {} per output into {}, with the same scale and \
             update. So they merge, and are planned as one, with their outputs side by side.",
            count(members.len()),
            key.op,
            count(key.rows),
            if key.rows == 1 {
                format!("{} value", key.input)
            } else {
                format!("{} values", key.input)
            },
            key.output
        ));
        section.links(members.iter().take(MOST_LINKS).map(|member| JumpLink {
            label: study.workload.tensor_label(study.workload.operation(member.operation).input()),
            jump: Jump::choose(member.operation),
        }));
        section.note_rest(MOST_LINKS, members.len());
    }
    if let Some((other, reasons)) = reasons_apart(program, group) {
        let nearest = group_link(study, other);
        section.text(text![
            "It does not merge with ",
            nearest,
            format!(", the nearest: {}.", reasons.join("; "))
        ]);
    }
    section.text(share_words(share));
    section.thresholds(program.planner, &[Threshold::MinWorkersPerGroup]);
    section.note(
        "Rule: reductions merge if they have the same operation, types, scale, update and number \
         of values per output, whatever their shapes.",
    );
    Some(section)
}

/// `apart from group 2: 768 values per output, not 3,072`.
pub fn apart_briefly(program: &Program, group: GroupIndex) -> Option<String> {
    let (other, reasons) = reasons_apart(program, group)?;
    let more = if reasons.len() > 1 { ", and more" } else { "" };
    Some(format!("apart from group {}: {}{more}", number_in_call(program, other), reasons.first()?))
}

fn reasons_apart(program: &Program, group: GroupIndex) -> Option<(GroupIndex, Vec<String>)> {
    let (other, differences) = program.nearest_miss(group)?;
    let own = program.group(group).plan().grouping?.key;
    let theirs = program.group(other).plan().grouping?.key;
    let reasons = differences.into_iter().map(|it| difference_words(it, &own, &theirs));
    Some((other, reasons.collect()))
}

fn difference_words(difference: Difference, own: &MergeKey, theirs: &MergeKey) -> String {
    let scale = |key: &MergeKey| {
        key.scale.map_or("no scale".into(), |it| {
            format!("a scale of {}", crate::core::words::value(it.into(), 4))
        })
    };
    let only_one = |is_own| if is_own { "only this one" } else { "only that one" };
    match difference {
        Difference::Emptiness => "an empty input never merges".into(),
        Difference::Op => format!("{}, not {}", own.op, theirs.op),
        Difference::Rows => {
            format!("{} per output, not {}", plural(own.rows, "value"), count(theirs.rows))
        }
        Difference::InputType => format!("{} input, not {}", own.input, theirs.input),
        Difference::OutputType => format!("{} output, not {}", own.output, theirs.output),
        Difference::Scale if scale(own) == scale(theirs) => "a slightly different scale".into(),
        Difference::Scale => format!("{} against {}", scale(own), scale(theirs)),
        Difference::Update => format!("{} updates", only_one(own.update)),
        Difference::StatedOutputType => {
            format!("{} states its output type", only_one(own.states_output_type))
        }
    }
}

fn share_words(share: WorkerShare) -> String {
    match share {
        WorkerShare::NotNeeded => {
            "It has nothing to reduce, so it needs no share of the workers.".into()
        }
        WorkerShare::ByCount { workers, members, reductions } => format!(
            "It has {} of the call's {}, so its work is divided for {workers} of each tile's \
             {WORKERS} workers. Shares are rounded up, and take no account of size.",
            count(members),
            plural(reductions, "reduction")
        ),
        WorkerShare::Raised { workers } => format!(
            "Its work is divided for {workers} of each tile's {WORKERS} workers, the least share \
             that the scenario allows. PopLibs would give it fewer."
        ),
        WorkerShare::Fixed { workers, groups } => format!(
            "The call has {} groups, more than a tile has workers, so each group's work is divided \
             for {workers}.",
            count(groups)
        ),
    }
}
