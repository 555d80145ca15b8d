//! What can go wrong, in words for the user.

/// A result of this library.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A fault in the table, the settings or a model file, which the user can mend.
    #[error("{0}")]
    Input(String),
    /// A fault outside the input, such as a full disk.
    #[error("{0}")]
    System(String),
    /// The caller's [`Progress`](crate::Progress) asked to stop.
    #[error("cancelled")]
    Cancelled,
}

/// An [`Error::Input`], formatted.
macro_rules! input {
    ($($words:tt)*) => { $crate::Error::Input(format!($($words)*)) };
}

/// Returns an [`Error::Input`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($words:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::input!($($words)*));
        }
    };
}
pub(crate) use {input, require};
