//! Small models that are searched as a whole: `rule-list` and `scorecard`.
//!
//! Both are made of the same [`terms`] over the same [`bins`], and searched by the same [`colony`]. They differ in how a
//! model is judged, and in how an ant improves one.

mod bins;
pub mod card;
mod colony;
mod cuts;
pub mod kinds;
pub mod list;
mod noise;
mod shape;
mod terms;
mod vectors;
