//! The settings that ants choose among. An ant's choice is a point, with a number from 0 to 1 for each setting.

use eciton_colony::Stream;
use eciton_colony::policy::Guide;
use eciton_learn::SettingError;
use eciton_learn::settings::{Takes, Value, Values, value};
use serde::Deserialize;

use super::settings::SEARCH;
use crate::any_kind::AnyKind;

/// The least deviation around a guide, times the solutions of the archive. Few of them say little of where to look.
const LEAST_DEVIATION: f64 = 0.4;
/// The chance that an ant takes any word of a list, and not one of the archive's.
const STRAYING: f64 = 0.15;
const FORMS: &str = "write a list of values, or a range such as { from = 0.1, to = 2, log = true }";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Range {
    from: f64,
    to: f64,
    #[serde(default)]
    log: bool,
    #[serde(skip)]
    is_whole: bool,
}

#[derive(Clone, Debug)]
enum Dimension {
    Range(Range),
    /// A list of numbers ascends, and neighbours in it are alike.
    List(Vec<Value>),
}

impl Range {
    /// Its ends on the scale that ants draw on. Each whole number has a stretch of its own.
    fn ends(&self) -> [f64; 2] {
        let margin = if self.is_whole { 0.499 } else { 0.0 };
        [self.from - margin, self.to + margin].map(|end| self.scaled(end))
    }

    fn scaled(&self, number: f64) -> f64 {
        if self.log { libm::log(number) } else { number }
    }

    /// It has about three digits that matter, so that a person can read it and type it again.
    fn at(&self, place: f64) -> Value {
        let [low, high] = self.ends();
        let scaled = low * (1.0 - place) + high * place;
        let number = if self.log { libm::exp(scaled) } else { scaled };
        if self.is_whole {
            return (number.round().clamp(self.from, self.to) as i64).into();
        }
        let size = if self.log { number.min(self.to - self.from) } else { self.to - self.from };
        let decimals = (2.0 - libm::log10(size).floor()).max(0.0) as usize;
        value::number(format!("{number:.decimals$}").parse().unwrap_or(number).clamp(self.from, self.to))
    }
}

impl Dimension {
    /// `takes` is unknown for an entry of a table. Its range is of whole numbers if both ends are written so.
    fn read(given: &Value, takes: Option<&Takes>) -> Result<Self, String> {
        if let Value::Array(values) = given {
            let mut values = values.clone();
            if let Some(twin) = (0..values.len()).find(|&place| values[..place].contains(&values[place])) {
                return Err(format!("its list has {} twice", value::to_toml(&values[twin])));
            } else if values.iter().all(Value::is_number) {
                values.sort_by(|a, b| a.as_f64().partial_cmp(&b.as_f64()).expect("JSON has no NaN"));
            }
            return if values.is_empty() { Err("its list is empty".into()) } else { Ok(Self::List(values)) };
        }
        let mut range = Range::deserialize(given).map_err(|_| FORMS)?;
        range.is_whole = takes.map_or(!given["from"].is_f64() && !given["to"].is_f64(), Takes::is_whole);
        match range {
            Range { from, to, .. } if from >= to || !(to - from).is_finite() => {
                Err("its `from` must be below its `to`".into())
            }
            Range { from: ..=0.0, log: true, .. } => Err("with `log`, its `from` must be above 0".into()),
            Range { from, to, is_whole: true, .. } if from.fract() != 0.0 || to.fract() != 0.0 => {
                Err("it takes whole numbers".into())
            }
            _ => Ok(Self::Range(range)),
        }
    }

    fn at(&self, place: f64) -> Value {
        match self {
            Self::Range(range) => range.at(place),
            Self::List(values) => values[((place * values.len() as f64) as usize).min(values.len() - 1)].clone(),
        }
    }

