//! Reductions in segments, and the advice to make a reduction in two calls.

use crate::generate::for_all;
use crate::pictures::{assert_readable, exported};
use crate::support::{advised, planned, simulated, taken};
use json::{Value, json};
use proptest::sample::select;
use tilescope::internals::check::check;
use tilescope::internals::draw::{ViewKind, ViewState};
use tilescope::internals::export::Format;
use tilescope::internals::index::OperationIndex;
use tilescope::internals::scenario::Workload;
use tilescope::internals::study::Study;

fn last_result(study: Study) -> (Vec<usize>, Vec<f64>) {
    let study = simulated(study);
    let outcome = study.outcomes(OperationIndex(study.workload.operation_count() - 1)).remove(0);
    (outcome.shape, outcome.values.unwrap().iter().collect())
}

fn in_segments(shape: &[usize], dims: &[usize], segments: usize) -> Value {
    let data: Vec<_> = (0..shape.iter().product::<usize>()).collect();
    let input = json!({"shape": shape, "data": data, "mapping": {"kind": "cyclic", "grain": 2}});
    let reduce = json!({"input": input, "dims": dims, "segments": segments});
    json!({"version": 1, "target": {"tiles": 4}, "reduce": reduce})
}

#[test]
fn each_segment_is_reduced_separately() {
    let rows = in_segments(&[2, 6], &[1], 3);
    assert_eq!(last_result(planned(&rows)), (vec![2, 3], vec![1.0, 5.0, 9.0, 13.0, 17.0, 21.0]));

    let mut means = in_segments(&[4, 2, 3], &[2, 0], 2);
    means["reduce"]["op"] = "mean".into();
    means["reduce"]["keepdims"] = true.into();
    means["reduce"]["input"]["copy_to"] = json!({"mapping": {"kind": "single", "tile": 1}});
    check(&planned(&means).program).unwrap();
    let (shape, values) = last_result(planned(&means));
    assert_eq!(shape, [2, 2, 1]);
    let errors = values.iter().zip([4.0, 7.0, 16.0, 19.0]).map(|(ours, exact)| ours - exact);
    assert!(errors.map(f64::abs).all(|error| error < 1e-5), "{values:?}");
}

#[test]
fn segments_are_a_reshape_in_cpp_and_can_be_drawn() {
    let study = simulated(planned(&in_segments(&[2, 6], &[1], 3)));
    let cpp = exported(&study, Format::Cpp);
    assert!(cpp.contains("input.reshape({2, 3, 2}), poplar::FLOAT, {2}, params"), "{cpp}");
    for view in [ViewKind::Partials, ViewKind::Chip] {
        assert_readable("segments", &study, &ViewState { view, ..ViewState::default() });
    }
}

#[test]
fn segments_that_cannot_be_planned_are_refused() {
    let refusal =
        |scenario: &Value| Workload::parse(&scenario.to_string()).unwrap_err().to_string();
    for segments in [0, 4, 12] {
        let said = refusal(&in_segments(&[2, 6], &[1], segments));
        assert!(said.contains("reduce.segments") && said.contains("has size 6"), "{said}");
    }
    assert!(refusal(&in_segments(&[2, 6], &[], 2)).contains("dims is empty"));
    let member = in_segments(&[2, 6], &[1], 3)["reduce"].clone();
    let said = refusal(&json!({"version": 1, "reduce_many": [member]}));
    assert!(said.contains("reduce_many[0].segments"), "{said}");
}

#[test]
fn a_deep_reduction_in_two_calls_gives_the_same_result() {
    let shapes = select(vec![(vec![2, 8000], vec![1]), (vec![10, 2, 40, 20], vec![0, 2, 3])]);
    let ops = select(vec!["add", "mean", "square_add", "mean_square", "max", "min"]);
    let elements = select(vec!["half", "float"]);
    for_all(12, (shapes, ops, elements), |((shape, dims), op, element)| {
        let input = json!({"shape": shape, "type": element});
        let mut reduce = json!({"input": input, "dims": dims, "op": op});
        if !["max", "min"].contains(&op) {
            reduce["scale"] = 0.5.into();
        }
        let scenario = json!({"version": 1, "target": {"tiles": 256}, "reduce": reduce});
        let present = planned(&scenario);
        let advice = advised(&present);
        let suggestion = advice.drop_in.iter().find(|it| it.title.contains("in two calls"));
        let suggestion = suggestion.unwrap_or_else(|| panic!("{scenario}: {advice:?}"));
        let study = taken(&present, suggestion);
        check(&study.program).unwrap();
        assert_eq!((study.workload.calls.len(), study.cost.cycles()), (2, suggestion.cycles));
        let successor = suggestion.changes.successor(&present.workload, OperationIndex(0));
        assert_eq!(successor, OperationIndex(1));
        let ((shape, before), (new_shape, after)) = (last_result(present), last_result(study));
        assert_eq!(shape, new_shape);
        let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= a.abs() / 1000.0 + 1e-5;
        assert!(before.iter().zip(&after).all(is_close), "{before:?} and {after:?}");
    });
}

#[test]
fn a_softmax_of_long_rows_takes_a_third_of_the_cycles_with_no_copy() {
    let softmax = json!({"input": {"shape": [4, 50257], "type": "half"}});
    let present = planned(&json!({"version": 1, "softmax": softmax}));
    let advice = advised(&present);
    let best = &advice.drop_in[0];
    assert!(3 * best.cycles.0 < advice.cycles.0 && best.cycles_high == best.cycles, "{best:?}");
    let study = simulated(taken(&present, best));
    assert_readable("it", &study, &ViewState { view: ViewKind::Layer, ..ViewState::default() });
    let ((_, before), (_, after)) = (last_result(present), last_result(study));
    assert!(before.iter().zip(after).all(|(a, b)| (a - b).abs() <= a / 256.0 + 1e-7));
}
