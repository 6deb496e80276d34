//! Each sentence, held against the program that it describes.

mod figures;
mod panels;
mod recount;

use crate::support::Lone;
use crate::support::{assert_numbers, example, planned, simulated};
use json::{Value, json};
use tilescope::internals::explain::{self, narrate};
use tilescope::internals::index::{SeenIndex, StepNumber};
use tilescope::internals::ipu::Tile;
use tilescope::internals::study::{Selection, Study};

fn reduction(tiles: usize, input: Value, dims: &[usize]) -> Value {
    json!({"version": 1, "target": {"tiles": tiles}, "reduce": {"input": input, "dims": dims}})
}

/// A line for each step.
fn story(study: &Study) -> String {
    let line = |step| {
        let step = narrate(study, StepNumber(step));
        format!(
            "{}: {} {}\n",
            step.heading,
            step.what,
            tilescope::internals::words::join(&step.why, " ")
        )
    };
    (0..=study.last_step().0).map(line).collect()
}

fn why(scenario: &Value, step: usize) -> String {
    tilescope::internals::words::join(&narrate(&planned(scenario), StepNumber(step)).why, " ")
}

#[test]
fn a_small_reduction_reads_as_it_did() {
    let study = simulated(planned(&example("two-stage")));
    let focus = study.only().focus(Some(Selection::Output(SeenIndex(1))));
    let trace = explain::selected(&study, study.only(), &focus, StepNumber(3)).unwrap();
    let result = explain::result(&study, tilescope::internals::index::OperationIndex(0));
    let outputs =
        explain::outputs(&study, tilescope::internals::index::OperationIndex(0), SeenIndex(0));
    insta::assert_snapshot!(format!("{}\n{result}{outputs}\n{trace}", story(&study)));
}

#[test]
fn worklists_read_as_they_did() {
    let study = simulated(planned(&example("sort-8")));
    insta::assert_snapshot!(
        explain::selected(
            &study,
            study.only(),
            &study.only().focus(Some(Selection::Tile(Tile::new(1)))),
            StepNumber(4)
        )
        .unwrap()
    );
}

#[test]
fn a_ragged_batched_top_k_counts_its_keys_per_row() {
    let top_k = json!({"keys": {"shape": [3, 13]}, "k": 3});
    let study = planned(&json!({"version": 1, "target": {"tiles": 4}, "top_k": top_k}));
    let stages = explain::stage_table(&study, Default::default()).to_string();
    assert_numbers(&stages, "Re-sort and trim: 8 → 7 per row");
    let story = story(&study);
    assert_numbers(&story, "Then 3 keys are discarded: 1 per row, leaving 7.");
    assert!(story.contains("1 key per row can no longer be among the largest 3."), "{story}");
    assert!(story.contains("The last key of each row sits out"), "{story}");
}

#[test]
fn a_second_compute_set_is_put_down_to_its_own_cause() {
    let on_one_tile = |shape: &[usize], dims| reduction(1, json!({"shape": shape}), dims);
    let cases = [
        (on_one_tile(&[8, 12, 4], &[0, 2]), "reducing down the repeats"),
        (on_one_tile(&[64, 3], &[0]), "reading several rows as one"),
        (on_one_tile(&[4000, 4], &[0]), "spare workers took some of the rows"),
    ];
    for (scenario, cause) in cases {
        let why = why(&scenario, 2);
        assert!(why.starts_with(&format!("On 1 tile, {cause}")), "{why}");
    }
}

#[test]
fn an_exchange_of_old_outputs_is_not_said_to_bring_partials() {
    let mut scenario =
        reduction(2, json!({"shape": [4, 4], "mapping": {"kind": "single", "tile": 0}}), &[0]);
    scenario["reduce"]["output_mapping"] = json!({"kind": "single", "tile": 1});
    scenario["reduce"]["update"] = true.into();
    let what = narrate(&planned(&scenario), StepNumber(1)).what;
    assert_numbers(&what, "1 tile sends 16 bytes to tile 0");
    assert!(what.contains("old outputs") && !what.contains("partials"), "{what}");
}

#[test]
fn poplibs_guess_at_messages_stands_beside_the_real_count() {
    // Three tiles hold five rows each, and two of them each add half of every row.
    let why = why(&json!({"version": 1, "conv_reduce": {"partials": {"shape": [15, 2, 4]}}}), 1);
    assert!(why.contains("PopLibs' own guess, from the depth alone, is ≈15 messages"), "{why}");
    assert_numbers(&why, "the most is 10, which tile 0 receives from 2 tiles.");
}

#[test]
fn a_second_pass_does_not_claim_that_any_keys_are_equal() {
    let keys = json!({"shape": [4], "data": [1, 2, 3, 4]});
    let top_k =
        json!({"keys": keys, "k": 2, "order": "ascending", "carry": "indices", "stable": true});
    let scenario = json!({"version": 1, "top_k": top_k});
    let why = why(&scenario, planned(&scenario).last_step().0);
    assert!(why.contains("whether or not any are equal"), "{why}");
}

#[test]
fn keys_that_are_only_copied_are_not_said_to_be_sorted() {
    let top_k = json!({"keys": {"shape": [8]}, "order": "none"});
    let start = narrate(&planned(&json!({"version": 1, "top_k": top_k})), StepNumber::START).what;
    assert!(start.ends_with("will only be copied."), "{start}");
}
