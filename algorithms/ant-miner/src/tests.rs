use eciton_colony::{Ant, Seed};
use eciton_data::{Dataset, synthetic};
use eciton_learn::description::{Conflict, Coverage, all_hold};
use eciton_learn::settings::value;
use eciton_learn::{Batch, Fitted, Model, fit};
use eciton_stats::most_likely;

use crate::ant_tree_miner::TreeBuilder;
use crate::discretisation::{Cutter, Cutting};
use crate::flat::{ROW, in_rows};
use crate::max_min::{Builder, MaxMinLearner, Solution};
use crate::pittsburgh::construction::Walker;
use crate::pittsburgh::settings::Aim;
use crate::pittsburgh::solution::Rules;
use crate::pittsburgh::{ListBuilder, SetBuilder};
use crate::quality::pessimistic_errors;

fn builder<B: Builder + Default>(assignments: &str) -> B {
    let mut settings = serde_json::to_value(B::default()).unwrap();
    for (name, text) in assignments.split_whitespace().filter_map(|pair| pair.split_once('=')) {
        *settings.get_mut(name).unwrap() = value::from_text(text);
    }
    serde_json::from_value(settings).unwrap()
}

fn train<B: Builder + Default>(dataset: &Dataset, assignments: &str) -> Fitted<B::Model> {
    let learner = MaxMinLearner::<B>(builder(&format!("iterations=4 {assignments}")));
    let fitted = fit(&learner, dataset, Seed::new(1), None).unwrap();
    assert!(fitted.model.fits(&dataset.schema), "{assignments}");
    fitted
}

/// From 1 row up, with and without missing values.
fn datasets() -> impl Iterator<Item = Dataset> {
    (0..14).map(|index: usize| {
        let mut dataset = synthetic::flat(1 + 2 * index * index, 4 + index % 5, 2 + index % 3, Seed::new(index as u64));
        if index.is_multiple_of(2) {
            dataset.cells.dense_mut().mapv_inplace(|cell| if cell.is_nan() { 0.0 } else { cell });
        }
        dataset.training(&Vec::from_iter(0..dataset.rows() as u32))
    })
}

/// The quality that the search ended with must be 1 less the model's errors a row.
#[track_caller]
fn check_quality<M>(fitted: &Fitted<M>, dataset: &Dataset, errors: f64, variant: &str) {
    let (claimed, found) = (f64::from(fitted.trace.last().unwrap().best), 1.0 - errors / dataset.rows() as f64);
    assert!((claimed - found).abs() < 1e-6, "{variant} on {} rows: {claimed} and {found}", dataset.rows());
}

fn mistakes(dataset: &Dataset, predict: impl Fn(&[f64], &mut [f64])) -> f64 {
    let mut shares = vec![0.0; dataset.schema.class_names().len()];
    let is_wrong = |row: &usize| {
        predict(dataset.row(*row), &mut shares);
        assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{shares:?}");
        most_likely(&shares) != dataset.labels().of(*row)[0] as usize
    };
    (0..dataset.rows()).filter(is_wrong).count() as f64
}

const OF_RULES: [&str; 5] = [
    "",
    "pruner=greedy cuts=c45 quality=laplace",
    "pruner=none dynamic_heuristic=true cuts=mdl",
    "min_rows=1 uncovered_share=0 quality=chosen beta=0 depositor=all",
    "quality_formula=tp-2*fp-terms deposit_formula=quality/size exact_bounds=true alpha=2 beta=3",
];

#[test]
fn a_lists_quality_and_counts_are_those_of_its_model() {
    let pruned = ["list_pruner=top-down", "list_pruner=top-down pruner=none min_rows=3 cuts=boundary"];
    for (dataset, variant) in
        datasets().flat_map(|own| OF_RULES.into_iter().chain(pruned).map(move |variant| (own.clone(), variant)))
    {
        let fitted = train::<ListBuilder>(&dataset, variant);
        let (list, mut errors) = (&fitted.model, 0.0);
        for (number, rule) in list.rules.iter().enumerate() {
            let rows = Vec::from_iter(
                (0..dataset.rows() as u32).filter(|&row| list.firing(dataset.row(row as usize)) == number),
            );
            let classes = dataset.labels().select(&rows).counts(dataset.schema.class_names().len());
            assert_eq!(rule.coverage, Coverage::of_rows(&dataset, &rows), "{variant}");
            assert!(rule.conditions.is_empty() || rows.len() >= builder::<ListBuilder>(variant).rule.min_rows as usize);
            errors +=
                pessimistic_errors(rows.len() as f64, rows.len() as f64 - f64::from(*classes.iter().max().unwrap()));
        }
        check_quality(&fitted, &dataset, errors, variant);
    }
}

