//! The study that a table of scores comes from.

use std::path::Path;

use eciton_coordinator::store::Store;
use eciton_study::Plan;

/// `None` unless the table has this name, and lies in a study's folder.
pub fn plan_beside(table: &Path, name: &str) -> Option<Plan> {
    let folder = table.parent().filter(|_| table.ends_with(name))?;
    Some(Store::read(folder).and_then(|store| store.progress()).ok()?.plan)
}
