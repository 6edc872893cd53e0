//! A target that is a 0/1 column for each label.

use std::collections::HashSet;

use eciton_data::{Classes, DataError, Declared, Gaps, LABELS, Schema, plain, quote, refuse};

use super::mulan;
use super::reader::ClassReader;
use crate::table::{Header, Part, Record};
use crate::{LabelNames, Options};

pub(crate) struct LabelColumns {
    classes: Classes,
    /// Each class's column in the current file.
    pub columns: Vec<usize>,
    gaps: Gaps,
    marks: Vec<bool>,
    /// Whether it was the file, and not the user, that named them.
    is_from_file: bool,
}

/// The labels that the user names, in the spelling of the header.
fn named(names: &LabelNames, header: &Header, options: &Options) -> Result<Classes, DataError> {
    let labels = match names {
        LabelNames::Columns(names) => names.iter().map(|name| (name.clone(), None)).collect(),
        LabelNames::File(file) => mulan::read(file, options).map_err(|error| error.in_file(file.name()))?,
    };
    let spelled = labels.iter().map(|(name, _)| Ok(&*header.columns[header.one(name)?].name));
    let spelled: Vec<&str> = spelled.collect::<Result<_, DataError>>()?;
    let parents = labels.iter().map(|(_, parent)| parent.map(|parent| spelled[parent]));
    Declared::of_columns(parents.zip(spelled.iter().copied()))
}

/// The labels that the file names, but for those that the user ignores.
fn of_file(header: &Header, options: &Options, notices: &mut Vec<String>) -> Result<Classes, DataError> {
    let ignored = options.ignore.iter().map(|name| header.all(name)).collect::<Result<Vec<_>, _>>()?.concat();
    let kept = header.targets.iter().filter(|column| !ignored.contains(column));
    let names = Vec::from_iter(kept.map(|&column| &*header.columns[column].name));
    let classes = Declared::of_columns(names.iter().map(|&name| (None, name)))?;
    let (count, first, last) = (names.len(), quote(names[0]), quote(names[names.len() - 1]));
    notices.push(format!("the file names {count} labels, from {first} to {last}; `labels` (--labels) names others"));
    Ok(classes)
}

impl LabelColumns {
    /// `None` if the target is one column. The user's word goes before the model's, and that before the file's.
    pub fn find(
        header: &Header,
        options: &Options,
        model: Option<&Schema>,
        notices: &mut Vec<String>,
    ) -> Result<Option<Self>, DataError> {
        let classes = match (&options.labels, &options.target, model) {
            _ if options.annotations.is_some() => return Ok(None),
            (Some(_), Some(_), _) => refuse!("give `labels` (--labels) or a `target` (--target), not both"),
            (Some(names), ..) => named(names, header, options)?,
            (None, None, Some(model)) if model.classes().are_columns() => model.classes().clone(),
            (None, None, None) if header.targets.len() > 1 => of_file(header, options, notices)?,
            _ => return Ok(None),
        };
        let trained = model.filter(|model| model.classes().are_columns()).map_or(&[][..], Schema::class_names);
        let given = HashSet::<&String>::from_iter(&classes.names);
        if let Some(name) = trained.iter().find(|name| !given.contains(name)) {
            let cause = format!("the model predicts {} too, and is scored on all of its labels", quote(name));
            refuse!("{cause}; leave `labels` (--labels) out");
        }
        if options.hierarchy.is_some() {
            refuse!("columns of labels take no `hierarchy` (--hierarchy); nest them in Mulan's XML file");
        }
        let (marks, is_from_file) = (vec![false; classes.names.len()], options.labels.is_none() && model.is_none());
        let mut found = Self { classes, columns: Vec::new(), gaps: header.gaps.clone(), marks, is_from_file };
        found.begin_file(header, Part::Train).map(|()| Some(found))
    }

    #[cold]
    fn spelled(&self, cell: &str, class: usize) -> Result<Option<bool>, String> {
        let is = |words: [&str; 2]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
        match plain(cell) {
            number if number == Some(1.0) || is(["true", "yes"]) => Ok(Some(true)),
            number if number == Some(0.0) || is(["false", "no"]) => Ok(Some(false)),
            _ if self.gaps.has(cell) => Ok(None),
            _ => {
                let advice =
                    if self.is_from_file { "; to learn one of the file's targets, name it (--target)" } else { "" };
                let (label, cell) = (quote(&self.classes.names[class]), quote(cell));
                Err(format!("the label {label} is {cell}, and not 0 or 1{advice}"))
            }
        }
    }
}

impl ClassReader for LabelColumns {
    fn begin_file(&mut self, header: &Header, _: Part) -> Result<(), DataError> {
        self.columns = self.classes.names.iter().map(|name| header.one(name)).collect::<Result<_, _>>()?;
        self.gaps = header.gaps.clone();
        Ok(())
    }

    fn read(&mut self, record: &Record, labels: &mut Vec<u32>) -> Result<bool, DataError> {
        let mut is_known = true;
        for (class, &column) in self.columns.iter().enumerate() {
            let has = match record.cell(column) {
                "0" => Some(false),
                "1" => Some(true),
                cell => self.spelled(cell, class).map_err(|cause| DataError::at(record.line, cause))?,
            };
            is_known &= has.is_some();
            labels.extend((has == Some(true)).then_some(class as u32));
        }
        self.classes.hierarchy.as_ref().expect("it was built as one").close(labels, &mut self.marks);
        Ok(is_known)
    }

    fn lack(&self) -> String {
        "a gap in a column of labels; write 0 for a label that a row lacks".into()
    }

    fn finish(self: Box<Self>, _: usize, _: &mut Vec<String>) -> Result<(String, Classes), DataError> {
        Ok((LABELS.into(), self.classes))
    }
}
