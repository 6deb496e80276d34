//! Making a stage's vertices, within the limits of their fields.

use super::estimate;
use super::reduction::Reduction;
use super::vertex_kind::{self, Candidate};
use super::workers::Division;
use crate::ipu::{ElementType, Op, WORD_BYTES, WORKERS};
use crate::layout::{Span, spans_are_contiguous};
use crate::problem::{Result, refuse};
use crate::program::{Kernel, Placed, Role, Slow, TileBuilder, Vertex, VertexKind};
use crate::words::count;

/// The largest count in a 16-bit field.
const SHORT: usize = u16::MAX as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Does the tile's whole job for its columns.
    Only,
    /// Leaves results on the tile for [`Pass::Second`].
    First,
    Second,
}

/// How a stage makes its vertices. PopLibs uses two compute sets at most. The set before each of those is for
/// splitting what would overflow one of PopLibs' fields, and is nearly always empty.
pub struct StageWork {
    pub kernel: Kernel,
    pub scratch_type: ElementType,
    pub reads_input: bool,
}

impl StageWork {
    pub fn place(&self, builder: &mut TileBuilder, reductions: Vec<Reduction>) -> Result<()> {
        check_exists(Kernel { input: self.scratch_type, ..self.kernel })?;
        Division { work: self, builder, free_workers: WORKERS }.run(reductions)
    }

    pub fn scratch(&self, builder: &mut TileBuilder, len: usize) -> Span {
        let var = builder.temporary("workers' partials", None, Role::Partials, self.scratch_type);
        builder.allocate(var, len)
    }

    fn set_and_kernel(&self, pass: Pass) -> (usize, Kernel) {
        match pass {
            Pass::Only => (1, self.kernel),
            Pass::First => (1, Kernel::plain(self.kernel.op, self.kernel.input, self.scratch_type)),
            Pass::Second => (
                3,
                Kernel {
                    op: self.kernel.op.on_partials(),
                    input: self.scratch_type,
                    ..self.kernel
                },
            ),
        }
    }

    /// Makes the vertices for one worker's reductions.
    pub fn emit(
        &self,
        builder: &mut TileBuilder,
        pass: Pass,
        reductions: &[Reduction],
    ) -> Result<()> {
        if reductions.is_empty() {
            return Ok(());
        }
        let (set, kernel) = self.set_and_kernel(pass);
        vertex_kind::group(kernel, self.reads_input, reductions)
            .iter()
            .try_for_each(|group| self.emit_within_limits(builder, set, kernel, group))
    }

    /// The same for a reduction whose columns PopLibs treats one by one, without listing them where one vertex takes all.
    pub fn emit_columns(
        &self,
        builder: &mut TileBuilder,
        pass: Pass,
        block: &Reduction,
    ) -> Result<()> {
        let (set, kernel) = self.set_and_kernel(pass);
        let (tile, column) = (builder.tile, block.some_columns(0..1));
        let in_one_piece = block.partials.len() == 1 && block.elements == block.width * block.inner;
        let continuous = spans_are_contiguous(&block.output)
            && (in_one_piece || vertex_kind::fills(block.inner, kernel.input, WORD_BYTES));
        let vertex = |kind, estimate, slow| Vertex {
            tile,
            kind,
            kernel,
            jobs: vec![block.job()],
            estimate,
            slow,
        };
        let placed = if !vertex_kind::has_fast_vertices(kernel.op)
            && block.width * column.list_len() <= builder.target.chip.largest_count()
        {
            let estimate = estimate::listed(kernel, std::iter::once((&column, block.width)));
            Placed {
                vertex: vertex(VertexKind::ScalarOutputs, estimate, Some(Slow::NoFastKernel)),
                gather: false,
            }
        } else if vertex_kind::has_fast_vertices(kernel.op)
            && continuous
            && column.elements <= SHORT
        {
            check_outputs(builder, block.width);
            Placed {
                vertex: vertex(
                    VertexKind::Continuous,
                    estimate::continuous(kernel, block.width, column.elements),
                    None,
                ),
                gather: !in_one_piece,
            }
        } else {
            builder.budget.spend(block.width * block.partials.len())?;
            let outputs = block
                .output
                .iter()
                .flat_map(|span| (0..span.len).map(|at| span.narrowed(at..at + 1)));
            let bare = Reduction {
                output: vec![Span::new(block.output[0].var, 0..block.width)],
                ..block.clone()
            };
            let columns: Vec<_> = outputs
                .enumerate()
                .map(|(at, output)| Reduction {
                    output: vec![output],
                    ..bare.some_columns(at..at + 1)
                })
                .collect();
            return self.emit(builder, pass, &columns);
        };
        push(builder, set, placed)
    }

