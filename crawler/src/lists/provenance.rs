//! Where a list came from, so that a reviewer can get the same one.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::ListSource;

/// Each is null if it does not apply, or if the list was imported before this was recorded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Provenance {
    /// The URL that it was imported from, without credentials or a query, since those may be secret.
    pub url: Option<String>,
    /// When it was fetched from there.
    pub fetched_at: Option<DateTime<Utc>>,
    /// Tranco's permanent ID for it, if its URL or its file's name has one.
    pub tranco_id: Option<String>,
}

impl Provenance {
    pub(super) fn of(source: &ListSource) -> Self {
        match source {
            ListSource::Url(_, url) => Self::of_url(url),
            ListSource::File(path) => {
                let name = path.file_name().and_then(|name| name.to_str()?.strip_prefix("tranco_"));
                Self { tranco_id: name.and_then(tranco_id), ..Self::default() }
            }
            ListSource::Stdin | ListSource::Bytes(_) | ListSource::Seeds => Self::default(),
        }
    }

    fn of_url(url: &url::Url) -> Self {
        let is_tranco = matches!(url.host_str(), Some("tranco-list.eu" | "www.tranco-list.eu"));
        Self {
            url: Some(format!("{}{}", url.origin().ascii_serialization(), url.path())),
            fetched_at: Some(Utc::now()),
            tranco_id: url.path().split('/').nth(2).filter(|_| is_tranco).and_then(tranco_id),
        }
    }
}

/// The ID that `text` begins with.
fn tranco_id(text: &str) -> Option<String> {
    let id = text.split(['-', '.', ' ']).next()?;
    let is_id =
        (4..=5).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    is_id.then(|| id.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_keeps_its_tranco_id_and_loses_its_secrets() {
        for (given, url, id) in [
            (
                "https://tranco-list.eu/download/X5Y7N/1000000",
                "https://tranco-list.eu/download/X5Y7N/1000000",
                Some("X5Y7N"),
            ),
            ("https://tranco-list.eu/top-1m.csv.zip", "https://tranco-list.eu/top-1m.csv.zip", None),
            ("https://ann:pw@a.test:8443/download/X5Y7N?token=1#top", "https://a.test:8443/download/X5Y7N", None),
        ] {
            let found = Provenance::of_url(&given.parse().unwrap());
            assert_eq!((found.url.as_deref(), found.tranco_id.as_deref()), (Some(url), id));
        }
        let of_file = |name: &str| Provenance::of(&ListSource::File(name.into())).tranco_id;
        assert_eq!(["in/tranco_X5Y7N-1m.csv.zip", "tranco_full.csv"].map(of_file), [Some("X5Y7N".to_owned()), None]);
    }
}
