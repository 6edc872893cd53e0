//! Cells that are left in a temporary file.

use eciton_formats::load_spilling;

use super::*;

#[test]
fn a_spilled_dataset_is_the_one_in_memory() {
    // Three blocks and a part. Values come unsorted, some only late, and the first column counts up.
    let header = String::from_iter((0..40).map(|column| format!("x{column},")));
    let cell = |row: usize, column: usize| match column {
        0 => format!("{row},"),
        _ if (row + column).is_multiple_of(17) => "?,".into(),
        1 | 2 => format!("v{},", 99 - row * column / 300),
        _ => format!("{}.5,", row * column % 13),
    };
    let line = |row: usize| String::from_iter((0..40).map(|column| cell(row, column))) + ["a\n", "b\n"][row % 2];
    let text = format!("{header}class\n{}", String::from_iter((0..10_000).map(line)));
    let source = Source::file(Input::memory("data", text), Options::default());
    let [held, spilled] = [false, true].map(|may_spill| load_spilling(&source, may_spill).unwrap());
    assert!(held.notices == spilled.notices && !held.notices.is_empty());

    let (mut held, mut spilled) = (held.dataset, spilled.dataset);
    for step in [2, 3] {
        assert!(matches!(spilled.cells, eciton_data::Cells::Spilled(_)) && spilled.fingerprint() == held.fingerprint());
        assert!(
            eciton_data::Dataset { cells: spilled.cells.clone().into_dense(), ..spilled.clone() }.to_bytes()
                == held.to_bytes()
        );
        let rows = Vec::from_iter((held.rows() as u32 / 3..held.rows() as u32).step_by(step));
        let some = [held.rows() as u32 - 1, 5, 5, 3000];
        let [held_part, spilled_part] = [&held, &spilled].map(|dataset| dataset.training(&rows));
        let bits = |dataset: &Dataset| dataset.cells_for(&some, &held_part.schema).mapv(f64::to_bits);
        assert_eq!(bits(&spilled), bits(&held));
        (held, spilled) = (held_part, spilled_part);
    }
    assert_eq!(spilled.fingerprint(), held.fingerprint());
}
