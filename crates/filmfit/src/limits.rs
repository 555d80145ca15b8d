//! The sizes past which filmfit refuses at once.

/// Runs that are fitted.
pub const RUNS: usize = 5000;
/// Factors of a model.
pub const FACTORS: usize = 50;
/// Responses of a model.
pub const RESPONSES: usize = 50;
/// Levels of one category.
pub const LEVELS: usize = 100;
/// Labels of one outcome.
pub const OUTCOME_LABELS: usize = 12;
/// Bytes of a file, unpacked.
pub const FILE_BYTES: usize = 100_000_000;
/// Rows of a table, and points of one prediction.
pub const ROWS: usize = 1_000_000;
/// Cells of a table, empty ones included.
pub const CELLS: usize = 25_000_000;
/// The size of a setting or a measurement. Sums of squares of larger values overflow.
pub(crate) const LARGEST_VALUE: f64 = 1e100;
