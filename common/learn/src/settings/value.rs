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
    let joined = |items: Vec<String>| items.join(", ");
    match value {
        Value::Null => "\"none\"".into(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(to_toml).collect())),
        Value::Object(entries) => {
            let entry = |(key, value): (&String, &Value)| format!("{} = {}", Value::from(&**key), to_toml(value));
            let mut entries = Vec::from_iter(entries.iter().filter(|(_, value)| !value.is_null()).map(entry));
            entries.sort_unstable();
            format!("{{ {} }}", joined(entries))
        }
        Value::Bool(_) | Value::Number(_) | Value::String(_) => value.to_string(),
    }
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
