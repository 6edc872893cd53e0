//! Rules, trees and scorecards as source code that needs nothing of Eciton.
//!
//! A user's names and values appear only in string literals and quoted identifiers, and never in a comment.

mod logic;
mod python;
mod sql;

pub(super) use python::to_python;
pub(super) use sql::to_sql;
