//! A tile's limits on a chart of memory.

use super::plot::Plot;
use crate::core::cost::Footprint;
use crate::core::ipu::Bytes;
use crate::present::draw::Colour;
use crate::present::draw::builder::SceneBuilder;
use crate::present::draw::sizes::Weight;
use crate::present::draw::theme::Theme;
use crate::present::explain::captions::charts as words;
use kurbo::Point;

/// Whether they belong on a chart whose highest figure is `peak`.
pub fn are_within_reach(footprint: &Footprint, peak: Bytes) -> bool {
    // Against a limit that is more than this many times higher, the figures would vanish.
    const REACH: u64 = 4;
    peak.0 * REACH > footprint.safe().0
}

/// A line at the limit, over a band in which memory is tight.
pub fn draw(builder: &mut SceneBuilder, plot: &Plot, footprint: &Footprint) {
    let theme = builder.theme;
    let band = plot.row(footprint.safe().0 as f64..footprint.available().0 as f64);
    builder.fill(band, theme.danger.faded(0.2));
    builder
        .line(&[band.origin(), Point::new(band.x1, band.y0)], theme.danger.stroke(Weight::MEDIUM));
}

pub fn keys(theme: Theme, footprint: &Footprint) -> Vec<(Colour, String)> {
    vec![
        (theme.danger, words::limit(footprint)),
        (theme.wash(theme.danger), words::tight(footprint)),
    ]
}
