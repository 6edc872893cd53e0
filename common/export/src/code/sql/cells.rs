//! The steps that [match](eciton_data::matching) a table's cells, whatever the types of its columns.
//!
//! A cell is read through its text, since that is the one cast that every engine has for every type.

use std::collections::BTreeSet;

use eciton_data::{
    Gaps, ReadColumn, SPACES, Schema, Spellings, TRUTHS, Unit, Values, other_cases, outer_spaces, rounded_singles,
};
use eciton_runs::ModelFile;
use itertools::Itertools;

use super::chain::{CARRIED, Chain, Column, ROOM, case};
use super::literals::{MAKE_RETURN, RETURN, double, identifier, number, readings, text};
use super::units;

/// Holds in SQLite alone, whose text of a double lacks its last digits.
const IS_SQLITE: &str = "CAST(TRUE AS TEXT) = '1'";
const DIGITS: &str = "0123456789";
/// SQLite's parser takes about 30 calls within one another.
const NESTED_CALLS: usize = 14;
/// PostgreSQL cuts a name off after so many bytes.
const NAME_BYTES: usize = 63;

/// The column that holds an attribute as the model reads it: a number, a value or NULL. Its name recalls the
/// attribute's.
pub fn cell(attribute: usize, schema: &Schema) -> String {
    let letters = schema.attributes[attribute].name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    format!("x{}_{}", attribute + 1, String::from_iter(letters.take(30)))
}

/// The column that an attribute is read into: its [`cell`], unless the model makes other columns of the attributes.
pub fn source(attribute: usize, model: &ModelFile) -> String {
    format!("{}{}", if model.columns().is_some() { "read_" } else { "" }, cell(attribute, &model.schema))
}

/// What the table calls each attribute. Only PostgreSQL tells `a` from `A`, so a later one is `A_1`, as DuckDB names
/// it.
fn names_in_table(schema: &Schema) -> Vec<String> {
    let own = BTreeSet::from_iter(schema.attributes.iter().map(|attribute| attribute.name.to_ascii_lowercase()));
    let mut taken = BTreeSet::new();
    let mut name = |name: &String| {
        let numbered =
            (1..).map(|number| format!("{name}_{number}")).filter(|new| !own.contains(&new.to_ascii_lowercase()));
        [name.clone()].into_iter().chain(numbered).find(|new| taken.insert(new.to_ascii_lowercase()))
    };
    schema.attributes.iter().filter_map(|attribute| name(&attribute.name)).collect()
}

/// Steps that nothing reads, but that make PostgreSQL refuse the query if it would take one long name for another.
pub fn guards(schema: &Schema, reads: &[ReadColumn]) -> String {
    let names = names_in_table(schema);
    let start = |name: &String| name[..name.floor_char_boundary(NAME_BYTES)].to_owned();
    let by_start = names.iter().into_group_map_by(|name| start(name));
    let guard = |column: &ReadColumn| {
        let name = &names[column.attribute];
        let other = by_start[&start(name)].iter().find(|&&other| other != name)?;
        let (own, other, number) = (identifier(name), identifier(other), column.attribute + 1);
        Some(format!("long_name_{number} AS (SELECT {own} FROM (SELECT 1 AS {own}, 2 AS {other}) AS names),\n"))
    };
    reads.iter().filter_map(guard).collect()
}

fn listed(items: impl IntoIterator<Item = String>) -> String {
    format!("({})", items.into_iter().join(", "))
}

/// Whether text is a plain number. The engines share no patterns, and SQLite casts any text to some number.
fn is_number(word: &str) -> String {
    [
        format!("RTRIM(LTRIM(LTRIM({word}, '+-'), '.{DIGITS}'), '{DIGITS}') IN ('', 'e', 'e+', 'e-', 'E', 'E+', 'E-')"),
        format!("SUBSTR(LTRIM({word}, '+-.'), 1, 1) NOT IN ('', 'e', 'E') AND SUBSTR({word}, 2, 1) NOT IN ('+', '-')"),
        format!("RTRIM({word}, 'eE+-') = {word} AND LENGTH({word}) - LENGTH(REPLACE({word}, '.', '')) < 2"),
    ]
    .join("\n      AND ")
}

