//! `filmfit predict`.

use crate::flags::Reading;
use crate::outputs::setting_columns;
use crate::terminal::Terminal;
use filmfit::numbers::counted;
use filmfit::table::Dialect;
use filmfit::{Content, Destination, Error, Model, Points, Result};
use filmfit_report::text;
use itertools::Itertools;
use std::path::PathBuf;

/// Predict a table, typed points or a grid, with intervals
#[derive(clap::Args)]
#[command(after_help = "Examples:
  filmfit predict model.json --at atmosphere=O2,temperature=550
  filmfit predict model.json --grid temperature=300..800:50 -o curves.csv
  filmfit predict model.json new-runs.xlsx")]
pub struct Predict {
    /// The model file that `fit` saved
    model: PathBuf,
    /// A table of recipes; responses that it has measured are scored
    #[arg(conflicts_with_all = ["at", "grid"])]
    table: Option<PathBuf>,
    /// A factor's value; naming a factor again starts the next point
    #[arg(long, value_name = "NAME=VALUE")]
    at: Vec<String>,
    /// An axis of a grid: NAME, NAME=300..800:50 or NAME=O2,N2. Alone, every factor that --at does not set
    #[arg(long, value_name = "AXIS", num_args = 0..)]
    grid: Option<Vec<String>>,
    /// The share of new runs that an interval should hold
    #[arg(long, value_name = "SHARE", default_value_t = filmfit::DEFAULT_LEVEL, allow_negative_numbers = true)]
    level: f64,
    /// Write the predictions as .csv or .xlsx
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

impl Predict {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let model = Model::load(&self.model)?;
        let inputs = [self.model.as_path()]
            .into_iter()
            .chain(self.table.as_deref())
            .collect_vec();
        let file = self
            .output
            .map(|path| Destination::chosen(path, &inputs)?.meant_for(Content::Table))
            .transpose()?;
        let factors = &model.data().factors;
        let wanted = || {
            factors
                .iter()
                .map(|factor| factor.quantity.bare().to_owned())
                .collect()
        };
        let table = self
            .table
            .as_deref()
            .map(|path| self.reading.open(path, wanted()))
            .transpose()?;
        let points = match (&table, &self.grid) {
            (Some(table), _) => Points::Table(table),
            (None, Some(axes)) => Points::Grid { axes, at: &self.at },
            (None, None) if !self.at.is_empty() => Points::At(&self.at),
            (None, None) => {
                let example = factors
                    .iter()
                    .map(|factor| format!("{}=…", factor.quantity.bare()))
                    .join(",");
                return Err(Error::Input(format!(
                    "say what to predict: a table, --grid, or --at \"{example}\""
                )));
            }
        };
        let predictions = model.predict(points, self.level, terminal)?;
        table
            .iter()
            .flat_map(|table| table.skipped_notes())
            .for_each(|note| terminal.note(&note));
        let Some(file) = file else {
            return terminal.show(&predictions, &[], || {
                text::predictions::summary(&predictions)
            });
        };
        let frame = table
            .as_ref()
            .map_or_else(|| predictions.to_frame(), |table| predictions.beside(table));
        let settings = setting_columns(factors, table.as_ref());
        let dialect = table.map_or_else(Dialect::default, |table| table.dialect_for_results());
        let path = file.place_table(&frame, &dialect, settings)?;
        terminal.saved(&counted(predictions.recipes.len(), "prediction"), &path);
        terminal.show(&predictions, &[], || {
            text::predictions::findings(&predictions)
        })
    }
}
