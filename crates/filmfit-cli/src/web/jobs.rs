//! Long work, one job at a time, and the command line that would do the same.

use super::session::{Fitted, Job, Loaded, Outcome, Session};
use super::views;
use crate::flags::command_line;
use filmfit::export::Format;
use filmfit::suggest::SpaceSettings;
use filmfit::table::{Dialect, RowSet};
use filmfit::{
    Error, FitSettings, Kind, Model, RecipeSettings, Result, Selection, StudySettings,
    SuggestSettings,
};
use filmfit_report::text::{Block, choices};
use filmfit_report::{Figure, Report, fragment};
use itertools::Itertools;
use serde::Deserialize;
use std::path::Path;
use std::sync::Arc;

const MODEL_FILE: &str = "model.json";

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "snake_case")]
pub enum Order {
    Fit {
        selection: Selection,
        kind: Kind,
    },
    Study {
        selection: Selection,
    },
    Recipe {
        model: u64,
        settings: RecipeSettings,
    },
    Suggest {
        selection: Selection,
        settings: SuggestSettings,
    },
    Workbook {
        model: u64,
    },
    Onnx {
        model: u64,
    },
}

fn flagged<'a>(
    flag: &'a str,
    values: impl IntoIterator<Item = &'a String> + 'a,
) -> impl Iterator<Item = String> + 'a {
    values.into_iter().flat_map(move |value| {
        if value.starts_with('-') {
            vec![format!("{flag}={value}")]
        } else {
            vec![flag.to_owned(), value.clone()]
        }
    })
}

fn table_words(command: &str, loaded: &Loaded, selection: &Selection) -> Vec<String> {
    let (options, source) = (&loaded.options, &loaded.table.source);
    let decimal = options
        .decimal_comma
        .map(|comma| if comma { "comma" } else { "point" }.to_owned());
    let rows = |rows: &RowSet| (!rows.is_empty()).then(|| rows.to_string());
    let reading = [
        ("--sheet", &source.sheet),
        ("--cells", &options.cells),
        ("--encoding", &options.encoding),
        ("--decimal", &decimal),
        ("--exclude", &rows(&options.exclude)),
        ("--include", &rows(&options.include)),
        ("--group", &selection.group),
    ];
    let lists = [
        ("-x", &selection.factors),
        ("-y", &selection.responses),
        ("--categorical", &selection.categorical),
        ("--treat", &options.treat),
    ];
    let flags = lists
        .into_iter()
        .flat_map(|(flag, values)| flagged(flag, values))
        .chain(
            reading
                .into_iter()
                .flat_map(|(flag, value)| flagged(flag, value)),
        );
    [command.to_owned(), source.name.clone()]
        .into_iter()
        .chain(flags)
        .collect()
}

fn goal_words(goals: &[String], space: &SpaceSettings, count: Option<usize>) -> Vec<String> {
    let count = Vec::from_iter(count.map(|count| count.to_string()));
    let lists = [
        ("--goal", goals),
        ("--range", &space.ranges),
        ("--fix", &space.fix),
        ("--require", &space.require),
        ("--same", &space.same),
        ("--count", &count),
    ];
    lists
        .into_iter()
        .flat_map(|(flag, values)| flagged(flag, values))
        .collect()
}

