use grn::Result;

use crate::console::print;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grn completions bash > ~/.local/share/bash-completion/completions/grn")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self, mut whole: clap::Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut whole, "grn", &mut script);
        print(String::from_utf8_lossy(&script).trim_end())
    }
}
