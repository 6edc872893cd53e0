//! What is to be predicted for each row, as a program hands it over.

use std::collections::BTreeMap;
use std::fmt::Display;

use eciton_data::{
    Attribute, Cells, Classes, DataError, Dataset, Declared, LABELS, Labels, Schema, Truth, limits, quote,
};

use super::checks::{codes, number, refuse, tidy};
use crate::columns::number::within_limit;
use crate::input::bytes::Input;
use crate::loaded::Loaded;
use crate::ontology::edges;
use crate::ontology::terms::Terms;

/// What is to be predicted, for each row of a table.
#[derive(Clone, Debug)]
pub struct GivenTarget {
    pub(super) name: String,
    classes: Option<Classes>,
    truth: Truth,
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
            Self::Edges(edges) => of_edges(edges).map(Terms::new),
            Self::File(file) => edges::read(&file, None),
            Self::Classes(classes) if classes.hierarchy.as_ref().is_some_and(|it| it.is_sound(classes.names.len())) => {
                Ok(Terms::new(classes))
            }
            Self::Classes(_) => refuse("the hierarchy is damaged".into()),
        }
    }
}

fn of_edges(edges: impl IntoIterator<Item = (impl Display, impl Display)>) -> Result<Classes, DataError> {
    let mut declared = Declared::default();
    for (parent, child) in edges {
        match (&*tidy(&parent.to_string()), &*tidy(&child.to_string())) {
            (_, "") => return refuse("an edge of the hierarchy has no child".into()),
            ("", top) => declared.edge("root", top)?,
            (parent, child) => declared.edge(parent, child)?,
        }
    }
    declared.build()
}

/// Takes each row's classes. A row must have one.
fn labels(rows: impl Iterator<Item = Result<Vec<u32>, DataError>>) -> Result<Labels, DataError> {
    let checked = |(row, classes): (usize, Result<Vec<u32>, _>)| match classes? {
        classes if classes.is_empty() => refuse(format!("row {row} has no class")),
        classes => Ok(classes),
    };
    rows.enumerate().map(checked).collect()
}

impl GivenTarget {
    fn new(name: String, classes: Classes, labels: Labels) -> Self {
        Self { name, classes: Some(classes), truth: Truth::Classes(labels), notices: Vec::new() }
    }

    /// One class for each row. `name` is what a file would call the column.
    pub fn classes(name: &str, rows: impl IntoIterator<Item = impl Display>) -> Result<Self, DataError> {
        let (names, codes) = codes(rows);
        if names.len() > limits::FLAT_CLASSES {
            return refuse(format!("there are more than {} classes, the limit", limits::FLAT_CLASSES));
        }
        let labels = labels(codes.into_iter().map(|code| Ok(Vec::from_iter(code))))?;
        Ok(Self::new(tidy(name), Classes::new(names, None), labels))
    }

    /// A number for each row.
    pub fn numbers(name: &str, rows: impl IntoIterator<Item = f64>) -> Result<Self, DataError> {
        let checked = |(row, own): (usize, f64)| match own {
            _ if own.is_nan() => refuse(format!("row {row} has no number to predict")),
            _ => within_limit(number(own)).or_else(|cause| refuse(format!("in row {row}, {cause}"))),
        };
        let (name, numbers) = (tidy(name), rows.into_iter().enumerate().map(checked).collect::<Result<Vec<_>, _>>()?);
        Ok(Self { name, classes: None, truth: Truth::Numbers(numbers), notices: Vec::new() })
    }

    /// For each label, its name and whether each row has it.
    pub fn labels(
        columns: impl IntoIterator<Item = (impl Display, impl IntoIterator<Item = bool>)>,
    ) -> Result<Self, DataError> {
        let columns =
            Vec::from_iter(columns.into_iter().map(|(name, cells)| (tidy(&name.to_string()), Vec::from_iter(cells))));
        let classes = Declared::of_columns(columns.iter().map(|(name, _)| (None, &**name)))?;
        let by_name = BTreeMap::from_iter(columns);
        let rows = by_name[&classes.names[0]].len();
        if let Some((name, cells)) = by_name.iter().find(|(_, cells)| cells.len() != rows) {
            return refuse(format!(
                "the label {} has {} rows, and {} has {rows}",
                quote(name),
                cells.len(),
                quote(&classes.names[0])
            ));
        }
        let of_row = |row: usize| {
            Vec::from_iter((0..).zip(by_name.values()).filter(|(_, cells)| cells[row]).map(|(class, _)| class))
        };
        Ok(Self::new(LABELS.into(), classes, (0..rows).map(of_row).collect()))
    }

    /// Some classes of a hierarchy for each row.
    pub fn hierarchy(
        name: &str,
        edges: impl IntoIterator<Item = (impl Display, impl Display)>,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Display>>,
    ) -> Result<Self, DataError> {
        let classes = of_edges(edges)?;
        let hierarchy = classes.hierarchy.as_ref().expect("it was built as one");
        let (known, mut marks) = (BTreeMap::from_iter(classes.names.iter().zip(0..)), vec![false; classes.names.len()]);
        let number = |class: String| {
            let unknown = || DataError::new(format!("{} is not a class of the hierarchy", quote(&class)));
            known.get(&tidy(&class)).copied().ok_or_else(unknown)
        };
        let labels = labels(rows.into_iter().map(|row| {
            let mut own = row.into_iter().map(|class| number(class.to_string())).collect::<Result<_, _>>()?;
            hierarchy.close(&mut own, &mut marks);
            Ok(own)
        }))?;
        Ok(Self::new(tidy(name), classes, labels))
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
                return refuse(format!("row {row} has no class"));
            }
            if labels.all().len() + own.len() > limits::CELLS {
                return refuse(format!("the rows have more than {} labels, the limit", limits::CELLS));
            }
            labels.push(&own);
        }
        Ok(Self { notices: terms.take_notices(), ..Self::new(name, terms.classes, labels) })
    }
}

/// Adds the notices for rows that a model is to learn from.
pub(super) fn with_oddities(mut loaded: Loaded) -> Loaded {
    loaded.notices.extend(loaded.dataset.oddities(&|row| format!("row {row}")));
    loaded
}

pub(super) fn load_cells(attributes: Vec<Attribute>, cells: Cells, target: GivenTarget) -> Result<Loaded, DataError> {
    let (GivenTarget { name, classes, truth, notices }, (rows, _)) = (target, cells.shape());
    if rows != truth.rows() || rows == 0 {
        let truths = if classes.is_some() { "classes" } else { "numbers" };
        return refuse(format!("the table has {rows} rows, and {} have {truths}", truth.rows()));
    }
    let mut dataset = Dataset::new(Schema::new(attributes, name, classes), cells, truth);
    dataset.canonicalise();
    Ok(Loaded { dataset, notices })
}
