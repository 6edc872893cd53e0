//! Any bytes are read or refused, as data, a table of scores, a hierarchy, annotations, a joined table, hits, labels, a
//! formula or a model: no panic, and no hang.
#![no_main]

mod formulas;
mod models;

use eciton_data::{Dataset, DateOrder};
use eciton_formats::{Decimal, Input, LabelNames, Options, Rows, Source, Task, Wanted};

/// Rows for a hierarchy, and for a file of labels, to describe.
const JOINED: &str = "x,c\n1,a;b\n2,T:4\n";
const COLUMNS: &str = "x,a,b\n1,0,1\n2,1,1\n";

/// Picks one of some values by a digit of `choice`.
fn pick<T: Copy>(choice: &mut usize, values: &[T]) -> Option<T> {
    let digit = *choice % (values.len() + 1);
    *choice /= values.len() + 1;
    digit.checked_sub(1).map(|index| values[index])
}

/// The choice 0 sets no option.
fn options(choice: &mut usize) -> Options {
    let words = |words: &[&str]| Vec::from_iter(words.iter().map(|&word| word.to_owned()));
    let mark = |name: &str| name.parse().expect("a mark");
    Options {
        header: pick(choice, &[true, false]),
        quote: pick(choice, &["'", ",", "none"]).map(mark),
        escape: pick(choice, &["\\", "'", ",", "none"]).map(mark),
        comment: pick(choice, &["#", "//", "\""]).map(String::from),
        missing: pick(choice, &[&["?"][..], &["a", "1", "-999"], &[]]).map(words),
        labels: pick(choice, &[&["a"][..], &["a", "b"], &["column1", "column1"]]).map(words).map(LabelNames::Columns),
        sheet: pick(choice, &["1", "2", "a"]).map(String::from),
        separator: pick(choice, b" ;'"),
        decimal: pick(choice, &[Decimal::Point, Decimal::Comma]),
        dates: pick(choice, &[DateOrder::Day, DateOrder::Year]),
        task: pick(choice, &[Task::Regression]),
        time: pick(choice, &["x"]).map(String::from),
        ..Options::default()
    }
}

fn load(input: &Input, options: Options) {
    let source = Source::file(input.clone(), options);
    let Ok(loaded) = eciton_formats::load(&source) else { return };
    Dataset::from_bytes(&loaded.dataset.to_bytes()).expect("what is read is sound");
    let _ = loaded
        .dataset
        .profile()
        .columns
        .iter()
        .map(|own| Some(own.unit.as_ref()?.write(own.max?, |number| number.to_string())))
        .count();
    let _ = eciton_formats::load_for(&loaded.dataset.schema, &source);
    if let Ok(mut rows) = Rows::open(&loaded.dataset.schema, input, &source.options, &[]) {
        // A sheet can have billions of blank rows.
        (0..10_000).take_while(|_| rows.read(&mut Vec::new()) == Ok(true)).count();
    }
}

fn read_all_ways(bytes: &[u8]) {
    // No text has the byte 255. Near the end, it starts a choice of options, so plain files are seeds as they are.
    let (bytes, mut choice) = match *bytes {
        [ref file @ .., 255, a, b, c, d] => (file, u32::from_le_bytes([a, b, c, d]) as usize),
        _ => (bytes, 0),
    };
    formulas::read(bytes);
    models::read(bytes);
    let (input, options) = (Input::memory("input", bytes), options(&mut choice));
    load(&input, options.clone());
    let wanted = Wanted { metric: pick(&mut choice, &["a"]), usual: &["accuracy"] };
    let _ = eciton_formats::score_table(&input, &options, wanted);
    load(&Input::memory("rows", JOINED), Options { hierarchy: Some(input.clone()), ..options });
    load(&Input::memory("rows", JOINED), Options { annotations: Some(input.clone()), ..Options::default() });
    load(&input, Options { annotations: Some(Input::memory("terms", JOINED)), ..Options::default() });
    load(&Input::memory("rows", COLUMNS), Options { join: vec![input.clone(); 2], ..Options::default() });
    load(&Input::memory("rows", COLUMNS), Options { hits: Some(input.clone()), ..Options::default() });
    load(&Input::memory("rows", COLUMNS), Options { labels: Some(LabelNames::File(input)), ..Options::default() });
}

// The reader turns a panic in the library of a format into a refusal. Without libFuzzer's hook, only those that get out count.
libfuzzer_sys::fuzz_target!(init: drop(std::panic::take_hook()), |bytes: &[u8]| read_all_ways(bytes));
