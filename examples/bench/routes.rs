//! Finds what there is to measure from the site itself, so that a new page or list is not left out.

use std::collections::{BTreeMap, VecDeque};

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::Value;
use url::Url;

/// Filters that the links may not reach, the costly ones among them.
const FILTERED: [(&str, &[&str]); 6] = [
    ("/api/v1/scans/latest/results", &["status=absent", "status=broken", "code=digest-mismatch", "tld=test", "q=s"]),
    ("/api/v1/skills", &["q=figures", "name=billing", "exposure=scripts", "name_shared=true"]),
    (
        "/domains",
        &["status=absent", "status=broken&tld=test", "q=s", "stage=publishing&tld=test", "stage=publishing&q=s"],
    ),
    // A word that all skills have, a name, a word that one name in five has, and one that none has.
    ("/skills", &["q=figures", "q=search", "q=deploying", "q=almanac", "q=deploying&scan=1"]),
    // Searches that the index of words cannot narrow: an exclusion alone, and a phrase of words that never meet.
    ("/skills", &["q=-figures", "q=%22figures+check%22"]),
    ("/search", &["q=figures", "q=deploying"]),
];

pub(crate) struct Browser {
    pub(crate) client: reqwest::Client,
    pub(crate) base: Url,
}

impl Browser {
    pub(crate) fn new(base: Url) -> Result<Self> {
        skillcensus_crawler::net::install_tls_provider();
        Ok(Self { client: reqwest::Client::builder().no_proxy().build()?, base })
    }

    pub(crate) async fn get(&self, url: &Url) -> Result<String> {
        Ok(self.client.get(url.clone()).send().await?.error_for_status()?.text().await?)
    }

    /// Gives the number of bytes.
    pub(crate) async fn download(&self, url: &Url) -> Result<usize> {
        let (mut response, mut bytes) = (self.client.get(url.clone()).send().await?.error_for_status()?, 0);
        while let Some(chunk) = response.chunk().await? {
            bytes += chunk.len();
        }
        Ok(bytes)
    }

    /// One address of each shape that links lead to from the overview, every API route, and some filters.
    pub(crate) async fn addresses(&self, examples: &[(&str, String)]) -> Result<Vec<Url>> {
        let mut found = BTreeMap::from([("/".to_owned(), self.base.clone())]);
        let mut unread = VecDeque::from([self.base.clone()]);
        while let Some(page) = unread.pop_front() {
            let html = self.get(&page).await?;
            // The links that add a filter would lead to every combination of them.
            let followed = anchors(&html).filter(|anchor| !anchor.contains("nofollow"));
            for link in followed.filter_map(|anchor| href(&page, anchor)).filter(|link| self.is_a_page(link)) {
                found.entry(shape(&link)).or_insert_with(|| {
                    unread.push_back(link.clone());
                    link
                });
            }
        }
        let document: Value = serde_json::from_str(&self.get(&self.base.join("/api/openapi.json")?).await?)?;
        let routes = document["paths"].as_object().into_iter().flatten().filter(|(_, route)| route["get"].is_object());
        let filled =
            routes.map(|(path, _)| examples.iter().fold(path.clone(), |path, (from, to)| path.replace(from, to)));
        let filtered =
            FILTERED.iter().flat_map(|(path, queries)| queries.iter().map(move |query| format!("{path}?{query}")));
        let mut addresses = Vec::from_iter(found.into_values());
        for path in filled.chain(filtered) {
            if path.contains('{') {
                eprintln!("not measured: {path}");
            } else {
                addresses.push(self.base.join(&path)?);
            }
        }
        // `bench study` measures that one.
        addresses.retain(|address| !address.path().ends_with("study.zip"));
        addresses.sort();
        addresses.dedup();
        Ok(addresses)
    }

    fn is_a_page(&self, link: &Url) -> bool {
        link.origin() == self.base.origin() && !link.path().starts_with("/api/v1/") && cursor(link).is_none()
    }

    /// Finds a list's last page, or `None` if `first` is its only one. To save time it jumps to a cursor near the end,
    /// then asks for large pages, and uses the usual page size only for the last few.
    pub(crate) async fn last_page(&self, first: &Url, leaps: &[String]) -> Result<Option<Url>> {
        let Some(mut at) = self.next_cursor(first).await? else { return Ok(None) };
        // A cursor is a number, alone or with a rank or a name. We jump only to a cursor of the same kind as this list's.
        let is_of_targets = ["/domains", "/results", "/panel"].iter().any(|list| first.path().ends_with(list));
        if let Some(leap) = leaps.iter().find(|leap| is_of_targets && kind(leap) == kind(&at))
            && self.next_cursor(&paged(first, leap, None)).await?.is_some()
        {
            at = leap.clone();
        }
        for limit in [Some("1000"), None] {
            while let Some(next) = self.next_cursor(&paged(first, &at, limit)).await? {
                ensure!(next != at, "{first} does not move on");
                at = next;
            }
        }
        Ok(Some(paged(first, &at, None)))
    }

    async fn next_cursor(&self, page: &Url) -> Result<Option<String>> {
        let body = self.get(page).await?;
        Ok(match serde_json::from_str::<Value>(&body) {
            Ok(json) => json["next"].as_str().map(str::to_owned),
            Err(_) => {
                anchors(&body).find(|tag| tag.contains(r#"rel="next""#)).and_then(|tag| cursor(&href(page, tag)?))
            }
        })
    }
}

fn anchors(html: &str) -> impl Iterator<Item = &str> {
    html.split("<a ").skip(1).filter_map(|rest| rest.split('>').next())
}

fn href(page: &Url, anchor: &str) -> Option<Url> {
    let value = anchor.split_once("href=\"")?.1.split(['"']).next()?.replace("&amp;", "&").replace("&#38;", "&");
    page.join(value.split('#').next()?).ok()
}

fn cursor(url: &Url) -> Option<String> {
    url.query_pairs().find(|(key, _)| key == "cursor").map(|(_, value)| value.into_owned())
}

/// Whether a cursor has a text and, if so, whether that is a rank.
fn kind(cursor: &str) -> Option<bool> {
    let text = BASE64_URL_SAFE_NO_PAD.decode(cursor.split_once('.')?.1).ok()?;
    Some(text.iter().all(u8::is_ascii_digit))
}

pub(crate) fn cursor_at(number: u32, text: &str) -> String {
    format!("{number}.{}", BASE64_URL_SAFE_NO_PAD.encode(text))
}

fn paged(first: &Url, cursor: &str, limit: Option<&str>) -> Url {
    let mut url = first.clone();
    url.query_pairs_mut().append_pair("cursor", cursor).extend_pairs(limit.map(|limit| ("limit", limit)));
    url
}

/// The shape of an address: its path without ids and names, and its query's keys without their values.
fn shape(url: &Url) -> String {
    let segments = url.path().split('/').enumerate();
    let general =
        segments.map(|(place, segment)| if place == 2 || segment.parse::<u32>().is_ok() { "*" } else { segment });
    let keys = url
        .query_pairs()
        .map(|(key, _)| key.into_owned())
        .filter(|key| !["scan", "list", "weeks"].contains(&key.as_str()));
    format!("{} {:?}", Vec::from_iter(general).join("/"), Vec::from_iter(keys))
}
