//! The commands that need no study.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::mpsc;

use crate::ROOT;
use crate::harness::Lab;

#[test]
fn compare_gives_the_papers_ranks_and_its_nine_pairs() {
    let lab = Lab::new("");
    lab.write("table.csv", std::fs::read(format!("{ROOT}/studies/published/ann-miner-table2.csv")).unwrap());
    let found = lab.json("compare table.csv");
    let ranks = found["ranks"].as_object().unwrap().values().map(|rank| rank.as_f64().unwrap());
    assert!(
        ranks.zip([6.5, 5.7, 3.5, 4.6, 4.4, 3.3, 4.6, 3.5]).all(|(ours, printed)| (ours - printed).abs() <= 0.0501)
    );
    let pairs: Vec<_> = found["pairs"].as_array().unwrap().iter().filter(|pair| pair["significant"] == true).collect();
    let names: Vec<String> =
        pairs.iter().map(|pair| format!("{}>{}", pair["a"], pair["b"]).replace("ANN-", "").replace('"', "")).collect();
    assert_eq!(
        names.join(" "),
        "QLF>3L-BP BIR>3L-BP CPE2>3L-BP QLF>Acc BIR>Acc CPE2>Acc CPEm>3L-BP CPE>3L-BP CE>3L-BP"
    );
    assert_eq!([0, 8].map(|pair| format!("{:.2e}", pairs[pair]["p"].as_f64().unwrap())), ["5.53e-7", "2.44e-3"]);
    assert_eq!(lab.json("compare table.csv --lower-is-better")["ranks"]["3L-BP"], 2.5);
}

#[test]
fn wilcoxons_test_names_its_own_winner_in_any_unit() {
    let lab = Lab::new("");
    for name in ["direction", "fractions", "percent"] {
        lab.write(name, std::fs::read(format!("{ROOT}/tests/inputs/wilcoxon-{name}.csv")).unwrap());
    }
    for (flags, winner) in [("", "B"), ("--lower-is-better", "A")] {
        let pair = &lab.json(&format!("compare direction {flags}"))["pairs"][0];
        assert!(pair["a"] == winner && pair["significant"] == true, "{pair}");
    }
    assert!(lab.ok("compare direction").contains("By signed ranks B is ahead of A, though not by mean rank."));
    for name in ["fractions", "percent"] {
        assert_eq!(lab.json(&format!("compare {name}"))["pairs"][0]["p"], 0.0546875, "{name}");
    }
}

#[test]
fn compare_finds_the_column_of_names() {
    let lab = Lab::new("");
    for table in [",data,A,B\n0,d1,0.9,0.8\n1,d2,0.8,0.7\n", ",A,B\n0,0.9,0.8\n1,0.8,0.7\n"] {
        lab.write("table.csv", table);
        assert_eq!(lab.json("compare table.csv")["ranks"], serde_json::json!({"A": 1.0, "B": 2.0}));
    }
    lab.write("table.csv", "A,B,C\n0.9,0.8,0.7\n0.8,0.85,0.6\n");
    lab.fails(2, "compare table.csv", "the first column holds scores");
}

#[test]
fn inspect_shows_what_was_understood() {
    let lab = Lab::new("");
    let found = lab.json("data inspect iris.csv");
    assert_eq!(
        ["rows", "numeric", "nominal", "classes", "missing"].map(|key| found[key].as_u64().unwrap()),
        [150, 4, 0, 3, 0]
    );
    assert!(lab.ok("data inspect iris.csv").contains("4.3 to 7.9"));
    assert!(lab.ok("data inspect generated-hierarchy.arff").contains("a tree of 39 classes, 3 deep"));
    assert_eq!(lab.ok("data list").lines().count(), 1 + 30 + 19 + 7);
    lab.fails(2, "data inspect iris.csv --target specie", "did you mean `species`?");
}

