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
    /// Any number of some labels, or none.
    Labels,
    /// A number. Where a class would have its probability, a model gives the one number that it predicts.
    Number,
}

impl Target {
    /// Whether each row has exactly one class.
    pub fn has_one_class(self) -> bool {
        self == Self::Class
    }

    /// Whether a row may have several classes.
    pub fn has_several_classes(self) -> bool {
        matches!(self, Self::Hierarchy | Self::Labels)
    }

    /// Whether it is a number, and so no class.
    pub fn is_number(self) -> bool {
        self == Self::Number
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Class => "one class a row",
            Self::Hierarchy => "a hierarchy of classes",
            Self::Labels => "a set of labels",
            Self::Number => "a number to predict",
        })
    }
}

/// Stored plans hold a target as a flag that is set for a hierarchy, or else as a word. Checkpoints hold a byte.
pub(crate) mod as_flag {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Target;

    const BYTES: [Target; 4] = [Target::Class, Target::Hierarchy, Target::Labels, Target::Number];
    const LABELS: &str = "labels";
    const NUMBER: &str = "number";

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Json {
        Flag(bool),
        Word(String),
    }

    pub fn serialize<S: Serializer>(target: &Target, serializer: S) -> Result<S::Ok, S::Error> {
        match target {
            _ if !serializer.is_human_readable() => {
                serializer.serialize_u8(BYTES.iter().position(|other| other == target).expect("all are listed") as u8)
            }
            Target::Class | Target::Hierarchy => Json::Flag(*target == Target::Hierarchy).serialize(serializer),
            Target::Labels => Json::Word(LABELS.into()).serialize(serializer),
            Target::Number => Json::Word(NUMBER.into()).serialize(serializer),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Target, D::Error> {
        let target = if deserializer.is_human_readable() {
            match Json::deserialize(deserializer)? {
                Json::Flag(is_hierarchy) => Some(if is_hierarchy { Target::Hierarchy } else { Target::Class }),
                Json::Word(word) if word == LABELS => Some(Target::Labels),
                Json::Word(word) => (word == NUMBER).then_some(Target::Number),
            }
        } else {
            BYTES.get(usize::from(u8::deserialize(deserializer)?)).copied()
        };
        target.ok_or_else(|| D::Error::custom("an unknown target; a newer Eciton reads it"))
    }
}
