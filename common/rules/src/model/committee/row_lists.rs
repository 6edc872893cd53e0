//! Ascending lists of row numbers, in about ten bits a row: the gaps between them, in Rice's code.
//!
//! A gap's low bits are written as they are. What is above them is written as that many 0s, and a 1.

/// How many low bits suit a list of `count` rows, all below `bound`.
fn low_bits(count: u32, bound: u32) -> u32 {
    (bound / count.max(1)).max(1).ilog2()
}

/// A list takes whole bytes. Bits fill a byte from its lowest.
pub(super) fn append(rows: &[u32], bound: u32, bytes: &mut Vec<u8>) {
    let (low, mut last) = (low_bits(rows.len() as u32, bound), 0);
    let (mut word, mut used) = (0u64, 0u32);
    for &row in rows {
        let gap = row - std::mem::replace(&mut last, row);
        used += gap >> low;
        while used >= 32 {
            bytes.extend((word as u32).to_le_bytes());
            (word, used) = (word >> 32, used - 32);
        }
        word |= (u64::from(gap & ((1 << low) - 1)) << 1 | 1) << used;
        used += low + 1;
    }
    bytes.extend(&word.to_le_bytes()[..used.div_ceil(8) as usize]);
}

/// At least 57 bits from this one on.
#[inline]
fn bits_at(bytes: &[u8], bit: usize) -> Option<u64> {
    let rest = bytes.get(bit / 8..).filter(|rest| !rest.is_empty())?;
    let last_ones = || rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    Some(rest.first_chunk().map_or_else(last_ones, |&word| u64::from_le_bytes(word)) >> (bit % 8))
}

/// Shows `visit` the rows of the list that `bytes` start with, and returns its length in bytes. `None` if it is damaged.
#[inline]
pub(super) fn read(bytes: &[u8], count: u32, bound: u32, mut visit: impl FnMut(u32)) -> Option<usize> {
    let (low, mut bit, mut row) = (low_bits(count, bound), 0, 0u64);
    for _ in 0..count {
        let mut word = bits_at(bytes, bit)?;
        while word as u16 == 0 {
            (bit, row) = (bit + 16, row + (16 << low));
            word = bits_at(bytes, bit)?;
        }
        let high = word.trailing_zeros();
        row += u64::from(high) << low | word >> (high + 1) & ((1 << low) - 1);
        bit += (high + 1 + low) as usize;
        visit(u32::try_from(row).ok().filter(|&row| row < bound)?);
    }
    Some(bit.div_ceil(8)).filter(|&length| length <= bytes.len())
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;

    use super::*;

    #[test]
    fn a_list_is_read_as_it_was_written_and_not_if_it_is_cut() {
        let random = &mut Seed::new(1).stream();
        for _ in 0..2000 {
            let bound = (random.bits() as u32 >> random.below(32)).max(1);
            let reach = 1 + random.below(bound as usize);
            let mut rows = Vec::from_iter((0..=random.below(200)).map(|_| bound - 1 - random.below(reach) as u32));
            rows.sort_unstable();
            let (mut bytes, mut found) = (Vec::new(), Vec::new());
            append(&rows, bound, &mut bytes);
            assert_eq!(read(&bytes, rows.len() as u32, bound, |row| found.push(row)), Some(bytes.len()));
            assert_eq!(found, rows);
            assert_eq!(read(&bytes[..bytes.len() - 1], rows.len() as u32, bound, drop), None);
        }
    }
}
