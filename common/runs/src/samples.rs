//! Some of a dataset's rows, classes or columns, for figures that need not see all.

use eciton_data::{Dataset, Schema};

/// At most so many of some items, spread over all of them by a hash of their places. They keep their order.
pub fn scattered(count: usize, most: usize) -> Vec<u32> {
    let kept = (0..count as u32).filter(|&place| eciton_colony::mix(place.into()) % (count as u64) < most as u64);
    Some(Vec::from_iter(kept)).filter(|own| !own.is_empty()).unwrap_or_else(|| (0..count.min(most) as u32).collect())
}

/// The outputs, those that nearest to half of the rows have first.
pub fn most_even(dataset: &Dataset, rows: &[u32]) -> Vec<usize> {
    let mut counts = vec![0usize; dataset.schema.outputs()];
    rows.iter().flat_map(|&row| dataset.labels().of(row as usize)).for_each(|&class| counts[class as usize] += 1);
    let mut outputs = Vec::from_iter(0..counts.len());
    outputs.sort_by_key(|&class| ((2 * counts[class]).abs_diff(rows.len()), counts[class]));
    outputs
}

/// Some attributes' cells in some rows, as a model with this schema reads them.
pub fn columns_for(dataset: &Dataset, rows: &[u32], schema: &Schema, attributes: &[usize]) -> Vec<Vec<f64>> {
    let mut columns = vec![Vec::with_capacity(rows.len()); attributes.len()];
    dataset.each_stretch_for(rows, schema, |cells| {
        columns.iter_mut().zip(attributes).for_each(|(column, &attribute)| column.extend(cells.column(attribute)));
    });
    columns
}
