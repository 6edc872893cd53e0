//! Settings that are valid, but do nothing with this data or beside the other settings.

use eciton_data::Size;

use crate::Algorithm;

impl Algorithm {
    /// Each setting that was changed to no effect, with what it lacks.
    pub fn idle_settings(&self, size: &Size) -> Vec<(&str, &'static str)> {
        let has = |name: &str| self.kind().fields().any(|field| field.name == name);
        let is = |name: &str, word: &str| self.get(name).is_some_and(|value| value.to_string() == word);
        let is_zero = |name: &str| self.get(name).is_some_and(|value| value.number() == Some(0.0));
        let lacks = |name: &str| match name {
            "class_weight" if size.target.has_one_class() => Some("a hierarchy of classes"),
            "exchange_every" if is("colonies", "1") => Some("more than one of `colonies`"),
            "power" if !is("quality", "cpe2") => Some("`quality` to be cpe2"),
            "coverage_power" if is("update", "plain") && !is("quality", "klosgen") && !is("quality", "distance") => {
                Some("`quality` to be klosgen or distance, or `update` to be intensive")
            }
            "validation" | "patience" if is("validation_stop", "false") => Some("`validation_stop`"),
            "validation" if has("f_test") && !is_zero("f_test") => Some("`f_test` to be 0"),
            "validation" if !has("ants") && is_zero("patience") => Some("`patience`"),
            _ => None,
        };
        self.changes().filter_map(|(name, _)| Some((name, lacks(name)?))).collect()
    }
}
