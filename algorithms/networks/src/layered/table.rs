//! How a network's table of embeddings learns. A step reads and changes only the values that its batch has.

use std::array::from_fn;
use std::mem::take;

use serde::{Deserialize, Serialize};

use super::adam::{Moments, Step, running_root};
use super::embedding::{Block, Places, Vector, WIDTH, parted};
use super::matrix::Matrix;
use super::rows::EncodedRows;

/// A missing number, and the values of a column with few, learn at so many times the rate.
const COMMON_RATE: f32 = 3.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct TableMoments {
    /// For each row of the blocks of numbers, one block after another.
    of_knots: Moments,
    /// For each embedding: if it is nominal, the running mean square of its gradients.
    squares: Vec<f32>,
}

/// Room for one step.
#[derive(Default)]
pub struct Scratch {
    /// For each row of a block. They are 0 between two blocks.
    gradients: Vec<Vector>,
    touched: Vec<usize>,
}

fn add(sum: &mut Vector, factor: f32, other: Vector) {
    sum.iter_mut().zip(other).for_each(|(own, other)| *own += factor * other);
}

/// Decays a row of the table, and adds to it.
fn change(table: &mut Matrix, row: usize, step: Step, by: Vector) {
    table.row_mut(row)[..WIDTH].iter_mut().zip(by).for_each(|(own, by)| *own = *own * step.shrink + by);
}

impl TableMoments {
    pub fn new(data: &EncodedRows) -> Self {
        let embeddings = &data.reader.embeddings;
        let knots: usize =
            embeddings.iter().filter(|own| matches!(own.places, Places::Knots(_))).map(|own| own.rows()).sum();
        // An empty matrix cannot be stored.
        Self { of_knots: Moments::new(&Matrix::zeros(knots.max(1), WIDTH)), squares: vec![0.0; embeddings.len()] }
    }

    /// `batch` has the encoded rows, and `errors` the slope of the loss at each of their inputs.
    pub fn step(
        &mut self,
        data: &EncodedRows,
        step: Step,
        (batch, errors): (&[f32], &Matrix),
        table: &mut Matrix,
        scratch: &mut Scratch,
    ) {
        let (reader, mut knots) = (&data.reader, 0);
        for ((embedding, block), square) in reader.embeddings.iter().zip(reader.blocks()).zip(&mut self.squares) {
            let places = batch[block.column..].iter().step_by(reader.columns()).map(|&place| parted(place));
            scratch.sum_gradients(block, places.clone(), errors);
            if let Places::Values(_) = embedding.places {
                scratch.move_values(block, places.map(|(row, _)| row), square, step, table);
            } else {
                let adam = |row: usize, times, gradient| self.of_knots.change(knots + row, step, times, gradient);
                scratch.move_knots(block, &data.shares[block.rows.clone()], adam, step, table);
                knots += block.rows.len();
            }
        }
    }
}

impl Scratch {
    fn sum_gradients(&mut self, block: &Block, places: impl Iterator<Item = (usize, f32)>, errors: &Matrix) {
        self.gradients.resize(self.gradients.len().max(block.rows.len() + 1), [0.0; WIDTH]);
        let lanes: [&[f32]; WIDTH] = from_fn(|lane| errors.row((block.inputs.start + lane).min(block.inputs.end - 1)));
        let is_used: Vector = from_fn(|lane| f32::from(lane < block.inputs.len()));
        for (example, (row, part)) in places.enumerate() {
            let error = from_fn(|lane| is_used[lane] * lanes[lane][example]);
            add(&mut self.gradients[row], 1.0 - part, error);
            add(&mut self.gradients[row + 1], part, error);
        }
    }

    /// All values share one mean square. Adam would move a value as far for a small error as for a large one, and so
    /// learn the rare ones by heart.
    fn move_values(
        &mut self,
        block: &Block,
        rows: impl Iterator<Item = usize>,
        square: &mut f32,
        step: Step,
        table: &mut Matrix,
    ) {
        let Self { gradients, touched } = self;
        touched.clear();
        touched.extend(rows);
        touched.sort_unstable();
        touched.dedup();
        let squares = touched.iter().flat_map(|&row| gradients[row]).map(|gradient| gradient * gradient);
        let now = squares.sum::<f32>() / (touched.len() * WIDTH) as f32;
        let times = if block.rows.len() - 1 <= WIDTH { COMMON_RATE } else { 1.0 };
        let factor = -times * step.plain_rate / running_root(square, now);
        for &row in &*touched {
            change(table, block.rows.start + row, step, take(&mut gradients[row]).map(|gradient| factor * gradient));
        }
    }

    /// What Adam learns is the rise from each knot to the next, less its mean over the rows. So an error at one knot
    /// moves those beyond it too, and the curve stays smooth.
    fn move_knots(
        &mut self,
        block: &Block,
        shares: &[f32],
        mut adam: impl FnMut(usize, f32, Vector) -> Vector,
        step: Step,
        table: &mut Matrix,
    ) {
        let (first, rows, gradients) = (block.rows.start, block.rows.len(), &mut self.gradients);
        let (known, times) = (shares[1..].iter().sum::<f32>(), 1.0 / ((rows - 2) as f32).sqrt());
        let ([mut total, mut beyond, mut shift], mut share) = ([[0.0; WIDTH]; 3], 0.0);
        gradients[1..rows].iter().for_each(|&own| add(&mut total, 1.0, own));
        // Each knot's gradient gives way to the change of the rise that ends there.
        for row in (2..rows).rev() {
            add(&mut beyond, 1.0, gradients[row]);
            share += shares[row] / known;
            gradients[row] = adam(row, times, from_fn(|lane| beyond[lane] - share * total[lane]));
            add(&mut shift, -share, gradients[row]);
        }
        gradients[1] = [0.0; WIDTH];
        for (row, rise) in (first + 1..).zip(&mut gradients[1..rows]) {
            add(&mut shift, 1.0, take(rise));
            change(table, row, step, shift);
        }
        if shares[0] > 0.0 {
            change(table, first, step, adam(0, COMMON_RATE, take(&mut gradients[0])));
        }
    }
}
