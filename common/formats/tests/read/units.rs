//! Numbers with a sign: per cents, money and measures.

use eciton_formats::{ColumnType, Input, Options, Rows, Task};

use crate::{check_column, column, first_column, for_model, read, refused};

#[test]
fn a_column_with_one_unit_is_numeric() {
    for (cells, expected) in [
        ("15.74%| 8 %|-0.5%|+3%|0|NA", "15.74%|8%|-0.5%|3%|0%|?"),
        ("12,5 %|3 %", "12.5%|3%"),
        ("$1,313.85|-$5|$-6|($7)|$(8)|$ -|$.50|9", "$1313.85|-$5|-$6|-$7|-$8|$0|$0.5|$9"),
        ("$4,000|$12,500", "$4000|$12500"),
        ("$56.7M|$900K|$1.1bn", "$56700000|$900000|$1100000000"),
        ("1.234,50 €|(5 €)|€3", "€1234.5|-€5|€3"),
        ("₹142|₹1,23,456", "₹142|₹123456"),
        ("USD 107|5 USD", "USD 107|USD 5"),
        ("Rs.50|Rs 7.5", "Rs. 50|Rs. 7.5"),
        ("147 km|7.5km|3 KM|12", "147 km|7.5 km|3 km|12 km"),
        ("1 year|2 years", "1 years|2 years"),
        ("-3.5 °C|21°C", "-3.5 °C|21 °C"),
        (
            "1 bedroom|2 bedrooms|3 bedrooms|4 bedrooms|5 bedrooms",
            "1 bedrooms|2 bedrooms|3 bedrooms|4 bedrooms|5 bedrooms",
        ),
        ("(1,200.50)|300", "-1200.5|300"),
        ("950|1,234|12,340", "950|1234|12340"),
    ] {
        check_column(cells, expected);
    }
}

#[test]
fn codes_and_ranges_stay_categories_in_silence() {
    for cells in [
        "2WD|4WD",
        "1st|2nd|3rd",
        "3A|4B|5C",
        "A1|A2",
        "10+ years|< 1 year|2 years|3 years",
        "18-29|30-44",
        "3M|5M",
        "+-1|+-2",
    ] {
        assert_eq!(check_column(cells, "nominal"), "", "{cells}");
    }
}

#[test]
fn mixed_units_get_a_message_that_shows_both() {
    assert!(check_column("147 km|90 mi|3 km", "nominal").contains("`147 km` and `90 mi`, in different units"));
    refused(column(&["7.5 kg", "8.25 lb"]), "line 3: the column `x` has `7.5 kg` and `8.25 lb`, in different units");
    refused(column(&["$5.50", "€6.00"]), "in different units");
    refused(column(&["1.5 mW", "2.5 MW", "1 W", "2 kW"]), "in different units");
    let mut rates = vec!["1.5%"; 20];
    rates[7] = "1.5x%";
    refused(column(&rates), "line 9: `1.5x%` in the column `x` is not a number in `%`");
}

#[test]
fn a_bare_number_among_per_cents_needs_the_users_word() {
    let file = column(&["15.5%", "20%", "0.3"]);
    refused(&file, "`15.5%` and `0.3`, of which only one has a unit");
    let numeric = Options { types: [("x".into(), ColumnType::Numeric)].into(), ..Options::default() };
    assert_eq!(first_column(&file, numeric).0, "15.5%|20%|0.3%");
}

#[test]
fn a_unit_past_the_first_rows_is_found() {
    let mut cells = vec!["7"; 600];
    cells[590] = "$8";
    assert!(first_column(column(&cells), Options::default()).0.starts_with("$7|"));
}

#[test]
fn a_model_takes_its_own_unit_or_none() {
    let train = |cell| read(column(&[cell]), Options::default()).unwrap();
    assert_eq!(for_model(train("5 km"), &column(&["6 km", "7"]))[0], "[6.0][7.0]");
    assert_eq!(for_model(train("5"), &column(&["$6.00"]))[0], "[6.0]");
    for (trained, later, says) in
        [("5 km", "6 mi", "not a number in `km`"), ("0.5", "6%", "with no unit"), ("2024-01-05", "45000", "not a date")]
    {
        let mut rows = Rows::open(
            &train(trained).dataset.schema,
            &Input::memory("new", column(&[later])),
            &Options::default(),
            &[],
        )
        .unwrap();
        assert!(rows.read(&mut Vec::new()).unwrap_err().cause.contains(says), "{later}");
    }
}

#[test]
fn a_target_keeps_its_unit() {
    let file =
        format!("x,price\n{}", String::from_iter((0..30).map(|row| format!("{},\"$1,{row:03}.50\"\n", row % 3))));
    refused(&file, "looks continuous");
    let dataset = read(file, Options { task: Some(Task::Regression), ..Options::default() }).unwrap().dataset;
    assert_eq!((dataset.numbers()[2], dataset.schema.target_unit.as_ref().unwrap().name()), (1002.5, "$"));
}

#[test]
fn what_could_be_another_amount_is_not_guessed() {
    refused(column(&["1.200 €", "2.512 €"]), "`1.200 €` in the column `x` may have a decimal mark or thousands");
    refused(column(&["150.000 km", "990 km"]), "may have a decimal mark or thousands");
    check_column("1.859 €|1.86 €", "€1.859|€1.86");
    assert!(check_column("5K|12K|7K|8K|9K|900", "nominal").contains("only one has a unit"));
    assert!(check_column("5 Mb|6 MB", "nominal").contains("different units"));
    for (trained, later, says) in
        [("5%", ["30%", "0.38"], "may be a fraction"), ("1:03.45", ["1:05", "1:06.5"], "may be hours or minutes")]
    {
        let schema = read(column(&[trained]), Options::default()).unwrap().dataset.schema;
        let error = Rows::open(&schema, &Input::memory("new", column(&later)), &Options::default(), &[]).err().unwrap();
        assert!(error.cause.contains(says), "{error}");
    }
}

#[test]
fn a_lone_column_is_not_cut_at_its_spaces_or_commas() {
    for (trained, later, expected) in
        [("5 min", "50 min\n5 min\n7 min", "[50.0][5.0][7.0]"), ("0.5", "900,50\n2,5", "[900.5][2.5]")]
    {
        let schema = read(column(&[trained]), Options::default()).unwrap().dataset.schema;
        let (mut rows, mut row, mut all) = (
            Rows::open(&schema, &Input::memory("new", format!("x\n{later}\n")), &Options::default(), &[]).unwrap(),
            vec![],
            String::new(),
        );
        while rows.read(&mut row).unwrap() {
            all += &format!("{row:?}");
        }
        assert_eq!(all, expected);
    }
}
