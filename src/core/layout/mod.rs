//! Where elements are: ranges, strided spans, views and tile mappings. Nothing here knows an operation.

mod batch;
mod block;
mod columns;
mod grouping;
mod hash;
mod index_map;
mod lines;
mod mapping;
mod matrix;
pub mod ranges;
mod regions;
mod rule;
pub mod shape;
mod shards;
mod slice;
mod span;
mod split;
mod tensor;
mod view;

pub use batch::BatchRows;
pub use block::{Block, push_block};
pub use columns::{Column, Columns};
pub use grouping::{Grouped, gcd};
pub use hash::hashed_tile;
pub use index_map::{IndexMap, MapPart};
pub use lines::{Line, Lines};
pub use mapping::{Linear, Mapping, Run};
pub use matrix::Matrix;
pub use regions::{Intervals, Region, Regions};
pub use shards::Shards;
pub use slice::Slice;
pub use span::{Span, VarId, cut_spans, push_span, spans_are_contiguous, spans_len};
pub use split::{Split, balanced_partition, even_cut};
pub use tensor::Layout;
pub use view::StorageView;
