//! The `tilescope` command.

mod advise;
mod commands;
mod export;
mod failure;
mod files;
mod input;
mod progress;
mod session;
mod sweep;

use crate::app::store::Assignment;
use crate::present::advise::Freedom;
use clap::{CommandFactory, Parser, Subcommand};
use failure::{CommandResult, Failure};
use input::InputArgs;
use std::path::PathBuf;
use std::process::ExitCode;

/// Shows how Graphcore's PopLibs runs a reduction, a top-k, a softmax or a norm on an IPU.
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
        input: InputArgs,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// First check that the plan sends every value to the right place
        #[arg(long)]
        check: bool,
    },
    /// Simulate a scenario, and compare its result with a 64-bit reference
    Run {
        #[command(flatten)]
        input: InputArgs,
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
        input: InputArgs,
        #[command(flatten)]
        options: export::Options,
    },
    /// List the bottlenecks, and search for a faster call or mapping
    Advise {
        #[command(flatten)]
        input: InputArgs,
        /// Also suggest changes that lose accuracy, or change the order of a top-k's results
        #[arg(long)]
        allow_different_result: bool,
        /// Assume that no call depends on an earlier one, so calls on different tensors may be fused
        #[arg(long)]
        independent: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Vary a setting of a scenario, and write the cost of each plan as CSV
    Sweep {
        #[command(flatten)]
        input: InputArgs,
        /// A key and its values, such as target.tiles=1,2,4 or top_k.k=30..34. Repeat it to plan every combination
        #[arg(long, value_name = "KEY=VALUES", required = true)]
        vary: Vec<sweep::Varied>,
        /// The output file, or - for standard output
        #[arg(short, long, value_name = "OUT", default_value = "-")]
        output: PathBuf,
    },
    /// Print a built-in example, or list them
    Example {
        name: Option<String>,
        /// Change a key of the example, as in target.tiles=16
        #[arg(long, value_name = "KEY=VALUE", requires = "name")]
        set: Vec<Assignment>,
    },
    /// Print the Python file that records a PyTorch model; save it as tilescope_recorder.py
    Recorder,
    /// Print the JSON Schema of scenario files
    Schema,
    /// Print a shell's completions, as in `source <(tilescope completions bash)`
    Completions { shell: clap_complete::Shell },
}

fn perform(command: Command) -> CommandResult {
    match command {
        Command::Plan { input, json, check } => commands::plan(&input, json, check),
        Command::Run { input, output, json } => commands::run(&input, output.as_deref(), json),
        Command::Export { input, options } => options.export(&input),
        Command::Advise { input, allow_different_result, independent, json } => {
            let freedom = Freedom {
                may_change_result: allow_different_result,
                are_calls_independent: independent,
            };
            advise::advise(&input, freedom, json)
        }
        Command::Sweep { input, vary, output } => sweep::sweep(&input, &vary, &output),
        Command::Example { name: None, .. } => commands::list_examples(),
        Command::Example { name: Some(name), set } => commands::print_example(&name, &set),
        Command::Recorder => files::print(include_str!("../../../static/tilescope_recorder.py")),
        Command::Schema => files::print(format!("{:#}\n", crate::core::scenario::schema())),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "tilescope", &mut script);
            files::print(script)
        }
    }
}

pub fn main() -> ExitCode {
    let (cause, status) = match perform(Arguments::parse().command) {
        Ok(()) | Err(Failure::PipeClosed) => return ExitCode::SUCCESS,
        Err(Failure::BadInput(problem)) => (problem.to_string(), 2),
        Err(Failure::Other(cause)) => (cause, 1),
    };
    files::tell(format_args!("tilescope: {cause}"));
    ExitCode::from(status)
}
