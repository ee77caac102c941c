//! How we measure, how to cite us, and who our crawler is.

use askama::Template;
use axum::extract::State;
use skillcensus_crawler::model::Status;
use skillcensus_crawler::rules::{RULES, RULESET};
use url::Url;

use crate::figures::Choice;
use crate::http::Origin;
use crate::site::Site;
use crate::view::layout::{Layout, Shown};
use crate::view::text::{self, Number, Time};

#[derive(Template)]
#[template(path = "methodology.html")]
struct Methodology;

pub(super) async fn methodology(State(site): State<Site>) -> Shown {
    Layout::new(&site, "", "Methodology").around(&Methodology)
}

#[derive(Template)]
#[template(path = "cite.html")]
struct Cite<'a> {
    choice: Choice,
    origin: String,
    site: &'a Site,
}

pub(super) async fn cite(State(site): State<Site>, Origin(origin): Origin, choice: Choice) -> Shown {
    Layout::new(&site, "", "How to cite").around(&Cite { choice, origin, site: &site })
}

#[derive(Template)]
#[template(path = "bot.html")]
struct Bot<'a> {
    contact: Option<&'a Url>,
}

pub(super) async fn bot(State(site): State<Site>) -> Shown {
    Layout::new(&site, "", "Our crawler").around(&Bot { contact: site.settings.contact.as_ref() })
}
