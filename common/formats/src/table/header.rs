//! What a file says of its columns, and how they are found by name.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use eciton_data::words::suggest;
use eciton_data::{Classes, DataError, Gaps, composed, quote};

/// What a file says of a column.
#[derive(Clone, Debug)]
pub(crate) enum Declaration {
    /// Nothing: the cells must tell.
    None,
    Numeric,
    /// With its values, if the file lists them.
    Nominal(Option<Vec<String>>),
    Hierarchical(Classes),
    /// Not a predictor, for this reason, unless the user says otherwise.
    Aside(&'static str),
    /// Neither a predictor nor the target, for this reason, unless the user says otherwise.
    Unused(&'static str),
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub name: String,
    pub declaration: Declaration,
}

/// A column, told from others of its name by their order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Key {
    pub name: String,
    pub occurrence: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Header {
    pub columns: Vec<Column>,
    /// The columns that the file itself names as what is predicted.
    pub targets: Vec<usize>,
    /// The separator of a delimited file; `None` for ARFF.
    pub separator: Option<u8>,
    pub gaps: Gaps,
    /// The column that the file itself names as the weights of its rows.
    pub weight: Option<String>,
    pub notices: Vec<String>,
    /// Sentences on an option that the file may need. They are notices if it reads, and go with the error if not.
    pub option_hints: Vec<String>,
    /// The columns of each name, and of each name in lower case. The first search by name fills it.
    pub by_name: OnceCell<[BTreeMap<String, Vec<usize>>; 2]>,
}

impl Header {
    fn by_name(&self) -> &[BTreeMap<String, Vec<usize>>; 2] {
        self.by_name.get_or_init(|| {
            let (mut exact, mut folded) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
            for (index, column) in self.columns.iter().enumerate() {
                exact.entry(column.name.clone()).or_default().push(index);
                folded.entry(column.name.to_lowercase()).or_default().push(index);
            }
            [exact, folded]
        })
    }

    /// The columns of a name; in another letter case only if that leaves no doubt.
    pub fn all(&self, name: &str) -> Result<&[usize], DataError> {
        let (name, [exact, folded]) = (composed(name.trim()), self.by_name());
        let folded = || folded.get(&name.to_lowercase()).filter(|columns| columns.len() == 1);
        exact.get(&*name).or_else(folded).map(Vec::as_slice).ok_or_else(|| {
            let names = self.columns.iter().map(|column| &*column.name);
            DataError::new(format!("there is no column {}; {}", quote(&name), suggest(&name, names)))
        })
    }

    /// The only column of a name.
    pub fn one(&self, name: &str) -> Result<usize, DataError> {
        match self.all(name)? {
            [column] => Ok(*column),
            columns => Err(DataError::new(format!("{} columns are named {}", columns.len(), quote(name)))),
        }
    }

    pub fn find(&self, key: &Key) -> Result<usize, DataError> {
        let missing = || DataError::new(format!("too few columns are named {}", quote(&key.name)));
        self.all(&key.name)?.get(key.occurrence).copied().ok_or_else(missing)
    }

    pub fn key(&self, column: usize) -> Key {
        let name = self.columns[column].name.clone();
        Key { occurrence: self.by_name()[0][&name].partition_point(|&other| other < column), name }
    }
}
