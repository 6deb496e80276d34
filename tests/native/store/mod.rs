//! The store, driven as the page drives it.

mod browser;
mod calls;
mod chains;
mod code;
mod dims;
mod editing;
mod figure;
mod interleaving;
mod keeping;
mod layouts;
mod lessons;
mod links;
mod models;
mod modes;
mod page;
mod sentence;
mod table;
mod workers;
