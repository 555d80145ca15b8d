//! `filmfit recipe`.

use crate::flags::{Goals, Reading};
use crate::outputs::{save_figures, setting_columns};
use crate::terminal::Terminal;
use filmfit::table::Dialect;
use filmfit::{Content, Destination, Model, RecipeSettings, Result};
use filmfit_report::{Figure, text};
use std::path::PathBuf;

/// Find the recipes most likely to meet a specification, and their process windows
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  filmfit recipe model.json --goal \"index>=2.0\" --goal \"thickness=40+-1\" --range temperature=300..800:10"
)]
pub struct Recipe {
    /// The model file that `fit` saved
    model: PathBuf,
    /// The most recipes to give
    #[arg(long, value_name = "N", default_value_t = RecipeSettings::default().count)]
    count: usize,
    /// Write the recipes as .csv or .xlsx
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the figure of the best recipe's window here as SVG, PDF, PNG and CSV
    #[arg(long, value_name = "DIR")]
    figures: Option<PathBuf>,
    #[command(flatten)]
    goals: Goals,
    #[command(flatten)]
    reading: Reading,
}

impl Recipe {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let (model, inputs) = (
            Model::load(&self.model)?,
            self.goals.inputs(Some(&self.model)),
        );
        if let Some(folder) = &self.figures {
            filmfit::make_folder(folder)?;
        }
        let file = self
            .output
            .map(|path| Destination::chosen(path, &inputs)?.meant_for(Content::Table))
            .transpose()?;
        let wanted = model
            .data()
            .factors
            .iter()
            .map(|factor| factor.quantity.bare().to_owned());
        let candidates = self
            .goals
            .candidates
            .as_deref()
            .map(|path| self.reading.open(path, wanted.collect()))
            .transpose()?;
        let settings = RecipeSettings {
            goals: self.goals.goals.clone(),
            count: self.count,
            space: self.goals.space(),
            seed: self.goals.seed,
        };
        let found = model.recipe(&settings, candidates.as_ref(), terminal)?;
        let dialect = candidates.map_or_else(Dialect::default, |table| table.dialect_for_results());
        if let Some(file) = file {
            let settings = setting_columns(&model.data().factors, None);
            let path = file.place_table(&found.to_frame(), &dialect, settings)?;
            terminal.saved("the recipes", &path);
        }
        match (&self.figures, Figure::of_window(&found)) {
            (Some(folder), Some(figure)) => save_figures(terminal, &[figure], folder, &dialect, &inputs)?,
            (Some(_), None) => terminal.later(
                "There is no window to draw: that needs a goal with a limit, and a factor that may vary.".to_owned(),
            ),
            (None, _) => {}
        }
        terminal.show(&found, &found.notes, || text::choices::recipes(&found))
    }
}
