//! What the tests say of pairs of algorithms, in sentences and tables.

use eciton_export::plain_number;
use eciton_export::terminal::five_digits;
use eciton_stats::{Comparison, Difference, Friedman, Pair, Test};
use itertools::{Itertools, chain};

use crate::Ranking;
use crate::grid::{Entry, Grid};

pub(crate) fn p_value(p: f64) -> String {
    if p < 0.001 { format!("{p:.2e}") } else { format!("{p:.4}") }
}

/// A probability, no more exactly than it is sampled.
pub(crate) fn per_cent(chance: f64) -> String {
    match 100.0 * chance {
        ..0.5 => "<1%".into(),
        99.5.. => ">99%".into(),
        share => format!("{share:.0}%"),
    }
}

impl Ranking {
    /// The test of a pair.
    pub(crate) fn test(&self) -> String {
        match self.comparison.test {
            Some(Test::Wilcoxon) => "Wilcoxon's signed-rank test".into(),
            Some(Test::Ranks) => "The test on mean ranks".into(),
            None => format!("The corrected t-test over {} folds", self.comparison.rows()),
        }
    }

    fn names(&self, pair: &Pair) -> [&str; 2] {
        [pair.a, pair.b].map(|own| &*self.algorithms[own])
    }

    /// What the tests have found, in a sentence each, and their caveats.
    pub fn findings(&self) -> Vec<String> {
        let Comparison { pairs, alpha, control, friedman, .. } = &self.comparison;
        let friedman = friedman.map(|Friedman { statistic, freedom, p }| {
            let test = format!("chi-squared {statistic:.2} on {freedom} degrees of freedom, p = {}", p_value(p));
            format!("Friedman's test over {} datasets: {test}.", self.datasets)
        });
        let differ = pairs.iter().filter(|pair| pair.significant).count();
        let which = control.map_or("pairs apart".into(), |control| format!("others from {}", self.algorithms[control]));
        let holm = format!("{}, with Holm's steps at {alpha}, tells {differ} of {} {which}.", self.test(), pairs.len());
        chain!(friedman, [holm], self.caveats(), self.lack_of_power(None)).collect()
    }

    /// A sentence for each pair of which the mean ranks alone would suggest the wrong winner, and one if pairs differ
    /// though Friedman's test finds nothing.
    pub(crate) fn caveats(&self) -> impl Iterator<Item = String> {
        let Comparison { pairs, friedman, alpha, .. } = &self.comparison;
        let upsets = self.comparison.upsets().map(|pair| {
            let [winner, loser] = self.names(pair);
            format!("By signed ranks {winner} is ahead of {loser}, though not by mean rank.")
        });
        let finds_nothing = self.algorithms.len() > 2 && friedman.is_some_and(|own| own.p > *alpha);
        let is_doubtful = finds_nothing && pairs.iter().any(|pair| pair.significant);
        upsets
            .chain(is_doubtful.then(|| "Friedman's test finds no difference, so do not rely on those of pairs.".into()))
    }

    /// Where "no difference" is due to the test, and not to the scores. With a `winner`, others' steady wins go unmentioned.
    pub(crate) fn lack_of_power(&self, winner: Option<usize>) -> Option<String> {
        let (comparison, datasets) = (&self.comparison, self.datasets);
        let level = p_value(comparison.last_level()?);
        let powerless = comparison.pairs.iter().filter(|pair| comparison.is_powerless(pair)).collect_vec();
        if let Some(least) = powerless.iter().map(|pair| pair.least_p).reduce(f64::min) {
            let (count, all) = (powerless.len(), comparison.pairs.len());
            let pairs = if all == 1 { "the two".into() } else { format!("{count} of the {all} pairs") };
            let fewer = if all > 1 && comparison.control.is_none() { ", or a `control`" } else { "" };
            return Some(format!(
                "On {datasets} datasets the test could never have told {pairs} apart: p cannot fall below {}, and had to reach {level}. That takes more datasets{fewer}.",
                p_value(least)
            ));
        }
        let sweep = comparison
            .sweeps()
            .filter(|pair| winner.is_none_or(|own| own == pair.a))
            .max_by_key(|pair| pair.record[0])?;
        let ([winner, loser], wins) = (self.names(sweep), sweep.record[0]);
        let why = match comparison.test {
            Some(Test::Ranks) if wins < 6 => "so few wins could well be chance".into(),
Some(Test::Ranks) => "the test on mean ranks sees a steady lead only if other algorithms come between. The test `wilcoxon` judges a pair by its own scores".into(),
            _ => format!("its p had to reach {level}"),
        };
        Some(format!("{winner} beats {loser} on {wins} of {datasets} datasets and loses on none, yet {why}."))
    }

