//! Files as people write them, and as nobody would.

use crate::generate::for_all;
use crate::support::Lone;
use crate::support::{example, fixture};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use tilescope::internals::import::{Import, TableAnswers, read_data, read_mapping};
use tilescope::internals::scenario::{DataNotice, Rounding, Side, ViewSpec, Workload};

fn read_any(bytes: &[u8]) -> tilescope::internals::problem::Result<Import> {
    tilescope::internals::import::read_any(
        &mut std::io::Cursor::new(bytes),
        &TableAnswers::default(),
    )
}

fn table(bytes: impl AsRef<[u8]>) -> (Vec<usize>, Vec<f64>) {
    let data = read_data(bytes.as_ref()).unwrap();
    (data.shape.clone(), data.iter().collect())
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    match read_any(bytes.as_ref()) {
        Ok(Import::Question(question)) => question.doubt.cause(),
        Ok(_) => panic!("{} was read", bytes.as_ref().escape_ascii()),
        Err(problem) => problem.to_string(),
    }
}

#[test]
fn a_table_is_the_same_however_it_was_saved() {
    for text in [
        "1,2.5,3\n4,5,-6\n",
        "\u{feff}a,b,c\r\n1,2.5,3\r\n\r\n4,5,-6\r\n,,\r\n",
        "Layer 3 activations\n1;2,5;3\n4;5;-6",
        "1\t2.5\t3\r4\t5\t−6",
        "# saved by savetxt\n1.0e0 2.5e0 3.0e0\n4.0e0 5.0e0 -6.0e0\n",
        "\"1\",\"2.5\",\"3\"\n\"4\",\"5\",\"-6\"",
        "array([[ 1. ,  2.5,  3. ],\n       [ 4. ,  5. , -6. ]])",
        "{{1, 2.5, 3}, {4, 5, -6}}",
    ] {
        assert_eq!(table(text), (vec![2, 3], vec![1.0, 2.5, 3.0, 4.0, 5.0, -6.0]), "{text}");
    }
}

#[test]
fn text_is_utf_16_of_either_order_if_its_mark_says_so() {
    let units = || "\u{feff}größe 𝑥\n1.5\n−2".encode_utf16();
    let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
    for bytes in [little, big] {
        assert_eq!(table(&bytes), (vec![2], vec![1.5, -2.0]));
        assert!(refusal(&bytes[..bytes.len() - 1]).contains("is not a number"));
    }
}

