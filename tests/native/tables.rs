//! The rules for tables and printed tensors, case by case.

use crate::command_line::tilescope;
use crate::inputs::{outcome, outcome_with};
use json::json;
use tilescope::internals::import::TableAnswers;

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
        (",0.1,0.2\n0,1.5,2\n1,3.5,4", table.clone()),
        (",a,a\n,0,1\n0,1.5,2\n1,3.5,4", table.clone()),
        ("a,b\nms,kB\n1.5,2\n3.5,4\n,", table.clone()),
        ("name,a,b\nq,1.5,2\n,,\nk,3.5,4", table.clone()),
        ("a,b\n5,2\n3,4\nn = 2", json!([[5, 2], [3, 4]])),
        ("\"a\" \"b\"\n\"1\" 1.5 2\n\"2\" 3.5 4", table.clone()),
        ("     [,1] [,2]\n[1,]  1.5    2\n[2,]  3.5    4", table.clone()),
        (
            "|    |   a |  b |\n|---:|----:|---:|\n|  0 | 1.5 |  2 |\n|  1 | 3.5 |  4 |",
            table.clone(),
        ),
        ("\"two\nlines\",b\n1.5,2\n3.5,4", table.clone()),
        ("layer,0,1\nq,1.5,2.0\nk,3.5,4.0", table.clone()),
        ("0,1,\n1.5,2.0,\n3.5,4.0,", table.clone()),
        ("a,b,c\n-,ms,kB\n1.5,2,3", json!([1.5, 2, 3])),
        ("1,5 2\n3,5 4", table.clone()),
        ("1.5\t1,234\n2.5\t3", json!([[1.5, 1234], [2.5, 3]])),
        ("1\u{a0}204,5;2\n1'000;4", json!([[1204.5, 2], [1000, 4]])),
        ("value\n1,204.50\n950.25", json!([1204.5, 950.25])),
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
        (",2\n7,4\n5,9", json!([[4, 9], [["nan", 2], [7, 4], [5, 9]]])),
        ("a,b\n0.5,1.0\n,\n", json!([[0.5, 1], [[0.5, 1], ["nan", "nan"]]])),
        ("5,2\n,\n3,4", json!([[[5, 2], [3, 4]], [[5, 2], ["nan", "nan"], [3, 4]]])),
        ("value\n1,200\n950", json!([[1.2, 950], [1200, 950]])),
        ("a,b\n5,2\n3,4\n8,6", json!([[[5, 2], [3, 4]], [[5, 2], [3, 4], [8, 6]]])),
        ("1,oops,3\n4,5,6", json!([[5, 6], [4, 5, 6]])),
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
        (",a,b\nq,#DIV/0!,2.5\nk,3.5,4", "line 2, column 2"),
        ("a,note\n1,ok\n2,ok", "column 2: \"ok\" is not a number"),
        ("O.5\n2.5", "line 1, column 1"),
        ("1.5\r2.5\r\rabout 3", "line 4, column 1"),
        ("1.5,2.5,3\n3.5,4.5", "line 2: has 2 cells"),
        ("1.5;2,5\n3;4", "as the decimal mark is a point"),
        ("a,b\n10%,20%\n30%,40%", "line 2, column 1"),
        ("[1] 1.5 2.5 3.5\n[4] 4.5 5.5 6.5", "as R prints it"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 1.5", "Matrix Market"),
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

#[test]
fn each_doubt_and_mistake_names_its_flag() {
    for (text, flag) in [
        ("q,1.5\nk,2.5", "--header yes or --header no"),
        ("name,a,b\nq,,\nk,1,2", "--header-rows 2 or --header-rows 1"),
        ("i,j,a\n0,0,7\n0,1,5\n1,0,3", "--index yes or --index no"),
        ("name,a\nq,oops\nk,1\nv,2", "--header-rows 2 or --header-rows 1"),
        ("a,b\n5,2\n,\n3,4", "--skip-empty-rows yes or --skip-empty-rows no"),
        ("id,a\n1,7\n2,5", "--index yes or --index no"),
        ("layer,head,a\nq,0,1.5\nq,1,2.5", "--label-columns 2 or --label-columns 1"),
        ("a,b\n1,2\n3,4\nTotal,6", "--total-row yes or --total-row no"),
        ("a;b\n1.234;2\n12.000;4", "--decimal-comma yes or --decimal-comma no"),
        ("p,a\n10%,1\n30%,3", "--index yes skips the column"),
        ("id,name,a\n7,q,1.5\n3,k,2.5", "--label-columns 2 skips"),
        ("run,x\nsize,3\nname,a\nq,1.5\nk,2.5", "--header-rows 3 skips"),
    ] {
        let found = outcome(text.as_bytes());
        let said = found["asked"].as_str().or(found["refused"].as_str());
        assert!(said.is_some_and(|said| said.contains(flag)), "{text}: {found}");
    }
}

#[test]
fn a_layout_that_is_given_is_followed() {
    let reading = TableAnswers {
        header_rows: Some(2),
        label_columns: Some(2),
        total_row: Some(true),
        decimal_comma: Some(true),
        ..TableAnswers::default()
    };
    let text = b"1;2;3;4\n\n# a comment\n5;6;7;8\n9%;7;1,500;2\n8%;3;3;4.000\n0;0;9;9";
    assert_eq!(outcome_with(text, &reading)["values"], json!([[1.5, 2], [3, 4000]]));
    let past_the_end = TableAnswers { header_rows: Some(99), label_columns: Some(99), ..reading };
    assert!(outcome_with(text, &past_the_end)["refused"].as_str().unwrap().contains("no values"));
}

#[test]
fn the_command_line_names_a_flag_and_then_follows_it() {
    let scenario = json!({"version": 1, "reduce": {"input": {"shape": [1]}, "dims": [0]}});
    let export = "export - --format scenario --data tests/fixtures/inputs/total-row.csv";
    let asked = tilescope(export, &scenario);
    assert_eq!(asked.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&asked.stderr).contains("--total-row yes or --total-row no"));
    for (flags, values) in [
        ("--total-row yes", json!([1, 2, 3, 4])),
        ("--total-row no --header-rows 2 --label-columns 2 --skip-empty-rows yes", json!([4, 6])),
    ] {
        let saved = tilescope(&format!("{export} {flags}"), &scenario).stdout;
        let saved: json::Value = json::from_slice(&saved).unwrap();
        assert_eq!(saved["reduce"]["input"]["data"], values, "{flags}");
    }
}
