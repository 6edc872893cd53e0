//! What counts most against a row: for the class of interest, or for a higher number.
//!
//! On a card, that is what each attribute's points fall short of its best. In any other model it is the contributions.

use std::collections::BTreeMap;

use eciton_data::Schema;
use eciton_learn::Invalid;
use eciton_learn::description::{Card, Condition, Factor, Form, Operator, cell_in, ranges};
use eciton_runs::ModelFile;
use itertools::Itertools;

use crate::contributions::Contributions;
use crate::words::card::Shown;

/// A cost below this share of a card's largest points is put down to rounding.
const ROUNDING: f64 = 1e-9;
/// With more combinations of cells than this, the best of several attributes together is that of each line by itself.
const COMBINATIONS: usize = 100_000;

/// The lines of a card that read the same attributes.
pub(crate) struct Group {
    pub name: String,
    /// Each line's number, and its points against a row.
    pub lines: Vec<(usize, f64)>,
    /// The least that those add up to.
    pub best: f64,
}

/// A card with one total, by its groups.
pub(crate) struct Grouped {
    pub groups: Vec<Group>,
    /// A reason costs more than this.
    pub least: f64,
}

impl Grouped {
    /// `None` if the card has several totals.
    pub fn new(card: &Card, model: &ModelFile) -> Option<Self> {
        let (schema, event) = (&model.schema, Shown::new(card, model).event);
        let against = |points: &[f64]| event.map_or(points[0], |event| points[event] - points[1 - event]);
        let mut by_attributes = BTreeMap::<_, Vec<_>>::new();
        for (number, line) in card.lines.iter().enumerate() {
            by_attributes.entry(line.factor.reads()).or_default().push((number, against(&line.points)));
        }
        let group = |(attributes, lines): (Vec<usize>, Vec<_>)| Group {
            name: attributes.iter().map(|&own| &schema.attributes[own].name).join(" & "),
            best: best(&attributes, &lines, card, schema),
            lines,
        };
        let largest =
            card.lines.iter().map(|line| against(&line.points).abs() * reach(&line.factor)).fold(0.0, f64::max);
        let groups = schema.has_one_total().then(|| by_attributes.into_iter().map(group).collect())?;
        Some(Self { groups, least: ROUNDING * largest })
    }
}

/// The least and the most that a factor can be.
fn extremes(factor: &Factor) -> [f64; 2] {
    if let Factor::Number { centre, least, most, .. } = factor { [least - centre, most - centre] } else { [0.0, 1.0] }
}

fn reach(factor: &Factor) -> f64 {
    extremes(factor)[1] - extremes(factor)[0]
}

/// The lowest sum of some lines' points over the cells that their attributes can have.
fn best(attributes: &[usize], lines: &[(usize, f64)], card: &Card, schema: &Schema) -> f64 {
    let factors = Vec::from_iter(lines.iter().map(|own| &card.lines[own.0].factor));
    let cells = Vec::from_iter(attributes.iter().map(|&attribute| telling_cells(attribute, &factors, schema)));
    let points = || factors.iter().zip(lines.iter().map(|own| own.1));
    if cells.iter().fold(1, |count: usize, own| count.saturating_mul(own.len())) > COMBINATIONS {
        return points().map(|(factor, points)| extremes(factor).map(|own| own * points)).map(|[a, b]| a.min(b)).sum();
    }
    let mut row = vec![f64::NAN; schema.attributes.len()];
    let total = |own: Vec<f64>| {
        attributes.iter().zip(own).for_each(|(&attribute, cell)| row[attribute] = cell);
        points().fold(0.0, |sum, (factor, points)| sum + factor.of(&row) * points)
    };
    cells.into_iter().multi_cartesian_product().map(total).reduce(f64::min).unwrap_or(0.0)
}

