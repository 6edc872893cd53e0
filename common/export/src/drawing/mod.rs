//! Drawings in SVG and DOT.
pub(crate) mod graph;
pub mod lettering;
pub mod svg;
