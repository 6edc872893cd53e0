//! Networks, trees, rule lists and scorecards as graphs, from left to right, in SVG or DOT.

pub mod direction;
pub mod lettering;
pub mod svg;

use eciton_data::Schema;
use eciton_learn::description::{BranchingTree, Combination, Conflict, Form, Input, Network, Prediction};
use eciton_learn::{Invalid, ensure};
use eciton_runs::ModelFile;

use crate::summed::Summed;
use crate::words::card::Shown;
use crate::words::conclusions::{self, Overall};
use crate::words::phrases;
use lettering::width;
use svg::{BLUE, GREY, INK, Point, Svg};

/// The height of a row, in pixels.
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
    /// Whether the whole model is one tree with a split.
    is_tree: bool,
}

fn colour(weight: f32) -> &'static str {
    if weight < 0.0 { "#d55e00" } else { BLUE }
}

impl Drawing {
    /// `part` picks a committee's member, or one of a model's trees. They are numbered from 0.
    pub fn new(model: &ModelFile, part: usize) -> Result<Self, Invalid> {
        let model = model.of_columns();
        let form = model.describe()?;
        let parts = if let Form::Ensemble(parts) = &form { parts.count } else { 1 };
        ensure(part < parts, &format!("the model has no part {}", part + 1))?;
        let title = format!("{} for {}", model.kind, model.schema.target_name);
        let is_tree = matches!(&form, Form::Tree(tree) if tree.0.len() > 1);
        let mut drawing = Self { title, is_tree, ..Self::default() };
        drawing.draw(form, part, model).map(|()| drawing)
    }

    fn draw(&mut self, form: Form<'_>, part: usize, model: &ModelFile) -> Result<(), Invalid> {
        let schema = &model.schema;
        match form {
            Form::Text(_) => return Err(Invalid("the model describes itself as text, and cannot be drawn".into())),
            Form::Rules(rules) => {
                let antecedents = rules.rules.iter().map(|rule| phrases::antecedent(&rule.conditions, schema));
                self.ladder(antecedents.zip(conclusions::of_rules(&rules, model)), "then");
                // In a set, no rule leads to another.
                self.edges.retain(|edge| rules.conflict == Conflict::Order || !matches!(edge.2, Link::Branch("")));
            }
            Form::Card(card) => {
                let shown = Shown::new(card, model);
                let lines =
                    card.lines.iter().map(|line| (phrases::factor(&line.factor, schema), shown.summary(Some(line))));
                self.ladder([("START".into(), shown.summary(None))].into_iter().chain(lines), "add");
            }
            Form::Tree(own) => {
                let overall = Overall::of_tree(&own, model);
                self.branches(&own, schema, |prediction| overall.leaf(prediction));
            }
            Form::Network(network) if network.training.is_some() => self.layers(&network.widths()),
            Form::Network(network) => self.network(&network, schema),
            Form::WithColumns(own) => self.draw(own.form, part, model.of_columns())?,
            Form::Ensemble(ref parts) if let Some(summed) = Summed::of(parts, model) => {
                self.title += &format!(": tree {} of {}", part + 1, parts.count);
                self.branches(&summed.shown_tree(part)?, &summed.sum.schema, |leaf| {
                    conclusions::amounts_leaf(leaf, schema)
                });
            }
            Form::Ensemble(parts) => match (&parts.combination, parts.get(part, schema)?) {
                (Combination::ByClass(subjects), Form::Tree(own)) => {
                    let class = subjects[part].class;
                    self.title += &format!(": {}", schema.classes().describe(class));
                    self.branches(&own, schema, |prediction| conclusions::class_leaf(prediction, class));
                }
                (_, form) => self.draw(form, 0, model.parts().nth(part).as_ref().unwrap_or(model))?,
            },
        }
        Ok(())
    }

    /// Whether it is worth showing beside the model in words.
    pub fn adds_to_text(&self) -> bool {
        self.is_network || self.is_tree
    }

    pub fn lines(&self) -> usize {
        self.edges.len()
    }

    fn add(&mut self, label: String, column: usize, row: f64) -> usize {
        self.vertices.push(Vertex { label, column, row });
        self.vertices.len() - 1
    }

