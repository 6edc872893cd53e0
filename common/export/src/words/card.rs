//! A scorecard in words.

use eciton_data::Target;
use eciton_learn::description::{Card, Coverage, Factor, Line};
use eciton_runs::ModelFile;
use eciton_stats::most_likely;

use super::conclusions::Merit;
use super::enrichment;
use super::phrases::{self, plain_number};
use crate::terminal::columns;

/// With more labels than this, each line names only those that it moves most.
const LABEL_COLUMNS: usize = 12;
const LABELS_NAMED: usize = 6;
/// A table from totals to probabilities has at most so many entries, and so many to a row.
const TOTALS: usize = 60;
const TOTALS_A_ROW: usize = 15;

/// A card as it is shown.
pub(crate) struct Shown<'a> {
    pub card: &'a Card,
    model: &'a ModelFile,
    /// Of two classes only one is shown, against the other: the positive one, or else the rarer.
    pub sole: Option<usize>,
}

pub(super) fn signed(points: f64) -> String {
    format!("{}{}", if points > 0.0 { "+" } else { "" }, plain_number(points + 0.0))
}

impl<'a> Shown<'a> {
    pub fn new(card: &'a Card, model: &'a ModelFile) -> Self {
        let has_two_classes = model.schema.target().has_one_class() && model.schema.outputs() == 2;
        let rarer = usize::from(card.coverage.share(1) <= card.coverage.share(0));
        let sole = has_two_classes.then(|| model.schema.positive_class().unwrap_or(rarer));
        Self { card, model, sole }
    }

    /// A class's own among the points of all classes.
    pub fn points(&self, all: &[f64], class: usize) -> f64 {
        all[class] - if self.sole.is_some() { all[1 - class] } else { 0.0 }
    }

    /// The classes that a line moves most, by their probabilities.
    pub fn moved(&self, line: &Line) -> Vec<usize> {
        let overall = |class| self.card.coverage.share(class);
        let change = |class: usize| (line.points[class] * overall(class) * (1.0 - overall(class))).abs();
        let mut classes = Vec::from_iter((0..line.points.len()).filter(|&class| change(class) > 0.0));
        classes.sort_by(|&a, &b| change(b).total_cmp(&change(a)));
        classes.truncate(LABELS_NAMED);
        classes
    }

    /// In a hierarchy, the classes that are most enriched in a rule's rows.
    fn enriched(&self, Line { factor, coverage, .. }: &Line) -> Vec<(usize, f64)> {
        let classes = self.model.schema.classes();
        if classes.target() != Target::Hierarchy || !matches!(factor, Factor::Rule(_)) {
            return Vec::new();
        }
        let overall = self.card.coverage.all_shares(&self.model.schema);
        enrichment::enriched(&Vec::from_iter(coverage.shares()), coverage.rows as usize, &overall, classes)
    }

    /// The class that a line is judged by: the positive one, the most enriched, or else the one that it favours.
    pub fn judged_class(&self, line: &Line) -> usize {
        let gaining = self.moved(line).into_iter().find(|&class| line.points[class] > 0.0);
        let favoured = gaining.filter(|_| !self.model.schema.target().has_one_class());
        let own =
            self.enriched(line).first().map(|pair| pair.0).or(favoured).unwrap_or_else(|| most_likely(&line.points));
        self.sole.or(self.model.schema.positive_class()).unwrap_or(own)
    }

    /// On the training rows. A line that is a number has none, nor has any line for a numeric target.
    pub fn merit(&self, line: &Line) -> Option<Merit> {
        if self.model.scale.is_some() {
            return None;
        }
        let (class, Coverage { rows, .. }) = (self.judged_class(line), &line.coverage);
        Merit::new(class, *rows as usize, line.coverage.share(class), self.card.coverage.share(class))
            .filter(|_| matches!(line.factor, Factor::Rule(_)))
    }

    fn is_tabled(&self) -> bool {
        self.model.schema.target().has_one_class() || self.card.base.len() <= LABEL_COLUMNS
    }

