//! The funnel against the program that it is read from, and the Partials view.

use crate::generate::{convolution, for_all, reduction};
use crate::pictures::{assert_readable, assert_readable_everywhere, exported, text_faults};
use crate::support::{example, planned, simulated};
use itertools::Itertools;
use json::json;
use kurbo::Point;
use proptest::prelude::*;
use std::collections::{HashMap, HashSet};
use tilescope::internals::draw::{
    Company, Length, Paper, Pick, PieceChoice, Scene, Shape, ViewKind, ViewOption, ViewState,
    figure, screen,
};
use tilescope::internals::explain;
use tilescope::internals::export::Format;
use tilescope::internals::funnel::{
    CloseUp, Destination, Funnel, Patch, Spotlight, Strand, phases,
};
use tilescope::internals::index::{SeenIndex, ShardOffset, StepNumber};
use tilescope::internals::ipu::Tile;
use tilescope::internals::layout::VarId;
use tilescope::internals::program::{Cell, Goal};
use tilescope::internals::sim::Derivation;
use tilescope::internals::study::{Focus, Selection, Study};

const DESKTOP: [f32; 2] = [1208.0, 690.0];

fn funnel_of(study: &Study) -> &Funnel {
    let Goal::Fold(fold) = &study.routine.goal else { panic!("it is not a fold") };
    study.funnel(fold)
}

fn any_fold() -> impl Strategy<Value = json::Value> {
    prop_oneof![2 => reduction(), 1 => convolution()]
}

fn look_at(step: usize) -> ViewState {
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

fn texts(study: &Study, look: &ViewState) -> Vec<String> {
    placed_texts(&screen(study, Company::default(), look))
        .into_iter()
        .map(|(_, text)| text)
        .collect()
}

fn assert_says(texts: &[String], words: &str) {
    assert!(texts.iter().any(|text| text.contains(words)), "no {words:?} in {texts:#?}");
}

fn cells<'a>(patches: impl IntoIterator<Item = &'a Patch>) -> Vec<(usize, usize)> {
    let each = |patch: &Patch| patch.columns.clone().cartesian_product(patch.rows.clone());
    patches.into_iter().flat_map(each).sorted().collect()
}

fn strands(close_up: &CloseUp) -> Vec<Strand> {
    let mut strands = Vec::new();
    for lane in &close_up.lanes {
        strands.extend((0..lane.strands).map(|index| close_up.strand(lane, index).unwrap()));
    }
    strands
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
        let routine = &study.routine;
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
                for strand in strands(&close_up) {
                    assert!(piece.has_column(strand.column));
                    if strand.made.operands > 0 {
                        assert_eq!(
                            Derivation::column(routine, strand.result.cell),
                            Some(strand.output)
                        );
                    }
                    for row in 0..strand.made.operands {
                        let origin = close_up.operand(&strand, row).origin;
                        let reader =
                            unread.remove(&origin).expect("it is of the level, and unread");
                        assert_eq!(reader.unwrap_or(piece.tile), piece.tile);
                        assert!(origin.tile == piece.tile || piece.senders.contains(&origin.tile));
                    }
                    let home = routine.outputs[0].cell(strand.output);
                    let reader = match close_up.destination(&strand) {
                        Destination::Kept => piece.tile,
                        Destination::Fetched { tile, .. } => tile,
                        Destination::Output => {
                            assert_eq!(strand.result.cell, home);
                            home.tile
                        }
                        Destination::Delivered { tile, step } => {
                            assert!(piece.homes.contains(&tile));
                            assert!(routine.step(step).unwrap().action.is_exchange());
                            tile
                        }
                        Destination::Unknown => panic!("a small plan can be searched"),
                    };
                    made.insert(strand.result.cell, Some(reader));
                }
            }
            assert!(unread.is_empty());
            assert_eq!(made.len(), cells(&funnel.levels[place + 1].outline).len());
            unread = made;
        }
    });
}

#[test]
fn a_traced_input_lights_one_piece_in_each_stage() {
    for_all(100, (any_fold(), 0..1000_usize), |(scenario, index)| {
        let study = planned(&scenario);
        let funnel = funnel_of(&study);
        let index = SeenIndex(index % study.routine.inputs[0].elements().max(1));
        let focus = study.focus(Some(Selection::Input(index)));
        let Focus::Value { cell, trace, tiles, .. } = &*focus else { return };
        let column = funnel.order.column(Derivation::column(&study.routine, *cell).unwrap());
        let spotlight = Spotlight::Trace { column, marks: trace.marks(), tiles };
        for place in 0..funnel.stages.len() {
            assert_eq!(spotlight.pieces(funnel, place).len(), 1);
        }
    });
}

