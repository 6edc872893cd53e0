use eciton_networks::kinds::{ann_miner, mlp};
use eciton_trees::kinds::prior;

use super::*;

const START: &str = "[[dataset]]\ncatalog = \"uci/iris\"\n[[algorithm]]\n";

fn registry() -> Registry {
    Registry::default().with(ann_miner()).with(mlp()).with(prior())
}

fn parse(text: &str) -> Result<StudyFile, StudyError> {
    StudyFile::parse(Path::new("study.toml"), text.as_bytes(), &registry())
}

fn names(block: &str) -> Vec<String> {
    parse(&format!("{START}{block}")).unwrap().algorithms.into_iter().map(|entry| entry.name).collect()
}

#[test]
fn lists_fan_out_and_names_tell_the_variants_apart() {
    assert_eq!(names("kind = 'ann-miner'\nants = 10"), ["ann-miner"]);
    assert_eq!(names("kind = 'ann-miner'\nants = 5"), ["ann-miner ants=5"]);
    assert_eq!(
        names("kind = 'mlp'\nhidden = [2, 3]\ntune.epochs = [5, 9]"),
        ["mlp hidden=2 tuned", "mlp hidden=3 tuned"]
    );
    assert_eq!(names("kind = ['mlp', 'prior']"), ["mlp", "prior"]);
    assert_eq!(
        names("name = 'ANN-{quality}'\nkind = 'ann-miner'\nquality = ['acc', 'QLF']\nants = [5, 10]\nepochs = 1_00"),
        ["ANN-acc ants=5", "ANN-acc ants=10", "ANN-qlf ants=5", "ANN-qlf ants=10"]
    );
}

#[test]
fn a_mistake_is_shown_at_its_line_with_the_choices() {
    for (before, after, line, says) in [
        ("", "kind = 'ann-minor'", 4, "did you mean `ann-miner`?"),
        ("", "kind = 'ann-miner'\nquality = [\n'acc',\n'qfl']", 7, "one of acc, cpe, cpe2, cpem, qlf, ce, bir"),
        ("", "kind = 'ann-miner'\nant = 5", 5, "did you mean `ants`?"),
        ("", "kind = 'ann-miner'\nants = 0", 5, "from 1 to 1000"),
        ("", "kind = 'ann-miner'\nrate = nan", 5, "a number from"),
        ("", "kind = 'ann-miner'\nants = []", 5, "between 1 and"),
        ("", "kind = 'mlp'\nants = 5", 5, "`mlp` has no setting `ants`"),
        ("", "kind = 'mlp'\nname = '{x}'", 5, "no setting"),
        ("", "kind = 'mlp'\n[[algorithm]]\nkind = 'mlp'", 6, "its own `name`"),
        ("", "kind = 'ann-miner'\n\nquality_formula = 'ln(pp)'", 6, "no variable `pp`"),
        ("", "kind = 'mlp'\n[algorithm.tune]\nrate = [0.1]\nepoch = [1, 2]", 7, "did you mean `epochs`?"),
        ("", "kind = 'mlp'\nhidden = 2\ntune = { epochs = [1, -2] }", 6, "cannot be -2"),
        ("", "kind = 'mlp'\nhidden = -1\ntune = { epochs = [1, 2] }", 5, "cannot be -1"),
        ("", "kind = 'mlp'\nepochs = 2\ntune = { epochs = [1, 2] }", 6, "both set and tuned"),
        ("", "kind = 'mlp'\ntune = { epochs = [1, 1.0] }", 5, "`epochs=1.0` is the same as an earlier one"),
        ("", "kind = 'mlp'\ntune = { epochs = [] }", 5, "1 to 10000 candidates"),
        ("", "kind = 'mlp'\ntune = true", 5, "a table of lists"),
        ("", "kind = 'mlp'\ninner_folds = 3", 5, "needs a `tune`"),
        ("", "kind = 'mlp'\ntune.epochs = [1, 2]\ninner_folds = 1", 6, "from 2 to 100"),
        ("[protocol]\nrepeats = 10000\n", "kind = 'mlp'\ntune.epochs = [1, 2]", 5, "the limit"),
        ("", "kind = mlp", 4, "quoted"),
        ("", "ants = 5", 3, "needs a `kind`"),
        ("Seed = 1\n", "kind = 'mlp'", 1, "did you mean `seed`?"),
        ("seed = -1\n", "kind = 'mlp'", 1, "whole number"),
        ("metric = 'rules'\n", "kind = 'mlp'", 1, "does not have this metric"),
        ("[protocol]\nfolds = 1\n", "kind = 'mlp'", 2, "from 2 to"),
        ("[protocol]\nrepeats = 1000000\n", "kind = 'mlp'", 5, "the limit"),
        ("[[dataset]]\ncatalog = 'uci/irsi'\n", "kind = 'mlp'", 2, "did you mean `uci/iris`?"),
        ("[[dataset]]\npath = \"C:\\new.csv\"\n", "kind = 'mlp'", 2, "single quotes"),
    ] {
        let error = parse(&format!("{before}{START}{after}")).unwrap_err();
        assert!(error.line() == Some(line) && error.message.contains(says), "{before}{after}: {error}");
    }
}

#[test]
fn ways_of_saving_the_file_make_no_difference() {
    let text = format!("name = 'Größe 研究'\n{START}kind = 'MLP'\nepochs = 1e1\n");
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.replace('\n', "\r\n").into_bytes(), format!("\u{feff}{text}").into_bytes(), utf16] {
        let file = StudyFile::parse(Path::new("study.toml"), &bytes, &registry()).unwrap();
        assert_eq!((&*file.name, &*file.algorithms[0].name), ("Größe 研究", "mlp epochs=10"));
    }
    assert!(
        StudyFile::parse(Path::new("study.toml"), b"\nname = 'Gr\xf6\xdfe'", &registry())
            .unwrap_err()
            .to_string()
            .contains("line 2: the text is not UTF-8")
    );
}
