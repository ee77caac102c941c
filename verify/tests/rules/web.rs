//! Simulated sites behind the verifier's in-memory fetcher.

use std::collections::HashMap;
use std::time::Instant;

use serde_json::{Value, json};
use skillcensus_verify::model::{Evidence, Plan};
use skillcensus_verify::probe::{FetchRequest, InMemory};
use skillcensus_verify::rules::judge;
use testsite::samples::compare_gists;
use testsite::{Reply, Request, Site};

#[derive(Default)]
pub(crate) struct Web {
    sites: HashMap<String, Site>,
    pub(crate) plan: Plan,
    pub(crate) requests: Vec<Request>,
}

impl Web {
    pub(crate) fn with(sites: impl IntoIterator<Item = Site>) -> Self {
        Self { sites: sites.into_iter().map(|site| (site.host.clone(), site)).collect(), ..Self::default() }
    }

    pub(crate) fn under(plan: Plan) -> Self {
        Self { plan, ..Self::default() }
    }

    pub(crate) fn evidence(&mut self, target: &str) -> Evidence {
        let serve = |request: &FetchRequest| {
            let request = request_of(request);
            let reply = self.sites.get(&request.host).map_or_else(Reply::not_found, |site| site.answer(&request));
            self.requests.push(request);
            let head = http::Response::builder().status(reply.status);
            reply.headers.iter().fold(head, |head, (name, value)| head.header(name, value)).body(reply.body).unwrap()
        };
        InMemory::new(serve).gather(&target.parse().unwrap(), &self.plan)
    }

    pub(crate) fn report(&mut self, target: &str) -> Value {
        json!(judge(&self.evidence(target), &[]).report)
    }

    /// Adds the sites, and checks each.
    #[track_caller]
    pub(crate) fn assert_gists(&mut self, cases: Vec<(Site, &str)>) {
        self.sites.extend(cases.iter().map(|(site, _)| (site.host.clone(), site.clone())));
        compare_gists(&cases, &Vec::from_iter(cases.iter().map(|(site, _)| self.report(&site.host))));
    }
}

fn request_of(request: &FetchRequest) -> Request {
    Request {
        at: Instant::now(),
        connection: 0,
        host: request.url.host_str().unwrap().to_owned(),
        method: request.method.to_string(),
        path: request.url.path().to_owned(),
        headers: request
            .headers
            .iter()
            .map(|(name, value)| (name.to_string(), value.to_str().unwrap().into()))
            .collect(),
        body: request.message.as_deref().unwrap_or_default().to_vec(),
    }
}
