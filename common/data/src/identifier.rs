//! Columns that only name the rows. They are often handed out in an order that gives the target away, and a model
//! that learnt from one would say nothing of new rows.

use crate::quote;
use crate::words::parts;

/// Only so many of the first rows are looked at.
pub const ROWS: usize = 10_000;

/// With fewer cells than this, any column may happen to have no value twice.
const FEWEST: usize = 10;

/// Words that end the name of an identifier.
const ENDINGS: &str = "id ids uid uuid guid identifier no nr name surname username email accession barcode serial sku \
    isbn iban ssn mrn idx rownames";
/// Words that may end the name of an identifier, but also of an amount, such as `copy_number` and `price_index`.
const LOOSE_ENDINGS: &str = "number num index code key ref reference";
/// What a row may stand for.
const THINGS: &str = "account acct animal applicant application booking card case claim client company contract cust \
    customer device doc document emp employee entry event file gene id image instance invoice item line loan member \
    obs observation order participant passenger patient person phone player policy product protein record \
    registration respondent row sample seq sequence serial session specimen student subject ticket transaction txn user";
/// Those of them that need no ending. The others may be amounts, as `loan` is.
const BARE_THINGS: &str = "case customer instance obs participant patient record respondent row sample subject user";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own == word)
}

/// Whether a name says that its column identifies something. `is_text` is false for a column of numbers.
pub fn is_named(name: &str, is_text: bool) -> bool {
    let words = parts(name);
    // pandas' name for a row index that was saved and read back.
    if words == ["unnamed", "0"] || name.trim() == "#" {
        return true;
    }
    // Identifiers may be numbered, as `id2` is, but `NO2` is a gas.
    let is_id = |word: &String| word.trim_end_matches(|letter: char| letter.is_ascii_digit()) == "id";
    let is_ending = |word: &str| is_among(ENDINGS, word) || is_among(LOOSE_ENDINGS, word);
    let is_joined = |word: &str| THINGS.split(' ').any(|thing| word.strip_prefix(thing).is_some_and(is_ending));
    match &words[..] {
        [] => false,
        [only] if is_ending(only) || is_among(BARE_THINGS, only) => true,
        [.., thing, last] if is_among(LOOSE_ENDINGS, last) => is_text || is_among(THINGS, thing),
        [.., last] => {
            is_among(ENDINGS, last) || is_joined(last) || is_text && last.ends_with("name") || words.iter().any(is_id)
        }
    }
}

pub(crate) fn are_distinct(values: usize, cells: usize) -> bool {
    cells >= FEWEST && values * 10 > cells * 9
}

/// Whether a column is an identifier by both its name and its cells. Those are numbers, or for text any whole numbers
/// that stand for its values. NaN is missing.
pub fn is_identifier(name: &str, is_text: bool, cells: impl Iterator<Item = f64>) -> bool {
    if !is_named(name, is_text) {
        return false;
    }
    let mut cells = Vec::from_iter(cells.take(ROWS).filter(|cell| !cell.is_nan()));
    cells.sort_unstable_by(f64::total_cmp);
    cells.iter().all(|cell| cell.fract() == 0.0) && are_distinct(cells.chunk_by(|a, b| a == b).count(), cells.len())
}

/// `cure` says how to keep the column.
pub fn notice(name: &str, cure: &str) -> String {
    let name = quote(name);
    format!("the column {name} is an identifier by its name and its values, and is left out; to keep it, {cure}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_identifiers_are_told_from_names_of_amounts() {
        let named = "id,ID,PassengerId,customerid,patient_no,Patient No.,id_client,user_id2,RowNumber,Unnamed: 0,name,\
            Full Name,account_number,index,subject,UUID,zip_id";
        named.split(',').for_each(|name| assert!(is_named(name, false), "{name}"));
        let amounts =
            "paid,acid,LIPID,valid,copy_number,price_index,no_of_children,number_of_rooms,loan,income,zip code,";
        amounts.split(',').for_each(|name| assert!(!is_named(name, false), "{name}"));
        assert!(is_named("voucher_code", true) && is_named("lastname", true));
    }

    #[test]
    fn fractions_and_repeats_are_no_identifier() {
        let is = |cell: fn(f64) -> f64| is_identifier("id", false, (0..40).map(f64::from).map(cell));
        assert!(is(|row| row * 7.0) && !is(|row| row / 7.0) && !is(|row| row % 20.0) && !is(|_| f64::NAN));
    }
}
