//! Each kind's numerics version stands for its defaults, its presets and its results. `tests/numerics.txt` holds them.

use std::collections::BTreeMap;

use eciton_data::Target;
use eciton_learn::settings::{Value, value};

use crate::harness::Lab;
use crate::kinds::BUILT_IN;
use crate::learning::{blocks, kinds_for_tables};
use crate::sequences::{FAMILIES, with_families};

/// The lines of a `results.csv` with the metrics that hashes and samples hold. So a new metric changes none of those.
pub fn scores_of(results: &str) -> String {
    const PINNED: &str = "metric accuracy balanced_accuracy macro_f1 log_loss roc_auc precision recall f1 auprc \
        average_precision auprc_clus auprc_macro auprc_weighted hierarchical_f hamming_loss subset_accuracy micro_f1 \
        rrmse r2 rmse mae";
    let is_pinned = |name| PINNED.split(' ').any(|own| own == name) || eciton_stats::Metric::named(name).is_count();
    let is_later = |line: &str| line.contains(",evaluations,") && !line.contains(",auto");
    let lines = results.split_inclusive('\n').filter(|line| line.rsplit(',').nth(1).is_some_and(is_pinned));
    lines.filter(|line| !is_later(line)).collect()
}

fn words<'a>(settings: impl Iterator<Item = (&'a String, &'a Value)>) -> Vec<String> {
    settings.map(|(name, given)| format!("{name}={}", value::to_text(given))).collect()
}

/// Lines of the file as the code would have them: `KIND VERSION PART`, and that part's words.
fn current() -> BTreeMap<String, Vec<String>> {
    let mut lines = BTreeMap::new();
    for kind in BUILT_IN.kinds() {
        let head = |part: &str| format!("{} {} {part}", kind.name(), kind.version);
        lines.insert(head("defaults"), words(kind.fields.iter().map(|field| (&field.name, &field.default))));
        for (preset, settings) in &kind.presets {
            lines.insert(head(preset), words(settings.iter().map(|(name, value)| (name, value))));
        }
    }
    for (target, data, task) in [
        (Target::Class, "wine.csv", ""),
        (Target::Hierarchy, "generated-hierarchy.arff", ""),
        (Target::Number, "diabetes.csv", "task = 'regression'\n"),
    ] {
        let study = format!("protocol.folds = 2\n[[dataset]]\npath = '{data}'\n{task}{}", blocks(target).concat());
        let results = scores_of(&Lab::new(&study).results("", ""));
        for kind in kinds_for_tables().filter(|kind| kind.takes(target)) {
            let own = results.lines().filter(|line| line.split([',', ' ']).nth(1) == Some(kind.name()));
            let words = lines.entry(format!("{} {} results", kind.name(), kind.version)).or_default();
            // A preset that came later has a hash of its own, so that the older hash stands.
            let (later, own): (Vec<&str>, Vec<&str>) =
                own.partition(|line| line.contains("fast") || line.contains("=unordered"));
            for (name, lines) in [(data.to_owned(), own), (format!("{data}/later"), later)] {
                let hash = eciton_data::hash(lines.join("\n").as_bytes());
                words.extend((!lines.is_empty()).then(|| format!("{name}={}", &hash[..16])));
            }
        }
    }
    let of_hits = "protocol.folds = 2\n[[dataset]]\n".to_owned() + FAMILIES + "[[algorithm]]\nkind = 'neighbours'";
    let hash = eciton_data::hash(scores_of(&with_families(&of_hits).results("", "")).as_bytes());
    let version = &BUILT_IN.find("neighbours").unwrap().version;
    lines.insert(format!("neighbours {version} results"), vec![format!("families={}", &hash[..16])]);
    lines
}

#[test]
fn a_version_keeps_its_defaults_its_presets_and_its_results() {
    let pinned: BTreeMap<&str, &str> =
        include_str!("../numerics.txt").lines().filter_map(|line| line.split_once(':')).collect();
    let mut faults = Vec::new();
    for (head, words) in current() {
        let stored = Vec::from_iter(pinned.get(&*head).into_iter().flat_map(|line| line.split_whitespace()));
        if let Some(lost) = stored.iter().find(|&word| !words.iter().any(|own| own == word)) {
            faults.push(format!("{head}: `{lost}` holds no longer. Undo the change, or raise the kind's `numerics`."));
        } else if stored.len() < words.len() || !pinned.contains_key(&*head) {
            faults.push(format!("tests/numerics.txt needs this line:\n{head}: {}", words.join(" ")));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
