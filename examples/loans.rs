//! Writes the made-up loans of `studies/data`: `cargo run --example loans -- studies/data`.

use std::fmt::Write;
use std::path::Path;

use eciton_colony::Seed;

/// Each with what it adds to the log-odds of a default.
const PURPOSES: [(&str, f64); 7] = [
    ("car", 0.0),
    ("furniture", 0.1),
    ("repairs", 0.0),
    ("education", 0.7),
    ("business", 0.8),
    ("tv", -0.5),
    ("holiday", 0.7),
];
const HOUSING: [(&str, f64); 3] = [("owns", -0.4), ("rents", 0.3), ("with family", 0.1)];
const REGIONS: [&str; 4] = ["north", "east", "south", "west"];

/// `growth` multiplies the amounts.
fn loans(rows: usize, growth: f64, seed: u64) -> Result<String, std::fmt::Error> {
    let (mut random, mut text) = (
        Seed::new(seed).stream(),
        "age,income,amount,months,late_payments,purpose,housing,region,outcome\n".to_owned(),
    );
    for _ in 0..rows {
        let (age, months) = (19 + random.below(28) + random.below(28), 12 * (1 + random.below(5)));
        let income = (380.0 * (0.45 * random.normal()).exp()).round() * 100.0;
        let amount = (90.0 * growth * (0.6 * random.normal()).exp()).round() * 100.0;
        let late = (-0.8 * (1.0 - random.unit()).ln()).floor();
        let (purpose, housing) = (PURPOSES[random.below(7)], HOUSING[random.below(3)]);
        let of_numbers = 0.9 * (amount / income).ln() + 0.02 * months as f64 + 0.7 * late - 0.03 * age.min(50) as f64;
        let is_bad = random.unit() * (1.0 + (0.6 - of_numbers - purpose.1 - housing.1).exp()) < 1.0;
        let income = if random.below(25) == 0 { String::new() } else { income.to_string() };
        let (region, outcome) = (REGIONS[random.below(4)], if is_bad { "bad" } else { "good" });
        writeln!(text, "{age},{income},{amount},{months},{late},{},{},{region},{outcome}", purpose.0, housing.0)?;
    }
    Ok(text)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args().nth(1).ok_or("name the folder to write to")?;
    std::fs::write(Path::new(&folder).join("loans.csv"), loans(2000, 1.0, 1)?)?;
    Ok(std::fs::write(Path::new(&folder).join("loans-later.csv"), loans(1000, 1.35, 2)?)?)
}
