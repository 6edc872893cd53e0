//! Rows that are no data: totals, notes and second headers.

use eciton_formats::{Input, Options, Rows, Task};

use crate::{cells, read, refused};

const HEADER: &str = "shop,staff,sales\n";
const ROWS: &str = "A,1,10.5\nB,2,20\nA,3,30\nC,4,40\nB,5,50\nC,6,60\n";

fn regression() -> Options {
    Options { task: Some(Task::Regression), ..Options::default() }
}

/// Checks that a file is read as the bare table is. Returns the notices.
#[track_caller]
fn is_clean(file: &str) -> String {
    let (loaded, clean) = (read(file, regression()).unwrap(), read(format!("{HEADER}{ROWS}"), regression()).unwrap());
    assert_eq!(cells(&loaded.dataset), cells(&clean.dataset), "{file}");
    loaded.notices.concat()
}

#[test]
fn a_total_is_left_out() {
    for ending in [
        "Total,21,210.5\n",
        "\nGRAND TOTAL:,,210.5\n",
        ",21,210.5\n",
        "合計,21,210.5\n",
        "Total,3.5,210.5\n",
        "Total,99,9999\n",
        "Average,3.5,35.1\nMax,6,60\n",
        "Mean,3.5,35.08\nStd Dev,1.9,18.6\nN,6,6\n",
        "Median,3.5,35\n",
        "Total,21,210.5\nMean,3.5,35.08\n\nSource: head office\n",
    ] {
        assert!(is_clean(&format!("{HEADER}{ROWS}{ending}")).contains("total"), "{ending}");
    }
    is_clean(&format!("{HEADER}All shops,21,210.5\n{ROWS}"));
    is_clean(&format!(
        "{HEADER}Total,21,210.5\nTotal north,6,60.5\n{}",
        ROWS.replace("C,4", "Total south,15,150\nC,4")
    ));
    is_clean(&format!("{HEADER}{}B total,6,60\n", ROWS.replace("C,6", "A total,15,150.5\nC,6")));
    let grouped = "area,shop,y\nN,A,1\nN,B,2\nN,Subtotal,3\nS,A,4\nS,B,5\nS,Subtotal,9\n";
    assert_eq!(read(grouped, regression()).unwrap().dataset.rows(), 4);
    let parted = ROWS.replace("C,4", "North total,6,60.5\nC,4") + "South total,15,150\nTotal,21,210.5\n";
    assert!(is_clean(&format!("{HEADER}{parted}")).contains("3 lines from line 5 on, such as `North total`"));
    is_clean(&format!("{HEADER}{ROWS}Summe,21,210.5\n").replace(',', ";").replace('.', ","));
    let years = read("year,x,y\n2001,1,2\n2002,2,3\n2003,3,4\nTotal,6,9\n", regression()).unwrap().dataset;
    assert_eq!(cells(&years), "2001|1|2;2002|2|3;2003|3|4");
}

#[test]
fn the_sums_of_an_outline_are_left_out() {
    let rows = |file: &str| read(file, regression()).unwrap().dataset.rows();
    let outline = "area,shop,x,y\nNorth,,6,60\n,A,1,10\n,B,2,20\n,C,3,30\nSouth,,15,150\n,A,4,40\n,B,5,50\n,C,6,60\n";
    assert_eq!(rows(outline), 6);
    assert_eq!(rows(&format!("{outline}Country,,21,210\n")), 6);
    assert_eq!(
        rows(&(outline.replace("North,,6,60\n", "").replace("South,,15,150", "North,,6,60") + "South,,15,150\n")),
        6
    );
    assert_eq!(rows(&outline.replace("15,150", "5,55")), 8);
}

