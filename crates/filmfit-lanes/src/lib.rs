//! Many small models at once, one per SIMD lane: slices in, numbers out.
//!
//! No operation mixes lanes and every sum runs in a fixed order, so a result does not depend on its
//! lane, its neighbours or the thread count.
#![warn(missing_docs)]
// Kernels index several register arrays with one counter, as the formulas do.
#![allow(clippy::needless_range_loop)]

mod math;
pub mod network;
pub mod process;
mod triangle;
mod vector;
