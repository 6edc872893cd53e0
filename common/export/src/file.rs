//! The format that a file name asks for.

use std::path::Path;

use eciton_learn::Invalid;
use eciton_runs::ModelFile;

use crate::code::{to_python, to_sql};
use crate::drawing::graph::Drawing;
use crate::onnx;
use crate::spreadsheet::text;

/// The bytes for a file, in the format that its ending names. A drawing is of one `part`, numbered from 0.
pub fn export(model: &ModelFile, path: &Path, part: usize) -> Result<Vec<u8>, Invalid> {
    match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "eciton" => model.to_compact(),
        "json" => model.to_json().map(String::into_bytes),
        "onnx" => onnx::to_onnx(model),
        "sql" => to_sql(model).map(String::into_bytes),
        "py" => to_python(model).map(String::into_bytes),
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
    let (counted, classes) = (model.class_rows.as_ref().ok_or_else(lack)?, model.schema.classes());
    let line = |(class, name): (usize, &String)| format!("{}\t{}\n", text(name), counted.accretion(classes, class));
    Ok(classes.names.iter().enumerate().map(line).collect())
}
