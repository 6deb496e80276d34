//! `tilescope export`: what its options ask for, and the writing of that.

use super::failure::CommandResult;
use super::files;
use super::input::InputArgs;
use crate::core::index::{OperationIndex, StepNumber};
use crate::core::problem::{Problem, Result, refuse};
use crate::core::scenario::Workload;
use crate::present::draw::{Length, Omissions, Palette, Paper, ViewKind, ViewState, parse_points};
use crate::present::explain::OperationTable;
use crate::present::export::{Figure, FileKind, Format, operations_csv, parse_dpi, parse_steps};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use std::ops::RangeInclusive;
use std::path::PathBuf;

#[derive(Args)]
pub struct Options {
    /// The output file, or - for standard output. Its extension chooses the file type
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// What to write [default: implied by the extension of OUT]
    #[arg(long, ignore_case = true)]
    format: Option<FormatOption>,
    #[command(flatten)]
    picture: Picture,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Pictures")]
struct Picture {
    /// Draw this view, rather than the plan diagram
    #[arg(long, ignore_case = true, value_parser = view_parser())]
    view: Option<ViewKind>,
    /// Draw a view at this step [default: the last]
    #[arg(long, conflicts_with = "steps")]
    step: Option<usize>,
    /// The steps that a GIF plays, as in 3..7 [default: all]
    #[arg(long, value_name = "FIRST..LAST", value_parser = parse_steps)]
    steps: Option<RangeInclusive<StepNumber>>,
    /// The width of the picture, such as 3.3in, 85mm or 800px
    #[arg(long)]
    width: Option<Length>,
    /// The maximum height, such as 2.5in. Detail is left out until the picture fits
    #[arg(long)]
    height: Option<Length>,
    /// The size of the smallest text
    #[arg(long, value_name = "POINTS", value_parser = parse_points)]
    font_size: Option<f64>,
    /// light, dark, or grey for printing in black and white [default: light]
    #[arg(long)]
    palette: Option<Palette>,
    /// Leave out the title, the caption and the footer
    #[arg(long)]
    bare: bool,
    /// Leave out any of: legend, reasons (why each stage exists), path (the highlighted value). Separate them with commas
    #[arg(long, value_name = "PARTS")]
    without: Option<Omissions>,
    /// The resolution of a PNG or a GIF [default: 300 for a PNG whose width is not in pixels, or else 96]
    #[arg(long, value_parser = parse_dpi)]
    dpi: Option<u32>,
}

/// Only the page has a sweep to draw.
fn view_parser() -> impl TypedValueParser<Value = ViewKind> {
    let views = ViewKind::ALL.iter().filter(|&&view| view != ViewKind::Sweep);
    let names = views.flat_map(|view| view.spellings());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<ViewKind>())
}

/// The values of `--format`.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FormatOption {
    /// The plan diagram, as SVG unless the extension of OUT says otherwise
    Svg,
    /// One view at one step; by default, the chip view at the last step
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
    /// Each operation's cycles, peak memory, error in half and overflows, as CSV
    Operations,
    /// Each tile's timeline, for Perfetto or speedscope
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

impl Options {
    pub fn export(&self, input: &InputArgs) -> CommandResult {
        let chosen = self.chosen_format()?;
        let figure = |kind| self.figure(input, chosen, kind);
        let data = |format| self.data(input, format);
        let contents = match chosen {
            // These say what is drawn, and leave the kind of file to its ending.
            FormatOption::Svg | FormatOption::View | FormatOption::Storyboard => {
                let implied = files::ending(&self.output).and_then(|ending| ending.parse().ok());
                figure(implied.unwrap_or(FileKind::Svg))
            }
            FormatOption::Pdf => figure(FileKind::Pdf),
            FormatOption::Png => figure(FileKind::Png),
            FormatOption::Gif => figure(FileKind::Gif),
            FormatOption::Json => data(Format::Json),
            FormatOption::Dot => data(Format::Dot),
            FormatOption::Csv => data(Format::Csv),
            FormatOption::Operations => self.operations(input),
            FormatOption::Trace => data(Format::Trace),
            FormatOption::Cpp => data(Format::Cpp),
            FormatOption::Npy => data(Format::Npy),
            FormatOption::Carried => data(Format::Carried),
            FormatOption::Scenario => data(Format::Scenario),
        };
        input.write(&self.output, &contents?)
    }

    /// What `--format` says, or else what the output's ending or a view's options imply.
    fn chosen_format(&self) -> Result<FormatOption> {
        const ADVICE: &str = "say what to write, with --format or a file extension such as -o plan.svg, .pdf, .png or .gif";
        let ending = files::ending(&self.output);
        let implied = ending.and_then(|ending| FormatOption::from_str(&ending, false).ok());
        let of_view = self.picture.view.is_some() || self.picture.step.is_some();
        match (self.format.or(implied), self.output.extension()) {
            (Some(format), _) => Ok(format),
            (None, _) if of_view => Ok(FormatOption::View),
            (None, Some(ending)) => {
                refuse!("", "tilescope cannot write .{}; {ADVICE}", ending.display())
            }
            (None, None) => refuse!("", "{ADVICE}"),
        }
    }

