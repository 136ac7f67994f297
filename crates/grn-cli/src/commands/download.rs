//! The only part of grn that touches the network.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

use grn_core::text::count;
use grn_io::checksum;
use grn_io::config::Download;
use grn_io::read::limits::TEXT_BYTES;

use super::Session;
use crate::engine::Study;
use crate::{Error, Result};

/// Fetch the files that a config gives addresses for, and check them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grn download configs/suites/dream4.toml --data-dir data")]
pub struct Args {
    /// A TOML file
    config: PathBuf,
    /// The folder to fill [default: that of the config]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
}

impl Args {
    pub fn run(self, session: &Session) -> Result<()> {
        let study = Study::open(session, &self.config, self.data_dir.as_deref(), None, &[])?;
        let timeouts = ureq::Agent::config_builder()
            .timeout_connect(Some(Duration::from_secs(30)))
            .timeout_recv_response(Some(Duration::from_secs(120)));
        let mut fetcher = Fetcher { agent: timeouts.build().into(), fetched: HashMap::new() };
        let mut downloads: Vec<&Download> = study.plan.datasets.iter().flat_map(|dataset| &dataset.downloads).collect();
        downloads.sort_by_key(|download| &download.path);
        downloads.dedup_by_key(|download| (&download.path, &download.sha256));
        let outcomes: Vec<_> = downloads
            .iter()
            .map(|download| fetcher.provide(download).inspect_err(|error| tracing::error!("{error}")))
            .collect();
        let tally = |fetched: bool| outcomes.iter().filter(|outcome| **outcome == Ok(fetched)).count();
        session.print(format!("Fetched and checked {}; {} already there", count(tally(true), "file"), tally(false)))?;
        for path in study.plan.datasets.iter().flat_map(|dataset| dataset.source.paths()) {
            if !path.exists() && downloads.iter().all(|download| download.path != path) {
                session.observer.notice(format!("{} is missing, and the config gives no `url` for it", path.display()));
            }
        }
        match outcomes.iter().filter(|outcome| outcome.is_err()).count() {
            0 => Ok(()),
            failed => Err(Error::Failed(format!("{} could not be provided", count(failed, "file")))),
        }
    }
}

struct Fetcher {
    agent: ureq::Agent,
    /// By address, so that an archive is fetched once for all its members.
    fetched: HashMap<String, File>,
}

impl Fetcher {
    /// Whether the file had to be fetched.
    fn provide(&mut self, download: &Download) -> grn_io::Result<bool> {
        let Download { path, url, sha256, .. } = download;
        let refuse = |problem: String| grn_io::Error::new(path, problem);
        if path.exists() {
            let problem = "it exists with another checksum than the config gives, and is left alone. Move it away to fetch it again";
            return if checksum(path)? == *sha256 { Ok(false) } else { Err(refuse(problem.into())) };
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder).map_err(grn_io::Error::cannot("create", folder))?;
        let staged = tempfile::Builder::new().prefix(".grn-download").make_in(folder, |path| File::create_new(path));
        let mut staged = staged.map_err(grn_io::Error::cannot("write", path))?;
        self.copy(download, staged.as_file_mut()).map_err(|cause| refuse(format!("cannot fetch {url}: {cause}")))?;
        let found = checksum(staged.path())?;
        if found != *sha256 {
            return Err(refuse(format!(
                "the file at {url} has the checksum {found}, not the config's sha256 {sha256}. It was not kept"
            )));
        }
        staged.persist_noclobber(path).map_err(grn_io::Error::cannot("write", path))?;
        Ok(true)
    }

    fn copy(&mut self, Download { url, member, .. }: &Download, to: &mut File) -> io::Result<u64> {
        if !self.fetched.contains_key(url) {
            tracing::info!("fetching {url}");
            let mut file = tempfile::tempfile()?;
            let response = self.agent.get(url.replace(' ', "%20")).call().map_err(io::Error::other)?;
            io::copy(&mut response.into_body().into_reader().take(TEXT_BYTES), &mut file)?;
            self.fetched.insert(url.clone(), file);
        }
        let mut file = &self.fetched[url];
        file.rewind()?;
        let Some(member) = member else { return io::copy(&mut file, to) };
        let mut archive = zip::ZipArchive::new(file)?;
        let content =
            archive.by_name(member).map_err(|cause| io::Error::other(format!("member `{member}`: {cause}")))?;
        io::copy(&mut content.take(TEXT_BYTES), to)
    }
}
