//! Figures and animations, as other programs read them.

use crate::command_line::{complaint, tilescope};
use crate::pictures::text_faults;
use crate::support::Lone;
use crate::support::{example, planned, simulated};
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::process::Command;
use tilescope::internals::draw::theme::Theme;
use tilescope::internals::draw::{
    Alternatives, Palette, Paper, Scene, Shape, ViewKind, ViewState, animated_figure, figure, pace,
    screen,
};
use tilescope::internals::index::StepNumber;
use tilescope::internals::scenario::examples;
use tilescope::internals::study::Study;

const COLUMN: &str = "--width 3.3in --font-size 8";

fn paper(width: &str, is_bare: bool) -> Paper {
    Paper { width: width.parse().ok(), font_size: Some(8.0), is_bare, ..Paper::default() }
}

fn at_end(study: &Study, view: ViewKind, paper: &Paper) -> Scene {
    let state = ViewState { view, step: study.last_step(), ..ViewState::default() };
    figure(study, Alternatives::default(), &state, paper)
}

fn shapes(scene: &Scene) -> impl Iterator<Item = &Shape> {
    scene.layers.iter().flat_map(|layer| {
        layer.shapes.iter().chain(layer.actors.iter().flat_map(|actor| &actor.shapes))
    })
}

fn words(scene: &Scene) -> String {
    let text = |shape: &Shape| match shape {
        Shape::Text { text, .. } => Some(text.clone()),
        _ => None,
    };
    shapes(scene).filter_map(text).join(" ")
}

/// Exports an example to a file with this name.
fn exported(name: &str, options: &str, file: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file);
    let arguments = format!("export - -o {} {options}", path.display());
    let output = tilescope(arguments.trim(), example(name));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    path
}

