//! What a file says of its columns, and how they are found by name.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use eciton_data::words::suggest;
use eciton_data::{Classes, DataError, DateOrder, Gaps, composed, quote};

/// What a file says of a column.
#[derive(Clone, Debug)]
pub(crate) enum Declaration {
    /// Nothing: the cells must tell.
    None,
    Numeric,
    /// Text, which is nominal unless it spells what no plain number can: amounts with a unit, dates or times.
    Text,
    /// Dates as text, whose cells must show how they are written.
    Dates,
    /// With its values, if the file lists them.
    Nominal(Option<Vec<String>>),
    Hierarchical(Classes),
    /// Lists of text, joined by `@`.
    Lists,
    /// Each cell names the members of a set. Those have columns of their own, which stand for it.
    Set,
    /// 1 if a set has this member, and else 0.
    Member,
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

impl Column {
    pub fn new(name: &str, declaration: Declaration) -> Self {
        Self { name: composed(name.trim()).into(), declaration }
    }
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
    /// The column that names each row, if rows are known by name: to a FASTA file, annotations, hits or joined tables.
    pub id: Option<usize>,
    /// How many of the columns are the table's own, if the others are computed or joined. No other is a default target.
    pub own_columns: Option<usize>,
    /// The separator of a delimited file or a sheet; `None` for a format that declares its types and its gaps.
    pub separator: Option<u8>,
    pub gaps: Gaps,
    /// Whether all its columns have one type, so that none can name the rows of numbers.
    pub is_matrix: bool,
    /// Whether some cells may be 32-bit floats.
    pub has_singles: bool,
    /// Whether its cells have formats that are not read, so that 0.15 may be shown as 15%.
    pub hides_formats: bool,
    /// The order that the file declares for its dates.
    pub dates: Option<DateOrder>,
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
            // The name of a list stands for all its columns, such as `x[1]` and `x[2]`.
            let mut lists = BTreeMap::<_, Vec<_>>::new();
            for (index, column) in self.columns.iter().enumerate() {
                let list = column.name.strip_suffix(']').and_then(|name| name.rsplit_once('['));
                let list = list.filter(|(_, place)| place.parse::<u32>().is_ok() && self.separator.is_none());
                list.into_iter().for_each(|(name, _)| lists.entry(name).or_default().push(index));
            }
            lists.into_iter().for_each(|(name, columns)| _ = exact.entry(name.into()).or_insert(columns));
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

    /// The names in some lists, such as `a,b`. The longest text that is a column's name is taken whole, with its commas.
    pub fn names_in(&self, lists: &[String]) -> Vec<String> {
        let (mut names, [_, folded]) = (Vec::new(), self.by_name());
        let is_name = |name: &str| folded.contains_key(&composed(name.trim()).to_lowercase());
        let longest = 2 * folded.keys().map(String::len).max().unwrap_or(0) + 20;
        for mut rest in lists.iter().map(String::as_str) {
            loop {
                let ends = || rest.match_indices(',').map(|(at, _)| at).chain([rest.len()]);
                let end = ends().take_while(|&end| end <= longest).filter(|&end| is_name(&rest[..end])).last();
                let end = end.or_else(|| ends().next()).unwrap_or(0);
                names.push(rest[..end].to_owned());
                let Some(later) = rest.get(end + 1..) else { break };
                rest = later;
            }
        }
        names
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

    /// Like [`Self::find`], for a column that may well be absent.
    pub fn has(&self, key: &Key) -> Option<usize> {
        self.by_name()[0].get(&key.name)?.get(key.occurrence).copied()
    }

    pub fn key(&self, column: usize) -> Key {
        let name = self.columns[column].name.clone();
        Key { occurrence: self.by_name()[0][&name].partition_point(|&other| other < column), name }
    }
}
