//! The hash that identifies a dataset in the keys of runs.
//!
//! Stored results are found by it, so what goes into it is spelled out here and must never change. Whatever a dataset
//! gains later is hashed after all this, and only where it is present.

use std::io::{self, BufWriter, Write};

use sha2::{Digest, Sha256};

use crate::hierarchy::Classes;
use crate::labels::Labels;
use crate::target::Truth;
use crate::{Attribute, Dataset, Hierarchy, Partition, Schema};

/// SHA-256, in hexadecimal.
pub fn hash(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

struct Hasher(BufWriter<Sha256>);

impl Hasher {
    /// Seven bits a byte, the lowest first; the top bit says that more follow.
    fn whole(&mut self, mut number: usize) -> io::Result<()> {
        while number >= 0x80 {
            self.0.write_all(&[number as u8 | 0x80])?;
            number >>= 7;
        }
        self.0.write_all(&[number as u8])
    }

    fn list<T>(&mut self, items: &[T], mut each: impl FnMut(&mut Self, &T) -> io::Result<()>) -> io::Result<()> {
        self.whole(items.len())?;
        items.iter().try_for_each(|item| each(self, item))
    }

    /// A list of no item or of one.
    fn optional<T>(&mut self, item: &Option<T>, each: impl FnMut(&mut Self, &T) -> io::Result<()>) -> io::Result<()> {
        self.list(item.as_slice(), each)
    }

    fn wholes(&mut self, numbers: &[u32]) -> io::Result<()> {
        self.list(numbers, |hasher, &number| hasher.whole(number as usize))
    }

    fn text(&mut self, text: &str) -> io::Result<()> {
        self.whole(text.len())?;
        self.0.write_all(text.as_bytes())
    }

    fn texts(&mut self, texts: &[String]) -> io::Result<()> {
        self.list(texts, |hasher, text| hasher.text(text))
    }

    // The patterns below name every field, so that a new one cannot be left out by mistake.

    fn schema(&mut self, schema: &Schema) -> io::Result<()> {
        let Schema { attributes, target_name: target, classes: _, missing: _, positive: _ } = schema;
        self.list(attributes, |hasher, Attribute { name, values }| {
            hasher.text(name)?;
            hasher.optional(values, |hasher, values| hasher.texts(values))
        })?;
        self.text(target)?;
        let Classes { names: _, hierarchy } = schema.classes();
        self.texts(schema.class_names())?;
        self.optional(hierarchy, |hasher, Hierarchy { parents, titles, ontology, columns: _ }| {
            hasher.list(parents, |hasher, parents| hasher.wholes(parents))?;
            hasher.texts(titles)?;
            hasher.whole(usize::from(*ontology))
        })
    }

    fn dataset(&mut self, dataset: &Dataset) -> io::Result<()> {
        let Dataset { schema, cells, truth, weights, partition } = dataset;
        let ((rows, columns), mut written) = (cells.shape(), Ok(()));
        self.schema(schema)?;
        [1, rows, columns, rows * columns].into_iter().try_for_each(|number| self.whole(number))?;
        let mut bytes = Vec::new();
        cells.each_row(|_, row| {
            bytes.clear();
            bytes
                .extend(row.iter().map(|cell| if cell.is_nan() { 0x7ff8 << 48 } else { cell.to_bits() }.to_le_bytes()));
            written = self.0.write_all(bytes.as_flattened());
        });
        written?;
        match truth {
            Truth::Classes(Labels { ends, classes }) => {
                [ends, classes].into_iter().try_for_each(|all| self.wholes(all))?
            }
            Truth::Numbers(_) => [&vec![0; rows][..], &[]].into_iter().try_for_each(|all| self.wholes(all))?,
        }
        let Partition { groups, folds, valid_from, test_from } = partition;
        for column in [groups, folds] {
            self.optional(column, |hasher, column| hasher.wholes(column))?;
        }
        for row in [valid_from, test_from] {
            self.optional(row, |hasher, &row| hasher.whole(row as usize))?;
        }

        if let Some(words) = &schema.missing {
            self.text("missing")?;
            self.texts(words)?;
        }
        if schema.classes().are_columns() {
            self.text("columns")?;
        }
        if let Some(class) = &schema.positive {
            self.text("positive")?;
            self.text(class)?;
        }
        let numbers = schema.target().is_number().then(|| dataset.numbers());
        for (name, numbers) in [("numbers", numbers), ("weights", weights.unequal())] {
            if let Some(numbers) = numbers {
                self.text(name)?;
                self.list(numbers, |hasher, number| hasher.0.write_all(&number.to_le_bytes()))?;
            }
        }
        self.0.flush()
    }
}

impl Dataset {
    /// A SHA-256 of all that the dataset says, in hexadecimal.
    pub fn fingerprint(&self) -> String {
        let mut hasher = Hasher(BufWriter::new(Sha256::new()));
        hasher.dataset(self).expect("a hash takes any bytes");
        hex::encode(hasher.0.get_mut().finalize_reset())
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;

    use super::*;
    use crate::synthetic;

    #[test]
    fn fingerprints_are_those_of_the_first_release() {
        let mut ontology = synthetic::hierarchical(300, 5, Seed::new(2));
        let hierarchy = ontology.classes_mut().unwrap().0.hierarchy.as_mut().unwrap();
        (hierarchy.titles, hierarchy.ontology) = (vec!["é".repeat(70); 39], true);
        ontology.partition = Partition {
            groups: Some((0..300).collect()),
            folds: Some((0..300).map(|row| row % 7).collect()),
            valid_from: Some(100),
            test_from: Some(200),
        };
        let datasets = [synthetic::flat(20, 4, 3, Seed::new(1)), synthetic::hierarchical(9, 2, Seed::new(1)), ontology];
        assert_eq!(
            datasets.map(|dataset| dataset.fingerprint()[..16].to_owned()).join(" "),
            "05e41bc8b29badc1 8e0da34cbce31d42 f2b4dd5b738c8ca3"
        );
    }
}
