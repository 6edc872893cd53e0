//! The run graph: which runs wait for which. It computes nothing and does no I/O.
//!
//! An executor adds the runs that are asked for, carries out the actions of [`Graph::poll`], and says how each run
//! has ended. Runs with one key are computed once, whether they are asked for or needed by others.

mod cases;
mod rounds;
mod search;

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use eciton_data::Size;
use eciton_learn::Invalid;

use crate::algorithm::Algorithm;
use crate::outcome::Outcome;
use crate::run::{Keep, Run};
use crate::tune::Choice;
use cases::{Settled, settle};
pub use rounds::FinishedRun;
use rounds::{Halt, InnerRun, Round, Rounds};

/// Runs are numbered from 0, in the order of their [`Action::Open`].
pub type NodeId = usize;

pub enum Action {
    /// A run exists from now on. `outer` is the one that first needed it, unless it was asked for.
    Open { id: NodeId, run: Box<Run>, key: String, outer: Option<NodeId> },
    /// A run that is wanted had finished before the graph was made. `seconds` is the estimate of it with its inner runs.
    Found { seconds: f64, outer: Option<NodeId> },
    /// Compute the run as it is here, with all its choices made.
    Start { id: NodeId, run: Box<Run>, state: Option<Vec<u8>> },
    /// The run cannot be computed. The executor goes on as if it had failed.
    Fail { id: NodeId, cause: Invalid },
    /// Nothing waits for the run any longer. The executor may [forget](Graph::forget) it.
    Abandon(NodeId),
    /// No blend needs the part with this key any longer.
    Release(String),
}

struct Node {
    run: Run,
    key: String,
    size: Size,
    is_asked_for: bool,
    is_started: bool,
    waiters: Vec<Waiter>,
    inner: Inner,
}

/// What a run knows of its inner runs.
#[derive(Default)]
struct Inner {
    rounds: Vec<Round>,
    /// How many places of the last round are still empty.
    awaited: usize,
    opened: Vec<NodeId>,
    /// The keys of those that have finished, and the sum of their CPU seconds.
    counted: HashSet<String>,
    cpu_seconds: f64,
    /// The keys of those that are its parts.
    parts: Vec<String>,
    choice: Option<Choice>,
    found: Option<Algorithm>,
}

/// A run that needs another, at a place in its last round.
struct Waiter {
    id: NodeId,
    place: usize,
    role: String,
}

#[derive(Default)]
pub struct Graph {
    /// By key. An executor with a store fills it in before it adds runs.
    pub finished: HashMap<String, Arc<FinishedRun>>,
    /// `None` once a run has ended.
    nodes: Vec<Option<Box<Node>>>,
    by_key: HashMap<String, NodeId>,
    /// The keys that have had their [`Action::Found`].
    found: HashSet<String>,
    /// How many blends need each part.
    uses: HashMap<String, usize>,
    /// The runs whose last round has finished.
    due: VecDeque<NodeId>,
    actions: Vec<Action>,
}

/// A run and all inner runs that it needs from its start, as far as no result decides them.
pub fn with_first_inner_runs(run: Run, size: &Size) -> Vec<Run> {
    let Err(Halt::Needs(inner)) = settle(&run, size, &mut Rounds::new(&[])) else { return vec![run] };
    inner.into_iter().flat_map(|own| with_first_inner_runs(own.run, size)).chain([run]).collect()
}

/// The estimated seconds of a run itself. A blend's work is done by its parts.
pub fn own_seconds(run: &Run, size: &Size) -> f64 {
    let estimate =
        run.algorithm.estimate(size).ok().filter(|_| !run.algorithm.is_blend() && !run.algorithm.kind().is_auto);
    estimate.map_or(0.0, |estimate| estimate.seconds)
}

