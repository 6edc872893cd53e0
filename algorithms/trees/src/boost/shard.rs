//! A member's rows on shards: how they get there, and both sides of asking.
//!
//! A shard's totals follow from the member's trees, and its leaves from the steps since the last tree. It keeps both between
//! questions, which so need only the last tree. One that has moved to another worker says so, and is sent all of them.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError};

use eciton_learn::{Invalid, Shard, Shards, Vectors, decode, encode, ensure};
use serde::{Deserialize, Serialize};

use super::data::{Rows, Start};
use super::loss::{Objective, within};
use super::settings::BoostSettings;
use super::slice::Slice;
use super::steps::{Step, Tally};
use super::table::Table;
use super::tree::Tree;

#[derive(Serialize, Deserialize)]
struct Stored {
    /// Runs that would grow other trees must not share a shard.
    run: String,
    first: u32,
    table: Table,
    objective: Objective,
    /// Each with the rows that it holds out.
    members: Vec<(Start, Vec<u32>)>,
}

/// Deals the rows out to shards of consecutive ones, and returns what stays here.
pub fn deal(settings: &BoostSettings, rows: Rows, shards: Shards) -> Result<Rows, Invalid> {
    let starts = Vec::from_iter((0..rows.held_out.len()).map(|member| rows.start(member)));
    let (run, count) = (format!("{settings:?} {:?}", rows.seed), (settings.shards as usize).min(rows.size.rows));
    let end = |shard: usize| (shard * rows.size.rows / count) as u32;
    for own in (0..count).map(|shard| end(shard)..end(shard + 1)) {
        let member = |(start, held_out): (&Start, &Vec<u32>)| (start.select(&own), within(held_out, &own));
        let (table, objective) = (rows.table.select(&own), rows.objective.select(&own));
        let members = starts.iter().zip(&rows.held_out).map(member).collect();
        shards.add(encode(&Stored { run: run.clone(), first: own.start, table, objective, members })?);
    }
    let sharded = Some((shards, starts.iter().map(|start| start.select(&(0..0))).collect()));
    Ok(Rows { table: rows.table.select(&(0..0)).into(), nominals: Vec::new(), sharded, ..rows })
}

#[derive(Serialize, Deserialize)]
struct Question<'a> {
    member: usize,
    /// How many trees come before these.
    earlier: usize,
    trees: Cow<'a, [Tree]>,
    /// All since the last tree. The last is to be answered.
    steps: Cow<'a, [Step]>,
}

/// The coordinator's side.
pub struct Asker {
    shards: Shards,
    member: usize,
    trees: Vec<Tree>,
    steps: Vec<Step>,
}

impl Asker {
    pub fn new(shards: Shards, member: usize) -> Self {
        Self { shards, member, trees: Vec::new(), steps: Vec::new() }
    }

    pub fn restart(&mut self) {
        (self.trees, self.steps) = Default::default();
    }

    pub fn add(&mut self, tree: &Tree) {
        self.trees.push(tree.clone());
        self.steps.clear();
    }

    pub fn take(&mut self, step: Step) -> Result<Tally, Invalid> {
        self.steps.push(step);
        // The last tree goes only with the first question after it.
        let usual = self.trees.len().saturating_sub(usize::from(self.steps.len() == 1));
        for earlier in [usual, 0] {
            let (trees, steps) = (self.trees[earlier..].into(), self.steps[..].into());
            let question = encode(&Question { member: self.member, earlier, trees, steps })?;
            let answers = self.shards.ask(question, |answer| decode::<Option<Tally>>(answer).map(drop))?;
            let tallies: Option<Vec<Tally>> = answers.iter().map(|own| decode(own)).collect::<Result<_, _>>()?;
            if let Some(tally) = tallies.and_then(|all| all.into_iter().reduce(Tally::add)) {
                return Ok(tally);
            }
        }
        Err(Invalid("a shard has no answer, even with all trees".into()))
    }
}

/// One member's rows on a worker, and how far they have come.
struct Held {
    slice: Slice,
    base: Vec<f32>,
    /// `None` before the first question, and after one that was broken off.
    trees: Option<usize>,
    /// The steps that it has taken since.
    steps: Vec<Step>,
}

struct Members(Vec<Mutex<Held>>);

pub fn open(bytes: &[u8]) -> Result<Box<dyn Shard>, Invalid> {
    let (Stored { first, table, objective, members, .. }, vectors) = (decode(bytes)?, Vectors::from_environment()?);
    let (table, objective) = (Arc::new(table.indexed(objective.rows)), Arc::new(objective));
    let held = |(Start { table: own, base }, held_out)| {
        let tables = [table.clone(), own.indexed(objective.rows).into()];
        let slice = Slice::new(vectors, first, tables, objective.clone(), held_out);
        Mutex::new(Held { slice, base, trees: None, steps: Default::default() })
    };
    Ok(Box::new(Members(members.into_iter().map(held).collect())))
}

impl Held {
    /// `None` if it lacks some of the earlier trees.
    fn answer(&mut self, Question { earlier, trees, steps, .. }: Question<'_>) -> Option<Tally> {
        let (all, (last, before)) = (earlier + trees.len(), steps.split_last().expect("a question has a step"));
        let known = self.trees.take().filter(|known| (earlier..=all).contains(known));
        match known {
            None if earlier > 0 => return None,
            None => self.slice.restart(&self.base),
            Some(_) => {}
        }
        trees[known.unwrap_or(0) - earlier..].iter().for_each(|tree| self.slice.add(tree));
        if known != Some(all) || self.steps != before {
            before.iter().for_each(|step| drop(self.slice.take(step, Vec::new())));
        }
        let tally = self.slice.take(last, Vec::new());
        (self.trees, self.steps) = (Some(all), steps.into_owned());
        Some(tally)
    }
}

impl Shard for Members {
    fn answer(&self, question: &[u8]) -> Result<Vec<u8>, Invalid> {
        let question: Question<'_> = decode(question)?;
        ensure(question.member < self.0.len() && !question.steps.is_empty(), "the question is for other rows")?;
        let tally = self.0[question.member].lock().unwrap_or_else(PoisonError::into_inner).answer(question);
        encode(&tally)
    }
}
