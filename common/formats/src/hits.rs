//! An aligner's hits, in the tabular format of BLAST, DIAMOND and MMseqs2.

use eciton_data::words::count;
use eciton_data::{DataError, Dataset, Hit, Hits, limits, plain, quote};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::fasta::name_in;
use crate::input::Lines;
use crate::{Input, Options};

const COLUMNS: [&str; 12] = [
    "qseqid", "sseqid", "pident", "length", "mismatch", "gapopen", "qstart", "qend", "sstart", "send", "evalue",
    "bitscore",
];
const FORMAT: &str = "write the usual 12 columns, as `--outfmt 6` of DIAMOND and BLAST does";

/// The identity and the bit score of a line. The other numbers are checked too, so that other columns are not taken for
/// these.
fn scores(cells: &[&str]) -> Result<(f64, f64), String> {
    if cells.len() < COLUMNS.len() {
        return Err(format!("a hit has {} cells, and this line {}; {FORMAT}", COLUMNS.len(), cells.len()));
    }
    let mut numbers = [0.0; COLUMNS.len()];
    for (at, name) in COLUMNS.into_iter().enumerate().skip(2) {
        let fits = |number: &f64| match name {
            "pident" => (0.0..=100.0).contains(number),
            "evalue" => *number >= 0.0,
            // A smaller one is an e-value.
            "bitscore" => (1.0..=1e9).contains(number),
            _ => *number >= 0.0 && number.fract() == 0.0,
        };
        let fault = || format!("{} in column {} is no `{name}`; {FORMAT}", quote(cells[at]), at + 1);
        numbers[at] = plain(cells[at]).filter(fits).ok_or_else(fault)?;
    }
    Ok((numbers[2], numbers[11]))
}

fn read_lines(mut lines: Lines) -> Result<Hits, DataError> {
    let (mut names, mut hits) = (IndexSet::<String, FxBuildHasher>::default(), Vec::new());
    while let Some((number, line)) = lines.next()? {
        let (line, at) = (line.trim(), |cause: String| DataError::at(number, cause));
        let separator = ['\t', ','].into_iter().find(|&own| line.contains(own)).unwrap_or(' ');
        let cells = line.split(separator).filter(|cell| separator != ' ' || !cell.is_empty());
        let cells = Vec::from_iter(cells.map(|cell| cell.trim().trim_matches('"')));
        // DIAMOND can list a query that has no hit, with a star.
        if line.is_empty() || line.starts_with('#') || cells.get(1) == Some(&"*") {
            continue;
        }
        // A header names the last two columns as each of the programs does.
        if matches!(cells.get(10..12), Some(["evalue", "bitscore" | "bits"])) {
            continue;
        }
        if ["qseqid", "query"].contains(&cells[0]) && cells.get(2).is_some_and(|cell| plain(cell).is_none()) {
            return Err(at(format!("the header names other columns; {FORMAT}")));
        }
        let (identity, bits) = scores(&cells).map_err(at)?;
        let [query, protein] = [0, 1].map(|at| names.insert_full(name_in(cells[at])).0 as u32);
        hits.push((query, Hit { protein, bits, identity }));
        limits::check(hits.len(), limits::HITS, "hits").map_err(at)?;
    }
    // MMseqs2 gives the identity as a fraction.
    if hits.iter().all(|(_, hit)| hit.identity <= 1.0) {
        hits.iter_mut().for_each(|(_, hit)| hit.identity = (hit.identity * 1e5).round() / 1e3);
    }
    Ok(Hits::new(&Vec::from_iter(names.iter().map(String::as_str)), hits))
}

pub fn read_hits(input: &Input, options: &Options) -> Result<Hits, DataError> {
    Lines::of(input, options).and_then(read_lines).map_err(|error| error.in_file(input.name()))
}

/// A notice of how many rows have a hit on a training row.
pub(crate) fn describe_hits(dataset: &Dataset) -> String {
    let (training, [of_training, of_test]) = (dataset.training_rows(), dataset.rows_with_hits());
    let tested = dataset.rows() - training;
    let of_test = (tested > 0).then(|| format!(", and {of_test} of {}", count(tested, "test rows")));
    format!(
        "a hit on a training row is known for {of_training} of {}{}",
        count(training, "rows"),
        of_test.unwrap_or_default()
    )
}

/// A notice of the groups that similar rows have formed.
pub(crate) fn describe_groups(dataset: &Dataset, identity: f64) -> String {
    let training = dataset.training_rows();
    let mut sizes = vec![0; dataset.rows()];
    dataset.partition.groups.iter().flatten().take(training).for_each(|&group| sizes[group as usize] += 1);
    let (groups, largest) = (sizes.iter().filter(|&&size| size > 0).count(), sizes.iter().max().unwrap_or(&0));
    let moves = if training < dataset.rows() { "; no test row is moved" } else { "" };
    format!(
        "rows with {identity}% identity stay together: {}, the largest of {}{moves}",
        count(groups, "groups"),
        count(largest, "rows")
    )
}
