//! Fetches bytes from the coordinator by their hash.

use eciton_learn::Invalid;
use eciton_proto::{Client, FetchRequest};
use tonic::{Code, Status};

/// The outer error ends the connection. The inner one says that the coordinator has no such bytes.
pub async fn fetch(mut client: Client, hash: &str) -> Result<Result<Vec<u8>, Invalid>, Status> {
    let mut chunks = match client.fetch(FetchRequest { hash: hash.into() }).await {
        Err(status) if status.code() == Code::NotFound => return Ok(Err(Invalid(status.message().into()))),
        response => response?.into_inner(),
    };
    let mut bytes = Vec::new();
    while let Some(chunk) = chunks.message().await? {
        bytes.extend(chunk.bytes);
    }
    tracing::debug!(hash, bytes = bytes.len(), "fetched");
    Ok(Ok(bytes))
}
