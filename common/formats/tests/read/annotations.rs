//! Classes from a GAF file, or from two columns.

use eciton_data::Aspect;
use eciton_formats::evidence_codes;

use super::*;

const ONTOLOGY: &str = "[Term]\nid: GO:0008150\n[Term]\nid: GO:0003674\n[Term]\nid: GO:1\nalt_id: GO:11\nis_a: GO:0008150
[Term]\nid: GO:2\nis_a: GO:0003674\n[Term]\nid: GO:8\nis_obsolete: true\nreplaced_by: GO:1\n[Term]\nid: GO:9\nis_obsolete: true\n";
const PROCESS: &str = "GO:0008150@GO:1";
const FUNCTION: &str = "GO:0003674@GO:2";

/// From lines of an identifier, a symbol, synonyms, a qualifier, a term and its evidence.
fn gaf(lines: &[&str]) -> String {
    let line = |line: &&str| {
        let [id, symbol, synonyms, qualifier, term, evidence] = Vec::from_iter(line.split(' '))[..] else { panic!() };
        format!(
            "DB\t{id}\t{symbol}\t{qualifier}\t{term}\tREF:1\t{evidence}\t\tP\ta, b\t{synonyms}\tgene\ttaxon:1\t20200101\tDB\t\t\n"
        )
    };
    format!("!gaf-version: 2.2\n{}", String::from_iter(lines.iter().map(line)))
}

fn with(annotations: &str) -> Options {
    let (annotations, hierarchy) = (Input::memory("annotations", annotations), Input::memory("go.obo", ONTOLOGY));
    Options { annotations: Some(annotations), hierarchy: Some(hierarchy), ..Options::default() }
}

#[track_caller]
fn has(notices: &str, all: &[&str]) {
    all.iter().for_each(|each| assert!(notices.contains(each), "{each}\n{notices}"));
}

#[test]
fn a_row_is_matched_by_identifier_then_symbol_then_synonym() {
    let options = with(&gaf(&[
        "S1 abc Y1|both|def|no enables GO:1 IDA",
        "S2 def Y2|both enables GO:2 IDA",
        "S3 no  NOT|enables GO:2 IDA",
        "S4 twin  enables GO:1 IDA",
        "S5 twin  enables GO:2 IDA",
    ]));
    let table = "gene,x\nS1,1\nDB:S2,2\ndef,3\nY1,4\nboth,5\nno,6\nABC,7\nother,8\ntwin,9\n";
    let expected = format!("1|{PROCESS};2|{FUNCTION};3|{FUNCTION};4|{PROCESS};9|GO:0003674@GO:0008150@GO:1@GO:2");
    let notices = check_with(table, &options, &expected);
    has(
        &notices,
        &["6 of 9 rows match", "2 by identifier, 3 by symbol and 1 by synonym", "with the same gene: 2 rows"],
    );
    has(
        &notices,
        &[
            "several genes: 1 row, such as `both`",
            "is kept: 1 row, such as `no`",
            "case: 1 row, such as `ABC`",
            "such as `other`",
        ],
    );
}

#[test]
fn what_is_left_out_is_counted_by_its_reason() {
    let lines = ["NOT GO:1 IDA", " GO:0008150 ND", " GO:8 ISS", " GO:2 IMP", " GO:9 IDA", " GO:7 IDA", " GO:11 TAS"];
    let lines = Vec::from_iter((1..).zip(lines).map(|(gene, line)| format!("g{gene} s{gene}  {line}")));
    let options = with(&gaf(&Vec::from_iter(lines.iter().map(String::as_str))));
    let table = "x,gene\n1,g1\n2,g2\n3,g3\n4,g4\n5,g5\n6,g6\n7,g7\n";
    let options = Options { id: Some("gene".into()), ..options };
    let notices = check_with(table, &options, &format!("3|{PROCESS};4|{FUNCTION};7|{PROCESS}"));
    has(&notices, &["3 of 7 annotations are kept; left out are 1 that say NOT, 1 that say ND, no data, 2 whose term"]);
    has(
        &notices,
        &["lacks 1 term, such as `GO:7`", "`GO:8` as `GO:1`", "no `replaced_by`: 1 obsolete term, such as `GO:9`"],
    );

    let only = |aspects: &[Aspect], word| Options {
        aspects: aspects.into(),
        evidence: evidence_codes(word).unwrap(),
        ..options.clone()
    };
    check_with(table, &only(&[], "experimental"), &format!("4|{FUNCTION}"));
    has(&check_with(table, &only(&[], "nd"), "2|GO:0008150"), &["only the root is known of 1 gene"]);
    has(
        &check_with(table, &only(&[Aspect::Process], "curated"), &format!("3|{PROCESS};7|{PROCESS}")),
        &["1 with other evidence, 1 of other aspects"],
    );
    refused_with(table, &only(&[Aspect::Component], "IMP"), "0 of 7 annotations are kept");
}