#[test]
fn a_sets_quality_is_its_models_accuracy_however_conflicts_are_settled() {
    let conflicts = ["conflict=frequency", "conflict=weighted", "conflict=quality quality=m-estimate"];
    for (dataset, variant) in
        datasets().flat_map(|own| OF_RULES.into_iter().chain(conflicts).map(move |variant| (own.clone(), variant)))
    {
        let fitted = train::<SetBuilder>(&dataset, variant);
        let set = &fitted.model;
        check_quality(
            &fitted,
            &dataset,
            mistakes(&dataset, |row, out| set.predict(Batch::new(&dataset.schema, row, out))),
            variant,
        );
        for rule in &set.rules {
            let rows = (0..dataset.rows()).filter(|&row| all_hold(&rule.conditions, dataset.row(row))).count();
            assert!(rule.coverage.rows as usize == rows && rule.coverage.weight_of(rule.class) > 0.0, "{variant}");
        }
        assert!(set.rules.is_sorted_by_key(|rule| rule.class));
    }
}

#[test]
fn a_rules_confidence_leaves_out_the_rows_that_earlier_rules_have_settled() {
    let dataset = synthetic::flat(200, 4, 3, Seed::new(1));
    let set = train::<SetBuilder>(&dataset, "").model;
    let (Conflict::Strength(strengths), mut left) = (&set.conflict, Vec::from_iter(0..200)) else { panic!() };
    for (rule, &strength) in set.rules.iter().zip(strengths) {
        let (fires, is_own) = (
            |row: &usize| all_hold(&rule.conditions, dataset.row(*row)),
            |row: &usize| dataset.labels().of(*row) == [rule.class as u32],
        );
        let rows = Vec::from_iter(left.iter().copied().filter(fires));
        assert_eq!(strength, (rows.iter().copied().filter(is_own).count() + 1) as f64 / (rows.len() + 3) as f64);
        left.retain(|row| !(fires(row) && is_own(row)));
    }
    assert!(set.rules.len() > 5);
}

#[test]
fn a_trees_quality_is_that_of_its_model() {
    let variants = [
        "",
        "cuts=mdl heuristic=gain",
        "pruner=accuracy cuts=c45",
        "pruner=none min_rows=1 dynamic_heuristic=true",
        "beta=0 max_depth=2",
    ];
    for (dataset, variant) in datasets().flat_map(|own| variants.map(move |variant| (own.clone(), variant))) {
        let fitted = train::<TreeBuilder>(&dataset, variant);
        let leaves = fitted.model.branches.0.iter().filter(|node| node.is_leaf());
        let wrong = |shares: &[(usize, f64)]| 1.0 - shares.iter().map(|own| own.1).fold(0.0, f64::max);
        let errors = leaves.clone().map(|leaf| pessimistic_errors(leaf.rows, leaf.rows * wrong(&leaf.probabilities)));
        check_quality(&fitted, &dataset, errors.sum(), variant);
        assert!((leaves.map(|leaf| leaf.rows).sum::<f64>() - dataset.rows() as f64).abs() < 1e-3);

        let fitted = train::<TreeBuilder>(&dataset, &format!("{variant} quality=accuracy"));
        check_quality(
            &fitted,
            &dataset,
            mistakes(&dataset, |row, out| fitted.model.branches.predict(row, out)),
            variant,
        );
    }
}

