//! A reduction's input as PopLibs is handed it. A layer shuffles its input first, and the recordings
//! number its statistics in that order, where a plan keeps the caller's.

use tilescope::internals::index::SeenIndex;
use tilescope::internals::layout::{Mapping, TileRun, shape};
use tilescope::internals::program::Port;
use tilescope::internals::scenario::{Dim, Layer, LayerKind, Operation};
use tilescope::internals::study::GroupStudy;

pub struct Frame {
    pub shape: Vec<usize>,
    pub dims: Vec<usize>,
    /// For each of the caller's outputs, its number as PopLibs sees it.
    called: Vec<usize>,
}

impl Frame {
    /// The frame of a group that reduces.
    pub fn of(group: &GroupStudy) -> Self {
        if let Some((layer, input)) = layer_of(group) {
            return Self::of_layer(layer, input);
        }
        let shape = group.input().shape.clone();
        let rank = shape.len();
        let dims =
            group.operation().reduce().map_or(vec![0], |it| Dim::indices(&it.dims(rank), rank));
        Self::unshuffled(shape, dims)
    }

    /// The frame of a layer, if a port holds one value for each of the layer's rows.
    pub fn of_statistic(group: &GroupStudy, port: &Port) -> Option<Self> {
        let (layer, input) = layer_of(group)?;
        (port.elements() < shape::elements(input)).then(|| Self::of_layer(layer, input))
    }

    fn of_layer(layer: &Layer, input: &[usize]) -> Self {
        let (&last, rows) = input.split_last().expect("a layer's input has a dimension");
        match layer.kind {
            LayerKind::BatchNorm => Self::unshuffled(input.to_vec(), layer.reduced_dims(input)),
            LayerKind::Softmax | LayerKind::LogSoftmax if rows.len() > 1 => {
                Self::swapped(last, rows)
            }
            _ => Self::unshuffled(vec![last, shape::elements(rows)], vec![0]),
        }
    }

    fn unshuffled(shape: Vec<usize>, dims: Vec<usize>) -> Self {
        let called = (0..shape::elements(&shape::without(&shape, &dims))).collect();
        Self { shape, dims, called }
    }

    /// Swapping the first and last dimensions leaves the first of the rows' dimensions innermost.
    fn swapped(last: usize, rows: &[usize]) -> Self {
        let others = shape::elements(&rows[1..]);
        let called = (0..shape::elements(rows)).map(|row| row % others * rows[0] + row / others);
        let shape = [&[last], &rows[1..], &rows[..1]].concat();
        Self { shape, dims: vec![0], called: called.collect() }
    }

    pub fn called_column(&self, column: usize) -> usize {
        self.called[column]
    }

    pub fn output_shape(&self) -> Vec<usize> {
        shape::without(&self.shape, &self.dims)
    }

    pub fn output_mapping(&self, port: &Port) -> Mapping {
        let callers = shape::inverse(&self.called);
        let run = |(called, column)| TileRun {
            start: called,
            len: 1,
            tile: port.cell(SeenIndex(column)).tile,
            offset: 0,
        };
        Mapping::from_runs(
            port.mapping.sizes().len(),
            callers.into_iter().enumerate().map(run).collect(),
        )
    }
}

fn layer_of(group: &GroupStudy) -> Option<(&Layer, &[usize])> {
    let Operation::Layer(layer) = group.workload.operation(group.first_operation()) else {
        return None;
    };
    Some((layer, &group.workload[layer.input].shape))
}
