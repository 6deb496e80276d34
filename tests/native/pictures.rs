//! Views and exports.

use crate::generate::{any_scenario, for_all};
use crate::support::Lone;
use crate::support::{example, fixture, planned, simulated};
use itertools::Itertools;
use kurbo::{Point, Rect};
use proptest::prelude::*;
use tilescope::internals::draw::builder::SceneBuilder;
use tilescope::internals::draw::geometry::RectExt;
use tilescope::internals::draw::{
    Alternatives, Camera, Cameras, Colouring, Half, Length, Medium, Pane, PaneId, Panel, Paper,
    Scene, Shape, ViewKind, ViewState, figure, screen,
};
use tilescope::internals::explain;
use tilescope::internals::export::{Export, Format, Material};
use tilescope::internals::index::OperationIndex;
use tilescope::internals::index::{BatchRow, Place, SeenIndex, StepNumber};
use tilescope::internals::ipu::Tile;
use tilescope::internals::scenario::examples;
use tilescope::internals::study::{Selection, Study};

pub fn exported(study: &Study, export: impl Into<Export>) -> String {
    let (data, alternatives) = (&Default::default(), Alternatives::default());
    let material = Material { study, data, alternatives, operation: OperationIndex(0) };
    let file = export.into().file(&material, &mut |_| panic!("it is not text"), &mut |_| {});
    String::from_utf8(file.unwrap().contents).unwrap()
}

pub fn drawn(study: &Study, view: ViewKind) -> String {
    exported(study, Export::svg(ViewState { view, ..ViewState::default() }))
}

/// The views whose text is held to be readable here. A view with a test file of its own is checked there.
const READABLE_VIEWS: &[ViewKind] = &[
    ViewKind::Chip,
    ViewKind::Dataflow,
    ViewKind::Timeline,
    ViewKind::Memory,
    ViewKind::Traffic,
    ViewKind::Messages,
];

const DESKTOP: [f32; 2] = [1100.0, 640.0];
const PHONE: [f32; 2] = [390.0, 520.0];

/// Checks a view of every example and of seeded plans. See [`assert_readable`].
pub fn assert_readable_everywhere(view: ViewKind, applies_to: impl Fn(&Study) -> bool) {
    let check = |name: &str, scenario: &json::Value| {
        let study = planned(scenario);
        if applies_to(&study) {
            assert_readable(name, &simulated(study), &ViewState { view, ..ViewState::default() });
        }
    };
    for each in examples::ALL {
        check(each.name, &example(each.name));
    }
    for_all(40, any_scenario(), |scenario| check("a seeded plan", &scenario));
}

/// Checks that no text overlaps other text or leaves its pane: on a desktop, on a phone and in a
/// figure, at the first steps, the middle one and the last.
pub fn assert_readable(name: &str, study: &Study, look: &ViewState) {
    let last = study.last_step();
    let steps = [0, 1, 2, last.0 / 2, last.0].map(|step| StepNumber(step).min(last));
    for step in steps.into_iter().unique() {
        let at = |size| ViewState { step, size, ..look.clone() };
        let scenes = [
            ("on a desktop", screen(study, Alternatives::default(), &at(DESKTOP))),
            ("on a phone", screen(study, Alternatives::default(), &at(PHONE))),
            (
                "in a figure",
                figure(study, Alternatives::default(), &at(DESKTOP), &Paper::default()),
            ),
        ];
        for (place, scene) in scenes {
            let faults = text_faults(&scene).into_iter().take(12).join("\n");
            assert!(
                faults.is_empty(),
                "{} of {name} at step {step}, {place}:\n{faults}",
                look.view
            );
        }
    }
}

struct PlacedText<'a> {
    text: &'a str,
    bounds: Rect,
}

