//! How long does the library take over one row, as a service has it? Usage: `cargo bench --bench one_row -- CSV_FILE`.

use std::time::Instant;

use eciton::{Algorithm, Dataset, Table};

const ROWS: usize = 2000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().skip(1).find(|word| word != "--bench").ok_or("name a CSV file")?;
    let (dataset, mut reader) = (Dataset::read(&path)?, csv::Reader::from_path(&path)?);
    let names = reader.headers()?.clone();
    let rows = reader.records().take(ROWS).collect::<Result<Vec<_>, _>>()?;
    let with_cell = |table: Table, (name, cell): (&str, &str)| match cell.parse::<f64>() {
        Ok(number) => table.numeric(name, [number]),
        Err(_) => table.nominal(name, [cell]),
    };
    for kind in ["scorecard", "boost", "rule-committee", "blend"] {
        let (model, mut seconds) = (Algorithm::new(kind)?.fit(&dataset, 1)?, Vec::new());
        for row in &rows {
            let start = Instant::now();
            model.predict_table(&names.iter().zip(row).fold(Table::new(), with_cell))?;
            seconds.push(start.elapsed().as_secs_f64());
        }
        seconds.sort_by(f64::total_cmp);
        println!("{kind}, one row from Rust: {:.0} microseconds", 1e6 * seconds[seconds.len() / 2]);
    }
    Ok(())
}
