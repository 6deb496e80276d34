//! Making the vertices for one worker's reductions, within the limits of their fields.

use super::estimate;
use super::reduction::Reduction;
use super::vertex_kind::{self, Candidate, has_fast_vertices};
use crate::core::ipu::{ElementType, Op, WORD_BYTES};
use crate::core::layout::{Span, spans_are_contiguous};
use crate::core::problem::{Result, refuse};
use crate::core::program::{
    Caveat, ComputeSet, Kernel, Placed, Slow, TileBuilder, Vertex, VertexKind,
};

/// The largest count in a 16-bit field.
const LARGEST_SHORT: usize = u16::MAX as usize;

/// What a stage's vertices are to do.
pub struct StageWork {
    pub kernel: Kernel,
    /// The type of what workers leave for a later compute set.
    pub scratch_type: ElementType,
    /// It reads the caller's tensor where it lies, and not what an exchange has brought.
    pub reads_input: bool,
    /// How many workers a tile's work is divided for.
    pub workers: usize,
}

/// A vertex's part in its tile's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Does the tile's whole job for its columns.
    Only,
    /// Leaves results on the tile for [`Pass::Second`].
    First,
    Second,
}

impl StageWork {
    /// The kernel that leaves results for a later compute set to finish `kernel`'s job with.
    fn starting(&self, kernel: Kernel) -> Kernel {
        Kernel::plain(kernel.op, kernel.input, self.scratch_type)
    }

    fn finishing(&self, kernel: Kernel) -> Kernel {
        Kernel { op: kernel.op.on_partials(), input: self.scratch_type, ..kernel }
    }

    pub fn emitter<'a>(&'a self, builder: &'a mut TileBuilder, pass: Pass) -> Emitter<'a> {
        let kernel = match pass {
            Pass::Only => self.kernel,
            Pass::First => self.starting(self.kernel),
            Pass::Second => self.finishing(self.kernel),
        };
        let (set, chunks_set) = match pass {
            Pass::Only | Pass::First => (ComputeSet::First, ComputeSet::ChunksForFirst),
            Pass::Second => (ComputeSet::Second, ComputeSet::ChunksForSecond),
        };
        Emitter { work: self, builder, kernel, set, chunks_set }
    }
}

/// Places the vertices of one pass on one tile.
pub struct Emitter<'a> {
    work: &'a StageWork,
    builder: &'a mut TileBuilder,
    kernel: Kernel,
    set: ComputeSet,
    chunks_set: ComputeSet,
}

