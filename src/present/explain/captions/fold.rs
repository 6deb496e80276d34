//! The headline of each step of a reduction or a convolution's sum, and the line of why beneath it.

use super::Caption;
use crate::core::funnel::{Counts, Destination, Funnel, Hop};
use crate::core::index::StepNumber;
use crate::core::ipu::Op;
use crate::core::program::{
    Cell, ComputeSet, Decision, Fetched, Fold, Phase, ReduceDecision, Step, StepReason, VertexKind,
};
use crate::core::study::{GroupStudy, Selection};
use crate::core::words::{capitalised, count, percent, plural};
use crate::present::explain::phrases::{spread, tiles_do};
use crate::present::explain::{
    BriefNumber, Jump, JumpLink, Text, narrate_group, stage_reason, text,
};
use itertools::Itertools;

/// The everyday words for an operation.
pub struct OpWords {
    /// What a step is called: `add`.
    pub step: &'static str,
    /// What a tile does to some values: `add up`.
    pub verb: &'static str,
    /// The verb after "each tile": `adds up`.
    pub does: &'static str,
    pub result: &'static str,
    pub partial: &'static str,
}

impl OpWords {
    pub fn of(op: Op) -> Self {
        let [step, verb, does, result, partial] = match op {
            Op::Add => ["add", "add up", "adds up", "sum", "partial sum"],
            Op::SquareAdd => {
                ["add", "square and add", "squares and adds", "sum of squares", "partial sum"]
            }
            Op::Mul => ["multiply", "multiply", "multiplies", "product", "partial product"],
            Op::Min => {
                ["min", "take the minimum of", "takes the minimum of", "minimum", "partial result"]
            }
            Op::Max => {
                ["max", "take the maximum of", "takes the maximum of", "maximum", "partial result"]
            }
            Op::LogicalAnd => ["and", "combine", "combines", "logical and", "partial result"],
            Op::LogicalOr => ["or", "combine", "combines", "logical or", "partial result"],
            Op::LogAdd => ["log-add", "log-add", "log-adds", "log-sum", "partial result"],
        };
        Self { step, verb, does, result, partial }
    }
}

/// A step's name on the clock.
pub fn step_name(fold: &Fold, step: &Step) -> &'static str {
    let kind = step.action.vertex_stats().next().map(|stats| stats.kind);
    match (step.reason, kind) {
        _ if step.action.is_exchange() => "send",
        (StepReason::CopyWithinTiles, _) => "arrange",
        (StepReason::Run(ComputeSet::Second), _) => "combine",
        (_, Some(VertexKind::Cast)) => "cast",
        (_, Some(VertexKind::Fill)) => "fill",
        (_, Some(VertexKind::Map)) => "map",
        _ => OpWords::of(fold.op).step,
    }
}

/// The followed value in the present stage.
pub struct FollowedValue<'a> {
    pub hop: &'a Hop<'a>,
    /// These are `None` if the plan has no values.
    pub value: Option<f64>,
    pub result: Option<f64>,
    /// All the operands of that result, if they are few.
    pub terms: Option<Vec<f64>>,
}

/// A step of a fold, for the Partials and Chip views.
pub fn caption(
    study: &GroupStudy,
    fold: &Fold,
    counts: Counts,
    number: StepNumber,
    followed: Option<FollowedValue>,
) -> Caption {
    let funnel = counts.funnel;
    let place = funnel.place_at(number);
    let moment = place.map(|place| Moment { study, fold, funnel, counts, place, number });
    let (headline, mut why) = match (study.routine.step(number), moment) {
        (_, None) => {
            return Caption {
                headline: "There is nothing to reduce".into(),
                why: super::plan::idle(study).into(),
            };
        }
        (None, Some(moment)) => moment.start(),
        (Some(step), Some(moment)) => moment.step(step),
    };
    let crossing =
        study.cost.step(number).map(|cost| (cost.traffic.crossing.total(), cost.traffic.total));
    if let Some((crossing, all)) = crossing.filter(|(crossing, _)| crossing.0 > 0) {
        why += &format!(" Of the bytes, {} cross between IPUs.", percent(crossing.0, all.0));
    }
    let mut why = Text::from(why);
    if let Some(sentence) = followed.and_then(|followed| follow(study, number, &followed)) {
        why += text![" ", sentence];
    }
    Caption { headline, why }
}

struct Moment<'a> {
    study: &'a GroupStudy,
    fold: &'a Fold,
    funnel: &'a Funnel,
    counts: Counts<'a>,
    /// The place in the funnel of the step's stage, or during a copy, of the first stage.
    place: usize,
    number: StepNumber,
}

