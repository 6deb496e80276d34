//! One value of a reduction: its arithmetic, what lies behind it, and where it goes.

use super::{Block, Jump, JumpLink, Section};
use crate::index::StepNumber;
use crate::ipu::{Bytes, Op};
use crate::layout::shape::position;
use crate::program::Cell;
use crate::sim::{Derivation, Trace};
use crate::study::{Selection, Study};
use crate::words::{self, count, plural};

const TERMS: usize = 12;

pub fn describe(study: &Study, cell: Cell, trace: &Trace, tiles: &[bool]) -> Section {
    let (program, variable) = (&study.program, study.program.variable(cell.var));
    let (input, output) = (&program.inputs[0], &program.outputs[0]);
    let column = Derivation::column(program, cell)
        .map(|column| position(&output.shape, column.0))
        .unwrap_or_default();
    let mut section = Section::new(match (input.element_in(cell), cell.var == output.var) {
        (Some(index), _) => format!("Input {}", position(&input.shape, index.0)),
        (_, true) => format!("Output {column}"),
        _ => format!("Part of output {column}"),
    });
    let value = value_at(study, cell, *variable.live.end())
        .map(|value| format!(", {value},"))
        .unwrap_or_default();
    section.text(format!(
        "This {} value{value} lies in “{}” on {}.",
        variable.element, variable.name, cell.tile
    ));

    let inputs =
        trace.marks().whole(input.var).unwrap_or_default().iter().filter(|&&marked| marked).count();
    let sent: Bytes = StepNumber::each(program.all_steps())
        .flat_map(|step| trace.messages(program, step))
        .map(|(.., bytes)| bytes)
        .sum();
    let touched = tiles.iter().filter(|&&touched| touched).count();
    section.text(format!(
        "Its trace takes in {} and {}, with {sent} sent.",
        plural(inputs, "input"),
        plural(touched, "tile")
    ));

    if let Ok(made) = Derivation::of(program, cell, study.last_step()) {
        arithmetic(&mut section, study, cell, &made);
    }
    section.heading("Step by step");
    let row = |(number, step): (StepNumber, &crate::program::Step)| {
        let messages = trace.messages(program, number);
        let mut made = 0;
        for work in step.action.works().take_while(|_| !step.action.is_exchange()) {
            let cells = work.vertices.iter().flat_map(|vertex| {
                vertex.jobs.iter().flat_map(|job| job.output_cells(vertex.tile))
            });
            made += cells.filter(|&cell| trace.marks().get(program, cell) == Some(true)).count();
        }
        let what = match (messages.len(), made) {
            (0, 0) => return None,
            (0, _) => format!("{} made", plural(made, "value")),
            (sent, _) => format!("{} sent", plural(sent, "message")),
        };
        Some((vec![format!("step {number}"), what], Some(Jump::step(number))))
    };
    section.table(&["when", "what"], program.numbered_steps().filter_map(row));
    section
}

fn value_at(study: &Study, cell: Cell, step: StepNumber) -> Option<String> {
    let word = study.simulation.as_ref()?.at(step).get(&study.program, cell)?;
    Some(words::value(study.program.variable(cell.var).element.decode(word), 7))
}

fn arithmetic(section: &mut Section, study: &Study, cell: Cell, made: &Derivation) {
    let (kernel, depth) = (made.vertex().kernel, made.job().depth());
    section.heading(format!(
        "Made at step {} on {}, in {}",
        made.step,
        made.vertex().tile,
        made.vertex().working_type()
    ));
    let operands: Vec<_> = made
        .operands()
        .take(TERMS)
        .map(|operand| (operand, value_at(study, operand, made.step)))
        .collect();
    if let Some(result) =
        value_at(study, cell, *study.program.variable(cell.var).live.end()).filter(|_| depth > 0)
    {
        let term = |(_, value): &(Cell, Option<String>)| {
            let value = value.clone().unwrap_or_default();
            let value = if value.starts_with('-') { format!("({value})") } else { value };
            if kernel.op == Op::SquareAdd { value + "²" } else { value }
        };
        let terms = operands
            .iter()
            .map(term)
            .chain((depth > TERMS).then(|| format!("… {} more", count(depth - TERMS))));
        let mut formula = match kernel.op {
            Op::Add | Op::SquareAdd => words::join(terms, " + "),
            Op::Mul => words::join(terms, " × "),
            op => format!("{op}({})", words::join(terms, "; ")),
        };
        if let Some(scale) = kernel.scale {
            formula =
                format!("({formula}) {} {scale}", if kernel.op == Op::LogAdd { "+" } else { "×" });
        }
        if let Some(old) = made
            .result()
            .filter(|_| kernel.update)
            .and_then(|cell| value_at(study, cell, made.step - 1))
        {
            formula = match kernel.op {
                Op::LogAdd => format!("log_add({formula}; the old {old})"),
                _ => format!("{formula} + the old {old}"),
            };
        }
        section.text(format!("{formula} = {result}"));
    }
    let chip = |(at, (operand, value)): (usize, (Cell, Option<String>))| JumpLink {
        label: value.unwrap_or_else(|| format!("term {at}")),
        jump: Jump::select(Selection::Cell(operand)),
    };
    section.note("Choose a term to trace it further back.");
    section.blocks.push(Block::Links(operands.into_iter().enumerate().map(chip).collect()));
}
