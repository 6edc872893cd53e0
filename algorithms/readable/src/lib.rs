//! Small models that are searched as a whole: `rule-list` and `scorecard`.
//!
//! Both are made of the same `terms` over a binned `sample` of the rows, and are searched by the same `colony`. They differ
//! in how a model is judged, and in how an ant improves one.

mod colony;
mod conditions;
mod extended;
pub mod kinds;
mod noise;
mod prices;
mod ranking;
mod rule_list;
mod sample;
mod scorecard;
mod shape;
mod terms;
#[cfg(test)]
mod tests;
mod widths;
