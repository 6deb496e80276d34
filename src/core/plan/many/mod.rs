//! `popops::reduceMany`: alike reductions merge into groups, each group is planned as one reduction
//! with a part of the workers, and the groups share compute sets.

mod groups;
mod joined;

use super::reduce::{Company, GivenOutput, ReduceCall, Request};
use super::{Placed, Planning, reduce};
use crate::core::index::{OperationIndex, StepNumber};
use crate::core::ipu::WORKERS;
use crate::core::layout::shape;
use crate::core::problem::{Problem, Result, refuse};
use crate::core::program::{Caveat, DraftCall, DraftGroup, Member, Phase, Role, Routine};
use crate::core::scenario::{AccumTypes, MappingKind, MappingSpec, Owner, Reduce, limits};
use crate::core::words::{count, plural};
use groups::Merged;
use itertools::{Itertools, izip};
use std::rc::Rc;

/// `settings` are the call's reductions, the first of which is the operation `first`.
pub fn plan(
    planning: &mut Planning,
    first: OperationIndex,
    settings: &[Reduce],
    accum: AccumTypes,
) -> Result<DraftCall> {
    let workload = planning.workload;
    let reductions =
        settings.iter().map(|it| Request { settings: it, input: &workload[it.input], accum });
    let reductions = reductions.collect_vec();
    let mut batches: Vec<Vec<DraftGroup>> = Vec::new();
    let mut follows_map = false;
    let merged = groups::merge(&reductions, planning.workload.planner);
    for (index, Merged { places, grouping }) in merged.into_iter().enumerate() {
        let operations = places.iter().map(|&place| first + place).collect_vec();
        let as_read =
            places.iter().map(|&it| planning.as_it_lies(settings[it].input)).collect_vec();
        let members =
            izip!(&places, &as_read).map(|(&it, input)| Request { input, ..reductions[it] });
        let members = members.collect_vec();
        let company = Company { index, workers: grouping.share.workers().unwrap_or(WORKERS) };
        let routine = plan_group(planning, &members, &operations, company)?;

        // A map is a program rather than compute sets, so it can share none.
        let is_map = routine.stages[0].phase == Phase::Map;
        let group = DraftGroup { routine, grouping: Some(grouping) };
        match batches.last_mut() {
            Some(batch) if !is_map && !follows_map => batch.push(group),
            _ => batches.push(vec![group]),
        }
        follows_map = is_map;
    }
    let mixed_types = batches.iter().find_map(|batch| mixed_types(batch));
    let caveats = mixed_types.into_iter().chain(groups::borrowed_scale(&reductions));
    batches[0][0].routine.caveats.extend(caveats);
    Ok(DraftCall { batches })
}

fn plan_group(
    planning: &mut Planning,
    members: &[Request],
    operations: &[OperationIndex],
    company: Company,
) -> Result<Routine> {
    let workload = planning.workload;
    let blame = |operation, problem| workload.at(Owner::Operation(operation), problem);
    let at_input =
        |reduce: &Request, problem| workload.at(Owner::Tensor(reduce.settings.input), problem);
    let blame_first = |problem| blame(operations[0], problem);
    require_room(members).map_err(blame_first)?;

    let mut graph = planning.graph();
    let tiles = graph.target.tiles;
    let mut inputs = Vec::new();
    let mut copies = Vec::new();
    let mut outputs = Vec::new();
    for (reduce, &operation) in members.iter().zip(operations) {
        if let Some(copy) = reduce.input.copy().filter(|copy| copy.elements() > 0) {
            let copy = Placed::of(&copy, tiles);
            copies.push(copy.map_err(|problem| at_input(reduce, problem.under("copy_to")))?);
        }
        let input = Placed::of(reduce.input, tiles);
        inputs.push(input.map_err(|problem| at_input(reduce, problem))?);
        // Outputs that the caller does not give are created before any planning, each on its own.
        let linear = MappingSpec::of(MappingKind::Linear);
        let spec = reduce.settings.output_mapping.as_ref().unwrap_or(&linear);
        let output = spec.build(&reduce.output_shape(), reduce.output_type(), tiles);
        let output = output.map_err(|problem| blame(operation, problem.under("output_mapping")))?;
        outputs.push(Rc::new(output));
    }
    let stays = members.iter().position(|reduce| reduce.input.copy_to.is_none());
    if let Some(place) = stays.filter(|_| !copies.is_empty()) {
        let message = "merges with a reduction whose input is copied in this call, and one group \
                       cannot be copied only in part; give both a `copy_to`, or neither";
        return Err(at_input(&members[place], Problem::new(message)));
    }
    let input = joined::add_input(&mut graph, members, inputs, copies)
        .map_err(|problem| at_input(&members[0], problem))?;
    let output = joined::add_output(&mut graph, members, outputs).map_err(blame_first)?;

    let call =
        ReduceCall::new(members, input.input, input.matrix, output.port.shape.clone(), company);
    let to_spans = (call.matrix.rows > 1).then(|| output.count_with_gaps(&mut graph));
    let given = GivenOutput { port: output.port, to_spans };
    let mut routine = reduce::plan_call(graph, call, Some(given)).map_err(blame_first)?;
    let sections = izip!(operations, input.sections, output.sections);
    let member = |(&operation, input, output)| Member { operation, input, output };
    routine.members = sections.map(member).collect();
    planning.finish(&mut routine, members.iter().all(|reduce| reduce.input.freed))?;
    Ok(routine)
}

fn require_room(members: &[Request]) -> Result<()> {
    let size = |reduce: &Request| shape::elements(&reduce.input.shape) as u64;
    let elements: u64 = members.iter().map(size).sum();
    if elements > limits::ELEMENTS as u64 {
        refuse!(
            "",
            "with the {} that it merges with, it has {} elements; the limit is {}",
            plural(members.len() - 1, "reduction"),
            count(elements),
            count(limits::ELEMENTS)
        );
    }
    Ok(())
}

/// Before several compute sets, PopLibs marks what they write as undefined. It keeps those tensors
/// in two lists, one for the first type that it meets and one for all others, and joins each list.
fn mixed_types(batch: &[DraftGroup]) -> Option<Caveat> {
    let computes = |group: &DraftGroup| {
        group.routine.steps.iter().filter(|step| !step.action.is_exchange()).count()
    };
    let reducing = batch.iter().filter(|group| group.routine.stages[0].depths.is_some());
    let written = reducing.flat_map(|group| &group.routine.variables).filter(|variable| {
        let is_old_output = *variable.live.start() == StepNumber::START;
        matches!(variable.role, Role::Partials | Role::Output) && !is_old_output
    });
    let types = written.map(|variable| variable.element.name()).unique().count();
    (types > 2 && batch.iter().map(computes).max() > Some(1))
        .then_some(Caveat::MixedTypes { types })
}
