//! Networks, trees and rule lists as graphs, from left to right, in SVG or DOT.

use eciton_data::Schema;
use eciton_neural::{Network, NeuralModel};
use eciton_rules::{Counts, Node, RuleList, RuleModel, Tree};
use eciton_study::{Body, Model};

use super::text;
use crate::svg::{INK, Point, Svg, width};

const ROW: f64 = 26.0;

struct Vertex {
    label: String,
    column: usize,
    row: f64,
}

enum Link {
    Weight(f32),
    Branch(&'static str),
}

#[derive(Default)]
pub struct Drawing {
    title: String,
    vertices: Vec<Vertex>,
    edges: Vec<(usize, usize, Link)>,
    is_network: bool,
    is_whole_in_text: bool,
}

fn colour(weight: f32) -> &'static str {
    if weight < 0.0 { "#d55e00" } else { "#0072b2" }
}

impl Drawing {
    /// `part` picks a committee's member, or one of a model's trees; `None` if there is no such part.
    pub fn new(model: &Model, part: usize) -> Option<Self> {
        let (schema, classes) = (&model.schema, &model.schema.classes);
        let mut drawing = Self {
            title: format!("{} for {}", model.algorithm, schema.target_name),
            is_whole_in_text: true,
            ..Self::default()
        };
        match &model.model {
            Body::Networks(neural) => drawing.network(neural, neural.networks.get(part)?, schema),
            Body::Rules(RuleModel::ClassTrees(trees)) => {
                drawing.title += &format!(": {}", classes.describe(trees.get(part)?.class as usize));
                drawing.tree(&trees[part].tree, schema, text::share);
            }
            Body::Rules(RuleModel::Committee(committee)) => {
                drawing.tree(committee.members.get(part)?, schema, |rows| {
                    let counts = committee.labels.select(rows).counts(classes.names.len());
                    text::leaf(&Counts::from_dense(rows.len(), counts), classes)
                })
            }
            _ if part > 0 => return None,
            Body::Rules(RuleModel::Tree(tree)) => {
                drawing.tree(tree, schema, |counts| text::leaf(counts, classes));
                drawing.is_whole_in_text = tree.0.len() == 1;
            }
            Body::Rules(RuleModel::List(list)) => drawing.list(list, schema),
            Body::Prior(shares) => drop(drawing.add(text::consequent(shares, classes), 0, 0.0)),
        }
        Some(drawing)
    }

    /// Whether it is worth showing beside the model in words.
    pub(crate) fn adds_to_text(&self) -> bool {
        self.is_network || !self.is_whole_in_text
    }

    fn add(&mut self, label: String, column: usize, row: f64) -> usize {
        self.vertices.push(Vertex { label, column, row });
        self.vertices.len() - 1
    }

    /// Only what has a path to an output is drawn.
    fn network(&mut self, model: &NeuralModel, network: &Network, schema: &Schema) {
        let (shape, used) = (network.shape, network.used_sources());
        let input = |(attribute, value): (usize, Option<usize>)| {
            let attribute = &schema.attributes[attribute];
            let value = attribute
                .values
                .as_ref()
                .zip(value)
                .map_or_else(String::new, |(values, value)| format!(" = {}", values[value]));
            (0, format!("{}{value}", attribute.name))
        };
        let hidden = (1..=shape.hidden).map(|number| (1, format!("h{number}")));
        let all = model
            .input_origins()
            .into_iter()
            .map(input)
            .chain(hidden)
            .chain(schema.classes.names.iter().map(|name| (2, name.clone())));
        let (mut vertex_of, mut heights) = (vec![0; shape.first_hidden() + shape.neurons()], [0.0; 3]);
        for (source, (column, label)) in (1..).zip(all).filter(|&(source, _)| used.get(source) != Some(&false)) {
            vertex_of[source] = self.add(label, column, heights[column] + 0.5);
            heights[column] += 1.0;
        }
        let tallest = heights.into_iter().fold(0.0, f64::max);
        self.vertices.iter_mut().for_each(|vertex| vertex.row = vertex.row * tallest / heights[vertex.column] - 0.5);
        for neuron in (0..shape.neurons()).filter(|neuron| used.get(shape.first_hidden() + neuron) != Some(&false)) {
            let to = vertex_of[shape.first_hidden() + neuron];
            self.edges
                .extend(network.incoming(neuron).map(|(source, weight)| (vertex_of[source], to, Link::Weight(weight))));
        }
        self.is_network = true;
    }

    fn tree<L>(&mut self, tree: &Tree<L>, schema: &Schema, leaf: impl Fn(&L) -> String) {
        for (index, (node, depth)) in tree.0.iter().zip(tree.depths()).enumerate() {
            match *node {
                Node::Leaf(ref content) => drop(self.add(leaf(content), depth, 0.0)),
                Node::Split(condition, missing, yes) => {
                    self.add(text::term(condition, true, schema), depth, 0.0);
                    let [passes, fails] = if missing { ["yes, ?", "no"] } else { ["yes", "no, ?"] };
                    self.edges.extend([(index, yes, Link::Branch(passes)), (index, yes + 1, Link::Branch(fails))]);
                }
            }
        }
        // One node a line, as in an outline, so that long labels cannot collide.
        let (mut stack, mut row) = (vec![0], 0.0);
        while let Some(index) = stack.pop() {
            (self.vertices[index].row, row) = (row, row + 1.0);
            if let Node::Split(_, _, yes) = tree.0[index] {
                stack.extend([yes + 1, yes]);
            }
        }
    }

