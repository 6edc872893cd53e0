use eciton_colony::Seed;
use eciton_data::{Dataset, synthetic};

use super::*;

/// One number, with a row for each letter. Those of a word share a value, which is the word's place.
fn dataset(words: &str) -> Dataset {
    let rows = Vec::from_iter(
        words.split(' ').zip(0..).flat_map(|(word, value)| word.bytes().map(move |class| (value, class - b'a'))),
    );
    let classes = rows.iter().map(|row| row.1 + 1).max().unwrap();
    let mut dataset = synthetic::flat(rows.len(), 1, classes.into(), Seed::new(1));
    dataset.cells.dense_mut().iter_mut().zip(&rows).for_each(|(cell, row)| *cell = f64::from(row.0));
    *dataset.classes_mut().unwrap().1 =
        rows.iter().map(|row| [u32::from(row.1)]).collect::<Vec<_>>().iter().map(|own| &own[..]).collect();
    dataset
}

fn loaded<T>(words: &str, min_rows: u32, ask: impl FnOnce(&mut Cutter<'_>) -> T) -> T {
    let flat = Flat::new(&dataset(words), 0, false);
    let mut cutter = Cutter::new(&flat, min_rows);
    cutter.load(0, &Vec::from_iter(0..flat.rows()), |_| ROW);
    ask(&mut cutter)
}

/// The rows of each interval.
fn sizes(words: &str, min_rows: u32, cutting: Cutting) -> Vec<u32> {
    loaded(words, min_rows, |cutter| cutter.cut(cutting).iter().map(|interval| interval.rows() as u32).collect())
}

#[test]
fn the_mdl_test_has_its_worked_values() {
    let flat = Flat::new(&dataset(&"abc".repeat(30)), 0, false);
    let pays = |spans: [[u64; 3]; 3]| {
        let span = |rows: [u64; 3]| Span { places: 0..0, classes: rows.iter().map(|rows| rows * ROW).collect() };
        pays(&flat, spans.map(span).each_ref())
    };
    // Two pure sides of 2 rows save 4 bits, and cost log2 3 + log2 7 - 2 = 2.39.
    assert!(pays([[2, 2, 0], [2, 0, 0], [0, 2, 0]]));
    // 7 : 1 and 1 : 7 save 16 x (1 - 0.5436) = 7.30, and cost log2 15 + log2 7 - (2 - 4 x 0.5436) = 6.89.
    assert!(pays([[8, 8, 0], [7, 1, 0], [1, 7, 0]]));
    // 6 : 1 and 1 : 6 save 14 x (1 - 0.5917) = 5.72, and cost log2 13 + log2 7 - (2 - 4 x 0.5917) = 6.87.
    assert!(!pays([[7, 7, 0], [6, 1, 0], [1, 6, 0]]));
    // Of three classes, to part one from the others saves 0.9183 bits a row, and costs log2 (n - 1) + log2 25 - (4.755 - 2).
    // So 3 rows save 2.75 at a cost of 2.89, and 6 save 5.51 at a cost of 4.21.
    assert!(!pays([[1, 1, 1], [1, 0, 0], [0, 1, 1]]));
    assert!(pays([[2, 2, 2], [2, 0, 0], [0, 2, 2]]));
}

#[test]
fn mdl_cuts_again_where_that_pays_and_always_once() {
    let tail = "c".repeat(20);
    assert_eq!(sizes(&format!("aaaaaaab abbbbbbb {tail}"), 2, Cutting::Mdl), [8, 8, 20]);
    assert_eq!(sizes(&format!("aaaaaab abbbbbb {tail}"), 2, Cutting::Mdl), [14, 20]);
    assert_eq!(sizes(&format!("aaaaaaab abbbbbbb {tail}"), 9, Cutting::Mdl), [16, 20]);
    assert_eq!(sizes(&format!("aaaaaaab abbbbbbb {tail}"), 2, Cutting::C45), [16, 20]);
    assert_eq!(sizes("aab abb", 2, Cutting::Mdl), [3, 3]);
    assert_eq!(sizes("ab ab aabb", 2, Cutting::Mdl), [0u32; 0]);
}

#[test]
fn only_c45_cuts_between_values_of_one_class() {
    // The only boundary leaves too few rows below it.
    let words = "a b b b b b b b";
    assert_eq!((sizes(words, 3, Cutting::C45), sizes(words, 3, Cutting::Boundary)), (vec![3, 5], vec![]));
    let tries = |cutting| loaded("a a ab b b a a", 1, |cutter| cutter.tries(cutting));
    assert_eq!([Cutting::C45, Cutting::Boundary].map(tries), [6, 3]);
}

#[test]
fn many_rows_raise_the_least_side_to_at_most_25() {
    // A tenth of the rows of an average class.
    for (rows, least) in [(200, 10), (2000, 25)] {
        let words = |first: usize| format!("{} {}", "a".repeat(first), "b".repeat(rows - first));
        assert_eq!([least - 1, least].map(|first| sizes(&words(first), 2, Cutting::C45).len()), [0, 2]);
    }
}

#[test]
fn laplace_takes_the_side_with_the_highest_estimate() {
    let best = |words, class| {
        loaded(words, 2, |cutter| cutter.best_for(class).map(|own| (own.rows(), own.precision(), own.term.low)))
    };
    // 2 of 2 is 3 / 4, and 7 of 8 is 8 / 10.
    assert_eq!(best("aa b aaaaa bbb", 0), Some((8.0, 0.875, 0)));
    assert_eq!(best("aa b aaaaa bbb", 1), Some((3.0, 1.0, 3)));
    // 2 of 2 and 5 of 6 are both 3 / 4.
    assert_eq!(best("aa b aaa bbb", 0), Some((6.0, 5.0 / 6.0, 0)));
    assert_eq!(best("a b", 0), None);
}

#[test]
fn the_first_cut_has_the_least_entropy_of_all_on_any_rows_and_weights() {
    for index in 0..200 {
        let (mut dataset, random) = (synthetic::flat(90, 2, 3, Seed::new(index)), &mut Seed::new(index + 999).stream());
        dataset.cells.dense_mut().mapv_inplace(|cell| (cell * [5.0, 1000.0][index as usize % 2]).round());
        let (flat, rows) = (Flat::new(&dataset, 0, false), random.sample(90, 0.6));
        let weights =
            Vec::from_iter((0..90).map(|_| if index % 4 < 2 { ROW } else { 1 + random.below(ROW as usize) as u64 }));
        let side = |term: Term| {
            let mut classes = [0; 3];
            flat.columns
                .filter(term, &rows)
                .iter()
                .for_each(|&row| classes[flat.class_of[row as usize] as usize] += weights[row as usize]);
            classes
        };
        let bits = |classes: &[Weight]| {
            let all = in_rows(classes.iter().sum());
            classes.iter().filter(|&&own| own > 0).map(|&own| -in_rows(own) * (in_rows(own) / all).log2()).sum::<f64>()
        };
        let cuts = (0..flat.columns.levels(1)).map(|code| [Term::up_to(1, code), Term::above(1, code)].map(side));
        let roomy = cuts.filter(|sides| sides.iter().all(|classes| classes.iter().sum::<Weight>() >= 4 * ROW));
        let least = roomy.map(|[below, above]| bits(&below) + bits(&above)).fold(f64::MAX, f64::min);
        let mut cutter = Cutter::new(&flat, 4);
        cutter.load(1, &rows, |row| weights[row as usize]);
        let found = cutter.cut(Cutting::C45);
        assert!(found.iter().all(|interval| interval.classes[..] == side(interval.term)));
        assert!((found.iter().map(|interval| bits(&interval.classes)).sum::<f64>() - least).abs() < 1e-6, "{index}");
    }
}
