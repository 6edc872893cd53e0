//! A model that reads other columns than the attributes, and the choice of those columns.

use std::sync::{Arc, OnceLock};

use eciton_data::columns::{Column, Columns};
use eciton_data::{Dataset, Schema};
use eciton_learn::{Batch, Description, Invalid, Variations, VaryRows, Voters};
use eciton_stats::Metric;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::any_model::{AnyModel, vary};

/// The setting by which a search tells a run its [`ColumnChoice`].
pub(crate) const CHOSEN_COLUMNS: &str = "chosen_columns";

/// The attributes that are left out, and the columns that are constructed. Both ascend.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ColumnChoice(pub Vec<usize>, pub Vec<Column>);

impl ColumnChoice {
    /// The training rows as the learner is to see them, and their columns unless those are the attributes.
    pub fn apply(&self, training: Dataset) -> Result<(Dataset, Option<Columns>), Invalid> {
        if *self == Self::default() {
            return Ok((training, None));
        }
        let kept = (0..training.schema.attributes.len()).filter(|attribute| self.0.binary_search(attribute).is_err());
        let columns = Columns::fitted(kept.map(Column::Attribute).chain(self.1.iter().cloned()).collect(), &training);
        let columns = columns.ok_or_else(|| Invalid("the chosen columns do not suit the data".into()))?;
        Ok((columns.dataset(training), Some(columns)))
    }
}

struct ModelWithColumns {
    columns: Columns,
    model: Arc<dyn AnyModel>,
    /// That of the columns. A crossing has thousands of values to name, so it is made once.
    schema: OnceLock<Schema>,
}

/// A model whose learner has seen these columns, if any.
pub(crate) fn with_columns(model: Arc<dyn AnyModel>, columns: Option<Columns>) -> Arc<dyn AnyModel> {
    match columns {
        Some(columns) => Arc::new(ModelWithColumns { columns, model, schema: OnceLock::new() }),
        None => model,
    }
}

/// A model is stored without them, and they beside it.
pub(crate) fn columns_of_model(model: &dyn AnyModel) -> Option<&Columns> {
    model.with_columns().map(|(columns, _)| columns)
}

impl ModelWithColumns {
    fn schema(&self, schema: &Schema) -> &Schema {
        self.schema.get_or_init(|| self.columns.schema(schema))
    }

    fn cells(&self, schema: &Schema, cells: &[f64]) -> Vec<f64> {
        self.columns.cells(cells, schema.attributes.len())
    }

    /// For each attribute, the places of the columns that change with it.
    fn readers(&self, schema: &Schema) -> Vec<Vec<usize>> {
        let mut all = vec![Vec::new(); schema.attributes.len()];
        for (place, column) in self.columns.0.iter().enumerate() {
            column.sources().into_iter().for_each(|source| all[source].push(place));
        }
        all
    }
}

impl AnyModel for ModelWithColumns {
    fn sizes(&self) -> Vec<(Metric, usize)> {
        self.model.sizes()
    }

    fn predict(&self, schema: &Schema, cells: &[f64], outputs: &mut [f64]) {
        self.model.predict(self.schema(schema), &self.cells(schema, cells), outputs);
    }

    fn describe(&self, schema: &Schema) -> Description<'_> {
        Description::with_columns(&self.columns, schema, |own| self.model.describe(own))
    }

    fn decider(&self, row: &[f64]) -> Option<usize> {
        self.model.decider(&self.columns.cells(row, row.len()))
    }

    fn fits(&self, schema: &Schema) -> bool {
        self.columns.fits(schema) && self.model.fits(&self.columns.schema(schema))
    }

    fn variations(&self) -> Option<&dyn Variations> {
        self.model.variations().and(Some(self))
    }

    fn held_out(&self, rows: &[u32], batch: Batch<'_>) -> Vec<bool> {
        let (schema, (cells, outputs)) = (batch.schema(), batch.slices());
        self.model.held_out(rows, Batch::new(self.schema(schema), &self.cells(schema, cells), outputs))
    }

    fn voters(&self) -> Option<&Voters> {
        self.model.voters()
    }

    fn to_json(&self) -> serde_json::Result<Box<RawValue>> {
        self.model.to_json()
    }

    fn to_binary(&self) -> serde_json::Result<Option<Vec<u8>>> {
        self.model.to_binary()
    }

    fn with_columns(&self) -> Option<(&Columns, &Arc<dyn AnyModel>)> {
        Some((&self.columns, &self.model))
    }
}

impl Variations for ModelWithColumns {
    /// An attribute that several columns read takes a whole prediction.
    fn steps(&self, schema: &Schema) -> usize {
        2 * self.model.variations().map_or(0, |own| own.steps(self.schema(schema)))
    }

    fn rows_at_once(&self) -> usize {
        self.model.variations().map_or(1, Variations::rows_at_once).max(128)
    }

    fn of_rows<'a>(&'a self, cells: &[f64], schema: &'a Schema, _: Option<&[Vec<u32>]>) -> VaryRows<'a> {
        let (own, readers, width) = (self.schema(schema), self.readers(schema), schema.attributes.len());
        let (mut vary_one, cells) = (vary(&*self.model, own, &self.cells(schema, cells), None), cells.to_vec());
        Box::new(move |attribute, changes, out| {
            let cell = |column: &Column, (row, cell): (usize, f64)| {
                column.of(|source| if source == attribute { cell } else { cells[row * width + source] })
            };
            if let [place] = readers[attribute][..] {
                let changes = changes.iter().map(|&change| (change.0, cell(&self.columns.0[place], change)));
                return vary_one(place, &Vec::from_iter(changes), out);
            }
            let rows = changes.iter().flat_map(|&change| self.columns.0.iter().map(move |column| (column, change)));
            self.model.predict(own, &Vec::from_iter(rows.map(|(column, change)| cell(column, change))), out);
        })
    }
}
