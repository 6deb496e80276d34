//! Targets of several IPUs.

use crate::generate::{any_scenario, for_all};
use crate::pictures::{assert_readable, exported};
use crate::support::Lone;
use crate::support::{advised, assert_numbers, example, output, planned, simulated, taken};
use json::{Value, json};
use kurbo::Point;
use std::collections::BTreeSet;
use tilescope::internals::advise::{Axis, findings, sweep};
use tilescope::internals::check::check;
use tilescope::internals::draw::{Alternatives, Scene, Shape, ViewKind, ViewState, screen};
use tilescope::internals::explain::narrate;
use tilescope::internals::export::Format;
use tilescope::internals::index::OperationIndex;
use tilescope::internals::index::StepNumber;
use tilescope::internals::ipu::{Bytes, Cycles};
use tilescope::internals::scenario::Workload;
use tilescope::internals::study::Study;

fn on(mut scenario: Value, ipus: usize, tiles: usize) -> Value {
    scenario["target"] = json!({"ipus": ipus, "tiles": tiles});
    scenario
}

/// Each tile has one row of floats, and tile 0 gathers the rest.
fn gathering(ipus: usize, tiles: usize, columns: usize) -> Value {
    let rows = ipus * tiles;
    let input = json!({"shape": [rows, columns], "mapping": {"kind": "grid", "split": [rows, 1]}});
    let reduce =
        json!({"input": input, "dims": [0], "output_mapping": {"kind": "single", "tile": 0}});
    on(json!({"version": 1, "reduce": reduce}), ipus, tiles)
}

fn first_exchange(study: &Study) -> StepNumber {
    study.only().routine.numbered_steps().find(|(_, step)| step.action.is_exchange()).unwrap().0
}

#[test]
fn a_wrong_count_of_ipus_or_tiles_is_named() {
    let refusal = |ipus, tiles| {
        let problem =
            Workload::parse(&on(example("two-stage"), ipus, tiles).to_string()).unwrap_err();
        (problem.place, problem.cause)
    };
    for ipus in [0, 17, usize::MAX] {
        assert_eq!(refusal(ipus, 4), ("target.ipus".into(), "must be from 1 to 16".into()));
    }
    let (place, cause) = refusal(2, 2944);
    assert_eq!(place, "target.tiles");
    assert!(cause.contains("1,472") && cause.contains("one IPU"), "{cause}");
}

#[test]
fn any_plan_is_that_of_one_flat_chip_and_counts_what_crosses() {
    for_all(150, any_scenario(), |flat| {
        let tiles = flat["target"]["tiles"].as_u64().unwrap() as usize;
        let ipus = (1..=16).rfind(|&ipus| tiles.is_multiple_of(ipus)).unwrap();
        let per_ipu = tiles / ipus;
        let study = simulated(planned(&on(flat.clone(), ipus, per_ipu)));
        let flat = simulated(planned(&flat));
        assert_eq!(check(&study.program), Ok(()));
        assert_eq!(format!("{:?}", output(&study, 0)), format!("{:?}", output(&flat, 0)));
        assert_eq!(study.cost.exchanged(), flat.cost.exchanged());
        assert_eq!(flat.cost.exchanged_between_ipus(), Bytes(0));

        let mut crossed = Bytes(0);
        for step in &study.only().routine.steps {
            step.action.for_each_transfer(&|_| true, &mut |transfer| {
                transfer.moves.for_each(|moved| {
                    if moved.from.index() / per_ipu != moved.to.index() / per_ipu {
                        for &(var, _) in &transfer.lanes {
                            crossed +=
                                study.only().routine.variable(var).element.bytes(moved.elements());
                        }
                    }
                });
            });
        }
        assert_eq!(study.cost.exchanged_between_ipus(), crossed);
        for (own, on_one) in study.cost.steps.iter().zip(&flat.cost.steps) {
            assert_eq!(own.cycles(), on_one.cycles() + own.added_by_crossing);
            assert_eq!(own.cycles() > on_one.cycles(), !own.traffic.crossing.is_empty());
        }
    });
}

#[test]
fn a_small_crossing_pays_only_for_the_wider_sync() {
    let study = planned(&gathering(2, 2, 4));
    let step = first_exchange(&study);
    let cost = study.cost.step(step).unwrap();
    assert_eq!([cost.traffic.total, cost.traffic.crossing.total()], [Bytes(48), Bytes(32)]);
    // Half a microsecond is 665 cycles of a Mk2.
    assert_eq!(cost.cycles(), Cycles(90 + 665 + 100 + 48 / 4));
    let said = narrate(&study, step);
    assert_numbers(&said.what, "IPU links carry 32 bytes (67%).");
    assert!(said.cost.contains("an assumed ≈755 to sync across IPUs"), "{}", said.cost);
    assert!(said.why.iter().all(|why| !why.contains("links")));

    let plan: Value = json::from_str(&exported(&study, Format::Json)).unwrap();
    assert_eq!([&plan["ipus"], &plan["tiles"], &plan["exchange_bytes_between_ipus"]], [2, 4, 32]);
    assert!(exported(&study, Format::Cpp).contains("needs 2 IPUs of 2 tiles"));
    assert!(exported(&study, Format::Trace).contains("tile 3 on IPU 1"));
}

