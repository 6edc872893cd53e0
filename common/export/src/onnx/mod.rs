//! A model as an ONNX graph.

mod builder;
mod cells;
mod layered;
mod network;
mod rules;
mod trees;
mod votes;

use std::collections::BTreeMap;

use eciton_data::Scale;
use eciton_learn::description::{Form, Node, Prediction, Rule};
use eciton_learn::{Invalid, VERSION, ensure};
use eciton_runs::ModelFile;
use eciton_stats::Threshold;
use onnx_rs::ast::{
    self, DataType, Dimension, OpType, OperatorSetId, StringStringEntry, TensorProto, TensorShape,
    TensorShapeDimension, TensorTypeProto, TypeProto, TypeValue, ValueInfo,
};
use typed_arena::Arena;

use crate::votes::Votes;
use builder::{Builder, MACHINE_LEARNING};
use trees::Ensemble;

/// Rows by `width`, or only rows.
fn port(name: &str, elem_type: DataType, width: Option<usize>) -> ValueInfo<'_> {
    let sizes = [Dimension::Param("rows")].into_iter().chain(width.map(|width| Dimension::Value(width as i64)));
    let dim = sizes.map(|value| TensorShapeDimension { value, denotation: "" }).collect();
    let tensor = TypeValue::Tensor(TensorTypeProto { elem_type, shape: Some(TensorShape { dim }) });
    ValueInfo { name, r#type: Some(TypeProto { value: Some(tensor), denotation: "" }), ..Default::default() }
}

const MIXED: &str = "the parts of the model are not all of one sort";

