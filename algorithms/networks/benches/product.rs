//! Times the matrix products of `hm-network` on one core. Each line is a product's name, its shape (rows, depth and
//! columns), whether its left factor is transposed, and its GFLOP/s. `benches/network.py` puts OpenBLAS beside it.

use std::hint::black_box;
use std::time::Instant;

use eciton_colony::Seed;
use eciton_learn::SimdLevel;
use eciton_networks::layered::{Left, Machine, Matrix};

const BATCH: usize = 64;
const HIDDEN: usize = 512;
/// The inputs of cellcycle and of seq, and about the outputs for FunCat and for GO.
const LAYERS: [(usize, usize); 4] = [(77, HIDDEN), (529, HIDDEN), (HIDDEN, 400), (HIDDEN, 1600)];

/// The best of some rounds.
fn speed([rows, depth, columns]: [usize; 3], is_transposed: bool) -> f64 {
    let random = &mut Seed::new(1).stream();
    let mut matrix = |rows, columns| Matrix::from_fn(rows, columns, |_, _| random.unit() as f32);
    let left = if is_transposed { matrix(depth, rows) } else { matrix(rows, depth) };
    let left = if is_transposed { Left::Transposed(&left) } else { Left::Plain(&left) };
    let (right, mut out) = (matrix(depth, columns), matrix(rows, columns));
    let machine = Machine { level: SimdLevel::from_environment().expect("ECITON_SIMD names a level"), threads: 1 };
    let (operations, times) = (2 * rows * depth * columns, 1_000_000_000 / (rows * depth * columns));
    let round = |_| {
        let start = Instant::now();
        (0..times).for_each(|_| machine.multiply(left, &right, black_box(&mut out), rows));
        (operations * times) as f64 / start.elapsed().as_secs_f64() / 1e9
    };
    (0..7).map(round).fold(0.0, f64::max)
}

fn main() {
    for (sources, neurons) in LAYERS {
        let products = [
            Some(("forward", [neurons, sources + 1, BATCH], false)),
            (sources == HIDDEN).then_some(("backward", [sources, neurons, BATCH], true)),
            Some(("gradient", [neurons, BATCH, sources + 1], false)),
        ];
        for (name, shape @ [rows, depth, columns], is_transposed) in products.into_iter().flatten() {
            println!("{name} {rows} {depth} {columns} {is_transposed} {:.1}", speed(shape, is_transposed));
        }
    }
}
