//! Fmax and Smin, as the Critical Assessment of Function Annotation defines them.
//!
//! A row predicts the classes at or above a threshold, and their ancestors. Precision is the mean over the rows that
//! predict anything, and recall over all. An aspect of the Gene Ontology is scored on the rows that have its root.

use eciton_data::{Aspect, Classes};

use crate::Groups;
use crate::scores::Labelled;

/// The thresholds are 0.01, 0.02, ..., 0.99.
const STEPS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CafaScores {
    pub fmax: f64,
    /// `None` if the classes' information is not known, or is all 0.
    pub smin: Option<f64>,
}

/// Some classes: how many, and their information.
#[derive(Clone, Copy, Default)]
struct Mass(f64, f64);

/// For each threshold, the classes that reach it. At 0 are all.
type Reach = [Mass; STEPS];

fn reach(classes: impl Iterator<Item = usize>, steps: &[u8], information: Option<&[f64]>) -> Reach {
    let mut reach = [Mass::default(); STEPS];
    for class in classes {
        let Mass(count, bits) = &mut reach[usize::from(steps[class])];
        (*count, *bits) = (*count + 1.0, *bits + information.map_or(0.0, |all| all[class]));
    }
    for step in (1..STEPS).rev() {
        reach[step - 1] = Mass(reach[step - 1].0 + reach[step].0, reach[step - 1].1 + reach[step].1);
    }
    reach
}

/// Over the rows, at one threshold.
#[derive(Clone, Copy, Default)]
struct Sums {
    predicting: f64,
    precision: f64,
    recall: f64,
    /// Remaining uncertainty and misinformation.
    missed: f64,
    wrong: f64,
}

/// An aspect, or with none the whole hierarchy.
struct Part {
    aspect: Option<Aspect>,
    classes: Vec<usize>,
    rows: f64,
    sums: [Sums; STEPS],
}

impl Part {
    fn add(&mut self, predicted: &Reach, true_ones: &Reach, weight: f64) {
        self.rows += weight;
        let all = true_ones[0];
        for ((sums, predicted), hit) in self.sums.iter_mut().zip(predicted).zip(true_ones) {
            sums.predicting += weight * predicted.0.min(1.0);
            sums.precision += weight * (hit.0 / predicted.0.max(1.0));
            sums.recall += weight * (hit.0 / all.0.max(1.0));
            sums.missed += weight * (all.1 - hit.1);
            sums.wrong += weight * (predicted.1 - hit.1);
        }
    }

    fn scores(&self, has_information: bool) -> CafaScores {
        // A threshold that no row reaches counts only if no other is left.
        let counted = 1 + self.sums[2..].iter().take_while(|sums| sums.predicting > 0.0).count();
        let f = |sums: &Sums| {
            let (precision, recall) =
                (sums.precision / sums.predicting.max(f64::MIN_POSITIVE), sums.recall / self.rows);
            2.0 * precision * recall / (precision + recall).max(f64::MIN_POSITIVE)
        };
        let s = |sums: &Sums| (sums.missed * sums.missed + sums.wrong * sums.wrong).sqrt() / self.rows;
        let sums = || self.sums[1..=counted].iter();
        CafaScores {
            fmax: sums().map(f).fold(0.0, f64::max),
            smin: sums().map(s).reduce(f64::min).filter(|_| has_information),
        }
    }
}

/// The scores of each aspect that some row has; or, outside the Gene Ontology, of the whole hierarchy. `rows` are
/// those of each group, and `information` is each class's accretion.
pub(crate) fn score(
    groups: &dyn Groups,
    rows: &[Vec<Labelled<'_>>],
    classes: &Classes,
    scored: &[bool],
    information: Option<&[f64]>,
) -> Vec<(Option<Aspect>, CafaScores)> {
    let aspects = classes.aspects();
    let wanted = if aspects.iter().any(Option::is_some) { Aspect::ALL.map(Some).to_vec() } else { vec![None] };
    let part = |aspect| {
        let classes = (0..aspects.len()).filter(|&class| aspects[class] == aspect && scored[class]).collect();
        Part { aspect, classes, rows: 0.0, sums: [Sums::default(); STEPS] }
    };
    let (mut parts, mut steps) = (Vec::from_iter(wanted.into_iter().map(part)), Vec::new());
    groups.each(&mut |group, probabilities| {
        steps.clear();
        steps.extend(probabilities.iter().map(|share| ((share * STEPS as f64 + 1e-9) as u8).min(STEPS as u8 - 1)));
        for class in (0..steps.len()).rev() {
            for &parent in if steps[class] > 0 { classes.parents(class) } else { &[] } {
                steps[parent as usize] = steps[parent as usize].max(steps[class]);
            }
        }
        for part in &mut parts {
            let predicted = reach(part.classes.iter().copied().filter(|&class| steps[class] > 0), &steps, information);
            for &(row, weight) in &rows[group] {
                let aspect = part.aspect;
                let mut own =
                    row.iter().map(|&class| class as usize).filter(|&class| aspects[class] == aspect).peekable();
                if own.peek().is_some() {
                    part.add(&predicted, &reach(own.filter(|&class| scored[class]), &steps, information), weight);
                }
            }
        }
    });
    let has_information =
        |part: &Part| information.is_some_and(|all| part.classes.iter().any(|&class| all[class] > 0.0));
    parts.iter().filter(|part| part.rows > 0.0).map(|part| (part.aspect, part.scores(has_information(part)))).collect()
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;

    use super::*;
    use crate::Scores;

    #[test]
    fn worked_values() {
        // The classes 3 and 4 lie below 0.
        let classes = eciton_data::synthetic::hierarchical(1, 1, Seed::new(1)).schema.classes().clone();
        let mut groups = ndarray::Array2::zeros((2, 39));
        (groups[[0, 3]], groups[[0, 4]], groups[[1, 1]]) = (0.6, 0.3, 0.2);
        let (labels, bits) = ([vec![(&[0, 3][..], 1.0)], vec![(&[2][..], 1.0)]], [2.0; 39]);
        let scored = score(&Scores { groups, group_of_row: vec![0, 1] }, &labels, &classes, &[true; 39], Some(&bits));
        // From 0.31 to 0.6 the first row is right, with the ancestor of 3, and the second predicts nothing.
        assert_eq!(scored, [(None, CafaScores { fmax: 2.0 * 0.5 / 1.5, smin: Some(1.0) })]);
    }
}
