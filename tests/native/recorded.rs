//! A sample of the plans recorded from PopLibs.

use crate::facets::facets;
use crate::support::{fixture, json_lines, planned};
use json::Value;

/// Whole numbers compare equal however they were written.
fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.keys().eq(b.keys()) && a.iter().all(|(key, a)| same(a, &b[key]))
        }
        _ => a == b,
    }
}

#[test]
fn plans_match_on_every_facet() {
    for case in json_lines(&fixture("recorded/plans.jsonl")) {
        let (name, answer) = (&case["name"], facets(&case["scenario"].to_string()));
        assert_eq!(
            answer.get("refused").is_some(),
            case.get("refused").is_some(),
            "{name}: {answer}"
        );
        for (facet, recorded) in case["expect"].as_object().into_iter().flatten() {
            assert!(
                same(recorded, &answer[facet]),
                "{name}: {facet} is {}, not {recorded}",
                answer[facet]
            );
        }
    }
}

#[test]
fn plans_pass_the_checker() {
    for case in json_lines(&fixture("recorded/plans.jsonl"))
        .iter()
        .filter(|case| case.get("expect").is_some())
    {
        assert_eq!(
            tilescope::internals::check::check(&planned(&case["scenario"]).program),
            Ok(()),
            "{}",
            case["name"]
        );
    }
}
