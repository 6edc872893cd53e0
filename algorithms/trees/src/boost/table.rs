//! The codes of the training rows, laid out for histograms.
//!
//! Eight columns make a group, whose histograms lie side by side. So one vector holds a bin of each, and the search for
//! the best cut goes through eight columns at once.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::column::Column;

pub const LANES: usize = 8;
/// A column is sparse if at most one row in so many lacks its usual code.
pub const SPARSE: usize = 8;
/// With fewer sparse columns than this, going through a row's list takes longer than it saves.
const FEWEST_SPARSE: usize = 2 * LANES;

/// One column's code for each row.
#[derive(Serialize, Deserialize)]
pub enum Codes {
    Dense(Vec<u8>),
    /// The usual code, and the other rows with theirs.
    Sparse(u8, Vec<(u32, u8)>),
}

impl Codes {
    /// Of so many rows, of which those that are not listed have the code `usual`.
    pub fn new(count: usize, usual: u8, rows: &[u32], codes: Vec<u8>) -> Self {
        let listed = rows.iter().copied().zip(codes.iter().copied());
        if codes.len() * SPARSE <= count {
            return Self::Sparse(usual, listed.filter(|&(_, code)| code != usual).collect());
        }
        let (mut all, mut sizes) = (vec![usual; count], [0; 256]);
        listed.for_each(|(row, code)| all[row as usize] = code);
        all.iter().for_each(|&code| sizes[usize::from(code)] += 1);
        match (0..=u8::MAX).find(|&code| (count - sizes[usize::from(code)]) * SPARSE <= count) {
            Some(usual) => Self::Sparse(usual, (0..).zip(all).filter(|&(_, code)| code != usual).collect()),
            None => Self::Dense(all),
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Sparse(_, others) if others.is_empty())
    }

    /// `room` is as long as the column.
    #[inline(always)]
    pub fn dense<'a>(&'a self, room: &'a mut [u8]) -> &'a [u8] {
        match self {
            Self::Dense(codes) => codes,
            Self::Sparse(usual, others) => {
                room.fill(*usual);
                others.iter().for_each(|&(row, code)| room[row as usize] = code);
                room
            }
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Group {
    /// Its first column. The others follow.
    pub first: usize,
    pub lanes: usize,
    /// The most codes of any of them.
    pub height: usize,
    pub has_missing: bool,
}

/// Some columns. The dense ones come first, and like the sparse ones go by their number of codes.
#[derive(Default, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<Column>,
    pub codes: Vec<Codes>,
    pub dense: Vec<Group>,
    pub sparse: Vec<Group>,
    /// Each row's codes of each dense group. This and the rest are empty until it is [indexed](Self::indexed).
    #[serde(skip)]
    pub by_rows: Vec<[u8; LANES]>,
    /// For each row, where its list ends, after a first 0. The list has the row's places among the bins of all sparse
    /// groups, but for the usual ones.
    #[serde(skip)]
    pub ends: Vec<u32>,
    #[serde(skip)]
    pub places: Vec<u32>,
}

impl Table {
    pub fn new(mut all: Vec<(Column, Codes)>, rows: usize) -> Self {
        let is_sparse = |(_, codes): &(Column, Codes)| matches!(codes, Codes::Sparse(..));
        if all.iter().filter(|own| is_sparse(own)).count() < FEWEST_SPARSE {
            all.iter_mut()
                .filter(|own| is_sparse(own))
                .for_each(|(_, codes)| *codes = Codes::Dense(codes.dense(&mut vec![0; rows]).to_vec()));
        }
        all.sort_by_key(|own| (is_sparse(own), std::cmp::Reverse(own.0.codes())));
        let first_sparse = all.partition_point(|own| !is_sparse(own));
        let groups = |range: Range<usize>| {
            let has_missing = |(column, codes): &(Column, Codes)| {
                column.is_ordered()
                    && match codes {
                        Codes::Dense(codes) => codes.contains(&0),
                        Codes::Sparse(usual, others) => *usual == 0 || others.iter().any(|other| other.1 == 0),
                    }
            };
            let group = |(first, own): (usize, &[(Column, Codes)])| Group {
                first,
                lanes: own.len(),
                height: own[0].0.codes(),
                has_missing: own.iter().any(has_missing),
            };
            Vec::from_iter(range.clone().step_by(LANES).zip(all[range].chunks(LANES)).map(group))
        };
        let (dense, sparse) = (groups(0..first_sparse), groups(first_sparse..all.len()));
        let (columns, codes): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        Self { columns, codes, dense, sparse, ..Self::default() }
    }

    /// Lays its rows out for histograms.
    pub fn indexed(self, rows: usize) -> Self {
        let dense = &self.codes[..self.sparse.first().map_or(self.codes.len(), |group| group.first)];
        let (by_rows, (ends, places)) = (by_rows(dense, rows), lists(&self.sparse, &self.codes, rows));
        Self { by_rows, ends, places, ..self }
    }

    /// The same columns in the same groups, with some rows.
    pub fn select(&self, rows: &Range<u32>) -> Self {
        let select = |codes: &Codes| match codes {
            Codes::Dense(all) => Codes::Dense(all[rows.start as usize..rows.end as usize].to_vec()),
            Codes::Sparse(usual, others) => {
                let [start, end] = [rows.start, rows.end].map(|row| others.partition_point(|other| other.0 < row));
                Codes::Sparse(*usual, others[start..end].iter().map(|&(row, code)| (row - rows.start, code)).collect())
            }
        };
        let (columns, dense, sparse) = (self.columns.clone(), self.dense.clone(), self.sparse.clone());
        Self { columns, codes: self.codes.iter().map(select).collect(), dense, sparse, ..Self::default() }
    }
}

fn by_rows(dense: &[Codes], rows: usize) -> Vec<[u8; LANES]> {
    const AT_ONCE: usize = 1024;
    let width = dense.len().div_ceil(LANES);
    let mut all = vec![[0; LANES]; rows * width];
    for (first, some) in (0..).step_by(AT_ONCE).zip(all.chunks_mut(AT_ONCE * width.max(1))) {
        for (column, codes) in dense.iter().enumerate() {
            let Codes::Dense(codes) = codes else { continue };
            some.chunks_exact_mut(width)
                .zip(&codes[first..])
                .for_each(|(row, &code)| row[column / LANES][column % LANES] = code);
        }
    }
    all
}

fn lists(groups: &[Group], codes: &[Codes], rows: usize) -> (Vec<u32>, Vec<u32>) {
    let each = |visit: &mut dyn FnMut(usize, u32)| {
        let mut start = 0;
        for group in groups {
            for (lane, codes) in codes[group.first..][..group.lanes].iter().enumerate() {
                let Codes::Sparse(_, others) = codes else { continue };
                others
                    .iter()
                    .for_each(|&(row, code)| visit(row as usize, ((start + usize::from(code)) * LANES + lane) as u32));
            }
            start += group.height;
        }
    };
    let mut ends = vec![0u32; if groups.is_empty() { 2 } else { rows + 2 }];
    each(&mut |row, _| ends[row + 2] += 1);
    (1..ends.len()).for_each(|row| ends[row] += ends[row - 1]);
    let mut places = vec![0; ends[ends.len() - 1] as usize];
    each(&mut |row, place| {
        places[ends[row + 1] as usize] = place;
        ends[row + 1] += 1;
    });
    (ends, places)
}
