//! Units in headers and cells. They are recognised and carried along. Only `h:mm:ss` is converted.

use unicode_normalization::UnicodeNormalization;

const PREFIXED: &str = "m g s l L M mol A V W J Pa Hz N S F eV Ω ohm Ohm bar Torr torr rad sec T Wh Ah C K \
    м г с л моль А В Вт Дж Па Гц Ом";
const PREFIXES: &str = "p n μ u m c d h k K M G T н мк м к М";
const WHOLE: &str = "% ‰ ° °C °F oC degC degF deg degree degrees Å h hr hrs hour hours min mins minute minutes \
    second seconds day days rpm RPM sccm SCCM slm ppm ppb wt vol at atm psi mmHg a.u. au arb cycle cycles arcsec \
    dB Da kDa in inch mil sq cP cc eq equiv pH unit units 秒 分钟 小时 度 мин ч об °С \
    Kelvin kelvin Celsius celsius Fahrenheit";
/// Spellings of one unit, the usual one first.
const SYNONYMS: [&[&str]; 7] = [
    &["s", "sec", "secs", "second", "seconds"],
    &["min", "mins", "minute", "minutes"],
    &["h", "hr", "hrs", "hour", "hours"],
    &["d", "day", "days"],
    &["C", "oC", "Celsius", "celsius"],
    &["K", "Kelvin", "kelvin"],
    &["rpm", "RPM"],
];

/// Whether the text is made of unit symbols, such as `nm`, `J/cm²` or `wt.%`.
pub(crate) fn is_unit(text: &str) -> bool {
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
    let text: String = text.replace('º', "°").nfkc().collect();
    text.replace('−', "-")
}

/// One spelling for each unit: `min` for `min.` and `minutes`.
fn usual_spelling(unit: &str) -> String {
    let spelling = comparable(unit)
        .replace('μ', "u")
        .replace("deg", "")
        .replace(['°', ' ', '^', '.'], "");
    let synonyms = SYNONYMS.iter().find(|all| all.contains(&spelling.as_str()));
    synonyms.map_or(spelling, |all| all[0].to_owned())
}

pub(crate) fn same_unit(a: &str, b: &str) -> bool {
    // A degree sign alone is spelled as nothing.
    a == b || (a.is_empty() == b.is_empty() && usual_spelling(a) == usual_spelling(b))
}

/// The seconds in a unit of time.
pub(super) fn seconds_in(unit: &str) -> Option<f64> {
    match usual_spelling(unit).as_str() {
        "s" => Some(1.0),
        "min" => Some(60.0),
        "h" => Some(3600.0),
        "d" => Some(86_400.0),
        _ => None,
    }
}

/// The text inside a pair of brackets that encloses all of it.
pub(super) fn unbracketed(text: &str) -> Option<&str> {
    [('(', ')'), ('[', ']'), ('（', '）')]
        .iter()
        .find_map(|&(open, close)| Some(text.strip_prefix(open)?.strip_suffix(close)?.trim()))
}

/// A header as a name and what follows it in a unit's place.
#[derive(Clone, Copy)]
pub(super) struct HeaderParts<'a> {
    pub name: &'a str,
    /// The text of its last bracket, or its unit after a slash or comma.
    pub suffix: Option<&'a str>,
    /// The same, if it is known to be a unit.
    pub unit: Option<&'a str>,
}

pub(super) fn split_header(header: &str) -> HeaderParts<'_> {
    let name = |end: usize| header[..end].trim_end_matches([' ', '_']);
    if let Some((at, inner)) = last_bracket(header) {
        let is_rate = inner
            .split_once('/')
            .is_some_and(|(amount, _)| amount.len() > 1 && is_unit(amount));
        let is_square = header[at..].starts_with('[') && !matches!(inner, "" | "-");
        return HeaderParts {
            name: name(at),
            suffix: Some(inner),
            unit: (is_unit(inner) || is_rate || is_square).then_some(inner),
        };
    }
    let mark = unit_comma(header).or_else(|| unit_slash(header));
    let unit = mark.map(|at| header[at + 1..].trim());
    HeaderParts {
        name: mark.map_or(header, name),
        suffix: unit,
        unit,
    }
}

/// Where the bracket starts with which a header ends, and the text in it.
fn last_bracket(header: &str) -> Option<(usize, &str)> {
    let is_balanced = |inner: &&str| inner.matches('(').count() == inner.matches(')').count();
    let starts = header.rmatch_indices(['(', '[', '（']).map(|(at, _)| at);
    starts
        .filter(|&at| at > 0)
        .find_map(|at| Some((at, unbracketed(&header[at..]).filter(is_balanced)?)))
}

/// The comma of `T, °C`, but not that of `n, 355 nm`.
fn unit_comma(header: &str) -> Option<usize> {
    let at = header.rfind(", ").filter(|&at| at > 0)?;
    is_bare_unit(header[at + 1..].trim()).then_some(at)
}

/// A bare slash is more often a ratio, as in C/N, unless a longer symbol follows it.
fn unit_slash(header: &str) -> Option<usize> {
    let at = header.find('/').filter(|&at| at > 0)?;
    let unit = header[at + 1..].trim();
    let is_apart =
        header[..at].ends_with(' ') || !unit.starts_with(|c: char| c.is_ascii_uppercase());
    (is_unit(unit) && is_apart).then_some(at)
}

/// A unit, and not an amount such as `5 nm`.
pub(super) fn is_bare_unit(text: &str) -> bool {
    is_unit(text) && !text.starts_with(|c: char| c.is_ascii_digit())
}
