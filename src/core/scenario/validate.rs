//! The rules that a scenario must keep, whatever is planned from it.

use super::{
    Carry, ConvReduce, Dim, Number, Operation, Order, Reduce, ReduceOp, Scenario, TargetSpec,
    Tensor, TopK, limits,
};
use crate::core::ipu::{Bytes, ElementType};
use crate::core::layout::shape;
use crate::core::problem::{Result, refuse};
use crate::core::words::{self, count, plural};

impl Scenario {
    pub(super) fn validate_frame(&self) -> Result<()> {
        if self.title.as_ref().is_some_and(|title| title.chars().count() > limits::TITLE_CHARACTERS)
        {
            refuse!("title", "may have at most {} characters", limits::TITLE_CHARACTERS);
        }
        target(self.target).map_err(|problem| problem.under("target"))?;
        clock(self.target.clock_ghz).map_err(|problem| problem.under("target"))?;
        self.planner.validate()?;
        shapes(self.tensor()).map_err(|problem| problem.under(self.tensor_path()))
    }

    pub fn validate(&self) -> Result<()> {
        self.validate_frame()?;
        tensor(self.tensor()).map_err(|problem| problem.under(self.tensor_path()))?;
        let (key, verdict) = match self.operation() {
            Operation::Reduce(settings) => ("reduce", reduce(settings)),
            Operation::Conv(settings) => ("conv_reduce", conv(settings, self.target().tiles)),
            Operation::TopK(settings) => ("top_k", top_k(settings)),
        };
        verdict.map_err(|problem| problem.under(key))
    }
}

fn how_many(given: [bool; 3]) -> usize {
    given.into_iter().filter(|&given| given).count()
}

fn target(TargetSpec { chip, ipus, tiles, reserved_bytes, .. }: TargetSpec) -> Result<()> {
    let title = chip.title();
    if ipus.is_some_and(|ipus| !(1..=limits::IPUS).contains(&ipus)) {
        refuse!("ipus", "must be from 1 to {}", limits::IPUS);
    }
    if let Some(tiles) = tiles.filter(|tiles| !(1..=chip.tiles()).contains(tiles)) {
        let hint = match tiles {
            0 => "",
            _ => "; it counts those of one IPU, and ipus says how many there are",
        };
        refuse!("tiles", "must be from 1 to {}, the tiles of a {title}{hint}", count(chip.tiles()));
    }
    if Bytes(reserved_bytes.into()) > chip.tile_memory() {
        let most = count(chip.tile_memory().0);
        refuse!("reserved_bytes", "must be from 0 to {most}, the bytes per tile of a {title}");
    }
    Ok(())
}

fn clock(ghz: Option<f64>) -> Result<()> {
    let allowed = limits::CLOCK_GHZ;
    if ghz.is_some_and(|ghz| !allowed.contains(&ghz)) {
        refuse!("clock_ghz", "must be from {} to {}, in GHz", allowed.start(), allowed.end());
    }
    Ok(())
}

pub(super) fn shapes(tensor: &Tensor) -> Result<()> {
    sizes("shape", &tensor.shape)?;
    sizes("view.padded_shape", tensor.padded_shape())?;
    sizes("view.stored_shape", tensor.stored_shape())?;
    tensor.copy().map_or(Ok(()), |copy| shapes(&copy).map_err(|problem| problem.under("copy_to")))
}

fn sizes(key: &str, shape: &[usize]) -> Result<()> {
    if shape.len() > limits::RANK {
        refuse!(key, "has {} dimensions; the limit is {}", shape.len(), limits::RANK);
    }
    // An empty dimension hides the others from the product, yet they still size the output.
    let elements =
        shape.iter().try_fold(1_usize, |product, &size| product.checked_mul(size.max(1)));
    if elements.is_none_or(|elements| elements > limits::ELEMENTS) {
        refuse!(
            key,
            "{} is over the limit of {} elements",
            words::shape(shape),
            count(limits::ELEMENTS)
        );
    }
    Ok(())
}

fn length(key: &str, values: Option<&Vec<Number>>, shape: &[usize]) -> Result<()> {
    match values {
        Some(values) if values.len() != shape::elements(shape) => {
            refuse!(
                key,
                "has {}, but the shape {} needs {}",
                plural(values.len(), "value"),
                words::shape(shape),
                count(shape::elements(shape))
            )
        }
        _ => Ok(()),
    }
}

