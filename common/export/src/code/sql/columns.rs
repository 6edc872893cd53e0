//! The step that makes a model's columns, where those are not its attributes.

use eciton_data::columns::{Column, Combination, Operation};
use eciton_runs::ModelFile;

use super::cells::{cell, source};
use super::chain::{Chain, case};
use super::literals::{double, text};

/// One `CASE` within another, by each of the `attributes` from the one at `depth` on. Each combination has its name.
fn crossing(model: &ModelFile, attributes: &[usize], depth: usize, known: &[(&Combination, &String)]) -> String {
    let Some(&attribute) = attributes.get(depth) else { return text(known[0].1) };
    let arm = |same: &[(&Combination, &String)]| {
        let value = model.schema.attributes[attribute].value(same[0].0[depth] as usize);
        (text(value), crossing(model, attributes, depth + 1, same))
    };
    case(&source(attribute, model), known.chunk_by(|a, b| a.0[depth] == b.0[depth]).map(arm), "NULL")
}

pub fn construct(chain: &mut Chain, model: &ModelFile) {
    let (Some(columns), own) = (model.columns(), model.of_columns()) else { return };
    let value = |place: usize| match columns.0[place] {
        Column::Attribute(attribute) => source(attribute, model),
        Column::Arithmetic(operation, left, right) => {
            // Seconds may be whole numbers, whose quotient an engine would round.
            let [left, right] = [left, right].map(|attribute| double(&source(attribute, model)));
            let right = if operation == Operation::Ratio { format!("NULLIF({right}, 0)") } else { right };
            let number = format!("{left} {} {right}", operation.sign());
            // A number less itself is 0, unless it is infinite.
            format!("CASE WHEN ({number}) - ({number}) = 0 THEN {number} END")
        }
        Column::Crossing(ref attributes, ref known) => {
            let names = own.schema.attributes[place].values.iter().flatten();
            crossing(model, attributes, 0, &Vec::from_iter(known.iter().zip(names)))
        }
    };
    chain.step(own.reads.iter().map(|read| (value(read.attribute), cell(read.attribute, &own.schema))).collect());
}
