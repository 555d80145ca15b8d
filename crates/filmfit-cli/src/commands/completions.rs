//! `filmfit completions`.

use crate::terminal::Terminal;
use clap::CommandFactory;
use filmfit::Result;

/// Print the script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  filmfit completions bash > ~/.local/share/bash-completion/completions/filmfit"
)]
pub struct Completions {
    /// Your shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut crate::Arguments::command(),
            "filmfit",
            &mut script,
        );
        terminal.write(|out| out.write_all(&script))
    }
}
