//! The funnel against the program that it is read from, and the Partials view.

use crate::generate::{convolution, for_all, reduction};
use crate::pictures::{assert_readable, assert_readable_everywhere, exported, text_faults};
use crate::support::Lone;
use crate::support::{example, planned, simulated};
use itertools::Itertools;
use json::json;
use kurbo::Point;
use proptest::prelude::*;
use std::collections::HashMap;
use tilescope::internals::draw::{
    Alternatives, Length, Panel, Paper, Pick, Scene, Shape, ViewKind, ViewState, figure, screen,
};
use tilescope::internals::explain;
use tilescope::internals::export::Format;
use tilescope::internals::funnel::{
    CloseUp, Destination, Funnel, PieceColumn, Rectangle, Route, Through, phases,
};
use tilescope::internals::index::{SeenIndex, ShardOffset, StepNumber};
use tilescope::internals::ipu::Tile;
use tilescope::internals::layout::VarId;
use tilescope::internals::program::{Cell, Goal};
use tilescope::internals::sim::Derivation;
use tilescope::internals::study::{Focus, Selection, Study};

const DESKTOP: [f32; 2] = [1208.0, 690.0];

fn funnel_of(study: &Study) -> &Funnel {
    let Goal::Fold(fold) = &study.only().routine.goal else { panic!("it is not a fold") };
    study.only().funnel(fold)
}

fn any_fold() -> impl Strategy<Value = json::Value> {
    prop_oneof![2 => reduction(), 1 => convolution()]
}

fn state_at(step: usize) -> ViewState {
    let step = StepNumber(step);
    ViewState { view: ViewKind::Partials, step, size: DESKTOP, ..ViewState::default() }
}

/// All the text of a scene at rest, with where it is.
fn placed_texts(scene: &Scene) -> Vec<(Point, String)> {
    let mut texts = Vec::new();
    for layer in &scene.layers {
        let resting = layer.actors.iter().filter(|actor| actor.opacity.after > 0.0);
        for shape in layer.shapes.iter().chain(resting.flat_map(|actor| &actor.shapes)) {
            if let Shape::Text { at, text, style } = shape {
                texts.push((style.bounds(*at, text).center(), text.clone()));
            }
        }
    }
    texts
}

/// The caption, and all the text of the picture.
fn texts(study: &Study, state: &ViewState) -> Vec<String> {
    let scene = screen(study, Alternatives::default(), state);
    let drawn = placed_texts(&scene).into_iter().map(|(_, text)| text);
    drawn.chain([scene.caption.headline, scene.caption.why.to_string()]).collect()
}

fn assert_says(texts: &[String], words: &str) {
    assert!(texts.iter().any(|text| text.contains(words)), "no {words:?} in {texts:#?}");
}

fn cells<'a>(patches: impl IntoIterator<Item = &'a Rectangle>) -> Vec<(usize, usize)> {
    let each = |patch: &Rectangle| patch.columns.clone().cartesian_product(patch.rows.clone());
    patches.into_iter().flat_map(each).sorted().collect()
}

fn columns(close_up: &CloseUp) -> Vec<PieceColumn> {
    let each = close_up.columns().into_iter().flatten();
    each.map(|column| close_up.column(column).unwrap()).collect()
}

#[test]
fn pieces_cover_each_matrix_once_and_their_results_make_the_next() {
    for_all(300, any_fold(), |scenario| {
        let study = planned(&scenario);
        let funnel = funnel_of(&study);
        for (stage, (before, after)) in
            funnel.stages.iter().zip(funnel.levels.iter().tuple_windows())
        {
            assert!(stage.is_cut);
            assert_eq!(
                cells(stage.pieces.iter().flat_map(|piece| &piece.patches)),
                cells(&before.outline)
            );
            assert_eq!(
                cells(stage.pieces.iter().flat_map(|piece| &piece.results)),
                cells(&after.outline)
            );
            let depths = after.outline.iter().map(|run| run.rows.len());
            assert_eq!(depths.minmax().into_option(), Some((after.depth.least, after.depth.most)));
            let bytes = stage.pieces.iter().map(|piece| piece.fetched + piece.delivered).sum();
            assert_eq!(study.cost.exchanged_in(stage.steps.clone()), bytes);
        }
    });
}

