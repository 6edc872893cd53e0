//! Networks as ONNX graphs, with their scaling and one-hot encoding.

use std::collections::BTreeMap;

use eciton_colony::{Invalid, ensure};
use eciton_data::Schema;
use eciton_learn::description::{Activation, Form, Input, Network, Neuron, Scaling};
use eciton_learn::{ModelFile, VERSION};
use onnx_rs::ast::{
    self, Attribute, AttributeType, DataType, Dimension, Node, OpType, OperatorSetId, StringStringEntry, TensorProto,
    TensorShape, TensorShapeDimension, TensorTypeProto, TypeProto, TypeValue, ValueInfo,
};
use typed_arena::Arena;

const MACHINE_LEARNING: &str = "ai.onnx.ml";
const BY_COLUMN: Option<(&str, i64)> = Some(("axis", 1));

/// Rows by `width`.
fn port(name: &str, elem_type: DataType, width: usize) -> ValueInfo<'_> {
    let dimension = |value| TensorShapeDimension { value, denotation: "" };
    let dim = [Dimension::Param("rows"), Dimension::Value(width as i64)].map(dimension).to_vec();
    let tensor = TypeValue::Tensor(TensorTypeProto { elem_type, shape: Some(TensorShape { dim }) });
    ValueInfo { name, r#type: Some(TypeProto { value: Some(tensor), denotation: "" }), ..Default::default() }
}

/// A matrix in the graph, with a row for each row of data.
#[derive(Clone)]
struct Sources<'a> {
    name: &'a str,
    width: usize,
    /// The column of each of a network's sources so far.
    columns: Vec<usize>,
}

/// Each method returns the name of the value that it adds.
struct Builder<'a> {
    graph: ast::Graph<'a>,
    names: &'a Arena<String>,
    schema: &'a Schema,
    /// Each attribute's column in the port `numeric` or `nominal`.
    port_columns: Vec<i64>,
    /// The inputs of the last network, which the next member of a committee may share.
    encoded: Option<(Vec<Input>, Sources<'a>)>,
}

impl<'a> Builder<'a> {
    fn constant<T>(
        &mut self,
        tensor: fn(&'a str, Vec<i64>, Vec<T>) -> TensorProto<'a>,
        shape: &[usize],
        values: Vec<T>,
    ) -> &'a str {
        let name: &str = self.names.alloc(format!("c{}", self.graph.initializer.len()));
        self.graph.initializer.push(tensor(name, shape.iter().map(|&size| size as i64).collect(), values));
        name
    }

