//! How a committee is written: as plain trees in JSON, and otherwise bare.

use eciton_learn::Invalid;
use rustc_hash::FxHashMap;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::member::{Bare, Member, Test};
use crate::tree::Tree;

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
            Self::from_tree(Tree::deserialize(deserializer)?, 0)
        } else {
            Self::from_bare(Bare::<Test>::deserialize(deserializer)?, Some)
        };
        member.ok_or_else(|| D::Error::custom(NO_TREE))
    }
}

/// The binary part of a compact model file, in postcard's format.
#[derive(Serialize, Deserialize)]
struct Binary<L> {
    /// Trees share most of their tests, and so name them by their places here.
    tests: Vec<Test>,
    members: Vec<Bare<u32>>,
    /// What the leaves predict from.
    leaves: L,
}

pub fn encode(members: &[Member], leaves: impl Serialize) -> Vec<u8> {
    let (mut tests, mut places) = (Vec::new(), FxHashMap::default());
    let mut place = |test: Test| {
        *places.entry((test.code, test.value.to_bits())).or_insert_with(|| {
            tests.push(test);
            tests.len() as u32 - 1
        })
    };
    let members = members.iter().map(|member| member.to_bare(&mut place)).collect();
    eciton_learn::encode(&Binary { tests, members, leaves }).expect("it has no sequence of unknown length")
}

pub fn decode<L: DeserializeOwned>(bytes: &[u8]) -> Result<(Vec<Member>, L), Invalid> {
    let Binary { tests, members, leaves } =
        eciton_learn::decode(bytes).map_err(|_| Invalid("the trees are malformed".into()))?;
    let member = |bare| Member::from_bare(bare, |place: u32| tests.get(place as usize).copied());
    Ok((members.into_iter().map(member).collect::<Option<_>>().ok_or_else(|| Invalid(NO_TREE.into()))?, leaves))
}
