//! What a test costs: the logarithm of the choices that were made for it.

use eciton_data::bins::Bins;
use eciton_learn::Term;

use crate::extended::Extended;
use crate::shape::Shape;

/// Each fold's rows rank the values for the others, which doubles what a set can gain by chance.
const SET_PRICE: f64 = 2.0;

/// The price of each of a column's terms; `None` for one that is not to be used.
pub fn of_terms(rows: &Extended, shape: &Shape, column: usize, bins: &Bins, terms: &[Term]) -> Vec<Option<f64>> {
    let price = of_choice(rows, column, 2 * terms.len());
    let of_term = |term: &Term| {
        let Some(ranking) = rows.ranking(column) else { return Some(price) };
        let values = ranking.named(|score| term.holds(bins.of(score))).0.len();
        (2..=shape.max_values as usize).contains(&values).then(|| SET_PRICE * price + libm::log(values as f64))
    };
    terms.iter().map(of_term).collect()
}

/// Of a column, and one of so many things to do with it. Each choice is among at least two, so that no term is free.
pub fn of_choice(rows: &Extended, column: usize, choices: usize) -> f64 {
    let attributes = rows.attributes().max(2) as f64;
    let columns = if rows.construct(column).is_some() { attributes * attributes } else { attributes };
    libm::log(columns * choices as f64)
}
