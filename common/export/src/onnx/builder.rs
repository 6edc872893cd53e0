//! Adds constants and nodes to a graph.

use std::collections::BTreeMap;

use eciton_data::Schema;
use eciton_learn::description::Input;
use onnx_rs::ast::{self, Attribute, AttributeType, DataType, Node, OpType, TensorProto};
use typed_arena::Arena;

pub const MACHINE_LEARNING: &str = "ai.onnx.ml";
pub const BY_COLUMN: Option<(&str, i64)> = Some(("axis", 1));

pub fn integer(name: &str, i: i64) -> Attribute<'_> {
    Attribute { name, i, r#type: AttributeType::Int, ..Default::default() }
}

pub fn integers(name: &str, ints: Vec<i64>) -> Attribute<'_> {
    Attribute { name, ints, r#type: AttributeType::Ints, ..Default::default() }
}

pub fn strings<'a>(name: &'a str, texts: impl IntoIterator<Item = &'a str>) -> Attribute<'a> {
    let strings = texts.into_iter().map(str::as_bytes).collect();
    Attribute { name, strings, r#type: AttributeType::Strings, ..Default::default() }
}

/// Each method returns the name of the value that it adds.
pub struct Builder<'a> {
    pub graph: ast::Graph<'a>,
    pub names: &'a Arena<String>,
    pub schema: &'a Schema,
    /// Each attribute's column in the port `numeric` or `nominal`.
    pub port_columns: Vec<i64>,
    /// What each nominal attribute's text has been turned into.
    pub codes: BTreeMap<usize, &'a str>,
    /// All cells as a model reads them, once they are needed.
    pub cells: Option<&'a str>,
    /// The inputs of the last network, which the next member of a committee may share.
    pub encoded: Option<(Vec<Input>, Sources<'a>)>,
}

impl<'a> Builder<'a> {
    pub fn constant<T>(
        &mut self,
        tensor: fn(&'a str, Vec<i64>, Vec<T>) -> TensorProto<'a>,
        shape: &[usize],
        values: Vec<T>,
    ) -> &'a str {
        let name: &str = self.names.alloc(format!("c{}", self.graph.initializer.len()));
        self.graph.initializer.push(tensor(name, shape.iter().map(|&size| size as i64).collect(), values));
        name
    }

    pub fn floats(&mut self, shape: &[usize], values: Vec<f32>) -> &'a str {
        self.constant(TensorProto::from_f32, shape, values)
    }

    pub fn apply(&mut self, op_type: OpType<'a>, inputs: &[&'a str], attribute: Option<(&'a str, i64)>) -> &'a str {
        let name: &str = self.names.alloc(format!("v{}", self.graph.node.len()));
        let attribute = attribute.map(|(name, i)| integer(name, i));
        let (input, output, attribute) = (inputs.to_vec(), vec![name], Vec::from_iter(attribute));
        self.graph.node.push(Node { input, output, op_type, attribute, ..Default::default() });
        name
    }

    pub fn last_node(&mut self) -> &mut Node<'a> {
        self.graph.node.last_mut().expect("one was just added")
    }

    pub fn doubles(&mut self, shape: &[usize], values: Vec<f64>) -> &'a str {
        self.constant(TensorProto::from_f64, shape, values)
    }

    pub fn cast(&mut self, value: &'a str, to: DataType) -> &'a str {
        self.apply(OpType::Cast, &[value], Some(("to", to as i64)))
    }

    /// These columns of a matrix.
    pub fn columns(&mut self, matrix: &'a str, columns: impl IntoIterator<Item = usize>) -> &'a str {
        let columns = Vec::from_iter(columns.into_iter().map(|column| column as i64));
        let columns = self.constant(TensorProto::from_i64, &[columns.len()], columns);
        self.apply(OpType::Gather, &[matrix, columns], BY_COLUMN)
    }

    /// Applies an operator of the domain for machine learning.
    pub fn apply_learned(&mut self, operator: &'a str, input: &'a str, attributes: Vec<Attribute<'a>>) -> &'a str {
        let name = self.apply(OpType::Custom(operator), &[input], None);
        let node = self.last_node();
        (node.domain, node.attribute) = (MACHINE_LEARNING, attributes);
        name
    }
}

/// A matrix in the graph, with a row for each row of data.
#[derive(Clone)]
pub struct Sources<'a> {
    pub name: &'a str,
    pub(crate) width: usize,
    /// The column of each of a network's sources so far.
    pub columns: Vec<usize>,
}
