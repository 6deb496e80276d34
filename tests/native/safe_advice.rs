//! Advice does not break a program, and finds what it should.

use crate::pictures::exported;
use crate::support::{advised, example, planned, simulated, taken};
use json::{Value, json};
use tilescope::internals::advise::{Advice, Freedom, findings, search};
use tilescope::internals::cost::Verdict;
use tilescope::internals::export::Format;
use tilescope::internals::study::Study;

const INDEPENDENT: Freedom = Freedom { are_calls_independent: true, may_change_result: false };

fn halves(shape: &[usize]) -> Value {
    json!({"shape": shape, "type": "half"})
}

fn reduction(input: &str, op: &str, dim: usize) -> Value {
    json!({"reduce": {"input": input, "dims": [dim], "op": op}})
}

fn on_64_tiles(tensors: Value, calls: Vec<Value>) -> Study {
    planned(&json!({"version": 1, "target": {"tiles": 64}, "tensors": tensors, "calls": calls}))
}

/// How many calls each suggestion makes.
fn call_counts(present: &Study, advice: &Advice) -> Vec<usize> {
    advice.all().map(|suggestion| taken(present, suggestion).workload.calls.len()).collect()
}

#[test]
fn the_layers_of_a_model_are_fused_only_if_they_are_said_to_be_independent() {
    let names: Vec<_> = (0..20).map(|layer| format!("x{layer}")).collect();
    let tensors = names.iter().map(|name| (name.clone(), halves(&[24, 96]))).collect();
    let present =
        on_64_tiles(tensors, names.iter().map(|name| reduction(name, "add", 1)).collect());

    let advice = advised(&present);
    assert!(!advice.drop_in.is_empty());
    assert!(call_counts(&present, &advice).iter().all(|&calls| calls == 20));
    assert!(advice.drop_in[0].description().contains("and 19 more"), "every layer gains");

    let free = search(&present, INDEPENDENT, &mut |_| {});
    assert_eq!(call_counts(&present, &free)[0], 1);
    assert!(free.drop_in.contains(&advice.drop_in[0]), "the best unfused change is listed too");
}

#[test]
fn neighbours_that_read_one_tensor_are_fused() {
    let tensors = json!({"x": halves(&[24, 96]), "y": halves(&[24, 96])});
    let of = |name| [reduction(name, "mean", 1), reduction(name, "square_add", 1)];
    let present = on_64_tiles(tensors, [of("x"), of("y")].concat());
    assert_eq!(call_counts(&present, &advised(&present))[0], 2);
}

#[test]
fn a_tensor_is_never_merged_with_itself() {
    let calls = vec![reduction("x", "add", 0), reduction("x", "add", 1)];
    let present = on_64_tiles(json!({"x": halves(&[96, 96])}), calls);
    let counts = call_counts(&present, &search(&present, INDEPENDENT, &mut |_| {}));
    assert!(!counts.is_empty() && counts.iter().all(|&calls| calls == 2), "{counts:?}");
}

#[test]
fn a_longer_chain_of_half_roundings_is_a_different_result() {
    let data: Vec<_> = (0..2048 * 64).map(|at| -100.0 + f64::from(at * 37 % 101) / 50.0).collect();
    let input = json!({"shape": [2048, 64], "type": "half", "data": data});
    let reduce = json!({"input": input, "dims": [0], "op": "log_add"});
    let present = planned(&json!({"version": 1, "target": {"tiles": 64}, "reduce": reduce}));
    let error = |study: Study| simulated(study).error().unwrap().absolute;
    let advice = search(&present, Freedom { may_change_result: true, ..INDEPENDENT }, &mut |_| {});
    let errors: Vec<_> =
        advice.all().map(|it| (it.changes_result, error(taken(&present, it)))).collect();
    assert!(advised(&present).all().all(|suggestion| !suggestion.changes_result));
    let allowed = 2.0 * error(present);
    assert!(errors.iter().any(|&(_, error)| error > allowed), "{errors:?}");
    assert!(errors.iter().all(|&(is_said, error)| is_said || error <= allowed), "{errors:?}");
}

#[test]
fn using_fewer_ipus_is_named_and_exported_as_a_range_of_tiles() {
    let keys = json!({"shape": [4, 5000], "type": "int"});
    let top_k = json!({"keys": keys, "k": 1, "carry": "indices", "stable": true});
    let present = planned(&json!({"version": 1, "target": {"ipus": 2}, "top_k": top_k}));
    let advice = advised(&present);
    let best = advice.all().next().unwrap();
    assert!(best.description().contains("as a virtual graph on 1 of the 2 IPUs"), "{best:?}");
    let study = taken(&present, best);
    let range = format!("createVirtualGraph(0, {})", study.workload.target().tiles);
    assert!(exported(&study, Format::Cpp).contains(&range));
}

