//! The lines of a card or a list as a person writes them: by the names of attributes and values.
//!
//! A line is a table from columns to their tests, such as `{ duration = { above = 24 }, purpose = { in = ["car", "tv"] } }`.

use eciton_data::columns::{Column, Columns, Operation};
use eciton_data::unit::read_date;
use eciton_data::words::suggest;
use eciton_data::{Attribute, Dataset, Schema, Unit, Values};
use serde_json::{Map, Value};

use super::card::Factor;
use super::condition::{Condition, Operator};
use crate::invalid::Invalid;
use crate::settings::value::to_toml;

pub type WrittenLine = Map<String, Value>;

pub const ABOVE: &str = "above";
pub const AT_MOST: &str = "at_most";
pub const OR_MISSING: &str = "or_missing";
pub const IN: &str = "in";
pub const NOT_IN: &str = "not_in";
pub const MISSING: &str = "missing";
/// The keys of a line that is a number: its centre, and the ends of its range.
pub const NUMBER: [&str; 3] = ["each_above", "from", "to"];

/// What is wrong with some lines, and where.
#[derive(Debug)]
pub struct Mistake {
    /// The number of the line, from 0.
    pub line: usize,
    /// The column and then the test at fault, as far as they are known.
    pub keys: Vec<String>,
    pub message: String,
}

impl From<Mistake> for Invalid {
    fn from(Mistake { line, message, .. }: Mistake) -> Self {
        Self(format!("{}{}{}{message}", PLACE[0], line + 1, PLACE[1]))
    }
}

/// The words around the number of a line, at the start of a learner's refusal.
const PLACE: [&str; 2] = ["in number ", " of `lines`, "];

impl Mistake {
    /// The way back from a refusal, if that is about a line.
    pub fn in_refusal(refusal: &str) -> Option<Self> {
        let (number, message) = refusal.strip_prefix(PLACE[0])?.split_once(PLACE[1])?;
        Some(Self { line: number.parse::<usize>().ok()?.checked_sub(1)?, keys: Vec::new(), message: message.into() })
    }
}

/// Some lines in the terms of a dataset.
pub struct ReadLines {
    pub factors: Vec<Factor>,
    /// The columns that the factors name after the attributes.
    pub constructed: Vec<Column>,
    /// The first mistake that one fold of a dataset may have without the whole: a value that no row has, which is left out,
    /// or a line that is there twice.
    slip: Option<Mistake>,
}

impl ReadLines {
    pub fn new(lines: &[WrittenLine], dataset: &Dataset) -> Result<Self, Mistake> {
        let mut reader =
            Reader { dataset, line: 0, read: Self { factors: Vec::new(), constructed: Vec::new(), slip: None } };
        for (number, line) in lines.iter().enumerate() {
            reader.line = number;
            let factor = reader.factor(line)?;
            if factor.as_ref().is_some_and(|own| reader.read.factors.contains(own)) {
                let twice = reader.mistake(&[], "an earlier line has the same tests".into());
                reader.read.slip.get_or_insert(twice);
            }
            reader.read.factors.extend(factor);
        }
        Ok(reader.read)
    }

    /// Likewise, for a whole dataset.
    pub fn checked(lines: &[WrittenLine], dataset: &Dataset) -> Result<Self, Mistake> {
        let mut read = Self::new(lines, dataset)?;
        read.slip.take().map_or(Ok(read), Err)
    }
}

struct Reader<'a> {
    dataset: &'a Dataset,
    line: usize,
    read: ReadLines,
}

