//! What cells mean: missing values, codes and truth values.

use eciton_formats::{ColumnType, Input, Options, Rows};

use crate::{check, check_with, for_model, read, refused, refused_with};

fn missing(words: &[&str]) -> Options {
    Options { missing: Some(words.iter().map(|&word| word.into()).collect()), ..Options::default() }
}

#[test]
fn the_users_words_for_missing_replace_the_usual_ones() {
    let text = "x,k,class\n1,NA,NA\n-999,?,a\n-999.0,,a\n\"-999,00\",u,?\n";
    check_with(text, &missing(&["?", "-999"]), "1|NA|NA;?|?|a;?|?|a");
    refused_with("x,class\n1,a\nNA,b\n2,a\n", &missing(&[]), "line 3: `NA`");
    check_with(
        "@relation r\n@attribute x real\n@attribute c {a}\n@data\n?,a\n9,a\n8,a\n",
        &missing(&["9"]),
        "?|a;?|a;8|a",
    );
    let notices = check("x,k,class\n1,null,a\n2,u,NA\n3,u,a\n", "1|?|a;3|u|a");
    assert!(notices.contains("`NA` is read as missing; to keep it") && notices.matches("--missing").count() == 2);
}

#[test]
fn a_model_reads_later_files_by_its_words_for_missing() {
    let train = read("x,k,class\n1,NA,NA\n-9,u,b\n", missing(&["-9"])).unwrap();
    assert_eq!(for_model(train, "x,k,class\n-9,NA,NA\n"), ["[NaN, 0.0]", "?|NA|NA"]);
}

#[test]
fn what_a_numeric_column_loses_gets_a_notice() {
    let notices = check("x,class\nNone,a\n1,b\nnone,a\n-,b\nNA,b\n", "?|a;1|b;?|a;?|b;?|b");
    assert!(notices.contains("`none` is read as missing in 2 rows") && notices.lines().count() == 2, "{notices}");
    let late = format!("zip code,class\n{}02134,a\n", "90210,b\n0.5,a\n0,a\n".repeat(300));
    assert!(read(&late, Options::default()).unwrap().notices.concat().contains("say --type 'zip code=nominal'"));
    let numeric = Options { types: [("zip code".into(), ColumnType::Numeric)].into(), ..Options::default() };
    assert!(!read(&late, numeric).unwrap().notices.concat().contains("nominal"));
    refused("depth,class\n1,a\nx,b\n2,a\n", "--type 'depth=nominal'");
}

#[test]
fn many_different_words_among_numbers_make_a_column_of_codes() {
    let column = |every: usize, text: fn(usize) -> String| {
        let cell = |row: usize| if row.is_multiple_of(every) { text(row) } else { (1000 + row).to_string() };
        format!("ticket,class\n{}", String::from_iter((1..=800).map(|row| cell(row) + ",a\n")))
    };
    let loaded = read(column(8, |row| format!("A/{row}")), Options::default()).unwrap();
    assert!(loaded.dataset.profile().nominal == 1 && loaded.notices[0].contains("read as nominal"));
    refused(column(100, |row| format!("{row}o")), "line 101: `100o`");
    refused(column(4, |_| "withheld".into()), "(--missing)");
}

#[test]
fn values_and_classes_match_a_model_in_any_letter_case() {
    let train = || read("k,w,class\nTrue,Yes,True\nFalse,No,False\n", Options::default()).unwrap();
    let [predicted, evaluated] = for_model(train(), "k,w,class\nTRUE,YES,true\nfalse,No,FALSE\n");
    assert_eq!([predicted, evaluated], ["[1.0, 1.0][0.0, 0.0]", "TRUE|YES|True;false|No|False"]);
}

#[test]
fn a_model_gets_every_row_up_to_the_last_that_has_a_cell() {
    let rows = |train: &str, text: &str| {
        let schema = read(train, Options::default()).unwrap().dataset.schema;
        let mut rows = Rows::open(&schema, &Input::memory("new", text), &Options::default(), &["x".into()]).unwrap();
        let (mut row, mut all) = (Vec::new(), String::new());
        while rows.read(&mut row).unwrap() {
            all += &format!("{row:?}{}", String::from_iter(rows.carried().map(eciton_formats::Cell::into_text)));
        }
        all
    };
    assert_eq!(rows("x,c\n1,a\n", "\nx\n\n2\n\"\"\n \n3\n\n\n"), "[NaN][2.0]2[NaN][NaN][3.0]3");
    assert_eq!(rows("x,y,c\n1,2,a\n", ",\nx,y\n1,2\n\n,\n3,4\n,\n"), "[1.0, 2.0]1[NaN, NaN][3.0, 4.0]3");
}

#[test]
fn joined_labels_name_the_hierarchy_however_the_read_ends() {
    let rows = |count: usize| format!("x,go\n{}", String::from_iter((0..count).map(|row| format!("1,a@t{row}\n"))));
    assert!(read(rows(3), Options::default()).unwrap().notices[0].contains("--hierarchy"));
    refused(rows(50), "--hierarchy");
    refused(rows(1500), "--hierarchy");
}
