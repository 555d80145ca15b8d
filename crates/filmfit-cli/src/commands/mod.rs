//! One file for each command: its flags, and the calls that they make.

mod completions;
mod demo;
mod export;
mod fit;
mod inspect;
mod predict;
mod recipe;
mod serve;
mod study;
mod suggest;

use crate::terminal::Terminal;
use crate::typed::Typed;
use filmfit::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Demo(demo::Demo),
    Inspect(inspect::Inspect),
    Study(study::Study),
    Fit(fit::Fit),
    Predict(predict::Predict),
    Recipe(recipe::Recipe),
    Suggest(suggest::Suggest),
    Export(export::Export),
    Serve(serve::Serve),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, terminal: &Terminal, typed: &Typed) -> Result<()> {
        match self {
            Self::Demo(command) => command.run(terminal),
            Self::Inspect(command) => command.run(terminal),
            Self::Study(command) => command.run(terminal, typed),
            Self::Fit(command) => command.run(terminal, typed),
            Self::Recipe(command) => command.run(terminal),
            Self::Suggest(command) => command.run(terminal, typed),
            Self::Export(command) => command.run(terminal),
            Self::Serve(command) => command.run(terminal),
            Self::Completions(command) => command.run(terminal),
            Self::Predict(command) => command.run(terminal),
        }
    }
}
