//! A model as one query in SQLite's dialect.
//!
//! It is a chain of steps, each of which adds columns to the one before. They are materialised, since SQLite would
//! otherwise compute a column again wherever it is named.

use eciton_colony::{Invalid, ensure};
use eciton_data::read::spellings;
use eciton_data::{Attribute, Schema, Target};
use eciton_learn::description::{Card, Factor, Prediction};
use eciton_learn::{ModelFile, VERSION};
use eciton_stats::Threshold;

use super::{Cases, Logic, OfClass, real};
use crate::models::clauses::{self, Clause, Known};
use crate::models::votes::{Step, Voter, Votes};

/// SQLite's limit on the columns of a table.
const COLUMNS: usize = 2000;
/// Longer lists of operands are nested, to stay within its limits on arguments and on the depth of an expression.
const OPERANDS: usize = 50;

fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Control characters are spelt out, so that no editor or reader of text files can change them.
fn text(text: &str) -> String {
    let spell = |c: char| if c.is_control() { format!("' || CHAR({}) || '", u32::from(c)) } else { c.to_string() };
    let literal = String::from_iter(text.replace('\'', "''").chars().map(spell));
    if text.contains(char::is_control) { format!("('{literal}')") } else { format!("'{literal}'") }
}

/// Joins operands, of which there is at least one, in groups that `wrap` encloses.
fn nested(mut operands: Vec<String>, separator: &str, wrap: &str) -> String {
    while operands.len() > 1 {
        let group = |group: &[String]| {
            if let [one] = group { one.clone() } else { format!("{wrap}({})", group.join(separator)) }
        };
        operands = operands.chunks(OPERANDS).map(group).collect();
    }
    operands.concat()
}

fn case(arms: impl IntoIterator<Item = (String, String)>, otherwise: &str) -> String {
    let arms = String::from_iter(arms.into_iter().map(|(test, result)| format!("\n    WHEN {test} THEN {result}")));
    if arms.is_empty() { otherwise.into() } else { format!("CASE{arms}\n    ELSE {otherwise} END") }
}

struct Query<'a> {
    schema: &'a Schema,
    /// What the names of its own columns start with, and no attribute's does.
    prefix: String,
    steps: Vec<String>,
    columns: usize,
}

