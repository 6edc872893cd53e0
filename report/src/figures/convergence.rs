//! The best-so-far against evaluations. Algorithms whose qualities are comparable share a figure.

use eciton_study::{BestSoFar, PlannedAlgorithm, Snapshot};
use itertools::Itertools;

use super::axis::Axis;
use super::figure::Figure;
use super::pen::Pen;
use crate::searches::searched;
use crate::settings;

/// The points of a line.
const POINTS: u32 = 40;
/// More bands than this make a blur. Further algorithms get another figure with the same axes.
const BANDS: usize = 6;
/// The settings that only steer a search. Any other may change what its quality means.
const STEERING: &str = "ants iterations convergence converge_on restarts evaluations colonies exchange_every policy depositor \
    deposit_formula update roulette alpha beta evaporation rho min_pheromone max_pheromone p_best exact_bounds heuristic \
    heuristic_formula dynamic_heuristic edits density archive_size locality spread";

/// One algorithm's runs.
struct Series {
    algorithm: usize,
    /// The axes' titles, and what else must be equal for two series to share them.
    scale: ([String; 2], String),
    /// What has been spent, and the quartiles of the runs' best-so-far by then.
    points: Vec<(f64, [f64; 3])>,
}

/// Between the two nearest of some values, which are in order.
pub(super) fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place as usize], sorted[place.ceil() as usize]);
    below + (above - below) * place.fract()
}

/// From where all runs have a quality, for as long as a tenth of them search. Points lie closer where it rises most.
fn quartiles(courses: &[BestSoFar]) -> Option<Vec<(f64, [f64; 3])>> {
    let start = courses.iter().map(|own| own.span()[0]).reduce(f64::max)?;
    let end = courses.iter().map(|own| own.span()[1]).sorted_by(f64::total_cmp).nth(courses.len() * 9 / 10)?;
    let point = |step: u32| {
        let spent = (start + (end - start) * (f64::from(step) / f64::from(POINTS)).powi(3)).round();
        let bests = courses.iter().map(|own| own.at(spent)).sorted_by(f64::total_cmp).collect_vec();
        (spent, [0.25, 0.5, 0.75].map(|share| quantile(&bests, share)))
    };
    (end > start).then(|| (0..=POINTS).map(point).dedup().collect())
}

/// All that an algorithm's quality may depend on. `None` if its runs choose their own qualities.
fn quality(planned: &PlannedAlgorithm) -> Option<String> {
    let mut all = settings::of(planned);
    all.retain(|name, _| !STEERING.split(' ').any(|own| name.rsplit('.').next() == Some(own)));
    all.iter().all(|(name, value)| !name.contains("quality") || value != "tuned").then(|| format!("{all:?}"))
}

fn series(snapshot: &Snapshot, dataset: usize, algorithm: usize) -> Option<Series> {
    let planned = &snapshot.plan.algorithms[algorithm];
    if planned.searches {
        let runs = searched(snapshot.totals.get(&(dataset, algorithm))?);
        let (metric, folds) = runs.first().map(|run| (&run.metric, run.folds))?;
        let courses = runs.iter().filter_map(|run| BestSoFar::new(run.curve().into_iter(), Some(1.0))).collect_vec();
        let titles = ["evaluations".into(), format!("best {metric} on inner folds ({} is better)", metric.better())];
        return Some(Series { algorithm, scale: (titles, folds.to_string()), points: quartiles(&courses)? });
    }
    let mut courses = snapshot.curves.get(&(dataset, algorithm))?.courses.clone();
    let is_counted = courses.iter().all(|own| own.stride.is_some());
    courses.iter_mut().filter(|_| !is_counted).for_each(|own| own.stride = None);
    let titles = [if is_counted { "evaluations" } else { "iterations" }, "best quality so far (higher is better)"];
    Some(Series { algorithm, scale: (titles.map(String::from), quality(planned)?), points: quartiles(&courses)? })
}

/// On one dataset. A line is the median over runs, and its band holds the middle half of them.
pub fn convergence(snapshot: &Snapshot, dataset: usize) -> Vec<Figure> {
    let (plan, mut figures) = (&snapshot.plan, Vec::new());
    let all = (0..plan.algorithms.len()).filter_map(|own| series(snapshot, dataset, own)).collect_vec();
    for scale @ ([x_title, y_title], _) in all.iter().map(|own| &own.scale).unique() {
        let group = all.iter().filter(|own| own.scale == *scale).collect_vec();
        let points = || group.iter().flat_map(|own| &own.points);
        let ends = group.iter().filter_map(|own| Some(own.points.last()?.0)).minmax().into_option();
        let is_wide = ends.is_some_and(|(least, most)| most > 10.0 * least);
        let (x, x_title, place) = Axis::suiting(&points().map(|point| point.0).collect_vec(), is_wide, x_title);
        let y = Axis::linear(points().flat_map(|point| point.1), 0.0);
        for some in group.chunks(group.len().div_ceil(group.len().div_ceil(BANDS))) {
            let legend = some
                .iter()
                .enumerate()
                .map(|(pen, own)| (Pen(pen), plan.algorithms[own.algorithm].name.clone()))
                .collect_vec();
            let name = &plan.datasets[dataset].name;
            let mut figure =
                Figure::new(format!("Convergence on {name}: {}", legend.iter().map(|own| &own.1).join(", ")));
            figure.heading(name);
            let panel = figure.panel((x.clone(), &x_title), (y.clone(), y_title));
            let line = |own: &Series, which: usize| {
                own.points.iter().map(|(x, ys)| panel.at((place(*x), ys[which]))).collect_vec()
            };
            for (own, (pen, _)) in some.iter().zip(&legend) {
                figure
                    .svg
                    .band(&line(own, 0).into_iter().chain(line(own, 2).into_iter().rev()).collect_vec(), pen.colour());
            }
            some.iter().zip(&legend).for_each(|(own, (pen, _))| pen.line(&mut figure.svg, &line(own, 1)));
            figure.legend(&legend, Pen::stroke);
            figures.push(figure);
        }
    }
    figures
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_has_ended_keeps_its_quality() {
        let course = |bests: &[f64]| BestSoFar::new(bests.iter().copied(), Some(10.0)).unwrap();
        let points =
            quartiles(&[course(&[1.0, 2.0]), course(&[3.0, 3.0, 4.0]), course(&[0.0, 5.0, 5.0, 8.0])]).unwrap();
        assert_eq!([points[0], points[points.len() - 1]], [(10.0, [0.5, 1.0, 2.0]), (40.0, [3.0, 4.0, 6.0])]);
    }
}
