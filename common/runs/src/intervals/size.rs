//! How large a row's error is likely to be: a product of a few factors, each for the rows that pass a test.
//!
//! Factors are added one at a time. Each is for the test that best parts large errors from small ones, given the
//! factors so far, until no test does so beyond chance.

use eciton_data::Schema;
use eciton_data::bins::shortest;
use eciton_learn::description::{Condition, Operator};
use ndarray::{ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use super::bounds::rounded;

/// The most factors.
const FACTORS: usize = 24;
/// Those after the first are sought only in so many columns, which did best for it.
const COLUMNS: usize = 10;
/// A column has so many bins. The last is for missing cells.
const BINS: usize = 16;
/// The bins are chosen from about so many rows.
const ROWS_FOR_BINS: usize = 256;
/// The fewest rows on each side of a test. Each side is also shrunk as if it had so many more of the usual error.
const FEWEST: f64 = 20.0;
/// A test counts if its sides differ by so many standard errors.
const CHANCE: f64 = 3.5;
/// An error counts as at most so many times its expected size, so that a few outliers make no factor.
const OUTLIER: f64 = 5.0;

/// Held-out rows.
pub struct Sample<'a> {
    pub cells: ArrayView2<'a, f64>,
    pub predictions: &'a [f64],
    pub errors: &'a [f64],
    pub weights: &'a [f64],
}

/// Only the ratios of sizes count. A test of the attribute after the last is one of the prediction.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ErrorSize(Vec<(Condition, f32)>);

/// An attribute or the prediction, in bins.
struct Column {
    bins: Vec<u8>,
    /// Each with a bit for each bin that passes it.
    tests: Vec<(Condition, u32)>,
    /// The sums of each bin's weights, and of their squares.
    weights: [[f64; 2]; BINS],
}

/// The best test of a column.
#[derive(Clone, Copy)]
struct Found {
    /// The square of the difference of its sides, in standard errors.
    merit: f64,
    test: (Condition, u32),
    factor: f64,
}

impl Column {
    fn new(attribute: usize, cells: ArrayView1<'_, f64>, values: Option<&[String]>, weights: &[f64]) -> Self {
        let some = cells.iter().step_by(cells.len().div_ceil(ROWS_FOR_BINS)).copied();
        let mut some = Vec::from_iter(some.filter(|cell| !cell.is_nan()));
        some.sort_unstable_by(f64::total_cmp);
        let marks = if values.is_some() { commonest(&some) } else { cuts(&some) };
        let bin = |&cell: &f64| match values {
            _ if cell.is_nan() => BINS - 1,
            Some(_) => marks.iter().position(|&value| value == cell).unwrap_or(marks.len()),
            None => marks.iter().filter(|&&cut| cut < cell).count(),
        };
        let test = |(bin, &mark): (u32, &f64)| match values {
            Some(_) => (Condition(attribute, Operator::Equal, mark), 1 << bin),
            None => (Condition(attribute, Operator::AtMost, mark), (2 << bin) - 1),
        };
        let of_missing = (Condition(attribute, Operator::Missing, 0.0), 1 << (BINS - 1));
        let (bins, mut sums) = (Vec::from_iter(cells.iter().map(|cell| bin(cell) as u8)), [[0.0; 2]; BINS]);
        for (&bin, weight) in bins.iter().zip(weights) {
            let [sum, squares] = &mut sums[usize::from(bin)];
            (*sum, *squares) = (*sum + weight, *squares + weight * weight);
        }
        Self { bins, tests: (0..).zip(&marks).map(test).chain([of_missing]).collect(), weights: sums }
    }

    /// `ratios` has each row's weight times its error over the expected one. Without the weights they have this variance.
    fn best(&self, ratios: &[f64], variance: f64) -> Option<Found> {
        let mut sums = [0.0; BINS];
        self.bins.iter().zip(ratios).for_each(|(&bin, ratio)| sums[usize::from(bin) % BINS] += ratio);
        // The mean ratio of some bins, and their effective rows.
        let side = |bins: u32| {
            let own = (0..BINS).filter(|bin| bins >> bin & 1 == 1).map(|bin| (sums[bin], self.weights[bin]));
            let [sum, weight, squares] =
                own.fold([0.0; 3], |[a, b, c], (sum, [weight, squares])| [a + sum, b + weight, c + squares]);
            Some((sum / weight, weight * weight / squares)).filter(|own| own.1 >= FEWEST)
        };
        let usual = side(u32::MAX)?.0;
        let shrunk = |(mean, rows): (f64, f64)| (mean * rows + usual * FEWEST) / (rows + FEWEST);
        let found = |&test: &(Condition, u32)| {
            let (yes, no) = (side(test.1)?, side(!test.1)?);
            let merit = (yes.0 - no.0) * (yes.0 - no.0) / (variance / yes.1 + variance / no.1);
            Some(Found { merit, test, factor: shrunk(yes) / shrunk(no) })
        };
        self.tests.iter().filter_map(found).reduce(|best, next| if next.merit > best.merit { next } else { best })
    }
}

