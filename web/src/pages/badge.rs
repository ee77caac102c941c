//! The status badge. It never holds text that came from a site.

use askama::Template;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use skillcensus_crawler::model::Status;

use crate::app::App;
use crate::http::Path;
use crate::params::parse_target;
use crate::problem::Result;

#[derive(Template)]
#[template(path = "badge.svg")]
struct Badge {
    word: &'static str,
    colour: &'static str,
    width: usize,
}

/// An unknown target gets a badge too, since an error would show as a broken image.
pub(super) async fn show(app: App, Path(target): Path<String>) -> Result<impl IntoResponse> {
    let status = app.read.newest_visit(&parse_target(&target)?).await?.map(|one| one.status);
    let colour = match status {
        Some(Status::Valid) => "#0a7a52",
        Some(Status::Broken) => "#c22f2f",
        Some(Status::Legacy) => "#946000",
        Some(Status::Unverified) => "#0b718c",
        _ => "#667285",
    };
    let word = status.map_or("not scanned", Status::as_str);
    let badge = Badge { word, colour, width: word.len() * 13 / 2 + 14 };
    Ok(([(CONTENT_TYPE, "image/svg+xml")], badge.render()?))
}
