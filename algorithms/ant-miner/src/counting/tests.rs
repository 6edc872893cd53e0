use eciton_colony::Seed;
use eciton_data::{Dataset, Scale, synthetic};

use super::shard::Count;
use super::sweep::Sweep;
use super::*;

fn cases() -> impl Iterator<Item = (Dataset, Impurity, u32, Vec<u32>)> {
    (0..160).map(|seed| {
        let random = &mut Seed::new(seed).stream();
        let (rows, bins) = (5 + random.below(if seed % 4 == 0 { 600 } else { 60 }), [0, 0, 3, 16][random.below(4)]);
        let (dataset, impurity) = match seed % 3 {
            _ if seed >= 120 => {
                (with_wild_scale(synthetic::numeric(rows, 4, Seed::new(seed)), seed), Impurity::Variance)
            }
            0 => (synthetic::flat(rows, 4, 3, Seed::new(seed)), Impurity::Entropy),
            _ => (synthetic::hierarchical(rows, 4, Seed::new(seed)), Impurity::Variance),
        };
        let share = 0.2 + 0.8 * random.unit();
        (dataset, impurity, bins, random.sample(rows, share))
    })
}

fn with_wild_scale(mut dataset: Dataset, seed: u64) -> Dataset {
    let (factor, offset) = [(1.0, 0.0), (1e-200, 0.0), (1e250, 0.0), (1.0, 1e9)][seed as usize / 3 % 4];
    dataset.truth =
        eciton_data::Truth::Numbers(dataset.numbers().iter().map(|number| number * factor + offset).collect());
    dataset
}

/// What a criterion's totals are divided by to be those of [`naive`].
fn unit(dataset: &Dataset, criterion: &Criterion) -> f64 {
    let all = Moments::of_rows(&criterion.steps(dataset), 0..dataset.numbers().len() as u32);
    if criterion.number.is_some() { all.spread(dataset.rows() as u32).per_row() } else { 1.0 }
}

/// Rows times the mean weighted squared distance of their label vectors from the mean one, or times their entropy.
fn naive(dataset: &Dataset, impurity: Impurity, rows: &[u32]) -> f64 {
    let classes = dataset.schema.classes();
    if classes.target().is_number() {
        let deviation = Scale::of(&dataset.numbers_of(rows), eciton_data::Weights::EQUAL).deviation
            / Scale::of(dataset.numbers(), eciton_data::Weights::EQUAL).deviation;
        return rows.len() as f64 * deviation * deviation;
    }
    let has = |row: u32, class: u32| f64::from(dataset.labels().of(row as usize).contains(&class));
    let mean = |class: u32| rows.iter().map(|&row| has(row, class)).sum::<f64>() / rows.len() as f64;
    let means = (0..classes.names.len() as u32).map(|class| (class, mean(class)));
    match impurity {
        Impurity::Entropy => means.filter(|&(_, p)| p > 0.0).map(|(_, p)| -p * p.ln() * rows.len() as f64).sum(),
        Impurity::Variance => {
            let weights = classes.hierarchy.as_ref().unwrap().weights(0.75);
            means
                .map(|(class, mean)| {
                    rows.iter().map(|&row| weights[class as usize] * (has(row, class) - mean).powi(2)).sum::<f64>()
                })
                .sum()
        }
    }
}

#[test]
fn the_incremental_impurity_is_the_naive_one_and_the_cut_is_the_best() {
    let mut cuts_found = 0;
    for (dataset, impurity, bins, rows) in cases().filter(|case| case.3.len() < 70) {
        let ((columns, cuts), criterion) = (Columns::new(&dataset, bins), Criterion::new(impurity, &dataset, 0.75));
        let steps = criterion.steps(&dataset);
        let mut splitter = Splitter::new(&columns, dataset.labels(), &criterion, 2).with_steps(&steps);
        let counts = splitter.count(&rows, None);
        for attribute in [0, 3] {
            let term = |code| if attribute == 0 { Term::up_to(0, code) } else { Term::equal(3, code) };
            let sides = |code| {
                [true, false].map(|side| {
                    Vec::from_iter(rows.iter().copied().filter(|&row| columns.test(term(code), row) == Some(side)))
                })
            };
            let all_sides = (0..columns.sizes(attribute).len() as u32)
                .map(sides)
                .filter(|sides| sides.iter().all(|side| side.len() >= 2));
            let least = all_sides
                .map(|sides| sides.iter().map(|side| naive(&dataset, impurity, side)).sum::<f64>())
                .reduce(f64::min);
            let found = splitter.cut(attribute, attribute == 0, &rows, &counts);
            assert_eq!(found.is_some(), least.is_some());
            let Some(cut) = found else { continue };
            let [left, right] = sides(cut.code);
            let [on_left, on_right] = [cut.left, cut.right].map(|side| side.total / unit(&dataset, &criterion));
            assert!((on_left - naive(&dataset, impurity, &left)).abs() < 1e-5);
            assert!((on_right - naive(&dataset, impurity, &right)).abs() < 1e-5);
            assert!((on_left + on_right - least.unwrap()).abs() < 1e-5);
            let condition = cuts.condition(term(cut.code));
            assert!(
                (0..dataset.rows())
                    .all(|row| condition.test(dataset.row(row)) == columns.test(term(cut.code), row as u32))
            );
            cuts_found += 1;
        }
    }
    assert!(cuts_found > 100);
}

