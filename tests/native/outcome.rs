//! What is said of results, and the memory verdict.

use crate::pictures::exported;
use crate::support::{example, planned};
use tilescope::engine::Format;

#[test]
fn text_exports_read_as_they_did() {
    let mut scenario = example("two-stage");
    scenario["reduce"]["scale"] = 0.125.into();
    let study = planned(&scenario);
    insta::assert_snapshot!(
        [Format::Dot, Format::Csv, Format::Cpp].map(|format| exported(&study, format)).join("\n")
    );
}