/// The evaluations of a run's search whose whole iterations are among these finished runs. With that budget it needs no
/// further ant.
pub fn finished_evaluations(run: &Run, size: &Size, finished: &HashMap<String, Arc<FinishedRun>>) -> u32 {
    let served = |InnerRun { run, .. }: &InnerRun| finished.get(&run.key()).filter(|own| own.serves(run)).cloned();
    let mut known = Vec::new();
    loop {
        let mut rounds = Rounds::new(&known);
        match settle(run, size, &mut rounds) {
            Err(Halt::Needs(inner)) if let Some(round) = inner.iter().map(served).collect() => known.push(round),
            _ => return rounds.evaluations,
        }
    }
}

impl Graph {
    /// Asks for a run on data of this size. `None` if it has finished already.
    pub fn add(&mut self, run: Run, size: Size) -> Option<NodeId> {
        let key = run.key();
        let id = self.served(&run, &key, &size, None).is_none().then(|| self.open(run, key, size, None))?;
        self.node(id).is_asked_for = true;
        Some(id)
    }

    fn served(&mut self, run: &Run, key: &str, size: &Size, outer: Option<NodeId>) -> Option<Arc<FinishedRun>> {
        let finished = self.finished.get(key).filter(|finished| finished.serves(run))?.clone();
        if !self.by_key.contains_key(key) && self.found.insert(key.into()) {
            let all = with_first_inner_runs(run.clone(), size);
            let seconds = all.iter().map(|own| own_seconds(own, size) + own.algorithm.search_seconds(size)).sum();
            self.actions.push(Action::Found { seconds, outer });
        }
        Some(finished)
    }

    fn node(&mut self, id: NodeId) -> &mut Node {
        self.nodes[id].as_mut().expect("the run has not ended")
    }

    /// A run that is open already is shared, unless it has started without keeping all that is wanted now.
    fn open(&mut self, mut run: Run, key: String, size: Size, outer: Option<NodeId>) -> NodeId {
        if let Some(&id) = self.by_key.get(&key)
            && let Some(node) =
                self.nodes[id].as_mut().filter(|node| !node.is_started || node.run.keep.covers(run.keep))
        {
            node.run.keep = node.run.keep.with(run.keep);
            return id;
        }
        // A run that is computed again replaces the stored one, so it keeps what that has kept.
        run.keep = self.finished.get(&key).map_or(run.keep, |finished| run.keep.with(finished.keep));
        let id = self.nodes.len();
        self.by_key.insert(key.clone(), id);
        self.actions.push(Action::Open { id, run: run.clone().into(), key: key.clone(), outer });
        let (is_asked_for, is_started, waiters, inner) = Default::default();
        self.nodes.push(Some(Node { run, key, size, is_asked_for, is_started, waiters, inner }.into()));
        self.due.push_back(id);
        id
    }

    /// What there is to do. Call it until it gives nothing.
    pub fn poll(&mut self) -> Vec<Action> {
        let mut ready = Vec::new();
        while let Some(id) = self.due.pop_front() {
            let Some(Node { run, size, inner, .. }) = self.nodes[id].as_deref() else { continue };
            let suits = run.algorithm.estimate(size).map_err(Halt::Fails);
            match suits.and_then(|_| settle(run, size, &mut Rounds::new(&inner.rounds))) {
                Ok(settled) => ready.push((id, settled)),
                Err(Halt::Needs(inner)) => self.begin_round(id, inner),
                Err(Halt::Fails(cause)) => self.actions.push(Action::Fail { id, cause }),
            }
        }
        // Runs start last, since a later one may have asked an earlier one to keep more.
        for (id, Settled { run, choice, state }) in ready {
            let node = self.node(id);
            node.is_started = true;
            node.inner.found = run.findings.is_some().then(|| run.algorithm.clone());
            (node.inner.choice, node.inner.rounds, node.inner.counted) = (choice, Vec::new(), HashSet::new());
            let run = Run { keep: node.run.keep, ..run }.into();
            self.actions.push(Action::Start { id, run, state });
        }
        std::mem::take(&mut self.actions)
    }

