//! `filmfit fit`.

use crate::flags::SpecFlags;
use crate::inputs::open_runs;
use crate::outputs::{Reporting, destination};
use crate::terminal::Terminal;
use crate::typed::Typed;
use crate::wording::{Flags, fit_json, fit_notes};
use filmfit::spec::Task;
use filmfit::{Content, Model, Result};
use filmfit_report::{Report, text};
use std::path::PathBuf;

/// Fit a model of each response, say how far to trust it, and save it
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  filmfit fit annealing.csv -x atmosphere,temperature -y index,thickness -o model.json"
)]
pub struct Fit {
    /// The table of runs: CSV, TSV, text, XLSX, XLSB, XLS or ODS; - for standard input
    table: PathBuf,
    /// The model file [default: TABLE-model.json]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    flags: SpecFlags<{ Task::Fit as usize }>,
    #[command(flatten)]
    reporting: Reporting,
}

impl Fit {
    pub fn run(self, terminal: &Terminal, typed: &Typed) -> Result<()> {
        let model = self.work(terminal, typed)?;
        terminal.show(&fit_json(&model, &Flags), &fit_notes(&model), || {
            text::fit::summary(&model)
        })
    }

    pub fn work(self, terminal: &Terminal, typed: &Typed) -> Result<Model> {
        let spec = self.flags.spec()?;
        let table = open_runs(Task::Fit, &self.table, &spec, &typed.whole)?;
        let outputs = self.reporting.plan(&self.table, "-fit.html")?;
        let file = destination(self.output.as_deref(), &self.table, "-model.json")?;
        let file = file.meant_for(Content::Model)?;
        outputs.check_apart_from(&file)?;
        let model = filmfit::fit(&table, &spec.columns, &spec.fit, terminal)?;
        terminal.save(&file, &model.to_json(), "the model")?;
        outputs.write(terminal, &table.dialect_for_results(), || {
            Report::of_fit(&model, &typed.without_folders, &Flags)
        })?;
        Ok(model)
    }
}