    /// Refuses the options that do not suit a file of data.
    fn check_data(&self, format: &str, extension: &str) -> Result<()> {
        files::check_ending(&self.output, extension)?;
        if self.picture != Picture::default() {
            refuse!(
                "--format",
                "{format} is not a picture, so it takes none of a picture's options"
            );
        }
        Ok(())
    }

    fn operations(&self, input: &InputArgs) -> Result<Vec<u8>> {
        self.check_data("operations", "csv")?;
        let mut loaded = input.load()?;
        let table = OperationTable::of(&loaded.study);
        Ok(operations_csv(&table, &loaded.half_runs(&table)).into())
    }

    fn data(&self, input: &InputArgs, format: Format) -> Result<Vec<u8>> {
        self.check_data(format.name(), format.extension())?;
        if !matches!(format, Format::Npy | Format::Carried) {
            return input.load()?.export(&format.into());
        }
        let mut loaded = input.load_if(|workload| {
            input.require_room_for_result(workload)?;
            input.require_one_result(workload)
        })?;
        loaded.study.turn_to_operation(loaded.operation);
        loaded.simulate()?;
        loaded.export(&format.into())
    }

    fn figure(&self, input: &InputArgs, chosen: FormatOption, kind: FileKind) -> Result<Vec<u8>> {
        files::check_ending(&self.output, kind.name())?;
        let picture = &self.picture;
        let mut figure = picture.figure(chosen, kind)?;
        let operation = input.operation();
        let mut loaded = input.load_if(|workload| picture.check_view(workload, operation))?;
        let study = &loaded.study;
        let view = picture.view(chosen, kind)?;
        let view = view.unwrap_or_else(|| ViewKind::first_for(&study.workload, operation));
        let step = picture.step(view, study.last_step())?;
        figure.state = ViewState { view, step, operation, ..ViewState::default() };
        let drawn = study.program.group(figure.state.shown_group(study)).members[0].operation;
        if study.too_large().is_some() {
            loaded.study.turn_to_operation(drawn);
        }
        if view != ViewKind::Dataflow && loaded.study.too_large().is_none() {
            loaded.simulate()?;
        }
        loaded.export(&figure.into()).map_err(as_option)
    }
}

impl Picture {
    /// The figure as far as the options alone decide it, refused if no plan could make it right.
    fn figure(&self, chosen: FormatOption, kind: FileKind) -> Result<Figure> {
        self.check_suits(kind)?;
        let paper = Paper {
            width: self.width,
            font_size: self.font_size,
            palette: self.palette.unwrap_or_default(),
            is_bare: self.bare,
            height: self.height,
            omits: self.without.unwrap_or_default(),
        };
        let view = self.view(chosen, kind)?.unwrap_or(ViewKind::Chip);
        let state = ViewState { view, ..ViewState::default() };
        let figure = Figure { state, paper, kind, dpi: self.dpi, steps: self.steps.clone() };
        figure.validate().map_err(as_option)?;
        Ok(figure)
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

    /// The view to draw. It is `None` if that is whichever view the operation opens on.
    fn view(&self, chosen: FormatOption, kind: FileKind) -> Result<Option<ViewKind>> {
        let has_steps = kind == FileKind::Gif || self.step.is_some();
        Ok(Some(match (chosen, self.view) {
            (FormatOption::Storyboard, None | Some(ViewKind::Storyboard)) => ViewKind::Storyboard,
            (FormatOption::Storyboard, Some(view)) => {
                refuse!("--view", "{view} is not the storyboard")
            }
            (_, Some(view)) => view,
            (FormatOption::View, None) => ViewKind::Chip,
            (_, None) if has_steps => return Ok(None),
            (_, None) => ViewKind::Dataflow,
        }))
    }

    fn check_view(&self, workload: &Workload, operation: OperationIndex) -> Result<()> {
        if self.view == Some(ViewKind::Network) && !workload.is_ranking(operation) {
            refuse!("--view", "only a top-k has a network; a sum has --view partials");
        }
        let is_convolution = workload.operation(operation).conv().is_some();
        if self.view == Some(ViewKind::Messages) && !is_convolution {
            refuse!("--view", "only a convolution has a chart of messages; try --view traffic");
        }
        Ok(())
    }

    fn step(&self, view: ViewKind, last: StepNumber) -> Result<StepNumber> {
        if self.step.is_some() && view.is_timeless() {
            files::note(format_args!(
                "--step changes nothing, as {view} is the same at every step"
            ));
        }
        let step = self.step.map_or(last, StepNumber);
        if step > last {
            refuse!("--step", "this plan's steps are 0 to {last}");
        }
        Ok(step)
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
