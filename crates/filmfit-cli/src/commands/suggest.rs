//! `filmfit suggest`.

use crate::flags::{Goals, Reading, ask_for_columns, destination};
use crate::outputs::setting_columns;
use crate::terminal::Terminal;
use crate::typed::Typed;
use filmfit::{Content, Destination, Result, Selection, SuggestSettings};
use filmfit_report::text;
use std::path::{Path, PathBuf};

/// Choose the runs to do next, or a first design when there are none yet
#[derive(clap::Args)]
#[command(after_help = "Examples:
  filmfit suggest --range temperature=300..800:25 --range atmosphere=O2,N2 -y index --count 8
  filmfit suggest runs.xlsx -x atmosphere,temperature --goal \"max index\" --count 4")]
pub struct Suggest {
    /// The runs so far; one with blank responses is pending, and one may be marked failed
    table: Option<PathBuf>,
    /// A setting of the process; repeat the flag, or separate names by commas
    #[arg(short = 'x', long = "factor", value_name = "NAME")]
    factors: Vec<String>,
    /// A response to predict besides those of the goals, or to model better if there is no goal
    #[arg(short = 'y', long = "response", value_name = "NAME")]
    responses: Vec<String>,
    /// A response's physical limits: NAME=0..100, NAME=0.. or NAME=..1
    #[arg(long, value_name = "NAME=LOW..HIGH")]
    bounds: Vec<String>,
    /// The number of runs [default: 1, or enough for a first design]
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// The run sheet, as .csv or .xlsx [default: TABLE-next.csv or .xlsx; none with --json]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    goals: Goals,
    #[command(flatten)]
    reading: Reading,
}

impl Suggest {
    pub fn run(self, terminal: &Terminal, typed: &Typed) -> Result<()> {
        let settings = SuggestSettings {
            goals: self.goals.goals.clone(),
            count: self.count,
            space: self.goals.space(),
            seed: self.goals.seed,
        };
        let selection = Selection {
            factors: self.factors,
            responses: self.responses,
            categorical: self.reading.categorical.clone(),
            bounds: self.bounds,
            ..Selection::default()
        };
        let responses = [settings.wanted(), selection.responses.clone()].concat();
        let table = self
            .table
            .as_deref()
            .map(|path| {
                self.reading
                    .open(path, [&selection.factors[..], &responses].concat())
            })
            .transpose()?;
        if let Some(table) = table.as_ref().filter(|_| selection.factors.is_empty()) {
            return Err(ask_for_columns(
                table,
                &Selection {
                    responses,
                    ..selection
                },
                &typed.whole,
            ));
        }
        let reading = if table.is_some() {
            self.reading.for_another_file()
        } else {
            self.reading
        };
        let candidates = self
            .goals
            .candidates
            .as_deref()
            .map(|path| reading.open(path, selection.factors.clone()))
            .transpose()?;
        let dialect = table
            .as_ref()
            .or(candidates.as_ref())
            .map(|table| table.dialect_for_results());
        let ending = if dialect
            .as_ref()
            .is_some_and(|dialect| dialect.delimiter.is_none())
        {
            "-next.xlsx"
        } else {
            "-next.csv"
        };
        let file = match self.output {
            Some(path) => Some(
                Destination::chosen(path, &self.goals.inputs(self.table.as_deref()))?
                    .meant_for(Content::Table)?,
            ),
            None if terminal.json => None,
            None => Some(destination(
                None,
                self.table.as_deref().unwrap_or(Path::new("-")),
                ending,
            )?),
        };
        let suggestions = filmfit::suggest(
            table.as_ref(),
            &selection,
            candidates.as_ref(),
            &settings,
            terminal,
        )?;
        if let Some(file) = file.filter(|_| !suggestions.reasons.is_empty()) {
            let settings = setting_columns(&suggestions.data.factors, None);
            let path =
                file.place_table(&suggestions.sheet, &dialect.unwrap_or_default(), settings)?;
            terminal.saved("the run sheet, in random order,", &path);
        }
        terminal.show(
            &suggestions,
            &[&suggestions.data.notes[..], &suggestions.notes].concat(),
            || text::choices::suggestions(&suggestions),
        )
    }
}