fn read_with(routine: &str, arguments: &[&str], file: &Path) -> String {
    let output = Command::new(routine).args(arguments).arg(file).output();
    let output =
        output.unwrap_or_else(|_| panic!("{routine} is missing; scripts/test installs it"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

/// Prints an expression of Pillow's `image`, and of `frames` that each have `rgb` and `ms`.
fn read_with_pillow(expression: &str, file: &Path) -> String {
    let script = format!(
        "import sys, types; from PIL import Image, ImageSequence; image = Image.open(sys.argv[1]); \
         frames = [types.SimpleNamespace(rgb=it.convert('RGB'), ms=it.info.get('duration')) \
         for it in ImageSequence.Iterator(image)]; print({expression})"
    );
    read_with("python3", &["-c", &script], file).trim().into()
}

#[test]
fn every_view_of_every_example_is_laid_out_for_its_paper() {
    let views = ViewKind::ALL.iter().filter(|&&view| view != ViewKind::Sweep);
    for each in examples::ALL {
        let study = simulated(planned(&example(each.name)));
        for (&view, width) in views.clone().cartesian_product(["3.3in", "6.5in", "9in"]) {
            let paper = paper(width, width == "6.5in");
            let scene = at_end(&study, view, &paper);
            let place = format!("{view} of {} at {width}", each.name);
            assert_eq!(text_faults(&scene), [""; 0], "{place}");
            assert_eq!(paper.pixel().times(scene.size.width).to_string(), width);
            for shape in shapes(&scene) {
                if let Shape::Text { text, style, .. } = shape {
                    let points = 72.0 * paper.pixel().times(style.size).inches();
                    assert!(points > 7.99, "{text:?} is {points} pt in {place}");
                }
            }
        }
    }
}

#[test]
fn in_a_column_the_funnel_keeps_every_stage_and_its_reason() {
    let study = planned(&example("batch-norm-nhwc"));
    let words = words(&at_end(&study, ViewKind::Dataflow, &paper("3.3in", true)));
    for stage in tilescope::internals::index::StageIndex::each(study.only().routine.all_stages()) {
        assert!(
            words.contains(&tilescope::internals::explain::stage_reason(
                &study.only().routine,
                stage
            ))
        );
    }
    for depth in ["12,544 values", "1,465 partials", "87 partials", "5 partials", "1 result"] {
        assert!(words.contains(depth), "{depth}");
    }
}

#[test]
fn in_a_column_a_small_network_keeps_its_wires_and_its_keys() {
    let study = simulated(planned(&example("top-3")));
    let words = words(&at_end(&study, ViewKind::Network, &paper("3.3in", true)));
    assert!(
        words.contains("2 13 7 10 5 11 12 1 3 9 8 6 4") && words.contains("13 12 11"),
        "{words}"
    );
    assert!(words.contains("leaves the larger at its head"));
}

fn inches_high(scene: &Scene, paper: &Paper) -> f64 {
    paper.pixel().times(scene.size.height).inches()
}

#[test]
fn figures_for_one_column_are_short() {
    let paper = paper("3.3in", false);
    let [small, nhwc, nchw] = ["two-stage", "batch-norm-nhwc", "batch-norm-nchw"]
        .map(|name| simulated(planned(&example(name))));
    assert!(inches_high(&at_end(&nhwc, ViewKind::Dataflow, &paper), &paper) < 2.7);
    let layer = at_end(&planned(&example("softmax")), ViewKind::Dataflow, &paper);
    assert!(inches_high(&layer, &paper) < 2.7 && words(&layer).contains("7. Multiply"));
    let cards = at_end(&small, ViewKind::Chip, &paper);
    assert!(inches_high(&cards, &paper) < 4.0 && words(&cards).contains("input 3 5 7 8 3 2 8 2"));
    let state = ViewState { view: ViewKind::Partials, step: StepNumber(2), ..ViewState::default() };
    let compared = figure(&nhwc, Alternatives { pinned: Some(&nchw), sweep: None }, &state, &paper);
    assert!(inches_high(&compared, &paper) < 7.0, "{}", inches_high(&compared, &paper));
}

#[test]
fn a_height_is_an_upper_limit() {
    let study = simulated(planned(&example("batch-norm-nhwc")));
    for view in [ViewKind::Dataflow, ViewKind::Partials, ViewKind::Chip] {
        for (width, inches) in [("3.3in", 2.4), ("7in", 2.5), ("7in", 4.0)] {
            let paper = Paper { height: format!("{inches}in").parse().ok(), ..paper(width, false) };
            let scene = at_end(&study, view, &paper);
            assert!(inches_high(&scene, &paper) <= inches, "{view} at {width} × {inches}");
            assert_eq!(text_faults(&scene), [""; 0]);
        }
    }
    let roomy = Paper { height: "20in".parse().ok(), ..paper("7in", false) };
    assert_eq!(
        at_end(&study, ViewKind::Dataflow, &roomy),
        at_end(&study, ViewKind::Dataflow, &paper("7in", false))
    );
}

#[test]
fn the_legend_the_reasons_and_the_followed_path_can_each_be_left_out() {
    let study = simulated(planned(&example("batch-norm-nhwc")));
    let drawn = |view, without: &str| {
        at_end(&study, view, &Paper { omits: without.parse().unwrap(), ..paper("7in", false) })
    };
    for (view, part, words_of_part) in [
        (ViewKind::Dataflow, "legend", "log scale"),
        (ViewKind::Dataflow, "reasons", "limit of 64"),
        (ViewKind::Partials, "path", "Follow"),
    ] {
        assert!(words(&drawn(view, "")).contains(words_of_part));
        assert!(!words(&drawn(view, part)).contains(words_of_part), "{part}");
    }
    let is_blue = |shape: &Shape| matches!(shape, Shape::Box { fill: Some(fill), .. } if *fill == Theme::LIGHT.followed);
    assert!(shapes(&drawn(ViewKind::Partials, "")).any(is_blue));
    assert!(!shapes(&drawn(ViewKind::Partials, "path")).any(is_blue));
}

#[test]
fn a_plan_diagram_s_cycles_add_up_to_its_total() {
    let study = planned(&example("batch-norm-nhwc"));
    let words = words(&at_end(&study, ViewKind::Dataflow, &paper("3.3in", true)));
    let estimates = words
        .split('≈')
        .skip(1)
        .filter_map(|rest| rest.split(' ').next()?.replace(',', "").parse::<u64>().ok());
    let [parts @ .., total] = &estimates.collect_vec()[..] else { panic!("{words}") };
    assert_eq!([parts.iter().sum(), *total], [study.cost.cycles().0; 2]);
}

#[test]
fn a_comparison_says_when_its_inputs_differ() {
    let a = simulated(planned(&example("two-stage")));
    let mut reseeded = example("two-stage");
    reseeded["reduce"]["input"]["seed"] = 99.into();
    let b = simulated(planned(&reseeded));
    for (pinned, is_bare) in [&a, &b].into_iter().cartesian_product([false, true]) {
        let alternatives = Alternatives { pinned: Some(pinned), sweep: None };
        let scene = figure(&b, alternatives, &ViewState::default(), &paper("9in", is_bare));
        assert_eq!(words(&scene).contains("input values differ"), std::ptr::eq(pinned, &a));
    }
}

#[test]
fn a_bare_figure_has_no_title_verdict_footer_or_current_step() {
    let study = simulated(planned(&example("top-3")));
    let [full, bare] =
        [false, true].map(|it| words(&at_end(&study, ViewKind::Network, &paper("7in", it))));
    for furniture in ["Top 3 of 13", "Fits", "Drawn by", "Step 18 of 18", "This round"] {
        assert!(full.contains(furniture) && !bare.contains(furniture), "{furniture}");
    }
    let what_if = planned(&example("three-stages"));
    let bare = words(&at_end(&what_if, ViewKind::Dataflow, &paper("7in", true)));
    assert!(bare.contains("not PopLibs' plan"));
}

#[test]
fn svg_has_its_size_named_groups_and_real_text() {
    let file = exported("batch-norm-nhwc", COLUMN, "funnel.svg");
    let svg = std::fs::read_to_string(&file).unwrap();
    for part in ["title", "funnel", "stage", "stage-4", "legend", "footer"] {
        assert_eq!(svg.matches(&format!("<g id=\"{part}\"")).count(), 1, "{part}");
    }
    assert!(svg.contains("1,465"));
    let png = file.with_extension("rsvg.png");
    read_with("rsvg-convert", &["--dpi-x=100", "--dpi-y=100", "-o", png.to_str().unwrap()], &file);
    assert_eq!(read_with_pillow("image.width", &png), "330");
}

#[test]
fn clips_that_share_an_id_in_two_figures_are_the_same_rectangle() {
    let clips = |width: &str| {
        let file = exported("conv-small", &format!("--view chip --width {width}"), "clips.svg");
        let svg = std::fs::read_to_string(file).unwrap();
        let lines = svg.lines().map(str::to_owned).tuple_windows();
        lines.filter(|(tag, _): &(String, String)| tag.starts_with("<clipPath")).collect_vec()
    };
    let both = [clips("400px"), clips("900px")].concat();
    assert!(both.len() >= 2);
    assert!(both.iter().unique().map(|(tag, _)| tag).all_unique(), "{both:?}");
}

#[test]
fn pdf_has_its_size_its_fonts_and_text_that_can_be_copied() {
    let file = exported("top-3", "--view network --width 85mm --font-size 8", "network.pdf");
    assert!(read_with("pdfinfo", &[], &file).contains(" 240.945 x "));
    assert!(std::fs::read(&file).unwrap().starts_with(b"%PDF-1.5"));
    let fonts = read_with("pdffonts", &[], &file);
    let fonts = fonts.lines().skip(2).collect_vec();
    assert_eq!(fonts.len(), 2);
    assert!(
        fonts.iter().all(|font| font.contains("TilescopeSans") && font.contains("yes yes yes"))
    );
    let text = file.with_extension("txt");
    read_with("pdftotext", &[file.to_str().unwrap()], &text);
    assert!(std::fs::read_to_string(text).unwrap().contains("Follow 13"));
}

#[test]
fn png_has_its_resolution_and_its_palette() {
    let about = "image.width, round(image.info['dpi'][0]), frames[0].rgb.getpixel((0, 0)), \
                 all(r == g == b for _, (r, g, b) in frames[0].rgb.getcolors(1 << 24))";
    for (options, expected) in [
        (COLUMN, "990 300 (255, 255, 255) False"),
        ("--width 800px --palette dark", "800 96 (20, 23, 29) False"),
        ("--width 4in --dpi 150 --palette grey --view timeline", "600 150 (255, 255, 255) True"),
    ] {
        assert_eq!(read_with_pillow(about, &exported("long-rows", options, "sum.png")), expected);
    }
}

#[test]
fn a_gif_plays_each_step_at_the_pace_of_the_page_and_loops() {
    let whole = exported("two-stage", "", "whole.gif");
    let study = planned(&example("two-stage"));
    let moving = pace::played(study.last_step()).as_millis() * study.last_step().0 as u128;
    let lasts: u128 = read_with_pillow("sum(it.ms for it in frames)", &whole).parse().unwrap();
    assert!((moving..3 * moving).contains(&lasts), "{lasts} ms");
    let about = "image.width, image.info['loop'], len({it.rgb.tobytes() for it in frames}) > 30, \
                 sum(it.ms > 1500 for it in frames)";
    assert_eq!(read_with_pillow(about, &whole), "960 0 True 4");

    // Frames hold only what has changed, so the last would show any mistake that had built up.
    let last = exported("two-stage", "--steps 3..3", "last.gif");
    let difference = format!(
        "(lambda other: (other.seek(other.n_frames - 1), max(abs(a - b) for a, b in \
         zip(other.convert('L').tobytes()[-500000:], frames[-1].rgb.convert('L').tobytes()[-500000:])))[1])\
         (Image.open({last:?})) < 40, image.n_frames > Image.open({last:?}).n_frames"
    );
    assert_eq!(read_with_pillow(&difference, &whole), "True True");
}

#[test]
fn the_small_examples_animate_in_under_five_megabytes() {
    for name in ["three-stages", "conv-small", "top-3"] {
        let bytes = exported(name, "", "small.gif").metadata().unwrap().len();
        assert!((100_000..5_000_000).contains(&bytes), "{name}: {bytes}");
    }
}

#[test]
fn every_frame_of_an_animation_has_one_size_and_its_whole_caption() {
    for (name, view) in [("resnet", ViewKind::Partials), ("top-3", ViewKind::Network)] {
        let study = simulated(planned(&example(name)));
        let paper = Paper { palette: Palette::Dark, ..paper("500px", true) };
        let size_at = |step| {
            let state = ViewState { view, step, ..ViewState::default() };
            let scene = animated_figure(&study, Alternatives::default(), &state, &paper);
            let caption = screen(&study, Alternatives::default(), &state).caption;
            assert!(words(&scene).contains(&caption.headline), "{name}, step {step}");
            scene.size
        };
        assert!(
            StepNumber::each(StepNumber::START..study.last_step() + 1).map(size_at).all_equal()
        );
    }
}

#[test]
fn options_that_cannot_be_honoured_are_refused() {
    for (options, cause) in [
        ("", "say what to write"),
        (" -o a.jpg --format svg", "ends in .svg"),
        (" -o a.pdf --format png", "ends in .png"),
        (" -o a.png --format json", "ends in .json"),
        (" --format csv --bare", "csv is not a picture"),
        (" --format svg --width 1in", "--width: with its usual text a figure can be from 2.71in"),
        (" --format svg --height 0.2in", "--height: at this width and font size the figure needs"),
        (" --format svg --without colour", "not legend, reasons or path"),
        (" --format svg --width wide", "not a length"),
        (" --format svg --font-size 0", "from 4 to 72 points"),
        (" --format svg --dpi 300", "only a PNG or a GIF"),
        (" --format png --width 40in --dpi 2400", "the limit is 80 million"),
        (" --format gif --steps 2..99", "--steps: this plan's steps are 0 to 3"),
        (" --format gif --view storyboard", "cannot be played"),
        (" --view network", "only a top-k has a network"),
        (" --format png --set title=\u{10fffd}", "no font here has the letter"),
    ] {
        let complaint = complaint(&format!("export -{options}"), example("two-stage"));
        assert!(complaint.contains(cause), "{options}: {complaint}");
    }
}