impl Reader<'_> {
    fn mistake(&self, keys: &[&str], message: String) -> Mistake {
        Mistake { line: self.line, keys: keys.iter().map(|&key| key.into()).collect(), message }
    }

    /// `None` if no row has any value of one of its sets.
    fn factor(&mut self, line: &WrittenLine) -> Result<Option<Factor>, Mistake> {
        let (mut conditions, mut can_fire) = (Vec::new(), true);
        for (name, tests) in line {
            let (place, column, attribute) = self.column(name)?;
            let tests = self.tests(name, tests, &attribute)?;
            if NUMBER.iter().any(|&key| tests.contains_key(key)) {
                if line.len() > 1 || !tests.contains_key(NUMBER[0]) || tests.keys().any(|key| !NUMBER.contains(&&**key))
                {
                    let why = "a line that is a number has one column, with `each_above` and at most `from` and `to`";
                    return Err(self.mistake(&[name], why.into()));
                }
                return self.number_line(place, &column, &attribute, tests).map(Some);
            }
            let own = self.conditions(place, &attribute, tests)?;
            can_fire &=
                !tests.contains_key(IN) || own.iter().any(|own| matches!(own.1, Operator::Equal | Operator::OneOf));
            conditions.extend(own);
        }
        if line.is_empty() {
            return Err(self.mistake(&[], "a line needs a test, such as age.above = 30".into()));
        }
        conditions.sort_by_key(|condition| condition.0);
        Ok((can_fire && !conditions.is_empty()).then_some(Factor::Rule(conditions)))
    }

    /// The place of an attribute, or of a column that is constructed from some.
    fn column(&mut self, name: &str) -> Result<(usize, Column, Attribute), Mistake> {
        let (dataset, schema) = (self.dataset, &self.dataset.schema);
        let choices = match schema.find_attribute(name) {
            Ok(place) => return Ok((place, Column::Attribute(place), named(name, &schema.attributes[place]))),
            Err(choices) => choices,
        };
        let columns = constructed(name, schema).and_then(|column| Columns::fitted(vec![column], dataset));
        let Some(columns) = columns.filter(|own| !own.0.is_empty()) else {
            return Err(self.mistake(&[name], format!("the data has no attribute `{name}`; {choices}")));
        };
        let (column, known) = (&columns.0[0], &mut self.read.constructed);
        let place = known.iter().position(|own| own == column).unwrap_or_else(|| {
            known.push(column.clone());
            known.len() - 1
        });
        let attribute = named(name, &columns.schema(schema).attributes[0]);
        Ok((schema.attributes.len() + place, column.clone(), attribute))
    }

    /// Makes sure that they suit the attribute.
    fn tests<'a>(&self, name: &str, given: &'a Value, attribute: &Attribute) -> Result<&'a WrittenLine, Mistake> {
        let (sort, keys): (_, &[_]) = match attribute.values {
            Some(_) => ("nominal", &[IN, NOT_IN, MISSING]),
            None => ("numeric", &[ABOVE, AT_MOST, OR_MISSING, MISSING, NUMBER[0], NUMBER[1], NUMBER[2]]),
        };
        let Some(tests) = given.as_object().filter(|tests| !tests.is_empty()) else {
            return Err(self.mistake(&[name], format!("`{name}` needs a test, as in {name}.{} = ...", keys[0])));
        };
        tests.keys().find(|key| !keys.contains(&key.as_str())).map_or(Ok(tests), |key| {
            let choices = suggest(key, keys.iter().copied());
            Err(self.mistake(&[name, key], format!("`{name}` is {sort}, and has no test `{key}`; {choices}")))
        })
    }

    fn number(&self, attribute: &Attribute, tests: &WrittenLine, key: &str) -> Result<Option<f64>, Mistake> {
        let Some(given) = tests.get(key) else { return Ok(None) };
        let (number, takes) = match attribute.unit {
            Some(Unit::Date { .. }) => (given.as_str().and_then(read_date), "a date such as \"2024-12-31\""),
            Some(Unit::Time { .. }) => (given.as_f64(), "a number of seconds"),
            _ => (given.as_f64(), "a plain number, without quotes"),
        };
        let why = || format!("`{key}` cannot be {}; it takes {takes}", to_toml(given));
        number.map(Some).ok_or_else(|| self.mistake(&[&attribute.name, key], why()))
    }

    fn switch(&self, name: &str, tests: &WrittenLine, key: &str) -> Result<Option<bool>, Mistake> {
        let read = |given: &Value| {
            given.as_bool().ok_or_else(|| self.mistake(&[name, key], format!("`{key}` takes true or false")))
        };
        tests.get(key).map(read).transpose()
    }

    fn number_line(
        &self,
        place: usize,
        column: &Column,
        attribute: &Attribute,
        tests: &WrittenLine,
    ) -> Result<Factor, Mistake> {
        let [centre, least, most] = NUMBER.map(|key| self.number(attribute, tests, key));
        let cells = column.cells(self.dataset);
        let [lowest, highest] = [f64::min, f64::max].map(|further| cells.iter().copied().fold(f64::NAN, further));
        let (centre, least, most) = (centre?.unwrap_or_default(), least?.unwrap_or(lowest), most?.unwrap_or(highest));
        let empty = || self.mistake(&[&attribute.name], "its range is empty: `from` must be less than `to`".into());
        (least < most).then_some(Factor::Number { attribute: place, centre, least, most }).ok_or_else(empty)
    }

    fn conditions(
        &mut self,
        place: usize,
        attribute: &Attribute,
        tests: &WrittenLine,
    ) -> Result<Vec<Condition>, Mistake> {
        let name = &*attribute.name;
        let [above, at_most] = [self.number(attribute, tests, ABOVE)?, self.number(attribute, tests, AT_MOST)?];
        let [missing, or_missing] = [self.switch(name, tests, MISSING)?, self.switch(name, tests, OR_MISSING)?];
        let fault = match (above, at_most) {
            (Some(low), Some(high)) if low >= high => Some("its range is empty: `above` must be less than `at_most`"),
            (None, None) if or_missing.is_some() => Some("`or_missing` goes with `above` or `at_most`"),
            _ if missing == Some(true) && tests.len() > 1 => {
                Some("a missing cell passes no other test; see `or_missing`")
            }
            _ => None,
        };
        fault.map_or(Ok(()), |why| Err(self.mistake(&[name], why.into())))?;
        let operators = match or_missing {
            Some(true) => [Operator::AtMostOrMissing, Operator::AboveOrMissing],
            _ => [Operator::AtMost, Operator::Above],
        };
        let cuts = operators.into_iter().zip([at_most, above]).filter_map(|(operator, cut)| Some((operator, cut?)));
        let mut all = Vec::from_iter(cuts);
        let [within, without] = [self.values(attribute, tests, IN)?, self.values(attribute, tests, NOT_IN)?];
        let one_of = if within.len() == 1 { Operator::Equal } else { Operator::OneOf };
        all.extend(within.into_iter().map(|value| (one_of, value)));
        all.extend(without.into_iter().map(|value| (Operator::NotEqual, value)));
        all.extend(missing.map(|is_missing| (if is_missing { Operator::Missing } else { Operator::Known }, 0.0)));
        Ok(all.into_iter().map(|(operator, value)| Condition(place, operator, value)).collect())
    }

    /// In ascending order.
    fn values(&mut self, attribute: &Attribute, tests: &WrittenLine, key: &str) -> Result<Vec<f64>, Mistake> {
        let (Some(given), Some(names)) = (tests.get(key), &attribute.values) else { return Ok(Vec::new()) };
        let (known, keys) = (Values::new(names, &self.dataset.schema.gaps()), [&*attribute.name, key]);
        let (words, mut values) = (given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice), Vec::new());
        if words.is_empty() || words.iter().any(|word| word.is_array() || word.is_object()) {
            return Err(self.mistake(&keys, format!("`{key}` takes a value in quotes, or a list of them")));
        }
        for word in words.iter().map(|word| word.as_str().map_or_else(|| word.to_string(), String::from)) {
            if let Some(value) = known.find(&word) {
                values.push(value);
            } else if self.read.slip.is_none() {
                let why =
                    format!("no row has the value `{word}`; {}", suggest(&word, names.iter().map(String::as_str)));
                self.read.slip = Some(self.mistake(&keys, why));
            }
        }
        values.sort_unstable();
        values.dedup();
        Ok(values.into_iter().map(f64::from).collect())
    }
}

/// An attribute under the name that was typed for it, by which a mistake is found again.
fn named(name: &str, attribute: &Attribute) -> Attribute {
    let mut own = attribute.clone();
    own.name = name.into();
    own
}

/// The column whose [name](Column::name) this is.
fn constructed(name: &str, schema: &Schema) -> Option<Column> {
    let operand = |text: &str| {
        let bare = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
        bare.into_iter().chain([text]).find_map(|own| schema.find_attribute(own.trim()).ok())
    };
    let arithmetic = Operation::ALL.into_iter().find_map(|operation| {
        let sides = name.match_indices(operation.sign()).map(|(at, _)| [&name[..at], &name[at + 1..]].map(str::trim));
        sides.filter_map(|[left, right]| Some(Column::Arithmetic(operation, operand(left)?, operand(right)?))).next()
    });
    arithmetic.or_else(|| Some(Column::Crossing(name.split(" & ").map(operand).collect::<Option<_>>()?, Vec::new())))
}
