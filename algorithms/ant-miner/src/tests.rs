use eciton_colony::{Ant, Seed};
use eciton_data::{Dataset, Truth, synthetic};
use eciton_learn::description::{Conflict, Coverage, all_hold};
use eciton_learn::settings::value;
use eciton_learn::{Batch, Fitted, Model, RuleList, Term, fit};
use eciton_stats::{Scores, hierarchical, most_likely};
use ndarray::Array2;

use crate::ant_tree_miner::TreeBuilder;
use crate::discretisation::{Cutter, Cutting};
use crate::flat::{ROW, in_rows};
use crate::max_min::{Builder, MaxMinLearner, Solution};
use crate::mixed_attributes::MixedBuilder;
use crate::pittsburgh::construction::Walker;
use crate::pittsburgh::pruning::{Part, Pruning};
use crate::pittsburgh::settings::Aim;
use crate::pittsburgh::solution::{Rules, Step};
use crate::pittsburgh::{HierarchyBuilder, ListBuilder, SetBuilder};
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

const OF_RULES: [&str; 7] = [
    "pruner=best-prefix",
    "pruner=single-pass",
    "",
    "pruner=greedy cuts=c45 quality=laplace",
    "pruner=none dynamic_heuristic=true cuts=mdl",
    "min_rows=1 uncovered_share=0 quality=chosen beta=0 depositor=all",
    "quality_formula=tp-2*fp-terms deposit_formula=quality/size exact_bounds=true alpha=2 beta=3",
];

/// Checks that each rule has the counts of the rows that end at it, and at least so many. Returns the list's pessimistic errors.
#[track_caller]
fn check_counts(list: &RuleList, dataset: &Dataset, min_rows: u32, variant: &str) -> f64 {
    let mut errors = 0.0;
    for (number, rule) in list.rules.iter().enumerate() {
        let rows =
            Vec::from_iter((0..dataset.rows() as u32).filter(|&row| list.firing(dataset.row(row as usize)) == number));
        let classes = dataset.labels().select(&rows).counts(dataset.schema.class_names().len());
        assert_eq!(rule.coverage, Coverage::of_rows(dataset, &rows), "{variant}");
        assert!(rule.conditions.is_empty() || rows.len() >= min_rows as usize, "{variant}");
        errors += pessimistic_errors(rows.len() as f64, rows.len() as f64 - f64::from(*classes.iter().max().unwrap()));
    }
    errors
}

#[test]
fn a_lists_quality_and_counts_are_those_of_its_model() {
    let pruned = ["list_pruner=top-down", "list_pruner=top-down pruner=none min_rows=3 cuts=boundary"];
    for (dataset, variant) in
        datasets().flat_map(|own| OF_RULES.into_iter().chain(pruned).map(move |variant| (own.clone(), variant)))
    {
        let min_rows = builder::<ListBuilder>(variant).rule.covering.min_rows;
        let without_cuts = variant.replace("cuts=", "cuts ");
        let drawn = train::<MixedBuilder>(&dataset, &format!("ants=9 archive_size=2 {without_cuts}"));
        for fitted in [train::<ListBuilder>(&dataset, variant), drawn] {
            check_quality(&fitted, &dataset, check_counts(&fitted.model, &dataset, min_rows, variant), variant);
        }
    }
}

#[test]
fn unordered_covering_gives_a_list_whose_accuracy_is_its_quality() {
    let mut differs = false;
    for dataset in datasets() {
        let [fitted, ordered] = [true, false].map(|own| {
            train::<ListBuilder>(&dataset, &format!("unordered={own} quality=m-estimate list_quality=accuracy"))
        });
        check_counts(&fitted.model, &dataset, 1, "");
        let list = &fitted.model;
        check_quality(&fitted, &dataset, mistakes(&dataset, |row, out| list.outputs(list.firing(row), out)), "");
        differs |= fitted.model != ordered.model;
    }
    assert!(differs);
}

#[test]
fn rule_by_rule_each_colony_works_on_the_rows_that_are_left() {
    for (dataset, pruner) in datasets().flat_map(|own| ["single-pass", "greedy"].map(|pruner| (own.clone(), pruner))) {
        let settings =
            format!("whole_lists=false restarts=0 ants=9 archive_size=2 min_rows=4 uncovered=30 pruner={pruner}");
        let fitted = train::<MixedBuilder>(&dataset, &settings);
        check_counts(&fitted.model, &dataset, 4, pruner);
        let (rules, searches) = (&fitted.model.rules, fitted.trace.len() / 4);
        assert!(rules.len() <= searches + 1 && fitted.evaluations == Some(36 * searches as u64));
        assert_eq!(searches == 0, dataset.rows() <= 30);
        assert!(dataset.rows() < 200 || searches > 2 && rules.len() > 1, "{pruner}: {searches} searches, {rules:?}");
    }
}

