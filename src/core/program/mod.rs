//! The program in the middle. Planners add compute sets to a [`Graph`], which lowers them to the
//! exchange and compute steps of a [`Routine`]. A [`Program`] is a workload's routines in order.

mod allowance;
mod budget;
mod call;
mod caveat;
mod compute;
mod copy;
mod decision;
mod declared;
mod detail_cache;
mod goal;
mod graph;
mod grouping;
mod lower;
mod member;
mod memory;
mod multicast;
mod network;
mod progress;
mod provenance;
mod routine;
mod slot;
mod stage;
mod stats;
mod step;
mod strided_move;
mod tile_builder;
mod tile_step;
mod tile_work;
mod transfer;
mod variable;
mod vertex;
mod whole;
mod worker_split;
mod worklist;
mod write;

pub use allowance::{Allowance, Usage};
pub use budget::Budget;
pub use call::{Batches, CallPlan, GroupPlan, PlannedGroup, SharedStep};
pub use caveat::Caveat;
pub use compute::{CastLane, TileTask};
pub use decision::{
    Census, ConvDecision, ConvStages, CopyFigures, CopyReason, Cut, Decision, MapDecision,
    NetworkDecision, NetworkJob, ReduceDecision, RoundFigures, SiteEstimates,
};
pub use goal::{Elementwise, Fold, Formula, Goal, Mean, Ranking};
pub use graph::Graph;
pub use grouping::{Difference, Grouping, MergeKey, WorkerShare};
pub use member::{Member, MemberPort};
pub use memory::{Memory, MemoryFault};
pub use network::{Arrangement, Discard, Round, Swap, Ties};
pub use progress::Progress;
pub use provenance::{PastWrite, Provenance, WriteTime};
pub use routine::{Relocation, Routine};
pub use slot::ComputeSet;
pub use stage::{Depths, NetworkPhase, Phase, Spread, Stage, StageKind};
pub use stats::{TransferStats, VertexStats};
pub use step::{Action, Exchange, Fetched, Purpose, Step, StepReason, Turn};
pub use strided_move::Move;
pub use tile_builder::{Placed, TileBuilder};
pub use tile_step::{Detail, TileStep};
pub use tile_work::TileWork;
pub use transfer::{Moves, Origin, Rearrangement, Transfer};
pub use variable::{Cell, Lane, Port, Role, Variable, VariableName};
pub use vertex::{Job, Kernel, Slow, Vertex, VertexKind};
pub use whole::{Binding, GivenTensor, Group, PlannedCall, Program};
pub use worker_split::{Scheme, WorkerSplit};
pub use worklist::{Stretch, Worklist};
pub use write::{CellRun, Write, Writer};
