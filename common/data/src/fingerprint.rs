//! The hash that identifies a dataset in the keys of runs.
//!
//! Stored results are found by it, so what goes into it is spelled out here and must never change. Whatever a dataset
//! gains later is hashed after all this, and only where it is present. The encoding is postcard's, which is stable.

use std::io::{BufWriter, Write};

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::{Attribute, Classes, Dataset, Hierarchy, Labels, Partition, Schema, Truth};

/// All missing cells are hashed as this one NaN.
const MISSING_BITS: u64 = 0x7ff8 << 48;

/// SHA-256, in hexadecimal.
pub fn hash(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn add(hasher: &mut Sha256, value: impl Serialize) {
    postcard::to_io(&value, BufWriter::new(hasher)).expect("a hash takes any value").flush().expect("and any bytes");
}

impl Dataset {
    /// A SHA-256 of all that the dataset says, in hexadecimal.
    pub fn fingerprint(&self) -> String {
        // The patterns name every field, so that a new one cannot be left out by mistake.
        let Self { schema, cells, truth, weights, partition, names, hits } = self;
        // The order of dates is how a file spelled them, and not what it says.
        let Schema { attributes, target_name, target_unit, classes: _, missing, dates: _, positive } = schema;
        let units = Vec::from_iter(attributes.iter().map(|own| &own.unit).chain([target_unit]));
        let Classes { names: _, hierarchy } = schema.classes();
        let Partition { groups, folds, times, valid_from, test_from } = partition;
        let (mut hasher, (rows, columns)) = (Sha256::new(), cells.shape());

        let attributes = Vec::from_iter(attributes.iter().map(|Attribute { name, values, unit: _ }| (name, values)));
        let hierarchy =
            hierarchy.as_ref().map(|Hierarchy { parents, titles, ontology, columns: _ }| (parents, titles, ontology));
        add(&mut hasher, (attributes, target_name, schema.class_names(), hierarchy));
        add(&mut hasher, (1u8, rows, columns, rows * columns));
        let bits = |cell: &f64| if cell.is_nan() { MISSING_BITS } else { cell.to_bits() };
        let mut bytes = Vec::new();
        cells.each_row(|_, row| {
            bytes.clear();
            bytes.extend(row.iter().map(|cell| bits(cell).to_le_bytes()));
            hasher.update(bytes.as_flattened());
        });
        match truth {
            Truth::Classes(Labels { ends, classes }) => add(&mut hasher, (ends, classes)),
            Truth::Numbers(_) => add(&mut hasher, (vec![0u32; rows], 0u8)),
        }
        add(&mut hasher, (groups, folds, valid_from, test_from));

        missing.iter().for_each(|words| add(&mut hasher, ("missing", words)));
        if schema.classes().are_columns() {
            add(&mut hasher, "columns");
        }
        positive.iter().for_each(|class| add(&mut hasher, ("positive", class)));
        if let Truth::Numbers(numbers) = truth {
            add(&mut hasher, ("numbers", numbers));
        }
        weights.unequal().iter().for_each(|weights| add(&mut hasher, ("weights", weights)));
        times.iter().for_each(|times| add(&mut hasher, ("times", times)));
        if units.iter().any(|unit| unit.is_some()) {
            add(&mut hasher, ("units", units));
        }
        // Without hits, no score depends on the rows' names.
        hits.iter().for_each(|hits| add(&mut hasher, ("hits", names, hits)));
        hex::encode(hasher.finalize())
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;

    use super::*;
    use crate::synthetic;

    #[test]
    fn fingerprints_never_change() {
        let mut ontology = synthetic::hierarchical(300, 5, Seed::new(2));
        let hierarchy = ontology.classes_mut().unwrap().0.hierarchy.as_mut().unwrap();
        (hierarchy.titles, hierarchy.ontology) = (vec!["é".repeat(70); 39], true);
        ontology.partition = Partition {
            times: None,
            groups: Some((0..300).collect()),
            folds: Some((0..300).map(|row| row % 7).collect()),
            valid_from: Some(100),
            test_from: Some(200),
        };
        let mut numeric = synthetic::numeric(20, 4, Seed::new(1));
        (numeric.schema.missing, numeric.weights) =
            (Some(vec!["-9".into()]), crate::Weights::new((1..21).map(f64::from).collect()));
        let mut labels = synthetic::hierarchical(9, 2, Seed::new(1));
        labels.classes_mut().unwrap().0.hierarchy.as_mut().unwrap().columns = true;
        labels.schema.positive = Some("1".into());
        let datasets = [
            synthetic::flat(20, 4, 3, Seed::new(1)),
            synthetic::hierarchical(9, 2, Seed::new(1)),
            ontology,
            numeric,
            labels,
        ];
        assert_eq!(
            datasets.map(|dataset| dataset.fingerprint()[..16].to_owned()).join(" "),
            "05e41bc8b29badc1 8e0da34cbce31d42 f2b4dd5b738c8ca3 0f0f2acd3362be76 05fb34acbb4001ac"
        );
    }
}
