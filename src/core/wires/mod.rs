//! Reads a network's program as wires: one batch row at one step, with its rounds, its keys and the
//! one key that is followed. The pictures of a network and their captions are both made from this.

mod followed;
mod meeting;
mod network;
mod round;
mod runs;
mod section;
#[cfg(test)]
mod tests;

pub use followed::FollowedKey;
pub use meeting::{Entrant, Meeting};
pub use network::{Key, RoundState, RowNetwork};
pub use round::RowRound;
pub use runs::{KeyRun, Profile, RunShape, Window};
pub use section::{NetworkSection, SectionJob};
