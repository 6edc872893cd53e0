//! Sparse ARFF stays sparse, and says what its dense twin says.

use eciton_colony::Seed;
use eciton_data::{Cells, Dataset};
use eciton_formats::Options;

use crate::{cells, read, refused};

#[test]
fn sparse_rows_give_the_dataset_of_their_dense_twins() {
    let head =
        "@attribute x real\n@attribute k {v,u,w}\n@attribute s string\n@attribute y real\n@attribute c {a,b}\n@data\n";
    let choices = [["0", "2.5", "?"], ["v", "u", "?"], ["?", "t", "t"], ["0", "-9", "7"], ["a", "b", "?"]];
    for seed in 0..200 {
        let mut random = Seed::new(seed).stream();
        let (mut dense, mut sparse) = (format!("{head}1,w,t,1,b\n"), format!("{head}{{0 1,1 w,3 1,4 b}}\n"));
        for _ in 0..12 {
            let picks = choices.map(|_| random.below(6).saturating_sub(3));
            let row = Vec::from_iter(choices.iter().zip(picks).map(|(all, pick)| all[pick])).join(",");
            let listed = (0..5).filter(|&at| picks[at] > 0).map(|at| format!("{at} {}", choices[at][picks[at]]));
            let listed = format!("{{{}}}", Vec::from_iter(listed).join(","));
            dense += &format!("{row}\n");
            sparse += &format!("{}\n", if random.below(6) == 0 { row } else { listed });
        }
        let options = Options {
            missing: [None, Some(vec!["-9".into()]), Some(vec!["0".into()])][seed as usize % 3].clone(),
            ..Options::default()
        };
        let [dense, sparse] = [dense, sparse].map(|text| read(text, options.clone()).unwrap().dataset);
        assert!(matches!((&dense.cells, &sparse.cells), (Cells::Dense(_), Cells::Sparse(_))));
        assert_eq!(cells(&sparse), cells(&dense));
        assert_eq!(sparse.training(&[1, 2, 4]).fingerprint(), dense.training(&[1, 2, 4]).fingerprint());
        assert_eq!(Dataset::from_bytes(&sparse.to_bytes()).unwrap().fingerprint(), dense.fingerprint());
    }
}

#[test]
fn a_sparse_file_past_the_limit_is_refused_before_it_takes_much_memory() {
    let head = String::from_iter((0..80_000).map(|at| format!("@attribute x{at} real\n")));
    let text = format!("{head}@attribute c {{a}}\n@data\n{}", "{7 1}\n".repeat(62_501));
    refused(text, "line 142503: the data has more than 5000000000 cells with its zeros, the limit");
    // Dense, its cells would take 40 GB. Linux tells the peak of the whole process, with the other tests.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
    assert!(peak.is_none_or(|kilobytes| kilobytes.parse::<u64>().unwrap() < 2_000_000), "{peak:?}");
}
