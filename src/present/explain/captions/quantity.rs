//! The words of a chip that is shaded by a quantity.

use super::Caption;
use super::tiles::key;
use crate::core::ipu::{Target, Tile};
use crate::core::words::{count, plural};
use crate::present::explain::text;
use std::ops::RangeInclusive;

/// What there is a number of for each tile.
#[derive(Clone, Copy, PartialEq)]
pub enum Measured {
    StepCycles,
    Swaps,
    Memory,
    AllCycles,
    Sent,
    Received,
}

impl Measured {
    /// The first of the tiles that have the most, unless none has any.
    pub fn leader(amounts: &[u64]) -> Option<Tile> {
        let most = amounts.iter().max().filter(|&&most| most > 0)?;
        amounts.iter().position(|amount| amount == most).map(Tile::new)
    }

    fn name(self) -> &'static str {
        match self {
            Self::StepCycles => "cycles of work in this step",
            Self::Swaps => "pairs swapped in this round",
            Self::Memory => "memory in use at this step",
            Self::AllCycles => "cycles of work in all steps",
            Self::Sent => "bytes sent in all steps",
            Self::Received => "bytes received in all steps",
        }
    }

    /// What follows the chip's name.
    pub fn shading(self, target: Target) -> String {
        format!("{}, shaded by {}", key(target), self.name())
    }

    fn unit(self) -> &'static str {
        match self {
            Self::StepCycles | Self::AllCycles => "cycle",
            Self::Swaps => "swap",
            Self::Memory | Self::Sent | Self::Received => "byte",
        }
    }

    /// The mark of an estimate.
    fn mark(self) -> &'static str {
        match self {
            Self::StepCycles | Self::AllCycles | Self::Memory => "≈",
            Self::Swaps | Self::Sent | Self::Received => "",
        }
    }

    pub fn amount(self, amount: u64) -> String {
        format!("{}{}", self.mark(), plural(amount, self.unit()))
    }

    pub fn on_tile(self, tile: Tile, amount: u64) -> String {
        format!("{tile}: {}", self.amount(amount))
    }

    pub fn class(self, class: &RangeInclusive<u64>, tiles: usize) -> String {
        let (least, most) = class.clone().into_inner();
        let from = if least < most { format!("{}–", count(least)) } else { String::new() };
        format!("{}{from}{} ({})", self.mark(), plural(most, self.unit()), plural(tiles, "tile"))
    }

    /// `amounts` has one for each tile.
    pub fn caption(self, amounts: &[u64]) -> Caption {
        let name = self.name();
        let Some(leader) = Self::leader(amounts) else {
            return Caption {
                headline: format!("No tile has any {name}"),
                why: Default::default(),
            };
        };
        let most = amounts[leader.index()];
        let who = match amounts.iter().filter(|&&amount| amount == most).count() {
            1 => format!("Tile {} has", leader.index()),
            tied => format!("{} tiles have", count(tied)),
        };
        let mean = amounts.iter().sum::<u64>() / amounts.len() as u64;
        let among = plural(amounts.len(), "tile");
        let why = format!(", against a mean of about {} over {among}.", count(mean));
        Caption {
            headline: format!("{who} the most {name}"),
            why: text![format!("That is {} on ", self.amount(most)), leader, why],
        }
    }
}
