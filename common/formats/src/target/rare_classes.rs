//! Drops the classes that too few rows have.

use std::collections::HashSet;

use eciton_data::{DataError, Schema, refuse};

use crate::Loaded;

/// The rows of test files do not count. For a model, the classes that it was trained with are kept.
pub(crate) fn drop_rare(loaded: &mut Loaded, least: u32, model: Option<&Schema>) -> Result<(), DataError> {
    let (Loaded { dataset, notices, .. }, key) = (loaded, "`min_class_rows` (--min-class-rows)");
    let (names, target) = (dataset.schema.class_names(), dataset.schema.target());
    if !target.has_several_classes() {
        refuse!("{key} needs several classes a row, and the data has {target}");
    }
    let (marks, which): (Vec<bool>, _) = if let Some(model) = model {
        let known = HashSet::<&String>::from_iter(model.class_names());
        (names.iter().map(|name| known.contains(name)).collect(), "that the model lacks".into())
    } else {
        let training = Vec::from_iter(0..dataset.training_rows() as u32);
        let counts = dataset.labels().select(&training).counts(names.len());
        (counts.into_iter().map(|rows| rows >= least).collect(), format!("with fewer than {least} rows"))
    };
    let (dropped, all) = (marks.iter().filter(|&&is_kept| !is_kept).count(), marks.len());
    if (0..all).all(|class| !marks[class] || dataset.schema.classes().is_go_root(class)) {
        refuse!("{key} leaves no class to learn");
    }
    notices.extend((dropped > 0).then(|| format!("left out: {dropped} of {all} classes, {which}")));
    dataset.classes_mut().into_iter().for_each(|(classes, labels)| classes.keep(&marks, labels));
    Ok(())
}
