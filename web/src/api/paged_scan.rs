//! Paging through one scan's rows.

use axum::Json;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use serde::Deserialize;
use skillcensus_crawler::store::read::{Cursor, Page, Scan, Window};

use crate::app::App;
use crate::http::{JsonPage, Path};
use crate::lookup::find_scan;
use crate::problem::{Problem, Result};

/// The scan that a route's `{id}` names, and the page that is wanted. Under `latest`, the cursor pins the scan of the
/// first page, so that one which completes meanwhile does not take its place.
pub(super) struct PagedScan {
    pub(super) scan: Scan,
    pub(super) window: Window,
    is_latest: bool,
}

impl FromRequestParts<App> for PagedScan {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        #[derive(Deserialize)]
        struct IdSegment {
            id: String,
        }
        let Path(IdSegment { id }) = Path::from_request_parts(parts, app).await?;
        let (window, is_latest) = (Window::from_request_parts(parts, app).await?, id == "latest");
        let pinned = window.scan().filter(|_| is_latest);
        let scan = find_scan(app, &pinned.map_or(id, |scan| scan.to_string())).await?;
        if window.scan().is_some_and(|pinned| pinned != scan.id) {
            return Err(Problem::bad_request("`cursor` belongs to another scan."));
        }
        Ok(Self { scan, window, is_latest })
    }
}

impl PagedScan {
    pub(super) fn pin<T>(&self, mut page: Page<T>) -> Page<T> {
        page.next.iter_mut().for_each(|next: &mut Cursor| next.scan = self.is_latest.then_some(self.scan.id));
        page
    }

    pub(super) fn json<T>(&self, page: Page<T>) -> JsonPage<T> {
        Ok(Json(self.pin(page)))
    }
}
