//! The tests that ants keep coming back to. A node's rows depend only on the way to it, so these need computing only
//! once. It saves time, and never changes a tree.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::node::{Parted, Test};
use crate::flat::Weight;

/// A smaller node is quicker to compute than to keep.
const FEWEST_ROWS: usize = 24;
/// About the most that one run keeps.
const BYTES: usize = 32 << 20;

/// The tests that ants have made at one node, by attribute.
#[derive(Default)]
pub struct Known(OnceLock<Box<[Slot]>>);

#[derive(Default)]
struct Slot {
    /// Whether an ant has tested the attribute here.
    is_seen: AtomicBool,
    kept: OnceLock<Box<KnownTest>>,
}

pub struct KnownTest {
    pub test: Test,
    /// For each branch, the weight of each class.
    pub table: Vec<Weight>,
    pub parted: Parted,
    pub below: Vec<Known>,
}

#[derive(Default)]
pub struct Memory {
    pub root: Known,
    bytes: AtomicUsize,
}

impl Known {
    pub fn test(&self, attribute: u32) -> Option<&KnownTest> {
        self.0.get()?[attribute as usize].kept.get().map(|known| &**known)
    }
}

impl Memory {
    fn has_room(&self, bytes: usize) -> bool {
        self.bytes.load(Ordering::Relaxed) + bytes <= BYTES && self.bytes.fetch_add(bytes, Ordering::Relaxed) <= BYTES
    }

    /// Notes that an ant has made a test at a node with so many rows, and keeps it if one has done so before.
    pub fn note<'a>(
        &self,
        node: &'a Known,
        (test, table): (&Test, &[Weight]),
        (rows, attributes): (usize, usize),
        part: impl FnOnce() -> Parted,
    ) -> Option<&'a KnownTest> {
        if rows < FEWEST_ROWS || node.0.get().is_none() && !self.has_room(24 * attributes) {
            return None;
        }
        let Slot { is_seen, kept } =
            &node.0.get_or_init(|| (0..attributes).map(|_| Slot::default()).collect())[test.attribute as usize];
        if !is_seen.swap(true, Ordering::Relaxed) || !self.has_room(256 + 8 * (rows + 4 * table.len())) {
            return None;
        }
        // A row that lacks the value takes room in every branch.
        let parted = part();
        let keeps = self.has_room(8 * parted.room().saturating_sub(rows));
        let below = || (0..test.branches).map(|_| Known::default()).collect();
        let known = || KnownTest { test: test.clone(), table: table.to_vec(), parted, below: below() }.into();
        keeps.then(|| &**kept.get_or_init(known))
    }
}
