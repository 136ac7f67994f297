use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use grn::Result;
use grn_io::Error;

use crate::console::print;

/// Write a config to start from, which runs on simulated data
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grn init demo\n  grn run demo/grn.toml")]
pub struct Args {
    /// The folder for grn.toml
    #[arg(default_value = ".")]
    dir: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let path = self.dir.join("grn.toml");
        fs::create_dir_all(&self.dir).map_err(Error::cannot("create", &self.dir))?;
        if path.exists() {
            return Err(Error::new(&path, "it exists already, and is left alone. Name another folder").into());
        }
        let written = File::create_new(&path).and_then(|mut file| file.write_all(include_bytes!("../../starter.toml")));
        written.map_err(Error::cannot("write", &path))?;
        print(format!("Wrote {0}. Run it with:\n  grn run {0}", path.display()))
    }
}
