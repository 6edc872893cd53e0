//! A scorecard in words.

use std::ops::Range;

use eciton_data::Target;
use eciton_data::words::count;
use eciton_learn::description::{Card, Factor, Line};
use eciton_runs::ModelFile;
use eciton_stats::most_likely;
use itertools::{Itertools, chain};

use super::conclusions::{Merit, Overall};
use super::phrases::{self, plain_number};
use crate::terminal::{columns, table};

/// With more classes than this, each line names only those that it moves most.
const CLASS_COLUMNS: usize = 12;
const CLASSES_NAMED: usize = 6;
/// A table from totals to probabilities has at most so many entries, and so many to a row.
const TOTALS: usize = 60;
const TOTALS_A_ROW: usize = 15;

/// A card as it is shown.
pub(crate) struct Shown<'a> {
    pub card: &'a Card,
    pub model: &'a ModelFile,
    overall: Overall<'a>,
    /// Of two classes, the one of interest: the positive one, or else the rarer.
    pub event: Option<usize>,
    /// Of two classes only one is shown, against the other: that one, unless the other has a score.
    sole: Option<usize>,
}

pub(crate) fn signed(points: f64) -> String {
    format!("{}{}", if points > 0.0 { "+" } else { "" }, plain_number(points + 0.0))
}

impl<'a> Shown<'a> {
    pub fn new(card: &'a Card, model: &'a ModelFile) -> Self {
        let has_two_classes = model.schema.target().has_one_class() && model.schema.outputs() == 2;
        let rarer = usize::from(card.coverage.share(1) <= card.coverage.share(0));
        let usual = card.scored.map_or(rarer, |scored| 1 - scored);
        let event = has_two_classes.then(|| model.schema.positive_class().unwrap_or(usual));
        Self { card, model, overall: Overall::new(&card.coverage, model), event, sole: card.scored.or(event) }
    }

    /// A class's points, from those of all classes. The sole class has its lead over the other.
    pub fn points(&self, all: &[f64], class: usize) -> f64 {
        all[class] - if self.sole.is_some() && self.card.scored.is_none() { all[1 - class] } else { 0.0 }
    }

    /// A line's points for all classes. Those of a date are for a day, and not for a second.
    pub fn of_line(&self, line: &Line) -> Vec<f64> {
        let each = match line.factor {
            Factor::Number { attribute, .. } => phrases::each_of(&self.model.schema.attributes[attribute]).0,
            Factor::Rule(_) => 1.0,
        };
        line.points.iter().map(|points| points * each).collect()
    }

    /// The classes that a line moves most, by their probabilities.
    fn moved(&self, line: &Line) -> Vec<usize> {
        let overall = &self.overall.shares;
        let change = |class: usize| (line.points[class] * overall[class] * (1.0 - overall[class])).abs();
        let classes = (0..line.points.len()).filter(|&class| change(class) > 0.0);
        classes.sorted_by(|&a, &b| change(b).total_cmp(&change(a))).take(CLASSES_NAMED).collect()
    }

    /// The merit of a rule on the training rows, for the class that it is judged by: the positive one, the most
    /// enriched, or else the one that it favours. A line that is a number has none.
    pub fn merit(&self, line: &Line) -> Option<Merit> {
        let (schema, covered) = (&self.model.schema, line.factor.conditions().map(|_| line.coverage.predicting(&[]))?);
        let gaining = self.moved(line).into_iter().find(|&class| line.points[class] > 0.0);
        let favoured = gaining.filter(|_| !schema.target().has_one_class()).unwrap_or(most_likely(&line.points));
        let own = self.overall.enriched(&covered).first().map_or(favoured, |pair| pair.0);
        self.overall.merit_for(self.event.or(schema.positive_class()).unwrap_or(own), &covered)
    }

    /// The classes whose points are shown.
    pub fn classes(&self) -> Range<usize> {
        self.sole.map_or(0..self.card.base.len(), |class| class..class + 1)
    }

    fn is_tabled(&self) -> bool {
        self.card.base.len() <= CLASS_COLUMNS
    }

    /// The points of a line, or of the base, in a few words.
    pub fn summary(&self, line: Option<&Line>) -> String {
        let classes = match line {
            _ if self.is_tabled() => self.classes().collect(),
            Some(line) => self.moved(line),
            None => return "each class's base points".into(),
        };
        let (all, schema) =
            (&line.map_or_else(|| self.card.base.clone(), |line| self.of_line(line)), &self.model.schema);
        let is_number = schema.target().is_number();
        let name = |class| if is_number { schema.target_name.clone() } else { schema.classes().describe(class) };
        classes.into_iter().map(|class| format!("{} {}", name(class), signed(self.points(all, class)))).join(", ")
    }

    pub fn text(&self) -> String {
        let lines = if self.is_tabled() { self.table() } else { self.list() };
        let has_number = self.card.lines.iter().any(|line| matches!(line.factor, Factor::Number { .. }));
        let numbers = "A number is held within its range. Below the centre its points are taken away, and if missing it has none.\n";
        format!(
            "{lines}\n{}{}{}{}\n",
            self.reading(),
            self.monotone(),
            if has_number { numbers } else { "" },
            phrases::MISSING
        )
    }

