//! The usual ways to write delimited text, ARFF and hierarchies.

use std::io::Write;
use std::path::Path;

use eciton_colony::{Seed, Stream};
use eciton_data::{Attribute, synthetic};
use eciton_formats::{ColumnType, Decimal, Input, Loaded, Options, Source, catalog, load};

use crate::{cells, check, read, refused};

#[test]
fn every_sample_input_has_its_expected_outcome() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs");
    let mut seen = 0;
    for line in csv::Reader::from_path(folder.join("expected.csv")).unwrap().records().map(Result::unwrap) {
        let expected = match &line[0] {
            "quoted.arff" => "1.5|bare, dry|y;2.5|it's grass|n;?|old wood|y;4|old wood|n",
            "sparse.arff" => "1.5|wood|no;2.5|bare|yes;0|bare|yes;0|grass|no",
            "comments.arff" => "1|20|yes;2|30|no;3|10|yes",
            "trailing-commas.arff" | "title.csv" => "1.5|bare|yes;2.5|grass|no;3.5|wood|yes",
            "spaces.arff" => "1.5|bare|yes;2.5|grass|no;3.5|?|yes",
            "keel.dat" => "1.5|0|yes;2.5|?|no;3.5|9|yes",
            "excel-bom.csv" => "1.5|bare|yes;2.5|grass, wet|no;3.5|farmer's wood|yes",
            "semicolon.csv" => "1.5|kahl|ja;2.5|Gräser|nein;3.25|Wald|ja",
            "utf16.txt" => "1.5|bare|yes;2.5|grass|no;3.5|wood|yes",
            "missing.csv" => "1.5|?|0;?|20|1;?|?|2;4.5|?|1;5.5|12|0",
            "index-column.csv" => "1.5|bare|yes;2.5|grass|yes;3.5|wood|no",
            "dag.arff" => "1|a@b@c@d;2|a;3|a@b",
            "doubled-comma.arff" => "line 7: 4 values for 3 attributes",
            "undeclared.arff" => "line 7: `heath` is not a declared value of `cover`",
            "cycle.arff" => "line 3: the hierarchy has a cycle, `a -> b -> c -> a`",
            "typo-in-number.csv" => {
                "line 8: `7.5m` in the column `depth` is not a plain finite number; correct it, or declare the column nominal"
            }
            "continuous-target.csv" => "the target `flow` looks continuous",
            other => panic!("{other} has no expected values"),
        };
        match load(&Source::file(folder.join(&line[0]), Options::default())) {
            Ok(Loaded { dataset, .. }) => {
                let profile = dataset.profile();
                let counts = [profile.rows, profile.numeric, profile.nominal, profile.classes, profile.missing]
                    .map(|count| count.to_string());
                assert!(&line[1] == "reads" && line.iter().skip(2).take(5).eq(&counts), "{}: {counts:?}", &line[0]);
                assert_eq!(cells(&dataset), expected);
            }
            Err(error) => assert!(
                &line[1] == "refused" && [&line[0], expected].iter().all(|part| error.to_string().contains(part)),
                "{error}"
            ),
        }
        seen += 1;
    }
    assert_eq!(seen, 18);
}

