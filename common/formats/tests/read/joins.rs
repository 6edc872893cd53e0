//! Joined tables, and sets.

use eciton_data::Cells;
use eciton_formats::{ColumnType, write_npy};

use super::*;

const ROWS: &str = "gene,x,c\nP1,1,a\nP2,2,b\nP3,3,a\n";

fn joining<T: AsRef<[u8]>>(files: &[T]) -> Options {
    let join = (1..).zip(files).map(|(number, bytes)| Input::memory(&format!("joined{number}"), bytes));
    Options { join: join.collect(), ..Options::default() }
}

fn matrix(cells: &[f64], width: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_npy(cells, width, &mut bytes).unwrap();
    bytes
}

#[test]
fn columns_are_matched_by_name_and_read_by_their_own_marks() {
    let notices = check_with(
        ROWS,
        &joining(&["size;gene;kind;cost\n2,5;P3;NA;$4\n1,25;P1;u;$5\n9;P9;v;$6\n", "P2\t7\t0.5\nsp|P1|A_B\t8\tNA\n"]),
        "1|1.25|u|5|8|?|a;2|?|?|?|7|0.5|b;3|2.5|?|4|?|?|a",
    );
    let counts = "joined1: 2 of 3 rows match; the others, such as `P2`, get missing cells; it also has 1 line with other names, such as `P9`";
    assert!(notices.contains(counts), "{notices}");
}

#[test]
fn a_matrix_is_followed_by_its_names() {
    for names in ["P3\nP1\n", "sp|P3|A_B\r\nsp|P1|C_D a protein\r\n\r\n", ">P3\nMKV\n>P1\nMKV\n"] {
        let options = joining(&[matrix(&[0.5, 1.5, 2.5, 3.5], 2), names.into()]);
        check_with(ROWS, &options, "1|2.5|3.5|a;2|?|?|b;3|0.5|1.5|a");
    }
}

#[test]
fn a_model_takes_no_matrix_of_another_width() {
    let of_width = |width| joining(&[matrix(&vec![0.5; width], width), "P1\n".into()]);
    let schema = read(ROWS, of_width(2)).unwrap().dataset.schema;
    let error = load_for(&schema, &Source::file(Input::memory("new", ROWS), of_width(3))).unwrap_err();
    assert!(error.cause.contains("no column `matrix2[1]`"), "{error}");

    let line = |first: &str, width| first.to_owned() + &String::from_iter((0..width).map(|at| format!(",{at}"))) + "\n";
    let of_width = |width| joining(&[line("gene", width) + &line("P1", width)]);
    let schema = read(ROWS, of_width(2)).unwrap().dataset.schema;
    let notices = load_for(&schema, &Source::file(Input::memory("new", ROWS), of_width(32))).unwrap().notices;
    assert!(notices.concat().contains("not trained with 30 columns of it"), "{notices:?}");
}

#[test]
fn any_way_to_write_sets_gives_the_same_sparse_attributes() {
    for table in [
        "gene,has\nP1,D2;D1\nP3,D2\n",
        "Entry\thas\nP1\tD1;D2;\nP2\t\nP3\tD2;\nP4\tD9;\n",
        "gene\thas\nP1\tD1\nP3\tD2\nP1\tD2\nP1\tD2\nP2\t-\n",
        "@relation d\n@attribute gene string\n@attribute has {D1,D2}\n@data\nP1,D1\nP1,D2\nP3,D2\n",
        "sp|P1|A_B\tD1\nsp|P1|A_B\tD2\nsp|P3|C_D\tD2\n",
    ] {
        let dataset = read(ROWS, joining(&[table])).unwrap().dataset;
        assert_eq!(cells(&dataset), "1|1|1|a;2|0|0|b;3|0|1|a", "{table}");
        assert!(dataset.schema.attributes[1].name == "has{D1}" && matches!(dataset.cells, Cells::Sparse(_)), "{table}");
    }
    let typed = Options { types: [("has".into(), ColumnType::Set)].into(), ..Options::default() };
    check_with("has,x,c\nD1;D2,1,a\n,2,b\n", &typed, "1|1|1|a;2|0|0|b");
}

