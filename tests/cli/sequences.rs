//! Proteins with hits: their votes, their evidence, and what a model may know of the test proteins.

use std::fmt::Write;

use eciton_colony::Seed;

use crate::harness::Lab;

pub const FAMILIES: &str =
    "path = 'all.fasta'\nhits = 'hits.tsv'\nannotations = 'terms.tsv'\nhierarchy = 'edges.csv'\n";
const FILES: &str = "--hits hits.tsv --annotations terms.tsv --hierarchy edges.csv";
const BLEND: &str = "kind = 'blend'\nparts = [{ kind = 'rule-committee', members = 30 }, 'neighbours']\n";

fn hit(query: &str, subject: &str, identity: u32, bits: u32) -> String {
    format!("{query}\t{subject}\t{identity}\t50\t0\t0\t1\t50\t1\t50\t1e-9\t{bits}\n")
}

/// 120 proteins. One of 20 families, which only hits show, gives a term; a long sequence gives another. Every third
/// protein is in `test.fasta`.
pub fn with_families(study: &str) -> Lab {
    let (lab, random) = (Lab::new(study), &mut Seed::new(1).stream());
    let (mut parts, mut terms, mut hits) = ([String::new(), String::new()], String::new(), String::new());
    for protein in 0..120 {
        let (family, length) = (protein % 20, 20 + random.below(60));
        let sequence = String::from_iter((0..length).map(|_| char::from(b"KLMPQ"[random.below(5)])));
        writeln!(parts[usize::from(protein % 3 == 0)], ">sp|P{protein}|A_YEAST\n{sequence}").unwrap();
        writeln!(terms, "P{protein}\tfamily{family};{}", if length > 50 { "long" } else { "short" }).unwrap();
        let relatives = (family..120).step_by(20);
        hits.extend(relatives.map(|other| hit(&format!("P{protein}"), &format!("P{other}"), 40, 50 + other as u32)));
    }
    let edges = String::from_iter((0..20).map(|family| format!("enzyme,family{family}\n"))) + "size,long\nsize,short\n";
    let [train, test] = parts;
    for (name, text) in [
        ("all.fasta", format!("{train}{test}")),
        ("train.fasta", train),
        ("test.fasta", test),
        ("terms.tsv", terms),
        ("hits.tsv", hits),
        ("edges.csv", edges),
    ] {
        lab.write(name, text);
    }
    lab
}

fn held_out(algorithms: &str) -> Lab {
    let dataset = FAMILIES.replace("'all.fasta'", "'train.fasta'\ntest = 'test.fasta'");
    with_families(&format!("metric = 'fmax'\nkeep = ['predictions', 'models']\n[[dataset]]\n{dataset}{algorithms}"))
}

#[test]
fn hits_vote_by_their_scores_but_never_for_themselves_or_without_training() {
    let lab = Lab::new("");
    lab.write("all.csv", "gene,x,class\nA,0,a\nB,0,b\nC,0,b\nD,0,b\n");
    lab.write(
        "hits.tsv",
        hit("A", "A", 99, 900) + &hit("A", "B", 30, 50) + &hit("B", "A", 35, 100) + &hit("C", "Z", 99, 900),
    );
    lab.ok("train all.csv --hits hits.tsv --algorithm neighbours --out model.json");
    let lines = lab.ok("predict model.json all.csv --hits hits.tsv");
    // The prior has one vote, and so has a hit of 50 bits. One of 100 has four.
    let of_a = lines.lines().skip(1).map(|line| line.split(',').nth(2).unwrap().parse::<f64>().unwrap());
    assert!(of_a.zip([0.25 / 2.0, 4.25 / 5.0, 0.25, 0.25]).all(|(own, meant)| (own - meant).abs() < 1e-12), "{lines}");
    let lines = lab.ok("predict model.json all.csv --hits hits.tsv --top 1");
    assert!(lines.starts_with("gene,class,name,probability,evidence,identity,bits\nA,b,,0.875,B,30,50\n"), "{lines}");
    assert!(lines.ends_with("\nD,b,,0.75,,,\n"), "{lines}");
}

#[test]
fn a_blend_learns_from_both_and_no_test_annotation_changes_a_prediction() {
    let lab = held_out(&format!("[[algorithm]]\nkind = ['neighbours', 'clus-hmc']\n[[algorithm]]\n{BLEND}"));
    let [neighbours, tree, blend] = Vec::from_iter(crate::learning::means(&lab).into_iter().map(|own| own.1))[..]
    else {
        panic!("three algorithms")
    };
    assert!(blend > neighbours.max(tree) + 0.03, "{neighbours} {tree} {blend}");

    let is_tested = |line: &str| line[1..line.find('\t').unwrap()].parse::<u32>().unwrap().is_multiple_of(3);
    let changed =
        |line: &str| if is_tested(line) { line.replace("\tfamily", "\tlong;family3;family") } else { line.into() };
    lab.write("terms.tsv", String::from_iter(lab.read("terms.tsv").split_inclusive('\n').map(changed)));
    lab.ok("run study.toml --out changed");
    assert_ne!(lab.read("out/summary.csv"), lab.read("changed/summary.csv"));
    let predictions = |out: &str| {
        let each =
            format!("for model in {out}/models/*/*/*; do eciton predict $model test.fasta --hits hits.tsv; done");
        (lab.shell(&format!("set -e; {each}")), lab.shell(&format!("cat {out}/models/*/*/*")))
    };
    assert!(predictions("out") == predictions("changed") && predictions("out").0.lines().count() == 3 * 41);
}

