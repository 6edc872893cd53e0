//! Standard input and pipes serve wherever a data file does.

use crate::harness::Lab;

#[test]
fn every_command_gives_for_a_pipe_what_it_gives_for_the_file() {
    let lab = Lab::new("");
    lab.write("scores.csv", "dataset,a,b\nx,1,2\ny,3,5\n");
    lab.write("edges.csv", "a,b\na,c\n");
    lab.write("terms.csv", "x,terms\n1,b\n2,c\n");
    lab.write("labels.xml", "<labels><label name='a'/></labels>");
    lab.write("marks.csv", "a,x\n0,1\n1,2\n");
    for (line, file) in [
        ("train FILE --algorithm ant-miner --out model.json && cat model.json", "breast-cancer.csv"),
        ("predict model.json FILE", "breast-cancer.csv"),
        ("evaluate model.json FILE", "breast-cancer.csv"),
        ("show model.json --data FILE", "breast-cancer.csv"),
        ("data inspect FILE", "generated-hierarchy.arff"),
        ("data inspect terms.csv --hierarchy FILE", "edges.csv"),
        ("data inspect marks.csv --labels FILE", "labels.xml"),
        ("compare FILE", "scores.csv"),
    ] {
        let with = |name: &str| format!("eciton {}", line.replace("FILE", name));
        let expected = lab.shell(&with(file));
        assert!(lab.shell(&format!("cat {file} | {}", with("-"))) == expected, "{line}");
        assert!(lab.shell(&with(&format!("<(gzip <{file})"))) == expected, "{line}");
    }
}

#[test]
fn two_datasets_of_a_study_can_be_standard_input() {
    let blocks = "[[algorithm]]\nkind = 'clus-hmc'\n[[dataset]]\nname = 'a'\npath = 'iris.csv'\n";
    let study = format!("{blocks}[[dataset]]\nname = 'b'\npath = 'iris.csv'\n");
    let lab = Lab::new(&study);
    lab.write("piped.toml", study.replace("iris.csv", "-"));
    lab.shell("cat iris.csv | eciton run ./piped.toml --out piped");
    assert!(lab.read("piped/results.csv") == lab.results("", ""));
}

#[test]
fn a_study_can_be_standard_input() {
    let lab = Lab::new("[[algorithm]]\nkind = 'clus-hmc'\n[[dataset]]\npath = 'iris.csv'\n");
    lab.shell("eciton run - <study.toml");
    assert!(lab.read("results/study/results.csv") == lab.results("", ""));
}

#[test]
fn an_endless_pipe_is_refused_at_its_first_fault() {
    let errors = Lab::new("").shell("cat /dev/zero | eciton data inspect - 2>&1; test $? = 2");
    assert!(errors.contains("standard input, line 1: longer than 16 MiB"), "{errors}");
}

#[test]
fn predict_writes_nothing_anywhere_if_it_fails_late() {
    let lab = Lab::new("");
    lab.ok("train iris.csv --algorithm prior --out model.json");
    let iris = lab.read("iris.csv");
    let (header, rows) = iris.split_once('\n').unwrap();
    lab.write("many.csv", format!("{header}\n{}", rows.repeat(100)));
    lab.write("bad.csv", lab.read("many.csv") + "1,2,3,4,5,6,7\n");
    for output in ["> out", "| cat > out", "--out /dev/stdout > out", "--out >(cat > out) && wait $!", "--out out"] {
        lab.write("out", "");
        lab.shell(&format!("set -o pipefail; ! {{ eciton predict model.json bad.csv {output}; }}"));
        assert_eq!(lab.read("out").len(), 0, "{output}");
    }
    // Nor if the file that the shell has opened cannot take it all.
    lab.shell("echo earlier > out; ulimit -f 8; ! eciton predict model.json many.csv >> out");
    assert_eq!(lab.read("out"), "earlier\n");
}
