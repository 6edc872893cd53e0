//! Networks as ONNX graphs, with their scaling and one-hot encoding.

use eciton_data::Schema;
use eciton_neural::{Activation, Input, Network, NeuralModel, Neurons, Output, Ramp};
use eciton_study::{Body, Model, VERSION};
use prost::Message;

/// The few messages of `onnx.proto` that are needed, under its field numbers.
mod wire {
    macro_rules! messages {
        ($($name:ident { $($field:ident: $type:ty = ($($how:tt)*),)* })*) => {$(
            #[derive(Clone, PartialEq, prost::Message)]
            pub struct $name { $(#[prost($($how)*)] pub $field: $type,)* }
        )*};
    }

    messages! {
        Model {
            ir_version: i64 = (int64, tag = "1"),
            producer: String = (string, tag = "2"),
            producer_version: String = (string, tag = "3"),
            graph: Option<Graph> = (message, tag = "7"),
            operator_sets: Vec<OperatorSet> = (message, repeated, tag = "8"),
            metadata: Vec<Property> = (message, repeated, tag = "14"),
        }
        OperatorSet { domain: String = (string, tag = "1"), version: i64 = (int64, tag = "2"), }
        Property { key: String = (string, tag = "1"), value: String = (string, tag = "2"), }
        Graph {
            nodes: Vec<Node> = (message, repeated, tag = "1"),
            name: String = (string, tag = "2"),
            constants: Vec<Tensor> = (message, repeated, tag = "5"),
            inputs: Vec<Port> = (message, repeated, tag = "11"),
            outputs: Vec<Port> = (message, repeated, tag = "12"),
        }
        Node {
            inputs: Vec<String> = (string, repeated, tag = "1"),
            output: String = (string, tag = "2"),
            operator: String = (string, tag = "4"),
            attributes: Vec<Attribute> = (message, repeated, tag = "5"),
            domain: String = (string, tag = "7"),
        }
        Attribute {
            name: String = (string, tag = "1"),
            integer: Option<i64> = (int64, optional, tag = "3"),
            strings: Vec<String> = (string, repeated, tag = "9"),
            kind: i32 = (int32, tag = "20"),
        }
        Tensor {
            dimensions: Vec<i64> = (int64, repeated, tag = "1"),
            kind: i32 = (int32, tag = "2"),
            floats: Vec<f32> = (float, repeated, tag = "4"),
            integers: Vec<i64> = (int64, repeated, tag = "7"),
            name: String = (string, tag = "8"),
            doubles: Vec<f64> = (double, repeated, tag = "10"),
        }
        Port { name: String = (string, tag = "1"), kind: Option<Type> = (message, tag = "2"), }
        Type { tensor: Option<TensorType> = (message, tag = "1"), }
        TensorType { element: i32 = (int32, tag = "1"), shape: Option<Shape> = (message, tag = "2"), }
        Shape { dimensions: Vec<Dimension> = (message, repeated, tag = "1"), }
        Dimension { size: Option<i64> = (int64, optional, tag = "1"), name: Option<String> = (string, optional, tag = "2"), }
    }
}

const FLOAT: i32 = 1;
const INT64: i32 = 7;
const STRING: i32 = 8;
const DOUBLE: i32 = 11;
const INTEGER_ATTRIBUTE: i32 = 2;
const STRINGS_ATTRIBUTE: i32 = 8;
const MACHINE_LEARNING: &str = "ai.onnx.ml";

/// Rows by `width`.
fn port(name: &str, element: i32, width: usize) -> wire::Port {
    let dimensions = vec![
        wire::Dimension { size: None, name: Some("rows".into()) },
        wire::Dimension { size: Some(width as i64), name: None },
    ];
    let tensor = wire::TensorType { element, shape: Some(wire::Shape { dimensions }) };
    wire::Port { name: name.into(), kind: Some(wire::Type { tensor: Some(tensor) }) }
}

/// A ramp, with its place among the numeric columns and what is done to that column first.
struct ColumnRamp {
    column: usize,
    factor: f64,
    mean: f64,
    ramp: Ramp,
}

/// Each method returns the name of the value that it adds.
impl wire::Graph {
    fn constant(&mut self, tensor: wire::Tensor) -> String {
        let name = format!("c{}", self.constants.len());
        self.constants.push(wire::Tensor { name: name.clone(), ..tensor });
        name
    }

    fn floats(&mut self, dimensions: &[usize], floats: Vec<f32>) -> String {
        self.constant(wire::Tensor {
            dimensions: dimensions.iter().map(|&size| size as i64).collect(),
            kind: FLOAT,
            floats,
            ..Default::default()
        })
    }

    fn apply(&mut self, operator: &str, inputs: &[&str], attribute: Option<(&str, i32)>) -> String {
        let attribute = attribute.map(|(name, value)| wire::Attribute {
            name: name.into(),
            integer: Some(value.into()),
            kind: INTEGER_ATTRIBUTE,
            strings: Vec::new(),
        });
        let (inputs, output) = (inputs.iter().map(|&input| input.into()).collect(), format!("v{}", self.nodes.len()));
        self.nodes.push(wire::Node {
            inputs,
            output: output.clone(),
            operator: operator.into(),
            attributes: Vec::from_iter(attribute),
            domain: String::new(),
        });
        output
    }

    fn clip(&mut self, value: &str, bound: f32) -> String {
        let [low, high] = [-bound, bound].map(|limit| self.floats(&[], vec![limit]));
        self.apply("Clip", &[value, &low, &high], None)
    }

    /// Scales in double precision, as the model does. NaN is a missing value.
    fn numbers(&mut self, ramps: &[ColumnRamp]) -> String {
        let dimensions = vec![ramps.len() as i64];
        let [factor, mean, offset, scale, high, low] = [0, 1, 2, 3, 4, 5].map(|part| {
            let parts = |&ColumnRamp { factor, mean, ramp, .. }: &ColumnRamp| {
                [factor, mean, ramp.offset, ramp.scale, ramp.bound, -ramp.bound]
            };
            let doubles = ramps.iter().map(|ramp| parts(ramp)[part]).collect();
            self.constant(wire::Tensor { dimensions: dimensions.clone(), kind: DOUBLE, doubles, ..Default::default() })
        });
        let integers = ramps.iter().map(|ramp| ramp.column as i64).collect();
        let columns = self.constant(wire::Tensor { dimensions, kind: INT64, integers, ..Default::default() });
        let numbers = self.apply("Gather", &["numeric", &columns], Some(("axis", 1)));
        let (wide, missing) =
            (self.apply("Cast", &[&numbers], Some(("to", DOUBLE))), self.apply("IsNaN", &[&numbers], None));
        let wide = self.apply("Mul", &[&wide, &factor], None);
        let mut value = self.apply("Where", &[&missing, &mean, &wide], None);
        for (operator, operand) in [("Sub", offset), ("Mul", scale), ("Min", high), ("Max", low)] {
            value = self.apply(operator, &[&value, &operand], None);
        }
        self.apply("Cast", &[&value], Some(("to", FLOAT)))
    }

    /// Text that is none of the values gives all zeros, as a missing value does.
    fn one_hot(&mut self, column: usize, values: &[String]) -> String {
        let index = self.constant(wire::Tensor { kind: INT64, integers: vec![column as i64], ..Default::default() });
        let text = self.apply("Gather", &["nominal", &index], Some(("axis", 1)));
        let encoded = self.apply("OneHotEncoder", &[&text], Some(("zeros", 1)));
        let node = self.nodes.last_mut().expect("it was just added");
        node.domain = MACHINE_LEARNING.into();
        node.attributes.push(wire::Attribute {
            name: "cats_strings".into(),
            integer: None,
            strings: values.to_vec(),
            kind: STRINGS_ATTRIBUTE,
        });
        encoded
    }

    /// Spelled out, since a runtime's own Sigmoid rounds small outputs to zero, and these are divided by their sum.
    fn logistic(&mut self, sum: &str) -> String {
        let (clipped, one) = (self.clip(sum, 30.0), self.floats(&[], vec![1.0]));
        let negated = self.apply("Neg", &[&clipped], None);
        let power = self.apply("Exp", &[&negated], None);
        let below = self.apply("Add", &[&power, &one], None);
        self.apply("Reciprocal", &[&below], None)
    }

    /// `sources` says which of the network's sources each column of `values` is. Each hidden neuron adds a column.
    fn network(&mut self, network: &Network, neurons: Neurons, mut values: String, mut sources: Vec<usize>) -> String {
        let (shape, used) = (network.shape, network.used_sources());
        let sums = |graph: &mut Self, values: &str, sources: &[usize], of: std::ops::Range<usize>| {
            let weights =
                sources.iter().flat_map(|&source| of.clone().map(move |neuron| network.of(neuron)[source])).collect();
            let weights = graph.floats(&[sources.len(), of.len()], weights);
            let biases = graph.floats(&[of.len()], of.map(|neuron| network.of(neuron)[0]).collect());
            graph.apply("Gemm", &[values, &weights, &biases], None)
        };
        for neuron in (0..shape.hidden).filter(|neuron| used[shape.first_hidden() + neuron]) {
            let sum = sums(self, &values, &sources, neuron..neuron + 1);
            let value = if neurons.activation == Activation::Tanh {
                self.apply("Tanh", &[&sum], None)
            } else {
                self.logistic(&sum)
            };
            values = self.apply("Concat", &[&values, &value], Some(("axis", 1)));
            sources.push(shape.first_hidden() + neuron);
        }
        let sums = sums(self, &values, &sources, shape.hidden..shape.neurons());
        if neurons.output == Output::Softmax {
            return self.apply("Softmax", &[&sums], Some(("axis", 1)));
        }
        let (outputs, ones) = (self.logistic(&sums), self.floats(&[shape.outputs, 1], vec![1.0; shape.outputs]));
        let total = self.apply("MatMul", &[&outputs, &ones], None);
        self.apply("Div", &[&outputs, &total], None)
    }
}

fn graph(model: &NeuralModel, schema: &Schema) -> wire::Graph {
    let mut graph = wire::Graph { name: "eciton".into(), ..Default::default() };
    let (mut numeric, mut ramps) = (0, Vec::new());
    for input in &model.encoding.0 {
        if let Input::Number { mean, ramps: own, factor } = input {
            let factor = factor.unwrap_or(1.0);
            ramps.extend(own.iter().map(|&ramp| ColumnRamp { column: numeric, factor, mean: *mean, ramp }));
            numeric += 1;
        }
    }
    graph.inputs.extend((numeric > 0).then(|| port("numeric", FLOAT, numeric)));
    let mut parts = Vec::from_iter((!ramps.is_empty()).then(|| graph.numbers(&ramps)));
    let nominal: Vec<&Vec<String>> =
        schema.attributes.iter().filter_map(|attribute| attribute.values.as_ref()).collect();
    graph.inputs.extend((!nominal.is_empty()).then(|| port("nominal", STRING, nominal.len())));
    parts.extend(
        nominal
            .iter()
            .enumerate()
            .filter(|(_, values)| !values.is_empty())
            .map(|(column, values)| graph.one_hot(column, values)),
    );
    let inputs = graph.apply("Concat", &Vec::from_iter(parts.iter().map(String::as_str)), Some(("axis", 1)));

    let origins = model.input_origins();
    let mut sources: Vec<usize> = (1..=origins.len()).collect();
    sources.sort_by_key(|source| origins[source - 1].1.is_some());
    let votes: Vec<String> = model
        .networks
        .iter()
        .map(|network| graph.network(network, model.neurons, inputs.clone(), sources.clone()))
        .collect();
    graph.apply("Mean", &Vec::from_iter(votes.iter().map(String::as_str)), None);
    graph.nodes.last_mut().expect("it was just added").output = "probabilities".into();
    graph.outputs.push(port("probabilities", FLOAT, schema.classes.names.len()));
    graph
}

/// `None` if the model is not made of networks. The metadata names the columns of each input, and the classes.
pub fn to_onnx(model: &Model) -> Option<Vec<u8>> {
    let Body::Networks(neural) = &model.model else { return None };
    let names = |is_nominal: bool| {
        model
            .schema
            .attributes
            .iter()
            .filter(move |each| each.values.is_some() == is_nominal)
            .map(|each| each.name.clone())
    };
    let lists = [
        ("numeric", names(false).collect()),
        ("nominal", names(true).collect()),
        ("classes", model.classes().to_vec()),
    ];
    let onnx = wire::Model {
        ir_version: 8,
        producer: "Eciton".into(),
        producer_version: VERSION.into(),
        graph: Some(graph(neural, &model.schema)),
        operator_sets: [("", 13), (MACHINE_LEARNING, 1)]
            .map(|(domain, version)| wire::OperatorSet { domain: domain.into(), version })
            .to_vec(),
        metadata: lists
            .map(|(key, list)| wire::Property { key: key.into(), value: serde_json::Value::from(list).to_string() })
            .to_vec(),
    };
    Some(onnx.encode_to_vec())
}
