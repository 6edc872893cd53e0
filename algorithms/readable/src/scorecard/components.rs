//! Many classes as their first principal components, so that a search over thousands costs no more than over a few.

use eciton_colony::Stream;
use eciton_data::{Labels, Weights};

use super::lanes::{Column, add_multiple, at, column, dot};
use super::targets::{Family, Targets};

pub const COMPONENTS: usize = 32;
/// Only the space that the components span matters, and that settles in a few rounds of power iteration.
const ROUNDS: usize = 8;
/// The first component is scaled to this variance, which puts half a squared error on the scale of a term's price.
const VARIANCE: f64 = 0.5;

pub fn principal_components(labels: &Labels, weights: &Weights, classes: usize, random: &mut Stream) -> Targets {
    let rows = labels.rows();
    let means = Vec::from_iter(labels.weighted_counts(classes, weights).into_iter().map(|count| count / rows as f64));
    let weighted = |scores: &Column| column((0..rows).map(|row| at(scores, row) * weights.of(row)));
    let scores = |direction: &Column| {
        let centre: f64 = means.iter().enumerate().map(|(class, mean)| mean * at(direction, class)).sum();
        let score = |row| labels.of(row).iter().map(|&class| at(direction, class as usize)).sum::<f64>() - centre;
        column((0..rows).map(score))
    };
    let mut directions = Vec::from_iter((0..COMPONENTS).map(|_| column((0..classes).map(|_| random.unit() - 0.5))));
    for _ in 0..ROUNDS {
        let mut next: Vec<Column> = Vec::new();
        for direction in &directions {
            let (scores, mut sums) = (weighted(&scores(direction)), vec![0.0; classes]);
            (0..rows).for_each(|row| labels.of(row).iter().for_each(|&class| sums[class as usize] += at(&scores, row)));
            next.extend(orthonormal(column(sums), &next));
        }
        directions = next;
    }
    let mut truths: Vec<Column> = directions.iter().map(scores).collect();
    let largest = truths.iter().map(|truth| dot(&weighted(truth), truth) / rows as f64).fold(0.0, f64::max);
    truths.iter_mut().for_each(|truth| scale(truth, (VARIANCE / largest).sqrt()));
    if truths.is_empty() {
        truths.push(column(vec![0.0; rows]));
    }
    Targets::new(Family::Components, truths, rows, weights)
}

/// `None` if next to nothing of it lies outside the others.
fn orthonormal(mut direction: Column, others: &[Column]) -> Option<Column> {
    let before = dot(&direction, &direction);
    for other in others {
        let along = dot(&direction, other);
        add_multiple(&mut direction, -along, other);
    }
    let squares = dot(&direction, &direction);
    scale(&mut direction, 1.0 / squares.sqrt());
    (squares > 1e-16 * before.max(1.0)).then_some(direction)
}

fn scale(column: &mut Column, factor: f64) {
    column.iter_mut().flat_map(|lanes| &mut lanes.0).for_each(|number| *number *= factor);
}
