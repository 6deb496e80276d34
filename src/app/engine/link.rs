//! Links: `v1.`, then deflated JSON in URL-safe base64.

use super::{Caller, Engine, FileId, Opened, Reply, Source, compact};
use crate::core::problem::{Problem, Result, refuse};
use crate::core::scenario::{Workload, decode_text, json_problem, limits};
use crate::core::words::{count, excerpt};
use crate::present::export::with_data;
use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use json::Value;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
/// More values than this never deflate into a link, bar the trivial.
const MOST_VALUES: u64 = 100_000;
const BEST_COMPRESSION: u8 = 9;

/// A link's JSON. Its scenarios are read afterwards, by the reader that names each mistake.
#[derive(Serialize, Deserialize)]
struct Contents {
    #[serde(flatten)]
    work: LinkedWork,
    #[serde(skip_serializing_if = "Option::is_none")]
    pinned: Option<LinkedWork>,
    /// What was on screen.
    look: Value,
    /// Whether each number of a listed mapping is written as its difference from the one before.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    ranges_as_differences: bool,
}

impl Contents {
    fn scenarios(&mut self) -> impl Iterator<Item = &mut Value> {
        [&mut self.work].into_iter().chain(&mut self.pinned).map(|work| &mut work.scenario)
    }
}

#[derive(Serialize, Deserialize)]
struct LinkedWork {
    scenario: Value,
    data_left_out: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Values {
    Included,
    LeftOut,
}

impl Engine {
    pub(super) fn share(
        &mut self,
        source: &Source,
        pinned: Option<&Source>,
        screen: &str,
        caller: &mut dyn Caller,
    ) -> Result<Reply> {
        for values in [Values::Included, Values::LeftOut] {
            let work = self.linked(source, values, caller)?;
            let pinned = pinned.map(|pinned| self.linked(pinned, values, caller)).transpose()?;
            let data_left_out = pinned.iter().chain([&work]).any(|work| work.data_left_out);
            let look = json::from_str(screen).unwrap_or_default();
            let mut contents = Contents { work, pinned, look, ranges_as_differences: false };
            let fragment = pack(&contents).or_else(|| {
                contents.scenarios().for_each(compact::ranges_to_differences);
                pack(&Contents { ranges_as_differences: true, ..contents })
            });
            if let Some(fragment) = fragment {
                return Ok(Reply::Link { fragment, data_left_out });
            }
        }
        refuse!(
            "",
            "the mapping is too large for a link of {} characters; save the scenario as a file \
             instead",
            count(limits::LINK_CHARACTERS)
        )
    }

    fn linked(
        &mut self,
        source: &Source,
        values: Values,
        caller: &mut dyn Caller,
    ) -> Result<LinkedWork> {
        let workload = Workload::parse(&source.scenario)?;
        workload.check_mappings()?;
        // A link names a sample, so only the user's own files need be read.
        let is_open = |name: &String| source.files.contains_key(name);
        let own = workload.each_tensor().filter(|(_, it)| it.file.as_ref().is_some_and(is_open));
        let count: u64 = own.clone().map(|(_, tensor)| tensor.elements() as u64).sum();
        if values == Values::Included && count <= MOST_VALUES {
            let data = self.data.files(source, &workload, own.map(|(index, _)| index), caller)?;
            let mut whole = with_data(&workload, &data);
            whole.tensors.iter_mut().for_each(compact::pack_values);
            let scenario = whole.to_value();
            return Ok(LinkedWork { scenario, data_left_out: source.data_left_out });
        }
        let bare = workload.without_values();
        let data_left_out = source.data_left_out || bare != workload;
        Ok(LinkedWork { scenario: bare.to_value(), data_left_out })
    }

    pub(super) fn open_link(
        &mut self,
        fragment: &str,
        keep_as: FileId,
        caller: &mut dyn Caller,
    ) -> Result<Reply> {
        let Contents { work, pinned, look, .. } = unpack(fragment)?;
        let mut open = |linked: LinkedWork, keep_as| {
            let mut workload = Workload::parse(&linked.scenario.to_string())?;
            let opened = self.unpack(&mut workload, keep_as, caller)?;
            self.admit(workload, caller)?;
            Ok::<_, Problem>(Opened { data_left_out: linked.data_left_out, ..opened })
        };
        let keep_pinned_as = FileId(format!("{}-pinned", keep_as.0));
        let pinned = pinned.map(|pinned| open(pinned, keep_pinned_as)).transpose()?;
        Ok(Reply::OpenedLink { work: open(work, keep_as)?, pinned, screen: look.to_string() })
    }
}

/// `None` if it would be over a limit.
fn pack(contents: &Contents) -> Option<String> {
    let text = json::to_vec(contents).ok()?;
    if text.len() > limits::LINK_INFLATED_BYTES {
        return None;
    }
    let deflated = miniz_oxide::deflate::compress_to_vec(&text, BEST_COMPRESSION);
    let fragment = format!("v{VERSION}.{}", BASE64.encode(deflated));
    (fragment.len() <= limits::LINK_CHARACTERS).then_some(fragment)
}

fn unpack(fragment: &str) -> Result<Contents> {
    let damaged =
        || Problem::new("it is damaged or cut short; ask for it again, or for a saved file");
    if fragment.len() > limits::LINK_CHARACTERS {
        refuse!("", "it is over the limit of {} characters", count(limits::LINK_CHARACTERS));
    }
    let versioned = fragment.strip_prefix('v').ok_or_else(damaged)?;
    let (version, packed) = versioned.split_once('.').ok_or_else(damaged)?;
    if version.parse::<u32>().map_err(|_| damaged())? != VERSION {
        refuse!(
            "",
            "it has format version {}, from a newer tilescope; this one reads version {VERSION}",
            excerpt(version)
        );
    }
    let deflated = BASE64.decode(packed).map_err(|_| damaged())?;
    let text = match decompress_to_vec_with_limit(&deflated, limits::LINK_INFLATED_BYTES) {
        Ok(text) => text,
        Err(error) if error.status == TINFLStatus::HasMoreOutput => {
            refuse!("", "it inflates past the limit of {} MiB", limits::LINK_INFLATED_BYTES >> 20)
        }
        Err(_) => return Err(damaged()),
    };
    let mut contents: Contents =
        json::from_str(&decode_text(&text)?).map_err(|error| json_problem("", &error))?;
    if contents.ranges_as_differences {
        contents.scenarios().for_each(compact::ranges_from_differences);
    }
    Ok(contents)
}
