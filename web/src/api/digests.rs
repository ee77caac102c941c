//! Looking a digest up.

use axum::Json;
use serde::Deserialize;
use skillcensus_crawler::store::read::{Page, Sighting, Window};
use skillcensus_verify::model::Sha256;
use utoipa::IntoParams;

use crate::app::App;
use crate::http::{JsonPage, Path};
use crate::params::Paging;
use crate::problem::Problem;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct DigestPath {
    /// A skill's `content` or `snapshot`, the digest of an artifact, or the `computedHash` or `wellKnownDigest` in a
    /// lock file of npm `skills`.
    #[param(pattern = "^(sha256:)?[0-9a-fA-F]{64}$")]
    #[param(example = "sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855")]
    digest: String,
}

/// Where a digest was seen
///
/// The sites that served a skill with those bytes. The list is empty for a digest that no scan has seen.
#[utoipa::path(get, path = "/api/v1/digests/{digest}", tag = "Skills", params(DigestPath, Paging),
    responses((status = 200, description = "By the skill's id, at most 100 a page.", body = Page<Sighting>)))]
pub(super) async fn list_sightings(app: App, Path(path): Path<DigestPath>, window: Window) -> JsonPage<Sighting> {
    let digest = Sha256::parse_typed(&path.digest);
    let digest = digest.ok_or_else(|| Problem::bad_request("A digest is 64 hex digits, with or without `sha256:`."))?;
    Ok(Json(app.read.sightings(digest, &window).await?))
}
