//! The bundled font, and how much room text takes in it.

use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider};
use std::sync::LazyLock;

/// Text is laid out for DejaVu Sans. The faces after it are narrower, so they fit too.
pub(super) const FAMILIES: &str = "DejaVu Sans, Arial, Helvetica, sans-serif";
/// The size of text: 7 points.
pub(crate) const TEXT: i32 = 50;
/// More characters than this fit in no figure.
const MOST_CHARACTERS: usize = 400;

static FONT: LazyLock<Font> = LazyLock::new(Font::bundled);

/// The tables that measure text, in the font's own units.
struct Font {
    characters: Charmap<'static>,
    glyphs: GlyphMetrics<'static>,
    em: f64,
}

impl Font {
    fn bundled() -> Self {
        let font = FontRef::new(dejavu::sans::regular()).expect("the bundled font is whole");
        let metrics = font.metrics(Size::unscaled(), LocationRef::default());
        Self {
            characters: font.charmap(),
            glyphs: font.glyph_metrics(Size::unscaled(), LocationRef::default()),
            em: metrics.units_per_em.into(),
        }
    }

    /// A character that the font lacks, such as a Chinese one, is taken as square.
    fn advance(&self, character: char) -> f64 {
        self.characters
            .map(character)
            .and_then(|glyph| self.glyphs.advance_width(glyph))
            .map_or(self.em, f64::from)
    }
}

/// The length that a line of text takes.
pub(crate) fn text_width(text: &str) -> i32 {
    let advance: f64 = text.chars().map(|c| FONT.advance(c)).sum();
    (advance * f64::from(TEXT) / FONT.em).ceil() as i32
}

/// Whether the bundled font has every character of the text.
pub(super) fn has_all(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii() || FONT.characters.map(c).is_some())
}

/// The text without what XML forbids, and cut to fit into `room`.
/// It is cut in the middle, since names differ at their start and in their unit.
pub(super) fn shortened(text: &str, room: i32) -> String {
    let mut letters: Vec<char> = text
        .chars()
        .filter(|&c| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}'))
        .take(MOST_CHARACTERS)
        .collect();
    let mut shown: String = letters.iter().collect();
    while text_width(&shown) > room && letters.len() > 2 {
        letters.remove(letters.len() * 3 / 5);
        let (start, end) = letters.split_at((letters.len() * 3).div_ceil(5));
        shown = start.iter().chain(&['…']).chain(end).collect();
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_measured_in_the_bundled_font() {
        // In DejaVu Sans a digit advances by 1303 of the em's 2048 units.
        assert_eq!(text_width("0123456789"), 319);
        assert!(has_all("HfO₂ at 300 °C"));
    }

    #[test]
    fn a_character_that_the_font_lacks_is_square() {
        assert_eq!(text_width("厚度"), 2 * TEXT);
        assert!(!has_all("厚度"));
    }

    #[test]
    fn a_long_name_keeps_its_start_and_its_unit() {
        let shown = shortened("thickness of the layer after annealing (nm)", 500);
        assert!(text_width(&shown) <= 500, "{shown}");
        assert!(
            shown.starts_with("thick") && shown.ends_with("(nm)"),
            "{shown}"
        );
    }
}
