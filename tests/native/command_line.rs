//! The built `tilescope` command.

use crate::support::{example, path};
use itertools::Itertools;
use json::{Value, json};
use std::io::Write;
use std::process::{Command, Output, Stdio};

pub fn tilescope(arguments: &str, input: impl ToString) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilescope"));
    command.current_dir(path("")).args(arguments.split(' '));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A refusal of the options may come before the input is read.
    child.stdin.take().unwrap().write_all(input.to_string().as_bytes()).ok();
    child.wait_with_output().unwrap()
}

pub fn printed(arguments: &str, input: impl ToString) -> String {
    let output = tilescope(arguments, input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn printed_json(arguments: &str, input: impl ToString) -> Value {
    json::from_str(&printed(arguments, input)).unwrap()
}

#[test]
fn plan_summarises_an_example() {
    let scenario = printed("example gpt2-squares", "");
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
        ("export - --format jpeg", "", "possible values: svg"),
        ("plan softmax", "", "tilescope example softmax | tilescope plan -"),
        ("run - -o result.csv", "", "result.csv: this format needs a file name that ends in .npy"),
        ("run - -o - --json", "", "the array or the JSON, but not both"),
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

pub fn complaint(arguments: &str, input: impl ToString) -> String {
    let output = tilescope(arguments, input);
    assert_eq!(output.status.code(), Some(2), "{arguments}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn set_changes_a_key_as_the_editor_would() {
    let sum = example("two-stage");
    let described = |settings: &str| {
        let plan = printed_json(&format!("plan - --json --set {settings}"), &sum);
        plan["description"].as_str().unwrap().to_owned()
    };
    assert!(described("target.tiles=16").contains("16 "));
    assert!(described("reduce.op=MAX").starts_with("Maximum"));
    assert!(described("reduce.dims=0,-1").contains("over dims 0, 1"));
    for shape in ["tensor.shape=12x4", "reduce.input.shape=[12,4]", "reduce.input.shape[0]=12"] {
        assert!(described(shape).contains("[12, 4]"), "{shape}");
    }
    let example = printed_json("example norm-and-bias --set calls[1].reduce.op=min", "");
    assert_eq!(example["calls"][1]["reduce"]["op"], "min");
    assert!(example["title"].is_null());

    assert!(complaint("plan - --set target.tiels=4", &sum).contains("unknown key `tiels`"));
    assert!(complaint("run - --set target.tiles=0", &sum).contains("after --set: target.tiles"));
    assert!(complaint("plan - --set tensor.shape[2]=4", &sum).contains("a list of 2 items"));
    assert!(complaint("plan - --set tensor.shape=wide", &sum).contains("--set: tensor.shape: "));
    assert!(complaint("plan - --set version.x=4", &sum).contains("a single value"));
    assert!(complaint("plan - --set target.tiles", "").contains("KEY=VALUE"));
}

#[test]
fn sweep_gives_what_plan_gives_for_each_value() {
    let sum = example("long-rows");
    let csv =
        printed("sweep - --vary target.tiles=0,7..8,64 --vary tensor.shape=[4,100],8x900", &sum);
    let rows: Vec<std::collections::BTreeMap<String, String>> =
        csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 8);
    assert!(rows[0]["cycles"].is_empty() && rows[0]["problem"].starts_with("target.tiles"));
    for row in &rows[2..] {
        let (tiles, shape) = (&row["target.tiles"], &row["tensor.shape"]);
        let plan = format!("plan - --json --set target.tiles={tiles} --set tensor.shape={shape}");
        assert_eq!(row["cycles"], printed_json(&plan, &sum)["cycles"].to_string());
    }
    assert!(printed("sweep - --vary reduce.op=add,=1+1", &sum).contains("\n'=1+1,"));
    assert!(complaint("sweep - --vary target.tiels=1,2", &sum).contains("unknown key"));
    assert!(complaint("sweep - --vary target.tiles=1..4000000000", "").contains("the limit"));
}

#[test]
fn an_input_is_not_overwritten_under_another_name() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let [file, link] = ["kept.json", "kept-link.json"].map(|name| folder.join(name));
    let text = example("two-stage").to_string();
    std::fs::write(&file, &text).unwrap();
    std::fs::remove_file(&link).ok();
    std::fs::hard_link(&file, &link).unwrap();
    for (input, output) in [(file.as_path(), &link), ("-".as_ref(), &file)] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tilescope"));
        command.args(["export", "--format", "json"]).arg(input).arg("-o").arg(output);
        let outcome = command.stdin(std::fs::File::open(&file).unwrap()).output().unwrap();
        assert_eq!(outcome.status.code(), Some(2));
        assert_eq!(std::fs::read_to_string(&file).unwrap(), text);
    }
}

#[test]
fn a_view_and_a_step_are_drawn_whatever_the_format_is_called() {
    let drawn = |options: &str| printed(&format!("export - {options}"), example("two-stage"));
    let timeline = drawn("--format view --view timeline --step 1");
    assert_eq!(drawn("--format svg --view timeline --step 1"), timeline);
    assert_eq!(drawn("--view timeline --step 1"), timeline);
    assert_ne!(drawn("--view timeline --step 2"), timeline);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_failure_but_not_bad_input_or_a_panic() {
    let output = tilescope("export - --format json -o /dev/full", example("two-stage"));
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("No space left"));
    assert_eq!(tilescope("export - -o no/folder.svg", example("two-stage")).status.code(), Some(2));

    let mut command = Command::new(env!("CARGO_BIN_EXE_tilescope"));
    command.args(["plan", "missing.json"]).stderr(std::fs::File::create("/dev/full").unwrap());
    assert_eq!(command.status().unwrap().code(), Some(2));
}

#[test]
fn text_for_people_keeps_within_a_hundred_columns() {
    for (arguments, name) in [
        ("example", "long-rows"),
        ("export --help", "long-rows"),
        ("plan -", "batch-norm-nhwc"),
        ("plan -", "bert-norms"),
        ("run -", "top-3"),
        ("advise -", "two-stage"),
    ] {
        for line in printed(arguments, example(name)).lines() {
            assert!(line.chars().count() <= 100, "{arguments} of {name}: {line}");
        }
    }
}

#[test]
fn completions_offer_the_options_and_their_values() {
    let script = printed("completions bash", "");
    assert!(script.contains("--font-size") && script.contains("storyboard"));
}

/// With more, `cargo install --git URL` would ask for a package's name.
#[test]
fn only_one_package_has_binaries() {
    let has_binaries = |manifest: &str| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["metadata", "--no-deps", "--format-version=1", "--manifest-path"]);
        let output = cargo.arg(path(manifest)).output().unwrap();
        let metadata: Value = json::from_slice(&output.stdout).unwrap();
        let targets = metadata["packages"][0]["targets"].as_array().unwrap();
        targets.iter().any(|target| target["kind"] == json!(["bin"]))
    };
    assert!(has_binaries("Cargo.toml") && !has_binaries("scripts/manual/Cargo.toml"));
}

