//! What was understood of a dataset, and what a careful analyst would want to be told about it.

use std::collections::BTreeMap;

use ndarray::Array2;
use serde::Serialize;

use crate::checks::lookalikes::near_twins;
use crate::words::{count, parts};
use crate::{Attribute, Dataset, Scale, TOO_GOOD, Target, Unit, Weights, identifier, quote};

#[derive(Debug, Serialize)]
pub struct ColumnProfile {
    pub name: String,
    pub r#type: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<Unit>,
    pub missing: usize,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub values: Option<Vec<String>>,
}

/// Of a numeric target.
#[derive(Debug, Serialize)]
pub struct NumberProfile {
    pub min: f64,
    pub median: f64,
    pub max: f64,
    #[serde(flatten)]
    pub scale: Scale,
}

impl NumberProfile {
    fn of(numbers: &[f64]) -> Option<Self> {
        let mut sorted = numbers.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        let (&min, &max, count) = (sorted.first()?, sorted.last()?, sorted.len());
        let median = sorted[(count - 1) / 2].midpoint(sorted[count / 2]);
        Some(Self { min, median, max, scale: Scale::of(numbers, Weights::EQUAL) })
    }
}

#[derive(Debug, Serialize)]
pub struct Profile {
    pub rows: usize,
    pub numeric: usize,
    pub nominal: usize,
    pub classes: usize,
    pub missing: usize,
    pub target: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_unit: Option<Unit>,
    /// `flat`, `labels`, `tree`, `dag` or `number`.
    pub structure: &'static str,
    pub depth: usize,
    pub labels_per_row: f64,
    /// The rows of each class; of a hierarchy, of each top class.
    pub balance: BTreeMap<String, u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<NumberProfile>,
    pub columns: Vec<ColumnProfile>,
}

impl Dataset {
    pub fn profile(&self) -> Profile {
        // Row by row, which is how the cells lie in memory.
        let mut seen = vec![(0, f64::INFINITY, f64::NEG_INFINITY); self.schema.attributes.len()];
        self.cells.each_row(|_, row| {
            for (&cell, (missing, min, max)) in row.iter().zip(&mut seen) {
                (*missing, *min, *max) = (*missing + usize::from(cell.is_nan()), min.min(cell), max.max(cell));
            }
        });
        let column = |(attribute, (missing, min, max)): (&Attribute, (usize, f64, f64))| {
            let has_numbers = attribute.values.is_none() && missing < self.rows();
            ColumnProfile {
                name: attribute.name.clone(),
                r#type: if attribute.values.is_some() { "nominal" } else { "numeric" },
                unit: attribute.unit.clone(),
                missing,
                min: has_numbers.then_some(min),
                max: has_numbers.then_some(max),
                values: attribute.values.clone(),
            }
        };
        let columns: Vec<_> = self.schema.attributes.iter().zip(seen).map(column).collect();
        let nominal = columns.iter().filter(|column| column.values.is_some()).count();
        let classes = self.schema.classes();
        let hierarchy = classes.hierarchy.as_ref();
        let number = NumberProfile::of(self.numbers());
        let counts = self.labels().counts(classes.names.len());
        let tops = (0..counts.len()).filter(|&class| classes.parents(class).is_empty());
        Profile {
            rows: self.rows(),
            numeric: columns.len() - nominal,
            nominal,
            classes: counts.len(),
            missing: columns.iter().map(|column| column.missing).sum(),
            target: self.schema.target_name.clone(),
            target_unit: self.schema.target_unit.clone(),
            structure: match hierarchy {
                None if number.is_some() => "number",
                None => "flat",
                Some(_) if classes.target() == Target::Labels => "labels",
                Some(hierarchy) if hierarchy.is_tree() => "tree",
                Some(_) => "dag",
            },
            depth: hierarchy.map_or(1, crate::Hierarchy::depth),
            labels_per_row: self.labels().all().len() as f64 / self.rows() as f64,
            balance: tops.map(|class| (classes.names[class].clone(), counts[class])).collect(),
            number,
            columns,
        }
    }

