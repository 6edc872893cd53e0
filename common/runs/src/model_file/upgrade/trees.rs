//! Converts the trees, the rule set and the committee of versions 1 to 7.
//!
//! In JSON, each of them stood under the key `rules`. A committee's leaves listed training rows, and the committee held
//! the labels and the number of each row. Now a leaf lists sets of classes, or has a mean.

use std::collections::BTreeMap;

use eciton_data::{Labels, mean};
use eciton_learn::description::Condition;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use serde_json::value::RawValue;

use crate::any_model::Encoded;
use crate::model_file::error::ModelError;

/// The model of any other kind comes back as it is.
pub(super) fn model<'a>(kind: &str, encoded: Encoded<'a>) -> Result<Encoded<'a>, ModelError> {
    let json = |json: &str| Encoded::Json(json.to_owned().into());
    let converted = match (kind, &encoded) {
        ("rule-committee", Encoded::Binary(old)) => binary_committee(old).map(|new| Encoded::Binary(new.into())),
        ("rule-committee", Encoded::Json(old)) => json_committee(old).map(|new| Encoded::Json(new.into())),
        ("cant-miner-unordered", Encoded::Json(old)) => under(&["rules", "set"], old).map(json),
        ("ant-tree-miner" | "clus-hmc" | "clus-hsc" | "clus-sc", Encoded::Json(old)) => {
            under(&["rules"], old).map(json)
        }
        _ => return Ok(encoded),
    };
    converted.ok_or_else(|| ModelError::in_model(format!("this is no model of `{kind}`")))
}

/// The JSON that stands under these keys, one within the other.
fn under<'a>(keys: &[&str], json: &'a str) -> Option<&'a str> {
    keys.iter().try_fold(json, |json, key| {
        let fields: BTreeMap<&str, &RawValue> = serde_json::from_str(json).ok()?;
        Some(fields.get(key)?.get())
    })
}

/// What an old committee held of its training rows.
struct Rows {
    /// The distinct sets of classes, and each row's place among them.
    sets: Labels,
    set_of_row: Vec<u32>,
    numbers: Vec<f64>,
}

impl Rows {
    fn new(labels: &Labels, numbers: Vec<f64>) -> Option<Self> {
        (labels.is_sound(usize::MAX) && [0, labels.rows()].contains(&numbers.len())).then_some(())?;
        let classes = |row: usize| if numbers.is_empty() { labels.of(row) } else { &[] };
        let mut sets = Vec::from_iter((0..labels.rows()).map(classes));
        sets.sort_unstable();
        sets.dedup();
        let set_of_row = (0..labels.rows()).map(|row| sets.partition_point(|&set| set < classes(row)) as u32).collect();
        Some(Self { sets: sets.into_iter().collect(), set_of_row, numbers })
    }

