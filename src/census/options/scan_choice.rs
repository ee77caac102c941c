//! The value of `--scan`.

use std::str::FromStr;

use anyhow::Context;
use skillcensus_crawler::store::Store;

#[derive(Clone, Copy)]
pub(crate) enum ScanChoice {
    Latest,
    Id(i32),
}

impl FromStr for ScanChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("latest") {
            Ok(Self::Latest)
        } else {
            text.parse().map(Self::Id).or(Err("expected a number or latest"))
        }
    }
}

impl ScanChoice {
    /// `latest` is the newest complete scan, of `list` if one is given.
    pub(crate) async fn id(self, store: &Store, list: Option<&str>) -> anyhow::Result<i32> {
        if let Self::Id(id) = self {
            return Ok(id);
        }
        let of_list = list.map(|list| format!(" of a list named {list:?}")).unwrap_or_default();
        let newest = store.newest_complete_scan(list).await?;
        newest.with_context(|| format!("no scan{of_list} is complete; `skillcensus scans` shows those that are stored"))
    }
}
