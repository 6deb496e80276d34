//! A tile's limits on a chart of memory: drawn if they are within reach, and else stated.

use super::plot::Plot;
use crate::core::cost::Footprint;
use crate::core::ipu::Bytes;
use crate::core::words;
use crate::present::draw::builder::{Key, SceneBuilder};
use crate::present::draw::sizes::Weight;
use crate::present::draw::theme::Theme;
use kurbo::Point;

pub fn are_within_reach(footprint: &Footprint, peak: Bytes) -> bool {
    // Against a limit that is more than this many times higher, the bars would vanish.
    const REACH: u64 = 4;
    peak.0 * REACH > footprint.safe().0
}

/// The band that is tight, and above it the one that the plan cannot have.
pub fn draw_bands(builder: &mut SceneBuilder, plot: &Plot, footprint: &Footprint) {
    let theme = builder.theme;
    let safe = footprint.safe().0 as f64;
    let available = footprint.available().0 as f64;
    let memory = footprint.target.chip.tile_memory().0 as f64;
    builder.fill(plot.row(safe..available), theme.wash(theme.danger));
    builder.fill(plot.row(available..memory), theme.memory_parts.reserved);
}

pub fn draw_line(builder: &mut SceneBuilder, plot: &Plot, footprint: &Footprint) {
    let y = plot.y(footprint.available().0 as f64);
    let ends = [Point::new(plot.plane.x0, y), Point::new(plot.plane.x1, y)];
    builder.line(&ends, builder.theme.danger.stroke(Weight::MEDIUM));
}

pub fn keys(theme: Theme, footprint: &Footprint) -> [Key; 3] {
    let withheld = match footprint.target.reserved {
        Bytes(0) => "never available".into(),
        reserved => format!("never available, or reserved ({})", reserved.short()),
    };
    [
        Key::Line(theme.danger, format!("limit, {}", footprint.available().short())),
        Key::Swatch(theme.wash(theme.danger), format!("tight from {}", footprint.safe().short())),
        Key::Swatch(theme.memory_parts.reserved, withheld),
    ]
}

/// The limits in words, for when they are off the chart.
pub fn remarks(footprint: &Footprint, peak: Bytes) -> [Key; 2] {
    let available = footprint.available();
    let percent = words::value(100.0 * peak.0 as f64 / available.0.max(1) as f64, 2);
    let reserved = match footprint.target.reserved {
        Bytes(0) => "nothing reserved".into(),
        reserved => format!("{} reserved", reserved.short()),
    };
    [
        Key::Remark(format!("the peak is ≈{percent}% of the {} limit", available.short())),
        Key::Remark(format!("tight from {}; {reserved}", footprint.safe().short())),
    ]
}
