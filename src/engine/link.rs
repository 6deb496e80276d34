//! Links: `v1.`, then deflated JSON in URL-safe base64.

use super::{Answer, Reply, open};
use crate::draw::{Point, ViewState};
use crate::export::with_data;
use crate::layout::shape;
use crate::problem::{Problem, Result, refuse};
use crate::scenario::{Dataset, Scenario, decode_text, json_problem, limits};
use crate::words::{count, excerpt};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
/// More values than this never deflate into a link, bar the trivial.
const MOST_VALUES: usize = 100_000;

#[derive(Serialize, Deserialize)]
struct Shared {
    scenario: Scenario,
    look: ViewState,
    data_left_out: bool,
}

pub fn write(scenario: &Scenario, data: Option<&Dataset>, look: &ViewState) -> Result<Reply> {
    let look = ViewState { size: Point::default(), dark: false, ..look.clone() };
    let fragment = |scenario: Scenario, data_left_out| {
        let text = json::to_vec(&Shared { scenario, look: look.clone(), data_left_out })
            .ok()
            .filter(|text| text.len() <= limits::LINK_INFLATED_BYTES)?;
        let fragment = format!(
            "v{VERSION}.{}",
            BASE64.encode(miniz_oxide::deflate::compress_to_vec(&text, 9))
        );
        (fragment.len() <= limits::LINK_CHARACTERS).then_some(fragment)
    };
    let data = data.filter(|_| scenario.tensor().sample.is_none());
    if data.is_none_or(|data| shape::elements(&data.shape) <= MOST_VALUES)
        && let Some(fragment) = fragment(with_data(scenario, data), false)
    {
        return Ok(Reply::Link { fragment, left_out: None });
    }
    let left_out = "The data is too large for a link and was left out, which the link will say. A saved file holds everything.";
    match fragment(scenario.without_values(), true) {
        Some(fragment) => Ok(Reply::Link { fragment, left_out: Some(left_out.into()) }),
        None => refuse!(
            "",
            "the mapping is too large for a link of {} characters; save the scenario as a file instead",
            count(limits::LINK_CHARACTERS)
        ),
    }
}

pub fn read(fragment: &str) -> Result<Answer> {
    let damaged =
        || Problem::new("it is damaged or cut short; ask for it again, or for a saved file");
    if fragment.len() > limits::LINK_CHARACTERS {
        refuse!("", "it is over the limit of {} characters", count(limits::LINK_CHARACTERS));
    }
    let (version, packed) =
        fragment.strip_prefix('v').and_then(|rest| rest.split_once('.')).ok_or_else(damaged)?;
    if version.parse::<u32>().map_err(|_| damaged())? != VERSION {
        refuse!(
            "",
            "it has format version {}, from a newer tilescope; this one reads version {VERSION}",
            excerpt(version)
        );
    }
    let deflated = BASE64.decode(packed).map_err(|_| damaged())?;
    let text =
        miniz_oxide::inflate::decompress_to_vec_with_limit(&deflated, limits::LINK_INFLATED_BYTES)
            .map_err(|error| {
                let too_large = error.status == miniz_oxide::inflate::TINFLStatus::HasMoreOutput;
                if too_large {
                    Problem::new(format!(
                        "it inflates past the limit of {} MiB",
                        limits::LINK_INFLATED_BYTES >> 20
                    ))
                } else {
                    damaged()
                }
            })?;
    #[derive(Deserialize)]
    struct Unread {
        scenario: json::Value,
        look: ViewState,
        data_left_out: bool,
    }
    let shared: Unread =
        json::from_str(decode_text(&text)?).map_err(|error| json_problem("", &error))?;
    let (mut opened, file) = open::scenario(Scenario::parse(&shared.scenario.to_string())?)?;
    (opened.look, opened.data_left_out) = (Some(shared.look), shared.data_left_out);
    Ok((Reply::Opened(opened), file))
}
