//! Data files as users bring them. None may be misread.

use crate::generate::for_all;
use crate::readers::damaged;
use crate::support::fixture;
use json::{Value, json};
use std::io::{Cursor, Read, Seek, SeekFrom};
use tilescope::internals::import::{Data, Import, Reading, read_any, read_values};
use tilescope::internals::scenario::Number;

fn nested(data: &Data) -> Value {
    let mut items: Vec<_> = data.values.iter().map(|value| json!(Number(value))).collect();
    for &size in data.values.shape.iter().rev() {
        items = items.chunks(size).map(Value::from).collect();
    }
    items.remove(0)
}

/// In the form of `expected.json`: the values, each reading that is offered, or the refusal.
fn outcome(bytes: &[u8]) -> Value {
    let read = |reading: &Reading| read_any(&mut Cursor::new(bytes), reading);
    match read(&Reading::default()) {
        Ok(Import::Data(data)) => json!({"values": nested(&data), "type": data.element}),
        Ok(Import::Question(question)) => {
            assert!(question.with_flags().contains(" --"));
            let answered = question.answers.iter().map(|answer| match read(&answer.reading) {
                Ok(Import::Data(data)) => nested(&data),
                _ => panic!("{:?} settles nothing", answer.reading),
            });
            json!({"readings": answered.collect::<Value>()})
        }
        Ok(Import::Scenario(_) | Import::Mapping(_)) => json!({"refused": "it is not data"}),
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
        for key in ["values", "readings", "type"] {
            assert!(expected[key].is_null() || found[key] == expected[key], "{name}: {found}");
        }
        assert_eq!(found["refused"].is_null(), expected["refused"].is_null(), "{name}: {found}");
    }
}

#[test]
fn where_one_reading_is_right_it_is_taken() {
    let table = json!([[1.5, 2], [3.5, 4]]);
    for (text, values) in [
        ("1,2\n3,4", json!([[1, 2], [3, 4]])),
        ("1,2,3\n4,5,6\n7,8,9", json!([[1, 2, 3], [4, 5, 6], [7, 8, 9]])),
        ("0,1,2,3", json!([0, 1, 2, 3])),
        (",a,b\n3,1.5,2.0\n9,3.5,4.0", table.clone()),
        (",2021,2022\nx,1.5,2\ny,3.5,4", table.clone()),
        ("\t0\t1\r\n0\t1,5\t2\r\n1\t3,5\t4\r\n", table.clone()),
        ("a b\nfirst 1.5 2\nsecond 3.5 4", table.clone()),
        ("     0    1\n0  1.5  2.0\n1  3.5  4.0\n\n[2 rows x 2 columns]", table.clone()),
        ("Run 3 [ms]\nsep=;\na;b;\n1,5;2;\n3,5;4;\n", table.clone()),
        ("weights [2, 2]\n1.5,2\n3.5,4\nSource: the usual place", table.clone()),
        ("Run 3\n1.5 2 7\n3.5 4 7", json!([[1.5, 2, 7], [3.5, 4, 7]])),
        ("date,a,b\n2020-01-01,1.5,2\n2020-01-02,3.5,4", table.clone()),
        (",a,b\nq,1.5,2\n  \nk,3.5,4", table.clone()),
        ("|1.5|2|\n|3.5|4|", table.clone()),
        ("a,b\n,2.5\n3.5,NA", json!([["nan", 2.5], [3.5, "nan"]])),
        ("a,b\n1.5,\n3.5,", json!([[1.5, "nan"], [3.5, "nan"]])),
        ("\"\"\n2.5", json!(["nan", 2.5])),
        ("0\n1.5\n2.5", json!([1.5, 2.5])),
        (
            "<tf.Tensor: shape=(2, 2), dtype=float32, numpy=\narray([[1.5, 2. ],\n [3.5, 4. ]])>",
            table.clone(),
        ),
        ("Tensor(shape=[2, 2], place=Place(gpu:0),\n [[1.5, 2.], [3.5, 4.]])", table.clone()),
        ("[12:03:55] x[0] = [array([1.5, 2.], dtype=float32), array([3.5, 4.])]", table.clone()),
        ("std::vector<float> v{1.5f, 2.f};", json!([1.5, 2])),
        ("((1.5, 2), (3.5, 4))", table.clone()),
        ("[tensor(1.5, grad_fn=<Sum>), -np.inf, True]", json!([1.5, "-inf", 1])),
    ] {
        assert_eq!(
            outcome(text.as_bytes())["values"],
            values,
            "{text}: {}",
            outcome(text.as_bytes())
        );
    }
}

#[test]
fn where_more_than_one_could_be_each_is_offered() {
    for (text, readings) in [
        ("0,1.5\n1,2.5\n2,3.5", json!([[1.5, 2.5, 3.5], [[0, 1.5], [1, 2.5], [2, 3.5]]])),
        ("0\n7\n8", json!([[7, 8], [0, 7, 8]])),
        ("step,loss\n10,0.5\n20,0.25", json!([[0.5, 0.25], [[10, 0.5], [20, 0.25]]])),
        ("8,16\n0.5,0.25", json!([[0.5, 0.25], [[8, 16], [0.5, 0.25]]])),
        (
            ",0.1,0.2\n0,1.5,2\n1,3.5,4",
            json!([[[1.5, 2], [3.5, 4]], [["nan", 0.1, 0.2], [0, 1.5, 2], [1, 3.5, 4]]]),
        ),
        ("7,05\n2,5", json!([[7.05, 2.5], [[7, 5], [2, 5]]])),
        ("name,2021,2022\nx,1.5,2.5", json!([[1.5, 2.5], [[2021, 2022], [1.5, 2.5]]])),
    ] {
        assert_eq!(
            outcome(text.as_bytes())["readings"],
            readings,
            "{text}: {}",
            outcome(text.as_bytes())
        );
    }
}

#[test]
fn a_slip_is_named_and_never_skipped() {
    for (text, cause) in [
        ("1.5x,2.5\n3.5,4.5", "line 1, column 1"),
        ("1.5,2.5x\n3.5,4.5", "line 1, column 2"),
        ("1,oops,3\n4,5,6", "line 1, column 2"),
        (",a,b\nq,#DIV/0!,2.5\nk,3.5,4", "line 2, column 2"),
        ("a,note\n1,ok\n2,ok", "column 2: \"ok\" is not a number"),
        ("O.5\n2.5", "line 1, column 1"),
        ("1.5\r2.5\r\rabout 3", "line 4, column 1"),
        ("1.5,2.5,3\n3.5,4.5", "line 2: has 2 values"),
        ("1.5\t1,234\n2.5\t3", "could mark decimals or thousands"),
        ("     a    b\n0  1.5  2.5\n..  ...  ...\n9  3.5  4.5", "abridged"),
        ("tensor([[1., 2.],\n ...,\n [3., 4.]])", "abridged"),
        ("[1, 2]\n[3, 4]", "more than one list"),
        ("[[1, 2], 3]", "not nested as deeply"),
    ] {
        let found = outcome(text.as_bytes());
        assert!(
            found["refused"].as_str().is_some_and(|why| why.contains(cause)),
            "{text}: {found}"
        );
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
    let array = |name: &str| Reading { array: Some(name.into()), ..Reading::default() };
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
        if let Ok(Import::Data(data)) = read_any(&mut Cursor::new(&bytes), &Reading::default()) {
            assert_eq!(data.values.iter().count(), data.values.shape.iter().product::<usize>());
        }
    });
}
