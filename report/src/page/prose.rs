//! The page's sentences for a paper: the verdict, and the method.

use std::collections::BTreeSet;

use eciton_stats::{Comparison, Pair, Test};
use eciton_study::{Plan, PlannedDataset, Snapshot};
use itertools::Itertools;

use crate::costs::Costs;
use crate::summary::p_value;
use crate::{Ranking, Summary};

/// More algorithms than this are counted, and not named.
const NAMED: usize = 4;

struct Standings<'a> {
    summary: &'a Summary,
    ranking: Ranking,
    /// Those with the best mean rank, and the others in their order.
    leaders: Vec<usize>,
    others: Vec<usize>,
}

/// Which algorithm is best, whether its lead is significant, and what it costs.
pub fn verdict(summary: &Summary, costs: Option<&Costs>) -> String {
    let Some(ranking) = summary.ranking() else {
        return "No algorithm can be called the best: there is no dataset on which all have a final score.".into();
    };
    let (order, ranks) = (ranking.comparison.order(), &ranking.comparison.mean_ranks);
    let (leaders, others) = order.iter().partition(|&&each| ranks[each] == ranks[order[0]]);
    let standings = Standings { summary, ranking, leaders, others };
    let cost = costs.and_then(|costs| standings.cost(costs));
    [Some(standings.lead()), standings.other_mean(), standings.significance(), cost].iter().flatten().join(" ")
}

impl Standings<'_> {
    fn names(&self, algorithms: &[usize], conjunction: &str) -> String {
        list(algorithms.iter().map(|&each| &self.ranking.algorithms[each]), conjunction)
    }

    fn lead(&self) -> String {
        let (ranked, all, best) = (self.summary.ranked(), self.summary.datasets.len(), self.leaders[0]);
        let scope = match ranked[..] {
            [only] if all == 1 => format!("On {}", self.summary.datasets[only]),
            [only] => format!("On {}, the only one of {all} datasets with all scores", self.summary.datasets[only]),
            _ if ranked.len() == all => format!("Over {all} datasets"),
            _ => format!("Over the {} of {all} datasets with all scores", ranked.len()),
        };
        let (names, algorithms) = (self.names(&self.leaders, "and"), self.ranking.algorithms.len());
        let mean = |(metric, means): (_, Vec<f64>)| format!("a mean {metric} of {}", self.summary.format(means[best]));
        let scores = list(self.summary.means().into_iter().map(mean), "and");
        let rank = self.ranking.comparison.mean_ranks[best];
        let rank = format!("mean rank, {rank:.2} among {}", count(algorithms, "algorithm"));
        match (ranked.len(), self.leaders.len()) {
            _ if algorithms == 1 => format!("{scope}, {names} had {scores}."),
            (1, 1) => {
                let (second, means) = (self.others[0], &self.ranking.means);
                let behind = format!("{} for {}", self.summary.format(means[second]), self.ranking.algorithms[second]);
                format!("{scope}, {names} was the best, with {scores} against {behind}.")
            }
            (1, _) => format!("{scope}, {names} tied for the best, with {scores}."),
            (_, 1) => format!("{scope}, {names} had the best {rank}, with {scores}."),
            _ => format!("{scope}, {names} tied for the best {rank}."),
        }
    }

    /// Names the algorithm with the best mean, if that is not the one with the best mean rank.
    fn other_mean(&self) -> Option<String> {
        let [(metric, means)] = <[_; 1]>::try_from(self.summary.means()).ok()?;
        let sign = if self.summary.higher_is_better[self.summary.ranked()[0]] { 1.0 } else { -1.0 };
        let by_mean = |a: &&usize, b: &&usize| (sign * means[**a]).total_cmp(&(sign * means[**b]));
        let (&leader, &other) = (self.leaders.iter().max_by(by_mean)?, self.others.iter().max_by(by_mean)?);
        let (mean, name) = (self.summary.format(means[other]), &self.ranking.algorithms[other]);
        (by_mean(&&other, &&leader).is_gt() && mean != self.summary.format(means[leader]))
            .then(|| format!("The best mean {metric}, {mean}, was that of {name}."))
    }

    fn significance(&self) -> Option<String> {
        let (comparison, best) = (&self.ranking.comparison, self.leaders[0]);
        if self.summary.tested().is_none() {
            let untested = "The lead was not tested, since the tests need several datasets.";
            return self.others.first().map(|_| untested.into());
        }
        if comparison.test == Test::Wilcoxon {
            return Some(self.signed_ranks(&comparison.pairs[0]));
        }
        let beats =
            |other: usize| comparison.pairs.iter().any(|pair| pair.significant && (pair.a, pair.b) == (best, other));
        let (beaten, level): (Vec<usize>, Vec<usize>) = self.others.iter().partition(|&&other| beats(other));
        let friedman = format!("Friedman's test, p = {}", p_value(comparison.friedman.p));
        if comparison.friedman.p > comparison.alpha {
            return Some(format!("The differences were not significant ({friedman})."));
        }
        let some = |algorithms: &[usize], conjunction| match algorithms.len() {
            ..=NAMED => self.names(algorithms, conjunction),
            all if all == self.others.len() => format!("all {all} others"),
            part => format!("{part} of the {} others", self.others.len()),
        };
        let finding = match (&beaten[..], &level[..]) {
            ([], _) => "The algorithms differed, but the lead was not significant over any one of the others".into(),
            (_, []) => format!("The lead was significant over {}", some(&beaten, "and")),
            _ => format!("The lead was significant over {}, but not over {}", some(&beaten, "and"), some(&level, "or")),
        };
        Some(format!("{finding} ({friedman}; pairs with Holm's correction at {}).", comparison.alpha))
    }

    /// Of two algorithms. The test names its own winner, which may have won fewer datasets by more.
    fn signed_ranks(&self, pair: &Pair) -> String {
        let [winner, loser] = [pair.a, pair.b].map(|each| &self.ranking.algorithms[each]);
        let finding = match (pair.significant, self.leaders == [pair.a]) {
            (false, _) => "The difference was not significant".into(),
            (true, true) => format!("The lead over {loser} was significant"),
            (true, false) => format!("Yet {winner} won by more, and was significantly better than {loser}"),
        };
        format!("{finding} (Wilcoxon's signed-rank test, p = {}).", p_value(pair.p))
    }

    fn cost(&self, costs: &Costs) -> Option<String> {
        let all = costs.in_words(&self.summary.ranked());
        let cost = |algorithm: usize| {
            let [size, seconds] = all.get(algorithm)?.clone();
            let parts = size.into_iter().chain(seconds.map(|seconds| format!("{seconds} CPU seconds")));
            Some((&self.ranking.algorithms[algorithm], list(parts, "and"))).filter(|(_, cost)| !cost.is_empty())
        };
        let mut known = self.leaders.iter().chain(&self.others).filter_map(|&each| cost(each));
        let (name, own) = known.next()?;
        let next = known.next().map(|(name, cost)| format!(", against {cost} for {name}")).unwrap_or_default();
        Some(format!("On average a run of {name} needed {own}{next}."))
    }
}