#[test]
fn close_ups_read_each_partial_once_and_say_where_their_results_go() {
    for_all(150, any_fold(), |scenario| {
        let study = planned(&scenario);
        let routine = &study.only().routine;
        let funnel = funnel_of(&study);
        let inputs = routine.operand();
        if inputs.elements() > 3000 {
            return;
        }
        // Each cell of a level, with the tile that is said to read it.
        let mut unread: HashMap<Cell, Option<Tile>> =
            (0..inputs.elements()).map(|index| (inputs.cell(SeenIndex(index)), None)).collect();
        for (place, stage) in funnel.stages.iter().enumerate() {
            let mut made = HashMap::new();
            for piece in &stage.pieces {
                let close_up = CloseUp::of(funnel, place, piece);
                for own in columns(&close_up) {
                    assert!(piece.has_column(own.column));
                    if own.rows() > 0 {
                        assert_eq!(Derivation::column(routine, own.result.cell), Some(own.output));
                    }
                    for row in 0..own.rows() {
                        let origin = close_up.operand(&own, row).origin;
                        let reader =
                            unread.remove(&origin).expect("it is of the level, and unread");
                        assert_eq!(reader.unwrap_or(piece.tile), piece.tile);
                        assert!(origin.tile == piece.tile || piece.senders.contains(&origin.tile));
                    }
                    let home = routine.outputs[0].cell(own.output);
                    let reader = match close_up.destination(&own) {
                        Destination::Kept => piece.tile,
                        Destination::Fetched { tile, .. } => tile,
                        Destination::Output => {
                            assert_eq!(own.result.cell, home);
                            home.tile
                        }
                        Destination::Delivered { tile, step } => {
                            assert!(piece.homes.contains(&tile));
                            assert!(routine.step(step).unwrap().action.is_exchange());
                            tile
                        }
                        Destination::Unknown => panic!("a small plan can be searched"),
                    };
                    made.insert(own.result.cell, Some(reader));
                }
            }
            assert!(unread.is_empty());
            assert_eq!(made.len(), cells(&funnel.levels[place + 1].outline).len());
            unread = made;
        }
    });
}

#[test]
fn a_route_leads_from_the_selected_input_to_its_output() {
    for_all(100, (any_fold(), 0..1000_usize), |(scenario, index)| {
        let study = planned(&scenario);
        let funnel = funnel_of(&study);
        let index = SeenIndex(index % study.only().routine.inputs[0].elements().max(1));
        let focus = study.only().focus(Some(Selection::Input(index)));
        let Focus::Value { cell, trace, .. } = &*focus else { return };
        let output = Derivation::column(&study.only().routine, *cell).unwrap();
        let through =
            Through::Column { column: funnel.order.column(output), marks: Some(trace.marks()) };
        let hops = Route::of(funnel, through).unwrap().hops;
        assert_eq!(hops.len(), funnel.stages.len());
        assert_eq!(hops[0].operand().unwrap().origin, study.only().routine.operand().cell(index));
        for (hop, next) in hops.iter().tuple_windows() {
            assert_eq!(hop.column.result.cell, next.operand().unwrap().origin);
        }
        assert!(hops.iter().all(|hop| hop.column.output == output));
    });
}

#[test]
fn the_workers_split_is_the_plan_s() {
    let study = planned(&example("long-rows"));
    let route = Route::of(funnel_of(&study), Through::TypicalPieces).unwrap();
    let hop = &route.hops[1];
    let rows = hop.column.accumulators.iter().map(|accumulator| accumulator.rows.len());
    assert_eq!(rows.sorted().collect_vec(), [3, 4, 4, 4, 4, 4]);
    assert_eq!(hop.close_up.workers_used(), Some(6));
}

#[test]
fn the_picture_alone_gives_depths_senders_a_value_and_where_it_goes() {
    let study = simulated(planned(&example("batch-norm-nhwc")));
    assert_says(&texts(&study, &state_at(3)), "1 of its 6 workers");
    let texts = texts(&study, &state_at(2));
    for words in [
        "1,465 partial sums are sent in groups of up to 17",
        "87",
        "17 senders",
        "Follow ≈1.76 from tile 773 to tile 1080.",
        "to tile 1273",
        "values are rounded",
    ] {
        assert_says(&texts, words);
    }
}

#[test]
fn the_value_that_the_caption_names_is_in_the_close_up_at_every_step() {
    for name in ["batch-norm-nhwc", "gpt2-squares", "long-rows", "resnet"] {
        let study = simulated(planned(&example(name)));
        for step in 0..=study.last_step().0 {
            let scene = screen(&study, Alternatives::default(), &state_at(step));
            let phrases = scene.caption.why.phrases();
            let value = phrases.iter().find(|phrase| phrase.jump.is_some()).unwrap().words;
            let digits = value.trim_start_matches(['≈', '\u{a0}']);
            let texts = placed_texts(&scene);
            assert!(texts.iter().any(|(_, text)| text == digits), "{name}, step {step}: {value}");
        }
    }
}