impl Emitter<'_> {
    /// Makes the vertices for one worker's reductions.
    pub fn emit(&mut self, reductions: &[Reduction]) -> Result<()> {
        if reductions.is_empty() {
            return Ok(());
        }
        for group in vertex_kind::group(self.kernel, self.work.reads_input, reductions) {
            self.emit_within_limits(&group)?;
        }
        Ok(())
    }

    /// Places vertices for a block of columns that PopLibs treats as one reduction each. There can
    /// be millions, so they are not listed where one vertex takes them all.
    pub fn emit_columns(&mut self, block: &Reduction) -> Result<()> {
        let kernel = self.kernel;
        let tile = self.builder.tile;
        let column = block.some_columns(0..1);
        let vertex = |kind, estimate, slow| {
            let jobs = vec![block.job()];
            Vertex { tile, kind, kernel, jobs, estimate, slow }
        };

        if has_fast_vertices(kernel.op) {
            let is_contiguous =
                block.partials.len() == 1 && block.elements == block.width * block.inner;
            let is_cheap_to_gather = vertex_kind::fills(block.inner, kernel.input, WORD_BYTES);
            if spans_are_contiguous(&block.output)
                && (is_contiguous || is_cheap_to_gather)
                && column.elements <= LARGEST_SHORT
            {
                self.note_continuous_outputs(block.width);
                let estimate = estimate::continuous(kernel, block.width, column.elements);
                let vertex = vertex(VertexKind::Continuous, estimate, None);
                return self.place(self.set, Placed { vertex, gather: !is_contiguous });
            }
        } else if block.width * column.list_len() <= self.list_limit() {
            let columns = block.width as u64 * estimate::listed_reduction(kernel, &column);
            let estimate = estimate::listed_set_up(kernel) + columns;
            let vertex = vertex(VertexKind::ScalarOutputs, estimate, Some(Slow::NoFastKernel));
            return self.place(self.set, Placed { vertex, gather: false });
        }
        self.builder.budget.spend(block.width * block.partials.len())?;
        self.emit(&single_columns(block))
    }

    fn list_limit(&self) -> usize {
        self.builder.target.chip.largest_count()
    }

    /// Makes one vertex, or several where PopLibs' one would overflow a field.
    fn emit_within_limits(&mut self, group: &[&Reduction]) -> Result<()> {
        let tile = self.builder.tile;
        let first = group[0];
        let kind = Candidate::of(self.kernel, self.work.reads_input, group).kind();
        let overflow = match kind {
            VertexKind::Continuous => {
                let partials = first.rows();
                (partials > LARGEST_SHORT).then_some(Caveat::ContinuousPartials { tile, partials })
            }
            VertexKind::Strided => {
                let rows = first.rows() / walks(first, self.kernel.input);
                (rows > LARGEST_SHORT).then_some(Caveat::StridedRows { tile, rows })
            }
            _ => {
                self.note_log_add_faults();
                let entries = group.iter().map(|reduction| reduction.list_len()).sum();
                let limit = self.list_limit();
                (entries > limit).then_some(Caveat::ListLength { tile, entries, limit })
            }
        };
        let Some(caveat) = overflow else { return self.emit_one(self.set, self.kernel, group) };
        self.builder.caveats.note(caveat);

        if group.len() > 1 {
            let (front, back) = group.split_at(group.len() / 2);
            self.emit_within_limits(front)?;
            return self.emit_within_limits(back);
        }
        match caveat {
            Caveat::ListLength { limit, .. } => self.emit_in_chunks(first, limit),
            _ => self.emit_in_chunks(first, LARGEST_SHORT),
        }
    }

    /// Reduces chunks of rows in the compute set before, and combines them in this one.
    fn emit_in_chunks(&mut self, reduction: &Reduction, most_rows: usize) -> Result<()> {
        let rows = reduction.rows();
        let width = reduction.width;
        let chunks = rows.div_ceil(most_rows);
        let results = self.builder.allocate_worker_partials(self.work.scratch_type, chunks * width);
        for chunk in 0..chunks {
            let own_rows = chunk * most_rows..((chunk + 1) * most_rows).min(rows);
            let own_results = results.narrowed(chunk * width..(chunk + 1) * width);
            let part = reduction.some_rows(own_rows, vec![own_results]);
            self.emit_one(self.chunks_set, self.work.starting(self.kernel), &[&part])?;
        }
        let whole = Reduction::of_one_tensor(reduction.output.clone(), vec![results]);
        self.emit_one(self.set, self.work.finishing(self.kernel), &[&whole])
    }

    fn emit_one(&mut self, set: ComputeSet, kernel: Kernel, group: &[&Reduction]) -> Result<()> {
        let tile = self.builder.tile;
        let first = group[0];
        let candidate = Candidate::of(kernel, self.work.reads_input, group);
        let mut kind = candidate.kind();
        let mut gather = !candidate.partials_are_contiguous();
        let estimate = match kind {
            VertexKind::Continuous => {
                self.note_continuous_outputs(candidate.width);
                estimate::continuous(kernel, candidate.width, first.elements)
            }
            VertexKind::Strided => {
                let walkable = first.walkable(kernel.input);
                let equally_deep = group.iter().all(|reduction| reduction.rows() == first.rows());
                if group.len() > 1 && !(walkable.is_some() && equally_deep) {
                    self.builder.caveats.note(Caveat::MergedStrided { tile, groups: group.len() });
                }
                if let Some(regular) = walkable {
                    gather = regular.gathered;
                }
                let walks = walks(first, kernel.input);
                if walks > 1 {
                    kind = VertexKind::StridedOuter;
                }
                estimate::strided(kernel, candidate.width, first.rows() / walks, walks)
            }
            _ => {
                // These kinds list their partials wherever they lie.
                gather = false;
                let each = group.iter().map(|each| estimate::listed_reduction(kernel, each));
                estimate::listed_set_up(kernel) + each.sum::<u64>()
            }
        };
        let jobs = group.iter().map(|reduction| reduction.job()).collect();
        let vertex = Vertex { tile, kind, kernel, jobs, estimate, slow: candidate.slow() };
        self.place(set, Placed { vertex, gather })
    }

    fn place(&mut self, set: ComputeSet, placed: Placed) -> Result<()> {
        require_vertex(placed.vertex.kernel)?;
        self.builder.place(set, placed)
    }

    /// The field holds the count less one.
    fn note_continuous_outputs(&mut self, outputs: usize) {
        if outputs - 1 > LARGEST_SHORT {
            let tile = self.builder.tile;
            self.builder.caveats.note(Caveat::ContinuousOutputs { tile, outputs });
        }
    }

    /// The general and scalar-outputs vertices scale and update a `log_add` as they would a sum.
    /// They have no assembly for it, so a chip runs the same C++ as the portable kernels do.
    fn note_log_add_faults(&mut self) {
        let Kernel { op: Op::LogAdd, scale, update, .. } = self.kernel else { return };
        let tile = self.builder.tile;
        if scale.is_some() {
            self.builder.caveats.note(Caveat::LogAddScale { tile });
        }
        if update {
            self.builder.caveats.note(Caveat::LogAddUpdate { tile });
        }
    }
}

/// How many walks down its rows a strided vertex makes, an outer stride apart.
fn walks(reduction: &Reduction, element: ElementType) -> usize {
    reduction.walkable(element).map_or(1, |regular| regular.repeats)
}

/// A reduction for each column of a block.
fn single_columns(block: &Reduction) -> Vec<Reduction> {
    // Cutting a long list of outputs anew for each column would be quadratic, so the columns are
    // cut from a stand-in with one span, and then given their real outputs.
    let one_span = vec![Span::new(block.output[0].var, 0..block.width)];
    let stand_in = Reduction { output: one_span, ..block.clone() };
    let mut columns = Vec::with_capacity(block.width);
    for span in &block.output {
        for at in 0..span.len {
            let column = stand_in.some_columns(columns.len()..columns.len() + 1);
            columns.push(Reduction { output: vec![span.narrowed(at..at + 1)], ..column });
        }
    }
    columns
}

/// Refuses a plan that needs a vertex which PopLibs lacks.
pub fn require_vertex(kernel: Kernel) -> Result<()> {
    if vertex_kind::exists(kernel) {
        return Ok(());
    }
    let Kernel { op, input, output, .. } = kernel;
    let allowed = match op {
        Op::Add | Op::SquareAdd | Op::Mul => "between half and float, or from int to int",
        Op::LogAdd => "between half and float",
        Op::Min | Op::Max => "from half, float, int or unsigned to the same type",
        Op::LogicalAnd | Op::LogicalOr => "from bool to bool",
    };
    let takes_input = vertex_kind::exists(Kernel { output: input, ..kernel });
    refuse!(
        if takes_input { "output_type" } else { "op" },
        "PopLibs has no {op} vertex from {input} to {output}, which this plan needs; \
         it has them {allowed}"
    );
}