#[test]
fn ways_of_saving_a_table_give_the_same_bytes() {
    let clean = "Größe,土壌,class\n1.5,é,a\n-1200.25,ж,b\n,é,a\n";
    let expected = read(clean, Options::default()).unwrap().dataset.to_bytes();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(clean.as_bytes()).unwrap();
    let utf16 = format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(u16::to_be_bytes).collect();
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\n"),
        clean.replace('\n', ",\n"),
        clean.replace(',', " , "),
        clean.replace(',', "|"),
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', ";").replace("1.5", "1,5").replace("-1200.25", "\u{2212}1.200,25"),
        clean.replace("-1200.25", "\"-1,200.25\"").replace("1.5", "+15E-1"),
        clean.replace('é', "e\u{301}").replace('ö', "o\u{308}"),
        clean.replace("\n,", "\nnull,").replace(",ж", ", \"ж\""),
        clean.replace("\n,", "\n-,"),
        clean.replace("\n,", "\nNA,").replace(',', "  "),
        clean.trim_end().to_owned(),
        format!("\u{feff}{clean},,\n"),
        format!("sep=,\n{clean}"),
        format!("# exported today\nSurvey, spring\n\n{clean}"),
        format!("2025,,\nSoil survey,,\n,,\n{clean}"),
        "\"\",\"Größe\",\"土壌\",\"class\"\n\"1\",1.5,\"é\",\"a\"\n\"2\",-1200.25,\"ж\",\"b\"\n\"3\",NA,\"é\",\"a\"\n".into(),
        "\"Größe\" \"土壌\" \"class\"\n\"1\" 1.5 \"é\" \"a\"\n\"2\" -1200.25 \"ж\" \"b\"\n\"3\" NA \"é\" \"a\"\n".into(),
        "@relation r\n@attribute Größe real\n@attribute 土壌 {ж,unused,é}\n@attribute class {b,a}\n@data\n1.5,é,a,{1}\n-1200.25,ж,b\n?,é,a".into(),
    ];
    for bytes in texts.into_iter().map(String::into_bytes).chain([gzip.finish().unwrap(), utf16]) {
        let shown = String::from_utf8_lossy(&bytes);
        let dataset = read(&bytes, Options::default()).unwrap_or_else(|error| panic!("{shown:?}: {error}")).dataset;
        assert!(dataset.to_bytes() == expected, "{shown:?}: {} {:?}", cells(&dataset), dataset.schema);
    }
}

#[test]
fn what_is_ambiguous_or_broken_is_refused() {
    refused("", "the file is empty");
    refused("x,class\n", "no row has a label");
    refused("1.5,2,a\n2.5,1,b\n3,3,a\n", "line 1: the first row looks like data");
    refused("red,round,a\nred,flat,b\nblue,round,a\n", "line 1: the first row looks like data");
    refused(
        "x,class\n\"1,234\",a\n\"2,500\",b\n",
        "line 2: `1,234` in the column `x` may have a decimal mark or thousands",
    );
    refused("x;class\n1,5;a\n2.5;b\n", "line 3: `2.5` in the column `x` has another decimal mark");
    refused("x,y,class\r\n1,2,a\r\n\r\n1,b\r\n3,4,a\r\n", "line 4: 2 values for 3 columns");
    refused("x,class\n1,5,a\n2,5,b\n", "line 2: 3 values for 2 columns");
    refused("x,class\n1,a\n2,\"b\n3,a\n", "line 3: a quote that opens here is never closed");
    refused("x,class\nu,a\nx,class\nv,b\n", "line 3: the header is repeated");
    refused("x,class\n1,a\n2,b\nx,class\n3,a\n", "line 4: the header is repeated");
    refused("x,class,\n1,a,\n2,b,redo\n", "line 1: column 3 has values but no name");
    refused("x;class\n800;a\n1.200;b\n", "line 3: `1.200` in the column `x` may have a decimal mark or thousands");
    refused(format!("x;class\n{}1.200;b\n", "800;a\n".repeat(600)), "line 602: `1.200`");
    refused("x,class\n١٢,a\n١٣,b\n", "not a plain finite number");
    refused("x,class\n1,a\ninf,b\n2,a\n", "line 3: `inf`");
    refused(b"x,class\n1,a\n2,gr\xfcn\n", "line 3: the text is not UTF-8");
    refused(b"PK\x03\x04", "the workbook is damaged");
    refused(b"PAR1\x15\x04", "damaged or cut off");
    refused(b"\x1f\x8b\x08\0\0\0\0\0\0\0", "data: ");
    let late = format!("x,class\n{}1.5m,a\n", "1.5,a\n2.5,b\n".repeat(400));
    refused(late, "line 802: `1.5m`");
    let header = "@relation r\n@attribute x numeric\n@attribute class {a,b}\n@data\n";
    for (row, says) in [
        ("1,a,{two}", "weight `two`"),
        ("{0 1}, {-0.5}", "weight"),
        ("{3 1}", "index"),
        ("{0 1,0 2}", "index"),
        ("1,'a", "quote"),
        (",a", "empty"),
    ] {
        refused(format!("{header}{row}\n"), "line 5: ");
        refused(format!("{header}{row}\n"), says);
    }
    refused("@relation r\n@data\n1\n", "line 2: no @attribute");
    refused("@relation r\n@attribute x relational\n", "line 2: the type of `x`");
}

