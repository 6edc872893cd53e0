//! From a study's results to what people read: CSV files, tables, figures and the HTML page. It touches no disk.

mod costs;
pub mod csv_files;
pub mod differences;
mod figures;
mod grid;
mod notes;
pub mod page;
mod report;
pub mod searches;
mod summary;
mod tables;
pub mod terminal;

use grid::Grid;
pub use report::Report;
pub use summary::{Ranking, Stat, Summary};

/// The tables and the diagram of any comparison, under the names that they have in a study's `tables/`.
pub fn comparison_files(summary: &Summary, ranking: &Ranking) -> Vec<(String, String)> {
    let mut means = tables::means(summary);
    means.caption += &format!(" {}", summary.directions());
    let files = [Grid::files("summary", Some(&means)), Grid::files("pairs", Some(&tables::pairs(ranking)))].concat();
    let diagram = ("critical-difference.svg".into(), figures::critical_difference(ranking).to_svg());
    files.into_iter().filter_map(|(name, text)| Some((name, text?))).chain([diagram]).collect()
}
