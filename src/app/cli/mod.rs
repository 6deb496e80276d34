//! The `tilescope` command.

mod advise;
mod commands;
mod export;
mod files;
mod progress;
mod session;
mod sweep;

use crate::app::store::{Assignment, Document};
use crate::core::problem::Problem;
use crate::core::scenario::limits::OPERATIONS;
use clap::builder::{
    BoolishValueParser, PossibleValuesParser, RangedU64ValueParser, TypedValueParser,
};
use clap::{Args, Parser, Subcommand};
use std::path::PathBuf;
use std::process::ExitCode;

/// Shows what PopLibs does with a reduction, a convolution's partial sums or a top-k on a Graphcore IPU.
#[derive(Parser)]
#[command(name = "tilescope", version, after_help = AFTER_HELP, max_term_width = files::LINE_WIDTH)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Start from an example:
  tilescope example                                 list them
  tilescope example gpt2-layer-norm > norm.json     save one to edit
  tilescope export norm.json --width 3.3in -o plan.pdf
  tilescope example softmax | tilescope advise -

Exit status: 0 on success, 2 for bad input, and 1 for any other failure.";

#[derive(Subcommand)]
enum Command {
    /// Plan a scenario, and show its stages, choices and estimated costs
    Plan {
        #[command(flatten)]
        input: Input,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// First prove that each input reaches its own output exactly once
        #[arg(long)]
        check: bool,
    },
    /// Simulate a scenario, and show its result against a 64-bit reference
    Run {
        #[command(flatten)]
        input: Input,
        /// Write the result as .npy
        #[arg(short, long, value_name = "FILE.npy")]
        output: Option<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Write a figure, an animation, the plan, a trace, results or Poplar C++
    Export {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: export::Options,
    },
    /// Say where the cycles go, and search for a faster call or mapping
    Advise {
        #[command(flatten)]
        input: Input,
        /// Also try half partials, an unstable top-k and other orders
        #[arg(long)]
        allow_different_result: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Plan a scenario for each of some values, and write the costs as CSV
    Sweep {
        #[command(flatten)]
        input: Input,
        /// A key path and its values, as in target.tiles=1,2,4 or top_k.k=30..34; several give every combination
        #[arg(long, value_name = "KEY=VALUES", required = true)]
        vary: Vec<sweep::Varied>,
        /// Where to write; - is standard output
        #[arg(short, long, value_name = "OUT", default_value = "-")]
        output: PathBuf,
    },
    /// Print a built-in example, or list them
    Example {
        name: Option<String>,
        /// Change a key of the example, as in target.tiles=16
        #[arg(long, value_name = "KEY=VALUE", requires = "name")]
        set: Vec<Setting>,
    },
    /// Print the JSON Schema of scenario files
    Schema,
    /// Print a shell's completions, as in `source <(tilescope completions bash)`
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
struct Input {
    /// A scenario file; - is standard input
    file: PathBuf,
    /// Change a key first, as in target.tiles=16 or tensor.shape=512x768; null removes it
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Setting>,
    /// Of several operations: the one that --set, --data, --mapping, .npy results and views are about, from 1
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=OPERATIONS as u64))]
    operation: Option<usize>,
    /// The input's values and shape: .npy, .npz, safetensors, a table or a printed tensor
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// The input's getTileMapping, as JSON or in braces; it is read through the scenario's view
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    /// With --data: which array of an .npz or safetensors file to take
    #[arg(long, value_name = "NAME", requires = "data")]
    array: Option<String>,
    /// With --data: whether the table's first row holds headings
    #[arg(long, value_name = "yes|no", requires = "data", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
    /// With --data: whether the table's first column is an index
    #[arg(long, value_name = "yes|no", requires = "data", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    index: Option<bool>,
    /// With --data: whether a comma is a decimal mark
    #[arg(long, value_name = "yes|no", requires = "data", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    decimal_comma: Option<bool>,
}

/// One `--set`.
#[derive(Clone)]
struct Setting {
    key: String,
    value: String,
}

impl std::str::FromStr for Setting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, as in target.tiles=16")?;
        Ok(Self { key: key.trim().to_owned(), value: value.to_owned() })
    }
}

impl Setting {
    fn for_document(&self, document: &Document) -> crate::core::problem::Result<Assignment> {
        let assignment = document.assignment(&self.key, &self.value);
        assignment.map_err(|problem| Problem::at("--set", problem.to_string()))
    }
}

fn choice<T>(
    names: &'static [&'static str],
    page_only: &'static [&'static str],
) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = String> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names.iter().filter(|name| !page_only.contains(name)))
        .try_map(|name| name.parse())
}

enum Failure {
    BadInput(Problem),
    Other(String),
    /// Whatever reads the output has stopped, as `head` does.
    PipeClosed,
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        if problem.is_our_fault {
            Self::Other(problem.to_string())
        } else {
            Self::BadInput(problem)
        }
    }
}

pub fn main() -> ExitCode {
    let (cause, status) = match commands::perform(Arguments::parse().command) {
        Ok(()) | Err(Failure::PipeClosed) => return ExitCode::SUCCESS,
        Err(Failure::BadInput(problem)) => (problem.to_string(), 2),
        Err(Failure::Other(cause)) => (cause, 1),
    };
    files::tell(format_args!("tilescope: {cause}"));
    ExitCode::from(status)
}
