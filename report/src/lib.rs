//! From a study's results, or a model, to what people read: CSV files, tables, figures and the HTML page. It touches
//! no disk.

pub mod csv_files;
mod figures;
mod grid;
pub mod models;
mod page;
mod summary;
mod svg;
mod tables;
pub mod terminal;

pub use page::{Live, Report};
pub use summary::{Ranking, Stat, Summary};
