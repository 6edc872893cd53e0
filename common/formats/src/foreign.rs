//! Formats that are not read. Each is named, so that no one looks for a fault in its encoding.

const EXPORT: &str = "export its table as CSV or Parquet";
const UNPACK: &str = "unpack it; only gzip is read as it is";

/// The first bytes of each format, its name, and what to do.
const FORMATS: [(&[&[u8]], &str, &str); 24] = [
    (&[b"%PDF-"], "a PDF document", EXPORT),
    (&[b"\x89PNG\r\n", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"], "a picture", "give a table"),
    (&[b"SQLite format 3\0"], "an SQLite database", EXPORT),
    (&[b"\0\x01\0\0Standard "], "an Access database", EXPORT),
    (&[b"\x89HDF\r\n"], "an HDF5 file", EXPORT),
    (&[b"CDF\x01", b"CDF\x02", b"CDF\x05"], "a NetCDF file", EXPORT),
    (&[b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT"], "a MATLAB file", EXPORT),
    (&[b"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60", b"HEADER RECORD*******"], "a SAS file", EXPORT),
    (&[b"$FL2@(#)", b"$FL3@(#)"], "an SPSS file", EXPORT),
    (&[b"<stata_dta>", b"\x71\x02\x01\0", b"\x72\x02\x01\0", b"\x73\x02\x01\0"], "a Stata file", EXPORT),
    (&[b"RDX2\n", b"RDX3\n", b"X\n\0\0\0"], "a file of R objects", EXPORT),
    (&[b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"], "a Python pickle", EXPORT),
    (&[b"Obj\x01"], "an Avro file", EXPORT),
    (&[b"ORC\n", b"ORC\x11", b"ORC\x08", b"ORC\0"], "an ORC file", EXPORT),
    (&[b"FEA1\0"], "a Feather file of version 1", "save it again with a current Arrow"),
    (&[b"PARE\x15"], "an encrypted Parquet file", "save it without encryption"),
    (&[b"\xfd7zXZ\0"], "compressed by xz", UNPACK),
    (&[b"\x28\xb5\x2f\xfd"], "compressed by Zstandard", UNPACK),
    (&[b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07", b"\x04\x22\x4d\x18"], "a 7-Zip, RAR or LZ4 archive", UNPACK),
    (&[b"\x89ECITON\n", b"{\"format\":\"eciton-model\""], "a model file", "give the data in its place"),
    (&[b"{\"", b"[{", b"{\n", b"[\n", b"{\r\n", b"[\r\n"], "JSON", EXPORT),
    (
        &[b"<!DOCTYPE html", b"<!doctype html", b"<html", b"<table"],
        "a web page",
        "download the data itself, or save it as .xlsx",
    ),
    (&[b"<?xml "], "XML", EXPORT),
    (&[b"version https://git-lfs"], "a pointer of Git LFS", "fetch the data with `git lfs pull`"),
];
/// Those whose mark comes later.
const FURTHER_IN: [(usize, &[u8], &str, &str); 3] = [
    (4, b"1AY&SY", "compressed by bzip2", UNPACK),
    (8, b"DUCK\x40\0", "a DuckDB database", EXPORT),
    (257, b"ustar", "a tar archive", "unpack it"),
];

/// Why a file that starts so is refused, if it is of such a format.
pub(crate) fn refusal(start: &[u8]) -> Option<String> {
    let first = FORMATS.iter().find(|own| own.0.iter().any(|mark| start.starts_with(mark))).map(|own| (own.1, own.2));
    let has = |&&(at, mark, ..): &&(usize, &[u8], &str, &str)| {
        start.get(at..).is_some_and(|rest| rest.starts_with(mark)) && (at == 4 || start.contains(&0))
    };
    let (name, advice) = first.or_else(|| FURTHER_IN.iter().find(has).map(|own| (own.2, own.3)))?;
    Some(format!("the file is {name}, which is not read as data; {advice}"))
}
