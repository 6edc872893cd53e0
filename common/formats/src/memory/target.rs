//! What is to be predicted for each row, as a program hands it over.

use std::fmt::Display;

use eciton_data::{Classes, DataError, Declared, LABELS, Labels, Truth, limits, quote, refuse};
use indexmap::IndexSet;

use super::checks::{codes, number, tidy};
use crate::notation::number::within_limit;
use crate::ontology::{self, Terms};
use crate::{Input, Options};

/// What is to be predicted, for each row of a table.
#[derive(Clone, Debug)]
pub struct GivenTarget {
    pub(super) name: String,
    pub(super) classes: Option<Classes>,
    pub(super) truth: Truth,
    pub(super) notices: Vec<String>,
}

/// The ways to give a hierarchy.
pub enum GivenHierarchy {
    /// Parents and their children.
    Edges(Vec<(String, String)>),
    File(Input),
    /// Those of a dataset or a model.
    Classes(Classes),
}

impl GivenHierarchy {
    fn terms(self) -> Result<Terms, DataError> {
        match self {
            Self::Edges(edges) => {
                let mut declared = Declared::default();
                for (parent, child) in edges {
                    match (&*tidy(&parent), &*tidy(&child)) {
                        (_, "") => refuse!("an edge of the hierarchy has no child"),
                        ("", top) => declared.edge("root", top)?,
                        (parent, child) => declared.edge(parent, child)?,
                    }
                }
                declared.build().map(Terms::new)
            }
            Self::File(file) => ontology::read(&file, &Options::default()),
            Self::Classes(classes) if classes.hierarchy.as_ref().is_some_and(|it| it.is_sound(classes.names.len())) => {
                Ok(Terms::new(classes))
            }
            Self::Classes(_) => refuse!("the hierarchy is damaged"),
        }
    }
}

impl GivenTarget {
    fn new(name: String, classes: Classes, labels: Labels) -> Self {
        Self { name, classes: Some(classes), truth: Truth::Classes(labels), notices: Vec::new() }
    }

    /// One class for each row. `name` is what a file would call the column.
    pub fn classes(name: &str, rows: impl IntoIterator<Item = impl Display>) -> Result<Self, DataError> {
        let (names, codes) = codes(rows);
        if names.len() > limits::FLAT_CLASSES {
            refuse!("there are more than {} classes, the limit", limits::FLAT_CLASSES);
        }
        if let Some(row) = codes.iter().position(|code| code.is_nan()) {
            refuse!("row {row} has no class");
        }
        let labels = codes.into_iter().map(|code| [code as u32]).collect();
        Ok(Self::new(tidy(name), Classes::new(names, None), labels))
    }

    /// A number for each row.
    pub fn numbers(name: &str, rows: impl IntoIterator<Item = f64>) -> Result<Self, DataError> {
        let checked = |(row, own): (usize, f64)| match own {
            _ if own.is_nan() => refuse!("row {row} has no number to predict"),
            _ => within_limit(number(own)).map_err(|cause| DataError::new(format!("in row {row}, {cause}"))),
        };
        let (name, numbers) = (tidy(name), rows.into_iter().enumerate().map(checked).collect::<Result<Vec<_>, _>>()?);
        Ok(Self { name, classes: None, truth: Truth::Numbers(numbers), notices: Vec::new() })
    }

    /// For each label, its name and whether each row has it.
    pub fn labels(
        columns: impl IntoIterator<Item = (impl Display, impl IntoIterator<Item = bool>)>,
    ) -> Result<Self, DataError> {
        let column = |(name, cells): (_, _)| (format!("{name}"), Vec::from_iter(cells));
        let (names, columns): (Vec<_>, Vec<_>) = columns.into_iter().map(column).unzip();
        let rows = columns.first().map_or(0, Vec::len);
        if let Some(other) = columns.iter().position(|cells| cells.len() != rows) {
            let (name, first) = (quote(&names[other]), quote(&names[0]));
            refuse!("the label {name} has {} rows, and {first} has {rows}", columns[other].len());
        }
        let of_row = |row: usize| Vec::from_iter((0..columns.len() as u32).filter(|&at| columns[at as usize][row]));
        Self::sets(LABELS, &names, &(0..rows).map(of_row).collect(), None)
    }

    /// Some classes of a hierarchy for each row.
    pub fn hierarchy(
        name: &str,
        edges: impl IntoIterator<Item = (impl Display, impl Display)>,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Display>>,
    ) -> Result<Self, DataError> {
        let edges = edges.into_iter().map(|(parent, child)| (parent.to_string(), child.to_string())).collect();
        let mut words = IndexSet::new();
        let mut number = |word: String| words.insert_full(word).0 as u32;
        let rows = rows.into_iter().map(|row| row.into_iter().map(|class| class.to_string()));
        let rows = rows.map(|row| Vec::from_iter(row.map(&mut number))).collect();
        Self::sets(name, &Vec::from_iter(words), &rows, Some(GivenHierarchy::Edges(edges)))
    }

    /// Each row lists some of `words` by their numbers. They are a set of labels, or with a hierarchy its classes, which
    /// are then read as a file's cells are.
    pub fn sets(
        name: &str,
        words: &[String],
        rows: &Labels,
        hierarchy: Option<GivenHierarchy>,
    ) -> Result<Self, DataError> {
        let words = Vec::from_iter(words.iter().map(|word| tidy(word)));
        let (name, mut terms) = match hierarchy {
            Some(hierarchy) => (tidy(name), hierarchy.terms()?),
            None => (LABELS.into(), Terms::new(Declared::of_columns(words.iter().map(|word| (None, &**word)))?)),
        };
        let (mut meanings, mut labels) = (Labels::default(), Labels::default());
        for word in &words {
            let mut classes = Vec::new();
            terms.read(word, &mut classes).map_err(DataError::new)?;
            meanings.push(&classes);
        }
        for row in 0..rows.rows() {
            let mut own = Vec::from_iter(rows.of(row).iter().flat_map(|&word| meanings.of(word as usize)).copied());
            own.sort_unstable();
            own.dedup();
            if own.is_empty() && !terms.classes.are_columns() {
                refuse!("row {row} has no class");
            }
            if labels.all().len() + own.len() > limits::CELLS {
                refuse!("the rows have more than {} labels, the limit", limits::CELLS);
            }
            labels.push(&own);
        }
        Ok(Self { notices: terms.take_notices(), ..Self::new(name, terms.classes, labels) })
    }
}
