//! Finds the number or the nominal value that a cell means to a model.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::missing::{self, Gaps};
use super::spelling::{canonical, plain, truth};

/// The spaces that a [`key`] leaves out.
pub const SPACES: [char; 6] = [' ', '\t', '\n', '\r', '\u{a0}', '\u{3000}'];

/// All that is trimmed from around a cell.
pub fn outer_spaces() -> String {
    ('\0'..='\u{3000}').filter(|letter| letter.is_whitespace()).collect()
}

fn lower_case(letter: char) -> char {
    if letter == 'ς' { 'σ' } else { letter.to_lowercase().next().unwrap_or(letter) }
}

/// The other cases of a letter of a [`key`].
pub fn other_cases(letter: char) -> &'static [char] {
    static CASES: LazyLock<FxHashMap<char, Vec<char>>> = LazyLock::new(|| {
        let mut cases = FxHashMap::<_, Vec<_>>::default();
        let others = ('A'..'\u{20000}').filter(|&other| lower_case(other) != other && is_nfc(&other.to_string()));
        others.for_each(|other| cases.entry(lower_case(other)).or_default().push(other));
        cases
    });
    CASES.get(&letter).map_or(&[], Vec::as_slice)
}

/// Whether it has only digits and minus signs.
pub fn is_whole(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
}

/// Whether it is whole up to a point, and has only digits after that.
pub fn is_fraction(text: &str) -> bool {
    text.split_once('.').is_some_and(|(whole, rest)| is_whole(whole) && rest.bytes().all(|byte| byte.is_ascii_digit()))
}

/// What the spellings of one value have in common: no capitals, no spaces, no leading zeros, no zeros at the end of a
/// fraction, and a truth as its number.
pub fn key(text: &str) -> String {
    let bare = String::from_iter(text.chars().filter(|letter| !SPACES.contains(letter)).map(lower_case));
    let short = match truth(&bare) {
        Some(number) => &number.to_string(),
        None if bare.ends_with('0') && is_fraction(&bare) => bare.trim_end_matches('0').trim_end_matches('.'),
        None => &*bare,
    };
    short.trim_start_matches('0').into()
}

/// Finds the value of a nominal attribute that a cell means.
#[derive(Clone, Debug)]
pub struct Values {
    exact: FxHashMap<String, u32>,
    /// `None` for a key that several values have, or a value and a word for missing.
    by_key: FxHashMap<String, Option<u32>>,
}

/// [`Values`] as tables, for an export. Each has texts with the places of their values, and no cell is found in both.
pub struct Spellings {
    pub exact: Vec<(String, usize)>,
    pub by_key: Vec<(String, usize)>,
}

/// An empty value is one that the model file withholds.
fn listed(values: &[String]) -> impl Iterator<Item = (&String, u32)> {
    values.iter().zip(0..).filter(|(value, _)| !value.is_empty())
}

impl Values {
    pub fn new(values: &[String], gaps: &Gaps) -> Self {
        let mut by_key = FxHashMap::default();
        for (value, code) in listed(values) {
            by_key.entry(key(value)).and_modify(|own| *own = None).or_insert(Some(code));
        }
        let usual = missing::ANYWHERE.into_iter().filter(|_| gaps.words.is_none());
        for word in gaps.words.iter().flatten().map(String::as_str).chain(usual).filter(|word| !word.is_empty()) {
            by_key.entry(key(word)).and_modify(|own| *own = None);
        }
        Self { exact: listed(values).map(|(value, code)| (value.clone(), code)).collect(), by_key }
    }

    pub fn find(&self, cell: &str) -> Option<u32> {
        self.exact.get(cell).copied().or_else(|| {
            let text = Some(canonical(cell.trim())).filter(|text| !text.is_empty())?;
            self.exact.get(&text).copied().or_else(|| *self.by_key.get(&key(&text))?)
        })
    }

    /// An export cannot [tidy](canonical) a cell, so the tables have the untidy spellings too.
    pub fn spellings(values: &[String], gaps: &Gaps) -> Spellings {
        let (all, mut exact, mut by_key) = (Self::new(values, gaps), Vec::new(), Vec::new());
        let mut keys = FxHashSet::default();
        for (value, code) in listed(values) {
            let mut texts = BTreeSet::from([value.trim().to_owned(), value.nfd().collect()]);
            if all.by_key[&key(value)].is_some() {
                let own = texts.iter().map(|text| key(text)).filter(|own| keys.insert(own.clone()));
                by_key.extend(own.map(|own| (own, code as usize)));
            }
            texts.extend([format!("{value}.0"), value.replace('\n', "\r\n")]);
            texts.extend(value.parse().ok().map(as_numpy_writes));
            texts.retain(|text| !keys.contains(&key(text)) && all.find(&text.replace("\r\n", "\n")) == Some(code));
            exact.extend(texts.into_iter().map(|text| (text, code as usize)));
        }
        Spellings { exact, by_key }
    }
}

