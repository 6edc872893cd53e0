//! Rare inputs: thousands of numeric columns that are 0 in nearly all rows, such as words or protein domains.
//!
//! They are not centred, so a 0 adds nothing to the first layer's sums. Training keeps their weights apart, and reads
//! and changes only those that a row has. A trained network has them in its first layer like any others.

use eciton_data::{Dataset, SparseColumn};
use eciton_learn::stop_if_cancelled;

use super::layers::Network;
use super::matrix::Matrix;
use super::reader::{BOUND, Reader};
use crate::encoding::{Input, Ramp, factor};

/// A column is rare if at most one of so many rows is not 0 there.
const ONE_ROW_IN: usize = 50;
/// Fewer rare columns cost little as ordinary inputs.
const FEWEST_COLUMNS: usize = 2000;

#[derive(Default)]
pub struct RareInputs {
    /// The rare attributes, in ascending order.
    pub attributes: Vec<usize>,
    /// Those that are read. One that only one row has could only be learnt by heart.
    inputs: Vec<(usize, Input)>,
    /// For each row, the inputs that are not 0, with their values.
    rows: Vec<Vec<(u32, f32)>>,
}

/// Brings the median size of a column's numbers to 1. A missing one counts as 0. `None` unless two rows have a number.
fn input(column: &SparseColumn) -> Option<Input> {
    let mut sizes = Vec::from_iter(column.cells.iter().filter(|cell| !cell.is_nan()).map(|cell| cell.abs()));
    sizes.sort_unstable_by(f64::total_cmp);
    let median = *sizes.get(sizes.len() / 2).filter(|_| sizes.len() > 1)?;
    let factor = factor(median);
    let ramps = vec![Ramp { offset: 0.0, scale: 1.0 / (median * factor), bound: BOUND }];
    Some(Input::Number { mean: 0.0, ramps, factor: (factor != 1.0).then_some(factor) })
}

impl RareInputs {
    /// With one class or a number a row there are none, as every column is embedded.
    pub fn find(dataset: &Dataset) -> Self {
        let (attributes, rows) = (&dataset.schema.attributes, dataset.rows());
        if !dataset.schema.target().has_several_classes() || attributes.len() < FEWEST_COLUMNS {
            return Self::default();
        }
        let (mut rare, mut value) = (Self { rows: vec![Vec::new(); rows], ..Self::default() }, Vec::new());
        for at in (0..attributes.len()).filter(|&at| attributes[at].values.is_none()) {
            stop_if_cancelled();
            let column = dataset.cells.listed(at, None);
            if column.rows.len() > rows / ONE_ROW_IN {
                continue;
            }
            rare.attributes.push(at);
            let Some(input) = input(&column) else { continue };
            for (&row, &cell) in column.rows.iter().zip(&column.cells) {
                input.encode(cell, &mut value);
                rare.rows[row as usize].extend(value.drain(..).map(|value| (rare.inputs.len() as u32, value)));
            }
            rare.inputs.push((at, input));
        }
        if rare.attributes.len() < FEWEST_COLUMNS { Self::default() } else { rare }
    }

    /// Those of a batch of rows, example by example.
    pub fn entries(&self, rows: &[u32]) -> Vec<Entry> {
        let of_row = |(example, &row): (usize, &u32)| {
            let own = self.rows.get(row as usize).into_iter().flatten();
            own.map(move |&(input, value)| Entry { example, input: input as usize, value })
        };
        rows.iter().enumerate().flat_map(of_row).collect()
    }

    /// The weights that training starts with: a row for each input. `None` if there are no inputs.
    pub fn first_weights(&self, neurons: usize) -> Option<Matrix> {
        (!self.inputs.is_empty()).then(|| Matrix::zeros(self.inputs.len(), neurons))
    }

    /// A reader of the other inputs, with these too.
    pub fn whole_reader(&self, reader: &Reader) -> Reader {
        let mut encoding = reader.encoding.clone();
        self.inputs.iter().for_each(|(at, input)| encoding.0[*at] = input.clone());
        Reader::new(encoding, reader.embeddings.clone())
    }

    /// The network for that reader: the weights of these inputs go between those of the others.
    pub fn whole_network(&self, reader: &Reader, mut network: Network, weights: &Matrix) -> Network {
        let (starts, first) = (reader.encoding.starts(), &network.layers[0]);
        let mut whole = Matrix::zeros(first.rows(), first.columns() + self.inputs.len());
        for neuron in 0..first.rows() {
            let (others, whole, mut start) = (first.row(neuron), whole.row_mut(neuron), 0);
            for (input, &(at, _)) in self.inputs.iter().enumerate() {
                whole[start + input..starts[at] + input].copy_from_slice(&others[start..starts[at]]);
                start = starts[at];
                whole[start + input] = weights.row(input)[neuron];
            }
            whole[start + self.inputs.len()..].copy_from_slice(&others[start..]);
        }
        network.layers[0] = whole;
        network
    }
}

/// A rare input of one of a batch's examples.
#[derive(Clone, Copy)]
pub struct Entry {
    pub example: usize,
    pub input: usize,
    pub value: f32,
}

pub fn add_to_sums(entries: &[Entry], weights: &Matrix, sums: &mut Matrix) {
    let (mut own, stride) = (vec![0.0; weights.columns()], sums.stride());
    for entries in entries.chunk_by(|one, next| one.example == next.example) {
        own.fill(0.0);
        for entry in entries {
            own.iter_mut().zip(weights.row(entry.input)).for_each(|(sum, weight)| *sum += entry.value * weight);
        }
        let sums = sums.padded_mut(own.len())[entries[0].example..].iter_mut().step_by(stride);
        sums.zip(&own).for_each(|(sum, own)| *sum += own);
    }
}
