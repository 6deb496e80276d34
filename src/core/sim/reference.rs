//! The answer worked out plainly in 64 bits, with no tiles and no plan.

use crate::core::index::BatchRow;
use crate::core::ipu::{ElementType, Op};
use crate::core::layout::{IndexMap, ranges};
use crate::core::program::{Elementwise, Fold, Goal, Member, Ranking, Routine};
use crate::core::scenario::{Numbers, Values};
use std::ops::Range;

/// A reduction's reference is worked out this many outputs at a time, as the whole can outweigh
/// the simulation.
pub const REFERENCE_BLOCK: usize = 1 << 22;

/// The reference of some neighbouring outputs.
pub struct ReferenceBlock {
    pub outputs: Range<usize>,
    /// One list for each of the program's results.
    pub values: Vec<Vec<f64>>,
}

impl ReferenceBlock {
    /// The reference of one of its outputs, in the program's first result.
    pub fn at(&self, output: usize) -> f64 {
        self.values[0][output - self.outputs.start]
    }

    /// The outputs of one operation that are in the block.
    pub fn outputs_of(&self, member: &Member) -> Range<usize> {
        ranges::overlap(&member.output.range(), &self.outputs)
    }
}

/// The block that holds an output. A ranking is one block, in which equal keys keep their order, as
/// in a stable sort.
pub fn reference(routine: &Routine, inputs: &[Numbers], output: usize) -> ReferenceBlock {
    match &routine.goal {
        Goal::Fold(fold) => {
            let start = output - output % REFERENCE_BLOCK;
            let outputs = start..(start + REFERENCE_BLOCK).min(fold.matrix.columns);
            let element = routine.variable(routine.outputs[0].var).element;
            let totals = fold_block(fold, inputs, element, outputs.clone());
            ReferenceBlock { outputs, values: vec![totals] }
        }
        Goal::Map(map) => {
            let start = output - output % REFERENCE_BLOCK;
            let outputs = start..(start + REFERENCE_BLOCK).min(routine.outputs[0].elements());
            let element = routine.variable(routine.outputs[0].var).element;
            ReferenceBlock {
                values: vec![map_block(map, inputs, element, outputs.clone())],
                outputs,
            }
        }
        Goal::Ranking(ranking) => {
            let chosen = choose(ranking, &inputs[0]);
            let pick = |lane: &Numbers| chosen.iter().map(|&index| lane.at(index)).collect();
            ReferenceBlock { outputs: 0..chosen.len(), values: inputs.iter().map(pick).collect() }
        }
    }
}

/// The reference of some outputs of one of a routine's results, for a later routine to read.
pub fn whole_reference(
    routine: &Routine,
    inputs: &[Numbers],
    lane: usize,
    outputs: Range<usize>,
) -> Vec<f64> {
    if let Goal::Map(map) = &routine.goal {
        return map_block(map, inputs, routine.variable(routine.outputs[0].var).element, outputs);
    }
    let mut values = Vec::with_capacity(outputs.len());
    while values.len() < outputs.len() {
        let next = outputs.start + values.len();
        let block = reference(routine, inputs, next);
        let wanted = block.values[lane][next - block.outputs.start..].iter();
        values.extend(wanted.take(outputs.end - next));
    }
    values
}

fn map_block(
    map: &Elementwise,
    inputs: &[Numbers],
    output: ElementType,
    block: Range<usize>,
) -> Vec<f64> {
    /// This many second operands are listed at a time, so that they stay in the processor's cache.
    const AT_A_TIME: usize = 2048;
    let mut values = Vec::with_capacity(block.len());
    let mut seconds = vec![map.formula.number.unwrap_or_default(); AT_A_TIME.min(block.len())];
    for start in block.clone().step_by(AT_A_TIME) {
        let outputs = start..block.end.min(start + AT_A_TIME);
        add_operands(&mut values, &inputs[0], &map.sources[0], outputs.clone());
        if let Some(source) = map.sources.get(1) {
            seconds.clear();
            add_operands(&mut seconds, &inputs[1], source, outputs);
        }
        map.formula.apply_exactly(&mut values[start - block.start..], &seconds);
    }
    match output {
        // Dropping the fraction is what an integer quotient or cast means, so it is no error.
        ElementType::Int | ElementType::Unsigned => values.iter_mut().for_each(|x| *x = x.trunc()),
        ElementType::Bool => values.iter_mut().for_each(|x| *x = as_stored(*x, output)),
        ElementType::Half | ElementType::Float => {}
    }
    values
}

/// Appends the element of an input that each of some outputs reads.
fn add_operands(list: &mut Vec<f64>, input: &Numbers, source: &IndexMap, outputs: Range<usize>) {
    for (first, step, count) in source.progressions(outputs) {
        match (step, input) {
            (0, _) => list.resize(list.len() + count, input.at(first)),
            (1, Numbers::Wide(numbers)) => list.extend_from_slice(&numbers[first..first + count]),
            (1, Numbers::Typed(Values { element, words })) => {
                list.extend(words[first..first + count].iter().map(|&word| element.decode(word)));
            }
            _ => list.extend((0..count).map(|nth| input.at(first + nth * step))),
        }
    }
}

