//! One cell on its way out, with its type.

use std::borrow::Cow;

use crate::notation::Stored;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell<'a> {
    Missing,
    Text(Cow<'a, str>),
    /// Text that is never to be taken for a number or a date.
    Category(Cow<'a, str>),
    Stored(Stored),
}

impl<'a> Cell<'a> {
    pub fn into_text(self) -> Cow<'a, str> {
        if let Self::Text(text) | Self::Category(text) = self { text } else { self.text().into_owned().into() }
    }

    /// Empty if it is missing.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Missing => "".into(),
            Self::Text(text) | Self::Category(text) => Cow::Borrowed(text),
            Self::Stored(stored) => stored.to_string().into(),
        }
    }

    pub fn into_owned(self) -> Cell<'static> {
        match self {
            Self::Missing => Cell::Missing,
            Self::Text(text) => Cell::Text(text.into_owned().into()),
            Self::Category(text) => Cell::Category(text.into_owned().into()),
            Self::Stored(stored) => Cell::Stored(stored),
        }
    }
}
