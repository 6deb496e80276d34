//! The pictures of the chip, the timeline and the charts.
