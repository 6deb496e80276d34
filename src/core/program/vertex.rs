//! Vertices: what each computes, and from which cells.

use super::Cell;
use crate::core::index::ShardOffset;
use crate::core::ipu::{ElementType, Op, Tile};
use crate::core::layout::{Span, spans_len};
use crate::core::named::named;

named! {
    pub enum VertexKind {
        Continuous = "continuous",
        General = "general",
        ScalarOutputs = "scalar_outputs",
        Strided = "strided",
        StridedOuter = "strided_outer",
        ConvGeneral = "conv_general",
        ConvSingleInput = "conv_single_input",
        ConvFast = "conv_fast",
        Cast = "cast",
        Map = "map",
        Fill = "fill",
        /// It applies its routine's formula to inputs that it reads at the output's size.
        MapPlain = "plain",
        /// It applies the formula to runs of the first input, with one value of the second for each.
        MapScalar = "scalar",
        /// It applies the formula with a short vector of the second input, over and over.
        MapInner = "inner",
        /// It applies the formula to rows of the first input, with a value of the second for each.
        MapOuter = "outer",
    }
}

impl VertexKind {
    pub fn applies_formula(self) -> bool {
        matches!(self, Self::MapPlain | Self::MapScalar | Self::MapInner | Self::MapOuter)
    }

    /// Whether it is one of the reduction library's own kinds, each of which takes one worker.
    /// The others divide their work among all six.
    pub fn takes_one_worker(self) -> bool {
        matches!(
            self,
            Self::Continuous
                | Self::General
                | Self::ScalarOutputs
                | Self::Strided
                | Self::StridedOuter
        )
    }
}

/// Why a vertex is of a slow kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slow {
    /// PopLibs has no fast vertex for the operation and type.
    NoFastKernel,
    /// Some of its columns do not fill whole vectors.
    RaggedWidth,
    /// Some of its partials lie in runs that end part-way through a word.
    MisalignedPartials,
    /// It has several jobs, which no one fast vertex could take together.
    MixedWork,
    /// A convolution's fetched rows are too large for the single-input vertex.
    TooManyFetchedRows,
    /// PopLibs never uses a convolution's single-input vertex on this chip.
    NoSingleInputOnChip,
}

/// The arithmetic of a vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kernel {
    pub op: Op,
    pub input: ElementType,
    pub output: ElementType,
    pub scale: Option<f32>,
    pub update: bool,
}

impl Kernel {
    pub fn plain(op: Op, input: ElementType, output: ElementType) -> Self {
        Self { op, input, output, scale: None, update: false }
    }

    /// Estimated worker cycles for a continuous vertex to reduce `outputs` runs of `length` values.
    pub fn continuous_cycles(self, outputs: usize, length: usize) -> u64 {
        const SET_UP: u64 = 17;
        const ODD_LENGTH: u64 = 2;
        const PER_OUTPUT: u64 = 12;
        const PER_LOG_ADD: u64 = 20;
        let folding = if self.op == Op::LogAdd {
            PER_LOG_ADD * length as u64
        } else {
            let per_cycle = self.input.accumulator_width().min(self.input.vector_width());
            (length / per_cycle) as u64
        };
        let set_up = SET_UP + ODD_LENGTH * (length as u64 % 2) + u64::from(self.update);
        set_up + outputs as u64 * (PER_OUTPUT + folding)
    }
}

/// Folds a sequence of inputs into outputs, `inner` inputs at a time to each in turn.
///
/// ```text
/// a a b b a a b b  →  a b     inner 2
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    pub inputs: Vec<Span>,
    pub outputs: Vec<Span>,
    pub inner: usize,
}

impl Job {
    pub fn width(&self) -> usize {
        spans_len(&self.outputs)
    }

    /// How many inputs each output takes.
    pub fn depth(&self) -> usize {
        spans_len(&self.inputs) / self.width()
    }

    /// Its input cells in order, each with the place of the output that it goes to.
    pub fn input_cells(&self, tile: Tile) -> impl Iterator<Item = (usize, Cell)> {
        let width = self.width();
        cells(&self.inputs, tile).enumerate().map(move |(at, cell)| (at / self.inner % width, cell))
    }

    pub fn output_cells(&self, tile: Tile) -> impl Iterator<Item = Cell> {
        cells(&self.outputs, tile)
    }
}

fn cells(spans: &[Span], tile: Tile) -> impl Iterator<Item = Cell> {
    spans.iter().flat_map(move |span| {
        span.each_row().flatten().map(move |offset| Cell {
            var: span.var,
            tile,
            offset: ShardOffset(offset),
        })
    })
}

/// In a program, its spans are offsets into its own tile's shards. It can name no other memory.
#[derive(Clone, Debug)]
pub struct Vertex {
    pub tile: Tile,
    pub kind: VertexKind,
    pub kernel: Kernel,
    pub jobs: Vec<Job>,
    /// PopLibs' own estimate: worker cycles if it takes one worker, and otherwise tile cycles.
    /// It is 0 where PopLibs has none.
    pub estimate: u64,
    pub slow: Option<Slow>,
}

impl Vertex {
    /// A cast, map or fill.
    pub fn elementwise(
        tile: Tile,
        kind: VertexKind,
        kernel: Kernel,
        inputs: Vec<Span>,
        outputs: Vec<Span>,
    ) -> Self {
        Self {
            tile,
            kind,
            kernel,
            jobs: vec![Job { inputs, outputs, inner: 1 }],
            estimate: 0,
            slow: None,
        }
    }

    pub fn inputs(&self) -> usize {
        self.jobs.iter().map(|job| spans_len(&job.inputs)).sum()
    }

    pub fn outputs(&self) -> usize {
        self.jobs.iter().map(Job::width).sum()
    }

    /// The type in which it accumulates and scales.
    pub fn working_type(&self) -> ElementType {
        let Kernel { op, input, output, .. } = self.kernel;
        match self.kind {
            VertexKind::Map if input == ElementType::Half && op == Op::SquareAdd => {
                ElementType::Float
            }
            VertexKind::Map | VertexKind::Cast | VertexKind::Fill => output,
            _ if input == ElementType::Half && op.accumulates() => ElementType::Float,
            _ => input,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::layout::VarId;

    #[test]
    fn a_job_deals_its_inputs_to_its_outputs_in_turn() {
        let inputs = vec![Span { var: VarId(0), offset: 1, len: 4, stride: 10, rows: 2 }];
        let job = Job { inputs, outputs: vec![Span::new(VarId(1), 0..2)], inner: 2 };
        let offsets_for = |output| {
            let own = job.input_cells(Tile::new(0)).filter(|&(place, _)| place == output);
            own.map(|(_, cell)| cell.offset.0).collect::<Vec<_>>()
        };
        assert_eq!(offsets_for(0), [1, 2, 11, 12]);
        assert_eq!(offsets_for(1), [3, 4, 13, 14]);
        assert_eq!(job.depth(), 4);
    }
}
