//! A web that a function answers for, with no socket.

use bytes::Bytes;
use std::convert::Infallible;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use super::{FetchRequest, Fetcher, Route, gather};
use crate::model::{Evidence, Fetch, Limits, Plan, Target};

/// Gives each request to a function. Bodies are taken as they are, with no `Content-Encoding` removed.
pub struct InMemory<Server>(Server);

impl<B: Into<Bytes>, Server: FnMut(&FetchRequest) -> http::Response<B> + Send> InMemory<Server> {
    pub fn new(server: Server) -> Self {
        Self(server)
    }

    /// As [`gather`]. Nothing here waits, so it needs no runtime.
    pub fn gather(&mut self, target: &Target, plan: &Plan) -> Evidence {
        match pin!(gather(self, target, plan, None)).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Ok(evidence)) => evidence,
            Poll::Pending => unreachable!("a probe waits only for its fetcher"),
        }
    }
}

impl<B: Into<Bytes>, Server: FnMut(&FetchRequest) -> http::Response<B> + Send> Fetcher for InMemory<Server> {
    type Fault = Infallible;

    async fn fetch(&mut self, request: FetchRequest) -> Result<Fetch, Infallible> {
        let mut route = Route::new(request, Limits::default().redirects);
        loop {
            let (head, body) = self.0(route.request()).into_parts();
            let status = head.status.as_u16();
            let outcome = match route.request().redirect(status, &head.headers) {
                None => route.request().answered_with(status, &head.headers, body.into()),
                Some(to) => match to.and_then(|to| route.follow(status, to)) {
                    Ok(()) => continue,
                    Err(failure) => Err(failure),
                },
            };
            return Ok(route.end(outcome));
        }
    }
}
