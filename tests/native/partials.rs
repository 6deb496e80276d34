//! The funnel of partials, and its pictures.
