//! The ways that a file gives what is to be predicted.

mod class;
mod hierarchy;
mod labels;
mod mulan;
pub(crate) mod rare_classes;
pub(crate) mod reader;

use eciton_data::{DataError, Reads, Schema, quote, refuse};

use crate::annotations::AnnotatedGenes;
use crate::columns::Layout;
use crate::ontology::{self, Terms};
use crate::table::{Declaration, Header};
use crate::{ColumnType, Options, Task};
use class::ClassColumn;
use hierarchy::TermColumn;
use labels::LabelColumns;
use reader::ClassReader;

/// Gives the columns of a dataset's first file their roles, and picks the reader of its classes. A number has none.
pub(crate) fn find(
    header: &Header,
    options: &Options,
    reads: Option<&dyn Reads>,
    notices: &mut Vec<String>,
) -> Result<(Layout, Option<Box<dyn ClassReader>>), DataError> {
    let model = reads.map(Reads::schema);
    let labels = if options.is_regression() { None } else { LabelColumns::find(header, options, model, notices)? };
    let layout = match reads {
        Some(model) => Layout::of_model(model, options.target.as_deref()),
        None => Layout::of_file(header, options, labels.as_ref().map_or(&[], |labels| &labels.columns), notices)?,
    };
    if let Some(labels) = labels {
        return Ok((layout, Some(Box::new(labels))));
    } else if let Some(file) = &options.annotations {
        return Ok((layout, Some(Box::new(AnnotatedGenes::new(header, file, options, model)?))));
    }
    let key = layout.target.clone();
    if header.find(&key).is_err() && model.is_some_and(Schema::is_of_annotations) {
        refuse!(
            "the model was trained with annotations; name them (--annotations), and their `hierarchy` (--hierarchy)"
        );
    }
    let column = header.find(&key)?;
    let is_named = |name: &str| header.all(name).is_ok_and(|all| all.contains(&column));
    let types = Vec::from_iter(options.types.iter().filter(|(name, _)| is_named(name)).map(|(_, &kind)| kind));
    if options.is_regression() {
        if types.contains(&ColumnType::Nominal) {
            let name = quote(&key.name);
            refuse!("the target {name} is declared nominal in `types` (--type), and regression needs a number");
        }
        return Ok((layout, None));
    }
    let known = model.map(Schema::classes).filter(|classes| classes.hierarchy.is_some());
    let terms = match (&options.hierarchy, &header.columns[column].declaration, known) {
        (Some(file), ..) => ontology::read(file, options)?,
        (None, Declaration::Hierarchical(classes), _) | (None, _, Some(classes)) => Terms::new(classes.clone()),
        (None, declaration, None) => {
            let is_typed = !types.is_empty() || matches!(declaration, Declaration::Nominal(_));
            let is_declared = is_typed || options.task == Some(Task::Classification);
            return Ok((layout, Some(Box::new(ClassColumn::new(key, is_declared, model)))));
        }
    };
    Ok((layout, Some(Box::new(TermColumn::new(key, terms)))))
}
