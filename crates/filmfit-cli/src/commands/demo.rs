//! `filmfit demo`.

use super::Command;
use crate::Arguments;
use crate::flags::command_line;
use crate::terminal::Terminal;
use crate::typed::Typed;
use clap::Parser;
use filmfit::examples::{self, Example};
use filmfit::{Content, Destination, Error, Result};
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

fn words(command: &str, example: &Example, path: &Path, more: &[&str]) -> Vec<String> {
    let (path, factors, responses) = (
        path.display().to_string(),
        example.factors.join(","),
        example.responses.join(","),
    );
    [command, &path, "-x", &factors, "-y", &responses]
        .iter()
        .chain(more)
        .map(|&word| word.to_owned())
        .collect()
}

fn parse(words: &[String]) -> Result<Command> {
    let parsed = Arguments::try_parse_from(
        ["filmfit"]
            .into_iter()
            .chain(words.iter().map(String::as_str)),
    );
    parsed
        .map(|arguments| arguments.command)
        .map_err(|error| Error::Input(error.to_string()))
}

impl Demo {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        filmfit::make_folder(&self.dir)?;
        let paths: Vec<PathBuf> = examples::ALL
            .iter()
            .map(|example| write(example, &self.dir))
            .collect::<Result<_>>()?;
        let studies: Vec<_> = examples::ALL
            .iter()
            .zip(&paths)
            .map(|(example, path)| words("study", example, path, example.study_flags))
            .collect();
        // Named after the table, so that results of one that the user has changed are kept too.
        let stem = paths[0].file_stem().unwrap_or_default().display();
        let beside = |ending: &str, content: Content| {
            Destination::default(self.dir.join(format!("{stem}{ending}")), None)?
                .meant_for(content)
                .map(|file| file.path().display().to_string())
        };
        let model_path = beside("-model.json", Content::Model)?;
        let study = words(
            "study",
            &examples::ANNEALING,
            &paths[0],
            &["--report", &beside("-study.html", Content::Report)?],
        );
        let fit = words(
            "fit",
            &examples::ANNEALING,
            &paths[0],
            &[
                "-o",
                &model_path,
                "--report",
                &beside("-fit.html", Content::Report)?,
            ],
        );
        let typed = [&study, &fit]
            .map(|words| Typed::new(&words.iter().map(OsString::from).collect::<Vec<_>>()));
        let commands = typed.each_ref().map(|typed| &typed.whole);
        let (Command::Study(study), Command::Fit(fit)) = (parse(&study)?, parse(&fit)?) else {
            unreachable!("the words name these commands")
        };
        let (study, model) = (
            study.work(terminal, &typed[0])?,
            fit.work(terminal, &typed[1])?,
        );
        let predict = [
            "predict",
            &model_path,
            "--at",
            "atmosphere=O2,temperature=550",
        ];
        terminal.show(
            &serde_json::json!({ "commands": commands, "study": study, "fit": model.summary() }),
            &[],
            || {
                let synthetic = format!(
                    "The example tables in {} are synthetic: none of their numbers was measured.",
                    self.dir.display()
                );
                let mut blocks = vec![
                    Block::Line(synthetic),
                    Block::Line(format!("\n$ {}", commands[0])),
                ];
                blocks.extend(text::study::summary(&study));
                blocks.push(Block::Line(format!("\n$ {}", commands[1])));
                blocks.extend(text::fit::summary(&model));
                blocks.push(Block::Heading("Try next".to_owned()));
                blocks.extend(
                    [
                        command_line(predict),
                        command_line([
                            "recipe",
                            &model_path,
                            "--goal",
                            "index>=2.0",
                            "--goal",
                            "thickness=40+-1",
                        ]),
                    ]
                    .into_iter()
                    .chain(studies[1..].iter().map(command_line))
                    .map(Block::Line),
                );
                blocks.push(Block::Line(command_line(["serve"])));
                blocks
            },
        )
    }
}
