//! A running `serve`, and requests to it.

use std::fs::{self, File};

use reqwest::header::HeaderMap;
use reqwest::{Client, Method, RequestBuilder};
use scraper::{Html, Selector};
use serde_json::{Value, json};
use testweb::Site;
use tokio::runtime::Runtime;

use super::json::words;
use super::process::{Running, wait_for};
use super::survey::Survey;

pub(crate) struct Served {
    pub(crate) process: Running,
    pub(crate) survey: Survey,
    pub(crate) origin: String,
    pub(crate) client: Client,
    pub(crate) runtime: Runtime,
}

pub(crate) struct Answer {
    pub(crate) status: u16,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Vec<u8>,
}

impl Answer {
    pub(crate) fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    pub(crate) fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}

impl Served {
    /// With no schedule and no limit on requests, unless `flags` say otherwise.
    pub(crate) fn start(survey: Survey, flags: &[&str]) -> Self {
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

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(self.survey.census.path("serve.log")).unwrap()
    }

    pub(crate) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.origin))
    }

    pub(crate) fn send(&self, request: RequestBuilder) -> Answer {
        self.runtime.block_on(async {
            let response = request.send().await.unwrap();
            let (status, headers) = (response.status().as_u16(), response.headers().clone());
            Answer { status, headers, body: response.bytes().await.unwrap().to_vec() }
        })
    }

    pub(crate) fn get(&self, path: &str) -> Answer {
        self.send(self.request(Method::GET, path))
    }

    #[track_caller]
    pub(crate) fn page(&self, path: &str) -> String {
        let answer = self.get(path);
        assert_eq!(answer.status, 200, "{path}: {}", answer.text());
        answer.text().to_owned()
    }

    #[track_caller]
    pub(crate) fn api(&self, path: &str) -> Value {
        serde_json::from_str(&self.page(&format!("/api/v1{path}"))).unwrap()
    }

    /// One field of every row of a list, taken two rows at a time.
    #[track_caller]
    pub(crate) fn column(&self, path: &str, field: &str) -> Vec<String> {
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

    /// The [`words`] of each row of a list, sorted.
    pub(crate) fn rows(&self, path: &str, fields: &[&str]) -> Vec<String> {
        let page = self.api(path);
        assert!(page["next"].is_null(), "{path} has more than one page");
        let mut rows = Vec::from_iter(page["data"].as_array().unwrap().iter().map(|row| words(row, fields)));
        rows.sort();
        rows
    }

    pub(crate) fn changes_of(&self, scan: u32) -> Vec<String> {
        self.rows(&format!("/scans/{scan}/changes"), &["target", "channel", "kind", "skill", "version", "detail"])
    }

    pub(crate) fn path_of_skill(&self, target: &str) -> String {
        format!("/skills/{}", self.column(&format!("/skills?target={target}"), "id")[0])
    }

    pub(crate) fn after_a_scan_of(sites: impl IntoIterator<Item = Site>) -> Self {
        let survey = Survey::of(sites);
        survey.scan(&[]);
        Self::start(survey, &["--no-worker"])
    }

    pub(crate) fn next_week(&self, sites: impl IntoIterator<Item = Site>) {
        sites.into_iter().for_each(|site| self.survey.web.put(site));
        self.survey.scan(&[]);
    }

    pub(crate) fn ask(&self, target: &str, forwarded_for: &str) -> Answer {
        let request = self.request(Method::POST, "/api/v1/checks").header("x-forwarded-for", forwarded_for);
        self.send(request.header("content-type", "application/json").body(json!({"target": target}).to_string()))
    }

    /// Gives the address of a complete check.
    pub(crate) fn check(&self, target: &str) -> String {
        let queued = self.ask(target, "192.0.2.1");
        assert_eq!(queued.status, 202, "{}", queued.text());
        wait_for("the check", || self.get(queued.header("location")).json()["state"] == "complete");
        queued.header("location").to_owned()
    }

    /// The text of a page's elements that match a CSS selector.
    pub(crate) fn words_of(&self, path: &str, selector: &str) -> String {
        let page = Html::parse_document(&self.page(path));
        page.select(&Selector::parse(selector).unwrap()).flat_map(|element| element.text()).collect()
    }
}
