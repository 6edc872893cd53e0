//! `eciton compare`.

mod columns;
mod direction;
mod folds;
mod study;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use eciton_coordinator::store::DATABASE;
use eciton_data::limits::ALGORITHMS;
use eciton_data::words::find;
use eciton_export::spreadsheet::plain;
use eciton_formats::{Input, ScoreRow, Wanted};
use eciton_report::{Files, Ranking, Stat, Summary, comparison_files, terminal};
use eciton_runs::Registry;
use eciton_stats::{Better, Metric, Test, Testing};
use serde_json::{Map, Value, json};

use crate::cli::folder::written::Written;
use crate::cli::inputs::Dialect;
use crate::cli::{Failure, Result, console, files};

#[derive(Clone, Copy, clap::ValueEnum)]
enum PairTest {
    /// The normal test on mean ranks
    Ranks,
    /// Wilcoxon's signed-rank test
    Wilcoxon,
}

/// Rank and test the algorithms of any table of results, over its datasets or over the folds of one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  eciton compare results/quickstart/summary.csv
  eciton compare results/quickstart/results.csv --metric log_loss
  eciton compare table.csv --control mine --out paper/tables
  eciton compare table.csv --lower-is-better --test wilcoxon --json")]
pub struct Args {
    /// Datasets in the first column, then one column for each algorithm; or a row for each score, with columns named
    /// dataset and algorithm
    table: PathBuf,
    /// For a table with several metrics [default: accuracy, auprc or rrmse]
    #[arg(long, value_name = "NAME")]
    metric: Option<String>,
    /// For a table that does not name its metric, or whose metric's name does not say which way is better
    #[arg(long)]
    lower_is_better: bool,
    /// Likewise; it is what is taken, with a notice, if nothing says
    #[arg(long, conflicts_with = "lower_is_better")]
    higher_is_better: bool,
    /// How pairs are tested [default: wilcoxon for two algorithms, otherwise ranks]
    #[arg(long, value_enum)]
    test: Option<PairTest>,
    /// The level of significance, for all pairs together
    #[arg(long, default_value_t = 0.05)]
    alpha: f64,
    /// Test only this algorithm against each of the others
    #[arg(long, value_name = "NAME")]
    control: Option<String>,
    /// For the Bayesian tests: a smaller difference counts as none [default: 0.01, or 1 for per cents]
    #[arg(long, value_name = "DIFFERENCE")]
    rope: Option<f64>,
    /// Also write the tables, as LaTeX and Markdown, and the critical-difference diagram, as SVG and PDF, to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    dialect: Dialect,
}

/// As many decimal places as the table has, up to those that give its largest score four digits.
fn places(stats: &[Vec<Stat>]) -> usize {
    let values = || stats.iter().flatten().flat_map(|stat| &stat.values);
    let written = values().map(|value| value.to_string().split_once('.').map_or(0, |(_, places)| places.len())).max();
    let largest = values().fold(1e-9, |largest: f64, value| largest.max(value.abs()));
    written.unwrap_or(0).min((4.0 - largest.log10().ceil()).max(2.0) as usize).max(1)
}

fn write_files(folder: &Path, table: &Path, all: Files) -> Result<()> {
    let refuse = |why| Err(Failure::Input(format!("--out: {} {why}", folder.display())));
    if folder.exists() && !folder.is_dir() {
        return refuse("is no folder");
    }
    if folder.canonicalize().is_ok_and(|real| real.ends_with("tables") && real.with_file_name(DATABASE).exists()) {
        return refuse("holds a study's own tables; name another folder");
    }
    std::fs::create_dir_all(folder).map_err(|error| Failure::file(folder, &error))?;
    all.iter().try_for_each(|(name, _)| files::check(&folder.join(name), &[table.into()]))?;
    let written = Written::of_comparison(folder)?;
    let all = written.bytes_of("", all)?;
    written.renew(|new| all.iter().try_for_each(|(name, bytes)| new.write(name, |out| out.write_all(bytes))))?;
    let names = Vec::from_iter(all.iter().map(|(name, _)| name.to_string_lossy())).join(", ");
    console::say(&format!("Files in {}: {names}", folder.display()));
    Ok(())
}