#[test]
fn a_bias_gradient_sends_half_of_its_first_exchange_across_and_waits_for_the_links() {
    let study = planned(&example("two-ipus"));
    let step = first_exchange(&study);
    let cost = study.cost.step(step).unwrap();
    let crossing = &cost.traffic.crossing;
    let share = crossing.total().0 as f64 / cost.traffic.total.0 as f64;
    assert!((0.45..0.55).contains(&share), "{share}");

    let load = crossing.load(crossing.busiest().unwrap());
    assert_eq!(
        cost.held_by_links(study.program.target).unwrap().cycles(),
        Cycles(load.0.div_ceil(44))
    );
    assert!(
        narrate(&study, step).why.iter().any(|why| why.contains("an assumed 44 bytes per cycle"))
    );

    let found = findings(&study);
    assert_eq!(found[0].kind, "traffic between IPUs");
    assert_eq!(found[0].culprit.step, Some(step));
    assert!(found[0].text.contains(&cost.traffic.total.to_string()), "{}", found[0].text);
    assert!(found.iter().all(|finding| finding.kind != "crowded exchange"));
}

#[test]
fn sweeps_and_advice_count_tiles_per_ipu() {
    let scenario = Workload::parse(&on(example("two-stage"), 2, 2).to_string()).unwrap();
    let swept =
        sweep(&scenario, OperationIndex(0), Axis::Tiles, Default::default(), &mut |_| {}).unwrap();
    assert_eq!(swept.present, 2);
    assert_eq!(Axis::Tiles.set(&scenario, OperationIndex(0), 8).unwrap().target().tiles, 16);

    let present = planned(&on(example("two-stage"), 2, 2));
    let suggestions = advised(&present).created;
    assert!(!suggestions.is_empty());
    for suggestion in suggestions {
        let study = taken(&present, &suggestion);
        assert_eq!(study.cost.cycles(), suggestion.cycles);
        assert!(study.program.target.tiles <= 4);
    }
}

fn scene_of(study: &Study, view: ViewKind, step: StepNumber) -> Scene {
    screen(
        study,
        Alternatives::default(),
        &ViewState { view, step, size: [1100.0, 640.0], ..ViewState::default() },
    )
}

#[test]
fn no_text_overlaps_on_any_number_of_ipus() {
    let views = [ViewKind::Chip, ViewKind::Partials, ViewKind::Timeline, ViewKind::Traffic];
    let small =
        [2, 3, 4, 16].map(|ipus| [("two-stage", ipus, 4), ("top-3", ipus, 2), ("resnet", ipus, 4)]);
    let large = [("two-ipus", 4, 1472), ("two-ipus", 16, 1472), ("experts", 4, 1472)];
    for (name, ipus, tiles) in small.into_iter().flatten().chain(large) {
        let study = simulated(planned(&on(example(name), ipus, tiles)));
        for view in views {
            let state = ViewState { view, ..ViewState::default() };
            assert_readable(&format!("{name} on {ipus} IPUs of {tiles}"), &study, &state);
        }
    }
}

#[test]
fn every_tile_can_be_pointed_at_and_each_ipu_tells_its_traffic() {
    let study = planned(&gathering(4, 12, 4));
    let tips = |view| {
        let scene = scene_of(&study, view, first_exchange(&study));
        let points = itertools::iproduct!(0..220, 0..128);
        let points = points.map(|(x, y)| Point::new(f64::from(5 * x), f64::from(5 * y)));
        points.filter_map(|point| scene.pointed(point).tip).collect::<BTreeSet<_>>()
    };
    let chip = tips(ViewKind::Chip);
    for tips in [&chip, &tips(ViewKind::Partials)] {
        let is_named =
            |tile| tips.iter().any(|tip| tip.split(':').next() == Some(&format!("tile {tile}")));
        assert!((0..48).all(is_named), "{tips:?}");
    }
    assert!(
        chip.contains(
            "IPU 0: tiles 0–11; sends 0 bytes to other IPUs, and receives 576 bytes from them"
        ),
        "{chip:?}"
    );
    assert!(chip.contains(
        "IPU 3: tiles 36–47; sends 192 bytes to other IPUs, and receives 0 bytes from them"
    ));
}

#[test]
fn a_scene_of_many_ipus_stays_small() {
    for (name, ipus) in [("two-ipus", 4), ("two-ipus", 16), ("batch-norm-nhwc", 4), ("experts", 4)]
    {
        let study = planned(&on(example(name), ipus, 1472));
        let steps = StepNumber::each(StepNumber::START..StepNumber(5).min(study.last_step()));
        for (view, step) in
            itertools::iproduct!([ViewKind::Chip, ViewKind::Partials, ViewKind::Timeline], steps)
        {
            let layers = scene_of(&study, view, step).layers;
            let shapes: usize =
                layers.iter().map(|layer| layer.shapes.len() + layer.hits.len()).sum();
            let actors = layers.iter().flat_map(|layer| &layer.actors);
            let parts = |shape: &Shape| {
                if let Shape::Rects { rects, .. } = shape { rects.len() } else { 1 }
            };
            let repainted: usize = actors.flat_map(|actor| &actor.shapes).map(parts).sum();
            assert!(
                shapes < 5000 && repainted < 3000,
                "{view} of {name} on {ipus} at {step}: {shapes}, {repainted}"
            );
        }
    }
}

#[test]
fn links_between_pairs_of_ipus_carry_half_as_much() {
    let on_links = |tile: usize| {
        let mapping = json!({"kind": "grid", "split": [64, 1]});
        let moved = json!({"kind": "linear", "grain": 1000, "offset": tile});
        let input = json!({"shape": [64, 1000], "mapping": mapping, "copy_to": {"mapping": moved}});
        let target = json!({"ipus": 4, "tiles": 64});
        let study = planned(
            &json!({"version": 1, "target": target, "reduce": {"input": input, "dims": [1]}}),
        );
        study.cost.steps[0].held_by_links(study.workload.target()).unwrap().cycles().0
    };
    assert_eq!([64, 128].map(on_links), [256_000_u64.div_ceil(44), 256_000_u64.div_ceil(22)]);
}