fn as_numpy_writes(whole: i32) -> String {
    let text = format!("{:.18e}", f64::from(whole));
    text.replace('e', "e+0")
}

/// Empties the values that are not `needed`. One stays if a cell of its spelling would otherwise be taken for a needed one.
pub fn withhold(values: &mut [String], needed: impl Fn(usize) -> bool) {
    let keys = FxHashSet::from_iter((0..values.len()).filter(|&at| needed(at)).map(|at| key(&values[at])));
    values.iter_mut().filter(|value| !keys.contains(&key(value))).for_each(String::clear);
}

/// The decimal that a 32-bit float prints as: 0.1, where widening its bits gives 0.10000000149.
fn decimal_of(single: f32) -> f64 {
    if single.abs() < 1e7 && single.fract() == 0.0 {
        single.into()
    } else {
        plain(single.to_string()).unwrap_or(single.into())
    }
}

/// A cut or a code may have more digits than a 32-bit float holds. A cell that was that very number then prints as
/// another, which may lie above the cut. Gives each such float, widened, with the number that it stands for.
///
/// A float that prints with all its digits, such as 0.5, is itself, since SQL cannot tell it from a double.
pub fn rounded_singles(cuts: &[f64], gaps: &Gaps) -> Vec<(f64, f64)> {
    let printed = |number: f64| decimal_of(number as f32);
    let codes = gaps.codes.iter().filter(|&&code| printed(code) != code);
    let mut found = BTreeMap::new();
    for &number in codes.chain(cuts.iter().filter(|&&cut| printed(cut) > cut)) {
        let single = f64::from(number as f32);
        if single != printed(number) {
            found.entry(single.to_bits()).or_insert((single, number));
        }
    }
    let mut found = Vec::from_iter(found.into_values());
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found
}

/// The number that a widened 32-bit float stands for, given its column's [`rounded_singles`].
pub fn single(cell: f64, rounded: &[(f64, f64)]) -> f64 {
    rounded.binary_search_by(|own| own.0.total_cmp(&cell)).map_or_else(|_| decimal_of(cell as f32), |at| rounded[at].1)
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;

    use super::*;

    fn texts(texts: &[&str]) -> Vec<String> {
        texts.iter().map(|&text| text.into()).collect()
    }

    fn found(values: &[&str], cell: &str) -> Option<String> {
        Values::new(&texts(values), &Gaps::default()).find(cell).map(|code| values[code as usize].into())
    }

    #[test]
    fn the_one_value_that_differs_only_in_spelling_is_meant() {
        let values = ["02139", "2.5", "False", "New York", "True", "ΟΔΟΣ", "größe"];
        for (cell, meant) in [
            ("2139", "02139"),
            ("2139.0", "02139"),
            ("02.50", "2.5"),
            ("0", "False"),
            ("0.00", "False"),
            ("1.0", "True"),
            ("TRUE", "True"),
            (" new  YORK ", "New York"),
            ("οδος", "ΟΔΟΣ"),
            ("GRO\u{308}ßE", "größe"),
        ] {
            assert_eq!(found(&values, cell).as_deref(), Some(meant), "{cell}");
        }
        for cell in ["", " ", ".", "21390", "25", "York"] {
            assert_eq!(found(&values, cell), None, "{cell}");
        }
    }

    #[test]
    fn an_exact_match_wins_and_a_doubt_matches_nothing() {
        let values = ["01", "1", "Na", "York", "york"];
        for (cell, meant) in [("york", Some("york")), ("1.0", Some("1")), ("Na", Some("Na"))] {
            assert_eq!(found(&values, cell).as_deref(), meant, "{cell}");
        }
        assert!(["YORK", "001", "NA", "na"].iter().all(|cell| found(&values, cell).is_none()));
    }

    #[test]
    fn a_value_that_could_be_taken_for_a_needed_one_is_not_withheld() {
        let mut values = texts(&["Ann", "York", "york"]);
        withhold(&mut values, |at| at == 1);
        assert_eq!(values, ["", "York", "york"]);
    }

    #[test]
    fn a_single_stays_on_its_side_of_a_cut_that_it_was_rounded_from() {
        let random = &mut Seed::new(1).stream();
        for _ in 0..1000 {
            let (cut, gaps) = (random.unit() * 1000.0, Gaps::new(Some(&texts(&["-3.4028234663852886e38"]))));
            let rounded = rounded_singles(&[cut], &gaps);
            assert!(single(f64::from(cut as f32), &rounded) <= cut);
            assert!(gaps.number(single(f32::MIN.into(), &rounded)).is_nan());
        }
        assert_eq!(single(0.1f32.into(), &[]), 0.1);
    }
}
