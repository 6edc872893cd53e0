//! Rows in the order of time. Those of one time are never parted.

/// Numbers the distinct times from 0, the earliest first, and gives each row the number of its own.
pub fn ranks(times: &[f64]) -> Vec<u32> {
    let mut distinct = times.to_vec();
    distinct.sort_unstable_by(f64::total_cmp);
    distinct.dedup();
    times.iter().map(|time| distinct.partition_point(|other| other < time) as u32).collect()
}

/// Cuts time into stretches, each with about its share of the rows, and gives each row's stretch. None is empty if
/// there are as many distinct times as shares.
pub(crate) fn stretches(ranks: &[u32], shares: &[f64]) -> Vec<u32> {
    let mut rows = vec![0.0; ranks.iter().max().map_or(0, |&last| last as usize + 1)];
    ranks.iter().for_each(|&rank| rows[rank as usize] += 1.0);
    let (mut of_rank, mut stretch, mut held, mut left) = (Vec::new(), 0, 0.0, ranks.len() as f64);
    for (rank, &own) in rows.iter().enumerate() {
        let (due, later) = (left * shares[stretch] / shares[stretch..].iter().sum::<f64>(), shares.len() - 1 - stretch);
        if held > 0.0 && later > 0 && (held + own / 2.0 > due || rows.len() - rank <= later) {
            (stretch, left, held) = (stretch + 1, left - held, 0.0);
        }
        held += own;
        of_rank.push(stretch as u32);
    }
    ranks.iter().map(|&rank| of_rank[rank as usize]).collect()
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;

    use super::*;

    #[test]
    fn stretches_follow_one_another_and_none_is_empty() {
        assert_eq!(stretches(&ranks(&[5.0, 1.0, 3.0, 2.0, 6.0, 4.0]), &[1.0; 3]), [2, 0, 1, 0, 2, 1]);
        for seed in 0..200 {
            let mut stream = Seed::new(seed).stream();
            let ranks = ranks(&Vec::from_iter((0..40).map(|_| (stream.unit().powi(4) * 12.0).floor())));
            let count = (*ranks.iter().max().unwrap() + 1).min(6);
            let mut pairs = Vec::from_iter(ranks.iter().copied().zip(stretches(&ranks, &vec![1.0; count as usize])));
            pairs.sort_unstable();
            pairs.dedup();
            assert!(pairs.windows(2).all(|pair| pair[0].0 < pair[1].0 && pair[1].1 - pair[0].1 <= 1), "{pairs:?}");
            assert_eq!((pairs[0].1, pairs[pairs.len() - 1].1), (0, count - 1));
        }
    }
}
