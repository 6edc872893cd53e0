//! Predicting the positive class once its probability is high enough, and how high that should be.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold {
    pub positive: usize,
    pub least: f64,
}

/// The predicted class: the likeliest, or with a threshold the positive one if it reaches that, and otherwise the
/// likeliest of the others.
pub fn decide(probabilities: &[f64], threshold: Option<Threshold>) -> usize {
    match threshold {
        Some(Threshold { positive, least }) if probabilities[positive] >= least => positive,
        Some(Threshold { positive, .. }) if probabilities.len() > 1 => {
            let other = most_likely(probabilities[..positive].iter().chain(&probabilities[positive + 1..]));
            other + usize::from(other >= positive)
        }
        _ => most_likely(probabilities),
    }
}

/// What a threshold is chosen for. Both are of the positive class against all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    F1,
    BalancedAccuracy,
}

/// The weight of the rows that are positive, or of those that are not.
pub(crate) fn weigh(rows: &[(f64, bool, f64)], is_positive: bool) -> f64 {
    rows.iter().filter(|row| row.1 == is_positive).map(|row| row.2).sum()
}

impl Goal {
    /// The best threshold for these rows, each a probability, whether it is positive, and a weight. It lies halfway
    /// between two probabilities, and of equally good ones it is the highest. `None` unless there are rows of both
    /// sorts, and the model knows the class.
    pub fn best_threshold(self, mut rows: Vec<(f64, bool, f64)>) -> Option<f64> {
        rows.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (positives, negatives) = (weigh(&rows, true), weigh(&rows, false));
        let (mut taken, mut hits, mut misses, mut best) = (0, 0.0, 0.0, (f64::MIN, 0.0));
        for level in rows.chunk_by(|a, b| a.0 == b.0) {
            (taken, hits, misses) = (taken + level.len(), hits + weigh(level, true), misses + weigh(level, false));
            let score = match self {
                Self::F1 => hits / (positives + hits + misses),
                Self::BalancedAccuracy => hits * negatives - misses * positives,
            };
            if score > best.0 {
                best = (score, level[0].0.midpoint(rows.get(taken).map_or(0.0, |next| next.0)));
            }
        }
        (positives > 0.0 && negatives > 0.0 && best.1 > 0.0).then_some(best.1)
    }
}

/// The class with the highest probability, or the most rows; the first of equals.
pub fn most_likely<'a, T: PartialOrd + 'a>(probabilities: impl IntoIterator<Item = &'a T>) -> usize {
    let best = probabilities.into_iter().enumerate().reduce(|best, next| if next.1 > best.1 { next } else { best });
    best.map_or(0, |(class, _)| class)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn below_the_threshold_the_likeliest_other_class_is_predicted() {
        let at = |least| Some(Threshold { positive: 1, least });
        assert_eq!([None, at(0.6), at(0.61)].map(|threshold| decide(&[0.1, 0.6, 0.3], threshold)), [1, 1, 2]);
        assert_eq!([None, at(0.1)].map(|threshold| decide(&[0.7, 0.1, 0.2], threshold)), [0, 1]);
    }

    #[test]
    fn each_goal_has_its_own_best_threshold() {
        let mut rows =
            vec![(0.875, true, 1.0), (0.625, false, 1.0), (0.625, false, 1.0), (0.625, false, 1.0), (0.5, true, 1.0)];
        rows.extend([(0.25, false, 1.0); 9]);
        assert_eq!(Goal::F1.best_threshold(rows.clone()), Some(0.75));
        assert_eq!(Goal::BalancedAccuracy.best_threshold(rows), Some(0.375));
        assert_eq!(Goal::F1.best_threshold(vec![(0.5, false, 1.0), (0.25, false, 1.0)]), None);
    }
}