pub fn execute(args: Args, registry: &Registry) -> Result<()> {
    if !(args.alpha > 0.0 && args.alpha < 1.0) {
        return Err(Failure::input("--alpha must be between 0 and 1"));
    }
    if args.rope.is_some_and(|rope| !(rope >= 0.0 && rope.is_finite())) {
        return Err(Failure::input("--rope must be a number of at least 0"));
    }
    let (input, usual) = (Input::from(&args.table), Vec::from_iter(Metric::main_names()));
    let wanted = Wanted { metric: args.metric.as_deref(), usual: &usual };
    let mut table = eciton_formats::score_table(&input, &args.dialect.options(), wanted)?;
    console::notices(&table.notices);
    table.rows.retain(|ScoreRow { dataset, scores, .. }| {
        let gap = scores.iter().position(|value| value.is_nan());
        console::notices(
            gap.map(|own| format!("the row `{dataset}` has a gap for `{}`, and is left out", table.columns[own])),
        );
        gap.is_none()
    });
    folds::gather_rows(&mut table);
    let folds = folds::of(&table, &args.table);
    if table.rows.len() < 2 && folds.is_none() || !(2..=ALGORITHMS).contains(&table.columns.len()) {
        let needs = format!(
            "a comparison needs at least 2 complete rows, or 2 folds of one dataset, and 2 to {ALGORITHMS} columns of numbers after the first"
        );
        return Err(Failure::Input(format!("{}: {needs}", input.name().display())));
    }
    let told = args.lower_is_better.then_some(Better::Lower).or(args.higher_is_better.then_some(Better::Higher));
    let ways = direction::settle(&mut table, &args.table, told, registry)?;
    let test = args.test.map(|test| if let PairTest::Ranks = test { Test::Ranks } else { Test::Wilcoxon });
    let algorithms = Vec::from_iter(table.columns.iter().map(|name| plain(name).to_owned()));
    let unknown = |name, why| Failure::Input(format!("--control: the table has no `{name}`; {why}"));
    let control =
        args.control.as_ref().map(|name| find(name, &algorithms).map_err(|why| unknown(name, why))).transpose()?;
    let (testing, folds) =
        (Testing { test, alpha: args.alpha, control, rope: args.rope }, folds.into_iter().enumerate().collect());
    let datasets = table.rows.iter().map(|row| plain(&row.dataset).to_owned()).collect();
    let metrics = Vec::from_iter(table.rows.iter().map(|row| row.metric.clone().unwrap_or("score".into())));
    let metric = Vec::from_iter(BTreeSet::from_iter(metrics.iter().map(String::as_str))).join(" or ");
    let given = |row: &ScoreRow| row.scores.iter().map(|&value| Stat::given(Some(value))).collect();
    let stats: Vec<Vec<Stat>> = table.rows.iter().map(given).collect();
    let (higher_is_better, places) = (ways.iter().map(|&way| way == Better::Higher).collect(), Some(places(&stats)));
    let summary = Summary { metric, metrics, higher_is_better, datasets, algorithms, places, stats, testing, folds };
    let ranking = summary.tested().expect("there are complete rows or folds");
    if let Some(folder) = &args.out {
        write_files(folder, &args.table, comparison_files(&summary, &ranking))?;
    }
    if !args.json {
        let (ranks, tests) = (terminal::ranks(&summary, &ranking), terminal::tests(&ranking, true));
        return console::print(&format!("{ranks}\n{}\n{tests}", summary.directions()));
    }
    let Ranking { algorithms, comparison, .. } = &ranking;
    let by_name = |values: &[f64]| {
        algorithms.iter().cloned().zip(values.iter().map(|&value| value.into())).collect::<Map<String, Value>>()
    };
    let pairs = comparison.pairs.iter().enumerate().map(|(place, pair)| {
        let (difference, [wins, ties, losses]) = (ranking.differences.get(place), pair.record);
        let [low, high] = [0, 1].map(|end| Some(difference?.interval?[end]));
        let [a_better, equivalent, b_better] = [0, 1, 2].map(|which| Some(difference?.chances[which]));
        json!({
            "a": algorithms[pair.a], "b": algorithms[pair.b], "p": pair.p, "threshold": pair.threshold,
            "significant": pair.significant, "tie": pair.is_tie, "wins": wins, "ties": ties, "losses": losses,
            "cannot_tell": comparison.is_powerless(pair), "lead": difference.map(|own| own.estimate), "low": low, "high": high,
            "a_better": a_better, "equivalent": equivalent, "b_better": b_better,
        })
    });
    console::print_json(&json!({
        "datasets": ranking.datasets,
        "better": summary.better().map_or("mixed".into(), |way| way.to_string()),
        // A mean of accuracies and errors would say nothing. JSON has null for NaN.
        "means": by_name(&summary.better().map_or_else(|| vec![f64::NAN; algorithms.len()], |_| ranking.means.clone())),
        "ranks": by_name(&comparison.mean_ranks),
        "friedman": comparison.friedman,
        "test": comparison.test.map_or("corrected-t".into(), |test| test.to_string()),
        "rope": ranking.rope,
        "alpha": comparison.alpha,
        "control": comparison.control.map(|control| &algorithms[control]),
        "pairs": pairs.collect::<Vec<_>>(),
    }))
}
