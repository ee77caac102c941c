//! Streams a file that the operator named, such as a domain list.

use std::io;

use futures_util::stream;
use reqwest::Method;
use reqwest::header::{ACCEPT_ENCODING, HeaderValue};
use skillcensus_verify::probe::Ask;
use tokio::io::AsyncRead;
use tokio_util::io::StreamReader;
use url::Url;

use super::fault::Trouble;
use super::transport::{Transport, late};
use super::{Fault, Net};
use crate::model::Limits;

#[derive(Debug, thiserror::Error)]
pub(crate) enum DownloadError {
    #[error("cannot fetch {url}: {reason}")]
    Failed { url: String, reason: String },
    #[error(transparent)]
    Fault(#[from] Fault),
}

impl Net {
    /// Fetches `url` over HTTPS, through the guard and the limiters. The file may be of any size, so the timeout
    /// applies to each pause in it. robots.txt is for crawling, and is not asked about one file that a person chose.
    pub(crate) async fn download(&self, url: &str) -> Result<impl AsyncRead + Send + Unpin + use<>, DownloadError> {
        let failed = |reason: String| DownloadError::Failed { url: url.to_owned(), reason };
        let mut ask = Ask::new(Method::GET, Url::parse(url).map_err(|error| failed(error.to_string()))?);
        ask.headers.insert(ACCEPT_ENCODING, HeaderValue::from_static("identity"));
        let mut transport = Transport::new(self);
        for _ in 0..=Limits::default().redirects {
            if ask.url.scheme() != "https" {
                return Err(failed(format!("{} is not an HTTPS address", ask.url)));
            }
            let response = match transport.send(&ask).await {
                Ok(sent) => sent.response,
                Err(Trouble::Theirs(failure)) => return Err(failed(failure.detail)),
                Err(Trouble::Ours(fault)) => return Err(fault.into()),
            };
            if let Some(to) = ask.redirect(response.status().as_u16(), response.headers()) {
                ask.url = to.map_err(|failure| failed(failure.detail))?;
                continue;
            }
            if response.status() != 200 {
                return Err(failed(format!("the server answered {}", response.status())));
            }
            let chunks = stream::try_unfold((response, self.clone()), |(mut response, net)| async {
                let chunk = tokio::time::timeout(net.options().timeout, response.chunk()).await;
                let chunk = chunk.map_err(|_| io::Error::new(io::ErrorKind::TimedOut, late(&net).detail))?;
                io::Result::Ok(chunk.map_err(io::Error::other)?.map(|chunk| (chunk, (response, net))))
            });
            return Ok(StreamReader::new(Box::pin(chunks)));
        }
        Err(failed("it redirects too often".to_owned()))
    }
}