    fn emit_within_limits(
        &self,
        builder: &mut TileBuilder,
        set: usize,
        kernel: Kernel,
        group: &[&Reduction],
    ) -> Result<()> {
        let list_limit = builder.target.chip.largest_count();
        let kind = Candidate::of(kernel, self.reads_input, group).kind();
        let listed = matches!(kind, VertexKind::General | VertexKind::ScalarOutputs);
        let (size, limit) = if listed {
            (group.iter().map(|reduction| reduction.list_len()).sum(), list_limit)
        } else {
            (group[0].rows(), SHORT)
        };
        let repeats = group[0]
            .regular()
            .filter(|regular| kind == VertexKind::Strided && regular.is_walkable(kernel.input))
            .map_or(1, |regular| regular.repeats);
        if size / repeats <= limit {
            let placed = self.vertex(builder, kernel, group);
            return push(builder, set, placed);
        }
        let (tile, size, most) = (builder.tile, count(size), count(limit));
        match kind {
            VertexKind::Continuous => builder.caveats.note("continuous count", || format!("On {tile}, PopLibs 3.4 puts a count of {size} partials in a continuous vertex's 16-bit field without checking it; whether Poplar then rejects or truncates it is unknown. This plan splits the work.")),
            VertexKind::Strided => builder.caveats.note("strided count", || format!("On {tile}, a strided vertex would have {size} rows, more than its 16-bit field holds, and PopLibs 3.4 stops with an error. This plan splits the work.")),
            _ => builder.caveats.note("list length", || format!("On {tile}, PopLibs 3.4 gives a general vertex a list of {size} partials, past the limit of {most}, without splitting it; what Poplar then does is unknown. This plan splits the work.")),
        }
        if group.len() > 1 {
            let (front, back) = group.split_at(group.len() / 2);
            return [front, back]
                .iter()
                .try_for_each(|half| self.emit_within_limits(builder, set, kernel, half));
        }
        self.emit_in_chunks(builder, set, kernel, group[0], limit)
    }

    /// Reduces chunks of rows in the compute set before, and combines them in this one.
    fn emit_in_chunks(
        &self,
        builder: &mut TileBuilder,
        set: usize,
        kernel: Kernel,
        reduction: &Reduction,
        most_rows: usize,
    ) -> Result<()> {
        let (rows, width) = (reduction.rows(), reduction.width);
        let results = self.scratch(builder, rows.div_ceil(most_rows) * width);
        let first = Kernel::plain(kernel.op, kernel.input, self.scratch_type);
        for (chunk, row) in (0..rows).step_by(most_rows).enumerate() {
            let part = reduction.some_rows(
                row..(row + most_rows).min(rows),
                vec![results.narrowed(chunk * width..(chunk + 1) * width)],
            );
            let placed = self.vertex(builder, first, &[&part]);
            push(builder, set - 1, placed)?;
        }
        let second = Kernel { op: kernel.op.on_partials(), input: self.scratch_type, ..kernel };
        let placed = self.vertex(
            builder,
            second,
            &[&Reduction::of_one_piece(reduction.output.clone(), vec![results])],
        );
        push(builder, set, placed)
    }

    fn vertex(&self, builder: &mut TileBuilder, kernel: Kernel, group: &[&Reduction]) -> Placed {
        let (candidate, first) = (Candidate::of(kernel, self.reads_input, group), group[0]);
        let (tile, scattered) = (builder.tile, !candidate.partials_are_contiguous());
        let (kind, estimate, gather) = match candidate.kind() {
            VertexKind::Continuous => {
                check_outputs(builder, candidate.width);
                (
                    VertexKind::Continuous,
                    estimate::continuous(kernel, candidate.width, first.elements),
                    scattered,
                )
            }
            VertexKind::Strided => {
                let walked = first.regular().filter(|regular| regular.is_walkable(kernel.input));
                let unequal = group.iter().any(|reduction| reduction.rows() != first.rows());
                if group.len() > 1 && (walked.is_none() || unequal) {
                    let text = || {
                        format!(
                            "On {tile}, PopLibs 3.4 merges {} column groups into one strided vertex but connects only what suits the first, so it appears to give wrong values without an error. This plan connects them all.",
                            group.len()
                        )
                    };
                    builder.caveats.note("merged strided", text);
                }
                let repeats = walked.map_or(1, |regular| regular.repeats);
                let kind = if repeats > 1 { VertexKind::StridedOuter } else { VertexKind::Strided };
                (
                    kind,
                    estimate::strided(kernel, candidate.width, first.rows() / repeats, repeats),
                    walked.map_or(scattered, |regular| regular.gathered),
                )
            }
            kind => (
                kind,
                estimate::listed(kernel, group.iter().map(|&reduction| (reduction, 1))),
                false,
            ),
        };
        Placed {
            vertex: Vertex {
                tile,
                kind,
                kernel,
                jobs: group.iter().map(|reduction| reduction.job()).collect(),
                estimate,
                slow: candidate.slow(),
            },
            gather,
        }
    }
}

fn push(builder: &mut TileBuilder, set: usize, placed: Placed) -> Result<()> {
    check_exists(placed.vertex.kernel)?;
    builder.place(set, placed)
}

fn check_exists(Kernel { op, input, output, .. }: Kernel) -> Result<()> {
    if !vertex_kind::exists(op, input, output) {
        let allowed = match op {
            _ if op.accumulates() || op == Op::Mul => "between half and float, or from int to int",
            Op::LogAdd => "between half and float",
            Op::Min | Op::Max => "from half, float, int or unsigned to the same type",
            _ => "from bool to bool",
        };
        refuse!(
            "op",
            "PopLibs has no {op} vertex from {input} to {output}, which this plan needs; it has them {allowed}"
        );
    }
    Ok(())
}

fn check_outputs(builder: &mut TileBuilder, outputs: usize) {
    if outputs - 1 > SHORT {
        let tile = builder.tile;
        let text = || {
            format!(
                "On {tile}, PopLibs 3.4 puts a count of {} outputs in a continuous vertex's 16-bit field without checking it. This plan computes them all.",
                count(outputs)
            )
        };
        builder.caveats.note("continuous outputs", text);
    }
}