impl Query<'_> {
    fn own(&self, sort: &str, name: impl std::fmt::Display) -> String {
        identifier(&format!("{}{sort} {name}", self.prefix))
    }

    fn last(&self) -> String {
        if self.steps.is_empty() { "data".into() } else { format!("step_{}", self.steps.len()) }
    }

    /// Adds columns, each an expression and its name.
    fn step(&mut self, columns: Vec<(String, String)>) {
        self.columns += columns.len();
        let added = String::from_iter(columns.into_iter().map(|(value, name)| format!(",\n  {value} AS {name}")));
        self.steps.push(format!(
            "step_{} AS MATERIALIZED (SELECT *{added}\n  FROM {})",
            self.steps.len() + 1,
            self.last()
        ));
    }

    fn cell(&self, attribute: usize) -> String {
        self.own("cell", &self.schema.attributes[attribute].name)
    }

    /// A number, a known value or NULL, however the table stores it. With the table's name, an absent column is an error.
    fn read(&self, attribute: usize) -> (String, String) {
        let Attribute { name, values, .. } = &self.schema.attributes[attribute];
        let column = format!("data.{}", identifier(name));
        let trimmed = format!("TRIM({column})");
        let value = match values {
            None => {
                let words =
                    self.schema.missing.iter().flatten().map(|word| format!(" AND {trimmed} <> {}", text(word)));
                let is_number = format!("{trimmed} GLOB '*[0-9]*' AND {trimmed} NOT GLOB '*[^0-9eE.+-]*'");
                format!("CASE WHEN {is_number}{} THEN CAST({column} AS REAL) END", String::from_iter(words))
            }
            Some(values) => {
                let (all, word) = (
                    Vec::from_iter(values.iter().map(|value| text(value))).join(", "),
                    format!("CAST({column} AS TEXT)"),
                );
                let own = [word, trimmed.clone()].map(|word| (format!("{word} IN ({all})"), word));
                let others = spellings(values).into_iter().skip(values.len());
                let others = others.map(|(other, code)| (format!("{trimmed} = {}", text(&other)), text(&values[code])));
                // SQLite stores true and false as 1 and 0.
                let truths = values.iter().filter_map(|value| {
                    let truth = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(value))?;
                    Some((format!("{column} = {truth}"), text(value)))
                });
                case(own.into_iter().chain(others).chain(truths), "NULL")
            }
        };
        (value, self.cell(attribute))
    }

    /// It may be NULL in place of false.
    fn clause(&self, &Clause { attribute, known, takes_missing }: &Clause) -> String {
        let cell = self.cell(attribute);
        let value =
            |index: usize| text(&self.schema.attributes[attribute].values.as_deref().unwrap_or_default()[index]);
        let test = match known {
            Known::All => return format!("{cell} IS NOT NULL"),
            Known::None => return format!("{cell} IS NULL"),
            Known::Is(index) => format!("{cell} = {}", value(index)),
            Known::IsNot(index) => format!("{cell} <> {}", value(index)),
            Known::Range { above, at_most } => {
                let bounds = [(">", above), ("<=", at_most)].into_iter();
                Vec::from_iter(bounds.filter_map(|(sign, bound)| Some(format!("{cell} {sign} {}", real(bound?)))))
                    .join(" AND ")
            }
        };
        if takes_missing { format!("({test} OR {cell} IS NULL)") } else { test }
    }

    fn all_of(&self, clauses: &[Clause]) -> String {
        if clauses.is_empty() {
            "TRUE".into()
        } else {
            nested(clauses.iter().map(|each| self.clause(each)).collect(), " AND ", "")
        }
    }

    fn first_of<T>(&self, cases: &Cases<T>, result: impl Fn(usize, &T) -> String) -> String {
        let mut arms = Vec::from_iter(
            (1..).zip(cases).map(|(number, (clauses, says))| (self.all_of(clauses), result(number, says))),
        );
        let (_, otherwise) = arms.pop().expect("the last case always holds");
        case(arms, &otherwise)
    }

    /// Each of these four returns the prediction, if it has a short way to it, and each class's probability.
    fn cases(&mut self, cases: &Cases<Prediction>, model: &ModelFile) -> (Option<String>, Vec<String>) {
        let rule = self.own("rule", "number");
        self.step(vec![(self.first_of(cases, |number, _| number.to_string()), rule.clone())]);
        let by_rule = |value: &dyn Fn(&Prediction) -> String| {
            let arms =
                (1..).zip(cases).map(|(number, case): (usize, _)| format!(" WHEN {number} THEN {}", value(&case.1)));
            format!("CASE {rule}{} END", String::from_iter(arms))
        };
        if self.schema.target().is_number() {
            return (Some(by_rule(&|says| real(says.probability(0)))), Vec::new());
        }
        let prediction = by_rule(&|says| text(&crate::models::predicted(&says.probabilities(self.schema), model)));
        (
            Some(prediction),
            (0..model.classes().len()).map(|class| by_rule(&|says| real(says.probability(class)))).collect(),
        )
    }

    fn by_class(&mut self, trees: &[OfClass]) -> (Option<String>, Vec<String>) {
        let mut bounds = vec![Vec::new(); self.schema.class_names().len()];
        for OfClass { class, parent, cases } in trees {
            let within = parent.map(|parent| format!(" * {}", self.own("probability", parent))).unwrap_or_default();
            bounds[*class].push(self.first_of(cases, |_, &share| real(share)) + &within);
        }
        (None, self.least_of(bounds))
    }

    /// Gives each class the least of its bounds, which may name the probabilities of its parents.
    fn least_of(&mut self, bounds: Vec<Vec<String>>) -> Vec<String> {
        let (mut depths, mut levels) = (Vec::new(), Vec::new());
        for (class, bounds) in bounds.into_iter().enumerate() {
            depths.push(
                self.schema.parents(class).iter().map(|&parent| depths[parent as usize] + 1).max().unwrap_or(0usize),
            );
            levels.resize(levels.len().max(depths[class] + 1), Vec::new());
            let least = if bounds.is_empty() { "1.0".into() } else { nested(bounds, ", ", "MIN") };
            levels[depths[class]].push((least, self.own("probability", class)));
        }
        levels.into_iter().for_each(|level| self.step(level));
        (0..depths.len()).map(|class| self.own("probability", class)).collect()
    }

    fn card(&mut self, card: &Card) -> (Option<String>, Vec<String>) {
        let factor = |factor: &Factor| match *factor {
            Factor::Rule(ref conditions) => {
                format!("CASE WHEN {} THEN 1 ELSE 0 END", self.all_of(&clauses::of_rule(conditions)))
            }
            Factor::Number { attribute, centre, least, most } => {
                let [centre, least, most] = [centre, least, most].map(real);
                format!("COALESCE(MIN(MAX({}, {least}), {most}) - {centre}, 0)", self.cell(attribute))
            }
        };
        self.step(
            (1..).zip(&card.lines).map(|(number, line)| (factor(&line.factor), self.own("line", number))).collect(),
        );
        let (classes, unit) = (0..card.base.len(), real(card.unit));
        let total = |class: usize| {
            let lines = (1..).zip(&card.lines).filter(|(_, line)| line.points[class] != 0.0);
            let added = lines.map(|(number, line): (usize, _)| {
                format!(" + {} * {}", real(line.points[class]), self.own("line", number))
            });
            real(card.base[class]) + &String::from_iter(added)
        };
        if self.schema.target().is_number() {
            return (Some(format!("{unit} * ({})", total(0))), Vec::new());
        }
        if self.schema.target().has_several_classes() {
            let bounds = |class| {
                let parents = self.schema.parents(class).iter().map(|parent| self.own("probability", parent));
                [format!("1 / (1 + EXP(-{unit} * ({})))", total(class))].into_iter().chain(parents).collect()
            };
            return (None, self.least_of(classes.map(bounds).collect()));
        }
        let names = |sort: &str| Vec::from_iter(classes.clone().map(|class| self.own(sort, class)));
        let (totals, weights, [most, sum]) =
            (names("total"), names("weight"), ["total", "weight"].map(|sort| self.own(sort, "of all")));
        self.step(classes.clone().map(total).zip(totals.clone()).collect());
        self.step(vec![(nested(totals.clone(), ", ", "MAX"), most.clone())]);
        self.step(
            totals.iter().map(|total| format!("EXP({unit} * ({total} - {most}))")).zip(weights.clone()).collect(),
        );
        self.step(vec![(nested(weights.clone(), " + ", ""), sum.clone())]);
        (None, weights.iter().map(|weight| format!("{weight} / {sum}")).collect())
    }

    fn votes(&mut self, Votes { steps, voters, otherwise }: &Votes) -> (Option<String>, Vec<String>) {
        let step = |step: &Step| {
            let (cell, holds) = (self.cell(step.attribute()), self.all_of(&clauses::of_rule(&step.conditions)));
            format!("CASE WHEN {cell} IS NULL THEN {} WHEN {holds} THEN 1.0 ELSE 0.0 END", real(step.if_missing))
        };
        let part = |(number, voter): (usize, &Voter)| {
            let factors = Vec::from_iter(voter.steps.iter().map(|&own| step(&steps[own])));
            (if factors.is_empty() { "1.0".into() } else { nested(factors, "\n    * ", "") }, self.own("part", number))
        };
        self.step((1..).zip(voters).map(part).collect());
        let sum = |amount: &dyn Fn(&Voter) -> f64| {
            let adding = (1..).zip(voters).filter(|(_, voter)| amount(voter) != 0.0);
            let added = adding
                .map(|(number, voter): (usize, _)| format!("{} * {}", self.own("part", number), real(amount(voter))));
            nested(["0.0".into()].into_iter().chain(added).collect(), " + ", "")
        };
        let (total, names) = (
            self.own("part", "of all"),
            Vec::from_iter((0..otherwise.len()).map(|class| self.own("probability", class))),
        );
        let share = |(class, otherwise): (usize, &f64)| {
            format!(
                "CASE WHEN {total} > 0 THEN {} / {total} ELSE {} END",
                sum(&|voter| voter.classes[class]),
                real(*otherwise)
            )
        };
        let (all, shares) =
            (sum(&|voter| voter.total), otherwise.iter().enumerate().map(share).zip(names.clone()).collect());
        self.step(vec![(all, total)]);
        self.step(shares);
        (None, names)
    }

    fn prediction(&mut self, shares: &[String], threshold: Option<Threshold>) -> String {
        let (names, most) = (self.schema.class_names(), self.own("probability", "highest"));
        let others = Vec::from_iter(
            (0..names.len()).filter(|&class| threshold.is_none_or(|own| own.positive != class || names.len() == 1)),
        );
        self.step(vec![(
            nested(others.iter().map(|&class| shares[class].clone()).collect(), ", ", "MAX"),
            most.clone(),
        )]);
        if self.schema.target().has_one_class() {
            let first = threshold
                .map(|Threshold { positive, least }| (format!("{} >= {}", shares[positive], real(least)), positive));
            let arms =
                first.into_iter().chain(others.into_iter().map(|class| (format!("{} = {most}", shares[class]), class)));
            return case(arms.map(|(test, class)| (test, text(&names[class]))), "NULL");
        }
        let least = if self.schema.target() == Target::Labels { "0.5".into() } else { format!("MIN({most}, 0.5)") };
        let mut tests = Vec::from_iter(shares.iter().map(|share| vec![format!("{share} >= {least}")]));
        for (class, share) in shares.iter().enumerate() {
            self.schema
                .parents(class)
                .iter()
                .for_each(|&parent| tests[parent as usize].push(format!("{share} < {least}")));
        }
        let named = |(tests, name): (Vec<String>, &String)| {
            format!("CASE WHEN {} THEN {} ELSE '' END", nested(tests, " AND ", ""), text(&format!("@{name}")))
        };
        format!("SUBSTR({}, 2)", nested(tests.into_iter().zip(names).map(named).collect(), "\n    || ", ""))
    }
}

