//! Microseconds of CPU for one pattern of one network, with every connection present.
//!
//! `colony` is ten ants on the same rows. `colonies` is eight of those, each with its own rows, sharing vectors as a
//! study's runs do. `final` is sixteen networks, each with its own rows and order, as a study runs its final training.
//! `ECITON_SIMD` caps the instructions.

use cpu_time::ThreadTime;
use eciton_colony::Seed;
use eciton_neural::kernel::{Lesson, Level, Pupil, train};
use eciton_neural::{Activation, Examples, Network, Neurons, Output, Shape};
use ndarray::Array2;

const ROWS: usize = 500;
const ROUNDS: usize = 31;

fn measure(level: Level, shape: Shape, lessons: usize, networks: usize, epochs: u32) -> f64 {
    let random = &mut Seed::new(1).stream();
    let mut table = |_| {
        let inputs = Array2::from_shape_simple_fn((ROWS, shape.inputs), || random.unit() as f32);
        Examples::new(inputs, (0..ROWS).map(|_| random.below(shape.outputs) as u32).collect())
    };
    let tables: Vec<Examples> = (0..lessons).map(&mut table).collect();
    let rows: Vec<u32> = (0..ROWS as u32).collect();
    let neurons = Neurons { activation: Activation::Logistic, output: Output::Logistic };
    let lesson = |(seed, examples)| Lesson {
        examples,
        learn: &rows,
        check: &[],
        neurons,
        seed: Seed::new(seed),
        epochs: 0..epochs,
        rate: 0.05,
        shrink: 1.0,
    };
    let lessons: Vec<Lesson<'_>> = (0..).zip(&tables).map(lesson).collect();
    let mut round = |_| {
        let pupil =
            |index| Pupil::new(index % lessons.len(), Network::from_fn(shape, |_, _| random.unit() as f32 - 0.5));
        let mut pupils: Vec<Pupil> = (0..networks).map(pupil).collect();
        let start = ThreadTime::now();
        train(level, &lessons, std::hint::black_box(&mut pupils));
        start.elapsed().as_secs_f64() * 1e6 / (networks * ROWS * epochs as usize) as f64
    };
    let mut times: Vec<f64> = (0..ROUNDS).map(&mut round).collect();
    times.sort_by(f64::total_cmp);
    times[ROUNDS / 2]
}

fn main() -> Result<(), String> {
    let level = Level::from_environment()?;
    println!("graph level weights colony colonies final");
    for (inputs, hidden, outputs) in [(4, 7, 3), (18, 22, 4), (19, 26, 7), (34, 36, 2)] {
        let shape = Shape { inputs, hidden, outputs };
        let [colony, colonies, last] = [(1, 10, 10), (8, 80, 10), (16, 16, 25)]
            .map(|(lessons, networks, epochs)| measure(level, shape, lessons, networks, epochs));
        println!(
            "{inputs}-{hidden}-{outputs} {} {} {colony:.4} {colonies:.4} {last:.4}",
            level.word(),
            shape.weights()
        );
    }
    Ok(())
}