    /// The points of a line, or of the base, in a few words.
    pub fn summary(&self, line: Option<&Line>) -> String {
        let classes = match (self.sole, line) {
            (Some(class), _) => vec![class],
            _ if self.is_tabled() => Vec::from_iter(0..self.card.base.len()),
            (None, Some(line)) => self.moved(line),
            (None, None) => return "each class's base points".into(),
        };
        let all = line.map_or(&self.card.base, |line| &line.points);
        let phrase =
            |class| format!("{} {}", self.model.schema.classes().describe(class), signed(self.points(all, class)));
        Vec::from_iter(classes.into_iter().map(phrase)).join(", ")
    }

    pub fn text(&self) -> String {
        let lines = if self.is_tabled() { self.table() } else { self.list() };
        let has_number = self.card.lines.iter().any(|line| matches!(line.factor, Factor::Number { .. }));
        let numbers = "A number is held within its range. Below the centre its points are taken away, and if missing it has none.\n";
        format!("{lines}\n{}{}{}\n", self.reading(), if has_number { numbers } else { "" }, phrases::MISSING)
    }

    fn table(&self) -> String {
        let (names, schema) = (self.model.classes(), &self.model.schema);
        let classes = self.sole.map_or_else(|| Vec::from_iter(0..names.len()), |class| vec![class]);
        let points = |all: &[f64]| Vec::from_iter(classes.iter().map(|&class| signed(self.points(all, class))));
        let mut header = vec![String::new()];
        let has_one_column = self.sole.or(self.model.scale.map(|_| 0)).is_some();
        header.extend(
            classes.iter().map(|&class| {
                if has_one_column { format!("points for {}", names[class]) } else { names[class].clone() }
            }),
        );
        let of_rules: &[&str] = match self.model.scale {
            Some(_) => &["rows", "their mean"],
            None if has_one_column => &["rows", "precision", "lift"],
            None => &["rows", "precision", "lift", "for"],
        };
        header.extend(of_rules.iter().map(|&name| name.into()));
        let line = |(number, line): (usize, &Line)| {
            let mut cells = vec![format!("{number:>2}. {}", phrases::factor(&line.factor, schema))];
            cells.extend(points(&line.points));
            if let Some(Merit { class, precision, lift }) = self.merit(line) {
                cells.extend([line.coverage.rows.to_string(), format!("{precision:.2}"), format!("{lift:.2}")]);
                cells.extend(self.sole.is_none().then(|| names[class].clone()));
            }
            if let (Some(scale), Factor::Rule(_)) = (self.model.scale, &line.factor) {
                cells.extend([line.coverage.rows.to_string(), phrases::amount(line.coverage.share(0), scale)]);
            }
            cells
        };
        let start = Vec::from_iter(["    START".to_owned()].into_iter().chain(points(&self.card.base)));
        columns([header, start].into_iter().chain((1..).zip(&self.card.lines).map(line)), 1)
    }

    fn list(&self) -> String {
        let line = |(number, line): (usize, &Line)| {
            let merit = self.merit(line).map(|Merit { class, precision, lift }| {
                let (rows, classes, enriched) = (line.coverage.rows, self.model.schema.classes(), self.enriched(line));
                if enriched.is_empty() {
                    return format!(
                        "  [{rows} rows; for {}: precision {precision:.2}, lift {lift:.2}]",
                        classes.names[class]
                    );
                }
                let overall = self.card.coverage.all_shares(&self.model.schema);
                format!("  [{rows} rows]\n    enriched: {}", enrichment::phrase(&enriched, &overall, classes))
            });
            let factor = phrases::factor(&line.factor, &self.model.schema);
            format!("{number:>2}. {factor}{}\n    points: {}\n", merit.unwrap_or_default(), self.summary(Some(line)))
        };
        let lines: String = (1..).zip(&self.card.lines).map(line).collect();
        lines
            + "\nEach line has the points of the classes that it moves most. The model file has all points, and those to start with.\n"
    }

