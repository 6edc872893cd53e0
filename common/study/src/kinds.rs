//! The one list of algorithms.

use eciton_colony::settings::{Field, Settings, Value};
use eciton_data::words::suggest;
use eciton_neural::{NeuralLearner, NeuralSettings};
use eciton_rules::{CommitteeLearner, CommitteeSettings, Layout, RuleLearner, RuleSettings, TreeLearner, TreeSettings};

use crate::Metric;
use crate::engine::Engine;
use crate::prior::Prior;

/// Settings as `key=value`, with spaces between.
type Assignments = &'static str;
pub(crate) type Values = [(String, Value)];

pub struct Kind {
    pub name: &'static str,
    pub summary: &'static str,
    pub flat: bool,
    pub hierarchical: bool,
    /// The metrics that it adds to the scores, the size of its model first.
    pub reports: &'static [Metric],
    /// Whether the seed can change a result, given the training and validation rows.
    pub(crate) random: bool,
    /// Where it departs from the defaults of its family's settings.
    pub(crate) defaults: Assignments,
    /// The family's settings that mean nothing to it, with spaces between.
    pub(crate) without: &'static str,
    pub presets: &'static [(&'static str, Assignments)],
    pub(crate) family: Family,
}

/// A struct of settings, and the learner made from it.
pub(crate) struct Family {
    pub fields: &'static [Field],
    /// The value of a setting once some are set; `None` if one of those is not valid.
    pub get: fn(&Values, &str) -> Option<Value>,
    pub engine: fn(&Values) -> Box<dyn Engine>,
}

fn apply<S: Settings>(values: &Values) -> Option<S> {
    let mut settings = S::default();
    values.iter().try_for_each(|(name, value)| settings.set(name, value)).map(|()| settings)
}

fn checked<S: Settings>(values: &Values) -> S {
    apply(values).expect("an Algorithm holds only valid settings")
}

const fn family<S: Settings>(engine: fn(&Values) -> Box<dyn Engine>) -> Family {
    Family { fields: S::FIELDS, get: |values, name| apply::<S>(values)?.get(name), engine }
}

/// How networks are trained where the 2014 paper is not to be followed.
macro_rules! modern {
    () => {
        "scaling=standard activation=tanh output=softmax quality=ce ant_epochs=3 ant_rate=0.02 epochs=100 rate=0.005"
    };
}

const ANN_MINER: Kind = Kind {
    name: "ann-miner",
    summary: "ANN-Miner: a colony chooses a network's connections (Salama and Abdelbar, 2014).",
    flat: true,
    hierarchical: false,
    reports: &[Metric::Connections, Metric::Iterations],
    random: true,
    defaults: "",
    without: "members",
    presets: &[("small", concat!(modern!(), " decay=2 max_hidden=12 density=0.4 price=0.2"))],
    family: family::<NeuralSettings>(|values| Box::new(NeuralLearner { settings: checked(values), searches: true })),
};

const HM_ANT_MINER: Kind = Kind {
    name: "hm-ant-miner",
    summary: "hmAnt-Miner: a rule list for a hierarchy of classes, by variance gain.",
    flat: false,
    hierarchical: true,
    reports: &[Metric::Rules, Metric::Terms, Metric::Iterations],
    random: true,
    defaults: "",
    without: "impurity",
    presets: &[("compact", COMPACT)],
    family: family::<RuleSettings>(|values| Box::new(RuleLearner(checked(values)))),
};

const COMPACT: Assignments = "max_rules=13 quality=distance coverage_power=0.39 side=either ants=20 iterations=30 min_rows=30 bins=32 \
     smoothing=30 roulette=plain update=intensive validation_stop=false";

const CLUS_HMC: Kind = Kind {
    name: "clus-hmc",
    summary: "One predictive clustering tree for all classes (Vens and others, 2008).",
    flat: true,
    hierarchical: true,
    reports: &[Metric::Leaves],
    random: false,
    defaults: "",
    without: "",
    presets: &[],
    family: family::<TreeSettings>(|values| trees(values, Layout::AllClasses)),
};

fn trees(values: &Values, layout: Layout) -> Box<dyn Engine> {
    Box::new(TreeLearner { settings: checked(values), layout })
}

