//! Ties, rounding and starting values on a chip and in the portable kernels.

use crate::support::Lone;
use crate::support::{example, on_one_tile, output, planned, simulated, with_kernels};
use json::{Value, json};
use tilescope::internals::explain;
use tilescope::internals::index::SeenIndex;
use tilescope::internals::ipu::{ElementType, Op};
use tilescope::internals::program::VertexKind;
use tilescope::internals::sim::{Derivation, KernelRule, TieRule};
use tilescope::internals::study::Study;

/// One scenario, run with each set of kernels.
struct Runs {
    chip: Study,
    portable: Study,
}

impl Runs {
    fn of(scenario: Value) -> Self {
        Self {
            portable: simulated(planned(&with_kernels(scenario.clone(), "portable"))),
            chip: simulated(planned(&scenario)),
        }
    }

    /// A reduction on one tile, whose last vertex must be of this kind.
    fn reducing(kind: VertexKind, reduce: Value) -> Self {
        let runs = Self::of(on_one_tile("reduce", reduce));
        assert_eq!(first_output(&runs.chip).vertex().kind, kind);
        runs
    }

    /// The first output on a chip, and then in the portable kernels.
    fn first(&self) -> [f64; 2] {
        [output(&self.chip, 0)[0], output(&self.portable, 0)[0]]
    }
}

fn first_output(study: &Study) -> Derivation {
    let cell = study.only().routine.outputs[0].cell(SeenIndex(0));
    Derivation::of(&study.only().routine, cell, study.last_step()).ok().unwrap()
}

fn rules(study: &Study) -> &[KernelRule] {
    &study.only().simulation.as_ref().unwrap().rules
}

fn assert_says(study: &Study, words: &str) {
    let said = explain::result(study, tilescope::internals::index::OperationIndex(0)).to_string();
    assert!(said.contains(words), "{said}");
}

/// Each of `rows`, repeated across `columns`.
fn columns_of(rows: &[Value], columns: usize, element: &str) -> Value {
    let data: Vec<_> = rows.iter().flat_map(|value| vec![value; columns]).collect();
    json!({"shape": [rows.len(), columns], "type": element, "data": data})
}

fn updating(mut reduce: Value, old: &[f64]) -> Value {
    reduce["update"] = true.into();
    reduce["initial"] = old.into();
    reduce["output_mapping"] = json!({"kind": "single", "tile": 0});
    reduce
}

#[test]
fn only_the_chips_kernel_for_carrying_floats_leaves_equals_alone() {
    let winner = |element: &str, carry: &str| {
        let keys = json!({"shape": [4], "type": element, "data": [5, 5, 5, 5]});
        let runs = Runs::of(on_one_tile("top_k", json!({"keys": keys, "k": 1, "carry": carry})));
        [output(&runs.chip, 1)[0], output(&runs.portable, 1)[0]]
    };
    assert_eq!(winner("float", "indices"), [0.0, 3.0]);
    assert_eq!(winner("half", "values"), [0.0, 3.0]);
    assert_eq!(winner("int", "indices"), [3.0, 3.0]);
    assert_eq!(
        rules(&Runs::of(example("sort-8")).chip),
        [KernelRule::Ties(TieRule::SwapIfDescending)]
    );
}

#[test]
fn ties_that_differ_from_a_stable_sort_are_explained() {
    let runs = Runs::of(example("ties"));
    assert_eq!(output(&runs.chip, 1), [4.0, 6.0, 1.0, 2.0]);
    assert_says(&runs.chip, "never swaps equal keys");
    assert_says(&runs.portable, "swaps equal keys in a descending comparison");

    let stable = Runs::of(example("ties-stable"));
    assert_eq!(output(&stable.chip, 1), [1.0, 2.0, 4.0, 6.0]);
    assert_eq!(output(&stable.portable, 1), [1.0, 2.0, 4.0, 6.0]);
    assert!(explain::kernel_notes(stable.chip.only()).is_empty());
}

#[test]
fn log_add_loses_a_term_that_one_plus_it_cannot_hold() {
    let log_add = |data: [f64; 2]| {
        let reduce = json!({"input": {"shape": [2], "data": data}, "dims": [0], "op": "log_add"});
        Runs::reducing(VertexKind::Continuous, reduce)
    };
    let lost = log_add([0.0, -20.0]);
    assert_eq!(lost.first(), [0.0, 0.0]);
    assert_says(&lost.chip, "max + log(1 + exp(min − max))");
    assert!(explain::kernel_notes(log_add([1.0, 2.0]).chip.only()).is_empty());
}

