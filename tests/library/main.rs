//! The library, through its public interface alone. It needs no feature.

mod own_kind;

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex};

use eciton::ndarray::{Array2, array};
use eciton::{Algorithm, Cancel, Dataset, Error, Model, Reader, Runner, Study, Table};

const WINE: &str = "studies/data/wine.csv";

fn message<T>(result: Result<T, Error>) -> String {
    result.err().expect("it should fail").to_string()
}

fn file(text: &str) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

/// This is all of the first release's interface. It must compile as it is in every later one.
#[test]
fn a_program_for_the_first_release_works() -> Result<(), eciton::Error> {
    fn is_plain<T: Clone + std::fmt::Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>(_: &T) {}
    let reader: Reader = Reader::default().target("cultivar").ignore("alcohol");
    let wine: eciton::Dataset = reader.read(WINE)?;
    let learner: eciton::Algorithm = eciton::Algorithm::new("ant-miner")?.set("ants", 5)?.set("preset", "compact")?;
    let model: eciton::Model = eciton::Model::from_json(&learner.fit(&wine, 1)?.to_json())?;
    let (shares, scores): (Vec<Vec<f64>>, std::collections::BTreeMap<String, f64>) =
        (model.predict(WINE)?, model.evaluate(&wine)?);
    let (classes, notices): (&[String], &[String]) = (model.classes(), wine.notices());
    assert_eq!((shares.len(), shares[0].len(), notices.len()), (wine.rows(), classes.len(), 0));
    assert!(scores["accuracy"] > 0.8 && model.to_string().contains("12 attributes"));
    assert!(model.to_json().contains("\"ants\":5,"));
    let error = Reader::default().hierarchy("absent.obo").read(WINE).unwrap_err();
    assert!((&error as &dyn std::error::Error).to_string().contains("absent.obo"));
    is_plain(&reader);
    is_plain(&wine);
    is_plain(&learner);
    is_plain(&model);
    is_plain(&error);
    Ok(())
}

#[test]
fn columns_in_memory_give_the_model_of_their_file() {
    let text = "size,colour,class\n1,red,a\n-0,grün,1\n,red,a\n4,,1\n5,blue,1\n2,red,a\n";
    let table = Table::new()
        .numeric(" size", [Some(1.0), Some(-0.0), Some(-f64::NAN), Some(4.0), Some(5.0), Some(2.0)])
        .nominal("colour", ["red ", "gru\u{308}n", "red", "", "blue", "red"]);
    let in_memory = Dataset::new(&table, "class", ["a", "1.0", "a", "1", "1", "a"]).unwrap();
    let (file, mlp) = (file(text), Algorithm::new("mlp").unwrap().set("epochs", 20).unwrap());
    let from_file = Dataset::read(&file).unwrap();
    let model = mlp.fit(&in_memory, 1).unwrap();
    assert!(model.to_json() == mlp.fit(&from_file, 1).unwrap().to_json());
    assert_eq!(model.evaluate(&in_memory).unwrap(), model.evaluate(&from_file).unwrap());
    assert_eq!(
        model.predict_table(&table).unwrap().into_raw_vec_and_offset().0,
        model.predict(&file).unwrap().concat()
    );

    // Columns are matched by name, and a value that is new counts as missing.
    let other = Table::new().nominal("Colour", ["pink", "red"]).nominal("note", ["", ""]).numeric("size", [4.0, 2.0]);
    let expected = model.predict(&file).unwrap();
    assert_eq!(
        model.predict_table(&other).unwrap(),
        array![[expected[3][0], expected[3][1]], [expected[5][0], expected[5][1]]]
    );
    let later = self::file("size,colour,class\n4,pink,new\n2,red,a\n");
    let scores = |dataset: Result<Dataset, Error>| model.evaluate(&dataset.unwrap()).unwrap();
    assert_eq!(scores(Dataset::new(&other, "class", ["new", "a"])), scores(Dataset::read(&later)));
}

#[test]
fn an_array_in_either_order_and_a_hierarchy_give_the_model_of_their_files() {
    let cells = Array2::from_shape_fn((2, 40), |(column, row)| ((row * (column + 3)) % 7) as f64).reversed_axes();
    let classes = |row: usize| [&["a1"][..], &["a2", "b"], &["c"]][cells[[row, 0]] as usize % 3];
    let edges = [("a", "a2"), ("a", "a1"), ("root", "b"), ("a1", "c"), ("b", "c")];
    let in_memory = Dataset::hierarchical(&Table::from_array(cells.view()), "go", (0..40).map(classes), edges).unwrap();
    let rows = (0..40).map(|row| format!("{},{},{}\n", cells[[row, 0]], cells[[row, 1]], classes(row).join("@")));
    let rows = file(&format!("column1,column2,go\n{}", String::from_iter(rows)));
    let edges = file(&edges.map(|(parent, child)| format!("{parent},{child}\n")).concat());
    let fit = |dataset| Algorithm::new("clus-hmc").unwrap().fit(dataset, 1).unwrap().to_json();
    assert!(fit(&in_memory) == fit(&Reader::default().hierarchy(&edges).read(&rows).unwrap()));
}

