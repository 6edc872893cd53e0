//! The conventions that other programs have added to ARFF.

use crate::{check, refused};

#[test]
fn an_omitted_value_is_the_first_declared_even_if_that_is_empty() {
    for (values, omitted) in [("'',a", "?"), ("\"\" a", "?"), (",a", "a"), ("a,''", "a")] {
        let text = format!("@relation r\n@attribute k {{{values}}}\n@attribute c {{y}}\n@data\n{{}}\n{{0 a}}\n");
        check(&text, &format!("{omitted}|y;a|y"));
    }
}

#[test]
fn sparse_rows_count_from_1_as_in_clus_unless_they_show_otherwise() {
    let (x, y, class) = ("@attribute x real\n", "@attribute y real\n", "@attribute c hierarchical a,b\n");
    for (attributes, rows) in [
        ([x, y, class], "{1 5,3 a}\n{2 6,3 b}"),
        ([x, class, y], "{1 5,2 a}\n{2 b,3 6}"),
        ([x, y, class], "{0 5,2 a}\n{1 6,2 b}"),
        ([class, x, y], "{0 a,1 5}\n{0 b,2 6}"),
    ] {
        assert_eq!(check(&format!("{}@data\n{rows}", attributes.concat()), "5|0|a;0|6|b"), "");
    }
    check(&format!("{class}{x}{y}@data\n{{1 a,2 5}}"), "5|0|a");
    check(&format!("{x}{y}{class}@data\n{{1 6,2 b}}"), "0|6|b");
    let flat = format!("{x}{y}@attribute c {{a,b}}\n@data\n");
    assert!(check(&format!("{flat}{{1 5}}\n{{2 6,3 b}}"), "5|0|a;0|6|b").contains("count from 1"));
    refused(format!("{flat}{{0 5}}\n{{3 b}}"), "line 6: `3` is not a new index from 0 to 2");
}

#[test]
fn a_key_is_neither_a_predictor_nor_the_target() {
    let text = "@attribute x binary\n@attribute c {a}\n@attribute id KEY\n@data\n0,a,r1\n";
    assert!(check(text, "0|a").contains("`id` is a key"));
}

#[test]
fn with_no_root_the_rows_tell_edges_from_paths() {
    let file =
        |entries: &str, rows: &str| format!("@attribute x real\n@attribute c hierarchical {entries}\n@data\n{rows}");
    check(&file("a/b, a / c,b/d", "1,a\n2,d@c"), "1|a;2|a@b@c@d");
    check(&file("1/1,1/2,2/1", "1,1\n2,2/1"), "1|1;2|2@2/1");
}
