//! One line of a file of annotations, in either format.

use eciton_data::Aspect;

/// One line of a file of annotations. A file of two columns has only the first two of these.
#[derive(Default)]
pub(super) struct Annotation<'a> {
    pub id: &'a str,
    /// One, or in a file of two columns any number.
    pub terms: &'a str,
    pub database: &'a str,
    pub symbol: &'a str,
    pub synonyms: &'a str,
    pub is_negated: bool,
    pub evidence: &'a str,
    pub aspect: Option<Aspect>,
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(Annotation<'_>) -> Result<(), String>;
