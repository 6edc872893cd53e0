//! Score against a setting that was fanned out, tuned or searched.

use eciton_data::mean;
use eciton_export::drawing::svg::BLUE;
use eciton_learn::settings::{Value, value};
use eciton_runs::Tried;
use eciton_stats::{Better, Metric};
use eciton_study::{Plan, Snapshot};
use itertools::Itertools;

use super::axis::Axis;
use super::convergence::quantile;
use super::figure::{Figure, Panel, Row};
use super::pen::{Pen, VERMILION};
use crate::Summary;
use crate::searches::searched;
use crate::settings::{self, Settings};

/// The most figures of a study's settings, and of those that were chosen on one dataset.
const FIGURES: usize = 8;
/// The most ants in a figure.
const DOTS: usize = 150;

/// Some combinations of settings, each with its score.
struct Sweep {
    heading: Option<String>,
    settings: Vec<Settings>,
    scores: Vec<f64>,
    title: String,
    higher_is_better: bool,
}

fn start(heading: Option<&String>, setting: &str) -> Figure {
    let mut figure =
        Figure::new(format!("Score against {setting}{}", heading.map(|own| format!(", {own}")).unwrap_or_default()));
    heading.iter().for_each(|heading| figure.heading(heading));
    figure
}

/// Axes for numbers, and the place of a number on the first.
fn axes(figure: &mut Figure, (xs, setting): (&[f64], &str), (ys, title): (&[f64], &str)) -> (Panel, fn(f64) -> f64) {
    let is_wide = xs.iter().minmax().into_option().is_some_and(|(least, most)| *most >= 20.0 * least);
    let (x, x_title, place) = Axis::suiting(xs, is_wide, setting);
    (figure.panel((x, &x_title), (Axis::linear(ys.iter().copied(), 0.0), title)), place)
}

impl Sweep {
    fn figures(&self) -> Vec<Figure> {
        settings::varied(&self.settings).into_iter().filter_map(|name| self.figure(name)).take(FIGURES).collect()
    }

    /// A series is of combinations that differ in this setting alone.
    fn series(&self, name: &str) -> Vec<Vec<usize>> {
        let others =
            |&own: &usize| format!("{:?}", self.settings[own].iter().filter(|each| each.0 != name).collect_vec());
        let given =
            (0..self.settings.len()).filter(|&own| self.settings[own].get(name).is_some_and(|value| value != "tuned"));
        let groups = given.into_group_map_by(others).into_values();
        groups.filter(|group| !group.iter().map(|&own| &self.settings[own][name]).all_equal()).sorted().collect()
    }

    /// By what sets each apart from the others.
    fn legend(&self, series: &[Vec<usize>], name: &str) -> Vec<(Pen, String)> {
        let firsts = series.iter().map(|own| self.settings[own[0]].clone()).collect_vec();
        let varied = settings::varied(&firsts);
        let words = |own: &Settings| {
            let telling = own.iter().filter(|each| each.0 != name && varied.contains(each.0));
            let telling = telling.map(|(name, value)| format!("{name}={}", value::as_typed(value)));
            own.get("kind").map(value::as_typed).into_iter().chain(telling).join(" ")
        };
        firsts
            .iter()
            .map(words)
            .enumerate()
            .map(|(pen, words)| (Pen(pen), words))
            .filter(|own| !own.1.is_empty())
            .collect()
    }

    fn figure(&self, name: &str) -> Option<Figure> {
        let all = Some(self.series(name)).filter(|all| !all.is_empty())?;
        let sign = if self.higher_is_better { -1.0 } else { 1.0 };
        let loss = |series: &[usize]| series.iter().map(|&own| sign * self.scores[own]).fold(f64::MAX, f64::min);
        let best = all.iter().sorted_by(|a, b| loss(a).total_cmp(&loss(b))).take(Pen::LINES);
        let (series, mut figure) = (best.sorted().cloned().collect_vec(), start(self.heading.as_ref(), name));
        let (value, members) = (|own: usize| &self.settings[own][name], series.concat());
        if let Some(xs) = members.iter().map(|&own| value(own).as_f64()).collect::<Option<Vec<_>>>() {
            let ys = members.iter().map(|&own| self.scores[own]).collect_vec();
            let (panel, place) = axes(&mut figure, (&xs, name), (&ys, &self.title));
            for (pen, series) in series.iter().enumerate() {
                let points =
                    series.iter().filter_map(|&own| Some(panel.at((place(value(own).as_f64()?), self.scores[own]))));
                Pen(pen).curve(&mut figure.svg, &points.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec());
            }
            figure.legend(&self.legend(&series, name), Pen::stroke);
        } else {
            let row = |wanted: &Value| {
                let mark = |(pen, all): (usize, &Vec<usize>)| {
                    Some((Pen(pen), [self.scores[*all.iter().find(|&&own| value(own) == wanted)?]; 3]))
                };
                Row { name: value::as_typed(wanted), marks: series.iter().enumerate().filter_map(mark).collect() }
            };
            let rows = members.iter().map(|&own| value(own)).unique().map(row).collect_vec();
            figure.paragraph(name);
            figure.rows(&rows, &Row::axis(&rows), &self.title);
            figure.legend(&self.legend(&series, name), Pen::mark);
        }
        if series.len() < all.len() {
            figure.paragraph(&format!("The best {} of {} series.", series.len(), all.len()));
        }
        Some(figure)
    }
}

