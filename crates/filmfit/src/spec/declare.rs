//! How an option is declared.

use super::{Form, Task};
use crate::Result;

/// All that a front end needs to offer an option.
#[derive(Debug)]
pub struct Declared {
    /// The field's name, which is also its key in JSON.
    pub key: &'static str,
    /// What it does.
    pub help: &'static str,
    /// The heading that it stands under.
    pub heading: &'static str,
    /// What stands for its value in a help text, such as `NAME`.
    pub placeholder: &'static str,
    /// The tasks that take it.
    pub tasks: &'static [Task],
    /// The form of one value.
    pub form: Form,
    /// Whether it takes several values.
    pub is_list: bool,
    /// The words that it may be, if there are only a few.
    pub choices: &'static [&'static str],
}

/// A struct whose fields are options.
pub(super) trait Section {
    fn options(&self) -> &'static [Declared];
    fn set(&mut self, key: &str, words: &[String]) -> Result<()>;
    fn words(&self, key: &str) -> Vec<String>;

    fn has(&self, task: Task, key: &str) -> bool {
        let mut options = self.options().iter();
        options.any(|option| option.key == key && option.tasks.contains(&task))
    }
}

/// Declares a struct of options, its defaults and its [`Section`]. An option reads
///
/// ```text
/// /// The help text.
/// key: Type = default, as "PLACEHOLDER", for [Fit, Suggest];
/// ```
///
/// Fields that are no options stand first, between braces.
macro_rules! section {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident, under $heading:literal {
            $({ $(#[$other_attribute:meta])* $other:ident: $other_type:ty })*
            $(
                $(#[doc = $help:literal])+
                $key:ident: $type:ty = $default:expr, as $placeholder:literal, for $tasks:expr;
            )+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $($(#[$other_attribute])* pub $other: $other_type,)*
            $($(#[doc = $help])+ pub $key: $type,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($other: Default::default(),)* $($key: $default,)+ }
            }
        }

        const _: () = {
            #[allow(unused_imports, reason = "a section may be for all tasks")]
            use $crate::spec::Task::*;
            use $crate::spec::declare::{Declared, Section};
            use $crate::spec::value::Value;

            impl Section for $name {
                fn options(&self) -> &'static [Declared] {
                    const OPTIONS: &[Declared] = &[$(Declared {
                        key: stringify!($key),
                        help: concat!($($help),+).trim_ascii(),
                        heading: $heading,
                        placeholder: $placeholder,
                        tasks: &$tasks,
                        form: <$type>::FORM,
                        is_list: <$type>::IS_LIST,
                        choices: <$type>::CHOICES,
                    }),+];
                    OPTIONS
                }

                fn set(&mut self, key: &str, words: &[String]) -> $crate::Result<()> {
                    $(if key == stringify!($key) {
                        self.$key = Value::from_words(stringify!($key), words)?;
                    })+
                    Ok(())
                }

                fn words(&self, key: &str) -> Vec<String> {
                    match key {
                        $(stringify!($key) => self.$key.to_words(),)+
                        _ => Vec::new(),
                    }
                }
            }
        };
    };
}
pub(super) use section;
