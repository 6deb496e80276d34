//! One value of a reduction or a map: its arithmetic, what lies behind it, and where it goes.

use super::phrases::tiles_do;
use super::{
    Jump, JumpLink, MOST_LINKS, Section, Text, element_jump, element_name, element_words, formula,
    read_names, recipes, text, variable_name, worked,
};
use crate::core::index::{SeenIndex, StepNumber};
use crate::core::ipu::{Bytes, Op};
use crate::core::program::{Action, Cell, Goal, Kernel, Port, Routine};
use crate::core::scenario::Side;
use crate::core::sim::{Derivation, Trace};
use crate::core::study::{GroupStudy, Selection, Site, Study};
use crate::core::words::{self, count, plural};
use itertools::Itertools;

/// A formula spells out this many terms. The links below it go further.
const TERMS_IN_FORMULA: usize = 12;
const DIGITS: usize = 7;

/// `tiles` says which tiles the trace touches.
pub fn describe(
    whole: &Study,
    study: &GroupStudy,
    cell: Cell,
    trace: &Trace,
    tiles: &[bool],
) -> Section {
    let routine = &study.routine;
    let mut section = introduce(whole, study, cell);
    section.text(extent(routine, trace, tiles));
    if let Ok(made) = Derivation::of(routine, cell, study.last_step()) {
        arithmetic(&mut section, whole, study, &made);
    }
    section.heading("Step by step");
    let rows = routine.numbered_steps().filter_map(|(number, step)| {
        let what = match step.action {
            Action::Exchange(_) => sent_in(routine, trace, number),
            _ => made_in(routine, trace, &step.action),
        };
        Some((vec![format!("step {number}"), what?], Some(Jump::step(number))))
    });
    section.table(&["when", "what"], rows);
    section
}

/// What the value is, where it is kept, and the output that it goes into.
fn introduce(whole: &Study, study: &GroupStudy, cell: Cell) -> Section {
    let routine = &study.routine;
    let output = &routine.outputs[0];
    let column = Derivation::column(routine, cell);
    let output_name =
        column.map(|column| element_name(study, Side::Output, column)).unwrap_or_default();
    let is_output = cell.var == output.var;
    // A copy of an input, such as one that a tile has received, goes by that input's name.
    let read = input_behind(whole, study, cell);
    let mut section = Section::new(match study.input_behind(cell) {
        Some((0, index)) => format!("Input {}", element_name(study, Side::Input, index)),
        Some(_) => format!(
            "Input {}",
            read.map(|(site, it)| element_words(site, it, None)).unwrap_or_default()
        ),
        None if is_output => format!("Output {output_name}"),
        None => format!("Part of output {output_name}"),
    });

    let variable = routine.variable(cell.var);
    let kept = format!(" is kept in “{}” on ", variable_name(routine, cell.var));
    let subject = match value_after(study, cell, *variable.live.end()) {
        Some(value) => format!("The {} value {}", variable.element, shown(value)),
        None => format!("This {} value", variable.element),
    };
    section.text(text![subject, kept, cell.tile, "."]);
    if let Some((maker, element)) = read.and_then(|(site, it)| Some((site.maker()?, it))) {
        let label = format!("It was made by an earlier call, as {}", recipes(maker)[0]);
        section.links([JumpLink { label, jump: element_jump(maker, element) }]);
    }

    if !is_output && let Some(column) = column {
        let mut label = format!("It goes into output {output_name}");
        if let Some(result) = value_after(study, output.cell(column), study.last_step()) {
            label += &format!(", which comes to {}", shown(result));
        }
        section.links([JumpLink { label, jump: Jump::select(Selection::Output(column)) }]);
    }
    section
}

/// The element of an input that a cell holds, or is a copy of.
fn input_behind<'a>(
    whole: &'a Study,
    study: &GroupStudy,
    cell: Cell,
) -> Option<(Site<'a>, SeenIndex)> {
    let (place, element) = study.input_behind(cell)?;
    let holds = |result: &Site| place > 0 || result.member.input.range().contains(&element.0);
    let input = whole.results_of(study.index).find(holds)?;
    let first = if place == 0 { input.member.input.first.0 } else { 0 };
    (place < input.member.reads.len()).then(|| (input.input(place), element - first))
}

fn extent(routine: &Routine, trace: &Trace, tiles: &[bool]) -> String {
    let marked = |marks: &[bool]| marks.iter().filter(|&&is_marked| is_marked).count();
    let ports =
        if matches!(routine.goal, Goal::Map(_)) { &routine.inputs } else { &routine.inputs[..1] };
    let of_port = |port: &Port| marked(trace.marks().whole(port.var).unwrap_or_default());
    let inputs: usize = ports.iter().map(of_port).sum();
    let messages = StepNumber::each(routine.all_steps()).flat_map(|at| trace.messages(routine, at));
    let sent: Bytes = messages.map(|(.., bytes)| bytes).sum();
    format!(
        "Its trace takes in {} and {}, with {sent} sent.",
        plural(inputs, "input"),
        plural(marked(tiles), "tile")
    )
}

fn sent_in(routine: &Routine, trace: &Trace, step: StepNumber) -> Option<String> {
    let messages = trace.messages(routine, step);
    let senders = messages.iter().map(|&(from, ..)| from).unique().count();
    let bytes: Bytes = messages.iter().map(|&(.., bytes)| bytes).sum();
    (senders > 0).then(|| format!("{} {bytes}", tiles_do(senders, "send")))
}

