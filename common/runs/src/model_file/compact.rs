//! The compact model file: the JSON file compressed, with the model apart where it has a binary form.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;

use super::error::{COMPACT_VERSION, ModelError};

/// No JSON starts like this, and a transfer as text would change it.
const MAGIC: &[u8] = b"\x89ECITON\n";

pub(crate) fn is_compact(bytes: &[u8]) -> bool {
    !bytes.is_empty() && bytes.iter().zip(MAGIC).all(|(found, expected)| found == expected)
}

/// After the magic come the version, a CRC-32 of the two parts, and their lengths. All are little-endian.
pub(crate) fn write(json: &[u8], binary: &[u8]) -> io::Result<Vec<u8>> {
    let mut deflater = DeflateEncoder::new(Vec::new(), Compression::fast());
    deflater.write_all(json)?;
    let deflated = deflater.finish()?;
    let (sum, lengths) =
        (checksum(&deflated, binary), [&deflated, binary].map(|part| (part.len() as u64).to_le_bytes()));
    Ok([MAGIC, &COMPACT_VERSION.to_le_bytes(), &sum.to_le_bytes(), lengths.as_flattened(), &deflated, binary].concat())
}

fn checksum(deflated: &[u8], binary: &[u8]) -> u32 {
    let mut sum = crc32fast::Hasher::new();
    sum.update(deflated);
    sum.update(binary);
    sum.finalize()
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], ModelError> {
    let (first, rest) = bytes.split_first_chunk().ok_or(ModelError::CutOff)?;
    *bytes = rest;
    Ok(*first)
}

/// The JSON, and the binary model, which may be empty.
pub(crate) fn read(mut bytes: &[u8]) -> Result<(Vec<u8>, &[u8]), ModelError> {
    take::<{ MAGIC.len() }>(&mut bytes)?;
    let version = u32::from_le_bytes(take(&mut bytes)?);
    if version > COMPACT_VERSION {
        return Err(ModelError::NewerCompact(version));
    }
    let sum = u32::from_le_bytes(take(&mut bytes)?);
    let [first, second] = [take(&mut bytes)?, take(&mut bytes)?].map(|length| u64::from_le_bytes(length) as usize);
    if bytes.len() < first.saturating_add(second) {
        return Err(ModelError::CutOff);
    }
    let (deflated, binary) = bytes.split_at(first);
    if checksum(deflated, binary) != sum || binary.len() != second {
        return Err(ModelError::Damaged("its checksum does not match".into()));
    }
    let mut json = Vec::new();
    DeflateDecoder::new(deflated).read_to_end(&mut json).map_err(|error| ModelError::Damaged(error.to_string()))?;
    Ok((json, binary))
}
