//! The pictures of the chip, the timeline and the charts.

use crate::generate::{any_scenario, for_all};
use crate::pictures::{assert_readable, text_faults};
use crate::support::Lone;
use crate::support::{assert_numbers, example, has_numbers_of, planned, simulated};
use itertools::Itertools;
use json::json;
use tilescope::internals::advise::{Axis, sweep};
use tilescope::internals::draw::theme::Theme;
use tilescope::internals::draw::{
    Alternatives, Colour, Colouring, GridOf, Hit, PaneId, Pick, Scene, SceneLayer, Shape, ViewKind,
    ViewState, screen,
};
use tilescope::internals::index::{SeenIndex, StepNumber};
use tilescope::internals::ipu::Tile;
use tilescope::internals::scenario::{Side, examples};
use tilescope::internals::study::{Selection, Study};

fn look(view: ViewKind, step: usize) -> ViewState {
    ViewState { view, step: StepNumber(step), size: [1208.0, 690.0], ..ViewState::default() }
}

fn drawn(study: &Study, view: ViewKind, step: usize) -> Scene {
    screen(study, Alternatives::default(), &look(view, step))
}

fn hits(scene: &Scene) -> impl Iterator<Item = &Hit> {
    scene.layers.iter().flat_map(|layer| &layer.hits)
}

fn texts(scene: &Scene) -> Vec<&str> {
    let shapes = scene.layers.iter().flat_map(|layer| &layer.shapes);
    let words = shapes.filter_map(|shape| match shape {
        Shape::Text { text, .. } => Some(text.as_str()),
        _ => None,
    });
    words.collect()
}

fn layer(scene: &Scene, id: PaneId) -> &SceneLayer {
    scene.layers.iter().find(|layer| layer.pane.is_some_and(|pane| pane.id == id)).unwrap()
}

