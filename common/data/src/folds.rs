//! Splitting rows into folds, and into learning and validation rows.

use eciton_colony::{Purpose, Seed};

use crate::Dataset;
use crate::chronology::stretches;

/// The fold that each row is tested in. In time, the rows are cut into one more stretch than there are folds, and the
/// first is only trained on.
pub fn tested_in(dataset: &Dataset, folds: u32, seed: Seed) -> Vec<Option<u32>> {
    match &dataset.partition.times {
        Some(times) => {
            stretches(times, &vec![1.0; folds as usize + 1]).into_iter().map(|own| own.checked_sub(1)).collect()
        }
        None => assign(dataset, folds, seed).into_iter().map(Some).collect(),
    }
}

/// The training rows and the test rows of one fold. In time, it trains only on what came before.
pub fn rows_of(dataset: &Dataset, tested_in: &[Option<u32>], fold: u32) -> (Vec<u32>, Vec<u32>) {
    let known = (0..dataset.rows() as u32)
        .filter(|&row| dataset.partition.times.is_none() || tested_in[row as usize] <= Some(fold));
    known.partition(|&row| tested_in[row as usize] != Some(fold))
}

/// Each row's fold: the user's own if the data gives them, else stratified, and with groups kept whole.
fn assign(dataset: &Dataset, folds: u32, seed: Seed) -> Vec<u32> {
    if let Some(given) = &dataset.partition.folds {
        return given.clone();
    }
    if let Some(groups) = &dataset.partition.groups {
        return grouped(dataset, groups, &vec![1.0 / f64::from(folds); folds as usize], seed);
    }
    // Dealing on from one class to the next keeps the folds equal in size, even with classes smaller than the number
    // of folds.
    let mut fold_of = vec![0; dataset.rows()];
    for (place, row) in (0..).zip(by_stratum(dataset, seed)) {
        fold_of[row as usize] = place % folds;
    }
    fold_of
}

/// Splits all rows into those kept and about a `share` held out, both ascending. In time, those are the
/// latest. Either may be empty on tiny data.
pub fn hold_out(dataset: &Dataset, share: f64, seed: Seed) -> (Vec<u32>, Vec<u32>) {
    let mut held = vec![false; dataset.rows()];
    if let Some(times) = dataset.partition.times.as_ref().filter(|_| share > 0.0) {
        held = stretches(times, &[1.0 - share, share]).into_iter().map(|stretch| stretch == 1).collect();
    } else if let Some(groups) = &dataset.partition.groups {
        held = grouped(dataset, groups, &[1.0 - share, share], seed).into_iter().map(|part| part == 1).collect();
    } else {
        for (place, row) in (0u32..).zip(by_stratum(dataset, seed)) {
            held[row as usize] = (f64::from(place + 1) * share).round() > (f64::from(place) * share).round();
        }
    }
    (0..dataset.rows() as u32).partition(|&row| !held[row as usize])
}

/// A run's learning and validation rows: as the dataset's validation file parts them, or else with a `share` held out.
pub fn validation(dataset: &Dataset, share: f64, run_seed: Seed) -> (Vec<u32>, Vec<u32>) {
    match dataset.partition.valid_from {
        Some(from) => (0..dataset.rows() as u32).partition(|&row| row < from),
        None => hold_out(dataset, share, run_seed.child(Purpose::Validation, 0)),
    }
}

/// Each number's quantile: a tenth of the rows, or on large data down to a hundredth. Equal numbers share theirs.
fn quantiles(numbers: &[f64]) -> Vec<u32> {
    let (mut sorted, count) = (numbers.to_vec(), (numbers.len() / 50).clamp(10, 100));
    sorted.sort_unstable_by(f64::total_cmp);
    numbers.iter().map(|own| (sorted.partition_point(|other| other < own) * count / numbers.len()) as u32).collect()
}

/// A number's quantile, or a flat row's class; for any other, the rarest of its top classes. Rows with no label are a
/// stratum of their own.
fn strata(dataset: &Dataset) -> Vec<u32> {
    let classes = dataset.schema.classes();
    if dataset.schema.target().is_number() {
        return quantiles(dataset.numbers());
    }
    let counts = dataset.labels().counts(classes.names.len());
    let is_top = |class: &&u32| classes.parents(**class as usize).is_empty();
    let stratum = |row| dataset.labels().of(row).iter().take_while(is_top).min_by_key(|&&class| counts[class as usize]);
    (0..dataset.rows()).map(|row| stratum(row).copied().unwrap_or(counts.len() as u32)).collect()
}

/// All rows, stratum by stratum, shuffled within each.
fn by_stratum(dataset: &Dataset, seed: Seed) -> Vec<u32> {
    let strata = strata(dataset);
    let mut rows: Vec<u32> = (0..dataset.rows() as u32).collect();
    seed.stream().shuffle(&mut rows);
    rows.sort_by_key(|&row| strata[row as usize]);
    rows
}

