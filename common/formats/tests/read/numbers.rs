//! A target that is a number.

use eciton_formats::{ColumnType, Input, LabelNames, Options, Task};

use crate::{check_with, for_model, read, refused, refused_with};

fn regression() -> Options {
    Options { task: Some(Task::Regression), ..Options::default() }
}

#[test]
fn it_is_read_as_any_numeric_column_is() {
    let arff = "@relation r\n@attribute x real\n@attribute y real\n#@outputs x\n@data\n";
    for text in [
        "x,y\n0.5,1200.5\n2,-3\n",
        "x;y\n0,5;1.200,5\n2;\u{2212}3\n",
        "x,y\n0.5,\"1,200.5\"\n2,-3e0\n",
        &format!("{arff}0.5,1200.5\n{{0 2, 1 -3}}\n"),
    ] {
        check_with(text, &regression(), "0.5|1200.5;2|-3");
    }
    // Only the other column shows that the comma is a decimal mark.
    check_with("x;y\n0,5;1,200\n2;3\n", &regression(), "0.5|1.2;2|3");
}

#[test]
fn a_row_without_it_is_left_out() {
    let notices = check_with("x,y\na,1\nb,\nc,NA\nd,none\ne,2\n", &regression(), "a|1;e|2");
    assert!(notices.contains("left out: 3 rows with no number in `y`"), "{notices}");
    assert!(check_with("x,y\n1,7\n2,7\n", &regression(), "1|7;2|7").contains("all rows have the same number"));
}

#[test]
fn what_is_no_number_is_refused() {
    refused_with("x,y\n1,2\n2,tall\n", &regression(), "line 3: `tall` in the target `y` is not a plain finite number");
    refused_with("x,y\n1,2\n2,inf\n", &regression(), "`inf` in the target");
    refused_with("x,y\n1,2\n2,-1e305\n", &regression(), "line 3: the target has -1e305, past the limit of 1e300");
    for (options, says) in [
        (Options { positive: Some("2".into()), ..regression() }, "`positive` needs one class a row"),
        (Options { labels: Some(LabelNames::Columns(vec!["y".into()])), ..regression() }, "`labels` (--labels) is for"),
        (Options { hierarchy: Some(Input::memory("h", "a,b")), ..regression() }, "`hierarchy` (--hierarchy) is for"),
        (Options { min_class_rows: Some(2), ..regression() }, "needs several classes a row"),
        (Options { types: [("y".into(), ColumnType::Nominal)].into(), ..regression() }, "is declared nominal"),
    ] {
        refused_with("x,y\n1,2\n2,3\n", &options, says);
    }
}

#[test]
fn without_the_task_it_is_refused_and_the_task_is_named() {
    let file =
        |rows: usize| format!("x,y\n{}", String::from_iter((0..rows).map(|row| format!("{},{row}.5\n", row % 3))));
    // The second has more values than there may be classes.
    [40, 1500].into_iter().for_each(|rows| refused(file(rows), "`task = \"regression\"` (--task regression)"));
    let classes = Options { task: Some(Task::Classification), ..Options::default() };
    assert_eq!(read(file(40), classes).unwrap().dataset.size().classes, 40);
}

#[test]
fn a_model_of_it_reads_later_files_so_without_being_told() {
    let train = read("x,y\n1,2\n2,3\n", regression()).unwrap();
    assert_eq!(for_model(train, "Y,x\n0.25,4\n"), ["[4.0]", "4|0.25"]);
}

#[test]
fn it_is_written_as_it_is_read_and_bears_on_the_fingerprint() {
    let dataset = read("x,y\na,0.1\nb,-2e-30\n", regression()).unwrap().dataset;
    let (mut csv, mut arff) = (Vec::new(), Vec::new());
    eciton_formats::RowWriter::from(&dataset).to_csv(|word| word.into(), &mut csv).unwrap();
    eciton_formats::RowWriter::from(&dataset).to_arff(&mut arff).unwrap();
    let same = |text: &[u8]| read(text, regression()).unwrap().dataset.fingerprint() == dataset.fingerprint();
    assert!(same(&csv) && same(&arff) && !same(b"x,y\na,0.1\nb,-3e-30\n"));
}
