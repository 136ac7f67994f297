//! The only part of grn that touches the network.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;
use std::time::Duration;

use grn_io::checksum;
use grn_io::config::Download;
use grn_io::read::limits::TEXT_BYTES;
use ureq::tls::TlsConfig;

use crate::Study;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(120);

/// What became of the files that a config gives addresses for.
#[derive(Debug, Default)]
pub struct Downloaded {
    /// The number that were fetched and checked.
    pub fetched: usize,
    /// The number that were there already.
    pub present: usize,
    /// Why each of the others could not be provided.
    pub failures: Vec<grn_io::Error>,
}

impl Study {
    /// Fetches each file that has a `url` and is not there yet, and checks it. No file is replaced.
    pub fn download(&self) -> Downloaded {
        let mut downloads: Vec<&Download> = self.plan.datasets.iter().flat_map(|dataset| &dataset.downloads).collect();
        downloads.sort_by_key(|download| &download.path);
        downloads.dedup_by_key(|download| (&download.path, &download.sha256));
        let (mut fetcher, mut downloaded) = (Fetcher::new(), Downloaded::default());
        for download in &downloads {
            match fetcher.provide(download) {
                Ok(true) => downloaded.fetched += 1,
                Ok(false) => downloaded.present += 1,
                Err(error) => downloaded.failures.push(error),
            }
        }
        for path in self.plan.datasets.iter().flat_map(|dataset| dataset.source.paths()) {
            if !path.exists() && downloads.iter().all(|download| download.path != path) {
                self.engine
                    .observer
                    .notice(format!("{} is missing, and the config gives no `url` for it", path.display()));
            }
        }
        downloaded
    }
}

struct Fetcher {
    agent: ureq::Agent,
    /// By address, so that an archive is fetched once for all its members.
    fetched: HashMap<String, File>,
}

impl Fetcher {
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, which public, checksummed files can do without"
    )]
    fn new() -> Self {
        let tls =
            TlsConfig::builder().unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_recv_response(Some(RESPONSE_TIMEOUT));
        Self { agent: config.build().into(), fetched: HashMap::new() }
    }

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
