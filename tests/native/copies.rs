//! A tensor's `copy_to`, and what parts of words cost.

use crate::generate::{any_scenario, for_all};
use crate::pictures::{assert_readable, exported};
use crate::support::Lone;
use crate::support::{output, planned, simulated};
use json::{Value, json};
use tilescope::internals::check::check;
use tilescope::internals::draw::{ViewKind, ViewState};
use tilescope::internals::export::Format;
use tilescope::internals::index::StepNumber;
use tilescope::internals::ipu::{Bytes, Tile};
use tilescope::internals::program::StepReason;
use tilescope::internals::scenario::{CopyTo, Workload};
use tilescope::internals::study::Study;

fn copied(tiles: usize, shape: [usize; 2], element: &str, copy: Value) -> Value {
    let input = json!({"shape": shape, "type": element, "copy_to": copy});
    json!({"version": 1, "target": {"tiles": tiles}, "reduce": {"input": input, "dims": [0]}})
}

fn transposed([rows, columns]: [usize; 2]) -> Value {
    json!({"view": {"stored_shape": [columns, rows], "shuffle": [1, 0]}})
}

fn grouped([rows, columns]: [usize; 2], size: usize) -> Value {
    json!({"view": {"stored_shape": [columns / size, rows, size], "shuffle": [1, 0, 2]}})
}

fn copy_cycles(study: &Study) -> Vec<u64> {
    let steps = study.cost.of_steps(study.only().routine.copy_steps());
    steps.iter().map(|step| step.cycles().0).collect()
}

#[test]
fn after_its_copy_a_plan_is_that_of_a_tensor_created_there() {
    for_all(400, any_scenario(), |scenario| {
        let study = simulated(planned(&scenario));
        let Some(relocation) = study.only().routine.relocation() else { return };
        check(&study.program).unwrap();
        let mut created = Workload::clone(&study.workload);
        let tensor = &mut created.tensors[0];
        let CopyTo { view, mapping } = tensor.copy_to.take().unwrap();
        (tensor.view, tensor.mapping) = (view, mapping);
        let created = simulated(Study::plan(created).unwrap());
        let copying: u64 = copy_cycles(&study).into_iter().sum();
        assert_eq!(study.cost.cycles().0, created.cost.cycles().0 + copying);
        let words =
            |study: &Study| study.only().simulation.as_ref().unwrap().outputs[0].words.clone();
        assert_eq!(words(&study), words(&created));

        let changes_tile = |&index: &usize| {
            let element = tilescope::internals::index::SeenIndex(index);
            relocation.original.cell(element).tile != relocation.copy.cell(element).tile
        };
        let moved = (0..relocation.copy.elements()).filter(changes_tile).count();
        let sent = study.cost.exchanged_in(study.only().routine.copy_steps());
        assert_eq!(sent, study.only().input().element.bytes(moved));
    });
}

#[test]
fn a_transposition_pays_for_each_element_on_top_of_its_exchange() {
    // Each of 16 tiles holds 4,096 elements, and sends all but 256.
    let cycles = |element, copy| copy_cycles(&planned(&copied(16, [256, 256], element, copy)));
    assert_eq!(cycles("float", transposed([256, 256])), [190 + 3840, 285 + 4096 * 5 / 4]);
    assert_eq!(cycles("half", transposed([256, 256])), [190 + 1920, 285 + 6827]);
    // Groups land in place, so a tile moves only the 512 bytes that it keeps.
    assert_eq!(cycles("half", grouped([256, 256], 16)), [190 + 1920, 285 + 64 * 5 / 4]);
}

#[test]
fn a_half_that_travels_alone_takes_a_whole_word() {
    let study = planned(&copied(16, [1024, 16], "half", transposed([1024, 16])));
    assert_eq!(study.cost.steps[0].traffic.received(Tile::new(3)), Bytes(2 * 960));
    assert_eq!(copy_cycles(&study)[0], 190 + 960);
}

#[test]
fn a_copy_and_its_buffer_hold_memory_beside_the_input() {
    let study = planned(&copied(16, [256, 256], "float", transposed([256, 256])));
    assert!(study.footprint.worst.bytes > Bytes(4 * (4096 + 4096 + 3840)));
    assert!(study.only().routine.copy_steps().contains(&study.footprint.worst.step));
}