#[test]
fn only_the_followed_output_s_senders_are_counted_as_its_senders() {
    let texts = texts(&planned(&example("gpt2-squares")), &state_at(2));
    assert_says(&texts, "12 senders");
    assert_says(&texts, "84 senders of");
}

#[test]
fn where_outputs_differ_the_counts_are_those_of_the_followed_output() {
    let study = planned(&example("long-rows"));
    for (output, rows, partials) in [(0, "of up to 23", "16"), (3, "72", "5")] {
        let state =
            ViewState { selection: Some(Selection::Output(SeenIndex(output))), ..state_at(2) };
        let texts = texts(&study, &state);
        let headline =
            texts.iter().find(|text| text.starts_with(&format!("Output {output}'s"))).unwrap();
        assert!(headline.ends_with(rows) && texts.contains(&partials.into()), "{texts:?}");
    }
}

#[test]
fn the_clock_has_a_place_and_a_name_for_every_step() {
    for_all(100, any_fold(), |scenario| {
        let study = planned(&scenario);
        let Some(clock) = screen(&study, Alternatives::default(), &state_at(1)).clock else {
            return assert!(funnel_of(&study).stages.is_empty());
        };
        assert_eq!([clock.steps.len(), clock.labels.len()], [study.last_step().0; 2]);
        assert!(clock.steps.iter().tuple_windows().all(|(a, b)| a.end <= b.start + 0.01));
    });
}

#[test]
fn a_part_that_has_no_room_can_be_asked_for() {
    let study = planned(&example("batch-norm-nhwc"));
    let low = ViewState { size: [390.0, 300.0], ..state_at(2) };
    let scene = screen(&study, Alternatives::default(), &low);
    assert!(scene.is_cramped);
    assert_eq!(scene.panels, [Panel::Plan, Panel::Chip, Panel::CloseUp]);
    for (panel, words) in scene.panels.into_iter().zip(["12,544", "17 senders", "Tile 1080"]) {
        assert_says(&texts(&study, &ViewState { panel: Some(panel), ..low.clone() }), words);
    }
    let laptop = ViewState { size: [1280.0, 400.0], ..state_at(2) };
    assert!(!screen(&study, Alternatives::default(), &laptop).is_cramped);
}

#[test]
fn any_cell_can_be_selected_at_any_size() {
    let cell = (0..8_usize, 0..5_usize, 0..6_usize);
    let size = [0.0..1400.0_f32, 0.0..900.0];
    for_all(300, (any_fold(), cell, 0..9_usize, size), |(scenario, cell, step, size)| {
        let study = simulated(planned(&scenario));
        let (var, tile, offset) = cell;
        let cell = Cell { var: VarId(var), tile: Tile::new(tile), offset: ShardOffset(offset) };
        let selection = Some(Selection::Cell(cell));
        let state = ViewState { selection, size, ..state_at(step) };
        let scene = screen(&study, Alternatives::default(), &state).frozen_at(0.5);
        let svg = tilescope::internals::export::svg(&scene, Length::pixels(1.0), "");
        assert!(!svg.contains("NaN") && !svg.contains("inf"));
    });
}

#[test]
fn no_result_shows_before_the_step_that_writes_it() {
    let input = json!({"shape": [4, 1], "type": "float", "data": [100, 203, 305, 407],
        "mapping": {"kind": "cyclic", "grain": 1}});
    let scenario = json!({"version": 1, "target": {"tiles": 4},
        "reduce": {"input": input, "dims": [0], "op": "add"}});
    let study = simulated(planned(&scenario));
    for step in 0..=study.last_step().0 {
        let texts = texts(&study, &state_at(step));
        assert_says(&texts, "305");
        assert_eq!(
            texts.iter().any(|text| text.contains("1,015")),
            StepNumber(step) == study.last_step()
        );
    }
}

#[test]
fn a_clicked_piece_opens_in_the_close_up_and_lights_its_tile() {
    let study = planned(&example("batch-norm-nhwc"));
    let scene = screen(&study, Alternatives::default(), &state_at(4));
    let tile = funnel_of(&study).stages[2].pieces[7].tile;
    let selection = Selection::Tile(tile);
    let mut hits = scene.layers.iter().flat_map(|layer| &layer.hits);
    let piece = hits.find(|hit| hit.pick == Some(Pick::select(selection))).unwrap();
    let pointed = scene.pointed(piece.rect.center());
    assert!(pointed.tip.unwrap().ends_with(&tile.to_string()));
    let lights_the_chip = pointed.lit.iter().any(|lit| scene.layers[lit.layer].pane.is_some());
    assert!(lights_the_chip);

    let state = ViewState { selection: Some(selection), ..state_at(4) };
    assert_says(&texts(&study, &state), &format!("Tile {}", tile.index()));
}