#[test]
fn the_workers_split_is_the_plan_s() {
    let study = planned(&example("softmax"));
    let funnel = funnel_of(&study);
    let close_up =
        CloseUp::of(funnel, 1, &funnel.stages[1].pieces[funnel.typical_path().pieces[1]]);
    let rows = |lane| close_up.strand(lane, 0).unwrap().made.operands;
    assert_eq!(close_up.lanes.iter().map(rows).sorted().collect_vec(), [3, 4, 4, 4, 4, 4]);
    let results: HashSet<_> = strands(&close_up).iter().map(|strand| strand.result.cell).collect();
    assert_eq!(results.len(), 3);
}

#[test]
fn the_picture_alone_gives_depths_senders_a_value_and_what_is_left() {
    let study = simulated(planned(&example("batch-norm-nhwc")));
    let texts = texts(&study, &look_at(2));
    assert_says(&texts, "1,465 partials per output become 87");
    assert_says(&texts, "receives 272 B from 17 tiles");
    assert_says(&texts, "stage 2 of 4 · 5 steps");
    assert_says(&texts, "in step 4.");

    for name in ["batch-norm-nhwc", "gpt2-layer-norm", "softmax", "resnet"] {
        let study = simulated(planned(&example(name)));
        for step in 0..=study.last_step().0 {
            let texts = self::texts(&study, &look_at(step));
            let story = texts.iter().find(|text| text.starts_with("The ringed ")).unwrap();
            let value = story.split([' ', '≈']).filter(|word| !word.is_empty()).nth(2).unwrap();
            assert!(
                texts.contains(&value.to_owned()) && story.ends_with('.'),
                "{name}, step {step}: {story}"
            );
        }
    }
}

#[test]
fn the_picture_says_why_depths_are_uneven_and_that_values_are_rounded() {
    let texts = texts(&simulated(planned(&example("softmax"))), &look_at(2));
    for words in
        ["16 pieces of 3 outputs, and 5 of 1", "16 for 3 outputs, 5 for 1", "values rounded"]
    {
        assert_says(&texts, words);
    }
}

#[test]
fn stepping_through_follows_one_value_from_tile_to_tile() {
    for name in ["batch-norm-nhwc", "gpt2-layer-norm", "softmax", "resnet"] {
        let study = planned(&example(name));
        let funnel = funnel_of(&study);
        let path = funnel.typical_path();
        let stops = funnel.stages.iter().zip(path.pieces);
        let stops = stops.map(|(stage, piece)| (stage.steps.start.0, stage.pieces[piece].tile));
        for ((step, tile), (next_step, next_tile)) in stops.tuple_windows() {
            let onward = if next_tile == tile {
                "stays here".into()
            } else {
                format!("sent to {next_tile} ")
            };
            assert_says(&texts(&study, &look_at(step)), &onward);
            assert_says(&texts(&study, &look_at(next_step)), &format!(" {tile} goes into"));
        }
    }
}

#[test]
fn a_tile_that_is_sent_nothing_counts_among_the_receivers() {
    let partials = json!({"shape": [130, 8], "type": "half"});
    let study = planned(
        &json!({"version": 1, "target": {"tiles": 4}, "conv_reduce": {"partials": partials}}),
    );
    assert_says(&texts(&study, &look_at(1)), "0–1 senders each");
}

#[test]
fn any_cell_can_be_selected_with_any_piece_at_any_size() {
    let cell = (0..8_usize, 0..5_usize, 0..6_usize);
    let size = [0.0..1400.0_f32, 0.0..900.0];
    for_all(
        300,
        (any_fold(), cell, 0..9_usize, 0..40_usize, size),
        |(scenario, cell, step, piece, size)| {
            let study = simulated(planned(&scenario));
            let (var, tile, offset) = cell;
            let cell = Cell { var: VarId(var), tile: Tile::new(tile), offset: ShardOffset(offset) };
            let selection = Some(Selection::Cell(cell));
            let look =
                ViewState { selection, piece: PieceChoice::Numbered(piece), size, ..look_at(step) };
            let scene = screen(&study, Company::default(), &look).frozen_at(0.5);
            let svg = tilescope::internals::export::svg(&scene, Length::pixels(1.0), "");
            assert!(!svg.contains("NaN") && !svg.contains("inf"));
        },
    );
}

#[test]
fn no_result_shows_before_the_step_that_writes_it() {
    let input = json!({"shape": [4, 1], "type": "float", "data": [100, 203, 305, 407],
        "mapping": {"kind": "cyclic", "grain": 1}});
    let scenario = json!({"version": 1, "target": {"tiles": 4},
        "reduce": {"input": input, "dims": [0], "op": "add"}});
    let study = simulated(planned(&scenario));
    for step in 0..=study.last_step().0 {
        let texts = texts(&study, &look_at(step));
        assert_says(&texts, "305");
        assert_eq!(
            texts.iter().any(|text| text.contains("1015")),
            StepNumber(step) == study.last_step()
        );
    }
}