#[test]
fn a_sweep_and_merged_counts_agree_exactly() {
    for (dataset, impurity, bins, rows) in cases() {
        let ((columns, cuts), criterion) = (Columns::new(&dataset, bins), Criterion::new(impurity, &dataset, 0.75));
        let steps = criterion.steps(&dataset);
        let mut splitter = Splitter::new(&columns, dataset.labels(), &criterion, 2).with_steps(&steps);
        let counts = splitter.count(&rows, None);
        let swept = splitter.cut(1, true, &rows, &counts);

        let mut shards = Vec::new();
        Table::deal(&dataset, &steps, &cuts, &[0, 1, 2, 3].map(|at| columns.levels(at)), &rows, 3, |shard| {
            shards.push(shard)
        });
        let (scope, mut merged) =
            (Scope { part: Part::Validation, rules: Vec::new() }, std::collections::BTreeMap::<u32, Counts>::new());
        for mut shard in shards {
            shard.columns.0[1].index();
            for (code, counts) in shard.histograms(&scope, &[(Vec::new(), Count::ByCode(1))]).remove(0) {
                merged.entry(code).and_modify(|sum| *sum = Counts::sum([&*sum, &counts])).or_insert(counts);
            }
        }
        assert_eq!(Sweep::new(&criterion, 2).over_histogram(&Vec::from_iter(merged)), swept);
    }
}

#[test]
fn counts_of_cells_give_the_cut_of_a_sweep() {
    for seed in 0..60 {
        let random = &mut Seed::new(seed).stream();
        let dataset = synthetic::flat(20 + random.below(3000), 4, 2 + random.below(9), Seed::new(seed));
        let (columns, cuts) = Columns::new(&dataset, [0, 16][random.below(2)]);
        let criterion = Criterion::new(Impurity::Variance, &dataset, 1.0);
        let cells = Cells::new(&columns, dataset.labels().all(), criterion.weights.len());
        let [mut plain, mut quick] = [None, Some(&cells)]
            .map(|cells| Splitter::new(&columns, dataset.labels(), &criterion, 2).with_cells(cells));
        for (share, attribute) in [1.0, 0.1, 0.005].into_iter().flat_map(|share| (0..4).map(move |at| (share, at))) {
            let (rows, is_numeric) = (random.sample(dataset.rows(), share), cuts.is_numeric(attribute));
            let counts = plain.count(&rows, None);
            assert_eq!(
                quick.cut(attribute, is_numeric, &rows, &counts),
                plain.cut(attribute, is_numeric, &rows, &counts)
            );
        }
    }
}

#[test]
fn merged_classes_give_the_same_cuts() {
    for (dataset, _, bins, all) in cases().filter(|case| case.0.schema.target().has_several_classes()) {
        let ((columns, cuts), criterion) =
            (Columns::new(&dataset, bins), Criterion::new(Impurity::Variance, &dataset, 0.75));
        let [mut plain, mut quick] = [(); 2].map(|()| Splitter::new(&columns, dataset.labels(), &criterion, 1));
        for rows in [&all[..], &all[all.len() / 2..]] {
            let counts = plain.count(rows, None);
            quick.merge_classes(rows, &counts);
            for (at, is_numeric) in (0..4).map(|at| (at, cuts.is_numeric(at))) {
                assert_eq!(quick.cut(at, is_numeric, rows, &counts), plain.cut(at, is_numeric, rows, &counts));
                assert_eq!(quick.cut_ticks(at, rows, &counts), plain.cut_ticks(at, rows, &counts));
            }
        }
    }
}
