//! What each setting takes, read from the JSON Schema of a learner.

use std::fmt;

use serde_json::Value;

use super::value;

/// The values that a setting accepts.
#[derive(Clone, Debug, PartialEq)]
pub enum Takes {
    Switch,
    Number {
        is_whole: bool,
        least: Option<f64>,
        most: Option<f64>,
    },
    /// One of these, in any letter case.
    Word(Vec<String>),
    Text,
    /// A length of time, kept in seconds.
    Seconds,
    List(Box<Takes>),
    /// That, or the word `none`.
    Optional(Box<Takes>),
    /// Any names, with values of any type.
    Table,
    /// A table, or this word.
    TableOr(String),
    /// Whatever serde reads.
    Other,
}

impl Takes {
    fn of(schema: &Value) -> Self {
        let types: Vec<&str> = items(&schema["type"]).iter().filter_map(Value::as_str).collect();
        let inner = match (words(schema), types.first().copied()) {
            (Some(words), _) => Self::Word(words),
            _ if schema["format"] == "seconds" => Self::Seconds,
            _ if let Some(word) = schema["or"].as_str() => Self::TableOr(word.into()),
            (_, Some("object")) if schema["additionalProperties"] == true => Self::Table,
            (_, Some("boolean")) => Self::Switch,
            (_, Some(name @ ("integer" | "number"))) => Self::Number {
                is_whole: name == "integer",
                least: schema["minimum"].as_f64(),
                most: schema["maximum"].as_f64(),
            },
            (_, Some("string")) => Self::Text,
            (_, Some("array")) => Self::List(Self::of(&schema["items"]).into()),
            _ => match items(&schema["anyOf"]) {
                [some, none] if none["type"] == "null" => return Self::Optional(Self::of(some).into()),
                _ => Self::Other,
            },
        };
        if types.contains(&"null") { Self::Optional(inner.into()) } else { inner }
    }

    /// The value in the form that serde reads, if it is one that the setting takes.
    pub fn accept(&self, given: &Value) -> Option<Value> {
        match self {
            Self::Switch => given.is_boolean().then(|| given.clone()),
            Self::Number { is_whole, least, most } => {
                let range = least.unwrap_or(f64::MIN)..=most.unwrap_or(f64::MAX);
                let number = given.as_f64().filter(|number| range.contains(number))?;
                match is_whole {
                    false => Some(value::number(number)),
                    true if given.is_f64() => (number as i64 as f64 == number).then(|| (number as i64).into()),
                    true => Some(given.clone()),
                }
            }
            Self::Word(words) => {
                let given = given.as_str()?.trim();
                words.iter().find(|word| word.eq_ignore_ascii_case(given)).map(|word| word.as_str().into())
            }
            Self::Text => given.is_string().then(|| given.clone()),
            Self::Seconds => {
                let written = || Some(humantime::parse_duration(given.as_str()?).ok()?.as_secs_f64());
                given.as_f64().or_else(written).filter(|seconds| (0.001..1e9).contains(seconds)).map(value::number)
            }
            Self::TableOr(word) if given.is_string() => Self::Word(vec![word.clone()]).accept(given),
            Self::Table | Self::TableOr(_) => given.is_object().then(|| given.clone()),
            Self::List(each) => given.as_array()?.iter().map(|item| each.accept(item)).collect(),
            Self::Optional(_) if given.is_null() || given == "none" => Some(Value::Null),
            Self::Optional(inner) => inner.accept(given),
            Self::Other => Some(given.clone()),
        }
    }

    /// Reads a value from a command line, where text needs no quotes.
    pub fn read(&self, text: &str) -> Value {
        match self {
            Self::Text | Self::Word(_) => text.trim().trim_matches('"').into(),
            Self::Optional(inner) if text.trim() != "none" => inner.read(text),
            Self::List(each) if !value::from_text(text).is_array() && !text.contains('{') => {
                text.trim().trim_matches(['[', ']']).split(',').map(|item| each.read(item)).collect()
            }
            _ => value::from_text(text),
        }
    }

    /// Whether it takes a table, whose entries can also be set one by one.
    pub fn is_table(&self) -> bool {
        match self {
            Self::Optional(inner) => inner.is_table(),
            other => matches!(other, Self::Table | Self::TableOr(_)),
        }
    }

    /// Whether it takes whole numbers, and no others.
    pub fn is_whole(&self) -> bool {
        match self {
            Self::Optional(inner) => inner.is_whole(),
            other => matches!(other, Self::Number { is_whole: true, .. }),
        }
    }

    /// How many lists deep one value is. In a study file, a list that is deeper still fans out.
    pub fn depth(&self) -> usize {
        match self {
            Self::List(each) => 1 + each.depth(),
            Self::Optional(inner) => inner.depth(),
            _ => 0,
        }
    }
}

impl fmt::Display for Takes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch => out.write_str("true or false"),
            Self::Number { is_whole, least, most } => {
                out.write_str(if *is_whole { "a whole number" } else { "a number" })?;
                match (least, most) {
                    (Some(least), Some(most)) => write!(out, " from {least} to {most}"),
                    (Some(least), None) => write!(out, " of at least {least}"),
                    (None, Some(most)) => write!(out, " of at most {most}"),
                    (None, None) => Ok(()),
                }
            }
            Self::Word(words) => write!(out, "one of {}", words.join(", ")),
            Self::Text => out.write_str("text"),
            Self::Seconds => out.write_str("seconds, or a time such as \"10m\""),
            Self::Table => out.write_str("a table"),
            Self::TableOr(word) => write!(out, "a table, \"{word}\""),
            Self::List(each) => write!(out, "a list, each {each}"),
            Self::Optional(inner) => write!(out, "{inner}, or \"none\""),
            Self::Other => out.write_str("a table or another value"),
        }
    }
}

/// A list's items. Any other value but null is a list of one.
fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

/// The variants of an enum, if all are plain words. Those with a doc comment each have a schema of their own.
fn words(schema: &Value) -> Option<Vec<String>> {
    let listed = items(&schema["enum"]).iter().chain(items(&schema["const"])).filter(|word| !word.is_null());
    let mut all = listed.map(|word| word.as_str().map(String::from)).collect::<Option<Vec<_>>>()?;
    for variant in items(&schema["oneOf"]) {
        all.extend(words(variant)?);
    }
    (!all.is_empty()).then_some(all)
}

/// One setting.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    /// Its doc comment, on one line.
    pub doc: String,
    pub takes: Takes,
    pub default: Value,
    /// False if it only says where or for how long a run is computed. Its schema then has `"placement": true`.
    pub bears_on_result: bool,
}

/// The settings of a struct, in their order, from its schema and the JSON of its defaults.
pub fn fields(schema: &Value, defaults: &Value) -> Vec<Field> {
    let mut all = Vec::new();
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        if property["type"] == "object" && property["properties"].is_object() {
            let nested = fields(property, &defaults[name]).into_iter();
            all.extend(nested.map(|field| Field { name: format!("{name}.{}", field.name), ..field }));
        } else {
            let doc = Vec::from_iter(property["description"].as_str().unwrap_or_default().split_whitespace()).join(" ");
            let (default, bears_on_result) = (defaults[name].clone(), property["placement"] != true);
            all.push(Field { name: name.clone(), doc, takes: Takes::of(property), default, bears_on_result });
        }
    }
    all
}