/// The [key](eciton_data::matching::key) of text that has no capitals and no spaces.
fn key(bare: &str) -> String {
    let truths = TRUTHS.map(|(word, number)| (format!("{bare} = '{word}'"), format!("'{number}'")));
    let is_fraction = format!("RTRIM({bare}, '0') <> {bare} AND RTRIM(LTRIM({bare}, '-{DIGITS}'), '{DIGITS}') = '.'");
    let fraction = (is_fraction, format!("RTRIM(RTRIM({bare}, '0'), '.')"));
    format!("LTRIM({}, '0')", case("", truths.into_iter().chain([fraction]), bare))
}

struct Reader<'a> {
    model: &'a ModelFile,
    gaps: Gaps,
    chain: &'a mut Chain,
}

impl Reader<'_> {
    /// The columns from a trimmed word to its value, each of which needs the one before.
    fn nominal(&mut self, attribute: usize, word: &str, values: &[String]) -> Vec<Column> {
        let Spellings { exact, by_key } = Values::spellings(values, &self.gaps);
        // SQLite's LOWER knows only ASCII.
        let letters = BTreeSet::from_iter(by_key.iter().flat_map(|own| own.0.chars()));
        let capitals = letters.into_iter().flat_map(|letter| {
            other_cases(letter).iter().filter(|other| !other.is_ascii()).map(move |&other| (other, letter.to_string()))
        });
        let changes = Vec::from_iter(SPACES.map(|space| (space, String::new())).into_iter().chain(capitals));
        let (mut columns, mut bare) = (Vec::new(), word.to_owned());
        for (number, some) in (1..).zip(changes.chunks(NESTED_CALLS)) {
            let replace =
                |inner, (from, to): &(char, String)| format!("REPLACE({inner}, {}, '{to}')", text(&from.to_string()));
            let value = some.iter().fold(bare, replace);
            let is_last = number * NESTED_CALLS >= changes.len();
            bare = self.chain.name("bare");
            columns.push((if is_last { format!("LOWER({value})") } else { value }, bare.clone()));
        }
        let arm = |(own, value): (String, usize)| (text(&own), text(&values[value]));
        let own_key = self.chain.name("key");
        let exact = [("''".into(), "NULL".into())].into_iter().chain(exact.into_iter().map(arm));
        let value = case(word, exact, &case(&own_key, by_key.into_iter().map(arm), "NULL"));
        columns.extend([(key(&bare), own_key), (value, source(attribute, self.model))]);
        columns
    }

    /// The columns from a cell to its number, and the test of whether the cell is neither a number nor missing.
    fn numeric(&mut self, ReadColumn { attribute, usual }: ReadColumn, raw: &str, word: &str) -> (Vec<Column>, String) {
        let unit = self.model.schema.attributes[attribute].unit.as_ref();
        let mut columns = match unit {
            Some(Unit::Sign(sign)) => units::unsigned(self.chain, word, sign),
            Some(Unit::Date { .. }) => units::date(self.chain, word),
            Some(unit) => units::time(self.chain, word, unit.needs_seconds()),
            None => Vec::new(),
        };
        let (digits, is_seconds) =
            (&columns.last().map_or(word, |last| &last.1).to_owned(), unit.is_some_and(Unit::is_seconds));
        let (of_word, stored) = (double(digits), double(raw));
        let mut arms = Vec::new();
        // PostgreSQL refuses to cast a boolean to a double, and 0 and 1 lose no digits as text.
        if !usual.is_some_and(|usual| usual.is_of_flags()) {
            arms.push((format!("CAST({raw} AS TEXT) <> {digits}"), of_word.clone()));
            arms.push((IS_SQLITE.into(), stored.clone()));
            // A 32-bit float is known by its text, which is not that of its bits as a double.
            let singles = rounded_singles(&self.model.needs()[attribute].cuts, &self.gaps);
            arms.extend((!singles.is_empty()).then(|| {
                let rounded = singles.iter().map(|&(single, meant)| (number(single), number(meant)));
                (format!("{stored} <> {of_word}"), case(&stored, rounded, &of_word))
            }));
        }
        let truths = TRUTHS.map(|(truth, number)| (format!("LOWER({word}) = '{truth}'"), number.to_string()));
        let value = if is_seconds {
            digits.clone()
        } else {
            case("", [(is_number(digits), case("", arms, &of_word))].into_iter().chain(truths), "NULL")
        };

        let cell = source(attribute, self.model);
        let mut is_gap =
            vec![format!("LOWER({word}) IN {}", listed(self.gaps.words_of_any_case().iter().map(|own| text(own))))];
        let found = columns.len();
        columns.push((value, cell.clone()));
        if let Some(words) = self.gaps.words.as_ref().filter(|words| !words.is_empty()) {
            columns[found].1 = self.chain.name("number");
            let codes = Vec::from_iter(self.gaps.codes.iter().filter(|_| !is_seconds).flat_map(|&code| readings(code)));
            let is_code =
                if codes.is_empty() { String::new() } else { format!(" OR {} IN {}", columns[found].1, listed(codes)) };
            is_gap.push(format!("{word} IN {}", listed(words.iter().map(|own| text(own)))));
            columns.push((format!("CASE WHEN {}{is_code} THEN NULL ELSE {} END", is_gap[1], columns[found].1), cell));
        }
        // A number less itself is 0, unless it is infinite.
        let is_bad = format!("COALESCE({0} - {0}, 1) <> 0 AND NOT ({1})", columns[found].1, is_gap.join(" OR "));
        (columns, is_bad)
    }
}

