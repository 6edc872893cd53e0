//! A model as text, a drawing, SQL, Python or ONNX.

mod clauses;
mod code;
mod contributions;
pub mod drawing;
mod editable;
mod evaluation_tables;
mod explain;
mod notable_classes;
mod onnx;
mod reasons;
mod rule_table;
mod score;
pub mod spreadsheet;
mod summed;
pub mod terminal;
mod votes;
mod words;

use std::path::Path;

use eciton_learn::{Invalid, ensure};
use eciton_runs::ModelFile;

pub use contributions::Contributions;
pub use drawing::Drawing;
pub use evaluation_tables::Trial;
pub use explain::Explainer;
pub use notable_classes::Top;
pub use reasons::Reasons;
pub use rule_table::{RuleRow, rule_table};
pub use score::Scorer;
pub use words::conclusions::{Merit, predicted, predicted_classes};
pub use words::phrases::plain_number;
pub use words::search::describe_search;
pub use words::{describe, describe_for_report};

const ENDINGS: &str = ".sql, .py, .onnx, .toml, .svg, .dot, .ia, .json or .eciton";

/// The most reasons of a row.
pub const MOST_REASONS: u32 = 100;

/// The bytes for a file, in the format that its ending names. A drawing is of one `part`, numbered from 0. A query gives
/// each row so many `reasons`.
pub fn export(model: &ModelFile, path: &Path, part: usize, reasons: usize) -> Result<Vec<u8>, Invalid> {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ensure(reasons == 0 || ["sql", "py"].contains(&&*ending), "only .sql and .py have reasons")?;
    if ["toml", "onnx", "sql", "py"].contains(&&*ending) {
        model.refuse_voters(&format!(".{ending} form"))?;
    }
    match &*ending {
        "toml" => editable::to_text(model).map(String::into_bytes),
        "eciton" => model.to_compact(),
        "json" => model.to_json().map(String::into_bytes),
        "onnx" => onnx::to_onnx(model),
        "sql" => code::sql::to_sql(model, reasons).map(String::into_bytes),
        "py" => code::python::to_python(model, reasons).map(String::into_bytes),
        "ia" => information_accretion(model).map(String::into_bytes),
        "svg" => Ok(Drawing::new(model, part)?.to_svg().into_bytes()),
        "dot" | "gv" => Ok(Drawing::new(model, part)?.to_dot().into_bytes()),
        _ => Err(Invalid(format!("{}: the name must end in {ENDINGS}", path.display()))),
    }
}

/// The weights of `smin`, as CAFA's evaluator reads them: a class and its bits on each line.
fn information_accretion(model: &ModelFile) -> Result<String, Invalid> {
    let lack = || Invalid("the model file has no counts of a hierarchy's training rows".into());
    let (counted, classes) = (model.class_rows.as_ref().ok_or_else(lack)?, model.schema.classes());
    let line = |(class, name): (usize, &String)| {
        format!("{}\t{}\n", spreadsheet::text(name), counted.accretion(classes, class))
    };
    Ok(classes.names.iter().enumerate().map(line).collect())
}
