//! A model as one query that SQLite, DuckDB and PostgreSQL all run.

mod cells;
mod chain;
mod columns;
mod literals;
mod reasons;
mod sum;
mod units;

use eciton_data::{Schema, Target};
use eciton_learn::description::{Card, Factor, Prediction, Subject};
use eciton_learn::{Invalid, VERSION, ensure};
use eciton_runs::ModelFile;
use eciton_stats::Threshold;

use super::{Cases, Language, Logic};
use crate::clauses::{self, Clause};
use crate::votes::{Step, Voter, Votes};
use crate::words::conclusions::predicted;
use chain::{CARRIED, Chain, Column, case, extreme, joined};
use literals::{double, identifier, number, text};

const SQL: Language = Language {
    cell: cells::cell,
    text,
    cut: literals::cut,
    equal: "=",
    one_of: "IN",
    none_of: "NOT IN",
    and: "AND",
    or: "OR",
    is_missing: "IS NULL",
    is_known: "IS NOT NULL",
    compares_missing: true,
};

/// PostgreSQL refuses a power that is too small or too large for a double.
fn exp(power: &str) -> String {
    format!("EXP(CASE WHEN {power} < -690 THEN -690 WHEN {power} > 690 THEN 690 ELSE {power} END)")
}

fn unless_zero(amount: f64) -> Option<String> {
    (amount != 0.0).then(|| number(amount))
}

/// The prediction, if there is a short way to it, and each class's probability. If there is no short way, the
/// probabilities are names of columns, from which [`Query::prediction`] finds it.
type Answers = (Option<String>, Vec<String>);

struct Query<'a> {
    schema: &'a Schema,
    chain: Chain,
}

