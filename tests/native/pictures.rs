//! Views and exports.

use crate::generate::{any_scenario, for_all};
use crate::support::{example, planned, simulated};
use proptest::prelude::*;
use tilescope::draw::{Camera, Colouring, ViewKind, ViewState, screen};
use tilescope::engine::{Exported, Format, export};
use tilescope::explain;
use tilescope::index::{BatchRow, Place, SeenIndex, StepNumber};
use tilescope::ipu::Tile;
use tilescope::scenario::examples;
use tilescope::study::{Selection, Study};

pub fn exported(study: &Study, format: Format) -> String {
    let subject = Exported { study, data: None, pinned: None, sweep: None };
    String::from_utf8(export(&subject, format, &ViewState::default()).unwrap().1.unwrap()).unwrap()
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
        .prop_map(|(level, x, y)| Camera { level, corner: [x, y] });
    let names = (proptest::sample::select(ViewKind::ALL), proptest::sample::select(Colouring::ALL));
    (names, 0..12_usize, proptest::option::of(selection), camera, [0.0..1600.0_f32, 0.0..900.0])
        .prop_map(|((view, colouring), step, selection, camera, size)| ViewState {
            view,
            step: StepNumber(step),
            selection,
            colouring,
            row: BatchRow(step / 4),
            cameras: [camera; 5],
            size,
            dark: false,
        })
}

#[test]
fn any_view_of_any_scenario_is_drawn_with_finite_shapes() {
    for_all(600, (any_scenario(), any::<bool>(), look()), |(scenario, with_values, look)| {
        let study = if with_values { simulated(planned(&scenario)) } else { planned(&scenario) };
        let svg = tilescope::export::svg(&screen(&study, None, None, &look), "");
        assert!(!svg.contains("NaN") && !svg.contains("inf"));
        let step = look.step.min(study.last_step());
        assert!(explain::narrate(&study, step).what.ends_with('.'));
        let section = explain::selected(&study, &study.focus(look.selection), step);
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
        for format in [Format::Svg, Format::Storyboard] {
            assert!(exported(&study, format).len() < 1_000_000, "{} as {format}", each.name);
        }
    }
}

#[test]
fn a_title_stays_text() {
    let mut scenario = example("two-stage");
    scenario["title"] = "</text><script>\"x\" & \\N\n#include <evil> \\".into();
    let study = planned(&scenario);
    assert!(exported(&study, Format::Svg).contains("&lt;/text&gt;&lt;script&gt;"));
    assert!(!exported(&study, Format::Svg).contains("<script"));
    assert!(exported(&study, Format::Dot).contains(r#"\"x\" &amp; \\N #include"#));
    assert!(
        exported(&study, Format::Cpp).lines().next().unwrap().ends_with("#include <evil> \\\"")
    );
}
