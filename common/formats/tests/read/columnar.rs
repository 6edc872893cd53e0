//! Parquet, Arrow and NumPy files. `tests/outside` has those that other programs wrote.

use std::sync::Arc;

use arrow_array::types::Float32Type;
use arrow_array::{ArrayRef, Int32Array, ListArray, RecordBatch, StringArray};
use eciton_formats::{Cell, Columnar, ColumnarWriter, Options, Stored, Task, write_npy};

use crate::{cells, read, refused};

fn written(format: Columnar) -> Vec<u8> {
    let (mut bytes, names) = (Vec::new(), ["x", "single", "day", "wait", "rate", "sure", "c"].map(String::from));
    let mut writer = ColumnarWriter::new(&mut bytes, format, names.into());
    for (row, number) in [(1, 1.234), (2, f64::NAN)] {
        let times = [Stored::Date(row * 86_400_000_000), Stored::Time(row * 60_000_000)];
        let stored =
            [Stored::Number(number), Stored::Single(0.1 * row as f32)].into_iter().chain(times).map(Cell::Stored);
        let others =
            [Cell::Text(format!("{row}.5%").into()), Cell::Stored(Stored::Truth(row == 1)), Cell::Category("a".into())];
        writer.row(stored.chain(others)).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

fn parquet(columns: Vec<(&str, ArrayRef)>) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut writer = parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

#[test]
fn each_gives_the_dataset_of_its_csv() {
    let text =
        "x,single,day,wait,rate,sure,c\n1.234,0.1,1970-01-02,00:01,1.5%,True,a\n,0.2,1970-01-03,00:02,2.5%,False,a\n";
    let expected = read(text, Options::default()).unwrap().dataset.to_bytes();
    for format in [Columnar::Parquet, Columnar::Arrow] {
        assert!(read(written(format), Options::default()).unwrap().dataset.to_bytes() == expected, "{format:?}");
    }
    let mut matrix = Vec::new();
    write_npy(&[1.5, 2.0, f64::NAN, 4.0], 2, &mut matrix).unwrap();
    let regression = Options { task: Some(Task::Regression), ..Options::default() };
    assert_eq!(cells(&read(matrix, regression).unwrap().dataset), "1.5|2;?|4");
}

#[test]
fn text_stays_text_and_a_list_is_columns() {
    let list = |lengths: [usize; 2]| -> ArrayRef {
        Arc::new(ListArray::from_iter_primitive::<Float32Type, _, _>(
            lengths.map(|length| Some(vec![Some(0.1); length])),
        ))
    };
    let file = parquet(vec![
        ("zip", Arc::new(StringArray::from(vec!["02139", "NA"]))),
        ("vector", list([2, 0])),
        ("ragged", list([1, 3])),
        ("c", Arc::new(Int32Array::from(vec![0, 1]))),
    ]);
    let loaded = read(&file, Options::default()).unwrap();
    assert_eq!(
        (&*cells(&loaded.dataset), &*loaded.dataset.schema.attributes[2].name),
        ("02139|0.1|0.1|0;NA|?|?|1", "vector[2]")
    );
    assert!(loaded.notices.concat().contains("`ragged` holds lists of different lengths"));
    let without = read(&file, Options { ignore: vec!["vector".into()], ..Options::default() }).unwrap();
    assert_eq!(cells(&without.dataset), "02139|0;NA|1");
}

#[test]
fn a_damaged_file_is_refused_or_read_and_never_panics() {
    for whole in [Columnar::Parquet, Columnar::Arrow].map(written) {
        refused(&whole[..whole.len() / 2], "damaged or cut off");
        let change = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
        assert!((8..whole.len()).step_by(7).filter(|&at| read(change(at), Options::default()).is_err()).count() > 10);
    }
}

#[test]
fn a_known_format_is_named() {
    for (start, name) in [
        (&b"%PDF-1.7\n\xe2\xe3"[..], "a PDF"),
        (b"SQLite format 3\0", "SQLite"),
        (b"$FL2@(#) IBM", "SPSS"),
        (b"\x80\x04\x95", "pickle"),
        (b"BZh91AY&SY\xff", "bzip2"),
        (b"[{\"x\":1,\"c\":\"a\"}]", "JSON"),
    ] {
        refused(start, name);
    }
    refused(b"BMI,Gr\xf6\xdfe\n1,a\n", "--encoding");
    assert_eq!(cells(&read("PAR1,ORC\n1,a\n", Options::default()).unwrap().dataset), "1|a");
}
