//! Adds constants and nodes to a graph.

use std::collections::BTreeMap;

use eciton_data::Schema;
use eciton_learn::description::Input;
use eciton_runs::ModelFile;
use onnx_rs::ast::{self, Attribute, AttributeType, DataType, Node, OpType, TensorProto};
use typed_arena::Arena;

pub const MACHINE_LEARNING: &str = "ai.onnx.ml";

/// Makes a tensor from its name, its shape and its values.
type MakeTensor<'a, T> = fn(&'a str, Vec<i64>, Vec<T>) -> TensorProto<'a>;

pub fn integer(name: &str, i: i64) -> Attribute<'_> {
    Attribute { name, i, r#type: AttributeType::Int, ..Default::default() }
}

/// A matrix in the graph, with a row for each row of data.
#[derive(Clone)]
pub struct Sources<'a> {
    pub name: &'a str,
    pub width: usize,
    /// The column of each of a network's sources so far.
    pub columns: Vec<usize>,
}

/// Each method returns the name of the value that it adds.
pub struct Builder<'a> {
    pub graph: ast::Graph<'a>,
    pub names: &'a Arena<String>,
    /// The parts of a blend.
    pub parts: &'a Arena<ModelFile>,
    pub schema: &'a Schema,
    pub read: Read<'a>,
}

/// What has been made of the attributes so far.
#[derive(Default)]
pub struct Read<'a> {
    /// Each attribute's column in the port `numeric` or `nominal`.
    pub port_columns: Vec<usize>,
    /// The numbers, with NaN wherever one is missing.
    pub numeric: Option<&'a str>,
    /// What each nominal attribute's text has been turned into.
    pub codes: BTreeMap<usize, &'a str>,
    /// All cells as a model reads them, once they are needed.
    pub cells: Option<&'a str>,
    /// The inputs of the last network, which the next member of a committee may share.
    pub encoded: Option<(Vec<Input>, Sources<'a>)>,
}

impl Read<'_> {
    pub fn new(schema: &Schema) -> Self {
        let mut counts = [0.., 0..];
        let columns = schema.attributes.iter().filter_map(|own| counts[usize::from(own.values.is_some())].next());
        Self { port_columns: columns.collect(), ..Self::default() }
    }
}

impl<'a> Builder<'a> {
    pub fn constant<T>(&mut self, tensor: MakeTensor<'a, T>, shape: &[usize], values: Vec<T>) -> &'a str {
        let name: &str = self.names.alloc(format!("c{}", self.graph.initializer.len()));
        self.graph.initializer.push(tensor(name, shape.iter().map(|&size| size as i64).collect(), values));
        name
    }

    pub fn floats(&mut self, shape: &[usize], values: Vec<f32>) -> &'a str {
        self.constant(TensorProto::from_f32, shape, values)
    }

    pub fn doubles(&mut self, shape: &[usize], values: Vec<f64>) -> &'a str {
        self.constant(TensorProto::from_f64, shape, values)
    }

    pub fn apply(&mut self, op_type: OpType<'a>, inputs: &[&'a str]) -> &'a str {
        self.apply_with(op_type, inputs, Vec::new())
    }

    /// Applies an operator along the axis of the columns.
    pub fn by_column(&mut self, op_type: OpType<'a>, inputs: &[&'a str]) -> &'a str {
        self.apply_with(op_type, inputs, vec![integer("axis", 1)])
    }

    pub fn apply_with(&mut self, op_type: OpType<'a>, inputs: &[&'a str], attribute: Vec<Attribute<'a>>) -> &'a str {
        let name: &str = self.names.alloc(format!("v{}", self.graph.node.len()));
        let (input, output) = (inputs.to_vec(), vec![name]);
        self.graph.node.push(Node { input, output, op_type, attribute, ..Node::default() });
        name
    }

    pub fn last_node(&mut self) -> &mut Node<'a> {
        self.graph.node.last_mut().expect("one was just added")
    }

    pub fn cast(&mut self, value: &'a str, to: DataType) -> &'a str {
        self.apply_with(OpType::Cast, &[value], vec![integer("to", to as i64)])
    }

    /// These columns of a matrix.
    pub fn columns(&mut self, matrix: &'a str, columns: impl IntoIterator<Item = usize>) -> &'a str {
        let columns = Vec::from_iter(columns.into_iter().map(|column| column as i64));
        let columns = self.constant(TensorProto::from_i64, &[columns.len()], columns);
        self.by_column(OpType::Gather, &[matrix, columns])
    }

    /// Applies each operation, with its double, to the result of the one before.
    ///
    /// Doubles are added by `Sum`. onnxruntime drops an `Add` or a `Sub` of a constant that is 0 as a 32-bit float.
    pub fn by_constants(&mut self, first: &'a str, steps: impl IntoIterator<Item = (OpType<'a>, f64)>) -> &'a str {
        steps.into_iter().fold(first, |value, (step, operand)| {
            let operand = self.doubles(&[], vec![operand]);
            self.apply(step, &[value, operand])
        })
    }

    /// For each row, the first column with its highest number.
    pub fn first_highest(&mut self, matrix: &'a str) -> &'a str {
        self.apply_with(OpType::ArgMax, &[matrix], vec![integer("axis", 1), integer("keepdims", 0)])
    }
}
