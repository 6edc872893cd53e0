//! Setting users' names among other text: how wide they are, and where they wrap.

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

/// The pieces of a text between which a line may break. A number, such as `-0.5` or `1e-5`, is never parted.
pub fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let ends =
            |&(at, mark): &(usize, &str)| mark != "-" || !rest[at + 1..].starts_with(|c: char| c.is_ascii_digit());
        let end = rest.match_indices([' ', '-', '_', '/', '=']).find(ends).map_or(rest.len(), |(at, _)| at + 1);
        let piece;
        (piece, rest) = rest.split_at(end);
        (!piece.is_empty()).then_some(piece)
    })
}

/// At least one line. A word is broken only if it is longer than a line.
pub fn wrap(text: &str, room: f64) -> Vec<String> {
    let fits = |line: &str| width(line.trim_end()) <= room;
    let words = text.split_inclusive(' ').flat_map(|word| if fits(word) { vec![word] } else { pieces(word).collect() });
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

#[cfg(test)]
mod tests {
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
    fn no_line_ends_within_a_number() {
        assert_eq!(
            wrap("evaporation=0.125 rate=1e-5 power=-0.75", 100.0),
            ["evaporation=", "0.125", "rate=1e-5", "power=-0.75"]
        );
    }
}
