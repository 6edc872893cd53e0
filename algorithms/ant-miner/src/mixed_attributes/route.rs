//! The order in which an ant visits attributes: each at most once, drawn by the pheromone on the edge from the last.

use eciton_colony::Stream;

use crate::pittsburgh::solution::Levels;

/// A draw that lands on a closed vertex is made again. After so many, it is quicker to weigh only the open ones.
const REDRAWS: usize = 3;

/// The reinforced edges out of one vertex, as a stretch of [`Route::sums`].
#[derive(Clone, Copy)]
struct Stretch {
    first: u32,
    end: u32,
    /// What they weigh together, beyond the 1 that every edge does.
    extra: f64,
}

/// The vertices are the attributes, and then the end of the rule, which also stands for its start.
pub struct Route<'a> {
    levels: &'a Levels,
    alpha: f64,
    visited: Vec<u32>,
    is_closed: Vec<bool>,
    /// For each place that has pheromone and each vertex, once an ant has come from there.
    stretches: Vec<Option<Stretch>>,
    /// For each edge of those: the sum of its extra weight and that of the edges before it, and where it leads.
    sums: Vec<(f64, u32)>,
}

impl<'a> Route<'a> {
    pub fn new(levels: &'a Levels, attributes: usize, alpha: f64) -> Self {
        let (is_closed, stretches) = (vec![false; attributes + 1], vec![None; (attributes + 1) * levels.len()]);
        Self { levels, alpha, visited: Vec::with_capacity(32), is_closed, stretches, sums: Vec::with_capacity(512) }
    }

    /// No ant goes to the end first.
    #[inline(always)]
    pub fn start(&mut self) {
        while let Some(vertex) = self.visited.pop() {
            self.is_closed[vertex as usize] = false;
        }
        let end = self.is_closed.len() - 1;
        self.is_closed[end] = end > 0;
    }

    /// The next attribute of the rule at a place, or `None` for its end.
    #[inline(always)]
    pub fn next(&mut self, place: usize, random: &mut Stream) -> Option<u32> {
        let (vertices, end) = (self.is_closed.len(), self.is_closed.len() - 1);
        let slot = place * vertices + self.visited.last().map_or(end, |&last| last as usize);
        let stretch = match self.stretches.get(slot) {
            Some(Some(known)) => *known,
            Some(None) => self.weigh(place, slot),
            None => Stretch { first: 0, end: 0, extra: 0.0 },
        };
        let (sums, mut draws) = (&self.sums[stretch.first as usize..stretch.end as usize], 0);
        let drawn = loop {
            let spin = random.unit() * (stretch.extra + vertices as f64);
            let drawn = match spin < stretch.extra {
                true => sums[sums.partition_point(|own| own.0 <= spin)].1 as usize,
                false => random.below(vertices),
            };
            draws += 1;
            if !self.is_closed[drawn] {
                break drawn;
            } else if draws == REDRAWS {
                break self.among_the_open(place, random);
            }
        };
        (self.is_closed[drawn], self.is_closed[end]) = (true, false);
        self.visited.push(drawn as u32);
        (drawn < end).then_some(drawn as u32)
    }

    fn weigh(&mut self, place: usize, slot: usize) -> Stretch {
        let (first, mut extra) = (self.sums.len() as u32, 0.0);
        self.levels[place].terms.leads(self.visited.last().copied(), self.alpha).for_each(|(vertex, lead)| {
            if lead > 1.0 {
                extra += lead - 1.0;
                self.sums.push((extra, vertex));
            }
        });
        *self.stretches[slot].insert(Stretch { first, end: self.sums.len() as u32, extra })
    }

    #[cold]
    fn among_the_open(&self, place: usize, random: &mut Stream) -> usize {
        let mut weights = Vec::from_iter(self.is_closed.iter().map(|&is_closed| f64::from(!is_closed)));
        if let Some(level) = self.levels.get(place) {
            level.terms.weigh(self.visited.last().copied(), self.alpha, &mut weights);
        }
        random.roulette(&weights)
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::policy::Update;
    use eciton_colony::{Limits, Seed};
    use eciton_learn::Term;

    use super::*;
    use crate::max_min::Solution;
    use crate::pittsburgh::solution::{Draft, Rules, Step};

    #[test]
    fn an_attribute_is_drawn_in_proportion_to_its_pheromone() {
        let walk = [1, 2].map(|vertex| Step::new(vertex, Term::equal(0, 0))).into_iter().collect();
        // All edges start with 10. From the start to 1 there is then 30, and from 1 to 2 there is 30.
        let (mut levels, list) = (Levels::new(), Rules([Draft { walk, ..Draft::default() }].into()));
        let deposits = vec![(&list, 20.0)];
        Rules::lay(&mut levels, &Update { kept: 1.0, deposits, limits: Limits::NONE });
        let (mut route, random, mut shares) = (Route::new(&levels, 3, 1.0), &mut Seed::new(1).stream(), [0.0; 4]);
        for _ in 0..50_000 {
            route.start();
            if route.next(0, random) == Some(1) {
                shares[route.next(0, random).unwrap_or(3) as usize] += 1.0 / 50_000.0;
            }
        }
        let expected: [f64; 4] = [0.6 * 0.2, 0.0, 0.6 * 0.6, 0.6 * 0.2];
        assert!(shares.iter().zip(expected).all(|(share, own)| (own - share).abs() < 0.006), "{shares:?}");
    }
}
