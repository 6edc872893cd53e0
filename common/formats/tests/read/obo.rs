//! Ontologies, by the OBO format's specification.

use eciton_formats::{Input, Options};

use crate::{check_with, read, refused_with};

/// Terms are parted by `;`, and their lines by `|`. Each starts with its id.
fn ontology(header: &str, terms: &str) -> Options {
    let stanzas = terms.split(';').map(|term| format!("[Term]\nid: {}\n\n", term.trim().replace('|', "\n")));
    Options {
        hierarchy: Some(Input::memory("obo", format!("{header}\n{}", String::from_iter(stanzas)))),
        ..Options::default()
    }
}

#[test]
fn a_name_loses_its_escapes_its_modifiers_and_its_comment() {
    for (written, meant) in [
        (r#"5\'-end\, \"cap\"\Wof a\\b \! \{x=1\}"#, r#"5'-end, "cap" of a\b ! {x=1}"#),
        ("cell {source=\"a ! b\"} ! old", "cell"),
        ("4-{[2]} {beta} acid! ! note", "4-{[2]} {beta} acid!"),
    ] {
        let dataset = read("x,go\n1,a\n", ontology("", &format!("a|name: {written}"))).unwrap().dataset;
        assert_eq!(dataset.schema.classes().describe(0), format!("a ({meant})"));
    }
}

#[test]
fn only_general_edges_within_a_namespace_are_parents() {
    let terms = "T:1; T:2|namespace: far; T:3; T:4; T:5|is_obsolete: true; T:6|namespace: far; \
                 T:9|relationship: part_of T:1 {source=\"x\"} ! gci_relation|relationship: part_of T:2\
                 |is_a: T:3 {gci_relation=\"part_of\", gci_filler=\"N:1\"}|relationship: part_of U:1\
                 |relationship: part_of T:4 {gci_filler=\"N:1\", gci_relation=\"in_taxon\"}|is_a: T:5|is_a: T:6";
    check_with("x,go\n1,T:9\n", &ontology("default-namespace: near", terms), "1|T:1@T:6@T:9");
}

#[test]
fn an_obsolete_term_is_replaced_or_left_out() {
    let terms = "a; b|is_a: a; c; old|is_obsolete: true|replaced_by: older|replaced_by: c|alt_id: alias; \
                 older|replaced_by: b|replaced_by: old|is_obsolete: true; gone|is_obsolete: true|consider: a";
    let notices = check_with("x,go\n1,old\n2,gone@c\n3,gone\n4,alias\n", &ontology("", terms), "1|a@c@b;2|c;4|a@c@b");
    for says in [
        "`replaced_by`: 2 obsolete terms",
        "`alias` as `c` and `b`",
        "1 obsolete term, such as `gone`",
        "left out: 1 row",
    ] {
        assert!(notices.contains(says), "{notices}");
    }
}

#[test]
fn a_cycle_stops_only_a_row_that_reaches_it() {
    let options = ontology("", "a; b|is_a: c; c|is_a: b|is_a: a; d|is_a: e; e|is_a: d; f|is_a: e|alt_id: g");
    check_with("x,go\n1,a\n", &options, "1|a");
    refused_with("x,go\n1,a\n2,g\n", &options, "line 3: `g` is in or below a cycle, `d -> e -> d`");
}
