//! A command that fails or is interrupted leaves a folder as it found it.

use crate::harness::Lab;

const KEEPING: &str = "
keep = ['models', 'predictions']
[protocol]
folds = 2
[[dataset]]
path = 'wine.csv'
[[algorithm]]
kind = 'mlp'
epochs = 5
";

#[test]
fn a_damaged_store_is_named_and_nothing_beside_it_is_touched() {
    let lab = Lab::new(KEEPING);
    lab.ok("run study.toml --out out");
    let sound = std::fs::read(lab.path("out/study.db")).unwrap();
    let cut = [1, 1000, 4095, 4096, sound.len() / 2, sound.len() - 50, sound.len()]
        .map(|lost| sound[..sound.len() - lost].to_vec());
    // Zeros within a text leave the structure whole.
    let zeroed = [&b"\"weights\":"[..], b"\"probabilities\":", b"\"protocol\":"].map(|text| {
        let (mut bytes, at) = (sound.clone(), sound.windows(text.len()).rposition(|window| window == text).unwrap());
        bytes[at..at + text.len()].fill(0);
        bytes
    });
    for bytes in cut.into_iter().chain(zeroed) {
        lab.write("out/study.db", bytes);
        let before = lab.files("out");
        for command in ["report out", "run study.toml --out out"] {
            lab.fails(2, command, "study.db: it is damaged");
            assert!(lab.files("out") == before, "{command}");
        }
    }
}
