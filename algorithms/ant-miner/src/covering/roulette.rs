//! The orderly roulette.

/// Leaves only the better half of the candidates. Ties go to the lower index.
pub(super) fn keep_better_half(weights: &mut [f64], ranked: &mut Vec<usize>) {
    ranked.clear();
    ranked.extend((0..weights.len()).filter(|&vertex| weights[vertex] > 0.0));
    let kept = ranked.len().div_ceil(2);
    if kept < ranked.len() {
        ranked.select_nth_unstable_by_key(kept, |&vertex| (std::cmp::Reverse(weights[vertex].to_bits()), vertex));
        ranked[kept..].iter().for_each(|&vertex| weights[vertex] = 0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_orderly_roulette_keeps_the_better_half() {
        let mut weights = [0.2, 0.0, 0.5, 0.2, 0.1, 0.9];
        keep_better_half(&mut weights, &mut Vec::new());
        assert_eq!(weights, [0.2, 0.0, 0.5, 0.0, 0.0, 0.9]);
    }
}
