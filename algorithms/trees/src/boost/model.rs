//! The model of `boost`.

use std::collections::{BTreeMap, BTreeSet};

use eciton_data::{Scale, Schema};
use eciton_learn::description::{Combination, Sum, link};
use eciton_learn::{
    Batch, Description, Invalid, Loss, Model, Variations, VaryRows, Vectors, decode, encode, ensure, vectorised,
};
use serde::{Deserialize, Serialize};

use super::column::{Column, LAST, Range};
use super::data::Rows;
use super::loss::outputs;
use super::settings::BoostSettings;
use super::tree::{Test, Tree};

/// Rows are predicted so many at a time, so that their leaves and totals stay in the cache.
const AT_ONCE: usize = 1024;

#[derive(Serialize, Deserialize)]
pub struct Boosted {
    /// Those that some tree tests, with only the cuts and values that are tested.
    columns: Vec<Column>,
    members: Vec<Member>,
    /// Brings the mean of the members' totals to the scale of the number, or of its logarithm.
    scale: Scale,
    is_logarithm: bool,
    /// What it was trained for: a quantile, and the attributes that the total only rises with, or only falls with.
    quantile: Option<f64>,
    monotone: BTreeMap<usize, bool>,
    /// For each member, the training rows that it has held out. No file has them.
    #[serde(skip)]
    held_out: Vec<Vec<u32>>,
    /// It stands in for members that have all learnt from all rows.
    #[serde(skip)]
    judge: Option<Box<Self>>,
}

/// A member's own columns, its base, its trees, and the rows that it has held out.
pub type Trained = (Vec<Column>, Vec<f32>, Vec<Tree>, Vec<u32>);

#[derive(Serialize, Deserialize)]
struct Member {
    base: Vec<f32>,
    trees: Vec<Tree>,
}

/// The codes of some rows, column by column.
struct Coded {
    rows: usize,
    codes: Vec<u8>,
}

impl Coded {
    #[inline(always)]
    fn of(&self, column: usize) -> &[u8] {
        &self.codes[column * self.rows..][..self.rows]
    }

    fn select(&self, rows: &[usize]) -> Self {
        let columns = self.codes.chunks_exact(self.rows.max(1));
        Self { rows: rows.len(), codes: columns.flat_map(|codes| rows.iter().map(|&row| codes[row])).collect() }
    }
}

impl Boosted {
    /// `shift` is added to the total of a number.
    pub fn new(
        settings: &BoostSettings,
        rows: &Rows,
        members: Vec<Trained>,
        shift: f64,
        judge: Option<Self>,
    ) -> Result<Self, Invalid> {
        let mut held_out = Vec::new();
        let (mut all, shared, mut kept) = (rows.table.columns.clone(), rows.table.columns.len(), Vec::new());
        for (own, base, mut trees, unseen) in members {
            held_out.push(unseen);
            let tests = trees.iter_mut().flat_map(|tree| &mut tree.tests).filter(|test| test.1 as usize >= shared);
            tests.for_each(|test| test.1 = test.1.saturating_add((all.len() - shared) as u32));
            all.extend(own);
            ensure(trees.iter().all(|tree| tree.fits(|at| all.get(at), base.len())), "a tree does not fit the rows")?;
            kept.push(Member { base, trees });
        }
        let mut is_tested = vec![[false; 256]; all.len()];
        let tests = kept.iter().flat_map(|member| &member.trees).flat_map(|tree| &tree.tests);
        tests.for_each(|&Test(_, column, Range(_, high))| is_tested[column as usize][usize::from(high)] = true);
        let (mut columns, mut renumbered) = (Vec::new(), BTreeMap::new());
        for (number, (column, is_tested)) in (0u32..).zip(all.iter().zip(is_tested)) {
            let (highs, mut codes) =
                (BTreeSet::from_iter((1..=LAST).filter(|&code| is_tested[usize::from(code)])), [LAST; 256]);
            if !highs.is_empty() {
                highs
                    .iter()
                    .zip(1..=LAST)
                    .filter(|own| *own.0 < LAST)
                    .for_each(|(&old, new)| codes[usize::from(old)] = new);
                renumbered.insert(number, (columns.len() as u32, codes));
                columns.push(column.keeping(&highs));
            }
        }
        for Test(_, column, Range(low, high)) in
            kept.iter_mut().flat_map(|member| &mut member.trees).flat_map(|tree| &mut tree.tests)
        {
            let (number, codes) = &renumbered[column];
            (*column, *high) = (*number, codes[usize::from(*high)]);
            *low = if columns[*number as usize].is_ordered() { *low } else { *high };
        }
        let (scale, is_logarithm) = (rows.objective.scale, rows.objective.is_logarithm());
        let scale = Scale { mean: scale.restored(if shift.is_finite() { shift } else { 0.0 }), ..scale };
        let quantile = (settings.loss == Loss::Quantile).then_some(settings.quantile);
        let monotone = rows.table.columns.iter().zip(&rows.directions).filter(|own| *own.1 != 0.0);
        let monotone = monotone.map(|(column, &direction)| (column.attribute(), direction > 0.0)).collect();
        Ok(Self {
            columns,
            members: kept,
            scale,
            is_logarithm,
            quantile,
            monotone,
            held_out,
            judge: judge.map(Box::new),
        })
    }

