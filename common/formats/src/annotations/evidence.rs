//! The Gene Ontology's evidence codes.

use eciton_data::words::suggest;

pub(super) const EXPERIMENTAL: [&str; 11] =
    ["EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"];
const OTHER_CURATED: [&str; 13] =
    ["IBA", "IBD", "IKR", "IRD", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "TAS", "NAS", "IC"];
/// "No data": it marks a gene of which nothing is known.
pub(super) const NO_DATA: &str = "ND";
/// Made by a program from sequences and domains, and reviewed by no one. A model would be scored on its own inputs.
pub(super) const ELECTRONIC: &str = "IEA";
/// The last is the retired "not recorded".
const REST: [&str; 3] = [ELECTRONIC, NO_DATA, "NR"];

pub(super) fn all_codes() -> impl Iterator<Item = &'static str> {
    EXPERIMENTAL.into_iter().chain(OTHER_CURATED).chain(REST)
}

/// The codes that a word stands for: itself, or those of the groups `experimental` and `curated`.
pub fn evidence_codes(word: &str) -> Result<Vec<&'static str>, String> {
    match &*word.trim().to_uppercase() {
        "EXPERIMENTAL" => Ok(EXPERIMENTAL.to_vec()),
        "CURATED" => Ok([&EXPERIMENTAL[..], &OTHER_CURATED].concat()),
        code => {
            let choices = || suggest(word, ["experimental", "curated"].into_iter().chain(all_codes()));
            let known = all_codes().find(|&known| known == code);
            Ok(vec![known.ok_or_else(|| format!("`{word}` is no evidence code; {}", choices()))?])
        }
    }
}
