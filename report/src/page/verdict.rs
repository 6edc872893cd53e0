//! Which algorithm is best, worded for a paper.

use eciton_export::plain_number;
use eciton_stats::{Difference, Pair, Test};
use itertools::Itertools;

use super::prose::{count, list};
use crate::costs::Costs;
use crate::pairs::{p_value, per_cent};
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
pub fn verdict(summary: &Summary, tested: Option<&Ranking>, costs: Option<&Costs>) -> String {
    let Some(ranking) = summary.ranking() else {
        let has_none = |own: &usize| summary.stats.iter().all(|row| row[*own].complete().is_none());
        let lacking =
            Vec::from_iter((0..summary.algorithms.len()).filter(has_none).map(|own| &summary.algorithms[own]));
        let is_few = (1..=NAMED.min(summary.algorithms.len() - 1)).contains(&lacking.len());
        let who = if is_few { format!(" There is none at all for {}.", list(lacking, "or")) } else { String::new() };
        return format!(
            "No algorithm can be called the best: there is no dataset on which all have a final score.{who}"
        );
    };
    let (order, ranks) = (ranking.comparison.order(), &ranking.comparison.mean_ranks);
    let (leaders, others) = order.iter().partition(|&&each| ranks[each] == ranks[order[0]]);
    let standings = Standings { summary, ranking, leaders, others };
    let cost = costs.and_then(|costs| standings.cost(costs));
    let has_untested = tested.is_some_and(|own| own.comparison.mean_ranks.len() < own.algorithms.len());
    let published = has_untested
        .then(|| "Published scores have no folds, so the tests are only among the algorithms that were run.".into());
    let untested = || {
        standings
            .others
            .first()
            .filter(|_| !has_untested)
            .map(|_| "The lead was not tested: that takes several datasets, or the folds of one.".into())
    };
    let tested = tested.filter(|own| standings.leaders[0] < own.comparison.mean_ranks.len());
    let significance = tested.map(|own| standings.significance(own)).or_else(untested);
    [
        Some(standings.lead()),
        standings.other_mean(),
        published,
        significance,
        tested.and_then(|own| standings.margin(own)),
        cost,
    ]
    .iter()
    .flatten()
    .join(" ")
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
            (_, 1) if self.summary.has_several_units() => format!("{scope}, {names} had the best {rank}."),
            (_, 1) => format!("{scope}, {names} had the best {rank}, with {scores}."),
            _ => format!("{scope}, {names} tied for the best {rank}."),
        }
    }

    /// Names the algorithm with the best mean, if that is not the one with the best mean rank.
    fn other_mean(&self) -> Option<String> {
        let [(metric, means)] =
            <[_; 1]>::try_from(self.summary.means()).ok().filter(|_| !self.summary.has_several_units())?;
        let sign = if self.summary.higher_is_better[self.summary.ranked()[0]] { 1.0 } else { -1.0 };
        let by_mean = |a: &&usize, b: &&usize| (sign * means[**a]).total_cmp(&(sign * means[**b]));
        let (&leader, &other) = (self.leaders.iter().max_by(by_mean)?, self.others.iter().max_by(by_mean)?);
        let (mean, name) = (self.summary.format(means[other]), &self.ranking.algorithms[other]);
        (by_mean(&&other, &&leader).is_gt() && mean != self.summary.format(means[leader]))
            .then(|| format!("The best mean {metric}, {mean}, was that of {name}."))
    }

    fn significance(&self, tested: &Ranking) -> String {
        let (comparison, best) = (&tested.comparison, self.leaders[0]);
        if let ([pair], Some(Test::Wilcoxon)) = (&comparison.pairs[..], comparison.test) {
            return self.signed_ranks(pair);
        }
        let test = tested.test().replacen("The", "the", 1);
        let how = match (comparison.friedman, &comparison.pairs[..]) {
            (Some(friedman), _) if friedman.p > comparison.alpha => {
                return format!("The differences were not significant (Friedman's test, p = {}).", p_value(friedman.p));
            }
            (Some(friedman), _) => format!(
                "Friedman's test, p = {}; pairs with Holm's correction at {}",
                p_value(friedman.p),
                comparison.alpha
            ),
            (None, [pair]) => format!("{test}, p = {}", p_value(pair.p)),
            (None, _) => format!("{test}, with Holm's correction at {}", comparison.alpha),
        };
        let beats =
            |a: usize, b: usize| comparison.pairs.iter().any(|pair| pair.significant && (pair.a, pair.b) == (a, b));
        let subject = comparison.control.unwrap_or(best);
        let others = comparison.order().into_iter().filter(|&own| own != subject).collect_vec();
        let some = |algorithms: &[usize], conjunction| match algorithms.len() {
            ..=NAMED => self.names(algorithms, conjunction),
            all if all == others.len() => format!("all {all} others"),
            part => format!("{part} of the {} others", others.len()),
        };
        let (beaten, rest): (Vec<usize>, Vec<usize>) = others.iter().partition(|&&other| beats(subject, other));
        let (better, level): (Vec<usize>, Vec<usize>) = rest.iter().partition(|&&other| beats(other, subject));
        let finding = match (&beaten[..], &level[..]) {
            _ if subject != best || !better.is_empty() => {
                let parts = [
                    ("significantly worse than", better, "and"),
                    ("significantly better than", beaten, "and"),
                    ("not told apart from", level, "or"),
                ];
                let parts = parts
                    .iter()
                    .filter(|part| !part.1.is_empty())
                    .map(|(how, who, and)| format!("{how} {}", some(who, and)));
                let role = if comparison.control.is_some() { "As the control, " } else { "Pair by pair, " };
                format!("{role}{} was {}", self.ranking.algorithms[subject], parts.collect_vec().join("; "))
            }
            ([], [_]) => format!("The lead over {} was not significant", some(&level, "or")),
            ([], _) if comparison.friedman.is_none() => format!(
                "The lead was not significant over {}",
                some(&level, "or").replacen("all ", "any of the ", usize::from(level.len() > NAMED))
            ),
            ([], _) => "The algorithms differed, but the lead was not significant over any one of the others".into(),
            (_, []) => format!("The lead was significant over {}", some(&beaten, "and")),
            _ => format!("The lead was significant over {}, but not over {}", some(&beaten, "and"), some(&level, "or")),
        };
        format!("{finding} ({how}).")
    }

    /// How far the best is from the control, or else from the next.
    fn margin(&self, tested: &Ranking) -> Option<String> {
        let (comparison, best) = (&tested.comparison, self.leaders[0]);
        let other = comparison.control.into_iter().chain(comparison.order()).find(|&own| own != best)?;
        let mut all = comparison.pairs.iter().zip(&tested.differences);
        let (pair, Difference { estimate, interval, chances }) =
            all.find(|(pair, _)| [(best, other), (other, best)].contains(&(pair.a, pair.b)))?;
        let interval =
            interval.map(|ends| format!(" ({} {})", tested.level(), ends.map(|end| tested.lead(end)).join(" to ")));
        let ([a, b], [better, equivalent, _]) =
            ([pair.a, pair.b].map(|own| &tested.algorithms[own]), chances.map(per_cent));
        let chances = match tested.rope? {
            0.0 => format!("better is {better}"),
            rope => format!(
                "better by over {} is {better}, and that the two are within that {equivalent}",
                plain_number(rope)
            ),
        };
        Some(format!(
            "The lead of {a} over {b} was {}{}; the probability that it is {chances}.",
            tested.lead(*estimate),
            interval.unwrap_or_default()
        ))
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
        // Sizes in different units are not set against each other.
        let has_one_unit = self
            .leaders
            .iter()
            .chain(&self.others)
            .filter_map(|&own| costs.units.get(own))
            .take(2)
            .flatten()
            .all_equal();
        let cost = |algorithm: usize| {
            let [size, seconds] = all.get(algorithm)?.clone();
            let parts = size
                .filter(|_| has_one_unit)
                .into_iter()
                .chain(seconds.map(|seconds| format!("{seconds} CPU seconds")));
            Some((&self.ranking.algorithms[algorithm], list(parts, "and"))).filter(|(_, cost)| !cost.is_empty())
        };
        let mut known = self.leaders.iter().chain(&self.others).filter_map(|&each| cost(each));
        let (name, own) = known.next()?;
        let next = known.next().map(|(name, cost)| format!(", against {cost} for {name}")).unwrap_or_default();
        Some(format!("On average a run of {name} needed {own}{next}."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(rows: &[&[f64]]) -> String {
        let summary = Summary::of_table(rows.iter().map(|row| row.to_vec()).collect());
        verdict(&summary, summary.tested().as_ref(), None)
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
