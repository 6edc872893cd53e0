//! Protein function, from a table, a GAF file and an ontology to each gene's terms.

use std::collections::BTreeMap;
use std::fmt::Write;

use eciton_colony::Seed;

use crate::harness::Lab;

const FILES: &str = "--annotations sgd.gaf --hierarchy go-basic.obo";
const ROOTS: [&str; 2] = ["GO:0008150", "GO:0005575"];
/// Each with its name and its parent. All genes have the first, and all with the third have the second.
const TERMS: [(&str, &str, &str); 6] = [
    ("GO:0000001", "metabolism", ROOTS[0]),
    ("GO:0000002", "gene expression", "GO:0000001"),
    ("GO:0000003", "translation", "GO:0000002"),
    ("GO:0000004", "=glycolysis, or so", "GO:0000001"),
    ("GO:0000005", "nucleus", ROOTS[1]),
    ("GO:0000006", "cytoplasm", ROOTS[1]),
];

/// A gene translates if `heat` is above 0.8, and is in the nucleus if `cold` is above a half.
fn with_genes() -> Lab {
    let (lab, random) = (Lab::new(""), &mut Seed::new(1).stream());
    let roots = ROOTS.map(|id| format!("[Term]\nid: {id}\nname: a root\n"));
    let terms = TERMS.map(|(id, name, parent)| format!("[Term]\nid: {id}\nname: {name}\nis_a: {parent}\n"));
    lab.write("go-basic.obo", roots.concat() + &terms.concat());
    let (mut table, mut gaf) = (String::from("gene,heat,cold\nsure,0.95,0.9\n"), String::from("!gaf-version: 2.2\n"));
    for gene in 0..150 {
        let (heat, cold) = (random.unit(), random.unit());
        writeln!(table, "Y{gene},{heat},{cold}").unwrap();
        let process = if heat > 0.8 { 2 } else { [0, 0, 0, 3][random.below(4)] };
        for (term, aspect) in [(TERMS[process].0, 'P'), (TERMS[if cold > 0.5 { 4 } else { 5 }].0, 'C')] {
            let cells = format!("{term}\tREF:1\tIDA\t\t{aspect}\t\tY{gene}\tgene\ttaxon:1\t20200101\tSGD\t\t");
            writeln!(gaf, "SGD\tS{gene}\tg{gene}\tinvolved_in\t{cells}").unwrap();
        }
    }
    lab.write("expression.csv", table);
    lab.write("sgd.gaf", gaf);
    lab
}

#[test]
fn three_files_give_ranked_terms() {
    let lab = with_genes();
    let dataset = "path = 'expression.csv'\nannotations = 'sgd.gaf'\nhierarchy = 'go-basic.obo'";
    let study =
        format!("protocol.folds = 2\n[[dataset]]\n{dataset}\n[[algorithm]]\nkind = ['rule-committee', 'prior']");
    lab.write("function.toml", study);
    let said = lab.shell(&format!(
        "set -e; exec 2>&1; eciton run function.toml
        eciton train expression.csv {FILES} --algorithm blend --out model.json
        eciton predict model.json expression.csv --id gene --top 10 --out terms.csv
        eciton predict model.json expression.csv --id gene --cafa --out submission.tsv
        eciton train expression.csv {FILES} --algorithm hm-ant-miner --set preset=compact --out rules.json
        eciton show rules.json"
    ));
    assert!(said.contains("150 of 151 rows match") && said.contains("(nucleus) (1.00, lift 2.1)"), "{said}");
    let terms = lab.read("terms.csv");
    let own = Vec::from_iter(terms.lines().filter_map(|line| line.strip_prefix("sure,")));
    assert!(terms.starts_with("gene,class,name,probability\n") && terms.contains(",\"'=glycolysis, or so\","));
    assert!(
        ["GO:0000003,translation,", "GO:0000005,nucleus,"].iter().all(|term| own[..2].concat().contains(term)),
        "{own:?}"
    );
    assert!(["a root", "metabolism", "gene expression"].iter().all(|idle| !terms.contains(idle)));
    assert!(lab.read("submission.tsv").contains("sure\tGO:0000001\t1.000\n"));

    let results = lab.read("results/function/results.csv");
    let mut sums = BTreeMap::<_, f64>::new();
    for cells in results.lines().skip(1).map(|line| Vec::from_iter(line.split(','))) {
        *sums.entry((cells[1], cells[4])).or_default() += cells[5].parse::<f64>().unwrap();
    }
    assert!(
        sums[&("rule-committee", "fmax_cc")] > sums[&("prior", "fmax_cc")] + 0.4
            && !sums.contains_key(&("prior", "fmax_mf"))
    );
    assert!(sums[&("rule-committee", "smin_bp")] < sums[&("prior", "smin_bp")]);
}