    fn floats(&mut self, shape: &[usize], values: Vec<f32>) -> &'a str {
        self.constant(TensorProto::from_f32, shape, values)
    }

    fn apply(&mut self, op_type: OpType<'a>, inputs: &[&'a str], attribute: Option<(&'a str, i64)>) -> &'a str {
        let name: &str = self.names.alloc(format!("v{}", self.graph.node.len()));
        let attribute =
            attribute.map(|(name, i)| Attribute { name, i, r#type: AttributeType::Int, ..Default::default() });
        let (input, output, attribute) = (inputs.to_vec(), vec![name], Vec::from_iter(attribute));
        self.graph.node.push(Node { input, output, op_type, attribute, ..Default::default() });
        name
    }

    fn last_node(&mut self) -> &mut Node<'a> {
        self.graph.node.last_mut().expect("one was just added")
    }

    /// Scales in double precision, as the model does. NaN is a missing value.
    fn numbers(&mut self, inputs: &[(usize, Scaling)]) -> &'a str {
        let mut each = |part: fn(&Scaling) -> f64| {
            self.constant(TensorProto::from_f64, &[inputs.len()], inputs.iter().map(|input| part(&input.1)).collect())
        };
        let (factor, fill) = (each(|scaling| scaling.factor), each(|scaling| scaling.missing));
        let steps = [
            (OpType::Sub, each(|scaling| scaling.offset)),
            (OpType::Mul, each(|scaling| scaling.scale)),
            (OpType::Min, each(|scaling| scaling.bound)),
            (OpType::Max, each(|scaling| -scaling.bound)),
        ];
        let columns = inputs.iter().map(|input| self.port_columns[input.0]).collect();
        let columns = self.constant(TensorProto::from_i64, &[inputs.len()], columns);
        let numbers = self.apply(OpType::Gather, &["numeric", columns], BY_COLUMN);
        let missing = self.apply(OpType::IsNaN, &[numbers], None);
        let wide = self.apply(OpType::Cast, &[numbers], Some(("to", DataType::Double as i64)));
        let wide = self.apply(OpType::Mul, &[wide, factor], None);
        let filled = self.apply(OpType::Where, &[missing, fill, wide], None);
        let scaled = steps.into_iter().fold(filled, |value, (step, operand)| self.apply(step, &[value, operand], None));
        self.apply(OpType::Cast, &[scaled], Some(("to", DataType::Float as i64)))
    }

    /// Text that is none of the values gives all zeros, as a missing value does.
    fn one_hot(&mut self, attribute: usize, values: &'a [String]) -> &'a str {
        let column = self.constant(TensorProto::from_i64, &[], vec![self.port_columns[attribute]]);
        let text = self.apply(OpType::Gather, &["nominal", column], BY_COLUMN);
        let encoded = self.apply(OpType::Custom("OneHotEncoder"), &[text], Some(("zeros", 1)));
        let (node, strings) = (self.last_node(), values.iter().map(String::as_bytes).collect());
        node.domain = MACHINE_LEARNING;
        node.attribute.push(Attribute {
            name: "cats_strings",
            strings,
            r#type: AttributeType::Strings,
            ..Default::default()
        });
        encoded
    }

    /// The scaled numbers come first, and then all values of each nominal attribute that is used.
    fn encode(&mut self, inputs: &[Input]) -> Result<Sources<'a>, Invalid> {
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
                parts.push(self.one_hot(attribute, values));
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
    fn logistic(&mut self, sum: &'a str) -> &'a str {
        let [low, high, one] = [-30.0, 30.0, 1.0].map(|number| self.floats(&[], vec![number]));
        let clipped = self.apply(OpType::Clip, &[sum, low, high], None);
        let negated = self.apply(OpType::Neg, &[clipped], None);
        let power = self.apply(OpType::Exp, &[negated], None);
        let below = self.apply(OpType::Add, &[power, one], None);
        self.apply(OpType::Reciprocal, &[below], None)
    }

    /// The weighted sums of some neurons.
    fn sums(&mut self, sources: &Sources<'a>, neurons: &[Neuron]) -> &'a str {
        let mut weights = vec![0.0; sources.width * neurons.len()];
        for (place, neuron) in neurons.iter().enumerate() {
            for &(source, weight) in &neuron.incoming {
                weights[sources.columns[source] * neurons.len() + place] += weight;
            }
        }
        let weights = self.floats(&[sources.width, neurons.len()], weights);
        let biases = self.floats(&[neurons.len()], neurons.iter().map(|neuron| neuron.bias).collect());
        self.apply(OpType::Gemm, &[sources.name, weights, biases], None)
    }

    fn network(&mut self, network: &Network) -> Result<&'a str, Invalid> {
        let mut sources = self.encode(&network.inputs)?;
        for (neuron, &is_used) in network.hidden.iter().zip(&network.used_sources()[network.inputs.len()..]) {
            if is_used {
                let sum = self.sums(&sources, std::slice::from_ref(neuron));
                let is_tanh = network.hidden_activation == Activation::Tanh;
                let value = if is_tanh { self.apply(OpType::Tanh, &[sum], None) } else { self.logistic(sum) };
                sources.name = self.apply(OpType::Concat, &[sources.name, value], BY_COLUMN);
                sources.width += 1;
            }
            // No neuron that is exported reads the column of one that is not.
            sources.columns.push(sources.width - 1);
        }
        let (sums, classes) = (self.sums(&sources, &network.outputs), network.outputs.len());
        if network.output_activation == Activation::Softmax {
            return Ok(self.apply(OpType::Softmax, &[sums], BY_COLUMN));
        }
        let (outputs, ones) = (self.logistic(sums), self.floats(&[classes, 1], vec![1.0; classes]));
        let total = self.apply(OpType::MatMul, &[outputs, ones], None);
        Ok(self.apply(OpType::Div, &[outputs, total], None))
    }

    fn probabilities(&mut self, form: Form<'_>, kind: &str) -> Result<&'a str, Invalid> {
        match form {
            Form::Network(network) => self.network(&network),
            Form::Mean(parts) => {
                let votes = (0..parts.count).map(|part| self.probabilities(parts.get(part, self.schema)?, kind));
                let votes = votes.collect::<Result<Vec<_>, _>>()?;
                Ok(self.apply(OpType::Mean, &votes, None))
            }
            Form::Text(_) => Err(Invalid(format!("only networks export to ONNX, and `{kind}` makes none"))),
            Form::Constant(_) | Form::Rules(_) | Form::Tree(_) | Form::ClassTrees(_) => {
                Err(Invalid(format!("only networks export to ONNX; `{kind}` exports to .svg and .dot")))
            }
        }
    }
}

/// Fails unless the model is made of networks. The metadata names the columns of each port, and the classes.
pub fn to_onnx(model: &ModelFile) -> Result<Vec<u8>, Invalid> {
    let (schema, names) = (&model.schema, &Arena::new());
    let (mut numeric, mut nominal, mut port_columns) = (Vec::new(), Vec::new(), Vec::new());
    for attribute in &schema.attributes {
        let port = if attribute.values.is_some() { &mut nominal } else { &mut numeric };
        port_columns.push(port.len() as i64);
        port.push(attribute.name.clone());
    }
    let ports = [("numeric", DataType::Float, numeric.len()), ("nominal", DataType::String, nominal.len())];
    let input = ports.into_iter().filter(|port| port.2 > 0).map(|(name, cells, width)| port(name, cells, width));
    let output = vec![port("probabilities", DataType::Float, model.classes().len())];
    let graph = ast::Graph { name: "eciton", input: input.collect(), output, ..Default::default() };
    let mut builder = Builder { graph, names, schema, port_columns, encoded: None };
    builder.probabilities(model.describe()?, &model.kind)?;
    builder.last_node().output = vec!["probabilities"];
    let lists = [("numeric", numeric), ("nominal", nominal), ("classes", model.classes().to_vec())];
    let entry = |(key, list)| StringStringEntry { key, value: names.alloc(serde_json::Value::from(list).to_string()) };
    Ok(onnx_rs::encode(&ast::Model {
        ir_version: 8,
        producer_name: "Eciton",
        producer_version: VERSION,
        graph: Some(builder.graph),
        opset_import: [("", 13), (MACHINE_LEARNING, 1)]
            .map(|(domain, version)| OperatorSetId { domain, version })
            .to_vec(),
        metadata_props: lists.map(entry).to_vec(),
        ..Default::default()
    }))
}
