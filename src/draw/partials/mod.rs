//! A fold's partials, from the input to the output.

use super::builder::SceneBuilder;
use super::{Subject, dataflow};
use kurbo::Rect;

pub(super) fn draw(sheet: &mut SceneBuilder, subject: &Subject, area: Rect) {
    dataflow::draw(sheet, subject, area);
}
