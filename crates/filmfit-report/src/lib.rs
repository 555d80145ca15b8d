//! filmfit's results as words, tables, figures and HTML. It fits nothing.
#![warn(missing_docs)]

pub mod text;
