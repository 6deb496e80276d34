//! Chains of calls in the pictures, and a value that is followed from call to call.

use crate::generate::for_all;
use crate::pictures::{assert_readable, assert_readable_everywhere, text_faults};
use crate::support::{assert_numbers, example, planned, simulated};
use itertools::Itertools;
use json::{Value, json};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use tilescope::internals::draw::{Alternatives, Pick, Scene, Shape, ViewKind, ViewState, screen};
use tilescope::internals::explain::{self, Jump, SectionBlock};
use tilescope::internals::index::{GroupIndex, OperationIndex, SeenIndex, StepNumber};
use tilescope::internals::study::{Focus, Selection, Study};

fn at(view: ViewKind, step: StepNumber) -> ViewState {
    ViewState { view, step, size: [1280.0, 620.0], ..ViewState::default() }
}

fn drawn(study: &Study, state: &ViewState) -> Scene {
    screen(study, Alternatives::default(), state)
}

/// All the text of a scene at rest.
fn texts(scene: &Scene) -> Vec<&str> {
    let shapes = scene.layers.iter().flat_map(|layer| {
        let resting = layer.actors.iter().filter(|actor| actor.opacity.after > 0.0);
        layer.shapes.iter().chain(resting.flat_map(|actor| &actor.shapes))
    });
    let texts = shapes.filter_map(|shape| match shape {
        Shape::Text { text, .. } => Some(text.as_str()),
        _ => None,
    });
    texts.collect()
}

fn picks(scene: &Scene) -> impl Iterator<Item = Pick> {
    scene.layers.iter().flat_map(|layer| &layer.hits).filter_map(|hit| hit.pick)
}

fn last_group(study: &Study) -> GroupIndex {
    GroupIndex(study.program.groups.len() - 1)
}

/// The rows of a selected value's way through the calls, each with where it leads.
fn way_of(study: &Study, group: GroupIndex, selection: Selection) -> Vec<(String, Jump)> {
    let section = explain::through_calls(study, group, selection).unwrap();
    let SectionBlock::Table { rows, .. } = &section.blocks[0] else {
        panic!("it begins with a table")
    };
    rows.iter().map(|row| (row.cells[..2].join(" = "), row.jump.unwrap())).collect()
}

/// Calls that each read the result of the one before, and some that read an earlier tensor too.
fn chain() -> impl Strategy<Value = Value> {
    let shape = select(vec![vec![5], vec![2, 8], vec![3, 1], vec![4, 3, 6], vec![2, 70]]);
    let mapping = select(vec![json!({"kind": "linear"}), json!({"kind": "cyclic", "grain": 1})]);
    let element = select(vec!["half", "float"]);
    let steps = vec((0..10_usize, any::<bool>()), 1..4);
    (shape, mapping, element, select(vec![1, 4, 20]), steps).prop_map(|(shape, mapping, element, tiles, steps)| {
        let mut calls = Vec::new();
        for (index, (kind, flag)) in steps.into_iter().enumerate() {
            let [input, result, small] = [format!("t{index}"), format!("t{}", index + 1), format!("s{index}")];
            let dim = if flag { 0 } else { -1 };
            let call = match kind {
                0 => json!({"softmax": {"input": input, "dim": dim, "result": result}}),
                1 => json!({"log_softmax": {"input": input, "result": result}}),
                2 if shape.len() > 1 => json!({"layer_norm": {"input": input, "stable": flag, "result": result}}),
                3 if shape.len() > 1 => json!({"batch_norm": {"input": input, "result": result}}),
                4 => json!({"top_k": {"keys": input, "k": 1, "result": result}}),
                5 => json!({"reduce": {"input": input, "dims": [dim], "keepdims": true, "result": result}}),
                6 => json!({"map": {"op": "square", "inputs": [input], "result": result}}),
                7 => json!({"map": {"op": "mul", "inputs": [input, 0.5], "result": result}}),
                8 => json!({"map": {"op": "add", "inputs": [input, {"shape": [1], "type": element}], "result": result}}),
                _ => {
                    let max = json!({"input": input, "dims": [dim], "op": "max", "keepdims": true, "result": small});
                    calls.push(json!({"reduce": max}));
                    json!({"map": {"op": "sub", "inputs": [small, input], "result": result}})
                }
            };
            calls.push(call);
        }
        let tensors = json!({"t0": {"shape": shape, "type": element, "mapping": mapping}});
        json!({"version": 1, "target": {"tiles": tiles}, "tensors": tensors, "calls": calls})
    })
}

#[test]
fn every_view_follows_the_running_call_of_any_chain() {
    const OF_ONE_GROUP: [ViewKind; 3] = [ViewKind::Layer, ViewKind::Partials, ViewKind::Chip];
    for_all(
        24,
        (chain(), any::<bool>(), any::<prop::sample::Index>()),
        |(scenario, has_values, choice)| {
            let study = planned(&scenario);
            let study = if has_values { simulated(study) } else { study };
            let last = study.last_step();
            let in_layer = drawn(&study, &at(ViewKind::Layer, last));
            let selects =
                |pick| if let Pick::Jump(it) = pick { it.selection.zip(it.group) } else { None };
            let choices =
                picks(&in_layer).filter_map(selects).map(Some).chain([None]).collect_vec();
            let (selection, group) = choice.get(&choices).unzip();
            for step in StepNumber::each(StepNumber::START..last + 1) {
                for view in OF_ONE_GROUP {
                    let state = ViewState { selection, group, ..at(view, step) };
                    let scene = drawn(&study, &state);
                    assert_eq!(text_faults(&scene), [""; 0], "{view} at step {step}");
                    assert!(!texts(&scene).is_empty(), "{view} at step {step} is blank");
                    let works = study.program.groups_at(step).contains(&state.shown_group(&study));
                    assert!(works || step == StepNumber::START || !study.is_chain);
                }
            }
            for &view in ViewKind::ALL.iter().filter(|view| !OF_ONE_GROUP.contains(view)) {
                for step in [StepNumber::START, StepNumber(last.0 / 2), last] {
                    let scene = drawn(&study, &at(view, step));
                    assert!(!scene.caption.headline.is_empty(), "{view} says nothing");
                }
            }
        },
    );
}