#[test]
fn a_first_term_is_drawn_in_proportion_to_its_heuristic() {
    let (dataset, builder) =
        (synthetic::flat(120, 4, 3, Seed::new(3)), builder::<ListBuilder>("pruner=none min_rows=30"));
    let (terms, _) = builder.prepare(&dataset);
    let (flat, all) = (&terms.flat, terms.all_rows());
    let expected = Vec::from_iter(terms.vertices.iter().map(|vertex| {
        let entropy = vertex.term.map(|term| {
            let classes = terms.classes(&flat.columns.filter(term, &all)).into_iter().map(|rows| u64::from(rows) * ROW);
            flat.bits(classes.clone()) / in_rows(classes.sum())
        });
        let mut cutter = Cutter::new(flat, 30);
        libm::log2(3.0)
            - entropy.unwrap_or_else(|| {
                cutter.load(vertex.attribute, &all, |_| ROW);
                cutter.cut(Cutting::Mdl).iter().map(|interval| interval.entropy(flat)).fold(f64::MAX, f64::min)
            })
    }));
    let (mut drawn, random, levels) = (vec![0.0; expected.len()], &mut Seed::new(1).stream(), Vec::new());
    let mut walker = Walker::new(&terms, (&builder.rule, &builder.colony), &levels, random);
    for _ in 0..20_000 {
        drawn[walker.rule(0, Aim::AnyClass(Cutting::Mdl)).unwrap().rule.walk[0].0 as usize] += 1.0 / 20_000.0;
    }
    let total: f64 = expected.iter().sum();
    assert!(
        drawn.iter().zip(&expected).all(|(share, own)| (share - own / total).abs() < 0.008),
        "{drawn:?} {expected:?}"
    );
}

#[test]
fn a_colony_restarts_and_then_stops_when_its_best_keeps_coming_back() {
    // Every ant builds the default rule alone.
    let dataset = synthetic::flat(8, 2, 2, Seed::new(1));
    for (assignments, iterations) in [
        ("", 83),
        ("restarts=0", 42),
        ("convergence=4 restarts=2", 13),
        ("iterations=50", 50),
        ("converge_on=same restarts=0", 41),
    ] {
        assert_eq!(train::<ListBuilder>(&dataset, &format!("iterations=500 {assignments}")).trace.len(), iterations);
    }
    // Ants that do not follow the pheromone seldom find the best list again.
    let dataset = synthetic::flat(300, 8, 3, Seed::new(1));
    let length =
        |more| train::<ListBuilder>(&dataset, &format!("iterations=60 alpha=0 convergence=6 {more}")).trace.len();
    assert!(length("") == 60 && length("converge_on=no-improvement") < 50);
}

#[test]
fn the_pheromone_makes_better_ants() {
    fn lead<B: Builder + Default>() -> f32 {
        let dataset = synthetic::flat(200, 20, 3, Seed::new(1));
        let mean = |alpha| {
            let trace = train::<B>(&dataset, &format!("iterations=60 beta=0 alpha={alpha}")).trace;
            trace[50..].iter().map(|point| point.mean).sum::<f32>() / 10.0
        };
        mean(1) - mean(0)
    }
    let leads = [lead::<ListBuilder>(), lead::<SetBuilder>(), lead::<TreeBuilder>()];
    assert!(leads.iter().all(|&lead| lead > 0.03), "{leads:?}");
}

#[test]
fn a_solution_that_is_not_on_the_graph_is_found_out() {
    let (dataset, random) = (synthetic::flat(100, 4, 3, Seed::new(1)), &mut Seed::new(1).stream());
    let (terms, graph) = ListBuilder::default().prepare(&dataset);
    let Ant { solution: Rules(mut rules), .. } = ListBuilder::default().build(&terms, &Vec::new(), random);
    assert!(Rules(rules.clone()).is_on(graph));
    rules[0].walk[0].0 = graph.vertices;
    assert!(!Rules(rules).is_on(graph));

    let graph = TreeBuilder::default().prepare(&dataset).1;
    let is_on = |outline: &str| {
        let outline = outline
            .replace('T', r#"{"attribute":0,"branches":2,"cuts":[5]}"#)
            .replace('F', r#"{"attribute":4,"branches":2,"cuts":[]}"#);
        serde_json::from_str::<<TreeBuilder as Builder>::Solution>(&format!("[{}]", outline.replace('L', "null")))
            .unwrap()
            .is_on(graph)
    };
    assert_eq!(
        ["L", "T,T,L,L,L", "", "T,L", "T,L,L,L", "L,L", "F,L,L"].map(is_on),
        [true, true, false, false, false, false, false]
    );
}
