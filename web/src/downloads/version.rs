//! Which file a download is, and where its bytes come from.

use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use skillcensus_crawler::export;
use skillcensus_crawler::export::{ExportError, Format, Table};
use skillcensus_crawler::store::Store;
use skillcensus_verify::model::Sha256;

use crate::problem::{Problem, Result};

pub(crate) struct Exporter {
    pub(crate) store: Store,
    pub(crate) licence: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Download {
    Table { scan: i32, table: Table, format: Format },
    Study,
}

/// Identifies a download's exact bytes, on any server.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct FileVersion {
    pub(super) download: Download,
    pub(super) is_gzipped: bool,
    pub(super) fingerprint: String,
}

impl Download {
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

impl FileVersion {
    pub(super) fn etag(&self) -> String {
        let file = match self.download {
            Download::Table { scan, table, format } => format!("{scan}/{}.{}", table.as_str(), format.as_str()),
            Download::Study => "study".to_owned(),
        };
        let coding = if self.is_gzipped { "gzip" } else { "identity" };
        format!("\"{}\"", &Sha256::of(format!("{file} {coding} {}", self.fingerprint)).hex()[..32])
    }
}

impl Exporter {
    pub(super) async fn current_version(&self, download: Download) -> Result<FileVersion> {
        let fingerprint = match download {
            Download::Table { scan, .. } => export::scan_fingerprint(&self.store, scan).await?,
            Download::Study => export::study_fingerprint(&self.store, self.licence.as_deref()).await?,
        };
        Ok(FileVersion { download, is_gzipped: false, fingerprint })
    }

    pub(super) async fn ensure_current(&self, version: &FileVersion) -> Result<()> {
        if self.current_version(version.download).await?.fingerprint == version.fingerprint {
            Ok(())
        } else {
            Err(Problem::unavailable("The file has just changed. Ask for it again."))
        }
    }

    pub(super) async fn stream(&self, download: Download) -> Result<BoxStream<'static, Result<Bytes, ExportError>>> {
        Ok(match download {
            Download::Table { scan, table, format } => export::stream(&self.store, scan, table, format).await?.boxed(),
            Download::Study => export::study_archive(&self.store, self.licence.as_deref()).boxed(),
        })
    }
}
