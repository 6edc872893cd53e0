//! What a row's name adds to its prediction: the votes of its hits, and the terms that are known of it already.

use std::collections::HashMap;

use eciton_data::words::count;
use eciton_data::{Hit, Hits};
use eciton_formats::{Annotations, Options, read_hits};
use eciton_runs::ModelFile;

use crate::cli::{Failure, Result};

pub struct Proteins<'a> {
    model: &'a ModelFile,
    hits: Option<Hits>,
    known: Option<Annotations>,
    /// The model's classes by name.
    classes: HashMap<&'a str, usize>,
    /// How many rows there were, how many had a vote, and how many had known terms.
    counts: [usize; 3],
}

impl<'a> Proteins<'a> {
    /// The `annotations` of the options are those that are known.
    pub fn new(model: &'a ModelFile, options: &Options) -> Result<Self> {
        let hits = options.hits.as_ref().map(|input| read_hits(input, options)).transpose()?;
        model.check_hits(hits.as_ref()).map_err(Failure::input)?;
        let known = options.annotations.as_ref().map(|input| Annotations::read(input, options, Some(&model.schema)));
        Ok(Self {
            model,
            hits,
            known: known.transpose()?,
            classes: model.classes().iter().map(String::as_str).zip(0..).collect(),
            counts: [0; 3],
        })
    }

    /// Has a row's hits vote on its outputs, and sets those of its known terms to 0, so that they are not listed.
    pub fn revise(&mut self, name: &str, outputs: &mut [f64]) {
        let has_voted = self.model.vote(self.hits.iter().flat_map(|hits| hits.of(name)), outputs);
        let known = Vec::from_iter(self.known.iter_mut().flat_map(|known| known.of(name)));
        known.iter().filter_map(|term| self.classes.get(term)).for_each(|&class| outputs[class] = 0.0);
        let [rows, voted, studied] = self.counts;
        self.counts = [rows + 1, voted + usize::from(has_voted), studied + usize::from(!known.is_empty())];
    }

    /// A row's best hit on a training protein that has a class.
    pub fn nearest(&self, name: &str, class: usize) -> Option<Hit<&str>> {
        self.model.voters()?.nearest(self.hits.as_ref()?.of(name), class)
    }

    pub fn notices(&self) -> Vec<String> {
        let ([rows, voted, studied], mut notices) = (self.counts, Vec::new());
        notices.extend(self.hits.as_ref().map(|_| self.model.hits_notice(voted, rows)));
        if let Some(known) = &self.known {
            notices.extend_from_slice(known.notices());
            notices.push(format!("known terms are left out for {studied} of {}", count(rows, "rows")));
        }
        notices
    }
}