/// Gives each group, the largest first, to the part that is furthest from its share of that group's classes.
fn grouped(dataset: &Dataset, groups: &[u32], shares: &[f64], seed: Seed) -> Vec<u32> {
    let strata = strata(dataset);
    let mut rows: Vec<usize> = (0..dataset.rows()).collect();
    rows.sort_by_key(|&row| groups[row]);
    let mut members: Vec<&[usize]> = rows.chunk_by(|&a, &b| groups[a] == groups[b]).collect();
    // By first row, so that the numbers given to groups, which other rows can shift, play no part.
    members.sort_by_key(|rows| rows[0]);
    seed.stream().shuffle(&mut members);
    members.sort_by_key(|rows| std::cmp::Reverse(rows.len()));

    let mut totals = vec![0.0; strata.iter().max().map_or(0, |&last| last as usize + 1)];
    strata.iter().for_each(|&stratum| totals[stratum as usize] += 1.0);
    let mut held = vec![vec![0.0; totals.len()]; shares.len()];
    let mut sizes = vec![0; shares.len()];
    let mut part_of = vec![0; dataset.rows()];
    for (placed, rows) in members.iter().enumerate() {
        let fullness = |part: usize| -> f64 {
            rows.iter().map(|&row| strata[row] as usize).map(|s| held[part][s] / (totals[s] * shares[part])).sum()
        };
        // The last groups go to parts that are still empty.
        let must_fill = sizes.iter().filter(|&&size| size == 0).count() >= members.len() - placed;
        let open = (0..shares.len()).filter(|&part| !must_fill || sizes[part] == 0);
        let part = open.min_by(|&a, &b| fullness(a).total_cmp(&fullness(b)).then(sizes[a].cmp(&sizes[b]))).unwrap_or(0);
        for &row in *rows {
            held[part][strata[row] as usize] += 1.0;
            part_of[row] = part as u32;
        }
        sizes[part] += rows.len();
    }
    part_of
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::synthetic;

    #[test]
    fn folds_differ_by_at_most_one_row_in_all_and_in_each_class() {
        for seed in 0..200 {
            let mut random = Seed::new(seed).stream();
            let (folds, classes) = (2 + random.below(10), 2 + random.below(12));
            let dataset = synthetic::flat(folds + random.below(80), 2, classes, Seed::new(seed));
            let fold_of = assign(&dataset, folds as u32, Seed::new(seed));
            for class in (0..classes as u32).map(Some).chain([None]) {
                let counted = |row: usize| class.is_none_or(|class| dataset.labels().of(row) == [class]);
                let size = |fold| (0..dataset.rows()).filter(|&row| fold_of[row] == fold && counted(row)).count();
                let sizes: Vec<usize> = (0..folds as u32).map(size).collect();
                assert!(sizes.iter().max().unwrap() - sizes.iter().min().unwrap() <= 1, "seed {seed}: {sizes:?}");
            }
        }
    }

    #[test]
    fn each_fold_gets_its_share_of_every_tenth_of_a_number() {
        let mut dataset = synthetic::numeric(200, 2, Seed::new(1));
        dataset.truth = crate::Truth::Numbers((0..200).map(|row| f64::from(row * 77 % 200).exp()).collect());
        let [one, other] = [1, 2].map(|seed| assign(&dataset, 5, Seed::new(seed)));
        let mut counts = [[0; 5]; 10];
        (0..200).for_each(|row| counts[row * 77 % 200 / 20][one[row] as usize] += 1);
        assert!(counts == [[4; 5]; 10] && one != other, "{counts:?}");
    }

    #[test]
    fn groups_stay_whole_and_no_fold_is_empty() {
        for seed in 0..200 {
            let count = 5 + seed as usize % 20;
            let mut dataset = synthetic::flat(100, 2, 3, Seed::new(seed));
            let mut random = Seed::new(seed + 1000).stream();
            let groups: Vec<u32> =
                (0..100).map(|row| if row < count { row } else { random.below(count) } as u32).collect();
            dataset.partition.groups = Some(groups.clone());
            let fold_of = assign(&dataset, 5, Seed::new(seed));
            assert!((0..100).all(|row| fold_of[row] == fold_of[groups[row] as usize]));
            assert!((0..5).all(|fold| fold_of.contains(&fold)));
            let (kept, held) = hold_out(&dataset, 0.2, Seed::new(seed));
            assert!(!kept.is_empty() && !held.is_empty());
            assert!(held.iter().all(|&a| kept.iter().all(|&b| groups[a as usize] != groups[b as usize])));
        }
    }

    #[test]
    fn a_hold_out_has_its_share_of_each_class() {
        let dataset = synthetic::flat(500, 2, 4, Seed::new(3));
        let (_, held) = hold_out(&dataset, 0.2, Seed::new(1));
        assert_eq!(held.len(), 100);
        for (all, some) in dataset.labels().counts(4).iter().zip(dataset.labels().select(&held).counts(4)) {
            assert!((f64::from(*all) * 0.2 - f64::from(some)).abs() <= 1.0);
        }
    }
}
