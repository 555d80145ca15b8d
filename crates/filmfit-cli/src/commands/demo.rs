//! `filmfit demo`.

use super::Command;
use crate::Arguments;
use crate::flags::words;
use crate::shell::command_line;
use crate::terminal::Terminal;
use crate::typed::Typed;
use crate::wording::{Flags, fit_json, study_json};
use clap::Parser;
use filmfit::examples::{self, Example};
use filmfit::message::{Message, Topic};
use filmfit::spec::Task;
use filmfit::{Content, Destination, Result};
use filmfit_report::text::{self, Block};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Write three synthetic example tables, and run the paper's study and a fit on one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  filmfit demo")]
pub struct Demo {
    /// The folder for the tables and results
    #[arg(default_value = "filmfit-demo")]
    dir: PathBuf,
}

/// The example's file in `folder`. One that the user has changed is left as it is.
fn write(example: &Example, folder: &Path) -> Result<PathBuf> {
    let path = folder.join(example.file);
    if std::fs::read(&path).is_ok_and(|bytes| bytes == example.csv.as_bytes()) {
        return Ok(path);
    }
    Destination::default(path, None)?.place(example.csv.as_bytes())
}

/// The arguments that run a task on an example, with `more` after them.
fn arguments(task: Task, example: &Example, path: &Path, more: &[&str]) -> Vec<String> {
    let mut spec = example.spec();
    // One flag for all the names is shorter to read.
    for names in [&mut spec.columns.factors, &mut spec.columns.responses] {
        *names = vec![names.join(",")];
    }
    let mut arguments = words(task, &path.display().to_string(), &spec);
    arguments.extend(more.iter().map(|&word| word.to_owned()));
    arguments
}

/// The command that these arguments make, as if they had been typed.
fn parse(arguments: &[String]) -> Result<(Command, Typed)> {
    let words: Vec<OsString> = arguments.iter().map(OsString::from).collect();
    let parsed = Arguments::try_parse_from(std::iter::once("filmfit".into()).chain(words.clone()));
    let parsed = parsed.map_err(|error| Message::new(Topic::Option, error.to_string()))?;
    Ok((parsed.command, Typed::new(&words)))
}

/// A default path beside the table and named after it, so that results of a table that the user has changed are kept too.
fn beside(table: &Path, ending: &str, content: Content) -> Result<String> {
    let stem = table.file_stem().unwrap_or_default().display();
    let file = Destination::default(table.with_file_name(format!("{stem}{ending}")), None)?;
    Ok(file.meant_for(content)?.path().display().to_string())
}

impl Demo {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        filmfit::make_folder(&self.dir)?;
        let written = examples::ALL
            .iter()
            .map(|example| write(example, &self.dir));
        let paths: Vec<PathBuf> = written.collect::<Result<_>>()?;
        let example = &examples::ALL[0];
        let table = &paths[0];
        let model_path = beside(table, "-model.json", Content::Model)?;
        let study_report = beside(table, "-study.html", Content::Report)?;
        let fit_report = beside(table, "-fit.html", Content::Report)?;
        let (study, typed_study) = parse(&arguments(
            Task::Study,
            example,
            table,
            &["--report", &study_report],
        ))?;
        let outputs = ["-o", &model_path, "--report", &fit_report];
        let (fit, typed_fit) = parse(&arguments(Task::Fit, example, table, &outputs))?;
        let (Command::Study(study), Command::Fit(fit)) = (study, fit) else {
            unreachable!("the arguments name these commands")
        };

        let study = study.work(terminal, &typed_study)?;
        let model = fit.work(terminal, &typed_fit)?;
        let result = serde_json::json!({
            "commands": [&typed_study.whole, &typed_fit.whole],
            "study": study_json(&study, &Flags),
            "fit": fit_json(&model, &Flags),
        });
        terminal.show(&result, &[], || {
            let folder = self.dir.display();
            let mut blocks = vec![Block::Line(format!(
                "The example tables in {folder} are synthetic: none of their numbers was measured."
            ))];
            blocks.push(Block::Line(format!("\n$ {}", typed_study.whole)));
            blocks.extend(text::study::summary(&study));
            blocks.push(Block::Line(format!("\n$ {}", typed_fit.whole)));
            blocks.extend(text::fit::summary(&model));
            blocks.push(Block::Heading("Try next".to_owned()));
            blocks.extend(
                next_commands(&model_path, &paths)
                    .into_iter()
                    .map(Block::Line),
            );
            blocks
        })
    }
}

fn next_commands(model: &str, tables: &[PathBuf]) -> Vec<String> {
    let mut commands = vec![
        command_line(["predict", model, "--at", "atmosphere=O2,temperature=550"]),
        command_line([
            "recipe",
            model,
            "--goal",
            "index>=2.0",
            "--goal",
            "thickness=40+-1",
        ]),
    ];
    for (example, path) in examples::ALL.iter().zip(tables).skip(1) {
        commands.push(command_line(arguments(Task::Study, example, path, &[])));
    }
    commands.push(command_line(["serve"]));
    commands
}
