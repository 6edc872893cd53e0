//! A dataset's rows by their names, and the hits between them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Dataset, Hit, Hits, Target, key_of};

impl Dataset {
    /// Gives the rows their names. Only hits and a hierarchy of terms have a use for those.
    pub fn name_rows(&mut self, names: &[String], hits: Option<Arc<Hits>>) {
        if hits.is_some() || self.schema.target() == Target::Hierarchy {
            self.names = names.iter().map(|name| key_of(name)).collect();
        }
        self.hits = hits;
    }

    /// None if the data has no hits.
    pub fn hits_of(&self, row: usize) -> impl Iterator<Item = Hit<&str>> {
        self.hits.iter().flat_map(move |hits| hits.of(&self.names[row]))
    }

    /// How many training rows have a hit on a training row, and how many test rows.
    pub fn rows_with_hits(&self) -> [usize; 2] {
        let known = FxHashSet::from_iter(self.names.iter().take(self.training_rows()).map(String::as_str));
        let has_hit = |&row: &usize| self.hits_of(row).any(|hit| known.contains(hit.protein));
        [0..self.training_rows(), self.training_rows()..self.rows()].map(|rows| rows.filter(has_hit).count())
    }

    /// For each row, its hits among the rows that could be trained on while it is held out: those of other groups, and of
    /// earlier times.
    pub fn held_out_hits<'a>(&'a self) -> impl Fn(usize) -> Vec<Hit<&'a str>> {
        let (rows, partition) = (FxHashMap::from_iter(self.names.iter().map(String::as_str).zip(0..)), &self.partition);
        move |row| {
            let is_apart = |other: usize| {
                partition.groups.as_ref().is_none_or(|of| of[other] != of[row])
                    && partition.times.as_ref().is_none_or(|of| of[other] < of[row])
            };
            self.hits_of(row).filter(|hit| rows.get(hit.protein).is_some_and(|&other| is_apart(other))).collect()
        }
    }

    /// Makes one group of any two training rows that a hit of this identity links, and so of chains of such rows.
    pub fn group_similar(&mut self, identity: f64) {
        let training = self.training_rows();
        let (mut firsts, mut leaders) = (FxHashMap::default(), Vec::from_iter(0..self.rows()));
        let mut links = Vec::from_iter((0..training).map(|row| (row, *firsts.entry(&*self.names[row]).or_insert(row))));
        for row in 0..training {
            let similar = self.hits_of(row).filter(|hit| hit.identity >= identity);
            links.extend(similar.filter_map(|hit| Some((row, *firsts.get(hit.protein)?))));
        }
        let mut of_groups = FxHashMap::default();
        let groups = self.partition.groups.iter().flatten().take(training);
        links.extend(groups.enumerate().map(|(row, group)| (row, *of_groups.entry(group).or_insert(row))));
        for (one, other) in links {
            let [one, other] = [one, other].map(|row| leader(&mut leaders, row));
            leaders[one.max(other)] = one.min(other);
        }
        let mut numbers = FxHashMap::default();
        let number = |row| {
            let next = numbers.len() as u32;
            *numbers.entry(leader(&mut leaders, row)).or_insert(next)
        };
        self.partition.groups = Some((0..self.rows()).map(number).collect());
    }
}

/// The first row of a row's group. The way to it is halved, for the next time.
fn leader(leaders: &mut [usize], mut row: usize) -> usize {
    while leaders[row] != row {
        leaders[row] = leaders[leaders[row]];
        row = leaders[row];
    }
    row
}
