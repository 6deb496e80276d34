//! The options that say which scenario a command is about, and with what data.

use super::failure::CommandResult;
use super::files::{self, is_standard};
use super::session::{Loaded, Session};
use crate::app::engine::Expected;
use crate::app::store::{Assignment, Document, Message, Notice, Store};
use crate::core::index::OperationIndex;
use crate::core::problem::{Problem, Result, refuse};
use crate::core::scenario::Workload;
use crate::core::scenario::limits::OPERATIONS;
use crate::core::words::plural;
use crate::present::import::TableAnswers;
use clap::Args;
use clap::builder::{BoolishValueParser, RangedU64ValueParser};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct InputArgs {
    /// A scenario file, or - for standard input
    file: PathBuf,
    /// Change a key of the scenario, such as target.tiles=16 or tensor.shape=512x768. The value null removes the key
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Assignment>,
    /// Which operation --set, --data, --mapping, results and views apply to, counting from 1
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=OPERATIONS as u64))]
    operation: Option<usize>,
    /// Load the input's values and shape from .npy, .npz, safetensors, a table or a printed tensor. The arrays of an archive fill the tensors of the same names
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// Load the input's tile mapping, as printed from getTileMapping. The scenario's view gives its order in memory
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    /// With --data: which array of an .npz or safetensors file to take
    #[arg(long, value_name = "NAME", requires = "data")]
    array: Option<String>,
    /// With --data: whether the table's first row holds headings
    #[arg(long, value_name = "yes|no", requires = "data", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
    /// With --data: how many rows are above the table's values, titles included
    #[arg(long, value_name = "N", requires = "data", conflicts_with = "header")]
    header_rows: Option<usize>,
    /// With --data: whether the table's first column is an index
    #[arg(long, value_name = "yes|no", requires = "data", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    index: Option<bool>,
    /// With --data: how many columns of labels are to the left of the table's values
    #[arg(long, value_name = "N", requires = "data", conflicts_with = "index")]
    label_columns: Option<usize>,
    /// With --data: whether the table's last row is a total, which is left out
    #[arg(long, value_name = "yes|no", requires = "data", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    total_row: Option<bool>,
    /// With --data: whether a row of empty cells is skipped, rather than read as NaN
    #[arg(long, value_name = "yes|no", requires = "data", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    skip_empty_rows: Option<bool>,
    /// With --data: whether a comma is a decimal mark
    #[arg(long, value_name = "yes|no", requires = "data", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    decimal_comma: Option<bool>,
}

impl InputArgs {
    pub fn load(&self) -> Result<Loaded> {
        self.load_if(|_| Ok(()))
    }

    /// Plans the scenario, unless `check` refuses it first. A refusal then costs no planning.
    pub fn load_if(&self, check: impl FnOnce(&Workload) -> Result<()>) -> Result<Loaded> {
        let session = self.session()?;
        let workload = &session.store.document().workload;
        if workload.validate().is_ok() {
            check(workload)?;
        }
        session.plan().map_err(|problem| self.blame(&problem))
    }

    pub fn require_room_for_values(&self, workload: &Workload) -> Result<()> {
        workload.require_room_for_values().map_err(|problem| self.blame(&problem))
    }

    /// Refuses a scenario if the chain that its listed operation is in cannot be simulated.
    pub fn require_room_for_result(&self, workload: &Workload) -> Result<()> {
        let chain = workload.simulated_with(self.listed_operation(workload));
        workload.require_room_for(&chain).map_err(|problem| self.blame(&problem))
    }

    /// An `.npy` file holds one tensor.
    pub fn require_one_result(&self, workload: &Workload) -> Result<()> {
        let operations = workload.operation_count();
        if operations > 1 && self.operation.is_none() {
            refuse!("", "there are {operations} results; say which to write with --operation N");
        }
        Ok(())
    }

    /// The operation that `--operation` names, or else the first.
    pub fn operation(&self) -> OperationIndex {
        OperationIndex(self.operation.map_or(0, |number| number - 1))
    }

    /// The operation whose values are listed. Where calls feed each other, that is the last unless
    /// `--operation` names another.
    pub fn listed_operation(&self, workload: &Workload) -> OperationIndex {
        match self.operation {
            None if workload.is_chained() => OperationIndex(workload.operation_count() - 1),
            _ => self.operation(),
        }
    }

    /// Writes a file, unless it is one of those that are read.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> CommandResult {
        files::write(path, bytes, &self.paths().collect::<Vec<_>>())
    }

    fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.file].into_iter().chain(&self.data).chain(&self.mapping).map(PathBuf::as_path)
    }

    /// The scenario as the options leave it, without planning it.
    pub fn document(&self) -> Result<Document> {
        Ok(self.session()?.store.document().clone())
    }

    /// A mistake may be the file's, or one that was set.
    fn blame(&self, problem: &Problem) -> Problem {
        let mut blamed = files::blame(&self.file, problem);
        if !self.set.is_empty() {
            blamed.place += " after --set";
        }
        blamed
    }

    fn session(&self) -> Result<Session> {
        if self.paths().filter(|path| is_standard(path)).count() > 1 {
            refuse!("", "only one file can come from standard input");
        }
        let mut session = Session::new();
        session.open(&self.file, Expected::Scenario, TableAnswers::default())?;
        session.send(Message::Choose(self.chosen(&session.store)?));
        session.store.assign(&self.set).map_err(|problem| self.blame(&problem))?;
        if let Some(notice @ Notice::ValuesNowSeeded) = session.store.notice.take() {
            files::note(notice);
        }
        if let Some(path) = &self.data {
            let reading = TableAnswers {
                header: self.header,
                header_rows: self.header_rows,
                index: self.index,
                label_columns: self.label_columns,
                total_row: self.total_row,
                skip_empty_rows: self.skip_empty_rows,
                decimal_comma: self.decimal_comma,
                array: self.array.clone(),
                ..TableAnswers::default()
            };
            session.open(path, Expected::Data, reading)?;
            let notice = session.store.notice.take();
            if !matches!(notice, Some(Notice::OpenedArrays { .. })) {
                self.require_one_tensor(&session.store)?;
            }
            notice.into_iter().for_each(files::note);
        }
        if let Some(path) = &self.mapping {
            self.require_one_tensor(&session.store)?;
            session.map(path).map_err(|problem| files::blame(path, &problem))?;
        }
        Ok(session)
    }

    fn chosen(&self, store: &Store) -> Result<OperationIndex> {
        let operations = store.document().workload.operation_count();
        if self.operation.is_some_and(|number| number > operations) {
            refuse!("--operation", "the scenario has only {}", plural(operations, "operation"));
        }
        Ok(self.operation())
    }

    /// Refuses a file for one tensor, if it is not clear which that is.
    fn require_one_tensor(&self, store: &Store) -> Result<()> {
        let workload = &store.document().workload;
        let tensors = workload.given_tensors().count();
        if tensors > 1 && self.operation.is_none() {
            refuse!(
                "",
                "the scenario has {}; choose one with --operation N, from 1 to {}",
                plural(tensors, "tensor"),
                workload.operation_count()
            );
        }
        Ok(())
    }
}