/// What is wrong with the text of a scene at rest. Only a zoomed pane may cut its text off.
pub fn text_faults(scene: &Scene) -> Vec<String> {
    // Letters do not fill their bounds, so these may touch.
    const SLACK: f64 = 0.5;
    let mut faults = Vec::new();
    let mut placed = Vec::new();
    for layer in &scene.layers {
        let frame = layer.pane.map_or(scene.size.to_rect(), |pane| pane.rect);
        let may_be_cut = layer.pane.is_some_and(|pane| pane.is_zoomed());
        let resting = layer.actors.iter().filter(|actor| actor.opacity.after > 0.0);
        for shape in layer.shapes.iter().chain(resting.flat_map(|actor| &actor.shapes)) {
            let Shape::Text { at, text, style } = shape else { continue };
            let bounds = style.bounds(*at, text).shrunk(SLACK);
            let is_inside =
                frame.contains_rect(bounds) && scene.size.to_rect().contains_rect(bounds);
            if !is_inside && !may_be_cut {
                faults.push(format!("{text:?} at {:.0} leaves {frame:.0}", bounds.center()));
            }
            if bounds.meets(frame) {
                placed.push(PlacedText { text, bounds: bounds.intersect(frame) });
            }
        }
    }
    placed.sort_by(|a, b| a.bounds.x0.total_cmp(&b.bounds.x0));
    for (index, one) in placed.iter().enumerate() {
        let beside = placed[index + 1..].iter().take_while(|next| next.bounds.x0 < one.bounds.x1);
        for other in beside.filter(|other| other.bounds.meets(one.bounds)) {
            let at = one.bounds.center();
            faults.push(format!("{:?} at {at:.0} overlaps {:?}", one.text, other.text));
        }
    }
    faults
}

#[test]
fn no_text_overlaps_other_text_or_leaves_its_pane() {
    for &view in READABLE_VIEWS {
        assert_readable_everywhere(view, |_| true);
    }
}

#[test]
fn text_that_overlaps_or_strays_is_named() {
    let look = ViewState::default();
    let mut sheet = SceneBuilder::new(&look, Medium::screen(&look));
    for (x, text) in [(10.0, "first"), (20.0, "second"), (70.0, "clear"), (190.0, "stray")] {
        sheet.text((x, 20.0), text, sheet.theme.text(12.0));
    }
    let faults = text_faults(&sheet.finish((200.0, 40.0).into()));
    let [strays, overlaps] = &faults[..] else { panic!("{faults:?}") };
    assert!(strays.starts_with("\"stray\"") && strays.contains("leaves"));
    assert!(overlaps.starts_with("\"first\"") && overlaps.ends_with("overlaps \"second\""));
}

#[test]
fn version_1_cameras_open_on_their_own_panes() {
    let stored: json::Value = json::from_slice(&fixture("version-1/storage.json")).unwrap();
    let mut look = stored["look"].clone();
    look["cameras"][3] = json::json!({"level": 1.0, "corner": [0.0, 0.0]});
    look["cameras"][4] = json::json!({"level": 0.5, "corner": [0.25, 0.125]});
    let look: ViewState = json::from_str(&look.to_string()).unwrap();
    let timeline = Camera { level: 0.5, corner: Point::new(0.25, 0.125) };
    assert_eq!(look.cameras, Cameras { timeline, ..Cameras::default() });
    assert_eq!(json::from_value::<ViewState>(json::to_value(&look).unwrap()).unwrap(), look);
    let sent = postcard::to_allocvec(&look).unwrap();
    assert_eq!(postcard::from_bytes::<ViewState>(&sent).unwrap(), look);
}

#[test]
fn zooming_in_heads_for_the_selected_tile() {
    let study = planned(&example("batch-norm-nchw"));
    let selection = Some(Selection::Tile(Tile::new(589)));
    let mut look = ViewState { size: DESKTOP, selection, ..ViewState::default() };
    for _ in 0..8 {
        look.steer(&screen(&study, Alternatives::default(), &look), 0.0, 0.0, 1.6);
    }
    let scene = screen(&study, Alternatives::default(), &look);
    let mut panes = scene.layers.iter().filter_map(|layer| layer.pane);
    let tiles = panes.find(|pane| pane.id == PaneId::Tiles).unwrap();
    assert!(tiles.is_zoomed());
    let tip = scene.pointed(tiles.rect.center()).tip.unwrap();
    assert!(tip.contains("tile 589"), "{tip}");
}

#[test]
fn compared_panes_know_which_plan_they_show() {
    let study = planned(&example("two-stage"));
    let look = ViewState { size: DESKTOP, panel: Some(Panel::Tensors), ..ViewState::default() };
    let scene = screen(&study, Alternatives { pinned: Some(&study), sweep: None }, &look);
    let panes = scene.layers.iter().filter_map(|layer| Some((layer.half, layer.pane?)));
    let is_left = |(half, pane): (Half, Pane)| (half, pane.rect.x1 < scene.size.width / 2.0);
    assert_eq!(
        panes.map(is_left).dedup().collect_vec(),
        [(Half::Pinned, true), (Half::InHand, false)]
    );
}

