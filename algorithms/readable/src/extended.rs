//! The training rows with more columns than their attributes: rankings of nominal ones, and those that are constructed.

use eciton_data::columns::{Column, Columns};
use eciton_data::{Attribute, Dataset, Scale, SparseColumn};
use eciton_learn::description::{Condition, Factor, Operator};

use crate::ranking::Ranking;

/// The columns are numbered in this order: the attributes, the rankings, and the constructed ones.
pub struct Extended {
    pub dataset: Dataset,
    pub rankings: Vec<Ranking>,
    pub constructed: Vec<Column>,
}

impl Extended {
    pub fn attributes(&self) -> usize {
        self.dataset.schema.attributes.len()
    }

    pub fn columns(&self) -> usize {
        self.attributes() + self.rankings.len() + self.constructed.len()
    }

    pub fn ranking(&self, column: usize) -> Option<&Ranking> {
        self.rankings.get(column.checked_sub(self.attributes())?)
    }

    pub fn construct(&self, column: usize) -> Option<&Column> {
        self.constructed.get(column.checked_sub(self.attributes() + self.rankings.len())?)
    }

    /// The attribute that a ranking is of. Any other column stands for itself.
    #[inline]
    pub fn source(&self, column: usize) -> usize {
        self.ranking(column).map_or(column, |ranking| ranking.attribute)
    }

    /// What a column's cells are binned as.
    pub fn attribute(&self, column: usize) -> &Attribute {
        static NUMBER: std::sync::LazyLock<Attribute> =
            std::sync::LazyLock::new(|| Attribute::new(String::new(), None));
        self.dataset.schema.attributes.get(column).unwrap_or(&NUMBER)
    }

    pub fn cells(&self, column: usize) -> Vec<f64> {
        match (self.ranking(column), self.construct(column)) {
            (Some(ranking), _) => self.cells(ranking.attribute).into_iter().map(|own| ranking.score(own)).collect(),
            (_, Some(construct)) => construct.cells(&self.dataset),
            _ => self.dataset.cells.column(column),
        }
    }

    /// As [`Cells::listed`](eciton_data::Cells::listed).
    pub fn listed(&self, column: usize, rows: Option<&[u32]>) -> SparseColumn {
        if column < self.attributes() {
            return self.dataset.cells.listed(column, rows);
        }
        let all = SparseColumn::from_iter(self.cells(column));
        rows.map_or_else(|| all.clone(), |rows| all.select(rows, self.dataset.rows()))
    }

    /// Whether a rule fires, for each row.
    pub fn fires(&self, rule: &[Condition]) -> Vec<bool> {
        let mut fires = vec![true; self.dataset.rows()];
        for test in eciton_learn::description::tests_of(rule) {
            let (cells, test) =
                (self.cells(test[0].0), Vec::from_iter(test.iter().map(|own| Condition(0, own.1, own.2))));
            for (fires, cell) in fires.iter_mut().zip(cells) {
                *fires = *fires && test.iter().any(|condition| condition.holds(&[cell]));
            }
        }
        fires
    }

    /// A factor's value in each row.
    pub fn values(&self, factor: &Factor) -> Vec<f64> {
        match *factor {
            Factor::Rule(ref conditions) => self.fires(conditions).into_iter().map(f64::from).collect(),
            Factor::Number { attribute, .. } => {
                let alone = factor.clone().renumbered(|_| 0);
                self.cells(attribute).into_iter().map(|cell| alone.of(&[cell])).collect()
            }
        }
    }

    /// The same as they are fitted, and what they were divided by: a number by its deviation.
    pub fn standard(&self, factor: &Factor) -> (Vec<f64>, f64) {
        let values = self.values(factor);
        let spread = if factor.conditions().is_some() { 1.0 } else { Scale::of(&values, &self.dataset.weights).unit() };
        (values.into_iter().map(|value| value / spread).collect(), spread)
    }

    /// A rule with a set of values in place of the cuts of each attribute's rankings. `None` if it can never fire.
    pub fn with_sets(&self, rule: &[Condition]) -> Option<Vec<Condition>> {
        let (mut cuts, mut all): (Vec<Condition>, Vec<_>) = rule.iter().partition(|own| self.ranking(own.0).is_some());
        cuts.sort_by_key(|cut| self.source(cut.0));
        for cuts in cuts.chunk_by(|a, b| self.source(a.0) == self.source(b.0)) {
            let named =
                |cut: &Condition| Some(self.ranking(cut.0)?.named(|score| Condition(0, cut.1, cut.2).holds(&[score])));
            let (sets, attribute) = (Vec::from_iter(cuts.iter().filter_map(named)), self.source(cuts[0].0));
            let passes = |value: &usize| sets.iter().all(|(named, pass)| named.binary_search(value).is_ok() == *pass);
            let do_others_pass = sets.iter().all(|set| !set.1);
            let values = 0..self.attribute(attribute).values.as_ref().map_or(0, Vec::len);
            let named = Vec::from_iter(values.filter(|value| passes(value) != do_others_pass));
            let operator = match named.len() {
                _ if do_others_pass => Operator::NotEqual,
                0 => return None,
                1 => Operator::Equal,
                _ => Operator::OneOf,
            };
            all.extend(named.into_iter().map(|value| Condition(attribute, operator, value as f64)));
        }
        all.sort_by_key(|condition| condition.0);
        Some(all)
    }

    /// The columns of a model that reads these, which are no rankings, and each one's number among the model's. There
    /// are none unless it reads a constructed one.
    pub fn model_columns(&self, read: &[usize]) -> (Option<Columns>, impl Fn(usize) -> usize + use<>) {
        let (attributes, mut used) =
            (self.attributes(), Vec::from_iter(read.iter().copied().filter(|&own| self.construct(own).is_some())));
        used.sort_unstable();
        used.dedup();
        let constructed = used.iter().filter_map(|&column| self.construct(column).cloned());
        let columns =
            (!used.is_empty()).then(|| Columns((0..attributes).map(Column::Attribute).chain(constructed).collect()));
        (columns, move |column| used.binary_search(&column).map_or(column, |place| attributes + place))
    }
}
