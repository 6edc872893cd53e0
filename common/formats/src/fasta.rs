//! Protein sequences in FASTA format, as a table of their lengths and compositions.

use std::io;

use eciton_data::{DataError, key_of, limits, quote};
use rustc_hash::FxHashMap;
use seq_io::fasta::{Error, Reader, Record as _};
use seq_io::policy::DoubleUntilLimited;

use crate::input::Lines;
use crate::notation::Stored;
use crate::table::{Column, DataFile, Declaration, Header, Record, Records};
use crate::{Input, Options};

const AMINO_ACIDS: &[u8; 20] = b"ACDEFGHIKLMNPQRSTVWY";
/// The bases of DNA and RNA, and the letter for an unknown one.
const BASES: &[u8] = b"ACGTUN";
/// No protein at the start of a file is so long and has only those.
const TELLING_BASES: usize = 50;

/// Whether it starts with a `>` line above a sequence, or has one soon after some other text. The header of a table may
/// start with `>` too, but its rows have separators.
pub(crate) fn recognise(mut lines: Lines) -> bool {
    let (mut filled, mut is_below_name) = (0, false);
    while let Ok(Some((_, line))) = lines.next() {
        let line = line.trim();
        let is_sequence = match filled {
            _ if line.is_empty() => continue,
            1 => !line.contains([',', ';', '\t']) || line.starts_with('>'),
            100.. => return false,
            _ => line.len() >= 10 && line.bytes().all(|letter| letter.is_ascii_alphabetic()),
        };
        if is_below_name && is_sequence {
            return true;
        }
        (filled, is_below_name) = (filled + 1, line.starts_with('>'));
    }
    filled == 1 && is_below_name
}

/// The name in a header without its `>`: the first word, or its accession.
pub(crate) fn name_in(header: &str) -> String {
    key_of(header.split_whitespace().next().unwrap_or(""))
}

pub(crate) fn open(input: &Input, options: &Options) -> DataFile {
    let letters = || AMINO_ACIDS.iter().map(|&letter| char::from(letter));
    let pairs = letters().flat_map(|first| letters().map(move |second| format!("{first}{second}")));
    let shares = letters().map(String::from).chain(pairs).map(|own| format!("share_{own}"));
    let numbers = ["length".into()].into_iter().chain(shares).map(|name| Column::new(&name, Declaration::Numeric));
    let columns = [Column::new("protein", Declaration::Nominal(None))].into_iter().chain(numbers).collect();
    let header = Header { columns, id: Some(0), own_columns: Some(0), ..Header::default() };
    let (input, options) = (input.clone(), options.clone());
    DataFile::new(header, move || {
        let policy = DoubleUntilLimited::new(limits::LINE_BYTES, limits::LINE_BYTES);
        let reader = Reader::new(Lines::of(&input, &options)?.into_text()).set_policy(policy);
        Ok(Proteins { reader, lines: FxHashMap::default() })
    })
}

/// How often each amino acid occurs in a sequence, and each pair of them side by side.
struct Composition {
    length: usize,
    singles: [u32; 20],
    pairs: [[u32; 20]; 20],
    /// `None` at the start, and after a rare letter.
    previous: Option<usize>,
    /// A `*` that turns out to be within the sequence counts as a rare letter.
    stops: usize,
    bases: usize,
}

impl Composition {
    const EMPTY: Self = Self { length: 0, singles: [0; 20], pairs: [[0; 20]; 20], previous: None, stops: 0, bases: 0 };

    /// Adds one line of the sequence. Spaces and the gaps of an alignment do not count.
    fn add(&mut self, line: &[u8]) -> Result<(), String> {
        for (place, letter) in line.iter().map(u8::to_ascii_uppercase).enumerate() {
            match letter {
                b' ' | b'\t' | b'-' | b'.' => {}
                b'*' => (self.stops, self.previous) = (self.stops + 1, None),
                b'A'..=b'Z' => {
                    let own = AMINO_ACIDS.iter().position(|&known| known == letter);
                    own.into_iter().for_each(|own| self.singles[own] += 1);
                    self.previous.zip(own).into_iter().for_each(|(first, second)| self.pairs[first][second] += 1);
                    self.length += 1 + std::mem::take(&mut self.stops);
                    self.bases += usize::from(BASES.contains(&letter));
                    self.previous = own;
                }
                b'>' => return Err("a `>` stands within a line; each protein's name needs a line of its own".into()),
                _ => {
                    let found = String::from_iter(String::from_utf8_lossy(&line[place..]).chars().take(1));
                    return Err(format!("{} is no letter of an amino acid", quote(&found)));
                }
            }
        }
        Ok(())
    }

    fn write(&self, record: &mut Record) {
        let singles = self.singles.iter().map(|&count| f64::from(count) / self.length as f64);
        let pairs = self.pairs.as_flattened().iter().map(|&count| f64::from(count) / (self.length - 1).max(1) as f64);
        record.push_stored(Stored::Whole(self.length as i64));
        singles.chain(pairs).for_each(|share| record.push_stored(Stored::Number(share)));
    }
}

struct Proteins<R: io::Read> {
    reader: Reader<R, DoubleUntilLimited>,
    /// The line of each name so far.
    lines: FxHashMap<String, u64>,
}

impl<R: io::Read> Proteins<R> {
    /// The line of the protein that was read last, or could not be.
    fn line(&self) -> u64 {
        self.reader.position().map_or(1, |position| position.line())
    }

    fn explain(&self, error: Error) -> DataError {
        match error {
            Error::Io(error) => error.downcast().unwrap_or_else(DataError::new),
            Error::InvalidStart { line, .. } => DataError::at(line as u64, "a FASTA file starts with `>` and a name"),
            Error::BufferLimit => DataError::at(
                self.line(),
                format!("a sequence is longer than {} MiB, the limit", limits::LINE_BYTES >> 20),
            ),
        }
    }
}

impl<R: io::Read> Records for Proteins<R> {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        let protein = match self.reader.next() {
            None => return Ok(false),
            Some(Err(error)) => return Err(self.explain(error)),
            Some(Ok(protein)) => protein,
        };
        let head = String::from_utf8_lossy(protein.head());
        let (name, mut composition) = (name_in(&head), Composition::EMPTY);
        let fault =
            (1..).zip(protein.seq_lines()).find_map(|(below, line)| Some((below, composition.add(line).err()?)));
        let (line, length, quoted) = (self.line(), composition.length, quote(&name));
        let is_of_bases = self.lines.is_empty() && length >= TELLING_BASES && composition.bases == length;
        let cause = match (fault, self.lines.insert(name.clone(), line)) {
            (Some((below, cause)), _) => return Err(DataError::at(line + below, cause)),
            _ if name.is_empty() => "no name follows the `>`".into(),
            (_, Some(earlier)) => format!("{quoted} is also the name in line {earlier}; give each protein its own"),
            _ if length == 0 => format!("{quoted} has no sequence"),
            _ if is_of_bases => format!("{quoted} is DNA or RNA; translate it into amino acids"),
            _ => {
                record.start(line);
                record.push_text(&name);
                composition.write(record);
                return Ok(true);
            }
        };
        Err(DataError::at(line, cause))
    }
}
