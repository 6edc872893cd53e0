//! A card or a list as TOML that a person edits, and that `eciton refit` reads.

use eciton_data::{Attribute, Target, Unit};
use eciton_learn::description::written::{ABOVE, AT_MOST, IN, MISSING, NOT_IN, NUMBER, OR_MISSING};
use eciton_learn::description::{Card, Conflict, Factor, Form, Line};
use eciton_learn::settings::Value;
use eciton_learn::settings::value::to_toml;
use eciton_learn::{Invalid, ensure};
use eciton_runs::ModelFile;
use itertools::Itertools;
use serde_json::json;

use crate::clauses::{self, Clause, Known};
use crate::words::card::{Shown, signed};
use crate::words::conclusions;

const HELP: &str = "\
# Change, add or remove lines, and then: eciton refit THIS_FILE DATA --out MODEL
# That keeps the lines, and fits their points and counts again. All tests of a line must hold. The tests are:
#   age.above = 30    age.at_most = 60    age.or_missing = true    age.missing = true
#   job.in = [\"a\", \"b\"]    job.not_in = [\"c\"]    \"debt / income\".above = 0.4
";
const OF_CARD: &str = "# A line may also be one number times its points: age.each_above = 35, with age.from and age.to to hold it in a range.\n";
const OF_LIST: &str = "# The first line that holds decides. A default follows the last by itself.\n";

pub fn to_text(whole: &ModelFile) -> Result<String, Invalid> {
    let (model, refusal) =
        (whole.of_columns(), "only a scorecard, or a list of rules for one class or a number, exports to .toml");
    let mut positive = model.schema.positive_class();
    let (kind, help, settings, lines): (_, _, _, Vec<(Factor, String)>) = match model.describe()? {
        Form::Card(card) => {
            let shown = Shown::new(card, model);
            // The directions are written for the class that the card is shown for.
            positive = positive.or(shown.event.filter(|_| !card.monotone.is_empty()));
            let says = |line: &Line| match Vec::from_iter(shown.classes())[..] {
                [class] => {
                    format!("{} for {}", signed(shown.points(&shown.of_line(line), class)), model.classes()[class])
                }
                _ => shown.summary(Some(line)),
            };
            let lines = card.lines.iter().map(|line| (line.factor.clone(), says(line)));
            ("scorecard", OF_CARD, settings(card, model, positive), lines.collect())
        }
        Form::Rules(rules) if rules.conflict == Conflict::Order && rules.constant().is_none() => {
            ensure(!model.schema.target().has_several_classes(), refusal)?;
            let all = rules.rules.iter().zip(conclusions::of_rules(&rules, model));
            let lines = all.take_while(|own| !own.0.conditions.is_empty());
            (
                "rule-list",
                OF_LIST,
                Vec::new(),
                lines.map(|(rule, says)| (Factor::Rule(rule.conditions.clone()), says)).collect(),
            )
        }
        _ => return Err(Invalid(refusal.into())),
    };
    let threshold = whole.threshold().map(|own| ("threshold", json!(own.least)));
    let keys = [("kind", json!(kind))].into_iter().chain(reading(whole, positive)).chain(settings).chain(threshold);
    let mut text = format!("{HELP}{help}\n");
    text.extend(keys.map(|(key, value)| format!("{key} = {}\n", literal(&value))));
    text += if lines.is_empty() { "lines = []\n" } else { "" };
    for (factor, says) in lines {
        text += &format!("\n[[lines]]  # {}\n", says.replace(char::is_control, " "));
        for (attribute, test, value) in tests(&factor, &model.schema.attributes) {
            text += &format!("{}.{test} = {}\n", key(&model.schema.attributes[attribute].name), literal(&value));
        }
    }
    Ok(text)
}

/// JSON's escapes are TOML's too, but for one character that TOML does not take as it is.
fn literal(value: &Value) -> String {
    // A whole number of many digits is no integer of TOML's.
    let is_long = value.as_f64().is_some_and(|number| number != 0.0 && !(1e-6..1e15).contains(&number.abs()));
    if is_long { value.to_string() } else { to_toml(value).replace('\u{7f}', "\\u007f") }
}

fn key(name: &str) -> String {
    let is_bare = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_bare { name.into() } else { literal(&name.into()) }
}

