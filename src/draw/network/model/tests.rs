//! The model, held against the program and its simulation.
