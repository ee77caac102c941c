//! Whether a request may be sent at all: the bounds on one target's origins, and their robots.txt.

use reqwest::Method;
use skillcensus_verify::model::{Failure, FailureKind};
use skillcensus_verify::probe::{FetchRequest, Fetcher};
use skillcensus_verify::rules::{Answer, answer, clip};
use url::{Position, Url};

use super::{OriginState, Session, origin_of};
use crate::net::Fault;
use crate::net::fault::RequestError;
use crate::net::robots::Robots;

/// How many origins one target can send us to, however many files it lists.
const MAX_ORIGINS: usize = 32;

impl Session<'_> {
    /// Whether a robots.txt that we have read keeps our crawler, by its name, from the root's index.
    pub(crate) fn is_shut_out_by_name(&self) -> bool {
        let own = self.origins.values().filter(|origin| origin.is_own);
        let mut files = own.filter_map(|origin| origin.robots.as_ref()?.as_ref().ok());
        files.any(|robots| robots.forbidding("/.well-known/agent-skills/index.json", true).is_some())
    }

    /// Whether this hop is within the target's bounds, and robots.txt allows it.
    pub(super) async fn admit(&mut self, request: &FetchRequest) -> Result<(), RequestError> {
        let url = &request.url;
        let too_many =
            |what: String| Err(FailureKind::TooLarge.because(format!("it is past our limit of {what}")).into());
        let key = origin_of(url);
        if !self.origins.contains_key(key) {
            if self.origins.len() >= MAX_ORIGINS {
                return too_many(format!("{MAX_ORIGINS} origins a target"));
            }
            self.origins.insert(key.to_owned(), OriginState::default());
        }
        let origin = self.origins.get_mut(key).expect("just added");
        origin.is_own |= !request.is_listed;
        if let Some(most) = self.plan.limits.foreign_requests.filter(|_| !origin.is_home) {
            self.foreign_requests += 1;
            if self.foreign_requests > most {
                return too_many(format!("{most} requests to other origins in an on-demand check"));
            }
        }
        if !self.plan.obey_robots {
            return Ok(());
        }
        if origin.robots.is_none() {
            Box::pin(self.read_robots(url)).await?;
        }
        let origin = &self.origins[key];
        let robots = origin.robots.as_ref().expect("just read").as_ref().map_err(Failure::clone)?;
        match robots.forbidding(&url[Position::BeforePath..Position::AfterQuery], !origin.is_own) {
            None => Ok(()),
            Some(pattern) => {
                let detail = format!("{key}/robots.txt says \"Disallow: {}\"", clip(pattern, 100));
                let robots_rule = Some(clip(pattern, 500));
                Err(Failure { robots_rule, ..FailureKind::RobotsDisallowed.because(detail) }.into())
            }
        }
    }

    async fn read_robots(&mut self, url: &Url) -> Result<(), Fault> {
        let location = url.join("/robots.txt").expect("an absolute path");
        let fetch = self.follow(FetchRequest::new(Method::GET, location), true).await?;
        let status = fetch.response().map_or(0, |response| response.status);
        let robots = || match answer(&fetch) {
            Answer::Found(response) => Ok(Robots::parse(response.body.as_ref().map_or(&[], |body| &body.bytes))),
            Answer::Missing(_) => Ok(Robots::default()),
            // RFC 9309: a file that is unavailable allows everything, and one that is unreachable forbids everything.
            Answer::Unobserved(Failure { kind: FailureKind::RedirectFailed, .. }) => Ok(Robots::default()),
            Answer::Unobserved(Failure { kind: FailureKind::AccessDenied, .. }) if status == 200 => {
                Ok(Robots::default())
            }
            Answer::Unobserved(_) if (400..500).contains(&status) && status != 429 => Ok(Robots::default()),
            Answer::Unobserved(failure) if fetch.response().is_none() && fetch.redirects.is_empty() => Err(failure),
            Answer::Unobserved(Failure { kind, detail, .. }) => Err(kind.because(format!("for robots.txt, {detail}"))),
        };
        // A redirect to another origin's robots.txt answers for that origin too.
        let others = fetch.redirects.iter().filter_map(|hop| hop.to.strip_suffix("/robots.txt"));
        for key in others.filter(|other| other.matches('/').count() == 2).chain([origin_of(url)]) {
            self.origins.entry(key.to_owned()).or_default().robots.get_or_insert_with(robots);
        }
        self.note_dropped(fetch.body().map_or(0, |body| body.bytes.len() as u64));
        self.robots_fetches.push(fetch.without_body());
        Ok(())
    }
}
