//! `eciton compare`.

use std::path::PathBuf;

use eciton_data::limits::ALGORITHMS;
use eciton_data::read::{self, Input, Wanted};
use eciton_report::{Ranking, csv_files, terminal};
use eciton_stats::{Metric, Test};
use serde_json::{Map, Value, json};

use crate::cli::inputs::Dialect;
use crate::cli::{Failure, console};

#[derive(Clone, Copy, clap::ValueEnum)]
enum PairTest {
    /// The normal test on mean ranks
    Ranks,
    /// Wilcoxon's signed-rank test
    Wilcoxon,
}

/// Rank the algorithms of any table of results, with Friedman's test and Holm's steps
#[derive(clap::Args)]
#[command(after_help = "Examples:
  eciton compare results/quickstart/summary.csv
  eciton compare results/quickstart/results.csv --metric log_loss
  eciton compare errors.csv --lower-is-better --test wilcoxon --json")]
pub struct Args {
    /// Datasets in the first column, then one column for each algorithm; or a row for each score, with columns named
    /// dataset and algorithm
    table: PathBuf,
    /// For a table with a row for each score and several metrics [default: accuracy, or auprc]
    #[arg(long, value_name = "NAME")]
    metric: Option<String>,
    /// Implied where the table names one of Eciton's metrics for which it holds, such as log_loss
    #[arg(long)]
    lower_is_better: bool,
    /// How pairs are tested [default: wilcoxon for two algorithms, otherwise ranks]
    #[arg(long, value_enum)]
    test: Option<PairTest>,
    /// The level of significance, for all pairs together
    #[arg(long, default_value_t = 0.05)]
    alpha: f64,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    dialect: Dialect,
}

/// Published tables often end in such a row, which is no dataset.
fn is_footer(name: &str) -> bool {
    let is_summary = |word: &str| ["mean", "average", "avg", "rank", "ranks", "median", "total"].contains(&word);
    name.to_lowercase().split([' ', '.', '_', '-']).filter(|word| !word.is_empty()).all(is_summary)
}

pub fn execute(args: Args) -> Result<(), Failure> {
    if !(args.alpha > 0.0 && args.alpha < 1.0) {
        return Err(Failure::input("--alpha must be between 0 and 1"));
    }
    let (input, usual) = (Input::from(&args.table), Vec::from_iter(Metric::main_names()));
    let table =
        read::score_table(&input, &args.dialect.options(), Wanted { metric: args.metric.as_deref(), usual: &usual })?;
    table.notices.iter().for_each(|notice| console::notice(notice));
    let is_lower = |name: &&String| {
        Metric::known().any(|known| known.name().eq_ignore_ascii_case(name) && !known.higher_is_better())
    };
    let lower = table.metrics.iter().find(is_lower).filter(|_| !args.lower_is_better);
    lower.iter().for_each(|name| console::notice(&format!("for `{name}`, lower is better")));
    let higher_is_better = !args.lower_is_better && lower.is_none();
    if higher_is_better && table.metrics.is_empty() {
        console::notice("higher scores are taken for better; for an error or a loss, add --lower-is-better");
    }
    let mut rows = Vec::new();
    for (name, row) in table.rows {
        match () {
            () if is_footer(&name) => {
                console::notice(&format!("the row `{name}` is taken for a summary, and left out"))
            }
            () if row.iter().any(|value| value.is_nan()) => {
                console::notice(&format!("the row `{name}` has a gap, and is left out"))
            }
            () => rows.push(row),
        }
    }
    if rows.len() < 2 || !(2..=ALGORITHMS).contains(&table.columns.len()) {
        let needs = format!(
            "a comparison needs at least 2 complete rows, and 2 to {ALGORITHMS} columns of numbers after the first"
        );
        return Err(Failure::Input(format!("{}: {needs}", input.name().display())));
    }
    let test = args.test.map(|test| if let PairTest::Ranks = test { Test::MeanRanks } else { Test::Wilcoxon });
    let names = table.columns.iter().map(|name| csv_files::plain(name).to_owned()).collect();
    let ranking = Ranking::new(names, &rows, higher_is_better, test, args.alpha);
    if !args.json {
        return console::print(&format!("{}\n{}", terminal::ranks(&ranking), terminal::tests(&ranking, true)));
    }
    let Ranking { algorithms, comparison, .. } = &ranking;
    let by_name = |values: &[f64]| {
        algorithms.iter().cloned().zip(values.iter().map(|&value| value.into())).collect::<Map<String, Value>>()
    };
    let pairs = comparison.pairs.iter().map(|pair| {
        json!({"a": algorithms[pair.a], "b": algorithms[pair.b], "p": pair.p, "threshold": pair.threshold, "significant": pair.significant})
    });
    console::print_json(&json!({
        "datasets": ranking.datasets,
        "means": by_name(&ranking.means),
        "ranks": by_name(&comparison.mean_ranks),
        "friedman": comparison.friedman,
        "test": if comparison.test == Test::Wilcoxon { "wilcoxon" } else { "ranks" },
        "alpha": comparison.alpha,
        "pairs": pairs.collect::<Vec<_>>(),
    }))
}
