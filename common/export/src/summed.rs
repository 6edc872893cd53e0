//! An ensemble whose trees add up, in the one form that its exports share.

use eciton_data::Reads;
use eciton_learn::Invalid;
use eciton_learn::description::{BranchingTree, Ensemble, Form, Lookup, Sum};
use eciton_runs::ModelFile;

#[derive(Clone, Copy)]
pub(crate) struct Summed<'a, 'b> {
    pub sum: &'a Sum,
    parts: &'a Ensemble<'b>,
    model: &'a ModelFile,
}

impl<'a, 'b> Summed<'a, 'b> {
    /// `None` for any other ensemble.
    pub fn of(parts: &'a Ensemble<'b>, model: &'a ModelFile) -> Option<Self> {
        Some(Self { sum: parts.sum()?, parts, model })
    }

    pub fn tree(self, part: usize) -> Result<BranchingTree, Invalid> {
        match self.parts.get(part, &self.model.schema)? {
            Form::Tree(tree) if tree.is_binary() => Ok(tree),
            _ => Err(Invalid("the model's description is wrong: a part of a sum is no binary tree".into())),
        }
    }

    /// A tree as people read it. A lookup is never missing, so neither of its branches takes a missing value.
    pub fn shown_tree(self, part: usize) -> Result<BranchingTree, Invalid> {
        let mut tree = self.tree(part)?;
        let of_lookups = tree.0[1..].iter_mut().filter(|node| self.sum.lookup(node.conditions[0].0).is_some());
        of_lookups.for_each(|node| node.share = 0.0);
        Ok(tree)
    }

    pub fn count(self) -> usize {
        self.parts.count
    }

    /// They may be thousands, so each is described only when it is wanted.
    pub fn trees(self) -> impl Iterator<Item = Result<BranchingTree, Invalid>> {
        (0..self.count()).map(move |part| self.tree(part))
    }

    /// The lookups of the columns that the model reads, each with the attribute that the trees know it as.
    pub fn lookups(self) -> impl Iterator<Item = (usize, &'a Lookup)> {
        let all = (self.model.schema.attributes.len()..).zip(&self.sum.lookups);
        all.filter(move |(_, lookup)| self.model.is_read(lookup.attribute))
    }
}
