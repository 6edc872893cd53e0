use eciton_colony::Stream;
use ndarray::Array2;

use super::*;
use crate::network::is_present;
use crate::{ABSENT, Activation, Output, Shape};

fn neurons(random: &mut Stream) -> Neurons {
    Neurons {
        activation: [Activation::Logistic, Activation::Tanh][random.below(2)],
        output: [Output::Logistic, Output::Softmax, Output::Linear][random.below(3)],
    }
}

fn sparse_network(shape: Shape, random: &mut Stream) -> Network {
    let density = random.unit().powi(2);
    Network::from_fn(
        shape,
        |_, source| if source == 0 || random.unit() < density { random.unit() as f32 - 0.5 } else { ABSENT },
    )
}

/// The loss in double precision with the library's own functions, sharing nothing with the kernel.
fn loss(shape: Shape, weights: &[f64], neurons: Neurons, inputs: &[f32], class: usize) -> f64 {
    let logistic = |x: f64| 1.0 / (1.0 + (-x).exp());
    let mut values: Vec<f64> = [1.0].into_iter().chain(inputs.iter().map(|&input| f64::from(input))).collect();
    let mut sums = Vec::new();
    for neuron in 0..shape.neurons() {
        let sum: f64 = weights[shape.slots(neuron)].iter().zip(&values).map(|(weight, value)| weight * value).sum();
        match neurons.activation {
            _ if neuron >= shape.hidden => sums.push(sum),
            Activation::Logistic => values.push(logistic(sum)),
            Activation::Tanh => values.push(sum.tanh()),
        }
    }
    match neurons.output {
        Output::Logistic => {
            (0..).zip(&sums).map(|(k, &sum)| (f64::from(k == class) - logistic(sum)).powi(2) / 2.0).sum()
        }
        Output::Softmax => sums.iter().map(|sum| sum.exp()).sum::<f64>().ln() - sums[class],
        Output::Linear => {
            let misses = sums.iter().map(|sum| (class as f64 - sum).abs());
            misses.map(|miss| if miss < 5.0 { miss * miss / 2.0 } else { 5.0 * miss - 12.5 }).sum()
        }
    }
}

#[test]
fn a_step_follows_the_gradient_by_finite_differences() {
    for seed in 0..100 {
        let random = &mut Seed::new(seed).stream();
        let shape = Shape { inputs: 1 + random.below(6), hidden: random.below(9), outputs: 2 + random.below(3) };
        let (before, neurons) = (sparse_network(shape, random), neurons(random));
        let rows = [(); update::ROWS]
            .map(|()| (Vec::from_iter((0..shape.inputs).map(|_| random.unit() as f32)), random.below(shape.outputs)));
        let (mut after, given) =
            (before.clone(), rows.each_ref().map(|(inputs, class)| (&inputs[..], *class as f32, 1.0)));
        reference::step::<update::Frozen>(&mut after, neurons, given);
        for (slot, (&old, &new)) in before.weights.iter().zip(&after.weights).enumerate() {
            assert_eq!(is_present(old), is_present(new));
            let nudged = |by: f64| {
                let mut weights: Vec<f64> = before.weights.iter().map(|&weight| f64::from(weight)).collect();
                weights[slot] += by;
                rows.iter().map(|(inputs, class)| loss(shape, &weights, neurons, inputs, *class)).sum::<f64>()
            };
            let slope = (nudged(1e-5) - nudged(-1e-5)) / 2e-5;
            assert!(!is_present(old) || (f64::from(old - new) - slope).abs() < 1e-5, "seed {seed}, slot {slot}");
        }
    }
}

