//! The classes of a hierarchy that set some rows apart from all training rows.

use eciton_data::Classes;

use crate::lineage::Lineage;

const SHOWN: usize = 4;

/// How far a share lies above the overall one: the log-likelihood ratio of the G-test, for each row.
fn surprise(share: f64, overall: f64) -> f64 {
    let term = |own: f64, usual: f64| if own > 0.0 { own * libm::log(own / usual) } else { 0.0 };
    if share > overall && overall > 0.0 { term(share, overall) + term(1.0 - share, 1.0 - overall) } else { 0.0 }
}

/// The most enriched first, each with its share. None is above or below another. Each class is judged with one row
/// less, so that a rare one cannot lead by the luck of a single row.
pub(super) fn enriched(shares: &[(usize, f64)], rows: usize, overall: &[f64], classes: &Classes) -> Vec<(usize, f64)> {
    let judged = |&(class, share): &(usize, f64)| (surprise(share - 1.0 / rows as f64, overall[class]), class, share);
    let mut ranked =
        Vec::from_iter(shares.iter().map(judged).filter(|&(own, class, _)| own > 0.0 && !classes.is_root(class)));
    // Of equals, the deeper class says more.
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
    let mut named: Vec<(Lineage, f64)> = Vec::new();
    for (_, class, share) in ranked {
        let own = Lineage::of(class, classes);
        if !named.iter().any(|(other, _)| own.is_related(other)) {
            named.push((own, share));
        }
        if named.len() == SHOWN {
            break;
        }
    }
    named.into_iter().map(|(own, share)| (own.class, share)).collect()
}

/// Each with its share and its lift.
pub(super) fn phrase(enriched: &[(usize, f64)], overall: &[f64], classes: &Classes) -> String {
    let each = |&(class, share): &(usize, f64)| {
        format!("{} ({share:.2}, lift {:.1})", classes.describe(class), share / overall[class])
    };
    Vec::from_iter(enriched.iter().map(each)).join(", ")
}