/// A headline and its reason.
type Words = (String, String);

impl Moment<'_> {
    fn op(&self) -> OpWords {
        OpWords::of(if self.place == 0 { self.fold.op } else { self.fold.op.on_partials() })
    }

    fn is_last(&self) -> bool {
        self.place + 1 == self.funnel.stages.len()
    }

    /// The outputs that the counts are for.
    fn each_output(&self) -> String {
        match self.counts.output() {
            Some(output) => format!("output {output}"),
            None => {
                let noun = if self.reduces_rows() { "row" } else { "output" };
                format!("{} {noun}", if self.funnel.columns == 1 { "the" } else { "each" })
            }
        }
    }

    /// Whether each output stands for a row, as it does in a softmax or a layer norm.
    fn reduces_rows(&self) -> bool {
        let expansion = &self.study.expansion;
        let member = &self.study.routine.members[0];
        let shape = &expansion.workload[member.reads[0]].shape;
        let reduce = expansion.operation(member.primitive).reduce();
        reduce.is_some_and(|it| {
            it.keepdims
                && it.segments.is_none()
                && it.reduced_dims(shape) == [shape.len().max(1) - 1]
        })
    }

    /// `1,465 partial sums`.
    fn before(&self) -> String {
        let is_input = self.place == 0 && !self.funnel.starts_with_partials;
        let noun = if is_input { "value" } else { self.op().partial };
        spread(self.counts.depth(self.place), noun)
    }

    fn reason(&self) -> String {
        stage_reason(&self.study.routine, self.funnel.stages[self.place].stage)
    }

    fn start(&self) -> Words {
        let routine = &self.study.routine;
        let rows = self.fold.matrix.rows;
        if rows < 2 {
            return ("Nothing has run yet".into(), narrate_group(self.study, self.number).what);
        }
        let result = if self.fold.mean.is_some() { "mean" } else { self.op().result };
        let each = match self.funnel.columns {
            1 => "The output".into(),
            columns => format!("Each of {} outputs", count(columns)),
        };
        let tiles = plural(routine.inputs[0].mapping.tiles_used(), "tile");
        (
            format!("{each} will be the {result} of {}", self.before()),
            format!("The input lies on {tiles}, and a tile can read only its own memory."),
        )
    }

    fn step(&self, step: &Step) -> Words {
        let in_full = || narrate_group(self.study, self.number).what;
        let reduces = self.study.routine.stage(step.stage).depths.is_some();
        let headline = match step.reason {
            StepReason::Fetch(Fetched::Operands | Fetched::Both) if reduces => {
                return self.sending();
            }
            StepReason::Run(set) if reduces && self.counts.depth(self.place).most > 1 => {
                return self.reducing(step, set);
            }
            StepReason::Fetch(Fetched::OldOutputs) => "The old outputs are fetched, to be updated",
            StepReason::Fetch(_) => "Values are sent to the tiles that will work on them",
            StepReason::Deliver => "The results are sent to the tiles where the output lives",
            StepReason::Cast => "Each tile converts its values to another type",
            StepReason::CopyBetweenTiles => {
                let bytes = self.study.cost.exchanged_in(self.number.alone());
                let why = format!("It is first copied into another layout, which moves {bytes}.");
                return ("The input is sent to its new tiles".into(), why);
            }
            StepReason::CopyWithinTiles => "Each tile puts its part of the copy in order",
            StepReason::Run(_) if self.fold.matrix.rows == 0 => {
                "With no values to reduce, the output is filled"
            }
            StepReason::Run(_) | StepReason::Rearrange | StepReason::Compare => {
                "Each output comes from a single value"
            }
        };
        (headline.into(), in_full())
    }

    fn sending(&self) -> Words {
        let owner = capitalised(&self.each_output());
        let before = self.before();
        let verb = if self.counts.depth(self.place).most == 1 { "is" } else { "are" };
        if self.is_last() {
            let why = format!("A tile can {} only what is in its own memory.", self.op().verb);
            return (format!("{owner}'s {before} {verb} sent to one tile"), why);
        }
        let stage = &self.funnel.stages[self.place];
        let rows = self.counts.usual_rows(self.place);
        let rows = match self.counts.piece_rows(self.place) {
            None => format!("about {rows}"),
            Some(all) if all == rows => rows.to_string(),
            Some(_) => format!("up to {rows}"),
        };
        let why = match self.study.routine.stage(stage.stage).decisions[0] {
            Decision::Reduce(ReduceDecision::MiddleStage(_)) => {
                "They are too many to send to one tile at once.".into()
            }
            Decision::Conv(_) => "In small groups, no tile has to receive them all.".into(),
            _ => self.reason(),
        };
        (format!("{owner}'s {before} {verb} sent in groups of {rows}"), why)
    }

    fn reducing(&self, step: &Step, set: ComputeSet) -> Words {
        let op = self.op();
        let each = self.each_output();
        let before = self.before();
        let depth_after = self.counts.depth(self.place + 1);
        let after = match self.is_last() {
            true => format!(
                "the final {}",
                if self.fold.mean.is_some() { "mean" } else { OpWords::of(self.fold.op).result }
            ),
            false => spread(depth_after, op.partial),
        };
        let tiles = step.action.tile_steps().len();
        if set == ComputeSet::Second {
            return (
                "Each tile combines what its workers have made".into(),
                format!("That finishes taking {each} from {before} to {after}."),
            );
        }
        if let Phase::Local | Phase::LocalToOutput = self.study.routine.stage(step.stage).phase {
            let who = if tiles == 1 { "One tile" } else { "Each tile" };
            return (
                format!("{who} {} its own values", op.does),
                format!("That takes {each} from {before} to {after}, with nothing sent."),
            );
        }
        let reads_partials = self.place > 0 || self.funnel.starts_with_partials;
        let after = if reads_partials && !self.is_last() { depth_after.to_string() } else { after };
        let why = match tiles {
            1 => format!("One tile {} all that it now holds.", op.does),
            _ => format!("{} at once, each on its own share.", tiles_do(tiles, "work")),
        };
        (format!("{}'s {before} become {after}", capitalised(&each)), why)
    }
}

