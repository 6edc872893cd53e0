//! The forms that a description takes.

use eciton_data::Schema;
use eciton_data::columns::{Column, Columns};

use super::card::{Card, Factor};
use super::condition::{Condition, tests_of};
use super::mix::Mix;
use super::network::{Input, Network};
use super::rules::{Conflict, Rule, Rules};
use super::sum::Sum;
use super::tree::{BranchingTree, Node, outline};
use crate::invalid::{Invalid, ensure};

/// So many trees of a sum count as one member of a committee.
const TREES_A_MEMBER: usize = 10;

/// What a model is: rules, a tree, a network, the mean of several of those, or failing that some text.
///
/// It must say what the model predicts, since exports are made from it.
pub struct Description<'a>(Result<Form<'a>, Invalid>);

/// The inside of a [`Description`]. Users cannot name it, so it may change.
pub enum Form<'a> {
    Text(String),
    Rules(Rules),
    Tree(BranchingTree),
    Card(&'a Card),
    Network(Network),
    Ensemble(Ensemble<'a>),
    WithColumns(Box<WithColumns<'a>>),
}

/// A model that reads other columns than the attributes.
pub struct WithColumns<'a> {
    pub columns: &'a Columns,
    /// That of the columns, which `form` is described by.
    pub schema: Schema,
    pub form: Form<'a>,
}

/// Its parts may be thousands, so each is described only when it is wanted.
pub struct Ensemble<'a> {
    pub combination: Combination,
    pub count: usize,
    describe: Box<dyn Fn(usize) -> Description<'a> + 'a>,
}

/// How the outputs of an ensemble follow from those of its parts.
pub enum Combination {
    /// The mean of members of one form.
    Committee,
    /// A mix of parts of any forms, each with a title.
    Blend(Vec<String>, Mix),
    /// Binary trees whose leaves add up.
    Sum(Box<Sum>),
    /// Each part is a tree for one class, and parents come first. A class gets the least that its trees give.
    ByClass(Vec<Subject>),
}

/// The class that a tree predicts. With a parent, the tree gives its share among the rows of that parent.
#[derive(Clone, Copy)]
pub struct Subject {
    pub class: usize,
    pub parent: Option<usize>,
}

/// One way in which a model reads an attribute.
pub enum Use {
    /// With the share of a missing value that takes it, if it leads to a branch of a tree.
    Test(Condition, f64),
    /// A line of a card that is multiplied by this attribute, or a use of what is looked up or constructed from it.
    Factor(usize),
    /// An attribute, and one of its values that has a number to look up, or is a further one of a test's set.
    Value(usize, usize),
    /// With the sum of the sizes of its weights, and whether it has a path to an output.
    Input(Input, f64, bool),
}

impl<'a> Description<'a> {
    /// For a model that is none of the others. It is shown as it is, and cannot be drawn.
    pub fn text(text: impl Into<String>) -> Self {
        Self::of(Form::Text(text.into()))
    }

    /// An ordered list, where the first rule whose conditions all hold predicts. The last rule has no conditions.
    pub fn rules(rules: impl IntoIterator<Item = Rule>) -> Self {
        Self::of(Form::Rules(Rules { rules: rules.into_iter().collect(), conflict: Conflict::Order, overall: None }))
    }

    /// A decision tree. The root is the first node, and each other node comes after its parent.
    pub fn tree(nodes: impl IntoIterator<Item = Node>) -> Self {
        Self(outline(&Vec::from_iter(nodes)).map(Form::Tree))
    }

    pub fn network(network: Network) -> Self {
        Self::of(Form::Network(network))
    }

    /// The mean of the outputs of so many parts, which are all of one sort. `describe` is given a part's number.
    pub fn mean(count: usize, describe: impl Fn(usize) -> Self + 'a) -> Self {
        Self::ensemble(Combination::Committee, count, describe)
    }

    #[doc(hidden)]
    pub fn ensemble(combination: Combination, count: usize, describe: impl Fn(usize) -> Self + 'a) -> Self {
        Self::of(Form::Ensemble(Ensemble { combination, count, describe: Box::new(describe) }))
    }

    /// `describe` is given the schema of the columns.
    #[doc(hidden)]
    pub fn with_columns(columns: &'a Columns, schema: &Schema, describe: impl FnOnce(&Schema) -> Self) -> Self {
        let schema = columns.schema(schema);
        Self(describe(&schema).0.map(|form| Form::WithColumns(WithColumns { columns, schema, form }.into())))
    }

    #[doc(hidden)]
    pub fn of(form: Form<'a>) -> Self {
        Self(Ok(form))
    }

    /// Makes sure that it names only attributes, classes and nodes that exist.
    #[doc(hidden)]
    pub fn checked(self, schema: &Schema) -> Result<Form<'a>, Invalid> {
        let form = self.0.and_then(|form| form.check(schema).map(|()| form));
        form.map_err(|cause| Invalid(format!("the model's description is wrong: {cause}")))
    }
}

impl<'a> Ensemble<'a> {
    /// `part` is below [`Self::count`].
    pub fn get(&self, part: usize, schema: &Schema) -> Result<Form<'a>, Invalid> {
        (self.describe)(part).checked(self.sum().map_or(schema, |sum| &sum.schema))
    }

    /// How its trees add up, if they do.
    pub fn sum(&self) -> Option<&Sum> {
        if let Combination::Sum(sum) = &self.combination { Some(sum) } else { None }
    }

    /// Each tree of an ensemble [by class](Combination::ByClass), with its subject. `None` for another ensemble.
    pub fn class_trees(&self, schema: &Schema) -> Option<Vec<(Subject, BranchingTree)>> {
        let Combination::ByClass(subjects) = &self.combination else { return None };
        let tree = |(part, &subject)| {
            if let Ok(Form::Tree(tree)) = self.get(part, schema) { Some((subject, tree)) } else { None }
        };
        subjects.iter().enumerate().map(tree).collect()
    }
}