#[test]
fn log_add_starts_from_the_least_half_except_in_the_chips_strided_vertex() {
    let log_add = |kind, value: Value, columns| {
        let input = columns_of(&[value.clone(), value], columns, "float");
        Runs::reducing(kind, json!({"input": input, "dims": [0], "op": "log_add"}))
    };
    let floored = log_add(VertexKind::Continuous, json!(-1e5), 1);
    assert_eq!(floored.first(), [-65_504.0, -65_504.0]);
    assert_says(&floored.chip, "starts from -65,504 rather than -∞");

    let exact = f64::from(-1e5 + 2_f32.ln());
    assert_eq!(log_add(VertexKind::Strided, json!(-1e5), 2).first(), [exact, -65_504.0]);

    let masked = log_add(VertexKind::Strided, json!("-inf"), 2);
    assert!(masked.first()[0].is_nan());
    assert_says(&masked.chip, "both were the same infinity");
}

/// exp(−8) is under half a half's last place at 1, so it survives only where the sum is in float.
#[test]
fn the_chips_strided_log_add_of_halves_rounds_every_operation() {
    let input = columns_of(&[json!(0), json!(-8)], 4, "half");
    let reduce = json!({"input": input, "dims": [0], "op": "log_add"});
    let [chip, portable] = Runs::reducing(VertexKind::Strided, reduce).first();
    assert_eq!(chip, 0.0);
    assert!((portable - (-8_f64).exp()).abs() < 1e-6, "{portable}");
}

#[test]
fn a_scaled_log_add_is_right_even_where_poplibs_is_not() {
    let input = columns_of(&[json!(0), json!(0)], 3, "float");
    let reduce = json!({"input": input, "dims": [0], "op": "log_add", "scale": 2});
    let exact = f64::from(2.0 + 2_f32.ln());
    assert_eq!(Runs::reducing(VertexKind::General, reduce).first(), [exact, exact]);
}

#[test]
fn a_chip_sums_a_convolutions_last_columns_in_half() {
    let mut rows = vec![json!(1); 9];
    rows[0] = json!(2048);
    for columns in 1..=12 {
        let partials = columns_of(&rows, columns, "half");
        let conv = json!({"partials": partials, "output_type": "float", "multi_stage": false});
        let runs = Runs::of(on_one_tile("conv_reduce", conv));
        let mut expected = vec![2056.0; columns - columns % 4];
        expected.resize(columns, 2048.0);
        assert_eq!(output(&runs.chip, 0), expected);
        assert_eq!(output(&runs.portable, 0), vec![2056.0; columns]);
        assert_eq!(rules(&runs.chip) == [KernelRule::HalfTail], columns % 4 > 0);
        let in_half =
            first_output(&runs.chip).working_type(&runs.chip.only().routine) == ElementType::Half;
        assert_eq!(in_half, columns < 4);
        if columns == 2 {
            assert_says(&runs.chip, "in half rather than float");
        }
    }
}

#[test]
fn only_the_chips_continuous_vertex_updates_before_it_rounds() {
    let sum = |kind, columns| {
        let input = columns_of(&[json!(60_000), json!(60_000)], columns, "half");
        let reduce = json!({"input": input, "dims": [0]});
        Runs::reducing(kind, updating(reduce, &vec![-60_000.0; columns]))
    };
    let continuous = sum(VertexKind::Continuous, 1);
    assert_eq!(continuous.first(), [60_000.0, f64::INFINITY]);
    assert_eq!(continuous.portable.only().overflow().unwrap().value, 120_000.0);
    assert_eq!(sum(VertexKind::Strided, 4).first(), [f64::INFINITY; 2]);
}

#[test]
fn max_and_min_start_from_their_kernels_limits() {
    let extreme = |op: &str, element: &str, value: &str| {
        let input = columns_of(&[json!(value), json!(value)], 1, element);
        Runs::reducing(VertexKind::Continuous, json!({"input": input, "dims": [0], "op": op}))
    };
    let half_max = extreme("max", "half", "-inf");
    assert_eq!(half_max.first(), [-65_504.0; 2]);
    assert_eq!(rules(&half_max.chip), [KernelRule::FiniteStart { op: Op::Max, start: -65_504.0 }]);
    assert_says(&half_max.chip, "A result is -65,504 where the 64-bit reference has -∞");
    assert_eq!(extreme("min", "half", "inf").first(), [65_504.0; 2]);
    assert_eq!(extreme("max", "float", "-inf").first(), [f64::NEG_INFINITY, f32::MIN.into()]);
}

#[test]
fn a_start_that_changes_nothing_is_not_mentioned() {
    let input = json!({"shape": [2], "type": "half", "data": [-65_504, "-inf"]});
    let runs = Runs::of(on_one_tile("reduce", json!({"input": input, "dims": [0], "op": "max"})));
    assert_eq!(rules(&runs.chip), []);
}
