//! A model as text, as a drawing, or as an ONNX graph. All are made from its description alone.

mod drawing;
mod explain;
mod onnx;
mod phrases;
mod text;

pub use drawing::Drawing;
pub use explain::Explainer;
pub use onnx::to_onnx;
pub use phrases::predicted;
pub use text::describe;