impl Query<'_> {
    /// It may be NULL in place of false.
    fn all_of(&self, clauses: &[Clause]) -> String {
        let tests = Vec::from_iter(clauses.iter().map(|each| SQL.test(each, self.schema)));
        if tests.is_empty() { "TRUE".into() } else { joined(tests, " AND ") }
    }

    fn first_of<T>(&self, cases: &Cases<T>, result: impl Fn(usize, &T) -> String) -> String {
        let mut arms = cases.iter().enumerate().map(|(at, case)| (self.all_of(&case.0), result(at + 1, &case.1)));
        let (_, otherwise) = arms.next_back().expect("the last case always holds");
        case("", arms, &otherwise)
    }

    fn cases(&mut self, cases: &Cases<Prediction>, model: &ModelFile) -> Answers {
        let rule = self.chain.add_one("rule", self.first_of(cases, |number, _| number.to_string()));
        let by_rule = |value: &dyn Fn(&Prediction) -> Option<String>, otherwise| {
            let arms = (1usize..).zip(cases).filter_map(|(number, case)| Some((number.to_string(), value(&case.1)?)));
            case(&rule, arms, otherwise)
        };
        let share = |class| double(&by_rule(&|says| unless_zero(says.probability(class)), "0"));
        if self.schema.target().is_number() {
            return (Some(share(0)), Vec::new());
        }
        let named = |says: &Prediction| Some(text(&predicted(&says.probabilities(self.schema), model)));
        (Some(by_rule(&named, "NULL")), (0..model.classes().len()).map(share).collect())
    }

    fn by_class(&mut self, trees: &[(Subject, Cases<f64>)]) -> Answers {
        let mut bounds = vec![Vec::new(); self.schema.class_names().len()];
        for (Subject { class, parent }, cases) in trees {
            let within = parent.map(|parent| format!(" * {}", probability(parent))).unwrap_or_default();
            bounds[*class].push(double(&self.first_of(cases, |_, &share| number(share))) + &within);
        }
        (None, self.least_of(bounds))
    }

    /// Gives each class the least of its bounds, which may name the probabilities of its parents.
    fn least_of(&mut self, bounds: Vec<Vec<String>>) -> Vec<String> {
        let (mut depths, mut levels) = (Vec::new(), Vec::<[Vec<_>; 2]>::new());
        for (class, bounds) in bounds.into_iter().enumerate() {
            let above = self.schema.parents(class).iter().map(|&parent| depths[parent as usize]);
            let depth = above.max().map_or(0, |deepest: usize| deepest + 1);
            depths.push(depth);
            levels.resize(levels.len().max(depth + 1), Default::default());
            let least = match &bounds[..] {
                [] => double("1"),
                [one] => one.clone(),
                _ => {
                    let mut named = |bound: String| {
                        if !bound.contains(' ') {
                            return bound;
                        }
                        let name = self.chain.name("bound");
                        levels[depth][0].push((bound, name.clone()));
                        name
                    };
                    extreme(&Vec::from_iter(bounds.into_iter().map(&mut named)), "<=")
                }
            };
            levels[depth][1].push((least, probability(class)));
        }
        levels.into_iter().flatten().for_each(|step| self.chain.step(step));
        (0..depths.len()).map(probability).collect()
    }

    fn factors(&self, card: &Card) -> Vec<String> {
        let factor = |factor: &Factor| match *factor {
            Factor::Rule(ref conditions) => {
                double(&format!("CASE WHEN {} THEN 1 ELSE 0 END", self.all_of(&clauses::of_rule(conditions))))
            }
            Factor::Number { attribute, centre, least, most } => {
                let cell = cells::cell(attribute, self.schema);
                let [centre, least, most] = [centre, least, most].map(number);
                let held =
                    format!("CASE WHEN {cell} < {least} THEN {least} WHEN {cell} > {most} THEN {most} ELSE {cell} END");
                format!("COALESCE({held} - {centre}, 0)")
            }
        };
        card.lines.iter().map(|line| factor(&line.factor)).collect()
    }

    /// A score goes among the `further` columns of the result.
    fn card(&mut self, card: &Card, further: &mut Vec<Column>) -> Answers {
        let (starts, unit) = (card.base.iter().map(|&points| double(&number(points))).collect(), number(card.unit));
        let totals =
            self.chain.sums(starts, &self.factors(card), |line, class| unless_zero(card.lines[line].points[class]));
        further.extend(card.scored.map(|class| (totals[class].clone(), "score".into())));
        let (prediction, shares) = self.link(&totals, &unit);
        (prediction.map(|total| if card.is_logarithm { exp(&total) } else { total }), shares)
    }

    /// From the names of the totals, as [`eciton_learn::description::link`].
    fn link(&mut self, totals: &[String], unit: &str) -> Answers {
        if self.schema.target().is_number() {
            return (Some(format!("{unit} * {}", totals[0])), Vec::new());
        }
        if self.schema.target().has_several_classes() {
            let bounds = |(class, total): (usize, &String)| {
                let parents = self.schema.parents(class).iter().map(|&parent| probability(parent as usize));
                [format!("1 / (1 + {})", exp(&format!("-{unit} * {total}")))].into_iter().chain(parents).collect()
            };
            return (None, self.least_of(totals.iter().enumerate().map(bounds).collect()));
        }
        let most = self.chain.highest(totals.to_vec());
        let weights = self.chain.add("weight", totals.iter().map(|total| exp(&format!("{unit} * ({total} - {most})"))));
        let sum = self.chain.add_one("weights", joined(weights.clone(), " + "));
        (None, self.chain.add("share", weights.iter().map(|weight| format!("{weight} / {sum}"))))
    }

    fn votes(&mut self, Votes { steps, voters, otherwise }: &Votes) -> Answers {
        let step = |step: &Step| {
            let (cell, holds) =
                (cells::cell(step.attribute(), self.schema), self.all_of(&clauses::of_rule(&step.conditions)));
            double(&format!("CASE WHEN {cell} IS NULL THEN {} WHEN {holds} THEN 1 ELSE 0 END", number(step.if_missing)))
        };
        let part = |voter: &Voter| match &voter.steps[..] {
            [] => double("1"),
            own => joined(own.iter().map(|&own| step(&steps[own])).collect(), "\n    * "),
        };
        // The last sum is the total that the others are divided by.
        let (parts, starts) = (Vec::from_iter(voters.iter().map(part)), vec![double("0"); otherwise.len() + 1]);
        let amount =
            |voter: usize, class| unless_zero(*voters[voter].classes.get(class).unwrap_or(&voters[voter].total));
        let sums = self.chain.sums(starts, &parts, amount);
        let total = &sums[otherwise.len()];
        let share = |(sum, &otherwise): (&String, &f64)| {
            format!("CASE WHEN {total} > 0 THEN {sum} / {total} ELSE {} END", number(otherwise))
        };
        (None, self.chain.add("share", sums.iter().zip(otherwise).map(share)))
    }

    fn prediction(&mut self, shares: &[String], threshold: Option<Threshold>) -> String {
        let names = self.schema.class_names();
        let positive = threshold.map(|own| own.positive).filter(|_| names.len() > 1);
        let others = Vec::from_iter((0..names.len()).filter(|&class| Some(class) != positive));
        let mut highest = || self.chain.highest(others.iter().map(|&class| shares[class].clone()).collect());
        if self.schema.target().has_one_class() {
            let most = highest();
            let reaches = |own: Threshold| (format!("{} >= {}", shares[own.positive], number(own.least)), own.positive);
            let likeliest = others.iter().map(|&class| (format!("{} = {most}", shares[class]), class));
            let arms = threshold.map(reaches).into_iter().chain(likeliest);
            return case("", arms.map(|(test, class)| (test, text(&names[class]))), "NULL");
        }
        let least = if self.schema.target() == Target::Labels {
            number(0.5)
        } else {
            let least = extreme(&[highest(), number(0.5)], "<=");
            self.chain.add_one("least", least)
        };
        let mut tests = Vec::from_iter(shares.iter().map(|share| vec![format!("{share} >= {least}")]));
        for (class, share) in shares.iter().enumerate() {
            for &parent in self.schema.parents(class) {
                tests[parent as usize].push(format!("{share} < {least}"));
            }
        }
        let named = |(tests, name): (Vec<String>, &String)| {
            format!("CASE WHEN {} THEN {} ELSE '' END", joined(tests, " AND "), text(&format!("@{name}")))
        };
        format!("SUBSTR({}, 2)", joined(tests.into_iter().zip(names).map(named).collect(), "\n    || "))
    }
}

