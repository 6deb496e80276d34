//! Data files as users bring them. None may be misread.

use crate::generate::for_all;
use crate::readers::damaged;
use crate::support::fixture;
use json::{Value, json};
use std::collections::BTreeSet;
use std::io::{Cursor, Read, Seek, SeekFrom};
use tilescope::internals::import::{
    Data, Doubt, Import, PRINT_SCENARIO_CPP, Question, TableAnswers, read_any, read_values,
};
use tilescope::internals::scenario::Number;

fn nested(data: &Data) -> Value {
    let mut items: Vec<_> = data.values.iter().map(|value| json!(Number(value))).collect();
    for &size in data.values.shape.iter().rev() {
        items = items.chunks(size).map(Value::from).collect();
    }
    items.remove(0)
}

/// In the form of `expected.json`: the values, each reading that is offered, or the refusal.
pub fn outcome(bytes: &[u8]) -> Value {
    outcome_with(bytes, &TableAnswers::default())
}

pub fn outcome_with(bytes: &[u8], reading: &TableAnswers) -> Value {
    match read_any(&mut Cursor::new(bytes), reading) {
        Ok(Import::Data(data)) => json!({"values": nested(&data), "type": data.element}),
        Ok(Import::Question(Question { doubt: doubt @ Doubt::Mistake(_), .. })) => {
            json!({"refused": doubt.with_flags()})
        }
        Ok(Import::Question(Question { doubt, .. })) => {
            let readings = doubt.answers(reading).into_iter().flat_map(|answer| {
                assert_ne!(answer.reading, *reading, "the answer settles nothing");
                let found = outcome_with(bytes, &answer.reading);
                let values = found.get("values").cloned();
                found["readings"].as_array().cloned().unwrap_or(Vec::from_iter(values))
            });
            json!({"readings": readings.collect::<Value>(), "asked": doubt.with_flags()})
        }
        Ok(_) => json!({"refused": "it is not data"}),
        Err(problem) => json!({"refused": problem.to_string()}),
    }
}

fn expected() -> json::Map<String, Value> {
    json::from_slice(&fixture("inputs/expected.json")).unwrap()
}

#[test]
fn each_sample_gives_its_values_its_readings_or_a_refusal() {
    for (name, expected) in expected() {
        let found = outcome(&fixture(&format!("inputs/{name}")));
        let may_ask = expected["why"].as_str().is_some_and(|why| why.starts_with("or a question"));
        if may_ask && found["readings"][0] == expected["values"] {
            continue;
        }
        let readings = |of: &Value| {
            of["readings"]
                .as_array()
                .map(|all| BTreeSet::from_iter(all.iter().map(Value::to_string)))
        };
        assert_eq!(readings(&found), readings(&expected), "{name}");
        for key in ["values", "type"] {
            assert!(expected[key].is_null() || found[key] == expected[key], "{name}: {found}");
        }
        assert_eq!(found["refused"].is_null(), expected["refused"].is_null(), "{name}: {found}");
    }
}

/// A file of any size, which is zeros after its first bytes, and counts what is read of it.
struct Sparse {
    start: Vec<u8>,
    size: u64,
    position: u64,
    bytes_read: usize,
}

impl Read for Sparse {
    fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
        for (byte, position) in into.iter_mut().zip(self.position..) {
            *byte = self.start.get(position as usize).copied().unwrap_or(0);
        }
        self.position += into.len() as u64;
        self.bytes_read += into.len();
        Ok(into.len())
    }
}

impl Seek for Sparse {
    fn seek(&mut self, to: SeekFrom) -> std::io::Result<u64> {
        self.position = if let SeekFrom::Start(position) = to { position } else { self.size };
        Ok(self.position)
    }
}

