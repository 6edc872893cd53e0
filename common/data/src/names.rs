//! The names of proteins.

use crate::composed;

/// The accession in UniProt's `sp|P12345|NAME`, or else the name as it is. Some programs keep that whole and some do
/// not, so names from different files are compared in this form.
pub fn accession(name: &str) -> &str {
    let of_uniprot = name.strip_prefix("sp|").or_else(|| name.strip_prefix("tr|"));
    of_uniprot.and_then(|rest| rest.split(['|', '.']).next()).unwrap_or(name)
}

/// A name as the rows of two files are matched by it.
pub fn key_of(name: &str) -> String {
    composed(accession(name)).into()
}