#[test]
fn arrays_are_read_as_numpy_writes_them() {
    for name in
        ["half", "big-endian", "fortran", "float64", "int64", "uint8", "version-2", "version-3"]
    {
        let expected = (vec![2, 3], vec![0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
        assert_eq!(table(fixture(&format!("arrays/{name}.npy"))), expected, "{name}");
    }
    assert_eq!(table(fixture("arrays/bool.npy")), (vec![3], vec![1.0, 0.0, 1.0]));
    assert_eq!(table(fixture("arrays/scalar.npy")), (vec![], vec![7.5]));
    assert!(refusal(fixture("arrays/pickled.npy")).contains("pickled"));
    assert!(refusal(fixture("arrays/complex.npy")).contains("c16"));
    assert!(refusal(&fixture("arrays/half.npy")[..130]).contains("cut short"));
}

#[test]
fn a_scenario_may_be_written_loosely() {
    let loose = "\u{feff}// mine\r\n{\"version\": 1, \"reduce\": {\"op\": \"ADD\", /* rows */ \"dims\": [0,],
        \"input\": {\"shape\": [2], \"type\": \"float16\"}, \"output_type\": \"f32\",},}";
    let clean = r#"{"version":1,"reduce":{"input":{"shape":[2],"type":"half"},"dims":[0],"output_type":"float"}}"#;
    let Ok(Import::Scenario(read)) = read_any(loose.as_bytes()) else { panic!("not a scenario") };
    assert_eq!(*read, Workload::parse(clean).unwrap());
}

#[test]
fn mistakes_name_their_cause_and_place() {
    let reduce = |input: &str| {
        format!(r#"{{"version": 1, "reduce": {{"input": {{{input}}}, "dims": [0]}}}}"#)
    };
    let mistakes = [
        reduce(r#""shape": [4], "type": "double""#),
        reduce(r#""shape": [4], "colour": 1"#),
        reduce(r#""shape": [-4]"#),
        reduce(r#""shape": []"#),
        reduce(r#""shape": [65536, 65536]"#),
        reduce(r#""shape": [4], "data": [1]"#),
        reduce(r#""shape": [4], "mapping": {"kind": "cyclic", "grain": "wide"}"#),
        r#"{"version": 2, "fft": {}}"#.into(),
        "{\"version\": 1,\n\"reduce\" {}}".into(),
        "1,2\n3,x\n".into(),
        "1,2,3\n\n3\n".into(),
        "1,234 5\t6\n".into(),
        "1,2\n#DIV/0!,4\n5,6".into(),
        r#"{"caveats": [], "stages": [], "steps": [], "version": 1}"#.into(),
        reduce(r#""shape": [2], "data": [1, NaN]"#),
        "[[1, 2], [3]]".into(),
        "[".repeat(100_000),
        String::new(),
    ];
    insta::assert_snapshot!(mistakes.map(refusal).join("\n"));
}

#[test]
fn values_that_a_type_rounds_are_noted_and_those_it_cannot_hold_are_refused() {
    let mut scenario = Workload::parse(&example("cast").to_string()).unwrap();
    scenario.reduce_mut(Default::default()).unwrap().scale = Some(1e-44);
    let notices = |scenario: &Workload, text: &[u8]| {
        let mut study = tilescope::internals::study::Study::plan(scenario.clone())?;
        study.simulate([(Default::default(), read_data(text).unwrap().into())], &mut |_| {})?;
        tilescope::internals::problem::Result::Ok(study.only_group().unwrap().notices.clone())
    };
    let noted = notices(&scenario, b"1 2 3 2049").unwrap();
    let [DataNotice::Rounded { count: 1, worst, .. }, DataNotice::ScaleRounded { .. }] = &noted[..]
    else {
        panic!("{noted:?}")
    };
    assert_eq!(*worst, Rounding { position: vec![3], given: 2049.0, held: 2048.0 });
    scenario.tensors[0].element = tilescope::internals::ipu::ElementType::Int;
    let refused = notices(&scenario, b"1 2.5 3 4").unwrap_err();
    assert!(refused.cause.starts_with("element [1] is 2.5, but int holds"), "{refused}");
}

#[test]
fn a_mapping_is_the_same_in_each_form() {
    let read = |text| read_mapping(text, 24, 4).map(|(mapping, _)| mapping);
    for text in [
        "{{[0,8),[16,24)},{},{[8, 16)}}",
        r#"{"x": [[[0,8],[16,24]],[],[[8,16]]]}"#,
        "[[[0,8],[16,24],],[],[[8,16],],]",
        "mapping = [[[0,8],[16,24]],[],[[8,16]]]",
        "auto mapping = {{[0,8),[16,24)},{},{[8,16)}};",
        "[[(0, 8), (16, 24)], [], [(8, 16)]]",
        "{'x': [[(0, 8), (16, 24)], [], [(8, 16)]]}",
    ] {
        assert!(matches!(read_any(text.as_bytes()), Ok(Import::Mapping(_))), "{text}");
        assert_eq!(read(text), read("[[[0,8],[16,24]],[],[[8,16]]]"), "{text}");
    }
    assert_eq!(
        read("[[[0,9]],[[8,24]]]").unwrap_err().cause,
        "element 8 is on both tile 0 and tile 1"
    );
    assert!(read("[[[0,7]],[[8,24]]]").unwrap_err().cause.starts_with("element 7 is on no tile"));
}

#[test]
fn a_pasted_mapping_goes_through_the_storage_order() {
    let mut scenario = Workload::parse(&example("two-stage").to_string()).unwrap();
    scenario.tensors[0].view = Some(ViewSpec::ordered(&[8, 4], &[1, 0]));
    let (seen, _) = read_mapping("[[[0,4]],[[4,32]]]", 32, 4).unwrap();
    scenario.map_as_seen(Default::default(), Side::Input, &seen).unwrap();
    let stored = scenario.tensors[0].mapping.clone().unwrap().tiles.unwrap();
    assert_eq!(json::json!(stored[0]), json::json!([[0, 1], [8, 9], [16, 17], [24, 25]]));
}

/// A good file with a few bytes replaced, cut or repeated.
pub fn damaged(samples: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let pieces = [
        "",
        "0",
        "9",
        "-",
        "99999999999",
        "[",
        "]",
        "{",
        "}",
        "(",
        ")",
        ",",
        "\"",
        "'",
        "\n",
        "e",
        ".",
        "é",
        "\0",
    ];
    let edits =
        proptest::collection::vec((any::<Index>(), 0..4_usize, select(pieces.to_vec())), 1..4);
    (select(samples), edits).prop_map(|(mut bytes, edits)| {
        for (at, cut, piece) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..(at + cut).min(bytes.len()), piece.bytes());
        }
        bytes
    })
}

#[test]
fn a_damaged_file_is_read_or_refused_with_a_cause() {
    let arrays = ["half", "fortran", "version-3", "scalar"]
        .map(|name| fixture(&format!("arrays/{name}.npy")));
    let scenarios = ["two-stage", "conv-small", "ties-stable"]
        .map(|name| example(name).to_string().into_bytes());
    let texts =
        ["a;b\n1,5;2\n3;4", "[[1, 2], [3, 4]]", "{{[0,8),[16,24)},{},{[8,16)}}"].map(Vec::from);
    for_all(6000, damaged([&arrays[..], &scenarios, &texts].concat()), |bytes| {
        let outcome = read_any(&bytes).and_then(|import| match import {
            Import::Data(data) => Ok(data.values.iter().count()),
            Import::Question(_) | Import::Arrays { .. } => Ok(0),
            Import::Mapping(text) => read_mapping(&text, 24, 4).map(|(_, tiles)| tiles),
            Import::Scenario(scenario) => tilescope::internals::study::Study::plan(*scenario)
                .map(|study| study.only().routine.steps.len()),
        });
        assert!(outcome.err().is_none_or(|problem| !problem.cause.is_empty()));
    });
}

#[test]
fn a_line_of_too_many_numbers_is_refused() {
    for separator in [",", " "] {
        let line = format!("1{separator}").repeat(34_000_000);
        let problem = tilescope::internals::import::read_data(line.as_bytes()).unwrap_err();
        assert!(problem.cause.starts_with("there are more than 33,554,432 numbers"), "{problem}");
    }
}
