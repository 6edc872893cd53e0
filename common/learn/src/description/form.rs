//! The forms that a description takes.

use eciton_data::Schema;

use super::card::Card;
use super::layered::Layered;
use super::multiway::MultiwayTree;
use super::network::Network;
use super::rule_set::RuleSet;
use super::rules::{self, Node, Rule};
use crate::invalid::{Invalid, ensure};

/// What a model is: rules, a tree, a network, the mean of several of those, or failing that some text.
///
/// It must say what the model predicts, since exports are made from it.
pub struct Description<'a>(Form<'a>);

impl<'a> Description<'a> {
    /// For a model that is none of the others. It is shown as it is, and cannot be drawn.
    pub fn text(text: impl Into<String>) -> Self {
        Self(Form::Text(text.into()))
    }

    /// An ordered list, where the first rule whose conditions all hold predicts. The last rule has no conditions.
    pub fn rules(rules: impl IntoIterator<Item = Rule>) -> Self {
        Self(Form::Rules(rules.into_iter().collect()))
    }

    /// A decision tree. The root is the first node, and each other node comes after its parent.
    pub fn tree(nodes: impl IntoIterator<Item = Node>) -> Self {
        Self(Form::Tree(nodes.into_iter().collect()))
    }

    pub fn network(network: Network) -> Self {
        Self(Form::Network(network))
    }

    /// The mean of the probabilities of so many parts, which are all of one sort. `describe` is given a part's number.
    pub fn mean(count: usize, describe: impl Fn(usize) -> Self + 'a) -> Self {
        Self(Form::Mean(Parts { count, describe: Box::new(describe) }))
    }

    pub fn blend(titles: Vec<String>, describe: impl Fn(usize) -> Self + 'a) -> Self {
        let parts = Parts { count: titles.len(), describe: Box::new(describe) };
        Self(Form::Blend(titles, parts))
    }

    #[doc(hidden)]
    pub fn of(form: Form<'a>) -> Self {
        Self(form)
    }

    /// Makes sure that it names only attributes, classes and nodes that exist.
    pub fn checked(self, schema: &Schema) -> Result<Form<'a>, Invalid> {
        match &self.0 {
            Form::Text(_) | Form::Constant(_) => Ok(()),
            Form::Rules(list) => rules::check_list(list, schema),
            Form::RuleSet(set) => set.check(schema),
            Form::Tree(nodes) => rules::check_tree(nodes, schema),
            Form::Multiway(tree) => tree.check(schema),
            Form::ClassTrees(trees) => trees.iter().try_for_each(|tree| rules::check_tree(&tree.nodes, schema)),
            Form::Card(card) => card.check(schema),
            Form::Network(network) => network.check(schema),
            Form::Layered(network) => network.check(schema),
            Form::Mean(parts) | Form::Blend(_, parts) => ensure(parts.count > 0, "a mean has no parts"),
        }
        .map(|()| self.0)
        .map_err(|cause| Invalid(format!("the model's description is wrong: {cause}")))
    }
}

/// The inside of a [`Description`]. Users cannot name it, so it may change.
pub enum Form<'a> {
    Text(String),
    /// The same probabilities for every row.
    Constant(Vec<f64>),
    Rules(Vec<Rule>),
    RuleSet(&'a RuleSet),
    Tree(Vec<Node>),
    Multiway(&'a MultiwayTree),
    ClassTrees(Vec<ClassTree>),
    Card(&'a Card),
    Network(Network),
    Layered(Layered<'a>),
    Mean(Parts<'a>),
    /// Likewise, but the parts may be of any sorts, and each has a title.
    Blend(Vec<String>, Parts<'a>),
}

/// A tree that predicts one class; with a parent, its share among the rows of that parent.
pub struct ClassTree {
    pub class: usize,
    pub parent: Option<usize>,
    pub nodes: Vec<Node>,
}

/// The members of a committee. They may be thousands, so each is described only when it is wanted.
pub struct Parts<'a> {
    pub count: usize,
    describe: Box<dyn Fn(usize) -> Description<'a> + 'a>,
}

impl<'a> Parts<'a> {
    /// `part` is below [`Self::count`].
    pub fn get(&self, part: usize, schema: &Schema) -> Result<Form<'a>, Invalid> {
        (self.describe)(part).checked(schema)
    }
}
