//! Words that a user picks from a list, or makes a name of.

use std::fmt::Display;
use std::str::FromStr;

use strum::VariantNames;

/// Reads the name of an enum's variant. The error says what it takes.
pub fn choose<T: FromStr + VariantNames>(word: &str) -> Result<T, String> {
    word.trim().parse().map_err(|_| format!("it takes one of {}", T::VARIANTS.join(", ")))
}

/// The place of a name, in its own letter case or else in any. The error lists the choices.
pub fn find(typed: &str, names: &[String]) -> Result<usize, String> {
    let folded = || names.iter().position(|name| name.to_lowercase() == typed.to_lowercase());
    let place = names.iter().position(|name| name == typed).or_else(folded);
    place.ok_or_else(|| suggest(typed, names.iter().map(String::as_str)))
}

/// Lists the valid choices, and the one that `typed` was probably meant to be.
pub fn suggest<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 60;
    let choices: Vec<&str> = choices.into_iter().collect();
    let likeness = |choice: &str| strsim::jaro_winkler(&typed.to_lowercase(), &choice.to_lowercase());
    let nearest = choices.iter().map(|choice| (likeness(choice), choice)).max_by(|a, b| a.0.total_cmp(&b.0));
    let guess =
        nearest.filter(|(likeness, _)| *likeness > 0.85).map(|(_, choice)| format!("did you mean `{choice}`? "));
    let more = if choices.len() > LISTED { ", ..." } else { "" };
    format!("{}valid choices: {}{more}", guess.unwrap_or_default(), choices[..choices.len().min(LISTED)].join(", "))
}

/// The words of a name, in lower case: `testRMSE_2` has `test`, `rmse` and `2`. Digits stay with the letters before
/// them, as in `f1`.
pub fn parts(name: &str) -> Vec<String> {
    let (mut words, mut before) = (Vec::<String>::new(), ' ');
    for letter in name.chars() {
        if letter.is_alphanumeric() {
            if !before.is_alphanumeric() || before.is_lowercase() && letter.is_uppercase() {
                words.push(String::new());
            }
            words.last_mut().expect("a word has begun").extend(letter.to_lowercase());
        }
        before = letter;
    }
    words
}

/// A number of things, which are named in the plural: `1 row`, `2 rows`.
pub fn count(number: impl Display, things: impl Display) -> String {
    let (number, things) = (number.to_string(), things.to_string());
    let thing = match &*things {
        _ if number != "1" => &things,
        "leaves" => "leaf",
        _ if things.ends_with("sses") => &things[..things.len() - 2],
        _ => things.strip_suffix('s').unwrap_or(&things),
    };
    format!("{number} {thing}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_is_named() {
        assert_eq!(suggest("epoch", ["ants", "epochs"]), "did you mean `epochs`? valid choices: ants, epochs");
        assert_eq!(suggest("zzz", ["ants"]), "valid choices: ants");
    }
}
