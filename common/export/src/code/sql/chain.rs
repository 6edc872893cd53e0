//! A query as a chain of steps, each of which computes columns from those before it.
//!
//! The steps are materialised, since an engine would otherwise compute a column again wherever it is named.

use std::collections::HashMap;

use eciton_learn::{Invalid, ensure};

/// The limits on the columns of a step: PostgreSQL's, with a little to spare, and SQLite's.
pub const ROOM: usize = 1600;
const MOST_COLUMNS: usize = 2000;
/// A step that is wider than this names the columns that it passes on, and leaves out those that are done with.
const NARROW: usize = 100;
/// Longer lists of operands are nested, to stay within the limits on the depth of an expression.
const OPERANDS: usize = 200;
/// The highest of so many numbers is found by one expression.
const COMPARED: usize = 6;
/// The column that a user may fill with one of the table's own.
pub const CARRIED: &str = "id";

/// An expression, and a name that is made of ASCII letters, digits and underscores.
pub type Column = (String, String);

/// Joins operands, of which there is at least one.
pub fn joined(mut operands: Vec<String>, separator: &str) -> String {
    while operands.len() > OPERANDS {
        operands = operands.chunks(OPERANDS).map(|group| format!("({})", group.join(separator))).collect();
    }
    operands.join(separator)
}

/// With a `subject`, the arms have its values in place of tests.
pub fn case(subject: &str, arms: impl IntoIterator<Item = (String, String)>, otherwise: &str) -> String {
    let arms = String::from_iter(arms.into_iter().map(|(test, result)| format!("\n    WHEN {test} THEN {result}")));
    let start = format!("CASE {subject}");
    if arms.is_empty() { otherwise.into() } else { format!("{}{arms}\n    ELSE {otherwise} END", start.trim_end()) }
}

/// The one of some columns that is `sign` all others. The engines share no function for it.
pub fn extreme(names: &[String], sign: &str) -> String {
    let (last, others) = names.split_last().expect("there is at least one");
    let wins = |(at, own): (usize, &String)| {
        (joined(names[at + 1..].iter().map(|other| format!("{own} {sign} {other}")).collect(), " AND "), own.clone())
    };
    case("", others.iter().enumerate().map(wins), last)
}

#[derive(Default)]
pub struct Chain {
    steps: Vec<Vec<Column>>,
    /// How many names of each sort it has made.
    counts: HashMap<&'static str, usize>,
}

impl Chain {
    pub fn name(&mut self, sort: &'static str) -> String {
        let count = self.counts.entry(sort).or_default();
        *count += 1;
        format!("{sort}_{count}")
    }

    pub fn step(&mut self, columns: Vec<Column>) {
        self.steps.extend((!columns.is_empty()).then_some(columns));
    }

    /// Adds a step, and returns the names that it gives to these expressions.
    pub fn add(&mut self, sort: &'static str, values: impl IntoIterator<Item = String>) -> Vec<String> {
        let columns = Vec::from_iter(values.into_iter().map(|value| (value, self.name(sort))));
        let names = columns.iter().map(|column| column.1.clone()).collect();
        self.step(columns);
        names
    }

    pub fn add_one(&mut self, sort: &'static str, value: String) -> String {
        self.add(sort, [value]).concat()
    }

    /// The name of the highest of some columns.
    pub fn highest(&mut self, mut names: Vec<String>) -> String {
        while names.len() > 1 {
            names = self.add("highest", names.chunks(COMPARED).map(|group| extreme(group, ">=")));
        }
        names.concat()
    }

    /// Adds to each of the `sums` the factors, in their order, each times its `amount` for that sum. The factors may be
    /// more than a step can hold.
    pub fn sums(
        &mut self,
        mut sums: Vec<String>,
        factors: &[String],
        amount: impl Fn(usize, usize) -> Option<String>,
    ) -> Vec<String> {
        for first in (0..factors.len().max(1)).step_by(OPERANDS) {
            let names = self.add("factor", factors[first..].iter().take(OPERANDS).cloned());
            let sum = |(output, start): (usize, String)| {
                let term = |(at, name): (usize, &String)| Some(format!(" + {name} * {}", amount(at, output)?));
                start + &String::from_iter((first..).zip(&names).filter_map(term))
            };
            sums = self.add("total", sums.into_iter().enumerate().map(sum));
        }
        sums
    }

    /// The query, where the first step reads the table `data`. The names of `results` may be any identifiers.
    pub fn finish(self, results: Vec<Column>) -> Result<String, Invalid> {
        let mut last_use = HashMap::from([(CARRIED, usize::MAX)]);
        for (number, columns) in self.steps.iter().chain([&results]).enumerate() {
            let words = columns.iter().flat_map(|own| own.0.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
            last_use.extend(words.filter(|&word| word != CARRIED).map(|word| (word, number)));
        }
        let source = |step: usize| if step == 0 { "data".into() } else { format!("step_{step}") };
        let listed =
            |columns: &[Column]| Vec::from_iter(columns.iter().map(|(value, name)| format!("\n  {value} AS {name}")));
        let (mut held, mut steps, mut widest) = (Vec::<&str>::new(), Vec::new(), results.len());
        for (number, columns) in self.steps.iter().enumerate() {
            let passed = if number == 0 {
                None
            } else if held.len() + columns.len() <= NARROW {
                Some(" *".into())
            } else {
                held.retain(|name| last_use.get(name).is_some_and(|&last| last > number));
                Some(format!(" {}", held.join(", ")))
            };
            held.extend(columns.iter().map(|column| &*column.1));
            widest = widest.max(held.len());
            let (all, from) = (Vec::from_iter(passed.into_iter().chain(listed(columns))).join(","), source(number));
            steps.push(format!("step_{} AS MATERIALIZED (SELECT{all}\n  FROM {from})", number + 1));
        }
        let too_wide =
            format!("the query would need {widest} columns, and SQLite allows {MOST_COLUMNS}; export to .py or .onnx");
        ensure(widest <= MOST_COLUMNS, &too_wide)?;
        Ok(format!("{}\nSELECT{}\nFROM {};\n", steps.join(",\n"), listed(&results).join(","), source(steps.len())))
    }
}