    /// A notice if some flat classes have fewer rows than there are folds.
    pub fn small_classes(&self, folds: u32) -> Option<String> {
        let classes = self.schema.classes();
        let counts = classes.names.iter().zip(self.labels().counts(classes.names.len()));
        let small = counts.filter(|&(_, rows)| rows < folds && self.schema.target().has_one_class());
        let small: Vec<String> = small.take(10).map(|(name, rows)| format!("{} ({rows})", quote(name))).collect();
        (!small.is_empty()).then(|| format!("classes with fewer rows than the {folds} folds: {}", small.join(", ")))
    }

    /// Some rows from all over the data, and their cells. They are few enough for any check to be cheap.
    pub(crate) fn sample(&self) -> (Vec<u32>, Array2<f64>) {
        const CELLS: usize = 500_000;
        let count = (CELLS / self.schema.attributes.len()).clamp(100, 20_000).min(self.rows());
        // Even steps could keep time with a pattern in the rows, so each is moved on by its own amount.
        let row = |step: usize| {
            let [start, end] = [step, step + 1].map(|step| step * self.rows() / count);
            (start + ((step * 2_654_435_761) >> 16) % (end - start)) as u32
        };
        let rows = Vec::from_iter((0..count).map(row));
        let cells = self.cells_for(&rows, &self.schema);
        (rows, cells)
    }

    /// A notice if a column is an identifier by its name or by its values. One that is so by both is here only if a
    /// user has kept it.
    fn doubtful_identifier(&self, column: usize) -> Option<String> {
        let Attribute { name, values, unit } = &self.schema.attributes[column];
        let cells = || self.cells.column_in_stretches(column).flatten();
        let counts_up = || self.rows() >= 10 && cells().zip(cells().skip(1)).all(|(a, b)| b - a == 1.0);
        // Only the order of numbers can carry over from the training rows to the others.
        let effect = match values {
            Some(values) if identifier::are_distinct(values.len(), self.rows()) => String::new(),
            Some(values) if values.len() > 30 && identifier::is_named(name, false) => {
                ", whose values a model file may then list".into()
            }
            Some(_) => return None,
            None if unit.is_some() => return None,
            None if counts_up() || identifier::is_identifier(name, false, cells()) => format!(", so scores {TOO_GOOD}"),
            None if parts(name).contains(&"id".into()) && cells().all(|cell| cell.fract() == 0.0) => String::new(),
            None => return None,
        };
        let name = quote(name);
        Some(format!("the column {name} looks like an identifier{effect}; leave it out with `ignore` (--ignore)"))
    }

    /// Notices of identifiers, leaks, outliers, uneven weights, and names that look alike. `place` says where a
    /// row is.
    pub fn oddities(&self, place: &dyn Fn(usize) -> String) -> Vec<String> {
        let mut notices = Vec::new();
        if self.numbers().len() > 1 && self.numbers().iter().all(|&number| number == self.numbers()[0]) {
            notices.push("all rows have the same number to predict; is it the right `target`?".into());
        }
        notices.extend(near_twins(&self.schema.classes().names).map(|twins| format!("the labels {twins}")));
        notices.extend(self.misspelt_class());
        for (column, attribute) in self.schema.attributes.iter().enumerate() {
            let name = quote(&attribute.name);
            notices.extend(self.doubtful_identifier(column));
            let twins = attribute.values.as_deref().and_then(near_twins);
            notices.extend(twins.map(|twins| format!("in the column {name}, the values {twins}")));
        }
        // Kish's effective sample size.
        let worth = self
            .weights
            .unequal()
            .map(|all| all.iter().sum::<f64>().powi(2) / all.iter().map(|own| own * own).sum::<f64>());
        if let Some(worth) = worth.filter(|worth| 10.0 * worth < self.rows() as f64) {
            notices.push(format!(
                "the weights are so uneven that all rows tell as much as {}",
                count(worth.round(), "equal ones")
            ));
        }
        notices.extend(self.leaks().chain(self.outliers(place)));
        notices
    }
}
