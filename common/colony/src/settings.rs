//! Settings that describe themselves: one declaration gives the struct, its checks and its reference page.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A setting's value, as a user writes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Switch(bool),
    Integer(i64),
    Number(f64),
    Word(String),
}

impl Value {
    /// Reads the right side of `key=value` on a command line.
    pub fn from_text(text: &str) -> Self {
        let text = text.trim();
        let parsed = text.parse().map(Self::Switch).ok();
        let parsed = parsed.or_else(|| text.parse().map(Self::Integer).ok());
        let parsed = parsed.or_else(|| text.parse().map(Self::Number).ok());
        parsed.unwrap_or_else(|| Self::Word(text.trim_matches('"').to_owned()))
    }

    /// The value as a study file spells it.
    pub fn to_toml(&self) -> String {
        match self {
            Self::Word(word) => format!("{word:?}"),
            other => other.to_string(),
        }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(switch) => switch.fmt(out),
            Self::Integer(integer) => integer.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Word(word) => word.fmt(out),
        }
    }
}

/// A type that a setting can have.
pub trait Setting: Sized {
    fn parse(value: &Value) -> Option<Self>;
    fn value(&self) -> Value;
    fn takes() -> String;
}

impl Setting for bool {
    fn parse(value: &Value) -> Option<Self> {
        if let Value::Switch(switch) = *value { Some(switch) } else { None }
    }
    fn value(&self) -> Value {
        Value::Switch(*self)
    }
    fn takes() -> String {
        "true or false".into()
    }
}

impl Setting for u32 {
    fn parse(value: &Value) -> Option<Self> {
        value.number().map(|number| number as u32).filter(|&whole| Some(f64::from(whole)) == value.number())
    }
    fn value(&self) -> Value {
        Value::Integer(i64::from(*self))
    }
    fn takes() -> String {
        "a whole number".into()
    }
}

impl Setting for f64 {
    fn parse(value: &Value) -> Option<Self> {
        // Adding zero turns -0 into 0, so that the two are one setting.
        value.number().filter(|number| number.is_finite()).map(|number| number + 0.0)
    }
    fn value(&self) -> Value {
        Value::Number(*self)
    }
    fn takes() -> String {
        "a number".into()
    }
}

/// The description of one setting.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: &'static str,
    pub doc: &'static str,
    pub bounds: &'static [f64],
    pub type_name: fn() -> String,
}

impl Field {
    /// The values that it accepts, in words.
    pub fn takes(&self) -> String {
        match self.bounds {
            [low, high] => format!("{} from {low} to {high}", (self.type_name)()),
            _ => (self.type_name)(),
        }
    }

    pub fn within_bounds(&self, value: &Value) -> bool {
        match self.bounds {
            [low, high] => value.number().is_some_and(|number| (*low..=*high).contains(&number)),
            _ => true,
        }
    }
}

/// A struct declared with [`settings!`](crate::settings!).
pub trait Settings: Default {
    const FIELDS: &'static [Field];

    fn get(&self, name: &str) -> Option<Value>;

    /// Returns `None`, and changes nothing, if there is no such setting or it does not take the value.
    fn set(&mut self, name: &str, value: &Value) -> Option<()>;
}

/// Declares a struct of settings: `/// Doc. name: type = default, [low, high];`, with bounds for numbers only.
#[macro_export]
macro_rules! settings {
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[doc = $doc:literal])+ $field:ident: $type:ty = $default:expr $(, [$low:expr, $high:expr])?;)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $($(#[doc = $doc])+ pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::settings::Settings for $name {
            const FIELDS: &'static [$crate::settings::Field] = &[$($crate::settings::Field {
                name: stringify!($field),
                doc: concat!($($doc),+),
                bounds: &[$($low as f64, $high as f64)?],
                type_name: <$type as $crate::settings::Setting>::takes,
            },)*];

            fn get(&self, name: &str) -> Option<$crate::settings::Value> {
                match name {
                    $(stringify!($field) => Some($crate::settings::Setting::value(&self.$field)),)*
                    _ => None,
                }
            }

            fn set(&mut self, name: &str, value: &$crate::settings::Value) -> Option<()> {
                Self::FIELDS.iter().find(|field| field.name == name && field.within_bounds(value))?;
                $(if name == stringify!($field) {
                    self.$field = $crate::settings::Setting::parse(value)?;
                })*
                Some(())
            }
        }
    };
}

/// Declares an enum whose variants a user picks by word, in any letter case.
#[macro_export]
macro_rules! choices {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$doc])* #[serde(rename = $word)] $variant,)*
        }

        impl $name {
            pub const WORDS: &'static [&'static str] = &[$($word),*];

            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }

            pub fn from_word(word: &str) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|choice| choice.word().eq_ignore_ascii_case(word.trim()))
            }
        }

        impl $crate::settings::Setting for $name {
            fn parse(value: &$crate::settings::Value) -> Option<Self> {
                if let $crate::settings::Value::Word(word) = value { Self::from_word(word) } else { None }
            }
            fn value(&self) -> $crate::settings::Value {
                $crate::settings::Value::Word(self.word().to_owned())
            }
            fn takes() -> String {
                format!("one of {}", Self::WORDS.join(", "))
            }
        }
    };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Convergence;

    settings! {
        pub struct Example {
            /// Ants.
            ants: u32 = 10, [1, 100];
            /// Rate.
            rate: f64 = 0.5, [0, 1];
            /// Rule.
            rule: Convergence = Convergence::Same;
        }
    }

    #[test]
    fn values_are_checked_and_normalised() {
        let set = |name, text| {
            let mut example = Example::default();
            example.set(name, &Value::from_text(text)).and_then(|()| example.get(name)).map(|value| value.to_toml())
        };
        assert_eq!(set("ants", "1e2").as_deref(), Some("100"));
        assert_eq!(set("rate", "1").as_deref(), Some("1"));
        assert_eq!(set("rule", "No-Improvement").as_deref(), Some("\"no-improvement\""));
        for (name, text) in
            [("ants", "0"), ("ants", "2.5"), ("ants", "ten"), ("rate", "nan"), ("rule", "1"), ("x", "1")]
        {
            assert_eq!(set(name, text), None, "{name} = {text}");
        }
    }
}