/// The keys by which a file is read as the model's was.
fn reading(
    ModelFile { schema, reads, is_weighted, .. }: &ModelFile,
    positive: Option<usize>,
) -> Vec<(&'static str, Value)> {
    let are_numbers = |values: &Vec<String>| values.iter().all(|own| own.is_empty() || own.parse::<f64>().is_ok());
    let read = reads.iter().map(|column| &schema.attributes[column.attribute]);
    let nominal =
        read.filter(|own| own.values.as_ref().is_some_and(are_numbers)).map(|own| (own.name.clone(), json!("nominal")));
    let types = serde_json::Map::from_iter(nominal);
    let keys = [
        (
            "target",
            json!((schema.target() != Target::Labels && !schema.is_of_annotations()).then_some(&schema.target_name)),
        ),
        ("labels", json!((schema.target() == Target::Labels).then(|| schema.class_names()))),
        ("task", json!(schema.target().is_number().then_some("regression"))),
        ("positive", json!(positive.map(|class| &schema.class_names()[class]))),
        ("weighted", json!(is_weighted.then_some(true))),
        ("missing", json!(schema.missing)),
        ("dates", json!(schema.dates.map(|order| order.to_string()))),
        ("types", json!((!types.is_empty()).then_some(types))),
    ];
    keys.into_iter().filter(|own| !own.1.is_null()).collect()
}

/// Those that bear on a card's points.
fn settings(card: &Card, model: &ModelFile, positive: Option<usize>) -> Vec<(&'static str, Value)> {
    let get = |name: &str| model.settings.get(name).cloned().unwrap_or_default();
    let is_turned = positive == Some(0);
    let direction = |&(attribute, rises): &(usize, bool)| {
        (model.schema.attributes[attribute].name.clone(), json!(if rises == is_turned { "down" } else { "up" }))
    };
    let mut monotone = get("monotone").as_object().cloned().unwrap_or_default();
    monotone.retain(|_, direction| direction == "free");
    monotone.extend(card.monotone.iter().map(direction));
    let kept = |name: &'static str, is_kept: bool| (name, if is_kept { get(name) } else { Value::Null });
    let all = [
        ("monotone", json!((!monotone.is_empty()).then_some(monotone))),
        ("all_monotone", json!((get("all_monotone") == true || get("monotone").is_string()).then_some(true))),
        kept("require", true),
        kept("min_rows", get("min_rows") != 1.0),
        kept("numbers", get("numbers") == false),
        kept("scale", true),
        kept("whole_points", get("whole_points") == true),
        kept("max_points", get("whole_points") == true),
        kept("loss", get("loss") != "auto"),
        kept("quantile", get("loss") == "quantile"),
        kept("power", get("loss") == "tweedie"),
        ("ridge", card.ridge.map_or_else(|| get("ridge"), Value::from)),
    ];
    all.into_iter().filter(|own| !own.1.is_null()).collect()
}

/// Each test's attribute, key and value.
fn tests(factor: &Factor, attributes: &[Attribute]) -> Vec<(usize, &'static str, Value)> {
    let number = |attribute: usize, number: f64| match &attributes[attribute].unit {
        Some(unit @ Unit::Date { .. }) => {
            let number = if factor.conditions().is_some() { unit.round_down(number) } else { number };
            json!(unit.write(number, |own| own.to_string()))
        }
        _ => json!(number),
    };
    let mut conditions = match *factor {
        Factor::Rule(ref conditions) => conditions.clone(),
        Factor::Number { attribute, centre, least, most } => {
            return NUMBER
                .into_iter()
                .zip([centre, least, most])
                .map(|(key, own)| (attribute, key, number(attribute, own)))
                .collect();
        }
    };
    // A column has each key once, so all that rule out its values must stand together.
    conditions.sort_by_key(|own| (own.0, own.1 as u8));
    let of_clause = |Clause { attribute, known, takes_missing }: Clause| {
        let names = |set: &[usize]| Value::from_iter(set.iter().map(|&value| attributes[attribute].value(value)));
        let own = match known {
            Known::All => vec![(MISSING, json!(false))],
            Known::None => vec![(MISSING, json!(true))],
            Known::Is(value) => vec![(IN, names(&[value]))],
            Known::IsNot(value) => vec![(NOT_IN, names(&[value]))],
            Known::OneOf(values) => vec![(IN, names(&values))],
            Known::NoneOf(values) => vec![(NOT_IN, names(&values))],
            Known::Range { above, at_most } => {
                let cuts = [(ABOVE, above), (AT_MOST, at_most)]
                    .into_iter()
                    .filter_map(|(key, cut)| Some((key, number(attribute, cut?))));
                cuts.chain(takes_missing.then_some((OR_MISSING, json!(true)))).collect()
            }
        };
        own.into_iter().map(move |(key, value)| (attribute, key, value))
    };
    clauses::of_rule(&conditions).into_iter().flat_map(of_clause).unique_by(|own| (own.0, own.1)).collect()
}