/// Keeps a model with its report, and drops what came of the one before.
pub fn adopt(session: &Session, model: Model, command: String) -> Result<()> {
    let (report, file) = (Report::of_fit(&model, &command)?, model.to_json());
    let mut work = session.change();
    let id = work.revision;
    work.results.retain(|name, _| *name == "study");
    work.results.insert(
        "fit",
        Outcome {
            command,
            report: Some(Arc::new(report)),
            files: vec![(MODEL_FILE, file.into())],
            revision: id,
            ..Outcome::default()
        },
    );
    work.model = Some(Arc::new(Fitted {
        id,
        view: views::model(&model, id),
        model,
    }));
    Ok(())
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
            return Err(Error::Input(
                "other work is still running; wait for it, or cancel it".to_owned(),
            ));
        }
        (work.job, work.failure) = (Some(job.clone()), None);
        drop(work);
        session.clone().pool.spawn(move || {
            let result =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.run(&session, &job)));
            let mut work = session.change();
            work.job = None;
            match result
                .unwrap_or_else(|_| Err(Error::System("filmfit met a fault of its own".to_owned())))
            {
                Ok(outcome) => {
                    let revision = work.revision;
                    work.results.extend(outcome.map(|outcome| {
                        (
                            job.name,
                            Outcome {
                                revision,
                                ..outcome
                            },
                        )
                    }));
                }
                Err(error) => work.failure = Some(error.to_string()),
            }
        });
        Ok(())
    }

    fn run(self, session: &Session, job: &Job) -> Result<Option<Outcome>> {
        let export = |model: u64, name: &'static str| {
            let export = session
                .model(model)?
                .model
                .export(Format::of(Path::new(name))?, job)?;
            let summary = fragment(
                &export
                    .responses
                    .iter()
                    .map(|response| Block::Line(response.statement()))
                    .collect_vec(),
                None,
            );
            Ok(Outcome {
                command: command_line(["export", MODEL_FILE, "-o", name]),
                summary,
                files: vec![(name, export.bytes.into())],
                ..Outcome::default()
            })
        };
        Ok(Some(match self {
            Self::Fit { selection, kind } => {
                let loaded = session.table()?;
                let model = filmfit::fit(
                    &loaded.table,
                    &selection,
                    &FitSettings {
                        model: kind,
                        ..FitSettings::default()
                    },
                    job,
                )?;
                let more = ["--model", kind.name(), "-o", MODEL_FILE].map(str::to_owned);
                return adopt(
                    session,
                    model,
                    command_line(
                        table_words("fit", &loaded, &selection)
                            .into_iter()
                            .chain(more),
                    ),
                )
                .map(|()| None);
            }
            Self::Study { selection } => {
                let loaded = session.table()?;
                let (study, command) = (
                    filmfit::study(&loaded.table, &selection, &StudySettings::default(), job)?,
                    command_line(table_words("study", &loaded, &selection)),
                );
                Outcome {
                    report: Some(Arc::new(Report::of_study(&study, &command))),
                    command,
                    ..Outcome::default()
                }
            }
            Self::Recipe { model, settings } => {
                let found = session.model(model)?.model.recipe(&settings, None, job)?;
                let words =
                    ["recipe", MODEL_FILE]
                        .map(str::to_owned)
                        .into_iter()
                        .chain(goal_words(
                            &settings.goals,
                            &settings.space,
                            Some(settings.count),
                        ));
                let (summary, recipes) = (
                    fragment(&choices::recipes(&found), Figure::of_window(&found)),
                    found
                        .predictions
                        .recipes
                        .iter()
                        .map(<[f64]>::to_vec)
                        .collect(),
                );
                Outcome {
                    command: command_line(words),
                    summary,
                    recipes,
                    ..Outcome::default()
                }
            }
            Self::Suggest {
                selection,
                settings,
            } => {
                let loaded = session.table()?;
                let found =
                    filmfit::suggest(Some(&loaded.table), &selection, None, &settings, job)?;
                let words = table_words("suggest", &loaded, &selection)
                    .into_iter()
                    .chain(goal_words(&settings.goals, &settings.space, settings.count));
                let sheet = |name: &'static str| {
                    Ok::<_, Error>((
                        name,
                        found
                            .sheet
                            .to_bytes(Path::new(name), &loaded.table.dialect_for_results())?
                            .into(),
                    ))
                };
                let (summary, files) = (
                    fragment(&choices::next_runs(&found), None),
                    vec![sheet("next-runs.xlsx")?, sheet("next-runs.csv")?],
                );
                Outcome {
                    command: command_line(words),
                    summary,
                    files,
                    ..Outcome::default()
                }
            }
            Self::Workbook { model } => export(model, "model.xlsx")?,
            Self::Onnx { model } => export(model, "model.onnx")?,
        }))
    }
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
