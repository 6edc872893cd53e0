//! An ant's local search: simulated annealing over edits.

use eciton_colony::Stream;
use eciton_learn::{stop_if_cancelled, vectorised};

use super::data::ListData;
use super::edits::Edit;
use super::judge::Judge;
use crate::colony::Ant;
use crate::shape::Shape;
use crate::terms::Rule;

/// The first and the last temperature, in units of quality. Beyond `HOT_ROWS` the first rises with the square root of the
/// rows, as the differences between lists do.
const HOT: f64 = 2.0;
const COLD: f64 = 0.2;
const HOT_ROWS: f64 = 500.0;

/// Returns the best list that the ant has passed.
pub fn improve(data: &ListData, shape: &Shape, edits: u32, start: &[Rule], stock: &[u32], random: &mut Stream) -> Ant {
    let edits = if stock.is_empty() { 0 } else { edits };
    let hot = HOT * (data.rows as f64 / HOT_ROWS).max(1.0).sqrt();
    let cooling = libm::pow(COLD / hot, 1.0 / f64::from(edits));
    let mut best = vectorised!(data.vectors, {
        let (mut list, mut temperature) = (Judge::new(data, start), hot);
        let mut best = Ant { solution: list.rules.clone(), quality: list.quality };
        for step in 0..edits {
            if step % 4096 == 0 {
                stop_if_cancelled();
            }
            temperature *= cooling;
            let edit = Edit::draw(data, &list.rules, &list.reaching, stock, random);
            let Some(edit) = edit.filter(|edit| is_allowed(shape, &list.rules, edit)) else { continue };
            let wanted = list.quality + temperature * libm::log(random.unit());
            if list.try_edit(&edit, wanted) >= wanted {
                list.apply(&edit);
                if list.quality > best.quality {
                    best.solution.clone_from(&list.rules);
                    best.quality = list.quality;
                }
            }
        }
        best
    });
    best.solution.iter_mut().for_each(|rule| rule.sort_unstable());
    best
}

fn is_allowed(shape: &Shape, rules: &[Rule], edit: &Edit) -> bool {
    let kept = (0..rules.len()).filter(|&rule| edit.remove != Some(rule)).map(|rule| rules[rule].len());
    // The default rule counts as one.
    let count = 1 + kept.clone().count() + usize::from(edit.insert.is_some());
    edit.terms().len() <= shape.rule_length as usize && shape.allows(count, kept.sum::<usize>() + edit.terms().len())
}
