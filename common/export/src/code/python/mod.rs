//! A model as a Python module that imports only the standard library.

mod card;
mod pieces;

use std::collections::BTreeMap;

use eciton_data::columns::Column;
use eciton_data::unit::{WITH_POINT, may_group_by_dots};
use eciton_data::{DateOrder, SPACES, Schema, Spellings, TRUTHS, Target, Unit, Values, rounded_singles};
use eciton_learn::description::Subject;
use eciton_learn::{Invalid, VERSION, ensure};
use eciton_runs::ModelFile;
use eciton_stats::Threshold;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Cases, Logic};
use crate::clauses::{self, Clause, Fork, Test};
use crate::summed::Summed;
use crate::votes::{Step, Voter, Votes};
use card::{card, score_and_reasons};
use pieces::{all_of, cell, dict, link, list, real, reals, text};

/// What is the same for all models. It reads the constants and `_probabilities` that stand before it.
const COMMON: &str = include_str!("common.py.txt");
/// What reads signs, dates and times. Only a model with such columns has it.
const OF_UNITS: &str = include_str!("units.py.txt");
/// The start of `_probabilities` for a sum of trees, up to its totals.
const OF_SUM: &str = include_str!("sum.py.txt");
/// The start of a `_columns` that constructs some.
const OF_COLUMNS: &str = include_str!("columns.py.txt");
/// The functions that a user calls, for classes and for a number.
const OF_CLASSES: &str = include_str!("classes.py.txt");
const OF_NUMBER: &str = "def predict(row):
    \"\"\"The predicted number. A row maps column names to cells. None, NaN and \"\" are missing.\"\"\"
    return _shares(row)[0]
";

fn function<T>(name: &str, cases: &Cases<T>, schema: &Schema, result: impl Fn(&T) -> String) -> String {
    let case = |(clauses, says): &(Vec<Clause>, T)| match &clauses[..] {
        [] => format!("    return {}\n", result(says)),
        _ => format!("    if {}:\n        return {}\n", all_of(clauses, schema), result(says)),
    };
    format!("\n\ndef {name}(x):\n{}", String::from_iter(cases.iter().map(case)))
}

fn by_class(trees: &[(Subject, Cases<f64>)], schema: &Schema) -> String {
    let (mut functions, mut steps) = (String::new(), String::new());
    for (number, (Subject { class, parent }, cases)) in trees.iter().enumerate() {
        functions += &function(&format!("_tree_{number}"), cases, schema, |&share| real(share));
        let within = parent.map(|parent| format!(" * shares[{parent}]")).unwrap_or_default();
        steps += &format!("    shares[{class}] = min(shares[{class}], _tree_{number}(x){within})\n");
    }
    format!("{functions}\n\ndef _probabilities(x):\n    shares = [1.0] * len(CLASSES)\n{steps}    return shares\n")
}

fn votes(Votes { steps, voters, otherwise }: &Votes, schema: &Schema) -> String {
    let step = |step: &Step| {
        let (cell, holds) = (cell(step.attribute(), schema), all_of(&clauses::of_rule(&step.conditions), schema));
        format!("        {} if {cell} is None else float({holds}),\n", real(step.if_missing))
    };
    let voter = |Voter { steps, classes, total }: &Voter| {
        format!("    ({}, {}, {}),\n", list(steps.iter().map(usize::to_string)), reals(classes), real(*total))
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
        reals(otherwise)
    )
}

