//! Everything that can be tested without a browser, as one program.

mod advice;
mod checker;
mod command_line;
mod cycles;
mod engine;
#[path = "../facets/derive/mod.rs"]
mod facets;
mod faults;
mod functions;
mod generate;
mod networks;
mod pictures;
mod readers;
mod recorded;
mod reductions;
mod scale;
mod support;
