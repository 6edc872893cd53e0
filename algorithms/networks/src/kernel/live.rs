//! The inputs that a forward pass cannot skip: those that are not zero in this step or the one before, whose update waits.

pub struct Live {
    now: Vec<u64>,
    before: Vec<u64>,
    listed: Vec<u64>,
    sources: Vec<u32>,
}

impl Live {
    pub fn new(inputs: usize) -> Self {
        let words = vec![0; inputs.div_ceil(64)];
        Self { now: words.clone(), before: words.clone(), listed: words, sources: vec![0] }
    }

    /// Takes in a row's bits, one for each input that is not zero.
    #[inline(always)]
    pub fn add(&mut self, nonzero: &[u64]) {
        for (word, bits) in self.now.iter_mut().zip(nonzero) {
            *word |= bits;
        }
    }

    /// Ends a step, and returns the bias and those inputs by their numbers as sources.
    #[inline(always)]
    pub fn advance(&mut self) -> &[u32] {
        let mut changed = false;
        for ((now, before), listed) in self.now.iter_mut().zip(&mut self.before).zip(&mut self.listed) {
            let either = *now | std::mem::replace(before, *now);
            changed |= either != std::mem::replace(listed, either);
            *now = 0;
        }
        if changed {
            self.sources.truncate(1);
            for (first, mut bits) in (1..).step_by(64).zip(self.listed.iter().copied()) {
                while bits != 0 {
                    self.sources.push(first + bits.trailing_zeros());
                    bits &= bits - 1;
                }
            }
        }
        &self.sources
    }
}
