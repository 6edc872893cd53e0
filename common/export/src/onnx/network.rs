//! Networks, with their scaling and one-hot encoding.

use std::collections::BTreeMap;

use eciton_learn::description::{Activation, Input, Network, Neuron, Restoring, Scaling};
use eciton_learn::{Invalid, ensure};
use onnx_rs::ast::{DataType, OpType};

use super::builder::{BY_COLUMN, Builder, Sources};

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
        let columns = Vec::from_iter(inputs.iter().map(|input| self.port_columns[input.0] as usize));
        let all = self.numeric();
        let numbers = self.columns(all, columns);
        let missing = self.apply(OpType::IsNaN, &[numbers], None);
        let wide = self.apply(OpType::Mul, &[numbers, factor], None);
        let filled = self.apply(OpType::Where, &[missing, fill, wide], None);
        let scaled = steps.into_iter().fold(filled, |value, (step, operand)| self.apply(step, &[value, operand], None));
        self.cast(scaled, DataType::Float)
    }

    /// The scaled numbers come first, and then all values of each nominal attribute that is used.
    pub fn encode(&mut self, inputs: &[Input]) -> Result<Sources<'a>, Invalid> {
        ensure(!inputs.is_empty(), "a network with no inputs cannot be exported to ONNX")?;
        if let Some((_, sources)) = self.encoded.as_ref().filter(|(last, _)| last == inputs) {
            return Ok(sources.clone());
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
        let sources = Sources { name: self.apply(OpType::Concat, &parts, BY_COLUMN), width, columns };
        self.encoded = Some((inputs.to_vec(), sources.clone()));
        Ok(sources)
    }

    /// Spelled out, since a runtime's own Sigmoid rounds small outputs to zero, and these are divided by their sum.
    pub fn logistic(&mut self, sum: &'a str) -> &'a str {
        let [low, high, one] = [-30.0, 30.0, 1.0].map(|number| self.floats(&[], vec![number]));
        let clipped = self.apply(OpType::Clip, &[sum, low, high], None);
        let negated = self.apply(OpType::Neg, &[clipped], None);
        let power = self.apply(OpType::Exp, &[negated], None);
        let below = self.apply(OpType::Add, &[power, one], None);
        self.apply(OpType::Reciprocal, &[below], None)
    }

    /// The weighted sums of some neurons.
    fn sums(&mut self, sources: &Sources<'a>, neurons: &[Neuron]) -> &'a str {
        let used = neurons.iter().flat_map(|neuron| &neuron.incoming).map(|&(source, _)| sources.columns[source]);
        let (mut is_used, mut places) = (vec![false; sources.width], vec![0; sources.width]);
        // The first column keeps the matrices from being empty.
        used.chain([0]).for_each(|column| is_used[column] = true);
        let used = Vec::from_iter((0..sources.width).filter(|&column| is_used[column]));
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
        self.apply(OpType::Gemm, &[values, weights, biases], None)
    }

    pub fn network(&mut self, network: &Network) -> Result<&'a str, Invalid> {
        let mut sources = self.encode(&network.inputs)?;
        for layer in network.hidden_layers() {
            let sums = self.sums(&sources, layer);
            let values = match network.hidden_activation {
                Activation::Tanh => self.apply(OpType::Tanh, &[sums], None),
                Activation::Relu => self.apply(OpType::Relu, &[sums], None),
                _ => self.logistic(sums),
            };
            sources.name = self.apply(OpType::Concat, &[sources.name, values], BY_COLUMN);
            sources.columns.extend(sources.width..sources.width + layer.len());
            sources.width += layer.len();
        }
        let sums = self.sums(&sources, &network.outputs);
        if network.output_activation == Activation::Linear {
            return Ok(self.restored(sums, network.restoring));
        }
        if network.output_activation == Activation::Softmax {
            return Ok(self.apply(OpType::Softmax, &[sums], BY_COLUMN));
        }
        let outputs = self.logistic(sums);
        Ok(if network.links.is_empty() { self.normalised(outputs) } else { self.linked(outputs, &network.links) })
    }

    /// The number of a linear output, in double precision.
    fn restored(&mut self, output: &'a str, restoring: Option<Restoring>) -> &'a str {
        let steps = restoring.into_iter().flat_map(|Restoring { scale, least, most }| {
            [(OpType::Mul, scale.deviation), (OpType::Sum, scale.mean), (OpType::Max, least), (OpType::Min, most)]
        });
        let wide = self.cast(output, DataType::Double);
        self.by_constants(wide, steps)
    }

    /// Applies each operation, with its double, to the result of the one before.
    ///
    /// Doubles are added by `Sum`. onnxruntime drops an `Add` or a `Sub` of a constant that is 0 as a 32-bit float.
    pub fn by_constants(&mut self, first: &'a str, steps: impl IntoIterator<Item = (OpType<'a>, f64)>) -> &'a str {
        steps.into_iter().fold(first, |value, (step, operand)| {
            let operand = self.doubles(&[], vec![operand]);
            self.apply(step, &[value, operand], None)
        })
    }

    /// Divides each class's value by the sum of its row.
    pub fn normalised(&mut self, values: &'a str) -> &'a str {
        let classes = self.schema.class_names().len();
        let ones = self.floats(&[classes, 1], vec![1.0; classes]);
        let total = self.apply(OpType::MatMul, &[values, ones], None);
        self.apply(OpType::Div, &[values, total], None)
    }
}
