//! A cell that its file has given a type. Its value is taken as it is, and never parsed.

use std::fmt::{self, Display};
use std::sync::Arc;

use eciton_data::unit::EPOCH;
use eciton_data::{Unit, plain, single};
use half::f16;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::time::{DAY, SECOND};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stored {
    Number(f64),
    /// A 32-bit float, which stands for the decimal that it prints as.
    Single(f32),
    Whole(i64),
    Unsigned(u64),
    Truth(bool),
    /// Microseconds since the start of 1970.
    Date(i64),
    /// The microseconds of a duration, or since midnight.
    Time(i64),
    /// A number that a sheet shows with this sign. It stores a per cent as a fraction.
    Signed(f64, Arc<String>),
}

impl Stored {
    /// A 16-bit float stands for the shortest decimal that gives it, as a 32-bit one does.
    pub(crate) fn half(number: f16) -> Self {
        let mut decimals = (0..5).filter_map(|digits| plain(format!("{:.digits$e}", number.to_f64())));
        Self::Number(decimals.find(|&own| f16::from_f64(own) == number).unwrap_or(number.to_f64()))
    }

    pub(crate) fn unit(&self) -> Option<Unit> {
        match self {
            Self::Date(_) => Some(Unit::DATE),
            Self::Time(_) => Some(Unit::TIME),
            Self::Signed(_, sign) => Some(Unit::Sign(sign.to_string())),
            _ => None,
        }
    }

    pub(crate) fn is_infinite(&self) -> bool {
        matches!(self, Self::Number(own) if own.is_infinite()) || matches!(self, Self::Single(own) if own.is_infinite())
    }

    /// `None` for what is no finite number.
    #[inline]
    pub(crate) fn number(&self) -> Option<f64> {
        let number = match *self {
            Self::Number(number) | Self::Signed(number, _) => number,
            Self::Single(number) => single(number.into(), &[]),
            Self::Whole(number) => number as f64,
            Self::Unsigned(number) => number as f64,
            Self::Truth(_) | Self::Date(_) | Self::Time(_) => return None,
        };
        // Adding zero turns -0 into 0, so that equal data has equal bytes.
        number.is_finite().then_some(number + 0.0)
    }
}

/// As pandas writes it. That is its name where it is a category or a class.
impl Display for Stored {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Number(number) | Self::Signed(number, _) => write!(out, "{number}"),
            Self::Single(number) => write!(out, "{number}"),
            Self::Whole(number) => write!(out, "{number}"),
            Self::Unsigned(number) => write!(out, "{number}"),
            Self::Truth(truth) => out.write_str(if truth { "True" } else { "False" }),
            Self::Date(since) => match EPOCH.checked_add(SignedDuration::from_micros(since)) {
                Ok(moment) if since % DAY == 0 => write!(out, "{}", moment.date()),
                Ok(moment) => write!(out, "{} {}", moment.date(), moment.time()),
                Err(_) => write!(out, "{since}"),
            },
            Self::Time(length) => {
                let (sign, seconds) = (if length < 0 { "-" } else { "" }, (length / SECOND).abs());
                write!(out, "{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
                if length % SECOND == 0 { Ok(()) } else { write!(out, ".{:06}", (length % SECOND).abs()) }
            }
        }
    }
}