    /// Of the pairs that `shows` takes. Only a significant winner is bold.
    pub(crate) fn pairs(&self, shows: impl Fn(&Pair) -> bool) -> Grid {
        let line = |pair: &Pair| {
            let [a, b] = self.names(pair).map(String::from);
            let [ahead, behind] = if pair.is_tie { [format!("{a} = {b}"), "(a tie)".into()] } else { [a, b] };
            let differ = match () {
                () if pair.significant => "yes",
                () if self.comparison.is_powerless(pair) => "cannot tell",
                () => "no",
            };
            let cells = [
                behind,
                pair.record.iter().join(" / "),
                p_value(pair.p),
                format!("{:.5}", pair.threshold),
                differ.into(),
            ];
            chain!([Entry { strong: pair.significant, ..ahead.into() }], cells.map(Entry::from)).collect()
        };
        let header = ["ahead", "behind", "wins / ties / losses", "p", "threshold", "differ"];
        Grid::new(
            self.findings().join(" "),
            header,
            2,
            self.comparison.pairs.iter().filter(|pair| shows(pair)).map(line),
        )
    }

    /// With the places that tell the larger leads apart.
    pub(crate) fn lead(&self, lead: f64) -> String {
        match self.differences.iter().fold(0.0, |most, own| own.estimate.abs().max(most)) {
            0.0 | 1e-3..1.0 => format!("{lead:.4}"),
            1.0..1e6 => format!("{lead:.2}"),
            _ => five_digits(lead),
        }
    }

    pub(crate) fn level(&self) -> String {
        format!("{}% interval", plain_number(100.0 * (1.0 - self.comparison.alpha)))
    }

    /// Likewise, their differences.
    pub(crate) fn leads(&self, shows: impl Fn(&Pair) -> bool) -> Option<Grid> {
        let (lead, test) = match self.comparison.test {
            Some(_) => ("the Hodges-Lehmann estimate over datasets", "signed-rank test"),
            None => ("the mean over folds", "correlated t-test"),
        };
        let region = match self.rope? {
            0.0 => "With no `rope`, any difference counts.".into(),
            rope => format!("A difference of less than {} counts as equivalent.", plain_number(rope)),
        };
        let caption = format!(
            "How much better a is than b: {lead}, with an interval for that pair alone. The probabilities are those of the Bayesian {test}. {region}"
        );
        let line = |(pair, Difference { estimate, interval, chances }): (&Pair, &Difference)| {
            let interval = interval.map_or("-".into(), |ends| ends.map(|end| self.lead(end)).join(" to "));
            let numbers = chain!([self.lead(*estimate), interval], chances.map(per_cent));
            self.names(pair).map(String::from).into_iter().chain(numbers).map(Entry::from).collect()
        };
        let header = ["a", "b", "lead of a", &self.level(), "a is better", "equivalent", "b is better"];
        let body = self.comparison.pairs.iter().zip(&self.differences).filter(|(pair, _)| shows(pair)).map(line);
        Grid::new(caption, header, 2, body).unless_empty()
    }
}
