//! A formula that parses has a finite value.

use eciton_colony::formula::{Formula, Variables};

struct Plain;

impl Variables for Plain {
    const NAMES: &'static [&'static str] = &["p", "q", "n"];
}

struct OfClasses;

impl Variables for OfClasses {
    const NAMES: &'static [&'static str] = Plain::NAMES;
    const OF_CLASS: usize = 2;
}

pub fn read(bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let _ = Formula::<OfClasses>::parse(text);
    if let Ok(formula) = Formula::<Plain>::parse(text) {
        assert!(formula.value(&[0.0, -1.5, 1e300]).is_finite());
    }
}