    fn list(&mut self, list: &RuleList, schema: &Schema) {
        for (index, rule) in list.rules.iter().enumerate() {
            let test = self.add(text::antecedent(rule, schema), 0, 2.0 * index as f64);
            let then = self.add(text::conclusion(list, index, &schema.classes), 1, 2.0 * index as f64 + 1.0);
            self.edges.push((test, then, Link::Branch("then")));
            self.edges.extend(test.checked_sub(2).map(|before| (before, test, Link::Branch(""))));
        }
    }

    fn strength(&self) -> impl Fn(f32) -> f32 {
        let sizes = self.edges.iter().map(|edge| if let Link::Weight(weight) = edge.2 { weight.abs() } else { 0.0 });
        let largest = sizes.fold(f32::MIN_POSITIVE, f32::max);
        move |weight| weight.abs() / largest
    }

    pub fn to_dot(&self) -> String {
        // Graphviz also reads backslash sequences and HTML entities within a quoted string.
        let quoted = |text: &str| {
            text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace(char::is_control, " ")
        };
        let mut dot = format!(
            "digraph model {{\n  label=\"{}\"; labelloc=t; rankdir=LR;\n  node [shape=box, style=rounded];\n",
            quoted(&self.title)
        );
        dot.extend(
            self.vertices
                .iter()
                .enumerate()
                .map(|(index, vertex)| format!("  n{index} [label=\"{}\"];\n", quoted(&vertex.label))),
        );
        let strength = self.strength();
        dot.extend(self.edges.iter().map(|(from, to, link)| match *link {
            Link::Branch(label) => format!("  n{from} -> n{to} [label=\"{label}\"];\n"),
            Link::Weight(weight) => {
                format!(
                    "  n{from} -> n{to} [color=\"{}\", penwidth={:.2}, tooltip=\"{weight}\"];\n",
                    colour(weight),
                    0.2 + 2.5 * strength(weight)
                )
            }
        }));
        dot + "}\n"
    }

    pub fn to_svg(&self) -> String {
        let span = |vertex: &Vertex| width(&vertex.label) + 14.0;
        let inputs = self.vertices.iter().filter(|vertex| vertex.column == 0).map(span).fold(0.0, f64::max);
        let corner = |vertex: &Vertex| -> Point {
            let x = match vertex.column {
                column if !self.is_network => 66.0 * column as f64,
                0 => inputs - span(vertex),
                column => inputs + 240.0 * column as f64,
            };
            (10.0 + x, 44.0 + ROW * vertex.row)
        };
        let (mut svg, strength) = (Svg::default(), self.strength());
        for (from, to, link) in
            self.edges.iter().map(|(from, to, link)| (&self.vertices[*from], &self.vertices[*to], link))
        {
            let ((x0, y0), (x1, y1)) = (corner(from), corner(to));
            match *link {
                Link::Branch(label) => {
                    svg.line(&[(x0 + 12.0, y0), (x0 + 12.0, y1), (x1, y1)], "#777", 1.0, "");
                    svg.group(format_args!("font-size=\"10\""), |svg| svg.text((x0 + 17.0, y1 - 8.0), "start", label));
                }
                Link::Weight(weight) => {
                    // Between hidden neurons a connection bows out to the right.
                    let (start, is_bow) = (x0 + span(from), from.column == to.column);
                    let (bend, end) = if is_bow {
                        (start + 20.0 + (y1 - y0).min(600.0) / 4.0, x1 + span(to))
                    } else {
                        (start.midpoint(x1), x1)
                    };
                    let (path, share) = (
                        format!("M{start:.0} {y0:.0}Q{bend:.0} {:.0} {end:.0} {y1:.0}", y0.midpoint(y1)),
                        strength(weight),
                    );
                    let pen = format!(
                        "stroke=\"{}\" stroke-width=\"{:.1}\" opacity=\"{:.2}\"",
                        colour(weight),
                        0.5 + 2.5 * share,
                        0.2 + 0.7 * share
                    );
                    svg.shape("path", format_args!("d=\"{path}\" fill=\"none\" {pen}"));
                }
            }
        }
        let title = if self.is_network {
            format!("{} (blue weights are positive, orange negative)", self.title)
        } else {
            self.title.clone()
        };
        let mut size = (width(&title) + 20.0, 0.0f64);
        svg.text((10.0, 14.0), "start", &title);
        for vertex in &self.vertices {
            let ((x, y), span) = (corner(vertex), span(vertex));
            svg.shape("rect", format_args!("x=\"{x:.0}\" y=\"{:.0}\" width=\"{span:.0}\" height=\"20\" rx=\"6\" fill=\"#fff\" stroke=\"{INK}\"", y - 10.0));
            svg.text((x + span / 2.0, y), "middle", &vertex.label);
            size = (size.0.max(x + span + 10.0), size.1.max(y + 20.0));
        }
        svg.finish(size, &title)
    }
}
