use crate::ipu::ElementType;
use crate::named::named;

named! {
    pub enum StageKind {
        LocalToOutput = "local_to_output",
        Local = "local",
        Intermediate = "intermediate",
        Output = "output",
        Map = "map",
        Fill = "fill",
        Empty = "empty",
        ConvSum = "conv_sum",
        Cast = "cast",
        Build = "build",
        MergeAndDiscard = "merge_and_discard",
        Resort = "re_sort",
    }
}

/// A few steps with one purpose.
#[derive(Clone, Debug)]
pub struct Stage {
    pub kind: StageKind,
    pub title: String,
    /// What it is handed, before any cast, and what it leaves.
    pub input: ElementType,
    pub output: ElementType,
    /// The first says why the stage exists.
    pub decisions: Vec<Decision>,
}

impl Stage {
    /// A figure that one of its decisions recorded.
    pub fn figure(&self, name: &str) -> Option<f64> {
        self.decisions
            .iter()
            .flat_map(|decision| &decision.figures)
            .find(|figure| figure.0 == name)
            .map(|figure| figure.1)
    }
}

/// A choice that a planner made.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub rule: &'static str,
    /// The figures that the rule compared.
    pub figures: Vec<(&'static str, f64)>,
    /// What was chosen and why, as a sentence.
    pub outcome: String,
}

impl Decision {
    pub fn new(
        rule: &'static str,
        figures: &[(&'static str, usize)],
        outcome: impl Into<String>,
    ) -> Self {
        Self {
            rule,
            figures: figures.iter().map(|&(name, figure)| (name, figure as f64)).collect(),
            outcome: outcome.into(),
        }
    }
}
