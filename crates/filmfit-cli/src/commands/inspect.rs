//! `filmfit inspect`.

use crate::flags::Reading;
use crate::terminal::Terminal;
use filmfit::Result;
use filmfit_report::text::inspection::{faults, summary};
use std::path::PathBuf;

/// Show how a table is read: its columns, units, skipped rows and odd cells
#[derive(clap::Args)]
#[command(after_help = "Example:\n  filmfit inspect runs.xlsx --sheet \"May anneals\"")]
pub struct Inspect {
    /// CSV, TSV, text, XLSX, XLS or ODS; - for standard input
    table: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

impl Inspect {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let table = self
            .reading
            .open(&self.table, self.reading.categorical.clone())?;
        let inspection = table.inspect(&self.reading.categorical)?;
        terminal.show(&inspection, &faults(&inspection), || {
            summary(&table, &inspection)
        })
    }
}
