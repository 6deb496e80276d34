//! A study in words and tables, for the page's panels and the command line.

mod compare;
mod key;
mod names;
mod narration;
mod outcome;
mod summary;
mod tile;
mod value;

pub use compare::comparison;
pub use names::{caveats, stage_reason, stage_title, stage_titles, variable_name};
pub use narration::{Narration, narrate};
pub use outcome::*;
pub use summary::{decisions, headline, stage_table, tile_table};

use crate::index::StepNumber;
use crate::study::{Focus, Selection, Study};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Block {
    Text(String),
    /// An aside, such as what was left out.
    Note(String),
    Heading(String),
    Table {
        head: Vec<String>,
        rows: Vec<Row>,
    },
    /// Short labels, each of which selects something.
    Links(Vec<JumpLink>),
    /// For each worker, the vertices that it runs.
    Workers(Vec<Vec<Slot>>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub cells: Vec<String>,
    /// Where its first cell leads.
    pub jump: Option<Jump>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JumpLink {
    pub label: String,
    pub jump: Jump,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Jump {
    pub step: Option<StepNumber>,
    pub selection: Option<Selection>,
}

/// A vertex's time on a worker, as shares of the tile's step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub start: f32,
    pub len: f32,
    pub label: String,
    pub slow: bool,
}

impl Jump {
    pub fn to(step: StepNumber, selection: Selection) -> Self {
        Self { step: Some(step), selection: Some(selection) }
    }

    pub fn step(step: StepNumber) -> Self {
        Self { step: Some(step), selection: None }
    }

    pub fn select(selection: Selection) -> Self {
        Self { step: None, selection: Some(selection) }
    }
}

impl Section {
    fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), blocks: Vec::new() }
    }

    fn text(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Text(text.into()));
    }

    fn note(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Note(text.into()));
    }

    fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    fn table(
        &mut self,
        head: &[&str],
        rows: impl IntoIterator<Item = (Vec<String>, Option<Jump>)>,
    ) {
        let rows = rows.into_iter().map(|(cells, jump)| Row { cells, jump }).collect();
        self.blocks
            .push(Block::Table { head: head.iter().map(|&name| name.to_owned()).collect(), rows });
    }

    /// Says so if only some of the items were listed.
    fn note_rest(&mut self, shown: usize, all: usize) {
        if all > shown {
            self.note(format!("The first {shown} of {}.", crate::words::count(all)));
        }
    }
}

/// What there is to say about the selection.
pub fn selected(study: &Study, focus: &Focus, step: StepNumber) -> Option<Section> {
    match focus {
        Focus::Nothing => None,
        Focus::Tile(tile) => Some(tile::describe(study, *tile, step)),
        Focus::Value { cell, trace, tiles, .. } => {
            Some(value::describe(study, *cell, trace, tiles))
        }
        Focus::Key(journey) => Some(key::describe(study, journey)),
        Focus::Untraced(why) => {
            Some(Section { title: "Selection".into(), blocks: vec![Block::Text((*why).into())] })
        }
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title)?;
        for block in &self.blocks {
            match block {
                Block::Text(text) | Block::Note(text) => writeln!(f, "    {text}")?,
                Block::Heading(text) => writeln!(f, "  {text}")?,
                Block::Links(links) => writeln!(
                    f,
                    "    {}",
                    crate::words::join(links.iter().map(|link| &link.label), ", ")
                )?,
                Block::Workers(lanes) => {
                    for (worker, slots) in lanes.iter().enumerate() {
                        writeln!(
                            f,
                            "    worker {worker}: {}",
                            crate::words::join(slots.iter().map(|slot| &slot.label), ", ")
                        )?;
                    }
                }
                Block::Table { head, rows } => {
                    let lines = || [head].into_iter().chain(rows.iter().map(|row| &row.cells));
                    let width = |column: usize| {
                        lines().map(|cells| cells[column].chars().count()).max().unwrap_or(0)
                    };
                    for cells in lines() {
                        write!(f, "    {:1$}", cells[0], width(0))?;
                        (1..cells.len()).try_for_each(|column| {
                            write!(f, "  {:>1$}", cells[column], width(column))
                        })?;
                        writeln!(f)?;
                    }
                }
            }
        }
        Ok(())
    }
}
