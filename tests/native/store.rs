//! The store, driven as the page drives it.
