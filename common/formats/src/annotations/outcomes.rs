//! Counts what becomes of the rows that are matched to annotations.

use eciton_data::words::count;
use eciton_data::{TOO_GOOD, quote};

/// Some rows, and the first of them by its gene.
#[derive(Default)]
pub(super) struct Tally(pub usize, pub String);

impl Tally {
    pub fn add(&mut self, name: &str) {
        if self.0 == 0 {
            self.1 = name.to_owned();
        }
        self.0 += 1;
    }

    fn notice(&self, what: &str) -> Option<String> {
        (self.0 > 0).then(|| format!("{what}: {}, such as {}", count(self.0, "rows"), quote(&self.1)))
    }
}

/// What has become of one file's rows.
#[derive(Default)]
pub(super) struct Outcomes {
    /// By identifier, symbol and synonym.
    pub matched: [usize; 3],
    pub unknown: Tally,
    pub other_case: Tally,
    pub ambiguous: Tally,
    pub emptied: Tally,
    pub repeated: Tally,
    /// Rows of a validation or test file whose gene an earlier part has.
    pub leaked: Tally,
    /// Rows that are not tested on a later release, since the earlier one knows them. Those of them that gain an aspect.
    pub studied: usize,
    pub limited: Tally,
}

impl Outcomes {
    pub fn notices(&self) -> Vec<String> {
        let ([id, symbol, synonym], matched) = (self.matched, self.matched.iter().sum::<usize>());
        let rows = matched + self.unknown.0 + self.other_case.0 + self.ambiguous.0;
        let ways = format!("{id} by identifier, {symbol} by symbol and {synonym} by synonym");
        let ways = if id == matched { String::new() } else { format!(": {ways}") };
        let notices = [
            Some(format!("{matched} of {rows} rows match a gene of the annotations{ways}")),
            self.unknown.notice("left out for naming no gene of the annotations"),
            self.other_case.notice("left out for naming a gene only in another letter case"),
            self.ambiguous.notice("left out for naming a synonym of several genes"),
            self.emptied.notice("left out as none of the gene's annotations is kept"),
            self.repeated.notice("in the fold of an earlier row with the same gene"),
            self.leaked.notice(&format!("with the gene of a training row, so scores on this file {TOO_GOOD}")),
        ];
        notices.into_iter().flatten().collect()
    }

    /// Of the rows that are tested on a later release.
    pub fn notices_of_later(&self) -> Vec<String> {
        let tested = self.matched.iter().sum::<usize>() - self.emptied.0;
        let rest = self.emptied.0 + self.unknown.0 + self.other_case.0 + self.ambiguous.0;
        let all = format!(
            "tested on their first annotations: {}; {} had some before, and {rest} have none yet",
            count(tested, "rows"),
            self.studied
        );
        let limited = self.limited.notice("not tested on a new aspect, as they had another (limited knowledge)");
        [all].into_iter().chain(limited.map(|own| own + "; to test those too, name one `aspect` (--aspect)")).collect()
    }
}