    fn begin_round(&mut self, id: NodeId, inner: Vec<InnerRun>) {
        let node = self.node(id);
        node.inner.rounds.push(vec![Arc::default(); inner.len()]);
        node.inner.awaited = inner.len();
        let size = node.size;
        for (place, InnerRun { run, role }) in inner.into_iter().enumerate() {
            let key = run.key();
            if run.keep.part {
                *self.uses.entry(key.clone()).or_default() += 1;
                self.node(id).inner.parts.push(key.clone());
            }
            if let Some(finished) = self.served(&run, &key, &size, Some(id)) {
                self.deliver(id, place, &key, &finished);
            } else {
                let own = self.open(run, key, size, Some(id));
                self.node(own).waiters.push(Waiter { id, place, role });
                self.node(id).inner.opened.push(own);
            }
        }
    }

    fn deliver(&mut self, id: NodeId, place: usize, key: &str, finished: &Arc<FinishedRun>) {
        let Some(Node { inner, .. }) = self.nodes[id].as_deref_mut() else { return };
        inner.rounds.last_mut().expect("it has begun a round")[place] = finished.clone();
        if inner.counted.insert(key.into()) {
            inner.cpu_seconds += finished.cpu_seconds;
        }
        inner.awaited -= 1;
        self.due.extend((inner.awaited == 0).then_some(id));
    }

    /// Takes in a started run's outcome, and adds to it what was chosen. Returns its CPU seconds with those of its inner runs.
    pub fn finish(&mut self, id: NodeId, outcome: &mut Outcome, cpu_seconds: f64) -> f64 {
        let Node { run, key, waiters, inner, .. } = *self.nodes[id].take().expect("it ends once");
        let (cpu_seconds, keep) = (cpu_seconds + inner.cpu_seconds, Keep { part: false, ..run.keep });
        (outcome.choice, outcome.found) = (inner.choice, inner.found);
        outcome.part.take_if(|_| !self.uses.contains_key(&key));
        let part = outcome.part.as_deref().map(Arc::from).or_else(|| self.finished.get(&key)?.part.clone());
        let (metrics, undefined) = (outcome.metrics.clone(), outcome.undefined.clone());
        let finished =
            Arc::new(FinishedRun { keep, metrics, undefined, cpu_seconds, part, leads: outcome.leads.clone() });
        waiters.into_iter().for_each(|waiter| self.deliver(waiter.id, waiter.place, &key, &finished));
        self.finished.insert(key, finished);
        inner.parts.into_iter().for_each(|part| self.release(part));
        cpu_seconds
    }

    fn release(&mut self, key: String) {
        let uses = self.uses.get_mut(&key).expect("its use was counted");
        *uses -= 1;
        if *uses == 0 {
            self.uses.remove(&key);
            self.finished.get_mut(&key).into_iter().for_each(|finished| Arc::make_mut(finished).part = None);
            self.actions.push(Action::Release(key));
        }
    }

    /// Every run that waits for this one fails too. A choice among the other candidates would depend on what happened to fail.
    pub fn fail(&mut self, id: NodeId, cause: &str) {
        for Waiter { id, role, .. } in self.nodes[id].iter().flat_map(|node| &node.waiters) {
            self.actions.push(Action::Fail { id: *id, cause: Invalid(format!("{role}: {cause}")) });
        }
        self.forget(id);
    }

    /// Ends a run without a result. The parts that it has gathered stay, for the next try.
    pub fn forget(&mut self, id: NodeId) {
        let opened = self.nodes[id].take().into_iter().flat_map(|node| node.inner.opened);
        let unwanted = Vec::from_iter(opened.filter(|&inner| self.is_unwanted(inner)));
        self.actions.extend(unwanted.into_iter().map(Action::Abandon));
    }

    /// Whether a run is open, though it was not asked for and nothing waits for it.
    pub fn is_unwanted(&self, id: NodeId) -> bool {
        let is_unwanted =
            |node: &Node| !node.is_asked_for && node.waiters.iter().all(|waiter| self.nodes[waiter.id].is_none());
        self.nodes[id].as_deref().is_some_and(is_unwanted)
    }

    /// Whether a run is open, and has not started.
    pub fn is_waiting(&self, id: NodeId) -> bool {
        self.nodes[id].as_ref().is_some_and(|node| !node.is_started)
    }
}