#[test]
fn a_clicked_piece_opens_in_the_close_up_and_lights_its_tile() {
    let study = planned(&example("batch-norm-nhwc"));
    let mut look = ViewState { selection: Some(Selection::Tile(Tile::new(3))), ..look_at(4) };
    let scene = screen(&study, Company::default(), &look);
    let stage = &funnel_of(&study).stages[2];
    let choice = ViewOption::Piece(PieceChoice::Numbered(stage.first_number + 7));
    let mut hits = scene.layers.iter().flat_map(|layer| &layer.hits);
    let piece = hits.find(|hit| hit.pick == Some(Pick::Option(choice))).unwrap();
    let pointed = scene.pointed(piece.rect.center());
    assert!(pointed.tip.unwrap().ends_with(&stage.pieces[7].tile.to_string()));
    let lights_the_chip = pointed.lit.iter().any(|lit| scene.layers[lit.layer].pane.is_some());
    assert!(lights_the_chip);

    look.set(choice);
    assert!(texts(&study, &look).contains(&stage.pieces[7].tile.to_string()));
}

#[test]
fn the_close_up_follows_a_selected_output_or_the_slowest_tile() {
    let study = planned(&example("resnet"));
    let look = ViewState { selection: Some(Selection::Output(SeenIndex(4000))), ..look_at(2) };
    assert_says(&texts(&study, &look), "goes into one of output 4000's 51 partials");

    let study = planned(&example("batch-norm-nchw"));
    let slowest = study.cost.step(study.last_step()).unwrap().slowest;
    let look = ViewState { piece: PieceChoice::Slowest, ..look_at(study.last_step().0) };
    assert!(texts(&study, &look).contains(&slowest.to_string()));
}

#[test]
fn a_plan_too_fine_to_cut_keeps_its_depths_and_its_close_up() {
    let input =
        json!({"shape": [700, 1001], "type": "float", "mapping": {"kind": "cyclic", "grain": 1}});
    let study =
        planned(&json!({"version": 1, "reduce": {"input": input, "dims": [0], "op": "add"}}));
    assert!(!funnel_of(&study).stages[0].is_cut);
    let texts = texts(&study, &look_at(1));
    assert_says(&texts, "700 values per output become");
    assert_says(&texts, "too mixed to colour");
    assert_says(&texts, "The ringed value");
}

#[test]
fn the_plan_diagram_gives_every_stage_s_reason_and_no_present_step() {
    for name in ["batch-norm-nhwc", "resnet", "gpt2-sampling"] {
        let study = planned(&example(name));
        let look = ViewState { view: ViewKind::Dataflow, ..ViewState::default() };
        let scene = figure(&study, Company::default(), &look, &Paper::default());
        let words = placed_texts(&scene).into_iter().map(|(_, text)| text).join(" ");
        for phase in study.routine.phases() {
            let reason = explain::stage_reason(&study.routine, phase.start);
            assert!(words.contains(&reason), "{name}: {reason}");
            assert!(exported(&study, Format::Dot).contains(&reason));
        }
        assert_eq!(
            scene,
            figure(
                &study,
                Company::default(),
                &ViewState { step: StepNumber(2), ..look },
                &Paper::default()
            )
        );
    }
}

#[test]
fn a_network_s_phases_add_up_to_its_plan() {
    let study = planned(&example("gpt2-sampling"));
    let Goal::Ranking(ranking) = &study.routine.goal else { panic!("it is a top-k") };
    let phases = phases(&study.routine, ranking, &study.cost);
    assert_eq!(phases.iter().map(|phase| phase.rounds).sum::<usize>(), 91);
    assert_eq!(study.cost.exchanged(), phases.iter().map(|phase| phase.exchanged).sum());
    assert_eq!((phases[0].keys_before, phases[phases.len() - 1].keys_after), (50_257, 50));
    assert!(phases.iter().tuple_windows().all(|(a, b)| a.keys_after == b.keys_before));
}

#[test]
fn its_text_is_readable_for_every_plan() {
    assert_readable_everywhere(ViewKind::Partials, |_| true);
}

#[test]
fn its_text_is_readable_with_a_selection_in_a_comparison_and_in_a_storyboard() {
    for name in ["batch-norm-nchw", "softmax", "resnet", "cast"] {
        let study = simulated(planned(&example(name)));
        let selections = [Selection::Input(SeenIndex(3)), Selection::Tile(Tile::new(2))];
        for selection in selections.map(Some) {
            assert_readable(name, &study, &ViewState { selection, ..look_at(0) });
        }
        let storyboard = ViewState { view: ViewKind::Storyboard, ..ViewState::default() };
        let compared = screen(&study, Company { pinned: Some(&study), sweep: None }, &look_at(2));
        for scene in [compared, figure(&study, Company::default(), &storyboard, &Paper::default())]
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
