//! Everything that can be tested without a browser, as one program.

mod advice;
mod calls;
mod checker;
mod chip_view;
mod command_line;
mod copies;
mod cycles;
#[path = "../facets/derive/mod.rs"]
mod facets;
mod faults;
mod figures;
mod functions;
mod generate;
mod habits;
mod inputs;
mod ipus;
mod kernels;
mod network_view;
mod networks;
mod outcome;
mod partials;
mod pictures;
mod readers;
mod recorded;
mod reductions;
mod regions;
mod scale;
mod scenes;
mod schema;
mod search;
mod sentences;
mod starter;
mod store;
mod structure;
mod support;
mod what_if;
