//! The errors of the libraries that read workbooks.

pub type Error = Box<dyn std::error::Error>;
