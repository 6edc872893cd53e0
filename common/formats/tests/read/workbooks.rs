//! Workbooks: a sheet gives the same dataset as its CSV. `tests/outside` has workbooks that other programs wrote.

use std::io::{Cursor, Write};

use eciton_formats::{Decimal, Options};
use zip::CompressionMethod::Deflated;
use zip::write::SimpleFileOptions;

use crate::{cells, read, refused, refused_with};

fn archive(parts: &[(String, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, SimpleFileOptions::default().compression_method(Deflated).compression_level(Some(1)))
            .unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each sheet has a name, and the XML of its rows.
fn xlsx_of(sheets: &[(&str, String)]) -> Vec<u8> {
    let (mut parts, mut listed, mut related) = (Vec::new(), String::new(), String::new());
    let relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    for (number, (name, rows)) in sheets.iter().enumerate() {
        listed += &format!("<sheet name='{name}' r:id='r{number}'/>");
        related +=
            &format!("<Relationship Id='r{number}' Type='{relations}/worksheet' Target='worksheets/{number}.xml'/>");
        parts.push((
            format!("xl/worksheets/{number}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    let main = format!("<Relationship Id='r' Type='{relations}/officeDocument' Target='xl/workbook.xml'/>");
    parts.extend([
        ("[Content_Types].xml".into(), "<Types/>".into()),
        ("_rels/.rels".into(), format!("<Relationships>{main}</Relationships>")),
        ("xl/workbook.xml".into(), format!("<workbook xmlns:r='{relations}'><sheets>{listed}</sheets></workbook>")),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{related}</Relationships>")),
    ]);
    archive(&parts)
}

/// Rows are parted by `;` and cells by `|`.
fn xlsx_rows(table: &str) -> String {
    let cell = |text: &str| match text.parse::<f64>() {
        Ok(_) => format!("<c><v>{text}</v></c>"),
        Err(_) => format!("<c t='inlineStr'><is><t>{text}</t></is></c>"),
    };
    table.split(';').map(|row| format!("<row>{}</row>", String::from_iter(row.split('|').map(cell)))).collect()
}

fn xlsx(table: &str) -> Vec<u8> {
    xlsx_of(&[("data", xlsx_rows(table))])
}

fn ods_of(rows: &str) -> Vec<u8> {
    archive(&[
        ("mimetype".into(), "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("META-INF/manifest.xml".into(), "<manifest:manifest/>".into()),
        ("content.xml".into(), format!("<table:table table:name='data'>{rows}</table:table>")),
    ])
}

fn ods(table: &str) -> Vec<u8> {
    let cell = |text: &str| match text.parse::<f64>() {
        Ok(_) => format!("<table:table-cell office:value-type='float' office:value='{text}'/>"),
        Err(_) if text.is_empty() => "<table:table-cell/>".into(),
        Err(_) => format!("<table:table-cell office:value-type='string'><text:p>{text}</text:p></table:table-cell>"),
    };
    let row = |row: &str| format!("<table:table-row>{}</table:table-row>", String::from_iter(row.split('|').map(cell)));
    // LibreOffice fills a sheet up with empty cells.
    let filler = "<table:table-row table:number-rows-repeated='1048000'>\
                  <table:table-cell table:number-columns-repeated='16384'/></table:table-row>";
    ods_of(&(String::from_iter(table.split(';').map(row)) + filler))
}

#[test]
fn a_sheet_gives_the_same_bytes_as_its_csv() {
    let expected =
        read("x,k,class\n1.234,\"'u', v\",1\n,NA,2\n-5,w,1\n", Options::default()).unwrap().dataset.to_bytes();
    let table = "x|k|class;1.234|'u', v|1.0;|NA|2;-5|w|1";
    let moved = format!(";;||{}", table.replace(';', ";||"));
    for table in [table, &moved, &format!("Survey of 2025;;{table}"), &table.replace(";-5", ";;-5")] {
        for (bytes, decimal) in [xlsx(table), ods(table)].into_iter().zip([None, Some(Decimal::Comma)]) {
            let loaded = read(bytes, Options { decimal, ..Options::default() }).unwrap();
            assert!(loaded.dataset.to_bytes() == expected && !loaded.notices.concat().contains("--quote"), "{table}");
        }
    }
    refused(xlsx(";x|class;1|a;;2 kg|b;3|a"), "line 5: `2 kg`");
}

#[test]
fn the_first_sheet_is_read_unless_another_is_named() {
    let sheets = [("empty", ""), ("first", "x|c;1|a"), ("Second", "x|c;2|b"), ("notes", "read me")];
    let book = xlsx_of(&sheets.map(|(name, table)| (name, xlsx_rows(table))));
    let sheet = |name: &str| Options { sheet: Some(name.into()), ..Options::default() };
    let loaded = read(&book, Options::default()).unwrap();
    assert!(
        cells(&loaded.dataset) == "1|a" && loaded.notices[0].contains("(--sheet) names another: `Second`, `notes`")
    );
    for name in ["second", "3"] {
        let loaded = read(&book, sheet(name)).unwrap();
        assert!(cells(&loaded.dataset) == "2|b" && loaded.notices.is_empty());
    }
    refused_with(&book, &sheet("secnod"), "did you mean `Second`?");
    refused(xlsx_of(&[("notes", xlsx_rows("read me")), ("data", xlsx_rows("x|c;1|a"))]), "(--sheet)");
}

#[test]
fn a_small_file_that_unpacks_to_too_much_is_refused() {
    let cell = "<table:table-cell table:number-columns-repeated='16000' office:value-type='string'>";
    for (rows, text) in [(1_000_000, "x".to_owned()), (10, "x".repeat(30_000)), (10, "<text:s text:c='30000'/>".into())]
    {
        let row = format!(
            "<table:table-row table:number-rows-repeated='{rows}'>{cell}<text:p>{text}</text:p></table:table-cell></table:table-row>"
        );
        refused(ods_of(&row), "unpacks to more than 1024 MiB");
    }
    refused(xlsx(&"x".repeat(34 << 20)), "longer than 16 MiB");
    let stray = xlsx_rows("x|c;1|a") + "<row r='1048576'><c r='XFD1048576'><v>1</v></c></row>";
    refused(xlsx_of(&[("data", stray)]), "column 16384 has values but no name");
    refused(archive(&[("rows.csv".into(), "x,c\n1,a\n".into())]), "unpack it");
}

#[test]
fn a_stored_number_is_never_parsed_again() {
    for book in [xlsx, ods] {
        assert_eq!(cells(&read(book("x|c;1.125|a;2,5|b"), Options::default()).unwrap().dataset), "1.125|a;2.5|b");
    }
}

#[test]
fn a_merged_cell_fills_its_range_and_a_per_cent_is_as_shown() {
    let cell = |more: &str, text: &str| {
        format!("<table:table-cell office:value-type='string' {more}><text:p>{text}</text:p></table:table-cell>")
    };
    let rate = |share: &str| format!("<table:table-cell office:value-type='percentage' office:value='{share}'/>");
    let rows = [
        cell("table:number-columns-spanned='3'", "Sites"),
        ["site", "rate", "c"].map(|name| cell("", name)).concat(),
        cell("table:number-rows-spanned='2'", "North") + &rate("0.1574") + &cell("", "a"),
        // This cell has lost its format.
        format!("<table:covered-table-cell/>{}{}", rate("0.07").replace("percentage", "float"), cell("", "b")),
    ];
    let book = ods_of(&rows.map(|row| format!("<table:table-row>{row}</table:table-row>")).concat());
    assert_eq!(cells(&read(&book, Options::default()).unwrap().dataset), "North|15.74|a;North|7|b");
    // A model that was trained on fractions gets those.
    let model = read("site,rate,c\nNorth,0.5,a\n", Options::default()).unwrap().dataset.schema;
    let source = eciton_formats::Source::file(eciton_formats::Input::memory("book", book), Options::default());
    assert_eq!(cells(&eciton_formats::load_for(&model, &source).unwrap().dataset), "North|0.1574|a;North|0.07|b");
}
