//! `filmfit predict`.

use crate::flags::SpecFlags;
use crate::inputs::open_recipes;
use crate::outputs::{chosen_table, setting_columns};
use crate::terminal::Terminal;
use crate::wording::{Flags, fix_words};
use filmfit::message::{Message, Remedy, Topic};
use filmfit::numbers::counted;
use filmfit::spec::Task;
use filmfit::table::Dialect;
use filmfit::{Model, Points, Result, Table};
use filmfit_report::text;
use itertools::{Itertools, chain};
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
    flags: SpecFlags<{ Task::Predict as usize }>,
}

impl Predict {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let spec = self.flags.spec()?;
        let model = Model::load(&self.model)?;
        let inputs = chain([self.model.as_path()], self.table.as_deref()).collect_vec();
        let file = chosen_table(self.output.as_deref(), &inputs)?;
        let table = self.table.as_deref();
        let table = table
            .map(|path| open_recipes(path, &spec, &model))
            .transpose()?;

        let mut predictions =
            model.predict(self.points(table.as_ref(), &model)?, self.level, terminal)?;
        fix_words(&mut predictions.notes, &Flags);
        if let Some(table) = &table {
            terminal.tell(&table.skipped_notes());
        }
        let Some(file) = file else {
            return terminal.show(&predictions, &predictions.notes, || {
                text::predictions::summary(&predictions)
            });
        };
        let (frame, dialect) = match &table {
            Some(table) => (predictions.beside(table), table.dialect_for_results()),
            None => (predictions.to_frame(), Dialect::default()),
        };
        let settings = setting_columns(&model.data().factors, table.as_ref());
        let path = file.place_table(&frame, &dialect, settings)?;
        terminal.saved(&counted(predictions.recipes.len(), "prediction"), &path);
        terminal.show(&predictions, &predictions.notes, || {
            text::predictions::findings(&predictions)
        })
    }

    fn points<'a>(&'a self, table: Option<&'a Table>, model: &Model) -> Result<Points<'a>> {
        match (table, &self.grid) {
            (Some(table), _) => Ok(Points::Table(table)),
            (None, Some(axes)) => Ok(Points::Grid { axes, at: &self.at }),
            (None, None) if !self.at.is_empty() => Ok(Points::At(&self.at)),
            (None, None) => {
                let factors = model.data().factors.iter();
                let example = factors
                    .map(|factor| format!("{}=…", factor.quantity.bare()))
                    .join(",");
                let message = Message::new(Topic::Option, "say what to predict: a table, ")
                    .remedy(Remedy::change("grid"))
                    .then(", or ")
                    .remedy(Remedy::like("at", example));
                Err(message.into())
            }
        }
    }
}
