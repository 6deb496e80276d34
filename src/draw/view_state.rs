//! What the reader has chosen to look at.

use super::{Camera, Point};
use crate::named::named;
use crate::study::Selection;
use serde::{Deserialize, Serialize};

named! {
    #[derive(Default)]
    pub enum ViewKind {
        #[default]
        Chip = "chip",
        Dataflow = "dataflow",
        Network = "network",
        Timeline = "timeline",
        Charts = "charts",
        Memory = "memory",
        Cycles = "cycles",
        Traffic = "traffic",
        Messages = "messages",
        Storyboard = "storyboard",
        Sweep = "sweep",
    }
}

named! {
    /// What the chip's tiles are coloured by.
    #[derive(Default)]
    pub enum Colouring {
        #[default]
        Activity = "activity",
        Memory = "memory",
        Cycles = "cycles",
        Sent = "sent",
        Received = "received",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewState {
    pub view: ViewKind,
    pub step: usize,
    pub selection: Option<Selection>,
    pub colouring: Colouring,
    /// The batch row of the network view.
    pub row: usize,
    /// One for each kind of pane.
    pub cameras: [Camera; 5],
    pub size: Point,
    pub dark: bool,
}
