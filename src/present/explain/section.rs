//! A titled run of text, tables and links, which the page draws and the command line prints.

use super::Text;
use super::jump::{Jump, JumpLink};
use crate::core::index::GroupIndex;
use crate::core::thresholds::{PlannerOptions, Threshold};
use crate::core::words::{count, join};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    pub blocks: Vec<SectionBlock>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SectionBlock {
    Text(Text),
    /// An aside, such as what was left out.
    Note(Text),
    Heading(Text),
    Table {
        head: Vec<String>,
        rows: Vec<Row>,
    },
    /// Short labels, each of which selects something.
    Links(Vec<JumpLink>),
    /// For each worker, the vertices that it runs.
    Workers(Vec<Vec<WorkerSlot>>),
    /// Those that decided a choice, with their values. They can be changed here.
    Thresholds(Vec<(Threshold, usize)>),
    /// Links to the neighbouring pages of a table.
    Pages(Vec<JumpLink>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub cells: Vec<String>,
    /// Where its first cell leads.
    pub jump: Option<Jump>,
    /// What each cell sorts by. It is empty in a table that does not sort.
    pub figures: Vec<u64>,
}

/// A vertex's time on a worker, as fractions of the time that the tile's workers take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkerSlot {
    pub start: f32,
    pub len: f32,
    pub label: String,
    pub slow: bool,
}

impl Section {
    pub(super) fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), blocks: Vec::new() }
    }

    /// Says which group the values that it selects belong to.
    pub fn within(mut self, group: GroupIndex) -> Self {
        let place = |jump: &mut Jump| *jump = jump.within(group);
        for block in &mut self.blocks {
            match block {
                SectionBlock::Text(text)
                | SectionBlock::Note(text)
                | SectionBlock::Heading(text) => {
                    text.jumps_mut().for_each(place);
                }
                SectionBlock::Table { rows, .. } => {
                    rows.iter_mut().filter_map(|row| row.jump.as_mut()).for_each(place);
                }
                SectionBlock::Links(links) | SectionBlock::Pages(links) => {
                    links.iter_mut().map(|link| &mut link.jump).for_each(place);
                }
                SectionBlock::Workers(_) | SectionBlock::Thresholds(_) => {}
            }
        }
        self
    }

    pub(super) fn text(&mut self, text: impl Into<Text>) {
        self.blocks.push(SectionBlock::Text(text.into()));
    }

    pub(super) fn note(&mut self, text: impl Into<Text>) {
        self.blocks.push(SectionBlock::Note(text.into()));
    }

    pub(super) fn heading(&mut self, text: impl Into<Text>) {
        self.blocks.push(SectionBlock::Heading(text.into()));
    }

    pub(super) fn links(&mut self, links: impl IntoIterator<Item = JumpLink>) {
        self.blocks.push(SectionBlock::Links(links.into_iter().collect()));
    }

    pub(super) fn thresholds(&mut self, planner: PlannerOptions, thresholds: &[Threshold]) {
        if !thresholds.is_empty() {
            let values = thresholds.iter().map(|&it| (it, planner.get(it)));
            self.blocks.push(SectionBlock::Thresholds(values.collect()));
        }
    }

    /// Each row is its cells, and where its first cell leads.
    pub(super) fn table(
        &mut self,
        head: &[&str],
        rows: impl IntoIterator<Item = (Vec<String>, Option<Jump>)>,
    ) {
        let rows = rows.into_iter().map(|(cells, jump)| Row { cells, jump, figures: Vec::new() });
        self.table_of_rows(head, rows.collect());
    }

    pub(super) fn table_of_rows(&mut self, head: &[&str], rows: Vec<Row>) {
        let head = head.iter().map(|&name| name.to_owned()).collect();
        self.blocks.push(SectionBlock::Table { head, rows });
    }

    /// Says so if only some of the items were listed.
    pub(super) fn note_rest(&mut self, listed: usize, all: usize) {
        if all > listed {
            self.note(format!("The first {} of {}.", count(listed), count(all)));
        }
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title)?;
        for block in &self.blocks {
            match block {
                SectionBlock::Text(text) | SectionBlock::Note(text) => writeln!(f, "    {text}")?,
                SectionBlock::Heading(text) => writeln!(f, "  {text}")?,
                SectionBlock::Links(links) | SectionBlock::Pages(links) => {
                    writeln!(f, "    {}", join(links.iter().map(|link| &link.label), ", "))?;
                }
                SectionBlock::Workers(workers) => {
                    for (worker, slots) in workers.iter().enumerate() {
                        let labels = join(slots.iter().map(|slot| &slot.label), ", ");
                        writeln!(f, "    worker {worker}: {labels}")?;
                    }
                }
                SectionBlock::Thresholds(values) => {
                    let setting = |(it, value): &(Threshold, _)| format!("{}={value}", it.path());
                    writeln!(f, "    Set by {}.", join(values.iter().map(setting), ", "))?;
                }
                SectionBlock::Table { head, rows } => write_table(f, head, rows)?,
            }
        }
        Ok(())
    }
}

/// The first column is set to the left, and the others to the right.
fn write_table(f: &mut fmt::Formatter<'_>, head: &[String], rows: &[Row]) -> fmt::Result {
    let lines = || std::iter::once(head).chain(rows.iter().map(|row| row.cells.as_slice()));
    let mut widths = vec![0; head.len()];
    for cells in lines() {
        for (width, cell) in widths.iter_mut().zip(cells) {
            *width = cell.chars().count().max(*width);
        }
    }
    for cells in lines() {
        for (column, (cell, &width)) in cells.iter().zip(&widths).enumerate() {
            if column == 0 {
                write!(f, "    {cell:width$}")?;
            } else {
                write!(f, "  {cell:>width$}")?;
            }
        }
        writeln!(f)?;
    }
    Ok(())
}
