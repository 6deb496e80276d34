//! Files and pastes, read into what they hold.

use super::{Caller, Engine, Expected, FileId, Opened, Reply};
use crate::import::{self, Data, File, Import, Reading};
use crate::problem::Result;
use crate::scenario::{Dataset, Numbers, Scenario, decode_text, limits};

/// The page edits a scenario as a whole, so longer lists of values are kept beside it, as a file.
const LISTED_VALUES: usize = 4096;

impl Engine {
    pub(super) fn open_file(
        &mut self,
        file: &mut dyn File,
        expected: Expected,
        reading: &Reading,
        keep_as: FileId,
        caller: &mut dyn Caller,
    ) -> Result<Reply> {
        let found = match expected {
            Expected::Anything => import::read_any(file, reading)?,
            Expected::Data => import::read_values(file, reading)?,
            Expected::Scenario => {
                let bytes = import::read_whole(file, limits::TEXT_FILE_BYTES)?;
                Import::Scenario(Scenario::parse_unchecked(&decode_text(&bytes)?)?.into())
            }
        };
        match found {
            Import::Mapping(text) => Ok(Reply::OpenedMapping(text)),
            Import::Question(question) => Ok(Reply::Question(question)),
            Import::Data(Data { values, element, remarks }) => {
                let shape = values.shape.clone();
                self.data.keep(&keep_as, values, caller);
                Ok(Reply::OpenedData { file: keep_as, shape, element, remarks })
            }
            Import::Scenario(mut scenario) => {
                let opened = self.unpack(&mut scenario, keep_as, caller)?;
                if expected == Expected::Anything {
                    self.admit(*scenario, caller)?;
                }
                Ok(Reply::OpenedScenario(opened))
            }
        }
    }

    /// Moves a scenario's values into a file of their own, if it has many.
    pub(super) fn unpack(
        &mut self,
        scenario: &mut Scenario,
        keep_as: FileId,
        caller: &mut dyn Caller,
    ) -> Result<Opened> {
        let mut file = None;
        if let Some(data) = take_values(scenario)? {
            self.data.keep(&keep_as, data, caller);
            file = Some(keep_as);
        }
        Ok(Opened { scenario: scenario.to_json(), data: file, data_left_out: false })
    }

    /// Refuses a scenario that cannot be planned, so that it does not replace the work in hand.
    pub(super) fn admit(&mut self, scenario: Scenario, caller: &mut dyn Caller) -> Result<()> {
        self.spare = Some(self.plan_scenario(scenario, caller)?);
        Ok(())
    }
}

/// Values that conflict with each other or with the shape stay, for validation to name.
fn take_values(scenario: &mut Scenario) -> Result<Option<Dataset>> {
    let tensor = scenario.tensor_mut();
    if tensor.sample.is_some() || tensor.data.is_some() && tensor.npy.is_some() {
        return Ok(None);
    }
    let elements = tensor.elements();
    let Some(listed) =
        tensor.data.take_if(|data| data.len() == elements && elements > LISTED_VALUES)
    else {
        return import::take_embedded(scenario);
    };
    let numbers = Numbers::Wide(listed.into_iter().map(|number| number.0).collect());
    Ok(Some(Dataset { shape: tensor.shape.clone(), numbers }))
}