#[test]
fn oddities_are_read_with_a_notice() {
    assert!(check("x,class\n1,a\n2,\n3,A\n", "1|a;3|A").contains("1 row with no label"));
    assert!(check("x,class\n1,a\n3,A\n", "1|a;3|A").contains("differ only in letter case"));
    assert!(check("x,class\n1,a b\n3,a\u{a0}b\n", "1|a b;3|a\u{a0}b").contains("differ only in their spaces"));
    assert!(check("x,class\n1,a\n3,#REF!\n", "1|a").contains("`#REF!` is read as missing"));
    assert!(check("patient_id,class\n7,1.0\n3,0\n", "7|1;3|0").contains("looks like an identifier"));
    let slip = read(format!("x,class\n{}2,goood\n", "1,good\n".repeat(5)), Options::default()).unwrap();
    assert!(
        slip.notices.concat().contains("the label `goood`, in 1 row, is a class of its own; is it a slip for `good`?")
    );
    assert!(check("x,class\nNA,a\nEU,b\nnone,a\n", "?|a;EU|b;none|a").contains("`NA` in the nominal column"));
    assert!(
        check("x,class\n2,a\n3,b\n4,a\n4,a\nmore,a\nmore,b\nmore,b\n", "2|a;3|b;4|a;4|a;more|a;more|b;more|b")
            .contains("read as nominal")
    );
    let arff = "@relation r\n@attribute s string\n@attribute x real\n@attribute c {a}\n@data\n'50% \\'x',1,a";
    assert!(check(arff, "1|a").contains("holds free text"));
    assert_eq!(check("0,1,2\n5.5,3,0\n4.5,2,1\n", "5.5|3|0;4.5|2|1"), "");
    assert_eq!(check("400,410,class\n5.5,3,a\n4.5,2,b\n", "5.5|3|a;4.5|2|b"), "");
}

#[test]
fn options_settle_what_the_file_does_not() {
    let check = |bytes: &[u8], options: Options, expected: &str| {
        assert_eq!(cells(&read(bytes, options).unwrap().dataset), expected)
    };
    let plain = Options::default;
    check(b"a,1\nb,2\n", Options { header: Some(false), target: Some("column1".into()), ..plain() }, "1|a;2|b");
    check(b"x;c\n1,234;a\n", Options { decimal: Some(Decimal::Comma), ..plain() }, "1.234|a");
    check(b"x,c\n800,a\n1.200,b\n", Options { decimal: Some(Decimal::Comma), ..plain() }, "800|a;1200|b");
    check(b"x;y;c\n1.200;0.5;1.000000000000000000e+01\n", plain(), "1.2|0.5|10");
    check(b"x,c\n1,gr\xfcn\n", Options { encoding: Some("latin1".into()), ..plain() }, "1|grün");
    check(
        b"X,c,note\n007,a,u\n",
        Options { types: [("x".into(), ColumnType::Nominal)].into(), ignore: vec!["NOTE".into()], ..plain() },
        "007|a",
    );
    let options = Options { group: Some("g".into()), fold: Some("f".into()), ..plain() };
    let partition = read("x,c,g,f\n1,a,p,10\n2,b,q,2\n3,a,p,1\n", options).unwrap().dataset.partition;
    assert_eq!((partition.groups.unwrap(), partition.folds.unwrap()), (vec![0, 1, 0], vec![2, 1, 0]));
}

