//! `filmfit study`.

use crate::flags::SpecFlags;
use crate::inputs::open_runs;
use crate::outputs::Reporting;
use crate::terminal::Terminal;
use crate::typed::Typed;
use crate::wording::{Flags, study_json};
use filmfit::Result;
use filmfit::spec::Task;
use filmfit_report::{Report, text};
use std::path::PathBuf;

/// Run the paper's procedure: networks of 1 to 4 hidden layers, beside a line and an SVR
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  filmfit study annealing.csv -x atmosphere,temperature -y index,thickness"
)]
pub struct Study {
    /// The table of runs: CSV, TSV, text, XLSX, XLSB, XLS or ODS; - for standard input
    table: PathBuf,
    #[command(flatten)]
    flags: SpecFlags<{ Task::Study as usize }>,
    #[command(flatten)]
    reporting: Reporting,
}

impl Study {
    pub fn run(self, terminal: &Terminal, typed: &Typed) -> Result<()> {
        let study = self.work(terminal, typed)?;
        terminal.show(&study_json(&study, &Flags), &study.data.notes, || {
            text::study::summary(&study)
        })
    }

    pub fn work(self, terminal: &Terminal, typed: &Typed) -> Result<filmfit::study::Study> {
        let spec = self.flags.spec()?;
        let table = open_runs(Task::Study, &self.table, &spec, &typed.whole)?;
        let outputs = self.reporting.plan(&self.table, "-study.html")?;
        let study = filmfit::study(&table, &spec.columns, &spec.study, terminal)?;
        outputs.write(terminal, &table.dialect_for_results(), || {
            Ok(Report::of_study(&study, &typed.without_folders, &Flags))
        })?;
        Ok(study)
    }
}
