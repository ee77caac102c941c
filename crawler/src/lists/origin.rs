//! Where a list's bytes come from.

use std::collections::HashSet;
use std::fs::File;
use std::io::{Seek, Write};
use std::path::PathBuf;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use url::Url;

use super::unpack::{MAX_BYTES, too_large};
use super::{ListError, Result, registry, unusable};

#[non_exhaustive]
pub enum Origin {
    File(PathBuf),
    Stdin,
    Bytes(Vec<u8>),
}

impl Origin {
    /// A file of the bytes. A zip's directory is at its end, so what cannot seek is copied to a temporary file first.
    pub(super) async fn open(self) -> Result<File> {
        match self {
            Self::File(path) => {
                let file = tokio::fs::File::open(path).await?;
                if file.metadata().await?.is_file() { Ok(file.into_std().await) } else { spool(file).await }
            }
            Self::Stdin => spool(tokio::io::stdin()).await,
            Self::Bytes(bytes) => spool(&bytes[..]).await,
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
