//! Ascending lists of row numbers, in about ten bits a row: the code of Elias and Fano.
//!
//! First come the low bits of each row. Then for the `i`th row, bit `i + (row >> low bits)` of the rest is set. Bits
//! fill a byte from its lowest, and a list takes whole bytes.

/// How many low bits suit a list of `count` rows, all below `bound`.
fn low_bits(count: u32, bound: u32) -> usize {
    (bound / count.max(1)).max(1).ilog2() as usize
}

/// The bytes of such a list.
pub(super) fn length(count: u32, bound: u32) -> usize {
    let low = low_bits(count, bound);
    (count as usize * (low + 1) + (bound as usize >> low)).div_ceil(8)
}

pub(super) fn append(rows: &[u32], bound: u32, bytes: &mut Vec<u8>) {
    let (low, length) = (low_bits(rows.len() as u32, bound), length(rows.len() as u32, bound));
    let (start, highs) = (bytes.len(), rows.len() * low);
    bytes.resize(start + length, 0);
    let (list, mut word, mut used, mut written) = (&mut bytes[start..], 0u64, 0, 0);
    for &row in rows {
        (word, used) = (word | (u64::from(row) & ((1 << low) - 1)) << used, used + low);
        if used >= 32 {
            list[written..][..4].copy_from_slice(&(word as u32).to_le_bytes());
            (word, used, written) = (word >> 32, used - 32, written + 4);
        }
    }
    list[written..].iter_mut().zip(word.to_le_bytes()).for_each(|(byte, own)| *byte = own);
    for bit in (highs..).zip(rows).map(|(first, &row)| first + (row as usize >> low)) {
        list[bit / 8] |= 1 << (bit % 8);
    }
}

/// At least 56 bits from this one on. Past the end they are 0.
#[inline(always)]
fn bits_at(bytes: &[u8], bit: usize) -> u64 {
    let rest = bytes.get(bit / 8..).unwrap_or_default();
    let last_ones = || rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    rest.first_chunk().map_or_else(last_ones, |&word| u64::from_le_bytes(word)) >> (bit % 8)
}

/// Shows `visit` the rows of the list that `bytes` start with, each with how often it comes there in a row.
/// Even of a damaged one, each is below `bound`.
#[inline(always)]
pub(super) fn read(bytes: &[u8], count: u32, bound: u32, mut visit: impl FnMut(u32, u32)) {
    let (low, count, mut index) = (low_bits(count, bound), count as usize, 0);
    for first in (0..count + (bound as usize >> low)).step_by(56) {
        let mut word = bits_at(bytes, count * low + first) & ((1 << 56) - 1);
        while word != 0 && index < count {
            let high = first + word.trailing_zeros() as usize - index;
            let row = (high as u64) << low | bits_at(bytes, index * low) & ((1 << low) - 1);
            // Without low bits, equal rows are a run of ones.
            let times = if low == 0 {
                ((word >> word.trailing_zeros()).trailing_ones() as usize).min(count - index)
            } else {
                1
            };
            visit(row.min(u64::from(bound - 1)) as u32, times as u32);
            (word, index) = (word & u64::MAX << (word.trailing_zeros() as usize + times), index + times);
        }
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;

    use super::*;

    #[test]
    fn a_list_is_read_as_it_was_written_whatever_follows_it() {
        let random = &mut Seed::new(1).stream();
        for _ in 0..2000 {
            let bound = (random.bits() as u32 >> random.below(32)).max(1);
            let reach = 1 + random.below(bound as usize);
            let mut rows = Vec::from_iter((0..=random.below(200)).map(|_| bound - 1 - random.below(reach) as u32));
            rows.sort_unstable();
            let (mut bytes, mut found) = (Vec::new(), Vec::new());
            append(&rows, bound, &mut bytes);
            assert_eq!(bytes.len(), length(rows.len() as u32, bound));
            bytes.extend((0..random.below(12)).map(|_| 0xff));
            read(&bytes, rows.len() as u32, bound, |row, times| found.extend((0..times).map(|_| row)));
            assert_eq!(found, rows);
        }
    }
}
