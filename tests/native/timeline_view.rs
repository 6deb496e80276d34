//! The timeline's finding, and pictures of programs that have very many calls.

use crate::generate::{any_scenario, for_all};
use crate::pictures::text_faults;
use crate::support::{assert_numbers, example, planned};
use json::json;
use tilescope::internals::cost::Activity;
use tilescope::internals::draw::{Alternatives, Scene, Shape, ViewKind, ViewState, screen};
use tilescope::internals::index::StepNumber;
use tilescope::internals::study::Study;

fn draw(study: &Study, view: ViewKind, step: StepNumber) -> Scene {
    let look = ViewState { view, step, size: [1280.0, 440.0], ..ViewState::default() };
    screen(study, Alternatives::default(), &look)
}

#[test]
fn every_cycle_of_every_tile_is_spent_on_one_activity() {
    for_all(60, any_scenario(), |scenario| {
        let study = planned(&scenario);
        let tiles = study.program.target.tiles as u64;
        assert_eq!(study.tile_time().all(), study.cost.cycles().0 * tiles);
    });
}

#[test]
fn the_headline_names_the_waiting_only_where_there_is_much() {
    let on = |mapping| {
        let input = json!({"shape": [4096, 8], "type": "float", "mapping": mapping});
        let reduce = json!({"input": input, "dims": [1], "op": "add"});
        planned(&json!({"version": 1, "target": {"tiles": 4}, "reduce": reduce}))
    };
    let alone = on(json!({"kind": "single", "tile": 0}));
    let time = alone.tile_time();
    assert_eq!(time.of(Activity::Waiting), 3 * time.of(Activity::Compute));
    let caption = draw(&alone, ViewKind::Timeline, StepNumber::FIRST).caption;
    assert!(caption.headline.ends_with("of the time waiting"), "{}", caption.headline);
    assert_numbers(&caption.why, "In this step 1 tile computes while 3 wait.");

    let even = on(json!({"kind": "grid", "split": [4, 1]}));
    assert_eq!(even.tile_time().of(Activity::Waiting), 0);
    let caption = draw(&even, ViewKind::Timeline, StepNumber::FIRST).caption;
    assert!(caption.headline.ends_with("of the time computing"), "{}", caption.headline);
}

#[test]
fn the_names_of_charts_that_are_gone_open_what_took_their_place() {
    assert_eq!("cycles".parse(), Ok(ViewKind::Timeline));
    assert_eq!("charts".parse(), Ok(ViewKind::Memory));
    let look: ViewState = json::from_value(json!({"view": "charts"})).unwrap();
    assert_eq!(look.view, ViewKind::Memory);
}

#[test]
fn a_scene_stays_small_however_many_calls_there_are() {
    let mut scenario = example("two-stage");
    let mut reduce = scenario.as_object_mut().unwrap().remove("reduce").unwrap();
    scenario["tensors"] = json!({"x": std::mem::replace(&mut reduce["input"], "x".into())});
    scenario["calls"] = vec![json!({"reduce": reduce}); 2048].into();
    let study = planned(&scenario);
    for view in [ViewKind::Timeline, ViewKind::Groups, ViewKind::Memory] {
        let scene = draw(&study, view, StepNumber(3000));
        let marks = |shape: &Shape| match shape {
            Shape::Rects { rects, .. } => rects.len(),
            _ => 1,
        };
        let marks: usize = scene.layers.iter().flat_map(|layer| &layer.shapes).map(marks).sum();
        assert!(marks < 5000, "{view} has {marks} marks");
        assert!(scene.clock.as_ref().is_none_or(|clock| clock.labels.len() < 200));
        assert_eq!(text_faults(&scene), [""; 0]);
    }
}