impl Form<'_> {
    fn check(&self, schema: &Schema) -> Result<(), Invalid> {
        match self {
            Self::Text(_) => Ok(()),
            Self::Rules(rules) => rules.check(schema),
            Self::Tree(tree) => tree.check(schema),
            Self::Card(card) => card.check(schema),
            Self::Network(network) => network.check(schema),
            Self::Ensemble(Ensemble { combination: Combination::ByClass(_), .. }) => Ok(()),
            Self::Ensemble(Ensemble { combination: Combination::Sum(sum), .. }) => sum.check(schema),
            Self::Ensemble(ensemble) => ensure(ensemble.count > 0, "a mean has no parts"),
            Self::WithColumns(own) => own.form.check(&own.schema),
        }
    }

    /// Shows `visit` each use of an attribute, in up to so many `members` of a committee. `None` if some part is only
    /// text, or is described wrongly.
    pub fn each_use(&self, schema: &Schema, members: usize, visit: &mut dyn FnMut(Use)) -> Option<()> {
        match self {
            Self::Text(_) => return None,
            Self::Rules(rules) => rules.rules.iter().for_each(|rule| uses_of_rule(&rule.conditions, visit)),
            Self::Tree(tree) => tree.0.iter().for_each(|node| uses_of_test(&node.conditions, node.share, visit)),
            Self::Card(card) => card.lines.iter().for_each(|line| match &line.factor {
                Factor::Rule(conditions) => uses_of_rule(conditions, visit),
                &Factor::Number { attribute, .. } => visit(Use::Factor(attribute)),
            }),
            Self::Network(network) => {
                let mut sums = vec![0.0; network.inputs.len() + network.hidden.len()];
                let connections = network.neurons().flat_map(|(neuron, _)| &neuron.incoming);
                connections.for_each(|&(source, weight)| sums[source] += f64::from(weight.abs()));
                let inputs = network.inputs.iter().zip(sums).zip(network.used_sources());
                inputs.for_each(|((&input, sum), is_used)| visit(Use::Input(input, sum, is_used)));
                for lookup in &network.lookups {
                    lookup.named().for_each(|(value, _)| visit(Use::Value(lookup.attribute, value)));
                }
            }
            Self::Ensemble(trees) if let Some(sum) = trees.sum() => {
                for lookup in &sum.lookups {
                    lookup.named().for_each(|(value, _)| visit(Use::Value(lookup.attribute, value)));
                }
                let visit = &mut |used| match used {
                    Use::Test(test, _) if let Some(lookup) = sum.lookup(test.0) => visit(Use::Factor(lookup.attribute)),
                    other => visit(other),
                };
                (0..trees.count.min(members.saturating_mul(TREES_A_MEMBER)))
                    .try_for_each(|part| trees.get(part, schema).ok()?.each_use(schema, members, visit))?;
            }
            Self::WithColumns(own) => own.each_use(members, visit)?,
            Self::Ensemble(ensemble) => {
                let most = if let Combination::Committee = ensemble.combination { members } else { usize::MAX };
                (0..ensemble.count.min(most))
                    .try_for_each(|part| ensemble.get(part, schema).ok()?.each_use(schema, members, visit))?;
            }
        }
        Some(())
    }
}

impl WithColumns<'_> {
    /// A use of a constructed column is one of each attribute that it is made from.
    fn each_use(&self, members: usize, visit: &mut dyn FnMut(Use)) -> Option<()> {
        let mut is_used = vec![false; self.columns.0.len()];
        self.form.each_use(&self.schema, members, &mut |mut used| {
            let place = match &mut used {
                Use::Test(Condition(place, ..), _) | Use::Factor(place) | Use::Value(place, _) => place,
                Use::Input(input, ..) => &mut input.attribute,
            };
            let column = &self.columns.0[*place];
            is_used[*place] = true;
            if let &Column::Attribute(attribute) = column {
                *place = attribute;
                visit(used);
            } else if !matches!(used, Use::Value(..)) {
                column.sources().into_iter().for_each(|source| visit(Use::Factor(source)));
            }
        })?;
        for (column, _) in self.columns.0.iter().zip(is_used).filter(|own| own.1) {
            let Column::Crossing(attributes, known) = column else { continue };
            let values = known.iter().flat_map(|combination| attributes.iter().zip(combination));
            values.for_each(|(&attribute, &value)| visit(Use::Value(attribute, value as usize)));
        }
        Some(())
    }
}

/// A set counts as one test, however many values it has.
fn uses_of_test(test: &[Condition], share: f64, visit: &mut dyn FnMut(Use)) {
    for (place, &own) in test.iter().enumerate() {
        visit(if place == 0 || own.1.is_cut() { Use::Test(own, share) } else { Use::Value(own.0, own.2 as usize) });
    }
}

fn uses_of_rule(conditions: &[Condition], visit: &mut dyn FnMut(Use)) {
    tests_of(conditions).for_each(|test| uses_of_test(test, 0.0, visit));
}