/// The score on the test rows, against each setting in which algorithms differ.
pub fn against_settings(plan: &Plan, summary: &Summary) -> Vec<Figure> {
    let Some((scores, title, higher_is_better)) = summary.overall() else { return Vec::new() };
    let settings = plan.algorithms.iter().map(settings::of).collect();
    Sweep { heading: None, settings, scores, title, higher_is_better }.figures()
}

/// The candidates of a tuned algorithm, with their means over its runs.
fn candidates(snapshot: &Snapshot, dataset: usize, algorithm: usize, heading: &str) -> Option<Sweep> {
    let tune = snapshot.plan.algorithms[algorithm].tune.as_ref()?;
    let runs = snapshot.runs.iter().filter(|run| (run.cell.dataset, run.cell.algorithm) == (dataset, algorithm));
    let choices = runs.filter_map(|run| run.finished.as_ref()?.choice.as_ref()).collect_vec();
    let numbers = 0..choices.iter().map(|own| own.scores.len()).min()?;
    let settings = |number| tune.candidate(number).map(|(name, value)| (name.clone(), value.clone())).collect();
    // With a positive class, it is not the main metric that chooses by default, but one that runs the same way.
    let better = tune.metric(snapshot.plan.datasets[dataset].size.target).better();
    Some(Sweep {
        heading: Some(heading.into()),
        settings: numbers.clone().map(settings).collect(),
        scores: numbers.map(|number| mean(choices.iter().map(|own| own.scores[number]))).collect(),
        title: format!(
            "mean {} on inner folds ({better} is better)",
            tune.metric.as_ref().map_or("score", Metric::name)
        ),
        higher_is_better: better == Better::Higher,
    })
}

/// The ants of all runs of a search: a dot for each, or for each word of a setting their quartiles.
fn ants(snapshot: &Snapshot, dataset: usize, algorithm: usize, heading: &String) -> Option<Vec<Figure>> {
    let runs = searched(snapshot.totals.get(&(dataset, algorithm))?);
    let all = runs.iter().flat_map(|run| &run.ants).collect_vec();
    // Several kinds would have dozens of settings.
    let metric = &runs.first().filter(|_| all.iter().map(|ant| &ant.kind).all_equal())?.metric;
    let title = format!("{metric} on inner folds ({} is better)", metric.better());
    let figure = |name: &String| {
        let scored = |ant: &&'_ Tried| Some((ant.settings.get(name)?.clone(), ant.score?));
        let (scored, mut figure) = (all.iter().filter_map(scored).collect_vec(), start(Some(heading), name));
        let some = scored.iter().step_by(scored.len().div_ceil(DOTS).max(1));
        let (shown, place) = if scored.iter().all(|ant| ant.0.is_number()) {
            let (xs, ys): (Vec<_>, Vec<_>) = some.filter_map(|ant| Some((ant.0.as_f64()?, ant.1))).unzip();
            let dropped = all
                .iter()
                .filter(|ant| ant.score.is_none())
                .filter_map(|ant| ant.settings.get(name)?.as_f64())
                .collect_vec();
            let (panel, place) = axes(&mut figure, (&[&xs[..], &dropped].concat(), name), (&ys, &title));
            figure.svg.dots(xs.iter().zip(ys).map(|(&x, y)| panel.at((place(x), y))), BLUE, 3.6);
            let (worst, edge) = if metric.higher_is_better() {
                (f64::MIN, ", and are at the bottom")
            } else {
                (f64::MAX, ", and are at the top")
            };
            let on_axis =
                dropped.iter().step_by(dropped.len().div_ceil(DOTS).max(1)).map(|&x| panel.at((place(x), worst)));
            figure.svg.dots(on_axis, VERMILION, 4.4);
            let some = if xs.len() < scored.len() { format!("{} of the ", xs.len()) } else { String::new() };
            (format!("A dot for each of {some}{} ants", scored.len()), edge)
        } else {
            let row = |(name, scores): (String, Vec<f64>)| {
                let scores = scores.into_iter().sorted_by(f64::total_cmp).collect_vec();
                Row { name, marks: vec![(Pen(0), [0.25, 0.5, 0.75].map(|share| quantile(&scores, share)))] }
            };
            let words = scored.iter().map(|ant| (value::as_typed(&ant.0), ant.1)).into_group_map();
            let rows = words.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)).map(row).collect_vec();
            figure.paragraph(name);
            figure.rows(&rows, &Row::axis(&rows), &title);
            (format!("The median and the middle half of {} ants", scored.len()), "")
        };
        let dropped = all.iter().filter(|ant| ant.score.is_none()).count();
        let dropped = if dropped > 0 {
            format!(" Another {dropped} were dropped after poor first folds{place}.")
        } else {
            String::new()
        };
        figure.paragraph(&format!("{shown}, whose other settings may differ too.{dropped}"));
        figure
    };
    Some(all.iter().flat_map(|ant| ant.settings.keys()).unique().take(FIGURES).map(figure).collect())
}

/// The score on a dataset's inner folds, against each setting that its runs have tuned or searched.
pub fn against_chosen_settings(snapshot: &Snapshot, dataset: usize) -> Vec<Figure> {
    let of_one = |algorithm: usize| {
        let heading = format!("{}: {}", snapshot.plan.datasets[dataset].name, snapshot.plan.algorithms[algorithm].name);
        let tuned = candidates(snapshot, dataset, algorithm, &heading).map(|sweep| sweep.figures());
        tuned.or_else(|| ants(snapshot, dataset, algorithm, &heading)).unwrap_or_default()
    };
    (0..snapshot.plan.algorithms.len()).flat_map(of_one).take(FIGURES).collect()
}