#[test]
fn rule_by_rule_a_quality_may_be_negative() {
    let dataset = synthetic::flat(300, 4, 3, Seed::new(1));
    let [above, below] = ["1000-fp", "-1-fp"].map(|formula| {
        let settings = format!("whole_lists=false alpha=0 pruner=best-prefix quality_formula={formula}");
        train::<MixedBuilder>(&dataset, &settings).model.sizes()
    });
    assert!(above[0] > 2 && above == below, "{above:?}, {below:?}");
}

#[test]
fn the_archives_lead_ants_to_a_threshold() {
    // One number gives the class, by a cut that few draws come near.
    let mut dataset = synthetic::flat(2000, 1, 2, Seed::new(1));
    dataset.cells.dense_mut().indexed_iter_mut().for_each(|((row, _), cell)| *cell = row as f64);
    dataset.truth = Truth::Classes((0..2000).map(|row| [u32::from(row > 700)]).collect());
    let late = |size| {
        let trace =
            train::<MixedBuilder>(&dataset, &format!("ants=3 iterations=200 convergence=999 archive_size={size}"))
                .trace;
        trace[180..].iter().map(|point| point.mean).sum::<f32>() / 20.0
    };
    let found = [20, 0].map(late);
    assert!(found[0] > found[1] + 0.05, "{found:?}");
}

#[test]
fn a_hierarchical_lists_quality_is_its_models_score() {
    for (seed, rows) in (0..).zip([1, 12, 60, 300]) {
        let dataset = synthetic::hierarchical(rows, 6, Seed::new(seed));
        for variant in
            ["", "dynamic_heuristic=true min_rows=2 heuristic_formula=variance_gain", "list_quality=f-measure beta=0"]
        {
            let Fitted { model: list, trace, .. } = train::<HierarchyBuilder>(&dataset, variant);
            check_counts(&list, &dataset, builder::<HierarchyBuilder>(variant).covering.min_rows, variant);
            let mut groups = Array2::zeros((rows, dataset.schema.outputs()));
            for (row, mut out) in groups.outer_iter_mut().enumerate() {
                list.outputs(list.firing(dataset.row(row)), out.as_slice_mut().unwrap());
            }
            let labels = Vec::from_iter((0..rows).map(|row| vec![(dataset.labels().of(row), 1.0)]));
            let scores = Scores { groups, group_of_row: (0..rows as u32).collect() };
            let scored = hierarchical::score(&scores, &labels, &vec![true; dataset.schema.outputs()]);
            let expected = if variant.contains("f-measure") { scored.f } else { scored.auprc };
            assert!((f64::from(trace.last().unwrap().best) - expected).abs() < 1e-6, "{variant} on {rows} rows");
            assert!(rows < 60 || list.rules.len() > 2);
        }
    }
}

#[test]
fn a_single_pass_judges_a_prefix_on_the_rows_of_the_one_before() {
    let terms = ListBuilder::default().prepare(&synthetic::flat(20, 2, 2, Seed::new(1))).0;
    // Among all rows, the prefixes have 0.9 x 0.8, 0.81 x 1 and 0.1 x 1. Among the rows of the first, the second has 0.9 x 1.
    let prefixes = [[100, 100], [90, 20], [81, 0], [10, 0]];
    let kept = ["best-prefix", "single-pass", "backtrack", "none"].map(|pruner| {
        let settings = &builder::<ListBuilder>(&format!("pruner={pruner}")).rule;
        let pruning = Pruning { terms: &terms, settings, left: &prefixes[0], aim: Aim::AnyClass, choice: None };
        let mut walk = [Step::new(0, Term::equal(0, 0)); 3].into_iter().collect();
        let quality = pruning.prune(&mut walk, &mut [0; 2], |part, classes| match part {
            Part::Prefix(length) => classes.copy_from_slice(&prefixes[length]),
            Part::Without(..) => unreachable!(),
        });
        (walk.len(), (100.0 * quality).round())
    });
    assert_eq!(kept, [(2, 81.0), (2, 90.0), (2, 81.0), (3, 10.0)]);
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
    let (mut drawn, random) = (vec![0.0; expected.len()], &mut Seed::new(1).stream());
    let mut walker =
        Walker::for_classes(&terms, (&builder.rule, &builder.colony), (Aim::AnyClass, Some(Cutting::Mdl)), random);
    for _ in 0..20_000 {
        drawn[walker.rule(None).unwrap().rule.walk[0].vertex as usize] += 1.0 / 20_000.0;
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
    let Ant { solution: Rules(mut rules), .. } = ListBuilder::default().builder(&terms, &[], &Vec::new())(random);
    assert!(Rules(rules.clone()).is_on(graph));
    rules[0].walk[0].vertex = graph.vertices;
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
