//! The nodes that [match](eciton_data::matching) the cells of the two inputs.

use eciton_data::{SPACES, Spellings, TRUTHS, Unit, Values, is_fraction, is_whole, other_cases, outer_spaces};
use eciton_learn::description::Lookup;
use onnx_rs::ast::{Attribute, AttributeType, DataType, OpType};

use super::builder::Builder;

/// A runtime compiles a pattern within some megabytes, so one lists no more values than this.
const VALUES_A_PATTERN: usize = 64;
const NO_TEXT: &str = r"[^\s\S]";

fn escaped(letter: char) -> String {
    if letter.is_ascii_alphanumeric() { letter.into() } else { format!(r"\x{{{:x}}}", u32::from(letter)) }
}

fn any_spaces() -> String {
    format!("[{}]*", String::from_iter(SPACES.map(escaped)))
}

/// The text in any letter case, with any spaces after each letter.
fn loosely(text: &str) -> String {
    let cases =
        |letter: char| String::from_iter([&letter].into_iter().chain(other_cases(letter)).map(|&own| escaped(own)));
    text.chars().map(|letter| format!("[{}]{}", cases(letter), any_spaces())).collect()
}

/// The pattern of the texts that have this [key](eciton_data::matching::key).
fn with_key(key: &str) -> String {
    let (own, zero, point) = (loosely(key), format!("(?:{})", loosely("0")), loosely("."));
    let mut pattern = match key {
        "" => format!("{zero}+|{zero}*{point}{zero}+"),
        _ if is_whole(key) => format!("{zero}*{own}(?:{point}{zero}+)?"),
        _ if is_fraction(key) && !key.ends_with('.') => format!("{zero}*{own}{zero}*"),
        _ => format!("{zero}*{own}"),
    };
    let truths = TRUTHS.iter().filter(|(_, number)| number.to_string().trim_start_matches('0') == key);
    pattern.extend(truths.map(|(word, _)| format!("|{}", loosely(word))));
    pattern
}

