//! Targets: classes across files, terms of a hierarchy, and columns of labels.

use eciton_data::read::{Input, Options, Source, load, load_for};

use crate::read;

#[test]
fn a_file_that_shares_no_label_is_refused_as_a_test_and_noticed_otherwise() {
    let file = |labels: [&str; 2]| Input::memory("file", format!("x,c\n1,{}\n2,{}\n", labels[0], labels[1]));
    let (train, dotted) = (Source::file(file(["<=50K", "rich"]), Options::default()), file(["<=50K.", "rich."]));
    let both = "it has `<=50K.`, and the files before it have `<=50K`";
    assert!(load(&Source { test: vec![dotted.clone()], ..train.clone() }).unwrap_err().cause.contains(both));
    assert!(load(&Source { valid: vec![dotted.clone()], ..train.clone() }).unwrap().notices[0].contains(both));
    assert!(load(&Source { test: vec![file(["rich", "new"])], ..train.clone() }).is_ok());

    let model = load(&train).unwrap().dataset.schema;
    let evaluate = |input| load_for(&model, &Source::file(input, Options::default()));
    assert!(evaluate(dotted).unwrap_err().cause.contains("the model has `<=50K`"));
    assert!(evaluate(file(["new", "newer"])).is_ok());
}

#[test]
fn a_line_for_each_term_gets_a_notice() {
    let options = Options {
        hierarchy: Some(Input::memory("edges", "a,b\na,c\n")),
        ignore: vec!["gene".into()],
        ..Options::default()
    };
    let notices = |rows: &str| read(format!("gene,x,term\n{rows}"), options.clone()).unwrap().notices.concat();
    assert!(notices("g,1,b\nh,2,b\ng,1,c\ng,1,b\n").starts_with("1 row(s) repeat an earlier row with another label"));
    assert_eq!(notices("g,1,b\nh,1,c\n") + &notices("g,1,b\ng,1,c\nh,2,b@c\n"), "");
}
