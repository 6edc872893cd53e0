//! Gives a file's columns their roles, and finds them again by name in other files.

use std::collections::BTreeMap;

use eciton_data::{DataError, Reads, Unit, quote, refuse};

use crate::table::{Declaration, Header, Key};
use crate::{ColumnType, Options};

#[derive(Clone, Debug)]
pub(crate) struct Predictor {
    pub key: Key,
    /// Open until the first file's cells settle it.
    pub kind: Option<ColumnType>,
    pub unit: Option<Unit>,
    pub standing: Standing,
}

/// What has been decided of a column, and by whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    New,
    /// The user has given its type, and its cells are to give its unit.
    Typed,
    /// By an earlier file.
    Settled,
    OfModel,
    /// The model has it, and never reads it.
    Unread,
}

impl Predictor {
    pub fn new(key: Key, kind: Option<ColumnType>) -> Self {
        Self { key, kind, unit: None, standing: Standing::New }
    }

    /// Its column in a file. Only one that is never read may have none.
    pub fn column(&self, header: &Header) -> Result<Option<usize>, DataError> {
        if self.standing == Standing::Unread {
            return Ok(header.has(&self.key));
        }
        let is_joined = self.standing == Standing::OfModel && header.own_columns.is_some();
        let note =
            is_joined.then(|| "`join` (--join) the same sorts of tables as in training, with the same headers".into());
        header.find(&self.key).map(Some).map_err(|error| error.with_notes(note.as_slice()))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub predictors: Vec<Predictor>,
    pub target: Key,
}

/// The column that names each row's gene, for its annotations, hits and joined tables. With annotations it stands for
/// the target.
pub(crate) fn gene_column(header: &Header, options: &Options) -> Result<usize, DataError> {
    options.id.as_deref().map_or(Ok(0), |name| header.one(name))
}

impl Layout {
    /// `labels` are the columns of a target that has several. The first of them then stands for it.
    pub fn of_file(
        header: &Header,
        options: &Options,
        labels: &[usize],
        notices: &mut Vec<String>,
    ) -> Result<Self, DataError> {
        let mut taken: Vec<bool> = header.columns.iter().map(|column| column.name.is_empty()).collect();
        let weight = options.weight.as_ref().or(header.weight.as_ref());
        for name in options
            .ignore
            .iter()
            .chain(&options.group)
            .chain(&options.fold)
            .chain(&options.time)
            .chain(&options.id)
            .chain(weight)
        {
            header.all(name)?.iter().for_each(|&column| taken[column] = true);
        }
        header.id.into_iter().for_each(|column| taken[column] = true);
        let mut types = vec![None; taken.len()];
        for (name, &kind) in &options.types {
            header.all(name)?.iter().for_each(|&column| types[column] = Some(kind));
        }
        let named = options.target.as_deref().map(|name| header.one(name)).transpose()?;
        let is_free = |&column: &usize| {
            !taken[column] && !matches!(header.columns[column].declaration, Declaration::Unused(_) | Declaration::Set)
        };
        let given = labels.first().copied().or(named).or(header.targets.first().copied());
        let target = given.or_else(|| (0..header.own_columns.unwrap_or(taken.len())).rfind(is_free));
        if target.is_none() && header.own_columns.is_some() && options.annotations.is_none() {
            refuse!(
                "the file has nothing to predict; give its `annotations` (--annotations), or name a `target` (--target) in a \
                 table that you `join` (--join)"
            );
        }
        let target = target.filter(|&target| !taken[target] && !labels.iter().any(|&label| taken[label]));
        let target = if options.annotations.is_some() { Some(gene_column(header, options)?) } else { target };
        let target = target.ok_or_else(|| {
            DataError::new("the target is also to be ignored, or to give groups, folds, times or weights")
        })?;

        labels.iter().for_each(|&label| taken[label] = true);
        if labels.is_empty() && header.targets.len() > 1 {
            let is_other = |&&column: &&usize| column != target && !taken[column] && types[column].is_none();
            let others = Vec::from_iter(header.targets.iter().filter(is_other).copied());
            others.iter().for_each(|&other| taken[other] = true);
            if let Some(first) = others.first().map(|&first| quote(&header.columns[first].name)) {
                notices.push(format!(
                    "the file's other targets, such as {first}, are left out unless given a type (--type)"
                ));
            }
        }

        let mut predictors = Vec::new();
        for (index, column) in header.columns.iter().enumerate().filter(|&(index, _)| index != target) {
            let declared = match (&column.declaration, types[index]) {
                (Declaration::Aside(why) | Declaration::Unused(why), None)
                    if !taken[index] || column.name.is_empty() =>
                {
                    let name = if column.name.is_empty() { (index + 1).to_string() } else { quote(&column.name) };
                    notices.push(format!("the column {name} {why}, and is left out"));
                    continue;
                }
                _ if taken[index] => continue,
                (Declaration::Set, _) => continue,
                (Declaration::Lists, None) => {
                    let name = quote(&column.name);
                    notices.push(format!(
                        "the column {name} holds lists of text, and is left out unless its type is `set`"
                    ));
                    continue;
                }
                (Declaration::Hierarchical(_), _) => {
                    refuse!("{} is hierarchical, and so can only be the target", quote(&column.name));
                }
                (Declaration::Numeric | Declaration::Member, _) => Some(ColumnType::Numeric),
                (Declaration::Nominal(_), _) => Some(ColumnType::Nominal),
                _ => None,
            };
            let standing = if types[index].is_some() { Standing::Typed } else { Standing::New };
            predictors.push(Predictor { standing, ..Predictor::new(header.key(index), types[index].or(declared)) });
        }
        Ok(Self { predictors, target: header.key(target) })
    }

    pub fn of_model(model: &dyn Reads, target: Option<&str>) -> Self {
        let (schema, mut seen) = (model.schema(), BTreeMap::new());
        let mut key = |name: &str| {
            let occurrence = *seen.entry(name.to_owned()).and_modify(|count| *count += 1).or_insert(0);
            Key { name: name.to_owned(), occurrence }
        };
        let predictors = schema.attributes.iter().enumerate().map(|(place, attribute)| Predictor {
            key: key(&attribute.name),
            kind: Some(if attribute.values.is_some() { ColumnType::Nominal } else { ColumnType::Numeric }),
            unit: attribute.unit.clone(),
            standing: if model.is_read(place) { Standing::OfModel } else { Standing::Unread },
        });
        Self { predictors: predictors.collect(), target: key(target.unwrap_or(&schema.target_name)) }
    }
}
