//! What a rule concludes, in a form of which a median over runs can be taken.

use eciton_data::{Schema, Target};
use eciton_learn::description::{Card, Line, Prediction, Rules};
use serde::{Deserialize, Serialize};

/// A number, with the words before and after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Said(pub [String; 2], pub f64);

impl Said {
    /// A rule's outcome has at most so many.
    pub const MOST: usize = 3;
}

/// Classes by falling merit, if that is above 0. Of equals, the deeper class comes first. None is another's parent.
fn foremost(schema: &Schema, merit: impl Fn(usize) -> f64) -> Vec<usize> {
    let mut classes = Vec::from_iter((0..schema.outputs()).map(|own| (merit(own), own)).filter(|own| own.0 > 0.0));
    classes.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    let is_parent = |a: usize, b: usize| schema.classes().parents(a.max(b)).contains(&(a.min(b) as u32));
    let mut named = Vec::new();
    for (_, class) in classes {
        if named.len() < Said::MOST && !named.iter().any(|&other| is_parent(class, other)) {
            named.push(class);
        }
    }
    named
}

/// Gives a rule's number, or the classes that it raises most above their shares of all rows. One class a row is in its
/// pattern instead.
pub(super) fn of_rules<'a>(rules: &Rules, schema: &'a Schema) -> impl Fn(&Prediction) -> Vec<Said> + use<'a> {
    let (mut usual, all) = (vec![0.0; schema.outputs()], rules.rules.iter().map(|rule| &rule.prediction));
    let rows = all.clone().map(Prediction::weight).sum::<f64>();
    all.for_each(|own| own.shares().iter().for_each(|&(class, share)| usual[class] += share * own.weight() / rows));
    move |prediction| match schema.target() {
        Target::Class => Vec::new(),
        Target::Number => vec![Said([format!("{} = ", schema.target_name), String::new()], prediction.probability(0))],
        _ => {
            let shares = prediction.probabilities(schema);
            let raised =
                |own: usize| if usual[own] > 0.0 { shares[own] * libm::log(shares[own] / usual[own]) } else { 0.0 };
            let said =
                |class: usize| Said([format!("{} (", schema.classes().describe(class)), ")".into()], shares[class]);
            foremost(schema, raised).into_iter().map(said).collect()
        }
    }
}

/// What a line adds. Points are left aside, as each run's have their own unit.
pub(super) fn of_line(Line { points, .. }: &Line, card: &Card, schema: &Schema) -> Vec<Said> {
    let adds = |points: f64, to: String| Said(["add ".into(), format!(" to {to}")], points * card.unit);
    let odds = |class: usize| format!("the log-odds of {}", schema.classes().describe(class));
    match schema.target() {
        Target::Number if card.is_logarithm => vec![adds(points[0], format!("log {}", schema.target_name))],
        Target::Number => vec![adds(points[0], schema.target_name.clone())],
        Target::Class if points.len() == 2 => {
            let class = schema.positive_class().unwrap_or(1);
            vec![adds(points[class] - points[1 - class], odds(class))]
        }
        _ => foremost(schema, |class| points[class].abs())
            .into_iter()
            .map(|class| adds(points[class], odds(class)))
            .collect(),
    }
}
