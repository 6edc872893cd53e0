//! The conventions that other programs have added to ARFF.

use crate::check;

#[test]
fn an_omitted_value_is_the_first_declared_even_if_that_is_empty() {
    for (values, omitted) in [("'',a", "?"), ("\"\" a", "?"), (",a", "a"), ("a,''", "a")] {
        let text = format!("@relation r\n@attribute k {{{values}}}\n@attribute c {{y}}\n@data\n{{}}\n{{0 a}}\n");
        check(&text, &format!("{omitted}|y;a|y"));
    }
}
