//! How a committee is written: as plain trees in JSON, and otherwise bare.

use eciton_data::Labels;
use eciton_learn::Invalid;
use rustc_hash::FxHashMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Committee;
use super::member::{Bare, Member, Test};
use crate::model::Tree;
use crate::trailing::if_present;

const NO_TREE: &str = "a member is no tree with rows in its leaves";

impl Serialize for Member {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.to_tree(|leaf| self.rows(leaf)).serialize(serializer)
        } else {
            self.to_bare(|test| test).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Member {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let member = if deserializer.is_human_readable() {
            Self::from_tree(Tree::deserialize(deserializer)?)
        } else {
            Self::from_bare(Bare::<Test>::deserialize(deserializer)?, Some)
        };
        member.ok_or_else(|| D::Error::custom(NO_TREE))
    }
}

/// A committee in JSON. Up to version 7 of the model file, its leaves list training rows, whose `labels` and `numbers` it has.
#[derive(Deserialize)]
pub(super) struct Read {
    members: Vec<Member>,
    sets: Option<Labels>,
    #[serde(default)]
    means: Vec<Vec<f64>>,
    #[serde(default)]
    labels: Labels,
    #[serde(default)]
    numbers: Vec<f64>,
}

impl TryFrom<Read> for Committee {
    type Error = Invalid;

    fn try_from(Read { members, sets, means, labels, numbers }: Read) -> Result<Self, Invalid> {
        match sets {
            Some(sets) => Ok(Self::new(members, sets, means)),
            None => Self::of_rows(members, &labels, &numbers).ok_or_else(|| Invalid(NO_TREE.into())),
        }
    }
}

/// The binary part of a compact model file, in postcard's format. Released files have it, so fields are only ever added
/// at its end.
#[derive(Serialize, Deserialize)]
struct Binary {
    /// Trees share most of their tests, and so name them by their places here.
    tests: Vec<Test>,
    members: Vec<Bare<u32>>,
    /// The committee's sets; or up to version 7, the classes of each training row.
    labels: Labels,
    /// Both are empty from version 8 on. Before it, there is a gain for each attribute.
    gains: Vec<f64>,
    #[serde(deserialize_with = "if_present")]
    numbers: Vec<f64>,
    #[serde(deserialize_with = "if_present")]
    means: Vec<Vec<f64>>,
}

impl Committee {
    pub(super) fn to_binary(&self) -> Vec<u8> {
        let (mut tests, mut places) = (Vec::new(), FxHashMap::default());
        let mut place = |test: Test| {
            *places.entry((test.code, test.value.to_bits())).or_insert_with(|| {
                tests.push(test);
                tests.len() as u32 - 1
            })
        };
        let members = self.members.iter().map(|member| member.to_bare(&mut place)).collect();
        let (labels, means) = (self.sets.clone(), self.means.clone());
        let binary = Binary { tests, members, labels, gains: Vec::new(), numbers: Vec::new(), means };
        eciton_learn::encode(&binary).expect("it has no sequence of unknown length")
    }

    pub(super) fn from_binary(bytes: &[u8]) -> Result<Self, Invalid> {
        let Binary { tests, members, labels, gains, numbers, means } =
            eciton_learn::decode(bytes).map_err(|_| Invalid("the trees are malformed".into()))?;
        let member = |bare| Member::from_bare(bare, |place: u32| tests.get(place as usize).copied());
        let members = members.into_iter().map(member).collect::<Option<_>>().ok_or_else(|| Invalid(NO_TREE.into()))?;
        Read { members, sets: gains.is_empty().then(|| labels.clone()), means, labels, numbers }.try_into()
    }
}
