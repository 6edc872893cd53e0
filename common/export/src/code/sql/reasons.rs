//! The steps that find a row's [reasons](crate::reasons).

use super::chain::{Chain, Column, case};
use super::literals::{double, number, text};
use crate::reasons::{Group, Grouped};

/// The name and the cost of each of so many reasons. Each round takes the costliest group that is left.
pub fn columns(
    chain: &mut Chain,
    factors: &[String],
    Grouped { groups, least }: &Grouped,
    count: usize,
) -> Vec<Column> {
    let (zero, mut results) = (double("0"), Vec::new());
    let cost = |Group { lines, best, .. }: &Group| {
        let terms = lines.iter().map(|&(line, points)| format!("\n    + {} * {}", factors[line], number(points)));
        format!("{zero}{} - {}", String::from_iter(terms), number(*best))
    };
    // The last cost belongs to no group, and is what is left once all are taken.
    let mut costs = chain.add("shortfall", groups.iter().map(cost).chain([zero.clone()]));
    for rank in 1..=count {
        let most = chain.highest(costs.clone());
        let arms = (0..groups.len()).map(|group| (format!("{} = {most}", costs[group]), group.to_string()));
        let none = (format!("{most} <= {}", number(*least)), "-1".into());
        let taken = chain.add_one("costliest", case("", [none].into_iter().chain(arms), "-1"));
        let names = groups.iter().enumerate().map(|(group, own)| (group.to_string(), text(&own.name)));
        results.push((case(&taken, names, "NULL"), format!("reason_{rank}")));
        results.push((format!("CASE WHEN {taken} < 0 THEN {zero} ELSE {most} END"), format!("cost_{rank}")));
        if rank < count {
            let left =
                |(group, cost): (usize, &String)| format!("CASE WHEN {taken} = {group} THEN {zero} ELSE {cost} END");
            costs = chain.add("shortfall", Vec::from_iter(costs.iter().enumerate().map(left)));
        }
    }
    results
}
