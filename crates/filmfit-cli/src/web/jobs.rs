//! Long work, one job at a time, and the command line that would do the same.

use super::session::{Fitted, Job, Loaded, Outcome, Session, refusal};
use super::views;
use super::wording::Fields;
use crate::flags::words;
use crate::shell::command_line;
use filmfit::export::Format;
use filmfit::spec::Task;
use filmfit::table::Dialect;
use filmfit::{Error, Model, Result, Spec};
use filmfit_report::text::{self, choices};
use filmfit_report::{Figure, Report, fragment};
use serde::Deserialize;
use serde_json::Value;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

const MODEL_FILE: &str = "model.json";

/// What the page asks for. `spec` has the task's options, and `model` is the id of the model that the page shows.
#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "snake_case", deny_unknown_fields)]
pub enum Order {
    Fit { spec: Value },
    Study { spec: Value },
    Recipe { model: u64, spec: Value },
    Suggest { spec: Value },
    Workbook { model: u64 },
    Onnx { model: u64 },
}

impl Order {
    fn name(&self) -> &'static str {
        match self {
            Self::Fit { .. } => "fit",
            Self::Study { .. } => "study",
            Self::Recipe { .. } => "recipe",
            Self::Suggest { .. } => "suggest",
            Self::Workbook { .. } => "workbook",
            Self::Onnx { .. } => "onnx",
        }
    }

    /// Starts the job, unless one is running.
    pub fn start(self, session: Arc<Session>) -> Result<()> {
        let job = Arc::new(Job {
            name: self.name(),
            ..Job::default()
        });
        let mut work = session.change();
        if work.job.is_some() {
            return Err(refusal(
                "other work is still running; wait for it, or cancel it",
            ));
        }
        work.job = Some(job.clone());
        work.failure = None;
        drop(work);
        session.clone().pool.spawn(move || {
            let result = catch_unwind(AssertUnwindSafe(|| self.run(&session, &job)));
            let own_fault = || Error::System("filmfit met a fault of its own".to_owned());
            let mut work = session.change();
            work.job = None;
            work.failure = result.map_or_else(|_| Some(own_fault()), Result::err);
        });
        Ok(())
    }

    fn run(self, session: &Session, job: &Job) -> Result<()> {
        let outcome = match self {
            Self::Fit { spec } => return fit(session, &spec, job),
            Self::Study { spec } => study(&*session.table()?, &spec, job),
            Self::Suggest { spec } => suggest(&*session.table()?, &spec, job),
            Self::Recipe { model, spec } => recipe(&session.model(model)?.model, &spec, job),
            Self::Workbook { model } => export(&session.model(model)?.model, "model.xlsx", job),
            Self::Onnx { model } => export(&session.model(model)?.model, "model.onnx", job),
        }?;
        let mut work = session.change();
        let revision = work.revision;
        work.results.insert(
            job.name,
            Outcome {
                revision,
                ..outcome
            },
        );
        Ok(())
    }
}

/// A request's options with the table's own reading, and the arguments that would repeat it.
fn on_table(task: Task, loaded: &Loaded, request: &Value) -> Result<(Spec, Vec<String>)> {
    let mut spec = Spec::from_json(task, request)?;
    if spec.reading != Spec::default().reading {
        return Err(refusal(
            "the table is read already; read it again to change how",
        ));
    }
    spec.reading = loaded.options.clone();
    spec.reading.sheet = loaded.table.source.sheet.clone();
    let arguments = words(task, &loaded.table.source.name, &spec);
    Ok((spec, arguments))
}

fn fit(session: &Session, request: &Value, job: &Job) -> Result<()> {
    let loaded = session.table()?;
    let (spec, mut arguments) = on_table(Task::Fit, &loaded, request)?;
    arguments.extend(["-o", MODEL_FILE].map(str::to_owned));
    let model = filmfit::fit(&loaded.table, &spec.columns, &spec.fit, job)?;
    adopt(session, model, command_line(arguments))
}

/// Keeps a model with its report, and drops what came of the one before.
pub fn adopt(session: &Session, model: Model, command: String) -> Result<()> {
    let report = Report::of_fit(&model, &command, &Fields)?;
    let file = model.to_json();
    let mut work = session.change();
    let id = work.revision;
    let outcome = Outcome {
        command,
        report: Some(Arc::new(report)),
        files: vec![(MODEL_FILE, file.into())],
        revision: id,
        ..Outcome::default()
    };
    work.results.retain(|name, _| *name == "study");
    work.results.insert("fit", outcome);
    work.model = Some(Arc::new(Fitted {
        id,
        view: views::model(&model, id),
        model,
    }));
    Ok(())
}

fn study(loaded: &Loaded, request: &Value, job: &Job) -> Result<Outcome> {
    let (spec, arguments) = on_table(Task::Study, loaded, request)?;
    let study = filmfit::study(&loaded.table, &spec.columns, &spec.study, job)?;
    let command = command_line(arguments);
    Ok(Outcome {
        report: Some(Arc::new(Report::of_study(&study, &command, &Fields))),
        command,
        ..Outcome::default()
    })
}

fn suggest(loaded: &Loaded, request: &Value, job: &Job) -> Result<Outcome> {
    let (spec, arguments) = on_table(Task::Suggest, loaded, request)?;
    let suggestions = filmfit::suggest(Some(&loaded.table), None, &spec, job)?;
    let dialect = loaded.table.dialect_for_results();
    let mut files = Vec::new();
    for name in ["next-runs.xlsx", "next-runs.csv"] {
        let bytes = suggestions.sheet.to_bytes(Path::new(name), &dialect)?;
        files.push((name, bytes.into()));
    }
    Ok(Outcome {
        command: command_line(arguments),
        summary: fragment(&choices::next_runs(&suggestions), None, &Fields),
        files,
        ..Outcome::default()
    })
}

fn recipe(model: &Model, request: &Value, job: &Job) -> Result<Outcome> {
    let spec = Spec::from_json(Task::Recipe, request)?;
    let found = model.recipe(&spec.recipes, None, job)?;
    Ok(Outcome {
        command: command_line(words(Task::Recipe, MODEL_FILE, &spec)),
        summary: fragment(
            &choices::recipes(&found),
            Figure::of_window(&found),
            &Fields,
        ),
        recipes: found
            .predictions
            .recipes
            .iter()
            .map(<[f64]>::to_vec)
            .collect(),
        ..Outcome::default()
    })
}

fn export(model: &Model, name: &'static str, job: &Job) -> Result<Outcome> {
    let export = model.export(Format::of(Path::new(name))?, job)?;
    Ok(Outcome {
        command: command_line(["export", MODEL_FILE, "-o", name]),
        summary: fragment(&text::export::summary(model, &export), None, &Fields),
        files: vec![(name, export.bytes.into())],
        ..Outcome::default()
    })
}

/// Every file of every figure of a report, in one archive.
pub fn zipped_figures(report: &Report, dialect: &Dialect) -> Result<Vec<u8>> {
    let fault = |error: zip::result::ZipError| Error::System(error.to_string());
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for figure in &report.figures {
        for (name, bytes) in figure.files(dialect)? {
            archive
                .start_file(name, zip::write::SimpleFileOptions::default())
                .map_err(fault)?;
            std::io::Write::write_all(&mut archive, &bytes).map_err(|error| fault(error.into()))?;
        }
    }
    Ok(archive.finish().map_err(fault)?.into_inner())
}
