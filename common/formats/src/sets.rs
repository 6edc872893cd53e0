//! Columns whose cells list the members of a set, such as a protein's domains. Each member becomes a sparse attribute of
//! 0 and 1, which is named as in `domains{IPR000001}`.

use std::collections::{BTreeMap, BTreeSet};

use eciton_data::words::count;
use eciton_data::{DataError, Schema, composed, is_missing_number, limits, quote, refuse};
use rustc_hash::FxHashMap;

use crate::ontology::bracketed;
use crate::table::{Column, DataFile, Declaration};
use crate::{ColumnType, Options};

pub(crate) const SEPARATOR: &str = ";";

/// Lists in a Parquet file come joined by `@`.
fn members(cell: &str) -> Vec<String> {
    let mut all = Vec::from_iter(bracketed(cell));
    if all.is_empty() {
        let words = cell.split(SEPARATOR).flat_map(|own| own.split('@')).map(str::trim);
        all.extend(words.filter(|own| !is_missing_number(own)));
    }
    all.into_iter().map(|member| composed(member).into()).collect()
}

/// In braces, since brackets number the items of a list.
fn attribute(set: &str, member: &str) -> String {
    format!("{set}{{{member}}}")
}

/// Declares the sets that the user has named.
pub(crate) fn declare(file: &mut DataFile, options: &Options) {
    for Column { name, declaration } in &mut file.header.columns {
        if options.type_of(name) == Some(ColumnType::Set) && !options.gives_role(name) {
            *declaration = Declaration::Set;
        }
    }
}

/// By the name of each set, its members.
#[derive(Default)]
pub(crate) struct Members(BTreeMap<String, BTreeSet<String>>);

impl Members {
    /// All that a model's attributes stand for.
    pub fn of_model(model: &Schema) -> Self {
        let (mut all, numeric) = (Self::default(), model.attributes.iter().filter(|own| own.values.is_none()));
        for (set, member) in numeric.filter_map(|own| own.name.strip_suffix('}')?.split_once('{')) {
            all.0.entry(set.into()).or_default().insert(member.into());
        }
        // A column that is predicted or read as it is holds no set, and neither does one with no name.
        let others = model.attributes.iter().map(|own| &*own.name).chain([&*model.target_name, ""]);
        others.for_each(|name| drop(all.0.remove(name)));
        all
    }

    pub fn has(&self, set: &str) -> bool {
        self.0.contains_key(set)
    }

    /// Those that a file's sets have.
    pub fn of_file(file: &DataFile) -> Result<Self, DataError> {
        let (mut all, columns) = (Self::default(), file.header.columns.iter().enumerate());
        let sets = Vec::from_iter(columns.filter(|(_, column)| matches!(column.declaration, Declaration::Set)));
        let Some(mut records) = (!sets.is_empty()).then(|| file.records()).transpose()? else { return Ok(all) };
        while let Some(record) = records.next()? {
            for (at, Column { name, .. }) in &sets {
                let own = all.0.entry(name.clone()).or_default();
                own.extend(members(record.cell(*at)));
                limits::check(own.len(), limits::ATTRIBUTES, "members")
                    .map_err(|why| DataError::at(record.line, format!("the set {} has {why}", quote(name))))?;
            }
        }
        Ok(all)
    }

    /// Adds those of a training file. Returns notices of them.
    pub fn add(&mut self, found: Self) -> Vec<String> {
        let notice = |(name, own): (&String, &BTreeSet<String>)| {
            let (first, attributes) = (quote(&attribute(name, own.first()?)), count(own.len(), "attributes"));
            Some(format!("the column {} holds sets, and gives {attributes}, such as {first}", quote(name)))
        };
        let notices = found.0.iter().filter_map(notice).collect();
        found.0.into_iter().for_each(|(name, own)| self.0.entry(name).or_default().extend(own));
        notices
    }

    /// Notices of those members of a later file that it lacks.
    fn strangers(&self, found: &Self) -> Vec<String> {
        let notice = |(name, own): (&String, &BTreeSet<String>)| {
            let new = Vec::from_iter(own.difference(self.0.get(name)?));
            let (name, first, all) = (quote(name), quote(new.first()?), count(own.len(), "members"));
            Some(format!(
                "in no training file, and so passed over: {} of the {all} of {name}, such as {first}",
                new.len()
            ))
        };
        found.0.iter().filter_map(notice).collect()
    }

    /// Gives a file a column for each member of the sets that it has. Any other member does not count, and gets a notice
    /// if the file is a later one.
    pub fn expand(&self, mut file: DataFile, is_later: bool) -> Result<DataFile, DataError> {
        let (width, mut columns, mut sets) = (file.header.columns.len(), Vec::new(), Vec::new());
        for (name, own) in &self.0 {
            let header = &mut file.header;
            let at = match Vec::from_iter((0..width).filter(|&at| header.columns[at].name == *name))[..] {
                [] => continue,
                _ if own.first().is_some_and(|first| header.all(&attribute(name, first)).is_ok()) => continue,
                [at] => at,
                _ => refuse!("several sets are named {}; give each a header of its own", quote(name)),
            };
            header.columns[at].declaration = Declaration::Set;
            sets.push((at, FxHashMap::from_iter(own.iter().cloned().zip(width + columns.len()..))));
            columns.extend(own.iter().map(|member| Column::new(&attribute(name, member), Declaration::Member)));
        }
        if columns.is_empty() {
            return Ok(file);
        }
        if is_later {
            file.header.notices.extend(self.strangers(&Self::of_file(&file)?));
        }
        let all = width + columns.len();
        file.widened(columns, move |record| {
            let places = |(at, places): &(usize, FxHashMap<String, usize>)| {
                Vec::from_iter(members(record.cell(*at)).iter().filter_map(|member| places.get(member).copied()))
            };
            let (own, start) = (BTreeSet::from_iter(sets.iter().flat_map(places)), record.text.len());
            record.text.push_str("01");
            record.spans.resize(all, (start, start + 1));
            own.iter().for_each(|&at| record.spans[at] = (start + 1, start + 2));
            record.listed.get_or_insert_with(|| (0..width).collect()).extend(own);
        })
    }
}
