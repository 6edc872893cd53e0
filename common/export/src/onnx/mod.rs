//! A model as an ONNX graph.

mod builder;
mod cells;
mod columns;
mod links;
mod network;
mod rules;
mod trees;

use eciton_data::{Scale, Unit};
use eciton_learn::description::{Combination, Ensemble, Form, Mix, Prediction};
use eciton_learn::{Invalid, VERSION, ensure};
use eciton_runs::ModelFile;
use eciton_stats::Threshold;
use itertools::Itertools;
use onnx_rs::ast::{
    self, DataType, Dimension, OpType, OperatorSetId, StringStringEntry, TensorProto, TensorShape,
    TensorShapeDimension, TensorTypeProto, TypeProto, TypeValue, ValueInfo,
};
use typed_arena::Arena;

use crate::summed::Summed;
use crate::votes::Votes;
use builder::{Builder, MACHINE_LEARNING, Read};
use trees::{Amounts, TreeLists};

/// Rows by `width`, or only rows.
fn port(name: &str, elem_type: DataType, width: Option<usize>) -> ValueInfo<'_> {
    let sizes = [Dimension::Param("rows")].into_iter().chain(width.map(|width| Dimension::Value(width as i64)));
    let dim = sizes.map(|value| TensorShapeDimension { value, denotation: "" }).collect();
    let tensor = TypeValue::Tensor(TensorTypeProto { elem_type, shape: Some(TensorShape { dim }) });
    ValueInfo { name, r#type: Some(TypeProto { value: Some(tensor), denotation: "" }), ..Default::default() }
}

impl<'a> Builder<'a> {
    /// A model's probabilities or its number, as doubles.
    fn outputs(&mut self, form: Form<'_>, model: &'a ModelFile) -> Result<&'a str, Invalid> {
        let schema = self.schema;
        // All but networks are computed in double precision, since a cut may lie between two numbers with the same 32
        // bits.
        Ok(match form {
            Form::Text(_) => {
                return Err(Invalid(format!("`{}` describes its model as text, which cannot be exported", model.kind)));
            }
            Form::Network(network) => {
                let outputs = self.network(&network)?;
                self.cast(outputs, DataType::Double)
            }
            Form::Rules(ref rules) if let Some(list) = rules.as_list() => self.list(&list),
            Form::Rules(rules) => self.votes(&Votes::of_set(&rules, schema)),
            Form::Tree(tree) if !tree.is_binary() => self.votes(&Votes::of_tree(&tree, schema)),
            Form::Tree(tree) => {
                let mut lists = TreeLists::default();
                lists.add(&tree, |leaf| share_of_mean(leaf, 1, model))?;
                self.mean_of_trees(lists, model.scale)
            }
            Form::Card(card) => self.card(card),
            Form::Ensemble(parts) if let Some(trees) = parts.class_trees(schema) => self.class_trees(&trees)?,
            Form::Ensemble(ref parts) if let Some(summed) = Summed::of(parts, model) => {
                self.summed(summed, model.scale.map_or(1.0, Scale::unit))?
            }
            Form::Ensemble(Ensemble { combination: Combination::Blend(_, mix), .. }) => {
                let parts = &*self.parts.alloc_extend(model.parts());
                let outputs: Vec<_> = parts.iter().map(|part| self.outputs(part.describe()?, part)).try_collect()?;
                self.mixed(&outputs, &mix)
            }
            Form::Ensemble(members) => self.mean(&members, model)?,
            Form::WithColumns(own) => self.of_columns(own.columns, model.of_columns())?,
        })
    }

    /// All binary trees among the parts share one operator.
    fn mean(&mut self, parts: &Ensemble<'_>, model: &'a ModelFile) -> Result<&'a str, Invalid> {
        let (mut lists, mut others) = (TreeLists::default(), Vec::new());

        for part in 0..parts.count {
            match parts.get(part, self.schema)? {
                Form::Tree(tree) if tree.is_binary() => {
                    lists.add(&tree, |leaf| share_of_mean(leaf, parts.count, model))?
                }
                other => others.push(self.outputs(other, model)?),
            }
        }
        if others.is_empty() {
            return Ok(self.mean_of_trees(lists, model.scale));
        }
        ensure(others.len() == parts.count, "the parts of the model are not all of one sort")?;
        Ok(self.mixed(&others, &Mix::even(others.len())))
    }

    fn mean_of_trees(&mut self, lists: TreeLists, scale: Option<Scale>) -> &'a str {
        let cells = self.cells();
        let sums = self.sums_of_trees(lists, cells, self.schema.outputs());
        let steps = scale.into_iter().flat_map(|scale| [(OpType::Mul, scale.deviation), (OpType::Sum, scale.mean)]);
        self.by_constants(sums, steps)
    }

    /// Adds the output `prediction`. The positive class gets 2 more if it reaches the threshold, and otherwise 2 less.
    fn prediction(&mut self, Threshold { positive, least }: Threshold) {
        let names = self.schema.class_names();
        let (own, least) = (self.columns("probabilities", [positive]), self.floats(&[], vec![least as f32]));
        let reaches = self.apply(OpType::GreaterOrEqual, &[own, least]);
        let of_positive = |change| (0..names.len()).map(|class| if class == positive { change } else { 0.0 }).collect();
        let [more, less] = [2.0, -2.0].map(|change| self.floats(&[names.len()], of_positive(change)));
        let changes = self.apply(OpType::Where, &[reaches, more, less]);
        let changed = self.apply(OpType::Add, &["probabilities", changes]);
        let class = self.first_highest(changed);
        let names =
            self.constant(TensorProto::from_strings, &[names.len()], names.iter().map(String::as_bytes).collect());
        self.apply(OpType::Gather, &[names, class]);
        self.last_node().output = vec!["prediction"];
        self.graph.output.push(port("prediction", DataType::String, None));
    }
}