#[test]
fn init_writes_a_valid_study_and_overwrites_nothing() {
    let lab = Lab::new("mine");
    lab.fails(2, "init", "is there already");
    lab.ok("init first");
    assert!(lab.ok("run first/study.toml").contains("Friedman's test over 3 datasets"));
    assert!(
        lab.read("study.toml") == "mine" && lab.read("results/quickstart/tables/summary.tex").contains("\\toprule")
    );
}

#[test]
fn the_settings_page_is_the_generated_one() {
    let lab = Lab::new("");
    let page = std::fs::read_to_string(format!("{ROOT}/docs/settings.md")).unwrap();
    assert!(lab.ok("settings") == page, "run: eciton settings > docs/settings.md");
    assert!(lab.ok("completions bash").contains("--ssh"));
}

/// Serves `body` on loopback, as a mirror or as a proxy's tunnel, and reports each request's first line.
fn serve(body: Vec<u8>) -> (String, mpsc::Receiver<String>) {
    let (listener, (report, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let mut lines = BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok);
            while let Some(first) = lines.by_ref().take_while(|line| !line.is_empty()).collect::<Vec<_>>().first() {
                report.send(first.clone()).unwrap();
                let reply = if first.starts_with("CONNECT") { &[][..] } else { &body };
                let _ = stream.write_all(
                    &[format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", reply.len()).as_bytes(), reply].concat(),
                );
            }
        }
    });
    (url, requests)
}

#[test]
fn a_download_with_another_hash_is_not_kept() {
    let (lab, (mirror, requests)) = (Lab::new(""), serve(b"not iris".to_vec()));
    lab.fails(1, &format!("data fetch uci/iris --mirror {mirror}/copy/"), "its hash is not the catalog's");
    assert_eq!(requests.recv().unwrap(), "GET /copy/uci/iris.arff HTTP/1.1");
    let (proxy, proxied) = serve(Vec::new());
    lab.fails(
        1,
        &format!("HTTP_PROXY={proxy} data fetch uci/iris --mirror {mirror}"),
        "or at DIR/uci/iris.arff with --data-dir DIR",
    );
    assert!(proxied.recv().unwrap().contains(mirror.trim_start_matches("http://")) && requests.try_recv().is_err());
    assert!(lab.ok("data list").lines().all(|line| !line.contains(" yes ")));
    std::fs::create_dir_all(lab.path("given/uci")).unwrap();
    lab.write("given/uci/iris.arff", "edited");
    lab.fails(2, "data inspect uci/iris --data-dir given", "its hash is not the catalog's");
}

#[test]
#[ignore = "needs ../shared"]
fn a_catalog_dataset_is_downloaded_once_on_first_use() {
    let lab = Lab::new("[[dataset]]\ncatalog = 'uci/iris'\n[[algorithm]]\nkind = 'prior'");
    let (mirror, requests) = serve(std::fs::read(format!("{ROOT}/../shared/data/uci/iris.arff")).unwrap());
    lab.ok(&format!("run study.toml --mirror {mirror}"));
    let cached = lab.ok("data fetch uci/iris");
    lab.write(cached.trim(), "damaged");
    assert_eq!(lab.json(&format!("data inspect uci/iris --mirror {mirror}"))["rows"], 150);
    assert_eq!(requests.try_iter().count(), 2);
}

#[test]
fn a_build_for_windows_stops_with_one_line() {
    let script = Lab::new("");
    let built = Command::new("rustc").arg(format!("{ROOT}/build.rs")).arg("-o").arg(script.path("script")).status();
    assert!(built.unwrap().success());
    let errors = |target: &str| {
        let output = Command::new(script.path("script"))
            .env_clear()
            .env(target, "")
            .env("CARGO_FEATURE_CLI", "1")
            .output()
            .unwrap()
            .stdout;
        Vec::from_iter(output.lines().filter_map(|line| Some(line.unwrap().strip_prefix("cargo::error=")?.to_owned())))
    };
    assert!(errors("CARGO_CFG_UNIX").is_empty());
    assert!(matches!(&errors("CARGO_CFG_WINDOWS")[..], [line] if line.contains("WSL")));
}
