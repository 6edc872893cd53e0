//! A model as text, as a table, as a drawing, as code, or as an ONNX graph. All are made from its description alone.

mod card;
mod clauses;
mod code;
mod conclusions;
mod drawing;
mod enrichment;
mod explain;
mod lineage;
mod multiway;
mod onnx;
mod phrases;
mod rule_set;
mod rule_table;
mod text;
mod top;
mod trial;
mod votes;

use std::path::Path;

use eciton_colony::Invalid;
use eciton_learn::ModelFile;

use crate::csv_files;

pub use conclusions::{Merit, predicted, predicted_classes};
pub use drawing::Drawing;
pub use explain::Explainer;
pub(crate) use phrases::plain_number;
pub use rule_table::{RuleRow, rule_table};
pub use text::describe;
pub use top::Top;
pub use trial::Trial;

/// The bytes for a file, in the format that its ending names. A drawing is of one `part`, numbered from 0.
pub fn export(model: &ModelFile, path: &Path, part: usize) -> Result<Vec<u8>, Invalid> {
    match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "eciton" => model.to_compact(),
        "json" => model.to_json().map(String::into_bytes),
        "onnx" => onnx::to_onnx(model),
        "sql" => code::to_sql(model).map(String::into_bytes),
        "py" => code::to_python(model).map(String::into_bytes),
        "ia" => information_accretion(model).map(String::into_bytes),
        "svg" => Ok(Drawing::new(model, part)?.to_svg().into_bytes()),
        "dot" | "gv" => Ok(Drawing::new(model, part)?.to_dot().into_bytes()),
        _ => Err(Invalid(format!(
            "{}: the name must end in .sql, .py, .onnx, .svg, .dot, .ia, .json or .eciton",
            path.display()
        ))),
    }
}

/// The weights of `smin`, as CAFA's evaluator reads them: a class and its bits on each line.
fn information_accretion(model: &ModelFile) -> Result<String, Invalid> {
    let lack = || Invalid("the model file has no counts of a hierarchy's training rows".into());
    let (counted, classes) = (model.class_rows.as_ref().ok_or_else(lack)?, &model.schema.classes);
    let line =
        |(class, name): (usize, &String)| format!("{}\t{}\n", csv_files::text(name), counted.accretion(classes, class));
    Ok(classes.names.iter().enumerate().map(line).collect())
}