impl<'a> Builder<'a> {
    /// The operator `Mean` takes no doubles, and a number is one.
    fn mean(&mut self, votes: &[&'a str]) -> &'a str {
        if self.schema.target().is_number() {
            self.mean_of_doubles(votes)
        } else {
            self.apply(OpType::Mean, votes, None)
        }
    }

    fn mean_of_doubles(&mut self, votes: &[&'a str]) -> &'a str {
        let sum = self.apply(OpType::Sum, votes, None);
        self.by_constants(sum, [(OpType::Div, votes.len() as f64)])
    }

    /// Probabilities are in single precision.
    fn networks(&mut self, form: Form<'_>) -> Result<&'a str, Invalid> {
        match form {
            Form::Network(network) => self.network(&network),
            Form::Layered(network) => self.layered(&network),
            Form::Mean(parts) => {
                let votes = (0..parts.count).map(|part| self.networks(parts.get(part, self.schema)?));
                let votes = votes.collect::<Result<Vec<_>, _>>()?;
                Ok(self.mean(&votes))
            }
            _ => Err(Invalid(MIXED.into())),
        }
    }

    /// Any other model, in double precision, since a cut may lie between two numbers that have the same 32 bits.
    fn others(&mut self, form: Form<'_>, cells: &'a str, scale: Option<Scale>) -> Result<&'a str, Invalid> {
        let (schema, mut ensemble, mut votes) = (self.schema, Ensemble::default(), Vec::new());
        let mut add = |nodes: &[Node], trees: usize| {
            // The sum of the trees has 32 bits, so a number is summed in deviations from its mean.
            let part = |share: f64| scale.map_or(share, |scale| scale.standard(share)) / trees as f64;
            let shares = |leaf: &Prediction| leaf.probabilities(schema).into_iter().map(part);
            ensemble.add(nodes, |leaf| shares(leaf).enumerate().filter(|pair| pair.1 != 0.0).collect())
        };
        match form {
            Form::Text(_) | Form::Network(_) | Form::Layered(_) | Form::Blend(..) => return Err(Invalid(MIXED.into())),
            Form::Constant(shares) => return Ok(self.list(cells, &[Rule::new([], Prediction::new(shares, 0))])),
            Form::Rules(rules) => return Ok(self.list(cells, &rules)),
            Form::RuleSet(set) if let Some(rules) = set.as_list() => return Ok(self.list(cells, &rules)),
            Form::RuleSet(set) => return Ok(self.votes(cells, &Votes::of_set(set))),
            Form::Multiway(tree) => return Ok(self.votes(cells, &Votes::of_tree(tree, schema))),
            Form::Card(card) => return Ok(self.card(cells, card)),
            Form::ClassTrees(trees) => return self.class_trees(cells, &trees),
            Form::Tree(nodes) => add(&nodes, 1)?,
            Form::Mean(parts) => {
                for part in 0..parts.count {
                    match parts.get(part, schema)? {
                        Form::Tree(nodes) => add(&nodes, parts.count)?,
                        other => votes.push(self.others(other, cells, scale)?),
                    }
                }
                if !votes.is_empty() {
                    ensure(votes.len() == parts.count, MIXED)?;
                    return Ok(self.mean_of_doubles(&votes));
                }
            }
        }
        let sums = self.sums_of_trees(cells, ensemble, schema.class_names().len());
        let steps = scale.into_iter().flat_map(|scale| [(OpType::Mul, scale.deviation), (OpType::Sum, scale.mean)]);
        Ok(self.by_constants(sums, steps))
    }

    /// Of any model, in single precision; or its number, in double.
    fn probabilities(&mut self, form: Form<'_>, model: &ModelFile) -> Result<&'a str, Invalid> {
        if let Form::Blend(_, parts) = form {
            let votes = (0..parts.count).map(|part| self.probabilities(parts.get(part, self.schema)?, model));
            let votes = votes.collect::<Result<Vec<_>, _>>()?;
            return Ok(self.mean(&votes));
        }
        if is_of_networks(&form, model)? {
            return self.networks(form);
        }
        let cells = self.cells();
        let shares = self.others(form, cells, model.scale)?;
        Ok(if model.scale.is_some() { shares } else { self.cast(shares, DataType::Float) })
    }

    /// Adds the output `prediction`. The positive class gets 2 more if it reaches the threshold, and otherwise 2 less.
    fn prediction(&mut self, Threshold { positive, least }: Threshold) {
        let names = self.schema.class_names();
        let (own, least) = (self.columns("probabilities", [positive]), self.floats(&[], vec![least as f32]));
        let reaches = self.apply(OpType::GreaterOrEqual, &[own, least], None);
        let [more, less] = [2.0, -2.0].map(|change| {
            self.floats(
                &[names.len()],
                (0..names.len()).map(|class| if class == positive { change } else { 0.0 }).collect(),
            )
        });
        let changes = self.apply(OpType::Where, &[reaches, more, less], None);
        let changed = self.apply(OpType::Add, &["probabilities", changes], None);
        let class = self.first_highest(changed);
        let names =
            self.constant(TensorProto::from_strings, &[names.len()], names.iter().map(String::as_bytes).collect());
        self.apply(OpType::Gather, &[names, class], None);
        self.last_node().output = vec!["prediction"];
        self.graph.output.push(port("prediction", DataType::String, None));
    }
}

fn is_of_networks(form: &Form<'_>, model: &ModelFile) -> Result<bool, Invalid> {
    match form {
        Form::Text(_) => {
            Err(Invalid(format!("`{}` describes its model as text, which cannot be exported", model.kind)))
        }
        Form::Mean(parts) => is_of_networks(&parts.get(0, &model.schema)?, model),
        other => Ok(matches!(other, Form::Network(_) | Form::Layered(_))),
    }
}

/// The metadata names the columns of each port, and the classes or the numeric target.
pub fn to_onnx(model: &ModelFile) -> Result<Vec<u8>, Invalid> {
    let (schema, names) = (&model.schema, &Arena::new());
    let (mut numeric, mut nominal, mut port_columns) = (Vec::new(), Vec::new(), Vec::new());
    for attribute in &schema.attributes {
        let port = if attribute.values.is_some() { &mut nominal } else { &mut numeric };
        port_columns.push(port.len() as i64);
        port.push(attribute.name.clone());
    }
    let form = model.describe()?;
    let classes = model.classes().len();
    // Patterns came with version 20, so a graph with no text runs on older runtimes too.
    let (ir_version, version) = if nominal.is_empty() { (8, 13) } else { (9, 20) };
    let ports = [("numeric", DataType::Double, numeric.len()), ("nominal", DataType::String, nominal.len())];
    let input = ports.into_iter().filter(|port| port.2 > 0).map(|(name, cells, width)| port(name, cells, Some(width)));
    let (name, cells, outputs) = match model.scale {
        Some(_) => ("prediction", DataType::Double, "target"),
        None => ("probabilities", DataType::Float, "classes"),
    };
    let output = vec![port(name, cells, Some(classes))];
    let graph = ast::Graph { name: "eciton", input: input.collect(), output, ..Default::default() };
    let mut builder = Builder { graph, names, schema, port_columns, codes: BTreeMap::new(), encoded: None };
    builder.probabilities(form, model)?;
    builder.last_node().output = vec![name];
    model.threshold().into_iter().for_each(|threshold| builder.prediction(threshold));
    let lists = [("numeric", numeric), ("nominal", nominal), (outputs, model.classes().to_vec())];
    let entry = |(key, list)| StringStringEntry { key, value: names.alloc(serde_json::Value::from(list).to_string()) };
    Ok(onnx_rs::encode(&ast::Model {
        ir_version,
        producer_name: "Eciton",
        producer_version: VERSION,
        graph: Some(builder.graph),
        opset_import: [("", version), (MACHINE_LEARNING, 3)]
            .map(|(domain, version)| OperatorSetId { domain, version })
            .to_vec(),
        metadata_props: lists.map(entry).to_vec(),
        ..Default::default()
    }))
}