impl<'a> Builder<'a> {
    /// The input `numeric`, with NaN in place of the model's codes for missing.
    pub fn numeric(&mut self) -> &'a str {
        if let Some(numbers) = self.read.numeric {
            return numbers;
        }
        let numbers = self.schema.gaps().codes.into_iter().fold("numeric", |numbers, code| {
            // No date or time is a code, and no number equals NaN.
            let numeric = self.schema.attributes.iter().filter(|own| own.values.is_none());
            let codes = Vec::from_iter(
                numeric.map(|own| if own.unit.as_ref().is_some_and(Unit::is_seconds) { f64::NAN } else { code }),
            );
            let (code, gap) = (self.doubles(&[codes.len()], codes), self.doubles(&[], vec![f64::NAN]));
            let is_code = self.apply(OpType::Equal, &[numbers, code]);
            self.apply(OpType::Where, &[is_code, gap, numbers])
        });
        self.read.numeric.insert(numbers)
    }

    /// `amount` where a text matches one of the patterns, and otherwise 0.
    fn if_matches(&mut self, texts: &'a str, patterns: &[&str], amount: usize) -> &'a str {
        let spaces = String::from_iter(outer_spaces().chars().map(escaped));
        let s = self.names.alloc(format!("[{spaces}]*(?:{})[{spaces}]*", patterns.join("|"))).as_bytes();
        let pattern = Attribute { name: "pattern", s, r#type: AttributeType::String, ..Default::default() };
        let matches = self.apply_with(OpType::RegexFullMatch, &[texts], vec![pattern]);
        let [amount, zero] = [amount as f64, 0.0].map(|number| self.doubles(&[], vec![number]));
        self.apply(OpType::Where, &[matches, amount, zero])
    }

    /// Rows by one: the index of a nominal attribute's value, or NaN.
    ///
    /// ONNX has no operator that trims text or strips zeros, but it has patterns. No text matches two values, so each
    /// bit of the index plus one is found by a pattern of the values that have that bit.
    pub fn code(&mut self, attribute: usize) -> &'a str {
        if let Some(code) = self.read.codes.get(&attribute) {
            return code;
        }
        let values = self.schema.attributes[attribute].values.as_deref().unwrap_or_default();
        let Spellings { exact, by_key } = Values::spellings(values, &self.schema.gaps());
        let exact = exact.into_iter().map(|(text, value)| (text.chars().map(escaped).collect(), value + 1));
        let all = Vec::from_iter(exact.chain(by_key.into_iter().map(|(key, value)| (with_key(&key), value + 1))));
        let (texts, mut bits) = (self.columns("nominal", [self.read.port_columns[attribute]]), Vec::new());
        for bit in (0..=values.len().max(1).ilog2()).map(|place| 1 << place) {
            let patterns = Vec::from_iter(all.iter().filter(|own| own.1 & bit != 0).map(|own| own.0.as_str()));
            bits.extend(patterns.chunks(VALUES_A_PATTERN).map(|some| self.if_matches(texts, some, bit)));
        }
        if bits.is_empty() {
            bits.push(self.if_matches(texts, &[NO_TEXT], 0));
        }
        bits.push(self.doubles(&[], vec![-1.0]));
        let index = self.apply(OpType::Sum, &bits);
        let code = self.unless_unknown(index);
        self.read.codes.insert(attribute, code);
        code
    }

    /// An index, with NaN in place of -1.
    pub fn unless_unknown(&mut self, index: &'a str) -> &'a str {
        let [less_one, gap] = [-1.0, f64::NAN].map(|number| self.doubles(&[], vec![number]));
        let is_unknown = self.apply(OpType::Equal, &[index, less_one]);
        self.apply(OpType::Where, &[is_unknown, gap, index])
    }

    /// Rows by one: the index of a nominal attribute's value. A missing one comes after the last of so many.
    pub fn place(&mut self, attribute: usize, values: usize) -> &'a str {
        let (code, last) = (self.code(attribute), self.doubles(&[], vec![values as f64]));
        let is_missing = self.apply(OpType::IsNaN, &[code]);
        let place = self.apply(OpType::Where, &[is_missing, last, code]);
        self.cast(place, DataType::Int64)
    }

    /// Rows by one: the number that a lookup gives.
    pub fn looked_up(&mut self, Lookup { attribute, numbers, otherwise }: &Lookup) -> &'a str {
        let table = numbers.iter().chain([otherwise]).map(|&number| number.into()).collect();
        let (table, place) = (self.doubles(&[numbers.len() + 1], table), self.place(*attribute, numbers.len()));
        self.apply(OpType::Gather, &[table, place])
    }

    /// Rows by attributes, as a model reads them: a number, the index of a value, or NaN.
    pub fn cells(&mut self) -> &'a str {
        if let Some(cells) = self.read.cells {
            return cells;
        }
        let attributes = &self.schema.attributes;
        let numbers = attributes.iter().filter(|attribute| attribute.values.is_none()).count();
        let mut parts = Vec::from_iter((numbers > 0).then(|| self.numeric()));
        let (mut places, mut unread) = (Vec::new(), None);
        for (at, attribute) in attributes.iter().enumerate() {
            places.push(self.read.port_columns[at] + if attribute.values.is_some() { numbers } else { 0 });
            let Some(values) = &attribute.values else { continue };
            // Attributes with no named value are all missing, so one column stands for them all.
            let is_unread = values.iter().all(String::is_empty);
            parts.push(if is_unread { *unread.get_or_insert_with(|| self.code(at)) } else { self.code(at) });
        }
        let all = self.by_column(OpType::Concat, &parts);
        let cells = self.columns(all, places);
        self.read.cells.insert(cells)
    }

    /// Rows by a nominal attribute's values, in single precision. A missing one gives all zeros.
    pub fn one_hot(&mut self, attribute: usize, values: usize) -> &'a str {
        let (code, indices) =
            (self.code(attribute), self.doubles(&[values], (0..values).map(|at| at as f64).collect()));
        let marks = self.apply(OpType::Equal, &[code, indices]);
        self.cast(marks, DataType::Float)
    }
}
