//! Writes generated hierarchical data as ARFF: `cargo run --release --example generate ROWS ATTRIBUTES SEED`.

use std::io::{BufWriter, Write, stdout};

use eciton_colony::Seed;
use eciton_data::synthetic;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let numbers: Vec<usize> = std::env::args().skip(1).map(|word| word.parse()).collect::<Result<_, _>>()?;
    let [rows, attributes @ (1..), seed] = numbers[..] else { return Err("give ROWS ATTRIBUTES SEED".into()) };
    let mut out = BufWriter::new(stdout().lock());
    eciton_formats::RowWriter::from(&synthetic::hierarchical(rows, attributes, Seed::new(seed as u64)))
        .to_arff(&mut out)?;
    Ok(out.flush()?)
}
