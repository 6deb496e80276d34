//! `tilescope export`: what its options ask for, and the writing of that.

use super::commands::{Outcome, require_one_result, simulate};
use super::session::Loaded;
use super::{Input, choice, files, progress};
use crate::app::engine::{self, Export, Exported, Format};
use crate::core::index::StepNumber;
use crate::core::problem::{Problem, Result, refuse};
use crate::core::program::Goal;
use crate::present::draw::{Company, Length, Palette, Paper, ViewKind, ViewState, parse_points};
use crate::present::export::{Figure, FileKind, parse_dpi, parse_steps};
use crate::present::render::Renderer;
use clap::{Args, ValueEnum};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Options {
    /// Where to write; - is standard output. Its ending chooses the kind of file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// What to write [default: what the ending of OUT implies]
    #[arg(long, ignore_case = true)]
    format: Option<Wanted>,
    #[command(flatten)]
    picture: Picture,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Pictures")]
struct Picture {
    /// Draw this view, rather than the plan diagram
    #[arg(long, ignore_case = true, value_parser = choice::<ViewKind>(ViewKind::NAMES, &["sweep"]))]
    view: Option<ViewKind>,
    /// Draw a view at this step [default: the last]
    #[arg(long, conflicts_with = "steps")]
    step: Option<usize>,
    /// The steps that a GIF plays, as in 3..7 [default: all]
    #[arg(long, value_name = "FIRST..LAST", value_parser = parse_steps)]
    steps: Option<RangeInclusive<StepNumber>>,
    /// Lay the picture out for a width, as in 3.3in, 85mm or 800px
    #[arg(long)]
    width: Option<Length>,
    /// The size of the smallest text
    #[arg(long, value_name = "POINTS", value_parser = parse_points)]
    font_size: Option<f64>,
    /// light, dark, or grey, in which meanings differ in lightness alone [default: light]
    #[arg(long)]
    palette: Option<Palette>,
    /// Leave out the title, the footer and the current step
    #[arg(long)]
    bare: bool,
    /// The resolution of a PNG or a GIF [default: 300 for a PNG whose width is not in pixels, or else 96]
    #[arg(long, value_parser = parse_dpi)]
    dpi: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Wanted {
    /// The plan diagram, as SVG unless OUT ends otherwise
    Svg,
    /// One view at one step: by default the chip, at the end
    View,
    /// The plan diagram, and a frame for each stage
    Storyboard,
    /// The plan diagram or --view, as PDF with its fonts
    Pdf,
    /// The plan diagram or --view, as PNG
    Png,
    /// A view's animation, with its captions
    Gif,
    /// The plan's stages, steps, choices and costs
    Json,
    /// The plan, for Graphviz
    Dot,
    /// Each tile's bytes, cycles and memory
    Csv,
    /// Every tile's time, for Perfetto or speedscope
    Trace,
    /// Poplar C++ that sets up the mapping and makes the call
    Cpp,
    /// The result, for NumPy
    Npy,
    /// The indices or values that a top-k carried, for NumPy
    Carried,
    /// The scenario with its data
    Scenario,
}

impl Wanted {
    /// What a file's ending implies, if it is one that says what a file holds.
    fn of_ending(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "svg" => Self::Svg,
            "pdf" => Self::Pdf,
            "png" => Self::Png,
            "gif" => Self::Gif,
            "json" => Self::Json,
            "dot" | "gv" => Self::Dot,
            "csv" => Self::Csv,
            "cpp" | "cc" | "cxx" | "hpp" => Self::Cpp,
            "npy" => Self::Npy,
            _ => return None,
        })
    }

    /// The one that its file's ending would imply.
    fn kind(self) -> Self {
        match self {
            Self::View | Self::Storyboard => Self::Svg,
            Self::Trace | Self::Scenario => Self::Json,
            Self::Carried => Self::Npy,
            other => other,
        }
    }

    fn name(self) -> String {
        self.to_possible_value().expect("none is hidden").get_name().to_owned()
    }

    fn picture_kind(self) -> Option<FileKind> {
        self.kind().name().parse().ok()
    }
}

/// Refuses a name that promises another kind of file than the one that `ending` names.
pub fn check_ending(path: &Path, ending: &str) -> Result<()> {
    const NEVER_WRITTEN: [&str; 9] =
        ["jpg", "jpeg", "webp", "eps", "tif", "tiff", "mp4", "xlsx", "npz"];
    let written = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_other = match Wanted::of_ending(path) {
        Some(implied) => implied.name() != ending,
        None => NEVER_WRITTEN.iter().any(|other| written == **other),
    };
    if is_other {
        refuse!(path.display().to_string(), "what is written here is .{ending}, so name it that");
    }
    Ok(())
}