fn probability(class: usize) -> String {
    format!("probability_{}", class + 1)
}

pub fn to_sql(model: &ModelFile, reasons: usize) -> Result<String, Invalid> {
    let (schema, form) = (&model.schema, model.describe()?);
    let logic = Logic::of(&form, model, "SQL")?;
    let mut query = Query { schema: &model.of_columns().schema, chain: Chain::default() };
    let is_bad = cells::read(&mut query.chain, model);
    columns::construct(&mut query.chain, model);
    let mut further = Vec::new();
    let (prediction, shares) = match &logic {
        Logic::Cases(cases) => query.cases(cases, model),
        Logic::ByClass(trees) => query.by_class(trees),
        Logic::Card(card) => query.card(card, &mut further),
        Logic::Votes(votes) => query.votes(votes),
        Logic::Sum(summed) => match sum::totals(&mut query.chain, *summed)? {
            totals if summed.sum.is_logarithm => (Some(exp(&totals[0])), Vec::new()),
            totals => query.link(&totals, "1"),
        },
    };
    let prediction = prediction.unwrap_or_else(|| query.prediction(&shares, model.threshold()));
    if let (Some(grouped), Logic::Card(card)) = (logic.grouped(model.of_columns(), reasons)?, &logic) {
        let factors = query.factors(card);
        further.extend(reasons::columns(&mut query.chain, &factors, &grouped, reasons));
    }
    let answer = |value| is_bad.iter().fold(value, |value, is_bad| format!("CASE WHEN {is_bad} = 0 THEN {value} END"));
    let names = ["prediction".into()].into_iter().chain(model.classes().iter().map(|name| identifier(name)));
    let mut results = Vec::from_iter([prediction].into_iter().chain(shares).zip(names));
    for (value, mut name) in further {
        while model.classes().iter().any(|class| class.eq_ignore_ascii_case(&name)) {
            name.push('_');
        }
        results.push((value, name));
    }
    let steps = query.chain.finish(results.into_iter().map(|(value, name)| (answer(value), name)).collect())?;
    let sql = format!(
        "-- A model of the kind {}, exported by Eciton {VERSION} for SQLite, DuckDB and PostgreSQL.\n\
         -- It predicts each row of the table or view `data`. A row with text in place of a number gets NULL.\n\
         -- The rows may come in any order. To keep a column, such as an identifier, put it in place of NULL in step_1, and add `{CARRIED}` to the last SELECT.\n\
         WITH {}{steps}",
        model.kind,
        cells::guards(schema, &model.reads),
    );
    ensure(!sql.contains('\0'), "SQL cannot hold a name or a value with a zero byte").map(|()| sql)
}
