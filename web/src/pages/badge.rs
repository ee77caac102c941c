//! The status badge. It never holds text that came from a site.

use askama::Template;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use skillcensus_crawler::store::read::Domain;
use skillcensus_verify::model::Target;

use crate::app::App;
use crate::http::Path;
use crate::params::parse_target;
use crate::problem::Result;
use crate::view::words::SiteLabel;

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
    let label = domain.and_then(|it| Some(SiteLabel::new(it.status?, it.serves_mcp_skills, it.has_mcp_error)));
    let SiteLabel { tone, word } = label.unwrap_or(SiteLabel { tone: "", word: "not scanned" });
    let colour = match tone {
        "mcp" => "#6a45c2",
        "valid" => "#0a7a52",
        "broken" => "#c22f2f",
        "legacy" => "#946000",
        "unverified" => "#0b718c",
        _ => "#667285",
    };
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
