//! Tables of algorithms' scores on datasets.

use eciton_formats::{Input, Options, Wanted, score_table};

/// The algorithms and each dataset's scores, or the refusal.
fn scores(text: &str) -> String {
    match score_table(&Input::memory("scores", text), &Options::default(), Wanted::default()) {
        Ok(table) => {
            table.rows.iter().fold(table.columns.join("|"), |all, row| format!("{all};{}{:?}", row.dataset, row.scores))
        }
        Err(error) => error.to_string(),
    }
}

#[test]
fn wide_and_long_tables_agree_however_an_accent_is_stored() {
    for text in [
        "dataset,a,b,note\ncafe\u{301},0.5,0.25,easy\nwine,1,NA,hard\n",
        ";dataset;a;b\n0;café;0,5;0,25\n1;wine;1;\n",
        "dataset,algorithm,fold,accuracy\ncafé,a,0,0\ncafe\u{301},a,1,1\ncafé,b,0,0.25\nwine,a,0,1\n",
    ] {
        assert_eq!(scores(text), "a|b;café[0.5, 0.25];wine[1.0, NaN]", "{text}");
    }
}

#[test]
fn a_fault_among_scores_names_its_line() {
    assert!(scores("dataset,a,b\nx,0.5,1\ny,91x,1\n").contains("line 3: `91x` in the column `a` is not a plain"));
    assert!(scores("dataset,a,b\nx,0.5,1%\ny,0.9,2%\n").contains("those of `a` may be fractions"));
    assert!(scores("dataset,a,b\nx,0.5,1\ny,91%,1\n").contains("`0.5` and `91%`"));
    assert!(scores("a,b\n1,1\n0.5,1\n").contains("line 3: the first column holds scores"));
}
