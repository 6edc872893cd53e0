//! The `[compare]` block of a study file, whose keys are flags of `eciton compare`.

use eciton_data::words::find;
use eciton_stats::Testing;

use super::error::Result;
use super::section::{Section, word_of};

/// `names` are those of the algorithms, and then those of the published columns.
pub(super) fn read(section: &Section<'_>, names: &[String]) -> Result<Testing> {
    section.only("[compare]", &["test", "alpha", "control", "rope"])?;
    let number = |key: &str, fits: fn(&f64) -> bool, takes: &str| {
        section.read(key, |given| given.as_f64().filter(fits).ok_or_else(|| format!("it takes a number {takes}")))
    };
    Ok(Testing {
        test: section.choice("test")?,
        alpha: number("alpha", |&own| own > 0.0 && own < 1.0, "between 0 and 1")?.unwrap_or(Testing::default().alpha),
        control: section.read("control", |given| find(&word_of(given), names))?,
        rope: number("rope", |&own| own >= 0.0 && own.is_finite(), "of at least 0")?,
    })
}
