//! The one grower: it splits the leaves of a binary tree in turn. A [`Growth`] says what a node is, and how it is split.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub trait Growth {
    /// Some rows, with whatever is known of them.
    type Node;
    type Split;
    /// What is kept of a node.
    type Kept;

    /// The node's best split and its rank, or `None` if it stays a leaf. Nodes come in the order of their numbers.
    fn choose(&mut self, node: &mut Self::Node) -> Option<(u32, Self::Split)>;

    /// The rows that pass the split, and the others. With `is_last`, neither will be split again.
    fn divide(&mut self, node: Self::Node, split: &Self::Split, is_last: bool) -> (Self::Kept, [Self::Node; 2]);

    fn leaf(&mut self, node: Self::Node) -> Self::Kept;
}

/// A node as it was grown.
pub struct Grown<K, S> {
    pub kept: K,
    /// Its split, and the first of its two children.
    pub split: Option<(S, usize)>,
}

/// Splits the leaf of the highest rank until there are `most_leaves`. Of equal ranks the earliest goes first, which is
/// level by level. Nodes are numbered as they arise.
pub fn grow<G: Growth>(growth: &mut G, root: G::Node, most_leaves: usize) -> Vec<Grown<G::Kept, G::Split>> {
    enum Slot<G: Growth> {
        Waiting(Box<(G::Node, G::Split)>),
        Done(Grown<G::Kept, G::Split>),
        Taken,
    }
    let (mut slots, mut ranks, mut new) = (Vec::<Slot<G>>::new(), BinaryHeap::new(), vec![root]);
    loop {
        let leaves = (slots.len() + new.len()).div_ceil(2);
        for mut node in new.drain(..) {
            let found = if leaves < most_leaves { growth.choose(&mut node) } else { None };
            ranks.extend(found.as_ref().map(|&(rank, _)| (rank, Reverse(slots.len()))));
            slots.push(match found {
                Some((_, split)) => Slot::Waiting((node, split).into()),
                None => Slot::Done(Grown { kept: growth.leaf(node), split: None }),
            });
        }
        let Some((_, Reverse(next))) = ranks.pop().filter(|_| leaves < most_leaves) else { break };
        let Slot::Waiting(waiting) = std::mem::replace(&mut slots[next], Slot::Taken) else { unreachable!() };
        let (node, split) = *waiting;
        let (kept, children) = growth.divide(node, &split, leaves + 1 == most_leaves);
        slots[next] = Slot::Done(Grown { kept, split: Some((split, slots.len())) });
        new.extend(children);
    }
    let finish = |slot| match slot {
        Slot::Waiting(waiting) => Grown { kept: growth.leaf(waiting.0), split: None },
        Slot::Done(grown) => grown,
        Slot::Taken => unreachable!("a slot is filled again at once"),
    };
    slots.into_iter().map(finish).collect()
}
