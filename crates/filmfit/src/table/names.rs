//! Finding a column or a factor by the name that the user typed.

pub(crate) use super::units::same_unit;
use super::units::{comparable, split_header};
use crate::Result;
use crate::error::input;
use crate::numbers::listing;
use itertools::Itertools;

/// Without case or spaces.
pub(super) fn fold(text: &str) -> String {
    comparable(text)
        .to_lowercase()
        .replace(char::is_whitespace, "")
}

/// A label without case, spaces or a stray mark at its end.
pub(super) fn fold_label(label: &str) -> String {
    let folded = fold(label);
    match folded.trim_end_matches(['.', ',', ';', ':']) {
        "" => folded,
        trimmed => trimmed.to_owned(),
    }
}

/// Whether two texts are one label without a doubt: the same letters, or the same truth value.
pub(crate) fn is_same_label(a: &str, b: &str) -> bool {
    let is_truth = a.eq_ignore_ascii_case("true") || a.eq_ignore_ascii_case("false");
    comparable(a) == comparable(b) || (is_truth && a.eq_ignore_ascii_case(b))
}

/// Whether two labels differ only in case, spacing or a mark at the end. A small prefix before
/// capitals is meant: tBAI (tert-butyl) is not TBAI (tetrabutyl).
pub(crate) fn is_respelling(a: &str, b: &str) -> bool {
    let has_prefix = |label: &str| {
        label.starts_with(char::is_lowercase)
            && label.chars().filter(|c| c.is_uppercase()).count() > 1
    };
    fold_label(a) == fold_label(b) && has_prefix(a) == has_prefix(b)
}

/// The words of a name, in lower case: `RunOrder` and `run_order` have the same two. `#` is a word.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in [' '].into_iter().chain(name.chars()).tuple_windows() {
        if (before.is_lowercase() && letter.is_uppercase()) || before == '#' || letter == '#' {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let parts = spaced.split(|c: char| !c.is_alphanumeric() && c != '#');
    let words = parts.filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// Whether the word is in a vocabulary, whose words stand between spaces.
pub(crate) fn is_listed(word: &str, vocabulary: &str) -> bool {
    vocabulary.split_whitespace().any(|known| known == word)
}

/// Whether some word of the name is in the vocabulary.
pub(crate) fn mentions(name: &str, vocabulary: &str) -> bool {
    words(name).iter().any(|word| is_listed(word, vocabulary))
}

/// A name without its unit: `Thickness` for `Thickness (nm)`.
pub fn without_unit(name: &str) -> &str {
    let parts = split_header(name);
    parts.unit.map_or(name, |_| parts.name)
}

pub(crate) fn unit_in(name: &str) -> Option<&str> {
    split_header(name).unit
}

/// What a name has in a unit's place, whether or not it is known as a unit.
pub(crate) fn suffix_of(name: &str) -> Option<&str> {
    split_header(name)
        .suffix
        .filter(|suffix| !suffix.is_empty())
}

/// A name with its unit, unless it has one already.
pub(crate) fn with_unit(name: &str, unit: Option<&str>) -> String {
    unit.filter(|_| without_unit(name) == name)
        .map_or_else(|| name.to_owned(), |unit| format!("{name} ({unit})"))
}

/// The names that match: exactly, or else without their unit, or else without case and spaces too.
pub(crate) fn matches(names: &[&str], wanted: &str) -> Vec<usize> {
    let folded = fold(wanted);
    let wanted = wanted.trim();
    let rules: [&dyn Fn(&str) -> bool; 4] = [
        &|name| name == wanted,
        &|name| split_header(name).name == wanted,
        &|name| fold(name) == folded,
        &|name| fold(split_header(name).name) == folded,
    ];
    let found = rules
        .iter()
        .map(|rule| names.iter().positions(|name| rule(name)).collect_vec());
    found
        .into_iter()
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

/// The one name that matches. `what` is "column", "factor" or the like.
pub(crate) fn find(names: &[&str], wanted: &str, what: &str) -> Result<usize> {
    match matches(names, wanted)[..] {
        [only] => Ok(only),
        [] => {
            let likeness =
                |name: &&&str| (strsim::jaro_winkler(&fold(name), &fold(wanted)) * 1e6) as u32;
            let nearest = names
                .iter()
                .rev()
                .max_by_key(likeness)
                .filter(|name| likeness(name) > 700_000);
            let hint = nearest
                .map(|name| format!(" Did you mean \"{name}\"?"))
                .unwrap_or_default();
            Err(input!(
                Name,
                "there is no {what} \"{wanted}\".{hint} The {what}s are {}",
                listing(names.iter().map(|name| format!("\"{name}\"")))
            ))
        }
        ref several => Err(input!(
            Name,
            "\"{wanted}\" could be {}; type the whole name",
            listing(several.iter().map(|&at| format!("\"{}\"", names[at])))
        )),
    }
}

/// Splits `a,b` at its commas, unless the whole text is a name.
pub(crate) fn split_lists<'a>(names: &[&str], lists: &'a [String]) -> Vec<&'a str> {
    let mut wanted = Vec::new();
    for mut rest in lists.iter().map(String::as_str) {
        while !rest.trim().is_empty() {
            let ends = rest
                .match_indices(',')
                .map(|(at, _)| at)
                .chain([rest.len()])
                .collect_vec();
            let end = *ends
                .iter()
                .rev()
                .find(|&&end| !matches(names, &rest[..end]).is_empty())
                .unwrap_or(&ends[0]);
            wanted.push(rest[..end].trim());
            rest = rest.get(end + 1..).unwrap_or_default();
        }
    }
    wanted
}

/// How many of the names in the `wanted` lists are among `names`.
pub(super) fn count_wanted(names: &[&str], wanted: &[String]) -> usize {
    let wanted = split_lists(names, wanted).into_iter();
    wanted
        .filter(|name| !matches(names, name).is_empty())
        .count()
}
