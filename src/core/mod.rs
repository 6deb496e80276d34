//! Scenarios, their plans, and the numbers that follow from a plan. It knows nothing of how they
//! are presented.

pub mod check;
pub mod cost;
pub mod funnel;
pub mod index;
pub mod ipu;
pub mod layout;
pub mod named;
pub mod plan;
pub mod problem;
pub mod program;
pub mod scenario;
pub mod sim;
pub mod study;
pub mod thresholds;
pub mod wires;
pub mod words;
