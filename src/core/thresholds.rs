//! The few thresholds that shape a plan. A scenario may change them, to ask what if PopLibs chose
//! otherwise.

use crate::core::ipu::WORKERS;
use crate::core::named::named;
use crate::core::problem::{Result, refuse};
use crate::core::words::count;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

named! {
    /// Each is named by its key in [`PlannerOptions`].
    pub enum Threshold {
        MaxPartialsPerColumn = "max_partials_per_column",
        ShortcutTilesPercent = "shortcut_tiles_percent",
        ShortcutDepthFactor = "shortcut_depth_factor",
        GrainVectors = "grain_vectors",
        MinOutputVectors = "min_output_vectors",
        ConvTwoStageDepth = "conv_two_stage_depth",
        ConvThreeStageDepth = "conv_three_stage_depth",
        MinWorkersPerGroup = "min_workers_per_group",
    }
}

/// Thresholds other than PopLibs'. With any of them changed, the plan is not PopLibs'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object of thresholds")]
pub struct PlannerOptions {
    #[serde(skip_serializing_if = "Option::is_none")]
    max_partials_per_column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shortcut_tiles_percent: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shortcut_depth_factor: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grain_vectors: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_output_vectors: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conv_two_stage_depth: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conv_three_stage_depth: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_workers_per_group: Option<usize>,
}

impl Threshold {
    pub const OF_REDUCTION: &[Self] = &[
        Self::MaxPartialsPerColumn,
        Self::ShortcutTilesPercent,
        Self::ShortcutDepthFactor,
        Self::GrainVectors,
        Self::MinOutputVectors,
    ];
    pub const OF_CONVOLUTION: &[Self] = &[Self::ConvTwoStageDepth, Self::ConvThreeStageDepth];

    /// What PopLibs 3.4 has.
    pub const fn usual(self) -> usize {
        match self {
            Self::MaxPartialsPerColumn => 64,
            Self::ShortcutTilesPercent => 75,
            Self::ShortcutDepthFactor | Self::GrainVectors => 2,
            Self::MinOutputVectors => 4,
            Self::ConvTwoStageDepth => 16,
            Self::ConvThreeStageDepth => 125,
            Self::MinWorkersPerGroup => 1,
        }
    }

    /// Any lower, and a stage could be left with nothing to reduce.
    pub fn range(self) -> RangeInclusive<usize> {
        const DEEPEST: usize = 32_768;
        match self {
            Self::MaxPartialsPerColumn => 2..=DEEPEST,
            Self::ShortcutTilesPercent => 0..=100,
            Self::ShortcutDepthFactor => 0..=64,
            Self::GrainVectors => 1..=64,
            Self::MinOutputVectors => 1..=1024,
            Self::ConvTwoStageDepth => 4..=DEEPEST,
            Self::ConvThreeStageDepth => 8..=DEEPEST,
            Self::MinWorkersPerGroup => 1..=WORKERS,
        }
    }

    /// Its key path in a scenario.
    pub fn path(self) -> String {
        format!("planner.{self}")
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::MaxPartialsPerColumn => "Partials per column",
            Self::ShortcutTilesPercent => "Shortcut: % of tiles",
            Self::ShortcutDepthFactor => "Shortcut: × √tiles",
            Self::GrainVectors => "Vectors per grain",
            Self::MinOutputVectors => "Output vectors per tile",
            Self::ConvTwoStageDepth => "Depth for two stages",
            Self::ConvThreeStageDepth => "Depth for three stages",
            Self::MinWorkersPerGroup => "Workers per group",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::MaxPartialsPerColumn => "A middle stage is added while columns average more.",
            Self::ShortcutTilesPercent => {
                "No stage is added if more of the tiles hold partials, and columns are shallow."
            }
            Self::ShortcutDepthFactor => {
                "A column is shallow under this. 0 turns the shortcut off."
            }
            Self::GrainVectors => "Columns of a sum that stay together. Other ops get half.",
            Self::MinOutputVectors => "The least that a tile takes in an evenly spread last stage.",
            Self::ConvTwoStageDepth => "A convolution's partials get two stages from this depth.",
            Self::ConvThreeStageDepth => "A convolution's partials get three from this depth.",
            Self::MinWorkersPerGroup => "The least share of a tile that a reduceMany group gets.",
        }
    }
}

impl PlannerOptions {
    fn slot(&mut self, threshold: Threshold) -> &mut Option<usize> {
        match threshold {
            Threshold::MaxPartialsPerColumn => &mut self.max_partials_per_column,
            Threshold::ShortcutTilesPercent => &mut self.shortcut_tiles_percent,
            Threshold::ShortcutDepthFactor => &mut self.shortcut_depth_factor,
            Threshold::GrainVectors => &mut self.grain_vectors,
            Threshold::MinOutputVectors => &mut self.min_output_vectors,
            Threshold::ConvTwoStageDepth => &mut self.conv_two_stage_depth,
            Threshold::ConvThreeStageDepth => &mut self.conv_three_stage_depth,
            Threshold::MinWorkersPerGroup => &mut self.min_workers_per_group,
        }
    }

    pub fn get(mut self, threshold: Threshold) -> usize {
        self.slot(threshold).unwrap_or(threshold.usual())
    }

    pub fn set(&mut self, threshold: Threshold, value: usize) {
        *self.slot(threshold) = (value != threshold.usual()).then_some(value);
    }

    /// Those that differ from PopLibs'.
    pub fn changed(self) -> impl Iterator<Item = Threshold> {
        Threshold::ALL.iter().copied().filter(move |&it| self.get(it) != it.usual())
    }

    pub fn is_poplibs(&self) -> bool {
        self.changed().next().is_none()
    }

    pub fn validate(self) -> Result<()> {
        for threshold in self.changed() {
            let range = threshold.range();
            if !range.contains(&self.get(threshold)) {
                refuse!(
                    threshold.path(),
                    "must be from {} to {}",
                    range.start(),
                    count(range.end())
                );
            }
        }
        Ok(())
    }
}