#[test]
fn an_accumulator_stays_where_it_is() {
    let output = json!({"kind": "single", "tile": 3});
    let reduce = json!({"input": halves(&[512, 768]), "dims": [0], "update": true, "output_mapping": output});
    let present = planned(&json!({"version": 1, "reduce": reduce}));
    let advice = advised(&present);
    assert!(advice.all().next().is_some());
    for suggestion in advice.all() {
        let changed = suggestion.changes.applied_to(&present.workload).to_value();
        assert_eq!(changed["reduce"]["output_mapping"], output);
    }
}

#[test]
fn the_matrices_of_a_reduce_many_get_a_call_of_their_own() {
    let present = planned(&example("bert-norms"));
    let advice = advised(&present);
    let study = taken(&present, &advice.drop_in[0]);
    assert_eq!(study.workload.calls.len(), 2);
    assert!(study.cost.cycles().0 <= 6645);
}

#[test]
fn keys_alone_are_ranked_faster_with_indices_that_go_unused() {
    let present =
        planned(&json!({"version": 1, "top_k": {"keys": {"shape": [1, 50257]}, "k": 50}}));
    let best = &advised(&present).drop_in[0];
    assert_eq!(
        (best.description().as_str(), best.changes_result),
        ("ask for the indices too", false)
    );
}

#[test]
fn a_copy_that_stays_within_each_ipu_is_found() {
    let reduce = json!({"input": halves(&[32, 7, 7, 1280]), "dims": [1, 2]});
    let present = planned(&json!({"version": 1, "target": {"ipus": 2}, "reduce": reduce}));
    let advice = advised(&present);
    let best = &advice.drop_in[0];
    assert!(
        best.description().starts_with("copy") && 2 * best.cycles.0 < advice.cycles.0,
        "{best:?}"
    );
}

fn too_large_a_batch() -> Value {
    let top_k = json!({"keys": {"shape": [16, 26_000]}, "k": 5, "carry": "indices"});
    json!({"version": 1, "target": {"tiles": 8}, "top_k": top_k})
}

#[test]
fn a_batch_that_does_not_fit_can_be_done_in_parts() {
    let present = planned(&too_large_a_batch());
    assert_ne!(present.footprint.verdict(), Verdict::Fits);
    let advice = advised(&present);
    let suggestion = advice.all().find(|it| it.title == "Do the batch in parts").unwrap();
    let study = taken(&present, suggestion);
    assert_eq!(study.footprint.verdict(), Verdict::Fits);
    assert_eq!(study.cost.cycles(), suggestion.cycles);
    let rows: usize = study.workload.tensors.iter().map(|tensor| tensor.shape[0]).sum();
    assert_eq!(rows, 16);
    let words = advice.gain_in_words(suggestion);
    assert_eq!(words.ends_with("more, but it fits."), suggestion.cycles > advice.cycles, "{words}");
}

#[test]
fn a_batch_with_values_of_its_own_is_never_cut() {
    let mut scenario = too_large_a_batch();
    scenario["top_k"]["keys"]["data"] = json!(vec![1; 16 * 26_000]);
    assert!(advised(&planned(&scenario)).all().all(|it| !it.title.contains("batch")));
}

#[test]
fn the_words_for_several_top_ks_on_several_ipus_agree_with_their_figures() {
    let top_k = |n: usize| {
        let keys = json!({"shape": [2, n], "type": "int"});
        json!({"top_k": {"keys": keys, "k": 1, "carry": "indices", "stable": true}})
    };
    for calls in [vec![top_k(2)], vec![top_k(3000)], vec![top_k(40), top_k(700)]] {
        let target = json!({"ipus": 2, "tiles": 64});
        let present = planned(&json!({"version": 1, "target": target, "calls": calls}));
        let advice =
            search(&present, Freedom { may_change_result: true, ..INDEPENDENT }, &mut |_| {});
        assert!(advice.all().next().is_some());
        for suggestion in advice.all() {
            let words = advice.gain_in_words(suggestion);
            let numbers = words
                .split(' ')
                .filter_map(|word| word.replace(['≈', ',', '%'], "").parse::<f64>().ok());
            let [before, after, percent, ..] = numbers.collect::<Vec<_>>()[..] else { panic!() };
            assert_eq!(before - after, (advice.cycles.0 - suggestion.cycles.0) as f64, "{words}");
            assert!((100.0 * (1.0 - after / before) - percent).abs() <= 1.0, "{words}");
        }
        let found = findings(&present).into_iter().map(|finding| finding.text.to_string());
        for text in found.chain(advice.all().map(|suggestion| suggestion.description())) {
            let names_x = text
                .split(|it: char| !it.is_alphanumeric())
                .any(|word| word == "x" || word == "x0");
            assert!(!names_x && !text.contains(": ."), "{text}");
        }
    }
}