impl Options {
    pub fn export(&self, input: &Input) -> Outcome {
        let implied = Wanted::of_ending(&self.output);
        let of_view = self.picture.view.is_some() || self.picture.step.is_some();
        let Some(wanted) = self.format.or(implied).or(of_view.then_some(Wanted::View)) else {
            let advice = "say what to write, with --format or an ending such as -o plan.svg, \
                          .pdf, .png or .gif";
            let cause = match self.output.extension() {
                Some(ending) => format!("tilescope cannot write .{}; {advice}", ending.display()),
                None => advice.to_owned(),
            };
            return Err(Problem::new(cause).into());
        };
        let own_kind = wanted.picture_kind();
        // The formats that are SVG by default say what is drawn, and leave the kind to the ending.
        let kind = match own_kind {
            Some(FileKind::Svg) => implied.and_then(Wanted::picture_kind).or(own_kind),
            _ => own_kind,
        };
        check_ending(&self.output, &kind.map_or(wanted.kind().name(), |kind| kind.to_string()))?;
        let contents = match kind {
            Some(kind) => self.picture.drawn(input, wanted, kind)?,
            None if self.picture == Picture::default() => written(input, wanted)?,
            None => {
                let cause = format!(
                    "{} is not a picture, so it takes none of a picture's options",
                    wanted.name()
                );
                return Err(Problem::at("--format", cause).into());
            }
        };
        input.write(&self.output, &contents)
    }
}

fn written(input: &Input, wanted: Wanted) -> Outcome<Vec<u8>> {
    let format = wanted.name().parse().map_err(Problem::our_fault)?;
    if !matches!(format, Format::Npy | Format::Carried) {
        return input.load()?.exported(format);
    }
    let mut loaded = input.load_for_values()?;
    require_one_result(input, &loaded.study)?;
    simulate(&mut loaded)?;
    loaded.exported(format)
}

impl Loaded {
    pub fn exported(&self, format: Format) -> Outcome<Vec<u8>> {
        let view = ViewState { operation: self.operation, ..ViewState::default() };
        let subject =
            Exported { study: &self.study, data: &self.data, company: Company::default() };
        match engine::export(&subject, format, &view)? {
            Export::File { contents, .. } => Ok(contents),
            Export::Scene { .. } => Err(Problem::our_fault("only the page paints scenes").into()),
        }
    }
}

impl Picture {
    fn drawn(&self, input: &Input, wanted: Wanted, kind: FileKind) -> Outcome<Vec<u8>> {
        let paper = Paper {
            width: self.width,
            font_size: self.font_size,
            palette: self.palette.unwrap_or_default(),
            is_bare: self.bare,
        };
        paper.validate().map_err(as_option)?;
        self.check_suits(kind)?;
        let mut loaded = input.load()?;
        let look = self.look(&loaded, wanted, kind)?;
        let figure = Figure { look, paper, kind, dpi: self.dpi, steps: self.steps.clone() };
        figure.validate().map_err(as_option)?;
        if figure.look.view != ViewKind::Dataflow && loaded.study.beyond_simulation().is_none() {
            simulate(&mut loaded)?;
        }
        let mut renderer = Renderer::default();
        let mut render = |job| renderer.render(job);
        let file =
            figure.file(&loaded.study, Company::default(), &mut render, &mut progress::reporter());
        Ok(file.map_err(as_option)?)
    }

    fn check_suits(&self, kind: FileKind) -> Result<()> {
        if self.steps.is_some() && kind != FileKind::Gif {
            refuse!("--steps", "only a GIF plays steps; --step chooses one to draw");
        }
        if self.step.is_some() && kind == FileKind::Gif {
            refuse!("--step", "a GIF plays a range of steps, such as --steps 3..7");
        }
        if self.dpi.is_some() && !kind.has_pixels() {
            refuse!("--dpi", "only a PNG or a GIF has a resolution");
        }
        Ok(())
    }

    fn look(&self, loaded: &Loaded, wanted: Wanted, kind: FileKind) -> Result<ViewState> {
        let Loaded { study, operation, .. } = loaded;
        let part = study.part(*operation);
        let has_steps = kind == FileKind::Gif || self.step.is_some();
        let view = match (wanted, self.view) {
            (Wanted::Storyboard, None | Some(ViewKind::Storyboard)) => ViewKind::Storyboard,
            (Wanted::Storyboard, Some(view)) => refuse!("--view", "{view} is not the storyboard"),
            (_, Some(view)) => view,
            (Wanted::View, None) => ViewKind::Chip,
            (_, None) if has_steps => ViewKind::first_for(&part.scenario),
            (_, None) => ViewKind::Dataflow,
        };
        if view == ViewKind::Network && !matches!(part.routine.goal, Goal::Ranking(_)) {
            refuse!("--view", "only a top-k has a network; a sum has --view partials");
        }
        if view == ViewKind::Messages && part.scenario.conv_reduce.is_none() {
            refuse!("--view", "only a convolution has a chart of messages; try --view traffic");
        }
        if self.step.is_some() && view.is_timeless() {
            files::note(format_args!(
                "--step changes nothing, as {view} is the same at every step"
            ));
        }
        let last = study.last_step();
        let step = self.step.map_or(last, StepNumber);
        if step > last {
            refuse!("--step", "this plan's steps are 0 to {last}");
        }
        Ok(ViewState { view, step, operation: *operation, ..ViewState::default() })
    }
}

/// A figure's problems are placed by the names of its settings, which are those of the options.
fn as_option(problem: Problem) -> Problem {
    if problem.place.is_empty() {
        problem
    } else {
        Problem { place: format!("--{}", problem.place), ..problem }
    }
}
