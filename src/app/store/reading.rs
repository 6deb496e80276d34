//! The data file that was last opened, which can be looked at and read again in another way.

use super::{Alert, Dialog, Incoming, Store};
use crate::present::import::{Doubt, Question, TableAnswers, TablePreview};

#[derive(Clone, Debug)]
pub struct FileReading {
    pub incoming: Incoming,
    /// `None` unless the file is a table.
    pub preview: Option<TablePreview>,
    /// The shape that was read, or what kept the file from being read.
    pub outcome: Result<Vec<usize>, Doubt>,
}

impl Store {
    /// Only a table can be read again, so any other file is let go.
    pub(super) fn note_reading(
        &mut self,
        incoming: &Incoming,
        preview: Option<TablePreview>,
        shape: Vec<usize>,
    ) {
        let file = FileReading { incoming: incoming.clone(), preview, outcome: Ok(shape) };
        self.last_read = file.preview.is_some().then_some(file);
    }

    /// A doubt opens the dialog. A mistake is an alert, unless the table is already on show.
    pub(super) fn note_question(
        &mut self,
        incoming: &Incoming,
        Question { doubt, preview }: Question,
    ) {
        match &doubt {
            Doubt::Mistake(mistake) if !matches!(self.dialog, Some(Dialog::Reading)) => {
                let (name, problem) = (incoming.name.clone(), mistake.problem.clone());
                self.alert = Some(Alert::CouldNotOpen { name, problem });
            }
            _ => self.dialog = Some(Dialog::Reading),
        }
        let incoming = incoming.clone();
        self.last_read = Some(FileReading { incoming, preview, outcome: Err(doubt) });
    }

    pub(super) fn read_again(&mut self, reading: TableAnswers) {
        let Some(file) = self.last_read.take() else { return };
        self.open_files(vec![Incoming { reading, ..file.incoming.clone() }]);
        self.last_read = Some(file);
        self.dialog = Some(Dialog::Reading);
    }
}