/// Adds the steps that give each column that is read its [`source`]. Returns the name of a column that is 1 in a row with
/// text in place of a number, if there can be such a row.
pub fn read(chain: &mut Chain, model: &ModelFile) -> Option<String> {
    let (schema, reads, names) = (&model.schema, &model.reads, names_in_table(&model.schema));
    let raw = |column: &ReadColumn| format!("raw_{}", column.attribute + 1);
    // With the table's name, SQLite does not take an absent column for text.
    let own = reads.iter().map(|column| (format!("data.{}", identifier(&names[column.attribute])), raw(column)));
    let spaces = format!("{} || {MAKE_RETURN}", text(&outer_spaces().replace('\r', "")));
    let constants = [("NULL", CARRIED), (MAKE_RETURN, RETURN), (&spaces, "spaces")];
    chain.step(constants.into_iter().map(|(value, name)| (value.into(), name.into())).chain(own).collect());
    let (mut reader, mut is_bad) = (Reader { model, gaps: schema.gaps(), chain }, None::<String>);
    // An attribute takes up to two more columns while it is read, and a date some more.
    for some in reads.chunks((ROOM.saturating_sub(reads.len()) / 2).max(20)) {
        let words =
            reader.chain.add("word", some.iter().map(|own| format!("TRIM(CAST({} AS TEXT), spaces)", raw(own))));
        let (mut steps, mut tests) = (Vec::<Vec<Column>>::new(), Vec::new());
        for (column, word) in some.iter().zip(&words) {
            let columns = if let Some(values) = &schema.attributes[column.attribute].values {
                reader.nominal(column.attribute, word, values)
            } else {
                let (columns, test) = reader.numeric(*column, &raw(column), word);
                tests.push((test, "1".into()));
                columns
            };
            steps.resize(steps.len().max(columns.len()), Vec::new());
            steps.iter_mut().zip(columns).for_each(|(step, column)| step.push(column));
        }
        steps.into_iter().for_each(|step| reader.chain.step(step));
        if !tests.is_empty() {
            is_bad = Some(reader.chain.add_one("is_bad", case("", tests, is_bad.as_deref().unwrap_or("0"))));
        }
    }
    is_bad
}
