//! What the ants of `auto` try. On trial an ant is one quick member of its kind, and once chosen it is a whole committee.

use eciton_data::Size;
use eciton_runs::{AutoKind, AutoPlan, Family};
use serde_json::{Value, json};

use super::blend::{BLEND, suits_boost, suits_forest, suits_network};

pub const AUTO: AutoKind = AutoKind {
    name: "auto",
    summary: "Ants search the settings and construct columns of boosting, networks and the forest, and the best are \
        blended. The best score that Eciton has.",
    numerics: 2,
    usual: BLEND.usual,
    plan,
};

/// Fewer rows cannot tell ants apart.
const FEWEST_ROWS: usize = 50;

fn log(from: f64, to: f64) -> Value {
    json!({ "from": from, "to": to, "log": true })
}

fn between(from: f64, to: f64) -> Value {
    json!({ "from": from, "to": to })
}

/// One more for each four times as many ants. More have gained nothing, and would slow the blend.
fn few(tried: usize) -> usize {
    tried.clamp(4, 256).ilog(4) as usize
}

fn boost(size: &Size) -> Family {
    let search = json!({
        "leaves": log(3.0, (size.rows / 15).clamp(24, 256) as f64),
        "min_rows": log(1.0, 40.0),
        "ridge": log(0.5, 100.0),
        "column_share": log(0.1, 1.0),
        "row_share": between(0.4, 1.0),
        "cut_rows": [20, 60, 200, 600, 2000],
    });
    Family {
        kind: "boost".into(),
        share: 11,
        search,
        start: json!({ "leaves": (size.rows.isqrt() / 4).clamp(20, 128) }),
        // The one member of a small table would stop by chance.
        on_trial: json!({ "members": if size.rows < 2000 { 2 } else { 1 } }),
        chosen: json!({ "members": (250_000 / size.rows).clamp(2, 8) }),
        finalists: few,
    }
}

fn network(size: &Size) -> Family {
    let search = json!({
        "layers": [1, 2, 3],
        "dropout": between(0.0, 0.3),
        "rate": log(0.0015, 0.02),
        "embedding_decay": log(0.03, 6.0),
    });
    Family {
        kind: "hm-network".into(),
        share: 4,
        search,
        start: json!({ "dropout": 0.1, "rate": 0.007, "embedding_decay": 0.1 }),
        on_trial: json!({ "members": 1 }),
        chosen: json!({ "members": (100_000 / size.rows).clamp(2, 8), "validation": 0.125 }),
        finalists: few,
    }
}

fn network_of_classes() -> Family {
    let search = json!({
        "layers": [2, 3, 4],
        "hidden": log(256.0, 768.0),
        "dropout": between(0.2, 0.7),
        "input_dropout": between(0.0, 0.4),
        "rate": log(0.0007, 0.005),
        "decay": log(0.02, 1.0),
    });
    Family {
        kind: "hm-network".into(),
        share: 3,
        search,
        start: json!({ "layers": 3, "hidden": 512, "dropout": 0.5, "input_dropout": 0.2, "rate": 0.002, "decay": 0.1 }),
        on_trial: json!({}),
        chosen: json!({}),
        // Each is just one network, so more of them gain much.
        finalists: |tried| tried.div_ceil(2).min(6),
    }
}

fn forest(size: &Size) -> Family {
    Family {
        kind: "rule-committee".into(),
        share: 1,
        search: json!({ "ant_factor": log(0.5, 4.0), "min_rows": log(1.0, 20.0), "row_share": between(0.4, 0.9) }),
        start: json!({}),
        on_trial: json!({ "members": 30, "max_rows": 8000 }),
        chosen: if size.target.has_several_classes() { json!({}) } else { json!({ "members": 200, "max_rows": 8000 }) },
        finalists: |_| 1,
    }
}

fn plan(size: &Size) -> AutoPlan {
    if size.rows < FEWEST_ROWS {
        return AutoPlan { families: Vec::new(), evaluations: 0, folds: 0 };
    }
    let has_several = size.target.has_several_classes();
    let families = [
        suits_boost(size).then(|| boost(size)),
        suits_network(size).then(|| if has_several { network_of_classes() } else { network(size) }),
        suits_forest(size, if has_several { 100_000 } else { 10_000 }).then(|| forest(size)),
    ];
    let families = families.into_iter().flatten().collect();
    // On few rows, more ants only fit the folds. On many cells or outputs, each takes long.
    let evaluations = match size.rows * size.attributes {
        _ if has_several || size.rows < 300 => 16,
        0..=2_000_000 => 64,
        2_000_001..=20_000_000 => 32,
        _ => 16,
    };
    AutoPlan { families, evaluations, folds: if has_several { 2 } else { 5 } }
}
