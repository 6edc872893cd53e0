pub mod compare;
pub mod data;
pub mod report;
pub mod run;
pub mod status;
pub mod worker;