fn input_colours(scenario: &json::Value) -> (Vec<Colour>, usize) {
    let scene = drawn(&planned(scenario), ViewKind::Chip, 0);
    match &layer(&scene, PaneId::Input).shapes[0] {
        Shape::Raster { samples, columns, .. } => (samples.clone(), *columns),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_cell_is_empty_until_the_step_that_writes_it() {
    let scene = drawn(&simulated(planned(&example("two-stage"))), ViewKind::Chip, 2);
    let empty = hits(&scene).filter(|hit| hit.tip.ends_with("not written yet"));
    // Tile 0 gathers its own four partials in step 3, and then makes the four outputs.
    assert_eq!(empty.count(), 8);

    for_all(60, any_scenario(), |scenario| {
        let study = simulated(planned(&scenario));
        let simulation = study.only().simulation.as_ref().unwrap();
        for step in 0..=study.last_step().0.min(8) {
            for hit in hits(&drawn(&study, ViewKind::Chip, step)) {
                let Some(Pick::Jump(jump)) = hit.pick else { continue };
                let Some(Selection::Cell(cell)) = jump.selection else { continue };
                let last_held = *study.only().routine.variable(cell.var).live.end();
                let value = simulation.snapshot(StepNumber(step).min(last_held)).value(cell);
                assert_eq!(hit.tip.contains(" = "), value.is_some(), "step {step}: {}", hit.tip);
            }
        }
    });
}

#[test]
fn both_tensors_can_be_painted() {
    let scene = drawn(&planned(&example("two-stage")), ViewKind::Chip, 0);
    let input = layer(&scene, PaneId::Input).grid.unwrap();
    let elements =
        |side| GridOf::Elements { side, first: tilescope::internals::index::SeenIndex(0) };
    assert_eq!((input.rows, input.columns, input.of), (8, 4, elements(Side::Input)));
    let output = layer(&scene, PaneId::Output).grid.unwrap();
    assert_eq!((output.rows, output.columns, output.of), (1, 4, elements(Side::Output)));
}

#[test]
fn a_tensors_axes_say_what_is_reduced() {
    let scene = drawn(&planned(&example("batch-norm-nchw")), ViewKind::Chip, 0);
    let words = texts(&scene).join(" ");
    assert!(
        words.contains("rows: dim 0 (reduced), dim 1 (kept) columns: dims 2, 3 (reduced)"),
        "{words}"
    );
}

#[test]
fn a_mapping_finer_than_the_pixels_has_no_stripes() {
    for (tiles, grain) in [(4, 1), (7, 3), (1472, 1)] {
        let mapping = json!({"kind": "cyclic", "grain": grain});
        let input = json!({"shape": [600, 1000], "type": "float", "mapping": mapping});
        let reduce = json!({"input": input, "dims": [0]});
        let scenario = json!({"version": 1, "target": {"tiles": tiles}, "reduce": reduce});
        // The followed value's tile has a colour of its own.
        let marked = Theme::LIGHT.followed_group();
        let (colours, _) = input_colours(&scenario);
        assert!(colours.iter().filter(|&&colour| colour != marked).all_equal(), "{tiles} tiles");
    }
}

#[test]
fn a_coarse_mapping_keeps_its_blocks() {
    let input =
        json!({"shape": [960, 960], "type": "float", "mapping": {"kind": "grid", "split": [1, 4]}});
    let reduce = json!({"input": input, "dims": [0]});
    let (colours, columns) =
        input_colours(&json!({"version": 1, "target": {"tiles": 4}, "reduce": reduce}));
    assert!(colours.chunks(columns).all_equal());
    let stripes = colours[..columns].iter().dedup_with_count().map(|(width, _)| width);
    assert_eq!(stripes.collect_vec(), [columns / 4; 4]);
}

#[test]
fn a_chosen_quantity_names_the_tile_that_has_most() {
    let study = planned(&example("gpt2-squares"));
    let state = ViewState { colouring: Colouring::Work, ..look(ViewKind::Chip, 2) };
    let scene = screen(&study, Alternatives::default(), &state);
    let slowest = study.cost.step(StepNumber(2)).unwrap().slowest;
    assert_numbers(&scene.caption.why, &format!("≈196 cycles on {slowest}"));
    assert!(texts(&scene).iter().any(|text| text.starts_with(&format!("{slowest}:"))));
}

#[test]
fn a_camera_shows_the_same_tiles_in_a_window_of_any_size() {
    let study = planned(&example("batch-norm-nhwc"));
    let mut state =
        ViewState { selection: Some(Selection::Tile(Tile::new(700))), ..look(ViewKind::Chip, 1) };
    for _ in 0..4 {
        state.steer(&screen(&study, Alternatives::default(), &state), 0.0, 0.0, 1.6);
    }
    let corners = |size| {
        let scene = screen(&study, Alternatives::default(), &ViewState { size, ..state.clone() });
        let pane = layer(&scene, PaneId::Tiles);
        let (rect, region) = (pane.pane.unwrap().rect, &pane.regions[0]);
        let pitch = region.rect.width() / region.columns as f64;
        let in_tiles = |length: f64| (length / pitch).round() as usize;
        (region.columns, in_tiles(rect.x0 - region.rect.x0), in_tiles(rect.y0 - region.rect.y0))
    };
    let seen = [[1208.0, 690.0], [1900.0, 950.0], [390.0, 700.0]].map(corners);
    assert!(seen[0].1 > 0 && seen.iter().all_equal(), "{seen:?}");
}

#[test]
fn zooming_in_on_a_whole_chip_shows_a_tile_s_values() {
    let study = simulated(planned(&example("batch-norm-nhwc")));
    let mut state = look(ViewKind::Chip, 3);
    for _ in 0..8 {
        state.steer(&screen(&study, Alternatives::default(), &state), 0.0, 0.0, 1.6);
    }
    let scene = screen(&study, Alternatives::default(), &state);
    assert!(hits(&scene).any(|hit| hit.tip.contains("on tile 1080 = ")));
}

#[test]
fn tiles_are_marked_by_the_footprints_own_limits() {
    let on_one_tile = |elements: u64| {
        let input =
            json!({"shape": [elements], "type": "float", "mapping": {"kind": "single", "tile": 0}});
        planned(
            &json!({"version": 1, "target": {"tiles": 1472}, "reduce": {"input": input, "dims": [0]}}),
        )
    };
    let words = |study: &Study| texts(&drawn(study, ViewKind::Chip, 1)).join(" ");
    let footprint = on_one_tile(4).footprint;
    assert!(!words(&on_one_tile(footprint.safe().0 / 4 - 1000)).contains("memory"));
    assert!(words(&on_one_tile(footprint.safe().0 / 4 + 1)).contains("memory is tight"));
    assert!(words(&on_one_tile(footprint.available().0 / 4 + 1)).contains("out of memory"));
}

#[test]
fn a_timeline_tip_parts_a_tiles_time_from_its_steps() {
    let study = planned(&example("gpt2-squares"));
    let scene = drawn(&study, ViewKind::Timeline, 2);
    let cost = study.cost.step(StepNumber(2)).unwrap();
    let plot = layer(&scene, PaneId::Timeline).pane.unwrap();
    let x = plot.x_scale(study.cost.cycles().0 as f64)(
        study.cost.begins(StepNumber(2)).0 as f64 + 100.0,
    );
    let tile = Tile::new(500);
    let tip = scene.pointed((x, plot.y_scale(1472.0)(500.5)).into()).tip.unwrap();
    assert_numbers(&tip, &format!("tile 500 has ≈{} of work", cost.busy(tile)));
    assert_numbers(&tip, "≈286 cycles: ≈90 of sync, then ≈196 of exchange");
}

#[test]
fn like_tiles_share_a_row() {
    let grouped = ViewState { group_tiles: true, ..look(ViewKind::Timeline, 0) };
    let scene = screen(&planned(&example("two-stage")), Alternatives::default(), &grouped);
    let names = texts(&scene);
    assert!(names.contains(&"tile 0") && names.contains(&"tiles 1–3"));
}

#[test]
fn poplibs_guess_of_messages_stands_beside_the_count() {
    let partials = json!({"shape": [15, 2, 4], "type": "float"});
    let study = planned(&json!({"version": 1, "conv_reduce": {"partials": partials}}));
    let scene = drawn(&study, ViewKind::Messages, 0);
    let tips = hits(&scene).map(|hit| hit.tip.as_str()).collect_vec();
    for model in ["with 1 stage, PopLibs guesses ≈15", "tile 0 receives 10 messages from 2 tiles"]
    {
        assert!(tips.iter().any(|tip| has_numbers_of(tip, model)), "{tips:?}");
    }
}

#[test]
fn memory_limits_are_drawn_when_near_and_stated_when_far() {
    let near = drawn(&planned(&example("one-tile")), ViewKind::Memory, 0);
    assert!(texts(&near).contains(&"limit, 633 kB"));
    let far = drawn(&planned(&example("resnet")), ViewKind::Memory, 0);
    assert!(!texts(&far).contains(&"limit, 633 kB"));
    assert_numbers(&far.caption.headline, "The fullest tile uses ≈8.92 kB of its 633 kB");
}

#[test]
fn text_stays_readable_under_each_option() {
    for each in examples::ALL {
        let study = simulated(planned(&example(each.name)));
        let chip = look(ViewKind::Chip, 0);
        let looks = [
            ViewState { group_tiles: true, ..look(ViewKind::Timeline, 0) },
            ViewState { colouring: Colouring::Memory, ..chip.clone() },
            ViewState { selection: Some(Selection::Output(SeenIndex(0))), ..chip },
        ];
        for look in looks {
            assert_readable(each.name, &study, &look);
        }
    }
}

#[test]
fn a_sweep_is_readable_and_each_point_can_be_opened() {
    let study = planned(&example("two-stage"));
    let swept = sweep(
        &study.workload,
        tilescope::internals::index::OperationIndex(0),
        Axis::Dimension(0),
        Default::default(),
        &mut |_| {},
    )
    .unwrap();
    for size in [[1208.0, 690.0], [390.0, 520.0]] {
        let scene = screen(
            &study,
            Alternatives { pinned: None, sweep: Some(&swept) },
            &ViewState { size, ..look(ViewKind::Sweep, 0) },
        );
        assert_eq!(text_faults(&scene), [""; 0]);
        for point in &swept.points {
            assert!(hits(&scene).any(|hit| hit.pick == Some(Pick::SweptValue(point.value))));
        }
    }
}

#[test]
fn values_on_their_way_do_not_hide_each_other() {
    let scene = drawn(&simulated(planned(&example("two-stage"))), ViewKind::Chip, 2);
    let actors = scene.layers.iter().flat_map(|layer| &layer.actors);
    let actors = actors.filter(|actor| actor.from.hypot() > 0.0).collect_vec();
    assert_eq!(actors.len(), 12);
    for time in (0..=20).map(|frame| f64::from(frame) / 20.0) {
        let cards = actors.iter().map(|actor| match actor.shapes[0] {
            Shape::Box { rect, .. } => rect + actor.at(time).offset,
            ref other => panic!("{other:?}"),
        });
        for (one, other) in cards.tuple_combinations() {
            assert!(one.intersect(other).area() < 0.25 * one.area(), "at {time}");
        }
    }
}