/// `3 + 5`, if the result is exactly the sum of a few values that can be written exactly.
fn exact_sum(followed: &FollowedValue) -> Option<String> {
    let terms = followed.terms.as_ref()?;
    let kernel = followed.hop.column.accumulators[0].made.kernel;
    let is_plain = kernel.op == Op::Add && followed.result == Some(terms.iter().sum());
    let is_exact = |value: &f64| !BriefNumber::new(*value).is_rounded();
    let is_exact = terms.iter().chain(&followed.result).all(is_exact);
    let sum = terms.iter().map(|&term| BriefNumber::new(term)).join(" + ");
    (is_plain && is_exact).then(|| sum.replace("+ −", "− "))
}

/// `Follow 0.17 from tile 774 to tile 1080.`
fn follow(study: &GroupStudy, number: StepNumber, followed: &FollowedValue) -> Option<Text> {
    let FollowedValue { hop, value, result, .. } = *followed;
    let link = |value: Option<f64>, cell: Cell| JumpLink {
        label: value.map_or("the blue value".into(), |value| BriefNumber::new(value).to_string()),
        jump: Jump::select(Selection::Cell(cell)),
    };
    let operand = hop.operand()?;
    let made = hop.column.result;
    let tile = hop.tile();
    let from = operand.origin.tile;
    let value = link(value, operand.origin);
    let reason = study.routine.step(number).map(|step| step.reason);
    Some(match (reason, hop.close_up.destination(&hop.column)) {
        (None, _) if study.routine.relocation().is_some() => return None,
        (Some(StepReason::CopyBetweenTiles | StepReason::CopyWithinTiles), _) => {
            text!["Follow ", value, format!(", whose copy is on {from}.")]
        }
        (Some(StepReason::Deliver), Destination::Delivered { tile: home, .. }) => {
            text!["Follow ", link(result, made.cell), format!(" from {tile} to {home}.")]
        }
        (Some(StepReason::Deliver), _) => {
            text!["Follow ", link(result, made.cell), format!(", which stays on {tile}.")]
        }
        (Some(StepReason::Fetch(_)), _) if from != tile => {
            text!["Follow ", value, format!(" from {from} to {tile}.")]
        }
        (Some(StepReason::Run(_)), _) if number >= made.step && result.is_some() => {
            let result = link(result, made.cell);
            match exact_sum(followed) {
                Some(sum) => text!["Follow ", value, format!(" on {tile}: {sum} = "), result, "."],
                None => match hop.column.rows() - 1 {
                    0 => text!["Follow ", value, " into ", result, format!(" on {tile}.")],
                    others => {
                        let others = plural(others, "other");
                        text![
                            "Follow ",
                            value,
                            format!(" on {tile}: it and {others} give "),
                            result,
                            "."
                        ]
                    }
                },
            }
        }
        (Some(StepReason::Run(_)), _) => text!["Follow ", value, format!(" on {tile}.")],
        _ => text!["Follow ", value, format!(" on {from}.")],
    })
}