#[test]
fn files_are_matched_by_name_and_occurrence() {
    let train = Input::memory("train", "x,k,x,class\n1,u,10,a\n2,v,20,b\n");
    let test = "@relation r\n@attribute Class {b,a}\n@attribute x real\n@attribute extra real\n@attribute x real\n@attribute k {w,v}\n@data\nb,3,0,30,w\n";
    let source = Source { test: vec![Input::memory("test", test)], ..Source::file(train, Options::default()) };
    let Loaded { dataset, notices, .. } = load(&source).unwrap();
    assert_eq!((&*cells(&dataset), dataset.partition.test_from), ("1|u|10|a;2|v|20|b;3|w|30|b", Some(2)));
    assert!(notices[0].contains("read as missing: `k` (1, such as `w`)"));
    assert!(dataset.cells_for(&[2], &dataset.training(&[0, 1]).schema)[[0, 1]].is_nan());
    let error = load(&Source { test: vec![Input::memory("test", "x,k,class\n1,u,a\n")], ..source }).unwrap_err();
    assert_eq!(error.to_string(), "test: too few columns are named `x`");
}

#[test]
fn a_hierarchy_comes_from_edges_or_an_ontology() {
    let folder = tempfile::tempdir().unwrap();
    let with = |hierarchy: &str, data: &str| {
        std::fs::write(folder.path().join("h"), hierarchy).unwrap();
        read(data, Options { hierarchy: Some(folder.path().join("h").into()), ..Options::default() })
            .map(|loaded| loaded.dataset)
    };
    for edges in [
        "a,c\nb,c\na,d\n",
        "child\tparent\nc\ta\nd\ta\nc\tb\n",
        "parent,child\n,a\nroot,b\na,c\nb,c\na,d\n",
        "a c\nb c\na d\n",
        "term,Parent ID\na,NA\nc,a\nd,a\nc,b\n",
        "broader,narrower\na,c\nb,c\na,d\n",
    ] {
        assert_eq!(
            cells(&with(edges, "x,labels\n1,c\n2,d; b\n3,\"d,a\"\n").unwrap()),
            "1|a@b@c;2|a@b@d;3|a@d",
            "{edges}"
        );
    }
    assert!(with("species,parent\nc,a\n", "x,go\n1,c\n").unwrap_err().to_string().contains("a header or an edge"));
    assert_eq!(cells(&with("parental care,toddler\n", "x,go\n1,toddler\n").unwrap()), "1|parental care@toddler");
    let obo = "format-version: 1.2\n\n[Term]\nid: GO:2\nname: child\nalt_id: GO:9\nis_a: GO:1 ! top\nrelationship: part_of GO:3\n\
               relationship: regulates GO:4\n\n[Term]\nid: GO:1\nname: top\n[Term]\nid: GO:4\n[Term]\nid: GO:5\nis_obsolete: true\n[Typedef]\nid: part_of\n";
    let dataset = with(obo, "x,go\n1,GO:9\n").unwrap();
    assert_eq!((&*cells(&dataset), &*dataset.schema.classes().describe(2)), ("1|GO:1@GO:3@GO:2", "GO:2 (child)"));
    assert!(with(obo, "x,go\n1,GO:6\n").unwrap_err().to_string().contains("line 2: `GO:6` is not a class"));
}

#[test]
fn limits_are_refusals() {
    refused("x".repeat(17 << 20), "longer than 16 MiB");
    refused("x,".repeat(100_001), "more than 100000 columns");
    refused(
        (0..1002).fold("x,class\n".to_owned(), |text, class| text + &format!("1,c{class}\n")),
        "more than 1000 values",
    );
    refused(format!("@relation r\n@attribute c hierarchical {}b\n@data\n", "a/".repeat(100)), "more than 100 levels");
}

