//! Each algorithm's score against what it costs.

use eciton_export::drawing::svg::Point;

use super::axis::Axis;
use super::figure::Figure;
use super::pen::Pen;
use crate::Summary;
use crate::costs::Costs;

pub fn against_size(scores: &Summary, costs: &Costs) -> Option<Figure> {
    let sizes = costs.mean_sizes(&scores.ranked());
    let (_, first) = sizes.iter().flatten().next()?;
    let is_mixed = sizes.iter().flatten().any(|(_, unit)| unit != first);
    let point = |(own, name): (&Option<(f64, &str)>, &String)| {
        own.map(|(size, unit)| (size.max(1.0), if is_mixed { format!("{name} ({unit})") } else { name.clone() }))
    };
    let points = sizes.iter().zip(&scores.algorithms).map(point).collect();
    against(scores, "Score against model size", if is_mixed { "model size" } else { first }, points)
}

pub fn against_time(scores: &Summary, costs: &Costs) -> Option<Figure> {
    let seconds = costs.mean_seconds(&scores.ranked()).into_iter().zip(&scores.algorithms);
    let points = seconds.map(|(own, name)| Some((own?.max(1e-6), name.clone()))).collect();
    against(scores, "Score against time", "CPU seconds a run", points)
}

/// `costs` has each algorithm's cost and label. Scores of different metrics have no mean, so ranks stand in for them.
fn against(scores: &Summary, title: &str, cost: &str, costs: Vec<Option<(f64, String)>>) -> Option<Figure> {
    let (y_title, heights) = match <[_; 1]>::try_from(scores.means()) {
        Ok([(metric, means)]) => (format!("mean {metric}"), means),
        Err(_) => ("mean rank (1 is best)".into(), scores.ranking()?.comparison.mean_ranks),
    };
    let (mut points, mut legend) = (Vec::<Point>::new(), Vec::new());
    for (algorithm, (cost, label)) in costs.into_iter().enumerate().filter_map(|(index, own)| Some((index, own?))) {
        points.push((cost.log10(), heights[algorithm]));
        legend.push((Pen(algorithm), label));
    }
    points.first()?;
    let (x, y) = (Axis::logarithmic(points.iter().map(|at| at.0)), Axis::linear(points.iter().map(|at| at.1), 0.0));
    let mut figure = Figure::new(title);
    let panel = figure.panel((x, &format!("{cost} (log scale)")), (y, &y_title));
    points.iter().zip(&legend).for_each(|(&point, (pen, _))| pen.mark(&mut figure.svg, panel.at(point)));
    figure.legend(&legend, |svg, pen, at| pen.mark(svg, at));
    Some(figure)
}