    /// How totals become probabilities, or the number.
    fn reading(&self) -> String {
        let unit = self.card.unit;
        let total = if unit == 1.0 { "total".into() } else { format!("{} * total", plain_number(unit)) };
        match self.sole {
            Some(class) => {
                let name = &self.model.classes()[class];
                format!(
                    "The probability of {name} is 1 / (1 + exp(-{total})).\n{}",
                    self.totals(class).unwrap_or_default()
                )
            }
            None if self.model.scale.is_some() => format!(
                "The prediction is the {}.\n",
                if unit == 1.0 { total } else { format!("total times {}", plain_number(unit)) }
            ),
            None if self.model.schema.target().has_one_class() => {
                format!("Each class has its own total, and a probability in proportion to exp({total}).\n")
            }
            None => {
                let cap =
                    if self.model.schema.target() == Target::Hierarchy { ", but no more than a parent" } else { "" };
                format!("Each class has its own total, and the probability 1 / (1 + exp(-{total})){cap}.\n")
            }
        }
    }

    /// With whole points, the probability for each total from the last that rounds to 0% to the first at 100%.
    fn totals(&self, class: usize) -> Option<String> {
        let (base, lines) = (self.points(&self.card.base, class), &self.card.lines);
        let points = lines.iter().map(|line| self.points(&line.points, class));
        let are_rules = lines.iter().all(|line| matches!(line.factor, Factor::Rule(_)));
        let reach = (200f64.ln() / self.card.unit).ceil();
        let least = (base + points.clone().filter(|&own| own < 0.0).sum::<f64>()).max(-reach);
        let most = (base + points.clone().filter(|&own| own > 0.0).sum::<f64>()).min(reach);
        if !are_rules || points.chain([base]).any(|own| own.fract() != 0.0) {
            return None;
        }
        let totals = Vec::from_iter((least as i64..=most as i64).step_by(1 + (most - least) as usize / TOTALS));
        let percent = |total: i64| format!("{:.0}%", 100.0 / (1.0 + (-self.card.unit * total as f64).exp()));
        let row = |name: &str, cells: Vec<String>| [vec![name.to_owned()], cells].concat();
        let table = |totals: &[i64]| {
            let (names, shares) = totals.iter().map(|&total| (total.to_string(), percent(total))).unzip();
            format!("\n{}", columns([row("total", names), row("probability", shares)], 1))
        };
        Some(totals.chunks(TOTALS_A_ROW).map(table).collect::<String>() + "\n")
    }

    /// The points that one row gets for the class that is shown or predicted, and their sum.
    pub fn explain(&self, row: &[f64], predicted: usize) -> String {
        let (class, schema) = (self.sole.unwrap_or(predicted), &self.model.schema);
        let mut total = self.points(&self.card.base, class);
        let shown = |points: f64| match self.model.scale {
            Some(scale) if self.card.unit == 1.0 => signed(phrases::rounded(points, scale, 6)),
            _ => signed((points * 1e6).round() / 1e6),
        };
        let mut parts = vec![format!("start {}", signed(total))];
        for line in &self.card.lines {
            let points = line.factor.of(row) * self.points(&line.points, class);
            let why = match line.factor {
                _ if points == 0.0 => continue,
                Factor::Rule(ref conditions) => phrases::conjunction(conditions, schema),
                Factor::Number { attribute, .. } => {
                    format!("{} = {}", schema.attributes[attribute].name, plain_number(row[attribute]))
                }
            };
            parts.push(format!("{why}: {}", shown(points)));
            total += points;
        }
        let has_unit = self.model.scale.is_some() && self.card.unit != 1.0;
        let unit = if has_unit { format!(", times {}", plain_number(self.card.unit)) } else { String::new() };
        format!("for {}: {}; total {}{unit}", schema.class_names()[class], parts.join("; "), shown(total))
    }
}
