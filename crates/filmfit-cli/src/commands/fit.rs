//! `filmfit fit`.

use crate::flags::{Columns, Reading, destination};
use crate::terminal::Terminal;
use filmfit::{FitSettings, Kind, Result};
use filmfit_report::text;
use std::path::PathBuf;

/// Fit a model of each response and save it
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  filmfit fit annealing.csv -x atmosphere,temperature -y index,thickness -o model.json"
)]
pub struct Fit {
    #[command(flatten)]
    columns: Columns,
    /// The kind of model: paper, svr or linear
    #[arg(long, value_name = "KIND", default_value = Kind::default().name())]
    model: Kind,
    /// The model file [default: TABLE-model.json]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = filmfit::DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    reading: Reading,
}

impl Fit {
    pub fn run(self, terminal: &Terminal, typed: &str) -> Result<()> {
        let (table, selection) = self.columns.read(&self.reading, typed)?;
        let file = destination(self.output.as_deref(), &self.columns.table, "-model.json")?;
        let model = filmfit::fit(&table, &selection, &FitSettings { model: self.model, seed: self.seed }, terminal)?;
        file.save(&model.to_json())?;
        terminal.show(model.data(), &model.data().notes, || text::data::summary(model.data(), false))?;
        terminal.note(&format!("Saved the model to {}", file.path().display()));
        Ok(())
    }
}