pub fn to_sql(model: &ModelFile) -> Result<String, Invalid> {
    let (schema, logic) = (&model.schema, Logic::of(model, "SQL")?);
    let names = || schema.attributes.iter().map(|attribute| &attribute.name);
    ensure(!names().chain(model.classes()).any(|name| name.contains('\0')), "SQL cannot hold a name with a zero byte")?;
    let prefix = "_".repeat(1 + names().map(|name| name.len() - name.trim_start_matches('_').len()).max().unwrap_or(0));
    let used = logic.attributes(model, str::to_ascii_lowercase)?;
    let mut query = Query { schema, prefix, steps: Vec::new(), columns: used.len() };
    let cells = used.into_iter().map(|attribute| query.read(attribute));
    query.step(cells.collect());
    let (prediction, shares) = match &logic {
        Logic::Cases(cases) => query.cases(cases, model),
        Logic::ByClass(trees) => query.by_class(trees),
        Logic::Card(card) => query.card(card),
        Logic::Votes(votes) => query.votes(votes),
    };
    let prediction = prediction.unwrap_or_else(|| query.prediction(&shares, model.threshold()));
    let needed = query.columns.max(1 + shares.len());
    ensure(
        needed <= COLUMNS,
        &format!("the query would need {needed} columns, and SQLite allows {COLUMNS}; export to .py or .onnx"),
    )?;
    let shares =
        shares.iter().zip(model.classes()).map(|(share, name)| format!(",\n  {share} AS {}", identifier(name)));
    Ok(format!(
        "-- A model of the kind {}, exported by Eciton {VERSION}. It predicts each row of the table or view `data`.\n\
         -- The last SELECT may name any column of that too, such as an identifier.\n\
         WITH {}\nSELECT\n  {prediction} AS prediction{}\nFROM {};\n",
        model.kind,
        query.steps.join(",\n"),
        String::from_iter(shares),
        query.last()
    ))
}
