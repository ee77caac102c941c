//! What the search box answers to a digest.

use askama::Template;
use skillcensus_crawler::store::read::{Sighting, Window};
use skillcensus_verify::model::Sha256;

use crate::app::App;
use crate::view::layout::{Layout, PageResult, Pager};
use crate::view::links::{self, Link};
use crate::view::text::Time;

#[derive(Template)]
#[template(path = "digest.html")]
struct DigestPage {
    digest: Sha256,
    sightings: Vec<Sighting>,
    pager: Pager,
}

pub(super) async fn sightings(app: &App, here: &Link, digest: Sha256, window: &Window) -> PageResult {
    let found = app.read.sightings(digest, window).await?;
    let page = DigestPage { digest, pager: Pager::new(here, found.next.as_ref()), sightings: found.data };
    Layout::new(app, "", "Digest").around(&page)
}
