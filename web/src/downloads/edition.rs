//! Which file a download is, and where its bytes come from.

use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use skillcensus_crawler::export;
use skillcensus_crawler::export::{ExportError, Format, Table};
use skillcensus_crawler::store::Store;
use skillcensus_verify::model::Sha256;

use crate::problem::{Problem, Result};

pub(crate) struct Source {
    pub(crate) store: Store,
    pub(crate) licence: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Content {
    Table { scan: i32, table: Table, format: Format },
    Study,
}

/// Two that are equal have the same bytes, on whichever server and however often they are made.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Edition {
    pub(super) content: Content,
    pub(super) is_gzipped: bool,
    revision: String,
}

impl Content {
    pub(super) fn media_type(self) -> &'static str {
        match self {
            Self::Table { format, .. } => format.media_type(),
            Self::Study => "application/zip",
        }
    }

    pub(super) fn is_text(self) -> bool {
        matches!(self, Self::Table { format: Format::Jsonl | Format::Csv, .. })
    }
}

impl Edition {
    pub(super) fn gzipped(&self) -> Self {
        Self { is_gzipped: true, ..self.clone() }
    }

    pub(super) fn etag(&self) -> String {
        let file = match self.content {
            Content::Table { scan, table, format } => format!("{scan}/{}.{}", table.as_str(), format.as_str()),
            Content::Study => "study".to_owned(),
        };
        let coding = if self.is_gzipped { "gzip" } else { "identity" };
        format!("\"{}\"", &Sha256::of(format!("{file} {coding} {}", self.revision)).hex()[..32])
    }
}

impl Source {
    pub(super) async fn current_edition(&self, content: Content) -> Result<Edition> {
        let revision = match content {
            Content::Table { scan, .. } => export::revision(&self.store, scan).await?,
            Content::Study => export::study_fingerprint(&self.store, self.licence.as_deref()).await?,
        };
        Ok(Edition { content, is_gzipped: false, revision })
    }

    pub(super) async fn ensure_current(&self, edition: &Edition) -> Result<()> {
        if self.current_edition(edition.content).await?.revision == edition.revision {
            Ok(())
        } else {
            Err(Problem::unavailable("The file has just changed. Ask for it again."))
        }
    }

    pub(super) async fn pieces(&self, content: Content) -> Result<BoxStream<'static, Result<Bytes, ExportError>>> {
        Ok(match content {
            Content::Table { scan, table, format } => export::stream(&self.store, scan, table, format).await?.boxed(),
            Content::Study => export::study_archive(&self.store, self.licence.as_deref()).boxed(),
        })
    }
}
