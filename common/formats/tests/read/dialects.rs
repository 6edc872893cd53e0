//! Dialects of delimited text: quotes, escapes, comments, and Orange's header.

use eciton_colony::Seed;
use eciton_formats::Options;

use crate::{check, check_with, read, refused, refused_with};

fn dialect(quote: &str, escape: &str) -> Options {
    Options { quote: quote.parse().ok(), escape: escape.parse().ok(), ..Options::default() }
}

#[test]
fn any_text_survives_each_way_of_quoting_it() {
    const PIECES: [&str; 9] = ["a", "é", " ", ",", ";", "'", "\"", "\\", "#"];
    for seed in 0..400 {
        let random = &mut Seed::new(seed).stream();
        let values = [(); 4].map(|()| format!("v{}z", String::from_iter((0..5).map(|_| PIECES[random.below(9)]))));
        let (quote, style) = (["\"", "'"][random.below(2)], random.below(3));
        let spell = |value: &String| {
            let escaped = value.replace('\\', "\\\\").replace(quote, &format!("\\{quote}"));
            match style {
                0 => format!("{quote}{}{quote}", value.replace(quote, &quote.repeat(2))),
                1 => format!("{quote}{escaped}{quote}"),
                _ => escaped.replace(',', "\\,"),
            }
        };
        let text = format!("x,y,class\n{}", values.each_ref().map(|value| format!("{},1,a\n", spell(value))).concat());
        let options = Options { separator: Some(b','), ..dialect(quote, if style == 0 { "unsaid" } else { "\\" }) };
        check_with(&text, &options, &values.map(|value| format!("{value}|1|a")).join(";"));
    }
}

#[test]
fn an_escaped_quote_is_never_misread_in_silence() {
    for cell in [r#""5\" nail""#, r#"5\" nail"#, r#""5\"""#, r#""say \"hi\"""#, r#""a\", b""#] {
        refused(format!("x,y,class\n{cell},1,a\n{cell},2,b\n"), r"--escape '\'");
    }
    check("x,class\n\"C:\\dir\\\",a\nb\\c,b\n", r"C:\dir\|a;b\c|b");
    check_with("x,class\n5\\\" nail,a\n", &dialect("\"", "none"), r#"5\" nail|a"#);
    check_with("x,class\n\\N,a\nu\\,v,b\n", &dialect("\"", "\\"), "?|a;u,v|b");
}

#[test]
fn single_quotes_and_stray_quotes_name_their_option() {
    assert!(check("x,class\n'u v',a\nw,b\n", "'u v'|a;w|b").contains("--quote \"'\""));
    assert_eq!(check("x,class\n'80s,a\nfarmers',b\n", "'80s|a;farmers'|b"), "");
    refused(format!("x,class\n{}'u, v',a\n", "w,b\n".repeat(300)), "--quote \"'\"");
    let stray = "x\tclass\n\"u\ta\nv\tb\n";
    refused(stray, "--quote none");
    check_with(stray, &dialect("none", "none"), "\"u|a;v|b");
    refused_with("x|c\n1|a\n", &Options { separator: Some(b'|'), ..dialect("|", "none") }, "cannot also be");
}

#[test]
fn comments_are_skipped_or_named() {
    let comment = |mark: &str| Options { comment: Some(mark.into()), ..Options::default() };
    let text = "# north, \"spring\nx,class\nu,a\n  # then\n\"v\n#w\",b\nno #1,b\n";
    assert_eq!(check_with(text, &comment("#"), "u|a;v\n#w|b;no #1|b"), "");
    check_with("// a, b\nx,class\n1,a\n", &comment("//"), "1|a");
    assert!(check("# north, spring\nx,class\nu,a\n", "x|class;u|a").contains("--comment '#'"));
    assert!(check("x,class\nu,a\n#v,b\nw,a\n", "u|a;#v|b;w|a").contains("line 3 starts with `#`"));
    refused(format!("x,class\n{}#end\n", "1,a\n".repeat(300)), "--comment '#'");
    assert_eq!(check("#,class\n#N/A,a\n2,b\n", "?|a;2|b") + &check("x,class\n#f00,a\n#0f0,b\n", "#f00|a;#0f0|b"), "");
}

#[test]
fn oranges_rows_of_types_and_roles_are_honoured() {
    let rows = "1\ta\t7\tx\n2\tb\t~\ty\n";
    for (header, expected) in [
        ("d\tdiscrete\tc\ts\n\tclass\t\tmeta\n", "1|7|a;2|?|b"),
        ("1 2\ta b\tcontinuous\td\n\tc\t\tm type=image\n", "1|7|a;2|?|b"),
        ("\t\t\t\nignore\tclass\n", "7|x|a;?|y|b"),
        ("d\td\tc\ts\nunit=kg\tc\tunit=m\tm\n", "1|7|a;2|?|b"),
        ("\nd\td\tc\ts\n\n\tclass\n", "1|7|a;2|?|b"),
        ("c\td\tc\td\n\n", "1|a|7|x;2|b|?|y"),
        ("c\td\tc\td\nw\tclass\t\ti\n", "7|a;?|b"),
    ] {
        check(&format!("n\tk\tm\tname\n{header}{rows}"), expected);
    }
    let typed = read(format!("n\tk\tm\tname\nd\td\tc\td\n\t\t\tclass\n{rows}"), Options::default()).unwrap();
    assert_eq!(typed.dataset.profile().nominal, 2);
    check("k\tx\ty\nd\tc\tc\nclass\na\t1\t2\nb\t3\nb\t5\t6\n", "1|2|a;3|?|b;5|6|b");
    refused("text\tk\ns\td\n\tclass\nsome words\ta\n", "no column is left to predict from: the column `text` holds");
    check("x,y,class\nc,d,n\nc,,m\nd,s,n\n", "c|d|n;c|?|m;d|s|n");
}
