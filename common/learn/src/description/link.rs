//! From a network's outputs to the probabilities of classes in a hierarchy.

use eciton_data::Schema;
use serde::{Deserialize, Serialize};

/// How a class gets its probability: as its share of one parent's, and never above another parent's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// `None` for a top class.
    pub parent: Option<u32>,
    pub share: Share,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Share {
    /// The value of this output neuron.
    Output(u32),
    Fixed(f64),
}

impl Link {
    /// Fills in the probabilities of one row's classes. If it has only one, they are divided by their sum.
    pub fn follow(links: &[Self], schema: &Schema, output: impl Fn(usize) -> f32, probabilities: &mut [f64]) {
        for (class, link) in links.iter().enumerate() {
            let share = match link.share {
                Share::Output(neuron) => output(neuron as usize).into(),
                Share::Fixed(share) => share,
            };
            let own = link.parent.map_or(share, |parent| share * probabilities[parent as usize]);
            let parents = schema.parents(class).iter().map(|&parent| probabilities[parent as usize]);
            probabilities[class] = parents.fold(own, f64::min);
        }
        if schema.target().has_one_class() {
            let sum = probabilities.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            probabilities.iter_mut().for_each(|own| *own /= sum);
        }
    }

    /// Whether there is one for each class, and each names a parent and an output that exist.
    pub fn fit(links: &[Self], schema: &Schema, outputs: usize) -> bool {
        let fits = |(class, link): (usize, &Self)| {
            link.parent.is_none_or(|parent| schema.parents(class).contains(&parent))
                && match link.share {
                    Share::Output(neuron) => (neuron as usize) < outputs,
                    Share::Fixed(share) => (0.0..=1.0).contains(&share),
                }
        };
        links.len() == schema.class_names().len() && links.iter().enumerate().all(fits)
    }
}
