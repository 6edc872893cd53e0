//! Microseconds of CPU for one pattern of one network, with every connection present.
//!
//! `lone` is one network. `colony` is ten ants on the same rows. `colonies` is eight of those, each with its own rows, sharing vectors as a
//! study's runs do. `final` is sixteen networks, each with its own rows and order, as a study runs its final training.
//! `limit` is the time of the multiply-adds alone, at the core's measured best.
//! `ECITON_SIMD` caps the instructions.

use std::hint::black_box;

use cpu_time::ThreadTime;
use eciton_colony::Seed;
use eciton_learn::SimdLevel;
use eciton_networks::kernel::{Job, Recipe, train};
use eciton_networks::{Activation, Examples, Network, Neurons, Output, Shape};
use ndarray::Array2;
use pulp::{Simd, WithSimd};

const ROWS: usize = 500;
/// Few, since `benches/peers.py` runs this and FANN by turns.
const ROUNDS: usize = 3;

fn measure(level: SimdLevel, shape: Shape, recipes: usize, networks: usize, epochs: u32) -> f64 {
    let random = &mut Seed::new(1).stream();
    let mut table = |_| {
        let inputs = Array2::from_shape_simple_fn((ROWS, shape.inputs), || random.unit() as f32);
        Examples::new(inputs, (0..ROWS).map(|_| random.below(shape.outputs) as f32).collect())
    };
    let tables: Vec<Examples> = (0..recipes).map(&mut table).collect();
    let rows: Vec<u32> = (0..ROWS as u32).collect();
    let neurons = Neurons { activation: Activation::Logistic, output: Output::Logistic };
    let recipe = |(seed, examples)| Recipe {
        examples,
        learn: &rows,
        check: &[],
        neurons,
        seed: Seed::new(seed),
        epochs: 0..epochs,
        rate: 0.05,
        shrink: 1.0,
        fades_by: None,
    };
    let recipes: Vec<Recipe<'_>> = (0..).zip(&tables).map(recipe).collect();
    let mut round = |_| {
        let job = |index| Job::new(index % recipes.len(), Network::from_fn(shape, |_, _| random.unit() as f32 - 0.5));
        let mut jobs: Vec<Job> = (0..networks).map(job).collect();
        let start = ThreadTime::now();
        train(level, &recipes, black_box(&mut jobs));
        start.elapsed().as_secs_f64() * 1e6 / (networks * ROWS * epochs as usize) as f64
    };
    let mut times: Vec<f64> = (0..ROUNDS).map(&mut round).collect();
    times.sort_by(f64::total_cmp);
    times[ROUNDS / 2]
}

/// The core's least microseconds for one lane's multiply-add.
struct Peak;

impl WithSimd for Peak {
    type Output = f64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f64 {
        const STEPS: usize = 1 << 22;
        const CHAINS: usize = 12;

        let half = black_box(simd.splat_f32s(0.5));
        let mut best = f64::INFINITY;
        for _ in 0..ROUNDS {
            let (mut sums, start) = (black_box([half; CHAINS]), ThreadTime::now());
            for _ in 0..STEPS {
                for sum in &mut sums {
                    *sum = simd.mul_add_f32s(*sum, half, half);
                }
            }
            black_box(sums);
            best = best.min(start.elapsed().as_secs_f64() / CHAINS as f64);
        }
        best * 1e6 / (STEPS * S::F32_LANES) as f64
    }
}

fn peak(level: SimdLevel) -> f64 {
    match level {
        SimdLevel::Scalar => pulp::Scalar::new().vectorize(Peak),
        #[cfg(target_arch = "x86_64")]
        SimdLevel::Avx2 => Simd::vectorize(pulp::x86::V3::try_new().expect("the level is available"), Peak),
        _ => pulp::Arch::new().dispatch(Peak),
    }
}

fn main() -> Result<(), String> {
    let level = SimdLevel::from_environment()?;
    let multiply_add = peak(level);
    println!("graph level weights lone colony colonies final limit");
    for (inputs, hidden, outputs) in [(4, 7, 3), (18, 22, 4), (19, 26, 7), (34, 36, 2)] {
        let shape = Shape { inputs, hidden, outputs };
        let [lone, colony, colonies, last] = [(1, 1, 25), (1, 10, 10), (8, 80, 10), (16, 16, 25)]
            .map(|(recipes, networks, epochs)| measure(level, shape, recipes, networks, epochs));
        // Each weight is used and updated; one from a hidden neuron also carries an error back.
        let backward = shape.weights() - shape.neurons() * shape.first_hidden();
        let limit = (2 * shape.weights() + backward) as f64 * multiply_add;
        println!(
            "{inputs}-{hidden}-{outputs} {} {} {lone:.4} {colony:.4} {colonies:.4} {last:.4} {limit:.4}",
            level.name(),
            shape.weights(),
        );
    }
    Ok(())
}
