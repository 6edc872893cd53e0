//! A model as text, a drawing, SQL, Python or ONNX.

mod clauses;
mod code;
pub mod drawing;
mod evaluation_tables;
mod explain;
mod file;
mod lineage;
mod onnx;
mod rule_table;
pub mod spreadsheet;
pub mod terminal;
mod top_classes;
mod votes;
mod words;

pub use drawing::graph::Drawing;
pub use evaluation_tables::Trial;
pub use explain::Explainer;
pub use file::export;
pub use rule_table::{RuleRow, rule_table};
pub use top_classes::Top;
pub use words::conclusions::{Merit, predicted, predicted_classes};
pub use words::phrases::plain_number;
pub use words::whole_model::describe;
