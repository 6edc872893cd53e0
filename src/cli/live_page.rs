//! What a coordinator shows in a browser.

use std::sync::{Mutex, PoisonError};

use eciton_coordinator::http::Pages;
use eciton_coordinator::store::Store;
use eciton_proto::StatusReply;
use eciton_report::Report;
use eciton_report::page::{self, Samples};
use eciton_runs::Registry;

use crate::cli::{console, folder};

/// The report as it stands, with the progress and the workers; without a study, only those.
pub struct LivePage {
    name: String,
    study: Option<Store>,
    registry: Registry,
    samples: Mutex<Samples>,
}

impl LivePage {
    pub fn new(name: &str, study: Option<Store>, registry: &Registry) -> Self {
        Self { name: name.into(), study, registry: registry.clone(), samples: Mutex::default() }
    }
}

impl Pages for LivePage {
    fn report(&self) -> Result<[String; 2], String> {
        let Some(store) = &self.study else { return Ok(page::live(&self.name, None)) };
        let mut samples = self.samples.lock().unwrap_or_else(PoisonError::into_inner);
        let snapshot = store.snapshot().map_err(|error| error.to_string())?;
        folder::update_samples(&mut samples, store, &snapshot, &self.registry).map_err(|error| error.to_string())?;
        Ok(page::live(&self.name, Some((&Report::new(&snapshot), &samples))))
    }

    fn progress(&self, status: &StatusReply) -> String {
        page::progress(status, &console::describe(status), self.study.is_some())
    }
}
