//! `filmfit serve`.

use crate::terminal::Terminal;
use filmfit::Result;

/// Do the same work on a page in your browser, on this computer only
#[derive(clap::Args)]
#[command(after_help = "Example:\n  filmfit serve")]
pub struct Serve {
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,
    /// Print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

impl Serve {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        crate::web::serve(self.port, !self.no_open, terminal)
    }
}
