//! The sizes that layouts are made from, in pixels.

/// The type scale.
pub struct TextSize;

impl TextSize {
    /// The one line that says what a picture shows.
    pub const TITLE: f64 = 20.0;
    /// The name of a part of a picture.
    pub const HEADING: f64 = 15.0;
    /// Sentences.
    pub const BODY: f64 = 13.0;
    /// Legends, remarks and the names of things.
    pub const LABEL: f64 = 12.0;
    /// Axes and footnotes.
    pub const SMALL: f64 = 11.0;
    /// The least that can be read. Leave text out rather than go below it.
    pub const TINY: f64 = 9.0;
}

/// Gaps and margins.
pub struct Space;

impl Space {
    /// Between cells.
    pub const HAIR: f64 = 2.0;
    /// Between a mark and its label.
    pub const TIGHT: f64 = 4.0;
    /// Within a card.
    pub const SMALL: f64 = 8.0;
    pub const MEDIUM: f64 = 12.0;
    /// Between neighbours that are not related.
    pub const LARGE: f64 = 16.0;
    /// Between the parts of a picture.
    pub const SECTION: f64 = 24.0;
    /// At the sides of a wide screen.
    pub const MARGIN: f64 = 32.0;
}

/// The rounding of corners.
pub struct Radius;

impl Radius {
    pub const CELL: f64 = 3.0;
    pub const CARD: f64 = 6.0;
}

/// The widths of strokes.
pub struct Weight;

impl Weight {
    pub const HAIR: f64 = 0.5;
    /// Borders and axes.
    pub const THIN: f64 = 1.0;
    /// Lines that carry data.
    pub const MEDIUM: f64 = 1.5;
    /// Whatever is selected or happening now.
    pub const BOLD: f64 = 2.0;
    /// How much wider than a line its halo is.
    pub const HALO: f64 = 2.5;
}

/// A picture narrower than this is laid out for a phone.
pub const NARROW: f64 = 520.0;
