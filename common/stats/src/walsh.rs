//! How far two algorithms are apart over datasets. All of it rests on the means of every two of their differences, which
//! are called Walsh averages: Hodges and Lehmann's estimate with its interval, and the Bayesian signed-rank test (Benavoli,
//! Corani, Demšar and Zaffalon, 2017). The averages are counted, and never listed.

use eciton_colony::{Purpose, Seed};
use itertools::Itertools;

use crate::difference::Difference;
use crate::distribution::bisect;
use crate::ranks::{ROUNDING, critical_sum};

/// The draws from the posterior. A probability's standard error is at most 0.005.
const DRAWS: u32 = 10_000;

/// Halves of differences, in rising order.
struct Halves(Vec<f64>);

impl Halves {
    /// For each, how many of them give it a sum of which something holds. It must hold of all smaller sums too.
    fn partners(&self, holds: impl Fn(f64) -> bool) -> impl Iterator<Item = usize> {
        self.0.iter().map(move |own| self.0.partition_point(|other| holds(own + other)))
    }

    /// The average at a place in their order, from 0.
    fn average(&self, place: usize) -> f64 {
        let up_to = |limit: f64| {
            let partners = self.partners(|sum| sum <= limit).enumerate();
            partners.map(|(own, partners)| partners.saturating_sub(own)).sum::<usize>()
        };
        bisect(f64::MIN, f64::MAX, |limit| up_to(limit) > place) + 0.0
    }
}

/// One pair's Bayesian test. The prior is half an observation of no difference.
struct Posterior {
    /// The observations, the lowest first. The prior's is number 0.
    order: Vec<usize>,
    /// For each of those, and for either end of the region of equivalence: its partners below that end, and those up to it.
    partners: [Vec<(usize, usize)>; 2],
    /// The draws in which the lead is most likely above the region, in it, and below it.
    draws: [u32; 3],
}

impl Posterior {
    fn new(leads: &[f64], rope: f64) -> Self {
        let all = [&[0.0], leads].concat();
        let order = (0..all.len()).sorted_by(|&a, &b| all[a].total_cmp(&all[b])).collect_vec();
        let halves = Halves(order.iter().map(|&own| all[own] / 2.0).collect());
        let slack = ROUNDING * rope;
        let partners = [-rope, rope].map(|end| {
            halves.partners(|sum| sum < end - slack).zip(halves.partners(|sum| sum <= end + slack)).collect()
        });
        Self { order, partners, draws: [0; 3] }
    }

    /// `sums` is room to work in.
    fn draw(&mut self, weights: &[f64], sums: &mut [f64]) {
        self.order.iter().enumerate().for_each(|(place, &own)| sums[place + 1] = sums[place] + weights[own]);
        // An average that falls on an end counts half for either side.
        let [below, up_to] = self.partners.each_ref().map(|partners| {
            let of_one =
                |(&own, &(below, up_to)): (&usize, &(usize, usize))| weights[own] * (sums[below] + sums[up_to]);
            self.order.iter().zip(partners).map(of_one).sum::<f64>() / 2.0
        });
        let total = sums[weights.len()];
        let (above, within) = (total * total - up_to, up_to - below);
        self.draws[if within >= above.max(below) {
            1
        } else if above >= below {
            0
        } else {
            2
        }] += 1;
    }
}

/// For each pair, from its differences on the same datasets. The draws depend on nothing but the number of those.
pub(crate) fn differences(pairs: &[Vec<f64>], alpha: f64, rope: f64) -> Vec<Difference> {
    let count = pairs.first().map_or(0, Vec::len);
    let mut posteriors = pairs.iter().map(|leads| Posterior::new(leads, rope)).collect_vec();
    let (mut weights, mut sums) = (vec![0.0; count + 1], vec![0.0; count + 2]);
    let mut stream = Seed::new(0).child(Purpose::Sample, 0).stream();
    for _ in 0..DRAWS {
        // Gamma variates of shapes 1/2 and 1, which are Dirichlet's but for their sum.
        weights[0] = stream.normal().powi(2) / 2.0;
        weights[1..].fill_with(|| -libm::log(1.0 - stream.unit()));
        posteriors.iter_mut().for_each(|posterior| posterior.draw(&weights, &mut sums));
    }
    let (averages, critical) = (count * (count + 1) / 2, critical_sum(count, alpha));
    let difference = |(leads, posterior): (&Vec<f64>, Posterior)| {
        let halves = Halves(leads.iter().map(|own| own / 2.0).sorted_by(f64::total_cmp).collect());
        let is_even = rope == 0.0 && leads.iter().all(|&own| own == 0.0);
        Difference {
            estimate: halves.average((averages - 1) / 2).midpoint(halves.average(averages / 2)),
            interval: critical.map(|sum| [sum, averages - 1 - sum].map(|place| halves.average(place))),
            chances: if is_even {
                [0.5, 0.0, 0.5]
            } else {
                posterior.draws.map(|own| f64::from(own) / f64::from(DRAWS))
            },
        }
    };
    pairs.iter().zip(posteriors).map(difference).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ranks::SignedRanks;

    #[test]
    fn the_interval_holds_the_shifts_that_the_signed_rank_test_accepts() {
        let mut stream = Seed::new(1).stream();
        for count in [5, 6, 7, 12, 30, 60] {
            let leads = (0..count).map(|_| stream.normal()).collect_vec();
            let Difference { estimate, interval, .. } = differences(std::slice::from_ref(&leads), 0.05, 0.1)[0];
            let test = |shift: f64| SignedRanks::new(leads.iter().map(|&own| (own, shift)));
            let ([above, below], [under, over]) = (test(estimate + 1e-7).sums, test(estimate - 1e-7).sums);
            assert!(above <= below && under >= over && interval.is_some() == (count > 5));
            for (end, outward) in interval.into_iter().flatten().zip([-1e-7, 1e-7]) {
                assert!(test(end + outward).p <= 0.05 && test(end - outward).p > 0.05, "{count}");
            }
        }
    }

    #[test]
    fn small_leads_are_equivalent_however_steady() {
        let pairs = [0.002, 0.05, -0.05].map(|lead| vec![lead; 20]);
        let chances = differences(&pairs, 0.05, 0.01).iter().map(|own| own.chances).collect_vec();
        assert_eq!(chances, [[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]);
    }
}
