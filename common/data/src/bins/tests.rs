use eciton_colony::Seed;
use ndarray::Array2;

use super::*;
use crate::{Attribute, Cells, SparseColumn, Weights};

fn attribute(values: Option<usize>) -> Attribute {
    Attribute::new("a".into(), values.map(|count| (0..count).map(|value| value.to_string()).collect()))
}

fn listed(cells: &[f64]) -> SparseColumn {
    Cells::Dense(Array2::from_shape_vec((cells.len(), 1), cells.to_vec()).unwrap()).listed(0, None)
}

fn bins(cuts: Cuts, cells: &[f64], weights: &Weights) -> Bins {
    Binner::new(cuts, cells.len(), weights).bin(&attribute(None), &listed(cells)).bins
}

fn all_cuts(bins: &Bins) -> Vec<f64> {
    (0..bins.count() - 1).map(|bin| bins.cut(bin)).collect()
}

#[test]
fn each_row_is_in_the_bin_of_its_cell_and_no_bin_is_empty() {
    let random = &mut Seed::new(1).stream();
    for round in 0..600 {
        let (values, most, rows) = (1 + random.below(400), 2 + random.below(40) as u32, 1 + random.below(300));
        let cell = |drawn| if drawn == 3 { f64::NAN } else { ((drawn as f64 - 50.0) / 4.0).trunc() / 7.0 + 0.0 };
        let cells = Vec::from_iter((0..rows).map(|_| cell(random.below(values))));
        let uneven = Weights::new((0..rows).map(|_| [1e-9, 1.0, 1e6][random.below(3)]).collect());
        let weights = if round % 3 == 0 { uneven.select(&Vec::from_iter(0..rows as u32)) } else { Weights::default() };
        let cuts = [Cuts::Round(most), Cuts::Quantiles(most)][round % 2];
        let binned = Binner::new(cuts, rows, &weights).bin(&attribute(None), &listed(&cells));
        let (by_row, mut by_bin, cuts) = (binned.by_row(), binned.by_bin(), all_cuts(&binned.bins));
        assert!(binned.bins.count() <= most && cuts.is_sorted_by(|a, b| a < b));
        for (&cell, &bin) in cells.iter().zip(&by_row) {
            let expected = if cell.is_nan() { MISSING } else { cuts.partition_point(|&cut| cut < cell) as u32 };
            assert_eq!((bin, binned.bins.of(cell)), (expected, expected));
        }
        for (bin, &size) in (0..).zip(&binned.bins.sizes) {
            assert_eq!(size as usize, by_row.iter().filter(|&&own| own == bin).count());
            assert!(size > 0 || cells.iter().all(|cell| cell.is_nan()));
        }
        assert!(by_bin.is_sorted_by_key(|&(bin, _)| bin));
        by_bin.sort_by_key(|&(_, row)| row);
        assert!(by_bin.into_iter().eq(by_row.into_iter().zip(0..)));
    }
}

#[test]
fn few_values_have_a_bin_each_however_common_one_is() {
    let cells = [vec![0.0; 1000], vec![1.0, 2.0, 3.0, f64::NAN]].concat();
    assert_eq!(all_cuts(&bins(Cuts::Round(8), &cells, Weights::EQUAL)), [0.0, 1.0, 2.0]);
    assert_eq!(all_cuts(&bins(Cuts::Quantiles(8), &cells, Weights::EQUAL)), [0.5, 1.5, 2.5]);
}

#[test]
fn heavy_rows_draw_the_cuts_to_them() {
    let cells = Vec::from_iter((0..100).map(f64::from));
    let weights = Weights::new((0..100).map(|row| if row < 80 { 0.01 } else { 4.96 }).collect());
    for cuts in [Cuts::Round(2), Cuts::Quantiles(2)] {
        assert!(bins(cuts, &cells, Weights::EQUAL).cut(0) < 51.0 && bins(cuts, &cells, &weights).cut(0) > 85.0);
    }
}

#[test]
fn the_rarest_of_very_many_values_share_a_bin_whichever_value_is_unlisted() {
    let cells = Vec::from_iter((0..400).chain(150..400).map(f64::from));
    let binner = Binner::new(Cuts::Round(8), cells.len(), Weights::EQUAL).with_most_values(250);
    for usual in [0.0, 200.0, f64::NAN] {
        let mut column = SparseColumn { usual, ..SparseColumn::default() };
        cells.iter().enumerate().for_each(|(row, &cell)| column.push(row, cell));
        let binned = binner.bin(&attribute(Some(400)), &column);
        assert_eq!([0, 149, 150, 399].map(|row| binned.by_row()[row]), [250, 250, 0, 249]);
        assert_eq!(binned.bins.sizes, [vec![2; 250], vec![150]].concat());
    }
}

#[test]
fn the_shortest_number_is_the_one_that_a_person_would_pick() {
    let cases =
        [(0.1 + 0.2, 0.41, 0.4), (1.7, 1.8, 1.7), (-3.0, 8.0, 0.0), (87.0, 131.0, 100.0), (-0.26, -0.24, -0.25)];
    for (below, above, expected) in cases {
        assert_eq!(shortest(below, above), expected, "{below} to {above}");
    }
}

#[test]
fn the_shortest_number_lies_in_its_gap_at_any_scale() {
    let random = &mut Seed::new(1).stream();
    for _ in 0..5000 {
        let scale = libm::exp10(random.below(616) as f64 - 308.0);
        let below = (random.unit() - 0.5) * scale;
        let above = (below + scale * libm::exp10(-20.0 * random.unit())).max(below.next_up());
        assert!((below..above).contains(&shortest(below, above)), "{below} to {above}");
    }
    assert_eq!(shortest(f64::MIN, f64::MAX), 0.0);
}
