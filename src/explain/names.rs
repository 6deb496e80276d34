//! What a program's stages and variables are called.

use crate::index::StageIndex;
use crate::layout::VarId;
use crate::program::Program;

pub fn stage_title(program: &Program, stage: StageIndex) -> String {
    program.stage(stage).title.clone()
}

/// Titles for a stage, from the fullest to the shortest, for where room is short.
pub fn stage_titles(program: &Program, stage: StageIndex) -> Vec<String> {
    vec![stage_title(program, stage)]
}

/// Why a stage exists, in one sentence.
pub fn stage_reason(program: &Program, stage: StageIndex) -> String {
    program.stage(stage).decisions[0].outcome.clone()
}

pub fn variable_name(program: &Program, var: VarId) -> String {
    program.variable(var).name.clone()
}

/// Where PopLibs would go wrong, and this program does not follow it.
pub fn caveats(program: &Program) -> Vec<String> {
    program.caveats.clone()
}
