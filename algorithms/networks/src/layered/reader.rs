//! How a layered network reads a row: some attributes as fixed inputs, and the others through embeddings.

use std::sync::OnceLock;

use eciton_data::{Cells, Dataset, Schema, Sparse};
use eciton_learn::stop_if_cancelled;
use serde::{Deserialize, Serialize};

use super::embedding::{Block, Embedding, parted};
use super::plan::{ONE_HOT, Plan};
use crate::encoding::{Encoding, Input, Scaling};

/// The most standard deviations that a fixed input lies from its mean.
pub const BOUND: f64 = 5.0;

/// An encoded row has the fixed inputs, and then a place for each embedding.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reader {
    /// An embedded attribute has no input here.
    pub encoding: Encoding,
    pub embeddings: Vec<Embedding>,
    #[serde(skip)]
    layout: OnceLock<(usize, Vec<Block>)>,
}

impl Reader {
    pub fn new(encoding: Encoding, embeddings: Vec<Embedding>) -> Self {
        Self { encoding, embeddings, layout: OnceLock::new() }
    }

    /// With one class or a number a row, every attribute is embedded. Otherwise only those with many values are. It does
    /// not read the attributes `left_out`, which are numeric and ascend.
    pub fn fit(dataset: &Dataset, plan: &Plan, left_out: &[usize]) -> Self {
        let unread = || Input::Number { mean: 0.0, ramps: Vec::new(), factor: None };
        let (mut inputs, mut embeddings) = (Vec::new(), Vec::new());
        let embeds_all = !dataset.schema.target().has_several_classes();
        for (at, attribute) in dataset.schema.attributes.iter().enumerate() {
            stop_if_cancelled();
            if left_out.binary_search(&at).is_ok() {
                inputs.push(unread());
                continue;
            }
            let cells = dataset.cells.column(at);
            let (input, embedding) = match attribute.values.as_ref().map(Vec::len) {
                Some(values) if embeds_all || values > ONE_HOT => {
                    (Input::OneHot(0), Some(Embedding::of_values(at, &cells, values)))
                }
                None if embeds_all => (unread(), Some(Embedding::of_numbers(at, cells, plan.ramps, plan.width))),
                _ => (Input::fit(dataset, attribute, cells[..].into(), Scaling::Standard, 0), None),
            };
            inputs.push(input);
            embeddings.extend(embedding.filter(|own| own.width > 0));
        }
        for input in &mut inputs {
            if let Input::Number { ramps, .. } = input {
                ramps.iter_mut().for_each(|ramp| ramp.bound = ramp.bound.min(BOUND));
            }
        }
        Self::new(Encoding(inputs), embeddings)
    }

    fn layout(&self) -> &(usize, Vec<Block>) {
        self.layout.get_or_init(|| {
            let fixed = self.encoding.inputs();
            let (mut rows, mut inputs) = (0..0, fixed..fixed);
            let block = |(embedding, column): (&Embedding, usize)| {
                (rows, inputs) = (rows.end..rows.end + embedding.rows(), inputs.end..inputs.end + embedding.width);
                Block { rows: rows.clone(), inputs: inputs.clone(), column }
            };
            (fixed, self.embeddings.iter().zip(fixed..).map(block).collect())
        })
    }

    pub fn fixed_inputs(&self) -> usize {
        self.layout().0
    }

    /// One for each embedding.
    pub fn blocks(&self) -> &[Block] {
        &self.layout().1
    }

    pub fn inputs(&self) -> usize {
        self.blocks().last().map_or(self.fixed_inputs(), |last| last.inputs.end)
    }

    /// The rows of a network's table, with the spare one.
    pub fn table_rows(&self) -> usize {
        self.blocks().last().map_or(0, |last| last.rows.end) + 1
    }

    /// The length of an encoded row.
    pub fn columns(&self) -> usize {
        self.fixed_inputs() + self.embeddings.len()
    }

    pub fn encode(&self, row: &[f64], out: &mut Vec<f32>) {
        if self.fixed_inputs() > 0 {
            self.encoding.0.iter().zip(row).for_each(|(input, &cell)| input.encode(cell, out));
        }
        out.extend(self.embeddings.iter().map(|own| own.place(row[own.attribute])));
    }

    pub fn fits(&self, schema: &Schema) -> bool {
        self.encoding.fits(schema)
            && self.embeddings.iter().all(|own| own.fits(&schema.attributes))
            && self.embeddings.is_sorted_by(|one, next| one.attribute < next.attribute)
    }
}

/// The encoded training rows.
pub enum Encoded {
    /// The length of a row, and all rows.
    Dense(usize, Vec<f32>),
    /// The usual row, and for each row the columns where it differs.
    Sparse(Vec<f32>, Vec<Box<[(u32, f32)]>>),
}

impl Encoded {
    pub fn new(reader: &Reader, cells: &Cells) -> Self {
        let mut numbers = Vec::new();
        // A listed cell takes the room of two in a dense row.
        let is_smaller = |sparse: &Sparse| {
            2 * sparse.columns.iter().map(|column| column.rows.len()).sum::<usize>() < sparse.rows * reader.columns()
        };
        let Some(sparse) = (if let Cells::Sparse(own) = cells { is_smaller(own).then_some(own) } else { None }) else {
            numbers.reserve_exact(cells.shape().0 * reader.columns());
            cells.each_row(|_, row| {
                stop_if_cancelled();
                reader.encode(row, &mut numbers);
            });
            return Self::Dense(reader.columns(), numbers);
        };
        let (mut usual, mut rows) = (Vec::new(), Vec::new());
        reader.encode(&Vec::from_iter(sparse.columns.iter().map(|column| column.usual)), &mut usual);
        cells.each_row(|_, row| {
            stop_if_cancelled();
            reader.encode(row, &mut numbers);
            rows.push((0..).zip(numbers.drain(..)).filter(|&(at, own)| own != usual[at as usize]).collect());
        });
        Self::Sparse(usual, rows)
    }

    /// For each row of a table of embeddings, the share of these rows that read it.
    pub fn shares(&self, reader: &Reader, rows: usize) -> Vec<f32> {
        let (mut sums, mut own) = (vec![0.0; reader.table_rows()], Vec::new());
        for row in (0..rows as u32).filter(|_| !reader.embeddings.is_empty()) {
            own.clear();
            self.write(row, &mut own);
            for block in reader.blocks() {
                let (row, part) = parted(own[block.column]);
                sums[block.rows.start + row] += f64::from(1.0 - part);
                sums[block.rows.start + row + 1] += f64::from(part);
            }
        }
        sums.into_iter().map(|sum: f64| (sum / rows as f64) as f32).collect()
    }

    /// Adds one row to `out`.
    pub fn write(&self, row: u32, out: &mut Vec<f32>) {
        match self {
            Self::Dense(columns, all) => out.extend_from_slice(&all[row as usize * columns..][..*columns]),
            Self::Sparse(usual, rows) => {
                let start = out.len();
                out.extend_from_slice(usual);
                rows[row as usize].iter().for_each(|&(at, own)| out[start + at as usize] = own);
            }
        }
    }
}
