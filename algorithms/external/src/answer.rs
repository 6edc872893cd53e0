//! A program's predictions: read from CSV, and checked.

use std::collections::HashMap;
use std::io::Read;

use eciton_data::words::suggest;
use eciton_data::{Schema, limits};
use ndarray::Array2;

pub const PREDICTION: &str = "prediction";

#[derive(Debug, PartialEq)]
pub struct Answer {
    /// Test rows by classes, or by the one number.
    pub outputs: Array2<f64>,
    pub is_crisp: bool,
}

/// Finds a class by its name. A program that has read the name `1` as a number may well write `1.0`.
struct Classes<'a> {
    names: &'a [String],
    places: HashMap<&'a str, usize>,
}

impl<'a> Classes<'a> {
    fn new(names: &'a [String]) -> Self {
        Self { names, places: names.iter().map(String::as_str).zip(0..).collect() }
    }

    fn find(&self, name: &str) -> Result<usize, String> {
        let by_number = || {
            let number = name.parse::<f64>().ok()?;
            self.names.iter().position(|known| known.parse() == Ok(number))
        };
        self.places.get(name).copied().or_else(by_number).ok_or_else(|| {
            let choices = suggest(name, self.names.iter().take(8).map(String::as_str));
            format!("`{}` is no class of the data; {choices}", shortened(name))
        })
    }

    /// The class of each column of a header, which must name each once.
    fn columns(&self, header: &[&str]) -> Result<Vec<usize>, String> {
        let columns: Vec<usize> = header.iter().map(|name| self.find(name)).collect::<Result<_, _>>()?;
        let mut counts = vec![0; self.names.len()];
        columns.iter().for_each(|&class| counts[class] += 1);
        let odd = counts.iter().zip(self.names).find(|(count, _)| **count != 1);
        odd.map_or(Ok(columns), |(count, name)| Err(format!("the class `{name}` has {count} columns")))
    }
}

fn shortened(cell: &str) -> String {
    cell.chars().take(40).collect()
}

impl Answer {
    pub fn from_csv(text: impl Read, schema: &Schema, rows: usize) -> Result<Self, String> {
        let classes = Classes::new(schema.class_names());
        // No sound answer is as long, and a wild one is not read to its end.
        let names: usize = classes.names.iter().map(|name| name.len() + 400).sum();
        let text = text.take((rows as u64 + 2) * (names as u64 + 400));
        let mut table = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(text);
        let header = table.headers().map_err(|error| error.to_string())?.clone();
        // pandas and R put the rows' numbers in a first column with no name.
        let skipped = usize::from(header.len() > 1 && header[0].is_empty());
        let mut header = Vec::from_iter(header.iter().skip(skipped));
        if schema.target().is_number() {
            if header != [PREDICTION] && header != [&schema.target_name] {
                return Err(format!("its header must be `{PREDICTION}`"));
            }
            header = vec![&schema.target_name];
        }
        let is_crisp = header == [PREDICTION] && classes.names != [PREDICTION];
        let advice = |why| format!("its header must be `{PREDICTION}` or the classes, but {why}");
        let columns = if is_crisp { Vec::new() } else { classes.columns(&header).map_err(advice)? };
        let (mut outputs, mut read) = (Array2::zeros((rows, classes.names.len())), 0);
        for record in table.records() {
            let record = record.map_err(|error| error.to_string())?;
            if read == rows {
                return Err(format!("it has more lines than the {rows} test rows"));
            }
            let (mut row, at) = (outputs.row_mut(read), |why| format!("line {}: {why}", read + 2));
            if is_crisp {
                let (cell, has_one_class) = (&record[skipped], schema.target().has_one_class());
                for name in cell.split(|c| c == '@' && !has_one_class).filter(|name| has_one_class || !name.is_empty())
                {
                    row[classes.find(name).map_err(at)?] = 1.0;
                }
                // Parents come first, so this reaches every ancestor.
                for class in (0..row.len()).rev() {
                    let parents = schema.parents(class).iter();
                    parents.for_each(|&parent| row[parent as usize] = f64::max(row[parent as usize], row[class]));
                }
            }
            for (cell, &class) in record.iter().skip(skipped).zip(&columns) {
                row[class] = cell.parse().map_err(|_| at(format!("`{}` is no number", shortened(cell))))?;
            }
            read += 1;
        }
        if read < rows {
            return Err(format!("it has {read} lines for {rows} test rows"));
        }
        Self { outputs, is_crisp }.checked(schema)
    }

