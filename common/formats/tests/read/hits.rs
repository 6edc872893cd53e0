//! An aligner's hits.

use eciton_formats::read_hits;

use super::*;

const ROWS: &str = "gene,x,c\nA,1,a\nB,2,b\nC,3,a\nD,4,b\nE,5,a\n";

/// From lines of a query, a subject, an identity and a bit score.
fn tabular(lines: &[&str]) -> String {
    let line = |line: &&str| {
        let [query, subject, identity, bits] = Vec::from_iter(line.split(' '))[..] else { panic!() };
        format!("{query}\t{subject}\t{identity}\t90\t5\t0\t1\t90\t1\t90\t1.2e-30\t{bits}\n")
    };
    lines.iter().map(line).collect()
}

fn with(hits: &str) -> Options {
    Options { hits: Some(Input::memory("hits", hits)), ..Options::default() }
}

#[test]
fn each_program_gives_the_same_hits() {
    let read = |text: &str| read_hits(&Input::memory("hits", text), &Options::default()).unwrap();
    let plain = tabular(&["A B 45.3 60", "A C 80 200"]);
    assert_eq!(Vec::from_iter(read(&plain).of("A").map(|hit| (hit.protein, hit.bits))), [("C", 200.0), ("B", 60.0)]);
    for text in [
        tabular(&["A A 100 900", "sp|A|A_YEAST tr|C|C_YEAST 80.000 200", "A B 30 25", "A B 45.3 60"]),
        format!("# BLASTP 2.12.0+\n# Fields: query acc.ver, subject acc.ver\n{plain}\n# 0 hits found\n"),
        "query\ttarget\tfident\ta\tb\tc\td\te\tf\tg\tevalue\tbits\n".to_owned()
            + &tabular(&["A B 0.453 60", "A C 0.8 200"]),
        plain.replace('\t', ",").replace('\n', ",90,a title\r\n") + "Z,*,-1\n",
    ] {
        assert_eq!(read(&text), read(&plain), "{text}");
    }
}

#[test]
fn training_rows_keep_only_the_hits_between_them() {
    let loaded = read(ROWS, with(&tabular(&["A B 50 60", "A C 50 70", "C A 50 70", "D Z 50 70"]))).unwrap();
    assert!(loaded.notices.concat().contains("known for 2 of 5 rows"), "{:?}", loaded.notices);
    let training = loaded.dataset.training(&[0, 1]);
    assert_eq!(Vec::from_iter(training.hits_of(0).map(|hit| hit.protein)), ["B"]);
    assert!(!training.to_bytes().contains(&b'C'));
}

#[test]
fn chains_of_similar_rows_are_groups_and_do_not_vote_for_each_other() {
    let hits = tabular(&["A C 50 60", "E C 31 60", "A B 29 60", "B Z 90 60", "D Z 90 60"]);
    let dataset = read(ROWS, Options { group_identity: Some(30.0), ..with(&hits) }).unwrap().dataset;
    assert_eq!(dataset.partition.groups.as_deref(), Some(&[0, 1, 0, 2, 0][..]));
    assert_eq!(Vec::from_iter(dataset.held_out_hits()(0).iter().map(|hit| hit.protein)), ["B"]);
}

#[test]
fn a_fault_is_refused_with_its_line() {
    let good = tabular(&["A B 50 60"]);
    for (text, says) in [
        (format!("{good}A\tC\t50\t1e-9\n"), "hits, line 2: a hit has 12 cells, and this line 4"),
        (good.clone() + &tabular(&["A C 150 60"]), "hits, line 2: `150` in column 3 is no `pident`"),
        (good.clone() + &tabular(&["A C 50 -1"]), "hits, line 2: `-1` in column 12 is no `bitscore`"),
        (good.replace("\t5\t", "\t1e-9\t"), "hits, line 1: `1e-9` in column 5 is no `mismatch`"),
        (good.replace("1.2e-30\t60", "60\t1.2e-30"), "hits, line 1: `1.2e-30` in column 12 is no `bitscore`"),
        ("qseqid\tsseqid\tpident\tevalue\n".into(), "hits, line 1: the header names other columns"),
    ] {
        refused_with(ROWS, &with(&text), says);
    }
    refused_with(ROWS, &Options { group_identity: Some(30.0), ..Options::default() }, "it needs `hits`");
}
