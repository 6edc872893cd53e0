//! States, answers and shards as the bytes that travel between processes.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::invalid::Invalid;

pub fn encode(value: &impl Serialize) -> Result<Vec<u8>, Invalid> {
    postcard::to_stdvec(value).map_err(|error| Invalid(format!("a state or an answer cannot be serialised: {error}")))
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Invalid> {
    postcard::from_bytes(bytes).map_err(|error| Invalid(format!("malformed bytes from a peer: {error}")))
}
