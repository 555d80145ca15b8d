//! Words as shells take them.

use itertools::Itertools;

/// A word in quotes. Double quotes serve Windows too, but do not hide `$`, `` ` `` or `!`.
pub fn quoted(word: &str) -> String {
    if word.contains(['$', '`', '!', '"']) || word.ends_with('\\') {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        format!("\"{word}\"")
    }
}

/// A word, in quotes if it needs them.
pub fn escaped(word: impl AsRef<str>) -> String {
    let word = word.as_ref();
    let is_safe = |c: char| c.is_alphanumeric() || "-_./:=,@+".contains(c);
    if !word.is_empty() && word.chars().all(is_safe) {
        word.to_owned()
    } else {
        quoted(word)
    }
}

/// The command that these arguments make, ready to paste.
pub fn command_line(words: impl IntoIterator<Item: AsRef<str>>) -> String {
    let arguments = words.into_iter().map(escaped);
    std::iter::once("filmfit".to_owned())
        .chain(arguments)
        .join(" ")
}