#[test]
fn electronic_annotations_count_only_if_they_are_named() {
    let (options, table) = (with(&gaf(&["a a   GO:1 IDA", "a a   GO:2 IEA", "b b   GO:2 IEA"])), "gene,x\na,1\nb,2\n");
    has(&check_with(table, &options, &format!("1|{PROCESS}")), &["2 that are electronic"]);
    check_with(table, &Options { evidence: vec!["IEA"], ..options }, &format!("1|{FUNCTION};2|{FUNCTION}"));
}

#[test]
fn two_columns_and_a_gaf_file_are_read_however_they_are_saved() {
    let whole = gaf(&["a a  enables GO:1 IDA", "a a  enables GO:2 IDA", "b b  enables GO:2 IDA"]);
    let files = [
        "gene\tgo\na\tGO:1\na\tGO:2\nb\tGO:2\n",
        "\u{feff}a,GO:1\r\nb,GO:2\r\n\r\na,GO:2\r\n",
        "term;gene\nGO:1;a\nGO:2;a\nGO:2;b\n",
        "a\tGO:1;GO:2\nb\tGO:2\nc\tNA\n",
        "EntryID\tterm\taspect\na\tGO:1\tBPO\na\tGO:2\tMFO\nb\tGO:2\tMFO\n",
        ",gene,term,qualifier\n0,a,GO:1,\n1,a,GO:2,\n2,b,GO:2,enables\n3,b,GO:1,NOT enables\n",
        "a GO:1\na GO:2\nb GO:2\n",
        "taxon\tgene\tterm\tevidence\n1\ta\tGO:1\tIDA\n1\ta\tGO:2\tIMP\n1\tb\tGO:2\tIDA\n1\tb\tGO:1\tIEA\n",
        "Entry\tInterPro\tFunction\tIDs\na\tIPR1;\ttwo [GO:2]\tGO:1; GO:2\nb\tIPR2;\t\tGO:2\n",
        "gene\tgo\nsp|a|A_YEAST\tGO:1;GO:2\nsp|b|B_YEAST\tGO:2\n",
        "Entry\tLength\tProcess\tFunction\na\t5\t[2Fe-2S] one, or so [GO:1]\ttwo [GO:2]\nb\t7\t\ttwo [GO:2]; two [GO:2]\n",
        &whole,
        &whole.replace("DB\ta\t", "DB\t\t").replace("DB\tb\t", "DB\t\t"),
        &whole.replace("\t\t\n", "\r\n").replace("a, b", "\"a, b\""),
        whole.split_once('\n').unwrap().1,
    ];
    for (file, table) in
        files.iter().flat_map(|file| ["gene,x\na,1\nb,2\n", ",x\na,1\nb,2\n"].map(|table| (file, table)))
    {
        let notices = check_with(table, &with(file), &format!("1|GO:0003674@GO:0008150@GO:1@GO:2;2|{FUNCTION}"));
        assert_eq!(notices.lines().count(), 2, "{file:?}\n{notices}");
    }
    check_with("gene,x\na,1\nb,2\n", &Options { hierarchy: None, ..with(files[0]) }, "1|GO:1@GO:2;2|GO:2");
}