pub static KINDS: &[Kind] = &[
    ANN_MINER,
    Kind {
        name: "mlp",
        summary: "A full three-layer network trained by back-propagation: the 2014 paper's baseline, 3L-BP.",
        reports: &[Metric::Connections],
        presets: &[],
        without: "quality power ants iterations convergence converge_on colonies exchange_every ant_epochs ant_rate \
                  inherit density price members",
        family: family::<NeuralSettings>(|values| {
            Box::new(NeuralLearner { settings: checked(values), searches: false })
        }),
        ..ANN_MINER
    },
    Kind {
        name: "ann-committee",
        summary: "Several colonies, each with its own validation rows, whose networks vote.",
        defaults: concat!(modern!(), " members=16 ants=4 iterations=8 density=0.7 hidden=24 ramps=3 decay=4"),
        without: "",
        presets: &[],
        ..ANN_MINER
    },
    HM_ANT_MINER,
    Kind {
        name: "hm-ant-miner-order",
        summary: "hmAntMiner_order: hmAnt-Miner with an orderly roulette, an intensive update and a validation stop.",
        defaults: "roulette=orderly update=intensive validation_stop=true",
        ..HM_ANT_MINER
    },
    Kind {
        name: "ant-miner",
        summary: "Ant-Miner with cAnt-Miner's cuts of numbers: a rule list for one class a row.",
        flat: true,
        hierarchical: false,
        defaults: "impurity=entropy quality=sensitivity-specificity",
        without: "class_weight",
        ..HM_ANT_MINER
    },
    Kind {
        name: "rule-committee",
        summary: "A random forest of predictive clustering trees. Its pheromone makes no measurable difference.",
        flat: true,
        reports: &[Metric::Rules, Metric::Terms],
        without: "",
        presets: &[],
        family: family::<CommitteeSettings>(|values| Box::new(CommitteeLearner(checked(values)))),
        ..HM_ANT_MINER
    },
    CLUS_HMC,
    Kind {
        name: "clus-hsc",
        summary: "A tree for each edge of the hierarchy, on the parent's rows.",
        flat: false,
        without: "class_weight",
        family: family::<TreeSettings>(|values| trees(values, Layout::EachEdge)),
        ..CLUS_HMC
    },
    Kind {
        name: "clus-sc",
        summary: "A tree for each class. A class may get more probability than its parent.",
        flat: false,
        without: "class_weight",
        family: family::<TreeSettings>(|values| trees(values, Layout::EachClass)),
        ..CLUS_HMC
    },
    Kind {
        name: "prior",
        summary: "Predicts each class's share of the training rows, whatever the attributes.",
        flat: true,
        hierarchical: true,
        reports: &[],
        random: false,
        defaults: "",
        without: "",
        presets: &[],
        family: Family { fields: &[], get: |_, _| None, engine: |_| Box::new(Prior) },
    },
];

pub(crate) fn assignments(text: Assignments) -> Vec<(String, Value)> {
    let pairs = text.split_whitespace().filter_map(|pair| pair.split_once('='));
    pairs.map(|(name, value)| (name.to_owned(), Value::from_text(value))).collect()
}

impl Kind {
    pub fn find(name: &str) -> Result<&'static Self, String> {
        let found = KINDS.iter().find(|kind| kind.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| {
            format!("there is no algorithm `{name}`; {}", suggest(name, KINDS.iter().map(|kind| kind.name)))
        })
    }

    pub fn fields(&self) -> impl Iterator<Item = &'static Field> {
        self.family.fields.iter().filter(|field| !self.without.split_whitespace().any(|name| name == field.name))
    }

    pub fn default(&self, name: &str) -> Option<Value> {
        (self.family.get)(&assignments(self.defaults), name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_names_only_real_settings_and_valid_values() {
        for kind in KINDS {
            for (name, value) in kind.presets.iter().map(|preset| preset.1).chain([kind.defaults]).flat_map(assignments)
            {
                assert!((kind.family.get)(&[(name.clone(), value)], &name).is_some(), "{}: {name}", kind.name);
            }
            assert_eq!(kind.fields().count() + kind.without.split_whitespace().count(), kind.family.fields.len());
        }
    }
}