#[test]
fn every_value_on_a_way_through_the_calls_follows_from_those_before_it() {
    for_all(40, (chain(), any::<prop::sample::Index>()), |(scenario, choice)| {
        let study = simulated(planned(&scenario));
        let last = study.results().next_back().unwrap();
        let selection = last.selection(SeenIndex(choice.index(last.elements())));
        let trace = study.trace_selection(last.group, selection).unwrap();
        for result in study.results() {
            let element = trace.at(result).expect("every call leads to the last result");
            let part = study.kept_group(result.group);
            // The trace within one routine is worked out from its vertices, and not from shapes.
            let focus = part.focus(Some(result.selection(element)));
            let input = result.input(0);
            let source = input.in_group(trace.at(input).unwrap());
            match &*focus {
                Focus::Value { elements: [inputs, _], .. } => {
                    assert!(inputs.contains(&source.0), "{}", explain::site_name(result));
                }
                _ => assert_eq!(result.value(element), input.value(source)),
            }
        }
    });
}

#[test]
fn a_probability_is_traced_to_its_logit_its_maximum_and_its_total() {
    let study = simulated(planned(&example("softmax-small")));
    let selection = Selection::Output(SeenIndex(10));
    let way = way_of(&study, last_group(&study), selection);
    // The row is 1, 1, 9, 1, 1, 1, 9, 1, so its total is 2 + 6 exp(−8).
    let expected = [
        "logits[1, 2] = 9",
        "max[1, 0] = 9",
        "centred[1, 2] = 0",
        "exp[1, 2] = 1",
        "sum[1, 0] = 2.00201",
        "inv_sum[1, 0] = 0.49949",
        "probabilities[1, 2] = 0.49949",
    ];
    assert_eq!(way.len(), expected.len());
    for ((row, _), start) in way.iter().zip(expected) {
        assert!(row.starts_with(start), "{row}");
    }

    let Jump { selection, group, .. } = way[2].1;
    let part = study.kept_group(group.unwrap());
    let section = explain::selected(&study, part, &part.focus(selection), study.last_step());
    assert!(section.unwrap().to_string().contains("logits − max = 9 − 9 = 0"));
}

#[test]
fn the_maximum_is_seen_going_back_out_and_a_reduction_opens_its_funnel() {
    let study = simulated(planned(&example("softmax-small")));
    let subtraction = study.program.calls[1].steps.clone();
    let sending = drawn(&study, &at(ViewKind::Layer, subtraction.start));
    assert_eq!(sending.caption.headline, "Each row's maximum goes back out, to 3 tiles in all");
    assert_numbers(&sending.caption.why, "Follow 5 from tile 0 to tile 2.");
    let subtracting = drawn(&study, &at(ViewKind::Layer, subtraction.end - 1));
    assert!(subtracting.caption.why.ends_with("On tile 2, 4 − 5 = −1."));

    let opened =
        |pick| if let Pick::Open { view, step } = pick { Some((view, step)) } else { None };
    let reductions = [0, 3].map(|call| (ViewKind::Partials, study.program.calls[call].steps.start));
    assert_eq!(picks(&sending).filter_map(opened).collect_vec(), reductions);
}

#[test]
fn a_softmax_of_labelled_keys_ends_in_words() {
    let keys = json!({"shape": [4], "data": [1, 3, 2, 3.5], "labels": ["a", "b", "c", "d"]});
    let calls = json!([
        {"top_k": {"keys": "x", "k": 2, "result": "best"}},
        {"softmax": {"input": "best"}},
    ]);
    let study = simulated(planned(&json!({"version": 1, "tensors": {"x": keys}, "calls": calls})));
    let scene = drawn(&study, &at(ViewKind::Layer, study.last_step()));
    assert_eq!(scene.caption.headline, "The likeliest word is “d”, with a probability of ≈0.622");
    // Every word stands beside its key, but only those that were kept have a probability.
    let times = |word| texts(&scene).iter().filter(|&&text| text == word).count();
    assert!(times("“b”") > 1 && times("“c”") == 1);
    assert_eq!(text_faults(&scene), [""; 0]);
    let way = way_of(&study, last_group(&study), Selection::Output(SeenIndex(1)));
    assert_eq!(way[0].0, r#"x[1] "b" = 3"#);
}

#[test]
fn the_layer_view_of_each_example_is_readable() {
    let look = at(ViewKind::Layer, StepNumber::START);
    assert_readable("a softmax with no values", &planned(&example("softmax-small")), &look);
    assert_readable_everywhere(ViewKind::Layer, |study| study.is_chain);
}

#[test]
fn a_long_list_is_pictured_one_layer_at_a_time() {
    let study = simulated(planned(&example("gpt2-model")));
    let fourth_softmax = study.steps_of(OperationIndex(10));
    let scene = drawn(&study, &at(ViewKind::Layer, fourth_softmax.start));
    let texts = texts(&scene);
    for expected in ["Softmax", "input", "max", "centred"] {
        assert!(texts.contains(&expected), "{expected} is not among {texts:?}");
    }
    assert!(!texts.contains(&"mean"), "{texts:?}");
    let clock = scene.clock.as_ref().unwrap();
    assert_eq!(clock.steps.len(), study.last_step().0);
}
