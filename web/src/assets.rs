//! The style sheet, font and icon, from inside the binary.

use std::sync::LazyLock;

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::routing::{MethodRouter, get};
use skillcensus_crawler::model::Sha256;

use crate::site::Site;

const STYLE: &str = concat!(
    include_str!("../assets/base.css"),
    include_str!("../assets/parts.css"),
    include_str!("../assets/charts.css")
);

/// Its address changes with its content, so browsers may keep it.
pub(crate) fn style_href() -> &'static str {
    static HREF: LazyLock<String> = LazyLock::new(|| format!("/assets/site.css?v={}", &Sha256::of(STYLE).hex()[..12]));
    &HREF
}

pub(crate) fn routes() -> Router<Site> {
    const TEXT: &str = "text/plain; charset=utf-8";
    Router::new()
        .route("/assets/site.css", asset("text/css; charset=utf-8", STYLE.as_bytes()))
        .route("/assets/inter.woff2", asset("font/woff2", include_bytes!("../assets/inter.woff2")))
        .route("/assets/inter-LICENSE.txt", asset(TEXT, include_bytes!("../assets/inter-LICENSE.txt")))
        .route("/assets/icon.svg", asset("image/svg+xml", include_bytes!("../assets/icon.svg")))
        .route("/robots.txt", asset(TEXT, include_bytes!("../assets/robots.txt")))
}

fn asset(media_type: &'static str, bytes: &'static [u8]) -> MethodRouter<Site> {
    get(move || async move { ([(CONTENT_TYPE, media_type), (CACHE_CONTROL, "public, max-age=604800")], bytes) })
}
