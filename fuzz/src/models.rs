//! A model file that opens can be shown, written and used.

use eciton::{Model, Table};

/// In a compact file, where the checksum lies, and where the parts that it is of start.
const CHECKSUM: std::ops::Range<usize> = 12..16;
const PARTS: usize = 32;

pub fn read(bytes: &[u8]) {
    let mut bytes = bytes.to_vec();
    // No mutation would get past the checksum.
    if bytes.starts_with(b"\x89ECITON") && bytes.len() > PARTS {
        let sum = crc32fast::hash(&bytes[PARTS..]);
        bytes[CHECKSUM].copy_from_slice(&sum.to_le_bytes());
    }
    let Ok(model) = Model::from_bytes(&bytes) else { return };
    let (_, _, json) = (model.to_string(), model.to_compact(), model.to_json());
    let file: serde_json::Value = serde_json::from_str(&json).expect("it writes JSON");
    let column = |table: Table, attribute: &serde_json::Value| {
        let name = attribute["name"].as_str().expect("an attribute has a name");
        match attribute["values"].as_array() {
            Some(values) => table.nominal(name, [values.last().and_then(|value| value.as_str()).unwrap_or(""), ""]),
            None => table.numeric(name, [1.0, f64::NAN]),
        }
    };
    let attributes = file["schema"]["attributes"].as_array().expect("a model has attributes");
    let _ = model.predict_table(&attributes.iter().fold(Table::new(), column));
}
