//! `filmfit._core`: the library's calls for Python. Each spec arrives as JSON; python/filmfit/_core.pyi has the types.

mod frames;
mod wording;
mod work;

use filmfit::export::Format;
use filmfit::spec::{Declared, Task};
use filmfit::{Destination, Points, ReadOptions, Spec};
use filmfit_cli::{fit_json, plain_text, sentences, study_json};
use filmfit_report::{Report, text};
use frames::{Incoming, Outgoing};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use serde_json::{Value, json};
use std::ffi::OsString;
use std::path::PathBuf;
use wording::Keywords;
use work::{InputError, exception, run};

fn spec(task: Task, json: &str) -> PyResult<Spec> {
    let fields =
        serde_json::from_str(json).map_err(|error| InputError::new_err(error.to_string()))?;
    Spec::from_json(task, &fields).map_err(exception)
}

#[pyclass(frozen)]
struct Table(filmfit::Table);

#[pymethods]
impl Table {
    #[staticmethod]
    fn open(py: Python, path: PathBuf, options: &str, wanted: Vec<String>) -> PyResult<Self> {
        let options = ReadOptions {
            wanted,
            ..spec(Task::Inspect, options)?.reading
        };
        run(py, 0, |_| filmfit::Table::open(path, &options).map(Self))
    }

    #[staticmethod]
    fn from_columns(py: Python, columns: Incoming, options: &str) -> PyResult<Self> {
        let frame = frames::take(columns);
        let options = spec(Task::Inspect, options)?.reading;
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
        sentences(&self.0.skipped_notes(), &Keywords)
    }

    /// The same, and those on cells that cannot be read.
    fn notes(&self) -> PyResult<Vec<String>> {
        let inspection = self.0.inspect(&[]).map_err(exception)?;
        let notes = [
            self.0.skipped_notes(),
            text::inspection::faults(&inspection),
        ];
        Ok(sentences(&notes.concat(), &Keywords))
    }
}

#[pyclass(frozen)]
struct Model(filmfit::Model);

#[pymethods]
impl Model {
    #[staticmethod]
    fn fit(py: Python, table: &Table, options: &str, threads: usize) -> PyResult<Self> {
        let spec = spec(Task::Fit, options)?;
        run(py, threads, |progress| {
            filmfit::fit(&table.0, &spec.columns, &spec.fit, progress).map(Self)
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
        fit_json(&self.0, &Keywords).to_string()
    }

    /// The notes on suspect runs.
    fn cautions(&self) -> Vec<String> {
        sentences(&self.0.cautions(), &Keywords)
    }

    /// The same, and what an exported file lacks.
    fn export_notes(&self) -> Vec<String> {
        sentences(&text::export::notes(&self.0), &Keywords)
    }

    fn text(&self) -> String {
        plain_text(&text::fit::summary(&self.0), &Keywords)
    }

    fn report(&self, py: Python, command: &str) -> PyResult<String> {
        run(py, 0, |_| {
            Report::of_fit(&self.0, command, &Keywords).map(|report| report.html)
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
        let options = spec(Task::Recipe, options)?.recipes;
        let found = run(py, threads, |progress| {
            self.0
                .recipe(&options, candidates.map(|table| &table.0), progress)
        })?;
        Ok((
            frames::give(found.to_frame()),
            sentences(&found.notes, &Keywords),
        ))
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
    fn run(py: Python, table: &Table, options: &str, threads: usize) -> PyResult<Self> {
        let spec = spec(Task::Study, options)?;
        run(py, threads, |progress| {
            filmfit::study(&table.0, &spec.columns, &spec.study, progress).map(Self)
        })
    }

    fn summary(&self) -> String {
        study_json(&self.0, &Keywords).to_string()
    }

    fn text(&self) -> String {
        plain_text(&text::study::summary(&self.0), &Keywords)
    }

    fn report(&self, py: Python, command: &str) -> String {
        py.detach(|| Report::of_study(&self.0, command, &Keywords).html)
    }
}

#[pyfunction]
fn suggest(
    py: Python,
    table: Option<&Table>,
    options: &str,
    candidates: Option<&Table>,
    threads: usize,
) -> PyResult<(Outgoing, Vec<String>)> {
    let spec = spec(Task::Suggest, options)?;
    let table = table.map(|table| &table.0);
    let candidates = candidates.map(|table| &table.0);
    let found = run(py, threads, |progress| {
        filmfit::suggest(table, candidates, &spec, progress)
    })?;
    let notes = sentences(&found.all_notes(), &Keywords);
    Ok((frames::give(found.sheet), notes))
}

/// The responses that a spec for `suggest` names.
#[pyfunction]
fn response_names(options: &str) -> PyResult<Vec<String>> {
    Ok(spec(Task::Suggest, options)?.response_names())
}

/// A task's options as JSON: the key, form, plurality and choices of each.
#[pyfunction]
fn options(task: &str) -> String {
    let named = Task::ALL.into_iter().filter(|known| known.name() == task);
    let fields =
        |option: &Declared| json!([option.key, option.form, option.is_list, option.choices]);
    named
        .flat_map(Task::options)
        .map(fields)
        .collect::<Value>()
        .to_string()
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
    // An error that the package raises itself is about an argument, and says no more.
    let input_error = module.py().get_type::<InputError>();
    input_error.setattr("kind", "option")?;
    input_error.setattr("place", module.py().None())?;
    input_error.setattr("remedies", PyTuple::empty(module.py()))?;
    module.add("InputError", input_error)?;
    module.add_class::<Table>()?;
    module.add_class::<Model>()?;
    module.add_class::<Study>()?;
    module.add_function(wrap_pyfunction!(suggest, module)?)?;
    module.add_function(wrap_pyfunction!(response_names, module)?)?;
    module.add_function(wrap_pyfunction!(options, module)?)?;
    module.add_function(wrap_pyfunction!(save, module)?)?;
    module.add_function(wrap_pyfunction!(command, module)?)
}
