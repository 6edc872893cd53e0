//! Writes rows as ARFF.

use std::borrow::Cow;
use std::io::{self, Write};

use eciton_data::{Classes, Target, quote};

use crate::table::writer::RowWriter;

impl RowWriter<'_> {
    /// A set of labels is declared in MEKA's way, and a hierarchy in Clus's.
    pub fn to_arff(self, mut out: impl Write) -> io::Result<()> {
        let (classes, target) = (self.schema.classes(), self.schema.target());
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
        for name in self.target_names() {
            writeln!(out, "@attribute {} {declaration}", arff_word(name))?;
        }
        writeln!(out, "\n@data")?;
        self.cells.try_each_row(|row, cells| {
            let mut before = "";
            self.each_cell(row, cells, arff_word, |cell| {
                write!(out, "{}{}", std::mem::replace(&mut before, ","), cell.unwrap_or("?"))
            })?;
            self.weights.unequal().map_or(Ok(()), |all| write!(out, ",{{{}}}", all[row]))?;
            writeln!(out)
        })?;
        out.flush()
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
