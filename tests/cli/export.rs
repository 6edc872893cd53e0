//! `data export`.

use eciton_colony::Seed;
use eciton_formats::{Options, Source};

use crate::harness::Lab;

fn fingerprint(lab: &Lab, name: &str, options: Options) -> String {
    eciton_formats::load(&Source::file(lab.path(name), options)).unwrap().dataset.fingerprint()
}

#[test]
fn an_exported_file_reads_back_as_the_same_dataset() {
    let (lab, random) = (Lab::new(""), &mut Seed::new(1).stream());
    let words = ["a b", "it's", "\"\"q\"\"", "x,y", "50%", "c\\d", "{e}", "@f", "Größe", "two\nlines", ""];
    let row = |_| {
        let [word, class] = [words.len(), words.len() - 2].map(|among| words[random.below(among)]);
        format!("\"{class}\",{},\"{word}\"\n", [random.unit() * 1e-30, -1e30, 3.0][random.below(3)])
    };
    lab.write("odd.csv", format!("the class,x %,'word\n{}", String::from_iter((0..200).map(row))));
    lab.write(
        "labels.arff",
        "@relation 'r: -C 2'\n@attribute b {0,1}\n@attribute a {0,1}\n@attribute x real\n@data\n0,0,1\n1,1,?\n0,1,2\n",
    );
    lab.write(
        "dag.arff",
        "@relation r\n@attribute x real\n@attribute c hierarchical root/a,root/b,a/c,b/c\n@data\n1,c\n2,a\n3,a@b\n",
    );
    for name in ["wine.csv", "generated-hierarchy.arff", "labels.arff", "dag.arff"] {
        lab.ok(&format!("data export {name} --to copy.arff"));
        assert_eq!(
            fingerprint(&lab, "copy.arff", Options::default()),
            fingerprint(&lab, name, Options::default()),
            "{name}"
        );
    }
    lab.shell("eciton data export odd.csv --target 'the class' --to copy.arff");
    let target = Options { target: Some("the class".into()), ..Options::default() };
    assert_eq!(fingerprint(&lab, "copy.arff", Options::default()), fingerprint(&lab, "odd.csv", target));
    lab.ok("data export wine.csv --to copy.csv");
    assert_eq!(fingerprint(&lab, "copy.csv", Options::default()), fingerprint(&lab, "wine.csv", Options::default()));
}

#[test]
fn csv_has_the_target_last_and_says_what_it_loses() {
    let lab = Lab::new("");
    lab.write(
        "in.arff",
        "@relation r\n@attribute c {=1+1,b}\n@attribute k {1,2}\n@attribute x real\n@data\nb,1,?\n=1+1,2,0.5\n",
    );
    let said = lab.exits(0, "data export in.arff --target c --to out.csv").1;
    assert_eq!(lab.read("out.csv"), "k,x,c\n1,,b\n2,0.5,'=1+1\n");
    assert!(said.contains("`k`, will look numeric") && said.contains("gets an apostrophe"), "{said}");
    lab.fails(2, "data export in.arff --to out.xlsx", ".csv or .arff");
    lab.fails(2, "data export in.arff --to in.arff", "also an input");
}
