//! Typed access to a TOML table, where every mistake knows its place in the file.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use eciton_data::words::{choose, suggest};
use eciton_learn::settings::{Takes, Value, value};
use strum::VariantNames;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::{BACKSLASH, NOWHERE, Result, StudyError, Text};

pub(super) type Node<'a> = Spanned<DeValue<'a>>;

pub(super) fn parse_table(text: &Arc<Text>) -> Result<DeTable<'_>> {
    let at_fault = |error: toml::de::Error| {
        let span = error.span().unwrap_or(NOWHERE);
        let before = text.content.get(..span.start).and_then(|before| before.rsplit_once('"'));
        let is_escape = before.is_some_and(|(_, open)| open.contains('\\') && !open.contains('\n'));
        StudyError::new(text, span, if is_escape { BACKSLASH } else { error.message() })
    };
    DeTable::parse(&text.content).map(toml::Spanned::into_inner).map_err(at_fault)
}

/// A value where a word is wanted.
pub(super) fn word_of(given: &Value) -> String {
    given.as_str().map_or_else(|| value::to_toml(given), String::from)
}

/// Likewise, if it is text or a number.
pub(super) fn word(given: &Value) -> Option<String> {
    (given.is_string() || given.is_number()).then(|| word_of(given))
}

#[derive(Clone)]
pub(super) struct Section<'a> {
    pub text: &'a Arc<Text>,
    pub table: &'a DeTable<'a>,
    pub span: Range<usize>,
}

impl<'a> Section<'a> {
    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> StudyError {
        StudyError::new(self.text, span, message)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'a str, &'a Node<'a>)> + use<'a> {
        self.table.iter().map(|(key, node)| (&**key.get_ref(), node))
    }

    pub fn get(&self, key: &str) -> Option<&'a Node<'a>> {
        self.table.get(key)
    }

    /// Where a key's value is, or failing that the section.
    pub fn place(&self, key: &str) -> Range<usize> {
        self.get(key).map_or(self.span.clone(), Spanned::span)
    }

    pub fn only(&self, what: &str, keys: &[&str]) -> Result<()> {
        self.table.keys().find(|key| !keys.contains(&&**key.get_ref())).map_or(Ok(()), |key| {
            let name = key.get_ref();
            Err(self.error(key.span(), format!("{what} has no key `{name}`; {}", suggest(name, keys.iter().copied()))))
        })
    }

    pub fn value(&self, key: &str, node: &Node<'_>) -> Result<Value> {
        let entry =
            |(name, node): (&Spanned<Cow<'_, str>>, _)| Ok((name.get_ref().to_string(), self.value(key, node)?));
        let value = match node.get_ref() {
            DeValue::String(word) => Some(word.as_ref().into()),
            DeValue::Boolean(switch) => Some((*switch).into()),
            DeValue::Integer(integer) => i64::from_str_radix(integer.as_str(), integer.radix()).ok().map(Value::from),
            DeValue::Float(number) => number.as_str().parse().ok().map(value::number),
            DeValue::Array(items) => return items.iter().map(|item| self.value(key, item)).collect(),
            DeValue::Table(table) => return table.iter().map(entry).collect(),
            DeValue::Datetime(_) => None,
        };
        let why = || format!("`{key}` takes text in quotes, a number, or true or false here");
        value.ok_or_else(|| self.error(node.span(), why()))
    }

    fn nodes(&self, key: &str) -> &'a [Node<'a>] {
        self.get(key).map_or(&[], |node| node.get_ref().as_array().map_or(std::slice::from_ref(node), |list| list))
    }

    fn word(&self, key: &str, node: &Node<'_>) -> Result<String> {
        let is_text = |word: &&str| key == "separator" || !word.trim().is_empty() && !word.contains(char::is_control);
        let word = node.get_ref().as_str().filter(is_text);
        let why = || format!("`{key}` takes text in quotes, on one line; write a path with / or in single quotes");
        word.map(String::from).ok_or_else(|| self.error(node.span(), why()))
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.get(key).map(|node| self.word(key, node)).transpose()
    }

    pub fn texts(&self, key: &str) -> Result<Vec<String>> {
        self.nodes(key).iter().map(|node| self.word(key, node)).collect()
    }

    /// The value at a key, if `read` takes it. Otherwise `read` says what it does take.
    pub fn read<T>(&self, key: &str, read: impl FnOnce(&Value) -> Result<T, String>) -> Result<Option<T>> {
        let Some(node) = self.get(key) else { return Ok(None) };
        let given = self.value(key, node)?;
        let invalid = |takes| self.error(node.span(), format!("`{key}` cannot be {}; {takes}", value::to_toml(&given)));
        read(&given).map(Some).map_err(invalid)
    }

    pub fn switch(&self, key: &str) -> Result<Option<bool>> {
        self.read(key, |given| given.as_bool().ok_or_else(|| format!("it takes {}", Takes::Switch)))
    }

    /// One word or a list of them, of which any may be a number or empty.
    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>> {
        self.read(key, |given| {
            let words = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice).iter().map(word);
            words.collect::<Option<_>>().ok_or_else(|| "it takes text in quotes, a number, or a list of them".into())
        })
    }

    /// Text that `parse` takes.
    pub fn parsed<T>(&self, key: &str, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>> {
        self.read(key, |given| parse(given.as_str().ok_or("it takes text in quotes")?))
    }

    /// One of the words of an enum.
    pub fn choice<T: FromStr + VariantNames>(&self, key: &str) -> Result<Option<T>> {
        self.read(key, |given| choose(&word_of(given)))
    }

    pub fn count(&self, key: &str, least: u32, most: u32) -> Result<Option<u32>> {
        let takes = Takes::Number { is_whole: true, least: Some(least.into()), most: Some(most.into()) };
        let count = |given: &Value| Some(takes.accept(given)?.as_u64()? as u32);
        self.read(key, |given| count(given).ok_or_else(|| format!("it takes {takes}")))
    }

    /// The table under a key that a study has at most once.
    pub fn single(&self, key: &str) -> Result<Option<Self>> {
        match &self.sections(key)?[..] {
            [_, second, ..] => Err(self.error(second.span.clone(), format!("a study has one [{key}]"))),
            all => Ok(all.first().cloned()),
        }
    }

    /// The tables under a key, whether it is written `[key]` or `[[key]]`.
    pub fn sections(&self, key: &str) -> Result<Vec<Self>> {
        let section = |node: &'a Node<'a>| match node.get_ref() {
            DeValue::Table(table) => Ok(Self { text: self.text, table, span: node.span() }),
            _ => Err(self.error(node.span(), format!("`{key}` takes a table of keys and values"))),
        };
        self.nodes(key).iter().map(section).collect()
    }
}