#[test]
fn the_activations_are_accurate_and_bounded() {
    for x in (-4000..=4000).map(|step| step as f32 / 100.0).chain([f32::MAX, f32::MIN]) {
        let logistic = arithmetic::activate(pulp::Scalar, Activation::Logistic, x);
        assert!(logistic > 0.0 && (f64::from(logistic) - 1.0 / (1.0 + (-f64::from(x)).exp())).abs() < 3e-7, "{x}");
        assert!((arithmetic::activate(pulp::Scalar, Activation::Tanh, x) - x.tanh()).abs() < 6e-7, "{x}");
        for (activation, exact, flat) in [(Activation::Logistic, logistic, 7.0), (Activation::Tanh, x.tanh(), 3.5)] {
            let quick = arithmetic::activate_quickly(pulp::Scalar, activation, x);
            assert!((quick - exact).abs() < if x.abs() < flat { 3e-4 } else { 2.1e-3 }, "{x}");
            assert!(quick.abs() < 1.0 && (quick > 0.0 || activation == Activation::Tanh), "{x}");
        }
    }
}

#[test]
fn every_level_gives_the_bits_of_the_reference() {
    let levels = SimdLevel::available();
    println!("levels on this processor: {levels:?}");
    for seed in 0..150 {
        let random = &mut Seed::new(seed).stream();
        let (hidden, outputs, neurons) =
            (random.below([14, 14, 90][seed as usize % 3]), 1 + random.below(6), neurons(random));
        let tables: Vec<(usize, Examples, Vec<u32>)> = (0..1 + random.below(18))
            .map(|_| {
                let (rows, inputs) = (2 + random.below(25), [0, 3, 4, 9, 70][random.below(5)]);
                let mut cells =
                    Array2::from_shape_simple_fn((rows, inputs), || (random.unit() as f32 * 9.0 - 6.0).max(0.0));
                cells.iter_mut().step_by(3).filter(|_| seed % 3 == 0).for_each(|cell| *cell = -*cell);
                let classes = (0..rows).map(|_| random.below(outputs) as f32).collect();
                let mut examples = Examples::new(cells, classes);
                if seed % 5 == 0 {
                    examples.weights = eciton_data::Weights::new((1..=rows).map(|row| row as f64).collect());
                }
                (inputs, examples, (0..rows as u32).collect())
            })
            .collect();
        let (mut recipes, mut networks) = (Vec::new(), Vec::new());
        for (inputs, examples, rows) in &tables {
            let count = if seed % 2 == 0 { 1 } else { 1 + random.below(11) };
            let shape = Shape { inputs: *inputs, hidden, outputs };
            networks.extend((0..count).map(|_| (recipes.len(), sparse_network(shape, random))));
            if seed % 4 == 1 {
                networks.extend_from_within(networks.len() - count.div_ceil(2)..);
            }
            let ((learn, check), first) = (rows.split_at(1 + random.below(rows.len())), random.below(5) as u32);
            // A linear output has no bound, and would overflow at a high rate.
            let most = if neurons.output == Output::Linear { 0.01 } else { 1.0 };
            let (rate, shrink) = (most * random.unit() as f32, [1.0, 0.99][random.below(2)]);
            let seed = Seed::new(random.bits());
            let (epochs, fades_by) = (first..first + 3, [None, Some(9)][random.below(2)]);
            recipes.push(Recipe { examples, learn, check, neurons, seed, epochs, rate, shrink, fades_by });
        }
        let bits = |level: SimdLevel, is_alone: bool| -> Vec<u32> {
            let mut jobs: Vec<Job> =
                networks.iter().map(|(recipe, network)| Job::new(*recipe, network.clone())).collect();
            let together = if is_alone { 1 } else { jobs.len() };
            jobs.chunks_mut(together).for_each(|jobs| train(level, &recipes, jobs));
            jobs.iter().flat_map(|job| job.network.weights.iter().chain(&job.outputs)).map(|x| x.to_bits()).collect()
        };
        let expected = bits(SimdLevel::Scalar, true);
        for (&level, is_alone) in levels[1..].iter().flat_map(|level| [(level, false), (level, true)]) {
            assert!(bits(level, is_alone) == expected, "seed {seed}, {level:?}, alone: {is_alone}");
        }
    }
}