#[test]
fn mistakes_are_refused_with_their_cause() {
    let (table, pairs, whole) = ("x,gene\n1,a\n2,b\n", with("a,GO:1\n"), gaf(&["a a  enables GO:1 IDA"]));
    refused_with(table, &pairs, "names such as `1`, and the annotations `a`. Is the `id`");
    refused_with("gene,x\nA,1\n", &pairs, "only in another letter case");
    refused_with(table, &with(&whole[..40]), "annotations, line 2: a line of a GAF file has at least 15");
    refused_with(table, &with("!gpa-version: 1.1\n"), "GPAD");
    refused_with(table, &with("a\nb\n"), "this has one");
    refused_with(
        table,
        &Options { aspects: vec![Aspect::Process], hierarchy: None, ..pairs.clone() },
        "needs the Gene Ontology",
    );
    refused_with(table, &Options { evidence: vec!["IDA"], ..pairs.clone() }, "needs a GAF file");
    refused_with(table, &Options { target: Some("gene".into()), ..pairs }, "leave `target`");
    refused_with(table, &Options { aspects: vec![Aspect::Process], ..Options::default() }, "there are none");
    refused_with(table, &Options { min_class_rows: Some(2), ..Options::default() }, "needs several classes a row");
}

#[test]
fn only_training_rows_make_a_class_common_enough() {
    let options = Options { min_class_rows: Some(2), ..with("a,GO:1\nb,GO:1\nb,GO:2\nc,GO:2\nd,GO:2\n") };
    let [train, test] = ["gene,x\na,1\nb,2\n", "gene,x\nc,3\nd,4\n"].map(|rows| vec![Input::memory("rows", rows)]);
    let loaded = load(&Source { train, test, options, ..Source::default() }).unwrap();
    assert_eq!(cells(&loaded.dataset), format!("1|{PROCESS};2|{PROCESS};3|;4|"));
}

#[test]
fn a_model_is_scored_on_its_own_aspects_and_needs_its_ontology() {
    let (options, table) = (with("a,GO:1\na,GO:2\n"), "gene,x\na,1\n");
    let schema = read(table, Options { aspects: vec![Aspect::Process], ..options.clone() }).unwrap().dataset.schema;
    let for_model = |options| load_for(&schema, &Source::file(Input::memory("rows", table), options));
    assert_eq!(cells(&for_model(options.clone()).unwrap().dataset), format!("1|{PROCESS}"));
    assert!(for_model(Options { hierarchy: None, ..options }).unwrap_err().cause.contains("need the `hierarchy`"));
}

#[test]
fn the_test_rows_are_those_that_gain_their_first_experimental_term() {
    let earlier = ["old old   GO:1 IDA", "lost lost   GO:7 IDA", "guess guess   GO:2 IEA", "alike alike   GO:1 ISS"];
    let later = [
        "new new   GO:2 IMP",
        "new new   GO:1 IEA",
        "old old   GO:2 IDA",
        "lost lost   GO:1 IDA",
        "guess guess   GO:1 IDA",
        "alike alike   GO:2 ISS",
    ];
    let options = Options { test_annotations: Some(Input::memory("later", gaf(&later))), ..with(&gaf(&earlier)) };
    let table = "gene,x\nnew,1\nold,2\nlost,3\nguess,4\nalike,5\nnever,6\n";
    let source = Source::file(Input::memory("rows", table), options.clone());
    let loaded = load(&source).unwrap();
    assert_eq!(cells(&loaded.dataset), format!("2|{PROCESS};1|{FUNCTION};4|{PROCESS}"));
    assert_eq!(loaded.dataset.partition.test_from, Some(1));
    has(
        &loaded.notices.join("\n"),
        &["first annotations: 2 rows; 2 had some before, and 2 have none", "(limited knowledge)"],
    );

    assert_eq!(cells(&load(&source.clone().training()).unwrap().dataset), format!("2|{PROCESS}"));
    assert_eq!(cells(&load(&source.testing().unwrap()).unwrap().dataset), format!("1|{FUNCTION};4|{PROCESS}"));
    let same = Options { test_annotations: options.annotations.clone(), ..options.clone() };
    refused_with(table, &same, "already, or none in `test_annotations`");
    refused_with(table, &Options { annotations: None, ..options }, "needs the earlier `annotations`");
}
