//! Reductions and convolution sums, run for their values.

use crate::generate::{convolution, for_all, reduction};
use crate::support::Lone;
use crate::support::{example, output, planned, simulated, with_kernels};
use json::{Value, json};
use tilescope::internals::check::check;
use tilescope::internals::explain;
use tilescope::internals::index::{SeenIndex, StepNumber};
use tilescope::internals::ipu::{Bytes, ElementType, Tile};
use tilescope::internals::program::{Fold, Goal};
use tilescope::internals::study::{Focus, Selection};

fn agrees_with_the_reference(scenario: Value) {
    for kernels in ["chip", "portable"] {
        agrees_with(&with_kernels(scenario.clone(), kernels));
    }
}

fn agrees_with(scenario: &Value) {
    let study = simulated(planned(scenario));
    assert_eq!(check(&study.program), Ok(()));
    let element = study.only().input().element;
    let tolerance = match (element, scenario["reduce"]["op"].as_str()) {
        // It accumulates in half, where a long sum stalls.
        (ElementType::Half, Some("log_add")) => 0.2,
        (ElementType::Half, _) => 1e-2,
        _ => 1e-4,
    };
    for (value, &exact) in
        output(&study, 0).into_iter().zip(&study.only().reference(0).unwrap().values[0])
    {
        let nearest = study.only().simulation.as_ref().unwrap().outputs[0].element;
        let is_close = (value - exact).abs() <= tolerance * exact.abs().max(10.0);
        assert!(is_close || value == nearest.decode(nearest.encode(exact)), "{value} for {exact}");
    }
}

#[test]
fn any_reduction_agrees_with_the_reference() {
    for_all(1500, reduction(), agrees_with_the_reference);
}

#[test]
fn any_convolution_agrees_with_the_reference() {
    for_all(300, convolution(), agrees_with_the_reference);
}

#[test]
fn an_output_is_traced_to_exactly_its_column() {
    for_all(200, reduction(), |scenario| {
        let study = planned(&scenario);
        let Goal::Fold(fold) = &study.only().routine.goal else { unreachable!() };
        let Fold { matrix, .. } = &**fold;
        let Some(last) = matrix.columns.checked_sub(1) else { return };
        let Focus::Value { elements, .. } =
            &*study.only().focus(Some(Selection::Output(SeenIndex(last))))
        else {
            panic!("not traced")
        };
        let column = (0..study.only().input().elements())
            .filter(|&at| matrix.seen_to_column().at(at) == last);
        assert_eq!(*elements, [column.collect(), vec![last]]);
    });
}

#[test]
fn gpt2_layer_norm_sends_3068_bytes_to_8_tiles() {
    let study = simulated(planned(&example("gpt2-squares")));
    let exchange = study.cost.steps.iter().find(|step| step.traffic.total.0 > 0).unwrap();
    assert_eq!((study.cost.steps[0].tiles_busy(), exchange.traffic.receivers()), (768, 8));
    assert_eq!(study.cost.exchanged(), Bytes(3068));
    assert!((output(&study, 0)[0] - 9_122_457.0).abs() <= 2.0);
    assert_eq!(explain::overflow(&study), None);
}

#[test]
fn a_half_output_overflows_in_row_0_alone() {
    let mut scenario = example("gpt2-squares");
    scenario["reduce"]["output_type"] = "half".into();
    let study = simulated(planned(&scenario));
    assert_eq!(output(&study, 0).iter().rposition(|value| value.is_infinite()), Some(0));
    assert!(explain::overflow(&study).unwrap().label.contains("does not fit half"));
}

/// A half has no odd numbers past 2,048, so partials that cross tiles as halves lose what floats keep.
#[test]
fn partials_are_rounded_in_their_own_type() {
    let sum = |across: &str| {
        let input = json!({"shape": [4, 2], "type": "half", "mapping": {"kind": "grid", "split": [2, 1]},
            "data": [2048, 0, 1, 0, -2048, 0, 0, 0]});
        let reduce = json!({"input": input, "dims": [0], "inter_tile_type": across, "in_vertex_type": across});
        output(
            &simulated(planned(&json!({"version": 1, "target": {"tiles": 2}, "reduce": reduce}))),
            0,
        )[0]
    };
    assert_eq!([sum("half"), sum("float")], [0.0, 1.0]);
}

#[test]
fn batch_norm_takes_two_stages_in_nchw_and_four_in_nhwc() {
    let [nchw, nhwc] = ["batch-norm-nchw", "batch-norm-nhwc"].map(|name| planned(&example(name)));
    assert_eq!([nchw.only().routine.stages.len(), nhwc.only().routine.stages.len()], [2, 4]);
    assert!(nhwc.cost.cycles() > nchw.cost.cycles());
}

#[test]
fn a_tensor_on_one_tile_overflows_it() {
    let study = planned(&example("one-tile"));
    assert_eq!(study.footprint.worst.tile, Tile::new(3));
    let excess = study.footprint.excess().unwrap().0;
    assert!((0..5000).contains(&(excess - (512 * 768 * 2 - (638_976 - 6_000)))), "{excess}");
}

#[test]
fn seeded_values_do_not_follow_the_reduced_dimensions() {
    let total = |dim: usize| {
        let scenario =
            json!({"version": 1, "reduce": {"input": {"shape": [1000, 4]}, "dims": [dim]}});
        output(&simulated(planned(&scenario)), 0).into_iter().sum::<f64>()
    };
    assert_eq!(total(0), total(1));
}

#[test]
fn a_traced_update_shows_the_old_value() {
    let mut scenario = example("two-stage");
    let reduce = &mut scenario["reduce"];
    reduce["update"] = true.into();
    reduce["initial"] = json!([100, 200, 300, 400]);
    reduce["output_mapping"] = json!({"kind": "single", "tile": 2});
    let study = simulated(planned(&scenario));
    let trace = explain::selected(
        &study,
        study.only(),
        &study.only().focus(Some(Selection::Output(SeenIndex(1)))),
        StepNumber::START,
    )
    .unwrap()
    .to_string();
    assert!(trace.contains("7 + 7 + 13 + 7 + the old 200 = 234"), "{trace}");
}
