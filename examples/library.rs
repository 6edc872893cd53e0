//! Trains a rule list and a network on wine, and compares them: `cargo run --release --example library`.

use eciton::{Algorithm, Dataset, Error, Model};

const WINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/studies/data/wine.csv");

fn main() -> Result<(), Error> {
    let wine = Dataset::read(WINE)?;
    let rules = Algorithm::new("ant-miner")?.set("min_rows", 5)?.fit(&wine, 1)?;
    println!("{rules}");

    let network = Algorithm::new("ann-miner")?.set("quality", "ce")?.fit(&wine, 1)?;
    let reloaded = Model::from_json(&network.to_json())?;
    println!("The first row, over {:?}: {:.3?}", reloaded.classes(), reloaded.predict(WINE)?[0]);
    for (name, model) in [("rules", rules), ("network", reloaded)] {
        println!("The {name} on the training rows: accuracy {:.3}", model.evaluate(&wine)?["accuracy"]);
    }
    Ok(())
}
