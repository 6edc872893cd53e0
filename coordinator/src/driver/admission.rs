//! How requests enter the run graph, and how its actions are carried out.

use std::collections::HashMap;

use eciton_runs::graph::Action;
use eciton_runs::{Run, Site, own_seconds};

use super::Driver;
use super::entry::Entry;
use super::parts::Parts;
use crate::blob::Blob;
use crate::request::{Data, Rows, RunRequest};
use crate::scheduler::{AlgorithmId, RunId, RunInfo};
use crate::store::{StoreError, Write};

/// For each new run, the first request that it answers for, and how many there are.
type Requests = HashMap<RunId, (Box<RunRequest>, u64)>;

impl Driver {
    pub(super) fn admit(&mut self, requests: Vec<RunRequest>) -> Result<(), StoreError> {
        self.graph.finished = self.store.finished(requests.iter().map(|request| (&request.run, request.data.size)))?;
        self.checkpoints = self.store.checkpoints()?;
        let mut asked = Requests::new();
        for request in requests {
            self.status.runs += 1;
            match self.graph.add(request.run.clone(), request.data.size) {
                Some(id) => asked.entry(id).or_insert((request.into(), 0)).1 += 1,
                None => self.status.finished += 1,
            }
        }
        self.follow_graph(&mut asked);
        Ok(())
    }

    pub(super) fn follow_graph(&mut self, asked: &mut Requests) {
        while let actions = self.graph.poll()
            && !actions.is_empty()
        {
            for action in actions {
                match action {
                    Action::Open { id, run, key, outer } => self.open(*run, key, outer, asked.remove(&id)),
                    Action::Found { seconds, outer } => {
                        self.take_from_search(outer, seconds);
                        self.forecast.waive(seconds);
                    }
                    Action::Start { id, run, state } => self.start(id, *run, state),
                    Action::Fail { id, cause } => self.fail(id, cause.0),
                    // A run that a worker has is left to finish.
                    Action::Abandon(id)
                        if self.graph.is_unwanted(id) && (self.graph.is_waiting(id) || self.scheduler.recall(id)) =>
                    {
                        self.checkpoint(id);
                        self.give_up(id);
                        self.graph.forget(id);
                    }
                    Action::Abandon(_) => {}
                    Action::Release(key) => self.writer.write(key, Write::Release),
                }
            }
        }
    }

    /// The ants of a search count as its algorithm, and the `seconds` of each come out of its estimate.
    fn take_from_search(&mut self, outer: Option<RunId>, seconds: f64) -> Option<AlgorithmId> {
        let Entry { ahead: Some(ahead), algorithm, .. } = self.runs[outer?].as_deref_mut()? else { return None };
        let taken = seconds.min(*ahead);
        *ahead -= taken;
        self.forecast.withdraw(*algorithm, taken);
        Some(*algorithm)
    }

    /// Lets workers fetch a program's own files, as they were at the study's start.
    fn offer_files(&self, run: &Run) {
        let (Some(site), mut blobs) = (&run.algorithm.spec().site, self.handle.blobs()) else { return };
        for file in &site.travels {
            if !blobs.contains_key(file.1) {
                blobs.extend(
                    Site::read(site.folder.as_ref(), file).map(|bytes| (file.1.clone(), Blob::Held(bytes.into()))),
                );
            }
        }
    }

    /// An inner run has no requests, and takes its label and its data from its `outer` run.
    fn open(&mut self, run: Run, key: String, outer: Option<RunId>, asked: Option<(Box<RunRequest>, u64)>) {
        let (cells, data) = (asked.as_ref().map_or(0, |asked| asked.1), self.hashes.insert_full(run.data.clone()).0);
        let (label, size, recipient) =
            match (asked.map(|asked| *asked.0), outer.and_then(|outer| self.runs[outer].as_ref())) {
                (Some(RunRequest { data: Data { rows, size }, label, recipient, .. }), _) => {
                    if let Rows::Bytes(bytes) = &rows {
                        self.handle.blobs().entry(run.data.clone()).or_insert_with(|| Blob::Held(bytes.clone()));
                    }
                    self.sharded.datasets.entry(data).or_insert(rows);
                    (label, size, recipient)
                }
                (None, outer) => outer.map(|outer| (outer.label.clone(), outer.size, None)).unwrap_or_default(),
            };
        self.offer_files(&run);
        let (seconds, batch) =
            run.algorithm.estimate(&size).map_or((0.0, 1), |estimate| (estimate.seconds, estimate.batch));
        let (left, ahead) =
            (own_seconds(&run, &size), run.algorithm.searches().then(|| run.algorithm.search_seconds(&size)));
        let algorithm = self
            .take_from_search(outer, left)
            .unwrap_or_else(|| self.algorithms.insert_full(run.algorithm.to_toml()).0);
        let learner = self.learners.insert_full(run.algorithm.learner_type()).0;
        self.scheduler.add(RunInfo { data, algorithm, learner, batch, seconds });
        let saved = self.checkpoints.remove(&key);
        let (state, saved_parts, cost) =
            saved.map_or_else(Default::default, |own| (Some(own.state), own.parts, own.cost));
        let entry = Entry {
            left,
            ahead,
            saved_state: state.as_deref().map(crc32fast::hash),
            run,
            key,
            label,
            recipient,
            cells,
            size,
            data,
            algorithm,
            state,
            phase: None,
            parts: Parts::default(),
            saved_parts,
            cost,
            unsaved_seconds: 0.0,
            error: None,
        };
        self.forecast.expect(algorithm, left + ahead.unwrap_or_default());
        self.runs.push(Some(entry.into()));
        self.open += 1;
        self.status.inner_pending += u64::from(cells == 0);
    }
}
