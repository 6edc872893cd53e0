//! Labelled rows, from a file or from memory.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use eciton_data::Reads;
use eciton_data::words::choose;
use eciton_formats::{GivenTarget, LabelNames, Loaded, Options, Source, Table, Task};

use crate::error::Error;

/// How to read a data file, where its last column is not all that needs saying.
#[derive(Clone, Debug, Default)]
pub struct Reader(pub(crate) Options);

impl Reader {
    /// Names the column that is predicted.
    #[must_use]
    pub fn target(mut self, column: &str) -> Self {
        self.0.target = Some(column.into());
        self
    }

    /// Takes the target for a number to predict.
    #[must_use]
    pub fn regression(mut self) -> Self {
        self.0.task = Some(Task::Regression);
        self
    }

    /// Names the 0/1 columns of a set of labels, or Mulan's `.xml` file of them.
    #[must_use]
    pub fn labels(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.labels = LabelNames::new(names.into_iter().map(Into::into).collect(), Path::new(""));
        self
    }

    /// Names a workbook's sheet.
    #[must_use]
    pub fn sheet(mut self, name: &str) -> Self {
        self.0.sheet = Some(name.into());
        self
    }

    /// Names the words for a missing value, in place of the usual ones.
    #[must_use]
    pub fn missing(mut self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.0.missing = Some(words.into_iter().map(Into::into).collect());
        self
    }

    /// Leaves a column out.
    #[must_use]
    pub fn ignore(mut self, column: &str) -> Self {
        self.0.ignore.push(column.into());
        self
    }

    /// Names a file of parent-child edges, or an `.obo` ontology, for the classes.
    #[must_use]
    pub fn hierarchy(mut self, path: impl AsRef<Path>) -> Self {
        self.0.hierarchy = Some(path.as_ref().into());
        self
    }

    /// Takes the rows' classes from a GAF file, or from two columns of genes and terms. `id` is the column of genes.
    #[must_use]
    pub fn annotations(mut self, path: impl AsRef<Path>, id: &str) -> Self {
        (self.0.annotations, self.0.id) = (Some(path.as_ref().into()), Some(id.into()));
        self
    }

    /// Adds a table's columns to the rows of the same names. After an `.npy` matrix, join the names of its rows.
    #[must_use]
    pub fn join(mut self, path: impl AsRef<Path>) -> Self {
        self.0.join.push(path.into());
        self
    }

    /// Names the proteins' hits on the training proteins, in the tabular format of DIAMOND, BLAST or MMseqs2.
    #[must_use]
    pub fn hits(mut self, path: impl AsRef<Path>) -> Self {
        self.0.hits = Some(path.into());
        self
    }

    /// Keeps the annotations of this aspect, and of any other that is named: `P`, `F` or `C`.
    pub fn aspect(mut self, aspect: &str) -> Result<Self, Error> {
        self.0.aspects.push(choose(aspect).map_err(|takes| Error::new(format!("`{aspect}` is no aspect; {takes}")))?);
        Ok(self)
    }

    /// Keeps the annotations with this evidence, and with any other that is named: a code, `experimental` or `curated`.
    pub fn evidence(mut self, code: &str) -> Result<Self, Error> {
        self.0.evidence.extend(eciton_formats::evidence_codes(code).map_err(Error::new)?);
        Ok(self)
    }

    /// Leaves out the classes that fewer rows have.
    #[must_use]
    pub fn min_class_rows(mut self, rows: u32) -> Self {
        self.0.min_class_rows = Some(rows);
        self
    }

    /// Names the column that says how much each row counts, in training and in every metric.
    #[must_use]
    pub fn weight(mut self, column: &str) -> Self {
        self.0.weight = Some(column.into());
        self
    }

    /// Names the column of dates or numbers that orders the rows. Each fold is then tested on later rows than it trains on.
    #[must_use]
    pub fn time(mut self, column: &str) -> Self {
        self.0.time = Some(column.into());
        self
    }

    /// Says how to read a date such as `01/02/2024`: `day-first`, `month-first` or `year-first`.
    pub fn dates(mut self, order: &str) -> Result<Self, Error> {
        self.0.dates =
            Some(choose(order).map_err(|takes| Error::new(format!("`{order}` is no order of dates; {takes}")))?);
        Ok(self)
    }

    /// Reads a file with labels: ARFF, delimited text, a workbook, Parquet, Arrow, `.npy` or FASTA.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Dataset, Error> {
        let source = Source::file(path, self.0.clone());
        let Loaded { dataset, notices, .. } = eciton_formats::load(&source).map_err(Error::new)?;
        Ok(Dataset { data: dataset.into(), notices, source: Some(source) })
    }
}

