//! How a study's `results.csv` differs from an expected one.

use std::collections::{BTreeMap, BTreeSet};

use eciton_data::words::count;

const HEADER: [&str; 6] = ["dataset", "algorithm", "repeat", "fold", "metric", "value"];
const SHOWN: usize = 40;

/// The values of a `results.csv`, by the other cells of their lines.
pub struct Results(BTreeMap<[String; 5], f64>);

#[derive(Default)]
struct Tally<'a> {
    values: usize,
    differing: usize,
    missing: usize,
    new: usize,
    /// The largest difference as a share of the values, with its metric and both values.
    largest: Option<(f64, &'a str, f64, f64)>,
}

impl Results {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let mut table = csv::Reader::from_reader(bytes);
        if !table.headers().is_ok_and(|header| header.iter().eq(HEADER)) {
            return Err(format!("it must be a study's results.csv, with the columns {}", HEADER.join(", ")));
        }
        let line =
            |(dataset, algorithm, repeat, fold, metric, value)| ([dataset, algorithm, repeat, fold, metric], value);
        table
            .deserialize()
            .map(|record| record.map(line))
            .collect::<Result<_, _>>()
            .map(Self)
            .map_err(|error| error.to_string())
    }

    pub fn values(&self) -> usize {
        self.0.len()
    }

    /// A line for each algorithm and dataset on which they differ.
    pub fn differences(&self, expected: &Self) -> Vec<String> {
        let mut tallies = BTreeMap::<_, Tally<'_>>::new();
        for key @ [dataset, algorithm, _, _, metric] in BTreeSet::from_iter(self.0.keys().chain(expected.0.keys())) {
            let tally = tallies.entry((algorithm, dataset)).or_default();
            tally.values += 1;
            match (self.0.get(key), expected.0.get(key)) {
                (None, _) => tally.missing += 1,
                (_, None) => tally.new += 1,
                (Some(&found), Some(&wanted)) if found != wanted => {
                    let share = (found - wanted).abs() / found.abs().max(wanted.abs());
                    tally.largest =
                        tally.largest.filter(|known| known.0 >= share).or(Some((share, metric, found, wanted)));
                    tally.differing += 1;
                }
                _ => {}
            }
        }
        let line = |((algorithm, dataset), Tally { values, differing, missing, new, largest }): (_, Tally<'_>)| {
            let most = largest.map(|(_, metric, found, wanted)| {
                format!("{differing} differ, most of all a `{metric}` of {found} for {wanted}")
            });
            let others =
                [(missing, "missing"), (new, "new")].map(|(own, word)| (own > 0).then(|| format!("{own} {word}")));
            let all = Vec::from_iter(most.into_iter().chain(others.into_iter().flatten()));
            (!all.is_empty())
                .then(|| format!("{algorithm} on {dataset}: of {}, {}", count(values, "values"), all.join("; ")))
        };
        let mut lines = Vec::from_iter(tallies.into_iter().filter_map(line));
        let more = lines.drain(lines.len().min(SHOWN)..).count();
        lines.extend((more > 0).then(|| format!("and so do {more} more")));
        lines
    }
}
