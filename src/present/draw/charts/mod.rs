//! Charts of memory, traffic, messages and sweeps, each with a figure under the pointer.

mod backend;
mod limits;
mod memory;
mod messages;
mod plot;
mod sweep;
mod traffic;

pub(super) use memory::MemoryView;
pub(super) use messages::MessagesView;
pub(super) use sweep::SweepView;
pub(super) use traffic::TrafficView;
