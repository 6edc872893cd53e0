//! What a model knows of its training rows by name: which they were, and how they vote among a later row's hits.

use eciton_data::words::count;
use eciton_data::{Dataset, Hit, Hits, TOO_GOOD, hash, quote};
use eciton_learn::{Invalid, Voters, ensure};

use super::file::ModelFile;

/// Its 52 bits fit a number in any reader of JSON.
fn name_hash(name: &str) -> u64 {
    u64::from_str_radix(&hash(name.as_bytes())[..13], 16).expect("a hash is hexadecimal")
}

impl ModelFile {
    pub fn voters(&self) -> Option<&Voters> {
        self.model.voters()
    }

    /// Revises one row's outputs by its hits, if it has voters. Returns whether any of them has voted.
    pub fn vote<'a>(&self, hits: impl IntoIterator<Item = Hit<&'a str>>, outputs: &mut [f64]) -> bool {
        self.voters().is_some_and(|voters| voters.vote(hits, outputs))
    }

    /// Refuses to go without the hits that it needs, or with hits on other proteins.
    pub fn check_hits(&self, hits: Option<&Hits>) -> Result<(), Invalid> {
        let lack = || {
            Invalid("the model needs `hits` (--hits): align these proteins against those that it was trained on".into())
        };
        self.voters().map_or(Ok(()), |voters| voters.check(hits.ok_or_else(lack)?))
    }

    /// Refuses `what` if its attributes alone do not give its predictions.
    pub fn refuse_voters(&self, what: &str) -> Result<(), Invalid> {
        let advice = "train one without `hits`, or see the evidence of `predict --top`";
        ensure(self.voters().is_none(), &format!("the model votes among hits, and so has no {what}; {advice}"))
    }

    /// A notice of how many later rows have a hit that counts.
    pub fn hits_notice(&self, voted: usize, rows: usize) -> String {
        match self.voters() {
            Some(_) if voted == 0 => {
                "no row has a hit on a training protein; are these rows the queries of the `hits`?".into()
            }
            Some(_) => format!("a hit on a training protein is known for {voted} of {}", count(rows, "rows")),
            None => "`hits` does nothing; only `neighbours` and a blend that was trained with hits read them".into(),
        }
    }

    /// Likewise, of the rows that it is to be scored on, if they have hits.
    pub fn hits_notice_of(&self, dataset: &Dataset) -> Option<String> {
        let mut outputs = vec![0.0; self.classes().len()];
        let voted = (0..dataset.rows()).filter(|&row| self.vote(dataset.hits_of(row), &mut outputs));
        dataset.hits.as_ref().map(|_| self.hits_notice(voted.count(), dataset.rows()))
    }

    pub(crate) fn remember_rows(&mut self, dataset: &Dataset, train: &[u32]) {
        let names = train.iter().filter_map(|&row| dataset.names.get(row as usize));
        self.trained_on = names.map(|name| name_hash(name)).collect();
        self.trained_on.sort_unstable();
        self.trained_on.dedup();
    }

    /// A notice if it was trained on some of the rows that it is to be scored on.
    pub fn leak_notice(&self, dataset: &Dataset) -> Option<String> {
        let known =
            Vec::from_iter(dataset.names.iter().filter(|name| self.trained_on.binary_search(&name_hash(name)).is_ok()));
        let (rows, first) = (count(dataset.rows(), "rows"), quote(known.first()?));
        Some(format!(
            "the model was trained on {} of the {rows}, such as {first}, so its scores {TOO_GOOD}",
            known.len()
        ))
    }
}
