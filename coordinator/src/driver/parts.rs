//! The answers to a phase that is spread. They stay here until the last has come, so none travels twice.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::store::Answers;

#[derive(Default)]
pub(super) struct Parts {
    by_first_task: BTreeMap<u32, Answers>,
    tasks: usize,
    /// The first tasks of those that no checkpoint has.
    unsaved: Vec<u32>,
}

impl Parts {
    /// Of those that were saved, each that fits the phase and overlaps no earlier one.
    pub fn restored(mut saved: Vec<Answers>, tasks: u32, is_sound: impl Fn(&Answers) -> bool) -> Self {
        let (mut parts, mut end) = (Self::default(), 0);
        saved.sort_by_key(|part| part.tasks.start);
        for part in saved {
            // A phase is merged when an answer comes, so one is always left to ask for.
            let is_last = parts.tasks + part.tasks.len() >= tasks as usize;
            if (end..part.tasks.end).contains(&part.tasks.start)
                && part.tasks.end <= tasks
                && !is_last
                && is_sound(&part)
            {
                end = part.tasks.end;
                parts.add(part);
            }
        }
        parts.unsaved.clear();
        parts
    }

    pub fn add(&mut self, part: Answers) {
        self.tasks += part.tasks.len();
        self.unsaved.push(part.tasks.start);
        self.by_first_task.insert(part.tasks.start, part);
    }

    /// How many tasks are answered.
    pub fn tasks(&self) -> usize {
        self.tasks
    }

    /// Those of so many tasks that are not.
    pub fn missing(&self, tasks: u32) -> Vec<Range<u32>> {
        let known = || self.by_first_task.values().map(|part| &part.tasks);
        let (starts, ends) = ([0].into_iter().chain(known().map(|own| own.end)), known().map(|own| own.start));
        starts.zip(ends.chain([tasks])).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
    }

    pub fn take_unsaved(&mut self) -> Vec<Answers> {
        self.unsaved.drain(..).map(|first| self.by_first_task[&first].clone()).collect()
    }

    /// In the order of their tasks.
    pub fn into_answers(self) -> Vec<Vec<u8>> {
        self.by_first_task.into_values().map(|part| part.answers).collect()
    }
}
