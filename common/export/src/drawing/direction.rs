//! Right-to-left names within left-to-right text.

use unicode_bidi::BidiClass::{AL, AN, FSI, LRE, LRI, LRO, PDF, PDI, R, RLE, RLI, RLO};
use unicode_bidi::bidi_class;

const OPENING: [char; 2] = ['(', '['];
const CLOSING: [char; 2] = [')', ']'];

fn is_leftward(c: char) -> bool {
    matches!(bidi_class(c), R | AL | AN)
}

/// Letters with their marks, and digits.
fn is_of_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || !c.is_ascii() && !c.is_whitespace()
}

/// The length of the word that a text starts with. A point or a hyphen within it is part of it.
fn word(text: &[char]) -> usize {
    let joins = |at: usize| at > 0 && ".-/'\"".contains(text[at]) && text.get(at + 1).is_some_and(|&c| is_of_word(c));
    (0..text.len()).take_while(|&at| is_of_word(text[at]) || joins(at)).count()
}

/// The length of the word, the number or the short bracket that a text starts with, if it can be part of a name.
fn part(text: &[char]) -> Option<usize> {
    if OPENING.contains(text.first()?) {
        let end = text.iter().take(40).skip(1).position(|&c| !is_of_word(c) && !" .-/%".contains(c))? + 1;
        return CLOSING.contains(&text[end]).then_some(end + 1);
    }
    let own = &text[..word(text)];
    (own.iter().copied().any(is_leftward) || own.first()?.is_ascii_digit()).then_some(own.len())
}

/// Isolates each right-to-left name, with its numbers and brackets, so that it reads as it was typed and leaves its
/// neighbours in order. Characters that override the direction are dropped.
pub fn fenced(text: &str) -> String {
    let overrides = |c: &char| matches!(bidi_class(*c), LRE | RLE | LRO | RLO | PDF | LRI | RLI | FSI | PDI);
    let (chars, mut out) = (Vec::from_iter(text.chars().filter(|c| !overrides(c))), String::new());
    let mut rest = &chars[..];
    while !rest.is_empty() {
        let mut end = word(rest).max(1);
        let is_name = rest[..end].iter().copied().any(is_leftward);
        while is_name
            && let gap = usize::from(rest.get(end) == Some(&' '))
            && let Some(length) = part(&rest[end + gap..])
        {
            end += gap + length;
        }
        let [open, close] = ['\u{2067}', '\u{2069}'].map(|mark| is_name.then_some(mark));
        out.extend(open.iter().chain(&rest[..end]).chain(&close));
        rest = &rest[end..];
    }
    out
}

#[cfg(test)]
mod tests {
    use unicode_bidi::{BidiInfo, Level};

    use super::*;

    /// From left to right. A bracket within a name is drawn mirrored.
    fn shown(text: &str, level: Level) -> String {
        let info = BidiInfo::new(text, Some(level));
        info.reorder_line(&info.paragraphs[0], 0..text.len()).replace(['\u{2067}', '\u{2069}'], "")
    }

    #[test]
    fn a_name_reads_as_it_does_alone_and_leaves_its_neighbours_in_order() {
        for name in ["אב גד", "אב 2", "אב 2 גד", "אב2", "אב (גד)", "אב (v2) גד 1.5", "عمر [سنة] ٣", "אב-3(גד)"]
        {
            let sentence = |name: &str| format!("IF ({name} <= 2.5 or missing) AND b in {{{name}, {name}}}: {name}.");
            assert_eq!(shown(&fenced(&sentence(name)), Level::ltr()), sentence(&shown(name, Level::rtl())));
        }
        assert_eq!(fenced("a\u{202e}b (1)"), "ab (1)");
    }
}
