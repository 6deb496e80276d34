//! A scenario in one line.

use super::{Operation, Order, Scenario, TopK};
use crate::core::words;

impl Scenario {
    pub fn title_or_description(&self) -> String {
        self.title.clone().unwrap_or_else(|| self.describe())
    }

    /// The operation and its target.
    pub fn describe(&self) -> String {
        let tensor = format!("{} {}", self.tensor().element, words::shape(&self.tensor().shape));
        let operation = match self.operation() {
            Operation::Reduce(reduce) => {
                let dims = words::shape(&reduce.reduced_dims());
                format!("{} of {tensor} over {dims} into {}", reduce.op, reduce.output_type())
            }
            Operation::Conv(conv) => {
                format!("sum of convolution partials {tensor} into {}", conv.output_type())
            }
            Operation::TopK(top_k) if top_k.is_shuffled() => {
                format!("{} of {tensor} along dimension {}", selection(top_k), top_k.ranked_dim())
            }
            Operation::TopK(top_k) => format!("{} of {tensor}", selection(top_k)),
        };
        format!("{operation} {}", self.describe_target())
    }

    /// `on 4 tiles of a Mk2`.
    pub fn describe_target(&self) -> String {
        let target = self.target();
        let tiles = words::plural(target.tiles_per_ipu(), "tile");
        let chips = match target.ipus {
            1 => format!("a {}", target.chip.title()),
            ipus => format!("each of {ipus} {} IPUs", target.chip.title()),
        };
        let clock = match self.target.clock_ghz {
            Some(_) => format!(" at {}", target.clock),
            None => String::new(),
        };
        format!("on {tiles} of {chips}{clock}")
    }
}

fn selection(top_k: &TopK) -> String {
    if top_k.k() != top_k.n() {
        let end = if top_k.largest() { "largest" } else { "smallest" };
        format!("{end} {}", words::count(top_k.k()))
    } else if top_k.order == Order::None {
        "unordered copy".into()
    } else {
        "sort".into()
    }
}
