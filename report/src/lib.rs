//! From a study's results to what people read: CSV files, tables, figures and the HTML page. It touches no disk.

pub mod csv_files;
mod summary;
pub mod terminal;

pub use summary::{Ranking, Stat, Summary};
