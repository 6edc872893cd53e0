//! Takes many rows down a tree at once.

use std::ops::Range;

use super::member::{ANY, Member};

/// For rows that start at the root. Each node parts all that reach it, in a loop without a branch.
pub struct Sieve {
    /// Column by column.
    cells: Vec<f64>,
    count: usize,
    rows: Vec<u32>,
    failing: Vec<u32>,
    /// Nodes, each with the places of its rows.
    reached: Vec<(u32, Range<usize>)>,
}

impl Sieve {
    /// `cells` holds whole rows of this width, one after another.
    pub fn new(cells: &[f64], width: usize) -> Self {
        let (count, column) = (cells.len() / width, |attribute| cells.iter().skip(attribute).step_by(width).copied());
        let (rows, reached) = Default::default();
        Self { cells: (0..width).flat_map(column).collect(), count, rows, failing: vec![0; count], reached }
    }

    /// Shows `visit` each leaf that some of these rows reach, with those rows.
    pub fn sift(&mut self, member: &Member, own: impl Iterator<Item = u32>, mut visit: impl FnMut(u32, &[u32])) {
        let Self { cells, count, rows, failing, reached } = self;
        rows.clear();
        rows.extend(own);
        reached.clear();
        reached.extend((!rows.is_empty()).then_some((0, 0..rows.len())));
        // Level by level, as the nodes lie in memory.
        let mut next = 0;
        while let Some((node, places)) = reached.get(next).cloned() {
            let (fork, own) = (member.forks[node as usize], &mut rows[places.clone()]);
            next += 1;
            if fork.code == ANY {
                visit(fork.value as u32, own);
                continue;
            }
            let column = &cells[fork.code as usize / 16 * *count..][..*count];
            let middle = places.start + fork.partition(column, &member.sets, own, failing);
            for (node, places) in [(fork.next, places.start..middle), (fork.next + 1, middle..places.end)] {
                let kept = reached.len() + usize::from(!places.is_empty());
                reached.push((node, places));
                reached.truncate(kept);
            }
        }
    }
}

/// For a few rows that start at any nodes. They go in step, so that none waits for another's node to load.
#[derive(Default)]
pub struct Descent {
    /// The number and the node of each that is on its way.
    going: Vec<(u32, u32)>,
    leaves: Vec<u32>,
}

impl Descent {
    /// The leaf that each reaches from its first node. `cell` gives its cell of an attribute.
    #[inline(always)]
    pub fn leaves(
        &mut self,
        firsts: impl Iterator<Item = u32>,
        Member { forks, sets, .. }: &Member,
        cell: impl Fn(usize, usize) -> f64,
    ) -> &[u32] {
        /// Levels between two looks at who has arrived.
        const STRIDE: usize = 4;
        let Self { going, leaves } = self;
        going.clear();
        going.extend((0..).zip(firsts));
        leaves.resize(going.len(), 0);
        while !going.is_empty() {
            for _ in 0..STRIDE {
                for (number, node) in going.iter_mut() {
                    *node = forks[*node as usize].child(|attribute| cell(*number as usize, attribute), sets);
                }
            }
            let mut kept = 0;
            for place in 0..going.len() {
                let (number, node) = going[place];
                let fork = forks[node as usize];
                (leaves[number as usize], going[kept]) = (node, (number, node));
                kept += usize::from(fork.code != ANY);
            }
            going.truncate(kept);
        }
        leaves.iter_mut().for_each(|node| *node = forks[*node as usize].value as u32);
        leaves
    }
}