/// Any text, quoted and escaped in one of the ways that ARFF allows.
fn spell(text: &str, random: &mut Stream) -> String {
    let mark = ['\'', '"'][random.below(2)];
    if text.chars().all(char::is_alphanumeric) && random.below(2) == 0 {
        return text.to_owned();
    }
    format!("{mark}{}{mark}", text.replace('\\', "\\\\").replace(mark, &format!("\\{mark}")).replace('\n', "\\n"))
}

#[test]
fn arff_round_trips() {
    const PIECES: [&str; 14] = ["a", "B", "é", "語", " ", ",", "'", "\"", "\\", "%", "{", "}", "?", "\n"];
    for seed in 0..500 {
        let random = &mut Seed::new(seed).stream();
        let mut dataset = synthetic::flat(1 + random.below(12), 1 + random.below(8), 3, Seed::new(seed));
        let mut garble = |name: &mut String| {
            *name = format!("{name}{}z", (0..random.below(4)).map(|_| PIECES[random.below(14)]).collect::<String>())
        };
        dataset
            .schema
            .attributes
            .iter_mut()
            .flat_map(|each| each.values.iter_mut().flatten().chain([&mut each.name]))
            .for_each(&mut garble);
        let (end, comma) = (["\n", "\r\n", " % note\n\n"][random.below(3)], [",", ", ", " ,\t"][random.below(3)]);
        let mut text = format!("% made up\n@RELATION r{end}");
        for attribute in &dataset.schema.attributes {
            let values = attribute
                .values
                .as_ref()
                .map(|values| values.iter().map(|value| spell(value, random)).collect::<Vec<_>>().join(comma));
            text += &format!(
                "@attribute {}\t{}{end}",
                spell(&attribute.name, random),
                values.map_or("REAL".into(), |values| format!("{{ {values} }}"))
            );
        }
        text += &format!("@attribute class {{c02,c01,c00}}{end}@data{end}");
        for row in 0..dataset.rows() {
            let cell = |(&cell, attribute): (&f64, &Attribute)| match &attribute.values {
                _ if cell.is_nan() => "?".into(),
                Some(values) => spell(&values[cell as usize], random),
                None => format!("{cell:e}"),
            };
            let cells: Vec<String> = dataset
                .row(row)
                .iter()
                .zip(&dataset.schema.attributes)
                .map(cell)
                .chain([format!("c{:02}", dataset.labels().of(row)[0])])
                .collect();
            text += &match random.below(3) {
                0 => format!(
                    "{{{}}}{end}",
                    (0..).zip(cells).map(|(index, cell)| format!("{index} {cell}")).collect::<Vec<_>>().join(comma)
                ),
                1 => cells.join(" ") + end,
                _ => cells.join(comma) + end,
            };
        }
        let again = read(&text, Options::default()).unwrap_or_else(|error| panic!("{text}\n{error}")).dataset;
        assert!(
            again.fingerprint() == dataset.training(&Vec::from_iter(0..dataset.rows() as u32)).fingerprint(),
            "{text}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_catalog_file_has_its_catalogs_shape() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data");
    let files = catalog::entries()
        .iter()
        .flat_map(|entry| entry.files.iter().filter(|file| file.rows.is_some()).map(move |file| (entry, file)));
    let mut seen = 0;
    for (entry, file) in files {
        let (target, ignore) = (entry.target.clone(), entry.ignore.clone());
        let options = Options { target, task: entry.task, ignore, ..Options::default() };
        let dataset = load(&Source::file(file.find_in(&folder).unwrap(), options)).unwrap().dataset;
        let size = dataset.size();
        assert_eq!(
            (Some(size.rows), size.attributes, dataset.profile().classes),
            (file.rows, entry.attributes, entry.classes),
            "{}",
            file.path
        );
        seen += 1;
    }
    assert_eq!(seen, 30 + 19 * 3 - 2 + 7);
}
