//! The way from a network's outputs down the hierarchy.

use eciton_learn::description::{Link, Share};
use onnx_rs::ast::OpType;

use super::builder::{BY_COLUMN, Builder};

impl<'a> Builder<'a> {
    /// The probabilities of the classes, from a network's outputs.
    pub fn linked(&mut self, outputs: &'a str, links: &[Link]) -> &'a str {
        let shares = self.shares(outputs, links);
        if self.schema.target().has_one_class() { self.normalised(shares) } else { self.follow(shares, links) }
    }

    /// Each class's share: its output times 1, or any output times 0 and a fixed share added.
    fn shares(&mut self, outputs: &'a str, links: &[Link]) -> &'a str {
        let parts = links.iter().map(|link| match link.share {
            Share::Output(neuron) => (neuron as usize, 1.0, 0.0),
            Share::Fixed(share) => (0, 0.0, share as f32),
        });
        let (neurons, factors, fixed): (Vec<_>, Vec<_>, Vec<_>) = parts.collect();
        let [factors, fixed] = [factors, fixed].map(|each| self.floats(&[links.len()], each));
        let outputs = self.columns(outputs, neurons);
        let learnt = self.apply(OpType::Mul, &[outputs, factors], None);
        self.apply(OpType::Add, &[learnt, fixed], None)
    }

    /// Adds the classes level by level to a column of ones, which stands in for a parent that is not there.
    fn follow(&mut self, shares: &'a str, links: &[Link]) -> &'a str {
        let (schema, first) = (self.schema, self.columns(shares, [0]));
        let one = self.floats(&[], vec![1.0]);
        let (mut done, mut start) = (self.apply(OpType::Max, &[first, one], None), 0);
        let column = |parent: Option<&u32>| parent.map_or(0, |&parent| parent as usize + 1);
        while start < links.len() {
            let is_ready = |&class: &usize| schema.parents(class).iter().all(|&parent| (parent as usize) < start);
            let level = start..start + (start..links.len()).take_while(is_ready).count();
            let factors = [
                self.columns(shares, level.clone()),
                self.columns(done, links[level.clone()].iter().map(|link| column(link.parent.as_ref()))),
            ];
            let mut bounds = vec![self.apply(OpType::Mul, &factors, None)];
            for place in 0..level.clone().map(|class| schema.parents(class).len()).max().unwrap_or(0) {
                bounds.push(self.columns(done, level.clone().map(|class| column(schema.parents(class).get(place)))));
            }
            let own = self.apply(OpType::Min, &bounds, None);
            (done, start) = (self.apply(OpType::Concat, &[done, own], BY_COLUMN), level.end);
        }
        self.columns(done, 1..=links.len())
    }
}