#[test]
fn the_high_price_of_a_copy_is_paid_on_every_byte_of_a_tile() {
    let within_tiles = |element, copy| {
        let study = planned(&copied(16, [256, 256], element, copy));
        study.cycles_high().0 - study.cost.cycles().0 + copy_cycles(&study)[1]
    };
    // Each tile ends with 4,096 elements.
    assert_eq!(within_tiles("float", transposed([256, 256])), 587 + 16_384 * 3125 / 1000);
    assert_eq!(within_tiles("half", transposed([256, 256])), 587 + 8192 * 515 / 100 + 1);
    assert_eq!(within_tiles("half", grouped([256, 256], 16)), 587 + 226 + 3380);
}

#[test]
fn outputs_of_less_than_a_word_pay_for_it() {
    let cycles = |output_type: &str, output_grain: usize| {
        let input =
            json!({"shape": [8, 128], "type": "half", "mapping": {"kind": "linear", "grain": 128}});
        let output = json!({"kind": "cyclic", "grain": output_grain});
        let reduce = json!({"input": input, "dims": [1], "output_type": output_type, "output_mapping": output});
        let study = planned(&json!({"version": 1, "target": {"tiles": 8}, "reduce": reduce}));
        study.cost.steps.iter().map(|step| step.cycles().0).collect::<Vec<_>>()
    };
    let [whole_words] = cycles("float", 1)[..] else { panic!("nothing is delivered") };
    assert_eq!(cycles("half", 1), [whole_words + 120]);
    assert_eq!(cycles("float", 2), [whole_words, 192]);
    assert_eq!(cycles("half", 2), [whole_words + 120, 191 + 50 + 120]);
}

#[test]
fn a_bad_copy_is_refused_at_its_place() {
    let padded = json!({"stored_shape": [4, 8], "shuffle": [0, 1], "padded_shape": [4, 8]});
    let cases = [
        (json!({"mapping": {"kind": "regions", "tiles": [[[[0, 24]]]]}}), "mapping.kind"),
        (json!({"mapping": {"kind": "single", "tile": 9}}), "mapping.tile"),
        (json!({"view": {"stored_shape": [5], "shuffle": [0]}}), "view.stored_shape"),
        (
            json!({"view": {"stored_shape": [1_u64 << 31, 4], "shuffle": [0, 1]}}),
            "view.stored_shape",
        ),
        (json!({"view": padded}), "view.padded_shape"),
    ];
    for (copy, key) in cases {
        let text = copied(4, [4, 6], "float", copy).to_string();
        let problem = Workload::parse(&text).and_then(Study::plan).err().unwrap();
        assert_eq!(problem.place, format!("reduce.input.copy_to.{key}"));
    }
}

fn small_top_k() -> Value {
    let keys = json!({"shape": [8], "data": [3, 1, 4, 1, 5, 9, 2, 6],
        "mapping": {"kind": "single", "tile": 0}, "copy_to": {}});
    let top_k =
        json!({"keys": keys, "k": 2, "carry": "values", "values": [0, 10, 20, 30, 40, 50, 60, 70]});
    json!({"version": 1, "target": {"tiles": 4}, "top_k": top_k})
}

#[test]
fn values_find_their_copied_keys() {
    let study = simulated(planned(&small_top_k()));
    check(&study.program).unwrap();
    assert_eq!(study.only().routine.steps[0].reason, StepReason::CopyBetweenTiles);
    assert_eq!([output(&study, 0), output(&study, 1)], [[9.0, 6.0], [50.0, 70.0]]);
}

#[test]
fn the_cpp_makes_the_copy_and_the_virtual_graph() {
    let study = planned(&copied(16, [64, 32], "half", grouped([64, 32], 8)));
    insta::assert_snapshot!(
        exported(&study, Format::Cpp) + &exported(&planned(&small_top_k()), Format::Cpp)
    );
}

#[test]
fn every_view_of_a_copy_is_readable() {
    let scenarios = [
        copied(4, [64, 8], "half", transposed([64, 8])),
        copied(1472, [512, 768], "half", grouped([512, 768], 16)),
        small_top_k(),
    ];
    for scenario in scenarios {
        let study = simulated(planned(&scenario));
        for view in [ViewKind::Partials, ViewKind::Chip, ViewKind::Network, ViewKind::Timeline] {
            for step in (0..4).map(StepNumber) {
                assert_readable(
                    "a copy",
                    &study,
                    &ViewState { view, step, ..ViewState::default() },
                );
            }
        }
    }
}
