//! The pictures of a network.
