//! Training proteins that vote on the classes of the proteins that have hits on them.

use eciton_data::{Dataset, Hit, Hits};
use serde::{Deserialize, Serialize};

use crate::invalid::Invalid;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Voter {
    name: String,
    /// Ascending, with their ancestors.
    classes: Vec<u32>,
    weight: f64,
}

/// They revise what a model has made of a row's attributes, which counts as one vote among theirs. So a protein with
/// no hit keeps that prediction, and one with strong hits takes theirs. Model files hold it as it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Voters {
    /// Sorted by name.
    proteins: Vec<Voter>,
    /// A hit has `(its bit score / bits)^power` votes.
    pub bits: f64,
    pub power: f64,
    /// The part of a prediction that is put to the vote.
    pub share: f64,
}

impl Voters {
    /// The first row of a name stands for it.
    pub fn new(training: &Dataset, bits: f64, power: f64) -> Self {
        let voter = |(row, name): (usize, &String)| Voter {
            name: name.clone(),
            classes: training.labels().of(row).to_vec(),
            weight: training.weights.of(row),
        };
        let mut proteins = Vec::from_iter(training.names.iter().enumerate().map(voter));
        proteins.sort_by(|a, b| a.name.cmp(&b.name));
        proteins.dedup_by(|a, b| a.name == b.name);
        Self { proteins, bits, power, share: 1.0 }
    }

    pub fn count(&self) -> usize {
        self.proteins.len()
    }

    fn find<'a>(&self, hits: impl IntoIterator<Item = Hit<&'a str>>) -> impl Iterator<Item = (&Voter, Hit<&'a str>)> {
        hits.into_iter().filter_map(|hit| {
            let place = self.proteins.binary_search_by(|voter| voter.name.as_str().cmp(hit.protein));
            Some((&self.proteins[place.ok()?], hit))
        })
    }

    /// Refuses hits that are all on other proteins.
    pub fn check(&self, hits: &Hits) -> Result<(), Invalid> {
        let is_useless = hits.all().next().is_some() && self.find(hits.all()).next().is_none();
        let first = self.proteins.first().filter(|_| is_useless);
        first.map_or(Ok(()), |first| {
            Err(Invalid(hits.misfit(&first.name) + ", or give an empty file if they have no hits"))
        })
    }

    /// Revises one row's probabilities. Returns whether any of its hits is on a voter.
    pub fn vote<'a>(&self, hits: impl IntoIterator<Item = Hit<&'a str>>, probabilities: &mut [f64]) -> bool {
        let strength = |hit: Hit<_>| libm::pow(hit.bits / self.bits, self.power);
        let votes = Vec::from_iter(self.find(hits).map(|(voter, hit)| (voter, voter.weight * strength(hit))));
        let all: f64 = votes.iter().map(|own| own.1).sum();
        let worth = self.share / (1.0 + all);
        probabilities.iter_mut().for_each(|own| *own *= 1.0 - worth * all);
        for (voter, own) in &votes {
            for &class in &voter.classes {
                probabilities[class as usize] = (probabilities[class as usize] + worth * own).min(1.0);
            }
        }
        !votes.is_empty()
    }

    /// The first of some hits whose voter has a class.
    pub fn nearest<'a>(&self, hits: impl IntoIterator<Item = Hit<&'a str>>, class: usize) -> Option<Hit<&'a str>> {
        self.find(hits).find(|(voter, _)| voter.classes.binary_search(&(class as u32)).is_ok()).map(|own| own.1)
    }

    pub fn fits(&self, classes: usize) -> bool {
        let fits = |voter: &Voter| voter.classes.iter().all(|&class| (class as usize) < classes) && voter.weight >= 0.0;
        self.proteins.iter().all(fits)
            && self.proteins.is_sorted_by(|a, b| a.name < b.name)
            && self.bits >= 1.0
            && (0.0..=10.0).contains(&self.power)
            && (0.0..=1.0).contains(&self.share)
    }
}
