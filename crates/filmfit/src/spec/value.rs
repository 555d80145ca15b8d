//! The values of options, to and from text.

use crate::{Message, Result};
use std::ops::RangeInclusive;

/// What one value of an option looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// `true` or `false`.
    Switch,
    /// A whole number, 0 or more.
    Whole,
    /// Any number.
    Number,
    /// A whole number or a range of them, such as `1..4`.
    Span,
    /// Rows of a sheet, such as `7,12..15`.
    Rows,
    /// One character, `tab` or `space`.
    Character,
    /// The name of a column, a sheet or the like.
    Name,
    /// `NAME=VALUE`.
    Assignment,
    /// Text with a syntax of its own, such as a goal.
    Text,
}

/// A value that is written as one word.
pub(super) trait Word: Sized {
    const FORM: Form;
    const CHOICES: &'static [&'static str] = &[];
    /// `key` is the option's, for messages.
    fn from_word(key: &'static str, word: &str) -> Result<Self>;
    fn to_word(&self) -> String;
}

/// What a field of a section may hold: one word, an optional word, or a list of them.
pub(super) trait Value: Sized {
    const FORM: Form;
    const CHOICES: &'static [&'static str];
    const IS_LIST: bool;
    fn from_words(key: &'static str, words: &[String]) -> Result<Self>;
    fn to_words(&self) -> Vec<String>;
}

impl<T: Word> Value for T {
    const FORM: Form = <T as Word>::FORM;
    const CHOICES: &'static [&'static str] = <T as Word>::CHOICES;
    const IS_LIST: bool = false;

    fn from_words(key: &'static str, words: &[String]) -> Result<Self> {
        match words {
            [word] => T::from_word(key, word),
            _ => Err(Message::about(key, "takes one value").into()),
        }
    }

    fn to_words(&self) -> Vec<String> {
        vec![self.to_word()]
    }
}

impl<T: Word> Value for Option<T> {
    const FORM: Form = <T as Word>::FORM;
    const CHOICES: &'static [&'static str] = <T as Word>::CHOICES;
    const IS_LIST: bool = false;

    fn from_words(key: &'static str, words: &[String]) -> Result<Self> {
        let value = (!words.is_empty()).then(|| T::from_words(key, words));
        value.transpose()
    }

    fn to_words(&self) -> Vec<String> {
        self.iter().map(T::to_word).collect()
    }
}

impl<T: Word> Value for Vec<T> {
    const FORM: Form = <T as Word>::FORM;
    const CHOICES: &'static [&'static str] = <T as Word>::CHOICES;
    const IS_LIST: bool = true;

    fn from_words(key: &'static str, words: &[String]) -> Result<Self> {
        words.iter().map(|word| T::from_word(key, word)).collect()
    }

    fn to_words(&self) -> Vec<String> {
        self.iter().map(T::to_word).collect()
    }
}

/// Makes a word of a type of ours that has `FromStr` and `Display`.
macro_rules! word {
    ($type:ty, $form:ident $(, $choices:expr)?) => {
        impl $crate::spec::value::Word for $type {
            const FORM: $crate::spec::Form = $crate::spec::Form::$form;
            $(const CHOICES: &'static [&'static str] = &$choices;)?

            fn from_word(_: &'static str, word: &str) -> $crate::Result<Self> {
                word.parse()
            }

            fn to_word(&self) -> String {
                self.to_string()
            }
        }
    };
}
pub(super) use word;

fn expected(key: &'static str, what: &str, word: &str) -> crate::Error {
    Message::about(key, format!("should be {what}, not \"{word}\"")).into()
}

/// The same for the standard library's types, whose errors do not say what was expected.
macro_rules! primitive {
    ($($type:ty),+: $form:ident, $what:literal) => {$(
        impl Word for $type {
            const FORM: Form = Form::$form;

            fn from_word(key: &'static str, word: &str) -> Result<Self> {
                word.trim().parse().map_err(|_| expected(key, $what, word))
            }

            fn to_word(&self) -> String {
                format!("{self:?}")
            }
        }
    )+};
}
primitive!(bool: Switch, "true or false");
primitive!(u32, u64, usize: Whole, "a whole number, 0 or more");
primitive!(f64: Number, "a number");

impl Word for String {
    const FORM: Form = Form::Name;

    fn from_word(_: &'static str, word: &str) -> Result<Self> {
        Ok(word.to_owned())
    }

    fn to_word(&self) -> String {
        self.clone()
    }
}

impl Word for char {
    const FORM: Form = Form::Character;

    fn from_word(key: &'static str, word: &str) -> Result<Self> {
        match word {
            "tab" | "\\t" => Ok('\t'),
            "space" => Ok(' '),
            _ => word
                .parse()
                .map_err(|_| expected(key, "one character, tab or space", word)),
        }
    }

    fn to_word(&self) -> String {
        match self {
            '\t' => "tab".to_owned(),
            ' ' => "space".to_owned(),
            other => other.to_string(),
        }
    }
}

impl Word for RangeInclusive<usize> {
    const FORM: Form = Form::Span;

    fn from_word(key: &'static str, word: &str) -> Result<Self> {
        let (first, last) = word.split_once("..").unwrap_or((word, word));
        let end = |text: &str| {
            let number = text.trim().parse();
            number.map_err(|_| expected(key, "a whole number, or a range such as 1..4", word))
        };
        Ok(end(first)?..=end(last)?)
    }

    fn to_word(&self) -> String {
        format!("{}..{}", self.start(), self.end())
    }
}
