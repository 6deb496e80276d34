//! The built `tilescope` command.

use crate::support::{example, path};
use json::{Value, json};
use std::io::Write;
use std::process::{Command, Output, Stdio};

fn tilescope(arguments: &str, input: impl ToString) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilescope"));
    command.current_dir(path("")).args(arguments.split(' '));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.to_string().as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

fn printed(arguments: &str, input: impl ToString) -> String {
    let output = tilescope(arguments, input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn printed_json(arguments: &str, input: impl ToString) -> Value {
    json::from_str(&printed(arguments, input)).unwrap()
}

#[test]
fn plan_summarises_an_example() {
    let scenario = printed("example gpt2-layer-norm", "");
    insta::assert_snapshot!(printed("plan - --check", &scenario));
    let plan = printed_json("plan - --json", &scenario);
    assert_eq!(plan["exchange_bytes"], 3068);
    assert!(plan["cycles"].is_u64() && plan["worst_tile_bytes"].is_u64());
}

#[test]
fn run_takes_a_data_file_and_its_shape() {
    let result = printed_json(
        "run - --json --data tests/fixtures/arrays/fortran.npy",
        example("ties-stable").to_string().replace(r#""k":4"#, r#""k":2"#),
    );
    assert_eq!(
        [&result["output"]["shape"], &result["output"]["values"]],
        [&json!([2, 2]), &json!([2, 1, 5, 4])]
    );
    assert_eq!(result["carried"]["values"], json!([2, 1, 2, 1]));
}

#[test]
fn advise_offers_scenarios_that_plan_as_promised() {
    let advice = printed_json("advise - --json", example("two-stage"));
    let best = &advice["suggestions"][0];
    assert_eq!(printed_json("plan - --json", &best["scenario"])["cycles"], best["cycles"]);
    assert_eq!(advice["findings"][0]["kind"], "avoidable stage");

    let input = json!({"shape": [512, 768], "type": "half"});
    let layer = json!({"version": 1, "reduce": {"input": input, "dims": [0]}});
    let best = &printed_json("advise - --json", layer)["drop_in"][0];
    let plan = printed_json("plan - --json", &best["scenario"]);
    assert_eq!(
        [&plan["cycles"], &plan["startup_cycles"]],
        [&best["cycles"], &best["startup_cycles"]]
    );
}

#[test]
fn bad_input_exits_with_2_and_its_cause() {
    for (arguments, input, cause) in [
        ("plan -", r#"{"version": 1}"#, "standard input: a scenario needs exactly one"),
        ("run missing.json", "", "missing.json: "),
        (
            "export tests/fixtures/version-1/top_k.json --format view --step 99",
            "",
            "--step: this plan's steps are",
        ),
        ("export - --format gif", "", "possible values: svg"),
    ] {
        let output = tilescope(arguments, input);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{arguments}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{arguments}");
    }
}

#[test]
fn the_published_schema_is_current() {
    let published = std::fs::read_to_string(path("static/scenario.schema.json")).unwrap();
    assert!(
        printed("schema", "") == published,
        "run `cargo run schema > static/scenario.schema.json`"
    );
}

#[test]
fn data_and_mappings_are_fitted_as_in_the_page() {
    let grid = r#"{"shape": [8, 4, 2], "mapping": {"kind": "explicit", "tiles": [[[0, 64]]]}}"#;
    let scenario = format!(r#"{{"version": 1, "reduce": {{"input": {grid}, "dims": [2]}}}}"#);
    let output = tilescope("run - --json --data tests/fixtures/arrays/fortran.npy", scenario);
    let result: Value = json::from_slice(&output.stdout).unwrap();
    assert_eq!(result["output"]["values"], json!([3, 12]));
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(notes.contains("the mapping, the reduced dimensions"), "{notes}");

    let mapping = "{{[0,2)},{},{},{},{},{[2,4)}}";
    let output = tilescope("plan tests/fixtures/version-1/top_k.json --json --mapping -", mapping);
    assert_eq!(json::from_slice::<Value>(&output.stdout).unwrap()["tiles"], 6);
    assert!(String::from_utf8(output.stderr).unwrap().contains("now has 6 tiles"));
}
