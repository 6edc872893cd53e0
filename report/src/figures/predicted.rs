//! Predicted against actual, for each dataset with a numeric target.

use eciton_data::Scale;
use eciton_learn::evenly;
use eciton_study::Snapshot;

use super::axes::{Axis, Sheet};
use crate::Summary;
use crate::svg::{INK, Svg};

const POINTS: usize = 200;

/// Each panel is of the dataset's best algorithm. Numbers that are too long for an axis are shown in deviations.
pub fn predicted(snapshot: &Snapshot, scores: &Summary) -> Option<String> {
    let best = |dataset: usize| {
        let mut all = snapshot.curves.range((dataset, 0)..(dataset + 1, 0));
        all.find(|((_, algorithm), _)| scores.algorithms.len() == 1 || scores.is_best(dataset, *algorithm))
    };
    let panels = Vec::from_iter((0..scores.datasets.len()).filter_map(best).filter(|(_, own)| !own.points.is_empty()));
    let (sheet, mut svg) = (Sheet::new(panels.len()), Svg::default());
    for (place, ((dataset, algorithm), curves)) in panels.iter().enumerate() {
        let mut points = evenly(curves.points.clone(), POINTS);
        let mut title = format!("{}: {}", scores.datasets[*dataset], scores.algorithms[*algorithm]);
        let scale = Scale::of(points.as_flattened());
        if scale.deviation < 1e-3 || scale.mean.abs() + scale.deviation > 1e5 {
            points.as_flattened_mut().iter_mut().for_each(|number| *number = scale.standard(*number));
            title.insert_str(0, "(in deviations) ");
        }
        let axis = || Axis::linear(points.as_flattened().iter().copied(), 0.0);
        let panel = sheet.panel(place, axis(), axis());
        panel.frame(&mut svg, &title);
        let ((left, top), (width, height)) = (panel.corner, panel.size);
        svg.line(&[(left, top + height), (left + width, top)], INK, 0.6, "4 3");
        for (x, y) in points.iter().map(|&point| panel.at(point.into())) {
            svg.shape("circle", format_args!("cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"1.8\" fill=\"#0072b2\" opacity=\"0.5\""));
        }
    }
    (!panels.is_empty())
        .then(|| sheet.finish(svg, ["Predicted against actual", "actual", "predicted"], &[], |_, _, _| ()))
}
