//! The metrics by name: what each one scores, and which way is better.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use eciton_data::words::suggest;
use eciton_data::{Aspect, Schema, Target};
use serde::{Deserialize, Serialize};

use crate::cafa::CafaScores;
use crate::confusion::Confusion;
use crate::flat::OneClass;
use crate::hierarchical::HierarchicalScores;
use crate::label_sets::SetScores;
use crate::regression::Numbers;

/// Which of two values is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Better {
    Higher,
    Lower,
}

/// How a metric is computed. That also says which target it scores. A function gives `None` where the metric is
/// undefined.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    /// From the predicted classes, with one class a row.
    Decisions(fn(&OneClass<'_>) -> Option<f64>),
    /// From the probabilities, with one class a row. A program that names only classes has no such score.
    Probabilities(fn(&OneClass<'_>) -> Option<f64>),
    /// Of the positive class.
    Positive(fn(&Confusion, usize) -> f64),
    /// Of the positive class, or else as an `Area`.
    AveragePrecision,
    /// An area under a precision-recall curve, wherever a row can have several classes.
    Area(fn(&HierarchicalScores) -> f64),
    Hierarchical(fn(&HierarchicalScores) -> f64),
    /// Of one aspect, or the mean of all.
    Cafa(Option<Aspect>, fn(&CafaScores) -> Option<f64>),
    Sets(fn(&SetScores) -> f64),
    Numbers(fn(&Numbers<'_>) -> Option<f64>),
    /// A model's size, or the length of its search.
    Count,
}

/// The values that a metric takes.
#[derive(Clone, Copy, PartialEq)]
enum Range {
    /// From 0 to 1.
    Fraction,
    /// In the units of a numeric target.
    Units,
    Any,
}

/// In the order in which they are shown. Every run has each that fits its data. A kind may add counts with other names.
const METRICS: &[(&str, Better, Range, Source)] = &[
    ("accuracy", Better::Higher, Range::Fraction, Source::Decisions(|rows| Some(rows.confusion.accuracy()))),
    ("balanced_accuracy", Better::Higher, Range::Fraction, Source::Decisions(|rows| rows.balanced_accuracy())),
    ("macro_f1", Better::Higher, Range::Fraction, Source::Decisions(|rows| rows.macro_f1())),
    ("log_loss", Better::Lower, Range::Any, Source::Probabilities(|rows| Some(rows.log_loss()))),
    ("roc_auc", Better::Higher, Range::Fraction, Source::Probabilities(|rows| rows.roc_auc())),
    ("mcc", Better::Higher, Range::Any, Source::Decisions(|rows| Some(rows.confusion.mcc()))),
    ("kappa", Better::Higher, Range::Any, Source::Decisions(|rows| rows.confusion.kappa())),
    ("brier", Better::Lower, Range::Any, Source::Probabilities(|rows| Some(rows.brier()))),
    ("precision", Better::Higher, Range::Fraction, Source::Positive(Confusion::precision)),
    ("recall", Better::Higher, Range::Fraction, Source::Positive(Confusion::recall)),
    ("f1", Better::Higher, Range::Fraction, Source::Positive(Confusion::f1)),
    ("auprc", Better::Higher, Range::Fraction, Source::Area(|scores| scores.auprc)),
    ("average_precision", Better::Higher, Range::Fraction, Source::AveragePrecision),
    ("auprc_clus", Better::Higher, Range::Fraction, Source::Area(|scores| scores.auprc_clus)),
    ("auprc_macro", Better::Higher, Range::Fraction, Source::Area(|scores| scores.auprc_macro)),
    ("auprc_weighted", Better::Higher, Range::Fraction, Source::Area(|scores| scores.auprc_weighted)),
    ("hierarchical_f", Better::Higher, Range::Fraction, Source::Hierarchical(|scores| scores.f)),
    ("fmax", Better::Higher, Range::Fraction, Source::Cafa(None, |scores| Some(scores.fmax))),
    ("fmax_bp", Better::Higher, Range::Fraction, Source::Cafa(Some(Aspect::Process), |scores| Some(scores.fmax))),
    ("fmax_mf", Better::Higher, Range::Fraction, Source::Cafa(Some(Aspect::Function), |scores| Some(scores.fmax))),
    ("fmax_cc", Better::Higher, Range::Fraction, Source::Cafa(Some(Aspect::Component), |scores| Some(scores.fmax))),
    ("smin", Better::Lower, Range::Any, Source::Cafa(None, |scores| scores.smin)),
    ("smin_bp", Better::Lower, Range::Any, Source::Cafa(Some(Aspect::Process), |scores| scores.smin)),
    ("smin_mf", Better::Lower, Range::Any, Source::Cafa(Some(Aspect::Function), |scores| scores.smin)),
    ("smin_cc", Better::Lower, Range::Any, Source::Cafa(Some(Aspect::Component), |scores| scores.smin)),
    ("hamming_loss", Better::Lower, Range::Fraction, Source::Sets(|scores| scores.hamming_loss)),
    ("subset_accuracy", Better::Higher, Range::Fraction, Source::Sets(|scores| scores.subset_accuracy)),
    ("micro_f1", Better::Higher, Range::Fraction, Source::Sets(|scores| scores.micro_f1)),
    ("rrmse", Better::Lower, Range::Any, Source::Numbers(|rows| rows.rrmse())),
    ("r2", Better::Higher, Range::Any, Source::Numbers(|rows| rows.r2())),
    ("rmse", Better::Lower, Range::Units, Source::Numbers(|rows| Some(rows.rmse()))),
    ("mae", Better::Lower, Range::Units, Source::Numbers(|rows| Some(rows.mae()))),
    ("connections", Better::Lower, Range::Any, Source::Count),
    ("rules", Better::Lower, Range::Any, Source::Count),
    ("terms", Better::Lower, Range::Any, Source::Count),
    ("leaves", Better::Lower, Range::Any, Source::Count),
    ("iterations", Better::Lower, Range::Any, Source::Count),
    ("evaluations", Better::Lower, Range::Any, Source::Count),
];

/// The metric that a study ranks by, unless it names another.
const MAIN: [(Target, &str); 4] =
    [(Target::Class, "accuracy"), (Target::Hierarchy, "auprc"), (Target::Labels, "auprc"), (Target::Number, "rrmse")];

/// A score of predictions, or a count such as a model's size. Any name that is no score's is a count's.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Metric(Cow<'static, str>);

impl Metric {
    pub const ITERATIONS: Self = Self(Cow::Borrowed("iterations"));
    /// The ants that a colony or a search has scored.
    pub const EVALUATIONS: Self = Self(Cow::Borrowed("evaluations"));
    pub const TERMS: Self = Self(Cow::Borrowed("terms"));
    /// The mean prediction of a number less the mean of the truth. Neither way is better, so only `evaluate` has it.
    pub const BIAS: Self = Self(Cow::Borrowed("bias"));
    /// The probability from which the positive class is predicted. It is neither a score nor a whole number.
    pub const THRESHOLD: Self = Self(Cow::Borrowed("threshold"));

    pub fn named(name: &str) -> Self {
        Self::known().find(|known| known.name() == name).unwrap_or_else(|| Self(name.to_owned().into()))
    }

    /// The scores, and the counts of Eciton's own kinds.
    pub fn known() -> impl Iterator<Item = Self> {
        METRICS.iter().map(|&(name, ..)| Self(name.into()))
    }

    /// The score with a name that a user has typed, or else the choices.
    pub fn score(name: &str) -> Result<Self, String> {
        let scores = Vec::from_iter(Self::known().filter(|metric| !metric.is_count()));
        let found = scores.iter().find(|metric| metric.name().eq_ignore_ascii_case(name.trim()));
        found.cloned().ok_or_else(|| suggest(name, scores.iter().map(Self::name)))
    }

    pub fn main(target: Target) -> Self {
        Self::named(MAIN.iter().find(|main| main.0 == target).expect("each target has a main metric").1)
    }

    pub fn main_names() -> impl Iterator<Item = &'static str> {
        MAIN.into_iter().map(|(_, name)| name)
    }

    /// Its value in a list of scores.
    pub fn among(&self, scores: &[(Self, f64)]) -> Option<f64> {
        scores.iter().find(|(metric, _)| metric == self).map(|&(_, value)| value)
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    fn place(&self) -> Option<usize> {
        METRICS.iter().position(|&(name, ..)| name == self.name())
    }

    pub(crate) fn source(&self) -> Source {
        self.place().map_or(Source::Count, |place| METRICS[place].3)
    }

    fn range(&self) -> Range {
        self.place().map_or(Range::Any, |place| METRICS[place].2)
    }

    /// Whether it is no score of predictions.
    pub fn is_count(&self) -> bool {
        matches!(self.source(), Source::Count)
    }

    pub fn is_whole(&self) -> bool {
        self.is_count() && ![Self::THRESHOLD, Self::BIAS].contains(self)
    }

    /// Whether it is of an aspect of the Gene Ontology that this data lacks.
    pub fn lacks_aspect(&self, schema: &Schema) -> bool {
        matches!(self.source(), Source::Cafa(aspect @ Some(_), _) if !schema.classes().aspects().contains(&aspect))
    }

    /// Whether this data lacks it only for want of a positive class.
    pub fn lacks_positive(&self, schema: &Schema) -> bool {
        let is_of_positive = matches!(self.source(), Source::Positive(_) | Source::AveragePrecision);
        is_of_positive && schema.target().has_one_class() && schema.positive.is_none()
    }

    /// Whether it lies between 0 and 1.
    pub fn is_fraction(&self) -> bool {
        self.range() == Range::Fraction
    }

    /// Whether it is in the units of the target, and so may have any scale.
    pub fn has_units(&self) -> bool {
        self.range() == Range::Units || *self == Self::BIAS
    }

    pub fn better(&self) -> Better {
        self.place().map_or(Better::Lower, |place| METRICS[place].1)
    }

    pub fn higher_is_better(&self) -> bool {
        self.better() == Better::Higher
    }

    pub fn applies_to(&self, target: Target) -> bool {
        match self.source() {
            Source::Decisions(_) | Source::Probabilities(_) | Source::Positive(_) => target.has_one_class(),
            Source::Area(_) => target.has_several_classes(),
            Source::Hierarchical(_) | Source::Cafa(..) => target == Target::Hierarchy,
            Source::Sets(_) => target == Target::Labels,
            Source::Numbers(_) => target.is_number(),
            Source::AveragePrecision => !target.is_number(),
            Source::Count => true,
        }
    }
}

/// A mean to twelve places, so that the order of a sum cannot break a tie; or if it [has units](Metric::has_units), to
/// twelve digits.
pub fn rounded_mean(mean: f64, has_units: bool) -> f64 {
    if has_units { format!("{mean:.11e}").parse().unwrap_or(mean) } else { (mean * 1e12).round() / 1e12 }
}

impl fmt::Display for Metric {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// The order in which metrics are shown.
impl Ord for Metric {
    fn cmp(&self, other: &Self) -> Ordering {
        let place = |metric: &Self| metric.place().unwrap_or(METRICS.len());
        place(self).cmp(&place(other)).then_with(|| self.name().cmp(other.name()))
    }
}

impl PartialOrd for Metric {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_name_is_a_count_that_comes_last() {
        let own = Metric::named("centres");
        assert!(own.is_count() && !own.higher_is_better() && own.applies_to(Target::Hierarchy));
        assert!(Metric::known().all(|known| known < own));
    }

    #[test]
    fn a_main_metric_scores_only_the_targets_that_it_is_the_main_one_of() {
        for ((_, name), (other, theirs)) in MAIN.into_iter().flat_map(|main| MAIN.map(|other| (main, other))) {
            assert_eq!(Metric::named(name).applies_to(other), name == theirs, "{name}");
        }
    }
}
