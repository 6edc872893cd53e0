//! Networks, with their scaling, their one-hot encoding, their embeddings, and the way from their outputs down a hierarchy.

use std::collections::BTreeMap;

use eciton_learn::description::{Activation, Input, Link, Lookup, Network, Neuron, Restoring, Scaling, Share};
use eciton_learn::{Invalid, ensure};
use itertools::Itertools;
use onnx_rs::ast::{DataType, OpType};

use super::builder::{Builder, Sources};

impl<'a> Builder<'a> {
    /// Scales in double precision, as the model does. NaN is a missing value.
    fn numbers(&mut self, inputs: &[(usize, Scaling)]) -> &'a str {
        let mut each = |part: fn(&Scaling) -> f64| {
            self.doubles(&[inputs.len()], inputs.iter().map(|input| part(&input.1)).collect())
        };
        let (factor, fill) = (each(|scaling| scaling.factor), each(|scaling| scaling.missing));
        let steps = [
            (OpType::Sum, each(|scaling| -scaling.offset)),
            (OpType::Mul, each(|scaling| scaling.scale)),
            (OpType::Min, each(|scaling| scaling.bound)),
            (OpType::Max, each(|scaling| -scaling.bound)),
        ];
        let columns = Vec::from_iter(inputs.iter().map(|input| self.read.port_columns[input.0]));
        let all = self.numeric();
        let numbers = self.columns(all, columns);
        let missing = self.apply(OpType::IsNaN, &[numbers]);
        let wide = self.apply(OpType::Mul, &[numbers, factor]);
        let filled = self.apply(OpType::Where, &[missing, fill, wide]);
        let scaled = steps.into_iter().fold(filled, |value, (step, operand)| self.apply(step, &[value, operand]));
        self.cast(scaled, DataType::Float)
    }

    /// Rows by some lookups of one attribute, in single precision.
    fn embedding(&mut self, lookups: &[Lookup]) -> &'a str {
        let values = lookups[0].numbers.len();
        let of_value = |value: usize| lookups.iter().map(move |own| *own.numbers.get(value).unwrap_or(&own.otherwise));
        let table = self.floats(&[values + 1, lookups.len()], (0..=values).flat_map(of_value).collect());
        let place = self.place(lookups[0].attribute, values);
        let found = self.apply(OpType::Gather, &[table, place]);
        self.by_column(OpType::Flatten, &[found])
    }

    /// The scaled numbers come first, and then all values of each nominal attribute that is one-hot. `None` if there
    /// are no such inputs.
    fn fixed_inputs(&mut self, inputs: Vec<Input>) -> Option<Sources<'a>> {
        if let Some((_, sources)) = self.read.encoded.as_ref().filter(|(last, _)| *last == inputs) {
            return Some(sources.clone());
        }
        let numbers = Vec::from_iter(inputs.iter().filter_map(|input| Some((input.attribute, input.scaling?))));
        let mut parts = Vec::from_iter((!numbers.is_empty()).then(|| self.numbers(&numbers)));
        let (mut scaled, mut width, mut starts) = (0.., numbers.len(), BTreeMap::new());
        let mut column = |&Input { attribute, value, .. }: &Input| {
            let Some((values, value)) = self.schema.attributes[attribute].values.as_ref().zip(value) else {
                return scaled.next().unwrap_or_default();
            };
            let start = starts.entry(attribute).or_insert_with(|| {
                parts.push(self.one_hot(attribute, values.len()));
                width += values.len();
                width - values.len()
            });
            *start + value
        };
        let columns = inputs.iter().map(&mut column).collect();
        let sources =
            Sources { name: (!parts.is_empty()).then(|| self.by_column(OpType::Concat, &parts))?, width, columns };
        self.read.encoded = Some((inputs, sources.clone()));
        Some(sources)
    }

    /// The fixed inputs, and then all lookups.
    fn encode(&mut self, Network { inputs, lookups, .. }: &Network) -> Result<Sources<'a>, Invalid> {
        ensure(!inputs.is_empty(), "a network with no inputs cannot be exported to ONNX")?;
        let fixed = self.fixed_inputs(inputs.iter().copied().filter(|input| input.lookup.is_none()).collect());
        let mut parts = Vec::from_iter(fixed.as_ref().map(|fixed| fixed.name));
        parts.extend(lookups.chunk_by(|one, next| one.attribute == next.attribute).map(|own| self.embedding(own)));
        let (first, columns) = fixed.map(|fixed| (fixed.width, fixed.columns)).unwrap_or_default();
        let mut columns = columns.into_iter();
        let column = |input: &Input| input.lookup.map(|lookup| first + lookup).or_else(|| columns.next());
        let name = if let [only] = parts[..] { only } else { self.by_column(OpType::Concat, &parts) };
        Ok(Sources { name, width: first + lookups.len(), columns: inputs.iter().filter_map(column).collect() })
    }

    /// Spelled out, since a runtime's own Sigmoid rounds small outputs to zero, and these are divided by their sum.
    fn logistic(&mut self, sum: &'a str) -> &'a str {
        let [low, high, one] = [-30.0, 30.0, 1.0].map(|number| self.floats(&[], vec![number]));
        let clipped = self.apply(OpType::Clip, &[sum, low, high]);
        let negated = self.apply(OpType::Neg, &[clipped]);
        let power = self.apply(OpType::Exp, &[negated]);
        let below = self.apply(OpType::Add, &[power, one]);
        self.apply(OpType::Reciprocal, &[below])
    }

    /// The weighted sums of some neurons.
    fn sums(&mut self, sources: &Sources<'a>, neurons: &[Neuron]) -> &'a str {
        let used = neurons.iter().flat_map(|neuron| &neuron.incoming).map(|&(source, _)| sources.columns[source]);
        let mut places = vec![0; sources.width];
        // The first column keeps the matrices from being empty.
        let used = used.chain([0]).unique().sorted().collect_vec();
        used.iter().enumerate().for_each(|(place, &column)| places[column] = place);
        let mut weights = vec![0.0; used.len() * neurons.len()];
        for (place, neuron) in neurons.iter().enumerate() {
            for &(source, weight) in &neuron.incoming {
                weights[places[sources.columns[source]] * neurons.len() + place] += weight;
            }
        }
        let values = self.columns(sources.name, used.iter().copied());
        let weights = self.floats(&[used.len(), neurons.len()], weights);
        let biases = self.floats(&[neurons.len()], neurons.iter().map(|neuron| neuron.bias).collect());
        self.apply(OpType::Gemm, &[values, weights, biases])
    }

    pub fn network(&mut self, network: &Network) -> Result<&'a str, Invalid> {
        let mut sources = self.encode(network)?;
        for layer in network.hidden_layers() {
            let sums = self.sums(&sources, layer);
            let values = match network.hidden_activation {
                Activation::Tanh => self.apply(OpType::Tanh, &[sums]),
                Activation::Relu => self.apply(OpType::Relu, &[sums]),
                _ => self.logistic(sums),
            };
            sources.name = self.by_column(OpType::Concat, &[sources.name, values]);
            sources.columns.extend(sources.width..sources.width + layer.len());
            sources.width += layer.len();
        }
        let sums = self.sums(&sources, &network.outputs);
        Ok(match network.output_activation {
            Activation::Linear => self.restored(sums, network.restoring),
            Activation::Softmax => self.by_column(OpType::Softmax, &[sums]),
            _ => self.probabilities(sums, &network.links),
        })
    }

    /// The number of a linear output, in double precision.
    fn restored(&mut self, output: &'a str, restoring: Option<Restoring>) -> &'a str {
        let steps = restoring.into_iter().flat_map(|Restoring { scale, least, most }| {
            [(OpType::Mul, scale.deviation), (OpType::Sum, scale.mean), (OpType::Max, least), (OpType::Min, most)]
        });
        let wide = self.cast(output, DataType::Double);
        self.by_constants(wide, steps)
    }

    /// Divides each class's value by the sum of its row.
    fn normalised(&mut self, values: &'a str) -> &'a str {
        let classes = self.schema.class_names().len();
        let ones = self.floats(&[classes, 1], vec![1.0; classes]);
        let total = self.apply(OpType::MatMul, &[values, ones]);
        self.apply(OpType::Div, &[values, total])
    }

    /// The probabilities of the classes, from the sums of logistic outputs.
    fn probabilities(&mut self, sums: &'a str, links: &[Link]) -> &'a str {
        let outputs = self.logistic(sums);
        if links.is_empty() {
            return self.normalised(outputs);
        }
        let shares = self.shares(outputs, links);
        if self.schema.target().has_one_class() { self.normalised(shares) } else { self.follow(shares, links) }
    }

    /// Each class's share: its output times 1, or any output times 0 and a fixed share added.
    fn shares(&mut self, outputs: &'a str, links: &[Link]) -> &'a str {
        let parts = links.iter().map(|link| match link.share {
            Share::Output(neuron) => (neuron as usize, 1.0, 0.0),
            Share::Fixed(share) => (0, 0.0, share as f32),
        });
        let (neurons, factors, fixed): (Vec<_>, Vec<_>, Vec<_>) = parts.collect();
        let [factors, fixed] = [factors, fixed].map(|each| self.floats(&[links.len()], each));
        let outputs = self.columns(outputs, neurons);
        let learnt = self.apply(OpType::Mul, &[outputs, factors]);
        self.apply(OpType::Add, &[learnt, fixed])
    }

    /// Adds the classes level by level to a column of ones, which stands in for a parent that is not there.
    fn follow(&mut self, shares: &'a str, links: &[Link]) -> &'a str {
        let (schema, first) = (self.schema, self.columns(shares, [0]));
        let one = self.floats(&[], vec![1.0]);
        let (mut done, mut start) = (self.apply(OpType::Max, &[first, one]), 0);
        let column = |parent: Option<&u32>| parent.map_or(0, |&parent| parent as usize + 1);
        while start < links.len() {
            let is_ready = |&class: &usize| schema.parents(class).iter().all(|&parent| (parent as usize) < start);
            let level = start..start + (start..links.len()).take_while(is_ready).count();
            let own = self.columns(shares, level.clone());
            let parents = self.columns(done, links[level.clone()].iter().map(|link| column(link.parent.as_ref())));
            let mut bounds = vec![self.apply(OpType::Mul, &[own, parents])];
            for place in 0..level.clone().map(|class| schema.parents(class).len()).max().unwrap_or(0) {
                bounds.push(self.columns(done, level.clone().map(|class| column(schema.parents(class).get(place)))));
            }
            let own = self.apply(OpType::Min, &bounds);
            (done, start) = (self.by_column(OpType::Concat, &[done, own]), level.end);
        }
        self.columns(done, 1..=links.len())
    }
}