#[test]
fn the_close_up_follows_a_selected_output_and_leads_to_the_step_s_slowest_tile() {
    let study = planned(&example("resnet"));
    let state = ViewState { selection: Some(Selection::Output(SeenIndex(4000))), ..state_at(2) };
    assert_says(&texts(&study, &state), "output 4000");

    let study = planned(&example("long-rows"));
    let scene = screen(&study, Alternatives::default(), &state_at(3));
    let (link, _) =
        placed_texts(&scene).into_iter().find(|(_, it)| it.contains("slowest")).unwrap();
    let slowest = explain::narrate(&study, StepNumber(3)).slowest.unwrap();
    assert_eq!(scene.pointed(link).pick, Some(Pick::select(Selection::Tile(slowest))));
}

#[test]
fn a_plan_too_fine_to_cut_keeps_its_depths_and_its_close_up() {
    let input =
        json!({"shape": [700, 1001], "type": "float", "mapping": {"kind": "cyclic", "grain": 1}});
    let study =
        planned(&json!({"version": 1, "reduce": {"input": input, "dims": [0], "op": "add"}}));
    assert!(!funnel_of(&study).stages[0].is_cut);
    let texts = texts(&study, &state_at(1));
    assert_says(&texts, "700 values");
    assert_says(&texts, "Follow the blue value");
}

#[test]
fn the_plan_diagram_gives_every_stage_s_reason_and_no_present_step() {
    for name in ["batch-norm-nhwc", "resnet", "gpt2-top-50"] {
        let study = planned(&example(name));
        let state = ViewState { view: ViewKind::Dataflow, ..ViewState::default() };
        let scene = figure(&study, Alternatives::default(), &state, &Paper::default());
        let words = placed_texts(&scene).into_iter().map(|(_, text)| text).join(" ");
        for phase in study.only().routine.phases() {
            let reason = explain::stage_reason(&study.only().routine, phase.start);
            assert!(words.contains(&reason), "{name}: {reason}");
            assert!(exported(&study, Format::Dot).contains(&reason));
        }
        assert_eq!(
            scene,
            figure(
                &study,
                Alternatives::default(),
                &ViewState { step: StepNumber(2), ..state },
                &Paper::default()
            )
        );
    }
}

#[test]
fn a_network_s_phases_add_up_to_its_plan() {
    let study = planned(&example("gpt2-top-50"));
    let Goal::Ranking(ranking) = &study.only().routine.goal else { panic!("it is a top-k") };
    let phases = phases(&study.only().routine, ranking, &study.cost);
    assert_eq!(phases.iter().map(|phase| phase.rounds).sum::<usize>(), 91);
    assert_eq!(study.cost.exchanged(), phases.iter().map(|phase| phase.exchanged).sum());
    assert_eq!((phases[0].keys_after, phases[phases.len() - 1].keys_after), (50_257, 50));
    assert!(phases.iter().tuple_windows().all(|(a, b)| a.keys_after >= b.keys_after));
}

#[test]
fn its_text_is_readable_for_every_plan() {
    assert_readable_everywhere(ViewKind::Partials, |_| true);
}

#[test]
fn its_text_is_readable_with_a_selection_in_a_comparison_and_in_a_storyboard() {
    for name in ["batch-norm-nchw", "long-rows", "resnet", "cast"] {
        let study = simulated(planned(&example(name)));
        let selections = [Selection::Input(SeenIndex(3)), Selection::Tile(Tile::new(2))];
        for selection in selections.map(Some) {
            assert_readable(name, &study, &ViewState { selection, ..state_at(0) });
        }
        let storyboard = ViewState { view: ViewKind::Storyboard, ..ViewState::default() };
        let compared =
            screen(&study, Alternatives { pinned: Some(&study), sweep: None }, &state_at(2));
        for scene in
            [compared, figure(&study, Alternatives::default(), &storyboard, &Paper::default())]
        {
            assert_eq!(text_faults(&scene), [""; 0], "{name}");
        }
    }
}

#[test]
fn work_opens_on_the_partials_unless_the_chip_has_room_for_its_numbers() {
    let first = |name| ViewKind::first_for(&planned(&example(name)).workload, Default::default());
    assert_eq!(first("two-stage"), ViewKind::Chip);
    assert_eq!(first("multi-stage"), ViewKind::Partials);
    assert_eq!(first("top-3"), ViewKind::Network);
}