/// The cells of an attribute at which a sum of these factors may be lowest. A missing one counts only if a rule names it.
fn telling_cells(attribute: usize, factors: &[&Factor], schema: &Schema) -> Vec<f64> {
    let conditions = factors.iter().filter_map(|own| own.conditions()).flatten().filter(|own| own.0 == attribute);
    let is_named = |own: &Condition| own.1 == Operator::Known || own.1 != Operator::NotEqual && own.1.takes_missing();
    let (names_missing, values) = (conditions.clone().any(is_named), schema.attributes[attribute].values.as_ref());
    let can_occur = |range: &Vec<Condition>| match range[0].1 {
        Operator::Missing => names_missing,
        Operator::NotEqual => {
            range.iter().filter(|own| own.1 == Operator::NotEqual).count() < values.map_or(0, Vec::len)
        }
        _ => true,
    };
    let ends = factors
        .iter()
        .flat_map(|own| if let Factor::Number { least, most, .. } = **own { vec![least, most] } else { Vec::new() });
    let ends = Vec::from_iter(ends);
    // Beside a number, the cell just above a cut may differ from the last of its range.
    let above = conditions.filter(|own| own.1.is_cut() && !ends.is_empty()).map(|own| own.2.next_up());
    let of_ranges = ranges(attribute, factors).into_iter().filter(can_occur).map(|range| cell_in(&range));
    of_ranges.chain(above).chain(ends.iter().copied()).collect()
}

enum Way {
    Card(Box<Card>, Grouped),
    Contributions(Box<Contributions>),
}

/// Gives each row its reasons.
pub struct Reasons {
    model: ModelFile,
    way: Way,
}

impl Reasons {
    pub fn new(model: &ModelFile) -> Result<Self, Invalid> {
        let way = match model.of_columns().describe()? {
            Form::Card(card) if let Some(grouped) = Grouped::new(card, model.of_columns()) => {
                Way::Card(card.clone().into(), grouped)
            }
            _ => Way::Contributions(Contributions::new(model)?.into()),
        };
        Ok(Self { model: model.clone(), way })
    }

    /// What a reason can be: an attribute, or several that a line reads together.
    pub fn names(&self) -> Vec<&str> {
        match &self.way {
            Way::Card(_, grouped) => grouped.groups.iter().map(|group| &*group.name).collect(),
            Way::Contributions(contributions) => contributions.names().split_off(1),
        }
    }

    /// For each of some whole rows, up to `count` places among the names, each with its cost. The costliest is first.
    /// A cost has twelve digits, which leaves out the stray ones of binary fractions.
    pub fn of(&self, cells: &[f64], count: usize) -> Result<Vec<Vec<(usize, f64)>>, Invalid> {
        let (model, width) = (&self.model, self.model.schema.attributes.len());
        let costliest = |costs: &mut dyn Iterator<Item = f64>, least: f64| {
            costs
                .enumerate()
                .filter(|own| own.1 > least)
                .sorted_by(|a, b| b.1.total_cmp(&a.1))
                .take(count)
                .map(|(place, cost)| (place, format!("{cost:.11e}").parse().unwrap_or(cost)))
                .collect()
        };
        Ok(match &self.way {
            Way::Card(card, Grouped { groups, least }) => {
                let of_row = |row: &[f64]| {
                    let own = model.columns().map(|columns| columns.cells(row, width));
                    let add = |sum: f64, &(line, points): &(usize, f64)| {
                        sum + card.lines[line].factor.of(own.as_deref().unwrap_or(row)) * points
                    };
                    costliest(&mut groups.iter().map(|group| group.lines.iter().fold(0.0, add) - group.best), *least)
                };
                cells.chunks(width).map(of_row).collect()
            }
            Way::Contributions(contributions) => {
                let outputs = model.predict(cells);
                let classes = Vec::from_iter(outputs.chunks(model.classes().len()).map(|own| contributions.event(own)));
                let numbers = contributions.of(cells, &classes)?;
                numbers.chunks(1 + model.reads.len()).map(|own| costliest(&mut own[1..].iter().copied(), 0.0)).collect()
            }
        })
    }
}