    /// The attributes that may move the prediction only one way.
    pub fn monotone(&self) -> String {
        let (schema, is_turned) = (&self.model.schema, self.event == Some(0));
        let subject = self
            .event
            .map_or("The prediction".into(), |class| format!("The probability of {}", self.model.classes()[class]));
        let sentence = |(rises, verb): (bool, &str)| {
            let own = self.card.monotone.iter().filter(|own| (own.1 != is_turned) == rises);
            let names = own.map(|own| &schema.attributes[own.0].name).join(", ");
            (!names.is_empty()).then(|| format!("{subject} never {verb} as one of these grows: {names}.\n"))
        };
        let is_idle = |attribute: &usize| self.card.lines.iter().all(|line| !line.factor.reads().contains(attribute));
        let idle = self
            .card
            .monotone
            .iter()
            .map(|own| own.0)
            .filter(is_idle)
            .map(|own| &schema.attributes[own].name)
            .join(", ");
        let idle =
            (!idle.is_empty()).then(|| format!("No points go to {idle}: the rows show too little effect that way.\n"));
        [(true, "falls"), (false, "rises")].into_iter().filter_map(sentence).chain(idle).collect()
    }

    fn table(&self) -> String {
        let (names, schema) = (self.model.classes(), &self.model.schema);
        let points = |all: &[f64]| Vec::from_iter(self.classes().map(|class| signed(self.points(all, class))));
        let has_one_column = self.sole.is_some() || self.model.scale.is_some();
        let title = |class: usize| format!("{}{}", if has_one_column { "points for " } else { "" }, names[class]);
        let of_rules: &[&str] = match self.model.scale {
            Some(_) => &["rows", "their mean"],
            None if has_one_column && self.sole == self.event => &["rows", "precision", "lift"],
            None => &["rows", "precision", "lift", "for"],
        };
        let header = chain!([String::new()], self.classes().map(title), of_rules.iter().map(|&name| name.into()));
        let line = |(number, line): (usize, &Line)| {
            let mut cells = vec![format!("{number:>2}. {}", phrases::factor(&line.factor, schema))];
            cells.extend(points(&self.of_line(line)));
            if let Some(Merit { class, precision, lift }) = self.merit(line) {
                cells.extend([line.coverage.rows.to_string(), format!("{precision:.2}"), format!("{lift:.2}")]);
                cells.extend((self.sole.is_none() || self.sole != self.event).then(|| names[class].clone()));
            }
            if let (Some(scale), Factor::Rule(_)) = (self.model.scale, &line.factor) {
                cells.extend([line.coverage.rows.to_string(), phrases::amount(line.coverage.share(0), scale, schema)]);
            }
            cells
        };
        let start = chain!(["    START".to_owned()], points(&self.card.base)).collect();
        table(header, chain!([start], (1..).zip(&self.card.lines).map(line)), 1)
    }

    fn list(&self) -> String {
        let line = |(number, line): (usize, &Line)| {
            let merit = self.merit(line).map(|Merit { class, precision, lift }| {
                let (rows, name) = (count(line.coverage.rows, "rows"), &self.model.classes()[class]);
                match self.overall.enrichment(&line.coverage.predicting(&[])) {
                    Some(enriched) => format!("  [{rows}]\n    enriched: {enriched}"),
                    None => format!("  [{rows}; for {name}: precision {precision:.2}, lift {lift:.2}]"),
                }
            });
            let factor = phrases::factor(&line.factor, &self.model.schema);
            format!("{number:>2}. {factor}{}\n    points: {}\n", merit.unwrap_or_default(), self.summary(Some(line)))
        };
        String::from_iter((1..).zip(&self.card.lines).map(line))
            + "\nEach line has the points of the classes that it moves most. The model file has all points, and those to start with.\n"
    }

    /// How totals become probabilities, or the number.
    pub fn reading(&self) -> String {
        const EACH: &str = "Each class has its own total";
        let unit = self.card.unit;
        let total = if unit == 1.0 { "total".into() } else { format!("{} * total", plain_number(unit)) };
        match (self.sole, self.model.schema.target()) {
            (Some(class), _) if self.card.scored.is_some() => {
                let (names, double) = (self.model.classes(), plain_number(std::f64::consts::LN_2 / unit));
                let even = plain_number((self.card.base[1 - class] * 1e4).round() / 1e4);
                let odds = format!("Every {double} points double the odds of {}.", names[class]);
                format!(
                    "The total is the score. {odds}\nThe probability of {} is 1 / (1 + 2^((score - {even}) / {double})).\n",
                    names[1 - class]
                )
            }
            (Some(class), _) => {
                let (name, totals) = (&self.model.classes()[class], self.totals(class).unwrap_or_default());
                format!("The probability of {name} is 1 / (1 + exp(-{total})).\n{totals}")
            }
            (_, Target::Number) => {
                let times = if unit == 1.0 { String::new() } else { format!(" times {}", plain_number(unit)) };
                let of =
                    self.model.schema.target_unit.as_ref().map(|of| format!(", in {}", of.sign().unwrap_or("seconds")));
                let of_total =
                    if self.card.is_logarithm { format!("exp({total})") } else { format!("the total{times}") };
                format!("The prediction is {of_total}{}.\n", of.unwrap_or_default())
            }
            (_, Target::Class) => format!("{EACH}, and a probability in proportion to exp({total}).\n"),
            (_, Target::Labels) => format!("{EACH}, and the probability 1 / (1 + exp(-{total})).\n"),
            _ => format!("{EACH}, and the probability 1 / (1 + exp(-{total})), but no more than a parent.\n"),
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
            Some(scale) if self.card.unit == 1.0 && !self.card.is_logarithm => {
                signed(phrases::rounded(points, scale, 6))
            }
            _ => signed((points * 1e6).round() / 1e6),
        };
        let mut parts = vec![format!("start {}", signed(total))];
        for line in &self.card.lines {
            let points = line.factor.of(row) * self.points(&line.points, class);
            let why = match line.factor {
                _ if points == 0.0 => continue,
                Factor::Rule(ref conditions) => phrases::of_rule(conditions, schema).join(" AND "),
                Factor::Number { attribute, .. } => {
                    let own = &schema.attributes[attribute];
                    format!("{} = {}", own.name, own.write(row[attribute], plain_number))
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