/// Making a number a bool asks whether it is zero. That is not rounding, so it is no error.
pub fn as_stored(exact: f64, output: ElementType) -> f64 {
    if output == ElementType::Bool { f64::from(exact != 0.0) } else { exact }
}

fn fold_block(
    fold: &Fold,
    inputs: &[Numbers],
    output: ElementType,
    block: Range<usize>,
) -> Vec<f64> {
    let Fold { op, scale, mean, update, .. } = *fold;
    let mut totals = vec![op.identity(); block.len()];
    let mut columns = Columns { fold, block: &block, totals: &mut totals };
    match &inputs[0] {
        _ if fold.matrix.rows == 0 => totals.fill(output.decode(op.identity_in(output))),
        Numbers::Typed(values) => columns.fold(&values.words, |word| values.element.decode(word)),
        Numbers::Wide(numbers) => columns.fold(numbers, |number| number),
    }
    for (column, total) in block.zip(&mut totals) {
        if let Some(mean) = mean {
            // The vertices' scale has been rounded to a float, and that is part of their error.
            *total = *total / fold.matrix.rows as f64 * mean.scale.map_or(1.0, f64::from);
        } else if let Some(scale) = scale {
            *total = op.scaling().exactly(*total, scale.into());
        }
        if update {
            *total = op.on_partials().exactly(inputs[1].at(column), *total);
        }
        *total = as_stored(*total, output);
    }
    totals
}

/// A block of columns, with a total for each.
struct Columns<'a> {
    fold: &'a Fold,
    block: &'a Range<usize>,
    totals: &'a mut [f64],
}

impl Columns<'_> {
    /// Works out the block's totals from the whole input.
    fn fold<T: Copy>(&mut self, input: &[T], number: impl Fn(T) -> f64) {
        match self.fold.op {
            op if self.fold.matrix.rows == 1 => self.take_all(input, |_, x| op.of_one(number(x))),
            // The commonest operation has a loop of its own, which can be vectorised.
            Op::Add => self.take_all(input, |total, x| total + number(x)),
            op => self.take_all(input, |total, x| op.exactly(total, number(x))),
        }
    }

    /// Takes each input that belongs to the block into its column's total.
    fn take_all<T: Copy>(&mut self, input: &[T], take: impl Fn(f64, T) -> f64) {
        let mut rest = input;
        for (first, step, count) in self.fold.matrix.seen_to_column().progressions(0..rest.len()) {
            let run;
            (run, rest) = rest.split_at(count);
            // Along the last dimension the column either stays or goes up by one.
            let stays = step == 0;
            let columns =
                ranges::overlap(&(first..first + if stays { 1 } else { count }), self.block);
            if columns.is_empty() {
                continue;
            }
            let totals = &mut self.totals[columns.start - self.block.start..];
            if stays {
                totals[0] = run.iter().fold(totals[0], |total, &x| take(total, x));
                continue;
            }
            for (total, &x) in totals.iter_mut().zip(&run[columns.start - first..]) {
                *total = take(*total, x);
            }
        }
    }
}

/// The indices of the keys that a stable sort would give, row-major over the result.
pub(super) fn choose(ranking: &Ranking, keys: &Numbers) -> Vec<usize> {
    let Ranking { batch, n, k, largest, ascending, input_rows, .. } = *ranking;
    if k == 0 {
        return Vec::new();
    }
    let entry = |index: usize, rising: bool| {
        let rank = rank(keys.at(index));
        (if rising { rank } else { !rank }, index)
    };
    let mut chosen = Vec::with_capacity(batch * k);
    let mut entries = Vec::with_capacity(n);
    for row in (0..batch).map(BatchRow) {
        entries.clear();
        entries.extend(input_rows.elements_of(row).map(|key| entry(key.0, !largest)));
        if k < n {
            entries.select_nth_unstable(k);
            entries.truncate(k);
        }
        // Where some keys are left out, PopLibs takes no order to mean ascending.
        if k < n || ascending.is_some() {
            for kept in &mut entries {
                let (_, index) = *kept;
                *kept = entry(index, ascending.unwrap_or(true));
            }
            entries.sort_unstable();
        }
        chosen.extend(entries.iter().map(|&(_, index)| index));
    }
    ranking.output_rows().into_tensor_order(chosen)
}

/// A number that orders keys as their values do.
fn rank(key: f64) -> u64 {
    const SIGN: u64 = 1 << 63;
    // Adding zero makes the two zeros equal, as they are to the network.
    let bits = (key + 0.0).to_bits();
    if bits & SIGN == 0 { bits | SIGN } else { !bits }
}