#[test]
fn a_study_scores_as_evaluate_does_with_either_form_of_the_model() {
    let lab = held_out(&format!("[[algorithm]]\n{BLEND}"));
    lab.ok("run study.toml --out out");
    let results = lab.read("out/results.csv");
    lab.shell("cp out/models/*/*/* model.json");
    lab.ok("export model.json --to model.eciton");
    for model in ["model.json", "model.eciton"] {
        let scores = lab.json(&format!("evaluate {model} test.fasta {FILES}"));
        assert!(results.contains(&format!(",auprc,{}\n", scores["auprc"])), "{scores}\n{results}");
    }
    assert!(lab.ok("show model.eciton").contains("A hit on one of 80 training proteins"));
    let notices = |data: &str| lab.exits(0, &format!("evaluate model.json {data} {FILES}")).1;
    assert!(notices("all.fasta").contains("was trained on 80 of the 120 rows, such as `P1`"));
    assert!(!notices("test.fasta").contains("was trained on"));
}

#[test]
fn known_terms_and_their_ancestors_are_left_out() {
    let lab = with_families("");
    lab.ok(&format!("train train.fasta {FILES} --algorithm neighbours --out model.json"));
    lab.write("known.tsv", "P0\tfamily0\n");
    let top = |flags: &str| lab.ok(&format!("predict model.json test.fasta --hits hits.tsv --top 30 {flags}"));
    let (all, new) = (top(""), top("--known known.tsv --hierarchy edges.csv"));
    assert!(all.lines().any(|line| line.starts_with("P0,family0,") && line.ends_with(",P100,40,150")), "{all}");
    assert!(
        !new.contains("P0,family0,")
            && !new.contains("P0,enzyme,")
            && new.contains("\nP0,")
            && new.contains("P60,family0,")
    );
}

#[test]
fn a_model_with_voters_never_answers_without_its_hits() {
    let lab = with_families("");
    lab.ok(&format!("train train.fasta {FILES} --algorithm neighbours --out model.json"));
    lab.write("own.tsv", hit("P0", "P3", 40, 60));
    let without = FILES.replace("--hits hits.tsv", "");
    for (line, says) in [
        ("predict model.json test.fasta", "the model needs `hits`"),
        (&format!("evaluate model.json test.fasta {without}"), "the model needs `hits`"),
        (&format!("train train.fasta {without} --algorithm neighbours --out other.json"), "needs the `hits`"),
        ("predict model.json test.fasta --hits own.tsv", "such as `P1`: they are on names such as `P3`"),
        (&format!("train train.fasta {without} --hits own.tsv --algorithm blend --out other.json"), "link no row"),
        ("predict model.json test.fasta --hits hits.tsv --explain", "has no contributions"),
        ("predict model.json test.fasta --hits hits.tsv --reasons 2", "has no contributions"),
        ("export model.json --to model.sql", "has no .sql form"),
        ("predict model.json test.fasta --hits hits.tsv --out hits.tsv", "hits.tsv"),
    ] {
        lab.fails(2, line, says);
    }
}

#[test]
fn a_model_that_reads_no_joined_column_is_still_scored_with_them() {
    let lab = with_families("");
    lab.write("more.tsv", "Entry\torganism\tdomain\nP0\tyeast\tD1;D2\nP1\tfly\tD1\n");
    lab.ok(&format!("train train.fasta {FILES} --join more.tsv --algorithm neighbours --out model.json"));
    let [with, without] =
        ["--join more.tsv", ""].map(|join| lab.json(&format!("evaluate model.json test.fasta {FILES} {join}")));
    assert_eq!(with, without);
}

#[test]
fn folds_can_keep_families_together() {
    let study = |key: &str| {
        format!("metric = 'fmax'\n[[dataset]]\n{FAMILIES}{key}\n[[algorithm]]\nkind = ['neighbours', 'prior']")
    };
    let [apart, together] =
        ["group_identity = 41", "group_identity = 40"].map(|key| crate::learning::means(&with_families(&study(key))));
    assert!(apart[0].1 > apart[1].1 + 0.1 && together[0].1 == together[1].1, "{apart:?} {together:?}");
}