    /// Only what has a path to an output is drawn.
    fn network(&mut self, network: &Network, schema: &Schema) {
        let input = |&Input { attribute, value, .. }: &Input| {
            let attribute = &schema.attributes[attribute];
            let value = attribute.values.as_ref().zip(value).map(|(values, value)| format!(" = {}", values[value]));
            (0, format!("{}{}", attribute.name, value.unwrap_or_default()))
        };
        let hidden = (1..=network.hidden.len()).map(|number| (1, format!("h{number}")));
        let outputs = schema.class_names().iter().map(|name| (2, name.clone()));
        let is_drawn = network.used_sources().into_iter().chain(std::iter::repeat(true));
        let (mut vertex_of, mut heights) = (Vec::new(), [0.0; 3]);
        for ((column, label), is_drawn) in network.inputs.iter().map(input).chain(hidden).chain(outputs).zip(is_drawn) {
            vertex_of.push(is_drawn.then(|| self.add(label, column, heights[column] + 0.5)));
            heights[column] += f64::from(u8::from(is_drawn));
        }
        let tallest = heights.into_iter().fold(0.0, f64::max);
        self.vertices.iter_mut().for_each(|vertex| vertex.row = vertex.row * tallest / heights[vertex.column] - 0.5);
        for ((neuron, _), &to) in network.neurons().zip(&vertex_of[network.inputs.len()..]) {
            let edge = |&(source, weight): &(usize, f32)| Some((vertex_of[source]?, to?, Link::Weight(weight)));
            self.edges.extend(neuron.incoming.iter().filter_map(edge));
        }
        self.is_network = true;
    }

    /// A network of full layers has far too many connections to draw, so each layer is one box.
    fn layers(&mut self, widths: &[usize]) {
        self.add(format!("{} inputs", widths[0]), 0, 0.0);
        for (number, width) in widths.iter().enumerate().skip(1) {
            let what = if number + 1 == widths.len() { "outputs" } else { "hidden neurons" };
            self.add(format!("{width} {what}"), number, number as f64);
            self.edges.push((number - 1, number, Link::Branch("")));
        }
    }

    fn branches(&mut self, own: &BranchingTree, schema: &Schema, leaf: impl Fn(&Prediction) -> String) {
        for (row, (parent, depth, line)) in phrases::outline(own, schema, leaf).into_iter().enumerate() {
            let node = self.add(if line.is_empty() { "START".into() } else { line }, depth, row as f64);
            self.edges.extend(parent.map(|parent| (parent, node, Link::Branch(""))));
        }
    }

    /// Tests one below another, each with what follows from it.
    fn ladder(&mut self, steps: impl Iterator<Item = (String, String)>, word: &'static str) {
        for (index, (test, conclusion)) in steps.enumerate() {
            let test = self.add(test, 0, 2.0 * index as f64);
            let then = self.add(conclusion, 1, 2.0 * index as f64 + 1.0);
            self.edges.push((test, then, Link::Branch(word)));
            self.edges.extend(test.checked_sub(2).map(|before| (before, test, Link::Branch(""))));
        }
    }

    /// Gives the size of a weight as a share of the largest.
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
        for (index, vertex) in self.vertices.iter().enumerate() {
            dot += &format!("  n{index} [label=\"{}\"];\n", quoted(&vertex.label));
        }
        let strength = self.strength();
        for (from, to, link) in &self.edges {
            let style = match *link {
                Link::Branch(label) => format!("label=\"{label}\""),
                Link::Weight(weight) => {
                    let thickness = 0.2 + 2.5 * strength(weight);
                    format!("color=\"{}\", penwidth={thickness:.2}, tooltip=\"{weight}\"", colour(weight))
                }
            };
            dot += &format!("  n{from} -> n{to} [{style}];\n");
        }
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
        for (from, to, link) in &self.edges {
            let (from, to) = (&self.vertices[*from], &self.vertices[*to]);
            let ((x0, y0), (x1, y1)) = (corner(from), corner(to));
            match *link {
                Link::Branch(label) => {
                    svg.line(&[(x0 + 12.0, y0), (x0 + 12.0, y1), (x1, y1)], GREY, 1.0, "");
                    svg.group(format_args!("font-size=\"10\""), |svg| svg.text((x0 + 17.0, y1 - 8.0), "start", label));
                }
                Link::Weight(weight) => {
                    // Between hidden neurons a connection bows out to the right.
                    let start = x0 + span(from);
                    let bow = (start + 20.0 + (y1 - y0).min(600.0) / 4.0, x1 + span(to));
                    let (bend, end) = if from.column == to.column { bow } else { (start.midpoint(x1), x1) };
                    let path = format!("M{start:.0} {y0:.0}Q{bend:.0} {:.0} {end:.0} {y1:.0}", y0.midpoint(y1));
                    let (colour, share) = (colour(weight), strength(weight));
                    let (thickness, opacity) = (0.5 + 2.5 * share, 0.2 + 0.7 * share);
                    let pen = format!("stroke=\"{colour}\" stroke-width=\"{thickness:.1}\" opacity=\"{opacity:.2}\"");
                    svg.shape("path", format_args!("d=\"{path}\" fill=\"none\" {pen}"));
                }
            }
        }
        let key = if self.is_network { " (blue weights are positive, orange negative)" } else { "" };
        let title = format!("{}{key}", self.title);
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
