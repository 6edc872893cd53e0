//! Setting users' names among other text: how wide they are, where they wrap, and which way they run.

use unicode_bidi::{BidiClass, bidi_class};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthChar;

/// The size of a figure's text, in pixels.
pub const FONT: f64 = 12.0;

/// The room that text needs. The reader's font is unknown, so this is enough for DejaVu Sans, the widest common one.
pub fn width(text: &str) -> f64 {
    let em = |c: char| match c {
        'i' | 'l' | 'j' | 'I' | 'J' | ' ' | '.' | ',' | ':' | ';' | '/' | '\\' | '\'' | '|' => 0.34,
        'f' | 't' | 'r' | '-' | '(' | ')' | '[' | ']' | '!' => 0.42,
        'm' | 'M' | 'W' | '%' | '@' => 1.0,
        'a'..='v' | 'x'..='z' | '0'..='9' | '_' => 0.64,
        _ if c.is_ascii() => 0.84,
        _ => [0.0, 0.9, 1.25][c.width().unwrap_or(1).min(2)],
    };
    1.05 * FONT * text.chars().map(em).sum::<f64>()
}

pub fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
    texts.into_iter().map(|text| width(text.as_ref())).fold(0.0, f64::max)
}

/// At least one line. A word is broken only if it is longer than a line.
pub fn wrap(text: &str, room: f64) -> Vec<String> {
    let fits = |line: &str| width(line.trim_end()) <= room;
    let words = text.split_inclusive([' ', '-', '_', '/']);
    let pieces = words.flat_map(|word| if fits(word) { vec![word] } else { word.graphemes(true).collect() });
    let mut lines = vec![String::new()];
    for piece in pieces {
        match lines.last_mut().filter(|line| line.is_empty() || fits(&format!("{line}{piece}"))) {
            Some(line) => *line += piece,
            None => lines.push(piece.to_owned()),
        }
    }
    lines.into_iter().map(|line| line.trim_end().to_owned()).collect()
}

/// Keeps right-to-left words from reordering what follows them, with a left-to-right mark after each stretch of them.
/// Characters that override the direction are dropped.
pub fn fenced(text: &str) -> String {
    use BidiClass::{AL, AN, BN, FSI, LRE, LRI, LRO, NSM, PDF, PDI, R, RLE, RLI, RLO};
    let is_leftward = |c: char| matches!(bidi_class(c), R | AL | AN);
    let overrides = |c: &char| matches!(bidi_class(*c), LRE | RLE | LRO | RLO | PDF | LRI | RLI | FSI | PDI);
    let (chars, mut out, mut is_within) =
        (Vec::from_iter(text.chars().filter(|c| !overrides(c))), String::new(), false);
    for (place, &c) in chars.iter().enumerate() {
        let joins = matches!(c, ' ' | '-' | '_') && chars.get(place + 1).is_some_and(|&next| is_leftward(next));
        let goes_on = is_leftward(c) || is_within && (joins || matches!(bidi_class(c), NSM | BN));
        out.extend((is_within && !goes_on).then_some('\u{200e}').into_iter().chain([c]));
        is_within = goes_on;
    }
    out.extend(is_within.then_some('\u{200e}'));
    out
}

#[cfg(test)]
mod tests {
    use unicode_bidi::{BidiInfo, Level};

    use super::*;

    #[test]
    fn wrapping_loses_nothing_and_fits() {
        for text in ["", "ant-miner with a long_name/of parts", &"W".repeat(70), &"蚁群".repeat(20)] {
            let lines = wrap(text, 90.0);
            assert!(widest(&lines) <= 90.0 && lines.concat().replace(' ', "") == text.replace(' ', ""));
        }
        assert_eq!(wrap("hm-ant-miner", 60.0), ["hm-ant-", "miner"]);
    }

    #[test]
    fn a_right_to_left_name_leaves_its_neighbours_in_order() {
        let shown = |text: &str| {
            let info = BidiInfo::new(text, Some(Level::ltr()));
            info.reorder_line(&info.paragraphs[0], 0..text.len()).replace('\u{200e}', "")
        };
        assert_eq!(shown(&fenced("אב גד <= 2.5, הו (3)")), "דג בא <= 2.5, וה (3)");
        assert_ne!(shown("אב <= 2.5"), "בא <= 2.5");
        assert_eq!(fenced("a\u{202e}b (1)"), "ab (1)");
    }
}
