//! Queueing a check for a stranger, from the form or the API.
//!
//! The worker's address guard keeps a check off private networks. The limits here keep it from being a flood.

use governor::Quota;
use skillcensus_crawler::model::Target;
use skillcensus_crawler::store::read::Check;

use crate::http::{Client, Limit};
use crate::params::parse_target;
use crate::problem::{Problem, Result};
use crate::site::Site;

/// For one registrable domain, whoever asks: subdomains, ports and paths cost nothing to invent.
pub(crate) const CHECKS_OF_A_SITE_AN_HOUR: u32 = 20;
const MAX_UNFINISHED: i64 = 200;

pub(crate) struct CheckLimits {
    by_client: Limit<Client>,
    by_site: Limit<String>,
}

impl CheckLimits {
    pub(crate) fn new(by_client_an_hour: u32) -> Self {
        Self {
            by_client: Limit::new(by_client_an_hour, Quota::per_hour, "You have asked for many checks."),
            by_site: Limit::new(CHECKS_OF_A_SITE_AN_HOUR, Quota::per_hour, "That site has been checked often lately."),
        }
    }

    pub(crate) fn forget_idle(&self) {
        self.by_client.forget_idle();
        self.by_site.forget_idle();
    }
}

/// Gives the id of a new check, or of the same target's check if one is under way.
pub(crate) async fn queue(site: &Site, client: Client, typed: &str) -> Result<String> {
    let target: Target = parse_target(typed)?;
    site.checks.by_client.admit(&client)?;
    match site.read.unfinished_checks(&target).await? {
        (_, Some(id)) => Ok(id),
        (MAX_UNFINISHED.., _) => Err(Problem::unavailable("Too many checks are waiting. Try again shortly.")),
        _ => {
            site.checks.by_site.admit(&target.registrable_domain().to_owned())?;
            Ok(site.store.queue_check(&target, &site.settings.plan).await?)
        }
    }
}

pub(crate) async fn find(site: &Site, id: &str) -> Result<Check> {
    site.read.check(id).await?.ok_or_else(|| Problem::not_found("There is no such check. It may have expired."))
}
