//! How well predictions match outcomes in size, and how far they set two classes apart.

/// A row's prediction of one output, its outcome there (1 or 0 for a class), and its weight.
#[derive(Clone, Copy)]
pub struct Predicted {
    pub prediction: f64,
    pub outcome: f64,
    pub weight: f64,
}

const MOST_STEPS: usize = 50;
/// A probability is kept so far from 0 and 1.
const EDGE: f64 = 1e-15;

/// The weighted least squares line through points `(x, y, weight)`, as its intercept and slope. `None` if `x` never changes.
fn least_squares(points: impl Iterator<Item = (f64, f64, f64)> + Clone) -> Option<[f64; 2]> {
    let [total, x, y] =
        points.clone().fold([0.0; 3], |[w, x, y], own| [w + own.2, x + own.2 * own.0, y + own.2 * own.1]);
    let (x, y) = (x / total, y / total);
    let add = |[xx, xy]: [f64; 2], own: (f64, f64, f64)| {
        [xx + own.2 * (own.0 - x) * (own.0 - x), xy + own.2 * (own.0 - x) * (own.1 - y)]
    };
    let [xx, xy] = points.fold([0.0; 2], add);
    (xx > 1e-20 * total * x * x && (xy / xx).is_finite()).then(|| [y - xy / xx * x, xy / xx])
}

/// The intercept and the slope of true numbers on their predictions. Perfect ones have 0 and 1.
pub fn of_numbers(rows: &[Predicted]) -> Option<[f64; 2]> {
    least_squares(rows.iter().map(|row| (row.prediction, row.outcome, row.weight)))
}

/// Likewise, of a logistic regression on the predicted log-odds (Cox, 1958). `None` if those part the classes perfectly.
pub fn of_probabilities(rows: &[Predicted]) -> Option<[f64; 2]> {
    let shares = rows.iter().map(|row| row.prediction.clamp(EDGE, 1.0 - EDGE));
    let (log_odds, mut line) = (Vec::from_iter(shares.map(|share| libm::log(share / (1.0 - share)))), [0.0; 2]);
    for _ in 0..MOST_STEPS {
        let working = |(row, &x): (&Predicted, &f64)| {
            let share = 1.0 / (1.0 + libm::exp(-(line[0] + line[1] * x).clamp(-30.0, 30.0)));
            (x, (row.outcome - share) / (share * (1.0 - share)), row.weight * share * (1.0 - share))
        };
        let step = least_squares(Vec::from_iter(rows.iter().zip(&log_odds).map(working)).into_iter())?;
        line = [line[0] + step[0], line[1] + step[1]];
        if step[0].abs() + step[1].abs() < 1e-7 {
            return Some(line);
        }
    }
    None
}

/// The largest gap between the two classes' distributions of the prediction (Kolmogorov and Smirnov). The rows are sorted
/// by it. `None` unless both classes have rows.
pub fn ks(rows: &[Predicted]) -> Option<f64> {
    let sums = |rows: &[Predicted]| {
        rows.iter().fold([0.0; 2], |[a, b], row| [a + row.weight * row.outcome, b + row.weight * (1.0 - row.outcome)])
    };
    let (totals, mut gap, mut largest) = (sums(rows), 0.0, 0.0f64);
    for [positive, negative] in rows.chunk_by(|a, b| a.prediction == b.prediction).map(sums) {
        gap += positive / totals[0] - negative / totals[1];
        largest = largest.max(gap.abs());
    }
    (totals[0] > 0.0 && totals[1] > 0.0).then_some(largest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn worked_values() {
        // Odds of 1 to 9 and 9 to 1 are predicted where they are 1 to 3 and 3 to 1.
        let rows = [(0.1, 0.0, 3.0), (0.1, 1.0, 1.0), (0.9, 0.0, 1.0), (0.9, 1.0, 3.0)];
        let rows = rows.map(|(prediction, outcome, weight)| Predicted { prediction, outcome, weight });
        let [logistic, linear] = [of_probabilities(&rows), of_numbers(&rows)].map(Option::unwrap);
        let found = [logistic[0], logistic[1], linear[0], linear[1], ks(&rows).unwrap()];
        assert!(found.iter().zip([0.0, 0.5, 0.1875, 0.625, 0.5]).all(|(a, b)| (a - b).abs() < 1e-9), "{found:?}");
        assert_eq!([of_probabilities(&[rows[0], rows[3]]), of_numbers(&rows[..2])], [None; 2]);
    }
}
