//! What a test costs: the logarithm of the choices that were made for it.

use eciton_data::bins::Bins;
use eciton_learn::Term;

use crate::extended::Extended;
use crate::shape::Shape;

/// Each fold's rows rank the values for the others, which doubles what a set can gain by chance.
const SET_PRICE: f64 = 2.0;

/// The price of each of a column's terms; `None` for one that is not to be used.
pub fn of_terms(
    rows: &Extended,
    shape: &Shape,
    (column, bins): (usize, &Bins),
    terms: &[Term],
    least_rows: usize,
) -> Vec<Option<f64>> {
    let price = of_choice(rows, column, 2 * terms.len());
    let of_term = |term: &Term| {
        let Some(ranking) = rows.ranking(column) else { return Some(price) };
        let values = ranking.named(|score| term.holds(bins.of(score))).0.len();
        (2..=shape.max_values as usize).contains(&values).then(|| SET_PRICE * price + libm::log(values as f64))
    };
    let mut prices = Vec::from_iter(terms.iter().map(of_term));
    if least_rows > 1 {
        let are_wide = are_wide(&rows.cells(column), bins, terms, least_rows, shape.rule_length == 1);
        prices.iter_mut().zip(are_wide).for_each(|(price, is_wide)| *price = price.filter(|_| is_wide));
    }
    prices
}

/// Of a column, and one of so many things to do with it. Each choice is among at least two, so that no term is free.
pub fn of_choice(rows: &Extended, column: usize, choices: usize) -> f64 {
    let attributes = rows.attributes().max(2) as f64;
    let columns = if rows.construct(column).is_some() { attributes * attributes } else { attributes };
    libm::log(columns * choices as f64)
}

/// Whether each term leaves so many cells on both sides. With `are_ranges`, so many also lie between any two such cuts.
fn are_wide(cells: &[f64], bins: &Bins, terms: &[Term], least: usize, are_ranges: bool) -> Vec<bool> {
    let mut sizes = vec![0; bins.count() as usize + 1];
    cells.iter().for_each(|&cell| sizes[bins.of(cell).min(bins.count()) as usize] += 1);
    let (missing, mut since, mut is_cut) = (sizes.pop().unwrap_or(0), 0, Vec::new());
    for (bin, size) in sizes.iter().enumerate() {
        since += size;
        is_cut.push(since >= least && sizes[bin + 1..].iter().sum::<usize>() >= least);
        since *= usize::from(!is_cut[bin]);
    }
    let is_wide = |term: &Term| {
        let known = (0..).zip(&sizes).filter(|own| term.holds(own.0)).map(|own| own.1).sum::<usize>();
        let passing = known + if term.holds(eciton_data::bins::MISSING) { missing } else { 0 };
        let is_apart = !are_ranges || !bins.is_numeric() || is_cut.get(term.high as usize).is_none_or(|&is_cut| is_cut);
        is_apart && passing.min(cells.len() - passing) >= least
    };
    terms.iter().map(is_wide).collect()
}
