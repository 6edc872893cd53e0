//! The CSV files with a line for each dataset and pair of algorithms.

use eciton_stats::{Difference, Pair};
use itertools::{Itertools, chain};

use crate::sheet::Sheet;
use crate::{Report, tables};

pub fn effect_sizes(report: &Report<'_>) -> Option<String> {
    let Report { computed, costs, .. } = report;
    let (algorithms, paired) = (&computed.algorithms, report.if_paired().map_or(0, |_| computed.algorithms.len()));
    Sheet::text(&["dataset", "measure", "a", "b", "A"], |sheet| {
        for (summary, units) in [(computed, None), (&costs.sizes, Some(&costs.units))] {
            let pairs = (0..paired).array_combinations().filter(|&[a, b]| units.is_none_or(|own| own[a] == own[b]));
            for (dataset, [a, b]) in (0..summary.stats.len()).cartesian_product(pairs) {
                let names = [&summary.datasets[dataset], &summary.metric, &algorithms[a], &algorithms[b]];
                tables::effect(&summary.stats[dataset], a, b).map_or(Ok(()), |effect| sheet.row(names, [effect]))?;
            }
        }
        Ok(())
    })
}

pub fn corrected_t(Report { summary, by_dataset, .. }: &Report<'_>) -> Option<String> {
    by_dataset.first_key_value()?;
    let header = [
        "dataset",
        "a",
        "b",
        "folds",
        "p",
        "threshold",
        "significant",
        "lead",
        "low",
        "high",
        "a_better",
        "equivalent",
        "b_better",
    ];
    Sheet::text(&header, |sheet| {
        for (&dataset, ranking) in by_dataset {
            for (pair, difference) in ranking.comparison.pairs.iter().zip(&ranking.differences) {
                let (&Pair { a, b, p, threshold, significant, .. }, &Difference { estimate, interval, chances }) =
                    (pair, difference);
                let test = [ranking.comparison.rows() as f64, p, threshold, significant.into(), estimate];
                // The last digits depend on the platform's logarithm.
                let numbers = chain!(test, interval.into_iter().flatten(), chances)
                    .map(|own| format!("{own:.7e}").parse().unwrap_or(own));
                sheet.row([&summary.datasets[dataset], &summary.algorithms[a], &summary.algorithms[b]], numbers)?;
            }
        }
        Ok(())
    })
}
