//! Writes a model file in the current version.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use eciton_data::columns::Columns;
use eciton_learn::Invalid;
use serde::Serialize;
use serde_json::value::RawValue;

use super::compact;
use super::error::{FORMAT, MODEL_VERSION};
use super::file::ModelFile;
use crate::with_columns::columns_of_model;

fn unwritable(cause: impl fmt::Display) -> Invalid {
    Invalid(format!("the model cannot be written as JSON: {cause}"))
}

impl ModelFile {
    /// Whether these bytes start as a compact file does.
    pub fn is_compact(bytes: &[u8]) -> bool {
        compact::is_compact(bytes)
    }
    /// Whether a file of this name is to be compact.
    pub fn is_compact_name(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("eciton"))
    }
    /// Writes the form that a file of this name has.
    pub fn write_as(&self, path: &Path, out: &mut dyn Write) -> io::Result<()> {
        if Self::is_compact_name(path) {
            out.write_all(&self.to_compact().map_err(io::Error::other)?)
        } else {
            self.write_json(&self.model.to_json()?, out)
        }
    }
    pub fn to_json(&self) -> Result<String, Invalid> {
        let json = self.json_around(&self.model.to_json().map_err(unwritable)?)?;
        Ok(String::from_utf8(json).expect("JSON is text"))
    }
    pub fn to_compact(&self) -> Result<Vec<u8>, Invalid> {
        match self.model.to_binary().map_err(unwritable)? {
            Some(binary) => self.compact_around(&binary),
            None => compact::write(self.to_json()?.as_bytes(), &[]).map_err(unwritable),
        }
    }
    /// The form that is quicker to write and read.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Invalid> {
        match self.model.to_binary().map_err(unwritable)? {
            Some(binary) => self.compact_around(&binary),
            None => self.to_json().map(String::into_bytes),
        }
    }
    fn compact_around(&self, binary: &[u8]) -> Result<Vec<u8>, Invalid> {
        compact::write(&self.json_around(RawValue::NULL)?, binary).map_err(unwritable)
    }
    fn json_around(&self, model: &RawValue) -> Result<Vec<u8>, Invalid> {
        let mut json = Vec::new();
        self.write_json(model, &mut json).map_err(unwritable).map(|()| json)
    }

    fn write_json(&self, model: &RawValue, out: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Stored<'a> {
            format: &'a str,
            version: u32,
            #[serde(flatten)]
            rest: &'a ModelFile,
            #[serde(skip_serializing_if = "Option::is_none")]
            columns: Option<&'a Columns>,
            model: &'a RawValue,
        }
        let columns = columns_of_model(&*self.model);
        serde_json::to_writer(
            &mut *out,
            &Stored { format: FORMAT, version: MODEL_VERSION, rest: self, columns, model },
        )?;
        out.write_all(b"\n")
    }
}
