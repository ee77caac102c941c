//! The status badge. It never holds text that came from a site.

use askama::Template;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use skillcensus_crawler::store::read::Domain;
use skillcensus_verify::model::{Status, Target};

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
    let domain = find_domain(&app, &parse_target(&target)?).await?;
    let status = domain.as_ref().and_then(|domain| domain.status);
    let is_mcp_only =
        domain.is_some_and(|domain| domain.serves_mcp_skills) && !status.is_some_and(Status::is_publishing);
    let colour = match status {
        _ if is_mcp_only => "#6a45c2",
        Some(Status::Valid) => "#0a7a52",
        Some(Status::Broken) => "#c22f2f",
        Some(Status::Legacy) => "#946000",
        Some(Status::Unverified) => "#0b718c",
        _ => "#667285",
    };
    let word = if is_mcp_only { "over MCP" } else { status.map_or("not scanned", Status::as_str) };
    let badge = Badge { word, colour, width: word.len() * 13 / 2 + 14 };
    Ok(([(CONTENT_TYPE, "image/svg+xml")], badge.render()?))
}

/// A domain and its `www.` host are one site if the scan of one was answered by the other.
async fn find_domain(app: &App, target: &Target) -> Result<Option<Domain>> {
    let own = app.read.domain(target).await?;
    let twin = target.www().unwrap_or_else(|| target.without_www());
    if own.as_ref().is_some_and(|domain| domain.scan.is_some()) || twin == *target {
        return Ok(own);
    }
    let seen = app.read.report(&twin, None, None).await?;
    let ends = seen.iter().flat_map(|seen| &seen.report.requests).filter(|request| request.status.is_some());
    let mut ends = ends.flat_map(|request| Target::parse(request.redirects.last().map_or(&request.url, |hop| &hop.to)));
    Ok(if ends.any(|end| end == *target) { app.read.domain(&twin).await? } else { own })
}
