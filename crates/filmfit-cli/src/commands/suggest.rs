//! `filmfit suggest`.

use crate::flags::SpecFlags;
use crate::inputs::{open, open_runs};
use crate::outputs::{chosen_table, destination, setting_columns};
use crate::terminal::Terminal;
use crate::typed::Typed;
use crate::wording::{Flags, with_notes};
use filmfit::spec::Task;
use filmfit::table::Dialect;
use filmfit::{Destination, Error, Result, Spec, Table};
use filmfit_report::text;
use itertools::{Itertools, chain};
use serde_json::json;
use std::path::{Path, PathBuf};

const FOR_THE_RUNS_ONLY: &str = ". Beside a table of runs, only --decimal and --treat reach the candidates; for anything else, mend their file";

/// Choose the runs to do next, or a first design when there are none yet
#[derive(clap::Args)]
#[command(after_help = "Examples:
  filmfit suggest --range temperature=300..800:25 --range atmosphere=O2,N2 -y index --count 8
  filmfit suggest runs.xlsx -x atmosphere,temperature --goal \"max index\" --count 4")]
pub struct Suggest {
    /// The runs so far; one with blank responses is pending, and one may be marked failed
    table: Option<PathBuf>,
    /// A table of the possible runs, in place of the default ranges
    #[arg(long, value_name = "TABLE")]
    candidates: Option<PathBuf>,
    /// The run sheet, as .csv or .xlsx [default: TABLE-next.csv or .xlsx; none with --json]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    flags: SpecFlags<{ Task::Suggest as usize }>,
}

impl Suggest {
    pub fn run(self, terminal: &Terminal, typed: &Typed) -> Result<()> {
        let spec = self.flags.spec()?;
        let table = self.table.as_deref();
        let table = table
            .map(|path| open_runs(Task::Suggest, path, &spec, &typed.whole))
            .transpose()?;
        let candidates = self.open_candidates(&spec)?;
        let pattern = table.as_ref().or(candidates.as_ref());
        let dialect = pattern.map(Table::dialect_for_results);
        let file = self.run_sheet(dialect.as_ref(), terminal)?;

        let suggestions = filmfit::suggest(table.as_ref(), candidates.as_ref(), &spec, terminal)?;
        if let Some(file) = file.filter(|_| !suggestions.reasons.is_empty()) {
            let settings = setting_columns(&suggestions.data.factors, None);
            let path =
                file.place_table(&suggestions.sheet, &dialect.unwrap_or_default(), settings)?;
            terminal.saved("the run sheet, in random order,", &path);
        }
        let notes = suggestions.all_notes();
        let result = with_notes(json!(suggestions), &notes, &Flags);
        terminal.show(&result, &notes, || text::choices::suggestions(&suggestions))
    }

    /// The flags for reading are the table's, and the candidates' only where there is no table.
    fn open_candidates(&self, spec: &Spec) -> Result<Option<Table>> {
        let Some(path) = &self.candidates else {
            return Ok(None);
        };
        let factors = spec.columns.factors.clone();
        if self.table.is_none() {
            return open(path, &spec.reading, factors).map(Some);
        }
        match open(path, &spec.reading.for_another_file(), factors) {
            Err(Error::Input(message)) if message.remedies().next().is_some() => {
                Err(message.then(FOR_THE_RUNS_ONLY).into())
            }
            opened => opened.map(Some),
        }
    }

    /// Where the run sheet goes. By default it is a workbook if the input is one.
    fn run_sheet(
        &self,
        dialect: Option<&Dialect>,
        terminal: &Terminal,
    ) -> Result<Option<Destination>> {
        if self.output.is_some() || terminal.json {
            let inputs = chain(self.table.as_deref(), self.candidates.as_deref()).collect_vec();
            return chosen_table(self.output.as_deref(), &inputs);
        }
        let is_workbook = dialect.is_some_and(|dialect| dialect.delimiter.is_none());
        let ending = if is_workbook {
            "-next.xlsx"
        } else {
            "-next.csv"
        };
        let input = self.table.as_deref().unwrap_or(Path::new("-"));
        destination(None, input, ending).map(Some)
    }
}
