//! Which proteins an aligner has found to be similar.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::{accession, quote};

/// A protein that is similar to another, by their best alignment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit<P> {
    pub protein: P,
    /// The bit score.
    pub bits: f64,
    /// The per cent of the aligned positions that are the same.
    pub identity: f64,
}

impl<P> Hit<P> {
    fn of<Q>(&self, protein: Q) -> Hit<Q> {
        Hit { protein, bits: self.bits, identity: self.identity }
    }
}

/// Each protein's hits. No protein is its own, and the order of a file's lines plays no part.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hits {
    /// Sorted, each with its hits, the best first.
    proteins: Vec<(String, Vec<Hit<u32>>)>,
}

impl Hits {
    /// Each line has a query and its hit, by their places among `names`.
    pub fn new(names: &[&str], mut lines: Vec<(u32, Hit<u32>)>) -> Self {
        lines.retain(|(query, hit)| *query != hit.protein);
        let used = FxHashSet::from_iter(lines.iter().flat_map(|(query, hit)| [*query, hit.protein]));
        let mut used = Vec::from_iter(used);
        used.sort_unstable_by_key(|&name| names[name as usize]);
        let places = FxHashMap::from_iter(used.iter().copied().zip(0u32..));
        let mut proteins = Vec::from_iter(used.iter().map(|&name| (names[name as usize].to_owned(), Vec::new())));
        lines
            .into_iter()
            .for_each(|(query, hit)| proteins[places[&query] as usize].1.push(hit.of(places[&hit.protein])));
        for (_, hits) in &mut proteins {
            let by_bits =
                |a: &Hit<u32>, b: &Hit<u32>| b.bits.total_cmp(&a.bits).then(b.identity.total_cmp(&a.identity));
            hits.sort_unstable_by(|a, b| by_bits(a, b).then(a.protein.cmp(&b.protein)));
            let mut seen = FxHashSet::default();
            hits.retain(|hit| seen.insert(hit.protein));
        }
        Self { proteins }
    }

    /// The best comes first.
    pub fn of(&self, protein: &str) -> impl Iterator<Item = Hit<&str>> + Clone + use<'_> {
        let place = self.proteins.binary_search_by(|(name, _)| name.as_str().cmp(accession(protein)));
        let hits = place.map_or(&[][..], |place| &self.proteins[place].1);
        hits.iter().map(|hit| hit.of(&*self.proteins[hit.protein as usize].0))
    }

    /// The hits of all proteins.
    pub fn all(&self) -> impl Iterator<Item = Hit<&str>> {
        self.proteins.iter().flat_map(|(name, _)| self.of(name))
    }

    /// Why they are of no use, if none is on a protein such as `wanted`.
    pub fn misfit(&self, wanted: &str) -> String {
        let theirs = self.all().next().map_or("none is on another protein".into(), |hit| {
            format!("they are on names such as {}", quote(hit.protein))
        });
        format!(
            "the `hits` link no row to a training protein, such as {}: {theirs}; align against the training proteins",
            quote(wanted)
        )
    }

    /// Those between these proteins.
    #[must_use]
    pub fn among(&self, proteins: &[String]) -> Self {
        let wanted = FxHashSet::from_iter(proteins.iter().map(String::as_str));
        let names = Vec::from_iter(self.proteins.iter().map(|(name, _)| &**name));
        let is_kept = Vec::from_iter(names.iter().map(|name| wanted.contains(name)));
        let lines =
            (0u32..).zip(&self.proteins).flat_map(|(query, (_, hits))| hits.iter().map(move |&hit| (query, hit)));
        Self::new(
            &names,
            lines.filter(|(query, hit)| is_kept[*query as usize] && is_kept[hit.protein as usize]).collect(),
        )
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.proteins.iter().flat_map(|(_, hits)| hits).all(|hit| (hit.protein as usize) < self.proteins.len())
    }
}
