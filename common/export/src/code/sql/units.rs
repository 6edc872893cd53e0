//! The steps that read a sign, a date or a time. The engines share no function for any, so they work on text.

use eciton_data::unit::{WITH_POINT, may_group_by_dots};

use super::chain::{Chain, Column, case};
use super::literals::{double, text};

const NO_DAYS: &str = "('02-30', '02-31', '04-31', '06-31', '09-31', '11-31')";

/// Columns of which each may need those before it.
struct Steps<'a> {
    chain: &'a mut Chain,
    columns: Vec<Column>,
}

impl Steps<'_> {
    fn add(&mut self, sort: &'static str, value: String) -> String {
        let name = self.chain.name(sort);
        self.columns.push((value, name.clone()));
        name
    }

    /// Text with a 9 for each digit.
    fn shape(&mut self, word: &str) -> String {
        self.add("shape", (0..9).fold(word.into(), |inner, digit| format!("REPLACE({inner}, '{digit}', '9')")))
    }

    /// The microseconds of `1:02`, `01:02:03` or `01:02:03.5`; 0 for no text, and NULL for any other.
    fn clock(&mut self, word: &str, needs_seconds: bool) -> String {
        let rest = self.add("rest", format!("LTRIM({word}, '0123456789')"));
        let (shape, hours) =
            (self.shape(&rest), double(&format!("SUBSTR({word}, 1, LENGTH({word}) - LENGTH({rest}))")));
        let [minutes, seconds] = [2, 5].map(|at| double(&format!("SUBSTR({rest} || ':00', {at}, 2)")));
        let fraction = double(&format!("SUBSTR(SUBSTR({rest}, 8) || '000000', 1, 6)"));
        let shapes = if needs_seconds { "':99:99'" } else { "':99', ':99:99'" };
        let is_clock = format!("{rest} <> {word} AND ({shape} IN ({shapes}) OR RTRIM({shape}, '9') = ':99:99.')");
        let time = format!("(({hours} * 60 + {minutes}) * 60 + {seconds}) * 1000000 + {fraction}");
        self.add("clock", case("", [(format!("{word} = ''"), "0".into()), (is_clock, time)], "NULL"))
    }
}

/// The columns that take a number's sign, brackets and commas off. The last has the plain number's text.
pub fn unsigned(chain: &mut Chain, word: &str, sign: &str) -> Vec<Column> {
    let mut steps = Steps { chain, columns: Vec::new() };
    let inner = format!("'-' || SUBSTR({word}, 2, LENGTH({word}) - 2)");
    let word = case("", [(format!("{word} LIKE '(%)'"), inner)], word);
    let bare = steps.add("bare", format!("REPLACE(TRIM(REPLACE({word}, {}, ''), spaces), '- ', '-')", text(sign)));
    let shape = steps.shape(&format!("LTRIM({bare}, '-')"));
    // Without its groups of thousands, it must be a number of up to three whole digits.
    let ungrouped = format!("REPLACE(REPLACE({shape}, '9999', 'x'), ',999', '')");
    let is_clear = if WITH_POINT.contains(&sign) {
        "TRUE".into()
    } else {
        format!("({shape} LIKE '%,%.%' OR {shape} LIKE '%,%,%')")
    };
    let has_thousands =
        format!("{is_clear} AND {shape} NOT LIKE '%.%,%' AND {shape} LIKE '9%' AND {ungrouped} NOT LIKE '%,%'");
    let is_unclear =
        format!("{shape} IN ('9.999', '99.999', '999.999') AND REPLACE({word}, {}, '') <> {word}", text(sign));
    let unclear = may_group_by_dots(sign).then(|| (is_unclear, "'unclear'".into()));
    steps.add(
        "digits",
        case("", [(has_thousands, format!("REPLACE({bare}, ',', '')"))].into_iter().chain(unclear), &bare),
    );
    steps.columns
}

/// The columns from a time or an interval, such as `17 days 01:00:00`, to its seconds.
pub fn time(chain: &mut Chain, word: &str, needs_seconds: bool) -> Vec<Column> {
    let mut steps = Steps { chain, columns: Vec::new() };
    let rest = steps.add("rest", format!("LTRIM({word}, '0123456789')"));
    let has_days = format!("{rest} <> {word} AND SUBSTR({rest}, 1, 4) = ' day'");
    let clock = steps.add(
        "time",
        case("", [(has_days.clone(), format!("LTRIM(SUBSTR({rest}, 5), 's, ')"))], &format!("NULLIF({word}, '')")),
    );
    let clock = steps.clock(&clock, needs_seconds);
    let days = case("", [(has_days, double(&format!("SUBSTR({word}, 1, LENGTH({word}) - LENGTH({rest}))")))], "0");
    steps.add("seconds", format!("({days} * 86400e6 + {clock}) / 1e6"));
    steps.columns
}

/// The columns from a date or a timestamp, such as `2024-01-05 10:30:00+02`, to its seconds since 1970.
pub fn date(chain: &mut Chain, word: &str) -> Vec<Column> {
    let mut steps = Steps { chain, columns: Vec::new() };
    let shape = steps.shape(&format!("SUBSTR({word}, 1, 11)"));
    let part = |at: usize, length: usize| format!("CAST(SUBSTR({word}, {at}, {length}) AS INTEGER)");
    // Years start in March here, so that a leap day ends one.
    let is_date = format!(
        "{shape} IN ('9999-99-99', '9999-99-99 ', '9999-99-99T') AND SUBSTR({word}, 6, 2) BETWEEN '01' AND '12'"
    );
    let is_date =
        format!("{is_date} AND SUBSTR({word}, 9, 2) BETWEEN '01' AND '31' AND SUBSTR({word}, 6, 5) NOT IN {NO_DAYS}");
    let months =
        steps.add("months", case("", [(is_date.clone(), format!("12 * {} + {} - 3", part(1, 4), part(6, 2)))], "NULL"));
    // DuckDB's division of whole numbers is not whole.
    let over = |number: &str, by: u32| format!("CAST(({number} - {number} % {by}) / {by} AS INTEGER)");
    let year = steps.add("year", over(&months, 12));
    let (leap_days, of_months) =
        ([4, 100, 400].map(|by| over(&year, by)), over(&format!("(153 * ({months} % 12) + 2)"), 5));
    let days = format!(
        "365 * {year} + {} - {} + {} + {of_months} + {} - 719469",
        leap_days[0],
        leap_days[1],
        leap_days[2],
        part(9, 2)
    );
    let days = steps.add("days", case("", [(is_date, double(&days))], "NULL"));
    let zone = steps.add("zone", format!("LTRIM(SUBSTR({word}, 12), '0123456789:.')"));
    let clock = steps.add("time", format!("SUBSTR(SUBSTR({word}, 1, LENGTH({word}) - LENGTH({zone})), 12)"));
    let (clock, shape) = (steps.clock(&clock, false), steps.shape(&zone));
    let minutes = double(&format!("SUBSTR({zone}, 1, 1) || SUBSTR({zone} || ':00', 5, 2)"));
    let offset = format!("{} * 60 + {minutes}", double(&format!("SUBSTR({zone}, 1, 3)")));
    let zones = [
        (format!("{shape} IN ('', 'Z')"), "0".into()),
        (format!("{shape} IN ('+99', '-99', '+99:99', '-99:99')"), offset),
    ];
    steps.add("seconds", format!("({days} * 86400e6 + {clock} - {} * 60e6) / 1e6", case("", zones, "NULL")));
    steps.columns
}
