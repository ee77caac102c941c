//! `serve`: the pages and the API, over HTTP.

mod api;
mod browser;
mod checks;
mod clients;
mod downloads;
mod following;
mod history;
mod long_tail;
mod opting_out;
mod pages;
#[path = "../../../examples/demo/population.rs"]
mod population;
#[path = "../../../examples/demo/publishers.rs"]
mod publishers;
mod quality;
mod released;
mod reusing;
mod searching;
mod serving;
#[path = "../../../examples/demo/skills.rs"]
mod skills;
mod study;
mod typing;

use std::fs::{self, File};

use reqwest::header::HeaderMap;
use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value, json};
use testweb::build::{INDEX, Skill, index};
use testweb::mcp::Server;
use testweb::{Network, Reply, Site};
use tokio::runtime::Runtime;

use crate::process::{Running, wait_for};
use crate::survey::Survey;

const MARKUP: &str = "<script>alert(1)</script>\u{202e}\0";

struct Served {
    process: Running,
    survey: Survey,
    origin: String,
    client: Client,
    runtime: Runtime,
}

struct Answer {
    status: u16,
    headers: HeaderMap,
    body: Vec<u8>,
}

impl Answer {
    fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }

    fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}

fn tides(body: &str) -> Skill {
    Skill::new("tides").body(body)
}

/// A ranked list scanned twice, in which one site edits a skill, one breaks, and one is hostile.
fn two_weeks() -> Survey {
    let hostile = Skill::new("hostile").description(MARKUP).body(MARKUP).file("<img src=x>.sh", MARKUP);
    let hostile = hostile.frontmatter_line("metadata:\n  mintlify-proj: hostile");
    let odd = json!({"$schema": "=HYPERLINK(1)<b>", "skills": [tides("Odd.").entry()]});
    let sites = [
        Site::new("edits.test").publishing(&[tides("Read the table.")]),
        Site::new("breaks.test").publishing(&[tides("Read the table.")]),
        Site::new("hostile.example").publishing(&[hostile]),
        Site::new("odd.test").publishing(&[tides("Odd.")]).route(INDEX, Reply::json(&odd)),
        Site::new("old.test").publishing_legacy(&[tides("Read the almanac.")]),
        Site::new("server.test").serving_mcp(Server::new(&[Skill::new("berths")])),
        Site::new("gone.test").network(Network::NoSuchName),
        Site::new("plain.test"),
        Site::new("quiet.example"),
    ];
    let ranked: String = (1..).zip(&sites).map(|(at, site)| format!("{},{}\n", at * 200, site.host)).collect();
    let survey = Survey::of(sites);
    survey.import("all", &format!("rank,domain\n{ranked}"), &[]);
    survey.scan(&["--channels", "well-known,mcp"]);
    survey.web.put(Site::new("edits.test").publishing(&[tides("Read the almanac.")]));
    let stale = Reply::json(&index([tides("Read the table.").entry()]));
    survey.web.put(Site::new("breaks.test").publishing(&[tides("Moved on.")]).route(INDEX, stale));
    survey.scan(&["--channels", "well-known,mcp"]);
    survey
}

impl Served {
    /// With no schedule and no limit on requests, unless `flags` say otherwise.
    fn start(survey: Survey, flags: &[&str]) -> Self {
        let log = survey.census.path("serve.log");
        let mut command = survey.command(&[&["serve", "--listen", "127.0.0.1:0"], flags].concat());
        command.env("SKILLCENSUS_SCHEDULE", "off").env("SKILLCENSUS_API_RATE", "0");
        let process = Running(command.stderr(File::create(&log).unwrap()).spawn().unwrap());
        let origin = || Some(fs::read_to_string(&log).ok()?.split_once("is at ")?.1.split_once('\n')?.0.to_owned());
        wait_for("the server to start", || origin().is_some());
        skillcensus_crawler::net::install_tls_provider();
        let client = Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build().unwrap();
        Self { origin: origin().unwrap(), process, survey, client, runtime: Runtime::new().unwrap() }
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.origin))
    }

    fn send(&self, request: RequestBuilder) -> Answer {
        self.runtime.block_on(async {
            let response = request.send().await.unwrap();
            let (status, headers) = (response.status().as_u16(), response.headers().clone());
            Answer { status, headers, body: response.bytes().await.unwrap().to_vec() }
        })
    }

    fn get(&self, path: &str) -> Answer {
        self.send(self.request(Method::GET, path))
    }

    #[track_caller]
    fn page(&self, path: &str) -> String {
        let answer = self.get(path);
        assert_eq!(answer.status, 200, "{path}: {}", answer.text());
        answer.text().to_owned()
    }

    #[track_caller]
    fn api(&self, path: &str) -> Value {
        serde_json::from_str(&self.page(&format!("/api/v1{path}"))).unwrap()
    }

    /// One field of every row of a list, taken two rows at a time.
    #[track_caller]
    fn column(&self, path: &str, field: &str) -> Vec<String> {
        let (mut values, mut cursor) = (Vec::new(), String::new());
        loop {
            let page =
                self.api(&format!("{path}{}limit=2&cursor={cursor}", if path.contains('?') { '&' } else { '?' }));
            let rows = page["data"].as_array().unwrap().iter();
            values.extend(rows.map(|row| row[field].as_str().map_or_else(|| row[field].to_string(), str::to_owned)));
            let Some(next) = page["next"].as_str() else { return values };
            cursor = url::form_urlencoded::byte_serialize(next.as_bytes()).collect();
        }
    }
}

/// The fields of a row that are not null, as words.
fn words(row: &Value, fields: &[&str]) -> String {
    let values = fields.iter().map(|field| row.pointer(&format!("/{field}")).unwrap_or(&Value::Null));
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    Vec::from_iter(values.filter(|value| !value.is_null()).map(word)).join(" ")
}

impl Served {
    /// The [`words`] of each row of a list, sorted.
    fn rows(&self, path: &str, fields: &[&str]) -> Vec<String> {
        let page = self.api(path);
        assert!(page["next"].is_null(), "{path} has more than one page");
        let mut rows = Vec::from_iter(page["data"].as_array().unwrap().iter().map(|row| words(row, fields)));
        rows.sort();
        rows
    }

    fn changes_of(&self, scan: u32) -> Vec<String> {
        self.rows(&format!("/scans/{scan}/changes"), &["target", "channel", "kind", "skill", "version", "detail"])
    }

    fn path_of_skill(&self, target: &str) -> String {
        format!("/skills/{}", self.column(&format!("/skills?target={target}"), "id")[0])
    }
}
