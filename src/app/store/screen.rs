//! What is on screen besides the document.

use crate::app::engine::SideTab;
use crate::core::problem::Problem;
use crate::present::advise::{Axis, SweepRange};
use crate::present::draw::ViewState;
use crate::present::explain::TableOptions;
use serde::{Deserialize, Serialize};

/// Links and records hold it, so that they open on the same picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Screen {
    #[serde(flatten)]
    pub view: ViewState,
    /// What the drawer shows, or `None` if it is closed.
    pub tab: Option<SideTab>,
    /// The sweep's points are worked out again, so only what was swept is kept.
    pub sweep: Option<SweepSetting>,
    /// The table of operations takes the place of the picture.
    pub shows_table: bool,
    pub arrangement: TableOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SweepSetting {
    pub axis: Axis,
    #[serde(flatten)]
    pub reach: SweepRange,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Examples,
    Figure,
    /// The formats that the Export menu does not list itself.
    Formats,
    Help,
    Lessons,
    Share {
        fragment: String,
        data_left_out: bool,
    },
    Mapping {
        text: String,
        problem: Option<Problem>,
    },
    /// How the last file was read, or what is in doubt about it.
    Reading,
}

impl Screen {
    /// Without what belongs to this reader's own window.
    pub(super) fn to_share(&self) -> Self {
        Self { view: self.view.clone().on_screen_of(&ViewState::default()), ..self.clone() }
    }

    /// The panels stay as they are, unless they were about the last work.
    pub(super) fn for_new_work(&self) -> Self {
        let tab = self.tab.filter(|tab| !matches!(tab, SideTab::Selection | SideTab::Sweep));
        Self { tab, ..Self::default() }
    }
}
