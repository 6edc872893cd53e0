//! Programs whose kinds differ, and the library beside the command.

use std::sync::Arc;
use std::time::Duration;

use eciton::{Runner, Study};
use eciton_runs::Registry;
use eciton_worker::Config;
use tokio_util::sync::CancellationToken;

use crate::harness::{HIERARCHICAL, Lab, MIXED};
use crate::impostor::token;

const PRIOR: &str = "protocol.folds = 2\n[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nkind = 'prior'";

#[tokio::test(flavor = "multi_thread")]
async fn a_worker_that_lacks_a_kind_or_its_version_says_so_stays_and_fails_no_run() {
    let sharded = PRIOR.replace("'prior'", "'ant-miner'\nbins = 4\nshards = 2");
    let mut later = eciton_trees::kinds::prior();
    later.about.numerics = 2;
    for (study, registry, says) in [
        (PRIOR, Registry::default(), "this program has no kind `prior`"),
        (PRIOR, Registry::default().with(later), "this program's `prior` has numerics version 2, not 1"),
        (&*sharded, Registry::default(), "this program has no kind `ant-miner`"),
    ] {
        let lab = Lab::new(study);
        let mut coordinator = lab.spawn("coordinator study.toml --listen 0 --out out --linger 0.5");
        let endpoint = eciton_proto::endpoint(&coordinator.url(), None).unwrap();
        let token = token(&lab);
        let config = Config {
            registry,
            endpoint,
            pipes: None,
            token: Arc::new(move || Some(token.clone())),
            threads: 1,
            wait: Duration::from_secs(60),
            cache_bytes: 0,
        };
        let lacking = tokio::spawn(eciton_worker::work(config, CancellationToken::new()));
        assert!(coordinator.after("worker declines").contains(says));
        lab.ok(&format!("worker {}", coordinator.url()));
        lacking.await.unwrap().unwrap();
        coordinator.exits(0);
        assert!(lab.read("out/results.csv") == lab.results("", ""));
    }
}

#[test]
fn a_folder_with_a_kind_that_this_program_lacks_is_still_reported() {
    let lab = Lab::new(&PRIOR.replace("'prior'", "'ant-miner'\nname = 'mine'"));
    lab.ok("run study.toml --out out");
    let results = lab.read("out/results.csv");
    let rename = "UPDATE study SET value = replace(value, '\"ant-miner\"', '\"own\"');
                  UPDATE models SET json = replace(json, '\"ant-miner\"', '\"own\"')";
    lab.database("out").execute_batch(rename).unwrap();
    lab.ok("report out");
    let report = lab.read("out/report.html");
    assert!(lab.read("out/results.csv") == results && lab.path("out/tables/sizes.md").exists());
    assert!(report.contains("the kind `own`, which this program lacks") && report.contains("min_rows = "));
}

#[test]
fn a_study_in_the_library_gives_the_commands_files() {
    let held_out =
        PRIOR.replace("folds = 2", "repeats = 3").replace("'iris.csv'", "'iris.csv'\nvalid = 'copy'\ntest = 'other'");
    let tuned = format!("{PRIOR}\n[[algorithm]]\nkind = ['clus-hmc', 'ant-miner']\ntune.min_rows = [40, 2, 9]");
    for study in [MIXED, HIERARCHICAL, &held_out, &tuned] {
        let lab = Lab::new(&format!("keep = ['models', 'predictions']\n{study}"));
        ["copy", "other"].into_iter().for_each(|name| lab.write(name, lab.read("iris.csv")));
        let printed = lab.ok("run study.toml --out out");
        let results = Study::read(lab.path("study.toml")).unwrap().run(&Runner::new().threads(3)).unwrap();
        assert!(results.to_csv() == lab.read("out/results.csv") && printed.starts_with(&results.to_string()));
        // The library measures no time, and names no vector instructions.
        let body = |page: &str| {
            let sections = page.split("<h2>Where").nth(1).unwrap().split("<h2>Running").next().unwrap();
            String::from_iter(sections.split("<table ").map(|part| match part.starts_with("id=\"scores-") {
                true => part.split_once("</table>").unwrap().1,
                false => part,
            }))
        };
        assert!(body(&results.to_html()) == body(&lab.read("out/report.html")));
        let run = results.runs().filter(|run| run.algorithm() == "prior").last().unwrap();
        let name = format!("{}/prior/repeat{}-fold{}", run.dataset(), run.repeat(), run.fold());
        assert!(run.model().unwrap().to_json() == lab.read(&format!("out/models/{name}.json")));
        assert!(run.predictions_csv().unwrap() == lab.read(&format!("out/predictions/{name}.csv")));
    }
}
