//! Names, texts and numbers, written so that SQLite, DuckDB and PostgreSQL read the same.

pub fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// A carriage return, which a program that reads the query as text would turn into a line feed. The engines share no
/// function that makes one. To SQLite `E'\r'` is the column `e` with an alias, and to the others an escape.
pub const MAKE_RETURN: &str = r"(SELECT E'\r' FROM (SELECT CAST(X'0D' AS TEXT) AS e) AS bytes)";
/// The column that holds it, from the first step on.
pub const RETURN: &str = "carriage_return";

pub fn text(text: &str) -> String {
    let literal = format!("'{}'", text.replace('\'', "''"));
    if text.contains('\r') { format!("({})", literal.replace('\r', &format!("' || {RETURN} || '"))) } else { literal }
}

/// PostgreSQL takes any literal for a decimal, and would compute with it so.
pub fn double(value: &str) -> String {
    format!("CAST({value} AS DOUBLE PRECISION)")
}

/// Without an exponent, DuckDB would take it for a decimal.
pub fn decimal(number: f64) -> String {
    let text = format!("{number:?}");
    if text.contains('e') { text } else { text + "e0" }
}

/// SQLite divides a number's digits by a power of ten, and may round twice. The result is sure if both are exact as
/// doubles, and the decimal is not nearly halfway between two doubles.
fn is_read_exactly(number: f64) -> bool {
    let text = format!("{:e}", number.abs());
    let (digits, exponent) = text.split_once('e').expect("it was written with an exponent");
    let digits = digits.replace('.', "");
    let exponent = exponent.parse::<i32>().expect("it is whole") + 1 - digits.len() as i32;
    let digits: u128 = digits.parse().expect("it has at most 17 digits");
    let long = digits * 10u128.pow(20);
    let is_same = |near: u128| format!("{near}e{}", exponent - 20).parse() == Ok(number.abs());
    digits < 1 << 53 && exponent.abs() <= 22 && is_same(long - (long >> 60)) && is_same(long + (long >> 60))
}

/// This very number: as a decimal if that is sure to be read so, and otherwise as a whole number and powers of two.
pub fn number(number: f64) -> String {
    if is_read_exactly(number) {
        return decimal(number);
    }
    let (mut whole, mut exponent) = (number, 0i32);
    while whole.fract() != 0.0 {
        (whole, exponent) = (whole * 2.0, exponent - 1);
    }
    while whole.abs() >= 2f64.powi(53) {
        (whole, exponent) = (whole / 2.0, exponent + 1);
    }
    let (sign, bits) = (if exponent < 0 { '/' } else { '*' }, exponent.unsigned_abs());
    let powers = (0..bits).step_by(62).map(|done| format!(" {sign} {}", 1u64 << (bits - done).min(62)));
    format!("({}{} /* {number:?} */)", double(&(whole as i64).to_string()), String::from_iter(powers))
}

/// What a cell that was this number may be. If SQLite has read the cell from text, it is the engine's reading of it.
pub fn readings(of: f64) -> Vec<String> {
    if is_read_exactly(of) { vec![decimal(of)] } else { vec![number(of), decimal(of)] }
}

/// The highest of a cut's [`readings`], so that a cell on the cut is never above it.
pub fn cut(cut: f64) -> String {
    match &readings(cut)[..] {
        [exact, read] => format!("CASE WHEN {read} > {exact} THEN {read} ELSE {exact} END"),
        one => one.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_that_an_engine_may_misread_is_spelt_out() {
        assert_eq!([14.5, -0.1, 0.0, 1e20].map(number), ["14.5e0", "-0.1e0", "0.0e0", "1e20"]);
        assert_eq!(
            number(2f64.powi(-70)),
            "(CAST(1 AS DOUBLE PRECISION) / 4611686018427387904 / 256 /* 8.470329472543003e-22 */)"
        );
        assert!([0.111061, 0.1 + 0.2, 1e300, 5e-324].into_iter().all(|own| number(own).starts_with("(CAST")));
    }
}
