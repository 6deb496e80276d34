//! One element-wise step, whose inputs broadcast as in NumPy.

use super::{DEFAULT_EPS, Reset, Rules};
use crate::core::index::TensorIndex;
use crate::core::ipu::{ElementType, Function};
use crate::core::layout::shape;
use crate::core::problem::{Result, refuse};
use crate::core::scenario::{SeededFor, Tensor, Tensors, checks, is_within_limits};
use crate::core::words::{self, plural};

/// Enough to show a number as it was typed.
const DIGITS: usize = 9;

/// One of `popops`' element-wise functions, such as `sub` or `expInPlace`.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub function: Function,
    pub first: TensorIndex,
    pub second: Option<Argument>,
    /// The result takes the memory of the first input.
    pub in_place: bool,
    /// The type that a `cast` or a `log_cast` gives.
    pub output_type: Option<ElementType>,
    /// What an `inv_std_dev` adds to the variance.
    pub eps: Option<f64>,
    /// The second input of an `inv_std_dev` is already the variance.
    pub stable: bool,
    /// The `dimShuffle` through which PopLibs is handed the inputs, once they are broadcast.
    pub dim_order: Option<Vec<usize>>,
    pub result: Option<TensorIndex>,
}

/// A map's second input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    Tensor(TensorIndex),
    Number(f64),
}

impl Map {
    /// A function of one tensor, with every default.
    pub fn unary(function: Function, first: TensorIndex) -> Self {
        Self {
            function,
            first,
            second: None,
            in_place: false,
            output_type: None,
            eps: None,
            stable: false,
            dim_order: None,
            result: None,
        }
    }

    /// A function of two tensors, with every default.
    pub fn binary(function: Function, first: TensorIndex, second: TensorIndex) -> Self {
        Self { second: Some(Argument::Tensor(second)), ..Self::unary(function, first) }
    }

    pub fn second_tensor(&self) -> Option<TensorIndex> {
        let Some(Argument::Tensor(tensor)) = self.second else { return None };
        Some(tensor)
    }

    /// A sum or a product whose first input is the smaller, with its inputs the other way round.
    /// It is `None` for any other map.
    pub fn with_broadcast_second(&self, tensors: &dyn Tensors) -> Option<Self> {
        let second = self.second_tensor()?;
        let is_smaller = tensors[self.first].elements() < tensors[second].elements();
        (self.function.commutes() && is_smaller && !self.in_place).then(|| Self {
            first: second,
            second: Some(Argument::Tensor(self.first)),
            ..self.clone()
        })
    }

    pub fn eps(&self) -> f64 {
        self.eps.unwrap_or(DEFAULT_EPS)
    }

    /// The shape that its inputs broadcast to, or `None` if they do not.
    fn broadcast_shape(&self, tensors: &dyn Tensors) -> Option<Vec<usize>> {
        let second = self.second_tensor().map_or(&[][..], |second| &tensors[second].shape);
        shape::broadcast(&tensors[self.first].shape, second)
    }

    /// Refuses the keys that its function does not take, and the lack of those that it needs.
    fn check_keys(&self) -> Result<()> {
        let function = self.function;
        let given = 1 + usize::from(self.second.is_some());
        if given != function.arity() {
            let needed = plural(function.arity(), "input");
            refuse!("inputs", "{function} takes {needed}, but the list has {given}");
        }
        if function == Function::Cast && self.output_type.is_none() {
            refuse!("output_type", "a cast needs the type to cast to");
        }
        if self.output_type.is_some() && !function.casts() {
            refuse!(
                "output_type",
                "{function} keeps the type of its input; add a cast to change it"
            );
        }
        if function == Function::LogCast {
            checks::floating("output_type", self.output_type)?;
        }
        if self.in_place && !function.works_in_place() {
            refuse!("in_place", "{function} always makes a new tensor, so it cannot be in place");
        }
        for (key, is_given) in [("eps", self.eps.is_some()), ("stable", self.stable)] {
            if is_given && function != Function::InvStdDev {
                refuse!(key, "works only with inv_std_dev, not {function}");
            }
        }
        checks::eps(self.eps())
    }

    fn check_second_type(&self, tensors: &dyn Tensors) -> Result<()> {
        let element = tensors[self.first].element;
        match self.second {
            Some(Argument::Number(number)) if element.hold(number).is_none() => refuse!(
                "inputs[1]",
                "{} takes the type of {}, and {element} holds {}",
                words::value(number, DIGITS),
                tensors.label(self.first),
                element.domain()
            ),
            Some(Argument::Tensor(second)) if tensors[second].element != element => refuse!(
                "inputs",
                "the inputs have different types: {}. PopLibs converts neither, so cast one first",
                self.contrast(tensors, |input| input.element.to_string())
            ),
            _ => Ok(()),
        }
    }

    /// The inputs of an `inv_std_dev` do not broadcast, and its power may be the wider type.
    fn check_statistics(&self, tensors: &dyn Tensors) -> Result<()> {
        let Some(power) = self.second_tensor() else {
            refuse!("inputs[1]", "inv_std_dev takes two tensors, a mean and a mean of squares");
        };
        let (mean, power) = (&tensors[self.first], &tensors[power]);
        if mean.shape != power.shape || ![mean.element, ElementType::Float].contains(&power.element)
        {
            refuse!(
                "inputs",
                "the second input must have the shape of the first, and either its type or float: {}",
                self.contrast(tensors, Tensor::describe)
            );
        }
        Ok(())
    }

