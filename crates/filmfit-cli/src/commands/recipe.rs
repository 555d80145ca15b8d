//! `filmfit recipe`.

use crate::flags::SpecFlags;
use crate::inputs::open_recipes;
use crate::outputs::{chosen_table, save_figures, setting_columns};
use crate::terminal::Terminal;
use crate::wording::{Flags, with_notes};
use filmfit::spec::Task;
use filmfit::table::Dialect;
use filmfit::{Model, Result};
use filmfit_report::{Figure, text};
use itertools::{Itertools, chain};
use serde_json::json;
use std::path::PathBuf;

const NO_WINDOW: &str =
    "There is no window to draw: that needs a goal with a limit, and a factor that may vary.";

/// Find the recipes most likely to meet a specification, and their process windows
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  filmfit recipe model.json --goal \"index>=2.0\" --goal \"thickness=40+-1\" --range temperature=300..800:10"
)]
pub struct Recipe {
    /// The model file that `fit` saved
    model: PathBuf,
    /// A table of the possible runs, in place of the default ranges
    #[arg(long, value_name = "TABLE")]
    candidates: Option<PathBuf>,
    /// Write the recipes as .csv or .xlsx
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the figure of the best recipe's window here as SVG, PDF, PNG and CSV
    #[arg(long, value_name = "DIR")]
    figures: Option<PathBuf>,
    #[command(flatten)]
    flags: SpecFlags<{ Task::Recipe as usize }>,
}

impl Recipe {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let spec = self.flags.spec()?;
        let model = Model::load(&self.model)?;
        let inputs = chain([self.model.as_path()], self.candidates.as_deref()).collect_vec();
        if let Some(folder) = &self.figures {
            filmfit::make_folder(folder)?;
        }
        let file = chosen_table(self.output.as_deref(), &inputs)?;
        let candidates = self.candidates.as_deref();
        let candidates = candidates
            .map(|path| open_recipes(path, &spec, &model))
            .transpose()?;

        let found = model.recipe(&spec.recipes, candidates.as_ref(), terminal)?;
        let dialect = candidates.map_or_else(Dialect::default, |table| table.dialect_for_results());
        if let Some(file) = file {
            let settings = setting_columns(&model.data().factors, None);
            let path = file.place_table(&found.to_frame(), &dialect, settings)?;
            terminal.saved("the recipes", &path);
        }
        if let Some(folder) = &self.figures {
            match Figure::of_window(&found) {
                Some(figure) => save_figures(terminal, &[figure], folder, &dialect, &inputs)?,
                None => terminal.later(NO_WINDOW.to_owned()),
            }
        }
        let result = with_notes(json!(found), &found.notes, &Flags);
        terminal.show(&result, &found.notes, || text::choices::recipes(&found))
    }
}
