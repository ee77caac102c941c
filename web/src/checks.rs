//! Queues a check that a visitor asks for, through the form or the API.
//!
//! The worker's address guard keeps a check off private networks. The limits here keep checks from flooding a site.

use skillcensus_crawler::store::read::Check;

use crate::app::App;
use crate::params::parse_target;
use crate::problem::{Problem, Result};
use crate::requester::Requester;

const MAX_UNFINISHED: i64 = 200;

/// Gives the id of a new check, or of the same target's check if one is under way.
pub(crate) async fn queue(app: &App, requester: Requester, typed: &str) -> Result<String> {
    let target = parse_target(typed)?;
    app.limits.checks_by_requester.admit(&requester)?;
    let _alone = app.queueing.lock().await;
    match app.read.unfinished_checks(&target).await? {
        (_, Some(id)) => Ok(id),
        (MAX_UNFINISHED.., _) => Err(Problem::unavailable("Too many checks are waiting. Try again shortly.")),
        _ => {
            app.limits.checks_of_site.admit(&target.registrable_domain().to_owned())?;
            Ok(app.store.queue_check(&target, &app.settings.plan).await?)
        }
    }
}

/// Whether the long-tail list is on, and the check found an index that it could follow.
pub(crate) fn is_for_long_tail(app: &App, check: &Check) -> bool {
    app.settings.long_tail > 0 && check.report.as_ref().is_some_and(|report| report.status.is_publishing())
}

pub(crate) async fn find(app: &App, id: &str) -> Result<Check> {
    app.read.check(id).await?.ok_or_else(|| Problem::not_found("There is no such check. It may have expired."))
}
