//! What a model needs of each attribute, found from its description.

use eciton_data::Schema;
use eciton_learn::Invalid;
use eciton_learn::description::{Condition, Form, Operator, Use};

#[derive(Clone, Debug, Default)]
pub struct Need {
    pub is_read: bool,
    /// The numbers that it compares a cell with, in ascending order.
    pub cuts: Vec<f64>,
    /// For each value, whether it names it. The list may end early.
    named: Vec<bool>,
    /// Whether it tells any other value from a missing one.
    tells_known: bool,
}

impl Need {
    /// One for each attribute. A model that does not say what it is needs everything. Of a committee, only so
    /// many members are asked.
    pub fn of(form: Result<Form<'_>, Invalid>, schema: &Schema, members: usize) -> Vec<Self> {
        let mut needs = vec![Self::default(); schema.attributes.len()];
        let mut note = |used| match used {
            Use::Test(Condition(attribute, operator, value), share_of_missing) => {
                let need = &mut needs[attribute];
                need.is_read = true;
                // A value that the model does not name fails a test for equality, which a missing one may pass.
                need.tells_known |= matches!(operator, Operator::Equal | Operator::OneOf) && share_of_missing > 0.0;
                match operator {
                    Operator::Equal | Operator::NotEqual | Operator::OneOf => need.name(value as usize),
                    Operator::Missing | Operator::Known => need.tells_known = true,
                    // No number is above this cut.
                    _ if value == f64::MAX => {}
                    _ => need.cuts.push(value),
                }
            }
            Use::Value(attribute, value) => needs[attribute].name(value),
            Use::Factor(attribute) => needs[attribute].is_read = true,
            Use::Input(input, _, true) if input.scaling.is_none_or(|scaling| scaling.scale != 0.0) => {
                needs[input.attribute].is_read = true;
                input.value.into_iter().for_each(|value| needs[input.attribute].name(value));
            }
            Use::Input(..) => {}
        };
        if form.ok().and_then(|form| form.each_use(schema, members, &mut note)).is_none() {
            needs.fill(Self { is_read: true, tells_known: true, ..Self::default() });
        }
        for Self { cuts, .. } in &mut needs {
            cuts.sort_unstable_by(f64::total_cmp);
            cuts.dedup();
        }
        needs
    }

    fn name(&mut self, value: usize) {
        self.named.resize(self.named.len().max(value + 1), false);
        self.named[value] = true;
    }

    /// Whether the model may treat this value otherwise than one that it never saw.
    pub fn has_use_for(&self, value: usize) -> bool {
        self.tells_known || self.named.get(value) == Some(&true)
    }
}
