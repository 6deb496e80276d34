//! A group's tensors side by side, as the one matrix and the one output that it is planned with.

use crate::core::index::SeenIndex;
use crate::core::layout::{
    IndexMap, Intervals, MapPart, Mapping, Matrix, Regions, Shards, StorageView, TensorLayout,
    TileRun, VARIABLE_GAP,
};
use crate::core::plan::reduce::ReduceRequest;
use crate::core::problem::Result;
use crate::core::program::{Graph, MemberPort, Port, Role, VariableName};
use crate::core::scenario::check_range_count;
use itertools::Itertools;
use std::rc::Rc;

pub struct JoinedInput {
    pub port: Port,
    pub matrix: Matrix,
    pub sections: Vec<MemberPort>,
}

pub fn add_input(graph: &mut Graph, members: &[ReduceRequest]) -> Result<JoinedInput> {
    let layouts = members.iter().map(|reduce| reduce.input.layout.clone()).collect_vec();
    let matrix = Matrix::side_by_side(members.iter().map(ReduceRequest::matrix).collect());
    let layout = join_inputs(graph, &layouts)?;
    let element = members[0].input.element;
    let var = graph.add_mapped(VariableName::Input, Role::Input, element, layout.mapping.clone());
    let sections = end_to_end(layouts.into_iter().map(|layout| Port { var, layout }));
    Ok(JoinedInput { port: Port { var, layout }, matrix, sections })
}

/// The members stay separate variables, so no region runs from one into the next.
fn join_inputs(graph: &mut Graph, members: &[Rc<TensorLayout>]) -> Result<Rc<TensorLayout>> {
    if let [only] = members {
        return Ok(only.clone());
    }
    let tiles = graph.target.tiles;
    let lists_regions = members.iter().any(|member| member.regions.is_some());
    // Padding stays a rule, unless it must be written out beside another member's regions.
    let listed = |member: &Rc<TensorLayout>| {
        if lists_regions {
            member.mapping.rough_runs()
        } else {
            member.mapping.unmasked().rough_runs()
        }
    };
    let ranges = members.iter().map(listed).sum();
    check_range_count("", ranges)?;
    graph.usage.spend_ranges(ranges)?;

    let regions = lists_regions.then(|| join_regions(members, tiles));
    let mapping = match &regions {
        Some(regions) => regions.mapping(),
        None => Mapping::end_to_end(tiles, &members.iter().map(|it| &*it.mapping).collect_vec()),
    };
    let views = members.iter().map(|member| (member.elements(), &member.view)).collect_vec();
    Ok(Rc::new(TensorLayout {
        shape: vec![members.iter().map(|member| member.elements()).sum()],
        view: StorageView::end_to_end(&views),
        mapping: Rc::new(mapping),
        regions: regions.map(Rc::new),
    }))
}

fn join_regions(members: &[Rc<TensorLayout>], tiles: usize) -> Regions {
    let mut by_tile = vec![Vec::<Intervals>::new(); tiles];
    let mut first = 0;
    for member in members {
        let moved = |range: &std::ops::Range<usize>| first + range.start..first + range.end;
        let shards = Shards::of(&member.mapping);
        for tile in shards.tiles() {
            let own = &mut by_tile[tile.index()];
            match &member.regions {
                Some(regions) => own.extend(
                    regions.on(tile).iter().map(|it| it.intervals.iter().map(moved).collect()),
                ),
                None => own.extend(shards.on(tile).map(|range| vec![moved(&range)])),
            }
        }
        first += member.view.stored_len(member.elements()) + VARIABLE_GAP;
    }
    Regions::new(by_tile)
}

pub struct JoinedOutput {
    pub port: Port,
    pub sections: Vec<MemberPort>,
}

/// `mappings` has each member's output mapping. The output is flat, unless the input is empty.
pub fn add_output(
    graph: &mut Graph,
    members: &[ReduceRequest],
    mappings: Vec<Rc<Mapping>>,
) -> Result<JoinedOutput> {
    let mapping = match &mappings[..] {
        [only] => only.clone(),
        several => {
            let ranges = several.iter().map(|mapping| mapping.rough_runs()).sum();
            check_range_count("output_mapping", ranges)?;
            let mut joined = Mapping::empty(graph.target.tiles);
            for mapping in several {
                let first = joined.end();
                for run in mapping.runs() {
                    joined.push(first + run.start..first + run.range().end, run.tile);
                }
            }
            Rc::new(joined)
        }
    };
    let element = members[0].output_type();
    let var = graph.add_mapped(VariableName::Output, Role::Output, element, mapping.clone());
    let is_empty = members[0].input.layout.elements() == 0;
    let shape = if is_empty { members[0].output_shape() } else { vec![mapping.end()] };
    let alone =
        |(reduce, mapping): (&ReduceRequest, _)| Port::plain(var, reduce.output_shape(), mapping);
    let sections = end_to_end(members.iter().zip(mappings).map(alone));
    Ok(JoinedOutput { port: Port::plain(var, shape, mapping), sections })
}

impl JoinedOutput {
    /// Makes spans of the output count with a gap after each member, as no vertex can write across
    /// two variables. Returns the map from a column to where spans then have it.
    pub fn count_with_gaps(&self, graph: &mut Graph) -> IndexMap {
        let identity = |section: &MemberPort| IndexMap::new([(section.alone.elements(), 1)]);
        if let [only] = &self.sections[..] {
            return identity(only);
        }
        let mut with_gaps = Mapping::empty(graph.target.tiles);
        for (gaps, section) in self.sections.iter().enumerate() {
            for run in self.port.mapping.runs_within(section.range()) {
                with_gaps.push_run(TileRun { start: run.start + gaps, ..run });
            }
        }
        graph.renumber(self.port.var, Rc::new(with_gaps));
        IndexMap::end_to_end(self.sections.iter().map(|section| {
            let len = section.alone.elements();
            MapPart { len, image_len: len + 1, map: identity(section) }
        }))
    }
}

fn end_to_end(ports: impl Iterator<Item = Port>) -> Vec<MemberPort> {
    let mut next = SeenIndex(0);
    let section = |alone: Port| {
        let first = next;
        next = first + alone.elements();
        MemberPort { alone, first }
    };
    ports.map(section).collect_vec()
}
