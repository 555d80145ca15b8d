//! Units in headers and cells. They are recognised and carried along, never converted.

use unicode_normalization::UnicodeNormalization;

const PREFIXED: &str =
    "m g s l L M mol A V W J Pa Hz N S F eV Ω ohm Ohm bar Torr torr rad sec T Wh Ah C K";
const PREFIXES: &str = "p n μ u m c d h k K M G T";
const WHOLE: &str = "% ‰ ° °C °F oC degC degF deg degree degrees Å h hr hrs hour hours min mins minute minutes \
    second seconds day days rpm RPM sccm SCCM slm ppm ppb wt vol at atm psi mmHg a.u. au arb cycle cycles arcsec \
    dB Da kDa in inch mil sq cP cc eq equiv pH unit units 秒 分钟 小时 度";

/// Whether the text is made of unit symbols, such as `nm`, `J/cm²` or `wt.%`.
pub(super) fn is_unit(text: &str) -> bool {
    let symbol = |word: &str| {
        let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
        let prefixed = PREFIXES
            .split(' ')
            .filter_map(|prefix| word.strip_prefix(prefix))
            .any(|rest| is_in(PREFIXED, rest));
        is_in(WHOLE, word) || is_in(PREFIXED, word) || prefixed
    };
    let text = comparable(text).replace("a.u.", "au").replace('%', " % ");
    let mut words = text
        .split(|c: char| c.is_ascii_digit() || " /*·⋅^-−.()".contains(c))
        .filter(|word| !word.is_empty());
    text.len() <= 24 && words.next().is_some_and(symbol) && words.all(symbol)
}

/// One spelling for µ and μ, ℃ and °C, ² and 2.
pub(super) fn comparable(text: &str) -> String {
    text.replace('º', "°").nfkc().collect()
}

/// The text inside a pair of brackets that encloses all of it.
pub(super) fn unbracketed(text: &str) -> Option<&str> {
    [('(', ')'), ('[', ']'), ('（', '）')]
        .iter()
        .find_map(|&(open, close)| Some(text.strip_prefix(open)?.strip_suffix(close)?.trim()))
}

/// A header without its last bracket or `/unit`, and the unit if that part is one.
pub(super) fn split_header(header: &str) -> (&str, Option<&str>) {
    let trimmed = |end: usize| header[..end].trim_end_matches([' ', '_']);
    let brackets = header
        .char_indices()
        .rev()
        .filter(|&(at, c)| at > 0 && "([（".contains(c));
    let balanced = |inner: &str| inner.matches('(').count() == inner.matches(')').count();
    let is_rate = |inner: &str| {
        inner
            .split_once('/')
            .is_some_and(|(amount, _)| amount.len() > 1 && is_unit(amount))
    };
    for (at, open) in brackets {
        if let Some(inner) = unbracketed(&header[at..]).filter(|inner| balanced(inner)) {
            return (
                trimmed(at),
                (is_unit(inner) || is_rate(inner) || (open == '[' && !matches!(inner, "" | "-")))
                    .then_some(inner),
            );
        }
    }
    // A bare slash is more often a ratio, as in C/N, unless a longer symbol follows it.
    let slash = header.find('/').filter(|&at| {
        let unit = header[at + 1..].trim();
        at > 0
            && is_unit(unit)
            && (header[..at].ends_with(' ') || !unit.starts_with(|c: char| c.is_ascii_uppercase()))
    });
    slash.map_or((header, None), |at| {
        (trimmed(at), Some(header[at + 1..].trim()))
    })
}