/// Round numbers near the quantiles of some sorted cells.
fn cuts(cells: &[f64]) -> Vec<f64> {
    let cut = |bin: usize| {
        let below = *cells.get(bin * cells.len() / (BINS - 1))?;
        cells.get(cells.partition_point(|&cell| cell <= below)).map(|&above| shortest(below, above))
    };
    let mut cuts = Vec::from_iter((0..BINS - 1).filter_map(cut));
    cuts.dedup();
    cuts.split_off(cuts.len().saturating_sub(BINS - 2))
}

/// Of some sorted nominal cells.
fn commonest(cells: &[f64]) -> Vec<f64> {
    let mut runs = Vec::from_iter(cells.chunk_by(|a, b| a == b));
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    runs.into_iter().take(BINS - 2).map(|run| run[0]).collect()
}

impl ErrorSize {
    /// It tests only the attributes `read`, and no value that the schema withholds, as those cells are missing. Also
    /// returns each row's size.
    pub fn fit(sample: &Sample<'_>, schema: &Schema, read: &[usize]) -> (Self, Vec<f64>) {
        let &Sample { cells, predictions, errors, weights } = sample;
        let column = |&at: &usize| Column::new(at, cells.column(at), schema.attributes[at].values.as_deref(), weights);
        let mut columns = vec![Column::new(schema.attributes.len(), predictions.into(), None, weights)];
        columns.extend(read.iter().map(column));
        let (mut factors, mut sizes) = (Vec::new(), vec![1.0; errors.len()]);
        let mut relative = Vec::from_iter(errors.iter().map(|error| error.abs()));
        while factors.len() < FACTORS {
            let (ratios, variance) = ratios(&relative, weights);
            let mut found =
                Vec::from_iter(columns.drain(..).filter_map(|own| Some((own.best(&ratios, variance)?, own))));
            found.sort_by(|a, b| b.0.merit.total_cmp(&a.0.merit));
            let Some((best, column)) = found.first().filter(|own| own.0.merit > CHANCE * CHANCE) else { break };
            let factor = rounded(best.factor);
            let by_bin: [f64; BINS] =
                std::array::from_fn(|bin| if best.test.1 >> bin & 1 == 1 { factor.into() } else { 1.0 });
            for ((size, relative), &bin) in sizes.iter_mut().zip(&mut relative).zip(&column.bins) {
                let factor = by_bin[usize::from(bin) % BINS];
                (*size, *relative) = (*size * factor, *relative / factor);
            }
            factors.push((best.test.0, factor));
            columns.extend(found.into_iter().take(COLUMNS).map(|own| own.1));
        }
        (Self(factors), sizes)
    }

    pub fn of(&self, row: &[f64], prediction: f64) -> f64 {
        let holds = |&Condition(attribute, operator, value): &Condition| {
            Condition(0, operator, value).holds(&[row.get(attribute).copied().unwrap_or(prediction)])
        };
        self.0.iter().filter(|own| holds(&own.0)).map(|own| f64::from(own.1)).product()
    }

    pub fn fits(&self, schema: &Schema) -> bool {
        let fits = |test: Condition| test.0 == schema.attributes.len() || test.fits(schema);
        self.0.iter().all(|&(test, factor)| fits(test) && factor > 0.0 && factor.is_finite())
    }
}

/// Each row's weight times its error over the mean one, and the variance of those without the weights.
fn ratios(errors: &[f64], weights: &[f64]) -> (Vec<f64>, f64) {
    let (total, sum) = errors
        .iter()
        .zip(weights)
        .fold((0.0, 0.0), |(total, sum), (error, weight)| (total + weight, sum + error * weight));
    let (unit, mut sum, mut squares) = (total / f64::max(sum, f64::MIN_POSITIVE), 0.0, 0.0);
    let ratios = Vec::from_iter(errors.iter().zip(weights).map(|(error, weight)| {
        let ratio = (error * unit).min(OUTLIER);
        (sum, squares) = (sum + ratio * weight, squares + ratio * ratio * weight);
        ratio * weight
    }));
    (ratios, (squares / total - (sum / total) * (sum / total)).max(1e-9))
}
