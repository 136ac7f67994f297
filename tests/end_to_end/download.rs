use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use grn_io::checksum_of;

use crate::support::{Scratch, assert_has};

const DATA: &str = "gene,a,b,c\nx,1.5,2,3\ny,2,1,5\nz,0,1,0.5\n";
const GOLD: &str = "x\ty\n";

/// Serves `/data.csv` and `/all.zip` on loopback. Gives its address, and its count of requests.
fn serve() -> (String, Arc<AtomicUsize>) {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("in side/gold.tsv", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(GOLD.as_bytes()).unwrap();
    let archive = archive.finish().unwrap().into_inner();
    let (listener, requests) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicUsize::new(0)));
    let handles = (format!("http://{}", listener.local_addr().unwrap()), requests.clone());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten().take(20) {
            let head: Vec<String> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            requests.fetch_add(1, Ordering::SeqCst);
            let (status, body) = match head[0].split(' ').nth(1) {
                Some("/data.csv") => ("200 OK", DATA.as_bytes()),
                Some("/all.zip") => ("200 OK", &archive[..]),
                _ => ("404 Not Found", &b""[..]),
            };
            write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len()).unwrap();
            stream.write_all(body).unwrap();
        }
    });
    handles
}

fn config(server: &str) -> String {
    let [data, gold] = [DATA, GOLD].map(|text| checksum_of(text.as_bytes()));
    format!(
        "[[dataset]]\nexpression = \"set/data.csv\"\nurl = \"{server}/data.csv\"\nsha256 = \"{data}\"\n\
         gold = {{ path = \"gold.tsv\", url = \"{server}/all.zip\", member = \"in side/gold.tsv\", sha256 = \"{gold}\" }}\n\
         [[learner]]\nkind = \"correlation\"\n"
    )
}

#[test]
fn fills_the_data_folder_once_and_only_when_asked() {
    let ((server, requests), scratch) = (serve(), Scratch::new());
    scratch.write("c.toml", config(&server)).fails("run c.toml --data-dir data", 1, &["grn download"]);
    assert_eq!(requests.load(Ordering::SeqCst), 0);
    scratch.ok("download c.toml --data-dir data");
    assert_eq!([scratch.read("data/set/data.csv"), scratch.read("data/gold.tsv")], [DATA, GOLD]);
    assert_has(&scratch.ok("download c.toml --data-dir data").stdout, &["2 already there"]);
    scratch.ok("run c.toml --data-dir data");
    assert_eq!(requests.load(Ordering::SeqCst), 2);
    scratch.write("data/gold.tsv", "mine").fails("download c.toml --data-dir data", 1, &["left alone"]);
    assert_eq!(scratch.read("data/gold.tsv"), "mine");
}

#[test]
fn keeps_nothing_that_is_wrong() {
    let (server, _) = serve();
    for (from, to, phrase) in [
        ("/data.csv\"\nsha", "/all.zip\"\nsha", "checksum"),
        ("/data.csv\"\nsha", "/gone\"\nsha", "404"),
        ("set/data.csv", "../data.csv", "within the data folder"),
    ] {
        let scratch = Scratch::new();
        scratch.write("c.toml", config(&server).replace(from, to)).fails(
            "download c.toml --data-dir data",
            1,
            &[phrase],
        );
        assert!(
            std::fs::read_dir(scratch.path("data/set")).map_or(0, Iterator::count) == 0
                && !scratch.path("data.csv").exists()
        );
    }
}

#[test]
fn trusts_the_certificates_that_the_environment_names() {
    let ((server, _), scratch) = (serve(), Scratch::new());
    let output =
        scratch.write("c.toml", config(&server)).command("download c.toml").env("SSL_CERT_FILE", "c.toml").output();
    assert_has(&String::from_utf8_lossy(&output.unwrap().stderr), &["SSL_CERT_FILE", "no PEM certificate"]);
}
