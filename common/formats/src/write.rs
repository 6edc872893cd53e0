//! Writing rows as CSV or ARFF, with the target last.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, Write};

use eciton_data::{Classes, Dataset, Labels, Schema, Target, quote};
use ndarray::ArrayView2;

#[derive(Clone, Copy)]
pub struct RowWriter<'a> {
    pub schema: &'a Schema,
    pub cells: ArrayView2<'a, f64>,
    /// Without them, every row's target is missing.
    pub labels: Option<&'a Labels>,
    /// Of a numeric target. They are written only with `labels`.
    pub numbers: &'a [f64],
}

/// Turns a name or a nominal value into the text of a cell.
pub type Spell = fn(&str) -> Cow<'_, str>;

impl<'a> From<&'a Dataset> for RowWriter<'a> {
    fn from(dataset: &'a Dataset) -> Self {
        let Dataset { schema, cells, labels, numbers, .. } = dataset;
        Self { schema, cells: cells.view(), labels: Some(labels), numbers }
    }
}

impl RowWriter<'_> {
    /// A missing cell is empty.
    pub fn to_csv(self, spell: Spell, out: impl Write) -> io::Result<()> {
        let mut out = csv::Writer::from_writer(out);
        let names = self.schema.attributes.iter().map(|attribute| &attribute.name).chain(self.target_names());
        out.write_record(names.map(|name| spell(name).into_owned()))?;
        for row in 0..self.cells.nrows() {
            self.each_cell(row, spell, |cell| Ok(out.write_field(cell.unwrap_or_default())?))?;
            out.write_record(None::<&str>)?;
        }
        out.flush()
    }

    /// A set of labels is declared in MEKA's way, and a hierarchy in Clus's.
    pub fn to_arff(self, mut out: impl Write) -> io::Result<()> {
        let (classes, target) = (&self.schema.classes, self.schema.target());
        let list = |words: &[String]| Vec::from_iter(words.iter().map(|word| arff_word(word))).join(",");
        let (relation, declaration) = match target {
            Target::Class => ("data".into(), format!("{{{}}}", list(&classes.names))),
            Target::Number => ("data".into(), "numeric".into()),
            Target::Labels => (format!("'data: -C -{}'", classes.names.len()), "{0,1}".into()),
            _ => ("data".into(), format!("hierarchical {}", list(&clus_entries(classes)?))),
        };
        writeln!(out, "@relation {relation}\n")?;
        for attribute in &self.schema.attributes {
            let values = attribute.values.as_ref().map_or("numeric".into(), |values| format!("{{{}}}", list(values)));
            writeln!(out, "@attribute {} {values}", arff_word(&attribute.name))?;
        }
        self.target_names()
            .iter()
            .try_for_each(|name| writeln!(out, "@attribute {} {declaration}", arff_word(name)))?;
        writeln!(out, "\n@data")?;
        for row in 0..self.cells.nrows() {
            let mut before = "";
            self.each_cell(row, arff_word, |cell| {
                write!(out, "{}{}", std::mem::replace(&mut before, ","), cell.unwrap_or("?"))
            })?;
            writeln!(out)?;
        }
        out.flush()
    }

    fn target_names(&self) -> &[String] {
        match self.schema.target() {
            Target::Labels => self.schema.class_names(),
            _ => std::slice::from_ref(&self.schema.target_name),
        }
    }

    /// Gives `put` each cell of a row, or `None` for a missing one.
    fn each_cell(
        &self,
        row: usize,
        spell: Spell,
        mut put: impl FnMut(Option<&str>) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut digits = String::new();
        for (attribute, &cell) in self.schema.attributes.iter().zip(self.cells.row(row)) {
            match &attribute.values {
                _ if cell.is_nan() => put(None)?,
                Some(values) => put(Some(&spell(&values[cell as usize])))?,
                None => {
                    digits.clear();
                    let _ = write!(digits, "{cell}");
                    put(Some(&digits))?;
                }
            }
        }
        if self.schema.target().is_number() {
            return put(self.labels.map(|_| self.numbers[row].to_string()).as_deref());
        }
        let (own, names) = (self.labels.map(|labels| labels.of(row)), self.schema.class_names());
        if self.schema.target() == Target::Labels {
            let has = |class| own.map(|own| if own.binary_search(&class).is_ok() { "1" } else { "0" });
            return (0..names.len() as u32).map(has).try_for_each(put);
        }
        let joined = own.map(|own| Vec::from_iter(own.iter().map(|&class| &*names[class as usize])).join("@"));
        put(joined.as_deref().map(spell).as_deref())
    }
}

fn arff_word(word: &str) -> Cow<'_, str> {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_.+-/@:".contains(c)) && !word.starts_with('@')
    {
        return word.into();
    }
    let escapes = [("\\", "\\\\"), ("'", "\\'"), ("\n", "\\n"), ("\r", "\\r"), ("\t", "\\t")];
    format!("'{}'", escapes.iter().fold(word.to_owned(), |word, (plain, escaped)| word.replace(plain, escaped))).into()
}

/// The classes, if their names are the paths of a tree, and otherwise the edges as `parent/child`.
fn clus_entries(classes: &Classes) -> io::Result<Vec<String>> {
    let names = &classes.names;
    let parents = |class: usize| classes.parents(class).iter().map(|&parent| &*names[parent as usize]);
    let is_path = |class: usize| parents(class).eq(names[class].rsplit_once('/').map(|(parent, _)| parent));
    if (0..names.len()).all(is_path) {
        return Ok(names.clone());
    }
    if let Some(name) = names.iter().find(|name| name.contains('/')) {
        return Err(io::Error::other(format!("ARFF cannot declare the class {}, which has a /; use CSV", quote(name))));
    }
    let edges = |class: usize| {
        let root = classes.parents(class).is_empty().then_some("root");
        parents(class).chain(root).map(move |parent| format!("{parent}/{}", names[class]))
    };
    Ok((0..names.len()).flat_map(edges).collect())
}
