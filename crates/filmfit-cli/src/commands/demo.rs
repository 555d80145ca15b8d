//! `filmfit demo`.

use super::Command;
use crate::Arguments;
use crate::flags::command_line;
use crate::terminal::Terminal;
use clap::Parser;
use filmfit::examples::{self, Example};
use filmfit::{Destination, Error, Result};
use filmfit_report::text::{self, Block};
use std::path::{Path, PathBuf};

/// Write three synthetic example tables, and run the paper's study on one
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
    let file = Destination::default(path, &[])?;
    file.save(example.csv.as_bytes())?;
    Ok(file.path().to_owned())
}

fn words(command: &str, example: &Example, path: &Path, more: &[&str]) -> Vec<String> {
    let (path, factors, responses) =
        (path.display().to_string(), example.factors.join(","), example.responses.join(","));
    [command, &path, "-x", &factors, "-y", &responses].iter().chain(more).map(|&word| word.to_owned()).collect()
}

fn parse(words: &[String]) -> Result<Command> {
    let parsed = Arguments::try_parse_from(["filmfit"].into_iter().chain(words.iter().map(String::as_str)));
    parsed.map(|arguments| arguments.command).map_err(|error| Error::Input(error.to_string()))
}

impl Demo {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        std::fs::create_dir_all(&self.dir)
            .map_err(|error| Error::System(format!("cannot make {}: {error}", self.dir.display())))?;
        let paths: Vec<PathBuf> =
            examples::ALL.iter().map(|example| write(example, &self.dir)).collect::<Result<_>>()?;
        let studies: Vec<_> = examples::ALL
            .iter()
            .zip(&paths)
            .map(|(example, path)| words("study", example, path, example.study_flags))
            .collect();
        let typed = command_line(&studies[0]);
        let Command::Study(command) = parse(&studies[0])? else { unreachable!("the words start with study") };
        let study = command.work(terminal, &typed)?;
        terminal.show(&serde_json::json!({ "commands": [&typed], "study": study }), &[], || {
            let mut blocks = vec![Block::Line(format!(
                "The example tables in {} are synthetic: none of their numbers was measured.\n\n$ {typed}",
                self.dir.display()
            ))];
            blocks.extend(text::study::summary(&study));
            blocks.push(Block::Heading("Try next".to_owned()));
            blocks.extend(studies[1..].iter().map(|words| Block::Line(command_line(words))));
            blocks
        })
    }
}
