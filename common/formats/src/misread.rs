//! What release 751fdd7 misread. A model that it trained on such a file goes on reading files its way.

use eciton_data::Schema;

use crate::csv::orange::ROLE_WORDS;

/// The default is to read rightly.
#[derive(Clone, Copy, Debug, Default)]
pub struct Misread {
    /// An escaped quote was text.
    pub(super) escapes: bool,
    /// Orange's rows of types and roles were data.
    pub(super) orange: bool,
    /// What a sparse row omits was the first declared value that is not empty.
    pub(super) empty_first: bool,
}

impl Misread {
    /// The names and values that a model knows show how its files were read.
    pub(super) fn of(model: &Schema) -> Self {
        let values = || model.attributes.iter().flat_map(|attribute| attribute.values.iter().flatten());
        let names = model.attributes.iter().map(|attribute| &attribute.name);
        let knows = |words: &[&str]| values().chain(model.class_names()).any(|value| words.contains(&&**value));
        let has_escape = |text: &String| text.contains('\\') && text.contains('"');
        // That release had none of these.
        let is_later = model.missing.is_some()
            || model.positive.is_some()
            || model.classes.are_columns()
            || model.target().is_number();
        Self {
            escapes: values().chain(names).chain(model.class_names()).any(has_escape),
            orange: model.class_names().iter().any(|name| ["d", "discrete"].contains(&&**name)) && knows(&ROLE_WORDS),
            empty_first: !model.empty_first && !is_later,
        }
    }
}
