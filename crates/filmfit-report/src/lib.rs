//! filmfit's results as words, tables, figures and HTML. It fits nothing.
#![warn(missing_docs)]

pub mod text;

mod figure;

mod plots;

mod html;

pub use figure::Figure;
pub use html::{Report, fragment};
