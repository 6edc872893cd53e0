//! Subtotals that no word marks.

use eciton_formats::{Options, Task};

use crate::{cells, read};

const HEADER: &str = "place,year,people,area,sales\n";

/// A name, and three numbers to add up.
type Place = (String, [u64; 3]);

/// Numbers that follow no pattern, each below `bound`.
fn places(first: u64, count: u64, bound: u64) -> Vec<Place> {
    let number = |seed: u64| (seed.pow(3).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 33) % bound;
    (first..first + count).map(|at| (format!("p{}", at % 7), [1, 2, 3].map(|column| number(3 * at + column)))).collect()
}

fn sum(name: &str, places: &[Place]) -> Vec<Place> {
    vec![(name.into(), [0, 1, 2].map(|column| places.iter().map(|place| place.1[column]).sum()))]
}

fn file(places: &[Place]) -> String {
    let line = |(name, [a, b, c]): &Place| format!("{name},2020,{a},{b}.0,{c}\n");
    HEADER.to_owned() + &String::from_iter(places.iter().map(line))
}

/// The cells that are learnt from, and the notices.
fn learnt(file: &str, all_rows: bool) -> (String, String) {
    let loaded = read(file, Options { task: Some(Task::Regression), all_rows, ..Options::default() }).unwrap();
    (cells(&loaded.dataset), loaded.notices.concat())
}

#[test]
fn sums_over_or_under_their_rows_are_left_out_with_the_sum_of_all() {
    for sizes in [&[3, 4][..], &[5, 1, 2, 6], &[4, 3, 1], &[90, 170, 40]] {
        let groups = Vec::from_iter((0..).zip(sizes).map(|(group, &size)| places(200 * group, size, 9000)));
        let all = groups.concat();
        let under = Vec::from_iter(groups.iter().flat_map(|own| [own.clone(), sum("Europe", own)].concat()));
        let over = Vec::from_iter(groups.iter().flat_map(|own| [sum("Europe", own), own.clone()].concat()));
        for marked in [under, over] {
            let (world, total) = (sum("World", &all), sum("Total", &all));
            for (top, bottom) in [(&[][..], &[][..]), (&[], &world), (&[], &total), (&world, &[]), (&world, &total)] {
                let (rows, notices) = learnt(&file(&[top, &marked, bottom].concat()), false);
                assert_eq!(rows, learnt(&file(&all), true).0, "{top:?} {marked:?} {bottom:?}");
                assert!(notices.contains("are taken for totals"), "{notices}");
            }
        }
    }
}

#[test]
fn sums_by_chance_or_by_design_are_data() {
    let row = |number: u64| ("p".to_owned(), [number; 3]);
    let (mut fibonacci, mut few) = (vec![row(17), row(29)], places(0, 60, 9000));
    (2..40).for_each(|at| fibonacci.extend(sum("p", &fibonacci[at - 2..])));
    [10, 30].into_iter().for_each(|at| few.insert(at, sum("p", &few[at - 3..at]).remove(0)));
    let dose = places(0, 2, 9000);
    let doses = Vec::from_iter((0..30).flat_map(|_| [dose.clone(), sum("p", &dose)].concat()));
    let round = Vec::from_iter((1..40).flat_map(|at| [1, 2, 3].map(|times| row(times * at * 125))));
    let counts = [2, 3, 4, 10].map(|bound| places(0, 400, bound));
    for rows in [fibonacci, few, doses, round].into_iter().chain(counts) {
        assert_eq!(learnt(&file(&rows), false).0, learnt(&file(&rows), true).0);
    }
}