    fn code(&self, cells: &[f64], schema: &Schema) -> Coded {
        let (width, rows) = (schema.attributes.len(), cells.len() / schema.attributes.len());
        let mut codes = vec![0; rows * self.columns.len()];
        for (column, codes) in self.columns.iter().zip(codes.chunks_exact_mut(rows.max(1))) {
            column.code(cells[column.attribute()..].iter().step_by(width).copied(), codes);
        }
        Coded { rows, codes }
    }

    /// Fills in the outputs of some rows. With `voters`, each row is predicted by the members that it lists.
    fn outputs(&self, coded: &Coded, voters: Option<&[&[u32]]>, schema: &Schema, out: &mut [f64]) {
        let (width, vectors) = (schema.outputs(), Vectors::from_environment().unwrap_or(Vectors::Plain));
        out.fill(0.0);
        for (number, Member { base, trees }) in (0..).zip(&self.members) {
            let rows = Vec::from_iter(
                (0..coded.rows).filter(|&row| voters.is_none_or(|voters| voters[row].contains(&number))),
            );
            let selected = (rows.len() < coded.rows).then(|| coded.select(&rows));
            let (coded, mut leaves) = (selected.as_ref().unwrap_or(coded), vec![0; rows.len()]);
            let mut totals =
                Vec::from_iter(base.iter().flat_map(|&total| std::iter::repeat_n(f64::from(total), rows.len())));
            vectorised!(
                vectors,
                for tree in trees.iter().filter(|_| !rows.is_empty()) {
                    if let [leaf] = &mut leaves[..] {
                        *leaf = tree.leaf(&coded.codes);
                    } else {
                        leaves.fill(0);
                        for (number, test) in tree.tests.iter().enumerate() {
                            test.apply(number, coded.of(test.1 as usize), &mut leaves);
                        }
                    }
                    tree.add(&leaves, &mut totals);
                }
            );
            for (output, totals) in (width - base.len()..).zip(totals.chunks_exact(rows.len().max(1))) {
                rows.iter().zip(totals).for_each(|(&row, total)| out[row * width + output] += total);
            }
        }
        for (row, totals) in out.chunks_exact_mut(width).enumerate() {
            let count = voters.map_or(self.members.len(), |voters| voters[row].len().max(1));
            totals.iter_mut().for_each(|total| *total = self.scale.restored(*total / count as f64));
            link(totals, 1.0, schema);
            if self.is_logarithm {
                totals[0] = libm::exp(totals[0]);
            }
        }
    }

    fn trees(&self) -> impl Iterator<Item = &Tree> {
        self.members.iter().flat_map(|member| &member.trees)
    }
}

