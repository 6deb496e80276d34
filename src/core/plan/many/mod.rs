//! `popops::reduceMany`: alike reductions merge into groups, each group is planned as one reduction
//! with a part of the workers, and the groups share compute sets.

mod caveats;
mod groups;
mod joined;

use super::reduce::{GivenOutput, Peers, ReduceCall, ReduceRequest};
use super::{Operand, Refusal, reduce};
use crate::core::index::TensorIndex;
use crate::core::ipu::WORKERS;
use crate::core::layout::{IndexMap, TensorLayout};
use crate::core::problem::{self, refuse};
use crate::core::program::{
    Batches, Caveat, Elementwise, Formula, Goal, Graph, Member, MemberPort, Phase, PlannedGroup,
    Routine, VariableName,
};
use crate::core::scenario::{AccumTypes, MappingKind, MappingSpec, Reduce, limits};
use crate::core::words::{count, plural};
use groups::Merged;
use itertools::{Itertools, izip};
use std::rc::Rc;

pub fn plan(
    graph: &mut Graph,
    settings: &[Reduce],
    accum: AccumTypes,
    operands: &[Operand],
) -> Result<Batches, Refusal> {
    let copies = copy_inputs(graph, settings, operands)?;
    let operands = operands.iter().map(Operand::once_copied).collect_vec();
    let reductions =
        settings.iter().map(|it| ReduceRequest::new(it, accum, &operands)).collect_vec();

    let mut batches = Batches::new();
    let mut follows_map = false;
    let merged = groups::merge(&reductions, graph.planner);
    for (index, Merged { places, grouping }) in merged.into_iter().enumerate() {
        let members = places.iter().map(|&place| reductions[place]).collect_vec();
        let peers = Peers { index, workers: grouping.share.workers().unwrap_or(WORKERS) };
        let routine = plan_group(graph, &members, &places, peers)?;

        // A map is a program rather than compute sets, so it can share none.
        let is_map = routine.stages[0].phase == Phase::Map;
        let group = PlannedGroup { routine, grouping: Some(grouping) };
        match batches.last_mut() {
            Some(batch) if !is_map && !follows_map => batch.push(group),
            _ => batches.push(vec![group]),
        }
        follows_map = is_map;
    }
    let mixed_types = batches.iter().find_map(|batch| caveats::mixed_types(batch));
    let caveats = mixed_types.into_iter().chain(groups::borrowed_scale(&reductions));
    batches[0][0].routine.caveats.extend(caveats);
    if !copies.is_empty() {
        batches.insert(0, copies);
    }
    Ok(batches)
}

/// Several groups may read one tensor, so each copy is a routine of its own, before them all.
fn copy_inputs(
    graph: &mut Graph,
    settings: &[Reduce],
    operands: &[Operand],
) -> Result<Vec<PlannedGroup>, Refusal> {
    let mut copies = Vec::new();
    for (place, reduce) in settings.iter().enumerate().unique_by(|(_, reduce)| reduce.input) {
        let operand = &operands[reduce.input.0];
        if operand.copy.is_none() {
            continue;
        }
        let declared = operand.declare(graph, VariableName::Input);
        let copy = declared.map_err(Refusal::of_tensor(reduce.input))?.port;
        let sources = vec![IndexMap::broadcast(&copy.shape, &copy.shape)];
        let goal = Goal::Map(Elementwise { formula: Formula::IDENTITY, sources, in_place: false });
        let mut routine = graph.finish(goal, vec![copy.clone()], vec![copy.clone()]);
        let original = MemberPort::whole(&routine.inputs[0]);
        routine.members =
            vec![Member::in_call(place, vec![reduce.input], original, MemberPort::whole(&copy))];
        copies.push(PlannedGroup { routine, grouping: None });
    }
    Ok(copies)
}

/// `places` are those of the members in their call.
fn plan_group(
    graph: &mut Graph,
    members: &[ReduceRequest],
    places: &[usize],
    peers: Peers,
) -> Result<Routine, Refusal> {
    let of_first = Refusal::of_operation(places[0]);
    require_room(members).map_err(&of_first)?;

    // Outputs that the caller does not give are created before any planning, each on its own.
    let linear = MappingSpec::of(MappingKind::Linear);
    let mut outputs = Vec::new();
    for (reduce, &place) in members.iter().zip(places) {
        let spec = reduce.settings.output_mapping.as_ref().unwrap_or(&linear);
        let mapping = reduce.output_mapping(graph, spec);
        outputs.push(Rc::new(mapping.map_err(Refusal::of_operation(place))?));
    }
    let tensors: Vec<TensorIndex> = members.iter().map(|it| it.settings.input).collect();
    if members[0].input.layout.elements() > 0 && !tensors.iter().all_unique() {
        graph.caveats.note(Caveat::MergedWithItself);
    }
    let input = joined::add_input(graph, members).map_err(Refusal::of_tensor(tensors[0]))?;
    let output = joined::add_output(graph, members, outputs).map_err(&of_first)?;

    let call = ReduceCall::new(members, input.port, input.matrix, output.port.shape.clone(), peers);
    let to_spans = (call.matrix.rows > 1).then(|| output.count_with_gaps(graph));
    let given = GivenOutput { port: output.port, to_spans };
    let mut routine = reduce::plan_call(graph, call, Some(given)).map_err(&of_first)?;
    let member =
        |(&place, tensor, input, output)| Member::in_call(place, vec![tensor], input, output);
    routine.members = izip!(places, tensors, input.sections, output.sections).map(member).collect();
    Ok(routine)
}

fn require_room(members: &[ReduceRequest]) -> problem::Result<()> {
    let stored_len = |layout: &TensorLayout| layout.view.stored_len(layout.elements()) as u64;
    let elements: u64 = members.iter().map(|reduce| stored_len(&reduce.input.layout)).sum();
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
