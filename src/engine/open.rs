//! A file or a paste, turned into the scenario that it asks for.

use super::{Answer, Opened, Reply};
use crate::export;
use crate::import::{self, Import};
use crate::problem::{Problem, Result};
use crate::scenario::{Dataset, Numbers, Scenario};
use crate::words;

/// The page edits a scenario as a whole, so longer lists of values are kept beside it, as a file.
const LISTED_VALUES: usize = 4096;

pub fn file(bytes: &[u8], in_hand: &str) -> Result<Answer> {
    match import::read_any(bytes)? {
        Import::Mapping(text) => Ok((Reply::Mapping(text), None)),
        Import::Scenario(opened) => {
            scenario(*opened).map(|(opened, file)| (Reply::Opened(opened), file))
        }
        Import::Data(data) => {
            let mut scenario = Scenario::parse_unchecked(in_hand).map_err(|problem| {
                Problem::new(format!("the scenario in hand must be mended first ({problem})"))
            })?;
            scenario.adopt_shape(&data.shape);
            let reset = scenario.refit();
            scenario.validate()?;
            scenario.inputs(Some(&data))?;
            let shape = words::shape(&scenario.tensor().shape);
            let notice = (!reset.is_empty()).then(|| {
                format!(
                    "To suit the data's shape, {shape}, these were reset: {}.",
                    reset.join(", ")
                )
            });
            Ok((
                Reply::Opened(Opened {
                    scenario: scenario.to_json(),
                    has_file: true,
                    notice,
                    ..Opened::default()
                }),
                None,
            ))
        }
    }
}

pub fn scenario(mut scenario: Scenario) -> Result<(Opened, Option<Vec<u8>>)> {
    let mut data = import::take_embedded(&mut scenario)?;
    let tensor = scenario.tensor_mut();
    if let Some(listed) = tensor.data.take_if(|listed| listed.len() > LISTED_VALUES) {
        data = Some(Dataset {
            shape: tensor.shape.clone(),
            numbers: Numbers::Wide(listed.into_iter().map(|number| number.0).collect()),
        });
    }
    let opened = Opened {
        scenario: scenario.to_json(),
        has_file: data.is_some(),
        is_new_scenario: true,
        ..Opened::default()
    };
    Ok((opened, data.as_ref().map(export::npy)))
}
