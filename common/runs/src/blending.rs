//! What a run does as a part of a blend.

use eciton_learn::Invalid;

use crate::any_model::AnyModel;
use crate::part::Part;
use crate::prepared::PreparedRun;
use crate::program::Predicted;

impl PreparedRun {
    pub(crate) fn part_of_model(&self, model: &dyn AnyModel) -> Result<Vec<u8>, Invalid> {
        Part::of_model(model)
    }

    pub(crate) fn part_of_program(&self, predicted: &Predicted) -> Result<Vec<u8>, Invalid> {
        Part::of_program(predicted)
    }
}
