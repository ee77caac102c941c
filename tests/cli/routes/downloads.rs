//! Resuming downloads, and what slow readers and opt-outs do to them.

use std::io::{Read, Write};
use std::net::TcpStream;

use reqwest::Method;
use testweb::Site;

use crate::support::{Answer, Served, Survey, two_weeks, wait_for};

const DOMAINS: &str = "/api/v1/scans/2/downloads/domains.csv";
const STUDY: &str = "/api/v1/study.zip";
const LARGE: &str = "/api/v1/scans/1/downloads/domains.jsonl";

impl Served {
    fn get_with(&self, path: &str, headers: &[(&str, &str)]) -> Answer {
        let request = self.request(Method::GET, path);
        self.send(headers.iter().fold(request, |request, (name, value)| request.header(*name, *value)))
    }

    /// Reads only the status of the large download, and leaves the rest waiting.
    fn begin_slowly(&self, client: u32) -> (String, TcpStream) {
        let mut socket = TcpStream::connect(self.origin.trim_start_matches("http://")).unwrap();
        write!(socket, "GET {LARGE} HTTP/1.0\r\nX-Forwarded-For: 192.0.2.{client}\r\n\r\n").unwrap();
        let mut status = [0; 12];
        socket.read_exact(&mut status).unwrap();
        (String::from_utf8_lossy(&status[9..]).into_owned(), socket)
    }
}

/// A scan whose JSON Lines are far more than a socket's buffers hold.
fn large(flags: &[&str]) -> Served {
    let survey = Survey::of([Site::new("plain.test")]);
    survey.scan(&[]);
    survey.sql(
        "INSERT INTO targets (name, tld) SELECT repeat(repeat('a', 50) || '.', 4) || n || '.test', 'test'
         FROM generate_series(1, 30000) n;
         INSERT INTO results (checked_at, scan_id, target_id, report_id, cohort_id)
         SELECT checked_at, scan_id, id, report_id, cohort_id FROM results, targets WHERE id <> target_id",
    );
    Served::start(survey, &[&["--no-worker", "--api-rate", "1000", "--trusted-proxy", "127.0.0.1"], flags].concat())
}

fn rest_of(mut socket: TcpStream) -> Vec<u8> {
    let mut bytes = Vec::new();
    socket.read_to_end(&mut bytes).ok();
    bytes.split_off(bytes.windows(4).position(|four| four == b"\r\n\r\n").unwrap() + 4)
}

#[test]
fn a_download_resumes_on_another_server_but_not_after_an_opt_out() {
    let first = Served::start(two_weeks(), &[]);
    let wholes = [DOMAINS, "/api/v1/scans/2/downloads/skills.parquet", STUDY].map(|path| (path, first.get(path)));
    let site = Served::start(first.survey, &[]);
    for (path, whole) in &wholes {
        let (tag, length) = (whole.header("etag"), whole.body.len());
        let rest = site.get_with(path, &[("range", "bytes=100-"), ("if-range", tag), ("accept-encoding", "gzip")]);
        assert!(rest.status == 206 && rest.body == whole.body[100..], "{path}");
        assert_eq!(rest.header("content-range"), format!("bytes 100-{}/{length}", length - 1));
        assert_eq!(site.get_with(path, &[("range", "bytes=-8")]).body, whole.body[length - 8..]);
        assert_eq!(site.get_with(path, &[("if-none-match", tag)]).status, 304);
        let beyond = site.get_with(path, &[("range", &format!("bytes={length}-"))]);
        assert_eq!((beyond.status, beyond.header("content-range")), (416, &*format!("bytes */{length}")));
        for odd in ["bytes=0-1,5-6", "lines=1-2", "bytes=9-1", "bytes=99999999999999999999999-"] {
            assert!(site.get_with(path, &[("range", odd)]).body == whole.body, "{odd}");
        }
    }

    site.survey.census.run(["exclude", "edits.test"]).ok();
    for (path, whole) in &wholes {
        let anew = site.get_with(path, &[("range", "bytes=100-"), ("if-range", whole.header("etag"))]);
        assert!(anew.status == 200 && anew.body != whole.body, "{path}");
        assert_eq!(site.get_with(path, &[("if-match", whole.header("etag"))]).status, 412);
    }
    assert!(wholes[0].1.text().contains("edits.test") && !site.page(DOMAINS).contains("edits.test"));
}

#[test]
fn a_gzipped_download_has_its_own_tag_and_ranges() {
    let site = Served::start(two_weeks(), &[]);
    let (plain, zipped) = (site.get(DOMAINS), site.get_with(DOMAINS, &[("accept-encoding", "br, gzip;q=0.5")]));
    let mut unzipped = Vec::new();
    flate2::read::GzDecoder::new(&zipped.body[..]).read_to_end(&mut unzipped).unwrap();
    assert!(unzipped == plain.body && zipped.header("etag") != plain.header("etag"));
    let asked = [("accept-encoding", "gzip"), ("range", "bytes=20-"), ("if-range", zipped.header("etag"))];
    let rest = site.get_with(DOMAINS, &asked);
    assert!(rest.header("content-encoding") == "gzip" && rest.body == zipped.body[20..]);
    assert_eq!(site.get_with(DOMAINS, &[("accept-encoding", "gzip;q=0")]).body, plain.body);
}

#[test]
fn a_download_is_given_again_without_reading_the_reports() {
    let site = Served::start(two_weeks(), &["--no-worker"]);
    let first = [DOMAINS, STUDY].map(|path| site.get(path).body);
    let _unreadable = site.survey.open_transaction("LOCK TABLE reports");
    assert!([DOMAINS, STUDY].map(|path| site.get(path).body) == first);
}

#[test]
fn slow_readers_shut_out_only_themselves_and_their_file_is_not_evicted() {
    let site = large(&["--download-cache", "0"]);
    let whole = site.get(LARGE).body;
    let mut slow = Vec::from_iter((0..9).map(|n| site.begin_slowly(n / 3)));
    assert!(slow.iter().all(|(status, _)| status == "200"));
    assert_eq!(site.begin_slowly(0).0, "429");
    assert_eq!(site.page("/api/v1/scans/1/downloads/domains.csv").lines().count(), 30_002);
    let _cannot_be_made_again = site.survey.open_transaction("LOCK TABLE reports");
    assert!(rest_of(slow.remove(0).1) == whole);
}

#[test]
fn an_opt_out_breaks_off_a_download_under_way() {
    let site = large(&[]);
    assert!(site.page(LARGE).contains(".30000.test"));
    let (_, mut socket) = site.begin_slowly(1);
    site.survey.census.run(["exclude", "30000.test"]).ok();
    let mut sent = Vec::new();
    wait_for("a slow reader to reach the end", || {
        matches!((&mut socket).take(128 << 10).read_to_end(&mut sent), Ok(0) | Err(_))
    });
    let sent = String::from_utf8(sent).unwrap();
    assert!(sent.contains("plain.test") && !sent.contains(".30000.test") && !sent.contains(".29999.test"));
}
