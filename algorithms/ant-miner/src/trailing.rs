//! A last field that some bytes lack, in a format with no field names.

use serde::{Deserialize, Deserializer};

pub fn if_present<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(deserializer: D) -> Result<T, D::Error> {
    Ok(T::deserialize(deserializer).unwrap_or_default())
}
