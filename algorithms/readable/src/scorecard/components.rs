//! Many classes as a few components, so that a search over thousands costs no more than over a few.

use eciton_colony::Stream;
use eciton_data::{Labels, Weights};
use eciton_learn::stop_if_cancelled;

use super::lanes::{Column, add_multiple, at, column, dot};
use super::table::Table;
use super::targets::{Family, Targets};

pub const COMPONENTS: usize = 32;
/// Only the space that the components span matters, and that settles in a few rounds of power iteration.
const ROUNDS: usize = 8;
/// The first principal component is scaled to this variance, which puts half a squared error on the scale of a term's price.
const VARIANCE: f64 = 0.5;
/// A number tells classes apart by about so many ranges. With more, chance would.
const RANGES: usize = 8;

/// The rows' classes as centred vectors, in which each class counts by its factor.
struct Classes<'a> {
    labels: &'a Labels,
    weights: &'a Weights,
    means: Vec<f64>,
    factors: Vec<f64>,
}

impl<'a> Classes<'a> {
    fn new(labels: &'a Labels, weights: &'a Weights, classes: usize, factor: impl Fn(f64) -> f64) -> Self {
        let counts = labels.weighted_counts(classes, weights);
        let means = Vec::from_iter(counts.into_iter().map(|count| count / labels.rows() as f64));
        Self { labels, weights, factors: means.iter().copied().map(factor).collect(), means }
    }

    /// Each row's place along a direction.
    fn scores(&self, direction: &Column) -> Column {
        let along = |class: usize| self.factors[class] * at(direction, class);
        let centre: f64 = self.means.iter().enumerate().map(|(class, mean)| mean * along(class)).sum();
        let score = |row| self.labels.of(row).iter().map(|&class| along(class as usize)).sum::<f64>() - centre;
        column((0..self.labels.rows()).map(score))
    }

    /// The scores along those directions in which the part that `kept` gives of them varies most.
    fn components(&self, random: &mut Stream, kept: impl Fn(Column) -> Column) -> Vec<Column> {
        let Self { labels, weights, factors, .. } = self;
        let mut directions =
            Vec::from_iter((0..COMPONENTS).map(|_| column(factors.iter().map(|_| random.unit() - 0.5))));
        for _ in 0..ROUNDS {
            let mut next: Vec<Column> = Vec::new();
            for direction in &directions {
                stop_if_cancelled();
                let (scores, mut sums) = (kept(self.scores(direction)), vec![0.0; factors.len()]);
                for row in 0..labels.rows() {
                    labels.of(row).iter().for_each(|&class| sums[class as usize] += at(&scores, row) * weights.of(row));
                }
                next.extend(orthonormal(column(sums.iter().zip(factors).map(|(sum, factor)| sum * factor)), &next));
            }
            directions = next;
        }
        directions.iter().map(|direction| self.scores(direction)).collect()
    }

    fn targets(&self, mut truths: Vec<Column>) -> Targets {
        if truths.is_empty() {
            truths.push(column(vec![0.0; self.labels.rows()]));
        }
        Targets::new(Family::Components, truths, self.labels.rows(), self.weights)
    }
}

/// For several classes a row: the directions in which those vary most.
pub fn principal(labels: &Labels, weights: &Weights, classes: usize, random: &mut Stream) -> Targets {
    let (classes, rows) = (Classes::new(labels, weights, classes, |_| 1.0), labels.rows());
    let mut truths = classes.components(random, |scores| scores);
    let variance = |truth: &Column| weights.mean((0..rows).map(|row| at(truth, row) * at(truth, row)));
    let largest = truths.iter().map(variance).fold(0.0, f64::max);
    truths.iter_mut().for_each(|truth| scale(truth, (VARIANCE / largest).sqrt()));
    classes.targets(truths)
}

/// For one class a row, where no direction varies more than another: those that single attributes explain best, as in
/// correspondence analysis. Each has a variance of 1, so a first line gains about what it would gain a softmax.
pub fn explained(labels: &Labels, weights: &Weights, classes: usize, table: &Table, random: &mut Stream) -> Targets {
    let classes = Classes::new(labels, weights, classes, |share| if share > 0.0 { 1.0 / share.sqrt() } else { 0.0 });
    let means = |scores: Column| {
        let (mut all, mut sums) = (vec![0.0; table.rows], Vec::new());
        for (attribute, bins) in table.terms.bins.iter().enumerate() {
            let width = if bins.is_numeric() { (bins.count() as usize).div_ceil(RANGES).max(1) } else { 1 };
            let (bytes, ranges) = (table.bytes(attribute), std::array::from_fn::<_, 256, _>(|bin| bin / width));
            sums.clear();
            sums.resize(bins.count() as usize + 1, [0.0, f64::MIN_POSITIVE]);
            for (row, &bin) in bytes.iter().enumerate() {
                let [sum, weight] = &mut sums[ranges[usize::from(bin)]];
                (*sum, *weight) = (*sum + at(&scores, row) * weights.of(row), *weight + weights.of(row));
            }
            sums.iter_mut().for_each(|[sum, weight]| *sum /= *weight);
            all.iter_mut().zip(bytes.iter()).for_each(|(all, &bin)| *all += sums[ranges[usize::from(bin)]][0]);
        }
        // A little of the scores themselves keeps the directions that no attribute explains alone.
        column(all.iter().enumerate().map(|(row, sum)| sum + 1e-3 * at(&scores, row)))
    };
    classes.targets(classes.components(random, means))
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
