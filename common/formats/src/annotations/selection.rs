//! Which annotations are kept, and how many are left out for each reason.

use std::collections::BTreeMap;

use eciton_data::words;
use eciton_data::{Aspect, Classes, DataError, quote};

use super::evidence::{ELECTRONIC, EXPERIMENTAL, NO_DATA};
use super::file::Annotation;
use super::genes::{Gene, Genes};
use crate::Options;
use crate::ontology::{Strays, Terms};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
enum Reason {
    #[strum(to_string = "that say NOT")]
    Negated,
    #[strum(to_string = "that say ND, no data")]
    NoData,
    #[strum(to_string = "that are electronic (IEA), unless `evidence` (--evidence) names that")]
    Electronic,
    #[strum(to_string = "that are not experimental")]
    NoExperiment,
    #[strum(to_string = "with other evidence")]
    Evidence,
    #[strum(to_string = "of other aspects")]
    Aspect,
    #[strum(to_string = "whose term is obsolete or not in the hierarchy")]
    Term,
}

pub(super) struct Selection<'a> {
    terms: &'a Terms,
    evidence: &'a [&'static str],
    /// Whether only experiments count if no evidence is named.
    is_strict: bool,
    /// Those that are wanted, unless all are; and each class's.
    wanted: Vec<Aspect>,
    aspects: Vec<Option<Aspect>>,
    kept: usize,
    left_out: BTreeMap<Reason, usize>,
    strays: Strays,
}

impl<'a> Selection<'a> {
    /// Unless the user says otherwise, a model is scored on the aspects that it was trained on.
    pub fn new(terms: &'a Terms, options: &'a Options, model: Option<&Classes>) -> Self {
        let trained = model.map(Classes::aspects).filter(|all| all.iter().all(Option::is_some)).unwrap_or_default();
        let trained = Vec::from_iter(Aspect::ALL.into_iter().filter(|&aspect| trained.contains(&Some(aspect))));
        Self {
            terms,
            evidence: &options.evidence,
            is_strict: options.test_annotations.is_some(),
            wanted: if options.aspects.is_empty() { trained } else { options.aspects.clone() },
            aspects: terms.classes.aspects(),
            kept: 0,
            left_out: BTreeMap::new(),
            strays: Strays::default(),
        }
    }

    /// Adds what is kept of a line to its gene.
    pub fn add(&mut self, annotation: &Annotation<'_>, gene: &mut Gene) -> Result<(), String> {
        match self.select(annotation)? {
            Ok(own) => {
                self.kept += 1;
                gene.terms.extend(own);
                gene.is_studied = true;
            }
            Err(reason) => {
                *self.left_out.entry(reason).or_default() += 1;
                let is_wanted =
                    self.wanted.is_empty() || annotation.aspect.is_some_and(|own| self.wanted.contains(&own));
                gene.is_studied |= reason == Reason::Term && is_wanted;
            }
        }
        Ok(())
    }

    fn select(&mut self, annotation: &Annotation<'_>) -> Result<Result<Vec<u32>, Reason>, String> {
        let has = |code: &&str| code.eq_ignore_ascii_case(annotation.evidence);
        match self.evidence {
            _ if annotation.is_negated => return Ok(Err(Reason::Negated)),
            [] if has(&NO_DATA) => return Ok(Err(Reason::NoData)),
            [] if has(&ELECTRONIC) => return Ok(Err(Reason::Electronic)),
            [] if self.is_strict && !annotation.evidence.is_empty() && !EXPERIMENTAL.iter().any(has) => {
                return Ok(Err(Reason::NoExperiment));
            }
            [_, ..] if !self.evidence.iter().any(has) => return Ok(Err(Reason::Evidence)),
            _ => {}
        }
        let mut classes = Vec::new();
        self.terms.split(annotation.terms, &mut classes, &mut self.strays)?;
        if classes.is_empty() {
            return Ok(Err(Reason::Term));
        }
        let aspect = |class: u32| self.aspects[class as usize].or(annotation.aspect);
        if !self.wanted.is_empty() && aspect(classes[0]).is_none() && self.aspects.iter().all(Option::is_none) {
            return Err(
                "`aspect` (--aspect) needs the Gene Ontology as the `hierarchy` (--hierarchy), or a GAF file".into()
            );
        }
        classes.retain(|&class| self.wanted.is_empty() || aspect(class).is_some_and(|own| self.wanted.contains(&own)));
        Ok(if classes.is_empty() { Err(Reason::Aspect) } else { Ok(classes) })
    }

    /// Whether a gene has a root of the Gene Ontology, and no other term of that aspect.
    fn has_bare_root(&self, Gene { terms, .. }: &Gene) -> bool {
        let (roots, others): (Vec<_>, Vec<_>) =
            terms.iter().map(|&term| term as usize).partition(|&term| self.terms.classes.is_go_root(term));
        roots.into_iter().any(|root| others.iter().all(|&other| self.aspects[other] != self.aspects[root]))
    }

    /// Returns notices. A file of which nothing is kept is refused.
    pub fn finish(self, genes: &Genes) -> Result<Vec<String>, DataError> {
        let reasons = Vec::from_iter(self.left_out.iter().map(|(reason, count)| format!("{count} {reason}")));
        let all = self.kept + self.left_out.values().sum::<usize>();
        let rest = if reasons.is_empty() { String::new() } else { format!("; left out are {}", reasons.join(", ")) };
        let unknown = self.strays.unknown.first().map(|first| {
            let is_id = first.contains(':') && first.ends_with(|c: char| c.is_ascii_digit());
            let advice =
                if is_id { "it may be older than the annotations" } else { "write a term as its identifier alone" };
            let count = self.strays.unknown.len();
            format!("the hierarchy lacks {}, such as {}; {advice}", words::count(count, "terms"), quote(first))
        });
        let bare = genes.all().filter(|gene| self.has_bare_root(gene)).count();
        let roots = (bare > 0).then(|| {
            let genes = words::count(bare, "genes");
            format!(
                "in some aspect, only the root is known of {genes}; that says nothing, and lowers the aspect's `fmax`"
            )
        });
        let kept = format!("{} of {all} annotations are kept{rest}", self.kept);
        if self.kept == 0 {
            return Err(DataError::new(kept).with_notes(unknown.as_slice()));
        }
        let obsolete = self.terms.obsolete_notices(self.strays.obsolete);
        Ok([kept].into_iter().chain(roots).chain(unknown).chain(obsolete).collect())
    }
}
