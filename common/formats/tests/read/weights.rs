//! The weights of rows: in a column, after a row of ARFF, or in Orange's role.

use eciton_colony::Seed;
use eciton_formats::{Options, RowWriter};

use crate::{cells, read, refused_with};

fn in_column(name: &str) -> Options {
    Options { weight: Some(name.into()), ..Options::default() }
}

#[test]
fn every_way_to_give_weights_gives_one_dataset() {
    let arff = "@attribute x real\n@attribute c {a,b}\n@data\n";
    let wanted = read("x,c,w\n1,a,0.5\n2,b,1\n", in_column("w")).unwrap().dataset;
    assert_eq!((cells(&wanted), wanted.weights.unequal()), ("1|a;2|b".into(), Some(&[0.5, 1.0][..])));
    let mut written = Vec::new();
    RowWriter::from(&wanted).to_arff(&mut written).unwrap();
    for (text, options) in [
        ("W;x;c\n0,5;1;a\n0;9;z\n1;2;b\n;3;\n".into(), in_column("w")),
        (format!("{arff}1,a,{{0.5}}\n2,b\n"), Options::default()),
        (format!("{arff}{{0 1}}, {{0.5}}\n{{0 2,1 b}}\n"), Options::default()),
        ("x\tc\tw\nc\td\tc\n\tclass\tweight\n1\ta\t0.5\n2\tb\t1\n".into(), Options::default()),
        (String::from_utf8(written).unwrap(), Options::default()),
    ] {
        assert_eq!(read(&text, options).unwrap().dataset.fingerprint(), wanted.fingerprint(), "{text}");
    }
    let [none, equal] = [("x,c\n1,a\n2,b\n", Options::default()), ("x,w,c\n1,3,a\n2,3,b\n", in_column("w"))]
        .map(|(text, options)| read(text, options).unwrap().dataset.fingerprint());
    assert!(none == equal && none != wanted.fingerprint());
}

#[test]
fn a_bad_weight_is_refused_with_its_line() {
    for (cell, says) in [
        ("-1", "line 3: the weight is -1"),
        ("", "line 3: the weight is missing"),
        ("many", "line 3"),
        ("inf", "line 3"),
    ] {
        refused_with(format!("x,w,c\n1,1,a\n2,{cell},b\n"), &in_column("w"), says);
    }
    refused_with("x,w,c\n1,0,a\n2,0,b\n", &in_column("w"), "all weights are zero");
    refused_with("x,w,c\n1,1,a\n", &in_column("size"), "no column `size`");
    refused_with(
        "@attribute x real\n@attribute w real\n@attribute c {a}\n@data\n1,2,a,{3}\n",
        &in_column("w"),
        "another in `w`",
    );
}

/// Rows of a number, a class and a weight: in a column, in Orange's role, and after dense and sparse rows of ARFF.
/// Each file has its first row on line 4.
fn in_every_format(rows: &[(usize, &str, &str)]) -> [(String, Options); 4] {
    let arff = "@attribute x real\n@attribute c {a,b}\n@data\n";
    let text = |head: &str, line: fn(usize, &str, &str) -> String| {
        rows.iter().fold(head.to_owned(), |text, &(x, class, weight)| text + &line(x, class, weight))
    };
    [
        (text("\n\nx,c,w\n", |x, c, w| format!("{x},{c},{w}\n")), in_column("w")),
        (text("x\tc\tw\nc\td\tc\n\tclass\tweight\n", |x, c, w| format!("{x}\t{c}\t{w}\n")), Options::default()),
        (text(arff, |x, c, w| format!("{x},{c},{{{w}}}\n")), Options::default()),
        (text(arff, |x, c, w| format!("{{0 {x},1 {c}}}, {{{w}}}\n")), Options::default()),
    ]
}

#[test]
fn in_every_format_a_row_keeps_its_weight_and_a_bad_one_names_its_line() {
    for seed in 0..50 {
        let random = &mut Seed::new(seed).stream();
        let mut rows = vec![(1, "a", "2"), (2, "b", "0.25")];
        rows.extend(
            (0..8).map(|_| (random.below(4), ["a", "b"][random.below(2)], ["0", "1", "0.5", "3e2"][random.below(4)])),
        );
        let kept = || rows.iter().filter(|row| row.2 != "0");
        let weights = Vec::from_iter(kept().map(|row| row.2.parse::<f64>().unwrap()));
        let expected = Vec::from_iter(kept().map(|(x, class, _)| format!("{x}|{class}"))).join(";");
        for (text, options) in in_every_format(&rows) {
            let dataset = read(&text, options).unwrap().dataset;
            assert_eq!((&cells(&dataset), dataset.weights.unequal()), (&expected, Some(&weights[..])), "{text}");
        }
        let bad = random.below(rows.len());
        rows[bad].2 = ["-1", "?", "many", "inf", "1e200"][random.below(5)];
        for (text, options) in in_every_format(&rows) {
            refused_with(text, &options, &format!("line {}: ", bad + 4));
        }
    }
}
