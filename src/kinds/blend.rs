//! The parts that `blend` picks by itself. Some part suits any data within the limits, and none of them refuses it.

use eciton_data::Size;
use eciton_runs::{BlendKind, UsualPart};

/// Past so many attributes, the full network takes minutes for a few rows.
const WIDE: usize = 5000;
/// With several classes a row, a network has a weight for each input and neuron, and so a limit on its inputs.
const NETWORK_INPUTS: usize = 80_000;
/// Boosting holds three numbers for each row and class.
const BOOSTED_TOTALS: usize = 20_000_000;
/// A forest makes its cells dense.
const FOREST_CELLS: usize = 50_000_000;

const BOOST: &str = r#""boost""#;
const FAST_NETWORK: &str = r#"{"kind": "hm-network", "preset": "fast"}"#;
const FAST_FOREST: &str = r#"{"kind": "rule-committee", "preset": "fast"}"#;
const NEIGHBOURS: UsualPart = (r#""neighbours""#, |size| size.has_hits);

pub const BLEND: BlendKind = BlendKind {
    name: "blend",
    summary: "A calibrated mix of other kinds, weighted by how they predict held-out rows. With no `parts`, it \
        picks them by the data.",
    numerics: 3,
    usual: &[
        (BOOST, suits_boost),
        (r#""hm-network""#, |size| suits_network(size) && size.attributes <= WIDE),
        (FAST_NETWORK, |size| suits_network(size) && size.attributes > WIDE),
        (r#""rule-committee""#, |size| size.target.has_several_classes() && suits_forest(size, 100_000)),
        (FAST_FOREST, |size| match size.target.has_several_classes() {
            true => !suits_network(size) && !suits_forest(size, 100_000),
            false => suits_forest(size, 10_000),
        }),
        NEIGHBOURS,
    ],
    fast: &[
        (BOOST, suits_boost),
        (FAST_NETWORK, suits_network),
        (FAST_FOREST, |size| !suits_network(size)),
        NEIGHBOURS,
    ],
};

pub fn suits_boost(size: &Size) -> bool {
    !size.target.has_several_classes() && size.rows * (size.outputs() - 1) <= BOOSTED_TOTALS
}

pub fn suits_network(size: &Size) -> bool {
    !size.target.has_several_classes() || size.inputs.min(100 * size.attributes) <= NETWORK_INPUTS
}

pub fn suits_forest(size: &Size, most_rows: usize) -> bool {
    size.rows <= most_rows && size.rows * size.attributes <= FOREST_CELLS
}

#[cfg(test)]
mod tests {
    use eciton_data::{Target, limits};

    use eciton_runs::Run;
    use eciton_runs::graph::with_first_inner_runs;

    use super::*;
    use crate::kinds::BUILT_IN;

    #[test]
    fn no_size_within_the_limits_is_refused() {
        let shapes = [(2, 1), (200, 20_000), (5000, 100_000), (60_000, 800), (1_048_576, 400), (limits::CELLS, 1)];
        let targets = [(Target::Class, 2), (Target::Class, 1000), (Target::Number, 0), (Target::Hierarchy, 200_000)];
        for (rows, attributes) in shapes {
            for ((target, classes), values) in
                targets.into_iter().flat_map(|own| [(own, 1), (own, 100), (own, 100_000)])
            {
                let mut size = Size::default();
                (size.rows, size.attributes, size.inputs) = (rows, attributes, attributes * rows.min(values));
                (size.target, size.classes, size.labels) = (target, classes, rows);
                for (fast, parts) in [(false, BLEND.usual), (true, BLEND.fast)] {
                    let blend = BUILT_IN.algorithm("blend", &[("fast".into(), fast.into())]).unwrap();
                    assert!(parts.iter().any(|part| part.1(&size)), "{size:?}");
                    assert_eq!(blend.estimate(&size).map(drop), Ok(()), "{size:?}");
                }
                let auto = BUILT_IN.algorithm("auto", &[]).unwrap();
                assert_eq!(
                    with_first_inner_runs(Run::training(String::new(), auto, 1), &size).len().min(2),
                    2,
                    "{size:?}"
                );
            }
        }
    }
}