/// The trees are JSON, which Python reads in a small part of the time and memory that it would take to compile them.
fn sum(summed: Summed<'_, '_>, model: &ModelFile) -> Result<String, Invalid> {
    let (schema, mut cells, mut places) = (&model.schema, String::new(), BTreeMap::new());
    let mut add = |attribute: usize, source: usize, table: Option<String>, otherwise: String| {
        cells += &format!(
            "    ({}, {}, {otherwise}),\n",
            text(&schema.attributes[source].name),
            table.as_deref().unwrap_or("None")
        );
        places.insert(attribute, places.len());
    };
    for attribute in model.reads.iter().map(|column| column.attribute) {
        let codes = |values: &Vec<String>| {
            dict(
                (0..)
                    .zip(values)
                    .filter(|own| !own.1.is_empty())
                    .map(|(code, value): (usize, _)| (text(value), code.to_string())),
            )
        };
        add(attribute, attribute, schema.attributes[attribute].values.as_ref().map(codes), "None".into());
    }
    for (attribute, lookup) in summed.lookups() {
        let values = schema.attributes[lookup.attribute].values.as_deref().unwrap_or_default();
        let numbers = dict(lookup.named().map(|(value, number)| (text(&values[value]), real(number.into()))));
        add(attribute, lookup.attribute, Some(numbers), real(lookup.otherwise.into()));
    }
    let mut trees = Vec::new();
    for tree in summed.trees() {
        let tree = tree?;
        let node = |node: usize| match Fork::of(&tree, node) {
            None => json!([tree.0[node].probabilities]),
            Some(Fork { attribute, test, yes, no, missing }) => {
                let test = match test {
                    Test::AtMost(cut) => json!(cut),
                    Test::OneOf(values) => json!(*values),
                };
                json!([places[&attribute], test, yes, no, missing])
            }
        };
        trees.push(Value::from_iter((0..tree.0.len()).map(node)).to_string());
    }
    let end = if summed.sum.is_logarithm { "    return [math.exp(totals[0])]\n".into() } else { link(1.0, schema) };
    Ok(format!(
        "#: What the trees test: a column, any table of numbers for its values, and the number for any other value.
_CELLS = [\n{cells}]
_BASE = {}
#: Each tree's nodes. A leaf has only a list of outputs and amounts. Any other node has the place of a cell, a cut or a
#: list of values, and the next node for a cell that passes, that fails and that is missing.
_TREES = json.loads(\"\"\"[\n{}\n]\"\"\")
\n\n{OF_SUM}{end}",
        reals(&summed.sum.base),
        trees.join(",\n")
    ))
}

/// The function `_columns`, from a row's attributes to the columns that the model reads.
fn columns(model: &ModelFile) -> Result<String, Invalid> {
    let (Some(columns), own) = (model.columns(), model.of_columns()) else {
        return Ok("\n\ndef _columns(x):\n    return x\n".into());
    };
    let (schema, mut tables, mut entries) = (&model.schema, String::new(), String::new());
    for place in own.reads.iter().map(|column| column.attribute) {
        let (name, cells) = (
            distinct_name(place, &own.schema)?,
            columns.0[place].sources().into_iter().map(|own| cell(own, schema)).join(", "),
        );
        let value = match &columns.0[place] {
            Column::Attribute(_) => cells,
            Column::Arithmetic(operation, ..) => format!("_number_of(lambda a, b: a {} b, {cells})", operation.sign()),
            Column::Crossing(attributes, known) => {
                let word =
                    |(&attribute, &value): (&usize, &u32)| text(schema.attributes[attribute].value(value as usize));
                let key = |own| format!("({})", attributes.iter().zip(own).map(word).join(", "));
                let values = known
                    .iter()
                    .enumerate()
                    .map(|(value, each)| (key(each), text(own.schema.attributes[place].value(value))));
                tables += &format!("_CROSSING_{place} = {}\n", dict(values));
                format!("_CROSSING_{place}.get(({cells}))")
            }
        };
        entries += &format!("        {}: {value},\n", text(name));
    }
    Ok(format!("\n\n{tables}{OF_COLUMNS}    return {{\n{entries}    }}\n"))
}

fn distinct_name(attribute: usize, schema: &Schema) -> Result<&str, Invalid> {
    let name = &schema.attributes[attribute].name;
    let twin = format!("the exported code could not tell `{name}` from another column; rename one and train again");
    ensure(schema.attributes.iter().filter(|other| other.name == *name).count() == 1, &twin).map(|()| &**name)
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

fn texts(texts: &[String]) -> String {
    list(texts.iter().map(|each| text(each)))
}

/// The constants by which the module [matches](eciton_data::matching) cells.
fn matching(model: &ModelFile) -> Result<String, Invalid> {
    let (attributes, gaps) = (&model.schema.attributes, model.schema.gaps());
    let (mut numeric, mut nominal) = (String::new(), String::new());
    for attribute in model.reads.iter().map(|column| column.attribute) {
        let name = distinct_name(attribute, &model.schema)?;
        if let Some(values) = &attributes[attribute].values {
            let Spellings { exact, by_key } = Values::spellings(values, &gaps);
            let [exact, by_key] = [exact, by_key]
                .map(|table| dict(table.into_iter().map(|(own, value)| (text(&own), text(&values[value])))));
            nominal += &format!("    {}: ({exact}, {by_key}),\n", text(name));
        } else {
            let singles = rounded_singles(&model.needs()[attribute].cuts, &gaps).into_iter();
            let singles = dict(singles.map(|(single, meant)| (real(single), real(meant))));
            numeric += &format!("    {}: {singles},\n", text(name));
        }
    }
    Ok(format!(
        "#: The columns of numbers, each with the 32-bit floats that stand for a number with more digits.
_NUMERIC = {{\n{numeric}}}
#: The other columns, each with its values by an exact spelling and by `_key`.
_NOMINAL = {{\n{nominal}}}
#: The columns that are read.
COLUMNS = [*_NUMERIC, *_NOMINAL]
_MISSING_WORDS = {}
_MISSING_IN_ANY_CASE = {}
_MISSING_CODES = {}
_SPACES = {}
_TRUTHS = {}
",
        texts(gaps.words.as_deref().unwrap_or_default()),
        texts(&gaps.words_of_any_case()),
        reals(&gaps.codes),
        text(&String::from_iter(SPACES)),
        dict(TRUTHS.map(|(word, number)| (text(word), text(&number.to_string())))),
    ))
}

/// The constant `_UNITS`, and what reads them if there are any.
fn units(model: &ModelFile) -> String {
    let read = model.reads.iter().map(|column| &model.schema.attributes[column.attribute]);
    let units = Vec::from_iter(read.clone().filter_map(|own| Some((text(&own.name), text(own.unit.as_ref()?.name())))));
    if units.is_empty() {
        return "_UNITS = {}\n".into();
    }
    let patterns = match model.schema.dates {
        Some(DateOrder::Day) => &["%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y"][..],
        Some(DateOrder::Month) => &["%m/%d/%Y", "%m.%d.%Y", "%m-%d-%Y"],
        _ => &[],
    };
    let [patterns, with_point] = [patterns, &WITH_POINT].map(|words| list(words.iter().map(|word| text(word))));
    let signs = model.schema.attributes.iter().filter_map(|own| own.unit.as_ref()?.sign());
    let without_point = list(signs.filter(|sign| may_group_by_dots(sign)).unique().map(text));
    let exact = list(read.filter(|own| own.unit.as_ref().is_some_and(Unit::needs_seconds)).map(|own| text(&own.name)));
    let about = "#: Dates such as 05/01/2024 are read in the order of the training file's.";
    format!(
        "_UNITS = {}\n_NEED_SECONDS = {exact}\n_WITH_POINT = {with_point}\n_WITHOUT_POINT = {without_point}\n{about}\n_OTHER_DAYS = {patterns}\n{OF_UNITS}",
        dict(units)
    )
}

pub fn to_python(model: &ModelFile, reasons: usize) -> Result<String, Invalid> {
    let (schema, form) = (&model.of_columns().schema, model.describe()?);
    let logic = Logic::of(&form, model, "Python")?;
    let is_number = schema.target().is_number();
    let calls = if is_number { "`predict`" } else { "`predict` or `predict_proba`" };
    let mut code = format!(
        "\"\"\"A model of the kind {}, exported by Eciton {VERSION}. Call {calls} with one row.\"\"\"\n\nimport datetime\n{}import math\nimport re\nimport unicodedata\n\n",
        model.kind,
        if let Logic::Sum(_) = logic { "import json\n" } else { "" }
    );
    if !is_number {
        code += &format!("CLASSES = {}\n", texts(model.classes()));
    }
    code += &(matching(model)? + &units(model));
    if schema.target().has_several_classes() {
        let parents = |class| list(schema.parents(class).iter().map(u32::to_string));
        code += &format!("_PARENTS = {}\n", list((0..model.classes().len()).map(parents)));
    }
    code += &match &logic {
        Logic::Cases(cases) => function("_probabilities", cases, schema, |says| reals(&says.probabilities(schema))),
        Logic::ByClass(trees) => by_class(trees, schema),
        Logic::Card(own) => card(own, schema),
        Logic::Votes(own) => votes(own, schema),
        Logic::Sum(own) => sum(*own, model.of_columns())?,
    };
    code += &columns(model)?;
    let (named, public) = if is_number { (String::new(), OF_NUMBER) } else { (named(model), OF_CLASSES) };
    let grouped = logic.grouped(model.of_columns(), reasons)?;
    let more = if let Logic::Card(card) = logic { score_and_reasons(card, grouped, reasons) } else { String::new() };
    Ok(format!("{code}{named}\n\n{COMMON}\n\n{public}{more}"))
}
