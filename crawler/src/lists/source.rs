//! Where a list's bytes come from.

use std::collections::HashSet;
use std::fs::File;
use std::io::{ErrorKind, Seek, Write};
use std::path::PathBuf;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use url::Url;

use super::unpack::{MAX_BYTES, too_large};
use super::{ListError, Result, registry, seeds, unusable};
use crate::net::{DownloadError, Net};

const MAX_PAGES: usize = 10_000;
const RETRIES: u32 = 5;
const FIRST_WAIT: Duration = Duration::from_secs(1);
/// A server that asks for more patience than this is given up at once.
const LONGEST_WAIT: Duration = Duration::from_secs(300);

pub enum ListSource {
    File(PathBuf),
    Stdin,
    Bytes(Vec<u8>),
    /// The list that is built into the program.
    Seeds,
    /// Fetched through the guarded client. An MCP Registry listing is followed to its last page.
    Url(Net, Url),
}

impl ListSource {
    /// Opens the list as a file. Reading a zip needs to seek, so a pipe or download is copied to a temporary file.
    pub(super) async fn open(self) -> Result<File> {
        match self {
            Self::File(path) => {
                let file = tokio::fs::File::open(path).await?;
                if file.metadata().await?.is_file() { Ok(file.into_std().await) } else { spool(file).await }
            }
            Self::Stdin => spool(tokio::io::stdin()).await,
            Self::Bytes(bytes) => spool(&bytes[..]).await,
            Self::Seeds => spool(seeds::TEXT.as_bytes()).await,
            Self::Url(net, url) => download_pages(&net, &url).await,
        }
    }
}

async fn spool(source: impl AsyncRead + Unpin) -> Result<File> {
    let mut file = tokio::fs::File::from_std(tempfile::tempfile()?);
    let mut source = tokio::io::BufReader::with_capacity(1 << 18, source.take(MAX_BYTES + 1));
    if tokio::io::copy_buf(&mut source, &mut file).await? > MAX_BYTES {
        return Err(too_large().into());
    }
    file.flush().await?;
    let mut file = file.into_std().await;
    file.rewind()?;
    Ok(file)
}

/// Tries again after a failure that may pass, and waits twice as long each time, or as long as the server asks.
async fn download(net: &Net, url: &Url) -> Result<File> {
    let mut waits = (0..RETRIES).map(|retry| FIRST_WAIT * (1 << retry));
    loop {
        let (problem, asked) = match net.download(url).await {
            Ok(body) => match spool(body).await {
                Err(ListError::Read(error)) if error.kind() == ErrorKind::ConnectionAborted => {
                    (format!("cannot fetch {url}: {error}"), Some(Duration::ZERO))
                }
                spooled => return spooled,
            },
            Err(error @ DownloadError::Failed { retry_after, .. }) => (error.to_string(), retry_after),
            Err(error) => (error.to_string(), None),
        };
        let Some((asked, own)) = asked.filter(|asked| *asked <= LONGEST_WAIT).zip(waits.next()) else {
            return Err(ListError::Download(problem));
        };
        tracing::warn!("{problem}; trying again in {} s", asked.max(own).as_secs());
        tokio::time::sleep(asked.max(own)).await;
    }
}

/// The document at `url`, followed by the further pages that it points at, if it is a registry's.
async fn download_pages(net: &Net, url: &Url) -> Result<File> {
    let mut pages = download(net, url).await?;
    let mut next = registry::next_cursor(&mut pages)?;
    let mut seen = HashSet::new();
    while let Some(cursor) = next {
        let mut page = download(net, &with_cursor(url, &cursor)).await?;
        if !seen.insert(cursor) || seen.len() >= MAX_PAGES {
            return unusable(format!("the registry's pages repeat, or there are more than {MAX_PAGES}"));
        }
        next = registry::next_cursor(&mut page)?;
        if pages.seek(std::io::SeekFrom::End(0))? > registry::MAX_BYTES {
            return registry::too_large();
        }
        pages.write_all(b"\n")?;
        std::io::copy(&mut page, &mut pages)?;
    }
    pages.rewind()?;
    Ok(pages)
}

fn with_cursor(url: &Url, cursor: &str) -> Url {
    let mut paged = url.clone();
    let others = url.query_pairs().filter(|(key, _)| key != "cursor");
    paged.query_pairs_mut().clear().extend_pairs(others).append_pair("cursor", cursor);
    paged
}
