//! The bundled font, and how much room text takes in it.

use std::sync::LazyLock;
use ttf_parser::Face;

/// Text is laid out for DejaVu Sans. The faces after it are narrower, so they fit too.
pub(super) const FAMILIES: &str = "DejaVu Sans, Arial, Helvetica, sans-serif";
/// The size of text: 7 points.
pub(crate) const TEXT: i32 = 50;

static FACE: LazyLock<Face> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the bundled font is whole"));

/// A character that the font lacks, such as a Chinese one, is taken as square.
pub(crate) fn width(text: &str) -> i32 {
    let advance = |c: char| {
        FACE.glyph_index(c)
            .and_then(|glyph| FACE.glyph_hor_advance(glyph))
            .unwrap_or(FACE.units_per_em())
    };
    (text.chars().map(|c| f64::from(advance(c))).sum::<f64>() * f64::from(TEXT)
        / f64::from(FACE.units_per_em()))
    .ceil() as i32
}

pub(super) fn has_all(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii() || FACE.glyph_index(c).is_some())
}

/// The text without what XML forbids, and cut in the middle to fit, since names differ at their start and their unit.
pub(super) fn fitted(text: &str, room: i32) -> String {
    let mut letters: Vec<char> = text
        .chars()
        .filter(|&c| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}'))
        .take(400)
        .collect();
    let mut shown: String = letters.iter().collect();
    while width(&shown) > room && letters.len() > 2 {
        letters.remove(letters.len() * 3 / 5);
        let (start, end) = letters.split_at((letters.len() * 3).div_ceil(5).min(letters.len()));
        shown = start.iter().chain(&['…']).chain(end).collect();
    }
    shown
}
