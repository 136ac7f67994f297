use clap::CommandFactory;

use super::Session;
use crate::Result;
use crate::args::Cli;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grn completions bash > ~/.local/share/bash-completion/completions/grn")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "grn", &mut script);
        session.print(String::from_utf8_lossy(&script).trim_end())
    }
}
