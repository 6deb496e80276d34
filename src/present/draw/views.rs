//! The list of views. A new view needs a name in [`ViewKind`], a line here, and a folder of its own.

use super::view::View;
use super::{ViewKind, charts, chip, groups, layer, network, partials, plan, storyboard, timeline};
use crate::core::index::OperationIndex;
use crate::core::program::Goal;
use crate::core::scenario::Workload;

/// The Chip view has room for the values on this many tiles.
const MOST_TILES_WITH_NUMBERS: usize = 16;

impl ViewKind {
    pub(super) fn view(self) -> &'static dyn View {
        match self {
            Self::Chip => &chip::ChipView,
            Self::Partials => &partials::PartialsView,
            Self::Layer => &layer::LayerView,
            Self::Groups => &groups::GroupsView,
            Self::Dataflow => &plan::PlanView,
            Self::Network => &network::NetworkView,
            Self::Timeline => &timeline::TimelineView,
            Self::Storyboard => &storyboard::StoryboardView,
            Self::Sweep => &charts::SweepView,
            Self::Memory => &charts::MemoryView,
            Self::Traffic => &charts::TrafficView,
            Self::Messages => &charts::MessagesView,
        }
    }

    /// Partials and Network stand for whichever view suits a call. A chain has calls of several kinds,
    /// and a link or a comparison may ask for the network of a plan that has none.
    pub(super) fn view_of_call(self, goal: &Goal) -> &'static dyn View {
        match self {
            Self::Partials | Self::Network => layer::view_of(goal),
            _ => self.view(),
        }
    }

    /// Whether it shows only the chosen operation's group, rather than them all.
    pub fn shows_one_group(self) -> bool {
        self.view().shows_one_group()
    }

    /// Whether it is the same at every step.
    pub fn is_timeless(self) -> bool {
        self.view().is_timeless()
    }

    /// The views that the page offers as tabs for a scenario, with their labels.
    pub fn tabs(is_network: bool) -> Vec<(Self, &'static str)> {
        let own =
            if is_network { (Self::Network, "Network") } else { (Self::Partials, "Partials") };
        vec![(Self::Chip, "Chip"), own, (Self::Timeline, "Timeline"), (Self::Memory, "Charts")]
    }

    /// Whether the Chip view needs a tab. On many tiles, the other views already show the chip.
    pub fn has_chip_tab(workload: &Workload) -> bool {
        workload.target().tiles <= MOST_TILES_WITH_NUMBERS
    }

    /// The view that new work opens in: the chip itself, if there is room on it for every number.
    pub fn first_for(workload: &Workload, operation: OperationIndex) -> Self {
        const MOST_NUMBERS: usize = 256;
        // The scenario may not be valid, so its size may overflow.
        let numbers =
            workload.input(operation).shape.iter().copied().fold(1, usize::saturating_mul);
        let has_room = Self::has_chip_tab(workload) && numbers <= MOST_NUMBERS;
        if workload.is_chain() {
            Self::Layer
        } else if workload.is_ranking(operation) {
            Self::Network
        } else if has_room {
            Self::Chip
        } else {
            Self::Partials
        }
    }
}
