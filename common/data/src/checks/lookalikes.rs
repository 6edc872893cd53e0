//! Names of classes or values that differ so little that one may be a slip.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use crate::words::count;
use crate::{Dataset, quote};

/// The end of a notice, if two names differ only in letter case, spaces, width or final punctuation.
pub(crate) fn near_twins(names: &[String]) -> Option<String> {
    let mut seen = BTreeMap::new();
    let spaced = |name: &str| Vec::from_iter(name.split_whitespace()).join(" ").to_lowercase();
    let look = |name: &str| {
        Some(spaced(String::from_iter(name.nfkc()).trim_end_matches(['.', ',', ';', ':', '!'])))
            .filter(|own| !own.is_empty())
    };
    let (a, b) = names.iter().find_map(|name| seen.insert(look(name)?, name).map(|twin| (twin, name)))?;
    let what = match () {
        () if a.to_lowercase() == b.to_lowercase() => "letter case",
        () if spaced(a) == spaced(b) => "their spaces",
        () if a.nfkc().eq(b.nfkc()) => "the width of their letters",
        () => "their final punctuation",
    };
    Some(format!("{} and {} differ only in {what}, and are kept apart", quote(a), quote(b)))
}

impl Dataset {
    /// A notice if a class of a row or two is one letter away from a common one.
    pub(crate) fn misspelt_class(&self) -> Option<String> {
        let names = &self.schema.classes().names;
        if !self.schema.target().has_one_class() || near_twins(names).is_some() {
            return None;
        }
        let is_word = |name: &String| name.len() <= 40 && name.chars().all(|own| own.is_alphabetic() || own == ' ');
        let words = Vec::from_iter(names.iter().zip(self.labels().counts(names.len())).filter(|own| is_word(own.0)));
        words.iter().filter(|&&(_, rows)| rows <= 2).find_map(|&(rare, rows)| {
            let is_meant = |&&(name, own): &&(&String, u32)| {
                own >= 5 * rows && name.len() > 2 && strsim::osa_distance(name, rare) == 1
            };
            let (common, _) = words.iter().find(is_meant)?;
            let (rare, rows, common) = (quote(rare), count(rows, "rows"), quote(common));
            Some(format!("the label {rare}, in {rows}, is a class of its own; is it a slip for {common}?"))
        })
    }
}
