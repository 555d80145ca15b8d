//! What can go wrong.

use crate::message::{Message, Topic, Wording};

/// A result of this library.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A fault in the table, the options or a model file, which the user can mend.
    #[error("{0}")]
    Input(Message),
    /// A fault outside the input, such as a full disk.
    #[error("{0}")]
    System(String),
    /// The caller's [`Progress`](crate::Progress) asked to stop.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// The error as a sentence, with its remedies in a front end's terms.
    pub fn worded(&self, wording: &dyn Wording) -> String {
        match self {
            Self::Input(message) => message.worded(wording),
            other => other.to_string(),
        }
    }

    /// The error as a message, to show beside others.
    pub(crate) fn into_message(self) -> Message {
        match self {
            Self::Input(message) => message,
            other => Message::new(Topic::File, other.to_string()),
        }
    }

    /// The same error, with more said about a fault in the input.
    pub(crate) fn amended(self, amend: impl FnOnce(Message) -> Message) -> Self {
        match self {
            Self::Input(message) => Self::Input(amend(message)),
            other => other,
        }
    }

    /// The same error, as one of this file.
    pub(crate) fn in_file(self, name: &str) -> Self {
        self.amended(|message| {
            message
                .after(format!("{name}: "))
                .at(|place| place.file = Some(name.to_owned()))
        })
    }

    /// The same error, as one of this sheet.
    pub(crate) fn in_sheet(self, name: &str) -> Self {
        self.amended(|message| {
            message
                .after(format!("sheet \"{name}\": "))
                .at(|place| place.sheet = Some(name.to_owned()))
        })
    }
}

/// Marks an error as a fault in the value of this option.
pub(crate) fn of_option(key: &'static str) -> impl Fn(Error) -> Error {
    move |error| error.amended(|message| message.at(|place| place.option = Some(key)))
}

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self::Input(message)
    }
}

/// A [`Message`] of one [`Topic`], formatted.
macro_rules! message {
    ($topic:ident, $($words:tt)*) => {
        $crate::Message::new($crate::message::Topic::$topic, format!($($words)*))
    };
}

/// An [`Error::Input`] of one topic, formatted.
macro_rules! input {
    ($topic:ident, $($words:tt)*) => {
        $crate::Error::Input($crate::error::message!($topic, $($words)*))
    };
}

/// Returns an [`Error::Input`] unless the condition holds. A topic and words follow it, or a whole message.
macro_rules! require {
    ($condition:expr, $topic:ident, $($words:tt)*) => {
        $crate::error::require!($condition, $crate::error::message!($topic, $($words)*))
    };
    ($condition:expr, $message:expr $(,)?) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Input($message));
        }
    }};
}
pub(crate) use {input, message, require};