#[test]
fn a_study_scores_a_test_file_as_evaluate_does() {
    let lab = with_genes();
    lab.shell("head -100 expression.csv >train.csv; (head -1 expression.csv; tail -52 expression.csv) >test.csv");
    let dataset = "path = 'train.csv'\ntest = 'test.csv'\nannotations = 'sgd.gaf'\nhierarchy = 'go-basic.obo'";
    lab.write("study.toml", format!("[[dataset]]\n{dataset}\n[[algorithm]]\nkind = 'prior'"));
    lab.ok(&format!("train train.csv {FILES} --algorithm prior --out model.json"));
    let (results, scores) = (lab.results("", ""), lab.json(&format!("evaluate model.json test.csv {FILES}")));
    for metric in ["fmax", "fmax_bp", "smin", "smin_cc"] {
        assert!(results.contains(&format!(",{metric},{}\n", scores[metric])), "{metric}: {scores}\n{results}");
    }
    lab.write("study.toml", "metric = 'fmax_mf'\n".to_owned() + &lab.read("study.toml"));
    lab.fails(2, "run study.toml --out out", "no term of that aspect");
}

#[test]
fn other_hierarchies_have_these_scores_too() {
    let study = "protocol.folds = 2\n[[dataset]]\npath = 'generated-hierarchy.arff'\n[[algorithm]]\nkind = 'prior'";
    let [plain, asked] = ["", "metric = 'smin'\n"].map(|metric| Lab::new(&format!("{metric}{study}")).results("", ""));
    assert!(plain == asked && asked.contains(",fmax,") && asked.contains(",smin,") && !asked.contains("_bp"));
}

#[test]
fn a_submission_has_its_frame_only_if_it_is_whole() {
    let lab = with_genes();
    lab.ok(&format!("train expression.csv {FILES} --algorithm clus-hmc --out model.json"));
    let lines = lab.ok("predict model.json expression.csv --id gene --cafa --team ants --top 2");
    assert!(
        lines.starts_with("AUTHOR ants\nMODEL 1\nKEYWORDS machine learning.\nsure\tGO:") && lines.ends_with("\nEND\n")
    );
    assert_eq!(lines.lines().count(), 4 + 2 * 151);
    lab.write("odd.csv", "gene,heat,cold\na,1,1\nb c,1,1\n");
    let (lines, errors) = lab.exits(2, "predict model.json odd.csv --id gene --cafa --team ants");
    assert!(errors.contains("row 2 is empty or has a space") && !lines.contains("END"), "{errors}");
}

#[test]
fn the_top_classes_of_flat_data_are_the_likeliest() {
    let lab = Lab::new("");
    lab.ok("train iris.csv --algorithm scorecard --out model.json");
    let lines = lab.ok("predict model.json iris.csv --top 1");
    assert!(lines.starts_with("row,class,name,probability\n1,setosa,,0.9") && lines.lines().count() == 151, "{lines}");
}

#[test]
fn what_cannot_be_scored_is_absent_and_no_input_is_written_over() {
    let lab = with_genes();
    lab.ok(&format!("train expression.csv {FILES} --aspect P --algorithm prior --out model.json"));
    let scores = lab.json(&format!("evaluate model.json expression.csv {FILES} --aspect C"));
    assert!(scores["fmax_cc"] == 0.0 && scores["smin_cc"].is_null(), "{scores}");
    lab.fails(2, "evaluate model.json expression.csv", "name them (--annotations)");
    for file in ["sgd.gaf", "go-basic.obo"] {
        let before = lab.read(file);
        lab.exits(2, &format!("train expression.csv {FILES} --algorithm prior --out {file}"));
        assert!(lab.read(file) == before);
    }

    // With no hierarchy, a root is one more term.
    lab.write("pairs.csv", "Y0,GO:0008150\nY1,GO:0000001\nY2,GO:0000001\n");
    lab.ok("train expression.csv --annotations pairs.csv --algorithm prior --out model.json");
    assert!(lab.json("evaluate model.json expression.csv --annotations pairs.csv")["fmax"].as_f64() > Some(0.6));
}
