//! The Gene Ontology's evidence codes.

use eciton_data::words::suggest;

const EXPERIMENTAL: [&str; 11] = ["EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"];
const OTHER_CURATED: [&str; 13] =
    ["IBA", "IBD", "IKR", "IRD", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "TAS", "NAS", "IC"];
/// "No data": it marks a gene of which nothing is known.
pub(super) const NO_DATA: &str = "ND";
/// Not reviewed by anyone, no data, and the retired "not recorded".
const REST: [&str; 3] = ["IEA", NO_DATA, "NR"];

/// The codes that a word stands for: itself, or those of the groups `experimental` and `curated`.
pub fn evidence_codes(word: &str) -> Result<Vec<&'static str>, String> {
    let all = || EXPERIMENTAL.into_iter().chain(OTHER_CURATED).chain(REST);
    match &*word.trim().to_uppercase() {
        "EXPERIMENTAL" => Ok(EXPERIMENTAL.to_vec()),
        "CURATED" => Ok([&EXPERIMENTAL[..], &OTHER_CURATED].concat()),
        code => all().find(|&known| known == code).map(|known| vec![known]).ok_or_else(|| {
            format!(
                "`{word}` is no evidence code; {}",
                suggest(word, ["experimental", "curated"].into_iter().chain(all()))
            )
        }),
    }
}
