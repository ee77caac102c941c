//! The trait through which a probe makes its requests.

use url::Url;

use super::FetchRequest;
use crate::model::Fetch;

/// Answers the requests for one target. Only [`Self::fetch`] must be written.
pub trait Fetcher: Send {
    /// Trouble on the fetcher's own side, which ends the probe with no verdict. A site's failure is part of its `Fetch`.
    type Fault: Send;

    /// Whether a real server answers, so that it is worth trying how it treats HEAD and unknown paths.
    const IS_A_SERVER: bool = true;

    /// Makes one request and follows its redirects, for which [`super::Route`] keeps the rules.
    fn fetch(&mut self, request: FetchRequest) -> impl Future<Output = Result<Fetch, Self::Fault>> + Send;

    /// Notes that the origin of the URL is the target's own, as opposed to a third party's.
    fn note_own_origin(&mut self, _: &Url) {}

    /// Notes that neither path has an index. If both were redirected alike, the fetcher may skip that step from now on.
    fn note_no_index(&mut self, _indexes: [&Fetch; 2]) {}

    /// Notes that the probe has dropped this many bytes of the bodies that it was given.
    fn note_dropped(&mut self, _bytes: u64) {}

    /// Hands over the requests for robots.txt that the fetcher made by itself, which are evidence too.
    fn take_robots_fetches(&mut self) -> Vec<Fetch> {
        Vec::new()
    }

    /// The names of which a host that has been asked for something is an alias in DNS.
    fn cnames(&self, _host: &str) -> &[String] {
        &[]
    }

    /// Runs work that may block, on about this many bytes. A fetcher with a runtime can move it to another thread.
    fn compute<T: Send + 'static>(
        _bytes: usize,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> impl Future<Output = T> + Send {
        async { work() }
    }
}