#[test]
fn a_label_alone_makes_no_total() {
    let rows = |rows: &str, options| read(format!("{HEADER}{rows}"), options).unwrap().dataset.rows();
    assert_eq!(rows(&ROWS.replace("C,4", "Total,4"), regression()), 6);
    assert_eq!(rows(&format!("{ROWS}Total Recall,3,35\nA,1,1\n"), regression()), 8);
    assert_eq!(rows(&format!("{ROWS}Max,2,25\n"), regression()), 7);
    assert_eq!(rows(&format!("Total,2,25\n{ROWS}Total,7,70\n"), regression()), 8);
    assert_eq!(rows(&format!("{ROWS}Total,21,210.5\n"), Options { all_rows: true, ..regression() }), 7);
}

#[test]
fn a_note_is_left_out() {
    for ending in [
        "Source: head office\n",
        "Source: head office, 2024,\n",
        "\n\nTotal amount funded in policy code 1: 460296150\n",
        ",,\nFootnotes,,\n* estimated,,\n",
        "(6 rows selected)\n",
        "\nFigures are rounded, and may not add up, says the office, as ever\n",
        "The figures for the last year are only estimates,,\n",
    ] {
        assert!(is_clean(&format!("{HEADER}{ROWS}{ending}")).contains("note"), "{ending}");
    }
    is_clean(&format!("{HEADER}{}", ROWS.replace("C,4", "\nLoans that do not meet the policy\nC,4")));
    refused(format!("{HEADER}{ROWS}New York,7\n"), "2 values for 3 columns");
}

#[test]
fn predictions_stay_beside_their_rows() {
    let schema = read(format!("{HEADER}{ROWS}"), regression()).unwrap().dataset.schema;
    let file = format!(
        "{HEADER}{}Source: us\n",
        ROWS.replace("C,4", "North total,6,60.5\nC,4").replace("B,5", "New York,,\nB,5")
    );
    let (mut rows, mut row, mut staff) =
        (Rows::open(&schema, &Input::memory("new", file), &Options::default(), &[]).unwrap(), vec![], vec![]);
    while rows.read(&mut row).unwrap() {
        staff.push(row[1].to_string());
    }
    assert_eq!(staff.join(" "), "1 2 3 NaN 4 NaN 5 6");
}

#[test]
fn a_second_header_is_left_out() {
    for rows in
        [",people,EUR\n", ",,$\n", ",(000s),($)\n", "Response,Response,Open-Ended Response\n", "shop,staff,money\n"]
    {
        assert!(is_clean(&format!("{HEADER}{rows}{ROWS}")).contains("part of the header"), "{rows}");
    }
    is_clean(&format!(
        "{HEADER}Which?,How many?,How much?\n{{\"ImportId\":1}},{{\"ImportId\":2}},{{\"ImportId\":3}}\n{ROWS}"
    ));
    is_clean(&format!("Where,Numbers,Numbers\n{HEADER}{ROWS}"));
    is_clean(&format!("shop,2017,\n,staff,sales\n{ROWS}"));
    let grouped = read(",2017,,2018,,\nshop,staff,sales,staff,sales,y\nA,1,2,3,4,5\nB,2,3,4,5,6\n", regression())
        .unwrap()
        .dataset
        .schema;
    assert_eq!(
        [&grouped.attributes[0].name, &grouped.attributes[3].name, &grouped.target_name],
        ["shop", "2018 staff", "y"]
    );
    refused(format!("{HEADER}D,<5,<1\n{ROWS}"), "`<5`");
    assert!(
        is_clean(&format!("{HEADER},,$\n{}", ROWS.replace("C,4", ",,$\nC,4")))
            .contains("line 6, `$`, is taken for a note")
    );
    // One cell out of place is a slip.
    refused(format!("{HEADER}A,x1,5.5\n{ROWS}"), "`x1`");
}

#[test]
fn a_remark_beside_the_table_is_left_out() {
    let loaded = read("a,b,c,y,\n1,2,3,u,check this\n4,5,6,v,\n", Options::default()).unwrap();
    assert!(
        cells(&loaded.dataset) == "1|2|3|u;4|5|6|v" && loaded.notices.concat().contains("the column 5 has no name")
    );
}
