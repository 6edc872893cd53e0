//! A model as a Python module that imports only the standard library.

use eciton_colony::Invalid;
use eciton_data::read::{spellings, usual_missing_words};
use eciton_data::{Schema, Target};
use eciton_learn::description::{Card, Factor};
use eciton_learn::{ModelFile, VERSION};
use eciton_stats::Threshold;
use serde_json::Value;

use super::{Cases, Logic, OfClass, real};
use crate::models::clauses::{self, Clause, Known};
use crate::models::votes::{Step, Voter, Votes};

/// What is the same for all models. It reads the constants and `_probabilities` that stand before it.
const COMMON: &str = include_str!("common.py.txt");
/// The functions that a user calls, for classes and for a number.
const OF_CLASSES: &str = include_str!("classes.py.txt");
const OF_NUMBER: &str = "def predict(row):
    \"\"\"The predicted number. A row maps column names to cells. None, NaN and \"\" are missing.\"\"\"
    return _shares(row)[0]
";

/// JSON's escapes are Python's too.
fn text(text: &str) -> String {
    Value::from(text).to_string()
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

fn cell(attribute: usize, schema: &Schema) -> String {
    format!("x[{}]", text(&schema.attributes[attribute].name))
}

fn clause(&Clause { attribute, known, takes_missing }: &Clause, schema: &Schema) -> String {
    let cell = cell(attribute, schema);
    let value = |index: usize| text(&schema.attributes[attribute].values.as_deref().unwrap_or_default()[index]);
    let test = match known {
        Known::All => return format!("{cell} is not None"),
        Known::None => return format!("{cell} is None"),
        Known::Is(index) if !takes_missing => return format!("{cell} == {}", value(index)),
        Known::IsNot(index) if takes_missing => return format!("{cell} != {}", value(index)),
        Known::Is(index) => format!("{cell} == {}", value(index)),
        Known::IsNot(index) => format!("{cell} != {}", value(index)),
        Known::Range { above, at_most } => {
            let low = above.map(|low| format!("{} < ", real(low))).unwrap_or_default();
            format!("{low}{cell}{}", at_most.map(|high| format!(" <= {}", real(high))).unwrap_or_default())
        }
    };
    if takes_missing { format!("({cell} is None or {test})") } else { format!("{cell} is not None and {test}") }
}

fn all_of(clauses: &[Clause], schema: &Schema) -> String {
    let tests = Vec::from_iter(clauses.iter().map(|each| clause(each, schema)));
    if tests.is_empty() { "True".into() } else { tests.join(" and ") }
}

fn function<T>(name: &str, cases: &Cases<T>, schema: &Schema, result: impl Fn(&T) -> String) -> String {
    let case = |(clauses, says): &(Vec<Clause>, T)| match &clauses[..] {
        [] => format!("    return {}\n", result(says)),
        _ => format!("    if {}:\n        return {}\n", all_of(clauses, schema), result(says)),
    };
    format!("\n\ndef {name}(x):\n{}", String::from_iter(cases.iter().map(case)))
}

fn by_class(trees: &[OfClass], schema: &Schema) -> String {
    let (mut functions, mut steps) = (String::new(), String::new());
    for (number, OfClass { class, parent, cases }) in trees.iter().enumerate() {
        functions += &function(&format!("_tree_{number}"), cases, schema, |&share| real(share));
        let within = parent.map(|parent| format!(" * shares[{parent}]")).unwrap_or_default();
        steps += &format!("    shares[{class}] = min(shares[{class}], _tree_{number}(x){within})\n");
    }
    format!("{functions}\n\ndef _probabilities(x):\n    shares = [1.0] * len(CLASSES)\n{steps}    return shares\n")
}

fn card(card: &Card, schema: &Schema) -> String {
    let points = |points: &[f64]| list(points.iter().copied().map(real));
    let mut code = format!("\n\ndef _probabilities(x):\n    totals = {}\n\n", points(&card.base));
    code += "    def add(factor, points):\n        totals[:] = [total + factor * own for total, own in zip(totals, points)]\n\n";
    for line in &card.lines {
        let (test, factor) = match line.factor {
            Factor::Rule(ref conditions) => (all_of(&clauses::of_rule(conditions), schema), "1".into()),
            Factor::Number { attribute, centre, least, most } => {
                let (cell, [centre, least, most]) = (cell(attribute, schema), [centre, least, most].map(real));
                (format!("{cell} is not None"), format!("min(max({cell}, {least}), {most}) - {centre}"))
            }
        };
        code += &format!("    if {test}:\n        add({factor}, {})\n", points(&line.points));
    }
    let unit = real(card.unit);
    code + &if schema.target().is_number() {
        format!("    return [{unit} * totals[0]]\n")
    } else if schema.target().has_one_class() {
        format!(
            "    weights = [math.exp({unit} * (total - max(totals))) for total in totals]\n    return [weight / sum(weights) for weight in weights]\n"
        )
    } else {
        format!(
            "    shares = []\n    for total, parents in zip(totals, _PARENTS):\n        own = 1 / (1 + math.exp(min(-{unit} * total, 700)))\n        shares.append(min([own] + [shares[parent] for parent in parents]))\n    return shares\n"
        )
    }
}

fn votes(Votes { steps, voters, otherwise }: &Votes, schema: &Schema) -> String {
    let numbers = |numbers: &[f64]| list(numbers.iter().copied().map(real));
    let step = |step: &Step| {
        let (cell, holds) = (cell(step.attribute(), schema), all_of(&clauses::of_rule(&step.conditions), schema));
        format!("        {} if {cell} is None else float({holds}),\n", real(step.if_missing))
    };
    let voter = |Voter { steps, classes, total }: &Voter| {
        format!("    ({}, {}, {}),\n", list(steps.iter().map(usize::to_string)), numbers(classes), real(*total))
    };
    format!(
        "#: For each rule or leaf: its tests, and what a row that passes them adds to each class and to the total.
_VOTERS = [
{}]


def _probabilities(x):
    passes = [
{}    ]
    sums, total = [0.0] * len(CLASSES), 0.0
    for tests, votes, weight in _VOTERS:
        part = math.prod(passes[test] for test in tests)
        sums, total = [own + part * vote for own, vote in zip(sums, votes)], total + part * weight
    return [own / total for own in sums] if total else {}
",
        String::from_iter(voters.iter().map(voter)),
        String::from_iter(steps.iter().map(step)),
        numbers(otherwise)
    )
}

/// The function `_named`, which gives the places of the predicted classes.
fn named(model: &ModelFile) -> String {
    let body = match (model.schema.target(), model.threshold()) {
        (Target::Class, None) => "    return [shares.index(max(shares))]\n".into(),
        (Target::Class, Some(Threshold { positive, least })) => format!(
            "    if shares[{positive}] >= {}:\n        return [{positive}]\n    return [max(range(len(shares)), key=lambda place: (place != {positive}, shares[place]))]\n",
            real(least)
        ),
        (Target::Labels, _) => "    return [place for place, share in enumerate(shares) if share >= 0.5]\n".into(),
        _ => "    least = min(max(shares), 0.5)\n    likely = {place for place, share in enumerate(shares) if share >= least}\n    return sorted(likely.difference(*(_PARENTS[place] for place in likely)))\n".into(),
    };
    format!("\n\ndef _named(shares):\n{body}")
}

pub fn to_python(model: &ModelFile) -> Result<String, Invalid> {
    let (schema, logic) = (&model.schema, Logic::of(model, "Python")?);
    let texts = |texts: &[String]| list(texts.iter().map(|each| text(each)));
    let column = |attribute: usize| {
        let of_values = |values: &[String]| {
            let pairs =
                spellings(values).into_iter().map(|(own, code)| format!("{}: {}", text(&own), text(&values[code])));
            format!("{{{}}}", Vec::from_iter(pairs).join(", "))
        };
        let values = schema.attributes[attribute].values.as_deref().map_or("None".into(), of_values);
        format!("    {}: {values},\n", text(&schema.attributes[attribute].name))
    };
    let columns: String = logic.attributes(model, str::to_owned)?.into_iter().map(column).collect();
    let is_number = schema.target().is_number();
    let calls = if is_number { "`predict`" } else { "`predict` or `predict_proba`" };
    let mut code = format!(
        "\"\"\"A model of the kind {}, exported by Eciton {VERSION}. Call {calls} with one row.\"\"\"\n\nimport math\n\n",
        model.kind
    );
    if !is_number {
        code += &format!("CLASSES = {}\n", texts(model.classes()));
    }
    code += &format!(
        "#: The columns that are read: each with its values by their spellings, or None if it holds numbers.\nCOLUMNS = {{\n{columns}}}\n"
    );
    let (words, cell) = schema.missing.clone().map_or((usual_missing_words(), "word.lower()"), |own| (own, "word"));
    code += &format!("_MISSING_WORDS = {}\n", texts(&words));
    if schema.target().has_several_classes() {
        let parents = |class| list(schema.parents(class).iter().map(u32::to_string));
        code += &format!("_PARENTS = {}\n", list((0..model.classes().len()).map(parents)));
    }
    code += &match &logic {
        Logic::Cases(cases) => {
            function("_probabilities", cases, schema, |says| list(says.probabilities(schema).into_iter().map(real)))
        }
        Logic::ByClass(trees) => by_class(trees, schema),
        Logic::Card(own) => card(own, schema),
        Logic::Votes(own) => votes(own, schema),
    };
    let (named, public) = if is_number { (String::new(), OF_NUMBER) } else { (named(model), OF_CLASSES) };
    Ok(code
        + &named
        + &format!(
            "\n\ndef _is_missing(word):\n    return not word or {cell} in _MISSING_WORDS\n\n\n{COMMON}\n\n{public}"
        ))
}
