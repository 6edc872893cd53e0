//! Dates, times and durations.

use eciton_colony::Seed;
use eciton_data::{DateOrder, Unit};
use eciton_formats::{ColumnType, Input, Options, Rows};

use crate::{check_column, column, first_column, read, refused, refused_with};

#[test]
fn a_date_is_read_however_it_is_written() {
    for (cells, expected) in [
        (
            "2024-01-05|2024/1/5|2024.01.05|5 Jan 2024|05-JAN-24|2024-Jan-05|05JAN2024|Friday, January 5th, 2024",
            "2024-01-05",
        ),
        (
            "2024-05-03 21:05|2024-05-03T21:05:00Z|2024-05-03T23:05:00+02:00|2024-05-03 15:35:00-0530",
            "2024-05-03 21:05",
        ),
        ("May 3, 2024 at 9:05 PM|03MAY2024:21:05|2024-05-03 21:05:00.000 UTC|2024-05-04 02:05+05", "2024-05-03 21:05"),
        ("1969-12-31 23:59:59.25", "1969-12-31 23:59:59.25"),
        ("Dec-2011|December 2011|2011-12|12/2011|Dec-11", "2011-12-01"),
        ("13/01/2024|13.1.2024|13-01-2024|13/01/24|13.01.24", "2024-01-13"),
        ("1/13/2024|01/13/24 12:00 AM", "2024-01-13"),
    ] {
        check_column(cells, &vec![expected; cells.split('|').count()].join("|"));
    }
    for cells in [
        "1.2.10|1.3.11",
        "May|June",
        "2010-11|2012-13|2013-14",
        "2024-02-30",
        "11-Dec",
        "1234-01",
        "12 March 14 Street",
        "1 mayor 24",
    ] {
        check_column(cells, "nominal");
    }
    assert!(
        check_column("Jan-68|Feb-01", "1968-01-01|2001-02-01")
            .contains("`Jan-68` in the column `x` is read as 1968-01-01")
    );
    assert!(
        check_column(&format!("{}ongoing", "2024-01-05|".repeat(20)), "nominal")
            .contains("`ongoing` in the column `x` is not a date")
    );
    let compact = Options { types: [("x".into(), ColumnType::Date)].into(), ..Options::default() };
    assert_eq!(first_column(column(&["20240105"]), compact).0, "2024-01-05");
}

#[test]
fn a_time_is_read_however_it_is_written() {
    for (cells, expected) in [
        ("15:15|3:15 PM|3:15pm|9 a.m.|12:05 AM", "15:15|15:15|15:15|09:00|00:05"),
        ("25:10:00|-0:00:01.5", "25:10|-00:00:01.5"),
        ("2:03.45", "00:02:03.45"),
        ("17 days 00:00:00|17 days|1 day, 2:03:04|-1 days +23:00:00", "17 days|17 days|26:03:04|-01:00"),
        ("1h 30m|45m|2h|PT1H30M|2M 12.99S", "01:30|00:45|02:00|01:30|00:02:12.99"),
    ] {
        check_column(cells, expected);
    }
    assert!(check_column("59:30|1:02:03", "nominal").contains("may be minutes or hours"));
    assert!(check_column("12:30|1:02:03", "12:30|01:02:03").contains("in hours and minutes"));
}

#[test]
fn what_is_written_is_read_back() {
    let mut stream = Seed::new(1).stream();
    for (unit, span) in [(Unit::DATE, 8e9), (Unit::TIME, 1e6)] {
        let numbers =
            Vec::from_iter((0..300).map(|at| ((stream.unit() - 0.3) * span).abs().floor() + f64::from(at % 2) / 8.0));
        let texts = Vec::from_iter(numbers.iter().map(|&own| unit.write(own, |_| unreachable!())));
        let dataset =
            read(column(&Vec::from_iter(texts.iter().map(String::as_str))), Options::default()).unwrap().dataset;
        assert_eq!(dataset.cells.column(0), numbers, "{texts:?}");
    }
}

#[test]
fn day_and_month_are_never_guessed() {
    let open = column(&["01/02/2024", "03/04/2024"]);
    refused(&open, "line 2: `01/02/2024` in the column `x` may have its day or its month first; set `dates` (--dates)");
    refused(column(&["13/01/2024", "01/13/2024"]), "line 3: the column `x` has `13/01/2024` and `01/13/2024`");
    let order = |order| Options { dates: Some(order), ..Options::default() };
    assert_eq!(first_column(&open, order(DateOrder::Month)).0, "2024-01-02|2024-03-04");
    assert_eq!(first_column(column(&["01/02/03"]), order(DateOrder::Year)).0, "2001-02-03");
    refused_with(column(&["13/01/2024"]), &order(DateOrder::Month), "is not a date, month-first");
    assert_eq!(first_column("x,y,c\n01/02/2024,25/12/2024,a\n", Options::default()).0, "2024-02-01");
    // Only a late row shows the order, or contradicts it.
    let mut cells = vec!["01/02/2024"; 700];
    cells[650] = "01/13/2024";
    assert!(first_column(column(&cells), Options::default()).0.starts_with("2024-01-02|"));
    cells[3] = "13/01/2024";
    refused(column(&cells), "in different orders");
}

#[test]
fn a_model_remembers_the_order_and_says_when_it_is_used() {
    let schema = read(column(&["13/01/1970"]), Options::default()).unwrap().dataset.schema;
    let later = |cells: &[&str]| {
        let (mut rows, mut row) =
            (Rows::open(&schema, &Input::memory("new", column(cells)), &Options::default(), &[]).unwrap(), vec![]);
        assert!(rows.read(&mut row).unwrap());
        (row[0] / 86_400.0, rows.notices().concat())
    };
    assert!(
        matches!(later(&["02/01/1970"]), (1.0, notice) if notice.contains("as 1970-01-02, as in the training file"))
    );
    assert_eq!(later(&["02/01/1970", "02/13/1970"]), (31.0, "`02/01/1970` in the column `x` is read as 1970-02-01, as this file's other dates need; the training file had another order".into()));
}

#[test]
fn arff_and_orange_have_dates_too() {
    let arff = "@relation r\n@attribute date date \"dd/MM/yyyy\"\n@attribute c {a}\n@data\n01/02/2024,a\n";
    assert_eq!(first_column(arff, Options::default()).0, "2024-02-01");
    assert_eq!(first_column("d\tc\nt\td\n\tclass\n2024-02-01\ta\n", Options::default()).0, "2024-02-01");
}

#[test]
fn a_column_of_times_orders_the_rows_and_is_no_attribute() {
    let time = Options { time: Some("t".into()), ..Options::default() };
    let dataset = read("x,c,t\n1,a,3 Feb 2024\n2,b,1 Mar 2023\n3,a,3 Feb 2024\n", time.clone()).unwrap().dataset;
    assert_eq!((dataset.partition.times, dataset.schema.attributes.len()), (Some(vec![1, 0, 1]), 1));
    refused_with("x,t,c\n1,5,a\n2,,b\n", &time, "line 3: `t` has a gap, and `time` needs a date or a number");
    refused_with("x,t,c\n1,31012024,a\n2,1022024,b\n", &time, "with its year last");
    refused_with("x,t,c\n1,5,a\n", &Options { group: Some("x".into()), ..time }, "cannot go with `group`");
}