    /// Turns a leaf's rows into their sets, and for a number, adds their mean to `means`.
    fn relist(&self, leaf: &mut [u32], means: &mut Vec<f64>) -> Option<()> {
        leaf.iter().all(|&row| (row as usize) < self.set_of_row.len()).then_some(())?;
        leaf.sort_unstable();
        if !self.numbers.is_empty() {
            means.push(mean(leaf.iter().map(|&row| self.numbers[row as usize])));
        }
        leaf.iter_mut().for_each(|row| *row = self.set_of_row[*row as usize]);
        leaf.sort_unstable();
        Some(())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Node<S, L> {
    Split(S),
    Leaf(L),
}

#[derive(Serialize, Deserialize)]
struct JsonCommittee {
    members: Vec<Vec<JsonNode>>,
    #[serde(rename(deserialize = "labels"))]
    sets: Labels,
    #[serde(default, skip_serializing)]
    numbers: Vec<f64>,
    #[serde(skip_deserializing)]
    means: Vec<Vec<f64>>,
}

type JsonNode = Node<(Condition, bool, usize), Vec<u32>>;

fn json_committee(json: &str) -> Option<String> {
    let old: JsonCommittee = serde_json::from_str(under(&["rules", "committee"], json)?).ok()?;
    let (rows, mut members, mut means) = (Rows::new(&old.sets, old.numbers)?, old.members, Vec::new());
    for member in &mut members {
        let mut own = Vec::new();
        for node in member {
            if let Node::Leaf(leaf) = node {
                rows.relist(leaf, &mut own)?;
            }
        }
        means.extend((!own.is_empty()).then_some(own));
    }
    serde_json::to_string(&JsonCommittee { members, sets: rows.sets, numbers: Vec::new(), means }).ok()
}

/// A split has the place of its test, and a leaf the length of its list. All listed numbers are below `bound`.
#[derive(Serialize, Deserialize)]
struct BinaryMember {
    nodes: Vec<Node<u32, u32>>,
    bound: u32,
    lists: ByteBuf,
}

fn binary_committee(bytes: &[u8]) -> Option<Vec<u8>> {
    // The tests, the members, the labels, and each attribute's gain. From version 7 on, the numbers follow.
    type Old = (Vec<(u32, f64)>, Vec<BinaryMember>, Labels, Vec<f64>);
    let ((tests, mut members, labels, _), rest): (Old, _) = postcard::take_from_bytes(bytes).ok()?;
    let numbers = if rest.is_empty() { Vec::new() } else { postcard::from_bytes(rest).ok()? };
    let (rows, mut means) = (Rows::new(&labels, numbers)?, Vec::new());
    for member in &mut members {
        let (mut old, mut lists, mut own, bound) = (&member.lists[..], Vec::new(), Vec::new(), rows.sets.rows() as u32);
        for node in &member.nodes {
            if let &Node::Leaf(count) = node {
                let mut leaf = take_list(&mut old, count, member.bound)?;
                rows.relist(&mut leaf, &mut own)?;
                append_list(&leaf, bound, &mut lists);
            }
        }
        (member.bound, member.lists) = (bound, lists.into());
        means.extend((!own.is_empty()).then_some(own));
    }
    let no_weights = Vec::<f64>::new();
    eciton_learn::encode(&(tests, members, rows.sets, means, no_weights)).ok()
}

/// How many low bits of each number a list has, and how many bytes it takes.
///
/// A list is in the code of Elias and Fano: the low bits of each number, and then for the `i`th number, a 1 at bit
/// `i + (number >> low bits)` of the rest.
fn list_layout(count: u32, bound: u32) -> (usize, usize) {
    let low = (bound / count.max(1)).max(1).ilog2() as usize;
    (low, (count as usize * (low + 1) + (bound as usize >> low)).div_ceil(8))
}

fn take_list(bytes: &mut &[u8], count: u32, bound: u32) -> Option<Vec<u32>> {
    let ((low, length), count) = (list_layout(count, bound), count as usize);
    let list = bytes.split_off(..length)?;
    let bit = |place: usize| usize::from(list[place / 8] >> (place % 8) & 1);
    let ones = (0..8 * length - count * low).filter(|place| bit(count * low + place) == 1);
    let number = |(index, one): (usize, usize)| {
        (0..low).rfold(one - index, |number, place| number << 1 | bit(index * low + place)) as u32
    };
    Some(Vec::from_iter((0..count).zip(ones).map(number))).filter(|list| list.len() == count)
}

fn append_list(list: &[u32], bound: u32, bytes: &mut Vec<u8>) {
    let ((low, length), start) = (list_layout(list.len() as u32, bound), bytes.len());
    bytes.resize(start + length, 0);
    for (index, &number) in list.iter().enumerate() {
        let lows = (0..low).filter(|place| number >> place & 1 == 1).map(|place| index * low + place);
        for place in lows.chain([list.len() * low + index + (number as usize >> low)]) {
            bytes[start + place / 8] |= 1 << (place % 8);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_committees_rows_become_sets_or_means() {
        let convert = |leaf: &str, rows: &str| {
            json_committee(&format!(r#"{{"rules":{{"committee":{{"members":[[{{"leaf":{leaf}}}]],{rows}}}}}}}"#))
        };
        let classes = r#""labels":{"ends":[1,2,3],"classes":[4,1,4]}"#;
        let expected = r#"{"members":[[{"leaf":[0,1,1]}]],"sets":{"ends":[1,2],"classes":[1,4]},"means":[]}"#;
        assert_eq!(convert("[0,1,2]", classes).unwrap(), expected);
        assert_eq!(convert("[0,3]", classes), None);
        let numbers = r#""labels":{"ends":[0,0,0],"classes":[]},"numbers":[1.0,9.0,2.0]"#;
        let expected = r#"{"members":[[{"leaf":[0,0]}]],"sets":{"ends":[0],"classes":[]},"means":[[1.5]]}"#;
        assert_eq!(convert("[0,2]", numbers).unwrap(), expected);
    }

    #[test]
    fn damage_to_a_binary_committee_never_panics() {
        let mut lists = Vec::new();
        [&[0, 17, 38][..], &[5]].into_iter().for_each(|list| append_list(list, 40, &mut lists));
        assert_eq!(take_list(&mut &lists[..], 3, 40).unwrap(), [0, 17, 38]);
        let nodes = vec![Node::Split(0), Node::Leaf(3), Node::Leaf(1)];
        let members = vec![BinaryMember { nodes, bound: 40, lists: lists.into() }];
        let labels: Labels = (0..40).map(|row| [row % 3]).collect();
        let bytes = eciton_learn::encode(&(vec![(10u32, 0.5)], members, labels, vec![1.0])).unwrap();
        assert!(binary_committee(&bytes).is_some() && binary_committee(&bytes[..bytes.len() - 1]).is_none());
        for (place, byte) in (0..bytes.len()).flat_map(|place| [0, 1, 9, 127, 255].map(|byte| (place, byte))) {
            let mut damaged = bytes.clone();
            damaged[place] = byte;
            binary_committee(&damaged);
        }
    }
}
