//! `filmfit._core`: the library's calls for Python. Settings arrive as JSON; python/filmfit/_core.pyi has the types.

mod frames;
mod work;

use filmfit::export::Format;
use filmfit::{Destination, Points, ReadOptions, Selection};
use filmfit_cli::plain_text;
use filmfit_report::{Report, text};
use frames::{Incoming, Outgoing};
use pyo3::prelude::*;
use std::ffi::OsString;
use std::path::PathBuf;
use work::{InputError, exception, run};

fn settings<T: serde::de::DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(|error| {
        InputError::new_err(
            error
                .to_string()
                .split(" at line")
                .next()
                .unwrap_or_default()
                .to_owned(),
        )
    })
}

#[pyclass(frozen)]
struct Table(filmfit::Table);

#[pymethods]
impl Table {
    #[staticmethod]
    fn open(py: Python, path: PathBuf, options: &str) -> PyResult<Self> {
        let options: ReadOptions = settings(options)?;
        run(py, 0, |_| filmfit::Table::open(path, &options).map(Self))
    }

    #[staticmethod]
    fn from_columns(py: Python, columns: Incoming, options: &str) -> PyResult<Self> {
        let (frame, options) = (frames::take(columns), settings(options)?);
        py.detach(|| filmfit::Table::from_frame("the frame", frame, &options))
            .map(Self)
            .map_err(exception)
    }

    fn columns(&self) -> Outgoing {
        frames::give(self.0.to_frame())
    }

    fn numbers_among_text(&self) -> PyResult<Vec<(usize, Vec<Option<String>>)>> {
        frames::numbers_among_text(&self.0).map_err(exception)
    }

    #[getter]
    fn rows(&self) -> Vec<u32> {
        self.0.rows.clone()
    }

    #[getter]
    fn sheet(&self) -> Option<&str> {
        self.0.source.sheet.as_deref()
    }

    #[getter]
    fn sheets(&self) -> Vec<String> {
        self.0.sheets.clone()
    }

    /// The notes on rows that are not runs.
    fn left_out(&self) -> Vec<String> {
        self.0.skipped_notes()
    }

    /// The same, and those on cells that cannot be read.
    fn notes(&self) -> PyResult<Vec<String>> {
        Ok([
            self.0.skipped_notes(),
            text::inspection::faults(&self.0.inspect(&[]).map_err(exception)?),
        ]
        .concat())
    }
}

#[pyclass(frozen)]
struct Model(filmfit::Model);

#[pymethods]
impl Model {
    #[staticmethod]
    fn fit(
        py: Python,
        table: &Table,
        selection: &str,
        options: &str,
        threads: usize,
    ) -> PyResult<Self> {
        let (selection, options) = (settings(selection)?, settings(options)?);
        run(py, threads, |progress| {
            filmfit::fit(&table.0, &selection, &options, progress).map(Self)
        })
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        filmfit::Model::load(path).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        filmfit::Model::from_json("the pickle", bytes)
            .map(Self)
            .map_err(exception)
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_json()
    }

    fn summary(&self) -> String {
        self.0.summary().to_string()
    }

    fn text(&self) -> String {
        plain_text(&text::fit::summary(&self.0))
    }

    fn report(&self, py: Python, command: &str) -> PyResult<String> {
        run(py, 0, |_| {
            Report::of_fit(&self.0, command).map(|report| report.html)
        })
    }

    fn predict(&self, py: Python, table: &Table, level: f64, threads: usize) -> PyResult<Outgoing> {
        run(py, threads, |progress| {
            Ok(frames::give(
                self.0
                    .predict(Points::Table(&table.0), level, progress)?
                    .to_frame(),
            ))
        })
    }

    fn recipe(
        &self,
        py: Python,
        options: &str,
        candidates: Option<&Table>,
        threads: usize,
    ) -> PyResult<(Outgoing, Vec<String>)> {
        let options = settings(options)?;
        let found = run(py, threads, |progress| {
            self.0
                .recipe(&options, candidates.map(|table| &table.0), progress)
        })?;
        Ok((frames::give(found.to_frame()), found.notes))
    }

    fn export(&self, py: Python, path: PathBuf) -> PyResult<(Vec<u8>, Vec<String>)> {
        let export = run(py, 0, |progress| {
            self.0.export(Format::of(&path)?, progress)
        })?;
        Ok((
            export.bytes,
            export
                .responses
                .iter()
                .map(|response| response.statement())
                .collect(),
        ))
    }
}

#[pyclass(frozen)]
struct Study(filmfit::study::Study);

#[pymethods]
impl Study {
    #[staticmethod]
    fn run(
        py: Python,
        table: &Table,
        selection: &str,
        options: &str,
        validation: Option<&str>,
        threads: usize,
    ) -> PyResult<Self> {
        let validation = validation
            .map(str::parse)
            .transpose()
            .map_err(exception)?
            .unwrap_or_default();
        let (selection, options) = (
            settings(selection)?,
            filmfit::StudySettings {
                validation,
                ..settings(options)?
            },
        );
        run(py, threads, |progress| {
            filmfit::study(&table.0, &selection, &options, progress).map(Self)
        })
    }

    fn summary(&self) -> String {
        serde_json::json!(self.0).to_string()
    }

    fn text(&self) -> String {
        plain_text(&text::study::summary(&self.0))
    }

    fn report(&self, py: Python, command: &str) -> String {
        py.detach(|| Report::of_study(&self.0, command).html)
    }
}

#[pyfunction]
fn suggest(
    py: Python,
    table: Option<&Table>,
    selection: &str,
    options: &str,
    candidates: Option<&Table>,
    threads: usize,
) -> PyResult<(Outgoing, Vec<String>)> {
    let (selection, options): (Selection, _) = (settings(selection)?, settings(options)?);
    let [table, candidates] = [table, candidates].map(|table| table.map(|table| &table.0));
    let found = run(py, threads, |progress| {
        filmfit::suggest(table, &selection, candidates, &options, progress)
    })?;
    Ok((
        frames::give(found.sheet),
        [found.data.notes, found.notes].concat(),
    ))
}

#[pyfunction]
fn goal_columns(goals: Vec<String>) -> Vec<String> {
    filmfit::SuggestSettings {
        goals,
        ..Default::default()
    }
    .wanted()
}

#[pyfunction]
fn save(py: Python, path: PathBuf, bytes: &[u8], input: Option<PathBuf>) -> PyResult<()> {
    py.detach(|| Destination::chosen(path, input.as_deref().as_slice())?.save(bytes))
        .map_err(exception)
}

#[pyfunction]
fn command(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| filmfit_cli::run(words))
}

#[pymodule]
fn _core(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", filmfit::VERSION)?;
    module.add("InputError", module.py().get_type::<InputError>())?;
    module.add_class::<Table>()?;
    module.add_class::<Model>()?;
    module.add_class::<Study>()?;
    module.add_function(wrap_pyfunction!(suggest, module)?)?;
    module.add_function(wrap_pyfunction!(goal_columns, module)?)?;
    module.add_function(wrap_pyfunction!(save, module)?)?;
    module.add_function(wrap_pyfunction!(command, module)?)
}
