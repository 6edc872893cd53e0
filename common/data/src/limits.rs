//! Limits well above real use. Past them comes a refusal, before memory or time runs out.

/// Bytes in one line of a data file, or in one CSV record.
pub const LINE_BYTES: usize = 16 << 20;
pub const ATTRIBUTES: usize = 100_000;
/// Classes of a flat target.
pub const FLAT_CLASSES: usize = 1_000;
/// The magnitude of a numeric target. It leaves room for differences and sums.
pub const TARGET: f64 = 1e300;
/// Classes of a hierarchy.
pub const CLASSES: usize = 200_000;
pub const DEPTH: usize = 100;
/// Distinct values of one nominal attribute.
pub const VALUES: usize = 100_000;
/// Cells that are held in memory, and also labels, ancestors included.
pub const CELLS: usize = 500_000_000;
/// Rows times attributes of sparse data, whose zeros take no memory but some time.
pub const SPARSE_CELLS: usize = 5_000_000_000;
/// Bytes from a pipe, which are held in memory.
pub const PIPE_BYTES: usize = 2 << 30;
/// Bytes that a workbook unpacks to, and that its cells take in memory.
pub const WORKBOOK_BYTES: usize = 1 << 30;
/// Bytes of an Arrow or NumPy file, which is held in memory. Of an Arrow or Parquet file, those of all its text, and
/// those that must be unpacked at once.
pub const UNPACKED_BYTES: usize = 4 << 30;
/// Bytes that one page of a Parquet file unpacks to.
pub const PAGE_BYTES: usize = 512 << 20;
/// Algorithms in a table of scores.
pub const ALGORITHMS: usize = 1000;
/// Lines of a file of annotations.
pub const ANNOTATIONS: usize = 20_000_000;
/// Lines of a file of hits.
pub const HITS: usize = 50_000_000;
/// Rows of a joined table.
pub const JOINED_ROWS: usize = 20_000_000;

/// Refuses a count of some things that is past its limit.
pub fn check(count: usize, limit: usize, things: &str) -> Result<(), String> {
    if count > limit { Err(format!("more than {limit} {things}, the limit")) } else { Ok(()) }
}
