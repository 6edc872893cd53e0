//! What a model needs of each attribute, found from its description.

use std::collections::BTreeSet;

use eciton_data::Schema;

use super::form::Form;
use super::{Condition, Factor, Input, Node, Operator};
use crate::invalid::Invalid;

#[derive(Clone, Debug, Default)]
pub struct Need {
    pub is_read: bool,
    /// The numbers that it compares a cell with, in ascending order.
    pub cuts: Vec<f64>,
    /// The values that it names.
    named: BTreeSet<usize>,
    /// Whether it tells any other value from a missing one.
    tells_known: bool,
}

impl Need {
    /// One for each attribute. A model that does not say what it is needs everything.
    pub fn of(form: Result<Form<'_>, Invalid>, schema: &Schema) -> Vec<Self> {
        let mut needs = Needs(vec![Self::default(); schema.attributes.len()]);
        if form.ok().and_then(|form| needs.add(form, schema)).is_none() {
            needs.0.fill(Self { is_read: true, tells_known: true, ..Self::default() });
        }
        for Self { cuts, .. } in &mut needs.0 {
            cuts.sort_unstable_by(f64::total_cmp);
            cuts.dedup();
        }
        needs.0
    }

    /// Whether the model may treat this value otherwise than one that it never saw.
    pub fn has_use_for(&self, value: usize) -> bool {
        self.tells_known || self.named.contains(&value)
    }
}

struct Needs(Vec<Need>);

impl Needs {
    fn read(&mut self, attribute: usize) -> &mut Need {
        self.0[attribute].is_read = true;
        &mut self.0[attribute]
    }

    fn conditions<'a>(&mut self, conditions: impl IntoIterator<Item = &'a Condition>) {
        for &Condition(attribute, operator, value) in conditions {
            let need = self.read(attribute);
            match operator {
                Operator::Equal | Operator::NotEqual => drop(need.named.insert(value as usize)),
                Operator::Missing | Operator::Known => need.tells_known = true,
                _ => need.cuts.push(value),
            }
        }
    }

    fn tree(&mut self, nodes: &[Node]) {
        for split in nodes.iter().filter_map(|node| node.split) {
            self.conditions([&split.condition]);
            self.read(split.condition.0).tells_known |= split.missing_passes;
        }
    }

    fn inputs<'a>(&mut self, inputs: impl IntoIterator<Item = &'a Input>) {
        for input in inputs.into_iter().filter(|input| input.scaling.is_none_or(|scaling| scaling.scale != 0.0)) {
            self.read(input.attribute).named.extend(input.value);
        }
    }

    /// `None` if some part is only text, or is described wrongly.
    fn add(&mut self, form: Form<'_>, schema: &Schema) -> Option<()> {
        match form {
            Form::Text(_) => return None,
            Form::Constant(_) => {}
            Form::Rules(rules) => self.conditions(rules.iter().flat_map(|rule| &rule.conditions)),
            Form::RuleSet(set) => self.conditions(set.rules.iter().flat_map(|rule| &rule.conditions)),
            Form::Tree(nodes) => self.tree(&nodes),
            Form::ClassTrees(trees) => trees.iter().for_each(|tree| self.tree(&tree.nodes)),
            Form::Multiway(tree) => {
                for condition in tree.0.iter().flat_map(|node| &node.conditions) {
                    self.conditions([condition]);
                    // A missing value takes every branch, and a known one with no branch takes none.
                    self.read(condition.0).tells_known = true;
                }
            }
            Form::Card(card) => card.lines.iter().for_each(|line| match &line.factor {
                Factor::Rule(conditions) => self.conditions(conditions),
                Factor::Number { attribute, .. } => self.read(*attribute).is_read = true,
            }),
            Form::Network(network) => {
                self.inputs(network.inputs.iter().zip(network.used_sources()).filter(|own| own.1).map(|own| own.0));
            }
            Form::Layered(network) => self.inputs(&network.inputs),
            Form::Mean(parts) | Form::Blend(_, parts) => {
                (0..parts.count).try_for_each(|part| self.add(parts.get(part, schema).ok()?, schema))?;
            }
        }
        Some(())
    }
}