/// What a leaf adds to each output of the mean of so many trees. Their sum has 32 bits, so a number is summed in
/// deviations from its mean.
fn share_of_mean(leaf: &Prediction, trees: usize, model: &ModelFile) -> Amounts {
    let part = |output: f64| model.scale.map_or(output, |scale| scale.standard(output)) / trees as f64;
    leaf.probabilities(&model.schema).into_iter().map(part).enumerate().filter(|pair| pair.1 != 0.0).collect()
}

/// The metadata names the columns of each port, and the classes or the numeric target.
pub fn to_onnx(model: &ModelFile) -> Result<Vec<u8>, Invalid> {
    let (schema, names) = (&model.schema, &Arena::new());
    let (mut numeric, mut nominal, parts) = (Vec::new(), Vec::new(), &Arena::new());
    for attribute in &schema.attributes {
        let port = if attribute.values.is_some() { &mut nominal } else { &mut numeric };

        port.push(attribute.name.clone());
    }
    // Patterns came with version 20, so a graph with no text runs on older runtimes too.
    let (ir_version, version) = if nominal.is_empty() { (8, 13) } else { (9, 20) };
    let ports = [("numeric", DataType::Double, numeric.len()), ("nominal", DataType::String, nominal.len())];
    let input = ports.into_iter().filter(|port| port.2 > 0).map(|(name, cells, width)| port(name, cells, Some(width)));
    let (name, cells, outputs) = match model.scale {
        Some(_) => ("prediction", DataType::Double, "target"),
        None => ("probabilities", DataType::Float, "classes"),
    };
    let output = vec![port(name, cells, Some(schema.outputs()))];
    let graph = ast::Graph { name: "eciton", input: input.collect(), output, ..Default::default() };
    let mut builder = Builder { graph, names, parts, schema, read: Read::new(schema) };
    let doubles = builder.outputs(model.describe()?, model)?;
    builder.cast(doubles, cells);
    builder.last_node().output = vec![name];
    model.threshold().into_iter().for_each(|threshold| builder.prediction(threshold));
    let units = schema
        .attributes
        .iter()
        .filter(|own| own.values.is_none())
        .map(|own| own.unit.as_ref().map_or("", Unit::name).into());
    let lists =
        [("numeric", numeric), ("units", units.collect()), ("nominal", nominal), (outputs, model.classes().to_vec())];
    let entry = |(key, list)| StringStringEntry { key, value: names.alloc(serde_json::Value::from(list).to_string()) };
    let sets = [("", version), (MACHINE_LEARNING, 3)];
    Ok(onnx_rs::encode(&ast::Model {
        ir_version,
        producer_name: "Eciton",
        producer_version: VERSION,
        graph: Some(builder.graph),
        opset_import: Vec::from(sets.map(|(domain, version)| OperatorSetId { domain, version })),
        metadata_props: lists.map(entry).to_vec(),
        ..Default::default()
    }))
}
