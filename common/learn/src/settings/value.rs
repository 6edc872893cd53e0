//! A setting's value as text.

use serde_json::Value;

/// A number as a value. JSON has no NaN or infinity, so they become words, which no numeric setting takes.
pub fn number(number: f64) -> Value {
    // Adding zero turns -0 into 0, so that the two are one setting.
    if number.is_finite() { (number + 0.0).into() } else { number.to_string().into() }
}

/// Reads the right side of `key=value` on a command line.
pub fn from_text(text: &str) -> Value {
    let text = text.trim();
    let parsed = text.parse::<i64>().map(Value::from).ok().or_else(|| text.parse::<u64>().map(Value::from).ok());
    let parsed = parsed.or_else(|| text.parse().map(number).ok());
    parsed.or_else(|| serde_json::from_str(text).ok()).unwrap_or_else(|| text.trim_matches('"').into())
}

/// As a study file spells it.
pub fn to_toml(value: &Value) -> String {
    spell(value, false)
}

/// A table's values have no declared types, so there `1.0` must stay apart from `1`.
fn spell(value: &Value, is_in_table: bool) -> String {
    let joined = |items: Vec<String>| items.join(", ");
    match value {
        Value::Null => "\"none\"".into(),
        Value::Number(number) if number.is_f64() && !is_in_table => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(|item| spell(item, is_in_table)).collect())),
        Value::Object(entries) => {
            let entry = |(key, value): (&String, &Value)| format!("{} = {}", Value::from(&**key), spell(value, true));
            let mut entries = Vec::from_iter(entries.iter().filter(|(_, value)| !value.is_null()).map(entry));
            entries.sort_unstable();
            format!("{{ {} }}", joined(entries))
        }
        Value::Bool(_) | Value::Number(_) | Value::String(_) => value.to_string(),
    }
}

/// Like [`to_text`], but `1.0` stays apart from `1`.
pub fn as_typed(value: &Value) -> String {
    if value.is_f64() { value.to_string() } else { to_text(value) }
}

/// As names and the keys of runs spell it: a plain word has no quotes. It must never change.
pub fn to_text(value: &Value) -> String {
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    match value {
        Value::String(word) if is_plain(word) => word.clone(),
        other => to_toml(other),
    }
}
