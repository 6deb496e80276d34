//! Whole models: a scenario with an archive, whose values are simulated a chain at a time.

use super::browser::Tab;
use crate::command_line::tilescope;
use crate::inputs::safetensors;
use crate::support::{fixture, planned, simulated};
use itertools::Itertools;
use json::{Map, Value, json};
use tilescope::internals::index::OperationIndex;
use tilescope::internals::scenario::Workload;
use tilescope::internals::store::{Go, Message};
use tilescope::internals::study::Study;

const LAYERS: usize = 33;
/// The layers together are just past every limit on values.
const LAYER_SHAPE: [usize; 2] = [1, 1 << 20];

/// Layer `n` takes the maximum of a tensor whose every value is `n`.
fn large_model() -> (Value, Vec<u8>) {
    let (mut tensors, mut header, mut calls, mut data) = (Map::new(), Map::new(), vec![], vec![]);
    for layer in 0..LAYERS {
        let name = format!("x{layer}");
        let offsets = [data.len(), data.len() + LAYER_SHAPE[1]];
        data.resize(offsets[1], layer as u8);
        let tensor = json!({"shape": LAYER_SHAPE, "type": "torch.float16", "temporary": true});
        let array = json!({"dtype": "U8", "shape": LAYER_SHAPE, "data_offsets": offsets});
        calls.push(json!({"reduce": {"input": name, "op": "max"}}));
        tensors.insert(name.clone(), tensor);
        header.insert(name, array);
    }
    let scenario =
        json!({"version": 1, "target": {"tiles": 16}, "tensors": tensors, "calls": calls});
    (scenario, safetensors(&header.into(), &data))
}

fn open(tab: &mut Tab, name: &str, contents: impl AsRef<[u8]>) {
    tab.start_opening(Some(name), contents);
    tab.settle();
}

fn overflow(tab: &Tab) -> String {
    let frame = &tab.store.picture.as_ref().unwrap().frame;
    frame.overflow.as_ref().map(|it| it.label.clone()).unwrap_or_default()
}

#[test]
fn calls_are_in_one_chain_only_if_one_reads_what_another_wrote() {
    let tensors = json!({"x": {"shape": [4]}, "y": {"shape": [4]}, "z": {"shape": [4]}});
    let calls = json!([
        {"softmax": {"input": "x", "result": "a"}},
        {"reduce": {"input": "x"}},
        {"map": {"op": "exp", "inputs": ["y"], "in_place": true}},
        {"reduce_many": [{"input": "z"}, {"input": "x", "dims": 0}]},
        {"map": {"op": "add", "inputs": ["y", "a"]}},
    ]);
    let scenario = json!({"version": 1, "tensors": tensors, "calls": calls});
    let chains = Workload::parse(&scenario.to_string()).unwrap().chains();
    let numbers = chains.iter().map(|chain| chain.operations.iter().map(|it| it.0).collect_vec());
    assert_eq!(numbers.collect_vec(), [vec![0, 2, 5], vec![1], vec![3, 4]]);
}

#[test]
fn a_chain_alone_has_the_seeded_values_that_it_has_among_the_others() {
    let calls = json!([{"softmax": {"input": "x"}}, {"reduce": {"input": "x", "op": "mul"}}]);
    let scenario = json!({"version": 1, "tensors": {"x": {"shape": [6]}}, "calls": calls});
    let mut alone = planned(&scenario);
    alone.turn_to(alone.workload.chains().remove(1));
    let [alone, whole] = [alone, planned(&scenario)].map(simulated);
    let values = |study: &Study, at| study.outcomes(OperationIndex(at)).remove(0).values;
    assert_eq!(values(&alone, 0), None);
    assert_eq!(values(&alone, 1).unwrap(), values(&whole, 1).unwrap());
}

#[test]
fn the_layers_of_a_model_do_not_add_up_in_memory() {
    let peak = |layers: usize| {
        let layer = json!({"softmax": {"input": {"shape": [64, 1024], "temporary": true}}});
        let scenario = json!({"version": 1, "target": {"tiles": 4}, "calls": vec![layer; layers]});
        planned(&scenario).footprint.worst.bytes.0
    };
    let input_on_a_tile = 64 * 1024 * 4 / 4;
    assert!(peak(5) < peak(1) + input_on_a_tile, "{} against {}", peak(5), peak(1));
}

