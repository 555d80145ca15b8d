//! `filmfit inspect`.

use crate::flags::SpecFlags;
use crate::inputs::open;
use crate::terminal::Terminal;
use crate::wording::{Flags, reword};
use filmfit::Result;
use filmfit::spec::Task;
use filmfit_report::text::inspection::{faults, summary};
use std::path::PathBuf;

/// Show how a table is read: its columns, units, skipped rows and odd cells
#[derive(clap::Args)]
#[command(after_help = "Example:\n  filmfit inspect runs.xlsx --sheet \"May anneals\"")]
pub struct Inspect {
    /// CSV, TSV, text, XLSX, XLSB, XLS or ODS; - for standard input
    table: PathBuf,
    #[command(flatten)]
    flags: SpecFlags<{ Task::Inspect as usize }>,
}

impl Inspect {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let spec = self.flags.spec()?;
        let categorical = &spec.columns.categorical;
        let table = open(&self.table, &spec.reading, categorical.clone())?;
        let mut inspection = table.inspect(categorical)?;
        reword(&mut inspection, &Flags);
        terminal.show(&inspection, &faults(&inspection), || {
            summary(&table, &inspection)
        })
    }
}
