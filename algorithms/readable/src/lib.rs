//! Small models that are searched as a whole: `rule-list` and `scorecard`.
//!
//! Both are made of the same [`terms`] over the same [`bins`], and searched by the same [`colony`]. They differ in how a
//! model is judged, and in how an ant improves one.

mod bins;
mod colony;
mod cuts;
pub mod kinds;
mod noise;
pub mod rule_list;
pub mod scorecard;
mod shape;
mod terms;
mod vectors;