#[test]
fn bad_data_in_memory_is_refused_with_its_cause() {
    let table = Table::new().numeric("x", [1.0, 2.0]);
    let model = Algorithm::new("mlp").unwrap().fit(&Dataset::new(&table, "class", [0, 1]).unwrap(), 1).unwrap();
    for (said, says) in [
        (message(Dataset::new(&Table::new(), "class", [0, 1])), "has no columns"),
        (message(Dataset::new(&table, "class", [0, 1, 0])), "2 rows, and 3 have classes"),
        (message(Dataset::new(&table, "class", ["a", " "])), "row 1 has no class"),
        (message(Dataset::new(&table, "class", 0..1001)), "more than 1000 classes"),
        (message(Dataset::new(&table.clone().nominal("y", ["a"]), "class", [0, 1])), "`y` has 1 row,"),
        (message(Dataset::new(&Table::new().numeric("x", [0.0, f64::INFINITY]), "class", [0, 1])), "infinite in row 1"),
        (message(Dataset::hierarchical(&table, "go", [["a"], ["z"]], [("a", "b")])), "`z` is not a class"),
        (message(Dataset::hierarchical(&table, "go", [["a"], ["b"]], [("a", "b"), ("b", "a")])), "a cycle"),
        (message(model.predict_table(&Table::new().numeric("xx", [1.0]))), "there is no column `x`"),
        (message(model.predict_table(&Table::new().nominal("x", ["a"]))), "has `a`, and the model takes it as numeric"),
        (
            message(Model::from_json(&model.to_json().replace(":\"mlp\"", ":\"mine\""))),
            "the kind `mine`, which this program lacks",
        ),
    ] {
        assert!(said.contains(says), "{said}");
    }
    assert_eq!(model.predict_table(&Table::new().numeric("x", [0.0; 0])).unwrap().dim(), (0, 2));
}

#[test]
fn threads_change_no_model_and_progress_rises_to_the_end() {
    let wine = Dataset::read(WINE).unwrap();
    for (kind, setting) in [("ann-committee", "members"), ("ant-miner", "colonies"), ("rule-committee", "members")] {
        let (algorithm, seen) =
            (Algorithm::new(kind).unwrap().set(setting, 3).unwrap(), Arc::new(Mutex::new(Vec::new())));
        let listener = Arc::clone(&seen);
        let runner =
            Runner::new().threads(3).on_progress(move |progress| listener.lock().unwrap().push(progress.share));
        assert!(algorithm.fit_on(&runner, &wine, 7).unwrap().to_json() == algorithm.fit(&wine, 7).unwrap().to_json());
        let seen = seen.lock().unwrap();
        assert!(seen.len() > 1 && seen.is_sorted() && seen.last() == Some(&1.0), "{kind}: {seen:?}");
    }
}

#[test]
fn a_fit_and_a_study_can_be_cancelled() {
    let runner = || {
        let cancel = Cancel::new();
        Runner::new().cancelled_by(&cancel).on_progress(move |_| cancel.cancel())
    };
    let (wine, endless) =
        (Dataset::read(WINE).unwrap(), Algorithm::new("mlp").unwrap().set("epochs", 1_000_000).unwrap());
    assert!(endless.fit_on(&runner(), &wine, 1).unwrap_err().is_cancelled());
    let study = Study::from_toml("[[algorithm]]\nkind = 'mlp'\nepochs = 1000000").unwrap().dataset("wine", &wine);
    assert!(study.run(&runner()).unwrap_err().is_cancelled());
    assert!(!Algorithm::new("mpl").unwrap_err().is_cancelled());
}

#[test]
fn a_fit_stops_in_the_middle_of_a_task_that_would_take_hours() {
    let settings = [("ant_epochs", 10_000), ("hidden", 1000), ("ants", 32)];
    let slow =
        settings.into_iter().try_fold(Algorithm::new("ann-miner").unwrap(), |slow, (name, to)| slow.set(name, to));
    let (slow, wine) = (slow.unwrap(), Dataset::read(WINE).unwrap());
    for threads in [1, 2] {
        let cancel = Cancel::new();
        let runner = Runner::new().threads(threads).cancelled_by(&cancel).on_progress(move |_| {
            let cancel = cancel.clone();
            std::thread::spawn(move || {
                std::thread::sleep(std::time::Duration::from_millis(50));
                cancel.cancel();
            });
        });
        assert!(slow.fit_on(&runner, &wine, 1).unwrap_err().is_cancelled());
    }
    assert!(Algorithm::new("clus-hmc").unwrap().fit(&wine, 1).is_ok(), "the switch has outlived its runner");
}

#[test]
fn a_studys_mistakes_are_found_before_any_work() {
    let wine = Dataset::read(WINE).unwrap();
    let study = |text: &str| Study::from_toml(&format!("{text}\n[[algorithm]]\nkind = 'prior'")).unwrap();
    let run = |study: Study| message(study.run(&Runner::new().on_progress(|_| panic!("work has begun"))));
    for (said, says) in [
        (message(Study::from_toml("[[algorithm]]\nkind = 'mlp'\nrate = -1")), "study, line 3: `rate` cannot be -1"),
        (message(Study::read("absent.toml")), "absent.toml: No such file"),
        (run(study("")), "study: a study needs at least one [[dataset]]"),
        (run(study("").dataset("wine", &wine).dataset("wine", &wine)), "`wine` is in the study twice"),
        (run(study("protocol.folds = 200").dataset("wine", &wine)), "study: the dataset `wine` has 178 rows, too few"),
        (run(study("[[dataset]]\ncatalog = 'uci/iris'")), "line 2: a dataset of the catalog needs a `data_dir`"),
        (run(study("[[dataset]]\ncatalog = 'uci/iris'").data_dir("absent")), "absent/uci/iris"),
    ] {
        assert!(said.contains(says), "{said}");
    }
}