fn protocol(plan: &Plan) -> String {
    let split = |dataset: &PlannedDataset| match dataset.folds {
        None => "a held-out test set".into(),
        Some(folds) if dataset.has_own_folds => format!("cross-validation on {folds} given folds"),
        Some(folds) if dataset.has_times => {
            format!("{folds} folds in time, each tested on later rows than it learnt from")
        }
        Some(folds) if dataset.has_groups => format!("{folds}-fold cross-validation that kept groups together"),
        Some(folds) => format!("{folds}-fold cross-validation"),
    };
    let splits = list(BTreeSet::<String>::from_iter(plan.datasets.iter().map(split)), "or");
    let folded = plan.datasets.iter().filter(|dataset| dataset.folds.is_some());
    let are_new = BTreeSet::from_iter(
        folded.map(|dataset| plan.protocol.reshuffle && !dataset.has_own_folds && !dataset.has_times),
    );
    let folds = match Vec::from_iter(are_new)[..] {
        [] => "",
        [false] => " on the same folds",
        [true] => " on new folds",
        _ => " on new folds unless they were given",
    };
    match plan.protocol.repeats {
        1 => splits,
        repeats => format!("{splits}, repeated {repeats} times{folds}"),
    }
}

/// How the study was run and tested.
pub fn method(snapshot: &Snapshot, ranking: Option<&Ranking>) -> String {
    let plan = &snapshot.plan;
    let mut text = format!(
        "Eciton scored {} on {} by {}, with {} (seed {}{}).",
        count(plan.algorithms.len(), "algorithm"),
        count(plan.datasets.len(), "dataset"),
        plan.metric_name(),
        protocol(plan),
        plan.seed,
        if plan.algorithms.len() > 1 { "; all of them had the same test rows" } else { "" },
    );
    if snapshot.finished() < snapshot.runs.len() {
        text += &format!(" Only {} of the {} runs have finished.", snapshot.finished(), snapshot.runs.len());
    }
    if plan.datasets.iter().any(|dataset| dataset.size.is_weighted) {
        text += " Row weights counted in training and in every metric.";
    }
    if plan.is_tuned() || plan.searches() {
        let tuned = plan.algorithms.iter().filter(|each| each.tune.is_some() || each.searches).map(|each| &each.name);
        text += &format!(" Settings of {} were chosen within each run's training rows.", list(tuned, "and"));
    }
    if !plan.published.is_empty() {
        let names = list(plan.published.iter().map(|each| &each.name), "and");
        text += &format!(" The scores of {names} are copied, and come from other folds.");
    }
    let tests = |Ranking { comparison: Comparison { test, alpha, .. }, .. }: &Ranking| match test {
        Test::Wilcoxon => {
            format!(" The datasets' mean scores were compared by Wilcoxon's signed-rank test at {alpha}.")
        }
        Test::MeanRanks => format!(
            " Mean scores were ranked within each dataset and compared by Friedman's test, and then all pairs by their mean ranks, with Holm's correction at {alpha} (Demšar, 2006)."
        ),
    };
    text + &ranking.map(tests).unwrap_or_default()
}

pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// As in "a, b and c".
pub fn list(items: impl IntoIterator<Item = impl Into<String>>, conjunction: &str) -> String {
    let mut items = Vec::from_iter(items.into_iter().map(Into::into));
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Stat;

    /// Each row has the accuracies of the algorithms a, b and so on.
    fn of(rows: &[&[f64]]) -> String {
        let stats = rows.iter().map(|row| row.iter().map(|&own| Stat::given((!own.is_nan()).then_some(own))).collect());
        let summary = Summary {
            metric: "accuracy".into(),
            metrics: vec!["accuracy".into(); rows.len()],
            higher_is_better: vec![true; rows.len()],
            datasets: (0..rows.len()).map(|number| format!("d{number}")).collect(),
            algorithms: ('a'..).take(rows[0].len()).map(String::from).collect(),
            stats: stats.collect(),
            places: Some(2),
        };
        verdict(&summary, None)
    }

    #[test]
    fn a_lead_is_called_significant_only_where_the_tests_find_it_so() {
        let row: &[f64] = &[0.5, 0.9, 0.7];
        let text = of(&[row; 5]);
        assert!(text.starts_with(
            "Over 5 datasets, b had the best mean rank, 1.00 among 3 algorithms, with a mean accuracy of 0.90."
        ));
        assert!(text.contains("significant over a, but not over c (Friedman's test, p = 0.0067;"), "{text}");
        assert!(of(&[row; 20]).contains("The lead was significant over c and a ("));
        assert!(of(&[row, row, row, &[0.0, 0.1, 0.9]]).contains("The best mean accuracy, 0.75, was that of c."));
        assert!(of(&[row; 2]).contains("The differences were not significant"));
        assert!(of(&[&row[..2]; 3]).contains("The difference was not significant"));
        assert!(of(&[&row[..2]; 12]).contains("The lead over a was significant"));
    }

    #[test]
    fn a_winner_by_signed_ranks_is_named_even_if_it_does_not_lead() {
        let (narrow, wide): (&[f64], &[f64]) = (&[0.51, 0.5], &[0.1, 0.9]);
        for wins in [30, 31] {
            let text = of(&[vec![narrow; wins], vec![wide; 30]].concat());
            assert!(text.contains("Yet b won by more, and was significantly better than a"), "{text}");
        }
    }

    #[test]
    fn ties_gaps_and_one_dataset_are_called_what_they_are() {
        assert!(of(&[&[0.9, 0.5, 0.1], &[0.5, 0.9, 0.1]]).contains("a and b tied for the best mean rank, 1.50"));
        assert_eq!(of(&[&[0.5, 0.5]]), "On d0, a and b tied for the best, with a mean accuracy of 0.50.");
        let text = of(&[&[0.5, 0.6], &[0.9, f64::NAN]]);
        assert!(
            text.starts_with("On d0, the only one of 2 datasets with all scores, b was") && text.contains("not tested")
        );
        assert!(of(&[&[0.9, f64::NAN]]).starts_with("No algorithm can be called the best"));
    }
}
