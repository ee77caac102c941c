//! The style sheet, font and icon, from inside the binary.

use std::sync::LazyLock;

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::routing::{MethodRouter, get};
use skillcensus_verify::model::Sha256;

use crate::app::App;

const STYLE: &str = concat!(
    include_str!("../assets/base.css"),
    include_str!("../assets/parts.css"),
    include_str!("../assets/charts.css")
);

/// The style sheet's address. It changes whenever the content does, so browsers can safely cache it.
pub(crate) static STYLE_HREF: LazyLock<String> =
    LazyLock::new(|| format!("/assets/site.css?v={}", &Sha256::of(STYLE).hex()[..12]));

pub(crate) fn routes() -> Router<App> {
    const TEXT: &str = "text/plain; charset=utf-8";
    Router::new()
        .route("/assets/site.css", asset("text/css; charset=utf-8", STYLE.as_bytes()))
        .route("/assets/inter.woff2", asset("font/woff2", include_bytes!("../assets/inter.woff2")))
        .route("/assets/inter-LICENSE.txt", asset(TEXT, include_bytes!("../assets/inter-LICENSE.txt")))
        .route("/assets/icon.svg", asset("image/svg+xml", include_bytes!("../assets/icon.svg")))
        .route("/robots.txt", asset(TEXT, include_bytes!("../assets/robots.txt")))
}

fn asset(media_type: &'static str, bytes: &'static [u8]) -> MethodRouter<App> {
    get(move || async move { ([(CONTENT_TYPE, media_type), (CACHE_CONTROL, "public, max-age=604800")], bytes) })
}