impl Model for Boosted {
    const SIZES: &'static [&'static str] = &["leaves", "trees"];

    fn sizes(&self) -> Vec<usize> {
        vec![self.trees().map(Tree::leaves).sum(), self.trees().count()]
    }

    fn predict(&self, batch: Batch<'_>) {
        let (schema, (cells, out)) = (batch.schema(), batch.slices());
        for (cells, out) in
            cells.chunks(AT_ONCE * schema.attributes.len()).zip(out.chunks_mut(AT_ONCE * schema.outputs()))
        {
            self.outputs(&self.code(cells, schema), None, schema, out);
        }
    }

    fn held_out(&self, rows: &[u32], batch: Batch<'_>) -> Vec<bool> {
        if let Some(judge) = &self.judge {
            return judge.held_out(rows, batch);
        }
        let (schema, (cells, out)) = (batch.schema(), batch.slices());
        let voters = Vec::from_iter(rows.iter().map(|&row| self.out_of_bag(row).unwrap_or_default()));
        self.outputs(&self.code(cells, schema), Some(&Vec::from_iter(voters.iter().map(Vec::as_slice))), schema, out);
        voters.iter().map(|own| !own.is_empty()).collect()
    }

    fn describe(&self, schema: &Schema) -> Description<'_> {
        let (mut lookups, first, count) = (Vec::new(), schema.outputs() - outputs(schema), self.members.len() as f64);
        let attributes = Vec::from_iter(self.columns.iter().map(|column| {
            let Column::Lookup { lookup, output, .. } = column else { return column.attribute() };
            let (what, by) = (
                if schema.target().is_number() { "level" } else { "share" },
                &schema.attributes[lookup.attribute].name,
            );
            lookups.push((format!("{what} of {} by {by}", schema.class_names()[first + output]), lookup.clone()));
            schema.attributes.len() + lookups.len() - 1
        }));
        let mean =
            |output: usize| self.members.iter().map(|member| f64::from(member.base[output])).sum::<f64>() / count;
        let base = (0..first).map(|_| 0.0).chain((0..outputs(schema)).map(|output| self.scale.restored(mean(output))));
        let (mut sum, trees) =
            (Sum::new(base.collect(), lookups, self.is_logarithm, schema), Vec::from_iter(self.trees()));
        sum.remarks
            .extend(self.quantile.map(|quantile| format!("It predicts the quantile {quantile}, and not the mean.")));
        sum.remarks.extend(self.monotone.iter().map(|(&attribute, &rises)| {
            format!(
                "The total never {} as {} grows.",
                if rises { "falls" } else { "rises" },
                schema.attributes[attribute].name
            )
        }));
        Description::ensemble(Combination::Sum(sum.into()), trees.len(), move |part| {
            trees[part].describe(
                |Test(_, column, range)| self.columns[column as usize].condition(attributes[column as usize], range),
                |output, amount| (first + output as usize, f64::from(amount) * self.scale.deviation / count),
            )
        })
    }

    fn fits(&self, schema: &Schema) -> bool {
        !self.members.is_empty()
            && (schema.target().is_number() || !self.is_logarithm)
            && self.monotone.keys().all(|&attribute| attribute < schema.attributes.len())
            && self.columns.iter().all(|column| column.fits(schema))
            && self.members.iter().all(|member| member.base.len() == outputs(schema))
            && self.trees().all(|tree| tree.fits(|at| self.columns.get(at), outputs(schema)))
    }

    fn variations(&self) -> Option<&dyn Variations> {
        Some(self)
    }

    fn to_binary(&self) -> Option<Vec<u8>> {
        encode(self).ok()
    }

    fn from_binary(bytes: &[u8]) -> Result<Self, Invalid> {
        decode(bytes).map_err(|_| Invalid("the trees are malformed".into()))
    }
}

impl Variations for Boosted {
    fn steps(&self, schema: &Schema) -> usize {
        let trees = self.trees().map(|tree| tree.outputs.len()).sum::<usize>();
        trees / if self.held_out.is_empty() { 1 } else { self.members.len() }
            + self.columns.len()
            + 20 * schema.outputs()
    }

    fn rows_at_once(&self) -> usize {
        AT_ONCE / 2
    }

    fn of_rows<'a>(&'a self, cells: &[f64], schema: &'a Schema, voters: Option<&[Vec<u32>]>) -> VaryRows<'a> {
        if let Some(judge) = self.judge.as_ref().filter(|_| voters.is_some()) {
            return judge.of_rows(cells, schema, voters);
        }
        let (coded, voters) = (self.code(cells, schema), voters.map(<[_]>::to_vec));
        Box::new(move |attribute, changes, out| {
            let rows = Vec::from_iter(changes.iter().map(|change| change.0));
            let mut changed = coded.select(&rows);
            for (column, codes) in self.columns.iter().zip(changed.codes.chunks_exact_mut(rows.len().max(1))) {
                if column.attribute() == attribute {
                    column.code(changes.iter().map(|change| change.1), codes);
                }
            }
            let voters = voters.as_ref().map(|all| Vec::from_iter(rows.iter().map(|&row| &all[row][..])));
            self.outputs(&changed, voters.as_deref(), schema, out);
        })
    }

    fn out_of_bag(&self, row: u32) -> Option<Vec<u32>> {
        let voters = (0..)
            .zip(&self.judge.as_deref().unwrap_or(self).held_out)
            .filter(|(_, rows)| rows.binary_search(&row).is_ok());
        Some(Vec::from_iter(voters.map(|(member, _)| member))).filter(|voters| !voters.is_empty())
    }
}
