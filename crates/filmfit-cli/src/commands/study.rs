//! `filmfit study`.

use crate::flags::{Columns, Reading, whole_range};
use crate::outputs::Reporting;
use crate::terminal::Terminal;
use crate::typed::Typed;
use filmfit::study::HoldOut;
use filmfit::{Result, SearchSettings, StudySettings, WidthRule};
use filmfit_report::{Report, text};
use std::ops::RangeInclusive;

/// Run the paper's procedure: networks of 1 to 4 hidden layers, beside a line and an SVR
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  filmfit study annealing.csv -x atmosphere,temperature -y index,thickness"
)]
pub struct Study {
    #[command(flatten)]
    columns: Columns,
    /// Runs to hold out at random, loo for each in turn, or none [default: 30 %]
    #[arg(long, value_name = "N|loo|none")]
    validation: Option<HoldOut>,
    /// Hold out equally many runs of each label in this column
    #[arg(long, value_name = "NAME")]
    stratify: Option<String>,
    /// A column that says training or validation
    #[arg(long, value_name = "NAME")]
    split_column: Option<String>,
    /// Splits to run, the reported one included [default: 30, fewer above 30 runs]
    #[arg(long, value_name = "N")]
    repeats: Option<usize>,
    /// More columns for the matrix of correlations
    #[arg(long, value_name = "NAME")]
    correlate: Vec<String>,
    /// The seed of the splits and the starting weights
    #[arg(long, value_name = "N", default_value_t = filmfit::DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    reading: Reading,
}

#[derive(clap::Args)]
#[command(
    next_help_heading = "Searching and training",
    allow_negative_numbers = true
)]
struct Search {
    /// Numbers of hidden layers
    #[arg(long, value_name = "1..4", value_parser = whole_range, default_value = "1..4")]
    depths: RangeInclusive<usize>,
    /// Try every shape with these widths, in place of the paper's rule
    #[arg(long, value_name = "3..12", value_parser = whole_range)]
    widths: Option<RangeInclusive<usize>>,
    /// Deeper shapes total the best single width, or are capped by it [default: cap up to 5, else total]
    #[arg(long, value_name = "RULE", value_parser = ["total", "cap"], conflicts_with = "widths")]
    width_rule: Option<String>,
    /// Starts for each shape
    #[arg(long, value_name = "N", default_value_t = SearchSettings::default().restarts)]
    restarts: usize,
    /// The most epochs for each network
    #[arg(long, value_name = "N", default_value_t = SearchSettings::default().epochs)]
    epochs: u32,
    /// Stop at this mean squared error, in units scaled to [-1, 1] [default: 1e-12]
    #[arg(long, value_name = "MSE", default_value_t = SearchSettings::default().loss_goal, hide_default_value = true)]
    loss_goal: f64,
    /// Stop after this many epochs without a gain of 1 %; 0 never does
    #[arg(long, value_name = "N", default_value_t = SearchSettings::default().patience)]
    patience: u32,
}

impl Study {
    pub fn run(self, terminal: &Terminal, typed: &Typed) -> Result<()> {
        let study = self.work(terminal, typed)?;
        terminal.show(&study, &study.data.notes, || text::study::summary(&study))
    }

    pub fn work(self, terminal: &Terminal, typed: &Typed) -> Result<filmfit::study::Study> {
        let (table, selection) = self.columns.read(&self.reading, &typed.whole)?;
        let outputs = self.reporting.plan(&self.columns.table, "-study.html")?;
        let Search {
            depths,
            widths,
            width_rule,
            restarts,
            epochs,
            loss_goal,
            patience,
        } = self.search;
        let width_rule = width_rule.map(|rule| {
            if rule == "cap" {
                WidthRule::Cap
            } else {
                WidthRule::Total
            }
        });
        let search = SearchSettings {
            depths,
            widths,
            width_rule,
            restarts,
            epochs,
            loss_goal,
            patience,
        };
        let Self {
            validation,
            stratify,
            split_column,
            repeats,
            correlate,
            seed,
            ..
        } = self;
        let settings = StudySettings {
            search,
            validation: validation.unwrap_or_default(),
            stratify,
            split_column,
            repeats,
            correlate,
            seed,
        };
        let study = filmfit::study(&table, &selection, &settings, terminal)?;
        outputs.write(terminal, &table.dialect_for_results(), || {
            Ok(Report::of_study(&study, &typed.without_folders))
        })?;
        Ok(study)
    }
}