#[test]
fn ordinary_mistakes_are_told_their_cause() {
    let sum = example("two-stage");
    for (arguments, cause) in [
        ("plan - --set target.tile=4", "target.tile: unknown key `tile`"),
        ("plan - --set reduce.axis=0", "unknown key `axis`; "),
        ("sweep - --vary target.tile=4,8", "target.tile: unknown key `tile`"),
        ("example two-stage --set target.tile=4", "target.tile: unknown key `tile`"),
        ("plan - --set top_k.k=3", "the operation is reduce, not top_k"),
        ("plan - --set calls[0].reduce.op=max", "there is no list calls"),
        ("plan - --operation 0", "0 is not in 1.."),
        ("plan tests/fixtures/arrays/half.npy", "--data"),
        ("export - -o plan.jpg", "cannot write .jpg"),
        ("sweep - --vary target.tiles=4 -o sweep.png", "ends in .csv"),
        ("sweep - --vary tensor.shape=4x4 --vary reduce.input.shape=8x8", "varied twice"),
    ] {
        let complaint = complaint(arguments, &sum).split_whitespace().join(" ");
        assert!(complaint.contains(cause), "{arguments}: {complaint}");
        // Only a file has lines, and none of these mistakes is in one.
        assert!(!complaint.contains("at line"), "{arguments}: {complaint}");
    }
}

/// Planning it would meet the limit on ranges, so only a refusal that comes first names the values.
#[test]
fn a_result_that_is_too_large_is_refused_before_planning() {
    let input = json!({"shape": [32768, 32768], "mapping": {"kind": "cyclic", "grain": 1}});
    let sum = json!({"version": 1, "reduce": {"input": input, "dims": [0]}});
    assert!(complaint("plan -", &sum).contains("separate ranges"));
    for arguments in ["run -", "plan - --check", "export - --format npy"] {
        assert!(complaint(arguments, &sum).contains("for simulating values"), "{arguments}");
    }
}
