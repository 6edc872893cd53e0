//! Targets: classes across files, terms of a hierarchy, and columns of labels.

use eciton_data::Target;
use eciton_formats::{Input, LabelNames, Options, Source, load, load_for};

use crate::{check, check_with, for_model, read, refused, refused_with};

#[test]
fn a_file_that_shares_no_label_is_refused_as_a_test_and_noticed_otherwise() {
    let file = |labels: [&str; 2]| Input::memory("file", format!("x,c\n1,{}\n2,{}\n", labels[0], labels[1]));
    let (train, other) = (Source::file(file(["<=50K", "rich"]), Options::default()), file(["<=50K!", "rich!"]));
    let both = "it has `<=50K!`, and the files before it have `<=50K`";
    assert!(load(&Source { test: vec![other.clone()], ..train.clone() }).unwrap_err().cause.contains(both));
    assert!(load(&Source { valid: vec![other.clone()], ..train.clone() }).unwrap().notices[0].contains(both));
    assert!(load(&Source { test: vec![file(["rich", "new"])], ..train.clone() }).is_ok());

    let model = load(&train).unwrap().dataset.schema;
    let evaluate = |input| load_for(&model, &Source::file(input, Options::default()));
    assert!(evaluate(other).unwrap_err().cause.contains("the model has `<=50K`"));
    assert!(evaluate(file(["new", "newer"])).is_ok());
    let dotted = || file(["<=50K.", "rich."]);
    let with_test = load(&Source { test: vec![dotted()], ..train }).unwrap();
    for loaded in [with_test, evaluate(dotted()).unwrap()] {
        assert_eq!(loaded.dataset.schema.class_names(), ["<=50K", "rich"]);
    }
}

#[test]
fn a_line_for_each_term_gets_a_notice() {
    let options = Options {
        hierarchy: Some(Input::memory("edges", "a,b\na,c\n")),
        ignore: vec!["gene".into()],
        ..Options::default()
    };
    let notices = |rows: &str| read(format!("gene,x,term\n{rows}"), options.clone()).unwrap().notices.concat();
    assert!(
        notices("g,1,b\nh,2,b\ng,1,c\ng,1,b\n").starts_with("an earlier row comes again with another label in 1 row")
    );
    assert_eq!(notices("g,1,b\nh,1,c\n") + &notices("g,1,b\ng,1,c\nh,2,b@c\n"), "");
}

fn columns(names: &[&str]) -> Options {
    Options { labels: Some(LabelNames::Columns(names.iter().map(|&name| name.into()).collect())), ..Options::default() }
}

fn mulan(labels: &str) -> Options {
    let xml = format!("<?xml version='1.0'?>\n<labels xmlns='http://mulan.sourceforge.net/labels'>\n{labels}");
    Options { labels: Some(LabelNames::File(Input::memory("xml", xml))), ..Options::default() }
}

fn meka(relation: &str, names: [&str; 3], rows: &str) -> String {
    format!("@relation {relation}\n{}@data\n{rows}", names.map(|name| format!("@attribute '{name}' real\n")).concat())
}

#[test]
fn each_way_of_naming_labels_gives_the_same_bytes() {
    let csv = "b&c,x,A\n1,5,0\n0,6,0\n1,7,1\n";
    let expected = read(csv, columns(&["b&c", "a"])).unwrap().dataset;
    assert_eq!((&*crate::cells(&expected), expected.schema.target()), ("5|b&c;6|;7|A@b&c", Target::Labels));
    let (first, last) = (["A", "b&c", "x"], ["x", "b&c", "A"]);
    for (text, options) in [
        (csv.to_owned(), mulan("<label name='A'/><!-- and --><label name='b&amp;c'></label></labels>")),
        ("x,A,b&c\n5,FALSE,True\n6,0.0,no\n7,1.0,yes\n".into(), columns(&["A", "b&c"])),
        (meka("'songs: -C 2'", first, "0,1,5\n{2 6}\n1,1,7"), Options::default()),
        (meka("\"songs: -x -c -2-weka.filters.Remove-R1: -C 1\"", last, "5,1,0\n6,0,0\n7,1,1"), Options::default()),
        (meka("'stale: -C 2'", last, "5,1,0\n6,0,0\n7,1,1"), columns(&["A", "b&c"])),
    ] {
        assert!(read(&text, options).unwrap().dataset.to_bytes() == expected.to_bytes(), "{text}");
    }
    assert_eq!(for_model(read(csv, columns(&["b&c", "a"])).unwrap(), "A,b&c,x\n1,0,9\n"), ["[9.0]", "9|A"]);
}

#[test]
fn nested_labels_are_a_hierarchy() {
    let nested =
        mulan("<label name='root'><label name='a'><label name='b'/></label></label><label name='c'/></labels>");
    let text = "x,root,a,b,c\n1,0,0,1,0\n2,0,0,0,0\n3,1,0,0,1\n";
    check_with(text, &nested, "1|root@a@b;2|;3|c@root");
    assert_eq!(read(text, nested).unwrap().dataset.schema.target(), Target::Hierarchy);
}

#[test]
fn a_files_targets_are_never_predictors_in_silence() {
    let text = meka("'r: -C 2'", ["a", "b", "x"], "0,2,5\n1,0,6");
    refused(&text, "the label `b` is `2`, and not 0 or 1; to learn one of the file's targets, name it (--target)");
    let one = Options { target: Some("b".into()), ..Options::default() };
    assert!(check_with(&text, &one, "5|2;6|0").contains("other targets, such as `a`, are left out"));
    check(&text.replace("-C 2", "-C 1"), "2|5|0;0|6|1");
    check(&text.replace("-C 2", "-C 250"), "0|2|5;1|0|6");
    check("x\ta\tb\nc\td\td\n\tclass\tclass\n5\t1\t1\n", "5|a@b");
}

#[test]
fn faults_in_labels_are_named() {
    let text = "x,a,b\n1,1,?\n2,0,1\n";
    assert!(check_with(text, &columns(&["a", "b"]), "2|b").contains("1 row with a gap in a column of labels"));
    for (options, says) in [
        (columns(&["a", "c"]), "there is no column `c`"),
        (columns(&["a", "A"]), "the label `a` is named twice"),
        (Options { ignore: vec!["b".into()], ..columns(&["a", "b"]) }, "also to be ignored"),
        (Options { target: Some("b".into()), ..columns(&["a"]) }, "not both"),
        (mulan("<label name='a'/>"), "xml: it has no whole `<labels>`"),
        (mulan("<label/></labels>"), "xml, line 3: a label has no `name`"),
        (mulan("</labels>"), "no label is named"),
    ] {
        refused_with(text, &options, says);
    }
}
