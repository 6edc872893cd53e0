//! Typed access to a TOML table, where every mistake knows its place in the file.

use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use eciton_colony::settings::{Setting, Value};
use eciton_data::words::{choose, suggest};
use miette::{NamedSource, SourceSpan};
use strum::VariantNames;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("{}, line {line}: {message}", text.name())]
pub struct StudyError {
    pub line: usize,
    pub message: String,
    #[source_code]
    text: Text,
    #[label]
    span: SourceSpan,
}

pub(super) type Text = Arc<NamedSource<String>>;
pub(super) type Node<'a> = Spanned<DeValue<'a>>;

pub(super) fn error(text: &Text, span: Range<usize>, message: impl Into<String>) -> StudyError {
    let line = 1 + text.inner().bytes().take(span.start).filter(|&byte| byte == b'\n').count();
    StudyError { line, message: message.into(), text: Arc::clone(text), span: span.into() }
}

#[derive(Clone)]
pub(super) struct Section<'a> {
    pub text: &'a Text,
    pub table: &'a DeTable<'a>,
    pub span: Range<usize>,
}

impl<'a> Section<'a> {
    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> StudyError {
        error(self.text, span, message)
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

    pub fn only(&self, what: &str, keys: &[&str]) -> Result<(), StudyError> {
        self.table.keys().find(|key| !keys.contains(&&**key.get_ref())).map_or(Ok(()), |key| {
            let name = key.get_ref();
            Err(self.error(key.span(), format!("{what} has no key `{name}`; {}", suggest(name, keys.iter().copied()))))
        })
    }

    pub fn scalar(&self, key: &str, node: &Node<'_>) -> Result<Value, StudyError> {
        let value = match node.get_ref() {
            DeValue::String(word) => Some(Value::Word(word.to_string())),
            DeValue::Boolean(switch) => Some(Value::Switch(*switch)),
            DeValue::Integer(integer) => {
                i64::from_str_radix(integer.as_str(), integer.radix()).ok().map(Value::Integer)
            }
            DeValue::Float(number) => number.as_str().parse().ok().map(Value::Number),
            _ => None,
        };
        value.ok_or_else(|| {
            self.error(node.span(), format!("`{key}` takes text in quotes, a number, or true or false here"))
        })
    }

    /// One value, or each of a list, with its place.
    pub fn values(&self, key: &str) -> Result<Vec<Spanned<Value>>, StudyError> {
        self.nodes(key).iter().map(|node| Ok(Spanned::new(node.span(), self.scalar(key, node)?))).collect()
    }

    fn nodes(&self, key: &str) -> &'a [Node<'a>] {
        self.get(key).map_or(&[], |node| node.get_ref().as_array().map_or(std::slice::from_ref(node), |list| list))
    }

    fn word(&self, key: &str, node: &Node<'_>) -> Result<String, StudyError> {
        let is_text = |word: &&str| key == "separator" || !word.trim().is_empty() && !word.contains(char::is_control);
        let word = node.get_ref().as_str().filter(is_text);
        let why = || format!("`{key}` takes text in quotes, on one line; write a path with / or in single quotes");
        word.map(String::from).ok_or_else(|| self.error(node.span(), why()))
    }

    pub fn text(&self, key: &str) -> Result<Option<String>, StudyError> {
        self.get(key).map(|node| self.word(key, node)).transpose()
    }

    pub fn texts(&self, key: &str) -> Result<Vec<String>, StudyError> {
        self.nodes(key).iter().map(|node| self.word(key, node)).collect()
    }

    pub fn setting<T: Setting>(&self, key: &str) -> Result<Option<T>, StudyError> {
        let Some(node) = self.get(key) else { return Ok(None) };
        let value = self.scalar(key, node)?;
        let invalid =
            || self.error(node.span(), format!("`{key}` cannot be {}; it takes {}", value.to_toml(), T::takes()));
        T::parse(&value).map(Some).ok_or_else(invalid)
    }

    /// One of the words of an enum.
    pub fn choice<T: FromStr + VariantNames>(&self, key: &str) -> Result<Option<T>, StudyError> {
        let Some(node) = self.get(key) else { return Ok(None) };
        let value = self.scalar(key, node)?;
        let invalid = |takes| self.error(node.span(), format!("`{key}` cannot be {}; {takes}", value.to_toml()));
        choose(&value.to_string()).map(Some).map_err(invalid)
    }

    pub fn count(&self, key: &str, default: u32, least: u32, most: u32) -> Result<u32, StudyError> {
        let count =
            self.setting(key).ok().map(|count| count.unwrap_or(default)).filter(|count| (least..=most).contains(count));
        count.ok_or_else(|| self.error(self.place(key), format!("`{key}` takes a whole number from {least} to {most}")))
    }

    /// The tables under a key, whether it is written `[key]` or `[[key]]`.
    pub fn sections(&self, key: &str) -> Result<Vec<Self>, StudyError> {
        let section = |node: &'a Node<'a>| match node.get_ref() {
            DeValue::Table(table) => Ok(Self { text: self.text, table, span: node.span() }),
            _ => Err(self.error(node.span(), format!("`{key}` takes a table of keys and values"))),
        };
        self.nodes(key).iter().map(section).collect()
    }
}