    fn place_of(&self, wanted: &Value) -> Option<f64> {
        match self {
            Self::Range(range) => {
                let (number, [low, high]) =
                    (wanted.as_f64().filter(|own| (range.from..=range.to).contains(own))?, range.ends());
                Some((range.scaled(number) - low) / (high - low))
            }
            Self::List(values) => {
                let is_wanted = |own: &Value| own == wanted || own.is_number() && own.as_f64() == wanted.as_f64();
                Some((values.iter().position(is_wanted)? as f64 + 0.5) / values.len() as f64)
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Space {
    /// As it was given, but with dotted names.
    pub given: Values,
    dimensions: Vec<(String, Dimension)>,
    /// The point of the first ant: each setting's default, or the middle of what does not hold that.
    pub start: Vec<f64>,
}

/// A table that is no range holds nested settings, which get dotted names.
fn flatten(name: String, given: &Value, all: &mut Values) {
    match given
        .as_object()
        .filter(|table| !table.is_empty() && !table.contains_key("from") && !table.contains_key("to"))
    {
        Some(table) if table.values().all(|inner| inner.is_object() || inner.is_array()) => {
            table.iter().for_each(|(inner, given)| flatten(format!("{name}.{inner}"), given, all))
        }
        _ => drop(all.insert(name, given.clone())),
    }
}

impl Space {
    /// The name of the key that a setting's values stand under.
    pub fn key(setting: &str) -> String {
        format!("{SEARCH}.{setting}")
    }

    /// `start` is a table of values that stand in for defaults.
    pub fn read(given: &Values, start: &Value, kind: &AnyKind) -> Result<Self, SettingError> {
        let mut space = Self::default();
        given.iter().for_each(|(name, given)| flatten(name.clone(), given, &mut space.given));
        for (name, given) in space.given.clone() {
            let (field, fault) = (kind.field(&name), |why| format!("`{name}` cannot be searched: {why}"));
            let dimension = Dimension::read(&given, field.map(|field| &field.takes));
            let dimension = dimension.map_err(|why| SettingError::new(&Self::key(&name), fault(why)))?;
            let first = start.get(&name).or(field.map(|field| &field.default));
            space.start.push(first.and_then(|first| dimension.place_of(first)).unwrap_or(0.5));
            space.dimensions.push((name, dimension));
        }
        Ok(space)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.dimensions.iter().map(|(name, _)| name)
    }

    pub fn settings(&self, point: &[f64]) -> Values {
        self.dimensions.iter().zip(point).map(|((name, own), &place)| (name.clone(), own.at(place))).collect()
    }

    /// The start, and it with each setting in turn at each end of its range, or at each value of its list.
    pub fn extremes(&self) -> Vec<Vec<f64>> {
        let mut points = vec![self.start.clone()];
        for (at, (_, dimension)) in self.dimensions.iter().enumerate() {
            let last = if let Dimension::List(values) = dimension { values.len() - 1 } else { 1 };
            for step in 0..=last {
                points.push(self.start.clone());
                points.last_mut().expect("it has just been added")[at] = step as f64 / last.max(1) as f64;
            }
        }
        points
    }

    /// Around the guide, or without one anywhere. `point` gives that of a solution of the archive.
    pub fn draw<'a, S>(
        &self,
        guide: Option<&Guide<'_, S>>,
        point: impl Fn(&S) -> &'a [f64],
        random: &mut Stream,
    ) -> Vec<f64> {
        let draw = |(at, (_, dimension)): (usize, &(String, Dimension))| match (guide, dimension) {
            (None, _) => random.unit(),
            (Some(guide), Dimension::List(values)) if !values.iter().all(Value::is_number) => {
                if random.unit() < STRAYING { random.unit() } else { point(guide.donor(random))[at] }
            }
            (Some(guide), _) => {
                let deviation = guide.deviation(|own| point(own)[at]).max(LEAST_DEVIATION / guide.archive.len() as f64);
                (point(guide.solution)[at] + deviation * random.normal()).clamp(0.0, 1.0)
            }
        };
        self.dimensions.iter().enumerate().map(draw).collect()
    }
}