fn made_in(routine: &Routine, trace: &Trace, compute: &Action) -> Option<String> {
    let is_traced = |&cell: &Cell| trace.marks().get(routine, cell) == Some(true);
    let mut made = 0;
    for work in compute.works() {
        for vertex in &work.vertices {
            let cells = vertex.jobs.iter().flat_map(|job| job.output_cells(vertex.tile));
            made += cells.filter(is_traced).count();
        }
    }
    (made > 0).then(|| format!("{} made", plural(made, "value")))
}

fn value_after(study: &GroupStudy, cell: Cell, step: StepNumber) -> Option<f64> {
    study.simulation.as_ref()?.snapshot(step).value(cell)
}

fn shown(value: f64) -> String {
    words::value(value, DIGITS)
}

fn arithmetic(section: &mut Section, whole: &Study, study: &GroupStudy, made: &Derivation) {
    let vertex = made.vertex();
    let working_type = made.working_type(&study.routine);
    let tile = Text::tile_at(vertex.tile, made.step);
    // Only a reduction has a running total, whose type may differ from that of its result.
    let is_fold = matches!(study.routine.goal, Goal::Fold(_));
    let in_type = if is_fold { format!(", in {working_type}") } else { String::new() };
    section.heading(text!["Made at ", made.step, " on ", tile, in_type]);
    let operands: Vec<_> = made.operands().take(MOST_LINKS).collect();
    if operands.is_empty() {
        return;
    }
    if let Some(equation) = equation(study, made, &operands) {
        section.text(equation);
    }
    if is_fold && overflows_when_stored(study, made) {
        let stored = study.routine.variable(made.result().var).element;
        section.text(format!(
            "The result is too large for {stored}, so storing it as {stored} overflows."
        ));
    }

    let snapshot = study.simulation.as_ref().map(|simulation| simulation.snapshot(made.step));
    section.note("Choose a term to trace it further back.");
    section.links(operands.iter().enumerate().map(|(index, &operand)| {
        let value = snapshot.as_ref().and_then(|snapshot| snapshot.value(operand));
        let label = value.map_or_else(|| format!("term {index}"), shown);
        // A term that an earlier call has made leads into that call.
        let earlier = input_behind(whole, study, operand).filter(|(site, _)| !site.is_given());
        let own = Jump::select(Selection::Cell(operand));
        JumpLink { label, jump: earlier.map_or(own, |(site, element)| element_jump(site, element)) }
    }));
    section.note_rest(MOST_LINKS, made.job().depth());
}

/// Whether finite terms gave an infinity in a type that is narrower than the working type.
fn overflows_when_stored(study: &GroupStudy, made: &Derivation) -> bool {
    let Some(simulation) = &study.simulation else { return false };
    let [before, after] = [made.step.previous(), made.step].map(|step| simulation.snapshot(step));
    let result = made.result();
    let old = made.vertex().kernel.update.then_some(result);
    study.routine.variable(result.var).element != made.working_type(&study.routine)
        && after.value(result).is_some_and(f64::is_infinite)
        && made.operands().chain(old).all(|term| before.value(term).is_some_and(f64::is_finite))
}

/// `(1 + 2) × 0.5 + the old 3 = 4.5`. Nothing without values.
fn equation(study: &GroupStudy, made: &Derivation, operands: &[Cell]) -> Option<String> {
    let Kernel { op, scale, update, .. } = made.vertex().kernel;
    let result = made.result();
    let snapshot = study.simulation.as_ref()?.snapshot(made.step);

    if let Goal::Map(goal) = &study.routine.goal {
        // An input that is overwritten in place has its old value only before the step.
        let read = |&operand| {
            value_after(study, operand, made.step.previous()).or(snapshot.value(operand))
        };
        let values: Vec<_> = operands.iter().map(read).collect::<Option<_>>()?;
        let named = formula(goal.formula, &read_names(study));
        let worked = worked(goal.formula, &values, shown);
        return Some(format!("{named} = {worked} = {}", shown(snapshot.value(result)?)));
    }

    let mut terms = Vec::new();
    for &operand in operands.iter().take(TERMS_IN_FORMULA) {
        let value = snapshot.value(operand)?;
        let term = if value < 0.0 { format!("({})", shown(value)) } else { shown(value) };
        terms.push(if op == Op::SquareAdd { term + "²" } else { term });
    }
    let unlisted = made.job().depth() - terms.len();
    if unlisted > 0 {
        terms.push(format!("… {} more", count(unlisted)));
    }
    let mut formula = match op {
        Op::Add | Op::SquareAdd => terms.join(" + "),
        Op::Mul => terms.join(" × "),
        _ => format!("{op}({})", terms.join("; ")),
    };
    if let Some(scale) = scale {
        let sign = if op == Op::LogAdd { "+" } else { "×" };
        formula = format!("({formula}) {sign} {scale}");
    }
    if update {
        let old = shown(value_after(study, result, made.step.previous())?);
        formula = match op {
            Op::LogAdd => format!("log_add({formula}; the old {old})"),
            _ => format!("{formula} + the old {old}"),
        };
    }
    Some(format!("{formula} = {}", shown(snapshot.value(result)?)))
}