/// Labelled rows. The same values give the same dataset, and so the same models, from a file or from memory.
#[derive(Clone, Debug)]
pub struct Dataset {
    pub(crate) data: Arc<eciton_data::Dataset>,
    notices: Vec<String>,
    source: Option<Source>,
}

impl Dataset {
    /// Reads a file whose last column holds the classes.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Reader::default().read(path)
    }

    /// A table with one class for each row. `target` is the name of what is predicted.
    ///
    /// ```
    /// use eciton::ndarray::array;
    /// use eciton::{Dataset, Table};
    ///
    /// let table = Table::from_array(array![[1.5, 0.0], [2.5, f64::NAN], [0.5, 1.0]].view());
    /// let dataset = Dataset::new(&table.nominal("soil", ["clay", "", "sand"]), "species", ["oak", "ash", "oak"])?;
    /// assert_eq!(dataset.rows(), 3);
    /// # Ok::<(), eciton::Error>(())
    /// ```
    pub fn new(table: &Table, target: &str, classes: impl IntoIterator<Item = impl Display>) -> Result<Self, Error> {
        Self::of(table, GivenTarget::classes(target, classes).map_err(Error::new)?)
    }

    /// A table with a number to predict for each row.
    ///
    /// ```
    /// use eciton::{Algorithm, Dataset, Table};
    ///
    /// let table = Table::new().numeric("age", [3.0, 40.0, 90.0]);
    /// let model = Algorithm::new("prior")?.fit(&Dataset::regression(&table, "height", [2.0, 19.0, 30.0])?, 1)?;
    /// assert_eq!(model.predict_table(&table)?[[0, 0]], 17.0);
    /// # Ok::<(), eciton::Error>(())
    /// ```
    pub fn regression(table: &Table, target: &str, numbers: impl IntoIterator<Item = f64>) -> Result<Self, Error> {
        Self::of(table, GivenTarget::numbers(target, numbers).map_err(Error::new)?)
    }

    /// A table with some classes of a hierarchy for each row. Their ancestors are added.
    ///
    /// An edge is a parent and a child. A top class with no child needs an edge from `root`.
    pub fn hierarchical(
        table: &Table,
        target: &str,
        classes: impl IntoIterator<Item = impl IntoIterator<Item = impl Display>>,
        edges: impl IntoIterator<Item = (impl Display, impl Display)>,
    ) -> Result<Self, Error> {
        Self::of(table, GivenTarget::hierarchy(target, edges, classes).map_err(Error::new)?)
    }

    /// A table with a set of labels for each row. Each label has its name, and for each row whether that has it.
    ///
    /// ```
    /// use eciton::{Dataset, Table};
    ///
    /// let table = Table::new().numeric("tempo", [70.0, 140.0, 95.0]);
    /// let dataset = Dataset::multi_label(&table, [("calm", [true, false, false]), ("loud", [true, true, false])])?;
    /// assert_eq!(dataset.rows(), 3);
    /// # Ok::<(), eciton::Error>(())
    /// ```
    pub fn multi_label(
        table: &Table,
        labels: impl IntoIterator<Item = (impl Display, impl IntoIterator<Item = bool>)>,
    ) -> Result<Self, Error> {
        Self::of(table, GivenTarget::labels(labels).map_err(Error::new)?)
    }

    fn of(table: &Table, truth: GivenTarget) -> Result<Self, Error> {
        let Loaded { dataset, notices, .. } = eciton_formats::load_table(table, truth).map_err(Error::new)?;
        Ok(Self { data: dataset.into(), notices, source: None })
    }

    /// Names the class of interest: for its metrics, a `threshold`, and how rules are shown.
    pub fn with_positive(mut self, class: impl Display) -> Result<Self, Error> {
        Arc::make_mut(&mut self.data).schema.set_positive(&class.to_string()).map_err(Error::new)?;
        self.source.iter_mut().for_each(|source| source.options.positive = Some(class.to_string()));
        Ok(self)
    }

    /// Says how much each row counts, in training and in every metric. Only the ratios matter, and a row with 0 is left out.
    pub fn with_weights(self, weights: impl IntoIterator<Item = f64>) -> Result<Self, Error> {
        let data = Arc::unwrap_or_clone(self.data).with_weights(weights.into_iter().collect()).map_err(Error::new)?;
        Ok(Self { data: data.into(), source: None, ..self })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.data.rows()
    }

    /// What a careful analyst would want to know of the data.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// With a model's attributes, in its order. A file is read again, since its cells may mean otherwise to the model.
    pub(crate) fn for_model(&self, model: &dyn Reads) -> Result<eciton_data::Dataset, Error> {
        let adapted = match &self.source {
            Some(source) => eciton_formats::load_for(model, source).map(|loaded| loaded.dataset),
            None => eciton_formats::dataset_for(model, &self.data),
        };
        adapted.map_err(Error::new)
    }
}