fn floating(key: &str, element: Option<ElementType>) -> Result<()> {
    match element {
        Some(element) if !element.is_floating() => {
            refuse!(key, "must be half or float, not {element}")
        }
        _ => Ok(()),
    }
}

pub(super) fn tensor(tensor: &Tensor) -> Result<()> {
    tensor.check_view()?;
    tensor.check_copy()?;
    if how_many([tensor.data.is_some(), tensor.sample.is_some(), tensor.npy.is_some()]) > 1 {
        refuse!("data", "give only one of data, sample and npy");
    }
    length("data", tensor.data.as_ref(), &tensor.shape)
}

fn dimension(key: &str, dim: Dim, shape: &[usize]) -> Result<()> {
    let rank = shape.len();
    match dim.index(rank) {
        Some(_) => Ok(()),
        None if rank == 0 => refuse!(key, "there is no dimension {dim}: a scalar has none"),
        None if rank == 1 => refuse!(key, "there is no dimension {dim}: the only one is 0, or -1"),
        None => refuse!(
            key,
            "there is no dimension {dim}: the shape has 0 to {}, or -{rank} to -1 from the end",
            rank - 1
        ),
    }
}

fn reduce(reduce: &Reduce) -> Result<()> {
    for &dim in &reduce.dims {
        dimension("dims", dim, &reduce.input.shape)?;
    }
    if reduce.op == ReduceOp::Mean {
        mean(reduce)?;
    }
    for (key, given) in [("scale", reduce.scale.is_some()), ("update", reduce.update)] {
        if given && !reduce.op.planned().allows_scale_and_update() {
            refuse!(key, "works only with add, mean, square_add and log_add, not {}", reduce.op);
        }
    }
    if reduce.scale.is_some_and(|scale| ElementType::Float.hold(scale).is_none()) {
        refuse!("scale", "is a float, which holds {}", ElementType::Float.domain());
    }
    if reduce.update && reduce.output_mapping.is_none() {
        refuse!(
            "update",
            "needs an output mapping, since it adds to an output that already exists"
        );
    }
    if reduce.initial.is_some() && !reduce.update {
        refuse!("initial", "is used only with update");
    }
    floating("in_vertex_type", reduce.in_vertex_type)?;
    floating("inter_tile_type", reduce.inter_tile_type)?;
    length("initial", reduce.initial.as_ref(), &reduce.output_shape())
}

fn mean(reduce: &Reduce) -> Result<()> {
    for (side, element) in [("input", reduce.input.element), ("output", reduce.output_type())] {
        if !element.is_floating() {
            refuse!(
                "op",
                "mean needs half or float, but the {side} is {element}, and PopLibs cannot scale \
                 that by a fraction; make it float, or use add and divide afterwards"
            );
        }
    }
    if reduce.count() == 0 {
        refuse!("op", "there is no mean of no values: a reduced dimension has size 0");
    }
    Ok(())
}

fn conv(conv: &ConvReduce, tiles: usize) -> Result<()> {
    if conv.partials.shape.is_empty() {
        refuse!("partials.shape", "needs a first dimension, the depth");
    }
    if conv.start_tile >= tiles {
        refuse!("start_tile", "must be from 0 to {}", count(tiles - 1));
    }
    floating("partials.type", Some(conv.partials.element))?;
    floating("output_type", conv.output_type)
}

fn top_k(top_k: &TopK) -> Result<()> {
    if top_k.keys.shape.is_empty() {
        refuse!("keys.shape", "needs at least one dimension to sort along");
    }
    if let Some(dim) = top_k.dim {
        dimension("dim", dim, &top_k.keys.shape)?;
    }
    if top_k.k() > top_k.n() {
        refuse!("k", "is {}, but a row has only {}", count(top_k.k()), plural(top_k.n(), "key"));
    }
    for (key, element) in
        [("keys.type", Some(top_k.keys.element)), ("value_type", top_k.carried_type())]
    {
        if element == Some(ElementType::Bool) {
            refuse!(key, "must be half, float, int or unsigned: PopLibs cannot sort or carry bool");
        }
    }
    if top_k.stable && top_k.carry == Carry::Values && top_k.order != Order::None {
        refuse!(
            "stable",
            "PopLibs cannot carry values through a stable, ordered sort; carry indices, or use the order none"
        );
    }
    if top_k.values.is_some() && top_k.carry != Carry::Values {
        refuse!("values", "is used only when carry is values");
    }
    length("values", top_k.values.as_ref(), &top_k.keys.shape)
}