#[test]
fn a_model_reads_its_own_members_of_a_later_set() {
    let schema = read(ROWS, joining(&["gene,domain\nP1,D1\nP1,D2\n"])).unwrap().dataset.schema;
    let later = |options| load_for(&schema, &Source::file(Input::memory("new", "gene,x,c\nQ1,4,a\nQ2,5,b\n"), options));
    let Loaded { dataset, notices, .. } = later(joining(&["gene,domain\nQ1,D7\nQ2,D2\n"])).unwrap();
    assert_eq!(cells(&dataset), "4|0|0|a;5|0|1|b");
    assert!(notices.concat().contains("passed over: 1 of the 2 members of `domain`, such as `D7`"), "{notices:?}");
    assert_eq!(cells(&later(joining(&["gene,domain\n"])).unwrap().dataset), "4|0|0|a;5|0|0|b");
    let error = later(joining(&["Q1,D1\nQ1,D2\n"])).unwrap_err();
    assert!(error.cause.contains("no column `domain{D1}`") && error.cause.contains("--join"), "{error}");
}

#[test]
fn the_target_of_sequences_may_be_in_a_joined_table() {
    let table = "Entry\tGO\nP1\tone; or so [GO:1]; two [GO:2]\nP2\ttwo [GO:2]\n";
    let hierarchy = Some(Input::memory("edges", "root,GO:1\nroot,GO:2\n"));
    let options = Options { target: Some("GO".into()), hierarchy, ..joining(&[table]) };
    let dataset = read(">P1\nMK\n>P2\nMV\n", options).unwrap().dataset;
    assert_eq!((dataset.labels().all(), dataset.schema.attributes.len()), (&[0, 1, 1][..], 421));
}

#[test]
fn joined_terms_are_no_attributes_of_a_model_of_terms() {
    let table = "Entry\tdomain\tGO\tnamed\nP1\tD1;\tGO:1; GO:2\tone [GO:1]\nP2\t\tGO:2\t\n";
    let options = Options { annotations: Some(Input::memory("terms", "P1,GO:1\nP2,GO:2\n")), ..joining(&[table]) };
    let notices = check_with("gene,x\nP1,1\nP2,2\n", &options, "1|1|GO:1;2|0|GO:2");
    assert!(notices.contains("`GO` has GO terms") && notices.contains("`named` has GO terms"), "{notices}");
    let typed = Options { types: [("named".into(), ColumnType::Set)].into(), ..options };
    check_with("gene,x\nP1,1\nP2,2\n", &typed, "1|1|1|GO:1;2|0|0|GO:2");
}

#[test]
fn a_fault_is_refused_with_its_own_file_and_line() {
    let numbers = String::from_iter((4..40).map(|row| format!("P{row},{row}.5\n")));
    for (table, says) in [
        (&*format!("gene,y\nP1,1.5\nP2,oops\n{numbers}"), "joined1, line 3: `oops`"),
        ("gene,y\nP1,1\nP2,2\nP1,3\n", "joined1, line 4: `P1` has other cells in line 2"),
        ("gene,y,z\nP1,1,2\nP2,2\n", "joined1, line 3: 2 values for 3 columns"),
        ("gene,y\nQ1,1\n", "joined1: no row matches: it has names such as `Q1`, and the data `P1`"),
        ("P1\nP2\n", "joined1: a joined table needs a column of names, and some other"),
    ] {
        refused_with(ROWS, &joining(&[table]), says);
    }
    refused_with(ROWS, &joining(&[matrix(&[1.0], 1)]), "joined1: a matrix has no names");
    refused_with(ROWS, &joining(&[matrix(&[1.0], 1), "name\nP1\n".into()]), "joined2: it has 2 names for the 1 row");
    refused_with(ROWS, &joining(&[matrix(&[1.0, f64::INFINITY], 1), "P1\nP2\n".into()]), "joined1, line 2: `inf`");
    refused_with(ROWS, &joining(&["P1\tA;B\n", "P1\tC;D\n"]), "several sets are named `has`");
    let members = String::from_iter((0..100_001).map(|member| format!("P1\tD{member}\n")));
    refused_with(ROWS, &joining(&[members]), "the set `has` has more than 100000 members, the limit");
}
