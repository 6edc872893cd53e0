//! What is predicted for a row.

use std::fmt;

/// What is predicted for a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// One of some classes.
    #[default]
    Class,
    /// Any number of the classes of a hierarchy. A row that has a class has its ancestors too.
    Hierarchy,
}

impl Target {
    /// Whether each row has exactly one class.
    pub fn has_one_class(self) -> bool {
        match self {
            Self::Class => true,
            Self::Hierarchy => false,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Class => "one class a row",
            Self::Hierarchy => "a hierarchy of classes",
        })
    }
}

/// Stored plans and checkpoints hold a target as a flag that is set for a hierarchy.
pub(crate) mod as_flag {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Target;

    pub fn serialize<S: Serializer>(target: &Target, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bool(match target {
            Target::Class => false,
            Target::Hierarchy => true,
        })
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Target, D::Error> {
        Ok(if bool::deserialize(deserializer)? { Target::Hierarchy } else { Target::Class })
    }
}