fn every_pane(camera: Camera) -> Cameras {
    Cameras { tiles: camera, input: camera, output: camera, timeline: camera }
}

fn look() -> impl Strategy<Value = ViewState> {
    let selection = prop_oneof![
        (0..20_usize).prop_map(|tile| Selection::Tile(Tile::new(tile))),
        (0..40_usize).prop_map(|index| Selection::Input(SeenIndex(index))),
        (0..9_usize).prop_map(|index| Selection::Output(SeenIndex(index))),
        (0..9_usize, 0..3_usize, 0..30_usize).prop_map(|(rounds, row, place)| {
            Selection::Wire { rounds, row: BatchRow(row), place: Place(place) }
        }),
    ];
    let camera = (-0.5..1.2, -0.1..1.1, -0.1..1.1)
        .prop_map(|(level, x, y)| Camera { level, corner: Point::new(x, y) });
    let names = (proptest::sample::select(ViewKind::ALL), proptest::sample::select(Colouring::ALL));
    (names, 0..12_usize, proptest::option::of(selection), camera, [0.0..1600.0_f32, 0.0..900.0])
        .prop_map(|((view, colouring), step, selection, camera, size)| ViewState {
            view,
            step: StepNumber(step),
            selection,
            colouring,
            row: BatchRow(step / 4),
            cameras: every_pane(camera),
            size,
            ..ViewState::default()
        })
}

#[test]
fn any_view_of_any_scenario_is_drawn_with_finite_shapes() {
    for_all(600, (any_scenario(), any::<bool>(), look()), |(scenario, with_values, look)| {
        let study = if with_values { simulated(planned(&scenario)) } else { planned(&scenario) };
        let svg = tilescope::internals::export::svg(
            &screen(&study, Alternatives::default(), &look),
            Length::pixels(1.0),
            "",
        );
        assert!(!svg.contains("NaN") && !svg.contains("inf"));
        let step = look.step.min(study.last_step());
        assert!(explain::narrate(&study, step).what.ends_with('.'));
        let section =
            explain::selected(&study, study.only(), &study.only().focus(look.selection), step);
        assert!(section.is_none_or(|section| !section.blocks.is_empty()));
    });
}

#[test]
fn any_plan_exports_as_json_that_adds_up() {
    for_all(200, any_scenario(), |scenario| {
        let study = planned(&scenario);
        let plan: json::Value = json::from_str(&exported(&study, Format::Json)).unwrap();
        let by_step = plan["steps"]
            .as_array()
            .unwrap()
            .iter()
            .map(|step| step["exchange_bytes"].as_u64().unwrap());
        let table = exported(&study, Format::Csv);
        let by_tile = table
            .lines()
            .skip(1)
            .map(|line| line.split(',').nth(3).unwrap().parse::<u64>().unwrap());
        assert_eq!(
            [by_step.sum::<u64>(), by_tile.sum()],
            [plan["exchange_bytes"].as_u64().unwrap(); 2]
        );
        assert!(json::from_str::<json::Value>(&exported(&study, Format::Trace)).is_ok());
    });
}

#[test]
fn every_example_has_a_diagram_under_a_megabyte() {
    for each in examples::ALL {
        let study = simulated(planned(&example(each.name)));
        for view in [ViewKind::Dataflow, ViewKind::Storyboard] {
            assert!(drawn(&study, view).len() < 1_000_000, "{} as {view}", each.name);
        }
    }
}

#[test]
fn a_title_stays_text() {
    let mut scenario = example("two-stage");
    scenario["title"] = "</text><script>\"x\" & \\N\n#include <evil> \\".into();
    let study = planned(&scenario);
    assert!(drawn(&study, ViewKind::Dataflow).contains("&lt;/text&gt;&lt;script&gt;"));
    assert!(!drawn(&study, ViewKind::Dataflow).contains("<script"));
    assert!(exported(&study, Format::Dot).contains(r#"\"x\" &amp; \\N #include"#));
    assert!(
        exported(&study, Format::Cpp).lines().next().unwrap().ends_with("#include <evil> \\\"")
    );
}
