//! From a study's results to what people read: CSV files, tables, figures and the HTML page. It touches no disk.

mod costs;
pub mod csv_files;
pub mod differences;
mod figures;
mod files;
mod grid;
mod notes;
pub mod page;
mod pairs;
mod per_pair;
mod ranking;
mod report;
pub mod searches;
mod settings;
mod sheet;
mod summary;
mod tables;
pub mod terminal;

pub use files::{Content, Files, comparison_files};
pub use ranking::Ranking;
pub use report::Report;
pub use sheet::Sheet;
pub use summary::{Stat, Summary};