#[test]
fn one_tensor_is_taken_from_a_checkpoint_without_reading_the_rest() {
    let large = 6_000_000_000_u64;
    let header = json!({
        "__metadata__": {"format": "pt"},
        "embedding": {"dtype": "F16", "shape": [60_000, 50_000], "data_offsets": [0, large]},
        "bias": {"dtype": "F32", "shape": [3], "data_offsets": [large, large + 12]},
    });
    let header = header.to_string().into_bytes();
    let start = [&(header.len() as u64).to_le_bytes(), &header[..]].concat();
    let mut file =
        Sparse { size: start.len() as u64 + large + 12, start, position: 0, bytes_read: 0 };
    let array = |name: &str| TableAnswers { array: Some(name.into()), ..TableAnswers::default() };
    let Ok(Import::Data(data)) = read_values(&mut file, &array("bias")) else { panic!("not read") };
    assert_eq!(nested(&data), json!([0, 0, 0]));
    file.rewind().unwrap();
    let refusal = read_values(&mut file, &array("embedding")).err().unwrap();
    assert!(refusal.cause.contains("over the limit") && file.bytes_read < 1000, "{refusal}");
}

#[test]
fn an_archive_that_would_inflate_past_the_limit_is_refused_unread() {
    let mut archive = fixture("inputs/one.npz");
    let entry = archive.windows(4).position(|signature| signature == b"PK\x01\x02").unwrap();
    let stated_size = entry + 24;
    archive[stated_size..stated_size + 4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert!(outcome(&archive)["refused"].as_str().unwrap().contains("inflates past the limit"));
}

#[test]
fn a_bfloat16_array_is_widened() {
    let mut array = fixture("arrays/half.npy");
    let dtype = array.windows(3).position(|dtype| dtype == b"<f2").unwrap();
    array[dtype + 1] = b'V';
    let found = outcome(&array);
    // The bits of the half 2 are those of the bfloat16 2, and those of the half 1 are 2⁻⁷.
    assert_eq!((&found["values"][0], &found["type"]), (&json!([0, 0.0078125, 2]), &json!("float")));
}

#[test]
fn a_damaged_file_is_read_asked_about_or_refused() {
    let samples = expected().keys().map(|name| fixture(&format!("inputs/{name}"))).collect();
    for_all(6000, damaged(samples), |bytes| {
        if let Ok(Import::Data(data)) = read_any(&mut Cursor::new(&bytes), &TableAnswers::default())
        {
            assert_eq!(data.values.iter().count(), data.values.shape.iter().product::<usize>());
        }
    });
}

pub fn safetensors(header: &Value, data: &[u8]) -> Vec<u8> {
    let header = header.to_string().into_bytes();
    [&(header.len() as u64).to_le_bytes(), &header[..], data].concat()
}

#[test]
fn fp8_is_widened_and_an_unknown_type_spoils_only_its_own_tensor() {
    let tensor = |dtype| json!({"dtype": dtype, "shape": [5], "data_offsets": [0, 5]});
    let header = json!({"e4": tensor("F8_E4M3"), "e5": tensor("F8_E5M2"), "new": tensor("F3")});
    let file = safetensors(&header, &[0x01, 0xbc, 0x7c, 0x7e, 0xff]);
    let read = |name: &str| {
        outcome_with(&file, &TableAnswers { array: Some(name.into()), ..TableAnswers::default() })
    };
    let e4 = json!([0.001953125, -1.5, 384, 448, "nan"]);
    assert_eq!(read("e4"), json!({"values": e4, "type": "half"}));
    assert_eq!(read("e5")["values"], json!([0.0000152587890625, -1, "inf", "nan", "nan"]));
    assert!(read("new")["refused"].as_str().unwrap().contains("its type is F3"));
}

#[test]
fn an_archive_may_come_from_macos_and_name_its_arrays_freely() {
    assert_eq!(outcome(&fixture("arrays/from-macos.npz"))["values"], json!([1.5, 2.5]));
}

#[test]
fn the_printed_scenario_of_every_type_has_an_op_that_can_be_planned() {
    let choice = PRINT_SCENARIO_CPP.lines().find(|line| line.starts_with("const auto op")).unwrap();
    let quoted: Vec<_> = choice.split('"').skip(1).step_by(2).collect();
    let (otherwise, cases) = quoted.split_last().unwrap();
    for element in ["half", "float", "int", "unsigned", "bool"] {
        let op = cases.chunks(2).find(|case| case[0] == element).map_or(*otherwise, |case| case[1]);
        let reduce = json!({"input": {"shape": [4, 8], "type": element}, "dims": [1], "op": op});
        let text = json!({"version": 1, "reduce": reduce}).to_string();
        tilescope::Scenario::parse(&text).unwrap().plan().unwrap();
    }
}
