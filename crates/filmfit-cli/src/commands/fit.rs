//! `filmfit fit`.

use crate::flags::{Columns, Reading, destination};
use crate::outputs::Reporting;
use crate::terminal::Terminal;
use crate::typed::Typed;
use filmfit::{Content, FitSettings, Kind, Model, Result, Selection};
use filmfit_report::{Report, text};
use std::path::PathBuf;

/// Fit a model of each response, say how far to trust it, and save it
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  filmfit fit annealing.csv -x atmosphere,temperature -y index,thickness -o model.json"
)]
pub struct Fit {
    #[command(flatten)]
    columns: Columns,
    /// The kind of model: gp, network, paper, svr or linear
    #[arg(long, value_name = "KIND", default_value = Kind::default().name())]
    model: Kind,
    /// The model file [default: TABLE-model.json]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Runs with one value of this column, such as a furnace load, are held out together
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// A response's physical limits: NAME=0..100, NAME=0.. or NAME=..1
    #[arg(long, value_name = "NAME=LOW..HIGH")]
    bounds: Vec<String>,
    /// Fit and save only
    #[arg(long)]
    no_validate: bool,
    /// Compare all five kinds above 300 recipes too
    #[arg(long, conflicts_with = "no_validate")]
    compare_all: bool,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = filmfit::DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    reading: Reading,
}

impl Fit {
    pub fn run(self, terminal: &Terminal, typed: &Typed) -> Result<()> {
        let model = self.work(terminal, typed)?;
        terminal.show(&model.summary(), &model.data().notes, || {
            text::fit::summary(&model)
        })
    }

    pub fn work(self, terminal: &Terminal, typed: &Typed) -> Result<Model> {
        let (table, selection) = self.columns.read(&self.reading, &typed.whole)?;
        let outputs = self.reporting.plan(&self.columns.table, "-fit.html")?;
        let file = destination(self.output.as_deref(), &self.columns.table, "-model.json")?
            .meant_for(Content::Model)?;
        outputs.check_apart_from(&file)?;
        let selection = Selection {
            group: self.group,
            bounds: self.bounds,
            ..selection
        };
        let settings = FitSettings {
            model: self.model,
            validate: !self.no_validate,
            compare_all: self.compare_all,
            seed: self.seed,
        };
        let model = filmfit::fit(&table, &selection, &settings, terminal)?;
        terminal.save(&file, &model.to_json(), "the model")?;
        outputs.write(terminal, &table.dialect_for_results(), || {
            Report::of_fit(&model, &typed.without_folders)
        })?;
        Ok(model)
    }
}
