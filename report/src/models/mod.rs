//! A model as text, as a drawing, or as an ONNX graph.

mod drawing;
mod onnx;
mod text;

pub use drawing::Drawing;
pub use onnx::to_onnx;
pub use text::{describe, explanations, predicted};