    /// Refuses outputs that are no probabilities, or no finite numbers. With one class a row, a sum is made 1 if it is off by
    /// no more than rounding to two places explains.
    pub fn checked(mut self, schema: &Schema) -> Result<Self, String> {
        if schema.target().is_number() {
            let odd = (1..).zip(&self.outputs).find(|(_, number)| !(0.0..=limits::TARGET).contains(&number.abs()));
            return match odd {
                Some((row, odd)) => Err(format!("test row {row} has {odd:e}, which no target can be")),
                None => Ok(self),
            };
        }
        let slack = (0.0051 * self.outputs.ncols() as f64).min(0.5);
        for (number, mut row) in (1..).zip(self.outputs.rows_mut()) {
            if let Some(odd) = row.iter().find(|&share| !(-1e-6..=1.0 + 1e-6).contains(share)) {
                return Err(format!("test row {number} has {odd}, which is no probability"));
            }
            row.mapv_inplace(|share| share.clamp(0.0, 1.0));
            if schema.target().has_one_class() {
                let sum: f64 = row.iter().sum();
                if (sum - 1.0).abs() > slack {
                    return Err(format!("the probabilities of test row {number} add up to {sum}, and not to 1"));
                }
                row /= sum;
            }
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;
    use ndarray::array;

    use super::*;

    fn read(text: &str) -> Result<Answer, String> {
        let mut schema = eciton_data::synthetic::flat(20, 1, 2, Seed::new(1)).schema;
        schema = eciton_data::Schema::new(
            schema.attributes,
            schema.target_name,
            Some(eciton_data::Classes::new(vec!["1".into(), "a,b".into()], None)),
        );
        Answer::from_csv(text.as_bytes(), &schema, 2)
    }

    #[test]
    fn the_ways_that_programs_write_give_one_answer() {
        for text in [
            "1,\"a,b\"\n0.25,0.75\n1,0\n",
            "\u{feff}\"a,b\",1.0\r\n7.5e-1, .25\r\n0,0.995\r\n\r\n",
            "\"\",\"1\",\"a,b\"\n\"7\",0.25,0.75\n\"9\",1,0",
        ] {
            assert_eq!(read(text), Ok(Answer { outputs: array![[0.25, 0.75], [1.0, 0.0]], is_crisp: false }), "{text}");
        }
        let crisp = Answer { outputs: array![[0.0, 1.0], [1.0, 0.0]], is_crisp: true };
        assert_eq!(read(",prediction\n0,\"a,b\"\n1,1.0\n"), Ok(crisp));
    }

    #[test]
    fn a_malformed_answer_is_refused_with_its_cause() {
        for (text, says) in [
            ("", "the class `1` has 0 columns"),
            ("0.3,0.7\n0.3,0.7\n", "`0.3` is no class"),
            ("1,1.0\n1,0\n1,0\n", "has 2 columns"),
            ("prediction\n1\n", "1 lines for 2 test rows"),
            ("prediction\n1\n1\n1\n", "more lines than"),
            ("prediction\n1\nc\n", "line 3: `c` is no class"),
            ("1,\"a,b\"\n1,0\n1\n", "1 fields"),
            ("1,\"a,b\"\n1,0\nNA,1\n", "line 3: `NA` is no number"),
            ("1,\"a,b\"\n1,0\nNaN,1\n", "row 2 has NaN"),
            ("1,\"a,b\"\n30,70\n1,0\n", "row 1 has 30"),
            ("1,\"a,b\"\n0.5,0.4\n1,0\n", "add up to 0.9"),
        ] {
            assert!(read(text).is_err_and(|why| why.contains(says)), "{text}: {:?}", read(text));
        }
    }
}
