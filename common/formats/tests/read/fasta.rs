//! Sequences.

use eciton_formats::{Input, Options};

use crate::{read, refused, refused_with};

pub fn annotated(terms: &str) -> Options {
    Options { annotations: Some(Input::memory("terms", terms)), ..Options::default() }
}

const TERMS: &str = "P1,GO:1\nP2,GO:2\n";

#[test]
fn a_sequence_is_its_length_and_its_shares() {
    let loaded = read(">P1\nAACXA\n>P2\nM\n", annotated(TERMS)).unwrap();
    let filled = |row| {
        let cells = loaded.dataset.schema.attributes.iter().zip(loaded.dataset.row(row)).filter(|own| *own.1 != 0.0);
        Vec::from_iter(cells.map(|(attribute, cell)| format!("{} {cell}", attribute.name))).join(", ")
    };
    assert_eq!(filled(0), "length 5, share_A 0.6, share_C 0.2, share_AA 0.25, share_AC 0.25");
    assert_eq!(filled(1), "length 1, share_M 1");
    assert!(loaded.ids == ["P1", "P2"] && loaded.dataset.schema.attributes.len() == 421);
}

#[test]
fn any_way_to_write_it_gives_the_same_dataset() {
    let fingerprint = |text: &[u8]| read(text, annotated(TERMS)).unwrap().dataset.fingerprint();
    let utf16 = Vec::from_iter("\u{feff}>P1\nMKVXLA\n>P2\nGGSW".encode_utf16().flat_map(u16::to_le_bytes));
    for text in [
        b">sp|P1|A_HUMAN A protein, with commas; OS=Homo sapiens\nMKV\nXLA\n>tr|P2|B_MOUSE\nGGSW\n".as_slice(),
        b"\n\n>P1\tmore\r\nmkv\r\nula*\r\n\r\n> P2 \r\nGG SW",
        b"\xef\xbb\xbf>P1\rMK-V*LA..\r  >P2\rGGSW\r",
        &utf16,
    ] {
        assert_eq!(fingerprint(text), fingerprint(b">P1\nMKVXLA\n>P2\nGGSW\n"), "{}", text.escape_ascii());
    }
}

#[test]
fn a_fault_is_refused_with_its_line() {
    for (text, says) in [
        (">P1\nMKV\n\nMK3V\n", "line 4: `3` is no letter"),
        ("\n>P1\nMKV\n>P2\nMKV\nMé\n", "line 6: `é` is no letter"),
        (">P1\nMKV>P2\nMKV\n", "line 2: a `>` stands within a line"),
        (">P1\nMKV\n>sp|P1|A\nMKV\n", "line 3: `P1` is also the name in line 1"),
        (">P1\n>P2\nMKV\n", "line 1: `P1` has no sequence"),
        (">P1\nMKV\n>P2\n", "line 3: `P2` has no sequence"),
        (">P1\nMKV\n>\nMKV\n", "line 3: no name follows"),
        ("MKVLAGGSWMKV\n>P2\nMKVLAGGSWMKV\n", "line 1: a FASTA file starts with `>`"),
        (&format!(">P1\n{}\n", "acgt".repeat(20)), "line 1: `P1` is DNA or RNA"),
        (&format!(">P1\nM\n>P2\n{}", format!("{}\n", "M".repeat(999)).repeat(17_000)), "line 3: a sequence is longer"),
    ] {
        refused_with(text, &annotated(TERMS), says);
    }
    refused_with(b">P1\nMKV\n>P2 \xe9\nMKV\n", &annotated(TERMS), "line 3: the text is not UTF-8");
    refused(">P1\nMKV\n", "nothing to predict");
}

#[test]
fn a_table_whose_header_starts_so_is_no_sequence() {
    crate::check(">50,c\n1,a\n2,b\n", "1|a;2|b");
}