#[test]
fn a_recording_opens_in_either_order_and_keeps_its_types() {
    for order in [["tiny.json", "tiny.npz"], ["tiny.npz", "tiny.json"]] {
        let mut tab = Tab::new();
        for name in order {
            open(&mut tab, name, fixture(&format!("model/{name}")));
        }
        assert_eq!(overflow(&tab), "", "the first layer does not overflow");
        tab.act(Message::Choose(OperationIndex(6)));
        assert!(overflow(&tab).contains("energy"), "{order:?}: {:?}", tab.store.problem());
        assert!(tab.store.outline().unwrap().notices.is_empty(), "the table says it all");
        assert!(overflow(&tab.restart()).contains("energy"));
    }
}

#[test]
fn an_archive_that_was_used_does_not_fill_another_recording() {
    let mut tab = Tab::new();
    let scenario = String::from_utf8(fixture("model/tiny.json")).unwrap();
    open(&mut tab, "tiny.json", &scenario);
    open(&mut tab, "tiny.npz", fixture("model/tiny.npz"));
    open(&mut tab, "other.json", scenario.replace("tiny.npz", "other.npz"));
    let problem = tab.store.problem().unwrap().to_string();
    assert!(problem.contains("\"other.npz\" is not open"), "{problem}");

    open(&mut tab, "tiny.json", scenario.replace("energy:input", "renamed"));
    open(&mut tab, "tiny.npz", fixture("model/tiny.npz"));
    assert!(tab.notice().contains("for 7 tensors."), "{}", tab.notice());
    assert!(tab.notice().contains("It has no array for renamed."), "{}", tab.notice());
}

#[test]
fn a_large_archive_is_read_a_chain_at_a_time() {
    let (scenario, archive) = large_model();
    let mut tab = Tab::new();
    open(&mut tab, "model.json", scenario.to_string());
    open(&mut tab, "model.safetensors", archive);
    assert_eq!(tab.store.document().files.len(), 1, "no array is copied");
    for layer in [7, 32] {
        tab.act(Message::Choose(OperationIndex(layer)));
        assert_eq!(tab.result(), [layer as f64]);
    }
    tab.act(Message::Go(Go::To(tab.store.last_step())));
    let picture = tab.store.picture.as_ref().unwrap();
    assert!(picture.outline.has_values && !picture.frame.awaits_values);

    let saved = tab.save().unwrap();
    assert_eq!(saved["tensors"]["x3"]["file"], "model.safetensors");
    assert!(tab.notice().contains("Open the archive again"), "{}", tab.notice());
    assert!(Tab::of_link(&tab.share().unwrap()).store.document().data_left_out);
}

#[test]
fn the_command_line_runs_a_model_that_is_past_the_limit_as_a_whole() {
    let (mut scenario, archive) = large_model();
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("model.safetensors");
    std::fs::write(&path, archive).unwrap();
    let command = format!("run - --json --data {}", path.display());
    let printed: Value = json::from_slice(&tilescope(&command, &scenario).stdout).unwrap();
    let maxima = printed["outputs"].as_array().unwrap().iter().map(|it| it["values"][0].clone());
    assert_eq!(maxima.collect_vec(), (0..LAYERS).collect_vec());

    scenario["tensors"]["vast"] = json!({"shape": [1 << 26]});
    scenario["calls"][5]["reduce"]["input"] = "vast".into();
    let refusal = String::from_utf8(tilescope(&command, &scenario).stderr).unwrap();
    assert!(refusal.contains("tensors.vast.shape: 67,108,864 elements are over"), "{refusal}");
}

#[test]
fn a_plan_reads_no_values_from_an_archive() {
    let mut archive = fixture("model/tiny.npz");
    let among_first_values = 1000;
    archive[among_first_values] ^= 1;
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("damaged.npz");
    std::fs::write(&path, archive).unwrap();
    let run = |command| {
        let files = format!("tests/fixtures/model/tiny.json --data {}", path.display());
        tilescope(&format!("{command} {files}"), "")
    };
    assert!(run("plan").status.success());
    let refusal = String::from_utf8(run("run").stderr).unwrap();
    assert!(refusal.contains("blocks.0.norm:input: the archive is damaged"), "{refusal}");
}
