//! The only part of grn that touches the network.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use grn_core::Observer;
use grn_io::checksum;
use grn_io::config::Download;
use grn_io::read::limits::TEXT_BYTES;
use ureq::tls::{PemItem, RootCerts, TlsConfig};

use crate::{Error, Result, Study};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// A server that sends nothing for this long has stalled.
const SILENCE: Duration = Duration::from_secs(30);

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
    pub fn download(&self) -> Result<Downloaded> {
        let mut downloads: Vec<&Download> = self.plan.datasets.iter().flat_map(|dataset| &dataset.downloads).collect();
        downloads.sort_by_key(|download| &download.path);
        downloads.dedup_by_key(|download| (&download.path, &download.sha256));
        let (mut fetcher, mut downloaded) = (Fetcher::new(&*self.engine.observer, SILENCE)?, Downloaded::default());
        for download in &downloads {
            match fetcher.provide(download) {
                Ok(true) => downloaded.fetched += 1,
                Ok(false) => downloaded.present += 1,
                Err(_) if self.engine.observer.interrupted() => return Err(Error::Interrupted),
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
        Ok(downloaded)
    }
}

struct Fetcher<'a> {
    observer: &'a dyn Observer,
    agent: ureq::Agent,
    /// By address, so that an archive is fetched once for all its members.
    fetched: HashMap<String, File>,
}

impl<'a> Fetcher<'a> {
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, which public, checksummed files can do without"
    )]
    fn new(observer: &'a dyn Observer, silence: Duration) -> grn_io::Result<Self> {
        let tls =
            TlsConfig::builder().unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
        let config = ureq::Agent::config_builder()
            .tls_config(tls.root_certs(trusted_roots()?).build())
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(silence));
        Ok(Self { observer, agent: config.build().into(), fetched: HashMap::new() })
    }

    /// Whether the file had to be fetched.
    fn provide(&mut self, download: &Download) -> grn_io::Result<bool> {
        let Download { path, url, sha256, .. } = download;
        let refuse = |problem: String| grn_io::Error::new(path, problem);
        if path.exists() {
            let problem = "it exists with another checksum than the config gives, and is left alone. Move it away to fetch it again";
            return if checksum(path)? == *sha256 { Ok(false) } else { Err(refuse(problem.into())) };
        }
        let failed = |cause: io::Error| refuse(format!("cannot fetch {url}: {cause}"));
        self.fetch(url).map_err(failed)?;
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder).map_err(grn_io::Error::cannot("create", folder))?;
        let staged = tempfile::Builder::new().prefix(".grn-download").make_in(folder, |path| File::create_new(path));
        let mut staged = staged.map_err(grn_io::Error::cannot("write", path))?;
        self.unpack(download, staged.as_file_mut()).map_err(failed)?;
        let found = checksum(staged.path())?;
        if found != *sha256 {
            return Err(refuse(format!(
                "the file at {url} has the checksum {found}, not the config's sha256 {sha256}. It was not kept"
            )));
        }
        staged.persist_noclobber(path).map_err(grn_io::Error::cannot("write", path))?;
        Ok(true)
    }

    /// Into a file without a name, of which nothing is left however the process ends.
    fn fetch(&mut self, url: &str) -> io::Result<()> {
        if !self.fetched.contains_key(url) {
            tracing::info!("fetching {url}");
            let mut file = tempfile::tempfile()?;
            let response = self.agent.get(url.replace(' ', "%20")).call().map_err(io::Error::other)?;
            self.copy(response.into_body().into_reader(), &mut file)?;
            self.fetched.insert(url.into(), file);
        }
        Ok(())
    }

    fn unpack(&self, Download { url, member, .. }: &Download, to: &mut File) -> io::Result<()> {
        let mut file = &self.fetched[url];
        file.rewind()?;
        let Some(member) = member else { return self.copy(file, to) };
        let mut archive = zip::ZipArchive::new(file)?;
        let content =
            archive.by_name(member).map_err(|cause| io::Error::other(format!("member `{member}`: {cause}")))?;
        self.copy(content, to)
    }

    fn copy(&self, from: impl Read, to: &mut impl Write) -> io::Result<()> {
        const PIECE: u64 = 1 << 16;
        let mut from = from.take(TEXT_BYTES);
        while io::copy(&mut from.by_ref().take(PIECE), to)? > 0 {
            if self.observer.interrupted() {
                return Err(io::Error::other("interrupted"));
            }
        }
        Ok(())
    }
}

/// The authorities in `SSL_CERT_FILE`, as behind an institute's proxy; or else Mozilla's.
fn trusted_roots() -> grn_io::Result<RootCerts> {
    let Some(path) = std::env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty()) else {
        return Ok(RootCerts::WebPki);
    };
    let refuse = |cause: &dyn std::fmt::Display| {
        grn_io::Error::new(path.as_ref(), format!("SSL_CERT_FILE names it, and {cause}"))
    };
    let text = fs::read(&path).map_err(|cause| refuse(&format!("it cannot be read: {cause}")))?;
    let certificates = ureq::tls::parse_pem(&text).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    match certificates.collect::<Vec<_>>() {
        none if none.is_empty() => Err(refuse(&"it holds no PEM certificate")),
        certificates => Ok(RootCerts::new_with_certs(&certificates)),
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_stalled_body_is_given_up() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/stalls", listener.local_addr().unwrap());
        let server = std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nthe start").unwrap();
            stream
        });
        let error = Fetcher::new(&grn_core::Silent, Duration::from_millis(200)).unwrap().fetch(&url).unwrap_err();
        assert!(error.to_string().contains("timeout"), "{error}");
        drop(server);
    }
}
