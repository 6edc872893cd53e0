//! The cluster's shared secret.

use std::fmt;

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tonic::metadata::AsciiMetadataValue;

#[derive(Clone)]
pub struct Token(String);

impl Token {
    /// Space around it is dropped, as a secret read from a file ends in a line break.
    pub fn new(secret: &str) -> Result<Self, &'static str> {
        let secret = secret.trim();
        let is_valid = !secret.is_empty() && secret.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());
        is_valid.then(|| Self(secret.to_owned())).ok_or("a token is one line of printable ASCII characters")
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// A lesser secret, for one purpose. It tells nothing of the token, and so may be printed.
    pub fn key_for(&self, purpose: &str) -> Self {
        let digest = Sha256::digest(format!("{}\n{purpose}", self.0));
        Self(format!("{digest:x}")[..32].to_owned())
    }

    /// Compares in constant time. Hashing first hides the length too.
    pub fn matches(&self, offered: &[u8]) -> bool {
        Sha256::digest(&self.0).ct_eq(&Sha256::digest(offered)).into()
    }

    pub(crate) fn header(&self) -> AsciiMetadataValue {
        let mut header: AsciiMetadataValue = format!("Bearer {}", self.0).parse().expect("a token is printable ASCII");
        header.set_sensitive(true);
        header
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Token(hidden)")
    }
}
