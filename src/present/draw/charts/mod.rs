//! Charts of memory, traffic, messages and sweeps, each with a figure under the pointer.

mod backend;
mod limits;
mod memory;
mod messages;
mod plot;
mod sweep;
mod traffic;

pub(super) use memory::Memory;
pub(super) use messages::Messages;
pub(super) use sweep::Sweep;
pub(super) use traffic::Traffic;