    fn check_shapes(&self, tensors: &dyn Tensors) -> Result<()> {
        let Some(shape) = self.broadcast_shape(tensors) else {
            refuse!(
                "inputs",
                "the shapes do not broadcast: {}. Counting from the last dimension, each pair of \
                 sizes must be equal or include a 1; a reduction with \"keepdims\": true leaves a 1",
                self.contrast(tensors, |input| words::shape(&input.shape))
            );
        };
        checks::sizes("inputs", &shape)?;
        let first = &tensors[self.first].shape;
        if self.in_place && *first != shape {
            refuse!(
                "in_place",
                "in place needs the first input to have the result's shape, {}, but {} is {}",
                words::shape(&shape),
                tensors.label(self.first),
                words::shape(first)
            );
        }
        checks::dim_order(self.dim_order.as_deref(), shape.len())
    }

    /// Says one thing of each input, as in `x is half and m is float`.
    fn contrast(&self, tensors: &dyn Tensors, fact: impl Fn(&Tensor) -> String) -> String {
        let clause = |input| format!("{} is {}", tensors.label(input), fact(&tensors[input]));
        words::join(self.inputs().into_iter().map(clause), " and ")
    }

    /// The step as a formula, with each tensor called what `name` says.
    fn formula(&self, name: impl Fn(TensorIndex) -> String) -> String {
        let (function, first) = (self.function, name(self.first));
        let second = self.second.map(|second| match second {
            Argument::Tensor(tensor) => name(tensor),
            Argument::Number(number) => words::value(number, DIGITS),
        });
        match (second, function.symbol(), self.output_type) {
            (Some(second), Some(symbol), _) => format!("{first} {symbol} {second}"),
            (Some(second), None, _) => format!("{function} of {first} and {second}"),
            (None, _, Some(element)) => format!("{function} of {first} to {element}"),
            (None, _, None) => format!("{function} of {first}"),
        }
    }
}

impl Rules for Map {
    fn key(&self) -> &'static str {
        "map"
    }

    fn input_key(&self) -> &'static str {
        "inputs"
    }

    fn input_path(&self, position: usize) -> String {
        format!("inputs[{position}]")
    }

    fn function(&self) -> &'static str {
        let (making_new, in_place) = match self.function {
            Function::Add => ("add", "addInPlace"),
            Function::Sub => ("sub", "subInPlace"),
            Function::Mul => ("mul", "mulInPlace"),
            Function::Div => ("div", "divInPlace"),
            Function::Exp => ("exp", "expInPlace"),
            Function::Log => ("log", "logInPlace"),
            Function::Inv => ("inv", "invInPlace"),
            Function::Sqrt => ("sqrt", "sqrtInPlace"),
            Function::Rsqrt => ("rsqrt", "rsqrtInPlace"),
            Function::Square => ("square", "squareInPlace"),
            Function::Cast => return "cast",
            Function::LogCast => return "map",
            Function::InvStdDev => return "InverseStdDeviation",
        };
        if self.in_place { in_place } else { making_new }
    }

    fn inputs(&self) -> Vec<TensorIndex> {
        [self.first].into_iter().chain(self.second_tensor()).collect()
    }

    fn inputs_mut(&mut self) -> Vec<&mut TensorIndex> {
        match &mut self.second {
            Some(Argument::Tensor(second)) => vec![&mut self.first, second],
            _ => vec![&mut self.first],
        }
    }

    fn results(&self) -> Vec<Option<TensorIndex>> {
        vec![self.result]
    }

    fn results_mut(&mut self) -> Vec<&mut Option<TensorIndex>> {
        vec![&mut self.result]
    }

    fn result(&self, tensors: &dyn Tensors) -> Tensor {
        let first = &tensors[self.first];
        let shape = self.broadcast_shape(tensors).filter(|shape| is_within_limits(shape));
        let shape = shape.unwrap_or_else(|| first.shape.clone());
        Tensor::new(shape, self.output_type.unwrap_or(first.element))
    }

    fn overwrites(&self) -> Option<TensorIndex> {
        self.in_place.then_some(self.first)
    }

    fn keeps_layout(&self) -> bool {
        true
    }

    fn accepts(&self, element: ElementType) -> bool {
        self.function.input_types().contains(&element)
    }

    fn validate(&self, tensors: &dyn Tensors) -> Result<()> {
        self.check_keys()?;
        let element = tensors[self.first].element;
        if !self.accepts(element) {
            refuse!(
                "inputs[0]",
                "{} is {element}, but PopLibs has {} only for {}",
                tensors.label(self.first),
                self.function,
                words::join(self.function.input_types(), ", ")
            );
        }
        if self.function == Function::InvStdDev {
            self.check_statistics(tensors)?;
        } else {
            self.check_second_type(tensors)?;
        }
        self.check_shapes(tensors)
    }

    fn refit(&mut self, first: &Tensor, _tiles: usize) -> Vec<Reset> {
        let unfit = self.dim_order.take_if(|order| order.len() != first.shape.len());
        Vec::from_iter(unfit.map(|_| Reset::DimensionOrder))
    }

    fn seeded_for(&self, _tensors: &dyn Tensors, input: TensorIndex) -> SeededFor {
        let is_second = self.second_tensor() == Some(input);
        match self.function {
            Function::Exp => SeededFor::Exponent,
            Function::Log | Function::LogCast | Function::Inv => SeededFor::Positive,
            Function::Sqrt | Function::Rsqrt => SeededFor::Positive,
            // These suit a divisor, and differ from a first input that has the same seed.
            _ if is_second => SeededFor::Positive,
            _ => SeededFor::sum(Vec::new()),
        }
    }

    fn describe(&self, tensors: &dyn Tensors) -> String {
        let formula = self.formula(|input| tensors[input].in_words());
        if self.in_place { formula + " in place" } else { formula }
    }

    fn label(&self, tensors: &dyn Tensors) -> String {
        self.formula(|input| tensors.label(input))
    }
}
