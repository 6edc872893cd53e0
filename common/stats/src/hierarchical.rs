//! Scores for data with many classes a row.

use serde::{Deserialize, Serialize};

use crate::Groups;
use crate::precision_recall::{Curve, Tally};
use crate::scores::Labelled;

/// Clus's thresholds are 0, 0.02, ..., 1.
const CLUS_STEPS: usize = 50;

/// The area under one class's precision-recall curve, and the rows that have the class. It is stored as a list.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "(u32, u32, f32)")]
pub struct ClassArea {
    pub class: u32,
    pub rows: u32,
    pub area: f32,
}

impl From<ClassArea> for (u32, u32, f32) {
    fn from(ClassArea { class, rows, area }: ClassArea) -> Self {
        (class, rows, area)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct HierarchicalScores {
    /// Pooled over classes, at every threshold, interpolated.
    pub auprc: f64,
    /// Pooled, at every threshold, in steps.
    pub average_precision: f64,
    /// Pooled over the classes that occur, at Clus's thresholds, interpolated.
    pub auprc_clus: f64,
    /// The mean of the areas of the classes that occur, plain and weighted by their rows.
    pub auprc_macro: f64,
    pub auprc_weighted: f64,
    /// The pooled F-measure of the classes with a probability of at least a half.
    pub f: f64,
    /// The pooled curve's precision at recall 0, 0.01, ..., 1.
    pub curve: Vec<f32>,
    /// Of the classes that occur.
    pub areas: Vec<ClassArea>,
}

/// `rows` are those of each group. Only the classes marked in `scored` count.
///
/// It goes through the groups twice: for the scores of the positives, and then to count all cells against those.
pub fn score(groups: &dyn Groups, rows: &[Vec<Labelled<'_>>], scored: &[bool]) -> HierarchicalScores {
    let mut positives = vec![Vec::new(); scored.len()];
    groups.each(&mut |group, scores| {
        for &(classes, weight) in &rows[group] {
            let classes = classes.iter().map(|&class| class as usize).filter(|&class| scored[class]);
            classes.for_each(|class| positives[class].push((scores[class], weight)));
        }
    });
    let clus_step = |score: f64| CLUS_STEPS - ((score * CLUS_STEPS as f64 + 1e-9) as usize).min(CLUS_STEPS);
    let (mut pooled, mut clus, mut predicted) = (Tally::new(positives.concat()), [(0.0, 0.0); CLUS_STEPS + 1], 0.0);
    let hits = positives.iter().flatten().filter(|own| own.0 >= 0.5).fold(0.0, |sum, own| sum + own.1);
    positives.iter().flatten().for_each(|&(score, weight)| clus[clus_step(score)].0 += weight);
    let mut tallies = Vec::from_iter(positives.into_iter().map(|own| (!own.is_empty()).then(|| Tally::new(own))));
    groups.each(&mut |group, scores| {
        let size = rows[group].iter().map(|row| row.1).sum::<f64>();
        for ((&score, tally), _) in scores.iter().zip(&mut tallies).zip(scored).filter(|&(_, &counts)| counts) {
            pooled.add(score, size);
            predicted += if score >= 0.5 { size } else { 0.0 };
            if let Some(tally) = tally {
                tally.add(score, size);
                clus[clus_step(score)].1 += size;
            }
        }
    });
    let (mut areas, mut plain, mut weighted) = (Vec::new(), 0.0, 0.0);
    for (class, curve) in (0..).zip(&tallies).filter_map(|(class, tally)| Some((class, tally.as_ref()?.curve()))) {
        let area = curve.interpolated_area();
        (plain, weighted) = (plain + area, weighted + area * curve.positives());
        areas.push(ClassArea { class, rows: curve.positives().round() as u32, area: area as f32 });
    }
    let curve = pooled.curve();
    HierarchicalScores {
        auprc: curve.interpolated_area(),
        average_precision: curve.average_precision(),
        auprc_clus: Curve::from_steps(clus.into_iter()).interpolated_area(),
        auprc_macro: plain / areas.len().max(1) as f64,
        auprc_weighted: weighted / curve.positives().max(f64::MIN_POSITIVE),
        f: 2.0 * hits / (predicted + curve.positives()).max(f64::MIN_POSITIVE),
        curve: curve.sampled(101),
        areas,
    }
}

/// One class in the rows of one rule, which predicts for them the share that have it.
#[derive(Clone, Copy, Debug)]
pub struct Cells {
    pub positives: u32,
    pub all: u32,
}

/// The `auprc` of rules on the rows that they were counted on. Cells without a positive may be left out.
pub fn pooled_area(cells: &[Cells]) -> f64 {
    let mut scored = Vec::from_iter(cells.iter().map(|own| (f64::from(own.positives) / f64::from(own.all), own)));
    scored.sort_unstable_by(|one, other| other.0.total_cmp(&one.0));
    let add =
        |sums: (f64, f64), own: &(f64, &Cells)| (sums.0 + f64::from(own.1.positives), sums.1 + f64::from(own.1.all));
    let steps = scored.chunk_by(|one, other| one.0 == other.0).map(|same| same.iter().fold((0.0, 0.0), add));
    Curve::from_steps(steps).interpolated_area()
}

/// Their `f`.
pub fn pooled_f(cells: &[Cells]) -> f64 {
    let predicted = || cells.iter().filter(|own| own.positives >= own.all.div_ceil(2));
    let (hits, claims): (f64, f64) =
        (predicted().map(|own| f64::from(own.positives)).sum(), predicted().map(|own| f64::from(own.all)).sum());
    2.0 * hits / (claims + cells.iter().map(|own| f64::from(own.positives)).sum::<f64>()).max(f64::MIN_POSITIVE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scores;

    #[test]
    fn worked_values() {
        // From the top: a positive; two positives and a negative; two negatives. The third class does not count.
        let scores = Scores {
            groups: ndarray::array![[0.9, 0.6, 1.0], [0.6, 0.1, 1.0], [0.6, 0.1, 1.0]],
            group_of_row: vec![0, 1, 2],
        };
        let scored = score(&scores, &[&[0, 1][..], &[0], &[2]].map(|labels| vec![(labels, 1.0)]), &[true, true, false]);
        assert_eq!(scored.average_precision, (1.0 + 2.0 * 0.75) / 3.0);
        assert!((scored.auprc - (1.0 + (1.0 + 0.8) / 2.0 + (0.8 + 0.75) / 2.0) / 3.0).abs() < 1e-12);
        assert_eq!(scored.auprc_clus, scored.auprc);
        let first = (1.0 + (1.0 + 2.0 / 3.0) / 2.0) / 2.0;
        assert!((scored.auprc_macro - (first + 1.0) / 2.0).abs() < 1e-12);
        assert!((scored.auprc_weighted - (2.0 * first + 1.0) / 3.0).abs() < 1e-12);
        assert_eq!(scored.f, 6.0 / 7.0);
    }
}
