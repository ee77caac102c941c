//! Streams a file that the operator named, such as a domain list.

use std::io;
use std::time::{Duration, SystemTime};

use futures_util::stream;
use reqwest::Method;
use reqwest::header::{ACCEPT_ENCODING, HeaderValue, RETRY_AFTER};
use skillcensus_verify::model::{FailureKind, Limits};
use skillcensus_verify::probe::FetchRequest;
use tokio::io::AsyncRead;
use tokio_util::io::StreamReader;
use url::Url;

use super::fault::RequestError;
use super::transport::{Transport, timed_out};
use super::{Fault, Net, retry_after};

#[derive(Debug, thiserror::Error)]
pub(crate) enum DownloadError {
    #[error("cannot fetch {url}: {reason}")]
    Failed {
        url: String,
        reason: String,
        /// Set if the cause may pass: how long the server asked us to wait, which may be no time at all.
        retry_after: Option<Duration>,
    },
    #[error(transparent)]
    Fault(#[from] Fault),
}

impl Net {
    /// Fetches `url` over HTTPS, through the guard and the limiters. The file may be of any size, so the timeout
    /// applies to each pause in it. robots.txt is for crawling, and is not asked about one file that a person chose.
    ///
    /// If the transfer breaks off, reading fails with `ErrorKind::ConnectionAborted`.
    pub(crate) async fn download(&self, url: &Url) -> Result<impl AsyncRead + Send + Unpin + use<>, DownloadError> {
        let failed = |reason, retry_after| DownloadError::Failed { url: url.to_string(), reason, retry_after };
        let mut request = FetchRequest::new(Method::GET, url.clone());
        request.headers.insert(ACCEPT_ENCODING, HeaderValue::from_static("identity"));
        let mut transport = Transport::new(self);
        for _ in 0..=Limits::default().redirects {
            if request.url.scheme() != "https" {
                return Err(failed(format!("{} is not an HTTPS address", request.url), None));
            }
            let response = match transport.send(&request).await {
                Ok(sent) => sent.response,
                Err(RequestError::Site(failure)) => {
                    let may_pass = matches!(
                        failure.kind,
                        FailureKind::ConnectionFailed | FailureKind::Timeout | FailureKind::DnsFailed
                    );
                    return Err(failed(failure.detail, may_pass.then_some(Duration::ZERO)));
                }
                Err(RequestError::Local(fault)) => return Err(fault.into()),
            };
            let status = response.status();
            if let Some(to) = request.redirect(status.as_u16(), response.headers()) {
                request.url = to.map_err(|failure| failed(failure.detail, None))?;
                continue;
            }
            if status != 200 {
                let asked = response
                    .headers()
                    .get(RETRY_AFTER)
                    .and_then(|value| retry_after::parse(value.to_str().ok()?, SystemTime::now()));
                // 202 is the answer for a list that is still being generated.
                let may_pass = matches!(status.as_u16(), 202 | 408 | 429 | 500 | 502..);
                return Err(failed(
                    format!("the server answered {status}"),
                    may_pass.then(|| asked.unwrap_or_default()),
                ));
            }
            let chunks = stream::try_unfold((response, self.clone()), |(mut response, net)| async {
                let broke_off = |why: String| io::Error::new(io::ErrorKind::ConnectionAborted, why);
                let chunk = tokio::time::timeout(net.options().timeout, response.chunk()).await;
                let chunk = chunk.map_err(|_| broke_off(timed_out(&net).detail))?;
                let chunk = chunk.map_err(|_| broke_off("the connection broke off before the end".to_owned()))?;
                io::Result::Ok(chunk.map(|chunk| (chunk, (response, net))))
            });
            return Ok(StreamReader::new(Box::pin(chunks)));
        }
        Err(failed("it redirects too often".to_owned(), None))
    }
}
