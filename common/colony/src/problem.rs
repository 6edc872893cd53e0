//! What a colony must know of the thing that it searches for.

/// What a colony searches for. The learner builds and judges the solutions itself, so that is no part of this trait.
pub trait Problem {
    type Solution: Clone;
    /// What ants are guided by: amounts on a graph, or an archive of solutions.
    type Pheromone;

    /// The pheromone at the start, and after a restart.
    fn pheromone(&self) -> Self::Pheromone;

    /// Of equally good solutions, the smaller wins. The second number breaks a tie in the first.
    fn size(&self, _solution: &Self::Solution) -> [usize; 2] {
        [0; 2]
    }

    /// A hash that tells solutions apart. A problem must have one to converge on [`Same`](crate::Convergence::Same).
    fn fingerprint(&self, _solution: &Self::Solution) -> u64 {
        0
    }
}
